//! Options that several commands share.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use super::output;
use crate::bot::Replacements;
use crate::chance::Seed;
use crate::error::{Error, IoContext, Result};
use crate::games::Registry;
use crate::limits::Limits;
use crate::referee::Venue;
use crate::sandbox::{Level, Rlimits, interrupt};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum SandboxChoice {
    /// The strongest level that works on this machine
    #[default]
    Auto,
    /// Namespaces and seccomp
    Jail,
    /// Landlock and seccomp
    Landlock,
    /// Limits only, no isolation
    Basic,
}

#[derive(Default, clap::Args)]
pub struct Launching {
    /// How programs are isolated: auto, jail, landlock or basic
    #[arg(
        long,
        value_enum,
        default_value_t,
        value_name = "LEVEL",
        hide_possible_values = true
    )]
    sandbox: SandboxChoice,
    /// Start a new Python interpreter for each turn
    #[arg(long)]
    pub cold: bool,
    /// The Python interpreter for bots and rules [default: as in the run or the tournament file, or
    /// python3]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
    /// The program for another runtime, as in java=/opt/jdk/bin/java; may be repeated
    #[arg(long = "runtime", value_name = "NAME=PROGRAM", value_parser = named_program)]
    runtimes: Vec<(String, PathBuf)>,
}

fn named_program(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, program) = text
        .split_once('=')
        .ok_or("write it like java=/opt/jdk/bin/java")?;
    Ok((name.into(), program.into()))
}

impl Launching {
    pub fn level(&self) -> Option<Level> {
        match self.sandbox {
            SandboxChoice::Auto => None,
            SandboxChoice::Jail => Some(Level::Jail),
            SandboxChoice::Landlock => Some(Level::Landlock),
            SandboxChoice::Basic => Some(Level::Basic),
        }
    }

    /// The venue for a command that launches bots, and so must clean up after Ctrl-C.
    pub fn venue(&self, registry: Registry) -> Result<Venue> {
        interrupt::watch();
        self.venue_without_bots(registry)
    }

    /// The venue for a command that launches nothing but a custom game's rules. Ctrl-C ends it
    /// immediately.
    pub fn venue_without_bots(&self, registry: Registry) -> Result<Venue> {
        let venue =
            Venue::new(registry, &executable()?, self.level()).replacing(self.replacements()?);
        Ok(if self.cold { venue.cold() } else { venue })
    }

    pub fn replacements(&self) -> Result<Replacements> {
        let python = self
            .python
            .iter()
            .map(|program| ("python".to_owned(), program.clone()));
        Replacements::new(python.chain(self.runtimes.clone()), |difference| {
            output::warn(&Error::input(difference));
        })
    }

    /// These options as arguments for another Botbout process.
    pub fn flags(&self) -> Vec<String> {
        // That process may have a different working directory.
        let absolute = |program: &Path| match std::path::absolute(program) {
            Ok(path) if program.components().count() > 1 => path.display().to_string(),
            _ => program.display().to_string(),
        };
        let mut flags = Vec::new();
        if let Some(level) = self.level() {
            flags.push(format!("--sandbox={level}"));
        }
        if self.cold {
            flags.push("--cold".into());
        }
        if let Some(program) = &self.python {
            flags.push(format!("--python={}", absolute(program)));
        }
        for (name, program) in &self.runtimes {
            flags.push(format!("--runtime={name}={}", absolute(program)));
        }
        flags
    }
}

pub fn executable() -> Result<PathBuf> {
    std::env::current_exe().doing("find", "Botbout's own executable")
}

/// Warns if bots will run without isolation although the user did not ask for that.
pub fn warn_if_unisolated(venue: &Venue) -> Result<()> {
    if venue.is_unisolated_by_default()? {
        output::warn(
            &Error::input("this machine offers only the basic sandbox, so bots are not isolated")
                .remedy("run only programs that you trust; see `botbout doctor`"),
        );
    }
    Ok(())
}

/// Warns about each resource limit that this process cannot grant to bots in full.
pub fn warn_of_cut_rlimits(limits: &Limits) {
    for (name, usual, here) in Rlimits::in_full(limits).differences(&Rlimits::under(limits)) {
        let cause = format!(
            "this shell's hard limit on {name} gives bots {here}, not {usual}, so some may fail"
        );
        let remedy = "start Botbout where `ulimit -H -a` shows more; \
                      each record says what its bots had";
        output::warn(&Error::input(cause).remedy(remedy));
    }
}

#[derive(clap::Args)]
pub struct Jobs {
    /// How many matches to play in parallel [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = parse_jobs)]
    jobs: Option<NonZeroU16>,
}

fn parse_jobs(text: &str) -> Result<NonZeroU16, &'static str> {
    match text.parse::<NonZeroU16>() {
        Ok(jobs) if jobs.get() <= 1024 => Ok(jobs),
        _ => Err("choose from 1 to 1024"),
    }
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs
            .map_or_else(crate::sandbox::machine::cores, |jobs| jobs.get().into())
    }

    pub fn thread_pool(&self) -> Result<rayon::ThreadPool> {
        crate::tournament::runner::threads(self.count())
    }

    /// Runs `work` with this many threads for its parallel parts.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.thread_pool()?.install(work)
    }
}

/// The seed that the user typed, or else a random one. Also returns the text that reproduces it.
pub fn seed(typed: Option<&str>) -> Result<(Seed, String)> {
    let text = match typed {
        Some(text) => text.to_owned(),
        None => Seed::random()?.to_string()[..32].to_owned(),
    };
    Ok((Seed::from_text(&text), text))
}
