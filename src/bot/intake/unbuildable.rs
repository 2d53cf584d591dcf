//! Recognising a project in a language that Botbout cannot build, so that the error can name the
//! language.

use std::collections::{BTreeMap, HashSet};

use crate::bot::files::paths::{stem_and_extension, stem_of};
use crate::bot::files::{Files, names};
use crate::bot::frozen::Language;
use crate::bot::toolchain::interface::EntryForm;
use crate::bot::toolchain::recipe::Recipe;
use crate::error::{Error, Rejection};

const TYPESCRIPT: &str = "TypeScript";

/// Each language with the extensions of its source files.
const LANGUAGES: [(&str, &[&str]); 24] = [
    ("Ada", &["adb"]),
    ("Clojure", &["clj", "cljs", "cljc"]),
    ("CoffeeScript", &["coffee"]),
    ("Crystal", &["cr"]),
    ("Dart", &["dart"]),
    ("Elixir", &["ex", "exs"]),
    ("Erlang", &["erl"]),
    ("F#", &["fs", "fsx"]),
    ("Fortran", &["f90", "f95"]),
    ("Groovy", &["groovy"]),
    ("Haskell", &["hs", "lhs"]),
    ("Julia", &["jl"]),
    ("Kotlin", &["kt"]),
    ("Lisp", &["lisp"]),
    ("Nim", &["nim"]),
    ("OCaml", &["ml"]),
    ("Pascal", &["pas"]),
    ("R", &["r"]),
    ("Racket or Scheme", &["rkt", "scm"]),
    ("Scala", &["scala"]),
    ("Swift", &["swift"]),
    (TYPESCRIPT, &["ts", "mts", "cts"]),
    ("Visual Basic", &["vb"]),
    ("Zig", &["zig"]),
];

pub fn language_of(path: &str) -> Option<&'static str> {
    let (stem, extension) = stem_and_extension(path);
    // `types.d.ts` only describes JavaScript.
    let (name, _) = LANGUAGES
        .iter()
        .find(|(_, extensions)| extensions.contains(&extension.as_str()))?;
    (!stem.ends_with(".d")).then_some(name)
}

/// The unbuildable language that has a file named as a bot, or more source than the `recognised`
/// files have.
pub fn main_language(files: &Files, recognised: &[Recipe]) -> Option<&'static str> {
    // Shell scripts come with projects in every language.
    let is_source = |it: &&Recipe| {
        it.form() != EntryForm::Built
            && it.language != Language::Script
            && !names::is_tooling(&it.entry)
    };
    let sizes = recognised
        .iter()
        .filter(is_source)
        .filter_map(|it| files.get(&it.entry))
        .map(<[u8]>::len);
    let buildable_size: usize = sizes.sum();
    let recognised_paths: HashSet<&str> = recognised.iter().map(|it| it.entry.as_str()).collect();
    let javascript = recognised.iter().filter(|it| it.language == Language::Node);
    let transpiled: HashSet<String> = javascript.map(|it| stem_of(&it.entry)).collect();
    let mut sizes: BTreeMap<&'static str, usize> = BTreeMap::new();
    for (path, bytes) in files.iter() {
        if recognised_paths.contains(path) || names::is_tooling(path) {
            continue;
        }
        let Some(language) = language_of(path) else {
            continue;
        };
        if transpiled.contains(&stem_of(path)) {
            continue;
        }
        if names::has_a_bots_name(path) {
            return Some(language);
        }
        *sizes.entry(language).or_default() += bytes.len();
    }
    let (language, size) = sizes.into_iter().max_by_key(|&(_, size)| size)?;
    (size > buildable_size).then_some(language)
}

pub fn refusal(language: &str) -> Error {
    let remedy = if language == TYPESCRIPT {
        "run `tsc`, and also submit the JavaScript that it produces"
    } else {
        "also submit an executable or a jar, or say in a bot.toml how to `build` or \
         `run` it with what is installed"
    };
    Error::input(format!(
        "it is written in {language}, which Botbout cannot build"
    ))
    .rejecting(Rejection::UnsupportedLanguage)
    .remedy(remedy)
}
