//! Narrowing the files that could be a submission's entry point down to a shortlist, by a few named rules.
//!
//! A rule only drops what is certainly not the bot. If more than one candidate is left, `choice` tries them in the
//! sandbox, in the order of [`PREFERENCES`].

use std::collections::HashSet;

use super::files::{Files, file_name, stem_and_extension};
use super::recipe::{Recipe, Role};
use super::toolchain::{self, Form, folder_of};
use super::{Kit, names, unbuildable};
use crate::error::{Error, Result};
use crate::text;

/// Applied in this order. A rule that would leave no candidate is skipped.
const RULES: [fn(&mut Field<'_>); 7] = [
    drop_what_is_no_program,
    drop_spare_copies,
    drop_build_leftovers,
    drop_the_unchanged_kit_beside_another_bot,
    keep_the_bot_named_after_the_game,
    keep_the_program_that_a_project_declares,
    keep_the_topmost_file_called_bot,
];

/// What makes a candidate likelier to be the bot, strongest first.
const PREFERENCES: [fn(&Field<'_>, &Recipe) -> bool; 14] = [
    |field, it| !field.is_unchanged_kit(it),
    |_, it| !names::is_side_program(&it.entry),
    |_, it| is_called(it, "run") && it.has_main(),
    |field, it| field.is_built_to_play(it),
    |_, it| it.role == Role::Declared,
    |_, it| is_called(it, "bot") && it.has_main(),
    |_, it| is_called(it, "mybot") && it.has_main() && !it.is_imported,
    |_, it| (is_called(it, "main") || is_called(it, "index")) && it.has_main(),
    |_, it| names::has_a_bots_name(&it.entry) && (it.has_main() || !it.is_imported),
    |_, it| !names::is_chore(&it.entry),
    |_, it| it.form() != Form::Built,
    |_, it| it.has_main(),
    |_, it| !it.is_imported,
    |_, it| !names::is_spare_copy(&it.entry),
];

#[derive(Default)]
pub struct Shortlist {
    /// Groups of equally likely candidates, likeliest first.
    pub groups: Vec<Vec<Candidate>>,
    /// Executables and jars that may play if the chosen source cannot be built.
    pub leftovers: Vec<Candidate>,
    /// The language that most of the submission is written in, if Botbout cannot build that.
    pub unbuildable: Option<&'static str>,
}

/// One program.
pub struct Candidate {
    pub name: String,
    /// The ways to build it, in the order in which to try them: its project's build, then its file on its own.
    pub recipes: Vec<Recipe>,
}

/// The candidates that the rules have left so far.
struct Field<'a> {
    files: &'a Files,
    kit: &'a Kit,
    candidates: Vec<Recipe>,
    /// The source files of the submission's compiled programs.
    compiled: Vec<Recipe>,
    /// The builds that are described by a file such as a Makefile.
    projects: Vec<Recipe>,
}

impl Shortlist {
    /// The programs among `files`, or just the one whose entry point is `named`.
    pub fn of(files: &Files, named: Option<&str>, kit: &Kit) -> Result<Self> {
        let mut field = Field::of(files, kit);
        if let Some(named) = named {
            return field.named(named).map(Self::only);
        }
        let mut unbuildable = unbuildable::main_language(files, &field.candidates);
        if unbuildable.is_some() {
            field.candidates = field
                .candidates
                .iter()
                .filter(|it| !field.is_unchanged_kit(it))
                .cloned()
                .collect();
        }
        if field.candidates.is_empty() {
            return Err(unbuildable.map_or_else(|| no_program(files), unbuildable::refusal));
        }
        let built = Vec::from_iter(
            field
                .candidates
                .iter()
                .filter(|it| it.form() == Form::Built && it.has_main())
                .cloned(),
        );
        for rule in RULES {
            rule(&mut field);
        }
        // Then the source in another language is only the student's tooling.
        if field
            .candidates
            .iter()
            .any(|it| it.role != Role::Part && (field.is_games_bot(it) || is_called_bot(it)))
        {
            unbuildable = None;
        }
        let is_leftover =
            |it: &Recipe| !field.candidates.contains(it) && !names::is_chore(&it.entry);
        let leftovers = built
            .into_iter()
            .filter(is_leftover)
            .map(Candidate::from)
            .collect();
        Ok(Self {
            groups: field.groups(),
            leftovers,
            unbuildable,
        })
    }

    pub fn only(candidate: Candidate) -> Self {
        Self {
            groups: vec![vec![candidate]],
            ..Self::default()
        }
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.groups.iter().flatten()
    }

    pub fn likeliest(&self) -> Option<&Recipe> {
        self.candidates().next()?.recipes.first()
    }
}

impl From<Recipe> for Candidate {
    fn from(recipe: Recipe) -> Self {
        Self {
            name: recipe.entry.clone(),
            recipes: vec![recipe],
        }
    }
}

/// Modules, files without a `main`, tests, build scripts, tools' settings, and executables for another system.
fn drop_what_is_no_program(field: &mut Field<'_>) {
    field.keep(|_, it| match it.role {
        Role::Declared => true,
        Role::Main | Role::Statements => !names::is_chore(&it.entry),
        Role::Part | Role::Foreign | Role::Project => false,
    });
}

/// What lies in a folder such as `old/`, `examples/` or `opponents/`.
fn drop_spare_copies(field: &mut Field<'_>) {
    field.keep(|_, it| !names::is_spare_copy(folder_of(&it.entry)));
}

/// An executable or a jar that was made on the way, and may be older than the source beside it.
fn drop_build_leftovers(field: &mut Field<'_>) {
    field.keep(|field, it| {
        let has_project = field.compiled.iter().any(|source| source.project.is_some());
        let has_source = !field.compiled.is_empty();
        it.form() != Form::Built || !(has_project || (has_source && names::is_output(&it.entry)))
    });
}

fn drop_the_unchanged_kit_beside_another_bot(field: &mut Field<'_>) {
    let is_own_bot = |it: &Recipe| names::has_a_bots_name(&it.entry) && !field.is_unchanged_kit(it);
    if field.candidates.iter().any(is_own_bot) {
        field.keep(|field, it| !field.is_unchanged_kit(it));
    }
}

/// `battleship_bot.py` or `BattleshipBot.java`, and of several the one nearest the top.
fn keep_the_bot_named_after_the_game(field: &mut Field<'_>) {
    let is_own_bot =
        |field: &Field<'_>, it: &Recipe| field.is_games_bot(it) && !field.is_unchanged_kit(it);
    let top = field
        .candidates
        .iter()
        .filter(|it| is_own_bot(field, it))
        .map(depth)
        .min();
    field.keep(|field, it| is_own_bot(field, it) && Some(depth(it)) == top);
}

/// A `package.json`, `Cargo.toml`, `pom.xml` or the like overrules the other programs of its project.
fn keep_the_program_that_a_project_declares(field: &mut Field<'_>) {
    let declared = Vec::from_iter(
        field
            .candidates
            .iter()
            .filter(|it| it.role == Role::Declared)
            .cloned(),
    );
    field.keep(|_, it| {
        it.role == Role::Declared || !declared.iter().any(|other| other.shares_project(it))
    });
}

/// If no program lies nearer the top than a `bot` or `my_bot`, only what might start that one stays beside it.
fn keep_the_topmost_file_called_bot(field: &mut Field<'_>) {
    let top = field.candidates.iter().map(depth).min();
    let bots = field
        .candidates
        .iter()
        .filter(|it| is_called_bot(it) && Some(depth(it)) == top);
    let folders: HashSet<String> = bots.map(|it| folder_of(&it.entry).into()).collect();
    field.keep(|field, it| {
        let might_start_it = ["run", "main", "index"]
            .iter()
            .any(|name| is_called(it, name));
        let is_preferred = is_called_bot(it) || might_start_it || field.is_built_to_play(it);
        let is_beside = folders.contains(folder_of(&it.entry));
        (is_beside && is_preferred) || (!folders.is_empty() && it.role == Role::Declared)
    });
}

impl<'a> Field<'a> {
    fn of(files: &'a Files, kit: &'a Kit) -> Self {
        let mut field = Self {
            files,
            kit,
            candidates: Vec::new(),
            compiled: Vec::new(),
            projects: Vec::new(),
        };
        let mut seen = HashSet::new();
        for recipe in toolchain::all().flat_map(|toolchain| toolchain.recognise(files)) {
            if recipe.role == Role::Project {
                field.projects.push(recipe);
            } else if !kit.supplies(file_name(&recipe.entry)) && seen.insert(recipe.entry.clone()) {
                field.candidates.push(recipe);
            }
        }
        let is_bots_source = |it: &&Recipe| {
            it.form() == Form::Compiled
                && it.has_main()
                && !names::is_chore(&it.entry)
                && !names::is_side_program(&it.entry)
        };
        field.compiled = field
            .candidates
            .iter()
            .filter(is_bots_source)
            .cloned()
            .collect();
        field
    }

    /// Drops the candidates that are not wanted, unless that is all of them.
    fn keep(&mut self, is_wanted: impl Fn(&Self, &Recipe) -> bool) {
        let wanted = Vec::from_iter(
            self.candidates
                .iter()
                .filter(|it| is_wanted(self, it))
                .cloned(),
        );
        if !wanted.is_empty() {
            self.candidates = wanted;
        }
    }

    /// The candidate that `entry` in a `bot.toml` or a `[[bot]]` table names.
    fn named(&self, named: &str) -> Result<Candidate> {
        let from_root = |path: &str| format!("/{}", path.replace('\\', "/").to_lowercase());
        let wanted = from_root(named);
        // The name may include the wrapper folders that were taken off, or the file may have been moved into a folder.
        let wrapped = self
            .candidates
            .iter()
            .filter(|it| wanted.ends_with(&from_root(&it.entry)));
        let moved = Vec::from_iter(
            self.candidates
                .iter()
                .filter(|it| from_root(&it.entry).ends_with(&wanted)),
        );
        let only_moved = moved.first().copied().filter(|_| moved.len() == 1);
        let Some(found) = wrapped.max_by_key(|it| it.entry.len()).or(only_moved) else {
            let unknown = || {
                Error::unknown(
                    "entry point",
                    named,
                    self.candidates.iter().map(|it| &it.entry),
                )
            };
            return Err(unbuildable::language_of(named).map_or_else(unknown, unbuildable::refusal));
        };
        // A project's build could make another program than the one that was named, if it has another.
        let has_rival = self
            .candidates
            .iter()
            .any(|it| it != found && it.role == Role::Main && it.shares_project(found));
        let project = self.project_of(found).filter(|_| !has_rival);
        Ok(Candidate {
            name: found.entry.clone(),
            recipes: project.into_iter().chain([found]).cloned().collect(),
        })
    }

    /// The candidates in the order of [`PREFERENCES`], and then nearest the top first.
    fn groups(&self) -> Vec<Vec<Candidate>> {
        let unlikeliness = |it: &Recipe| {
            let lacks = PREFERENCES.map(|is_preferred| !is_preferred(self, it));
            (lacks, depth(it), !names::is_in_a_bots_folder(&it.entry))
        };
        let mut sorted = Vec::from_iter(self.candidates.iter().map(|it| (unlikeliness(it), it)));
        sorted.sort();
        let mut built_projects = HashSet::new();
        let mut groups = Vec::new();
        for equals in sorted.chunk_by(|a, b| a.0 == b.0) {
            let mut group = Vec::new();
            for &(_, recipe) in equals {
                match self.project_of(recipe) {
                    None => group.push(recipe.clone().into()),
                    // The programs of one project are one candidate, since one build makes them.
                    Some(project) if built_projects.insert(&project.entry) => {
                        let is_alone = equals
                            .iter()
                            .filter(|(_, it)| it.shares_project(recipe))
                            .count()
                            == 1;
                        let recipes = [project]
                            .into_iter()
                            .chain(is_alone.then_some(recipe))
                            .cloned()
                            .collect();
                        group.push(Candidate {
                            name: project.entry.clone(),
                            recipes,
                        });
                    }
                    Some(_) => {}
                }
            }
            if !group.is_empty() {
                groups.push(group);
            }
        }
        groups
    }

    fn project_of(&self, recipe: &Recipe) -> Option<&Recipe> {
        self.projects
            .iter()
            .find(|project| project.shares_project(recipe))
    }

    fn is_unchanged_kit(&self, recipe: &Recipe) -> bool {
        self.kit
            .files
            .iter()
            .any(|file| self.files.get(&recipe.entry) == Some(&file.bytes))
    }

    /// Whether it is named after the game, and is more than a module of another program.
    fn is_games_bot(&self, recipe: &Recipe) -> bool {
        let name = names::plain(&self.kit.game) + "bot";
        is_called(recipe, &name) && (recipe.has_main() || !recipe.is_imported)
    }

    /// Whether it is an executable or a jar that was handed in to be played in place of the source beside it.
    fn is_built_to_play(&self, recipe: &Recipe) -> bool {
        if recipe.form() != Form::Built || self.compiled.is_empty() {
            return false;
        }
        let is_namesake = |source: &Recipe| {
            stem_and_extension(&source.entry).0 == stem_and_extension(&recipe.entry).0
        };
        names::has_a_bots_name(&recipe.entry)
            || file_name(&recipe.entry) == "a.out"
            || self.compiled.iter().any(is_namesake)
    }
}

/// Whether its file has this name, in any letter case and however its words are joined.
fn is_called(recipe: &Recipe, name: &str) -> bool {
    names::plain(&stem_and_extension(&recipe.entry).0) == name
}

fn is_called_bot(recipe: &Recipe) -> bool {
    (is_called(recipe, "bot") || is_called(recipe, "mybot")) && !recipe.is_imported
}

fn depth(recipe: &Recipe) -> usize {
    recipe.entry.matches('/').count()
}

fn no_program(files: &Files) -> Error {
    let held = match files.paths().next() {
        None => "it is empty".into(),
        Some(_) => format!("it holds only {}", text::list(files.paths(), 5)),
    };
    let titles = text::list(
        toolchain::all().filter_map(|it| Some(it.probe().sample?.title)),
        20,
    );
    Error::input(format!("no program was found: {held}")).remedy(format!(
        "hand in source ({titles}), a jar or an executable, or say how to `run` it in a bot.toml"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    const C: &str = "int main(void) {}";
    const PY: &str = "if __name__ == '__main__': pass";
    const ELF: &str = "\x7fELF";

    /// The shortlist in the order of trial, with `=` between equals and its leftovers in brackets.
    fn shortlist(files: &[(&str, &str)]) -> String {
        let files = files
            .iter()
            .map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()))
            .collect();
        let kit = Kit {
            game: "battleship".into(),
            ..Kit::default()
        };
        let list = Shortlist::of(&files, None, &kit).unwrap();
        let names =
            |group: &[Candidate]| Vec::from_iter(group.iter().map(|it| it.name.as_str())).join("=");
        let leftovers = list.leftovers.iter().map(|it| format!("({})", it.name));
        Vec::from_iter(
            list.groups
                .iter()
                .map(|group| names(group))
                .chain(leftovers),
        )
        .join(" ")
    }

    #[track_caller]
    fn hold(cases: &[(&[(&str, &str)], &str)]) {
        for (files, expected) in cases {
            assert_eq!(shortlist(files), *expected, "{files:?}");
        }
    }

    #[test]
    fn the_rules_leave_no_doubt_about_a_conventional_submission() {
        hold(&[
            (
                &[
                    ("Battleship_Bot.PY", PY),
                    ("main.py", PY),
                    ("v1/battleship_bot.py", PY),
                ],
                "Battleship_Bot.PY",
            ),
            (
                &[
                    ("owl.py", PY),
                    ("test_owl.py", PY),
                    ("tester.py", PY),
                    ("grid.py", ""),
                    ("build.sh", ""),
                ],
                "owl.py",
            ),
            (
                &[("main.py", PY), ("bot.py", "class Bot:\n    pass")],
                "main.py",
            ),
            (
                &[("src/owl.c", C), ("src/bot.c", "int aim(void);")],
                "src/owl.c",
            ),
            (
                &[
                    ("my_bot.py", "print(1)"),
                    ("rules.py", PY),
                    ("misc/calibrator.py", PY),
                ],
                "my_bot.py",
            ),
            (
                &[
                    ("runner.py", "import my_bot, sys; sys.argv"),
                    ("my_bot.py", "class Bot: pass"),
                ],
                "runner.py",
            ),
            (
                &[
                    ("MyBot.py", PY),
                    ("MyBot2.py", PY),
                    ("game/main.py", PY),
                    ("v1/MyBot.py", PY),
                ],
                "MyBot.py",
            ),
            (
                &[("bot/MyBot.c", C), ("misc_scripts/run.py", PY)],
                "bot/MyBot.c",
            ),
            (
                &[
                    ("owl.js", ""),
                    ("jest.config.js", ""),
                    (".eslintrc.js", ""),
                    ("old/bot.js", ""),
                ],
                "owl.js",
            ),
        ]);
    }

    #[test]
    fn what_is_in_doubt_is_tried_likeliest_first() {
        hold(&[
            (
                &[("owl.py", PY), ("rules.py", PY), ("engine/main.py", PY)],
                "owl.py engine/main.py rules.py",
            ),
            (
                &[("owl.py", "import sys, grid; sys.argv"), ("grid.py", PY)],
                "owl.py grid.py",
            ),
            (
                &[
                    ("my_bot.py", PY),
                    ("main.py", "import my_bot, sys; sys.argv"),
                ],
                "main.py my_bot.py",
            ),
            (
                &[("bot.py", PY), ("run.sh", ""), ("plot.py", PY)],
                "run.sh bot.py",
            ),
            (
                &[("src/owl.c", C), ("run_game.sh", "")],
                "src/owl.c run_game.sh",
            ),
            (&[("testbot.c", C), ("grid.c", "")], "testbot.c grid.c"),
            (&[("alpha.py", PY), ("beta.py", PY)], "alpha.py=beta.py"),
        ]);
    }

    #[test]
    fn no_word_counts_in_a_comment_or_inside_another() {
        hold(&[
            (
                &[
                    ("owl.c", C),
                    ("bot.c", "/* see main (there) */ char *s = \" main(\";"),
                ],
                "owl.c",
            ),
            (
                &[
                    ("owl.c", C),
                    ("bot.c", "#ifdef SELF_TEST\nint main() {}\n#endif"),
                ],
                "owl.c",
            ),
            (
                &[("owl.py", PY), ("aid.py", "# reads argv\n'''or stdin'''")],
                "owl.py",
            ),
            (
                &[("owlbot.py", PY), ("bottom.py", PY)],
                "owlbot.py bottom.py",
            ),
            (
                &[("makeshift.py", PY), ("z/contest.py", PY)],
                "makeshift.py z/contest.py",
            ),
            (
                &[
                    ("Program.cs", "using System;\nConsole.Write(1);"),
                    ("Bot.cs", "using X;\nclass Bot {}"),
                ],
                "Program.cs",
            ),
        ]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_executable_comes_first_only_if_it_was_meant_to_play() {
        hold(&[
            (&[("a.out", ELF), ("owl.c", C)], "a.out owl.c"),
            (&[("bot.exe", "MZ"), ("owl.c", C)], "owl.c"),
            (&[("halite", ELF), ("owl.c", C)], "owl.c halite"),
            (
                &[("cmake-build-debug/bot", ELF), ("owl.c", C)],
                "owl.c (cmake-build-debug/bot)",
            ),
            (
                &[("bot", ELF), ("owl.c", C), ("Makefile", "")],
                "Makefile (bot)",
            ),
            (&[("bot", ELF), ("referee.c", C)], "bot"),
        ]);
    }

    #[test]
    fn a_project_settles_which_of_its_programs_is_meant() {
        let js = "process.argv";
        let rust = "fn main() {}";
        let cargo = "[package]\nname = 'a'\ndefault-run = 'owl'";
        hold(&[
            (&[("a.c", C), ("b.c", C), ("Makefile", "")], "Makefile"),
            (
                &[("bot.py", PY), ("viz/a.c", C), ("viz/Makefile", "")],
                "bot.py",
            ),
            (
                &[
                    ("index.js", js),
                    ("a/b.js", ""),
                    ("package.json", r#"{"scripts": {"start": "node a/b"}}"#),
                ],
                "a/b.js",
            ),
            (
                &[
                    ("lib.js", ""),
                    ("owl.js", js),
                    ("package.json", r#"{"main": "lib.js"}"#),
                ],
                "owl.js lib.js",
            ),
            (
                &[
                    ("src/main.rs", rust),
                    ("src/bin/owl.rs", rust),
                    ("Cargo.toml", cargo),
                ],
                "src/bin/owl.rs",
            ),
        ]);
    }
}
