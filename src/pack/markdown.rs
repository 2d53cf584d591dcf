//! Putting an organiser's names and paths into Markdown.

use crate::text;

/// `words`, escaped so that they stay text.
pub fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for character in text::printable(words).chars() {
        if r"\`*[]<>|".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A link to a file or a folder, with its path as the text.
pub fn link(path: &str) -> String {
    let mut target = String::new();
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
            target.push(byte.into());
        } else {
            target += &format!("%{byte:02X}");
        }
    }
    format!("[{}]({target})", escaped(path))
}
