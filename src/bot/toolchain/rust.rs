//! Rust: a Cargo project, or plain files for `rustc`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use toml::{Table, Value};

use super::executable::{built_executable, compiled_by};
use super::interface::{SampleBot, Toolchain};
use super::plan::BuildPlan;
use super::recipe::{EntryRole, Recipe};
use super::sources::{nearest_file, sources, text_of};
use super::tokens::{self, Tokens};
use crate::bot::build::{Build, BuildProduct, Downloads};
use crate::bot::files::Files;
use crate::bot::files::paths::{file_name, folder_of, within};
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::BotRunner;
use crate::bot::runtime::tools::{CARGO, CC, RUSTC};
use crate::error::{Error, Rejection, Result};
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::text;

const PROJECT_FILE: &str = "Cargo.toml";
const DEV_DEPENDENCIES: &str = "dev-dependencies";

pub struct RustToolchain;

impl Toolchain for RustToolchain {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, Cow<'_, str>)| {
            let project = nearest_file(files, path, &[PROJECT_FILE]);
            let has_main = Tokens::of(&text, &tokens::C).has(&["fn", "main", "("]);
            let package = project
                .as_ref()
                .filter(|_| has_main)
                .and_then(|it| CargoPackage::read(files, it).ok());
            let role = match package {
                Some(package) if package.runs_by_default(path) => EntryRole::Declared,
                _ => EntryRole::main_if(has_main),
            };
            Recipe::new(Language::Rust, path, role).within(project)
        };
        sources(files, &["rs"]).map(recipe).collect()
    }

    fn build(&self, _: &BotRunner, recipe: &Recipe, plain: BuildPlan) -> Result<Vec<BuildPlan>> {
        let plain = plain.with_support_beside();
        let package = recipe
            .project
            .as_ref()
            .map(|path| CargoPackage::read(&plain.sources, path))
            .transpose()?;
        let edition = package.as_ref().and_then(|it| it.package_value("edition"));
        let edition = format!("--edition={}", edition.unwrap_or("2021"));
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
            tools: vec![&CC, &RUSTC],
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

    fn describe(&self, manifest: &BotManifest) -> String {
        compiled_by(manifest, 2)
    }

    fn sample(&self) -> Option<SampleBot> {
        Some(SampleBot {
            language: Language::Rust,
            title: "Rust",
            name: "echo.rs",
            source: include_str!("samples/echo.rs"),
            tool: &RUSTC,
        })
    }

    fn kit(&self) -> &'static [&'static str] {
        &["rust", "rs"]
    }
}

/// A `Cargo.toml`.
struct CargoPackage<'a> {
    path: &'a str,
    settings: Table,
}

impl<'a> CargoPackage<'a> {
    fn read(files: &Files, path: &'a str) -> Result<Self> {
        let settings = text_of(files, path)
            .parse()
            .map_err(|it: toml::de::Error| unreadable_project(path, it.message()))?;
        Ok(Self { path, settings })
    }

    fn package_value(&self, key: &str) -> Option<&str> {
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
            Some(named) => within("", named).as_deref() == Some(inside),
            None => inside == "src/main.rs" && self.binaries().len() == 1,
        };
        let listed = self
            .binaries()
            .iter()
            .find(is_it)
            .and_then(|bin| bin.get("name")?.as_str());
        let name = match listed {
            Some(name) => name,
            None if inside == "src/main.rs" => self.package_value("name")?,
            None => {
                let in_bin = inside.strip_prefix("src/bin/")?;
                in_bin.trim_end_matches("/main.rs").split('.').next()?
            }
        };
        Some(name.into())
    }

    fn runs_by_default(&self, path: &str) -> bool {
        let only_binary = match self.binaries() {
            [only] => only.get("name").and_then(Value::as_str),
            _ => None,
        };
        let default = self.package_value("default-run").or(only_binary);
        default.is_some_and(|name| self.binary(path).as_deref() == Some(name))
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
    fn downloads(&self, local: &[CargoPackage<'_>]) -> Vec<String> {
        let mut pending = self.dependencies();
        let mut seen = BTreeSet::new();
        let mut downloads = Vec::new();
        while let Some(name) = pending.pop() {
            if !seen.insert(name.clone()) {
                continue;
            }
            match local
                .iter()
                .find(|package| package.package_value("name") == Some(&name))
            {
                Some(package) => pending.extend(package.dependencies()),
                None => downloads.push(name),
            }
        }
        downloads.sort();
        downloads
    }

    /// Removes what Cargo would download although the package in `bot_folder` does not need it: the
    /// dependencies of tests and benchmarks, and the other members of a workspace. Returns whether
    /// there was any.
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

    /// The plan that builds `entry` with Cargo, if it is the source of one of this package's
    /// executables.
    fn plan(self, entry: &str, mut plan: BuildPlan) -> Option<BuildPlan> {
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
            tools: vec![&CC, &RUSTC, &CARGO],
            ..Build::by(&CARGO, words)
        };
        build.job.folder = format!("src/{folder}");
        build.job.product = BuildProduct::File(format!("src/{folder}target/release/{binary}"));
        build.stale = plan
            .sources
            .paths()
            .filter(|it| it.starts_with(&format!("{folder}target/")))
            .map(String::from)
            .collect();

        let checksum_files = paths_named(&plan.sources, ".cargo-checksum.json");
        for path in &checksum_files {
            // Line endings have been normalised, so the checksums of a vendored crate's files do
            // not match.
            let sums: serde_json::Value =
                serde_json::from_str(&plan.text(path)).unwrap_or_default();
            let without_files = serde_json::json!({"files": {}, "package": sums["package"]});
            plan.sources
                .insert(path.clone(), without_files.to_string().into());
        }

        let is_vendored = !checksum_files.is_empty();
        if !is_vendored {
            let manifests = paths_named(&plan.sources, PROJECT_FILE);
            let local: Vec<CargoPackage<'_>> = manifests
                .iter()
                .flat_map(|path| CargoPackage::read(&plan.sources, path))
                .collect();
            let remedy =
                "run `cargo vendor`, save what it prints as .cargo/config.toml, and submit both";
            build.downloads = Some(Downloads {
                names: self.downloads(&local),
                remedy,
            });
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

fn unreadable_project(path: &str, problem: impl fmt::Display) -> Error {
    Error::input(format!(
        "{path} cannot be read: {}",
        text::clip(&problem.to_string(), 200)
    ))
    .rejecting(Rejection::BuildFailed)
}

/// The paths of all files called `name`.
fn paths_named(files: &Files, name: &str) -> Vec<String> {
    let paths = files.paths().filter(|path| file_name(path) == name);
    paths.map(String::from).collect()
}
