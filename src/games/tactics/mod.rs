//! Team tactics: two teams on a grid. Each unit commits to three actions without seeing its
//! team-mates' plans.

mod battle;
pub mod bench;
mod draw;
mod grid;
mod narrate;
mod plan;
mod puzzles;
mod scenario;
mod scenes;
mod simulation;
mod starters;
mod state;
mod step;
#[cfg(test)]
mod tests;
mod world;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::rulebook::{bundled_kit, bundled_phase};
use super::{
    Due, Game, Illegal, KitFile, Match, Options, Outcome, Phase, Puzzle, Rulebook, Scene, Score,
    Seat, Setup, Simulator, Starter, read_options,
};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::units::Size;
use crate::{input, text};
use battle::TacticsMatch;
use plan::TacticsMove;
use scenario::{BUNDLED, Scenario};
use world::{EntityId, TeamColour};

const RULES_VERSION: u32 = 1;
/// Scenario files are limited because every record holds a copy.
const MAX_SCENARIO_SIZE: Size = Size(64 << 10);

pub(super) struct Tactics;

#[derive(Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TacticsOptions {
    /// A bundled scenario or a path. In a [`Setup`], it is the key of the scenario's text in
    /// `files`.
    scenario: String,
}

impl Default for TacticsOptions {
    fn default() -> Self {
        Self {
            scenario: "classic".into(),
        }
    }
}

impl Rulebook for Tactics {
    fn name(&self) -> &'static str {
        "tactics"
    }

    fn claims(&self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            && !path.is_dir()
    }

    fn setup(&self, game: &str, options: &Options, base: &Path) -> Result<Setup> {
        let TacticsOptions { scenario: chosen } = read_options(options)?;
        if game != self.name() && !options.is_empty() {
            let error = Error::input(format!("the game `{game}` is already a scenario"));
            return Err(error
                .remedy("remove `scenario`, or make the game `tactics`")
                .at_key("scenario"));
        }
        let (name, text) = if game == self.name() {
            self.find(&chosen, base)?
        } else {
            read_file(&base.join(game))?
        };

        let stored = TacticsOptions {
            scenario: name.clone(),
        };
        let mut setup = Setup::new(self.name(), RULES_VERSION, &stored)?;
        setup.files.insert(name, text);
        Ok(setup)
    }

    fn load(&self, setup: &Setup) -> Result<Box<dyn Game>> {
        setup.require_version(RULES_VERSION)?;
        let TacticsOptions { scenario: name } = read_options(&setup.rules)?;
        let text = setup.files.get(&name).ok_or_else(|| {
            Error::input(format!(
                "the text of the scenario `{}` is missing from `files`",
                text::clip(&name, 80)
            ))
            .remedy("use the record as Botbout wrote it")
        })?;
        let scenario = Arc::new(scenario::read(Path::new(&name), text)?);
        Ok(Box::new(TacticsGame {
            scenario,
            phases: [bundled_phase!("tactics", "plan")?.with_prompt(plan::PROMPT)],
        }))
    }

    fn restate(&self, setup: &Setup, folder: &str) -> (String, Options) {
        let is_bundled =
            |(name, text): &(&String, &String)| BUNDLED.contains(&(name.as_str(), text.as_str()));
        let options = match setup.files.iter().find(|file| !is_bundled(file)) {
            Some((name, _)) => {
                let path = format!("{folder}/{name}");
                Options::from_iter([("scenario".into(), path.into())])
            }
            None => setup.rules.clone(),
        };
        (self.name().into(), options)
    }

    fn starters(&self) -> &'static [Starter] {
        starters::ALL
    }

    fn kit(&self) -> &'static [KitFile] {
        bundled_kit!("tactics", "Tactics")
    }
}

impl Tactics {
    /// The name and text of the scenario that the option `scenario` refers to.
    fn find(&self, chosen: &str, base: &Path) -> Result<(String, String)> {
        let is_chosen = |(name, _): &(&str, &str)| name.eq_ignore_ascii_case(chosen.trim());
        if let Some((name, text)) = BUNDLED.into_iter().find(is_chosen) {
            return Ok((name.into(), text.into()));
        }

        let path = base.join(chosen);
        if self.claims(&path) || path.is_file() {
            return read_file(&path).map_err(|error| error.at_key("scenario"));
        }

        let error = Error::unknown("scenario", chosen, BUNDLED.map(|(name, _)| name));
        let remedy = format!(
            "{} A custom scenario is the path of a .toml file",
            sentence(error.advice())
        );
        Err(error.remedy(remedy).at_key("scenario"))
    }
}

/// Adds a full stop to `words`, unless they are a question.
fn sentence(words: Option<&str>) -> String {
    let words = words.unwrap_or_default();
    if words.ends_with('?') {
        words.into()
    } else {
        format!("{words}.")
    }
}

/// Reads and validates a scenario file, and returns its name and text. The name omits the
/// directory, which should not appear in records.
fn read_file(path: &Path) -> Result<(String, String)> {
    let text = input::read_file(path, MAX_SCENARIO_SIZE)?;
    scenario::read(path, &text)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok((name.into(), text))
}

struct TacticsGame {
    scenario: Arc<Scenario>,
    phases: [Phase; 1],
}

impl Game for TacticsGame {
    fn seats(&self) -> RangeInclusive<usize> {
        2..=2
    }

    fn phases(&self) -> &[Phase] {
        &self.phases
    }

    fn start(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Match>> {
        Ok(Box::new(TacticsMatch::new(self.scenario.clone(), seed)))
    }

    fn puzzles(&self) -> Result<Vec<Puzzle>> {
        let start = TacticsMatch::new(self.scenario.clone(), Seed::from_text("puzzle"));
        Ok(puzzles::all(&start))
    }

    fn simulator(&self) -> Result<Option<&dyn Simulator>> {
        Ok(Some(self))
    }

    fn shorthand(&self, _phase: usize, line: &str) -> Option<Value> {
        plan::from_shorthand(line)
    }
}

impl TacticsMatch {
    fn due_unit(&self) -> Result<EntityId> {
        self.planner()
            .ok_or_else(|| Error::input("the match is over, so no turn is due"))
    }
}

impl Match for TacticsMatch {
    fn due(&self) -> Result<Option<Due>> {
        Ok(self.planner().map(|_| Due {
            seat: self.world.playing().seat(),
            phase: 0,
        }))
    }

    fn state(&self) -> Result<Vec<u8>> {
        Ok(state::write(self, self.due_unit()?))
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        let unit = self.due_unit()?;
        match TacticsMove::read(self.rules(), &self.world[unit], chosen) {
            Ok(chosen) => {
                self.commit(unit, chosen);
                Ok(Ok(()))
            }
            Err(illegal) => Ok(Err(illegal)),
        }
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        let unit = self.due_unit()?;
        let fallback = TacticsMove::silent(plan::random(self.rules(), &self.world[unit], rng));
        let json = fallback.to_json(self.rules());
        self.commit(unit, fallback);
        Ok(json)
    }

    fn outcome(&self) -> Result<Outcome> {
        let leads = TeamColour::BOTH.map(|team| self.world.leader(self.rules()) == Some(team));
        let scores = TeamColour::BOTH.map(|team| Score(self.world.hp(team).into()));
        Ok(Outcome::ranked(&leads, scores.into()))
    }

    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String> {
        Ok(draw::position(self, viewer, names))
    }

    fn scenes(&self, viewer: Option<Seat>, names: &[String]) -> Result<Vec<Scene>> {
        scenes::of_last_move(self, viewer, names)
    }

    fn scene_when_due(&self, names: &[String]) -> Result<Option<Scene>> {
        scenes::of_due_turn(self, names).map(Some)
    }

    fn disguised(&self, rng: &mut Rng) -> Option<Box<dyn Match>> {
        Some(Box::new(self.with_other_secrets(rng)))
    }
}
