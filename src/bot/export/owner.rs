//! Who a submission belongs to: a student or a group, as far as a course site's download tells.
//!
//! Neither site says in a name whether it is a student's or a group's. So an [`Owner`] holds what
//! the download says, and a gradebook or a roster settles the rest. Each kind of id has its own
//! type, and only a [`StudentId`] can be looked up in a gradebook.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CourseSite {
    Moodle,
    Canvas,
}

/// Moodle's number for a student. Each assignment has its own.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ParticipantId(pub String);

/// The number in the name of a Moodle upload. For group work in Moodle 4.1 and later it is the
/// group's id, which comes from another counter than the participants'.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FolderId(pub String);

/// Canvas's number for a student, which is the same in all assignments.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UserId(pub String);

/// Canvas's number for an uploaded file. The members of a group share their files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub u64);

/// What Canvas puts in place of a student under anonymous grading. No gradebook has it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AnonymousCode(pub String);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum StudentId {
    Moodle(ParticipantId),
    Canvas(UserId),
}

/// A student whom a download names. The id belongs to a student only if the name matches too.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Student {
    pub id: StudentId,
    /// Empty if the download gives none.
    pub name: String,
}

/// One of the students under whose name Moodle up to 4.0 repeats a group's upload.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GroupMember {
    pub id: ParticipantId,
    /// As in the download: the group's name, a hyphen, and the student's.
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "site", rename_all = "lowercase")]
pub enum OwnerId {
    Moodle(MoodleOwner),
    Canvas(CanvasOwner),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum MoodleOwner {
    StudentOrGroup {
        id: FolderId,
    },
    Group {
        members: Vec<GroupMember>,
    },
    /// All students who have no group.
    DefaultGroup {},
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum CanvasOwner {
    /// A group's upload has the id of one member, who may change.
    StudentOrGroup {
        id: UserId,
    },
    /// One that a roster has shown to be a group.
    Group {
        representative: UserId,
    },
    Anonymous {
        anonymous: AnonymousCode,
    },
}

/// The student or group that a bot belongs to. A run stores it beside the bot's name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner {
    #[serde(flatten)]
    pub id: OwnerId,
    /// The name in the download, if it differs from the bot's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// The newest file of a Canvas upload.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<FileId>,
}

impl OwnerId {
    pub fn site(&self) -> CourseSite {
        match self {
            Self::Moodle(_) => CourseSite::Moodle,
            Self::Canvas(_) => CourseSite::Canvas,
        }
    }

    /// Whether it is known to be a group's, without a gradebook.
    pub fn is_group(&self) -> bool {
        matches!(
            self,
            Self::Moodle(MoodleOwner::Group { .. } | MoodleOwner::DefaultGroup {})
                | Self::Canvas(CanvasOwner::Group { .. })
        )
    }

    pub fn canvas_user(&self) -> Option<&UserId> {
        match self {
            Self::Canvas(
                CanvasOwner::StudentOrGroup { id } | CanvasOwner::Group { representative: id },
            ) => Some(id),
            _ => None,
        }
    }

    /// Whether the two have an id in common. Ids of different kinds never match.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Moodle(MoodleOwner::Group { members }),
                Self::Moodle(MoodleOwner::Group { members: others }),
            ) => members
                .iter()
                .any(|member| others.iter().any(|other| other.id == member.id)),
            _ if self.canvas_user().is_some() => self.canvas_user() == other.canvas_user(),
            _ => self == other,
        }
    }

    /// The ids as the download spells them. They are for messages and file names, not for
    /// comparing.
    pub fn spellings(&self) -> Vec<&str> {
        match self {
            Self::Moodle(MoodleOwner::StudentOrGroup { id }) => vec![&id.0],
            Self::Moodle(MoodleOwner::Group { members }) => {
                members.iter().map(|member| &*member.id.0).collect()
            }
            Self::Moodle(MoodleOwner::DefaultGroup {}) => Vec::new(),
            Self::Canvas(
                CanvasOwner::StudentOrGroup { id } | CanvasOwner::Group { representative: id },
            ) => vec![&id.0],
            Self::Canvas(CanvasOwner::Anonymous { anonymous }) => vec![&anonymous.0],
        }
    }

    /// A suffix such as ` (48101)`, which distinguishes bots with the same name.
    pub fn suffix(&self) -> String {
        format!(" ({})", self.spellings().first().unwrap_or(&"no id"))
    }

    fn without_suffix<'a>(&self, bot_name: &'a str) -> &'a str {
        bot_name.trim_end_matches(&self.suffix())
    }
}

impl Owner {
    /// The owner that the download calls `name`, of the bot called `bot_name`.
    pub fn new(id: OwnerId, name: &str, file: Option<FileId>, bot_name: &str) -> Self {
        let name = (id.without_suffix(bot_name) != name).then(|| name.into());
        Self { id, name, file }
    }

    /// The owner's name in the download.
    pub fn name<'a>(&'a self, bot_name: &'a str) -> &'a str {
        self.name
            .as_deref()
            .unwrap_or_else(|| self.id.without_suffix(bot_name))
    }

    /// The students whom the download names, if it is read as individual work wherever it could be.
    pub fn students(&self, bot_name: &str) -> Vec<Student> {
        let name = self.name(bot_name);
        // An upload without a name is named after its id.
        let name = if self.id.spellings() == [name] {
            String::new()
        } else {
            name.into()
        };
        let member = |it: &GroupMember| Student {
            id: StudentId::Moodle(it.id.clone()),
            name: it.name.clone(),
        };
        match &self.id {
            OwnerId::Moodle(MoodleOwner::StudentOrGroup { id }) => {
                vec![Student {
                    id: StudentId::Moodle(ParticipantId(id.0.clone())),
                    name,
                }]
            }
            OwnerId::Moodle(MoodleOwner::Group { members }) => members.iter().map(member).collect(),
            OwnerId::Canvas(
                CanvasOwner::StudentOrGroup { id } | CanvasOwner::Group { representative: id },
            ) => {
                vec![Student {
                    id: StudentId::Canvas(id.clone()),
                    name,
                }]
            }
            OwnerId::Moodle(MoodleOwner::DefaultGroup {})
            | OwnerId::Canvas(CanvasOwner::Anonymous { .. }) => Vec::new(),
        }
    }
}

/// A file name, without extension, that identifies a bot's owner in any script. The name is not yet
/// in `taken`, and is added to it.
pub fn private_file_name(
    bot_name: &str,
    owner: Option<&Owner>,
    taken: &mut HashSet<String>,
) -> String {
    const LONGEST: usize = 40;
    let mut letters = String::new();
    for c in bot_name.to_lowercase().nfd() {
        // Other scripts write vowels with combining marks.
        let is_latin_accent = is_combining_mark(c) && letters.ends_with(|c: char| c.is_ascii());
        if !is_latin_accent {
            letters.push(c);
        }
    }
    let letters = String::from_iter(letters.nfc());
    let words = letters.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c) && c != '_');
    let whole = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let mut stem = if whole.is_empty() {
        "bot".into()
    } else {
        String::from_iter(whole.chars().take(LONGEST))
    };
    let id = owner.and_then(|owner| Some(owner.id.spellings().first()?.to_lowercase()));
    // A stored id is untrusted text.
    let id =
        id.filter(|id| id.len() <= LONGEST && id.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    let is_ambiguous = stem != whole || taken.contains(&stem);
    if is_ambiguous && let Some(id) = id {
        stem = format!("{stem}-{id}");
    }

    let mut name = stem.clone();
    let mut number = 1;
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_private_file_is_named_after_its_owner_in_any_script() {
        let mut taken = HashSet::new();
        let names = [
            "Zoë O'Ng",
            "李雷",
            "Иван Йорк",
            "अनु",
            "🦉",
            "Zoe O Ng",
            "../x",
        ];
        let files = Vec::from_iter((11..).zip(names).map(|(id, name)| {
            let id = OwnerId::Moodle(MoodleOwner::StudentOrGroup {
                id: FolderId(format!("{id}")),
            });
            private_file_name(name, Some(&Owner::new(id, name, None, name)), &mut taken)
        }));
        assert_eq!(
            files,
            [
                "zoe-o-ng",
                "李雷",
                "иван-йорк",
                "अनु",
                "bot-15",
                "zoe-o-ng-16",
                "x"
            ]
        );
    }

    #[test]
    fn each_stored_form_is_read_as_its_own_kind_and_written_back_unchanged() {
        let members = json!([{"id": "7", "name": "A-B"}, {"id": "8", "name": "A-C"}]);
        let cases = [
            (json!({"site": "moodle", "id": "7"}), false, 1),
            (json!({"site": "moodle", "members": members}), true, 2),
            (json!({"site": "moodle"}), true, 0),
            (json!({"site": "canvas", "id": "7"}), false, 1),
            (
                json!({"site": "canvas", "representative": "7", "name": "owls", "file": 9}),
                true,
                1,
            ),
            (json!({"site": "canvas", "anonymous": "7"}), false, 0),
        ];
        for (stored, is_group, students) in cases {
            let owner: Owner = serde_json::from_value(stored.clone()).unwrap();
            assert_eq!(
                (owner.id.is_group(), owner.students("bot").len()),
                (is_group, students),
                "{stored}"
            );
            assert_eq!(json!(owner), stored);
        }
    }
}
