//! This machine's means of running bots: its sandbox, its runtimes, and the command line for each language.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::runtime::Runtime;
use super::{Bot, Files, Language, Runtimes};
use crate::error::{Error, IoContext, Result};
use crate::sandbox::{Launch, Launcher, Level, Limits, Mode, Program, Sandbox, system_paths};
use crate::text;
use crate::units::{Size, Time};

/// The hidden command by which this binary becomes a built-in starter bot.
pub const STARTER_COMMAND: &str = "__starter";

const PYTHON_HOST: &str = "botbout_host.py";

/// Numeric libraries and runtimes start a thread for every core unless these say otherwise, and a bot pays for each.
const THREAD_COUNTS: [&str; 14] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
    "OPENCV_FOR_THREADS_NUM",
    "JULIA_NUM_THREADS",
    "GOMAXPROCS",
];

pub struct Host {
    pub launcher: Arc<Launcher>,
    runtimes: Runtimes,
    /// Whether Python bots fork from a warm interpreter.
    pub warm: bool,
    python_host: PathBuf,
    found: Memo<Option<Runtime>>,
    versions: Memo<Result<String>>,
}

/// Answers that are slow to get, each got once however many threads ask.
struct Memo<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T: Clone> Memo<T> {
    fn get(&self, key: &str, make: impl FnOnce() -> T) -> T {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key.into()).or_default().clone();
        cell.get_or_init(make).clone()
    }
}

impl Host {
    pub fn new(launcher: Arc<Launcher>, runtimes: Runtimes, warm: bool) -> Result<Self> {
        let folder = launcher.folder("python")?;
        Files::from_iter([(PYTHON_HOST.into(), include_bytes!("botbout_host.py").into())]).write(&folder)?;
        launcher.protect(&folder)?;
        Ok(Self {
            launcher,
            runtimes,
            warm,
            python_host: folder.join(PYTHON_HOST),
            found: Memo(Mutex::default()),
            versions: Memo(Mutex::default()),
        })
    }

    /// A program that starts the installed `word` with these arguments.
    pub(super) fn installed<S: Into<String>>(
        &self,
        word: &str,
        arguments: impl IntoIterator<Item = S>,
    ) -> Result<Program> {
        let runtime = self.found.get(word, || self.runtimes.find(word)).ok_or_else(|| {
            Error::input(format!("this machine has no `{word}`, which is not the bot's fault"))
                .remedy("install it, or put it on the PATH")
        })?;
        // A compiler finds its assembler and linker beside it.
        let folder = runtime.path.parent().unwrap_or(Path::new("/")).display();
        let env = vec![("PATH".into(), format!("{folder}:/usr/local/bin:/usr/bin:/bin"))];
        let argv = [lossy(&runtime.path)].into_iter().chain(arguments.into_iter().map(Into::into)).collect();
        Ok(Program { argv, env, read: runtime.read, ..Program::default() })
    }

    /// Python, running our host script in `role` on a bot.
    pub(super) fn python(&self, role: &str, bot: &Bot) -> Result<Program> {
        let stock = if bot.manifest.stock_kit { "stock" } else { "other" };
        let arguments =
            [lossy(&self.python_host), role.into(), lossy(&bot.folder.join("kit")), stock.into(), lossy(&bot.entry())];
        let mut program = self.installed("python3", arguments.into_iter().chain([String::new(), String::new()]))?;
        program.read.push(self.python_host.clone());
        Ok(program)
    }

    /// What launches `bot` for a turn.
    pub fn program(&self, bot: &Bot, limits: &Limits) -> Result<Program> {
        let warm = self.warm && bot.manifest.language == Language::Python;
        self.program_in(if warm { Mode::Warm } else { Mode::Cold }, bot, limits)
    }

    pub fn program_in(&self, mode: Mode, bot: &Bot, limits: &Limits) -> Result<Program> {
        let manifest = &bot.manifest;
        let direct = |argv: Vec<String>| Program { argv, ..Program::default() };
        let java = |rest: &[String]| self.installed("java", java_options(limits).iter().chain(rest));
        let mut program = match manifest.language {
            Language::Starter => {
                let executable = self.launcher.executable();
                let argv = vec![lossy(executable), STARTER_COMMAND.into(), manifest.entry.clone()];
                Program { read: vec![executable.into()], ..direct(argv) }
            }
            Language::Python if mode == Mode::Warm => {
                let mut program = self.python("warm", bot)?;
                // Otherwise each fork looks up the same symbols again.
                program.env.push(("LD_BIND_NOW".into(), "1".into()));
                program
            }
            Language::Python => self.python("cold", bot)?,
            Language::C | Language::Cpp | Language::Rust => direct(vec![lossy(&bot.folder.join("build/bot"))]),
            Language::Native => direct(vec![lossy(&bot.entry())]),
            Language::Java => java(&["-cp".into(), bot.class_path(), manifest.entry.clone()])?,
            Language::Jar => java(&["-jar".into(), lossy(&bot.entry())])?,
            Language::Node => self.installed("node", [lossy(&bot.entry())])?,
            Language::Script | Language::Command => {
                let (first, rest) =
                    manifest.command.split_first().ok_or_else(|| Error::input("the bot's command is empty"))?;
                let rest =
                    rest.iter().cloned().chain((manifest.language == Language::Script).then(|| lossy(&bot.entry())));
                match bot.own_file(first) {
                    Some(own) => direct([lossy(&own)].into_iter().chain(rest).collect()),
                    None => self.installed(first, rest)?,
                }
            }
        };
        program.argv.extend(manifest.args.iter().cloned());
        Ok(Program { mode, ..bot.furnish(program) })
    }

    /// Runs a compiler or a syntax check once, under limits of its own.
    pub(super) fn run_tool(&self, program: Program) -> Result<Launch> {
        Sandbox::new(&self.launcher, program, tool_limits()).launch(b"", 0)
    }

    /// The name and version of what runs or compiled `bot`, for its records.
    pub fn runtime_of(&self, bot: &Bot) -> Result<String> {
        match bot.manifest.language {
            Language::Starter => Ok(format!("botbout {}", crate::VERSION)),
            Language::Python => self.version("python3"),
            Language::Node => self.version("node"),
            Language::Java | Language::Jar => self.version("java"),
            Language::C | Language::Cpp | Language::Rust | Language::Native => {
                Ok(format!("native {}", std::env::consts::ARCH))
            }
            Language::Script | Language::Command => Ok(bot.manifest.command.first().cloned().unwrap_or_default()),
        }
    }

    /// The first line of `word --version`.
    pub fn version(&self, word: &str) -> Result<String> {
        self.versions.get(word, || {
            let flag = if word.starts_with("java") { "-version" } else { "--version" };
            let launch = self.run_tool(self.installed(word, [flag])?)?;
            let printed = String::from_utf8_lossy(&[launch.stdout, launch.stderr].concat()).into_owned();
            let line = text::clip(printed.lines().next().unwrap_or_default().trim(), 120);
            if launch.ending != crate::sandbox::Ending::Exited(0) {
                return Err(Error::input(format!(
                    "`{word}` does not run in the {} sandbox, which is not the bot's fault: {line}",
                    self.launcher.level()
                ))
                .remedy("see `botbout doctor`"));
            }
            Ok(if line.starts_with('v') { format!("{word} {line}") } else { line })
        })
    }

    /// Refuses to go on if bots could read `secret`, because it lies within what they are granted.
    pub fn keep_private(&self, secret: &Path) -> Result<()> {
        let existing = std::path::absolute(secret)
            .doing("find", secret)?
            .ancestors()
            .find_map(|path| path.canonicalize().ok())
            .unwrap_or_default();
        let found = self.found.0.lock().unwrap_or_else(PoisonError::into_inner);
        let runtimes = found.values().filter_map(|cell| cell.get()?.as_ref()).flat_map(|runtime| runtime.read.clone());
        let mut granted = system_paths().into_iter().chain(runtimes).flat_map(|path| path.canonicalize());
        match granted.find(|folder| folder.is_dir() && existing.starts_with(folder)) {
            Some(folder) if self.launcher.level() > Level::Basic => Err(Error::input(format!(
                "{} lies in {}, which bots may read because it holds software",
                secret.display(),
                folder.display()
            ))
            .remedy("move it elsewhere, such as under your home folder")),
            _ => Ok(()),
        }
    }
}

impl Bot {
    pub(super) fn entry(&self) -> PathBuf {
        self.source_file(&self.manifest.entry)
    }

    fn own_file(&self, word: &str) -> Option<PathBuf> {
        Some(self.source_file(&super::archive::within("", word)?)).filter(|path| path.is_file())
    }

    /// Its classes, then the jars that came with it or its kit.
    fn class_path(&self) -> String {
        ["build", "src/*", "src/lib/*", "kit/*"].map(|part| lossy(&self.folder.join(part))).join(":")
    }

    /// Gives a program the bot's folder and the environment that all bots have.
    pub(super) fn furnish(&self, mut program: Program) -> Program {
        let kit = lossy(&self.folder.join("kit"));
        let env = [
            ("PYTHONHASHSEED", "0"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("PYTHONUTF8", "1"),
            ("PYTHONNOUSERSITE", "1"),
            ("NODE_PATH", &kit),
        ];
        program.env.extend(env.map(|(name, value)| (name.into(), value.into())));
        program.env.extend(THREAD_COUNTS.map(|name| (name.into(), "1".into())));
        if self.manifest.language != Language::Python {
            program.env.push(("PYTHONPATH".into(), kit));
        }
        program.read.push(self.folder.clone());
        let top = self.folder.join("src");
        if top.is_dir() {
            // Data files are looked for beside the entry point, and by some bots from the top of their folder.
            let beside = Path::new(&self.manifest.entry).parent().filter(|folder| top.join(folder).is_dir());
            program.start_in = beside.unwrap_or(Path::new("")).into();
            program.links =
                std::fs::read_dir(&top).into_iter().flatten().flatten().map(|it| it.file_name().into()).collect();
            program.files = Some(top);
        }
        program
    }
}

/// What a compiler may use.
pub(super) fn tool_limits() -> Limits {
    Limits {
        move_time: Time(Duration::from_secs(60)),
        memory: Size::mib(2048),
        disk: Size::mib(256),
        processes: 256,
        ..Limits::default()
    }
}

/// A JVM sizes its heap and its thread pools by the machine unless it is told otherwise.
pub(super) fn java_options(limits: &Limits) -> Vec<String> {
    let fixed = [
        "-XX:MaxRAMPercentage=70",
        "-XX:+UseSerialGC",
        "-XX:ActiveProcessorCount=1",
        "-XX:-UsePerfData",
        "-Djava.io.tmpdir=.",
    ];
    fixed.into_iter().map(String::from).chain([format!("-XX:MaxRAM={}", limits.memory.0)]).collect()
}

fn lossy(path: &Path) -> String {
    path.to_string_lossy().into()
}
