//! From what was handed in to the files of a bot: out of its wrapper folders and archives, with its source as plain text.

use std::path::Path;

use super::files::{Files, file_name, shared_folders, stem_and_extension};
use super::{Quota, archive, folder, kinds, listing, toolchain};
use crate::error::Result;

/// Course sites wrap what was uploaded in a folder or a ZIP of their own, and so do students.
const MOST_NESTED: usize = 3;

impl Files {
    /// Reads a submission. A link that leaves a folder is refused, unless we have a file of that name to `supply`.
    pub fn of_submission(path: &Path, supply: &dyn Fn(&str) -> bool) -> Result<Self> {
        Self::of_submission_within(path, supply, Quota::default())
    }

    /// Like [`Self::of_submission`], under a tournament's own `quota`.
    pub fn of_submission_within(
        path: &Path,
        supply: &dyn Fn(&str) -> bool,
        quota: Quota,
    ) -> Result<Self> {
        Self::as_handed_in(path, supply, quota)?.unwrapped(quota)
    }

    /// Like [`Self::of_submission`], for files that are asked for by name: only a ZIP that is all alone is unpacked.
    pub fn of_material(path: &Path, supply: &dyn Fn(&str) -> bool, quota: Quota) -> Result<Self> {
        Self::as_handed_in(path, supply, quota)?.unpacking(quota, |files| {
            let (name, bytes) = files.iter().next().filter(|_| files.paths().count() == 1)?;
            let is_zip = stem_and_extension(name).1 == "zip" || bytes.starts_with(b"PK");
            (is_zip && archive::is_packed(name, bytes)).then_some(name)
        })
    }

    fn as_handed_in(path: &Path, supply: &dyn Fn(&str) -> bool, quota: Quota) -> Result<Self> {
        let members = if path.is_dir() {
            folder::list(path, supply, quota)?
        } else {
            vec![folder::lone(path)?]
        };
        folder::take(members, quota)
    }

    /// With an archive unpacked wherever it is the only thing that could be a program.
    pub(super) fn unwrapped(self, quota: Quota) -> Result<Self> {
        self.unpacking(quota, |files| {
            let alone = files.paths().next().filter(|_| files.paths().count() == 1);
            let name = alone.or_else(|| listing::only_program(files.paths()))?;
            let has_script = files.iter().any(|(_, bytes)| bytes.starts_with(b"#!"));
            (!has_script && archive::is_packed(name, files.get(name)?)).then_some(name)
        })
    }

    fn without_wrappers(self) -> Self {
        let last = self.paths().last().unwrap_or_default();
        let wrappers = shared_folders(self.paths().next().unwrap_or_default(), last);
        let innermost =
            file_name(self.paths().next().unwrap_or_default()[..wrappers].trim_end_matches('/'))
                .to_owned();
        self.into_iter()
            .map(|(path, bytes)| (path[wrappers..].into(), bytes))
            .collect::<Self>()
            .within_own(&innermost)
    }

    /// In a folder called `name` again, if they are a package that calls itself so.
    pub(super) fn within_own(self, name: &str) -> Self {
        if !toolchain::all().any(|toolchain| toolchain.is_package(name, &self)) {
            return self;
        }
        self.into_iter()
            .map(|(path, bytes)| (format!("{name}/{path}"), bytes))
            .collect()
    }

    fn unpacking(self, quota: Quota, packed: impl Fn(&Self) -> Option<&str>) -> Result<Self> {
        let mut files = self.without_wrappers();
        for _ in 0..MOST_NESTED {
            let Some(name) = packed(&files).map(String::from) else {
                break;
            };
            let mut inner =
                archive::unpack(&name, &files.remove(&name).unwrap_or_default(), quota)?
                    .without_wrappers();
            // What lay beside it may be the bot's data.
            for (path, bytes) in files
                .into_iter()
                .filter(|(path, _)| !kinds::is_document(path))
            {
                if inner
                    .paths()
                    .all(|it| it.split('/').next() != path.split('/').next())
                {
                    inner.insert(path, bytes);
                }
            }
            files = inner;
        }
        let mut allowance = quota.allowance();
        files
            .iter()
            .try_for_each(|(_, bytes)| allowance.take(bytes.len() as u64))?;
        Ok(files.with_plain_text())
    }
}
