//! The built-in VGDL bots. They know no particular game: `greedy` follows the hints in the state.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::Value;

use super::action::AvatarAction;
use super::geometry::Vector;
use super::hints::Touch;
use super::limits;
use super::state::{Category, CellLength, SpriteState, TypeInfo, VgdlState};
use crate::chance::Rng;
use crate::error::{Error, Result};
use crate::games::Starter;

pub const ALL: &[Starter] = &[
    Starter {
        name: "random",
        choose: random,
    },
    Starter {
        name: "greedy",
        choose: greedy,
    },
];

/// How far `greedy` shoots, and how far ahead it predicts a moving reward, in cells.
const RANGE: i32 = 12;
/// One move in this many is random, so that two greedy bots do not block each other for ever.
const RANDOM_MOVE_PERIOD: usize = 12;
/// Danger that is at least this many steps away is ignored, since it will have moved by then.
const DANGER_HORIZON: f64 = 2.0;

fn read<'a, T: Deserialize<'a>>(state: &'a [u8]) -> Result<T> {
    serde_json::from_slice(state)
        .map_err(|error| Error::input(format!("this is not a VGDL state: {error}")))
}

fn random(state: &[u8], rng: &mut Rng) -> Result<Value> {
    #[derive(Deserialize)]
    struct OfferedActions {
        actions: Vec<AvatarAction>,
    }

    let offer: OfferedActions = read(state)?;
    let action = rng.pick(&offer.actions).copied().unwrap_or_default();
    Ok(action.into())
}

/// Shoots a target in line, or else walks around danger to the reward that it can reach soonest.
fn greedy(state: &[u8], rng: &mut Rng) -> Result<Value> {
    let state: VgdlState = read(state)?;
    let map = GreedyMap::of(&state);
    let here = cell_of(state.avatar.x, state.avatar.y);
    let mut moves: Vec<AvatarAction> = state
        .actions
        .iter()
        .copied()
        .filter(|&action| action != AvatarAction::Use)
        .collect();
    rng.shuffle(&mut moves);

    let is_safe = |action: AvatarAction| {
        let spot = map.get(step(here, action));
        spot.is_some_and(|spot| !spot.danger && !spot.blocked)
    };
    let moves_at_random = rng.below(RANDOM_MOVE_PERIOD) == 0;
    if !moves_at_random {
        let can_shoot = state.actions.contains(&AvatarAction::Use);
        if can_shoot && is_safe(AvatarAction::Nil) && map.has_shot(&state, here) {
            return Ok(AvatarAction::Use.into());
        }
        if let Some(action) = map.route(here, &moves) {
            return Ok(action.into());
        }
    }

    let safe_move = moves.iter().find(|&&action| is_safe(action));
    let action = safe_move.or(moves.first()).copied().unwrap_or_default();
    Ok(action.into())
}

type MapCell = (i32, i32);

fn cell_of(x: CellLength, y: CellLength) -> MapCell {
    (x.0.round() as i32, y.0.round() as i32)
}

fn step((x, y): MapCell, action: AvatarAction) -> MapCell {
    let direction = action.direction();
    (
        x.saturating_add(direction.x as i32),
        y.saturating_add(direction.y as i32),
    )
}

#[derive(Debug, Clone, Copy, Default)]
struct CellInfo {
    blocked: bool,
    danger: bool,
    target: bool,
    reward: Option<Reward>,
}

#[derive(Debug, Clone, Copy)]
enum Reward {
    Stationary,
    /// A moving reward that passes through the cell after this many ticks.
    Passing(f64),
}

struct GreedyMap {
    width: i32,
    height: i32,
    spots: Vec<CellInfo>,
}

impl GreedyMap {
    fn of(state: &VgdlState) -> Self {
        let width = state.width.clamp(0, limits::SIDE as i32);
        let height = state.height.clamp(0, limits::SIDE as i32);
        let mut map = Self {
            width,
            height,
            spots: vec![CellInfo::default(); (width * height) as usize],
        };
        for sprite in &state.sprites {
            let is_own_avatar = sprite.seat == Some(state.seat);
            if !is_own_avatar && let Some(info) = state.types.get(&sprite.kind) {
                map.add(sprite, info);
            }
        }
        map
    }

    fn index(&self, (x, y): MapCell) -> Option<usize> {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        inside.then(|| (y * self.width + x) as usize)
    }

    fn get(&self, cell: MapCell) -> Option<CellInfo> {
        self.index(cell).map(|index| self.spots[index])
    }

    fn mark(&mut self, cell: MapCell, change: impl Fn(&mut CellInfo)) {
        if let Some(index) = self.index(cell) {
            change(&mut self.spots[index]);
        }
    }

    fn add(&mut self, sprite: &SpriteState, info: &TypeInfo) {
        let speed = sprite.speed.map_or(0.0, |speed| speed.0);
        let is_predictable = speed > 0.0 && info.category != Category::Avatar;
        let course = match sprite.facing {
            Some([right, down]) if is_predictable => Some((right.0, down.0)),
            _ => None,
        };
        let cell = cell_of(sprite.x, sprite.y);

        self.mark(cell, |spot| spot.target |= info.target);
        match (info.touch, course) {
            (Touch::Nothing, _) => {}
            (Touch::Blocks, _) => self.mark(cell, |spot| spot.blocked = true),
            (Touch::Rewards, None) => {
                self.mark(cell, |spot| spot.reward = Some(Reward::Stationary));
            }
            (Touch::Rewards, Some(course)) => {
                self.add_moving_reward(sprite, course, speed, info.cooldown);
            }
            (Touch::Harms, Some(course)) => self.add_danger(sprite, &[course], speed),
            (Touch::Harms, None) => {
                let any_direction = [(0.0, -1.0), (-1.0, 0.0), (0.0, 1.0), (1.0, 0.0)];
                self.add_danger(sprite, &any_direction, speed);
            }
        }
    }

    /// Marks each cell ahead of a moving reward with the time at which it will pass.
    fn add_moving_reward(
        &mut self,
        sprite: &SpriteState,
        (right, down): (f64, f64),
        speed: f64,
        cooldown: i32,
    ) {
        for cells in (0..RANGE).map(f64::from) {
            let ticks = cells * f64::from(cooldown) / speed;
            let x = CellLength(sprite.x.0 + right * cells);
            let y = CellLength(sprite.y.0 + down * cells);
            self.mark(cell_of(x, y), |spot| match spot.reward {
                Some(Reward::Passing(other)) if other < ticks => {}
                Some(Reward::Stationary) => {}
                _ => spot.reward = Some(Reward::Passing(ticks)),
            });
        }
    }

    /// Marks where a harmful sprite is, and where one move in any of `directions` would take it.
    fn add_danger(&mut self, sprite: &SpriteState, directions: &[(f64, f64)], speed: f64) {
        for (right, down) in directions.iter().chain(&[(0.0, 0.0)]) {
            let x = sprite.x.0 + right * speed;
            let y = sprite.y.0 + down * speed;
            for (x, y) in [(x.floor(), y.floor()), (x.ceil(), y.ceil())] {
                self.mark((x as i32, y as i32), |spot| spot.danger = true);
            }
        }
    }

    /// Whether a target is straight ahead. An avatar without an orientation is assumed to shoot up.
    fn has_shot(&self, state: &VgdlState, here: MapCell) -> bool {
        let [x, y] = state.avatar.facing;
        let facing = Vector::new(x.0, y.0);
        let ahead = [AvatarAction::Left, AvatarAction::Down, AvatarAction::Right]
            .into_iter()
            .find(|action| action.direction() == facing)
            .unwrap_or(AvatarAction::Up);

        let mut cell = here;
        for _ in 0..RANGE {
            cell = step(cell, ahead);
            match self.get(cell) {
                Some(spot) if spot.target => return true,
                Some(spot) if !spot.blocked => {}
                _ => return false,
            }
        }
        false
    }

    /// The ticks until the reward in `cell` is collected by an avatar that arrives after `steps`.
    /// Infinite if there is no safe reward to collect.
    fn ticks_to_reward(&self, cell: MapCell, steps: f64) -> f64 {
        let safe_spot = self.get(cell).filter(|spot| !spot.danger);
        match safe_spot.and_then(|spot| spot.reward) {
            Some(Reward::Stationary) => steps,
            Some(Reward::Passing(ticks)) if ticks >= steps => ticks,
            _ => f64::INFINITY,
        }
    }

    /// The first move towards the reward that can be collected soonest, by breadth-first search.
    fn route(&self, here: MapCell, moves: &[AvatarAction]) -> Option<AvatarAction> {
        let mut seen = vec![false; self.spots.len()];
        seen[self.index(here)?] = true;
        let mut frontier = VecDeque::from([(here, AvatarAction::Nil, 0.0)]);
        let mut best = None;
        let mut soonest = f64::INFINITY;

        while let Some((cell, first_move, steps)) = frontier.pop_front() {
            if steps >= soonest {
                break;
            }
            let ticks = self.ticks_to_reward(cell, steps);
            if ticks < soonest {
                best = Some(first_move);
                soonest = ticks;
            }

            for &action in moves {
                let next = step(cell, action);
                let Some(index) = self.index(next) else {
                    continue;
                };
                let spot = self.spots[index];
                let is_dangerous = spot.danger && steps < DANGER_HORIZON;
                if spot.blocked || is_dangerous || seen[index] {
                    continue;
                }
                seen[index] = true;
                let first_move = if steps == 0.0 { action } else { first_move };
                frontier.push_back((next, first_move, steps + 1.0));
            }
        }
        best
    }
}
