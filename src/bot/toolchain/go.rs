//! Go: a module, a workspace, or the plain files of one folder.

use std::borrow::Cow;

use super::executable::{built_executable, compiled_by};
use super::interface::{SampleBot, Toolchain};
use super::plan::BuildPlan;
use super::recipe::{EntryRole, Recipe};
use super::sources::{nearest_file, sources, text_of};
use super::tokens::{self, Tokens};
use crate::bot::build::{Build, BuildProduct, Downloads};
use crate::bot::files::Files;
use crate::bot::files::paths::{file_name, folder_of};
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::BotRunner;
use crate::bot::runtime::tools::GO;
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, Start};

const PRODUCT: &str = "botbout-bot";
const MODULE_FILE: &str = "go.mod";
const WORKSPACE_FILE: &str = "go.work";
const VENDOR_LIST: &str = "vendor/modules.txt";

pub struct GoToolchain;

impl Toolchain for GoToolchain {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, Cow<'_, str>)| {
            let project = nearest_file(files, path, &[MODULE_FILE]);
            Recipe::new(Language::Go, path, EntryRole::main_if(has_main(&text))).within(project)
        };
        sources(files, &["go"]).map(recipe).collect()
    }

    fn build(
        &self,
        runner: &BotRunner,
        recipe: &Recipe,
        mut plan: BuildPlan,
    ) -> Result<Vec<BuildPlan>> {
        let folder = folder_of(&recipe.entry);
        let mut build = Build::by(&GO, ["build", "-trimpath", "-o", PRODUCT, "."]);
        build.job.folder = format!("src/{folder}");
        build.job.product = BuildProduct::File(format!("src/{folder}{PRODUCT}"));
        // Two programs in one folder clash in `go build`, although `go run` can start either.
        let others = sources(&plan.sources, &["go"])
            .filter(|(path, _)| folder_of(path) == folder && *path != recipe.entry);
        build.stale = others
            .filter(|(_, text)| has_main(text))
            .map(|(path, _)| path.into())
            .collect();
        let module_file = recipe.project.as_deref().unwrap_or(MODULE_FILE);
        let installed = GoVersion::installed(&runner.version(&GO)?);
        if recipe.project.is_none() {
            plan.sources.insert(
                module_file.into(),
                format!("module bot\ngo {}\n", installed.spelling).into(),
            );
        }
        if nearest_file(&plan.sources, module_file, &[VENDOR_LIST]).is_none() {
            let remedy = "run `go mod vendor`, and also submit the `vendor` folder";
            let names = downloads(&plan.sources, module_file);
            build.downloads = Some(Downloads { names, remedy });
        }
        limit_versions(&mut plan.sources, &installed);
        let mut plans = vec![plan.with(build.clone())];
        // Only outside a module can a program import a folder by a path such as `./ai`.
        if recipe.project.is_none() {
            plan.sources.remove(module_file);
            plans.push(plan.with(build.clone()));
        }
        // A workspace may list modules that were not submitted, and that the bot does not need.
        if let Some(workspace_file) = nearest_file(&plan.sources, &recipe.entry, &[WORKSPACE_FILE])
        {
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

    fn describe(&self, manifest: &BotManifest) -> String {
        compiled_by(manifest, 2)
    }

    fn kit(&self) -> &'static [&'static str] {
        &["go", "golang"]
    }

    fn sample(&self) -> Option<SampleBot> {
        Some(SampleBot {
            language: Language::Go,
            title: "Go",
            name: "echo.go",
            source: include_str!("samples/echo.go"),
            tool: &GO,
        })
    }
}

fn has_main(source: &str) -> bool {
    let tokens = Tokens::of(source, &tokens::JAVASCRIPT);
    tokens.0.starts_with(&["package", "main"]) && tokens.has(&["func", "main", "("])
}

/// A version of Go, as a `go` line spells it.
struct GoVersion {
    spelling: String,
}

impl GoVersion {
    /// The latest version that the Go which printed `go version go1.26.1 linux/amd64` accepts in a
    /// `go` line.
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

    /// Whether this version is later than the one that a `go` line asks for.
    fn covers(&self, asked: &str) -> bool {
        let asked = Self {
            spelling: asked.into(),
        };
        asked.numbers() < self.numbers()
    }
}

/// Lowers the Go version that each module asks for. `go mod init` writes the student's own version,
/// which this machine would have to download, and most code does not need it. All modules are
/// lowered together, because Go refuses a module that asks for less than its dependencies do.
fn limit_versions(sources: &mut Files, installed: &GoVersion) {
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

fn with_limited_versions(text: &str, installed: &GoVersion) -> String {
    let mut limited = String::new();
    for line in text.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["toolchain", ..] => continue,
            ["go", asked, ..] if !installed.covers(asked) => {
                limited += &format!("go {}", installed.spelling);
            }
            // A line of `vendor/modules.txt`, such as `## explicit; go 1.26.0`.
            ["##", .., "go", asked] if !installed.covers(asked) => {
                limited += &line.replace(asked, &installed.spelling);
            }
            _ => limited += line,
        }
        limited.push('\n');
    }
    limited
}

/// The modules that `module_file` requires, and that were not submitted.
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
            let version = GoVersion::installed(&format!("go version go{installed} linux/amd64"));
            assert_eq!(
                with_limited_versions(asked, &version).trim_end(),
                expected,
                "{asked} under {installed}"
            );
        }
    }
}
