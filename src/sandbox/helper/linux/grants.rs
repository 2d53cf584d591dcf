//! What a program may read, resolved before anything is granted: real files and folders, and the ways to them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many links as the kernel follows in one path.
const MOST_LINKS: usize = 40;

/// No path here holds a link or `..` before its last part, and none lies within one that is granted.
#[derive(Debug, Default)]
pub struct Grants {
    /// What is granted, and whether it is a folder.
    pub real: BTreeMap<PathBuf, bool>,
    /// The folders that paths to it pass through, which give away only their names.
    pub folders: BTreeSet<PathBuf>,
    /// The links on those paths, with what each says.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl Grants {
    /// Paths that lead nowhere are passed over.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut all = Self::default();
        for path in paths
            .into_iter()
            .filter(|path| path.is_absolute() && path.exists())
        {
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

    /// Where `path` leads from the real folder `here`, noting what it passes.
    fn follow(&mut self, mut here: PathBuf, path: &Path, followed: &mut usize) -> Option<PathBuf> {
        for part in path.components() {
            self.folders.insert(here.clone());
            match part {
                Component::RootDir => here = "/".into(),
                Component::ParentDir => _ = here.pop(),
                Component::Normal(name) if self.folders.contains(&here.join(name)) => {
                    here.push(name)
                }
                Component::Normal(name) => match fs::read_link(here.join(name)) {
                    Ok(target) if *followed < MOST_LINKS => {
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
        ["a", "tools/bin", "tools/lib"]
            .iter()
            .for_each(|name| fs::create_dir_all(at(name)).unwrap());
        ["tools/bin/sh", "tools/lib/part"]
            .iter()
            .for_each(|name| fs::write(at(name), "").unwrap());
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
