//! A match made from one seat's state and the game file. It needs no level, so those stay the organiser's.

use serde_json::Value;

use super::action::AvatarAction;
use super::engine::{Placed, World};
use super::geometry::Vector;
use super::play::Play;
use super::rules::Level;
use super::state::{Cells, Seen, State};
use super::{Arcade, limits};
use crate::chance::{Rng, Seed};
use crate::error::Result;
use crate::games::simulation::{NO_KEY, read_state, unfit};
use crate::games::{Setup, Simulation, Simulator};

impl Simulator for Arcade {
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>> {
        let game = &self.cartridge.title;
        let state: State = read_state(state, game)?;
        if state.simulator.is_none() {
            return Err(unfit(game, NO_KEY));
        }
        let play = self.recall(&state, &mut seed.rng());
        Ok(Box::new(play.ok_or_else(|| {
            unfit(game, "it has an unknown type, or a number out of bounds")
        })?))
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

impl Arcade {
    fn recall(&self, state: &State, rng: &mut Rng) -> Option<Play> {
        let rules = &self.cartridge.rules;
        let memory = state.simulator.as_ref()?;
        let &State {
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
        let mut world = World::new(
            rules,
            &Level {
                width,
                height,
                sprites: Vec::new(),
            },
            rng.next_u64(),
        );
        world.tick = tick;
        world.max_ticks = self.max_ticks;
        world
            .scores
            .iter_mut()
            .zip(&state.scores)
            .for_each(|(own, &given)| *own = given.clamp(-1 << 53, 1 << 53));
        let pixels = |cells: Cells| (cells.0 * f64::from(world.block)).round() as i32;
        let placed = |seen: &Seen| {
            Some(Placed {
                kind: rules.kinds().find(|&kind| rules[kind].name == seen.kind)?,
                corner: (pixels(seen.x), pixels(seen.y)),
                facing: seen.facing.map(|[x, y]| Vector::new(x.0, y.0)),
                seat: seen.seat,
            })
        };
        let listed: Vec<Placed> = state.sprites.iter().map(placed).collect::<Option<_>>()?;
        world.recall(seat, &listed, memory, rng)?;
        let mut play = Play::of(&self.cartridge, state.level, world);
        // The rival may have chosen already, but the seat cannot tell that from its choosing next.
        play.first = seat;
        play.hidden = memory.hidden();
        Some(play)
    }
}

impl Simulation for Play {
    fn copy(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        Ok(Some(
            self.world
                .actions(self.require_mover()?)
                .iter()
                .map(|&action| action.into())
                .collect(),
        ))
    }

    fn reseed(&mut self, rng: &mut Rng) {
        self.world.reseed(rng.next_u64());
    }

    fn play_again(&mut self) -> Result<bool> {
        let seat = self.require_mover()?;
        let again = self.last[seat].filter(|it| {
            ![AvatarAction::Nil, AvatarAction::Use].contains(it)
                && self.world.actions(seat).contains(it)
        });
        Ok(again.inspect(|&action| self.choose(seat, action)).is_some())
    }

    fn play_random(&mut self, rng: &mut Rng) -> Result<()> {
        let seat = self.require_mover()?;
        self.choose(
            seat,
            rng.pick(self.world.actions(seat))
                .copied()
                .unwrap_or_default(),
        );
        Ok(())
    }
}
