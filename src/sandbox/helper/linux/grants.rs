//! Resolves the paths that a program may read into real files and folders, and the folders and
//! links that lead to them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

/// The most links that the kernel follows in one path.
const MAX_LINKS: usize = 40;

/// No path here has a link or `..` before its last component, and none is inside a granted path.
#[derive(Debug, Default)]
pub struct Grants {
    /// Each granted path, and whether it is a folder.
    pub real: BTreeMap<PathBuf, bool>,
    /// The folders on the way to granted paths. Only their names are revealed.
    pub folders: BTreeSet<PathBuf>,
    /// The links on the way to granted paths, with their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl Grants {
    /// Paths that do not exist are skipped.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut all = Self::default();
        for path in paths {
            if !path.is_absolute() || !path.exists() {
                continue;
            }
            if let Some(real) = all.follow(PathBuf::from("/"), path, &mut 0) {
                all.real.insert(real.clone(), real.is_dir());
            }
        }

        let granted = all.real.clone();
        let is_within = |path: &Path| path.ancestors().any(|outer| granted.contains_key(outer));
        all.real
            .retain(|path, _| !path.parent().is_some_and(is_within));
        all.folders.retain(|path| !is_within(path));
        all.links.retain(|path, _| !is_within(path));
        all
    }

    /// Resolves `path` from the real folder `here`, and records the folders and links on the way.
    fn follow(&mut self, mut here: PathBuf, path: &Path, followed: &mut usize) -> Option<PathBuf> {
        for part in path.components() {
            self.folders.insert(here.clone());
            match part {
                Component::RootDir => here = "/".into(),
                Component::ParentDir => {
                    here.pop();
                }
                Component::Normal(name) if self.folders.contains(&here.join(name)) => {
                    here.push(name);
                }
                Component::Normal(name) => match fs::read_link(here.join(name)) {
                    Ok(target) if *followed < MAX_LINKS => {
                        *followed += 1;
                        self.links.insert(here.join(name), target.clone());
                        here = self.follow(here, &target, followed)?;
                    }
                    Ok(_) => return None,
                    Err(_) => here.push(name),
                },
                Component::CurDir | Component::Prefix(_) => {}
            }
        }
        Some(here)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn only_the_end_of_a_path_is_granted_however_it_is_spelt() {
        let top = tempfile::tempdir().unwrap();
        let at = |name: &str| top.path().canonicalize().unwrap().join(name);
        for name in ["a", "tools/bin", "tools/lib"] {
            fs::create_dir_all(at(name)).unwrap();
        }
        for name in ["tools/bin/sh", "tools/lib/part"] {
            fs::write(at(name), "").unwrap();
        }
        symlink("../tools", at("a/current")).unwrap();
        symlink("loop", at("loop")).unwrap();
        let asked = [
            "a/../tools/bin/sh",
            "a/current/lib",
            "tools/lib/part",
            "loop",
            "none/../a",
        ]
        .map(at);
        let grants = Grants::of(asked.iter().map(PathBuf::as_path));
        assert_eq!(
            Vec::from_iter(grants.real),
            [(at("tools/bin/sh"), false), (at("tools/lib"), true)]
        );
        assert_eq!(
            Vec::from_iter(grants.links),
            [(at("a/current"), "../tools".into())]
        );
        let passed = grants
            .folders
            .into_iter()
            .filter(|folder| folder.starts_with(at("")));
        assert_eq!(
            Vec::from_iter(passed),
            ["", "a", "tools", "tools/bin"].map(at)
        );
    }
}
