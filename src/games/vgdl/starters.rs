//! The built-in VGDL bots. They know no game: `greedy` goes by the hints in the state.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::Value;

use super::action::AvatarAction;
use super::hints::Touch;
use super::limits;
use super::state::{Category, Cells, Seen, State, TypeInfo};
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

/// How many cells `greedy` shoots across, and follows a moving reward for.
const RANGE: i32 = 12;
/// One move in this many is random, so that two greedy bots do not block each other for ever.
const WHIM: usize = 12;

fn read<'a, T: Deserialize<'a>>(state: &'a [u8]) -> Result<T> {
    serde_json::from_slice(state)
        .map_err(|error| Error::input(format!("this is not a VGDL state: {error}")))
}

fn random(state: &[u8], rng: &mut Rng) -> Result<Value> {
    #[derive(Deserialize)]
    struct Offer {
        actions: Vec<AvatarAction>,
    }
    Ok(rng
        .pick(&read::<Offer>(state)?.actions)
        .copied()
        .unwrap_or_default()
        .into())
}

/// Shoots what is in line, or else walks round danger to the reward that it can have soonest.
fn greedy(state: &[u8], rng: &mut Rng) -> Result<Value> {
    let state: State = read(state)?;
    let map = Map::of(&state);
    let here = cell_of(state.avatar.x, state.avatar.y);
    let mut moves: Vec<AvatarAction> = state
        .actions
        .iter()
        .copied()
        .filter(|&action| action != AvatarAction::Use)
        .collect();
    rng.shuffle(&mut moves);
    let spot_after = |action: AvatarAction| map.get(step(here, action));
    let safe = |&action: &AvatarAction| {
        spot_after(action).is_some_and(|spot| !spot.danger && !spot.blocked)
    };
    let whim = rng.below(WHIM) == 0;
    let action = if state.actions.contains(&AvatarAction::Use)
        && safe(&AvatarAction::Nil)
        && !whim
        && map.has_shot(&state, here)
    {
        Some(AvatarAction::Use)
    } else {
        map.route(here, &moves)
            .filter(|_| !whim)
            .or(moves.iter().copied().find(safe))
            .or(moves.first().copied())
    };
    Ok(action.unwrap_or_default().into())
}

type Cell = (i32, i32);

fn cell_of(x: Cells, y: Cells) -> Cell {
    (x.0.round() as i32, y.0.round() as i32)
}

fn step((x, y): Cell, action: AvatarAction) -> Cell {
    let direction = action.direction();
    (
        x.saturating_add(direction.x as i32),
        y.saturating_add(direction.y as i32),
    )
}

#[derive(Debug, Clone, Copy, Default)]
struct Spot {
    blocked: bool,
    danger: bool,
    target: bool,
    reward: Option<Reward>,
}

#[derive(Debug, Clone, Copy)]
enum Reward {
    Waiting,
    /// It passes through after this many ticks.
    Passing(f64),
}

struct Map {
    width: i32,
    height: i32,
    spots: Vec<Spot>,
}

impl Map {
    fn of(state: &State) -> Self {
        let [width, height] =
            [state.width, state.height].map(|side| side.clamp(0, limits::SIDE as i32));
        let mut map = Self {
            width,
            height,
            spots: vec![Spot::default(); (width * height) as usize],
        };
        for sprite in state
            .sprites
            .iter()
            .filter(|sprite| sprite.seat != Some(state.seat))
        {
            if let Some(info) = state.types.get(&sprite.kind) {
                map.add(sprite, info);
            }
        }
        map
    }

    fn index(&self, (x, y): Cell) -> Option<usize> {
        (x >= 0 && x < self.width && y >= 0 && y < self.height)
            .then(|| (y * self.width + x) as usize)
    }

    fn get(&self, cell: Cell) -> Option<Spot> {
        self.index(cell).map(|index| self.spots[index])
    }

    fn mark(&mut self, cell: Cell, change: impl Fn(&mut Spot)) {
        if let Some(index) = self.index(cell) {
            change(&mut self.spots[index]);
        }
    }

    fn add(&mut self, sprite: &Seen, info: &TypeInfo) {
        let x = sprite.x.0;
        let y = sprite.y.0;
        let speed = sprite.speed.map_or(0.0, |speed| speed.0);
        let course = sprite
            .facing
            .filter(|_| speed > 0.0 && info.category != Category::Avatar);
        let course = course.map(|[right, down]| (right.0, down.0));
        let cell = cell_of(sprite.x, sprite.y);
        self.mark(cell, |spot| spot.target |= info.target);
        match (info.touch, course) {
            (Touch::Nothing, _) => {}
            (Touch::Blocks, _) => self.mark(cell, |spot| spot.blocked = true),
            (Touch::Rewards, None) => self.mark(cell, |spot| spot.reward = Some(Reward::Waiting)),
            (Touch::Rewards, Some((right, down))) => {
                for cells in (0..RANGE).map(f64::from) {
                    let ticks = cells * f64::from(info.cooldown) / speed;
                    self.mark(
                        cell_of(Cells(x + right * cells), Cells(y + down * cells)),
                        |spot| match spot.reward {
                            Some(Reward::Passing(other)) if other < ticks => {}
                            Some(Reward::Waiting) => {}
                            _ => spot.reward = Some(Reward::Passing(ticks)),
                        },
                    );
                }
            }
            (Touch::Harms, _) => {
                let anywhere = [(0.0, -1.0), (-1.0, 0.0), (0.0, 1.0), (1.0, 0.0)];
                let ways = if course.is_some() {
                    course.as_slice()
                } else {
                    &anywhere
                };
                for (right, down) in ways.iter().chain(&[(0.0, 0.0)]) {
                    let x = x + right * speed;
                    let y = y + down * speed;
                    for (x, y) in [(x.floor(), y.floor()), (x.ceil(), y.ceil())] {
                        self.mark((x as i32, y as i32), |spot| spot.danger = true);
                    }
                }
            }
        }
    }

    /// Whether a target is straight ahead. An avatar that faces no way is taken to shoot upwards.
    fn has_shot(&self, state: &State, here: Cell) -> bool {
        let facing = state.avatar.facing.map(|part| part.0);
        let ahead = AvatarAction::ALL
            .into_iter()
            .find(|action| [action.direction().x, action.direction().y] == facing);
        let ahead = ahead
            .filter(|&action| action != AvatarAction::Nil)
            .unwrap_or(AvatarAction::Up);
        let line = std::iter::successors(Some(here), |&cell| Some(step(cell, ahead)))
            .skip(1)
            .take(RANGE as usize);
        line.map_while(|cell| self.get(cell))
            .find(|spot| spot.target || spot.blocked)
            .is_some_and(|spot| spot.target)
    }

    /// The first of `moves` on the way to the reward that can be had soonest, by a breadth-first search.
    fn route(&self, here: Cell, moves: &[AvatarAction]) -> Option<AvatarAction> {
        let mut seen = vec![false; self.spots.len()];
        seen[self.index(here)?] = true;
        let mut frontier = VecDeque::from([(here, AvatarAction::Nil, 0.0)]);
        let mut best = None;
        let mut soonest = f64::INFINITY;
        while let Some((cell, first, steps)) =
            frontier.pop_front().filter(|&(.., steps)| steps < soonest)
        {
            let ticks = match self
                .get(cell)
                .filter(|spot| !spot.danger)
                .and_then(|spot| spot.reward)
            {
                Some(Reward::Waiting) => steps,
                Some(Reward::Passing(ticks)) if ticks >= steps => ticks,
                _ => f64::INFINITY,
            };
            if ticks < soonest {
                best = Some(first);
                soonest = ticks;
            }
            for &action in moves {
                let Some(index) = self.index(step(cell, action)) else {
                    continue;
                };
                // What is dangerous far off will have moved by then.
                let closed = self.spots[index].blocked || self.spots[index].danger && steps < 2.0;
                if !closed && !std::mem::replace(&mut seen[index], true) {
                    frontier.push_back((
                        step(cell, action),
                        if steps == 0.0 { action } else { first },
                        steps + 1.0,
                    ));
                }
            }
        }
        best
    }
}
