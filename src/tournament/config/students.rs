//! Reads the `export` key, which enters a bot for each student or group in a course site's
//! download.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::bot::{CanvasOwner, Entry, Export, OwnerId, Quota, Upload, spelt_path};
use crate::error::{Error, Result};
use crate::text;

/// The uploads of a download, each with the name of its bot.
pub struct Students {
    /// The path of the download.
    pub path: PathBuf,
    export: Export,
    /// The name of each upload's bot.
    bot_names: Vec<String>,
}

/// The index of an upload in the download.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct UploadId(usize);

impl Students {
    /// Reads the download that `word` names. If owners share a name, or have one that is `taken`,
    /// their id is appended to it.
    pub fn read(
        word: &str,
        base: &Path,
        taken: &HashSet<String>,
        quota: Quota,
        notes: &mut Vec<Error>,
    ) -> Result<Self> {
        let path = spelt_path(word, base).ok_or_else(|| {
            Error::input(format!(
                "there is no download at `{}`",
                base.join(word).display()
            ))
            .remedy(
                "name the ZIP that Moodle or Canvas gave you, or its folder, relative to the \
                     tournament file's folder",
            )
        })?;
        let export = Export::open(&path, quota)?;
        for note in &export.notes {
            notes.push(Error::input(format!("in {word}, {note}")));
        }

        // A name that occurs more than once counts as used, so that none of its owners gets it
        // bare.
        let mut name_counts: HashMap<String, usize> =
            taken.iter().map(|name| (name.clone(), 1)).collect();
        for upload in &export.uploads {
            *name_counts.entry(upload.name.to_lowercase()).or_default() += 1;
        }
        let mut used: HashSet<String> = name_counts
            .into_iter()
            .filter(|&(_, count)| count > 1)
            .map(|(name, _)| name)
            .collect();

        let mut bot_names = Vec::new();
        for upload in &export.uploads {
            let mut name = upload.name.clone();
            while taken.contains(&name.to_lowercase()) || !used.insert(name.to_lowercase()) {
                name += &upload.id.suffix();
            }
            bot_names.push(name);
        }
        Ok(Self {
            path,
            export,
            bot_names,
        })
    }

    pub fn ids(&self) -> impl Iterator<Item = UploadId> + use<> {
        (0..self.bot_names.len()).map(UploadId)
    }

    pub fn upload(&self, id: UploadId) -> &Upload {
        &self.export.uploads[id.0]
    }

    pub fn bot_name(&self, id: UploadId) -> &str {
        &self.bot_names[id.0]
    }

    /// The entry for an upload. Its source is the whole download, of which [`Upload::files`] reads
    /// one part.
    pub fn entry(&self, id: UploadId) -> Entry {
        Entry {
            name: self.bot_name(id).into(),
            ..Entry::of_path(&self.path)
        }
    }

    pub fn require_unchanged(&self) -> Result<()> {
        self.export.require_unchanged()
    }

    /// Marks each Canvas upload whose name satisfies `is_group` as a group's upload.
    pub fn declare_groups(&mut self, is_group: impl Fn(&str) -> bool) {
        for upload in &mut self.export.uploads {
            if let Some(user) = upload.id.canvas_user()
                && is_group(&upload.name)
            {
                upload.id = OwnerId::Canvas(CanvasOwner::Group {
                    representative: user.clone(),
                });
            }
        }
    }

    /// The upload that contains `path`, in the download or in a copy of it.
    pub fn upload_at(&self, path: &Path) -> Option<UploadId> {
        let real = path.canonicalize().unwrap_or_default();
        let components = Vec::from_iter(
            path.iter()
                .chain(&real)
                .map(|it| it.to_string_lossy().nfc().collect::<String>()),
        );
        self.ids().find(|&id| {
            components
                .iter()
                .any(|component| self.upload(id).labels.contains(component))
        })
    }

    /// The upload that contains one of a `[[bot]]` table's `paths`. Fails if the table's `name`
    /// contradicts that.
    pub fn upload_used_by(
        &self,
        paths: &[PathBuf],
        name: Option<&str>,
    ) -> Result<Option<UploadId>> {
        let Some((path, at_path)) = paths.iter().find_map(|it| Some((it, self.upload_at(it)?)))
        else {
            return Ok(None);
        };
        let Some(name) = name.filter(|name| !self.upload(at_path).is_called(name)) else {
            return Ok(Some(at_path));
        };

        let owner = self.bot_name(at_path);
        if self.ids().any(|id| self.upload(id).is_called(name)) {
            return Err(Error::input(format!(
                "this bot has the name of {name}, but the files of {owner}"
            ))
            .remedy("correct its `name` or its `path`"));
        }
        if !self.contains(path) {
            return Err(Error::input(format!(
                "{owner} is in the download, and would be entered again as {name}"
            ))
            .remedy(format!(
                "to replace their upload, write name = {owner:?}; to add a bot, rename its file \
                 or folder"
            )));
        }
        Ok(Some(at_path))
    }

    /// The upload whose bot or owner has this name. Fails if several owners have it.
    pub fn upload_called(&self, name: &str) -> Result<Option<UploadId>> {
        if let Some(id) = self
            .ids()
            .find(|&id| self.bot_name(id).to_lowercase() == name.to_lowercase())
        {
            return Ok(Some(id));
        }

        let namesakes = Vec::from_iter(self.ids().filter(|&id| self.upload(id).is_called(name)));
        if namesakes.len() <= 1 {
            return Ok(namesakes.first().copied());
        }
        let quoted = namesakes
            .iter()
            .map(|&id| format!("`{}`", self.bot_name(id)));
        let remedy = format!("choose this bot's `name` from {}", text::list(quoted, 10));
        Err(
            Error::input(format!("several uploads in the download are called {name}"))
                .remedy(remedy),
        )
    }

    /// Whether `path` is inside the download.
    fn contains(&self, path: &Path) -> bool {
        let Ok(download) = self.path.canonicalize() else {
            return false;
        };
        path.ancestors().any(|folder| {
            folder
                .canonicalize()
                .is_ok_and(|it| it.starts_with(&download))
        })
    }
}

/// Advice to use `export`, if a course site has named any of these files or their folders.
pub fn suggest_export(paths: &[PathBuf], base: &Path) -> Option<Error> {
    let has_label = |path: &&Path| {
        path.file_name()
            .is_some_and(|name| Export::is_label(&name.to_string_lossy()))
    };
    let labelled = paths
        .iter()
        .find_map(|path| path.ancestors().take(2).find(has_label))?;
    let download = labelled.parent()?;
    let from_here = download.strip_prefix(base).unwrap_or(download);
    let word = if from_here.as_os_str().is_empty() {
        ".".into()
    } else {
        from_here.to_string_lossy()
    };
    let cause = format!(
        "`{}` is named like a file in a Moodle or Canvas download",
        labelled.file_name()?.display()
    );
    Some(Error::input(cause).remedy(format!(
        "write export = {} instead of the pattern, to get one bot per student, with their \
         name and all their files",
        toml::Value::from(word.as_ref())
    )))
}
