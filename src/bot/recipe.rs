//! Finding a submission's entry point by convention.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Kit;
use super::files::{Files, stem_and_extension};
use crate::error::{Error, Result};
use crate::text;

/// How a bot is built and started.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    // In the order in which forms of one program are tried: what the student built comes before its source.
    Native,
    Jar,
    Python,
    C,
    Cpp,
    Java,
    Rust,
    Node,
    Script,
    Command,
    Starter,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One way to run a submission.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    pub language: Language,
    pub entry: String,
}

/// The system that an executable was built for.
pub fn binary_system(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x7f, b'E', b'L', b'F', ..] => Some("Linux"),
        [b'M', b'Z', ..] => Some("Windows"),
        // A Java class starts like a universal binary, but has a version of 45 or more where that counts its parts.
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..20, ..] => Some("macOS"),
        _ => None,
    }
}

/// The words that start a script: its `#!` line without `env`, or the usual program for its extension.
pub fn interpreter(path: &str, bytes: &[u8]) -> Option<Vec<String>> {
    if let Some(line) = bytes.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next()) {
        let line = String::from_utf8_lossy(line);
        let words = line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
        return Some(words.map(String::from).collect::<Vec<_>>()).filter(|words| !words.is_empty());
    }
    let usual = [("sh", "bash"), ("bash", "bash"), ("rb", "ruby"), ("pl", "perl"), ("lua", "lua"), ("php", "php")];
    usual
        .into_iter()
        .find(|(extension, _)| *extension == stem_and_extension(path).1)
        .map(|(_, program)| vec![program.into()])
}

pub fn language(path: &str, bytes: &[u8]) -> Option<Language> {
    let extension = stem_and_extension(path).1;
    if binary_system(bytes).is_some() {
        return (!["o", "so", "dll", "dylib", "pyd", "node"].contains(&extension.as_str())).then_some(Language::Native);
    }
    Some(match extension.as_str() {
        "py" | "pyw" => Language::Python,
        "c" => Language::C,
        "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
        "java" => Language::Java,
        "rs" => Language::Rust,
        "jar" => Language::Jar,
        "js" | "mjs" | "cjs" => Language::Node,
        _ => match interpreter(path, bytes)?[0].rsplit('/').next()? {
            python if python.starts_with("python") => Language::Python,
            "node" | "nodejs" => Language::Node,
            _ => Language::Script,
        },
    })
}

/// Whether a file looks like a program rather than a part of one.
pub fn has_main(language: Language, bytes: &[u8]) -> bool {
    let text = || String::from_utf8_lossy(bytes);
    match language {
        Language::Python => ["__main__", "run_bot(", "argv", "stdin"].iter().any(|sign| text().contains(sign)),
        Language::Node => text().contains("process.argv"),
        Language::C | Language::Cpp | Language::Java | Language::Rust => {
            let text = text();
            text.match_indices("main").any(|(at, _)| {
                text[..at].ends_with(char::is_whitespace) && text[at + 4..].trim_start().starts_with('(')
            })
        }
        _ => true,
    }
}

/// The forms of the submission's one program, in the order in which to try them.
pub fn find(files: &Files, named: Option<&str>, kit: &Kit) -> Result<Vec<Recipe>> {
    let programs = files
        .iter()
        .filter_map(|(path, bytes)| Some((Recipe { language: language(path, bytes)?, entry: path.into() }, bytes)));
    let programs: Vec<(Recipe, &[u8])> =
        programs.filter(|(it, _)| !kit.supplies(super::files::file_name(&it.entry))).collect();
    if let Some(named) = named {
        let is_named = |entry: &str| {
            format!("/{}", named.replace('\\', "/")).to_lowercase().ends_with(&format!("/{}", entry.to_lowercase()))
        };
        let found = programs.iter().filter(|(it, _)| is_named(&it.entry)).max_by_key(|(it, _)| it.entry.len());
        return found
            .map(|(it, _)| vec![it.clone()])
            .ok_or_else(|| Error::unknown("entry point", named, programs.iter().map(|(it, _)| &it.entry)));
    }
    let mut ranked: Vec<_> =
        programs.into_iter().map(|(recipe, bytes)| (rank(&recipe, bytes, &kit.game), recipe)).collect();
    ranked.sort();
    // An executable is the same program as the source beside it, whatever the two are called.
    let (built, written): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|(_, it)| it.language <= Language::Jar);
    let best = |group: &[(Rank, Recipe)]| {
        group.iter().take_while(|(rank, _)| *rank == group[0].0).map(|(_, it)| it.clone()).collect::<Vec<_>>()
    };
    let (runnable, foreign): (Vec<_>, Vec<_>) =
        built.into_iter().partition(|(_, it)| foreign_system(files.get(&it.entry).unwrap_or_default()).is_none());
    let compiled = |it: &(Rank, Recipe)| matches!(it.1.language, Language::C | Language::Cpp | Language::Java);
    let groups = match (runnable.first(), written.first()) {
        (Some(_), Some(source)) if compiled(source) => [best(&runnable), best(&written)],
        (Some(binary), Some(source)) if binary.0 < source.0 => [best(&runnable), best(&written)],
        (Some(_), _) => [best(&written), best(&runnable)],
        (None, _) => [best(&written), best(&foreign)],
    };
    let mut groups = groups.into_iter().filter(|group| !group.is_empty());
    let first = groups.next().ok_or_else(|| {
        let held = if files.paths().next().is_none() {
            "it is empty".into()
        } else {
            format!("it holds only {}", text::list(files.paths(), 5))
        };
        Error::input(format!("no program was found: {held}")).remedy(
            "hand in a .py, .c, .cpp, .java, .js or .jar file, a script or an executable, alone or in a folder or ZIP",
        )
    })?;
    if first.len() > 1 {
        let cause =
            format!("its entry point is ambiguous: it could be {}", text::list(first.iter().map(|it| &it.entry), 8));
        return Err(Error::input(cause)
            .remedy(format!("call the right one {}_bot, or name it as `entry` in a [[bot]] table", kit.game)));
    }
    Ok(first.into_iter().chain(groups.filter(|group| group.len() == 1).flatten()).collect())
}

/// The system of an executable that this one cannot run.
pub fn foreign_system(bytes: &[u8]) -> Option<&'static str> {
    binary_system(bytes).filter(|system| !system.eq_ignore_ascii_case(std::env::consts::OS))
}

/// Lower is likelier: a part or a chore, then the name's place among the conventions, then depth.
type Rank = (bool, usize, usize);

fn rank(recipe: &Recipe, bytes: &[u8], game: &str) -> Rank {
    let (stem, _) = stem_and_extension(&recipe.entry);
    let conventional = [&format!("{game}_bot"), "run", "bot", "main", "__main__", "index", "rules"]
        .iter()
        .position(|name| *name == stem);
    let is_main = has_main(recipe.language, bytes);
    let interpreted = matches!(recipe.language, Language::Python | Language::Node);
    let chore =
        ["test", "build", "compile", "make", "setup", "install", "configure", "gradlew", "mvnw", "node_modules"]
            .iter()
            .any(|word| recipe.entry.to_lowercase().split('/').any(|part| part.starts_with(word) && part != "build"));
    let by_name = conventional.unwrap_or(if stem.contains("bot") { 10 } else { 11 });
    // A conventional name that lacks a main still beats other names, but not another conventional one.
    let by_name = if conventional.is_some() && !is_main { 9 } else { by_name };
    (chore || !(is_main || (interpreted && conventional.is_some())), by_name, recipe.entry.matches('/').count())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: &str = "int main(void) {} // __main__";

    fn entries(files: &[(&str, &str)]) -> Result<Vec<String>> {
        let files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect();
        let kit = Kit { game: "battleship".into(), ..Kit::default() };
        Ok(find(&files, None, &kit)?.into_iter().map(|recipe| recipe.entry).collect())
    }

    #[test]
    fn convention_beats_helpers_tests_and_build_scripts() {
        assert_eq!(
            entries(&[("Battleship_Bot.PY", MAIN), ("main.py", MAIN), ("util.py", "")]).unwrap(),
            ["Battleship_Bot.PY"]
        );
        assert_eq!(
            entries(&[("owl.py", MAIN), ("test_owl.py", MAIN), ("grid.py", ""), ("build.sh", "")]).unwrap(),
            ["owl.py"]
        );
        assert_eq!(entries(&[("main.py", MAIN), ("bot.py", "class Bot: pass")]).unwrap(), ["main.py"]);
        assert_eq!(entries(&[("src/owl.c", MAIN), ("src/bot.c", "int aim(void);")]).unwrap(), ["src/owl.c"]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_executable_comes_before_its_source_unless_it_is_foreign() {
        assert_eq!(entries(&[("a.out", "\x7fELF"), ("owl.c", MAIN)]).unwrap(), ["a.out", "owl.c"]);
        assert_eq!(entries(&[("bot.exe", "MZ"), ("owl.c", MAIN)]).unwrap()[0], "owl.c");
    }

    #[test]
    fn equal_candidates_are_named() {
        let error = entries(&[("alpha.py", MAIN), ("beta.py", MAIN)]).unwrap_err();
        assert!(error.cause().contains("alpha.py, beta.py"), "{error}");
    }
}
