//! How Canvas names uploads: `doejo_1001_2001_bot.py` is a name, a user id, a file id and the
//! file's own name.
//!
//! A group's name may end in a number, and a file's may start with one. Then a name has several
//! readings, and the other names in the download decide between them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::label::{UploadLabel, is_number};
use super::owner::{AnonymousCode, CanvasOwner, FileId, OwnerId, UserId};

/// Ids with fewer digits are rare, and numbers in a name usually have fewer.
const USUAL_DIGITS: usize = 3;

/// The file names of online text and link submissions, which have no file id.
const TYPED: [&str; 2] = ["text.html", "link.html"];

#[derive(Debug, Clone)]
struct CanvasReading {
    name: String,
    user: String,
    file: Option<FileId>,
    own: String,
}

/// A name's label, and whether it could have been read another way.
pub struct ChosenLabel {
    pub label: UploadLabel,
    pub was_ambiguous: bool,
}

/// Whether this name certainly comes from Canvas.
pub fn is_label(text: &str) -> bool {
    anonymous(text).is_some() || readings(text).iter().any(|it| !it.has_short_id())
}

/// The label of each of a download's names, if it has one.
pub fn labels(texts: &[&str]) -> Vec<Option<ChosenLabel>> {
    let all = Vec::from_iter(texts.iter().map(|text| readings(text)));
    // A code may be all digits, and then looks like the id of someone called Anon.
    let is_anonymous = texts
        .iter()
        .zip(&all)
        .all(|(text, readings)| readings.is_empty() || anonymous(text).is_some());
    let context = DownloadEvidence::of(&all);
    let choose = |(text, readings): (&&str, &Vec<CanvasReading>)| {
        if let Some(label) = anonymous(text).filter(|_| is_anonymous || readings.is_empty()) {
            return Some(ChosenLabel {
                label,
                was_ambiguous: false,
            });
        }
        let (_, best) = readings
            .iter()
            .enumerate()
            .min_by_key(|&(place, it)| context.doubts(it, place))?;
        Some(ChosenLabel {
            label: best.clone().into_label(),
            was_ambiguous: readings.len() > 1,
        })
    };
    texts.iter().zip(&all).map(choose).collect()
}

/// Reads `anon_aB3xQ_2001_bot.py`, perhaps with `LATE_` in front.
fn anonymous(text: &str) -> Option<UploadLabel> {
    let (code, rest) = text
        .strip_prefix("LATE_")
        .unwrap_or(text)
        .strip_prefix("anon_")?
        .split_once('_')?;
    if code.len() != 5 || !code.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return None;
    }
    let (file, own) = file_and_own_name(rest)?;
    let id = OwnerId::Canvas(CanvasOwner::Anonymous {
        anonymous: AnonymousCode(code.into()),
    });
    Some(UploadLabel {
        name: format!("anon_{code}"),
        id,
        file,
        own,
    })
}

/// Reads what follows the user id.
fn file_and_own_name(rest: &str) -> Option<(Option<FileId>, String)> {
    if TYPED.contains(&rest) {
        return Some((None, rest.into()));
    }
    let (file, own) = rest.split_once('_').filter(|(file, _)| is_number(file))?;
    Some((Some(FileId(file.parse().ok()?)), own.into()))
}

/// Each way to read a name, starting with the one that takes its first number for the user id.
fn readings(text: &str) -> Vec<CanvasReading> {
    let words = Vec::from_iter(text.split('_'));
    let is_after_late = |at: usize| at > 0 && words[at - 1].eq_ignore_ascii_case("late");
    let with_user_at = |at: usize| {
        let user = Some(words[at]).filter(|word| is_number(word))?;
        let (file, own) = file_and_own_name(&words[at + 1..].join("_"))?;
        let name = words[..at - usize::from(is_after_late(at))].join("_");
        Some(CanvasReading {
            name,
            user: user.into(),
            file,
            own,
        })
    };
    let Some(first) = (0..words.len()).find(|&at| with_user_at(at).is_some()) else {
        return Vec::new();
    };
    let end = if is_after_late(first) {
        first + 1
    } else {
        words.len()
    };
    (first..end).map_while(with_user_at).collect()
}

impl CanvasReading {
    fn user_number(&self) -> u64 {
        self.user.parse().unwrap_or(u64::MAX)
    }

    fn has_short_id(&self) -> bool {
        self.user.len() < USUAL_DIGITS
            || self
                .file
                .is_some_and(|file| file.0.to_string().len() < USUAL_DIGITS)
    }

    fn into_label(self) -> UploadLabel {
        let id = OwnerId::Canvas(CanvasOwner::StudentOrGroup {
            id: UserId(self.user),
        });
        UploadLabel {
            name: self.name,
            id,
            file: self.file,
            own: self.own,
        }
    }
}

/// The evidence against a reading, strongest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ReadingDoubts {
    gives_a_user_two_names: bool,
    distance_from_certain_ids: u64,
    has_no_name: bool,
    has_short_id: bool,
    has_most_uploads_name: bool,
    /// A site has many more files than users.
    has_file_id_below_user_id: bool,
}

/// Evidence from all the names in a download.
#[derive(Default)]
struct DownloadEvidence<'a> {
    /// From the names that have only one reading.
    certain_users: BTreeSet<u64>,
    certain_files: BTreeSet<u64>,
    /// These maps assume that all ambiguous names are read in the same way. The number in a key is
    /// the index of that reading.
    names_of_user: BTreeMap<(usize, &'a str), BTreeSet<&'a str>>,
    users_of_name: BTreeMap<(usize, &'a str), BTreeSet<&'a str>>,
    users: BTreeMap<usize, BTreeSet<&'a str>>,
}

impl<'a> DownloadEvidence<'a> {
    fn of(all: &'a [Vec<CanvasReading>]) -> Self {
        let mut context = Self::default();
        for readings in all {
            if let [certain] = &readings[..] {
                context.certain_users.insert(certain.user_number());
                if let Some(file) = certain.file {
                    context.certain_files.insert(file.0);
                }
                continue;
            }
            for (place, reading) in readings.iter().enumerate() {
                context
                    .names_of_user
                    .entry((place, &reading.user))
                    .or_default()
                    .insert(&reading.name);
                context
                    .users_of_name
                    .entry((place, &reading.name))
                    .or_default()
                    .insert(&reading.user);
                context
                    .users
                    .entry(place)
                    .or_default()
                    .insert(&reading.user);
            }
        }
        context
    }

    fn doubts(&self, reading: &CanvasReading, place: usize) -> ReadingDoubts {
        let names = self
            .names_of_user
            .get(&(place, &reading.user))
            .map_or(0, BTreeSet::len);
        let namesakes = self
            .users_of_name
            .get(&(place, &reading.name))
            .map_or(0, BTreeSet::len);
        let users = self.users.get(&place).map_or(0, BTreeSet::len);
        let file_distance = reading
            .file
            .map_or(0, |file| distance(file.0, &self.certain_files));
        ReadingDoubts {
            gives_a_user_two_names: names > 1,
            distance_from_certain_ids: distance(reading.user_number(), &self.certain_users)
                + file_distance,
            has_no_name: reading.name.is_empty(),
            has_short_id: reading.has_short_id(),
            has_most_uploads_name: namesakes > 1 && 2 * namesakes > users,
            has_file_id_below_user_id: reading
                .file
                .is_some_and(|file| file.0 < reading.user_number()),
        }
    }
}

/// By how many thousandths `id` differs from the nearest of `known`, as a share of the larger of
/// the two.
fn distance(id: u64, known: &BTreeSet<u64>) -> u64 {
    let neighbours = known
        .range(..=id)
        .next_back()
        .into_iter()
        .chain(known.range(id..).next());
    neighbours
        .map(|&other| id.abs_diff(other).saturating_mul(1000) / id.max(other).max(1))
        .min()
        .unwrap_or(0)
}

/// A file's name without the counter or UUID that Canvas puts before the extension when it is
/// uploaded again.
pub fn before_renaming(name: &str) -> String {
    static RENAMED: LazyLock<Regex> = LazyLock::new(|| {
        let suffix = "-(?:[0-9]{1,3}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})";
        let extension = r"(?:(?:\.[A-Za-z][A-Za-z0-9]*)*\.[A-Za-z0-9]*)?";
        Regex::new(&format!("^(.+?)(?:{suffix})+({extension})$")).expect("the pattern is valid")
    });
    RENAMED.replace(name, "$1$2").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// "name id own" for each of the names.
    fn read(texts: &str) -> String {
        let shown = |choice: Option<ChosenLabel>| {
            let UploadLabel { name, id, own, .. } = choice.unwrap().label;
            format!("{name} {} {own}", id.spellings()[0])
        };
        Vec::from_iter(
            labels(&Vec::from_iter(texts.split(' ')))
                .into_iter()
                .map(shown),
        )
        .join(", ")
    }

    #[test]
    fn a_name_gives_the_owner_and_the_files_own_name() {
        let cases = [
            ("doejo_1001_2001___init__.py", "doejo 1001 __init__.py"),
            (
                "doe_jo_LATE_1001_2001_300_400_bot.py",
                "doe_jo 1001 300_400_bot.py",
            ),
            ("late_7_12_bot.py", " 7 bot.py"),
            ("doejo_1001_text.html", "doejo 1001 text.html"),
            (
                "LATE_anon_aB3xQ_2001_7_a.py anon_12345_link.html",
                "anon_aB3xQ aB3xQ 7_a.py, anon_12345 12345 link.html",
            ),
            (
                "anon_12345_2001_a.py jo_1001_2002_a.py",
                "anon 12345 a.py, jo 1001 a.py",
            ),
        ];
        for (texts, expected) in cases {
            assert_eq!(read(texts), expected);
        }
        assert!(
            ![
                "bot.py",
                "owls_2026_12_final.py",
                "1001_2001",
                "anon_bot_1_a.py"
            ]
            .into_iter()
            .any(is_label)
        );
    }

    #[test]
    fn the_other_names_decide_whether_a_number_belongs_to_the_group_or_to_the_file() {
        let cases = [
            ("team_1_1001_2001_a.py", "team_1 1001 a.py"),
            ("101_1001_2001_a.py", "101 1001 a.py"),
            (
                "owls_2026_1001_text.html jo_1002_2002_a.py",
                "owls_2026 1001 text.html, jo 1002 a.py",
            ),
            (
                "owls_500_1001_2001_a.py hawks_500_1002_2002_a.py",
                "owls_500 1001 a.py, hawks_500 1002 a.py",
            ),
            (
                "team_101_1001_2001_a.py team_102_1002_2002_a.py",
                "team_101 1001 a.py, team_102 1002 a.py",
            ),
            (
                "owls_500_1001_2001_a.py jo_1002_2002_a.py",
                "owls_500 1001 a.py, jo 1002 a.py",
            ),
            (
                "al_1001_2001_2026_a.py jo_1002_2002_a.py",
                "al 1001 2026_a.py, jo 1002 a.py",
            ),
            (
                "al_1001_2001_77001_a.py jo_1002_2002_77002_a.py",
                "al 1001 77001_a.py, jo 1002 77002_a.py",
            ),
        ];
        for (texts, expected) in cases {
            assert_eq!(read(texts), expected);
        }
    }

    #[test]
    fn only_what_canvas_adds_is_taken_off_a_name() {
        let cases = [
            ("bot-2-1.py", "bot.py"),
            ("code-1.tar.gz", "code.tar.gz"),
            ("code.tar-12.gz", "code.tar.gz"),
            (
                "my-bot-4f1c2a9e-7b1d-4c55-9a53-000000000123.py",
                "my-bot.py",
            ),
            ("Makefile-1", "Makefile"),
            ("gson-2.8.jar", "gson-2.8.jar"),
            ("cup-2026.py", "cup-2026.py"),
            ("-1.py", "-1.py"),
        ];
        for (name, expected) in cases {
            assert_eq!(before_renaming(name), expected);
        }
    }
}
