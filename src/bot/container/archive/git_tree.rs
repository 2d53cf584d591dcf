//! A commit's files, with those of the submodules and the Git LFS objects that the clone already
//! has.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::reader::{Archive, ArchiveSlot, MemberContents, MemberKind};
use crate::bot::container::git::GitFolder;
use crate::bot::container::lfs::LfsPointer;
use crate::bot::container::listing::{ListedFile, MAX_LISTED, too_many_listed};
use crate::bot::files::paths::file_name;
use crate::error::{Error, ErrorKind, Result};
use crate::input;
use crate::units::Size;

const SYMLINK_MODE: &str = "120000";
const LONGEST_LISTING: Size = Size::mib(64);
/// Room for the line that `cat-file` prints before each object.
const OBJECT_HEADER: u64 = 128;

#[derive(Default)]
pub struct GitTree {
    /// The repository, and then its submodules.
    repositories: Vec<GitFolder>,
    blobs: Vec<GitBlob>,
    pub absent_submodules: Vec<String>,
}

struct GitBlob {
    path: String,
    size: u64,
    kind: MemberKind,
    /// An index into `repositories`.
    repository: usize,
    id: String,
    /// The file in the clone's Git LFS store that it points to.
    lfs_object: Option<PathBuf>,
}

impl GitTree {
    /// Lists what `commit` has `inside` the folder.
    pub fn open(folder: &GitFolder, commit: &str, inside: &str) -> Result<Self> {
        let mut tree = Self::default();
        tree.add(folder, commit, inside, "")?;
        Ok(tree)
    }

    /// Adds the files of a repository, with `prefix` before their paths.
    fn add(&mut self, folder: &GitFolder, commit: &str, inside: &str, prefix: &str) -> Result<()> {
        let mut arguments = vec!["ls-tree", "-r", "-l", "-z", commit, "--"];
        if !inside.is_empty() {
            arguments.push(inside);
        }
        let listing = folder.run(&arguments, b"", LONGEST_LISTING.0)?;
        if listing.len() as u64 == LONGEST_LISTING.0 {
            return Err(too_many_listed());
        }
        let repository = self.repositories.len();
        self.repositories.push(folder.clone());
        for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
            let (about, from_folder) = line.split_once('\t').ok_or_else(damaged)?;
            let [mode, object_type, id, size] = Vec::from_iter(about.split_whitespace())[..] else {
                return Err(damaged());
            };
            let path = format!("{prefix}{}", path_within(inside, from_folder));
            if self.blobs.len() + self.absent_submodules.len() >= MAX_LISTED {
                return Err(too_many_listed());
            }
            if object_type == "commit" {
                self.add_submodule(folder, from_folder, id, path)?;
                continue;
            }
            let kind = if mode == SYMLINK_MODE {
                MemberKind::Link
            } else {
                MemberKind::File
            };
            let size = size.parse().map_err(|_| damaged())?;
            self.blobs.push(GitBlob {
                path,
                size,
                kind,
                repository,
                id: id.into(),
                lfs_object: None,
            });
        }
        Ok(())
    }

    fn add_submodule(
        &mut self,
        parent: &GitFolder,
        from_parent: &str,
        commit: &str,
        path: String,
    ) -> Result<()> {
        let top = parent.0.canonicalize().unwrap_or_else(|_| parent.0.clone());
        let is_own_clone = |folder: &PathBuf| {
            folder.starts_with(&top) && *folder != top && folder.join(".git").exists()
        };
        if let Some(folder) = top
            .join(from_parent)
            .canonicalize()
            .ok()
            .filter(is_own_clone)
        {
            let folder = GitFolder(folder);
            match folder.rev_parse(&["--verify", &format!("{commit}^{{tree}}")]) {
                Ok(_) => return self.add(&folder, commit, "", &format!("{path}/")),
                Err(error) if error.kind() != ErrorKind::Input => return Err(error),
                Err(_) => {}
            }
        }
        self.absent_submodules.push(path);
        Ok(())
    }

    /// The contents of the blobs at `indices`, which are all in one `repository`.
    fn read_blobs(&self, repository: usize, indices: &[usize]) -> Result<MemberContents> {
        let request = String::from_iter(
            indices
                .iter()
                .map(|&index| format!("{}\n", self.blobs[index].id)),
        );
        let most = indices
            .iter()
            .map(|&index| self.blobs[index].size + OBJECT_HEADER)
            .sum();
        let printed = self.repositories[repository].run(
            &["cat-file", "--batch"],
            request.as_bytes(),
            most,
        )?;
        let mut rest = &printed[..];
        let mut contents = MemberContents::new();
        for &index in indices {
            let GitBlob { id, size, .. } = &self.blobs[index];
            let body = rest
                .strip_prefix(format!("{id} blob {size}\n").as_bytes())
                .ok_or_else(damaged)?;
            let (content, after) = body.split_at_checked(*size as usize).ok_or_else(damaged)?;
            contents.insert(index, content.into());
            rest = after.strip_prefix(b"\n").ok_or_else(damaged)?;
        }
        Ok(contents)
    }

    /// Replaces each Git LFS pointer whose object has been fetched.
    fn find_lfs_objects(&mut self, repository: usize) -> Result<()> {
        let folder = &self.repositories[repository];
        let store = folder
            .0
            .join(folder.rev_parse(&["--git-common-dir"])?)
            .join("lfs/objects");
        if !store.is_dir() {
            return Ok(());
        }
        let may_be_pointer =
            |blob: &GitBlob| blob.repository == repository && blob.size <= LfsPointer::LONGEST;
        let small = Vec::from_iter(
            (0..self.blobs.len()).filter(|&index| may_be_pointer(&self.blobs[index])),
        );
        for (index, content) in self.read_blobs(repository, &small)? {
            let Some(pointer) = LfsPointer::parse(&content) else {
                continue;
            };
            if let Some(object) = pointer.object_in(&store) {
                self.blobs[index].size = pointer.size;
                self.blobs[index].lfs_object = Some(object);
            }
        }
        Ok(())
    }
}

impl Archive for GitTree {
    fn list(&mut self) -> Result<Vec<ListedFile<ArchiveSlot>>> {
        for repository in 0..self.repositories.len() {
            self.find_lfs_objects(repository)?;
        }
        let member = |(index, blob): (usize, &GitBlob)| ListedFile {
            path: blob.path.clone(),
            size: blob.size,
            place: ArchiveSlot {
                index,
                kind: blob.kind.clone(),
            },
        };
        Ok(self.blobs.iter().enumerate().map(member).collect())
    }

    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<MemberContents> {
        let mut contents = MemberContents::new();
        let mut by_repository: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &index in sizes.keys() {
            let blob = &self.blobs[index];
            if let Some(object) = &blob.lfs_object {
                contents.insert(index, input::read_bytes(object, Size(blob.size))?);
            } else {
                by_repository
                    .entry(blob.repository)
                    .or_default()
                    .push(index);
            }
        }
        for (repository, indices) in by_repository {
            contents.extend(self.read_blobs(repository, &indices)?);
        }
        Ok(contents)
    }
}

/// The path of a file from the folder `inside`, or its name if it is that file.
fn path_within<'a>(inside: &str, path: &'a str) -> &'a str {
    if path == inside {
        return file_name(path);
    }
    path.strip_prefix(&format!("{inside}/")).unwrap_or(path)
}

fn damaged() -> Error {
    Error::input("its repository lacks some of the commit's files")
        .remedy("clone it again, without --filter")
}
