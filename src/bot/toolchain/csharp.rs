//! C#, under .NET where a machine has it and else under Mono. MSBuild needs sockets and downloads,
//! so each one's compiler is called directly.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::interface::{SampleBot, Toolchain};
use super::plan::BuildPlan;
use super::recipe::{EntryRole, Recipe};
use super::sources::sources;
use super::tokens::{self, Tokens};
use crate::bot::build::{Build, Downloads};
use crate::bot::files::paths::{extension_of, file_name, folder_of, folders_around};
use crate::bot::files::{Files, names};
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::BotRunner;
use crate::bot::runner::program::{lossy, set_env};
use crate::bot::runtime::tool::version_number;
use crate::bot::runtime::tools::{DOTNET, MCS, MONO};
use crate::error::{Error, Rejection, Result};
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::text;

/// The namespaces that a project from `dotnet new` imports implicitly.
const IMPLICIT_USINGS: [&str; 6] = [
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Threading",
    "System.Threading.Tasks",
];

pub struct MonoToolchain;

impl Toolchain for MonoToolchain {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let projects: Vec<&str> = files
            .paths()
            .filter(|path| extension_of(path) == "csproj")
            .collect();
        let recipe = |(path, text): (&str, Cow<'_, str>)| {
            let project = folders_around(path)
                .find_map(|folder| projects.iter().find(|it| folder_of(it) == folder));
            Recipe::new(Language::Mono, path, EntryRole::main_if(has_main(&text)))
                .within(project.map(|it| it.to_string()))
        };
        sources(files, &["cs"]).map(recipe).collect()
    }

    fn build(
        &self,
        runner: &BotRunner,
        recipe: &Recipe,
        plain: BuildPlan,
    ) -> Result<Vec<BuildPlan>> {
        let project = recipe
            .project
            .as_ref()
            .map(|path| plain.text(path))
            .unwrap_or_default();
        let project = Tokens::of(&project, &tokens::XML);
        let packages = project
            .after(&["PackageReference", "Include", "="])
            .filter_map(|it| tokens::literal(it.first()?));
        let downloads = Some(Downloads {
            names: packages.map(String::from).collect(),
            remedy: "also submit their .dll files, in a `lib` folder",
        });

        let is_own = |path: &str| !names::is_output(path) && !names::is_test(path);
        // Each project of a solution has an `AssemblyInfo.cs`, and they clash.
        let parts = sources(&plain.sources, &["cs"]).filter(|(path, text)| {
            *path == recipe.entry
                || (is_own(path) && !has_main(text) && file_name(path) != "AssemblyInfo.cs")
        });
        let libraries: Vec<&str> = sources(&plain.sources, &["dll"])
            .map(|(path, _)| path)
            .filter(|it| is_own(it))
            .collect();
        let mut words = vec!["-optimize+".to_owned(), "-unsafe".into(), "-warn:0".into()];
        words.extend(libraries.iter().map(|path| format!("-r:src/{path}")));
        words.extend(parts.map(|(path, _)| format!("src/{path}")));
        let plan = |language: Language, mut build: Build| {
            let copy = |path: &&str| vec!["cp".into(), format!("src/{path}"), "build".into()];
            build.job.steps.splice(..0, libraries.iter().map(copy));
            let mut plan = plain.with(Build {
                downloads: downloads.clone(),
                ..build
            });
            plan.manifest.language = language;
            plan
        };
        let mut plans = Vec::new();
        if let Ok(dotnet) = runner.find(DOTNET.name())
            && let Some(sdk) = DotnetSdk::of(&dotnet.path)
        {
            let build = Build::by(&DOTNET, sdk.command().chain(words.clone()));
            let mut by_dotnet = plan(Language::Dotnet, build);
            let has_implicit_usings =
                project.has(&["ImplicitUsings", ">", "enable"]) || project.0.is_empty();
            sdk.add_settings(&mut by_dotnet.support, has_implicit_usings);
            plans.push(by_dotnet);
        }

        let has_dotnet = !plans.is_empty();
        if !has_dotnet || runner.find(MCS.name()).is_ok() {
            let fixed = [
                "-langversion:latest",
                "-out:build/bot.exe",
                "-r:System.Numerics",
            ];
            let mut build = Build::by(&MCS, fixed.map(String::from).into_iter().chain(words));
            if !has_dotnet && project.has(&["Project", "Sdk"]) {
                build.fallback_remedy = Some(
                    "ask the organiser to install the .NET SDK, since Mono supports only C# 7",
                );
            }
            plans.push(plan(Language::Mono, build));
        }
        Ok(plans)
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        runner.installed(MONO.name(), [lossy(&bot.folder().join("build/bot.exe"))])
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn describe(&self, manifest: &BotManifest) -> String {
        format!(
            "{}, compiled by mcs for Mono",
            text::shell_word(&manifest.entry)
        )
    }

    fn runtime(&self, runner: &BotRunner, _: &Bot) -> Result<String> {
        runner.version(&MONO)
    }

    fn kit(&self) -> &'static [&'static str] {
        &["csharp", "c#", "cs"]
    }

    fn sample(&self) -> Option<SampleBot> {
        Some(SampleBot {
            language: Language::Mono,
            title: "C#",
            name: "Echo.cs",
            source: include_str!("samples/Echo.cs"),
            tool: &MONO,
        })
    }
}

pub struct DotnetToolchain;

impl Toolchain for DotnetToolchain {
    fn launch(&self, runner: &BotRunner, bot: &Bot, limits: &Limits, _: Start) -> Result<Program> {
        let [settings, assembly] =
            ["kit/runtimeconfig.json", "build/bot.dll"].map(|it| lossy(&bot.folder().join(it)));
        let mut program = runner.installed(
            DOTNET.name(),
            ["exec".into(), "--runtimeconfig".into(), settings, assembly],
        )?;
        // It would otherwise size its heap by the machine.
        let heap_limit = format!("{:x}", limits.memory.0 / 4 * 3);
        set_env(&mut program, &[("DOTNET_GCHeapHardLimit", &heap_limit)]);
        Ok(program)
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn describe(&self, manifest: &BotManifest) -> String {
        format!(
            "{}, compiled by csc for .NET",
            text::shell_word(&manifest.entry)
        )
    }

    fn runtime(&self, runner: &BotRunner, _: &Bot) -> Result<String> {
        let root = DotnetSdk::root(&runner.find(DOTNET.name())?.path);
        let Some(runtime) = newest(&root.join("shared/Microsoft.NETCore.App")) else {
            return Err(Error::input(
                "this machine's `dotnet` has no runtime, which is not the bot's fault",
            )
            .rejecting(Rejection::MissingRuntime));
        };
        let version = runtime.file_name().unwrap_or_default();
        Ok(format!(".NET {}", version.display()))
    }
}

/// The newest compiler of a .NET installation, and the libraries to compile against.
struct DotnetSdk {
    compiler: PathBuf,
    references: PathBuf,
}

impl DotnetSdk {
    fn root(dotnet: &Path) -> PathBuf {
        dotnet
            .canonicalize()
            .ok()
            .and_then(|real| Some(real.parent()?.into()))
            .unwrap_or_default()
    }

    fn of(dotnet: &Path) -> Option<Self> {
        let root = Self::root(dotnet);
        let compiler = newest(&root.join("sdk"))?.join("Roslyn/bincore/csc.dll");
        let pack = newest(&root.join("packs/Microsoft.NETCore.App.Ref"))?;
        Some(Self {
            compiler,
            references: newest(&pack.join("ref"))?,
        })
    }

    fn command(&self) -> impl Iterator<Item = String> {
        let libraries = std::fs::read_dir(&self.references)
            .into_iter()
            .flatten()
            .flatten();
        let mut names: Vec<String> = libraries
            .map(|entry| entry.file_name().to_string_lossy().into())
            .collect();
        names.retain(|name| name.ends_with(".dll"));
        names.sort();
        let fixed = [
            "-nologo",
            "-noconfig",
            "-deterministic",
            "-out:build/bot.dll",
            "kit/Usings.cs",
        ]
        .map(String::from);
        let references = [
            format!("-lib:{}", self.references.display()),
            format!("-r:{}", names.join(",")),
        ];
        [lossy(&self.compiler)]
            .into_iter()
            .chain(fixed)
            .chain(references)
    }

    /// Adds the two files that MSBuild would have written.
    fn add_settings(&self, support: &mut Files, implicit_usings: bool) {
        let usings = IMPLICIT_USINGS
            .iter()
            .filter(|_| implicit_usings)
            .map(|name| format!("global using {name};\n"));
        support.insert("Usings.cs".into(), usings.collect::<String>().into());
        let (major, minor) = version_in(&self.references).unwrap_or_default();
        let version = format!("{major}.{minor}.0");
        let settings = serde_json::json!({
            "runtimeOptions": {
                "framework": {"name": "Microsoft.NETCore.App", "version": version},
                "rollForward": "LatestMajor",
            }
        });
        support.insert("runtimeconfig.json".into(), crate::json::pretty(&settings));
    }
}

fn version_in(folder: &Path) -> Option<(u32, u32)> {
    version_number(&folder.file_name()?.to_string_lossy())
}

/// The folder in `parent` that is named after the highest version.
fn newest(parent: &Path) -> Option<PathBuf> {
    std::fs::read_dir(parent)
        .ok()?
        .flatten()
        .map(|entry| entry.path())
        .max_by_key(|it| (version_in(it), it.clone()))
}

/// Whether it has a `Main`, or statements outside any class.
fn has_main(source: &str) -> bool {
    let code: Vec<&str> = source
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect();
    let code = code.join("\n");
    let tokens = Tokens::of(&code, &tokens::C);
    let is_preamble = |statement: &&[&str]| {
        matches!(statement, ["using" | "global" | "extern", ..]) && !statement.contains(&"(")
    };
    let first = tokens
        .0
        .split(|token| [";", "{"].contains(token))
        .find(|it| !is_preamble(it))
        .unwrap_or_default();
    let declarations = [
        "namespace",
        "class",
        "struct",
        "record",
        "interface",
        "enum",
        "delegate",
        "assembly",
    ];
    let has_statements =
        !first.is_empty() && !first.iter().any(|token| declarations.contains(token));
    has_statements
        || ["void", "int", "Task", ">"]
            .iter()
            .any(|result| tokens.has(&[result, "Main", "("]))
}
