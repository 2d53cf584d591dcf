//! A game's driver: a Python program that runs in a bot's sandbox, and imports the submission.

use std::path::PathBuf;

use super::files::Files;
use super::frozen::{Bot, BotManifest, Language};
use super::packages::Requirement;
use super::runner::BotRunner;
use super::runner::program::{lossy, set_env};
use crate::error::Result;
use crate::sandbox::Program;

/// It is not part of any frozen bot, so a season's unchanged bots get each round's own driver.
pub struct Driver {
    /// The staged copy of the game's public files.
    folder: PathBuf,
    /// The driver's path in that folder.
    entry: String,
    /// The names of the game's packages, separated by spaces.
    packages: String,
}

impl Driver {
    /// Stages the driver at `entry` among the game's public `files`, unless it has a syntax error.
    pub fn new(
        files: Files,
        entry: &str,
        requirements: &[Requirement],
        runner: &BotRunner,
    ) -> Result<Self> {
        let source = files.get(entry).unwrap_or_default();
        let alone = Files::from_iter([(format!("src/{entry}"), source.into())]);
        let manifest = BotManifest {
            has_driver: true,
            ..BotManifest::new(Language::Python, entry.into())
        };
        runner.check_new(&Bot::stage(manifest, alone, &runner.launcher)?)?;

        let names: Vec<&str> = requirements.iter().map(Requirement::name).collect();
        Ok(Self {
            folder: files.stage("game", &runner.launcher)?,
            entry: entry.into(),
            packages: names.join(" "),
        })
    }

    /// Makes `program`, which starts `bot`, start this driver instead.
    pub fn apply(&self, program: &mut Program, bot: &Bot) {
        let variables = [
            ("BOTBOUT_DRIVER", lossy(&self.folder.join(&self.entry))),
            ("BOTBOUT_GAME", lossy(&self.folder)),
            ("BOTBOUT_REQUIRES", self.packages.clone()),
            (
                "BOTBOUT_SUBMISSION",
                lossy(&bot.folder().join("src").join(bot.manifest.module())),
            ),
            ("BOTBOUT_SUBMISSION_ROOT", lossy(&bot.folder().join("src"))),
        ];
        for (name, value) in variables {
            set_env(program, &[(name, &value)]);
        }
        program.read.push(self.folder.clone());
    }

    /// A bot's output, with `<game>` in place of the staged folder.
    pub fn without_its_folder(&self, printed: &str) -> String {
        printed.replace(&lossy(&self.folder), "<game>")
    }
}
