//! The paper's battle, walked through every branch. Its rules are not those of the game `pets`.

use super::pool::{Ability, Body};
use crate::games::pets::few::Few;

/// A sure win. Every score is a whole number of these parts: a half for a draw, a third for each of six stings, and
/// on each side a half for one gift on buying and a half for one on fainting.
pub const WIN: u16 = 2 * 729 * 4 * 4;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(8))] // A unit then moves in one instruction.
pub struct Unit {
    pub body: Body,
    pub ability: Ability,
    /// An index into the pool; `None` for a zombie.
    pub kind: Option<u8>,
}

/// Front first.
pub type Line = Few<Unit, 3>;

impl Unit {
    fn is_alive(&self) -> bool {
        self.body.health > 0
    }

    pub fn gain(&mut self, gift: Body) {
        self.body = Body {
            attack: self.body.attack + gift.attack,
            health: self.body.health + gift.health,
        };
    }

    /// With the attack that it gets for joining `friends`.
    pub fn joining(mut self, friends: &[Self]) -> Self {
        for friend in friends.iter().filter(|friend| friend.is_alive()) {
            if let Ability::BoostNewcomers(attack) = friend.ability {
                self.body.attack += attack;
            }
        }
        self
    }

    /// Without all that makes no difference in a battle, so that units that fight alike are equal.
    pub fn in_battle(self) -> Self {
        let ability = if let Ability::GiveOnBuy(_) = self.ability {
            Ability::None
        } else {
            self.ability
        };
        Self {
            ability,
            kind: None,
            ..self
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Start,
    Sting,
    Attack,
    Gift,
    Summon,
}

/// What a walk makes of a battle: just its score, or the whole tree.
pub trait Fold: Sized {
    fn end(score: u16) -> Self;

    /// The same, preceded by `event`, which left `lines`.
    fn after(self, event: Event, lines: &[Line; 2]) -> Self;

    /// A choice between `count` equally likely branches.
    fn fork(count: usize, branch: impl Fn(usize) -> Self) -> Self;
}

/// The first side's score, in parts of [`WIN`].
impl Fold for u16 {
    fn end(score: u16) -> Self {
        score
    }

    fn after(self, _: Event, _: &[Line; 2]) -> Self {
        self
    }

    fn fork(count: usize, branch: impl Fn(usize) -> Self) -> Self {
        ((0..count).map(|nth| u32::from(branch(nth))).sum::<u32>() / count as u32) as u16
    }
}

pub fn walk<F: Fold>(lines: [Line; 2]) -> F {
    sting::<F>(lines, 0).after(Event::Start, &lines)
}

/// The stings of the six units from number `first` on. Nobody faints before the last, and the fallen can be hit again.
fn sting<F: Fold>(mut lines: [Line; 2], first: usize) -> F {
    let stinger = (first..6).find_map(|nth| match lines[nth / 3][nth % 3].ability {
        Ability::Sting(damage) => Some((nth, damage)),
        _ => None,
    });
    let Some((nth, damage)) = stinger else {
        return settle(&mut lines);
    };
    F::fork(3, |target| {
        let mut lines = lines;
        lines[1 - nth / 3][target].body.health -= damage;
        sting::<F>(lines, nth + 1).after(Event::Sting, &lines)
    })
}

/// Handles each side's faints from the back to the front, and then fights on.
fn settle<F: Fold>(lines: &mut [Line; 2]) -> F {
    for side in 0..2 {
        if let Some(place) = lines[side].iter().rposition(|unit| !unit.is_alive()) {
            return faint(lines, side, place);
        }
    }
    let [ours, theirs] = lines;
    match (ours.first_mut(), theirs.first_mut()) {
        (Some(ours), Some(theirs)) => {
            ours.body.health -= theirs.body.attack;
            theirs.body.health -= ours.body.attack;
            go_on(Event::Attack, lines)
        }
        (Some(_), None) => F::end(WIN),
        (None, None) => F::end(WIN / 2),
        (None, Some(_)) => F::end(0),
    }
}

#[inline(always)]
fn faint<F: Fold>(lines: &mut [Line; 2], side: usize, place: usize) -> F {
    let line = &mut lines[side];
    match line.remove(place).ability {
        Ability::SummonOnFaint(body) => {
            line.insert(
                0,
                Unit {
                    body,
                    ..Unit::default()
                }
                .joining(line),
            );
            go_on(Event::Summon, lines)
        }
        Ability::GiveOnFaint(gift) if line.iter().any(Unit::is_alive) => {
            F::fork(line.iter().filter(|unit| unit.is_alive()).count(), |nth| {
                let mut lines = *lines;
                lines[side]
                    .iter_mut()
                    .filter(|unit| unit.is_alive())
                    .nth(nth)
                    .into_iter()
                    .for_each(|it| it.gain(gift));
                go_on(Event::Gift, &mut lines)
            })
        }
        _ => settle(lines),
    }
}

#[inline(always)]
fn go_on<F: Fold>(event: Event, lines: &mut [Line; 2]) -> F {
    let now = *lines;
    settle::<F>(lines).after(event, &now)
}
