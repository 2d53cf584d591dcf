//! Rust: a Cargo project, or plain files for `rustc`.

use toml::{Table, Value};

use super::tokens::{self, Tokens};
use super::{Language, Plan, Probe, Toolchain, built_executable, compiled_by, folder_of, nearest, probe, sources};
use super::{text_of, unreadable};
use crate::bot::build::{Build, Product};
use crate::bot::files::file_name;
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runtime::{Floor, Shim, Tool};
use crate::bot::{Bot, BotRunner, Files, Manifest, archive};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Mode, Program};

static RUSTC: Tool = Tool {
    // A `rust-toolchain.toml` can name any folder as the toolchain.
    shim: Some(Shim { question: &["--print", "sysroot"], then: "/bin/rustc", heeds_folder: false }),
    variable: Some("RUSTC"),
    env: &[("RUSTUP_AUTO_INSTALL", "0")],
    floor: Floor::Version(1, 58),
    ..Tool::new("rust", &["rustc"])
};
static CARGO: Tool = Tool {
    beside: Some(&RUSTC),
    env: &[("CARGO_NET_OFFLINE", "true"), ("CARGO_BUILD_JOBS", "1"), ("CARGO_PROFILE_RELEASE_STRIP", "debuginfo")],
    ..Tool::new("rust", &["cargo"])
};

const PROJECT_FILE: &str = "Cargo.toml";

pub struct Rust;

impl Toolchain for Rust {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, std::borrow::Cow<'_, str>)| {
            let project = nearest(files, path, &[PROJECT_FILE]);
            let has_main = Tokens::of(&text, &tokens::C).has(&["fn", "main", "("]);
            let package = project.as_ref().filter(|_| has_main).and_then(|it| Package::read(files, it).ok());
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
        let package = recipe.project.as_ref().map(|path| Package::read(&plain.sources, path)).transpose()?;
        let edition = format!("--edition={}", package.as_ref().and_then(|it| it.says("edition")).unwrap_or("2021"));
        let source = format!("src/{}", recipe.entry);
        let words = ["-O", &edition, "-Cstrip=debuginfo", "--crate-name=bot", "-o", "build/bot", &source];
        // Cargo refuses a dependency that is not here even if nothing uses it, and rustc does not.
        let by_rustc = plain.with(Build { tools: vec![&super::c::CC, &RUSTC], ..Build::by(&RUSTC, words) });
        let by_cargo = package.and_then(|package| package.plan(&recipe.entry, plain));
        Ok(by_cargo.into_iter().chain([by_rustc]).collect())
    }

    fn launch(&self, _: &BotRunner, bot: &Bot, _: &Limits, _: Mode) -> Result<Program> {
        Ok(built_executable(bot))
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
        let settings = text_of(files, path).parse().map_err(|it: toml::de::Error| unreadable(path, it.message()))?;
        Ok(Self { path, settings })
    }

    fn says(&self, key: &str) -> Option<&str> {
        self.settings.get("package")?.get(key)?.as_str()
    }

    fn binaries(&self) -> &[Value] {
        self.settings.get("bin").and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// The name of the executable whose source is at `path`.
    fn binary(&self, path: &str) -> Option<String> {
        let inside = path.strip_prefix(folder_of(self.path))?;
        let is_it = |bin: &&Value| match bin.get("path").and_then(Value::as_str) {
            Some(named) => archive::within("", named).as_deref() == Some(inside),
            None => inside == "src/main.rs" && self.binaries().len() == 1,
        };
        let listed = self.binaries().iter().find(is_it).and_then(|bin| bin.get("name")?.as_str());
        let in_bin = || inside.strip_prefix("src/bin/")?.trim_end_matches("/main.rs").split('.').next();
        listed.or_else(|| if inside == "src/main.rs" { self.says("name") } else { in_bin() }).map(String::from)
    }

    fn runs_by_default(&self, path: &str) -> bool {
        let only = || self.binaries().first().filter(|_| self.binaries().len() == 1)?.get("name")?.as_str();
        self.says("default-run").or_else(only).is_some_and(|name| self.binary(path).as_deref() == Some(name))
    }

    /// The dependencies that are not folders.
    fn downloads(&self) -> Vec<String> {
        let listed = self.settings.get("dependencies").and_then(Value::as_table).into_iter().flatten();
        listed.filter(|(_, how)| how.get("path").is_none()).map(|(name, _)| name.clone()).collect()
    }

    fn plan(mut self, entry: &str, mut plan: Plan) -> Option<Plan> {
        let (binary, folder) = (self.binary(entry)?, folder_of(self.path));
        let words = ["build", "--release", "--offline", "--quiet", "--target-dir=target", "--bin", &binary];
        let mut build = Build { tools: vec![&super::c::CC, &RUSTC, &CARGO], ..Build::by(&CARGO, words) };
        build.job.folder = format!("src/{folder}");
        build.job.product = Product::File(format!("src/{folder}target/release/{binary}"));
        build.stale =
            plan.sources.paths().filter(|it| it.starts_with(&format!("{folder}target/"))).map(String::from).collect();
        let is_list = |path: &&str| file_name(path) == ".cargo-checksum.json";
        let checksums: Vec<String> = plan.sources.paths().filter(is_list).map(String::from).collect();
        for path in &checksums {
            // Line ends were made plain on the way in, so a vendored crate's files no longer have their sums.
            let sums: serde_json::Value = serde_json::from_str(&plan.text(path)).unwrap_or_default();
            plan.sources
                .insert(path.clone(), serde_json::json!({"files": {}, "package": sums["package"]}).to_string().into());
        }
        if checksums.is_empty() {
            let remedy = "run `cargo vendor`, save what it prints as .cargo/config.toml, and hand in both";
            build.downloads = Some((self.downloads(), remedy));
            // Cargo would want what only the tests use, too.
            if self.settings.remove("dev-dependencies").is_some() {
                plan.sources.insert(self.path.into(), self.settings.to_string().into());
            }
        }
        Some(plan.with(build))
    }
}
