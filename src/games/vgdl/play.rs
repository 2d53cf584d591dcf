//! A match: asks the seats one after the other, then plays the tick.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::action::{AvatarAction, Move};
use super::cartridge::Cartridge;
use super::engine::World;
use super::rules::{Kind, SEATS};
use super::{draw, scenes, state};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::{Due, Illegal, Match, Outcome, Scene, Score, Seat};
use crate::text;

/// The index of the level that a match with this seed plays.
pub fn draw_level(seed: Seed, levels: usize) -> usize {
    seed.derive("level").rng().below(levels)
}

#[derive(Clone)]
pub struct Play {
    pub title: Arc<str>,
    pub level: usize,
    pub world: World,
    /// What each seat did in the last tick.
    pub last: [Option<AvatarAction>; SEATS],
    /// The actions chosen for the coming tick, which no other seat may see.
    pending: [Option<AvatarAction>; SEATS],
    /// The seat that is asked first in each tick.
    pub first: usize,
    /// How many sprites the level began with, of each type that is hidden from a seat and is no avatar.
    pub hidden: Vec<(Kind, usize)>,
}

impl Play {
    pub fn new(cartridge: &Cartridge, level: usize, max_ticks: u32, seed: Seed) -> Self {
        let mut world = cartridge.start(level, seed.derive("sprites").rng().next_u64());
        world.max_ticks = max_ticks;
        Self::of(cartridge, level, world)
    }

    /// A match that goes on from `world`.
    pub fn of(cartridge: &Cartridge, level: usize, world: World) -> Self {
        let rules = &cartridge.rules;
        let hidden = rules
            .kinds()
            .filter(|&kind| rules[kind].hidden.contains(&true) && rules[kind].avatar().is_none());
        let hidden = hidden
            .map(|kind| (kind, world.members(kind).len()))
            .filter(|it| it.1 > 0)
            .collect();
        let title = cartridge.title.as_str().into();
        let none = [None; SEATS];
        Self {
            title,
            level,
            world,
            last: none,
            pending: none,
            first: 0,
            hidden,
        }
    }

    /// The seat to ask next. One whose avatar is dead has nothing to choose, and is not asked.
    pub fn mover(&self) -> Option<usize> {
        let world = &self.world;
        let waits =
            |&seat: &usize| self.pending[seat].is_none() && !world[world.avatars[seat]].dead;
        (0..world.rules.seats)
            .map(|nth| nth ^ self.first)
            .find(waits)
            .filter(|_| world.end.is_none())
    }

    pub fn require_mover(&self) -> Result<usize> {
        self.mover()
            .ok_or_else(|| Error::input("the match is over"))
    }

    pub fn choose(&mut self, seat: usize, action: AvatarAction) {
        self.pending[seat] = Some(action);
        while self.world.end.is_none() && self.mover().is_none() {
            self.last = std::mem::take(&mut self.pending);
            self.world.step(self.last.map(Option::unwrap_or_default));
        }
    }

    /// A winner is placed above a loser; otherwise the score decides.
    pub fn standing(world: &World) -> Outcome {
        let seats = world.rules.seats;
        let won = |seat: usize| world.end.is_some_and(|end| end.winners[seat]);
        let merit: Vec<(bool, i64)> = (0..seats)
            .map(|seat| (won(seat), world.scores[seat]))
            .collect();
        // GVGAI reports at least 1 for a winner. Between two winners that would hide the deciding score.
        let floor = |won: bool| {
            if won && merit.iter().filter(|it| it.0).count() == 1 {
                1
            } else {
                i64::MIN
            }
        };
        let scores = merit
            .iter()
            .map(|&(won, score)| Score(score.max(floor(won)) as f64))
            .collect();
        match seats {
            1 => Outcome {
                places: vec![if won(0) { 1 } else { 2 }],
                scores,
            },
            _ => Outcome::ranked(&merit, scores),
        }
    }
}

impl Match for Play {
    fn due(&self) -> Result<Option<Due>> {
        Ok(self.mover().map(|seat| Due {
            seat: Seat(seat),
            phase: 0,
        }))
    }

    fn state(&self) -> Result<Vec<u8>> {
        state::write(self, self.require_mover()?)
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        let seat = self.require_mover()?;
        let offered = self.world.actions(seat);
        let action = Move::deserialize(chosen).ok().map(|chosen| chosen.action);
        let Some(action) = action.filter(|action| offered.contains(action)) else {
            let offered = text::list(
                offered.iter().map(|action| action.name()),
                AvatarAction::ALL.len(),
            );
            let asked = action.map_or("this", AvatarAction::name);
            return Ok(Err(Illegal(format!(
                "your avatar cannot do {asked}: choose one of `actions`, now {offered}"
            ))));
        };
        self.choose(seat, action);
        Ok(Ok(()))
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        let seat = self.require_mover()?;
        let action = rng
            .pick(self.world.actions(seat))
            .copied()
            .unwrap_or_default();
        self.choose(seat, action);
        Ok(action.into())
    }

    fn outcome(&self) -> Result<Outcome> {
        Ok(Self::standing(&self.world))
    }

    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String> {
        Ok(draw::position(self, viewer, names))
    }

    fn scenes(&self, viewer: Option<Seat>, names: &[String]) -> Result<Vec<Scene>> {
        Ok(vec![scenes::position(self, viewer, names)?])
    }

    fn awaits_others(&self) -> bool {
        self.pending.iter().any(Option::is_some)
    }

    fn disguised(&self, rng: &mut Rng) -> Option<Box<dyn Match>> {
        let seat = self.mover()?;
        let mut other = self.clone();
        other.world.disguise(seat, rng);
        for secret in [&mut other.pending[1 - seat], &mut other.last[1 - seat]] {
            *secret = secret.and(rng.pick(&AvatarAction::ALL).copied());
        }
        Some(Box::new(other))
    }
}
