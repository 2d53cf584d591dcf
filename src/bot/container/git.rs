//! Running git safely in a student's repository.
//!
//! The student controls a clone's hooks, filters and configuration. So only `rev-parse`, `ls-tree`
//! and `cat-file` are run there. They read objects as stored, and start no other program.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::error::{Error, ErrorKind, Result};
use crate::text;

const GIT_TIMEOUT: Duration = Duration::from_secs(300);
/// The most bytes to read when git prints a path or an id.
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
    /// What git prints, cut off after `max_bytes`.
    pub fn run(&self, arguments: &[&str], input: &[u8], max_bytes: u64) -> Result<Vec<u8>> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.0);
        command.args([
            "--no-pager",
            "--no-replace-objects",
            "--literal-pathspecs",
            "-c",
            "core.fsmonitor=false",
        ]);
        // A partial clone would fetch the objects that it lacks, by a command that its
        // configuration names.
        command
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "");
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        command.args(arguments);

        let output = match crate::command::pipe_through(&mut command, input, max_bytes, GIT_TIMEOUT)
        {
            Ok(output) => output,
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                return Err(Error::input(format!(
                    "git cannot read its repository: {error}"
                )));
            }
            Err(error) => {
                let cause = format!("cannot run git: {}", text::os_error(&error));
                return Err(Error::host(cause).remedy("install it, or name a copy of the bot"));
            }
        };
        crate::sandbox::interrupt::check()?;
        if output.status.success() || output.stdout.len() as u64 == max_bytes {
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
    pub fn commit(&self, name: &str) -> Result<String> {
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
