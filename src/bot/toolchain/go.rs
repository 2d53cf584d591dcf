//! Go: a module, or the plain files of one folder.

use super::tokens::{self, Tokens};
use super::{Language, Plan, Probe, Toolchain, built_executable, compiled_by, folder_of, nearest, probe, sources};
use crate::bot::build::{Build, Product};
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runner::version_number;
use crate::bot::runtime::{Floor, Shim, Tool};
use crate::bot::{Bot, BotRunner, Files, Manifest};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Mode, Program};

static GO: Tool = Tool {
    shim: Some(Shim { question: &["env", "GOROOT"], then: "/bin/go", heeds_folder: false }),
    parts: &["src", "pkg", "VERSION", "go.env"],
    env: &[("GOPROXY", "off"), ("GOTOOLCHAIN", "local"), ("CGO_ENABLED", "0"), ("GOMAXPROCS", "2")],
    version: &["version"],
    floor: Floor::Version(1, 16),
    ..Tool::new("go", &["go"])
};

const PRODUCT: &str = "botbout-bot";

pub struct Go;

impl Toolchain for Go {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, std::borrow::Cow<'_, str>)| {
            Recipe::new(Language::Go, path, Role::main_if(has_main(&text))).within(nearest(files, path, &["go.mod"]))
        };
        sources(files, &["go"]).map(recipe).collect()
    }

    fn build(&self, runner: &BotRunner, recipe: &Recipe, mut plan: Plan) -> Result<Vec<Plan>> {
        let folder = folder_of(&recipe.entry);
        let mut build = Build::by(&GO, ["build", "-trimpath", "-o", PRODUCT, "."]);
        build.job.folder = format!("src/{folder}");
        build.job.product = Product::File(format!("src/{folder}{PRODUCT}"));
        // Two programs in one folder clash, though `go run` starts either.
        let others =
            sources(&plan.sources, &["go"]).filter(|(path, _)| folder_of(path) == folder && *path != recipe.entry);
        build.stale = others.filter(|(_, text)| has_main(text)).map(|(path, _)| path.into()).collect();
        let installed = version_number(&runner.version(&GO)?).unwrap_or((1, 16));
        let path = recipe.project.clone().unwrap_or_else(|| "go.mod".into());
        let module = recipe.project.as_ref().map_or_else(|| "module bot\ngo 999.0\n".into(), |path| plan.text(path));
        build.downloads = Some((requirements(&module), "run `go mod vendor`, and hand in the folder `vendor` too"));
        if plan.sources.get(&format!("{}vendor/modules.txt", folder_of(&path))).is_some() {
            build.downloads = None;
        }
        plan.sources.insert(path, for_version(&module, installed).into());
        Ok(vec![plan.with(build)])
    }

    fn launch(&self, _: &BotRunner, bot: &Bot, _: &Limits, _: Mode) -> Result<Program> {
        Ok(built_executable(bot))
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

/// `go mod init` asks for the student's own version, which this machine would have to download. Most code needs less.
fn for_version(module: &str, (major, minor): (u32, u32)) -> String {
    let line = |line: &str| match line.split_whitespace().next() {
        Some("go") if version_number(line) >= Some((major, minor)) => format!("go {major}.{minor}\n"),
        Some("toolchain") => String::new(),
        _ => format!("{line}\n"),
    };
    module.lines().map(line).collect()
}

/// The modules that a `go.mod` requires directly, and does not replace.
fn requirements(module: &str) -> Vec<String> {
    let lines: Vec<Vec<&str>> = module.lines().map(|line| line.split_whitespace().collect()).collect();
    let is_replaced = |name: &str| lines.iter().any(|words| words.contains(&"=>") && words.contains(&name));
    let required = lines.iter().filter_map(|words| match words[..] {
        ["require", name, version] | [name, version] if version.starts_with('v') && name != "module" => Some(name),
        _ => None,
    });
    required.filter(|name| !is_replaced(name)).map(String::from).collect()
}
