//! Describes events, actions and results in words, for the terminal and for captions.

use super::battle::{PlayedStep, TacticsMatch};
use super::grid::GridCell;
use super::plan::{UnitOrder, UnitPlan, WAIT};
use super::scenario::{ActionSpec, Affects, ScenarioRules};
use super::step::{ActionUse, SkipReason, StepEvent};
use super::world::{EntityId, MatchEnding, TeamColour};
use crate::text;

/// A team with its bot's name: "Night Owls (red)".
pub fn side(team: TeamColour, names: &[String]) -> String {
    names
        .get(team.seat().0)
        .map_or_else(|| team.to_string(), |name| format!("{name} ({team})"))
}

/// Describes an event. `who` names an entity, and `at` gives the words for the target cell. Returns
/// `None` for an event whose outcome has its own event, such as damage that removes an entity.
fn clause(
    rules: &ScenarioRules,
    played: &PlayedStep,
    event: StepEvent,
    who: impl Fn(EntityId) -> String,
    at: impl Fn(GridCell) -> String,
) -> Option<String> {
    let name = |action| &rules.action(action).name;
    Some(match event {
        StepEvent::Skipped(used, reason) => {
            let reason = skip_reason(reason);
            format!("{} skips {} ({reason})", who(used.actor), name(used.action))
        }
        StepEvent::Moved(used) => format!("{} moves to {}", who(used.actor), used.at),
        StepEvent::BeganCasting(used) => {
            let target = at(used.at);
            format!(
                "{} begins to cast {}{target}",
                who(used.actor),
                name(used.action)
            )
        }
        StepEvent::Landed(used) => {
            let target = at(used.at);
            format!("{} uses {}{target}", who(used.actor), name(used.action))
        }
        StepEvent::Touched { .. } => return None,
        StepEvent::HpChanged(id, ..0) if !played.after[id].is_alive() => return None,
        StepEvent::HpChanged(id, change @ ..0) => format!("{} loses {} HP", who(id), -change),
        StepEvent::HpChanged(id, change) => format!("{} gains {change} HP", who(id)),
        StepEvent::GainedEffect(id, effect) => {
            format!("{} gets {}", who(id), rules.effect(effect).name)
        }
        StepEvent::Removed(id) => format!("{} is removed", who(id)),
        StepEvent::Scored(team) => format!("{team} scores for the zone"),
    })
}

/// Every event of a step, for the terminal.
pub fn step(rules: &ScenarioRules, played: &PlayedStep) -> String {
    let who = |id: EntityId| played.after[id].id(rules);
    let at = |cell: GridCell| format!(" at {cell}");
    let clauses: Vec<String> = played
        .events
        .iter()
        .filter_map(|&event| clause(rules, played, event, who, at))
        .collect();
    if clauses.is_empty() {
        "nothing happens".into()
    } else {
        clauses.join("; ")
    }
}

/// A step's caption in the replay viewer. It omits cells, and names each entity by its label. Moves
/// are mentioned only if nothing else happened, and the changes of HP come last, as a list.
pub fn highlights(rules: &ScenarioRules, played: &PlayedStep, with_skips: bool) -> String {
    let who = |id: EntityId| short_name(rules, played, id);

    let mut clauses = Vec::new();
    let mut movers = Vec::new();
    let mut hp_changes = Vec::new();
    for &event in &played.events {
        match event {
            StepEvent::Moved(used) => movers.push(who(used.actor)),
            StepEvent::Skipped(..) if !with_skips => {}
            StepEvent::Landed(used) => clauses.push(landing(rules, played, used)),
            StepEvent::HpChanged(id, change) if played.after[id].is_alive() => {
                let sign = if change < 0 { '\u{2212}' } else { '+' };
                hp_changes.push(format!("{} {sign}{}", who(id), change.unsigned_abs()));
            }
            StepEvent::Removed(id) if played.after[id].team.is_some() => {
                clauses.push(format!("{} is knocked out", who(id)));
            }
            _ => {
                if let Some(clause) = clause(rules, played, event, who, |_| String::new()) {
                    clauses.push(clause);
                }
            }
        }
    }

    let mut sentences = Vec::new();
    if !clauses.is_empty() {
        sentences.push(text::capitalised(&clauses.join("; ")) + ".");
    }
    if !hp_changes.is_empty() {
        sentences.push(format!("HP: {}.", hp_changes.join(", ")));
    }
    match (&sentences[..], &movers[..]) {
        ([], []) => "Nothing happens.".into(),
        ([], [one]) => format!("{one} moves."),
        ([], _) => format!("{} move.", text::list(movers, 8)),
        _ => sentences.join(" "),
    }
}

/// "R1" for a unit, and "the crate" for an object.
fn short_name(rules: &ScenarioRules, played: &PlayedStep, id: EntityId) -> String {
    match &played.after[id] {
        unit if unit.team.is_some() => super::draw::label(rules, unit),
        object => format!("the {}", rules.kind(object.kind).name),
    }
}

/// Whom an action reached: "R1 hits B2 with kick".
fn landing(rules: &ScenarioRules, played: &PlayedStep, used: ActionUse) -> String {
    let mut receivers = Vec::new();
    for &event in &played.events {
        match event {
            StepEvent::Touched { actor, receiver } if actor == used.actor => {
                receivers.push(if receiver == actor {
                    "itself".into()
                } else {
                    short_name(rules, played, receiver)
                });
            }
            _ => {}
        }
    }

    let actor = short_name(rules, played, used.actor);
    let action = rules.action(used.action);
    let name = &action.name;
    let (whom, is) = match &receivers[..] {
        [] => return format!("{actor} misses with {name}"),
        [one] => (one.clone(), "is"),
        several => (text::list_with_and(several), "are"),
    };
    let is_unit = played.after[used.actor].team.is_some();
    match (is_unit, rules.is_harmful(action)) {
        (true, true) => format!("{actor} hits {whom} with {name}"),
        (true, false) => format!("{actor} uses {name} on {whom}"),
        // An object's name may be a plural, such as "the thorns", so it is not made the subject.
        (false, true) => format!("{whom} {is} hit by {actor}"),
        (false, false) => format!("{whom} {is} helped by {actor}"),
    }
}

pub fn skip_reason(reason: SkipReason) -> &'static str {
    match reason {
        SkipReason::Casting => "still casting",
        SkipReason::NotOwned => "not one of its actions",
        SkipReason::Cooldown => "not ready",
        SkipReason::OutOfRange => "out of range",
        SkipReason::Edge => "off the map",
        SkipReason::Rooted => "rooted",
        SkipReason::Wall => "a wall",
        SkipReason::Collision => "a collision",
        SkipReason::Swap => "units cannot swap",
        SkipReason::Occupied => "the cell is taken",
    }
}

/// A plan as a person would type it.
pub fn plan(rules: &ScenarioRules, plan: UnitPlan) -> String {
    let order = |order| match order {
        UnitOrder::Wait => WAIT.into(),
        UnitOrder::Act(action, offset) => {
            format!("{} {} {}", rules.action(action).name, offset.0, offset.1)
        }
    };
    plan.map(order).join(", ")
}

/// What an action does: "range 2-3, 1 damage".
pub fn action(rules: &ScenarioRules, action: &ActionSpec) -> String {
    let ActionSpec {
        min_range,
        max_range,
        area,
        damage,
        heal,
        cooldown,
        casting_time,
        ..
    } = *action;
    let range = if min_range == max_range {
        max_range.to_string()
    } else {
        format!("{min_range}-{max_range}")
    };
    let mut parts = vec![format!("range {range}")];
    let amounts = [
        ("area", area.into()),
        ("damage", damage),
        ("heal", heal),
        ("cooldown", cooldown.into()),
        ("casting", casting_time.into()),
    ];
    for (what, amount) in amounts {
        if amount > 0 {
            parts.push(format!("{what} {amount}"));
        }
    }
    for &effect in &action.effects {
        parts.push(rules.effect(effect).name.clone());
    }
    match action.affects {
        Affects::Everyone => {}
        Affects::Enemies => parts.push("enemies only".into()),
        Affects::Allies => parts.push("allies only".into()),
    }
    parts.join(", ")
}

/// Who won and why, once the match is over.
pub fn result(battle: &TacticsMatch, names: &[String]) -> Option<String> {
    let world = &battle.world;
    let winner = world.leader(battle.rules());
    let reason = match (battle.ending()?, winner) {
        (MatchEnding::Removal, Some(team)) => format!("{} has no unit left", team.rival()),
        (MatchEnding::Removal, None) => "neither team has a unit left".into(),
        (MatchEnding::Zone, _) => "it has held the zone".into(),
        (MatchEnding::RoundLimit, _) => {
            let first = winner.unwrap_or(TeamColour::Red);
            let rounds = text::count(battle.rules().round_limit.into(), "round");
            format!(
                "{} HP against {} after {rounds}",
                world.hp(first),
                world.hp(first.rival())
            )
        }
    };
    Some(match winner {
        Some(team) => format!("{} wins: {reason}.", side(team, names)),
        None => format!("A draw: {reason}."),
    })
}
