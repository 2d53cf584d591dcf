//! Battleship with abilities, as played at the CREATE Code Clash of winter 2026.

pub mod bench;
mod board;
mod draw;
mod moves;
mod puzzles;
mod rules;
mod scene;
mod simulation;
mod starters;
mod state;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::rulebook::{bundled_kit, bundled_phase};
use super::{
    Due, Game, Illegal, KitFile, Match, Options, Outcome, Phase, Puzzle, Rulebook, Scene, Score,
    Seat, Setup, Simulator, Starter, read_options,
};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use moves::BattleshipMove;
use rules::{BattleshipMatch, BattleshipPhase};

const RULES_VERSION: u32 = 1;

pub(super) struct Battleship;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BattleshipOptions {
    blocked_cells: BlockedCells,
}

/// What happens to a `B` mark once the shield is down and the attacker has seen the mark.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum BlockedCells {
    #[default]
    Clear,
    Stay,
}

impl Rulebook for Battleship {
    fn name(&self) -> &'static str {
        "battleship"
    }

    fn setup(&self, _game: &str, options: &Options, _base: &Path) -> Result<Setup> {
        Setup::new(
            self.name(),
            RULES_VERSION,
            &read_options::<BattleshipOptions>(options)?,
        )
    }

    fn load(&self, setup: &Setup) -> Result<Box<dyn Game>> {
        setup.require_version(RULES_VERSION)?;
        let phases = [
            bundled_phase!("battleship", "abilities")?
                .with_prompt("two of SP, RF, SD and HS, such as `RF HS`"),
            bundled_phase!("battleship", "placement")?
                .with_prompt("the top-left row and column, then H or V, such as `2 3 H`"),
            bundled_phase!("battleship", "combat")?
                .with_prompt("a row and a column, or `SP 3 3`, `RF 1 1 2 2`, `SD 0 0` or `HS`"),
        ];
        Ok(Box::new(BattleshipRules {
            options: read_options(&setup.rules)?,
            phases,
        }))
    }

    fn starters(&self) -> &'static [Starter] {
        starters::ALL
    }

    fn kit(&self) -> &'static [KitFile] {
        bundled_kit!("battleship", "Battleship")
    }
}

struct BattleshipRules {
    options: BattleshipOptions,
    /// In the order of [`BattleshipPhase`].
    phases: [Phase; 3],
}

impl Game for BattleshipRules {
    fn seats(&self) -> RangeInclusive<usize> {
        2..=2
    }

    fn phases(&self) -> &[Phase] {
        &self.phases
    }

    fn start(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Match>> {
        Ok(Box::new(BattleshipMatch::new(self.options, seed)))
    }

    fn puzzles(&self) -> Result<Vec<Puzzle>> {
        puzzles::all(self.options).map_err(|illegal| Error::input(illegal.0))
    }

    fn simulator(&self) -> Result<Option<&dyn Simulator>> {
        Ok(Some(self))
    }

    fn shorthand(&self, phase: usize, line: &str) -> Option<Value> {
        moves::from_shorthand(*BattleshipPhase::ALL.get(phase)?, line)
    }
}

impl Match for BattleshipMatch {
    fn due(&self) -> Result<Option<Due>> {
        Ok(self.winner().is_none().then(|| Due {
            seat: Seat(self.mover()),
            phase: self.phase() as usize,
        }))
    }

    fn state(&self) -> Result<Vec<u8>> {
        Ok(state::write(self))
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        Ok(BattleshipMove::read(self.phase(), chosen).and_then(|chosen| self.apply(chosen)))
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        let fallback = self
            .random_move(rng)
            .ok_or_else(|| Error::input("Battleship has no legal move left"))?;
        self.apply(fallback)
            .map_err(|illegal| Error::input(illegal.0))?;
        Ok(fallback.to_json())
    }

    fn outcome(&self) -> Result<Outcome> {
        let scores = [1, 0].map(|rival| Score(self.sides[rival].hits.len() as f64));
        Ok(Outcome::ranked(&scores, scores.to_vec()))
    }

    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String> {
        Ok(draw::position(self, viewer, names))
    }

    fn scenes(&self, viewer: Option<Seat>, names: &[String]) -> Result<Vec<Scene>> {
        Ok(vec![scene::picture(self, viewer, names)?])
    }

    fn disguised(&self, rng: &mut Rng) -> Option<Box<dyn Match>> {
        Some(Box::new(self.with_other_secrets(rng)))
    }
}
