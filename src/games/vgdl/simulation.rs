//! The simulator, which rebuilds a match from one seat's state and the game file. It needs no level
//! files, so the organiser can keep them secret.

use serde_json::Value;

use super::action::AvatarAction;
use super::engine::{ListedSprite, MAX_RESTORED_TOTAL, SpriteWorld};
use super::geometry::Vector;
use super::play::VgdlMatch;
use super::rules::VgdlLevel;
use super::state::{CellLength, SpriteState, VgdlState};
use super::{VgdlGame, limits};
use crate::chance::{Rng, Seed};
use crate::error::Result;
use crate::games::simulation::{NO_SIMULATOR_KEY, invalid_state, read_state};
use crate::games::{Setup, Simulation, Simulator};

impl Simulator for VgdlGame {
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>> {
        let game = &self.loaded.title;
        let state: VgdlState = read_state(state, game)?;
        if state.simulator.is_none() {
            return Err(invalid_state(game, NO_SIMULATOR_KEY));
        }
        match self.restore(&state, &mut seed.rng()) {
            Some(play) => Ok(Box::new(play)),
            None => Err(invalid_state(
                game,
                "it has an unknown type, or a number out of bounds",
            )),
        }
    }

    fn begin(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(self.new_match(seed)?))
    }

    fn for_bots(&self, setup: &Setup) -> Setup {
        let mut bare = setup.clone();
        bare.files.retain(|name, _| *name == self.files.game.name);
        bare.rules.insert("levels".into(), Value::Array(Vec::new()));
        bare
    }
}

impl VgdlGame {
    /// Rebuilds the match that `state` describes, or returns `None` if it does not fit the rules.
    pub(super) fn restore(&self, state: &VgdlState, rng: &mut Rng) -> Option<VgdlMatch> {
        let rules = &self.loaded.rules;
        let memory = state.simulator.as_ref()?;
        let &VgdlState {
            width,
            height,
            seat,
            tick,
            ..
        } = state;
        let fits = |side: i32| (1..=limits::SIDE as i32).contains(&side);
        if !fits(width) || !fits(height) || seat >= rules.seats || tick >= self.max_ticks {
            return None;
        }

        let empty_level = VgdlLevel {
            width,
            height,
            sprites: Vec::new(),
        };
        let mut world = SpriteWorld::new(rules, &empty_level, rng.next_u64());
        world.tick = tick;
        world.max_ticks = self.max_ticks;
        for (score, &given) in world.scores.iter_mut().zip(&state.scores) {
            *score = given.clamp(-MAX_RESTORED_TOTAL, MAX_RESTORED_TOTAL);
        }

        let pixels = |cells: CellLength| (cells.0 * f64::from(world.cell_size)).round() as i32;
        let placed = |seen: &SpriteState| {
            Some(ListedSprite {
                kind: rules.kinds().find(|&kind| rules[kind].name == seen.kind)?,
                corner: (pixels(seen.x), pixels(seen.y)),
                facing: seen.facing.map(|[x, y]| Vector::new(x.0, y.0)),
                seat: seen.seat,
            })
        };
        let listed: Vec<ListedSprite> = state.sprites.iter().map(placed).collect::<Option<_>>()?;
        world.restore(seat, &listed, memory, rng)?;

        let mut play = VgdlMatch::of(&self.loaded, state.level, world);
        // The rival may already have chosen, but to this seat that looks the same as choosing next.
        play.first = seat;
        play.hidden = memory.hidden();
        Some(play)
    }
}

impl Simulation for VgdlMatch {
    fn copy(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        let actions = self.world.actions(self.require_mover()?);
        Ok(Some(actions.iter().map(|&action| action.into()).collect()))
    }

    fn reseed(&mut self, rng: &mut Rng) {
        self.world.reseed(rng.next_u64());
    }

    fn play_again(&mut self) -> Result<bool> {
        let seat = self.require_mover()?;
        let Some(action) = self.last[seat] else {
            return Ok(false);
        };
        let is_direction = !matches!(action, AvatarAction::Nil | AvatarAction::Use);
        let can_repeat = is_direction && self.world.actions(seat).contains(&action);
        if can_repeat {
            self.choose(seat, action);
        }
        Ok(can_repeat)
    }

    fn play_random(&mut self, rng: &mut Rng) -> Result<()> {
        let seat = self.require_mover()?;
        self.choose_at_random(seat, rng);
        Ok(())
    }
}
