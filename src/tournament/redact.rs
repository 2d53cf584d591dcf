//! Finding students' names and ids in free text, such as a ruling's reason, and replacing them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What stands for a name whose alias is not known, or for a part of a name.
const SOMEONE: &str = "[name]";
const MOST_WORDS: usize = 5;
/// In source code, a shorter name or id is more likely a variable or a number.
const SHORTEST_IN_CODE: usize = 5;
/// Words that occur in the names of people and groups, and name nobody.
const COMMON_WORDS: [&str; 9] = [
    "team", "group", "default", "the", "and", "of", "in", "to", "bot",
];

/// Text as it is compared: without case, accents, spacing or punctuation, and with look-alike letters made equal.
pub fn folded(text: &str) -> String {
    let lower = String::from_iter(text.nfkd()).to_lowercase();
    let letters = String::from_iter(lower.chars().filter(|c| c.is_alphanumeric()));
    let skeleton = unicode_security::skeleton(&letters)
        .flat_map(char::to_lowercase)
        .filter(|c| c.is_alphanumeric());
    // A capital i looks like a small L.
    skeleton.map(|c| if c == 'i' { 'l' } else { c }).collect()
}

/// Whether a letter is of a script that is written without spaces, so that a name may be any part of a run of them.
fn stands_alone(c: char) -> bool {
    c.is_alphabetic()
        && matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

struct TextWord {
    place: Range<usize>,
    folded: String,
}

fn words(text: &str) -> Vec<TextWord> {
    let mut places: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let is_in_word = c.is_alphanumeric() || is_combining_mark(c);
        let starts_anew = stands_alone(c)
            || stands_alone(previous)
            || c.is_numeric() != previous.is_numeric()
            || (previous.is_lowercase() && c.is_uppercase());
        match places.last_mut() {
            Some(place) if is_in_word && place.end == at && !starts_anew => {
                place.end += c.len_utf8()
            }
            _ if is_in_word => places.push(at..at + c.len_utf8()),
            _ => {}
        }
        previous = c;
    }
    places
        .into_iter()
        .map(|place| TextWord {
            folded: folded(&text[place.clone()]),
            place,
        })
        .collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextKind {
    /// Each part of a name is replaced too.
    Prose,
    /// Source or a program's output, where that would replace `long` and `max`.
    Code,
}

#[derive(Debug, Default, PartialEq)]
pub struct Redactor {
    /// What replaces each folded name or id.
    whole: HashMap<String, String>,
    parts: HashSet<String>,
    /// Names whose parts are not known, as Canvas runs them together.
    run_together: Vec<String>,
}

impl Redactor {
    /// Has a name or an id replaced by `alias`, or by a placeholder if there is none or namesakes have several.
    pub fn add(&mut self, name: &str, alias: Option<&str>) {
        let key = folded(name);
        let is_short_number = name.len() < 3 && !name.contains(char::is_alphabetic);
        if key.chars().count() < 2 || is_short_number {
            return;
        }
        let known = self
            .whole
            .entry(key.clone())
            .or_insert_with(|| alias.unwrap_or(SOMEONE).into());
        if alias.is_some_and(|alias| alias != known) {
            *known = SOMEONE.into();
        }
        let parts = words(name);
        if parts.len() == 1 && name.chars().all(char::is_lowercase) {
            self.run_together.push(key);
        }
        for part in parts {
            let written = name[part.place].to_lowercase();
            let names_somebody = written.chars().count() > 1
                && written.contains(char::is_alphabetic)
                && !COMMON_WORDS.contains(&written.as_str());
            if names_somebody {
                self.parts.insert(part.folded);
            }
        }
    }

    pub fn redact(&self, text: &str, kind: TextKind) -> String {
        let text = without_addresses(text);
        let words = words(&text);
        let mut redacted = String::new();
        let mut copied = 0;
        let mut at = 0;
        while let Some(word) = words.get(at) {
            let is_part = kind == TextKind::Prose && self.is_part(&text, word);
            let found = self
                .whole_name(&text, &words[at..], kind)
                .or(is_part.then_some((1, SOMEONE)));
            let Some((count, replacement)) = found else {
                at += 1;
                continue;
            };
            redacted += &text[copied..word.place.start];
            redacted += replacement;
            at += count;
            copied = words[at - 1].place.end;
        }
        redacted + &text[copied..]
    }

    /// The longest name that `words` start with, family name first or last: its number of words, and its replacement.
    fn whole_name(&self, text: &str, words: &[TextWord], kind: TextKind) -> Option<(usize, &str)> {
        let is_joined = |pair: &&[TextWord]| {
            let gap = &text[pair[0].place.end..pair[1].place.start];
            gap.chars().count() <= 2 && gap.chars().all(|c| " ,.-_'’".contains(c))
        };
        let most = 1 + words
            .windows(2)
            .take(MOST_WORDS - 1)
            .take_while(is_joined)
            .count();
        for count in (1..=most).rev() {
            let written = &text[words[0].place.start..words[count - 1].place.end];
            if kind == TextKind::Code && written.len() < SHORTEST_IN_CODE {
                continue;
            }
            for first in 0..count {
                let rotated = words[first..count].iter().chain(&words[..first]);
                if let Some(replacement) = self
                    .whole
                    .get(&String::from_iter(rotated.map(|word| &*word.folded)))
                {
                    return Some((count, replacement));
                }
            }
        }
        None
    }

    fn is_part(&self, text: &str, word: &TextWord) -> bool {
        let written = &text[word.place.clone()];
        let may_be_name = written.starts_with(char::is_uppercase)
            && written.chars().count() > 2
            && !COMMON_WORDS.contains(&written.to_lowercase().as_str());
        let begins_or_ends =
            |name: &String| name.starts_with(&word.folded) || name.ends_with(&word.folded);
        self.parts.contains(&word.folded)
            || (may_be_name && self.run_together.iter().any(begins_or_ends))
    }

    /// What replaces each whole name or id in `text`.
    pub fn found_in(&self, text: &str) -> Vec<&str> {
        let words = words(text);
        let starting_at = |at: usize| self.whole_name(text, &words[at..], TextKind::Prose);
        (0..words.len())
            .filter_map(starting_at)
            .map(|(_, replacement)| replacement)
            .collect()
    }
}

fn without_addresses(text: &str) -> String {
    static ADDRESS: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r"[\w.+-]+@[\w-]+(\.[\w-]+)+").expect("it is a valid pattern")
    });
    ADDRESS.replace_all(text, "[e-mail]").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class() -> Redactor {
        let mut redactor = Redactor::default();
        for (name, alias) in [
            ("Zoë Long", "A"),
            ("48101", "A"),
            ("birchbob", "B"),
            ("李雷", "C"),
            ("Team 2", "D"),
            ("Jo Doe", "E"),
        ] {
            redactor.add(name, Some(alias));
        }
        redactor.add("Jo Doe", Some("F"));
        redactor
    }

    #[test]
    fn prose_loses_names_however_they_are_written() {
        let cases = [
            (
                "LONG, Zoe (48101) copied from Bob Birch's bot",
                "A (A) copied from B's bot",
            ),
            (
                "zoe_long.py, ZoeLong and z.long@example.edu.",
                "A.py, A and [e-mail].",
            ),
            (
                "Birch told Zoe\u{308} and long",
                "[name] told [name] and [name]",
            ),
            ("因为李雷迟到", "因为C迟到"),
            (
                "The team was late for round 2, unlike team 2 and Jo Doe",
                "The team was late for round 2, unlike D and [name]",
            ),
        ];
        for (text, expected) in cases {
            assert_eq!(class().redact(text, TextKind::Prose), expected);
        }
    }

    #[test]
    fn code_loses_only_whole_names() {
        let source = "// By Zoe Long, 48101\nlong max = zoe;";
        assert_eq!(
            class().redact(source, TextKind::Code),
            "// By A, A\nlong max = zoe;"
        );
    }

    #[test]
    fn look_alikes_fold_to_the_same_text() {
        for text in [
            "night-owls",
            "NIGHT 0WLS",
            "Night \u{41e}wIs\u{200b}",
            "Nîght Ｏwls!",
        ] {
            assert_eq!(folded(text), folded("Night Owls"), "{text}");
        }
        assert_ne!(folded("Night Owls 2"), folded("Night Owls"));
    }
}
