//! Choosing a submission's entry point among the files that the toolchains recognise.

use std::collections::HashSet;

use super::files::{Files, file_name, stem_and_extension};
use super::toolchain::{self, Form, folder_of};
use super::{Kit, Language};
use crate::error::{Error, Result};
use crate::text;

/// What an entry point is usually called, after `GAME_bot`.
const CONVENTIONAL: [&str; 5] = ["run", "bot", "main", "__main__", "index"];
/// The first words of what builds or installs a program.
const CHORES: [&str; 11] =
    ["build", "compile", "make", "setup", "install", "configure", "conftest", "gradle", "gradlew", "mvn", "mvnw"];
/// Words for the programs that students keep beside a bot.
#[rustfmt::skip]
const SIDE_PROGRAMS: [&str; 17] = [
    "engine", "runner", "referee", "rules", "server", "simulator", "viewer", "visualizer", "visualiser", "benchmark",
    "benches", "examples", "samples", "old", "backup", "environment", "wrapper",
];
const OUTPUT_FOLDERS: [&str; 9] = ["target", "build", "out", "bin", "obj", "dist", "debug", "release", "cmake"];

/// One way to run a submission.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    pub language: Language,
    pub entry: String,
    pub role: Role,
    /// The file, such as `Cargo.toml`, that describes the project which it is a part of.
    pub project: Option<String>,
    /// Whether another file uses it as a module.
    pub is_imported: bool,
}

/// What a file's own content, or its project, says that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The program that its project names.
    Declared,
    Main,
    /// A script with no sign of being either a program or a module.
    Statements,
    Part,
    /// A program that cannot run here.
    Foreign,
    /// A whole project, whose build decides what the program is.
    Project,
}

impl Role {
    pub fn main_if(has_main: bool) -> Self {
        if has_main { Self::Main } else { Self::Part }
    }
}

impl Recipe {
    pub fn new(language: Language, entry: &str, role: Role) -> Self {
        Self { language, entry: entry.into(), role, project: None, is_imported: false }
    }

    pub fn within(self, project: Option<String>) -> Self {
        Self { project, ..self }
    }

    pub fn form(&self) -> Form {
        self.language.toolchain().form()
    }

    fn shares_project(&self, other: &Self) -> bool {
        self.project.is_some() && self.project == other.project && self.language == other.language
    }
}

/// The forms of the submission's one program, in the order in which to try them.
pub fn find(files: &Files, named: Option<&str>, kit: &Kit) -> Result<Vec<Recipe>> {
    let mut seen = HashSet::new();
    let (projects, programs): (Vec<_>, Vec<_>) = toolchain::all()
        .flat_map(|toolchain| toolchain.recognise(files))
        .filter(|it| it.role == Role::Project || seen.insert(it.entry.clone()))
        .filter(|it| !kit.supplies(file_name(&it.entry)))
        .partition(|it| it.role == Role::Project);
    let project_of = |recipe: &Recipe| projects.iter().find(|project| project.shares_project(recipe)).cloned();
    if let Some(named) = named {
        let path = format!("/{}", named.replace('\\', "/")).to_lowercase();
        let found = programs.iter().filter(|it| path.ends_with(&format!("/{}", it.entry.to_lowercase())));
        let found = found.max_by_key(|it| it.entry.len());
        let found = found.ok_or_else(|| Error::unknown("entry point", named, programs.iter().map(|it| &it.entry)))?;
        // A project's build could make another program than the one that was named, if it has another.
        let has_rival = programs.iter().any(|it| it != found && it.role == Role::Main && it.shares_project(found));
        return Ok(project_of(found).filter(|_| !has_rival).into_iter().chain([found.clone()]).collect());
    }
    let mut ranked: Vec<_> = programs.into_iter().map(|recipe| (Rank::of(&recipe, files, kit), recipe)).collect();
    ranked.sort();
    let (foreign, ranked): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|(_, it)| it.role == Role::Foreign);
    let (built, mut written): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|(_, it)| it.form() == Form::Built);
    if let Some((rank, best)) = written.first().filter(|(rank, _)| rank.name > 0)
        && let Some((_, declared)) = written.iter().find(|(_, it)| it.role == Role::Declared && it.shares_project(best))
    {
        written = vec![(*rank, declared.clone())];
    }
    let groups = match (built.first(), written.first()) {
        (Some(built_one), Some(source)) if comes_first(built_one, source) => [best(&built), best(&written)],
        // A failed build is better reported than replaced by a program that is not the bot.
        (Some((rank, it)), Some((_, source))) if rank.tier > Tier::Program && !is_namesake(it, source) => {
            [best(&written), Vec::new()]
        }
        (Some(_), _) => [best(&written), best(&built)],
        (None, _) => [best(&written), best(&foreign)],
    };
    let mut recipes = Vec::new();
    for group in groups.into_iter().filter(|group| !group.is_empty()) {
        let project = project_of(&group[0]).filter(|project| group.iter().all(|it| it.project == project.project));
        if group.len() > 1 && project.is_none() && recipes.is_empty() {
            let candidates = text::list(group.iter().map(|it| &it.entry), 8);
            return Err(Error::input(format!("its entry point is ambiguous: it could be {candidates}")).remedy(
                format!("call the right one {}_bot, or name it as `entry` in a bot.toml or a [[bot]] table", kit.game),
            ));
        }
        recipes.extend(project.into_iter().chain(group.first().filter(|_| group.len() == 1).cloned()));
    }
    if recipes.is_empty() { Err(no_program(files)) } else { Ok(recipes) }
}

fn no_program(files: &Files) -> Error {
    let held = match files.paths().next() {
        None => "it is empty".into(),
        Some(_) => format!("it holds only {}", text::list(files.paths(), 5)),
    };
    let titles = text::list(toolchain::all().filter_map(|it| Some(it.probe().sample?.title)), 20);
    Error::input(format!("no program was found: {held}"))
        .remedy(format!("hand in source ({titles}), a jar or an executable, or say how to `run` it in a bot.toml"))
}

/// Those that share the best rank.
fn best(ranked: &[(Rank, Recipe)]) -> Vec<Recipe> {
    ranked.iter().take_while(|(rank, _)| *rank == ranked[0].0).map(|(_, it)| it.clone()).collect()
}

/// Whether something that the student built is tried before the likeliest source.
fn comes_first((built_rank, built): &(Rank, Recipe), (source_rank, source): &(Rank, Recipe)) -> bool {
    if source.form() == Form::Interpreted || source.role == Role::Part {
        return built_rank < source_rank;
    }
    // It was handed in to be played, and is not just left over from a build.
    let is_meant = has_a_bots_name(&built.entry) || file_name(&built.entry) == "a.out" || is_namesake(built, source);
    built.role == Role::Main
        && built_rank.tier <= source_rank.tier
        && (built_rank.tier < source_rank.tier || (is_meant && source.project.is_none() && !is_output(&built.entry)))
}

fn is_namesake(one: &Recipe, other: &Recipe) -> bool {
    stem_and_extension(&one.entry).0 == stem_and_extension(&other.entry).0
}

/// Lower is likelier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    tier: Tier,
    /// The name's place among the conventions.
    name: usize,
    depth: usize,
    /// Weak signs that it is not the bot.
    doubts: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Program,
    /// A program that is named as something else than a bot, or a script that may be none.
    Doubtful,
    /// A part of a program, a test or a chore.
    Unlikely,
}

impl Rank {
    fn of(recipe: &Recipe, files: &Files, kit: &Kit) -> Self {
        let (path, stem) = (&recipe.entry, stem_words(&recipe.entry));
        let is_games = stem.concat() == words(&kit.game).concat() + "bot";
        let conventional = CONVENTIONAL.iter().position(|name| *name == stem_and_extension(path).0);
        let is_main = recipe.role != Role::Part && recipe.role != Role::Statements;
        // The name that many contests ask for counts as `bot`, unless that file is only a module of the program.
        let is_mine = stem.concat() == "mybot" && is_main && !recipe.is_imported && recipe.form() != Form::Built;
        let conventional =
            if is_games { Some(0) } else { conventional.or(is_mine.then_some(1)).map(|place| place + 1) };
        let is_kits_own = kit.files.iter().any(|file| files.get(path) == Some(&file.bytes));
        let name = match conventional {
            // The kit's bot, left as it came beside the one that the student wrote.
            _ if is_kits_own => 22,
            Some(place) if is_main => 2 * place + usize::from(is_mine),
            // A conventional name that lacks a main still beats other names, but not another conventional one.
            Some(_) => 20,
            None if says_bot(&stem) => 21,
            None => 23,
        };
        let tier = match recipe.role {
            _ if is_test(path) || is_chore(path) => Tier::Unlikely,
            Role::Part => Tier::Unlikely,
            Role::Statements if conventional.is_none() && recipe.is_imported => Tier::Unlikely,
            Role::Statements if conventional.is_none() => Tier::Doubtful,
            _ if is_side_program(path) => Tier::Doubtful,
            _ => Tier::Program,
        };
        let is_copy = stem.iter().any(|word| ["example", "sample", "starter", "copy", "old"].contains(&word.as_str()));
        let signs = [!is_main, recipe.is_imported, recipe.is_imported, is_copy, !says_bot(&words(folder_of(path)))];
        Self { tier, name, depth: path.matches('/').count(), doubts: signs.into_iter().filter(|&sign| sign).count() }
    }
}

/// The words of a name in lower case, however they are joined: `my_bot2`, `my-bot` or `MyBot`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((previous.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.push(letter);
    }
    spaced.to_lowercase().split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).map(String::from).collect()
}

pub fn stem_words(path: &str) -> Vec<String> {
    words(file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem))
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    folder_of(path).split_terminator('/')
}

/// `mybot` counts, and `bottom` does not.
fn says_bot(words: &[String]) -> bool {
    words.iter().any(|word| word.ends_with("bot") || word.ends_with("botv"))
}

pub fn has_a_bots_name(path: &str) -> bool {
    says_bot(&stem_words(path)) || CONVENTIONAL.contains(&stem_and_extension(path).0.as_str())
}

/// `tests/`, `tester.py` and `OwlTest.java` are, and `ShortestPath.java` is not.
pub fn is_test(path: &str) -> bool {
    let is_so = |words: Vec<String>| {
        words.first().is_some_and(|first| first.starts_with("test"))
            || words.last().is_some_and(|last| ["test", "tests", "tester"].contains(&last.as_str()))
    };
    folders(path).map(words).chain([stem_words(path)]).any(is_so)
}

fn is_chore(path: &str) -> bool {
    let names = folders(path).filter(|folder| *folder != "build").map(words).chain([stem_words(path)]);
    names.into_iter().any(|words| words.first().is_some_and(|first| CHORES.contains(&first.as_str())))
        || folders(path).any(|folder| ["node_modules", "vendor", "site-packages"].contains(&folder))
}

fn is_side_program(path: &str) -> bool {
    let stem = stem_words(path);
    !says_bot(&stem) && words(folder_of(path)).iter().chain(&stem).any(|word| SIDE_PROGRAMS.contains(&word.as_str()))
}

/// Whether a file is named as a test, or as a part of another program than the bot.
pub fn is_aside(path: &str) -> bool {
    is_test(path) || words(folder_of(path)).iter().any(|word| SIDE_PROGRAMS.contains(&word.as_str()))
}

/// Whether a file lies where builds put theirs.
pub fn is_output(path: &str) -> bool {
    folders(path).any(|folder| words(folder).first().is_some_and(|first| OUTPUT_FOLDERS.contains(&first.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;

    const C: &str = "int main(void) {}";
    const PY: &str = "if __name__ == '__main__': pass";
    const ELF: &str = "\x7fELF";

    fn entries(files: &[(&str, &str)]) -> Result<String> {
        let files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect();
        let kit = Kit { game: "battleship".into(), ..Kit::default() };
        Ok(find(&files, None, &kit)?.into_iter().map(|recipe| recipe.entry).collect::<Vec<_>>().join(" "))
    }

    #[track_caller]
    fn hold(cases: &[(&[(&str, &str)], &str)]) {
        cases.iter().for_each(|(files, expected)| assert_eq!(entries(files).unwrap(), *expected, "{files:?}"));
    }

    #[test]
    fn convention_beats_helpers_tests_build_scripts_and_engines() {
        hold(&[
            (&[("Battleship_Bot.PY", PY), ("main.py", PY), ("util.py", "")], "Battleship_Bot.PY"),
            (&[("owl.py", PY), ("test_owl.py", PY), ("tester.py", PY), ("grid.py", ""), ("build.sh", "")], "owl.py"),
            (&[("main.py", PY), ("bot.py", "class Bot: pass")], "main.py"),
            (&[("src/owl.c", C), ("src/bot.c", "int aim(void);")], "src/owl.c"),
            (&[("owl.py", PY), ("rules.py", PY), ("engine/main.py", PY)], "owl.py"),
            (&[("my_bot.py", "print(1)"), ("rules.py", PY)], "my_bot.py"),
            (&[("runner.py", "import my_bot, sys; sys.argv"), ("my_bot.py", "class Bot: pass")], "runner.py"),
            (&[("owl.py", "import sys, grid; sys.argv"), ("grid.py", PY)], "owl.py"),
            (&[("my_bot.py", PY), ("random_bot.py", PY), ("game/main.py", PY)], "my_bot.py"),
            (&[("my_bot.py", PY), ("main.py", "import my_bot, sys; sys.argv")], "main.py"),
            (&[("src/owl.c", C), ("run_game.sh", "")], "src/owl.c"),
            (&[("testbot.c", C), ("grid.c", "")], "testbot.c"),
        ]);
    }

    #[test]
    fn no_word_counts_in_a_comment_or_inside_another() {
        hold(&[
            (&[("owl.c", C), ("bot.c", "/* see main (there) */ char *s = \" main(\";")], "owl.c"),
            (&[("owl.c", C), ("bot.c", "#ifdef SELF_TEST\nint main() {}\n#endif")], "owl.c"),
            (&[("owl.py", PY), ("aid.py", "# reads argv\n'''or stdin'''")], "owl.py"),
            (&[("mybot.py", PY), ("bottom.py", PY)], "mybot.py"),
            (&[("makeshift.py", PY), ("z/contest.py", PY)], "makeshift.py"),
            (&[("Program.cs", "using System;\nConsole.Write(1);"), ("Bot.cs", "using X;\nclass Bot {}")], "Program.cs"),
        ]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_executable_comes_first_only_if_it_was_meant_to_play() {
        hold(&[
            (&[("a.out", ELF), ("owl.c", C)], "a.out owl.c"),
            (&[("bot.exe", "MZ"), ("owl.c", C)], "owl.c bot.exe"),
            (&[("halite", ELF), ("owl.c", C)], "owl.c halite"),
            (&[("engine", ELF), ("owl.c", C)], "owl.c"),
            (&[("cmake-build-debug/bot", ELF), ("owl.c", C)], "owl.c cmake-build-debug/bot"),
            (&[("bot", ELF), ("owl.c", C), ("Makefile", "")], "Makefile owl.c bot"),
            (&[("bot", ELF), ("referee.c", C)], "bot referee.c"),
        ]);
    }

    #[test]
    fn a_project_settles_which_of_its_programs_is_meant() {
        let (js, rust) = ("process.argv", "fn main() {}");
        let cargo = "[package]\nname = 'a'\ndefault-run = 'owl'";
        hold(&[
            (&[("a.c", C), ("b.c", C), ("Makefile", "")], "Makefile"),
            (&[("bot.py", PY), ("viz/a.c", C), ("viz/Makefile", "")], "bot.py"),
            (&[("index.js", js), ("a/b.js", ""), ("package.json", r#"{"scripts": {"start": "node a/b"}}"#)], "a/b.js"),
            (&[("lib.js", ""), ("owl.js", js), ("package.json", r#"{"main": "lib.js"}"#)], "owl.js"),
            (&[("src/main.rs", rust), ("src/bin/owl.rs", rust), ("Cargo.toml", cargo)], "src/bin/owl.rs"),
        ]);
    }

    #[test]
    fn equal_candidates_are_named() {
        let error = entries(&[("alpha.py", PY), ("beta.py", PY)]).unwrap_err();
        assert!(error.cause().contains("alpha.py, beta.py"), "{error}");
    }
}
