//! A submission as it was committed to a git repository.

use std::path::Path;

use crate::bot::container::archive;
use crate::bot::container::archive::git_tree::GitTree;
use crate::bot::container::git::GitFolder;
use crate::bot::files::Files;
use crate::bot::files::quota::Quota;
use crate::error::{Error, ErrorKind, Rejection, Result};

/// A file or folder as it was at a tag, a branch or a hash.
#[derive(Debug, Clone, PartialEq)]
pub struct Revision {
    folder: GitFolder,
    /// The path from `folder`, or empty for the folder itself. It need not exist in the working
    /// tree.
    inside: String,
    /// The commit's id, or why there is none.
    commit: std::result::Result<String, String>,
}

impl Revision {
    /// Resolves the revision `name` for the path `inside` the file or folder at `path`. Only a
    /// failure of the host is an error here; an unknown revision is reported when it is read.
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
            Error::input(reason)
                .rejecting(Rejection::MissingRevision)
                .remedy(
                    "name a revision that `git log` shows in its folder, or fetch or tag it there",
                )
        })
    }

    /// What was committed, read like any other submission.
    pub fn files(&self, quota: Quota) -> Result<Files> {
        let commit = self.commit()?;
        let mut tree = GitTree::open(&self.folder, commit, &self.inside)?;
        let files = archive::take_all(&mut tree, quota)?;
        if files.paths().next().is_none() {
            let path = self.folder.0.join(&self.inside);
            let name = path.file_name().unwrap_or_default().display();
            return Err(
                Error::input(format!("commit {commit:.12} has no files at `{name}`"))
                    .rejecting(Rejection::MissingRevision)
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
