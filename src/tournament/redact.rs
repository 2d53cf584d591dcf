//! Finds students' names and ids in free text, such as a ruling's reason, and replaces them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The placeholder for a name whose alias is not known, or for a part of a name.
const PLACEHOLDER: &str = "[name]";
/// The most words in one name.
const MAX_WORDS: usize = 5;
/// In source code, a shorter name or id is more likely a variable or a number.
const SHORTEST_IN_CODE: usize = 5;
/// Words that occur in the names of people and groups, but identify nobody.
const COMMON_WORDS: [&str; 9] = [
    "team", "group", "default", "the", "and", "of", "in", "to", "bot",
];

/// Normalises text for comparison. It drops case, accents, spacing and punctuation, and makes
/// look-alike letters equal.
pub fn folded(text: &str) -> String {
    let lower = String::from_iter(text.nfkd()).to_lowercase();
    let letters = String::from_iter(lower.chars().filter(|c| c.is_alphanumeric()));
    let skeleton = unicode_security::skeleton(&letters)
        .flat_map(char::to_lowercase)
        .filter(|c| c.is_alphanumeric());
    // A capital i looks like a small L.
    skeleton.map(|c| if c == 'i' { 'l' } else { c }).collect()
}

/// Whether a letter belongs to a script that is written without spaces (Thai, Lao, Chinese,
/// Japanese or Korean). A name may start at any such letter.
fn is_unspaced_script(c: char) -> bool {
    c.is_alphabetic()
        && matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

struct TextWord {
    span: Range<usize>,
    folded: String,
}

/// Splits text into words, also where digits start or end, and within camelCase.
fn words(text: &str) -> Vec<TextWord> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let is_in_word = c.is_alphanumeric() || is_combining_mark(c);
        let starts_new_word = is_unspaced_script(c)
            || is_unspaced_script(previous)
            || c.is_numeric() != previous.is_numeric()
            || (previous.is_lowercase() && c.is_uppercase());
        match spans.last_mut() {
            Some(span) if is_in_word && span.end == at && !starts_new_word => {
                span.end += c.len_utf8();
            }
            _ if is_in_word => spans.push(at..at + c.len_utf8()),
            _ => {}
        }
        previous = c;
    }
    spans
        .into_iter()
        .map(|span| TextWord {
            folded: folded(&text[span.clone()]),
            span,
        })
        .collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextKind {
    /// Ordinary text, in which each part of a name is replaced too.
    Prose,
    /// Source code or output. Only full names are replaced, because parts such as `long` and `max`
    /// are common there.
    Code,
}

#[derive(Debug, Default, PartialEq)]
pub struct Redactor {
    /// The replacement for each folded name or id.
    whole: HashMap<String, String>,
    /// The folded words of all names.
    parts: HashSet<String>,
    /// Names whose parts are not known, because Canvas joins them without spaces.
    run_together: Vec<String>,
}

impl Redactor {
    /// Registers a name or an id to be replaced by `alias`. A placeholder is used if there is no
    /// alias, or if namesakes have different ones.
    pub fn add(&mut self, name: &str, alias: Option<&str>) {
        let key = folded(name);
        let is_short_number = name.len() < 3 && !name.contains(char::is_alphabetic);
        if key.chars().count() < 2 || is_short_number {
            return;
        }

        let known = self
            .whole
            .entry(key.clone())
            .or_insert_with(|| alias.unwrap_or(PLACEHOLDER).into());
        if alias.is_some_and(|alias| alias != known) {
            *known = PLACEHOLDER.into();
        }

        let parts = words(name);
        if parts.len() == 1 && name.chars().all(char::is_lowercase) {
            self.run_together.push(key);
        }
        for part in parts {
            let written = name[part.span].to_lowercase();
            let names_somebody = written.chars().count() > 1
                && written.contains(char::is_alphabetic)
                && !COMMON_WORDS.contains(&written.as_str());
            if names_somebody {
                self.parts.insert(part.folded);
            }
        }
    }

    pub fn redact(&self, text: &str, kind: TextKind) -> String {
        let text = redact_email_addresses(text);
        let words = words(&text);
        let mut redacted = String::new();
        let mut copied = 0;
        let mut at = 0;
        while let Some(word) = words.get(at) {
            let is_name_part = kind == TextKind::Prose && self.is_name_part(&text, word);
            let found = self
                .whole_name(&text, &words[at..], kind)
                .or(is_name_part.then_some((1, PLACEHOLDER)));
            let Some((count, replacement)) = found else {
                at += 1;
                continue;
            };
            redacted += &text[copied..word.span.start];
            redacted += replacement;
            at += count;
            copied = words[at - 1].span.end;
        }
        redacted + &text[copied..]
    }

    /// Finds the longest name at the start of `words`, with the family name first or last. Returns
    /// its number of words and its replacement.
    fn whole_name(&self, text: &str, words: &[TextWord], kind: TextKind) -> Option<(usize, &str)> {
        let is_joined = |pair: &&[TextWord]| {
            let gap = &text[pair[0].span.end..pair[1].span.start];
            gap.chars().count() <= 2 && gap.chars().all(|c| " ,.-_'’".contains(c))
        };
        let most = 1 + words
            .windows(2)
            .take(MAX_WORDS - 1)
            .take_while(is_joined)
            .count();
        for count in (1..=most).rev() {
            let written = &text[words[0].span.start..words[count - 1].span.end];
            if kind == TextKind::Code && written.len() < SHORTEST_IN_CODE {
                continue;
            }
            for first in 0..count {
                let rotated = words[first..count].iter().chain(&words[..first]);
                let key = String::from_iter(rotated.map(|word| &*word.folded));
                if let Some(replacement) = self.whole.get(&key) {
                    return Some((count, replacement));
                }
            }
        }
        None
    }

    fn is_name_part(&self, text: &str, word: &TextWord) -> bool {
        let written = &text[word.span.clone()];
        let may_be_name = written.starts_with(char::is_uppercase)
            && written.chars().count() > 2
            && !COMMON_WORDS.contains(&written.to_lowercase().as_str());
        let begins_or_ends =
            |name: &String| name.starts_with(&word.folded) || name.ends_with(&word.folded);
        self.parts.contains(&word.folded)
            || (may_be_name && self.run_together.iter().any(begins_or_ends))
    }

    /// The replacement of each full name or id in `text`.
    pub fn found_in(&self, text: &str) -> Vec<&str> {
        let words = words(text);
        let starting_at = |at: usize| self.whole_name(text, &words[at..], TextKind::Prose);
        (0..words.len())
            .filter_map(starting_at)
            .map(|(_, replacement)| replacement)
            .collect()
    }
}

fn redact_email_addresses(text: &str) -> String {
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
    fn names_are_redacted_from_prose_however_they_are_written() {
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
    fn only_full_names_are_redacted_from_code() {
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
