//! Displays untrusted text safely, and helps to word messages.

use std::io;
use std::path::Path;

use unicode_width::UnicodeWidthStr;

/// Escapes control codes, newlines and direction overrides, so that text cannot control a terminal.
pub fn printable(text: &str) -> String {
    escape(text, |_| false, |c| c.escape_default().collect())
}

/// Like [`printable`], but line ends and tabs stay.
pub fn printable_lines(text: &str) -> String {
    escape(
        text,
        |c| c == '\n' || c == '\t',
        |c| c.escape_default().collect(),
    )
}

/// Escapes the unsafe characters that JSON allows in strings. The result is still valid JSON.
pub fn printable_json(json: &str) -> String {
    escape(json, |c| c == '\n', |c| format!("\\u{:04x}", u32::from(c)))
}

fn escape(text: &str, keep: impl Fn(char) -> bool, escaped: impl Fn(char) -> String) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let is_unsafe =
            c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if is_unsafe && !keep(c) {
            out += &escaped(c);
        } else {
            out.push(c);
        }
    }
    out
}

/// The first `most` characters, with an ellipsis if there were more.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// `text` followed by enough spaces to fill `columns` of a terminal.
pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}

/// Indents each line of `text` by `columns` spaces.
pub fn indent(text: &str, columns: usize) -> String {
    text.trim_end()
        .lines()
        .map(|line| format!("{:columns$}{line}", ""))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The last `most` bytes as text, with an ellipsis if there were more.
pub fn tail(bytes: &[u8], most: usize) -> String {
    let start = bytes.len().saturating_sub(most);
    format!(
        "{}{}",
        if start > 0 { "…" } else { "" },
        String::from_utf8_lossy(&bytes[start..])
    )
}

/// The entry of `known` that `name` is most likely a misspelling of.
pub fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let name = clip(name, 200).to_lowercase();
    /// Names less similar than this are not suggested.
    const MIN_SIMILARITY: f64 = 0.55;
    /// The least similarity of two names if one contains the other.
    const SUBSTRING_SIMILARITY: f64 = 0.6;

    let similarity = |other: &S| {
        let other = other.as_ref().to_lowercase();
        let by_edits = strsim::normalized_damerau_levenshtein(&name, &other);
        let is_long_enough = name.len().min(other.len()) >= 3;
        let is_substring = other.contains(&name) || name.contains(&other);
        if is_long_enough && is_substring {
            by_edits.max(SUBSTRING_SIMILARITY)
        } else {
            by_edits
        }
    };
    let scored = known.into_iter().map(|other| (similarity(&other), other));
    scored
        .filter(|(score, _)| *score >= MIN_SIMILARITY)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, other)| other)
}

/// A remedy for a name that is not in `known`: the closest match, or else the whole list.
pub fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    match nearest(name, &known) {
        Some(near) => format!("did you mean `{}`?", near.as_ref()),
        None if known.is_empty() => "remove it: there are none to choose from".into(),
        None => format!(
            "choose from {}",
            list(known.iter().map(|name| format!("`{}`", name.as_ref())), 40)
        ),
    }
}

/// Joins the first `most` items with commas, and says how many more there are.
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(most)
        .map(|item| item.as_ref().into())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// Joins all the items as in a sentence: "a, b and c".
pub fn list_with_and<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(|item| item.as_ref().to_owned()));
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        return last;
    }
    format!("{} and {last}", items.join(", "))
}

/// A number with its noun: "1 match", "2 matches".
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{n} {stem}ries"),
        _ if noun.ends_with("ch") || noun.ends_with("ss") => format!("{n} {noun}es"),
        _ => format!("{n} {noun}s"),
    }
}

/// A number with at most two decimals and no trailing zeros: "4", "4.5", "0.33".
pub fn number(value: f64) -> String {
    // A score can be any number that a bot printed.
    if value.abs() >= 1e21 {
        return format!("{value:e}");
    }
    // Adding zero turns -0 into 0.
    format!("{}", (value * 100.0).round() / 100.0 + 0.0)
}

/// Like [`number`], but with four decimals below 1, where a mean score often lies.
pub fn score(value: f64) -> String {
    if value.abs() >= 1.0 {
        return number(value);
    }
    format!("{}", (value * 1e4).round() / 1e4 + 0.0)
}

/// The operating system's error message, without the error number.
pub fn os_error(error: &io::Error) -> String {
    let words = error.to_string();
    words.split(" (os error").next().unwrap_or(&words).into()
}

/// Quotes a word for a POSIX shell, if it needs quoting.
pub fn shell_word(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&word).map_or_else(|_| printable(&word), Into::into)
}

/// A command line for a POSIX shell, with each word quoted as needed.
pub fn shell_command(words: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    let quoted: Vec<String> = words.into_iter().map(shell_word).collect();
    quoted.join(" ")
}

/// `words` with a capital first letter.
pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_are_escaped() {
        assert_eq!(
            printable("a\x1b[2J\n\u{9b}\u{202e}é"),
            r"a\u{1b}[2J\n\u{9b}\u{202e}é"
        );
        assert_eq!(printable_lines("a\r\n\tb"), "a\\r\n\tb");
    }

    #[test]
    fn a_far_name_gets_the_list_and_a_near_one_its_match() {
        assert_eq!(
            suggest("Battelship", ["pets", "battleship"]),
            "did you mean `battleship`?"
        );
        assert_eq!(
            suggest("chess", ["pets", "battleship"]),
            "choose from `pets`, `battleship`"
        );
    }
}
