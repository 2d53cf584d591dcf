//! A match in progress: it collects an action from each seat in turn, then plays the tick.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::action::{AvatarAction, VgdlMove};
use super::engine::SpriteWorld;
use super::loaded::LoadedVgdl;
use super::rules::{SEATS, SpriteKind};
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
pub struct VgdlMatch {
    pub title: Arc<str>,
    pub level: usize,
    pub world: SpriteWorld,
    /// What each seat did in the last tick.
    pub last: [Option<AvatarAction>; SEATS],
    /// The actions chosen for the coming tick, which no other seat may see.
    pending: [Option<AvatarAction>; SEATS],
    /// The seat that is asked first in each tick.
    pub first: usize,
    /// The starting count of each hidden type in the level, excluding avatars.
    pub hidden: Vec<(SpriteKind, usize)>,
}

impl VgdlMatch {
    pub fn new(loaded: &LoadedVgdl, level: usize, max_ticks: u32, seed: Seed) -> Self {
        let mut world = loaded.start(level, seed.derive("sprites").rng().next_u64());
        world.max_ticks = max_ticks;
        let mut play = Self::of(loaded, level, world);
        play.world.note_visited(&play.hidden);
        play
    }

    /// A match that continues from `world`.
    pub fn of(loaded: &LoadedVgdl, level: usize, world: SpriteWorld) -> Self {
        let rules = &loaded.rules;
        let mut hidden = Vec::new();
        for kind in rules.kinds() {
            let is_hidden = rules[kind].hidden.contains(&true);
            let count = world.members(kind).len();
            if is_hidden && rules[kind].avatar().is_none() && count > 0 {
                hidden.push((kind, count));
            }
        }
        Self {
            title: loaded.title.as_str().into(),
            level,
            world,
            last: [None; SEATS],
            pending: [None; SEATS],
            first: 0,
            hidden,
        }
    }

    /// The seat to ask next. A seat whose avatar is dead is skipped.
    pub fn mover(&self) -> Option<usize> {
        let world = &self.world;
        if world.end.is_some() {
            return None;
        }
        let must_choose =
            |&seat: &usize| self.pending[seat].is_none() && !world[world.avatars[seat]].dead;
        // The XOR swaps the two seats when seat 1 goes first.
        (0..world.rules.seats)
            .map(|nth| nth ^ self.first)
            .find(must_choose)
    }

    pub fn require_mover(&self) -> Result<usize> {
        self.mover()
            .ok_or_else(|| Error::input("the match is over"))
    }

    /// Records a seat's action, and plays ticks until a seat has to choose or the match ends.
    pub fn choose(&mut self, seat: usize, action: AvatarAction) {
        self.pending[seat] = Some(action);
        while self.world.end.is_none() && self.mover().is_none() {
            self.last = std::mem::take(&mut self.pending);
            self.world.step(self.last.map(Option::unwrap_or_default));
            self.world.note_visited(&self.hidden);
        }
    }

    /// Chooses one of the seat's available actions at random, and returns it.
    pub fn choose_at_random(&mut self, seat: usize, rng: &mut Rng) -> AvatarAction {
        let available = self.world.actions(seat);
        let action = rng.pick(available).copied().unwrap_or_default();
        self.choose(seat, action);
        action
    }

    /// A winner is placed above a loser; otherwise the score decides.
    pub fn standing(world: &SpriteWorld) -> Outcome {
        let seats = world.rules.seats;
        let won = |seat: usize| world.end.is_some_and(|end| end.winners[seat]);
        let merit: Vec<(bool, i64)> = (0..seats)
            .map(|seat| (won(seat), world.scores[seat]))
            .collect();

        // GVGAI reports a score of at least 1 for a winner. With two winners that would hide the
        // deciding score, so it applies only to a sole winner.
        let winners = (0..seats).filter(|&seat| won(seat)).count();
        let reported = |&(won, score): &(bool, i64)| {
            if won && winners == 1 {
                Score(score.max(1) as f64)
            } else {
                Score(score as f64)
            }
        };
        let scores = merit.iter().map(reported).collect();

        match seats {
            1 => Outcome {
                places: vec![if won(0) { 1 } else { 2 }],
                scores,
            },
            _ => Outcome::ranked(&merit, scores),
        }
    }
}

impl Match for VgdlMatch {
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
        let action = VgdlMove::deserialize(chosen)
            .ok()
            .map(|chosen| chosen.action);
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
        Ok(self.choose_at_random(seat, rng).into())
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

    fn is_mid_tick(&self) -> bool {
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
