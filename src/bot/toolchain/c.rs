//! C and C++.

use std::collections::HashSet;

use super::make::{self, CMAKE, MAKE};
use super::tokens::{self, Tokens};
use super::{
    Language, Plan, Probe, Toolchain, built_executable, compiled_by, folder_of, probe, sources,
};
use crate::bot::build::Build;
use crate::bot::files::{file_name, stem_and_extension};
use crate::bot::names;
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runtime::{Floor, Tool};
use crate::bot::{Bot, BotRunner, Files, Manifest};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, Start};

pub static CC: Tool = Tool {
    variable: Some("CC"),
    ..Tool::new("c", &["cc", "gcc", "clang"])
};
static CXX: Tool = Tool {
    kin: &["clang"],
    variable: Some("CXX"),
    floor: Floor::Accepts(
        &[CPP_STANDARD, "-fsyntax-only", "-xc++", "/dev/null"],
        "GCC 10 or Clang 10",
    ),
    ..Tool::new("cpp", &["c++", "g++", "clang++"])
};
const CPP_STANDARD: &str = "-std=gnu++20";

pub struct Family {
    language: Language,
    extensions: &'static [&'static str],
}

/// Has the kit leave that name to a bot which defines it.
const OWN_TIME_LEFT: &str = "-DBOTBOUT_OWN_TIME_LEFT";

pub const C: Family = Family {
    language: Language::C,
    extensions: &["c"],
};
pub const CPP: Family = Family {
    language: Language::Cpp,
    extensions: &["cpp", "cc", "cxx", "c++"],
};

impl Toolchain for Family {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, std::borrow::Cow<'_, str>)| {
            Recipe::new(self.language, path, Role::main_if(has_main(&text)))
                .within(make::project_of(files, path))
        };
        let mut recipes: Vec<Recipe> = sources(files, self.extensions).map(recipe).collect();
        let projects: HashSet<String> = recipes
            .iter()
            .filter_map(|recipe| recipe.project.clone())
            .collect();
        recipes.extend(
            projects
                .into_iter()
                .map(|it| Recipe::new(self.language, &it, Role::Project).within(Some(it))),
        );
        recipes
    }

    fn build(&self, _: &BotRunner, recipe: &Recipe, mut plain: Plan) -> Result<Vec<Plan>> {
        if recipe.role == Role::Project {
            let builds = make::builds(&plain.sources, &recipe.entry);
            plain.manifest.language = Language::Native;
            plain.manifest.entry = String::new();
            return Ok(builds.into_iter().map(|build| plain.with(build)).collect());
        }
        let everything = self.command(recipe, &plain.sources, &|_| true, &[]);
        let own_time_left = plain
            .sources
            .iter()
            .any(|(_, bytes)| String::from_utf8_lossy(bytes).contains("time_left"));
        // Old versions and tests that lie about would clash with the program, or need what is not here.
        let near =
            |path: &str| path.starts_with(folder_of(&recipe.entry)) && !names::is_aside(path);
        let mut builds = vec![everything, self.command(recipe, &plain.sources, &near, &[])];
        builds.dedup_by_key(|build| build.command());
        builds.extend(
            own_time_left
                .then(|| self.command(recipe, &plain.sources, &|_| true, &[OWN_TIME_LEFT])),
        );
        Ok(builds.into_iter().map(|build| plain.with(build)).collect())
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        Ok(with_libraries(runner, built_executable(bot)))
    }

    fn buffers_a_pipe(&self, bot: &Bot) -> bool {
        !has_the_kits_loop(&built_executable(bot).argv[0])
    }

    fn check(&self, _: &BotRunner, _: &Bot) -> Result<()> {
        Ok(())
    }

    fn describe(&self, manifest: &Manifest) -> String {
        compiled_by(manifest, 2)
    }

    fn probe(&self) -> Probe {
        match self.language {
            Language::C => probe!(C, "C", "echo.c", [CC, MAKE, CMAKE]),
            _ => probe!(Cpp, "C++", "echo.cpp", [CXX]),
        }
    }

    fn kit(&self) -> &'static [&'static str] {
        if self.language == Language::C {
            &["c"]
        } else {
            &["cpp", "c++", "cc", "cxx", "hpp", "hh"]
        }
    }
}

impl Family {
    /// Compiles the entry point with each `wanted` source that is neither another program nor included by one.
    fn command(
        &self,
        recipe: &Recipe,
        files: &Files,
        wanted: &dyn Fn(&str) -> bool,
        more: &[&str],
    ) -> Build {
        let is_c = self.language == Language::C;
        let included: HashSet<&str> = files
            .iter()
            .flat_map(|(_, bytes)| included_files(bytes))
            .collect();
        let standard = (!is_c).then_some(CPP_STANDARD);
        let fixed = ["-O2"]
            .into_iter()
            .chain(standard)
            .chain(["-Isrc", "-Isrc/include", "-Ikit"]);
        let mut words: Vec<String> = fixed
            .chain(more.iter().copied())
            .map(String::from)
            .collect();
        // An editor's project finds a header wherever it is.
        let headers = sources(files, &["h", "hpp", "hh"])
            .filter(|(path, _)| included.contains(file_name(path)));
        for folder in headers
            .map(|(path, _)| folder_of(path))
            .filter(|it| !["", "include/"].contains(it))
        {
            let option = format!("-idiraftersrc/{folder}");
            words.extend((!words.contains(&option)).then_some(option));
        }
        words.extend(["-o", "build/bot"].map(String::from));
        for (path, text) in sources(files, &[C.extensions, self.extensions].concat()) {
            if path == recipe.entry
                || (wanted(path) && !has_main(&text) && !included.contains(file_name(path)))
            {
                // Said outright, because compilers read `.C` and `.CPP` in their own ways.
                let language = if stem_and_extension(path).1 == "c" {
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

/// Lets an executable load the libraries of the compilers that `[runtimes]` names.
pub fn with_libraries(runner: &BotRunner, mut program: Program) -> Program {
    for mut runtime in [&CC, &CXX]
        .into_iter()
        .filter_map(|tool| runner.runtimes.chosen(tool))
    {
        runtime.search.retain(|(variable, _)| *variable != "PATH");
        runtime.equip(&mut program);
    }
    program
}

/// Whether an executable takes its turns through the C kit, which flushes each move. The compiler keeps this message
/// of `botbout_next_turn` only in a program that calls it.
fn has_the_kits_loop(executable: &str) -> bool {
    const MESSAGE: &[u8] = b"No state file is named, so turns are read from stdin.";
    std::fs::read(executable)
        .is_ok_and(|bytes| bytes.windows(MESSAGE.len()).any(|window| window == MESSAGE))
}

fn has_main(source: &str) -> bool {
    let code = without_unused_blocks(source);
    let tokens = Tokens::of(&code, &tokens::C);
    tokens.0.starts_with(&["main", "("])
        || tokens
            .0
            .windows(3)
            .any(|it| it[1..] == ["main", "("] && ![".", ":", "return"].contains(&it[0]))
}

/// Without what stands under `#if 0`, or under `#ifdef` of a name that only a command line could define.
fn without_unused_blocks(source: &str) -> String {
    let mut kept = String::new();
    let mut defined = HashSet::new();
    let mut open = Vec::new();
    for line in source.lines() {
        let directive = line
            .trim_start()
            .strip_prefix('#')
            .map(|rest| Tokens::of(rest, &tokens::C).0);
        match directive.unwrap_or_default()[..] {
            ["define", name, ..] => drop(defined.insert(name)),
            ["ifdef", name] | ["if", "defined", name] | ["if", "defined", "(", name, ")"] => {
                open.push(name.starts_with('_') || defined.contains(name))
            }
            ["if", "0"] => open.push(false),
            ["if" | "ifdef" | "ifndef", ..] => open.push(true),
            ["else" | "elif", ..] => open.last_mut().into_iter().for_each(|used| *used = true),
            ["endif", ..] => drop(open.pop()),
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
