//! One student's or group's files in a download, under the names that they were handed in with.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas;
use super::download::{Download, Place};
use crate::bot::owner::{CourseSite, FileId, MoodleOwner, Owner, OwnerId};
use crate::bot::{Files, Quota, kinds};
use crate::error::Result;

/// Its files are read only when asked for, so that their size or content troubles no other upload.
pub struct Upload {
    /// The student's or the group's, as in the download.
    pub name: String,
    pub id: OwnerId,
    /// The names that the site gave its files and folders.
    pub labels: BTreeSet<String>,
    pub(super) parts: Vec<Part>,
    pub(super) download: Download,
}

/// A file or folder of an upload.
pub(super) struct Part {
    /// Its path without what the site put in front.
    pub own: String,
    pub file: Option<FileId>,
    pub place: Place,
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

    /// What was handed in.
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
    pub(super) fn hidden_files(&self) -> BTreeSet<String> {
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

    /// The place of each part, under the name that the student gave it. Of two with one name, the later upload stands.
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
        // Data such as `level-1.txt` may have been called so all along.
        named.extend(data);
        named.into_iter().collect()
    }
}
