//! A temporary folder for each test, and helpers that run the binary in it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use botbout::games::{Options, Registry};
use botbout::{Level, Seed, Venue};
use serde_json::Value;

pub use crate::support::{available, has, is_ci, sampled, search_path, search_path_with};

pub const BINARY: &str = env!("CARGO_BIN_EXE_botbout");

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The code blocks of a Markdown page that are marked with `language`.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(repository(page)).unwrap();
    text.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0.into())
        .collect()
}

/// Returns from a test unless these programs are installed and bots can be isolated.
macro_rules! needs {
    ($($program:literal),*) => {
        if !$crate::common::has(&[$($program),*]) || !$crate::common::can_isolate() {
            return;
        }
    };
}
pub(crate) use needs;

pub fn can_isolate() -> bool {
    available("isolated sandbox", levels().len() > 1)
}

/// The sandbox levels that work here, best first.
pub fn levels() -> &'static [&'static str] {
    static LEVELS: std::sync::OnceLock<Vec<&str>> = std::sync::OnceLock::new();
    LEVELS.get_or_init(|| {
        let all = [
            ("jail", Level::Jail),
            ("landlock", Level::Landlock),
            ("basic", Level::Basic),
        ];
        let one_tick = Options::from_iter([("max_ticks".into(), 1.into())]);
        let works = |level| {
            let venue = Venue::new(Registry::builtin(), BINARY.as_ref(), Some(level));
            let bots = ["starter:random"; 2];
            let seed = Seed::from_text("0");
            let played = venue.play("turf", &one_tick, &bots, seed, &Default::default());
            played.is_ok()
        };
        all.into_iter()
            .filter(|&(name, level)| available(&format!("{name} level"), works(level)))
            .map(|(name, _)| name)
            .collect()
    })
}

/// The sandbox levels at which to run one `case` of a test. See [`sampled`].
pub fn sampled_levels(case: usize) -> Vec<&'static str> {
    sampled(levels().iter().copied(), case)
}

/// The levels that work here and isolate bots, best first.
pub fn isolated_levels() -> impl Iterator<Item = &'static str> {
    levels().iter().copied().filter(|&level| level != "basic")
}

/// The id of the user `nobody`. Tests that run as root use it as their ordinary user.
const NOBODY: u32 = 65534;

/// The current user and, for root, an ordinary one too.
pub fn users() -> Vec<Option<u32>> {
    if nix::unistd::geteuid().is_root() {
        vec![None, Some(NOBODY)]
    } else {
        vec![None]
    }
}

/// A copy of `command` that runs as `user`, who becomes the owner of the test's folder.
pub fn as_user(place: &Place, command: Command, user: Option<u32>) -> Command {
    let Some(user) = user else { return command };
    let is_botbout = command.get_program() == BINARY;
    if is_botbout && !place.path("botbout").exists() {
        // Another process makes the copy, so that no fork of this one holds it open for writing.
        Ran::of(place.program("cp").args([BINARY, "botbout"])).exits(0);
    }
    let owner = format!("{user}:{user}");
    Ran::of(place.program("chown").args(["-R", &owner, "."])).exits(0);

    let program = if is_botbout {
        place.path("botbout").into_os_string()
    } else {
        command.get_program().into()
    };
    let mut other = place.program(program);
    other
        .args(command.get_args())
        .uid(user)
        .gid(user)
        .env("PATH", "/usr/bin:/bin")
        .env("HOME", place.path(""));
    other
}

/// Waits until a condition holds, and panics if that takes too long.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A process that is killed when the test ends, however it ends.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        Self(command.spawn().unwrap())
    }

    pub fn signal(&self, signal: nix::sys::signal::Signal) {
        nix::sys::signal::kill(nix::unistd::Pid::from_raw(self.0.id() as i32), signal).unwrap();
    }

    pub fn finish(mut self) -> Ran {
        let read = |pipe: &mut dyn std::io::Read| std::io::read_to_string(pipe).unwrap();
        let stdout = read(self.0.stdout.as_mut().unwrap());
        let stderr = read(self.0.stderr.as_mut().unwrap());
        Ran {
            code: self.0.wait().unwrap().code(),
            stdout,
            stderr,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The exit code and output of a command that has finished.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(
            self.code == Some(code),
            "expected exit {code}, got {:?}\n{}\n{}",
            self.code,
            self.stdout,
            self.stderr
        );
        self
    }

    /// Requires each of `words` on stdout or stderr.
    #[track_caller]
    pub fn says(self, words: &[&str]) -> Self {
        for word in words {
            assert!(
                self.stdout.contains(word) || self.stderr.contains(word),
                "no `{word}` in\n{}\n{}",
                self.stdout,
                self.stderr
            );
        }
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("no JSON in\n{}\n{}", self.stdout, self.stderr))
    }
}

/// A test's temporary folder, in which its commands run.
pub struct Place(tempfile::TempDir);

impl Place {
    pub fn new() -> Self {
        let place = Self(tempfile::tempdir().unwrap());
        fs::create_dir(place.path(".tmp")).unwrap();
        place
    }

    /// A folder with `cup.toml`, a high-card tournament of bots that each play a fixed card. `rest`
    /// is appended to the file.
    pub fn high_card(cards: &[(&str, &str)], rest: &str) -> Self {
        let place = Self::new();
        for (name, card) in cards {
            place.card(name, card);
        }
        place.write(
            "cup.toml",
            format!(
                "game = {:?}\nseed = \"a seed that is long enough\"\nbots = [\"bots/*\"]\n{rest}",
                repository("tests/cli/high-card")
            ),
        );
        place
    }

    /// Like [`Self::high_card`], with rules in `game/` that run `mishap` when the Python
    /// `condition` holds.
    pub fn with_bug(cards: &[(&str, &str)], rest: &str, condition: &str, mishap: &str) -> Self {
        let place = Self::high_card(cards, rest);
        let game = repository("tests/cli/high-card");
        place.shell(&format!("cp -r {game:?} game")).exits(0);
        place.edit("cup.toml", &format!("{game:?}"), "'game'");
        place.edit(
            "game/rules.py",
            "        places =",
            &format!("        if {condition}: {mishap}\n        places ="),
        );
        place
    }

    /// A folder with `count` high-card bots whose cards depend on the turn's seed.
    pub fn lucky(count: usize, rest: &str) -> Self {
        let place = Self::high_card(&[], rest);
        for bot in 0..count {
            place.card(
                &format!("bot{bot:02}"),
                &format!("$((BOTBOUT_SEED % {}))", 5 + bot),
            );
        }
        place
    }

    /// A folder with `cup.toml`, a tournament of the game in `tally/` under these `[limits]`.
    pub fn tally(limits: &str) -> Self {
        let place = Self::new();
        place
            .shell(&format!("cp -r {:?} tally", repository("tests/cli/tally")))
            .exits(0);
        place.write(
            "cup.toml",
            format!("game = 'tally'\nseed = 1\nbots = ['bots/*']\n[limits]\n{limits}\n"),
        );
        place
    }

    /// Plays a match of `cup.toml` among `bots`, saves it as `match.json` and verifies it. Returns
    /// its turns.
    #[track_caller]
    pub fn turns(&self, bots: &str) -> Value {
        self.ok(&format!(
            "play tally {bots} --tournament cup.toml --seed 1 --record match.json"
        ));
        self.ok("verify match.json");
        self.json("match.json")["turns"].take()
    }

    pub fn card(&self, name: &str, card: &str) {
        self.write(
            &format!("bots/{name}.sh"),
            format!("#!/bin/sh\necho {card}\n"),
        );
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "no `{from}` in {name}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// A `PATH` on which every compiler fails at once. `doctor` then has no sample bots to build.
    pub fn path_without_compilers(&self) -> OsString {
        let folder = self.path(".no-compilers");
        fs::create_dir(&folder).unwrap();
        for name in ["cc", "c++", "go", "java", "javac", "mcs", "rustc"] {
            symlink("/usr/bin/false", folder.join(name)).unwrap();
        }
        search_path_with(&folder)
    }

    /// Cuts every series of the tournament `file` to one match, which rules out `duplicate`.
    pub fn shorten_series(&self, file: &str) {
        let matches = regex::Regex::new(r"(?m)^matches = \d+").unwrap();
        let text = self.read(file).replace("duplicate = true", "");
        self.write(file, &*matches.replace_all(&text, "matches = 1"));
    }

    /// A command that runs `program` in this folder, with its own temporary folder and cache.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("PATH", search_path())
            .env("TMPDIR", self.path(".tmp"))
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .stdin(Stdio::null());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    /// Runs a shell script in which `botbout` is the binary under test.
    pub fn shell(&self, script: &str) -> Ran {
        let path = search_path_with(Path::new(BINARY).parent().unwrap());
        Ran::of(self.program("bash").args(["-ec", script]).env("PATH", path))
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        self.run(line).exits(0)
    }

    /// The command for one Battleship turn of the bot in `file`, under these `[limits]`.
    pub fn one_turn(&self, file: &str, limits: &str, flags: &str) -> Command {
        self.write("empty.json", "{}");
        self.write(
            "limits.toml",
            format!("game = \"battleship\"\n[limits]\n{limits}"),
        );
        self.command(&format!(
            "check '{file}' --state empty.json --tournament limits.toml --json {flags}"
        ))
    }

    /// Every file below `folder`, as a path relative to the test's folder.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let pattern = format!("{}/**/*", self.path(folder).display());
        let mut files = Vec::new();
        for path in glob::glob(&pattern).unwrap().flatten() {
            if path.is_file() {
                let relative = path.strip_prefix(self.0.path()).unwrap();
                files.push(relative.display().to_string());
            }
        }
        files
    }

    pub fn records(&self, run: &str) -> Vec<Value> {
        self.files(&format!("{run}/matches"))
            .iter()
            .map(|name| self.json(name))
            .collect()
    }

    /// Each match's players and moves, by its id. Two runs are equivalent if these are equal.
    pub fn moves(&self, run: &str) -> BTreeMap<String, (Vec<String>, Vec<String>)> {
        let mut matches = BTreeMap::new();
        for record in self.records(run) {
            let id = record["id"].as_str().unwrap().into();
            let players = column(&record["players"], "name");
            let moves = column(&record["turns"], "move");
            matches.insert(id, (players, moves));
        }
        matches
    }

    /// The standings without their times: "name points" for each rank.
    pub fn table(&self, arguments: &str) -> Vec<String> {
        let rows = &self.ok(&format!("standings {arguments} --json")).json()["standings"];
        column(rows, "name")
            .into_iter()
            .zip(column(rows, "points"))
            .map(|(name, points)| format!("{name} {}", points.trim_end_matches(".0")))
            .collect()
    }
}

/// The items of a JSON list.
#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().expect("a JSON list")
}

/// One key of each object in a list, as text.
pub fn column(rows: &Value, key: &str) -> Vec<String> {
    let cell = |row: &Value| match &row[key] {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    items(rows).iter().map(cell).collect()
}

/// Each turn's move, or the kind of its fault if it has one.
pub fn outcomes(turns: &Value) -> String {
    let outcome = |turn: &Value| match turn["fault"]["kind"].as_str() {
        Some(kind) => kind.to_owned(),
        None => turn["move"].to_string(),
    };
    Vec::from_iter(items(turns).iter().map(outcome)).join(" ")
}

pub fn non_blank_lines(source: &str) -> usize {
    source.lines().filter(|line| !line.is_empty()).count()
}
