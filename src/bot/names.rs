//! What the names of a submission's files and folders say about them.

use super::files::{file_name, stem_and_extension};
use super::toolchain::folder_of;

/// What an entry point is usually called, if not by a name that ends in "bot".
const CONVENTIONAL: [&str; 4] = ["run", "main", "__main__", "index"];
/// The first words of what builds or installs a program.
#[rustfmt::skip]
const CHORES: [&str; 13] = [
    "build", "compile", "make", "setup", "install", "configure", "conftest", "gradle", "gradlew", "mvn", "mvnw",
    "gulpfile", "gruntfile",
];
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "vendor", "site-packages"];
/// Words for the programs that students keep beside a bot.
#[rustfmt::skip]
const SIDE_PROGRAMS: [&str; 17] = [
    "engine", "runner", "referee", "rules", "server", "simulator", "viewer", "visualizer", "visualiser", "benchmark",
    "benches", "environment", "wrapper", "train", "tune", "tools", "scripts",
];
/// Words for bots that are kept only to compare with or to learn from.
#[rustfmt::skip]
const SPARE_COPIES: [&str; 13] = [
    "old", "backup", "copy", "archive", "archives", "versions", "example", "examples", "sample", "samples", "starters",
    "opponents", "baselines",
];
const OUTPUT_FOLDERS: [&str; 9] = [
    "target", "build", "out", "bin", "obj", "dist", "debug", "release", "cmake",
];

/// A name as every convention spells it: `my_bot`, `my-bot` and `MyBot` are one.
pub fn plain(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .collect::<String>()
        .to_lowercase()
}

/// The words of a name in lower case, however they are joined: `my_bot2`, `my-bot` or `MyBot`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((previous.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.push(letter);
    }
    spaced
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}

pub fn stem_words(path: &str) -> Vec<String> {
    words(
        file_name(path)
            .rsplit_once('.')
            .map_or(file_name(path), |(stem, _)| stem),
    )
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    folder_of(path).split_terminator('/')
}

fn has_any(words: &[String], list: &[&str]) -> bool {
    words.iter().any(|word| list.contains(&word.as_str()))
}

/// `mybot` counts, and `bottom` does not.
fn says_bot(words: &[String]) -> bool {
    words
        .iter()
        .any(|word| word.ends_with("bot") || word.ends_with("botv"))
}

pub fn has_a_bots_name(path: &str) -> bool {
    says_bot(&stem_words(path)) || CONVENTIONAL.contains(&stem_and_extension(path).0.as_str())
}

pub fn is_in_a_bots_folder(path: &str) -> bool {
    says_bot(&words(folder_of(path)))
}

/// `tests/`, `tester.py` and `OwlTest.java` are, and `ShortestPath.java` is not.
pub fn is_test(path: &str) -> bool {
    let is_so = |words: Vec<String>| {
        words.first().is_some_and(|first| first.starts_with("test"))
            || words
                .last()
                .is_some_and(|last| ["test", "tests", "tester"].contains(&last.as_str()))
    };
    folders(path)
        .map(words)
        .chain([stem_words(path)])
        .any(is_so)
}

/// Whether a file is a test, a build script, a tool's settings such as `jest.config.js`, or part of an installed package.
pub fn is_chore(path: &str) -> bool {
    let mut names = folders(path)
        .filter(|folder| *folder != "build")
        .map(words)
        .chain([stem_words(path)]);
    let is_build_script = names.any(|words| {
        words
            .first()
            .is_some_and(|first| CHORES.contains(&first.as_str()))
    });
    let is_hidden = path.split('/').any(|name| name.starts_with('.'));
    let is_settings = [".config", ".conf"]
        .iter()
        .any(|end| stem_and_extension(path).0.ends_with(end));
    let is_installed = folders(path).any(|folder| PACKAGE_FOLDERS.contains(&folder));
    is_test(path) || is_build_script || is_hidden || is_settings || is_installed
}

/// Whether a file, or a folder around it, is named as another kind of program than a bot.
pub fn is_side_program(path: &str) -> bool {
    let stem = stem_words(path);
    !says_bot(&stem)
        && (has_any(&stem, &SIDE_PROGRAMS) || has_any(&words(folder_of(path)), &SIDE_PROGRAMS))
}

/// Whether any part of a path is named as an old version, an example or an opponent.
pub fn is_spare_copy(path: &str) -> bool {
    // Java's `com/example/` is only a package.
    has_any(
        &words(&path.replace("com/example/", "").replace("org/example/", "")),
        &SPARE_COPIES,
    )
}

/// Whether a file is named as a test, or as a part of another program than the bot.
pub fn is_aside(path: &str) -> bool {
    is_test(path)
        || has_any(&words(folder_of(path)), &SIDE_PROGRAMS)
        || is_spare_copy(folder_of(path))
}

/// Whether a file lies where builds put theirs.
pub fn is_output(path: &str) -> bool {
    folders(path).any(|folder| {
        words(folder)
            .first()
            .is_some_and(|first| OUTPUT_FOLDERS.contains(&first.as_str()))
    })
}
