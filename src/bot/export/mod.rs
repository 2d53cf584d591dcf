//! A course site's download of a whole assignment: which files are whose.

mod canvas;
mod download;
mod label;
mod moodle;
pub mod owner;
pub mod upload;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use self::download::{Download, DownloadLocation};
use self::label::UploadLabel;
use self::owner::{GroupMember, MoodleOwner, OwnerId, StudentId};
use self::upload::{Upload, UploadPart};
use super::files::kinds::is_litter;
use super::files::paths::file_name;
use super::files::quota::Quota;
use crate::error::{Error, Result};
use crate::text;

pub struct Export {
    pub uploads: Vec<Upload>,
    /// Notes on what was skipped, merged or ambiguous.
    pub notes: Vec<String>,
    download: Download,
}

impl Export {
    /// Whether a course site has given a file or folder this name.
    pub fn is_label(name: &str) -> bool {
        moodle::label(name).is_some() || canvas::is_label(name)
    }

    /// Lists a download, which is a ZIP or the folder that it unpacks to. A damaged ZIP is refused
    /// as a whole.
    pub fn open(path: &Path, quota: Quota) -> Result<Self> {
        let (download, mut found) = Download::open(path)?;
        found.retain(|(path, _)| !path.split('/').any(is_litter));
        found.sort_by(|a, b| a.0.cmp(&b.0));
        let mut export = Self {
            uploads: Vec::new(),
            notes: Vec::new(),
            download,
        };
        export.divide_by_owner(found);
        if export.uploads.is_empty() {
            let cause = format!(
                "nothing in {} is named like a Moodle or Canvas upload",
                path.display()
            );
            return Err(Error::input(cause).remedy(
                "name the unmodified download of all submissions; other submissions go in `bots`",
            ));
        }
        export.merge_copies_of_groups(quota);
        export.note_what_is_unusual();
        Ok(export)
    }

    /// Fails if the download was written to after it was opened.
    pub fn require_unchanged(&self) -> Result<()> {
        self.download.require_unchanged()
    }

    /// Files are one upload only if both the id and the name are the same.
    fn divide_by_owner(&mut self, found: Vec<(String, DownloadLocation)>) {
        let mut labelled = Vec::new();
        let mut others = Vec::new();
        for (path, place) in found {
            match moodle_label_in(&path) {
                Some((text, label)) => labelled.push((text, label, place)),
                None => others.push((path, place)),
            }
        }
        let other_names = Vec::from_iter(others.iter().map(|(path, _)| file_name(path)));
        let choices = canvas::labels(&other_names);
        let mut strays = Vec::new();
        let mut ambiguous = BTreeSet::new();
        for ((path, place), choice) in others.into_iter().zip(choices) {
            let Some(canvas::ChosenLabel {
                label,
                was_ambiguous,
            }) = choice
            else {
                strays.push(path);
                continue;
            };
            if was_ambiguous {
                ambiguous.insert(format!("{}{}", label.name, label.id.suffix()));
            }
            labelled.push((file_name(&path).into(), label, place));
        }
        self.note("skipped, because they belong to no student", strays);
        self.note(
            "a number in these file names could also be an id; they were read as",
            ambiguous,
        );

        let mut uploads = BTreeMap::new();
        for (text, label, place) in labelled {
            let name = label.bot_name();
            let upload = uploads
                .entry((label.id.clone(), name.clone()))
                .or_insert_with(|| Upload {
                    name,
                    id: label.id,
                    labels: BTreeSet::new(),
                    parts: Vec::new(),
                    download: self.download.clone(),
                });
            upload.labels.insert(text.nfc().collect());
            upload.parts.push(UploadPart {
                own: label.own,
                file: label.file,
                place,
            });
        }
        self.uploads = uploads.into_values().collect();
    }

    /// Makes one upload of the copies that Moodle up to 4.0 has for the members of each group.
    fn merge_copies_of_groups(&mut self, quota: Quota) {
        let Some(members) = self
            .uploads
            .iter()
            .map(as_group_member)
            .collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let content = |at: usize| match self.uploads[at].files(&|_| true, quota) {
            Ok(files) => files.hash(""),
            Err(error) => error.cause().into(),
        };
        let names = Vec::from_iter(members.iter().map(|member| member.name.as_str()));
        let Some(groups) = moodle::groups(&names, content) else {
            return;
        };
        let mut copies = std::mem::take(&mut self.uploads);
        for group in groups {
            let labels = group
                .uploads
                .iter()
                .flat_map(|&at| copies[at].labels.clone())
                .collect();
            let members = group
                .uploads
                .iter()
                .map(|&at| members[at].clone())
                .collect();
            let name = group.group.trim();
            self.uploads.push(Upload {
                name: if name.is_empty() { "group" } else { name }.into(),
                id: OwnerId::Moodle(MoodleOwner::Group { members }),
                labels,
                parts: std::mem::take(&mut copies[group.uploads[0]].parts),
                download: self.download.clone(),
            });
        }
        let shown = |it: &Upload| {
            format!(
                "{} ({})",
                it.name,
                text::count(it.id.spellings().len(), "member")
            )
        };
        let groups = Vec::from_iter(self.uploads.iter().map(shown));
        self.note(
            "each group's upload is repeated for its members, and plays once",
            groups,
        );
    }

    fn note_what_is_unusual(&mut self) {
        let mut names_by_id: BTreeMap<&OwnerId, Vec<&str>> = BTreeMap::new();
        let mut hidden = Vec::new();
        for upload in &self.uploads {
            names_by_id
                .entry(&upload.id)
                .or_default()
                .push(&upload.name);
            for file in upload.hidden_files() {
                hidden.push(format!("{file} of {}", upload.name));
            }
        }
        let shared = names_by_id.values().filter(|names| names.len() > 1);
        let shared = Vec::from_iter(shared.map(|names| names.join(" and ")));
        let is_default_group =
            |it: &&Upload| it.id == OwnerId::Moodle(MoodleOwner::DefaultGroup {});
        let default_group = Vec::from_iter(
            self.uploads
                .iter()
                .filter(is_default_group)
                .map(|it| it.name.clone()),
        );
        self.note(
            "these have the same id under different names, and play as different bots",
            shared,
        );
        self.note("left out, because a later file has the same name", hidden);
        self.note(
            "all students without a group share one upload, and therefore one mark",
            default_group,
        );
    }

    fn note(&mut self, what: &str, names: impl IntoIterator<Item = String>) {
        let names = text::list(names, 20);
        if !names.is_empty() {
            self.notes.push(format!("{what}: {names}"));
        }
    }
}

/// The first part of `path` that Moodle has named, and its label. A download that was packed again
/// has a folder around it.
fn moodle_label_in(path: &str) -> Option<(String, UploadLabel)> {
    let steps = Vec::from_iter(path.split('/'));
    let (at, label) = steps
        .iter()
        .enumerate()
        .find_map(|(at, step)| Some((at, moodle::label(step)?)))?;
    let own = [&[label.own.as_str()], &steps[at + 1..]].concat().join("/");
    Some((
        steps[at].into(),
        UploadLabel {
            own: own.trim_start_matches('/').into(),
            ..label
        },
    ))
}

fn as_group_member(upload: &Upload) -> Option<GroupMember> {
    let student = upload.owner(&upload.name).students(&upload.name).pop()?;
    let StudentId::Moodle(id) = student.id else {
        return None;
    };
    Some(GroupMember {
        id,
        name: student.name,
    })
}
