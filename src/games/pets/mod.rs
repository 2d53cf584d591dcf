//! The pets auto-battler of SYNCS Bot Battle 2023, which is based on Super Auto Pets by Team Wood
//! Games.

mod ability;
pub mod battle;
pub mod bench;
mod catalogue;
pub mod draw;
pub mod lineup;
mod moves;
mod puzzles;
pub mod round_one;
mod rules;
mod scenes;
mod shop;
mod simulation;
mod stack_vec;
mod starters;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::Value;

use super::rulebook::{bundled_kit, bundled_phase};
use super::{
    Due, Game, Illegal, KitFile, Match, Options, Outcome, Phase, Puzzle, Rulebook, Scene, Seat,
    Setup, Simulator, Starter, read_options,
};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use moves::ShopMove;
use rules::{MAX_ROUNDS, MoveSource, PetsMatch, PetsOptions};
use state::PetsState;
use view::PetsView;

const RULES_VERSION: u32 = 1;

pub(super) struct Pets;

impl Rulebook for Pets {
    fn name(&self) -> &'static str {
        "pets"
    }

    fn setup(&self, _game: &str, options: &Options, _base: &Path) -> Result<Setup> {
        Setup::new(self.name(), RULES_VERSION, &checked(options)?)
    }

    fn load(&self, setup: &Setup) -> Result<Box<dyn Game>> {
        setup.require_version(RULES_VERSION)?;
        let phases = [bundled_phase!("pets", "shop")?.with_prompt(moves::PROMPT)];
        Ok(Box::new(PetsRules {
            options: checked(&setup.rules)?,
            phases,
        }))
    }

    fn starters(&self) -> &'static [Starter] {
        starters::ALL
    }

    fn kit(&self) -> &'static [KitFile] {
        bundled_kit!("pets", "Pets")
    }
}

fn checked(options: &Options) -> Result<PetsOptions> {
    let options: PetsOptions = read_options(options)?;
    if !(1..=MAX_ROUNDS).contains(&options.max_rounds) {
        let error = Error::input(format!("a match cannot have {} rounds", options.max_rounds));
        return Err(error
            .remedy(format!("choose from 1 to {MAX_ROUNDS}"))
            .at_key("max_rounds"));
    }
    Ok(options)
}

struct PetsRules {
    options: PetsOptions,
    phases: [Phase; 1],
}

impl Game for PetsRules {
    fn seats(&self) -> RangeInclusive<usize> {
        2..=5
    }

    fn phases(&self) -> &[Phase] {
        &self.phases
    }

    fn start(&self, seats: usize, seed: Seed) -> Result<Box<dyn Match>> {
        if !self.seats().contains(&seats) {
            return Err(
                Error::input(format!("pets cannot seat {seats}")).remedy("give it 2 to 5 bots")
            );
        }
        Ok(Box::new(PetsMatch::new(self.options, seats, seed)))
    }

    fn puzzles(&self) -> Result<Vec<Puzzle>> {
        puzzles::all(self.options)
    }

    fn simulator(&self) -> Result<Option<&dyn Simulator>> {
        Ok(Some(self))
    }

    fn shorthand(&self, _phase: usize, line: &str) -> Option<Value> {
        ShopMove::from_shorthand(line).map(ShopMove::to_json)
    }
}

impl PetsMatch {
    fn due_seat(&self) -> Result<usize> {
        self.shopper
            .ok_or_else(|| Error::input("the match is over"))
    }
}

impl Match for PetsMatch {
    fn due(&self) -> Result<Option<Due>> {
        Ok(self.shopper.map(|seat| Due {
            seat: Seat(seat),
            phase: 0,
        }))
    }

    fn state(&self) -> Result<Vec<u8>> {
        let state = PetsState::of(self, self.due_seat()?);
        Ok(serde_json::to_vec(&state).expect("a state has only string keys"))
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        Ok(ShopMove::read(chosen).and_then(|chosen| self.apply(chosen, MoveSource::Player)))
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        let fallback = self.players[self.due_seat()?].shop.random_move(rng);
        self.apply(fallback, MoveSource::Fallback)
            .map_err(|illegal| Error::input(illegal.0))?;
        Ok(fallback.to_json())
    }

    fn outcome(&self) -> Result<Outcome> {
        Ok(self.standing())
    }

    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String> {
        Ok(draw::position(&PetsView {
            pets_match: self,
            viewer,
            names,
        }))
    }

    fn scenes(&self, viewer: Option<Seat>, names: &[String]) -> Result<Vec<Scene>> {
        scenes::all(&PetsView {
            pets_match: self,
            viewer,
            names,
        })
    }

    fn disguised(&self, rng: &mut Rng) -> Option<Box<dyn Match>> {
        Some(Box::new(self.with_other_secrets(rng)))
    }
}
