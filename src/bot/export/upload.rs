//! One student's or group's files in a download, under their original names.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas;
use super::download::{Download, DownloadLocation};
use super::owner::{CourseSite, FileId, MoodleOwner, Owner, OwnerId};
use crate::bot::files::quota::Quota;
use crate::bot::files::{Files, kinds};
use crate::error::Result;

/// One upload. Its files are read on demand, so that their size or content cannot affect other
/// uploads.
pub struct Upload {
    /// The name of the student or group, as in the download.
    pub name: String,
    pub id: OwnerId,
    /// The names that the site gave its files and folders.
    pub labels: BTreeSet<String>,
    pub(in crate::bot) parts: Vec<UploadPart>,
    pub(in crate::bot) download: Download,
}

/// A file or folder of an upload.
pub struct UploadPart {
    /// The path without the site's prefix.
    pub own: String,
    pub file: Option<FileId>,
    pub place: DownloadLocation,
}

impl Upload {
    /// Its owner, as a run stores it for the bot called `bot_name`.
    pub fn owner(&self, bot_name: &str) -> Owner {
        let newest_file = self.parts.iter().filter_map(|part| part.file).max();
        Owner::new(self.id.clone(), &self.name, newest_file, bot_name)
    }

    /// Whether `name` is its owner's, or that of a group's member in the download.
    pub fn is_called(&self, name: &str) -> bool {
        let members = match &self.id {
            OwnerId::Moodle(MoodleOwner::Group { members }) => &members[..],
            _ => &[],
        };
        let with_id = format!("{}{}", self.name, self.id.suffix());
        let mut names = members
            .iter()
            .map(|member| &member.name)
            .chain([&self.name, &with_id]);
        names.any(|it| it.to_lowercase() == name.to_lowercase())
    }

    /// The submitted files.
    pub fn files(&self, supply: &dyn Fn(&str) -> bool, quota: Quota) -> Result<Files> {
        let parts = self
            .named_parts()
            .into_iter()
            .map(|(name, at)| (name, &self.parts[at].place));
        self.download
            .read(parts.collect(), supply, quota)?
            .unwrapped(quota)
    }

    /// The names of the files that are left out, because another file has the same name.
    pub(in crate::bot) fn hidden_files(&self) -> BTreeSet<String> {
        if self.id.site() == CourseSite::Canvas {
            let used = BTreeSet::from_iter(self.named_parts().into_iter().map(|(_, at)| at));
            let hidden = self
                .parts
                .iter()
                .enumerate()
                .filter(|(at, _)| !used.contains(at));
            return hidden.map(|(_, part)| part.own.clone()).collect();
        }
        let names = self.parts.iter().flat_map(|it| {
            it.place
                .names_inside()
                .unwrap_or_else(|| vec![it.own.clone()])
        });
        let mut seen = BTreeSet::new();
        names.filter(|name| !seen.insert(name.clone())).collect()
    }

    /// The index of each part, with the name that the student gave it. Of two parts with the same
    /// name, the later upload wins.
    fn named_parts(&self) -> Vec<(String, usize)> {
        let mut parts = Vec::from_iter(self.parts.iter().enumerate());
        if self.id.site() == CourseSite::Moodle {
            return parts
                .into_iter()
                .map(|(at, part)| (part.own.clone(), at))
                .collect();
        }
        parts.sort_by_key(|(_, part)| (part.file, &part.own));
        let mut named = BTreeMap::new();
        let mut data = Vec::new();
        for (at, part) in parts {
            let first_name = canvas::before_renaming(&part.own);
            if !kinds::is_code(&first_name) && !kinds::is_document(&first_name) {
                data.push((part.own.clone(), at));
            }
            named.insert(first_name, at);
        }
        // A data file such as `level-1.txt` may have had that name from the start.
        named.extend(data);
        named.into_iter().collect()
    }
}
