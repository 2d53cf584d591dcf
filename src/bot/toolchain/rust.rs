//! Rust: a Cargo project, or plain files for `rustc`.

use std::collections::BTreeSet;

use toml::{Table, Value};

use super::tokens::{self, Tokens};
use super::{
    Language, Plan, Probe, Toolchain, built_executable, compiled_by, folder_of, nearest, probe,
    sources,
};
use super::{text_of, unreadable};
use crate::bot::build::{Build, Product};
use crate::bot::files::file_name;
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runtime::{Floor, Shim, Tool};
use crate::bot::{Bot, BotRunner, Files, Manifest, archive};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, Start};

static RUSTC: Tool = Tool {
    // A `rust-toolchain.toml` can name any folder as the toolchain.
    shim: Some(Shim {
        question: &["--print", "sysroot"],
        then: "/bin/rustc",
        heeds_folder: false,
    }),
    variable: Some("RUSTC"),
    env: &[("RUSTUP_AUTO_INSTALL", "0")],
    floor: Floor::Version(1, 58),
    ..Tool::new("rust", &["rustc"])
};
static CARGO: Tool = Tool {
    beside: Some(&RUSTC),
    env: &[
        ("CARGO_NET_OFFLINE", "true"),
        ("CARGO_BUILD_JOBS", "1"),
        ("CARGO_PROFILE_RELEASE_STRIP", "debuginfo"),
    ],
    ..Tool::new("rust", &["cargo"])
};

const PROJECT_FILE: &str = "Cargo.toml";
const DEV_DEPENDENCIES: &str = "dev-dependencies";

pub struct Rust;

impl Toolchain for Rust {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, std::borrow::Cow<'_, str>)| {
            let project = nearest(files, path, &[PROJECT_FILE]);
            let has_main = Tokens::of(&text, &tokens::C).has(&["fn", "main", "("]);
            let package = project
                .as_ref()
                .filter(|_| has_main)
                .and_then(|it| Package::read(files, it).ok());
            let role = match package {
                Some(package) if package.runs_by_default(path) => Role::Declared,
                _ => Role::main_if(has_main),
            };
            Recipe::new(Language::Rust, path, role).within(project)
        };
        sources(files, &["rs"]).map(recipe).collect()
    }

    fn build(&self, _: &BotRunner, recipe: &Recipe, plain: Plan) -> Result<Vec<Plan>> {
        let plain = plain.with_support_beside();
        let package = recipe
            .project
            .as_ref()
            .map(|path| Package::read(&plain.sources, path))
            .transpose()?;
        let edition = format!(
            "--edition={}",
            package
                .as_ref()
                .and_then(|it| it.says("edition"))
                .unwrap_or("2021")
        );
        let source = format!("src/{}", recipe.entry);
        let words = [
            "-O",
            &edition,
            "-Cstrip=debuginfo",
            "--crate-name=bot",
            "-o",
            "build/bot",
            &source,
        ];
        // Cargo refuses a dependency that is not here even if nothing uses it, and rustc does not.
        let by_rustc = plain.with(Build {
            tools: vec![&super::c::CC, &RUSTC],
            ..Build::by(&RUSTC, words)
        });
        let by_cargo = package.and_then(|package| package.plan(&recipe.entry, plain));
        Ok(by_cargo.into_iter().chain([by_rustc]).collect())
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

    fn probe(&self) -> Probe {
        probe!(Rust, "Rust", "echo.rs", [RUSTC, CARGO])
    }

    fn kit(&self) -> &'static [&'static str] {
        &["rust", "rs"]
    }
}

/// A `Cargo.toml`.
struct Package<'a> {
    path: &'a str,
    settings: Table,
}

impl<'a> Package<'a> {
    fn read(files: &Files, path: &'a str) -> Result<Self> {
        let settings = text_of(files, path)
            .parse()
            .map_err(|it: toml::de::Error| unreadable(path, it.message()))?;
        Ok(Self { path, settings })
    }

    fn says(&self, key: &str) -> Option<&str> {
        self.settings.get("package")?.get(key)?.as_str()
    }

    fn binaries(&self) -> &[Value] {
        self.settings
            .get("bin")
            .and_then(Value::as_array)
            .map_or(&[], Vec::as_slice)
    }

    /// The name of the executable whose source is at `path`.
    fn binary(&self, path: &str) -> Option<String> {
        let inside = path.strip_prefix(folder_of(self.path))?;
        let is_it = |bin: &&Value| match bin.get("path").and_then(Value::as_str) {
            Some(named) => archive::within("", named).as_deref() == Some(inside),
            None => inside == "src/main.rs" && self.binaries().len() == 1,
        };
        let listed = self
            .binaries()
            .iter()
            .find(is_it)
            .and_then(|bin| bin.get("name")?.as_str());
        let in_bin = || {
            inside
                .strip_prefix("src/bin/")?
                .trim_end_matches("/main.rs")
                .split('.')
                .next()
        };
        listed
            .or_else(|| {
                if inside == "src/main.rs" {
                    self.says("name")
                } else {
                    in_bin()
                }
            })
            .map(String::from)
    }

    fn runs_by_default(&self, path: &str) -> bool {
        let only = || {
            self.binaries()
                .first()
                .filter(|_| self.binaries().len() == 1)?
                .get("name")?
                .as_str()
        };
        self.says("default-run")
            .or_else(only)
            .is_some_and(|name| self.binary(path).as_deref() == Some(name))
    }

    /// The names of the packages that it needs to be built.
    fn dependencies(&self) -> Vec<String> {
        let tables = ["dependencies", "build-dependencies"]
            .map(|key| self.settings.get(key).and_then(Value::as_table));
        let package_name = |(key, how): (&String, &Value)| {
            how.get("package")
                .and_then(Value::as_str)
                .unwrap_or(key)
                .to_owned()
        };
        tables
            .into_iter()
            .flatten()
            .flatten()
            .map(package_name)
            .collect()
    }

    /// What it depends on, directly or through one of the `local` packages, and is none of those.
    fn downloads(&self, local: &[Package<'_>]) -> Vec<String> {
        let mut pending = self.dependencies();
        let mut seen = BTreeSet::new();
        let mut downloads = Vec::new();
        while let Some(name) = pending.pop() {
            if !seen.insert(name.clone()) {
                continue;
            }
            match local
                .iter()
                .find(|package| package.says("name") == Some(&name))
            {
                Some(package) => pending.extend(package.dependencies()),
                None => downloads.push(name),
            }
        }
        downloads.sort();
        downloads
    }

    /// Removes what Cargo would download although the package in `bot_folder` does not need it: the dependencies of
    /// tests and benchmarks, and the other members of a workspace. Returns whether there was any.
    fn trim_for(&mut self, bot_folder: &str) -> bool {
        let before = self.settings.clone();
        self.settings.remove(DEV_DEPENDENCIES);
        let targets = self
            .settings
            .get_mut("target")
            .and_then(Value::as_table_mut);
        for target in targets
            .into_iter()
            .flatten()
            .filter_map(|(_, target)| target.as_table_mut())
        {
            target.remove(DEV_DEPENDENCIES);
        }
        let workspace = self
            .settings
            .get_mut("workspace")
            .and_then(Value::as_table_mut);
        if let Some(workspace) = workspace
            && let Some(member) = bot_folder.strip_prefix(folder_of(self.path))
        {
            // A member's path dependencies are members without being listed.
            let members = if member.is_empty() {
                Vec::new()
            } else {
                vec![member.trim_end_matches('/')]
            };
            workspace.insert("members".into(), members.into());
            workspace.remove("default-members");
        }
        self.settings != before
    }

    fn plan(self, entry: &str, mut plan: Plan) -> Option<Plan> {
        let binary = self.binary(entry)?;
        let folder = folder_of(self.path);
        let words = [
            "build",
            "--release",
            "--offline",
            "--quiet",
            "--target-dir=target",
            "--bin",
            &binary,
        ];
        let mut build = Build {
            tools: vec![&super::c::CC, &RUSTC, &CARGO],
            ..Build::by(&CARGO, words)
        };
        build.job.folder = format!("src/{folder}");
        build.job.product = Product::File(format!("src/{folder}target/release/{binary}"));
        build.stale = plan
            .sources
            .paths()
            .filter(|it| it.starts_with(&format!("{folder}target/")))
            .map(String::from)
            .collect();
        let is_list = |path: &&str| file_name(path) == ".cargo-checksum.json";
        let checksums: Vec<String> = plan
            .sources
            .paths()
            .filter(is_list)
            .map(String::from)
            .collect();
        for path in &checksums {
            // Line ends were made plain on the way in, so a vendored crate's files no longer have their sums.
            let sums: serde_json::Value =
                serde_json::from_str(&plan.text(path)).unwrap_or_default();
            plan.sources.insert(
                path.clone(),
                serde_json::json!({"files": {}, "package": sums["package"]})
                    .to_string()
                    .into(),
            );
        }
        if checksums.is_empty() {
            let remedy =
                "run `cargo vendor`, save what it prints as .cargo/config.toml, and hand in both";
            let is_manifest = |path: &&str| file_name(path) == PROJECT_FILE;
            let manifests: Vec<String> = plan
                .sources
                .paths()
                .filter(is_manifest)
                .map(String::from)
                .collect();
            let local: Vec<Package<'_>> = manifests
                .iter()
                .flat_map(|path| Package::read(&plan.sources, path))
                .collect();
            build.downloads = Some((self.downloads(&local), remedy));
            for mut package in local {
                if package.trim_for(folder) {
                    plan.sources
                        .insert(package.path.into(), package.settings.to_string().into());
                }
            }
        }
        Some(plan.with(build))
    }
}
