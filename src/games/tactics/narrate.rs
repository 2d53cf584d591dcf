//! Events, actions and results in words, for the terminal and for captions.

use super::battle::{Battle, PlayedStep};
use super::plan::{Order, Plan, WAIT};
use super::scenario::{Action, Affects, Rules};
use super::step::{Deed, Event, Obstacle};
use super::world::{Ending, Team};
use crate::text;

/// A team with its bot's name: "Night Owls (red)".
pub fn side(team: Team, names: &[String]) -> String {
    names
        .get(team.seat().0)
        .map_or_else(|| team.to_string(), |name| format!("{name} ({team})"))
}

pub fn step(rules: &Rules, played: &PlayedStep) -> String {
    let who = |id| played.after[id].id(rules);
    let name = |deed: Deed| &rules.action(deed.action).name;
    let clause = |event: &Event| match *event {
        Event::Skipped(deed, why) => format!(
            "{} skips {} ({})",
            who(deed.emitter),
            name(deed),
            obstacle(why)
        ),
        Event::Moved(deed) => format!("{} moves to {}", who(deed.emitter), deed.at),
        Event::BeganCasting(deed) => format!(
            "{} begins to cast {} at {}",
            who(deed.emitter),
            name(deed),
            deed.at
        ),
        Event::Landed(deed) => format!("{} uses {} at {}", who(deed.emitter), name(deed), deed.at),
        Event::HpChanged(id, ..0) if !played.after[id].is_alive() => String::new(),
        Event::HpChanged(id, change @ ..0) => format!("{} loses {} HP", who(id), -change),
        Event::HpChanged(id, change) => format!("{} gains {change} HP", who(id)),
        Event::GainedEffect(id, effect) => {
            format!("{} gets {}", who(id), rules.effect(effect).name)
        }
        Event::Removed(id) => format!("{} is removed", who(id)),
        Event::Scored(team) => format!("{team} scores for the zone"),
    };
    let clauses: Vec<String> = played
        .events
        .iter()
        .map(clause)
        .filter(|clause| !clause.is_empty())
        .collect();
    if clauses.is_empty() {
        "nothing happens".into()
    } else {
        clauses.join("; ")
    }
}

/// A step for an audience: no cells, and each piece under the name that the picture gives it.
pub fn highlights(rules: &Rules, played: &PlayedStep, with_skips: bool) -> String {
    let who = |id| match &played.after[id] {
        unit if unit.team.is_some() => super::draw::label(rules, unit),
        object => format!("the {}", rules.kind(object.kind).name),
    };
    let name = |deed: Deed| &rules.action(deed.action).name;
    let clause = |event: &Event| match *event {
        Event::Skipped(deed, why) => with_skips.then(|| {
            format!(
                "{} skips {} ({})",
                who(deed.emitter),
                name(deed),
                obstacle(why)
            )
        }),
        Event::Moved(_) => None,
        Event::BeganCasting(deed) => Some(format!(
            "{} begins to cast {}",
            who(deed.emitter),
            name(deed)
        )),
        Event::Landed(deed) => Some(format!("{} uses {}", who(deed.emitter), name(deed))),
        Event::HpChanged(id, change @ ..0) => played.after[id]
            .is_alive()
            .then(|| format!("{} loses {} HP", who(id), -change)),
        Event::HpChanged(id, change) => Some(format!("{} gains {change} HP", who(id))),
        Event::GainedEffect(id, effect) => {
            Some(format!("{} gets {}", who(id), rules.effect(effect).name))
        }
        Event::Removed(id) => Some(format!("{} is removed", who(id))),
        Event::Scored(team) => Some(format!("{team} scores for the zone")),
    };
    let clauses = Vec::from_iter(played.events.iter().filter_map(clause));
    let movers = Vec::from_iter(played.events.iter().filter_map(|it| {
        if let Event::Moved(deed) = it {
            Some(who(deed.emitter))
        } else {
            None
        }
    }));
    match (&clauses[..], &movers[..]) {
        ([], []) => "Nothing happens.".into(),
        ([], [one]) => format!("{one} moves."),
        ([], _) => format!("{} move.", text::list(movers, 8)),
        _ => text::capitalised(&clauses.join("; ")) + ".",
    }
}

pub fn obstacle(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Casting => "still casting",
        Obstacle::NotOwned => "not one of its actions",
        Obstacle::Cooldown => "not ready",
        Obstacle::OutOfRange => "out of range",
        Obstacle::Edge => "off the map",
        Obstacle::Rooted => "rooted",
        Obstacle::Wall => "a wall",
        Obstacle::Collision => "a collision",
        Obstacle::Swap => "units cannot swap",
        Obstacle::Occupied => "the cell is taken",
    }
}

/// A plan as a person would type it.
pub fn plan(rules: &Rules, plan: Plan) -> String {
    let order = |order| match order {
        Order::Wait => WAIT.into(),
        Order::Act(action, offset) => {
            format!("{} {} {}", rules.action(action).name, offset.0, offset.1)
        }
    };
    plan.map(order).join(", ")
}

/// What an action does: "range 2-3, 1 damage".
pub fn action(rules: &Rules, action: &Action) -> String {
    let Action {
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
    parts.extend(
        amounts
            .iter()
            .filter(|(_, amount)| *amount > 0)
            .map(|(what, amount)| format!("{what} {amount}")),
    );
    parts.extend(
        action
            .effects
            .iter()
            .map(|&effect| rules.effect(effect).name.clone()),
    );
    parts.extend(match action.affects {
        Affects::Everyone => None,
        Affects::Enemies => Some("enemies only".into()),
        Affects::Allies => Some("allies only".into()),
    });
    parts.join(", ")
}

/// Who won and why, once the match is over.
pub fn result(battle: &Battle, names: &[String]) -> Option<String> {
    let world = &battle.world;
    let winner = world.leader(battle.rules());
    let reason = match (battle.ending()?, winner) {
        (Ending::Removal, Some(team)) => format!("{} has no unit left", team.rival()),
        (Ending::Removal, None) => "neither team has a unit left".into(),
        (Ending::Zone, _) => "it has held the zone".into(),
        (Ending::RoundLimit, _) => {
            let first = winner.unwrap_or(Team::Red);
            let rounds = text::count(battle.rules().round_limit.into(), "round");
            format!(
                "{} HP against {} after {rounds}",
                world.hp(first),
                world.hp(first.rival())
            )
        }
    };
    Some(winner.map_or_else(
        || format!("A draw: {reason}."),
        |team| format!("{} wins: {reason}.", side(team, names)),
    ))
}
