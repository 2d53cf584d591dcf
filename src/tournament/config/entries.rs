//! The `bots` list and the `[[bot]]` tables, joined with the students of an `export`.

use std::collections::{BTreeMap, HashMap, HashSet, btree_map};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::students::{Students, UploadId, suggest_export};
use crate::bot::{
    Entry, Files, Kit, Owner, Quota, STARTER_PREFIX, Source, Words, is_litter, is_paperwork,
};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::limits::LaunchPer;
use crate::text;
use crate::tournament::MOST_BOTS;

/// Each bot may have a few documents beside it.
const MOST_MATCHED: usize = 10 * MOST_BOTS;
const WILDCARDS: [char; 3] = ['*', '?', '['];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BotToml {
    name: Option<String>,
    path: Option<String>,
    entry: Option<String>,
    command: Option<Words>,
    args: Option<Words>,
    launch: Option<LaunchPer>,
}

pub struct Entries {
    /// Sorted by name, so that their order in the file decides nothing.
    pub all: Vec<Entry>,
    /// What was passed over, and advice.
    pub notes: Vec<Error>,
    students: Option<Students>,
    /// By the name of the entry that stands for each.
    uploads: HashMap<String, UploadId>,
    quota: Quota,
}

impl Entries {
    /// Whose it is, if it stands for an upload in the download.
    pub fn owner(&self, entry: &Entry) -> Option<Owner> {
        Some(
            self.students
                .as_ref()?
                .upload(*self.uploads.get(&entry.name)?)
                .owner(&entry.name),
        )
    }

    /// What was handed in as `entry`.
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

    /// Marks each Canvas upload as a group's whose name `is_group`.
    pub fn declare_groups(&mut self, is_group: impl Fn(&str) -> bool) {
        if let Some(students) = &mut self.students {
            students.declare_groups(is_group);
        }
    }
}

/// An entry, with the key that made it.
type KeyedEntry = (Entry, String);

/// Every entry of the file.
pub fn find(
    words: &[String],
    export: Option<&str>,
    tables: &[BotToml],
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
    let students = export
        .map(|word| Students::read(word, base, &taken, quota, &mut notes))
        .transpose();
    let students = students.map_err(|error| document.place(error, "export"))?;
    if let Some(students) = &students {
        let is_an_upload = |(entry, _): &mut KeyedEntry| {
            entry
                .source
                .path()
                .is_some_and(|it| students.upload_at(it).is_some())
        };
        let repeated = text::list(
            found
                .extract_if(.., is_an_upload)
                .map(|(entry, _)| entry.name),
            10,
        );
        if !repeated.is_empty() {
            notes.push(Error::input(format!(
                "passed over in `bots`, as entered from the download already: {repeated}"
            )));
        }
    }
    let mut names_of_uploads = BTreeMap::new();
    for (index, table) in tables.iter().enumerate() {
        let key = format!("bot.{index}");
        let (entry, upload) = table
            .entry(base, kit, students.as_ref())
            .map_err(|error| document.place(error, &key))?;
        if let Some(other) =
            upload.and_then(|upload| names_of_uploads.insert(upload, entry.name.clone()))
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

/// The entries that can be found without opening a download, which means reading all of it.
pub fn outside_download(
    words: &[String],
    tables: &[BotToml],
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
    tables: &[BotToml],
    kit: &Kit,
    document: &Document,
    notes: &mut Vec<Error>,
) -> Result<Vec<KeyedEntry>> {
    let base = document.folder();
    let mut found = Vec::new();
    let (patterns, plain): (Vec<_>, Vec<_>) = words
        .iter()
        .enumerate()
        .partition(|(_, word)| is_pattern(word, base));
    for (index, word) in plain {
        let key = format!("bots.{index}");
        found.push((
            Entry::parse(word, base, kit).map_err(|error| document.place(error, &key))?,
            key,
        ));
    }
    // A pattern passes over what is entered already, so that a [[bot]] table can rename one of its files.
    let named = tables
        .iter()
        .filter_map(|table| table.path.as_deref())
        .chain(export);
    let named = named.filter_map(|word| {
        Some(
            Entry::parse(word, base, kit)
                .ok()?
                .source
                .path()?
                .to_owned(),
        )
    });
    let plain = found
        .iter()
        .filter_map(|(entry, _)| entry.source.path().map(PathBuf::from));
    let mut entered: HashSet<PathBuf> = named
        .chain(plain)
        .flat_map(|path| path.canonicalize())
        .collect();
    let top = std::path::absolute(Path::new(".").join(base)).unwrap_or_default();
    for (index, pattern) in patterns {
        let key = format!("bots.{index}");
        if let Some(clones) =
            expand_at_revision(pattern, &top, kit).map_err(|error| document.place(error, &key))?
        {
            let is_new = |entry: &Entry| {
                entry.source.path().is_some_and(|path| {
                    entered.insert(path.canonicalize().unwrap_or_else(|_| path.into()))
                })
            };
            found.extend(
                clones
                    .into_iter()
                    .filter(is_new)
                    .map(|entry| (entry, key.clone())),
            );
            continue;
        }
        let mut paths = expand(pattern, &top, kit).map_err(|error| document.place(error, &key))?;
        paths.retain(|path| {
            entered.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))
                || path.is_symlink()
        });
        notes.extend(suggest_export(&paths, &top).filter(|_| export.is_none()));
        let name_of = |path: &Path| name_of_match(pattern, path);
        let bot_files: HashSet<String> = paths
            .iter()
            .filter(|it| it.is_file() && !is_document(it))
            .map(|it| name_of(it).to_lowercase())
            .collect();
        let (documents, bots): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| {
            is_document(path)
                || (bot_files.contains(&name_of(path).to_lowercase()) && holds_only_documents(path))
        });
        if !documents.is_empty() {
            let names = documents
                .iter()
                .map(|path| path.strip_prefix(&top).unwrap_or(path).to_string_lossy());
            notes.push(Error::input(format!(
                "passed over, as documents and not bots: {}",
                text::list(names, 20)
            )));
        }
        found.extend(bots.iter().map(|path| {
            (
                Entry {
                    name: name_of(path),
                    ..Entry::of_path(path)
                },
                key.clone(),
            )
        }));
    }
    Ok(found)
}

/// Whether a file is a report or the like. A script is none, whatever it is called.
fn is_document(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && is_paperwork(&path.to_string_lossy())
        && !std::fs::File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok_and(|()| [*b"#!", *b"\x7fE"].contains(&start))
}

fn holds_only_documents(path: &Path) -> bool {
    let is_spare = |file: std::fs::DirEntry| {
        is_document(&file.path()) || is_litter(&file.file_name().to_string_lossy())
    };
    path.read_dir()
        .is_ok_and(|inside| inside.flatten().all(is_spare))
}

fn require_distinct(found: &[KeyedEntry], document: &Document) -> Result<()> {
    if found.len() > MOST_BOTS {
        return Err(document.place(too_many(), "bots"));
    }
    let mut names: HashMap<String, &Entry> = HashMap::new();
    for (entry, key) in found {
        if let Some(other) = names.insert(entry.name.to_lowercase(), entry) {
            let paths: Vec<_> = [other, entry]
                .iter()
                .filter_map(|it| Some(it.source.path()?.display().to_string()))
                .collect();
            let from = if paths.len() == 2 {
                format!(": {} and {}", paths[0], paths[1])
            } else {
                String::new()
            };
            let error = Error::input(format!("two bots are called `{}`{from}", entry.name));
            return Err(document.place(
                error.remedy("rename a file, or give one of them a [[bot]] table with its `path` and another `name`"),
                key,
            ));
        }
    }
    Ok(())
}

/// The bots that one word stands for, which may be a pattern.
pub fn named_by(word: &str, kit: &Kit, document: &Document) -> Result<Vec<Entry>> {
    if !is_pattern(word, document.folder()) {
        return Ok(vec![Entry::parse(word, document.folder(), kit)?]);
    }
    let top = std::path::absolute(Path::new(".").join(document.folder())).unwrap_or_default();
    if let Some(clones) = expand_at_revision(word, &top, kit)? {
        return Ok(clones);
    }
    let paths = expand(word, &top, kit)?
        .into_iter()
        .filter(|path| !is_document(path));
    Ok(paths
        .map(|path| Entry {
            name: name_of_match(word, &path),
            ..Entry::of_path(&path)
        })
        .collect())
}

/// The bots of a pattern such as `repos/*@final` or `repos/*/bot@final`, unless its `@` is part of the files' names.
fn expand_at_revision(word: &str, folder: &Path, kit: &Kit) -> Result<Option<Vec<Entry>>> {
    let last_wildcard = word.rfind(WILDCARDS).unwrap_or_default();
    let Some((rest, revision)) = word[last_wildcard..].rsplit_once('@') else {
        return Ok(None);
    };
    if expand(word, folder, kit).is_ok() {
        return Ok(None);
    }
    // What follows the clone's own folder is looked up in the commit, since the working tree may lack it.
    let rest = rest.replace('\\', "/");
    let (end_of_pattern, inside) = rest.split_once('/').unwrap_or((&rest, ""));
    let mut clones = expand(
        &format!("{}{end_of_pattern}", &word[..last_wildcard]),
        folder,
        kit,
    )?;
    clones.retain(|path| path.is_dir() || (inside.is_empty() && !is_document(path)));
    clones
        .iter()
        .map(|path| Entry::at_revision(path, inside, revision))
        .collect::<Result<_>>()
        .map(Some)
}

/// What a pattern calls the bot at `path`.
fn name_of_match(pattern: &str, path: &Path) -> String {
    Entry::of_path(
        path.parent()
            .filter(|_| ends_in_fixed_name(pattern))
            .unwrap_or(path),
    )
    .name
}

pub fn too_many() -> Error {
    Error::input(format!("there are more than the limit of {MOST_BOTS} bots"))
        .remedy("hold qualifying tournaments first")
}

fn is_pattern(word: &str, base: &Path) -> bool {
    word.contains(WILDCARDS) && !word.starts_with(STARTER_PREFIX) && !base.join(word).exists()
}

/// Whether every match has the same name, as with `*/bot.py`, so that the folders have to name the bots.
fn ends_in_fixed_name(pattern: &str) -> bool {
    pattern
        .rsplit(['/', '\\'])
        .find(|part| !part.is_empty())
        .is_none_or(|last| !last.contains(WILDCARDS))
}

/// What a pattern matches, less the files that lie among submissions without being any.
fn expand(pattern: &str, folder: &Path, kit: &Kit) -> Result<Vec<PathBuf>> {
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy()))
        .join(pattern.replace('\\', "/"));
    let options = glob::MatchOptions {
        case_sensitive: false,
        ..glob::MatchOptions::new()
    };
    let matched = glob::glob_with(&whole.to_string_lossy(), options)
        .map_err(|error| Error::input(format!("this is not a pattern: {}", error.msg)))?;
    let is_entry = |path: &PathBuf| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_run = |folder: &Path| folder.join(crate::tournament::run::LOCK).exists();
        let holds_runs = ["runs", "seasons"].contains(&name.as_str())
            && path
                .read_dir()
                .is_ok_and(|mut inside| inside.all(|it| it.is_ok_and(|it| is_run(&it.path()))));
        let paperwork = name.starts_with('.')
            || name.ends_with(".toml")
            || (path.is_file() && name.starts_with("readme"));
        !(is_litter(&name) || kit.supplies(&name) || paperwork || is_run(path) || holds_runs)
    };
    let paths: Vec<PathBuf> = matched
        .flatten()
        .filter(is_entry)
        .take(MOST_MATCHED + 1)
        .collect();
    if paths.len() > MOST_MATCHED {
        return Err(too_many());
    }
    if paths.is_empty() {
        return Err(
            Error::input(format!("no submission matches `{pattern}`")).remedy(format!(
                "put them there; the pattern starts from {}",
                folder.display()
            )),
        );
    }
    Ok(paths)
}

impl BotToml {
    /// The table's bot, and the upload whose place it takes or for which it says how to start it.
    fn entry(
        &self,
        base: &Path,
        kit: &Kit,
        students: Option<&Students>,
    ) -> Result<(Entry, Option<UploadId>)> {
        let mut at_path = self
            .path
            .as_ref()
            .map(|word| Entry::parse(word, base, kit).map_err(|error| error.at_key("path")))
            .transpose()?;
        let mut name = Entry::name_from(
            self.name
                .as_ref()
                .or(at_path.as_ref().map(|it| &it.name))
                .map_or("", |it| it),
        )
        .map_err(|error| {
            error
                .at_key("name")
                .remedy("write it like name = \"Night Owls\"")
        });
        let mut upload = None;
        if let Some(students) = students {
            let paths = self.paths(at_path.as_ref().and_then(|entry| entry.source.path()), base);
            let given_name = name.as_deref().ok().filter(|_| self.name.is_some());
            upload = students.upload_used_by(&paths, given_name)?;
            if let Some(upload) = upload.filter(|_| self.name.is_none()) {
                name = Ok(students.bot_name(upload).into());
            } else if let (None, Ok(name)) = (upload, &name) {
                upload = students.upload_called(name)?;
                at_path = at_path.or(upload.map(|upload| students.entry(upload)));
            }
        }
        let revision = at_path.as_ref().and_then(|entry| entry.revision.clone());
        let args = self
            .args
            .as_ref()
            .map_or(Ok(Vec::new()), |args| args.split("args"))?;
        let source = match (&self.command, at_path.map(|entry| entry.source)) {
            (Some(command), source) => {
                let path = source.as_ref().and_then(Source::path).map(Into::into);
                Source::Command {
                    words: [command_words(command, base, path.is_some())?, args].concat(),
                    path,
                    base: std::path::absolute(Path::new(".").join(base)).unwrap_or_default(),
                }
            }
            (None, Some(Source::Submission { path, .. })) => Source::Submission {
                path,
                entry: self.entry.clone(),
                args,
            },
            (None, Some(_)) if !args.is_empty() => {
                return Err(Error::input("a built-in starter bot takes no arguments")
                    .at_key("args")
                    .remedy("remove this line"));
            }
            (None, Some(starter)) => starter,
            (None, None) => {
                return Err(
                    Error::input("this bot has neither a `path` nor a `command`")
                        .remedy("add a line such as path = \"late/owls.zip\""),
                );
            }
        };
        Ok((
            Entry {
                name: name?,
                source,
                launch: self.launch,
                revision,
            },
            upload,
        ))
    }

    /// All that it may name: its `path`, and from there its `entry` and the words of its `command`.
    fn paths(&self, path: Option<&Path>, base: &Path) -> Vec<PathBuf> {
        let command = self
            .command
            .as_ref()
            .and_then(|words| words.split("command").ok())
            .unwrap_or_default();
        let inside = self
            .entry
            .iter()
            .chain(&command)
            .map(|word| path.unwrap_or(base).join(word));
        path.map(PathBuf::from)
            .into_iter()
            .chain(inside.filter(|it| it.exists()))
            .collect()
    }
}

fn command_words(command: &Words, base: &Path, has_folder: bool) -> Result<Vec<String>> {
    let words = command.split("command").unwrap_or_default();
    let mistake =
        |cause: String, remedy: &str| Err(Error::input(cause).at_key("command").remedy(remedy));
    if words.is_empty() {
        return mistake(
            "this command is empty, or has an open quote".into(),
            "write it like command = [\"ruby\", \"bot.rb\"]",
        );
    }
    let is_source_file = |word: &&String| {
        !word.contains([' ', '='])
            && [".py", ".js", ".jar", ".sh", ".rb", ".pl"]
                .iter()
                .any(|end| word.ends_with(end))
    };
    let named_files = words
        .iter()
        .filter(is_source_file)
        .chain(words.first().filter(|word| word.contains('/')));
    match named_files
        .into_iter()
        .find(|word| !has_folder && !base.join(word).exists())
    {
        Some(missing) => mistake(
            format!("there is no file at `{}`", base.join(missing).display()),
            "paths start from the tournament file's folder",
        ),
        None => Ok(words),
    }
}
