//! A class as each course site writes it: the download, the gradebook, and for Canvas's groups a
//! roster.

use super::class::{Class, Person, Upload};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Site {
    Moodle,
    /// The second week is another assignment, with other ids.
    MoodleNewAssignment,
    MoodleGroups,
    OldMoodleGroups,
    Canvas,
    CanvasGroups,
}

const ENGLISH: [&str; 8] = [
    "Identifier",
    "Full name",
    "Status",
    "Group",
    "Grade",
    "Maximum Grade",
    "Last modified (grade)",
    "Participant ",
];
const JAPANESE: [&str; 8] = [
    "ID",
    "フルネーム",
    "ステータス",
    "グループ",
    "評点",
    "最大評点",
    "最終更新日時",
    "参加者",
];

fn moodle_name(name: &str) -> String {
    name.replace('_', " ").replace(['\'', '&'], "")
}

fn canvas_name(name: &str) -> String {
    name.to_lowercase()
        .chars()
        .filter(|&c| c.is_alphanumeric() || c == '_')
        .collect()
}

impl Site {
    pub fn has_groups(self) -> bool {
        matches!(
            self,
            Self::MoodleGroups | Self::OldMoodleGroups | Self::CanvasGroups
        )
    }

    pub fn id(self, person: &Person, week: usize) -> usize {
        if self == Self::MoodleNewAssignment && week == 1 {
            person.id + 100
        } else {
            person.id
        }
    }

    pub fn download(self, class: &Class, week: usize) -> Vec<(String, String)> {
        let mut files = Vec::new();
        for (at, team) in class.teams.iter().enumerate() {
            let (program, file) = match team.weeks[week] {
                Upload::Nothing => continue,
                Upload::Broken => ("#!/bin/sh\necho oops\n".into(), 5100 + at),
                Upload::Plays(card) => (format!("#!/bin/sh\necho {card}\n"), 5000 + card),
            };
            let members = class.members(at);
            let group = team.group.unwrap_or_default();
            let folder = |prefix: &str, person: &Person| {
                let name = moodle_name(&format!("{prefix}{} {}", person.given, person.family));
                format!(
                    "{name}_{}_assignsubmission_file_/bot.sh",
                    self.id(person, week)
                )
            };
            let paths = match self {
                Self::Moodle | Self::MoodleNewAssignment => vec![folder("", members[0])],
                Self::MoodleGroups => {
                    vec![format!(
                        "{}_{}_assignsubmission_file/bot.sh",
                        moodle_name(group),
                        team.group_id
                    )]
                }
                Self::OldMoodleGroups => members
                    .iter()
                    .map(|it| folder(&format!("{group}-"), it))
                    .collect(),
                Self::Canvas => {
                    let Person {
                        given, family, id, ..
                    } = members[0];
                    let late = if id % 3 == 0 { "LATE_" } else { "" };
                    vec![format!(
                        "{}_{late}{id}_{file}_bot-1.sh",
                        canvas_name(&format!("{family}, {given}"))
                    )]
                }
                Self::CanvasGroups => {
                    let representative = members[week % members.len()].id;
                    vec![format!(
                        "{}_{representative}_{file}_bot.sh",
                        canvas_name(group)
                    )]
                }
            };
            files.extend(paths.into_iter().map(|path| (path, program.clone())));
        }
        files
    }

    /// The gradebook lists the students in order, with their grades in the fifth column.
    pub fn gradebook(self, class: &Class, is_translated: bool) -> String {
        if matches!(self, Self::Canvas | Self::CanvasGroups) {
            let row = |it: &Person| {
                format!(
                    "\"{}, {}\",{},u{}@x.edu,A,\n",
                    it.family, it.given, it.id, it.id
                )
            };
            let rows: String = class.enrolled().map(row).collect();
            return format!(
                "Student,ID,SIS Login ID,Section,Bot (8)\n    Points Possible,,,,100.00\n{rows}"
            );
        }
        let [headings @ .., word] = if is_translated { JAPANESE } else { ENGLISH };
        let row = |it: &Person| {
            let group = class.teams[it.team].group.unwrap_or_default();
            format!(
                "{word}{},{} {},Submitted,{group},,100.00,-\n",
                self.id(it, 1),
                it.given,
                it.family
            )
        };
        format!(
            "{}\n{}",
            headings.join(","),
            class.enrolled().map(row).collect::<String>()
        )
    }

    pub fn roster(self, class: &Class) -> Option<String> {
        let row =
            |it: &Person| format!("u{}@x.edu,{}\n", it.id, class.teams[it.team].group.unwrap());
        (self == Self::CanvasGroups).then(|| {
            format!(
                "login,team\n{}",
                class.people.iter().map(row).collect::<String>()
            )
        })
    }
}
