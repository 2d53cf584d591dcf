//! Reading a submission: removing wrapper folders, unpacking archives and normalising source code.

use std::path::Path;

use crate::bot::container::{archive, folder, listing};
use crate::bot::files::paths::{extension_of, file_name, shared_folders};
use crate::bot::files::quota::Quota;
use crate::bot::files::{Files, kinds};
use crate::bot::toolchain;
use crate::error::Result;

/// Course sites wrap what was uploaded in a folder or a ZIP of their own, and so do students.
const MAX_NESTED: usize = 3;

impl Files {
    /// Reads a submission. A link that leaves a folder is refused, unless we have a file of that
    /// name to `supply`.
    pub fn of_submission(path: &Path, supply: &dyn Fn(&str) -> bool) -> Result<Self> {
        Self::of_submission_within(path, supply, Quota::default())
    }

    /// Like [`Self::of_submission`], under a tournament's own `quota`.
    pub fn of_submission_within(
        path: &Path,
        supply: &dyn Fn(&str) -> bool,
        quota: Quota,
    ) -> Result<Self> {
        Self::as_submitted(path, supply, quota)?.unwrapped(quota)
    }

    /// Like [`Self::of_submission`], for files that are opened by name. An archive is unpacked only
    /// if it is a ZIP and the only file.
    pub fn of_material(path: &Path, supply: &dyn Fn(&str) -> bool, quota: Quota) -> Result<Self> {
        Self::as_submitted(path, supply, quota)?.unpacking(quota, |files| {
            let (name, bytes) = files.iter().next().filter(|_| files.paths().count() == 1)?;
            let is_zip = extension_of(name) == "zip" || bytes.starts_with(b"PK");
            (is_zip && archive::is_packed(name, bytes)).then_some(name)
        })
    }

    fn as_submitted(path: &Path, supply: &dyn Fn(&str) -> bool, quota: Quota) -> Result<Self> {
        let members = if path.is_dir() {
            folder::list(path, supply, quota)?
        } else {
            vec![folder::lone(path)?]
        };
        folder::take(members, quota)
    }

    /// Unpacks an archive if it is the only file that could be a program.
    pub(in crate::bot) fn unwrapped(self, quota: Quota) -> Result<Self> {
        self.unpacking(quota, |files| {
            let alone = files.paths().next().filter(|_| files.paths().count() == 1);
            let name = alone.or_else(|| listing::only_program(files.paths()))?;
            let has_script = files.iter().any(|(_, bytes)| bytes.starts_with(b"#!"));
            (!has_script && archive::is_packed(name, files.get(name)?)).then_some(name)
        })
    }

    fn without_wrappers(self) -> Self {
        let first = self.paths().next().unwrap_or_default();
        let last = self.paths().last().unwrap_or_default();
        let wrappers = shared_folders(first, last);
        let innermost = file_name(first[..wrappers].trim_end_matches('/')).to_owned();
        let unwrapped: Self = self
            .into_iter()
            .map(|(path, bytes)| (path[wrappers..].into(), bytes))
            .collect();
        unwrapped.within_package(&innermost)
    }

    /// Puts the files back in a folder called `name`, if they are a package that imports itself by
    /// that name.
    pub(in crate::bot) fn within_package(self, name: &str) -> Self {
        if !toolchain::all().any(|toolchain| toolchain.is_package(name, &self)) {
            return self;
        }
        self.into_iter()
            .map(|(path, bytes)| (format!("{name}/{path}"), bytes))
            .collect()
    }

    /// Removes wrapper folders and unpacks the archive that `packed` picks, repeatedly.
    fn unpacking(self, quota: Quota, packed: impl Fn(&Self) -> Option<&str>) -> Result<Self> {
        let mut files = self.without_wrappers();
        for _ in 0..MAX_NESTED {
            let Some(name) = packed(&files).map(String::from) else {
                break;
            };
            let bytes = files.remove(&name).unwrap_or_default();
            let mut inner = archive::unpack(&name, &bytes, quota)?.without_wrappers();
            // The files beside the archive may be the bot's data.
            for (path, bytes) in files {
                let top = path.split('/').next();
                let clashes = inner.paths().any(|it| it.split('/').next() == top);
                if !clashes && !kinds::is_document(&path) {
                    inner.insert(path, bytes);
                }
            }
            files = inner;
        }
        quota.require_room_for(files.iter().map(|(_, bytes)| bytes.len() as u64))?;
        Ok(files.with_plain_text())
    }
}
