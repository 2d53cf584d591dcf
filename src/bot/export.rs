//! A course site's download of a whole assignment: which files are whose, and what they were called.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::archive::{self, Slot, Zip};
use super::files::{Files, is_litter, leaving_link};
use super::listing::Member;
use super::{Quota, folder, kinds};
use crate::error::{Error, IoContext, Result};
use crate::text;

/// Who handed a bot in, as the gradebook of their course site knows them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Student {
    pub site: CourseSite,
    pub id: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CourseSite {
    Moodle,
    Canvas,
}

pub struct Export {
    pub uploads: Vec<Upload>,
    /// The names in it that are no student's.
    pub strays: Vec<String>,
}

/// One student's files. They are read only when asked for, so that their size or damage troubles no other's.
pub struct Upload {
    pub name: String,
    pub student: Student,
    parts: Vec<Part>,
    download: Download,
}

#[derive(Clone)]
enum Download {
    Folder,
    Zip(Arc<Mutex<Zip<BufReader<File>>>>),
}

/// A file or folder of an upload.
struct Part {
    /// Its path without what the site put in front.
    own: String,
    /// Canvas numbers files as they are uploaded.
    number: u64,
    place: Place,
}

enum Place {
    /// `None` for a link that leaves the download.
    Disk(Option<PathBuf>),
    Zip(Member<Slot>),
}

/// What a site says in the name of a file or folder.
#[derive(Debug, PartialEq)]
struct Label {
    name: String,
    student: Student,
    number: u64,
    own: String,
}

fn is_number(word: &str, digits: usize) -> bool {
    word.len() >= digits && word.bytes().all(|byte| byte.is_ascii_digit())
}

impl Label {
    /// Reads a name in which Canvas's ids have at least so many `digits`.
    fn of(name: &str, digits: usize) -> Option<Self> {
        Self::of_moodle(name).or_else(|| Self::of_canvas(name, digits))
    }

    /// `Full Name_48101_assignsubmission_file`, and in a download without folders `_bot.py` after that.
    fn of_moodle(text: &str) -> Option<Self> {
        let (who, rest) = text.split_once("_assignsubmission_")?;
        let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id, 1))?;
        let own = rest.split_once('_').map_or("", |(_plugin, own)| own).into();
        Some(Self { name: name.into(), student: Student { site: CourseSite::Moodle, id: id.into() }, number: 0, own })
    }

    /// `doejo_1001_2001_bot.py`, perhaps with `LATE` after the name, or with no name. Typed text has no file id.
    fn of_canvas(text: &str, digits: usize) -> Option<Self> {
        let words: Vec<&str> = text.split('_').collect();
        let at = (0..words.len()).find(|&at| match words[at..] {
            [id, "text.html" | "link.html"] => is_number(id, digits),
            [id, file, _, ..] => is_number(id, digits) && is_number(file, digits),
            _ => false,
        })?;
        let (name, number) = (&words[..at], words[at + 1].parse().ok());
        let is_late = name.last().is_some_and(|word| word.eq_ignore_ascii_case("late"));
        Some(Self {
            name: name[..at - usize::from(is_late)].join("_"),
            student: Student { site: CourseSite::Canvas, id: words[at].into() },
            number: number.unwrap_or(0),
            own: words[(at + 1 + usize::from(number.is_some())).min(words.len() - 1)..].join("_"),
        })
    }

    /// A name such as `team_1_1001_2001_bot.py` has more than one reading, and the long numbers are the ids.
    fn of_download(name: &str) -> Option<Self> {
        Self::of(name, 3).or_else(|| Self::of(name, 1))
    }
}

impl Export {
    /// Whether a course site has given a file or folder this name.
    pub fn is_label(name: &str) -> bool {
        Label::of(name, 3).is_some()
    }

    /// Lists a download, which is a ZIP or the folder that it unpacks to.
    pub fn open(path: &Path) -> Result<Self> {
        let (download, found) = if path.is_dir() {
            (Download::Folder, in_folder(&path.canonicalize().doing("read", path)?)?)
        } else {
            let zip = Zip::open(BufReader::new(File::open(path).doing("read", path)?))
                .map_err(|error| error.remedy("download it again, or unpack it and name its folder"))?;
            let members = zip.members()?.into_iter().map(|member| (member.path.clone(), Place::Zip(member))).collect();
            (Download::Zip(Arc::new(Mutex::new(zip))), members)
        };
        let (mut uploads, mut strays) = (BTreeMap::new(), Vec::new());
        for (path, place) in found.into_iter().filter(|(path, _)| !path.split('/').any(is_litter)) {
            let steps: Vec<&str> = path.split('/').collect();
            // A download that was packed again has a folder around it. Canvas labels only files.
            let label = |(at, name): (usize, &&str)| {
                Some((at, if at + 1 == steps.len() { Label::of_download(name) } else { Label::of_moodle(name) }?))
            };
            let Some((at, Label { name, student, number, own })) = steps.iter().enumerate().find_map(label) else {
                strays.push(path);
                continue;
            };
            let own = [own.as_str()].iter().chain(&steps[at + 1..]).copied().collect::<Vec<_>>().join("/");
            let name = text::printable(&text::clip(&name.trim().nfc().collect::<String>(), 200));
            let name = if name.is_empty() { student.id.clone() } else { name };
            let upload = || Upload { name, student: student.clone(), parts: Vec::new(), download: download.clone() };
            let part = Part { own: own.trim_start_matches('/').into(), number, place };
            uploads.entry(student.clone()).or_insert_with(upload).parts.push(part);
        }
        if uploads.is_empty() {
            return Err(Error::input(format!(
                "nothing in {} is named as Moodle or Canvas name uploads",
                path.display()
            ))
            .remedy("name the download of all submissions, as it came; other submissions go in `bots`"));
        }
        Ok(Self { uploads: uploads.into_values().collect(), strays })
    }
}

/// What is in the folder of a download, or in the one folder that it was unpacked to there.
fn in_folder(top: &Path) -> Result<Vec<(String, Place)>> {
    let found = folder::inside(top, top)?;
    match &found[..] {
        [(name, Some(only))] if only.is_dir() && only != top && Label::of_moodle(name).is_none() => in_folder(only),
        _ => Ok(found.into_iter().map(|(name, real)| (name, Place::Disk(real))).collect()),
    }
}

impl Upload {
    /// What the student handed in.
    pub fn files(&self, supply: &dyn Fn(&str) -> bool, quota: Quota) -> Result<Files> {
        let (mut on_disk, mut zipped) = (Vec::new(), Vec::new());
        for (path, part) in self.named_parts() {
            match &part.place {
                Place::Zip(member) => zipped.push(Member { path, ..member.clone() }),
                Place::Disk(None) => return Err(leaving_link(&path)),
                Place::Disk(Some(real)) if real.is_dir() => on_disk.extend(folder::list(real, supply, quota)?),
                Place::Disk(Some(real)) => {
                    let path =
                        archive::within("", &path).filter(|it| !it.is_empty()).unwrap_or_else(|| "upload".into());
                    on_disk.push(Member { path, ..folder::lone(real)? });
                }
            }
        }
        match &self.download {
            Download::Folder => folder::take(on_disk, quota),
            Download::Zip(zip) => archive::take(
                &mut *zip.lock().unwrap_or_else(PoisonError::into_inner),
                zipped,
                quota.largest_archive(),
                quota,
            ),
        }?
        .unwrapped(quota)
    }

    /// Each part under the name that the student gave it. Of two with one name, the later upload stands.
    fn named_parts(&self) -> Vec<(String, &Part)> {
        if self.student.site == CourseSite::Moodle {
            return self.parts.iter().map(|part| (part.own.clone(), part)).collect();
        }
        let mut parts: Vec<&Part> = self.parts.iter().collect();
        parts.sort_by_key(|part| (part.number, &part.own));
        let mut named = BTreeMap::new();
        for part in parts {
            let first_name = before_renaming(&part.own);
            // Data such as `level-1.txt` may have been called so all along.
            if !kinds::is_code(&first_name) && !kinds::is_document(&first_name) {
                named.insert(part.own.clone(), part);
            }
            named.insert(first_name, part);
        }
        named.into_iter().collect()
    }
}

/// A file's name without the `-1` or `-2` that Canvas puts before the extension when it is uploaded again.
fn before_renaming(name: &str) -> String {
    let (mut stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    while let Some((before, _)) =
        stem.rsplit_once('-').filter(|(before, n)| !before.is_empty() && is_number(n, 1) && n.len() <= 3)
    {
        stem = before;
    }
    format!("{stem}{extension}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_gives_the_student_and_the_files_own_name() {
        let cases = [
            ("Zoë van_Dam_48101_assignsubmission_file_", ["Zoë van_Dam", "48101", ""]),
            ("Team 2-Jo Doe_7_assignsubmission_file_my_bot.py", ["Team 2-Jo Doe", "7", "my_bot.py"]),
            ("doejo_1001_2001___init__.py", ["doejo", "1001", "__init__.py"]),
            ("doe_jo_LATE_1001_2001_300_400_bot.py", ["doe_jo", "1001", "300_400_bot.py"]),
            ("team_1_1001_2001_bot.py", ["team_1", "1001", "bot.py"]),
            ("late_7_12_bot.py", ["", "7", "bot.py"]),
            ("doejo_1001_text.html", ["doejo", "1001", "text.html"]),
        ];
        for (text, expected) in cases {
            let label = Label::of_download(text).unwrap();
            assert_eq!([label.name, label.student.id, label.own], expected);
        }
        assert!(
            !["bot.py", "owls_2026_12_final.py", "1001_2001", "x_assignsubmission_file"]
                .into_iter()
                .any(Export::is_label)
        );
    }

    #[test]
    fn only_canvas_counters_are_taken_off_a_name() {
        let names = ["bot-1.py", "bot-2-1.py", "code.tar-12.gz", "Makefile-1", "gson-2.8.jar", "cup-2026.py", "-1.py"];
        let expected = ["bot.py", "bot.py", "code.tar.gz", "Makefile", "gson-2.8.jar", "cup-2026.py", "-1.py"];
        assert_eq!(names.map(before_renaming), expected);
    }
}
