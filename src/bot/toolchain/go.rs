//! Go: a module, a workspace, or the plain files of one folder.

use super::tokens::{self, Tokens};
use super::{
    Language, Plan, Probe, Toolchain, built_executable, compiled_by, folder_of, nearest, probe,
    sources, text_of,
};
use crate::bot::build::{Build, Product};
use crate::bot::files::file_name;
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runtime::{Floor, Shim, Tool};
use crate::bot::{Bot, BotRunner, Files, Manifest};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, Start};

static GO: Tool = Tool {
    shim: Some(Shim {
        question: &["env", "GOROOT"],
        then: "/bin/go",
        heeds_folder: false,
    }),
    parts: &["src", "pkg", "VERSION", "go.env"],
    env: &[
        ("GOPROXY", "off"),
        ("GOTOOLCHAIN", "local"),
        ("GO111MODULE", "auto"),
        ("CGO_ENABLED", "0"),
        ("GOMAXPROCS", "2"),
    ],
    version: &["version"],
    floor: Floor::Version(1, 16),
    ..Tool::new("go", &["go"])
};

const PRODUCT: &str = "botbout-bot";
const MODULE_FILE: &str = "go.mod";
const WORKSPACE_FILE: &str = "go.work";
const VENDOR_LIST: &str = "vendor/modules.txt";

pub struct Go;

impl Toolchain for Go {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, std::borrow::Cow<'_, str>)| {
            Recipe::new(Language::Go, path, Role::main_if(has_main(&text))).within(nearest(
                files,
                path,
                &[MODULE_FILE],
            ))
        };
        sources(files, &["go"]).map(recipe).collect()
    }

    fn build(&self, runner: &BotRunner, recipe: &Recipe, mut plan: Plan) -> Result<Vec<Plan>> {
        let folder = folder_of(&recipe.entry);
        let mut build = Build::by(&GO, ["build", "-trimpath", "-o", PRODUCT, "."]);
        build.job.folder = format!("src/{folder}");
        build.job.product = Product::File(format!("src/{folder}{PRODUCT}"));
        // Two programs in one folder clash, though `go run` starts either.
        let others = sources(&plan.sources, &["go"])
            .filter(|(path, _)| folder_of(path) == folder && *path != recipe.entry);
        build.stale = others
            .filter(|(_, text)| has_main(text))
            .map(|(path, _)| path.into())
            .collect();
        let module_file = recipe.project.as_deref().unwrap_or(MODULE_FILE);
        let installed = Version::installed(&runner.version(&GO)?);
        if recipe.project.is_none() {
            plan.sources.insert(
                module_file.into(),
                format!("module bot\ngo {}\n", installed.spelling).into(),
            );
        }
        if nearest(&plan.sources, module_file, &[VENDOR_LIST]).is_none() {
            let remedy = "run `go mod vendor`, and hand in the folder `vendor` too";
            build.downloads = Some((downloads(&plan.sources, module_file), remedy));
        }
        limit_versions(&mut plan.sources, &installed);
        let mut plans = vec![plan.with(build.clone())];
        // Only outside a module can a program import a folder by a path such as `./ai`.
        if recipe.project.is_none() {
            plan.sources.remove(module_file);
            plans.push(plan.with(build.clone()));
        }
        // A workspace may list modules that were not handed in, and that the bot does not need.
        if let Some(workspace_file) = nearest(&plan.sources, &recipe.entry, &[WORKSPACE_FILE]) {
            plan.sources.remove(&workspace_file);
            plans.push(plan.with(build));
        }
        Ok(plans)
    }

    fn launch(&self, _: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        Ok(built_executable(bot))
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn describe(&self, manifest: &Manifest) -> String {
        compiled_by(manifest, 2)
    }

    fn kit(&self) -> &'static [&'static str] {
        &["go", "golang"]
    }

    fn probe(&self) -> Probe {
        probe!(Go, "Go", "echo.go", [GO])
    }
}

fn has_main(source: &str) -> bool {
    let tokens = Tokens::of(source, &tokens::JAVASCRIPT);
    tokens.0.starts_with(&["package", "main"]) && tokens.has(&["func", "main", "("])
}

/// A version of Go, as a `go` line spells it.
struct Version {
    spelling: String,
}

impl Version {
    /// The latest version that the Go which printed `go version go1.26.1 linux/amd64` accepts in a `go` line.
    fn installed(printed: &str) -> Self {
        let word = printed
            .split_whitespace()
            .find(|word| word.starts_with("go1."))
            .unwrap_or("go1.16");
        let release = word
            .trim_start_matches("go")
            .split('-')
            .next()
            .unwrap_or_default();
        let version = Self {
            spelling: release.into(),
        };
        match version.numbers() {
            // A third number is a syntax error before Go 1.21.
            [1, minor @ ..21, _] => Self {
                spelling: format!("1.{minor}"),
            },
            _ => version,
        }
    }

    fn numbers(&self) -> [u32; 3] {
        let mut numbers = [0; 3];
        for (number, part) in numbers.iter_mut().zip(self.spelling.split('.')) {
            let digits = part
                .split(|c: char| !c.is_ascii_digit())
                .next()
                .unwrap_or_default();
            *number = digits.parse().unwrap_or(0);
        }
        numbers
    }

    fn covers(&self, asked: &str) -> bool {
        Self {
            spelling: asked.into(),
        }
        .numbers()
            < self.numbers()
    }
}

/// `go mod init` asks for the student's own version, which this machine would have to download. Most code needs less.
/// Every module is lowered alike, because Go refuses one that asks for less than a module that it uses.
fn limit_versions(sources: &mut Files, installed: &Version) {
    let names_versions = |path: &&str| {
        [MODULE_FILE, WORKSPACE_FILE].contains(&file_name(path)) || path.ends_with(VENDOR_LIST)
    };
    let paths: Vec<String> = sources
        .paths()
        .filter(names_versions)
        .map(String::from)
        .collect();
    for path in paths {
        let limited = with_limited_versions(&text_of(sources, &path), installed);
        sources.insert(path, limited.into());
    }
}

fn with_limited_versions(text: &str, installed: &Version) -> String {
    let mut limited = String::new();
    for line in text.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["toolchain", ..] => continue,
            ["go", asked, ..] if !installed.covers(asked) => {
                limited += &format!("go {}", installed.spelling)
            }
            // A line of `vendor/modules.txt`, such as `## explicit; go 1.26.0`.
            ["##", .., "go", asked] if !installed.covers(asked) => {
                limited += &line.replace(asked, &installed.spelling)
            }
            _ => limited += line,
        }
        limited.push('\n');
    }
    limited
}

/// The modules that the one in `module_file` requires, and that were not handed in.
fn downloads(sources: &Files, module_file: &str) -> Vec<String> {
    let mut required = requirements(&text_of(sources, module_file));
    for path in sources
        .paths()
        .filter(|path| file_name(path) == MODULE_FILE)
    {
        let module = text_of(sources, path);
        let name = module
            .lines()
            .find_map(|line| line.strip_prefix("module "))
            .unwrap_or_default();
        required.retain(|it| it != name.trim());
    }
    required
}

/// The modules that a `go.mod` requires directly, and does not replace.
fn requirements(module: &str) -> Vec<String> {
    let lines: Vec<Vec<&str>> = module
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let is_replaced = |name: &str| {
        lines
            .iter()
            .any(|words| words.contains(&"=>") && words.contains(&name))
    };
    let required = lines.iter().filter_map(|words| match words[..] {
        ["require", name, version] | [name, version]
            if version.starts_with('v') && name != "module" =>
        {
            Some(name)
        }
        _ => None,
    });
    required
        .filter(|name| !is_replaced(name))
        .map(String::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_go_line_is_lowered_only_to_what_the_installed_go_accepts() {
        for (installed, asked, expected) in [
            ("1.26.1", "go 1.26.0", "go 1.26.0"),
            ("1.26.0", "go 1.26.0", "go 1.26.0"),
            ("1.26.1", "go 1.26.4 // newest", "go 1.26.1"),
            ("1.26.1", "go 1.27", "go 1.26.1"),
            ("1.26.1", "go 1.9", "go 1.9"),
            ("1.26rc2", "go 1.26.0", "go 1.26rc2"),
            ("1.19.8", "go 1.26.0\ntoolchain go1.26.2", "go 1.19"),
            ("1.22.2", "## explicit; go 1.26.0", "## explicit; go 1.22.2"),
        ] {
            let version = Version::installed(&format!("go version go{installed} linux/amd64"));
            assert_eq!(
                with_limited_versions(asked, &version).trim_end(),
                expected,
                "{asked} under {installed}"
            );
        }
    }
}
