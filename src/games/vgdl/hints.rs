//! Reads from the rules what each type means to a seat's avatar, so that a bot can play a game it has not read.

use serde::{Deserialize, Serialize};

use super::engine::{Id, World};
use super::rules::{Condition, Effect, Kind, Resource, Rule, Test, Verdict};

/// What touching a sprite would do now. Where rules differ, the later of these counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Touch {
    #[default]
    Nothing,
    Blocks,
    Rewards,
    Harms,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Hint {
    pub touch: Touch,
    /// Whether the avatar can shoot now, and a hit on it scores or removes something that harms.
    pub target: bool,
}

struct Reader<'a> {
    world: &'a World,
    seat: usize,
    avatar: Id,
    /// By type: whether the seat wins by removing its sprites.
    wanted: Vec<bool>,
}

/// A hint for each type.
pub fn for_seat(world: &World, seat: usize) -> Vec<Hint> {
    let rules = &*world.rules;
    let avatar = world.avatars[seat];
    let own = world[avatar].kind;
    let reader = Reader {
        world,
        seat,
        avatar,
        wanted: wanted(world, seat),
    };
    let shots = world.shots(seat);
    let mut hints = vec![Hint::default(); rules.types.len()];
    let mut shot_down = vec![false; rules.types.len()];
    for pair in &rules.pairs {
        for (mine, theirs, first) in [(pair.a, pair.b, true), (pair.b, pair.a, false)] {
            let touches = rules[mine].family.contains(own);
            let shoots = shots.iter().any(|&shot| rules[mine].family.contains(shot));
            for rule in pair
                .rules
                .iter()
                .map(|&rule| &rules[rule])
                .filter(|_| touches || shoots)
            {
                let kills = matches!(
                    (&rule.effect, first),
                    (Effect::KillBoth, _) | (Effect::Kill(_), false)
                );
                for &kind in &rules[theirs].family.kinds {
                    let hint = &mut hints[kind.index()];
                    if touches {
                        hint.touch = hint.touch.max(reader.touch(rule, kind, first));
                    }
                    hint.target |= shoots && reader.gain(rule) > 0;
                    shot_down[kind.index()] |= shoots && kills;
                }
            }
        }
    }
    for (hint, shot_down) in hints.iter_mut().zip(shot_down) {
        hint.target |= shot_down && hint.touch == Touch::Harms;
    }
    hints
}

fn wanted(world: &World, seat: usize) -> Vec<bool> {
    let rules = &world.rules;
    let mut wanted = vec![false; rules.types.len()];
    for termination in &rules.terminations {
        if let (Test::AtMost(counted) | Test::Exactly(counted), Verdict::Fixed(winners)) =
            (&termination.test, termination.verdict)
        {
            let kinds = counted.iter().flat_map(|&kind| &rules[kind].family.kinds);
            kinds.for_each(|kind| wanted[kind.index()] |= winners[seat]);
        }
    }
    wanted
}

impl Reader<'_> {
    /// The rule's score for this seat, less the rival's unless both get the same.
    fn gain(&self, rule: &Rule) -> i64 {
        let [own, rival] = [self.seat, 1 - self.seat].map(|seat| i64::from(rule.score[seat]));
        if own == rival || self.world.rules.seats == 1 {
            own
        } else {
            own - rival
        }
    }

    fn held(&self, resource: Resource) -> i32 {
        self.world.held(self.avatar, resource)
    }

    fn has_room(&self, resource: Resource, amount: i32) -> bool {
        self.held(resource).saturating_add(amount) <= self.world.rules.resources[resource.0].cap
    }

    /// Whether the avatar's resources rule a condition out.
    fn fails(&self, condition: Condition, first: bool) -> bool {
        match (condition, first) {
            (
                Condition::HasMore {
                    resource, limit, ..
                },
                true,
            )
            | (
                Condition::OtherHasMore {
                    resource, limit, ..
                },
                false,
            ) => self.held(resource) < limit,
            (Condition::HasLess { resource, limit }, true) => self.held(resource) > limit,
            _ => false,
        }
    }

    /// What one rule does when the avatar, as its `first` sprite or its second, meets one of the type `other`.
    fn touch(&self, rule: &Rule, other: Kind, first: bool) -> Touch {
        let plain = match (&rule.effect, first) {
            (Effect::Kill(it) | Effect::Spawn { condition: it, .. }, _)
                if self.fails(*it, first) =>
            {
                return Touch::Nothing;
            }
            (Effect::KillBoth, _) | (Effect::Kill(_) | Effect::Hurt { victim: None, .. }, true) => {
                return Touch::Harms;
            }
            (Effect::UndoAll { .. }, _) | (Effect::StepBack { .. } | Effect::WallStop, true) => {
                Touch::Blocks
            }
            (&Effect::ChangeResource { resource, by, .. }, true) => match by {
                ..0 => Touch::Harms,
                _ if self.has_room(resource, by) => Touch::Rewards,
                _ => return Touch::Nothing,
            },
            (Effect::Collect { .. }, false) => match self.world.rules[other].gives {
                Some((resource, _)) if self.has_room(resource, 1) => Touch::Rewards,
                Some(_) => return Touch::Nothing,
                None => Touch::Nothing,
            },
            (
                Effect::Heal {
                    kill_second: true, ..
                },
                true,
            ) => Touch::Rewards,
            (Effect::Transform { how, .. }, true) if how.kill_second => Touch::Rewards,
            (Effect::Kill(Condition::OtherHasMore { .. }), false) => Touch::Rewards,
            (Effect::Kill(_), false) if self.wanted[other.index()] => Touch::Rewards,
            _ => Touch::Nothing,
        };
        match self.gain(rule) {
            ..0 => Touch::Harms,
            0 => plain,
            1.. => Touch::Rewards,
        }
    }
}
