//! Options that several commands share.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use super::output;
use crate::bot::{Replacements, Runtimes};
use crate::chance::Seed;
use crate::error::{Error, IoContext, Result};
use crate::games::{Options, Registry};
use crate::limits::{LaunchPer, Limits};
use crate::origin::RecordOrigin;
use crate::pack;
use crate::practice::Practice;
use crate::record::Record;
use crate::referee::{LoadedGame, Venue, custom};
use crate::sandbox::{Level, Rlimits, interrupt};
use crate::season::{IndexUse, Season};
use crate::tournament::config::Config;
use crate::tournament::run::{Facts, Run};
use crate::units::Time;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Sandbox {
    /// The best that works on this machine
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
    sandbox: Sandbox,
    /// Start a new Python interpreter for each turn
    #[arg(long)]
    pub cold: bool,
    /// The Python to run bots and rules with [default: the one that the run or the file names, or python3]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
    /// The same for another runtime, as in java=/opt/jdk/bin/java; may be repeated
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
            Sandbox::Auto => None,
            Sandbox::Jail => Some(Level::Jail),
            Sandbox::Landlock => Some(Level::Landlock),
            Sandbox::Basic => Some(Level::Basic),
        }
    }

    /// The venue of a command that launches bots, and so has to clear up at Ctrl-C.
    pub fn venue(&self, registry: Registry) -> Result<Venue> {
        interrupt::watch();
        self.quiet_venue(registry)
    }

    /// The venue of a command that launches at most an own game's rules. Ctrl-C ends it at once.
    pub fn quiet_venue(&self, registry: Registry) -> Result<Venue> {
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
            output::warn(&Error::input(difference))
        })
    }

    /// The same options, for another Botbout's command line.
    pub fn flags(&self) -> Vec<String> {
        // The other may start in another folder.
        let whole = |program: &Path| match std::path::absolute(program) {
            Ok(path) if program.components().count() > 1 => path.display().to_string(),
            _ => program.display().to_string(),
        };
        let mut flags = Vec::from_iter(self.level().map(|level| format!("--sandbox={level}")));
        flags.extend(self.cold.then(|| "--cold".into()));
        flags.extend(
            self.python
                .iter()
                .map(|program| format!("--python={}", whole(program))),
        );
        flags.extend(
            self.runtimes
                .iter()
                .map(|(name, program)| format!("--runtime={name}={}", whole(program))),
        );
        flags
    }
}

pub fn executable() -> Result<PathBuf> {
    std::env::current_exe().doing("find", "Botbout's own executable")
}

/// Says so if programs are about to run without isolation though nobody asked for that.
pub fn warn_if_unisolated(venue: &Venue) -> Result<()> {
    if venue.is_unisolated_by_default()? {
        output::warn(
            &Error::input("this machine offers only the basic sandbox, so bots are not isolated")
                .remedy("run only programs that you trust; see `botbout doctor`"),
        );
    }
    Ok(())
}

/// Warns of each of the kernel's limits that this process may not give to bots in full.
pub fn warn_of_cut_rlimits(limits: &Limits) {
    for (name, usual, here) in Rlimits::in_full(limits).differences(&Rlimits::under(limits)) {
        output::warn(
            &Error::input(format!(
                "this shell's hard limit on {name} leaves bots {here}, not {usual}, so some may fail"
            ))
            .remedy("start Botbout where `ulimit -H -a` shows more; each record says what its bots had"),
        );
    }
}

#[derive(clap::Args)]
pub struct Jobs {
    /// How many matches to play at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = |text: &str| text.parse::<NonZeroU16>().ok().filter(|n| n.get() <= 1024).ok_or("choose from 1 to 1024"))]
    jobs: Option<NonZeroU16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs
            .map_or_else(crate::sandbox::machine::cores, |jobs| jobs.get().into())
    }

    /// Runs `work` with this many threads for its parallel parts.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        crate::tournament::runner::threads(self.count())?.install(work)
    }
}

/// The game's options and the limits of a match outside any run.
#[derive(clap::Args)]
pub struct Conditions {
    /// Take the game, its options and the limits from this tournament file or pack
    #[arg(long, value_name = "FILE")]
    pub tournament: Option<PathBuf>,
    /// Set one of the game's options; may be repeated
    #[arg(long = "rule", value_name = "KEY=VALUE", conflicts_with = "tournament")]
    pub rules: Vec<String>,
    /// Change the time limit, such as 30s, or lift it with `none`; the match is then unofficial
    #[arg(long, value_name = "TIME", value_parser = |text: &str| if text == "none" { Ok(Limits::LONGEST_TURN) } else { text.parse::<Time>() })]
    pub move_time: Option<Time>,
    /// Start each bot for every `turn`, or once for the `match` [default: as the game says, or turn]
    #[arg(long, value_enum, value_name = "PER", hide_possible_values = true)]
    pub launch: Option<LaunchPer>,
}

/// A game, and what its tournament file says of playing it.
pub struct Setting {
    pub loaded: LoadedGame,
    limits: Limits,
    runtimes: Runtimes,
    seats: Option<usize>,
    /// Where an own game is.
    source: Option<PathBuf>,
}

impl Conditions {
    /// Sets up the tournament's game if there is one, and otherwise `game`.
    pub fn game(&self, venue: &Venue, game: &str, game_is_named: bool) -> Result<Setting> {
        let packed = self
            .tournament
            .as_deref()
            .map_or_else(|| pack_named(game, &venue.registry), pack::file);
        let (loaded, limits, runtimes, seats, source) = match packed
            .as_ref()
            .or(self.tournament.as_ref())
        {
            Some(path) if !self.rules.is_empty() => {
                return Err(
                    Error::input(format!("{} settles the game's options", path.display()))
                        .remedy("leave out --rule"),
                );
            }
            Some(path) => {
                let missing = |key: &str| {
                    output::note(format!(
                        "note: this machine lacks the `{key}` that {} names, so its usual one is used",
                        path.display()
                    ))
                };
                let config = Config::for_practice(path, venue, &missing)?;
                let named = venue
                    .registry
                    .setup(game, &Options::new(), Path::new(""))
                    .ok()
                    .filter(|_| game_is_named && pack::file(game.as_ref()).is_none());
                if named.is_some_and(|named| named.game != config.loaded.setup.game) {
                    let cause = format!(
                        "{} is a tournament of {}, not of {game}",
                        path.display(),
                        config.loaded.setup.game
                    );
                    return Err(Error::input(cause).remedy("name the same game in both"));
                }
                let seats = packed.and(Some(config.stages[0].seats));
                let source = config.material.last().cloned();
                (config.loaded, config.limits, config.runtimes, seats, source)
            }
            None => {
                let runtimes = Runtimes::default();
                (
                    LoadedGame::open(venue, game, &self.options()?, Path::new(""), &|| {
                        venue.runner(&runtimes)
                    })?,
                    Limits::default(),
                    runtimes,
                    None,
                    Some(game.into()),
                )
            }
        };
        Ok(Setting {
            loaded,
            limits,
            runtimes,
            seats,
            source: source.and_then(|path| custom::folder(&path)),
        })
    }

    /// That game, ready for bots to play.
    pub fn practice(&self, venue: &Venue, game: &str, game_is_named: bool) -> Result<Practice> {
        warn_if_unisolated(venue)?;
        self.practice_in(venue, self.game(venue, game, game_is_named)?)
    }

    /// The game of a record under its limits, ready for other bots to play.
    pub fn practice_of(
        &self,
        venue: &Venue,
        record: &Record,
        origin: &RecordOrigin,
    ) -> Result<Practice> {
        warn_if_unisolated(venue)?;
        let noted = record
            .head
            .own_game
            .as_ref()
            .and_then(|game| game.source.as_ref())
            .map(PathBuf::from);
        let setting = Setting {
            loaded: origin.game_to_share(record, venue)?,
            limits: record.head.limits.clone(),
            runtimes: origin.runtimes(),
            seats: None,
            source: origin.run().map(Run::game_folder).or(noted),
        };
        self.practice_in(venue, setting)
    }

    fn practice_in(&self, venue: &Venue, setting: Setting) -> Result<Practice> {
        let Setting {
            loaded,
            limits,
            runtimes,
            seats,
            source,
        } = setting;
        loaded.game.warnings().iter().for_each(output::warn);
        let limits = Limits {
            launch: self.launch.or(limits.launch).or(loaded.launch),
            ..limits
        };
        let mut practice = Practice::new(loaded, venue.runner(&runtimes)?, limits, self.move_time)?;
        practice.usual_seats = seats.unwrap_or(practice.usual_seats);
        practice.game_source = source.as_deref().and_then(crate::practice::absolute);
        practice.pool.limits.validate()?;
        warn_of_cut_rlimits(&practice.pool.limits);
        Ok(practice)
    }

    fn options(&self) -> Result<Options> {
        let option = |rule: &String| {
            let (key, value) = rule.split_once('=').ok_or_else(|| {
                Error::input(format!("`{rule}` has no value"))
                    .remedy("write it like --rule blocked_cells=stay")
            })?;
            Ok((
                key.trim().into(),
                serde_json::from_str(value).unwrap_or_else(|_| value.trim().into()),
            ))
        };
        self.rules.iter().map(option).collect()
    }

    /// The same options, for a command that is printed.
    pub fn flags(&self) -> Vec<String> {
        let tournament = self
            .tournament
            .iter()
            .map(|path| ["--tournament".into(), path.display().to_string()]);
        let rules = self
            .rules
            .iter()
            .map(|rule| ["--rule".into(), rule.clone()]);
        tournament
            .chain(rules)
            .chain(
                self.move_time
                    .map(|time| ["--move-time".into(), time.to_string()]),
            )
            .chain(
                self.launch
                    .map(|launch| ["--launch".into(), launch.to_string()]),
            )
            .flatten()
            .collect()
    }
}

/// The tournament file of the pack that stands where a game's name could.
pub fn pack_named(game: &str, registry: &Registry) -> Option<PathBuf> {
    pack::file(game.as_ref())
        .filter(|_| !game.is_empty() && !super::game_of_bot::is_built_in(game, registry))
}

/// The seed that was typed, or else a random one with a spelling by which to ask for it again.
pub fn seed(typed: Option<&str>) -> Result<(Seed, String)> {
    let text = typed.map_or_else(
        || Seed::random().map(|seed| seed.to_string()[..32].to_owned()),
        |text| Ok(text.into()),
    )?;
    Ok((Seed::from_text(&text), text))
}

/// A record, and the run to take its bots and game from.
#[derive(clap::Args)]
pub struct RecordArg {
    /// A match's record, or its bundle
    pub record: PathBuf,
    /// The run that it belongs to, if it is not in that folder
    #[arg(long, value_name = "DIR")]
    pub run: Option<PathBuf>,
}

impl RecordArg {
    /// The record, whether its checksum fits, and what holds its game and bots.
    pub fn read(&self) -> Result<(Record, bool, RecordOrigin)> {
        if self.record.is_dir() {
            let remedy =
                "name one of the files under a run's matches/, or one that `play --record` wrote";
            return Err(Error::input(format!(
                "{} is a folder, not a record",
                self.record.display()
            ))
            .remedy(remedy));
        }
        let (record, checksum, origin) = RecordOrigin::open(&self.record, self.run.as_deref())?;
        Ok((record, checksum.is_some(), origin))
    }

    /// Like [`RecordArg::read`], with a warning if the record was changed.
    pub fn read_warily(&self) -> Result<(Record, RecordOrigin)> {
        let (record, sealed, origin) = self.read()?;
        if !sealed {
            output::warn(
                &Error::input("this record was changed after it was written")
                    .in_file(&self.record)
                    .remedy("see `botbout verify`"),
            );
        }
        Ok((record, origin))
    }
}

/// The index of the turn that a user counted from 1.
pub fn turn_index(record: &Record, number: usize) -> Result<usize> {
    let index = number
        .checked_sub(1)
        .filter(|&index| index < record.turns.len());
    index.ok_or_else(|| {
        Error::input(format!("there is no turn {number}"))
            .remedy(format!("choose from 1 to {}", record.turns.len()))
    })
}

/// A run and its facts, with a warning for what had to be left out.
pub fn read_run(folder: &Path) -> Result<(Run, Facts)> {
    let run = Run::open(folder)?;
    let facts = Facts::read(&run)?;
    warn_of_damage(&facts);
    Ok((run, facts))
}

/// The season in `folder`, if it is one.
pub fn read_season(folder: &Path, reading: IndexUse) -> Result<Option<Season>> {
    let season = Season::exists(folder)
        .then(|| Season::open(folder, reading))
        .transpose()?;
    season
        .iter()
        .flat_map(|it| &it.rounds)
        .for_each(|round| warn_of_damage(&round.facts));
    Ok(season)
}

pub fn warn_of_damage(facts: &Facts) {
    for (_, damage) in facts.damaged.iter().take(5) {
        let remedy = format!(
            "it is one of {} left out; `botbout run` on the folder mends those that are its own",
            crate::text::count(facts.damaged.len(), "file")
        );
        output::warn(&damage.clone().remedy(remedy));
    }
}
