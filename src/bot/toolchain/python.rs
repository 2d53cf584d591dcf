//! Python: scripts, packages and `src` layouts, under CPython or PyPy.

use std::borrow::Cow;
use std::collections::HashSet;

use super::interface::{EntryForm, SampleBot, StartCheck, Toolchain};
use super::plan::BuildPlan;
use super::recipe::{EntryRole, Recipe};
use super::sources::{nearest_file, scripts, sources, text_of};
use super::tokens::{self, Tokens};
use crate::bot::files::Files;
use crate::bot::files::paths::{file_name, folder_of, folders_around, stem_of};
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::program::{lossy, prepend_search_path, set_env};
use crate::bot::runner::{BotRunner, HOST_SCRIPT};
use crate::bot::runtime::tools::PYTHON;
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, StackDump, Start};
use crate::text;

const PROJECT_FILE: &str = "pyproject.toml";
const DEPENDENCY_LISTS: [&str; 5] = [
    PROJECT_FILE,
    "requirements.txt",
    "Pipfile",
    "setup.py",
    "environment.yml",
];
/// The name of the generated script for a `[project.scripts]` entry, and of a package that was
/// submitted without its folder.
const GENERATED_NAME: &str = "botbout_entry";

/// A lone file with the name of one of these would hide it from the bot's own imports and the
/// kit's.
pub const STANDARD_MODULES: [&str; 12] = [
    "random",
    "json",
    "typing",
    "math",
    "copy",
    "re",
    "enum",
    "heapq",
    "queue",
    "collections",
    "string",
    "types",
];

pub struct PythonToolchain;

impl Toolchain for PythonToolchain {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let texts = scripts(files, &["py", "pyw"], &PYTHON);
        let imported: HashSet<String> = texts
            .iter()
            .flat_map(|(_, text)| imports(text))
            .flatten()
            .map(str::to_lowercase)
            .collect();
        let recipe = |(path, text): &(&str, Cow<'_, str>)| {
            let is_sign = |token: &&str| {
                ["run_bot", "argv", "stdin"].contains(token)
                    || tokens::literal(token) == Some("__main__")
            };
            let project = nearest_file(files, path, &[PROJECT_FILE]);
            let is_declared = project
                .as_ref()
                .is_some_and(|it| declared_function(files, it, path).is_some());
            let role = match file_name(path) {
                _ if is_declared => EntryRole::Declared,
                "__main__.py" => EntryRole::Main,
                _ if only_defines(text) => EntryRole::Part,
                _ if Tokens::of(text, &tokens::PYTHON).0.iter().any(is_sign) => EntryRole::Main,
                "__init__.py" => EntryRole::Part,
                _ => EntryRole::Statements,
            };
            let is_imported = imported.contains(&stem_of(path));
            Recipe {
                is_imported,
                ..Recipe::new(Language::Python, path, role).within(project)
            }
        };
        texts.iter().map(recipe).collect()
    }

    fn build(&self, _: &BotRunner, recipe: &Recipe, mut plan: BuildPlan) -> Result<Vec<BuildPlan>> {
        let source = plan.text(&recipe.entry);
        let mut entry = recipe.entry.clone();
        let function = recipe
            .project
            .as_ref()
            .and_then(|project| declared_function(&plan.sources, project, &entry));
        let is_relative = imports(&source).any(|names| names[0] == ".");
        if let Some((module, function)) = function {
            let package_depth = module.matches('.').count() + usize::from(is_init(&entry));
            let root = folders_around(&entry).nth(package_depth);
            entry = format!("{}{GENERATED_NAME}.py", root.unwrap_or_default());
            let script = format!(
                "import sys, {module}\n\
                 if __name__ == '__main__': sys.exit({module}.{function}())\n"
            );
            plan.sources.insert(entry.clone(), script.into());
        } else if plan.sources.paths().count() == 1
            && STANDARD_MODULES.contains(&stem_of(&entry).as_str())
        {
            entry = format!("{}_bot.py", stem_of(&entry));
            plan.sources = Files::from_iter([(entry.clone(), source.into())]);
        } else {
            if is_relative && !entry.contains('/') {
                let package = std::mem::take(&mut plan.sources);
                plan.sources.add_under(GENERATED_NAME, package);
                entry = format!("{GENERATED_NAME}/{entry}");
            }
            // Started as a script, a package's module could not import the rest of it.
            let package = package_of(&plan.sources, &entry);
            let outermost = package.split('.').next().unwrap_or_default();
            let has_namesake = plan
                .sources
                .get(&format!("{}{outermost}.py", folder_of(&entry)))
                .is_some();
            let imports_itself = imports(&source).any(|names| names[0] == outermost)
                && (!has_namesake || file_name(&entry) == format!("{outermost}.py"));
            if is_relative || imports_itself || recipe.role == EntryRole::Project {
                plan.manifest.package = package;
            }
        }
        let roots =
            folders_around(&entry).flat_map(|folder| [folder.to_owned(), format!("{folder}src/")]);
        let is_root = |root: &String| {
            root != folder_of(&entry) && plan.sources.paths().any(|it| it.starts_with(root))
        };
        plan.manifest.libraries = roots
            .filter(is_root)
            .map(|root| root.trim_end_matches('/').into())
            .collect();
        plan.manifest.entry = entry;
        Ok(vec![plan])
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, start: Start) -> Result<Program> {
        let mode = if start == Start::WarmFork {
            "warm"
        } else {
            "cold"
        };
        let mut program = hosted(runner, mode, bot)?;
        if start == Start::WarmFork {
            // Otherwise each fork looks up the same symbols again.
            set_env(&mut program, &[("LD_BIND_NOW", "1")]);
        }
        Ok(program)
    }

    fn checks(&self, runner: &BotRunner, bot: &Bot) -> Result<Vec<StartCheck>> {
        let is_data_for_driver = bot.manifest.has_driver && !bot.manifest.entry.ends_with(".py");
        if is_data_for_driver {
            return Ok(Vec::new());
        }
        let mut checks = vec![StartCheck::Parses(hosted(runner, "check", bot)?.into())];
        // Without its driver, a bot could not import the game's engine.
        if !bot.manifest.has_driver && bot.has_around_entry(&DEPENDENCY_LISTS) {
            checks.push(StartCheck::HasPackages {
                complaints: &["ModuleNotFoundError: No module named '"],
                remedy: "submit the package with the bot, or ask the organiser to install it",
            });
        }
        Ok(checks)
    }

    fn describe(&self, manifest: &BotManifest) -> String {
        if manifest.has_driver {
            return format!(
                "{}, through the game's driver",
                text::shell_word(manifest.module())
            );
        }
        let BotManifest { entry, package, .. } = manifest;
        match file_name(entry).trim_end_matches(".py") {
            _ if package.is_empty() => format!("python3 {}", text::shell_word(entry)),
            "__main__" => format!("python3 -m {}", text::shell_word(package)),
            module => format!(
                "python3 -m {}",
                text::shell_word(format!("{package}.{module}"))
            ),
        }
    }

    fn runtime(&self, runner: &BotRunner, _: &Bot) -> Result<String> {
        runner.version(&PYTHON)
    }

    fn sample(&self) -> Option<SampleBot> {
        Some(SampleBot {
            language: Language::Python,
            title: "Python",
            name: "echo.py",
            source: include_str!("samples/echo.py"),
            tool: &PYTHON,
        })
    }

    fn kit(&self) -> &'static [&'static str] {
        &["python", "py"]
    }

    fn form(&self) -> EntryForm {
        EntryForm::Interpreted
    }

    fn can_stay_warm(&self) -> bool {
        true
    }

    /// The host script gives this signal to `faulthandler`.
    fn stack_dump(&self, _: &Bot) -> Option<StackDump> {
        Some(StackDump::before_exit(libc::SIGUSR2))
    }

    fn environment(&self, bot: &Bot, program: &mut Program) {
        let fixed = [
            ("PYTHONHASHSEED", "0"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("PYTHONUTF8", "1"),
            ("PYTHONNOUSERSITE", "1"),
            // PyPy would size it by the processor's cache, which on a server is more than a bot's
            // memory.
            ("PYPY_GC_NURSERY", "4MB"),
        ];
        set_env(program, &fixed);
        if bot.manifest.language != Language::Python {
            prepend_search_path(program, "PYTHONPATH", &bot.folder().join("kit"));
        }
    }

    fn is_package(&self, name: &str, files: &Files) -> bool {
        let namesake = format!("{name}.py");
        let imports_it = |path: &str, text: &str| {
            let means_folder = |names: &[&str]| {
                files.get(&namesake).is_none() || path == namesake || names.get(1) == Some(&".")
            };
            imports(text).any(|names| names[0] == name && means_folder(&names))
        };
        let has_marker = files.get("__init__.py").is_some() || files.get("__main__.py").is_some();
        let subfolder = format!("{name}/");
        let has_subfolder = files.paths().any(|path| path.starts_with(&subfolder));
        if !has_marker || has_subfolder || STANDARD_MODULES.contains(&name) {
            return false;
        }
        sources(files, &["py"]).any(|(path, text)| imports_it(path, &text))
    }

    /// Running the command as a Python bot gives it seeded randomness and warm starts.
    fn parse_command<'a>(
        &self,
        command: &'a [String],
        files: &Files,
    ) -> Option<(Recipe, &'a [String])> {
        let recipe = |entry: &str, role| Recipe::new(Language::Python, entry, role);
        match command {
            [python, ..] if !PYTHON.names.contains(&python.as_str()) => None,
            [_, flag, module, arguments @ ..] if flag == "-m" => {
                let path = module.replace('.', "/");
                let paths = [format!("{path}/__main__.py"), format!("{path}.py")];
                let entry = paths.iter().find(|path| files.get(path).is_some())?;
                Some((recipe(entry, EntryRole::Project), arguments))
            }
            [_, file, arguments @ ..] if files.get(file).is_some() => {
                Some((recipe(file, EntryRole::Main), arguments))
            }
            _ => None,
        }
    }
}

/// The program that runs the host script on a bot, in `mode`.
fn hosted(runner: &BotRunner, mode: &str, bot: &Bot) -> Result<Program> {
    let script = runner.scripts.join(HOST_SCRIPT);
    let stock = if bot.manifest.stock_kit {
        "stock"
    } else {
        "other"
    };
    let kit = bot.folder().join("kit");
    let package = bot.manifest.package.clone();
    let roots = bot.libraries().join(":");
    let arguments = [
        lossy(&script),
        mode.into(),
        lossy(&kit),
        stock.into(),
        lossy(&bot.entry()),
        package,
        roots,
    ];
    let mut program = runner.installed(PYTHON.name(), arguments)?;
    program.read.push(runner.scripts.clone());
    Ok(program)
}

/// The tokens of each import statement, after its keyword. Those of a relative import start with a
/// dot.
fn imports(source: &str) -> impl Iterator<Item = Vec<&str>> {
    let statements = source.lines().flat_map(|line| line.split(';'));
    statements.filter_map(|statement| {
        let (keyword, rest) = statement.trim_start().split_once(' ')?;
        let names = match keyword {
            "import" | "from" => Tokens::of(rest, &tokens::PYTHON),
            _ => return None,
        };
        let is_import = keyword == "import" || names.has(&["import"]);
        (is_import && !names.0.is_empty()).then_some(names.0)
    })
}

/// Whether its top level only imports and defines things, so that running it could print no move.
fn only_defines(source: &str) -> bool {
    let mut top_level = source.lines().filter(|line| !line.starts_with([' ', '\t']));
    top_level.all(|line| {
        let tokens = Tokens::of(line, &tokens::PYTHON).0;
        match tokens[..] {
            _ if tokens.contains(&";") => false,
            []
            | [
                "import" | "from" | "def" | "async" | "class" | "@" | ")" | "]" | "}",
                ..,
            ] => true,
            [_, "=", ..] => !tokens.contains(&"("),
            [docstring] => tokens::literal(docstring).is_some(),
            _ => false,
        }
    })
}

fn is_init(path: &str) -> bool {
    file_name(path) == "__init__.py"
}

/// The dotted name of a module's folder, from the outermost of the packages around it.
fn package_of(files: &Files, module: &str) -> String {
    let is_package =
        |folder: &&str| !folder.is_empty() && files.get(&format!("{folder}__init__.py")).is_some();
    let depth = 1 + folders_around(module)
        .skip(1)
        .take_while(is_package)
        .count();
    let folders: Vec<&str> = folder_of(module).split_terminator('/').collect();
    folders[folders.len().saturating_sub(depth)..].join(".")
}

/// The module and function of the project's one script, if that lies in the file at `path`.
fn declared_function(files: &Files, project: &str, path: &str) -> Option<(String, String)> {
    let settings: toml::Table = text_of(files, project).parse().ok()?;
    let poetry = || settings.get("tool")?.get("poetry")?.get("scripts");
    let scripts = settings
        .get("project")
        .and_then(|it| it.get("scripts"))
        .or_else(poetry)?
        .as_table()?;
    let (module, function) = scripts
        .values()
        .next()
        .filter(|_| scripts.len() == 1)?
        .as_str()?
        .split_once(':')?;
    let file = path
        .strip_suffix("/__init__.py")
        .or(path.strip_suffix(".py"))?
        .replace('/', ".");
    let is_that = format!(".{file}").ends_with(&format!(".{}", module.trim()));
    is_that.then(|| (module.trim().into(), function.trim().into()))
}
