//! Narrates a battle blow by blow. It knows no rules, and only compares the lines before and after
//! each step.

use serde::Serialize;

use super::{BattleVariant, FightEnding, FightLine, FightStep, LinePet, Lineup, watch};
use crate::chance::Rng;
use crate::games::pets::ability::{Stats, Trigger};

pub struct Story {
    /// From the line-up to the last thing that changed a pet.
    pub blows: Vec<Blow>,
    /// The lines at the end.
    pub last: [Vec<LinePet>; 2],
    pub ending: FightEnding,
    pub used_chance: bool,
}

pub struct Blow {
    pub kind: BlowKind,
    pub caption: String,
    /// The ids of the pets that acted.
    pub actors: Vec<u16>,
    pub changes: Vec<PetChange>,
    /// The lines afterwards, with the pets that have fainted but are not swept away yet.
    pub lines: [Vec<LinePet>; 2],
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
pub struct PetChange {
    pub after: LinePet,
    /// `None` for a pet that was summoned.
    pub before: Option<Stats>,
    side: usize,
}

/// Fights a battle and narrates it, calling the sides by `names`.
pub fn tell(teams: &[Lineup; 2], variant: BattleVariant, rng: &Rng, names: [&str; 2]) -> Story {
    let mut blows = Vec::new();
    let mut last = [Vec::new(), Vec::new()];
    let mut dice = rng.clone();
    let ending = watch(teams, variant, &mut dice, |step, lines| {
        if let Some(blow) = describe(step, &last, lines, names) {
            blows.push(blow);
        }
        last = lines.each_ref().map(|line| line.to_vec());
    });
    Story {
        blows,
        last,
        ending,
        used_chance: dice != *rng,
    }
}

/// The blow for one step, or `None` if there is nothing to tell.
fn describe(
    step: FightStep,
    before: &[Vec<LinePet>; 2],
    after: &[FightLine; 2],
    names: [&str; 2],
) -> Option<Blow> {
    let changes = changes(before, after);
    let blow = |kind, actors, caption, changes| Blow {
        kind,
        caption,
        actors,
        changes,
        lines: after.each_ref().map(|line| line.to_vec()),
    };
    match step {
        FightStep::Sweep => None,
        FightStep::Lineup => {
            let caption = format!("{} defends against {}", names[0], names[1]);
            Some(blow(BlowKind::Start, Vec::new(), caption, Vec::new()))
        }
        FightStep::Attack => {
            let fronts = [after[0].first()?, after[1].first()?];
            let [defender, challenger] = [0, 1].map(|side| {
                let front = fronts[side];
                let was = before[side].first().unwrap_or(front).pet.stats;
                format!(
                    "{} {was} → {}",
                    full_name(names[side], front),
                    front.pet.stats
                )
            });
            let actors = fronts.map(|front| front.id).into();
            let caption = format!("Attack: {defender}, {challenger}");
            Some(blow(BlowKind::Attack, actors, caption, changes))
        }
        FightStep::Ability(_) | FightStep::HeldFood(_) if changes.is_empty() => None,
        FightStep::Ability(id) | FightStep::HeldFood(id) => {
            let (side, actor) = pets(after).find(|(_, listed)| listed.id == id)?;
            let occasion = match (step, actor.pet.food) {
                (FightStep::HeldFood(_), Some(food)) => format!("held {food}"),
                _ => occasion(actor.pet.species.card().trigger).into(),
            };
            let effects = Vec::from_iter(changes.iter().map(|change| change.describe(side, names)));
            let who = full_name(names[side], actor);
            let caption = format!("{who} {occasion}: {}", effects.join(", "));
            Some(blow(BlowKind::Ability, vec![id], caption, changes))
        }
    }
}

/// Every pet in both lines, with its side.
fn pets(lines: &[FightLine; 2]) -> impl Iterator<Item = (usize, &LinePet)> {
    let sides = lines.iter().enumerate();
    sides.flat_map(|(side, line)| line.iter().map(move |listed| (side, listed)))
}

/// The pets that are new, or whose stats differ.
fn changes(before: &[Vec<LinePet>; 2], after: &[FightLine; 2]) -> Vec<PetChange> {
    let mut changes = Vec::new();
    for (side, &listed) in pets(after) {
        let earlier = before[side].iter().find(|earlier| earlier.id == listed.id);
        let earlier_stats = earlier.map(|earlier| earlier.pet.stats);
        if earlier_stats != Some(listed.pet.stats) {
            changes.push(PetChange {
                after: listed,
                before: earlier_stats,
                side,
            });
        }
    }
    changes
}

impl PetChange {
    /// The owner is named only for a pet that is not on `actor_side`.
    fn describe(&self, actor_side: usize, names: [&str; 2]) -> String {
        let pet = self.after.pet;
        let who = if self.side == actor_side {
            pet.species.to_string()
        } else {
            full_name(names[self.side], &self.after)
        };
        match self.before {
            Some(before) => format!("{who} {before} → {}", pet.stats),
            None => format!("{who} {} appears", pet.stats),
        }
    }
}

fn full_name(owner: &str, listed: &LinePet) -> String {
    format!("{owner}'s {}", listed.pet.species)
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
