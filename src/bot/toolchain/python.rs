//! Python: scripts, packages and `src` layouts, under CPython or PyPy.

use std::collections::HashSet;

use super::tokens::{self, Tokens};
use super::{
    Form, Language, Plan, Probe, Toolchain, check_packages, check_syntax, folder_of, folders_around,
};
use super::{nearest, probe, scripts, sources, text_of};
use crate::bot::files::{file_name, stem_and_extension};
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runner::{lossy, search_first, set_env};
use crate::bot::runtime::{Floor, Shim, Tool};
use crate::bot::{Bot, BotRunner, Files, Manifest};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::text;

pub static PYTHON: Tool = Tool {
    kin: &["pypy"],
    // Not `-I`, so that Python 2 answers too, and can be told that it is too old.
    shim: Some(Shim {
        question: &["-E", "-s", "-c", "import sys; print(sys.executable)"],
        then: "",
        heeds_folder: true,
    }),
    settings: &["/etc/python*", "/etc/pypy*"],
    packages: Some("PYTHONPATH"),
    floor: Floor::Version(3, 8),
    ..Tool::new("python", &["python3", "python"])
};

const HOST_SCRIPT: &str = "botbout_host.py";
const PACKAGES_SCRIPT: &str = "botbout_packages.py";
const PROJECT_FILE: &str = "pyproject.toml";
/// What we call the script that stands for a `[project.scripts]` entry, and a package that came without its folder.
const OUR_NAME: &str = "botbout_entry";

/// A lone file with the name of one of these would hide it from the bot's own imports and the kit's.
const STANDARD_MODULES: [&str; 12] = [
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

pub struct Python;

impl Toolchain for Python {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let texts = scripts(files, &["py", "pyw"], &PYTHON);
        let imported: HashSet<String> = texts
            .iter()
            .flat_map(|(_, text)| imports(text))
            .flatten()
            .map(str::to_lowercase)
            .collect();
        let recipe = |(path, text): &(&str, std::borrow::Cow<'_, str>)| {
            let is_sign = |token: &&str| {
                ["run_bot", "argv", "stdin"].contains(token)
                    || tokens::literal(token) == Some("__main__")
            };
            let project = nearest(files, path, &[PROJECT_FILE]);
            let role = match file_name(path) {
                _ if project
                    .as_ref()
                    .is_some_and(|it| declared_function(files, it, path).is_some()) =>
                {
                    Role::Declared
                }
                "__main__.py" => Role::Main,
                _ if only_defines(text) => Role::Part,
                _ if Tokens::of(text, &tokens::PYTHON).0.iter().any(is_sign) => Role::Main,
                "__init__.py" => Role::Part,
                _ => Role::Statements,
            };
            let is_imported = imported.contains(&stem_and_extension(path).0);
            Recipe {
                is_imported,
                ..Recipe::new(Language::Python, path, role).within(project)
            }
        };
        texts.iter().map(recipe).collect()
    }

    fn build(&self, _: &BotRunner, recipe: &Recipe, mut plan: Plan) -> Result<Vec<Plan>> {
        let source = plan.text(&recipe.entry);
        let mut entry = recipe.entry.clone();
        let function = recipe
            .project
            .as_ref()
            .and_then(|project| declared_function(&plan.sources, project, &entry));
        let is_relative = imports(&source).any(|names| names[0] == ".");
        if let Some((module, function)) = function {
            let root = folders_around(&entry)
                .nth(module.matches('.').count() + usize::from(is_init(&entry)));
            entry = format!("{}{OUR_NAME}.py", root.unwrap_or_default());
            let script = format!(
                "import sys, {module}\nif __name__ == '__main__': sys.exit({module}.{function}())\n"
            );
            plan.sources.insert(entry.clone(), script.into());
        } else if plan.sources.paths().count() == 1
            && STANDARD_MODULES.contains(&stem_and_extension(&entry).0.as_str())
        {
            entry = format!("{}_bot.py", stem_and_extension(&entry).0);
            plan.sources = Files::from_iter([(entry.clone(), source.into())]);
        } else {
            if is_relative && !entry.contains('/') {
                let package = std::mem::take(&mut plan.sources);
                plan.sources.add_under(OUR_NAME, package);
                entry = format!("{OUR_NAME}/{entry}");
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
            if is_relative || imports_itself || recipe.role == Role::Project {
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
        let mut program = hosted(
            runner,
            if start == Start::WarmFork {
                "warm"
            } else {
                "cold"
            },
            bot,
        )?;
        if start == Start::WarmFork {
            // Otherwise each fork looks up the same symbols again.
            set_env(&mut program, &[("LD_BIND_NOW", "1")]);
        }
        Ok(program)
    }

    fn check(&self, runner: &BotRunner, bot: &Bot) -> Result<()> {
        check_syntax(runner, bot, hosted(runner, "check", bot)?)?;
        let lists = [
            PROJECT_FILE,
            "requirements.txt",
            "Pipfile",
            "setup.py",
            "environment.yml",
        ];
        if !bot.has_around_entry(&lists) {
            return Ok(());
        }
        let remedy = "hand in the package beside the bot, or ask the organiser to install it";
        check_packages(
            runner,
            bot,
            &["ModuleNotFoundError: No module named '"],
            remedy,
        )
    }

    fn describe(&self, Manifest { entry, package, .. }: &Manifest) -> String {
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

    fn probe(&self) -> Probe {
        Probe {
            scripts: &[
                (HOST_SCRIPT, include_str!("../botbout_host.py")),
                (PACKAGES_SCRIPT, include_str!("../botbout_packages.py")),
            ],
            ..probe!(Python, "Python", "echo.py", [PYTHON])
        }
    }

    fn kit(&self) -> &'static [&'static str] {
        &["python", "py"]
    }

    fn form(&self) -> Form {
        Form::Interpreted
    }

    fn can_stay_warm(&self) -> bool {
        true
    }

    fn environment(&self, bot: &Bot, program: &mut Program) {
        let fixed = [
            ("PYTHONHASHSEED", "0"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("PYTHONUTF8", "1"),
            ("PYTHONNOUSERSITE", "1"),
            // PyPy would size it by the processor's cache, which on a server is more than a bot's memory.
            ("PYPY_GC_NURSERY", "4MB"),
        ];
        set_env(program, &fixed);
        if bot.manifest.language != Language::Python {
            search_first(program, "PYTHONPATH", &bot.folder.join("kit"));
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
        ["__init__.py", "__main__.py"]
            .iter()
            .any(|mark| files.get(mark).is_some())
            && !STANDARD_MODULES.contains(&name)
            && !files
                .paths()
                .any(|path| path.starts_with(&format!("{name}/")))
            && sources(files, &["py"]).any(|(path, text)| imports_it(path, &text))
    }

    /// As a Python bot it is seeded and warm.
    fn understand<'a>(
        &self,
        command: &'a [String],
        files: &Files,
    ) -> Option<(Recipe, &'a [String])> {
        let (entry, role, arguments) = match command {
            [python, ..] if !PYTHON.names.contains(&python.as_str()) => return None,
            [_, flag, module, arguments @ ..] if flag == "-m" => {
                let path = module.replace('.', "/");
                let mut paths = [format!("{path}/__main__.py"), format!("{path}.py")].into_iter();
                (
                    paths.find(|path| files.get(path).is_some())?,
                    Role::Project,
                    arguments,
                )
            }
            [_, file, arguments @ ..] if files.get(file).is_some() => {
                (file.clone(), Role::Main, arguments)
            }
            _ => return None,
        };
        Some((Recipe::new(Language::Python, &entry, role), arguments))
    }
}

/// Python, running our host script in `role` on a bot.
fn hosted(runner: &BotRunner, role: &str, bot: &Bot) -> Result<Program> {
    let script = runner.scripts.join(HOST_SCRIPT);
    let stock = if bot.manifest.stock_kit {
        "stock"
    } else {
        "other"
    };
    let kit = bot.folder.join("kit");
    let package = bot.manifest.package.clone();
    let roots = bot.libraries().join(":");
    let arguments = [
        lossy(&script),
        role.into(),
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

/// The names in each import statement. That of a relative one starts with a dot.
fn imports(source: &str) -> impl Iterator<Item = Vec<&str>> {
    source
        .lines()
        .flat_map(|line| line.split(';'))
        .filter_map(|statement| {
            let statement = statement.trim_start();
            let tokens = Tokens::of(
                statement
                    .strip_prefix("import ")
                    .or(statement.strip_prefix("from "))?,
                &tokens::PYTHON,
            );
            (statement.starts_with('i') || tokens.has(&["import"]))
                .then_some(tokens.0)
                .filter(|names| !names.is_empty())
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
