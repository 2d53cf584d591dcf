//! Collects a tournament's entries from its `bots` list, its `[[bot]]` tables and its `export`.

use std::collections::{BTreeMap, HashMap, HashSet, btree_map};
use std::path::{Path, PathBuf};

use super::bot_table::BotTable;
use super::patterns::{self, entry_of_match, holds_only_documents, is_document, name_of_match};
use super::students::{Students, UploadId, suggest_export};
use crate::bot::{Entry, Files, Kit, Owner, Quota};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::text;
use crate::tournament::MAX_BOTS;

/// All entries of a tournament file.
pub struct Entries {
    /// The entries sorted by name, so that their order in the file has no effect.
    pub all: Vec<Entry>,
    /// Notes on what was skipped, and advice.
    pub notes: Vec<Error>,
    students: Option<Students>,
    /// The upload of each entry that has one, by the entry's name.
    uploads: HashMap<String, UploadId>,
    quota: Quota,
}

impl Entries {
    /// The owner of `entry`, if it corresponds to an upload in the download.
    pub fn owner(&self, entry: &Entry) -> Option<Owner> {
        let upload = *self.uploads.get(&entry.name)?;
        Some(self.students.as_ref()?.upload(upload).owner(&entry.name))
    }

    /// Reads the files that were submitted as `entry`.
    pub fn files(&self, entry: &Entry, kit: &Kit) -> Result<Files> {
        if let Some(students) = &self.students
            && let Some(&upload) = self.uploads.get(&entry.name)
            && entry.source.path() == std::path::absolute(&students.path).ok().as_deref()
        {
            return students
                .upload(upload)
                .files(&|name| kit.supplies(name), self.quota);
        }
        entry.files(kit, self.quota)
    }

    /// Fails if the download was written to while its files were read.
    pub fn require_unchanged(&self) -> Result<()> {
        self.students
            .as_ref()
            .map_or(Ok(()), Students::require_unchanged)
    }

    /// Marks each Canvas upload whose name satisfies `is_group` as a group's upload.
    pub fn declare_groups(&mut self, is_group: impl Fn(&str) -> bool) {
        if let Some(students) = &mut self.students {
            students.declare_groups(is_group);
        }
    }
}

/// An entry, with the key of the tournament file that errors about it point to.
type KeyedEntry = (Entry, String);

/// Finds every entry of the file. `words` is its `bots` list.
pub fn find(
    words: &[String],
    export: Option<&str>,
    tables: &[BotTable],
    kit: &Kit,
    quota: Quota,
    document: &Document,
) -> Result<Entries> {
    let base = document.folder();
    let mut notes = Vec::new();
    let mut found = listed(words, export, tables, kit, document, &mut notes)?;
    let taken = found
        .iter()
        .map(|(entry, _)| entry.name.to_lowercase())
        .collect();

    let mut students = None;
    if let Some(word) = export {
        let download = Students::read(word, base, &taken, quota, &mut notes)
            .map_err(|error| document.place(error, "export"))?;
        remove_uploads(&mut found, &download, &mut notes);
        students = Some(download);
    }
    let mut names_of_uploads = BTreeMap::new();
    for (index, table) in tables.iter().enumerate() {
        let key = format!("bot.{index}");
        let (entry, upload) = table
            .entry(base, kit, students.as_ref())
            .map_err(|error| document.place(error, &key))?;
        if let Some(upload) = upload
            && let Some(other) = names_of_uploads.insert(upload, entry.name.clone())
        {
            let cause = format!(
                "one upload is entered twice, as {other} and as {}",
                entry.name
            );
            return Err(document.place(
                Error::input(cause).remedy("remove one of the two [[bot]] tables"),
                &key,
            ));
        }
        found.insert(index, (entry, format!("{key}.name")));
    }

    // Each upload that no table refers to is entered as it is.
    if let Some(students) = &students {
        for upload in students.ids() {
            if let btree_map::Entry::Vacant(name) = names_of_uploads.entry(upload) {
                name.insert(students.bot_name(upload).into());
                found.push((students.entry(upload), "export".into()));
            }
        }
    }

    require_distinct(&found, document)?;
    let mut all: Vec<Entry> = found.into_iter().map(|(entry, _)| entry).collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    let uploads = names_of_uploads
        .into_iter()
        .map(|(upload, name)| (name, upload))
        .collect();
    Ok(Entries {
        all,
        notes,
        students,
        uploads,
        quota,
    })
}

/// Removes the entries of the `bots` list that are also in the download.
fn remove_uploads(found: &mut Vec<KeyedEntry>, students: &Students, notes: &mut Vec<Error>) {
    let is_an_upload = |(entry, _): &mut KeyedEntry| {
        entry
            .source
            .path()
            .is_some_and(|path| students.upload_at(path).is_some())
    };
    let removed = found
        .extract_if(.., is_an_upload)
        .map(|(entry, _)| entry.name);
    let names = text::list(removed, 10);
    if !names.is_empty() {
        notes.push(Error::input(format!(
            "skipped in `bots`, because they are already entered from the download: {names}"
        )));
    }
}

/// The entries that can be found without opening the download, which would read all of it.
pub fn outside_download(
    words: &[String],
    tables: &[BotTable],
    kit: &Kit,
    document: &Document,
) -> Vec<Entry> {
    let listed = listed(words, None, tables, kit, document, &mut Vec::new()).unwrap_or_default();
    let in_tables = tables
        .iter()
        .filter_map(|table| table.entry(document.folder(), kit, None).ok());
    listed
        .into_iter()
        .map(|(entry, _)| entry)
        .chain(in_tables.map(|(entry, _)| entry))
        .collect()
}

/// The entries of the `bots` list.
fn listed(
    words: &[String],
    export: Option<&str>,
    tables: &[BotTable],
    kit: &Kit,
    document: &Document,
    notes: &mut Vec<Error>,
) -> Result<Vec<KeyedEntry>> {
    let base = document.folder();
    let mut found = Vec::new();
    let mut keyed_patterns = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let key = format!("bots.{index}");
        if patterns::is_pattern(word, base) {
            keyed_patterns.push((word, key));
        } else {
            let entry =
                Entry::parse(word, base, kit).map_err(|error| document.place(error, &key))?;
            found.push((entry, key));
        }
    }

    // A pattern skips what is already entered, so that a [[bot]] table can rename one of its files.
    let named_elsewhere: Vec<Entry> = tables
        .iter()
        .filter_map(|table| table.path.as_deref())
        .chain(export)
        .filter_map(|word| Entry::parse(word, base, kit).ok())
        .collect();
    let mut entered: HashSet<PathBuf> = named_elsewhere
        .iter()
        .chain(found.iter().map(|(entry, _)| entry))
        .filter_map(|entry| entry.source.path()?.canonicalize().ok())
        .collect();
    // Marks a path as entered, and returns whether it is new.
    let mut enter =
        |path: &Path| entered.insert(path.canonicalize().unwrap_or_else(|_| path.into()));

    let top = patterns::absolute_base(base);
    for (pattern, key) in keyed_patterns {
        let at_key = |error| document.place(error, &key);
        let entries = if let Some(mut clones) =
            patterns::expand_at_revision(pattern, &top, kit).map_err(at_key)?
        {
            clones.retain(|entry| entry.source.path().is_some_and(&mut enter));
            clones
        } else {
            let mut paths = patterns::expand(pattern, &top, kit).map_err(at_key)?;
            paths.retain(|path| enter(path) || path.is_symlink());
            if export.is_none()
                && let Some(advice) = suggest_export(&paths, &top)
            {
                notes.push(advice);
            }
            skip_documents(pattern, paths, &top, notes)
        };
        found.extend(entries.into_iter().map(|entry| (entry, key.clone())));
    }
    Ok(found)
}

/// The entries for the `paths` that `pattern` matched. Documents are skipped with a note, and so is
/// a folder of documents that has the name of a bot's file.
fn skip_documents(
    pattern: &str,
    paths: Vec<PathBuf>,
    top: &Path,
    notes: &mut Vec<Error>,
) -> Vec<Entry> {
    let name_of = |path: &Path| name_of_match(pattern, path).to_lowercase();
    let bot_files: HashSet<String> = paths
        .iter()
        .filter(|path| path.is_file() && !is_document(path))
        .map(|path| name_of(path))
        .collect();
    let accompanies_a_bot =
        |path: &Path| bot_files.contains(&name_of(path)) && holds_only_documents(path);
    let (documents, bots): (Vec<_>, Vec<_>) = paths
        .into_iter()
        .partition(|path| is_document(path) || accompanies_a_bot(path));

    if !documents.is_empty() {
        let names = documents
            .iter()
            .map(|path| path.strip_prefix(top).unwrap_or(path).to_string_lossy());
        notes.push(Error::input(format!(
            "skipped, because they are documents and not bots: {}",
            text::list(names, 20)
        )));
    }
    bots.iter()
        .map(|path| entry_of_match(pattern, path))
        .collect()
}

/// Fails if there are too many entries, or if two have the same name in any letter case.
fn require_distinct(found: &[KeyedEntry], document: &Document) -> Result<()> {
    if found.len() > MAX_BOTS {
        return Err(document.place(too_many(), "bots"));
    }
    let mut names: HashMap<String, &Entry> = HashMap::new();
    for (entry, key) in found {
        if let Some(other) = names.insert(entry.name.to_lowercase(), entry) {
            let from = match other.source.path().zip(entry.source.path()) {
                Some((first, second)) => format!(": {} and {}", first.display(), second.display()),
                None => String::new(),
            };
            let error = Error::input(format!("two bots are called `{}`{from}", entry.name));
            return Err(document.place(
                error.remedy(
                    "rename a file, or give one of them a [[bot]] table with its `path` and \
                     another `name`",
                ),
                key,
            ));
        }
    }
    Ok(())
}

pub fn too_many() -> Error {
    Error::input(format!("there are more than the limit of {MAX_BOTS} bots"))
        .remedy("hold qualifying tournaments first")
}
