//! What the names of a submission's files and folders say about them.

use super::paths::{file_name, folder_of, stem_of};

/// What an entry point is usually called, if not by a name that ends in "bot".
const CONVENTIONAL: [&str; 4] = ["run", "main", "__main__", "index"];
/// The first words in the names of build and installation scripts.
const TOOLING: [&str; 13] = [
    "build",
    "compile",
    "make",
    "setup",
    "install",
    "configure",
    "conftest",
    "gradle",
    "gradlew",
    "mvn",
    "mvnw",
    "gulpfile",
    "gruntfile",
];
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "vendor", "site-packages"];
/// Words for the programs that students keep beside a bot.
const SIDE_PROGRAMS: [&str; 17] = [
    "engine",
    "runner",
    "referee",
    "rules",
    "server",
    "simulator",
    "viewer",
    "visualizer",
    "visualiser",
    "benchmark",
    "benches",
    "environment",
    "wrapper",
    "train",
    "tune",
    "tools",
    "scripts",
];
/// Words for bots that are kept only to compare with or to learn from.
const SPARE_COPIES: [&str; 13] = [
    "old",
    "backup",
    "copy",
    "archive",
    "archives",
    "versions",
    "example",
    "examples",
    "sample",
    "samples",
    "starters",
    "opponents",
    "baselines",
];
const OUTPUT_FOLDERS: [&str; 9] = [
    "target", "build", "out", "bin", "obj", "dist", "debug", "release", "cmake",
];

/// A name without separators or case, so that `my_bot`, `my-bot` and `MyBot` are equal.
pub fn plain(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .collect::<String>()
        .to_lowercase()
}

/// The words of a name in lower case, however they are joined: `my_bot2`, `my-bot` or `MyBot`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
        previous = letter;
    }
    spaced
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}

/// The words of a file's name, without its extension.
pub fn stem_words(path: &str) -> Vec<String> {
    let name = file_name(path);
    words(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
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
    says_bot(&stem_words(path)) || CONVENTIONAL.contains(&stem_of(path).as_str())
}

pub fn is_in_a_bots_folder(path: &str) -> bool {
    says_bot(&words(folder_of(path)))
}

/// Whether a path is named like a test. `tests/`, `tester.py` and `OwlTest.java` are, but
/// `ShortestPath.java` is not.
pub fn is_test(path: &str) -> bool {
    let says_test = |words: Vec<String>| {
        let is_test_word = |word: &String| ["test", "tests", "tester"].contains(&word.as_str());
        let starts_with_test = words.first().is_some_and(|it| it.starts_with("test"));
        starts_with_test || words.last().is_some_and(is_test_word)
    };
    folders(path).map(words).any(says_test) || says_test(stem_words(path))
}

/// Whether a file is a test, a build script, a tool's settings such as `jest.config.js`, or part of
/// an installed package.
pub fn is_tooling(path: &str) -> bool {
    let mut names = folders(path)
        .filter(|folder| *folder != "build")
        .map(words)
        .chain([stem_words(path)]);
    let is_build_script = names.any(|words| {
        words
            .first()
            .is_some_and(|first| TOOLING.contains(&first.as_str()))
    });
    let is_hidden = path.split('/').any(|name| name.starts_with('.'));
    let is_settings = [".config", ".conf"]
        .iter()
        .any(|end| stem_of(path).ends_with(end));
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
    let path = path.replace("com/example/", "").replace("org/example/", "");
    has_any(&words(&path), &SPARE_COPIES)
}

/// Whether a file is named as a test, or as a part of another program than the bot.
pub fn is_unrelated(path: &str) -> bool {
    is_test(path)
        || has_any(&words(folder_of(path)), &SIDE_PROGRAMS)
        || is_spare_copy(folder_of(path))
}

/// Whether a file is in a folder that usually holds build output.
pub fn is_output(path: &str) -> bool {
    folders(path).any(|folder| {
        words(folder)
            .first()
            .is_some_and(|first| OUTPUT_FOLDERS.contains(&first.as_str()))
    })
}
