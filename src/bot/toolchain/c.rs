//! C and C++.

use std::borrow::Cow;
use std::collections::HashSet;

use super::executable::{built_executable, compiled_by, with_libraries};
use super::interface::{SampleBot, StartCheck, Toolchain};
use super::make;
use super::plan::BuildPlan;
use super::recipe::{EntryRole, Recipe};
use super::sources::sources;
use super::tokens::{self, Tokens};
use crate::bot::build::Build;
use crate::bot::files::paths::{extension_of, file_name, folder_of};
use crate::bot::files::{Files, names};
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::BotRunner;
use crate::bot::runtime::tools::{CC, CPP_STANDARD, CXX};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, Start};

pub struct CFamily {
    language: Language,
    extensions: &'static [&'static str],
}

pub const C: CFamily = CFamily {
    language: Language::C,
    extensions: &["c"],
};
pub const CPP: CFamily = CFamily {
    language: Language::Cpp,
    extensions: &["cpp", "cc", "cxx", "c++"],
};

impl Toolchain for CFamily {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, Cow<'_, str>)| {
            Recipe::new(self.language, path, EntryRole::main_if(has_main(&text)))
                .within(make::project_of(files, path))
        };
        let mut recipes: Vec<Recipe> = sources(files, self.extensions).map(recipe).collect();
        let projects: HashSet<String> = recipes
            .iter()
            .filter_map(|recipe| recipe.project.clone())
            .collect();
        for project in projects {
            let recipe = Recipe::new(self.language, &project, EntryRole::Project);
            recipes.push(recipe.within(Some(project)));
        }
        recipes
    }

    fn build(
        &self,
        _: &BotRunner,
        recipe: &Recipe,
        mut plain: BuildPlan,
    ) -> Result<Vec<BuildPlan>> {
        if recipe.role == EntryRole::Project {
            let builds = make::builds(&plain.sources, &recipe.entry);
            plain.manifest.language = Language::Native;
            plain.manifest.entry = String::new();
            return Ok(builds.into_iter().map(|build| plain.with(build)).collect());
        }
        let everything = self.command(recipe, &plain.sources, &|_| true);
        // Old versions and tests in the submission may clash with the program, or need missing
        // libraries.
        let is_near =
            |path: &str| path.starts_with(folder_of(&recipe.entry)) && !names::is_unrelated(path);
        let mut builds = vec![everything, self.command(recipe, &plain.sources, &is_near)];
        builds.dedup_by_key(|build| build.command());
        Ok(builds.into_iter().map(|build| plain.with(build)).collect())
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        Ok(with_libraries(runner, built_executable(bot)))
    }

    fn buffers_a_pipe(&self, bot: &Bot) -> bool {
        !has_the_kits_loop(&built_executable(bot).argv[0])
    }

    fn checks(&self, _: &BotRunner, _: &Bot) -> Result<Vec<StartCheck>> {
        Ok(Vec::new())
    }

    fn describe(&self, manifest: &BotManifest) -> String {
        compiled_by(manifest, 2)
    }

    fn sample(&self) -> Option<SampleBot> {
        let language = self.language;
        Some(match language {
            Language::C => SampleBot {
                language,
                title: "C",
                name: "echo.c",
                source: include_str!("samples/echo.c"),
                tool: &CC,
            },
            _ => SampleBot {
                language,
                title: "C++",
                name: "echo.cpp",
                source: include_str!("samples/echo.cpp"),
                tool: &CXX,
            },
        })
    }

    fn kit(&self) -> &'static [&'static str] {
        if self.language == Language::C {
            &["c"]
        } else {
            &["cpp", "c++", "cc", "cxx", "hpp", "hh"]
        }
    }
}

impl CFamily {
    /// Compiles the entry point, with each wanted source file that is neither another program nor
    /// included by one.
    fn command(&self, recipe: &Recipe, files: &Files, is_wanted: &dyn Fn(&str) -> bool) -> Build {
        let is_c = self.language == Language::C;
        let included: HashSet<&str> = files
            .iter()
            .flat_map(|(_, bytes)| included_files(bytes))
            .collect();

        let mut words = vec!["-O2".to_owned()];
        if !is_c {
            words.push(CPP_STANDARD.into());
        }
        words.extend(["-Isrc", "-Isrc/include", "-Ikit"].map(String::from));
        // An IDE finds a header in any folder of its project.
        for (header, _) in sources(files, &["h", "hpp", "hh"]) {
            let folder = folder_of(header);
            let option = format!("-idiraftersrc/{folder}");
            let is_searched = ["", "include/"].contains(&folder) || words.contains(&option);
            if included.contains(file_name(header)) && !is_searched {
                words.push(option);
            }
        }

        words.extend(["-o", "build/bot"].map(String::from));
        for (path, text) in sources(files, &[C.extensions, self.extensions].concat()) {
            let is_part =
                || is_wanted(path) && !has_main(&text) && !included.contains(file_name(path));
            if path == recipe.entry || is_part() {
                // The language is explicit, because compilers disagree about `.C` and `.CPP`.
                let language = if extension_of(path) == "c" {
                    "-xc"
                } else {
                    "-xc++"
                };
                words.extend([language.into(), format!("src/{path}")]);
            }
        }
        words.extend(["-lm", "-pthread"].map(String::from));
        Build::by(if is_c { &CC } else { &CXX }, words)
    }
}

/// Whether an executable takes its turns through the C kit, which flushes each move. The compiler
/// keeps this message of `botbout_next_turn` only in a program that calls it.
fn has_the_kits_loop(executable: &str) -> bool {
    const MESSAGE: &[u8] = b"No state file is named, so turns are read from stdin.";
    std::fs::read(executable)
        .is_ok_and(|bytes| bytes.windows(MESSAGE.len()).any(|window| window == MESSAGE))
}

fn has_main(source: &str) -> bool {
    let code = without_unused_blocks(source);
    let tokens = Tokens::of(&code, &tokens::C);
    let defines_main =
        |it: &[&str]| it[1..] == ["main", "("] && ![".", ":", "return"].contains(&it[0]);
    tokens.0.starts_with(&["main", "("]) || tokens.0.windows(3).any(defines_main)
}

/// Removes the blocks under `#if 0`, and under `#ifdef` of a name that only a command line could
/// define.
fn without_unused_blocks(source: &str) -> String {
    let mut kept = String::new();
    let mut defined = HashSet::new();
    // For each conditional block that is open, whether its lines are compiled.
    let mut open = Vec::new();
    for line in source.lines() {
        let directive = line
            .trim_start()
            .strip_prefix('#')
            .map(|rest| Tokens::of(rest, &tokens::C).0);
        match directive.unwrap_or_default()[..] {
            ["define", name, ..] => {
                defined.insert(name);
            }
            ["ifdef", name] | ["if", "defined", name] | ["if", "defined", "(", name, ")"] => {
                open.push(name.starts_with('_') || defined.contains(name));
            }
            ["if", "0"] => open.push(false),
            ["if" | "ifdef" | "ifndef", ..] => open.push(true),
            ["else" | "elif", ..] => {
                if let Some(is_used) = open.last_mut() {
                    *is_used = true;
                }
            }
            ["endif", ..] => {
                open.pop();
            }
            _ if open.contains(&false) => {}
            _ => kept.extend([line, "\n"]),
        }
    }
    kept
}

/// The names of the files that C source includes in quotes.
fn included_files(source: &[u8]) -> impl Iterator<Item = &str> {
    let lines = source.utf8_chunks().flat_map(|chunk| chunk.valid().lines());
    lines
        .filter_map(|line| {
            line.trim_start()
                .strip_prefix("#include")?
                .split('"')
                .nth(1)
        })
        .map(file_name)
}
