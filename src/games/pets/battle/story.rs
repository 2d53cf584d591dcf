//! A battle told blow by blow. The teller knows no rule: it compares the lines before and after each step.

use serde::Serialize;

use super::{BattleVariant, FightEnding, Line, Lineup, Listed, Step, watch};
use crate::chance::Rng;
use crate::games::pets::ability::{Stats, Trigger};

pub struct Story {
    /// From the line-up to the last thing that changed a pet.
    pub blows: Vec<Blow>,
    /// The lines at the end.
    pub last: [Vec<Listed>; 2],
    pub ending: FightEnding,
    pub used_chance: bool,
}

pub struct Blow {
    pub kind: BlowKind,
    pub caption: String,
    /// The ids of the pets that acted.
    pub actors: Vec<u16>,
    pub changes: Vec<Change>,
    /// The lines afterwards, with the pets that have fainted but are not swept away yet.
    pub lines: [Vec<Listed>; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BlowKind {
    Start,
    Attack,
    Ability,
    End,
}

/// What one step did to one pet.
pub struct Change {
    pub after: Listed,
    /// `None` for a pet that was summoned.
    pub before: Option<Stats>,
    side: usize,
}

/// Fights a battle and tells it, calling the sides by `names`.
pub fn tell(teams: &[Lineup; 2], reading: BattleVariant, rng: &Rng, names: [&str; 2]) -> Story {
    let mut blows = Vec::new();
    let mut last = [Vec::new(), Vec::new()];
    let mut dice = rng.clone();
    let ending = watch(teams, reading, &mut dice, |step, lines| {
        blows.extend(describe(step, &last, lines, names));
        last = lines.each_ref().map(|line| line.to_vec());
    });
    Story {
        blows,
        last,
        ending,
        used_chance: dice != *rng,
    }
}

fn describe(
    step: Step,
    before: &[Vec<Listed>; 2],
    after: &[Line; 2],
    names: [&str; 2],
) -> Option<Blow> {
    let pets = || {
        after
            .iter()
            .enumerate()
            .flat_map(|(side, line)| line.iter().map(move |listed| (side, listed)))
    };
    let called = |side: usize, listed: &Listed| format!("{}'s {}", names[side], listed.pet.species);
    let mut changes: Vec<Change> = pets()
        .map(|(side, &after)| {
            let before = before[side]
                .iter()
                .find(|earlier| earlier.id == after.id)
                .map(|earlier| earlier.pet.stats);
            Change {
                after,
                before,
                side,
            }
        })
        .filter(|change| change.before != Some(change.after.pet.stats))
        .collect();
    let (kind, actors, caption) = match step {
        Step::Sweep => return None,
        Step::Lineup => {
            changes.clear();
            (
                BlowKind::Start,
                Vec::new(),
                format!("{} defends against {}", names[0], names[1]),
            )
        }
        Step::Attack => {
            let fronts = [after[0].first()?, after[1].first()?];
            let [a, b] = [0, 1].map(|side| {
                let was = before[side]
                    .first()
                    .map_or(fronts[side].pet.stats, |listed| listed.pet.stats);
                format!(
                    "{} {was} → {}",
                    called(side, fronts[side]),
                    fronts[side].pet.stats
                )
            });
            (
                BlowKind::Attack,
                fronts.map(|front| front.id).into(),
                format!("Attack: {a}, {b}"),
            )
        }
        Step::Ability(_) | Step::HeldFood(_) if changes.is_empty() => return None,
        Step::Ability(id) | Step::HeldFood(id) => {
            let (own_side, actor) = pets().find(|(_, listed)| listed.id == id)?;
            let occasion = match actor.pet.food.filter(|_| step == Step::HeldFood(id)) {
                Some(food) => format!("held {food}"),
                None => occasion(actor.pet.species.card().trigger).into(),
            };
            let effect = |Change {
                              after,
                              before,
                              side,
                          }: &Change| {
                let who = if *side == own_side {
                    after.pet.species.to_string()
                } else {
                    called(*side, after)
                };
                match before {
                    Some(before) => format!("{who} {before} → {}", after.pet.stats),
                    None => format!("{who} {} appears", after.pet.stats),
                }
            };
            let effects: Vec<String> = changes.iter().map(effect).collect();
            (
                BlowKind::Ability,
                vec![id],
                format!(
                    "{} {occasion}: {}",
                    called(own_side, actor),
                    effects.join(", ")
                ),
            )
        }
    };
    Some(Blow {
        kind,
        caption,
        actors,
        changes,
        lines: after.each_ref().map(|line| line.to_vec()),
    })
}

fn occasion(trigger: Trigger) -> &'static str {
    match trigger {
        Trigger::BattleStart => "opens",
        Trigger::AfterAttack => "has attacked",
        Trigger::FriendAheadAttacks => "follows up",
        Trigger::KnockOut => "scores a knock-out",
        Trigger::FriendSummoned => "greets a friend",
        Trigger::Hurt => "is hurt",
        Trigger::Faint => "faints",
        _ => "acts",
    }
}
