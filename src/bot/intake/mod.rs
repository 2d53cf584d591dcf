//! From a submission to a bot: find its entry point, build it, and check that it starts.

pub mod choice;
mod directions;
mod for_driver;
mod pool;
mod rules;
mod shortlist;
mod unbuildable;

use std::path::{Path, PathBuf};

use self::choice::{BotChooser, FirstTurn, first_that_builds};
use self::directions::Directions;
use self::for_driver::DrivenSubmission;
use self::shortlist::Shortlist;
use super::files::Files;
use super::files::paths::{file_name, folders_around, within};
use super::files::quota::Quota;
use super::frozen::{Bot, BotManifest, Language};
use super::runner::BotRunner;
use super::runtime::search::{is_executable, without_dots};
use super::runtime::trust;
use super::submission::entry_files::frozen_word;
use super::submission::kit::Kit;
use super::submission::source::{BotSource, Entry};
use super::toolchain::interface::EntryForm;
use super::toolchain::plan::BuildPlan;
use super::toolchain::recipe::{EntryRole, Recipe};
use super::toolchain::{self, make};
use crate::error::{Error, Rejection, Result};
use crate::limits::LaunchPer;

#[derive(Clone, Copy)]
pub struct Intake<'a> {
    pub runner: &'a BotRunner,
    pub kit: &'a Kit,
    /// Tries a submission's programs if it is unclear which one is the bot.
    pub first_turn: Option<&'a dyn FirstTurn>,
    /// Overrides how often the limits say that the bot is started.
    pub launch: Option<LaunchPer>,
    /// Whether to build without optimisation, and with debug information.
    pub is_for_debugger: bool,
}

impl<'a> Intake<'a> {
    /// For a program that is not a bot of any game, and whose entry point is known.
    pub fn without_game(runner: &'a BotRunner, kit: &'a Kit) -> Self {
        Self {
            runner,
            kit,
            first_turn: None,
            launch: None,
            is_for_debugger: false,
        }
    }

    /// The bot, ready to launch. An [`ErrorKind::Input`] error is the reason why this entry cannot
    /// play.
    pub fn take(self, entry: &Entry, quota: Quota) -> Result<Bot> {
        self.take_files(&entry.source, &entry.files(self.kit, quota)?)
    }

    pub fn take_files(self, source: &BotSource, files: &Files) -> Result<Bot> {
        let mut files = self.with_overrides(files);
        files.require_lfs_content()?;
        let directions = match source {
            BotSource::Starter(name) => {
                let entry = format!("{}/{name}", self.kit.game);
                return self.finish(self.plain(BotManifest::new(Language::Starter, entry), files));
            }
            BotSource::Submission { path, entry, args } => {
                let mut directions = Directions::take(&mut files, self.kit)
                    .map_err(|error| error.rejecting(Rejection::InvalidBotToml))?;
                // The organiser's settings override the submission's.
                if entry.is_some() {
                    directions.entry.clone_from(entry);
                    directions.run = None;
                }
                if !args.is_empty() {
                    directions.args.clone_from(args);
                }
                if let Some(patterns) = &self.kit.submission {
                    let submission = DrivenSubmission {
                        patterns,
                        kit: self.kit,
                        files: files.clone(),
                    };
                    if submission.is_for_driver(&directions) {
                        return self.take_for_driver(submission, path, directions);
                    }
                }
                if directions.entry.is_none() && directions.run.is_none() {
                    let name = path.file_stem().unwrap_or_default().to_string_lossy();
                    files = files.within_package(&name);
                }
                directions
            }
            BotSource::Command { words, path, base } => {
                let mut words = Vec::from_iter(words.iter().map(|word| frozen_word(word, &files)));
                let mut folders = path.iter().chain([base]);
                if let Some(first) = words.first_mut()
                    && files.get(first).is_none()
                    && let Some(program) = folders.find_map(|folder| program_from(folder, first))
                {
                    trust::remember(&program);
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

    /// Imports what was submitted at `path`, for the game's driver to start.
    fn take_for_driver(
        self,
        mut submission: DrivenSubmission<'_>,
        path: &Path,
        directions: Directions,
    ) -> Result<Bot> {
        if directions.run.is_some() {
            return Err(Error::input(
                "its bot.toml has `run`, but this game's driver starts every bot",
            )
            .remedy("remove that line")
            .rejecting(Rejection::CannotStart));
        }
        if let Some(command) = &directions.build {
            self.run_own_build(command, None, &mut submission.files)?;
        }
        let is_lone_file =
            path.extension().is_some_and(|extension| extension == "py") && path.is_file();
        let entry = match &directions.entry {
            Some(name) => submission.named_entry(name)?,
            None if is_lone_file => match submission.lone_entry() {
                Some(entry) => entry,
                None => submission.find_entry()?,
            },
            None => submission.find_entry()?,
        };

        let outer_folders = folders_around(&entry).skip(1);
        let manifest = BotManifest {
            libraries: outer_folders
                .map(|folder| folder.trim_end_matches('/').into())
                .collect(),
            args: directions.args,
            build: directions.build.unwrap_or_default(),
            has_driver: true,
            ..BotManifest::new(Language::Python, entry.clone())
        };
        self.finish(self.plain(manifest, submission.files))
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

    /// Builds the bot in `files` as `directions` say.
    fn follow(self, directions: Directions, mut files: Files) -> Result<Bot> {
        let Directions {
            entry,
            build,
            run,
            mut args,
        } = directions;
        let mut shortlist = match &build {
            Some(command) => self.run_own_build(command, entry.as_deref(), &mut files)?,
            None => None,
        };
        let build = build.unwrap_or_default();

        if let Some(mut command) = run {
            // `python3 ./bot.py` means the submission's `bot.py`.
            if let Some(argument) = command.get_mut(1)
                && let Some(path) = within("", argument)
                && files.get(&path).is_some()
            {
                *argument = path;
            }
            let parsed = toolchain::all().find_map(|it| it.parse_command(&command, &files));
            let Some((recipe, command_args)) = parsed else {
                let manifest = BotManifest {
                    command,
                    args,
                    build,
                    ..BotManifest::new(Language::Command, String::new())
                };
                return self.finish(self.plain(manifest, files));
            };
            shortlist = Some(Shortlist::only(recipe.into()));
            args = [command_args, &args].concat();
        }

        let shortlist = match shortlist {
            Some(shortlist) => shortlist,
            None => Shortlist::of(&files, entry.as_deref(), self.kit)?,
        };
        self.choose(&shortlist, &|recipe| {
            let source = files.get(&recipe.entry).unwrap_or_default();
            if source.trim_ascii().is_empty() && recipe.role != EntryRole::Project {
                let cause = format!("{} is empty", recipe.entry);
                return Err(Error::input(cause).rejecting(Rejection::NoProgram));
            }
            let manifest = BotManifest {
                args: args.clone(),
                build: build.clone(),
                ..BotManifest::new(recipe.language, recipe.entry.clone())
            };
            let plain = self.plain(manifest, files.clone());
            let plans = recipe
                .language
                .toolchain()
                .build(self.runner, recipe, plain)?;
            first_that_builds(plans, |plan| self.finish(plan))
        })
    }

    /// Runs the `build` command of a `bot.toml`, and adds its output to `files`. If the build
    /// compiled the bot, returns the programs that it made.
    fn run_own_build(
        self,
        command: &[String],
        entry: Option<&str>,
        files: &mut Files,
    ) -> Result<Option<Shortlist>> {
        let before = Shortlist::of(files, entry, self.kit).ok();
        let before = before.filter(|it| it.unbuildable.is_none());
        let likeliest = before.as_ref().and_then(Shortlist::likeliest);
        let language = likeliest.map_or(Language::Command, |it| it.language);

        let build = make::in_place(files, "", vec![command.to_vec()]);
        let inputs = bot_folder(files.clone(), self.kit.support_for(language));
        let made = build.run(self.runner, &inputs)?.under("src");

        let is_interpreted = likeliest.is_some_and(|it| it.form() == EntryForm::Interpreted);
        let programs = if is_interpreted {
            None
        } else {
            self.programs_among(&made, entry).ok()
        };
        for (path, bytes) in made {
            files.insert(path, bytes);
        }
        Ok(programs)
    }

    fn choose(self, shortlist: &Shortlist, build: &dyn Fn(&Recipe) -> Result<Bot>) -> Result<Bot> {
        BotChooser {
            build,
            first_turn: self.first_turn,
        }
        .choose(shortlist)
    }

    /// The plan that uses `sources` as they are, with no build.
    fn plain(self, manifest: BotManifest, sources: Files) -> BuildPlan {
        let stock_kit = self.kit.stock && self.kit.overrides.paths().next().is_none();
        let support = self.kit.support_for(manifest.language);
        BuildPlan {
            manifest: BotManifest {
                stock_kit,
                launch: self.launch,
                ..manifest
            },
            sources,
            support,
            build: None,
        }
    }

    /// The executables and jars among what a build `made`.
    fn programs_among(self, made: &Files, named: Option<&str>) -> Result<Shortlist> {
        let built = toolchain::all()
            .filter(|it| it.form() == EntryForm::Built)
            .flat_map(|it| it.recognise(made));
        let built: Files = built
            .filter_map(|it| Some((it.entry.clone(), made.get(&it.entry)?.into())))
            .collect();
        if built.paths().next().is_none() {
            return Err(Error::input("its build produces no executable")
                .rejecting(Rejection::BuildFailed)
                .remedy("say how to `run` it in a bot.toml"));
        }
        Shortlist::of(&built, named, self.kit).or_else(|_| Shortlist::of(&built, None, self.kit))
    }

    /// Carries out a plan.
    fn finish(self, plan: BuildPlan) -> Result<Bot> {
        let mut manifest = plan.manifest;
        let mut files = bot_folder(plan.sources, plan.support);
        let Some(mut build) = plan.build else {
            return self.stage(manifest, files);
        };
        if self.is_for_debugger {
            build = build.for_debugger();
        }

        let made = build.run(self.runner, &files)?;
        let made_in_place = made.under("src");
        manifest.build = build.command();
        for (path, bytes) in made {
            files.insert(path, bytes);
        }
        if !manifest.entry.is_empty() {
            return self.stage(manifest, files);
        }

        // The entry point is whichever program the build made.
        self.choose(&self.programs_among(&made_in_place, None)?, &|recipe| {
            let manifest = BotManifest {
                language: recipe.language,
                entry: recipe.entry.clone(),
                ..manifest.clone()
            };
            self.stage(manifest, files.clone())
        })
    }

    /// Puts a built bot in the workspace, and refuses it if it could never play a turn.
    fn stage(self, manifest: BotManifest, files: Files) -> Result<Bot> {
        let bot = Bot::stage(manifest, files, &self.runner.launcher)?;
        self.runner.runtime_of(&bot)?;
        self.runner.check_new(&bot)?;
        Ok(bot)
    }
}

/// A frozen bot's layout: its sources in `src`, and the support files in `kit`.
fn bot_folder(sources: Files, support: Files) -> Files {
    let mut files = Files::default();
    files.add_under("src", sources);
    files.add_under("kit", support);
    files
}

/// The installed program that the first word of an organiser's command names by a path from
/// `folder`.
fn program_from(folder: &Path, word: &str) -> Option<PathBuf> {
    let path = without_dots(&folder.join(word)).filter(|_| word.contains('/'))?;
    is_executable(&path).then_some(path)
}
