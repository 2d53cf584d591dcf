//! The paper's battle, evaluated over every random branch. Its rules differ from those of the game
//! `pets`.

use super::pool::{PoolAbility, UnitStats};
use crate::games::pets::stack_vec::StackVec;

/// The score of a certain win, chosen so that every score is an integer.
///
/// A draw divides a score by 2, and each of up to six stings by 3. On each side, one gift on buying
/// and one gift on fainting each divide it by 2.
pub const WIN: u16 = 2 * 729 * 4 * 4;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(8))] // The alignment lets one instruction copy a unit.
pub struct PoolUnit {
    pub body: UnitStats,
    pub ability: PoolAbility,
    /// An index into the pool; `None` for a zombie.
    pub kind: Option<u8>,
}

/// One side's units, front first.
pub type UnitLine = StackVec<PoolUnit, 3>;

impl PoolUnit {
    fn is_alive(&self) -> bool {
        self.body.health > 0
    }

    pub fn gain(&mut self, gift: UnitStats) {
        self.body = UnitStats {
            attack: self.body.attack + gift.attack,
            health: self.body.health + gift.health,
        };
    }

    /// This unit, with the attack bonus that it gets for joining `friends`.
    pub fn joining(mut self, friends: &[Self]) -> Self {
        for friend in friends.iter().filter(|friend| friend.is_alive()) {
            if let PoolAbility::BoostNewcomers(attack) = friend.ability {
                self.body.attack += attack;
            }
        }
        self
    }

    /// This unit without the details that do not affect a battle, so that units that fight the same
    /// way compare equal.
    pub fn in_battle(self) -> Self {
        let ability = if let PoolAbility::GiveOnBuy(_) = self.ability {
            PoolAbility::None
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
pub enum UnitEvent {
    Start,
    Sting,
    Attack,
    Gift,
    Summon,
}

/// The result of evaluating a battle: either just its score, or the whole game tree.
pub trait BattleFold: Sized {
    fn end(score: u16) -> Self;

    /// This result, preceded by `event`. `lines` is the position just after that event.
    fn after(self, event: UnitEvent, lines: &[UnitLine; 2]) -> Self;

    /// A choice between `count` equally likely branches.
    fn fork(count: usize, branch: impl Fn(usize) -> Self) -> Self;
}

/// The first side's score, in parts of [`WIN`].
impl BattleFold for u16 {
    fn end(score: u16) -> Self {
        score
    }

    fn after(self, _: UnitEvent, _: &[UnitLine; 2]) -> Self {
        self
    }

    fn fork(count: usize, branch: impl Fn(usize) -> Self) -> Self {
        let total: u32 = (0..count).map(|nth| u32::from(branch(nth))).sum();
        (total / count as u32) as u16
    }
}

pub fn walk<F: BattleFold>(lines: [UnitLine; 2]) -> F {
    sting::<F>(lines, 0).after(UnitEvent::Start, &lines)
}

/// Plays the stings of the six units, starting with number `first`. No unit faints until all stings
/// are done, so a unit with no health left can be hit again.
fn sting<F: BattleFold>(mut lines: [UnitLine; 2], first: usize) -> F {
    let stinger = (first..6).find_map(|nth| match lines[nth / 3][nth % 3].ability {
        PoolAbility::Sting(damage) => Some((nth, damage)),
        _ => None,
    });
    let Some((nth, damage)) = stinger else {
        return settle(&mut lines);
    };
    F::fork(3, |target| {
        let mut lines = lines;
        lines[1 - nth / 3][target].body.health -= damage;
        sting::<F>(lines, nth + 1).after(UnitEvent::Sting, &lines)
    })
}

/// Handles each side's faints from the back to the front, and then fights on.
fn settle<F: BattleFold>(lines: &mut [UnitLine; 2]) -> F {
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
            continue_after(UnitEvent::Attack, lines)
        }
        (Some(_), None) => F::end(WIN),
        (None, None) => F::end(WIN / 2),
        (None, Some(_)) => F::end(0),
    }
}

#[inline(always)]
fn faint<F: BattleFold>(lines: &mut [UnitLine; 2], side: usize, place: usize) -> F {
    let line = &mut lines[side];
    match line.remove(place).ability {
        PoolAbility::SummonOnFaint(body) => {
            let zombie = PoolUnit {
                body,
                ..PoolUnit::default()
            };
            line.insert(0, zombie.joining(line));
            continue_after(UnitEvent::Summon, lines)
        }
        PoolAbility::GiveOnFaint(gift) if line.iter().any(PoolUnit::is_alive) => {
            F::fork(line.iter().filter(|unit| unit.is_alive()).count(), |nth| {
                let mut lines = *lines;
                let mut living = lines[side].iter_mut().filter(|unit| unit.is_alive());
                if let Some(recipient) = living.nth(nth) {
                    recipient.gain(gift);
                }
                continue_after(UnitEvent::Gift, &mut lines)
            })
        }
        _ => settle(lines),
    }
}

#[inline(always)]
fn continue_after<F: BattleFold>(event: UnitEvent, lines: &mut [UnitLine; 2]) -> F {
    let now = *lines;
    settle::<F>(lines).after(event, &now)
}
