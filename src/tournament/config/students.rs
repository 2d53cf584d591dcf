//! The `export` key: a bot for each student in a course site's download.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::bot::{Entry, Export, Upload, spelt_path};
use crate::error::{Error, Result};
use crate::text;

#[derive(Default)]
pub struct Students {
    /// The download.
    pub path: PathBuf,
    /// By the name of their bot, in lower case.
    uploads: HashMap<String, Upload>,
}

impl Students {
    /// Lists the download that `word` names. Students who share a name, or have one that is `taken`, get their id after it.
    pub fn read(word: &str, base: &Path, taken: &HashSet<String>, notes: &mut Vec<Error>) -> Result<Self> {
        let path = spelt_path(word, base).ok_or_else(|| {
            Error::input(format!("there is no download at `{}`", base.join(word).display()))
                .remedy("name the ZIP that Moodle or Canvas gave you, or its folder, from the tournament file's folder")
        })?;
        let Export { uploads, strays } = Export::open(&path)?;
        if !strays.is_empty() {
            notes.push(Error::input(format!("passed over in {word}, as no student's: {}", text::list(strays, 10))));
        }
        let mut bearers: HashMap<String, usize> = taken.iter().map(|name| (name.clone(), 1)).collect();
        uploads.iter().for_each(|upload| *bearers.entry(upload.name.to_lowercase()).or_default() += 1);
        let mut students = Self { path, ..Self::default() };
        for mut upload in uploads {
            while bearers.get(&upload.name.to_lowercase()).is_some_and(|&count| count > 1)
                || students.uploads.contains_key(&upload.name.to_lowercase())
            {
                upload.name = format!("{} ({})", upload.name, upload.student.id);
            }
            students.uploads.insert(upload.name.to_lowercase(), upload);
        }
        Ok(students)
    }

    pub fn get(&self, name: &str) -> Option<&Upload> {
        self.uploads.get(&name.to_lowercase())
    }

    /// An entry for each. Its source names the download, of which [`Upload::files`] reads their part.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.uploads.values().map(|upload| Entry { name: upload.name.clone(), ..Entry::of_path(&self.path) })
    }
}

/// Advice to use `export`, if a course site has named any of these files or their folders.
pub fn suggest_export(paths: &[PathBuf], base: &Path) -> Option<Error> {
    let has_label = |path: &&Path| path.file_name().is_some_and(|name| Export::is_label(&name.to_string_lossy()));
    let labelled = paths.iter().find_map(|path| path.ancestors().take(2).find(has_label))?;
    let download = labelled.parent()?;
    let from_here = download.strip_prefix(base).unwrap_or(download);
    let word = if from_here.as_os_str().is_empty() { ".".into() } else { from_here.to_string_lossy() };
    let cause = format!("`{}` is named as in a Moodle or Canvas download", labelled.file_name()?.display());
    Some(Error::input(cause).remedy(format!(
        "write export = {} in place of the pattern, for one bot for each student, with their name and all their files",
        toml::Value::from(word.as_ref())
    )))
}
