//! Compares names in a download with those in a gradebook or roster. They can differ, because each
//! site drops some characters from file names.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::sheet::plain;
use crate::bot::CourseSite;

/// The headings of a group column, in Moodle's most common languages.
#[rustfmt::skip]
pub const GROUP_HEADINGS: [&str; 20] = [
    "team", "team name", "group", "group name", "teams", "groups", "teamname", "groupname",
    "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp", "grupa", "skupina", "группа", "группы",
    "équipe", "equipo",
];

/// The words of a name, in lower case and without accents or punctuation.
pub fn words(name: &str) -> Vec<String> {
    let letters = |word: &str| {
        word.nfkd()
            .filter(|&c| c.is_alphanumeric() && !is_accent(c))
            .collect::<String>()
    };
    let words = name
        .split(|c: char| c.is_whitespace() || c == ',')
        .map(|word| letters(&word.to_lowercase()));
    words.filter(|word| !word.is_empty()).collect()
}

fn is_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}

/// Whether a download's name is that of a gradebook's student, with the family name first or last.
pub fn is_same_person(in_download: &str, in_gradebook: &str) -> bool {
    let letters = words(in_download).concat();
    // Older versions of Canvas drop all non-ASCII letters.
    let only_ascii = in_gradebook
        .nfc()
        .filter(char::is_ascii)
        .collect::<String>();
    let spells_them = |words: Vec<String>| {
        (0..words.len())
            .any(|first| [&words[first..], &words[..first]].concat().concat() == letters)
    };
    spells_them(words(in_gradebook)) || spells_them(words(&only_ascii))
}

/// Whether a download's name is just one of a student's names.
pub fn is_one_name_of(in_download: &str, in_gradebook: &str) -> bool {
    words(in_gradebook).contains(&words(in_download).concat())
}

/// What is left of a group's name in the site's download, in lower case and without spaces.
pub fn group_key(site: CourseSite, name: &str) -> String {
    // Moodle escapes an ampersand for HTML before it drops it.
    let name = plain(name).replace("amp;", "");
    let is_kept = |c: &char| match site {
        CourseSite::Moodle => !" _&<>\"`|':\\/*?".contains(*c),
        CourseSite::Canvas => c.is_alphanumeric() || is_combining_mark(*c),
    };
    name.chars().filter(is_kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_altered_by_a_site_matches_its_owner_and_nobody_else() {
        let same = [
            ("obrienzoë", "O'Brien, Zoe\u{308}"),
            ("Zoe OBrien", "Zoë O'Brien"),
            ("van_dam-ann", "Ann van Dam"),
            ("bbob", "Bé, Bob"),
            ("李雷", "李 雷"),
        ];
        assert!(
            same.iter()
                .all(|(download, gradebook)| is_same_person(download, gradebook))
        );
        let different = [
            ("Ann Ash", "Ann Ashton"),
            ("Student 12", "Student 21"),
            ("李雷", "韩梅梅"),
            ("Ash", "Ann Ash"),
        ];
        assert!(
            !different
                .iter()
                .any(|(download, gradebook)| is_same_person(download, gradebook))
        );
    }

    #[test]
    fn a_group_key_keeps_the_characters_that_its_site_keeps() {
        assert_eq!(
            group_key(CourseSite::Moodle, "R&D_team"),
            group_key(CourseSite::Moodle, "Ramp;D team")
        );
        assert_ne!(
            group_key(CourseSite::Moodle, "C++"),
            group_key(CourseSite::Moodle, "C#")
        );
        assert_eq!(group_key(CourseSite::Canvas, "Night-Owls #2"), "nightowls2");
    }
}
