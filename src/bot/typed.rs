//! A bot as a student may type it: `PATH`, then perhaps `@REVISION`, then perhaps arguments.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{Entry, STARTER_PREFIX, Source, spelt_path};
use crate::error::{Error, Result};
use crate::sandbox::Launcher;
use crate::text;

const GIT_TIME: Duration = Duration::from_secs(60);

/// A word that says more than a path.
pub struct Typed<'a> {
    pub path: PathBuf,
    revision: Option<&'a str>,
    args: &'a str,
}

impl<'a> Typed<'a> {
    /// None for a starter, and for a word that is a path as it stands or begins with none.
    pub fn read(word: &'a str) -> Option<Self> {
        let at_path = |word: &str| spelt_path(word, "".as_ref());
        if word.starts_with(STARTER_PREFIX) || at_path(word).is_some() {
            return None;
        }
        let (path, rest) =
            word.rmatch_indices([' ', '@']).find_map(|(at, _)| Some((at_path(&word[..at])?, &word[at..])))?;
        let (revision, args) = rest.split_once(' ').unwrap_or((rest, ""));
        Some(Self { path, revision: revision.strip_prefix('@'), args: args.trim() })
    }

    /// The bot, and a word that names the very same one from any folder and after later commits.
    pub fn entry(&self, launcher: &Launcher) -> Result<(Entry, String)> {
        let args = shlex::split(self.args).ok_or_else(|| {
            Error::input(format!("a quote is not closed in the arguments `{}`", self.args)).remedy("close it")
        })?;
        let plain = Entry::of_path(&self.path);
        let whole = plain.source.path().unwrap_or(&self.path);
        let (path, commit) = match self.revision {
            Some(revision) => checkout(whole, revision, launcher).map(|(tar, commit)| (tar, Some(commit)))?,
            None => (whole.into(), None),
        };
        let spelt = |start: &str, revision: Option<&str>| {
            let revision = revision.map(|it| format!("@{it}")).unwrap_or_default();
            format!("{start}{revision} {}", self.args).trim_end().to_owned()
        };
        let name = text::printable(&text::clip(&spelt(&plain.name, self.revision), 200));
        let source = Source::Submission { path, entry: None, args };
        Ok((Entry { name, source, launch: None }, spelt(&whole.display().to_string(), commit.as_deref())))
    }
}

/// An archive of `path` as it was at `revision`, and that commit's id.
fn checkout(path: &Path, revision: &str, launcher: &Launcher) -> Result<(PathBuf, String)> {
    let (folder, inside) = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => (folder, name),
        _ => (path, ".".as_ref()),
    };
    let failed = |why: String| {
        Error::input(format!("git cannot give {} as it was at `{revision}`: {why}", path.display()))
            .remedy("commit the bot, and name a revision that `git log` shows in its folder, such as HEAD~1")
    };
    let git = |prepare: &dyn Fn(&mut Command) -> &mut Command| {
        let mut command = Command::new("git");
        command.current_dir(folder).env("GIT_ALLOW_PROTOCOL", "").env("GIT_LITERAL_PATHSPECS", "1");
        let output = crate::command::output(prepare(&mut command), GIT_TIME).map_err(|error| {
            Error::host(format!("cannot run git: {}", text::os_error(&error)))
                .remedy("install it, or name a copy of the bot")
        })?;
        let first_line = |bytes: &[u8]| String::from_utf8_lossy(bytes).lines().next().unwrap_or_default().to_owned();
        if output.status.success() { Ok(first_line(&output.stdout)) } else { Err(failed(first_line(&output.stderr))) }
    };
    let id = |name: String| git(&|it| it.args(["rev-parse", "--verify", &name]));
    if revision.is_empty() || revision.starts_with('-') {
        return Err(failed("that is no revision".into()));
    }
    let commit = id(format!("{revision}^{{commit}}"))?;
    let tree = id(format!("{commit}:./"))?;
    let objects = folder.join(git(&|it| it.args(["rev-parse", "--git-path", "objects"]))?);
    // A repository's settings can name programs for `git archive` to run. An empty one borrows its objects instead.
    let scratch = launcher.folder("revision")?;
    let (empty, tar) = (scratch.join("empty.git"), scratch.join("bot.tar"));
    git(&|it| {
        it.args(["init", "--quiet", "--bare"]).args((commit.len() > 40).then_some("--object-format=sha256")).arg(&empty)
    })?;
    git(&|it| {
        it.env("GIT_DIR", &empty).env("GIT_OBJECT_DIRECTORY", &objects);
        it.args(["archive", "-o"]).arg(&tar).args([&tree, "--"]).arg(inside)
    })?;
    Ok((tar, commit))
}
