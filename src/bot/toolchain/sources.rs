//! Finding source files and project files in a submission.

use std::borrow::Cow;

use crate::bot::files::Files;
use crate::bot::files::paths::{extension_of, file_name, folders_around};
use crate::bot::runtime::tool::ToolSpec;
use crate::input;

/// The path and text of each file that has one of `extensions`.
pub fn sources<'a>(
    files: &'a Files,
    extensions: &'a [&str],
) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
    let wanted = files
        .iter()
        .filter(|(path, _)| extensions.contains(&extension_of(path).as_str()));
    wanted.map(|(path, bytes)| (path, String::from_utf8_lossy(bytes)))
}

/// Like [`sources`], plus each file whose `#!` line names `tool`.
pub fn scripts<'a>(
    files: &'a Files,
    extensions: &'a [&str],
    tool: &ToolSpec,
) -> Vec<(&'a str, Cow<'a, str>)> {
    let is_tool = |word: &String| {
        tool.names
            .contains(&file_name(word).trim_end_matches(|c: char| !c.is_alphabetic()))
    };
    let by_line = files.iter().filter(|(path, bytes)| {
        !extensions.contains(&extension_of(path).as_str())
            && shebang_words(bytes).is_some_and(|words| is_tool(&words[0]))
    });
    sources(files, extensions)
        .chain(by_line.map(|(path, bytes)| (path, String::from_utf8_lossy(bytes))))
        .collect()
}

pub fn text_of(files: &Files, path: &str) -> String {
    input::decode(files.get(path).unwrap_or_default())
}

/// The nearest file around `path` that has one of `names`.
pub fn nearest_file(files: &Files, path: &str, names: &[&str]) -> Option<String> {
    let places = folders_around(path)
        .flat_map(|folder| names.iter().map(move |name| format!("{folder}{name}")));
    places.into_iter().find(|place| files.get(place).is_some())
}

/// The words of a `#!` line, without `env`.
pub fn shebang_words(bytes: &[u8]) -> Option<Vec<String>> {
    let line = bytes.strip_prefix(b"#!")?.split(|&it| it == b'\n').next()?;
    let line = String::from_utf8_lossy(line);
    let words: Vec<String> = line
        .split_whitespace()
        .skip_while(|word| word.ends_with("/env") || *word == "-S")
        .map(String::from)
        .collect();
    let is_rust_attribute = words.first()?.starts_with('[');
    (!is_rust_attribute).then_some(words)
}
