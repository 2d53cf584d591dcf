//! What to launch: the program, how its processes start, and how long they live.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The environment variable that holds a turn's seed.
pub const SEED_VARIABLE: &str = "BOTBOUT_SEED";

/// The user name in a program's environment, which is the same on every machine.
const USER: &str = "bot";

/// A program, and everything that it may access beyond [`system_paths`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Program {
    /// The executable's absolute path, then its arguments.
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Paths that it may read. No host path can be granted for writing.
    pub read: Vec<PathBuf>,
    /// A folder that it may read. Its scratch folder is a writable copy of this folder. A path in
    /// `argv` or `env` that points into the folder is rewritten to point into the copy.
    pub files: Option<PathBuf>,
    /// Its working folder, relative to the scratch folder.
    pub start_in: PathBuf,
    /// Paths, absolute or relative to the scratch folder. Each gets a symbolic link with the same
    /// file name in the working folder.
    pub links: Vec<PathBuf>,
    /// Files and folders, relative to the scratch folder, that are returned as [`Launch::results`]
    /// if it exits with 0. A name that ends in `/` is created as a folder before it starts.
    pub results: Vec<String>,
    /// Whether its first process needs to read `/proc/self/maps`, which Landlock otherwise hides.
    pub reads_its_map: bool,
    /// Whether it is one of Botbout's own commands. See
    /// [`is_inside_a_submission`](super::is_inside_a_submission).
    pub is_botbout: bool,
    pub start: Start,
    pub lifetime: Lifetime,
    /// How to find out where it was, after it has timed out.
    pub stack_dump: Option<StackDump>,
}

impl Program {
    /// `text`, with each path into [`Program::files`] pointing into the scratch folder instead.
    pub fn in_scratch(&self, text: &str, scratch_path: &str) -> String {
        match &self.files {
            Some(files) => text.replace(&*files.to_string_lossy(), scratch_path),
            None => text.to_owned(),
        }
    }

    /// The variables that are the same in every turn. The program's own replace the defaults.
    pub fn environment(&self, scratch_path: &str, deadline_path: &str) -> Vec<(&str, String)> {
        let mut defaults = vec![
            ("PATH", "/usr/local/bin:/usr/bin:/bin"),
            ("LANG", "C.UTF-8"),
            ("HOME", scratch_path),
            ("TMPDIR", scratch_path),
            ("USER", USER),
            ("LOGNAME", USER),
        ];
        if self.lifetime != Lifetime::Command {
            defaults.push(("BOTBOUT_DEADLINE", deadline_path));
        }
        if self.lifetime.is_long() {
            defaults.push(("BOTBOUT_LAUNCH", "match"));
            // On a terminal, programs colour their output unless they are told not to.
            defaults.push(("TERM", "dumb"));
            defaults.push(("NO_COLOR", "1"));
        }

        let mut variables = Vec::new();
        for (name, value) in defaults {
            if self.env.iter().all(|(own, _)| own != name) {
                variables.push((name, value.to_owned()));
            }
        }
        for (name, value) in &self.env {
            variables.push((name, self.in_scratch(value, scratch_path)));
        }
        variables
    }
}

/// How to make a program's runtime print its stack.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StackDump {
    pub signal: i32,
    /// The text on stdout that ends the dump, for a runtime that does not exit after it.
    pub ends_with: Option<String>,
}

impl StackDump {
    /// For a runtime that prints its stack and exits when it gets `signal`.
    pub fn before_exit(signal: i32) -> Self {
        Self {
            signal,
            ends_with: None,
        }
    }

    pub(super) fn is_complete(&self, stdout: &[u8]) -> bool {
        let is_printed = |end: &String| String::from_utf8_lossy(stdout).contains(end);
        self.ends_with.as_ref().is_some_and(is_printed)
    }
}

/// How a program's process starts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    /// The helper executes `argv`.
    #[default]
    Exec,
    /// `argv` is an interpreter that the helper executes once, and that forks each process.
    WarmFork,
}

/// How long a program's process lives, and so how it gets its input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lifetime {
    /// It gets no input and runs until it exits, as a build does.
    #[default]
    Command,
    /// It gets the path of `state.json` as its last argument, and runs until it exits.
    Turn,
    /// It reads its turns from stdin, and is frozen between them.
    LongLived(Stdout),
}

/// What a long-lived program's stdout is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stdout {
    Pipe,
    /// For a program that would buffer its output to a pipe. The C and Python libraries flush each
    /// line when stdout is a terminal.
    Terminal,
}

impl Lifetime {
    pub(super) fn is_long(self) -> bool {
        matches!(self, Self::LongLived(_))
    }
}

/// What every program may read: the system's programs and libraries, and the few settings that they
/// need. Only parts of `/usr` are granted, because containers keep projects in `/usr/src`.
pub fn system_paths() -> Vec<PathBuf> {
    let software = [
        "bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share",
    ];
    let software = ["/", "/usr/", "/usr/local/"]
        .into_iter()
        .flat_map(|prefix| software.map(|name| format!("{prefix}{name}")));
    let settings = [
        "/etc/ld.so.cache",
        "/etc/alternatives",
        "/etc/localtime",
        "/etc/ssl/openssl.cnf",
        "/nix/store",
    ];
    let paths = software
        .filter(|path| path != "/share")
        .chain(settings.map(String::from));
    paths
        .map(PathBuf::from)
        .filter(|path| path.exists())
        .collect()
}
