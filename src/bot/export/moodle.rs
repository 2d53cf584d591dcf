//! How Moodle names uploads, and how versions up to 4.0 repeat a group's upload for each member.

use std::collections::BTreeMap;

use super::label::{UploadLabel, is_number};
use super::owner::{FolderId, MoodleOwner, OwnerId};

/// Reads `Full Name_48101_assignsubmission_file`, which in a download without folders is followed
/// by `_bot.py`.
pub fn label(text: &str) -> Option<UploadLabel> {
    let (who, rest) = text.split_once("_assignsubmission_")?;
    let (name, id) = match who.rsplit_once('_') {
        Some((name, id)) if is_number(id) => (
            name,
            MoodleOwner::StudentOrGroup {
                id: FolderId(id.into()),
            },
        ),
        // Moodle replaces each underscore in a name, so only the default group has none here.
        None if !who.trim().is_empty() => (who, MoodleOwner::DefaultGroup {}),
        _ => return None,
    };
    let own = rest.split_once('_').map_or("", |(_plugin, own)| own);
    Some(UploadLabel {
        name: name.into(),
        id: OwnerId::Moodle(id),
        file: None,
        own: own.into(),
    })
}

/// The uploads that are copies of one group's upload, by their indices.
#[derive(Debug, PartialEq)]
pub struct GroupCopies {
    pub group: String,
    pub uploads: Vec<usize>,
}

/// The groups of a download in which each upload is named `Group Name-Full Name`. Individual work
/// has none.
///
/// Both names may have hyphens of their own, so uploads are one group's only if their `content` is
/// the same too.
pub fn groups(names: &[&str], content: impl Fn(usize) -> String) -> Option<Vec<GroupCopies>> {
    if !names.iter().all(|name| name.contains('-')) {
        return None;
    }
    let mut by_content: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for upload in 0..names.len() {
        by_content.entry(content(upload)).or_default().push(upload);
    }
    let mut undecided = Vec::from_iter(
        by_content
            .values()
            .flat_map(|uploads| up_to_next_hyphen(names, uploads, 0)),
    );
    let mut groups = Vec::new();
    while let Some(copies) = undecided.pop() {
        match with_longer_names(names, &copies) {
            Some(longer) => undecided.extend(longer),
            None => groups.push(copies),
        }
    }
    groups.sort_by_key(|copies| copies.uploads[0]);
    groups
        .iter()
        .any(|copies| copies.uploads.len() > 1)
        .then_some(groups)
}

/// Divides uploads by their names up to the first hyphen from `start` on. Those that have none are
/// left out.
fn up_to_next_hyphen(names: &[&str], uploads: &[usize], start: usize) -> Vec<GroupCopies> {
    let mut by_group: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for &upload in uploads {
        if let Some(length) = names[upload][start..].find('-') {
            by_group
                .entry(&names[upload][..start + length])
                .or_default()
                .push(upload);
        }
    }
    by_group
        .into_iter()
        .map(|(group, uploads)| GroupCopies {
            group: group.into(),
            uploads,
        })
        .collect()
}

/// The same uploads divided at the next hyphen, if that one seems to be the end of a group's name.
fn with_longer_names(names: &[&str], copies: &GroupCopies) -> Option<Vec<GroupCopies>> {
    let prefix = format!("{}-", copies.group);
    let mut longer = up_to_next_hyphen(names, &copies.uploads, prefix.len());
    let all_have_another_hyphen =
        longer.iter().map(|it| it.uploads.len()).sum::<usize>() == copies.uploads.len();
    let others_start_alike = names
        .iter()
        .filter(|name| name.starts_with(&prefix))
        .count()
        > copies.uploads.len();
    if all_have_another_hyphen
        && (others_start_alike || longer.iter().any(|it| it.uploads.len() > 1))
    {
        return Some(longer);
    }
    // No given name has a digit, so `Red-2` is another group than `Red`, even with the same files.
    longer.retain(|it| it.group[prefix.len()..].contains(|c: char| c.is_ascii_digit()));
    if longer.is_empty() {
        return None;
    }
    let mut uploads = copies.uploads.clone();
    uploads.retain(|upload| !longer.iter().any(|it| it.uploads.contains(upload)));
    if !uploads.is_empty() {
        longer.push(GroupCopies {
            group: copies.group.clone(),
            uploads,
        });
    }
    Some(longer)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each upload is "name=content". The result has each group's name and size.
    fn grouped(uploads: &str) -> Option<String> {
        let (names, contents): (Vec<_>, Vec<_>) = uploads
            .split(", ")
            .map(|it| it.split_once('=').unwrap())
            .unzip();
        let groups = groups(&names, |at| contents[at].into())?;
        Some(
            Vec::from_iter(
                groups
                    .iter()
                    .map(|it| format!("{}:{}", it.group, it.uploads.len())),
            )
            .join(" "),
        )
    }

    #[test]
    fn hyphens_in_either_name_do_not_split_or_merge_groups() {
        let cases = [
            (
                "Red-Ann Ash=1, Red-Anne-Marie Roy=1, Blue-Cy Dale-Elm=1",
                "Red:2 Blue:1",
            ),
            (
                "Team-1-Ann=1, Team-1-Bob=1, Team-2-Cy=1, Team-3-Di=2",
                "Team-1:2 Team-2:1 Team-3:1",
            ),
            (
                "Night-Owls-Ann=1, Night-Owls-Bob=1, Red-Jean-Luc=2, Red-Li-Na=2",
                "Night-Owls:2 Red:2",
            ),
            ("Red-Ann=1, Red-Bob=1, Red-Fox-Cy=2", "Red:2 Red-Fox:1"),
            ("Red-Ann=1, Red-Bob=1, Red-2-Cy=1", "Red:2 Red-2:1"),
        ];
        for (uploads, expected) in cases {
            assert_eq!(grouped(uploads).unwrap(), expected);
        }
    }

    #[test]
    fn students_with_hyphens_in_their_names_are_no_group() {
        assert_eq!(
            grouped("Anne-Marie Roy=1, Anne-Sophie Lam=1, Bob Birch=2"),
            None
        );
        assert_eq!(grouped("Anne-Marie Roy=1, Anne-Sophie Lam=2"), None);
    }
}
