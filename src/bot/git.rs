//! A bot as it was committed to a git repository.
//!
//! A clone's hooks, filters and configuration are its student's. So only `rev-parse`, `ls-tree` and `cat-file` are run
//! there, which read objects as they are stored and start no other program.

use std::io::ErrorKind as IoKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::archive::{self, GitTree};
use super::{Files, Quota};
use crate::error::{Error, ErrorKind, Result};
use crate::text;

const GIT_TIME: Duration = Duration::from_secs(300);
/// The most that is read of a path or an id that git prints.
const LONGEST_LINE: u64 = 8192;

/// When Botbout is started from a git hook, these would make git read that hook's repository.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
];

/// A folder of a repository, in which git is run.
#[derive(Debug, Clone, PartialEq)]
pub struct GitFolder(pub PathBuf);

impl GitFolder {
    /// What git prints, cut off after `most` bytes.
    pub fn run(&self, arguments: &[&str], input: &[u8], most: u64) -> Result<Vec<u8>> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.0);
        command.args([
            "--no-pager",
            "--no-replace-objects",
            "--literal-pathspecs",
            "-c",
            "core.fsmonitor=false",
        ]);
        // A partial clone would fetch the objects that it lacks, by a command that its configuration names.
        command
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "");
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        let output =
            match crate::command::pipe_through(command.args(arguments), input, most, GIT_TIME) {
                Ok(output) => output,
                Err(error) if error.kind() == IoKind::TimedOut => {
                    return Err(Error::input(format!(
                        "git cannot read its repository: {error}"
                    )));
                }
                Err(error) => {
                    return Err(
                        Error::host(format!("cannot run git: {}", text::os_error(&error)))
                            .remedy("install it, or name a copy of the bot"),
                    );
                }
            };
        crate::sandbox::interrupt::check()?;
        if output.status.success() || output.stdout.len() as u64 == most {
            return Ok(output.stdout);
        }
        let printed = String::from_utf8_lossy(&output.stderr);
        let why = text::clip(printed.lines().next().unwrap_or_default(), 300);
        Err(Error::input(format!(
            "git cannot read its repository: {why}"
        )))
    }

    /// The line that `git rev-parse` prints.
    pub fn rev_parse(&self, arguments: &[&str]) -> Result<String> {
        let printed = self.run(&[&["rev-parse"], arguments].concat(), b"", LONGEST_LINE)?;
        Ok(String::from_utf8_lossy(&printed)
            .trim_end_matches('\n')
            .into())
    }

    /// The id of the commit that a tag, a branch or a hash stands for.
    fn commit(&self, name: &str) -> Result<String> {
        // A fresh clone has all branches but one only as its remote's.
        for spelling in [name.to_owned(), format!("refs/remotes/origin/{name}")] {
            match self.rev_parse(&["--verify", &format!("{spelling}^{{commit}}")]) {
                Ok(id) if id.bytes().all(|byte| byte.is_ascii_hexdigit()) => return Ok(id),
                Err(error) if error.kind() != ErrorKind::Input => return Err(error),
                _ => {}
            }
        }
        // This fails with git's own reason if there is no repository that it can read.
        self.rev_parse(&["--git-dir"])?;
        Err(Error::input(format!(
            "its repository has no tag, branch or commit `{name}`"
        )))
    }
}

/// A file or folder as it was at a tag, a branch or a hash.
#[derive(Debug, Clone, PartialEq)]
pub struct Revision {
    folder: GitFolder,
    /// The path from there, which is empty for the folder itself. The working tree need not have it.
    inside: String,
    /// The commit's id, or why there is none.
    commit: std::result::Result<String, String>,
}

impl Revision {
    /// Looks up `name` for what is `inside` the file or folder at `path`. It fails only if the machine does.
    pub fn find(path: &Path, inside: &str, name: &str) -> Result<Self> {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let (folder, inside) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(file)) if !path.is_dir() => {
                (GitFolder(folder.into()), file.to_string_lossy().into())
            }
            _ => (GitFolder(path.clone()), inside.trim_matches('/').to_owned()),
        };
        let found = if name.is_empty() || name.starts_with('-') {
            Err(Error::input(format!(
                "`{name}` cannot be a tag, a branch or a commit"
            )))
        } else {
            folder.commit(name)
        };
        let commit = match found {
            Ok(commit) => Ok(commit),
            Err(error) if error.kind() == ErrorKind::Input => Err(error.cause().into()),
            Err(error) => return Err(error),
        };
        Ok(Self {
            folder,
            inside,
            commit,
        })
    }

    pub fn commit(&self) -> Result<&str> {
        self.commit.as_deref().map_err(|reason| {
            Error::input(reason).remedy(
                "name a revision that `git log` shows in its folder, or fetch or tag it there",
            )
        })
    }

    /// What was committed, read like any other submission.
    pub fn files(&self, quota: Quota) -> Result<Files> {
        let commit = self.commit()?;
        let files = archive::take_all(
            &mut GitTree::open(&self.folder, commit, &self.inside)?,
            quota,
        )?;
        if files.paths().next().is_none() {
            let path = self.folder.0.join(&self.inside);
            let name = path.file_name().unwrap_or_default().display();
            return Err(
                Error::input(format!("commit {commit:.12} has no files at `{name}`"))
                    .remedy("commit the bot, or name the folder that it is in"),
            );
        }
        files.unwrapped(quota)
    }

    /// The submodules that are left out, because the clone does not have their commits.
    pub fn absent_submodules(&self) -> Vec<String> {
        let tree = self
            .commit()
            .and_then(|commit| GitTree::open(&self.folder, commit, &self.inside));
        tree.map(|tree| tree.absent_submodules).unwrap_or_default()
    }
}
