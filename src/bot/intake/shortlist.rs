//! Narrowing the files that could be a submission's entry point down to a shortlist.
//!
//! The [`rules`] drop only what is certainly not the bot. If several candidates are left, `choice`
//! tries them in the sandbox, in the order of [`rules::PREFERENCES`].

use std::collections::HashSet;

use super::pool::{CandidatePool, depth, is_called_bot};
use super::{rules, unbuildable};
use crate::bot::files::{Files, names};
use crate::bot::submission::kit::Kit;
use crate::bot::toolchain;
use crate::bot::toolchain::interface::EntryForm;
use crate::bot::toolchain::recipe::{EntryRole, Recipe};
use crate::error::{Error, Rejection, Result};
use crate::text;

#[derive(Default)]
pub struct Shortlist {
    /// Groups of equally likely candidates, likeliest first.
    pub groups: Vec<Vec<BotCandidate>>,
    /// Executables and jars that may play if the chosen source cannot be built.
    pub leftovers: Vec<BotCandidate>,
    /// The language that most of the submission is written in, if Botbout cannot build that.
    pub unbuildable: Option<&'static str>,
}

/// One program.
pub struct BotCandidate {
    pub name: String,
    /// The ways to build it, in the order in which to try them: its project's build, then its file
    /// on its own.
    pub recipes: Vec<Recipe>,
}

impl Shortlist {
    /// The programs among `files`, or just the one whose entry point is `named`.
    pub fn of(files: &Files, named: Option<&str>, kit: &Kit) -> Result<Self> {
        let mut pool = CandidatePool::of(files, kit);
        if let Some(named) = named {
            return named_candidate(&pool, named).map(Self::only);
        }

        let mut unbuildable = unbuildable::main_language(files, &pool.candidates);
        if unbuildable.is_some() {
            pool.candidates = pool.matching(|it| !pool.is_unchanged_kit(it));
        }
        if pool.candidates.is_empty() {
            return Err(unbuildable.map_or_else(|| no_program(files), unbuildable::refusal));
        }

        let built = pool.matching(|it| it.form() == EntryForm::Built && it.has_main());
        for rule in rules::RULES {
            rule(&mut pool);
        }

        // Beside a clearly named bot, source in another language is only the student's tooling.
        let is_named_bot = |it: &Recipe| {
            it.role != EntryRole::Part && (pool.is_games_bot(it) || is_called_bot(it))
        };
        if pool.candidates.iter().any(is_named_bot) {
            unbuildable = None;
        }

        let is_leftover =
            |it: &Recipe| !pool.candidates.contains(it) && !names::is_tooling(&it.entry);
        let leftovers = built
            .into_iter()
            .filter(is_leftover)
            .map(BotCandidate::from);
        Ok(Self {
            groups: ranked_groups(&pool),
            leftovers: leftovers.collect(),
            unbuildable,
        })
    }

    pub fn only(candidate: BotCandidate) -> Self {
        Self {
            groups: vec![vec![candidate]],
            ..Self::default()
        }
    }

    pub fn candidates(&self) -> impl Iterator<Item = &BotCandidate> {
        self.groups.iter().flatten()
    }

    pub fn likeliest(&self) -> Option<&Recipe> {
        self.candidates().next()?.recipes.first()
    }
}

impl From<Recipe> for BotCandidate {
    fn from(recipe: Recipe) -> Self {
        Self {
            name: recipe.entry.clone(),
            recipes: vec![recipe],
        }
    }
}

/// The candidate that `entry` in a `bot.toml` or a `[[bot]]` table names.
fn named_candidate(pool: &CandidatePool<'_>, named: &str) -> Result<BotCandidate> {
    let from_root = |path: &str| format!("/{}", path.replace('\\', "/").to_lowercase());
    let wanted = from_root(named);
    // The name may include wrapper folders that were removed, or the file may have been moved into
    // a folder.
    let wrapped = pool.matching(|it| wanted.ends_with(&from_root(&it.entry)));
    let moved = pool.matching(|it| from_root(&it.entry).ends_with(&wanted));
    let only_moved = moved.first().filter(|_| moved.len() == 1);
    let Some(found) = wrapped
        .iter()
        .max_by_key(|it| it.entry.len())
        .or(only_moved)
    else {
        let known = pool.candidates.iter().map(|it| &it.entry);
        return Err(match unbuildable::language_of(named) {
            Some(language) => unbuildable::refusal(language),
            None => {
                Error::unknown("entry point", named, known).rejecting(Rejection::UnknownEntryPoint)
            }
        });
    };

    // If the project has another program, its build might make that one instead.
    let is_rival =
        |it: &Recipe| it != found && it.role == EntryRole::Main && it.shares_project(found);
    let mut candidate = BotCandidate::from(found.clone());
    if let Some(project) = pool.project_of(found)
        && !pool.candidates.iter().any(is_rival)
    {
        candidate.recipes.insert(0, project.clone());
    }
    Ok(candidate)
}

/// The candidates in the order of [`rules::PREFERENCES`], and then nearest the top first.
fn ranked_groups(pool: &CandidatePool<'_>) -> Vec<Vec<BotCandidate>> {
    let rank = |it: &Recipe| {
        let unmet = rules::PREFERENCES.map(|is_preferred| !is_preferred(pool, it));
        (unmet, depth(it), !names::is_in_a_bots_folder(&it.entry))
    };
    let mut sorted = Vec::from_iter(pool.candidates.iter().map(|it| (rank(it), it)));
    sorted.sort();

    let mut seen_projects = HashSet::new();
    let mut groups = Vec::new();
    for equals in sorted.chunk_by(|a, b| a.0 == b.0) {
        let mut group = Vec::new();
        for &(_, recipe) in equals {
            let Some(project) = pool.project_of(recipe) else {
                group.push(recipe.clone().into());
                continue;
            };
            // The programs of one project are one candidate, since one build makes them.
            if !seen_projects.insert(&project.entry) {
                continue;
            }
            let mut candidate = BotCandidate::from(project.clone());
            let in_project = equals.iter().filter(|(_, it)| it.shares_project(recipe));
            if in_project.count() == 1 {
                candidate.recipes.push(recipe.clone());
            }
            group.push(candidate);
        }
        if !group.is_empty() {
            groups.push(group);
        }
    }
    groups
}

fn no_program(files: &Files) -> Error {
    let held = match files.paths().next() {
        None => "it is empty".into(),
        Some(_) => format!("it holds only {}", text::list(files.paths(), 5)),
    };
    let titles = text::list(toolchain::samples().iter().map(|sample| sample.title), 20);
    Error::input(format!("no program was found: {held}"))
        .rejecting(Rejection::NoProgram)
        .remedy(format!(
            "submit source code ({titles}), a jar or an executable, or say how to `run` it in a \
             bot.toml"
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
        let names = |group: &[BotCandidate]| {
            Vec::from_iter(group.iter().map(|it| it.name.as_str())).join("=")
        };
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
    fn assert_shortlists(cases: &[(&[(&str, &str)], &str)]) {
        for (files, expected) in cases {
            assert_eq!(shortlist(files), *expected, "{files:?}");
        }
    }

    #[test]
    fn the_rules_leave_no_doubt_about_a_conventional_submission() {
        assert_shortlists(&[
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
        assert_shortlists(&[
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
        assert_shortlists(&[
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
        assert_shortlists(&[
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
        assert_shortlists(&[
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
