//! From a submission to a bot: find its entry point, build it, and see that it starts.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::build::Build;
use super::choice::{Chooser, FirstTurn, first_that_builds};
use super::directions::Directions;
use super::files::file_name;
use super::recipe::{Recipe, Role};
use super::shortlist::Shortlist;
use super::toolchain::{self, Form, Plan, make};
use super::{
    Bot, BotRunner, Entry, Files, Kit, Language, Manifest, Quota, Runtimes, Source, archive,
    runtime, vouch,
};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{LaunchPer, Limits};
use crate::sandbox::{Ending, Launch, Sandbox, Start};
use crate::text;
use crate::units::Time;

/// What a loader says when an executable or a jar cannot run here at all.
const CANNOT_LOAD: [&str; 6] = [
    "error while loading shared libraries",
    "' not found (required by",
    "no main manifest attribute",
    "Invalid or corrupt jarfile",
    "Could not find or load main class",
    "UnsupportedClassVersionError",
];

#[derive(Clone, Copy)]
pub struct Intake<'a> {
    pub runner: &'a BotRunner,
    pub kit: &'a Kit,
    /// Tries a submission's programs, if there is a doubt which is the bot.
    pub first_turn: Option<&'a dyn FirstTurn>,
    /// How often the bot is started, if not as the limits say.
    pub launch: Option<LaunchPer>,
}

impl<'a> Intake<'a> {
    /// For a program that is no bot of any game, and whose entry point is known.
    pub fn without_game(runner: &'a BotRunner, kit: &'a Kit) -> Self {
        Self {
            runner,
            kit,
            first_turn: None,
            launch: None,
        }
    }

    /// The bot, ready to launch. An [`ErrorKind::Input`] error is the reason why this entry cannot play.
    pub fn take(self, entry: &Entry, quota: Quota) -> Result<Bot> {
        self.take_files(&entry.source, &entry.files(self.kit, quota)?)
    }

    pub fn take_files(self, source: &Source, files: &Files) -> Result<Bot> {
        let mut files = self.with_overrides(files);
        files.require_lfs_content()?;
        let directions = match source {
            Source::Starter(name) => {
                let entry = format!("{}/{name}", self.kit.game);
                return self.finish(self.plain(Manifest::new(Language::Starter, entry), files));
            }
            Source::Submission { path, entry, args } => {
                let own = Directions::take(&mut files, self.kit)?;
                if entry.is_none() && own.entry.is_none() && own.run.is_none() {
                    files =
                        files.within_own(&path.file_stem().unwrap_or_default().to_string_lossy());
                }
                // The organiser has the last word.
                Directions {
                    run: own.run.filter(|_| entry.is_none()),
                    entry: entry.clone().or(own.entry),
                    args: if args.is_empty() {
                        own.args
                    } else {
                        args.clone()
                    },
                    build: own.build,
                }
            }
            Source::Command { words, path, base } => {
                let mut words: Vec<String> =
                    words.iter().map(|word| frozen_word(word, &files)).collect();
                if let Some(first) = words.first_mut().filter(|first| files.get(first).is_none())
                    && let Some(program) = path
                        .iter()
                        .chain([base])
                        .find_map(|folder| program_from(folder, first))
                {
                    vouch::vouch(&program);
                    *first = program.to_string_lossy().into();
                }
                Directions {
                    run: Some(words),
                    ..Directions::default()
                }
            }
        };
        self.follow(directions, files)
    }

    /// `files`, with the organiser's support files in place of its own copies.
    fn with_overrides(self, files: &Files) -> Files {
        let mut overridden = files.clone();
        for path in files.paths() {
            if let Some(bytes) = self.kit.overrides.get(file_name(path)) {
                overridden.insert(path.into(), bytes.into());
            }
        }
        overridden
    }

    fn follow(
        self,
        Directions {
            entry,
            build,
            run,
            mut args,
        }: Directions,
        mut files: Files,
    ) -> Result<Bot> {
        let mut shortlist = None;
        if let Some(command) = &build {
            let before = Shortlist::of(&files, entry.as_deref(), self.kit)
                .ok()
                .filter(|it| it.unbuildable.is_none());
            let likeliest = before.as_ref().and_then(Shortlist::likeliest);
            let support = self
                .kit
                .support_for(likeliest.map_or(Language::Command, |it| it.language));
            let made = self
                .build(
                    &make::in_place(&files, "", vec![command.clone()]),
                    &files,
                    &support,
                )?
                .under("src");
            // What the build made of compiled source is the bot.
            if likeliest.is_none_or(|it| it.form() != Form::Interpreted) {
                shortlist = self.among(&made, entry.as_deref()).ok();
            }
            made.into_iter()
                .for_each(|(path, bytes)| files.insert(path, bytes));
        }
        let build = build.unwrap_or_default();
        if let Some(mut command) = run {
            for word in command.iter_mut().skip(1).take(1) {
                *word = archive::within("", word)
                    .filter(|path| files.get(path).is_some())
                    .unwrap_or(word.clone());
            }
            let Some((recipe, own)) =
                toolchain::all().find_map(|it| it.understand(&command, &files))
            else {
                let manifest = Manifest {
                    command,
                    args,
                    build,
                    ..Manifest::new(Language::Command, String::new())
                };
                return self.finish(self.plain(manifest, files));
            };
            shortlist = Some(Shortlist::only(recipe.into()));
            args = [own, &args].concat();
        }
        let shortlist =
            shortlist.map_or_else(|| Shortlist::of(&files, entry.as_deref(), self.kit), Ok)?;
        self.choose(&shortlist, &|recipe| {
            if files
                .get(&recipe.entry)
                .unwrap_or_default()
                .trim_ascii()
                .is_empty()
                && recipe.role != Role::Project
            {
                return Err(Error::input(format!("{} is empty", recipe.entry)));
            }
            let manifest = Manifest {
                args: args.clone(),
                build: build.clone(),
                ..Manifest::new(recipe.language, recipe.entry.clone())
            };
            let plans = recipe.language.toolchain().build(
                self.runner,
                recipe,
                self.plain(manifest, files.clone()),
            )?;
            first_that_builds(plans, |plan| self.finish(plan))
        })
    }

    fn choose(self, shortlist: &Shortlist, build: &dyn Fn(&Recipe) -> Result<Bot>) -> Result<Bot> {
        Chooser {
            build,
            first_turn: self.first_turn,
        }
        .choose(shortlist)
    }

    fn plain(self, manifest: Manifest, sources: Files) -> Plan {
        let stock_kit = self.kit.stock && self.kit.overrides.paths().next().is_none();
        let support = self.kit.support_for(manifest.language);
        Plan {
            manifest: Manifest {
                stock_kit,
                launch: self.launch,
                ..manifest
            },
            sources,
            support,
            build: None,
        }
    }

    fn build(self, build: &Build, sources: &Files, support: &Files) -> Result<Files> {
        build.run(self.runner, &side_by_side(sources.clone(), support.clone()))
    }

    /// The executables and jars among what a build `made`.
    fn among(self, made: &Files, named: Option<&str>) -> Result<Shortlist> {
        let built = toolchain::all()
            .filter(|it| it.form() == Form::Built)
            .flat_map(|it| it.recognise(made));
        let built: Files = built
            .filter_map(|it| Some((it.entry.clone(), made.get(&it.entry)?.into())))
            .collect();
        if built.paths().next().is_none() {
            return Err(Error::input("its build makes no executable")
                .remedy("say how to `run` it in a bot.toml"));
        }
        Shortlist::of(&built, named, self.kit).or_else(|_| Shortlist::of(&built, None, self.kit))
    }

    fn finish(
        self,
        Plan {
            mut manifest,
            sources,
            support,
            build,
        }: Plan,
    ) -> Result<Bot> {
        let mut files = side_by_side(sources, support);
        let Some(build) = build else {
            return self.stage(manifest, files);
        };
        let made = build.run(self.runner, &files)?;
        let made_in_place = made.under("src");
        manifest.build = build.command();
        for (path, bytes) in made {
            files.insert(path, bytes);
        }
        if !manifest.entry.is_empty() {
            return self.stage(manifest, files);
        }
        self.choose(&self.among(&made_in_place, None)?, &|recipe| {
            let manifest = Manifest {
                language: recipe.language,
                entry: recipe.entry.clone(),
                ..manifest.clone()
            };
            self.stage(manifest, files.clone())
        })
    }

    /// Puts a built bot in the workspace, and refuses it if it could never play a turn.
    fn stage(self, manifest: Manifest, files: Files) -> Result<Bot> {
        let bot = Bot::stage(manifest, files, &self.runner.launcher)?;
        self.runner.runtime_of(&bot)?;
        bot.toolchain().check(self.runner, &bot)?;
        Ok(bot)
    }
}

fn side_by_side(sources: Files, support: Files) -> Files {
    let mut files = Files::default();
    files.add_under("src", sources);
    files.add_under("kit", support);
    files
}

impl BotRunner {
    /// Fails as the host if this machine lacks the runtime or the libraries for the frozen bot called `name`.
    pub fn require_runnable(&self, bot: &Bot, name: &str) -> Result<()> {
        self.executable_of(bot, name)?;
        self.runtime_of(bot)
            .map_err(|error| cannot_run(name, error))?;
        if bot.toolchain().form() == Form::Interpreted {
            return Ok(());
        }
        self.check_loads(bot)
            .map_err(|error| cannot_run(name, error))
    }

    /// What starts the frozen bot called `name`. If this machine lacks that, it fails as the host.
    pub fn executable_of(&self, bot: &Bot, name: &str) -> Result<PathBuf> {
        let program = self
            .program(bot, &Limits::default())
            .map_err(|error| cannot_run(name, error))?;
        Ok(program.argv.first().map(PathBuf::from).unwrap_or_default())
    }

    /// The installed programs that start these bots, each given with its name, for a run to record.
    pub fn runtimes_of<'a>(
        &self,
        bots: impl Iterator<Item = (&'a Bot, &'a str)>,
    ) -> Result<Runtimes> {
        let started = bots
            .map(|(bot, name)| self.executable_of(bot, name))
            .collect::<Result<Vec<_>>>()?;
        Ok(self.runtimes.record(&started))
    }

    /// Starts a bot on an empty state, for just long enough to see it load.
    pub(super) fn trial(&self, bot: &Bot) -> Result<Launch> {
        let limits = Limits {
            move_time: Time(Duration::from_secs(1)),
            ..Limits::default()
        };
        Sandbox::new(
            &self.launcher,
            self.program_started_by(Start::Exec, bot, &limits)?,
            limits,
        )
        .launch(b"{}", 0)
    }

    pub(super) fn check_loads(&self, bot: &Bot) -> Result<()> {
        let launch = self.trial(bot)?;
        let stderr = bot.without_its_folder(&launch.stderr);
        let why = match launch.ending {
            Ending::NotStarted(why) => Some(why),
            Ending::Exited(1..) => stderr
                .lines()
                .take(3)
                .find(|line| CANNOT_LOAD.iter().any(|sign| line.contains(sign)))
                .map(|line| text::clip(line, 300)),
            _ => None,
        };
        why.map_or(Ok(()), |why| {
            Err(Error::input(format!("it cannot be started: {why}"))
                .remedy("hand in its source, or build it for this machine"))
        })
    }
}

/// Makes `error` the host's: a frozen bot has started before, so it is the machine that has changed.
fn cannot_run(name: &str, error: Error) -> Error {
    if error.kind() == ErrorKind::Interrupted {
        return error;
    }
    let remedy = error.advice().unwrap_or("see `botbout doctor`");
    Error::host(format!("cannot run {name}: {}", error.cause())).remedy(remedy)
}

/// The installed program that the first word of an organiser's command names by a path from `folder`.
fn program_from(folder: &Path, word: &str) -> Option<PathBuf> {
    let path = runtime::without_dots(&folder.join(word)).filter(|_| word.contains('/'))?;
    runtime::is_executable(&path).then_some(path)
}

/// A lone `GAME_bot` file lies in its author's folder, so a kit beside it is that author's copy and comes along.
fn with_kit_beside(path: &Path, kit: &Kit, quota: Quota) -> Result<Files> {
    let supplied = kit.files.iter().filter(|file| kit.supplies(&file.name));
    let copies = supplied
        .map(|file| path.with_file_name(&file.name))
        .filter(|it| it.is_file() && !it.is_symlink());
    let mut files = Files::default();
    for part in copies.chain([path.into()]) {
        for (name, bytes) in Files::of_submission_within(&part, &|_| false, quota)? {
            files.insert(name, bytes);
        }
    }
    Ok(files)
}

impl Entry {
    /// What was handed in.
    pub fn files(&self, kit: &Kit, quota: Quota) -> Result<Files> {
        match &self.revision {
            Some(revision) => revision.files(quota),
            None => self.source.files(kit, quota),
        }
    }

    /// A hash that changes when the submission does, or how it is started.
    pub fn fingerprint(&self, files: &Files) -> String {
        let how = match &self.source {
            Source::Starter(name) => name.clone(),
            Source::Submission { entry, args, .. } => {
                [&[entry.clone().unwrap_or_default()], &args[..]]
                    .concat()
                    .join("\0")
            }
            Source::Command { words, .. } => words.join("\0"),
        };
        files.hash(
            &self
                .launch
                .map_or(how.clone(), |launch| format!("{how}\0\0{launch}")),
        )
    }
}

impl Source {
    /// What is on disk.
    fn files(&self, kit: &Kit, quota: Quota) -> Result<Files> {
        match self {
            Source::Starter(_) => Ok(Files::default()),
            Source::Submission { path, .. }
                if path.is_file()
                    && kit
                        .names_its_bot(&path.file_name().unwrap_or_default().to_string_lossy()) =>
            {
                with_kit_beside(path, kit, quota)
            }
            Source::Submission { path, .. } => {
                Files::of_submission_within(path, &|name| kit.supplies(name), quota)
            }
            Source::Command {
                words,
                path: Some(path),
                ..
            } => {
                // An archive that the command names stays packed.
                let files = Files::of_material(path, &|name| kit.supplies(name), quota);
                let names_any = |files: &Files| {
                    words
                        .iter()
                        .any(|word| files.get(&frozen_word(word, files)).is_some())
                };
                if files.as_ref().is_ok_and(names_any) {
                    files
                } else {
                    Files::of_submission_within(path, &|name| kit.supplies(name), quota)
                }
            }
            Source::Command {
                words,
                path: None,
                base,
            } => {
                let mut files = Files::default();
                // An absolute first word is an installed program, which needs its own folder around it.
                let named = words.iter().enumerate().filter(|(at, word)| {
                    (*at > 0 || !Path::new(word).is_absolute()) && base.join(word).is_file()
                });
                for (_, word) in named {
                    let (name, bytes) = Files::of_file(&base.join(word), quota)?
                        .with_plain_text()
                        .into_iter()
                        .next()
                        .unwrap_or_default();
                    files.insert(archive::within("", word).unwrap_or(name), bytes);
                }
                Ok(files)
            }
        }
    }
}

/// A word of a command, as the frozen file that it names, if it names one.
fn frozen_word(word: &str, files: &Files) -> String {
    let spellings = [archive::within("", word), Some(file_name(word).into())];
    spellings
        .into_iter()
        .flatten()
        .find(|path| files.get(path).is_some())
        .unwrap_or_else(|| word.into())
}
