//! Scenes for the replay viewer, which draws them without knowing any rules.
//!
//! A move that leaves other units still to plan gives one scene. The last move of a round gives a
//! scene with all the plans, and then one for each step. A seat sees its own team's plans only at
//! that point. It sees the other team's round as a single scene with the result, and never sees
//! that team's plans or messages.
//!
//! Every scene has every key. A cell is `[row, col]` from the top left. A team is `"red"` or
//! `"blue"`, or `null` for an object. All text, especially messages, must be displayed as plain
//! text.
//!
//! | Key | Holds |
//! |---|---|
//! | `caption` | What just happened, and at the end who won |
//! | `map` | One string per row: `.` floor, `#` wall, `z` zone |
//! | `clock` | `round`, `round_limit`, the playing `team`, and `step` (0 while planning) |
//! | `teams` | Red, then blue: `team`, bot `name`, `hp`, `max_hp`, `points`, `points_to_win` |
//! | `roster` | Every entity, even removed, by id: `label`, `kind`, `team`, `max_hp`, `blocking` |
//! | `entities` | The entities on the map, in drawing order: `id`, `cell`, `hp`, `effects` |
//! | `plans` | Arrows for the orders not yet played, drawn as if every move succeeds |
//! | `arrows` | Arrows for what this step did, and for each action that is still being cast |
//! | `changes` | This step's HP changes: `id`, `cell`, the signed `hp`, and `removed` |
//! | `messages` | This round's messages: `from`, `text` |
//!
//! `step` is 1 to 3 during a round, and `points_to_win` is `null` without a zone. A `label` is like
//! `R1` for a unit, and is an object's symbol otherwise. `effects` lists each `name` and
//! `steps_left`, and is omitted if empty. Two entities may share a cell.
//!
//! An arrow has `id` (the acting entity), `action`, `tone` (`move`, `harm` or `help`), `from`, `to`
//! and `status`:
//!
//! | `status` | Meaning | Further keys |
//! |---|---|---|
//! | `planned` | Not played yet | `step` |
//! | `done` | A completed move, or an action that landed | `area` (its cells), except for a move |
//! | `casting` | It will land later | `area` |
//! | `collided` | A move that ran into a unit, an object, a wall or the edge | `reason`, in words |
//! | `skipped` | Any other action that could not be applied | `reason` |
//!
//! `to` is at most one cell off the map.

use std::collections::BTreeMap;

use serde::Serialize;

use super::battle::{PlayedRound, TacticsMatch};
use super::grid::{GridCell, Offset};
use super::plan::{UnitOrder, UnitPlan};
use super::scenario::ScenarioRules;
use super::state::{self, ActiveEffect};
use super::step::{ActionUse, SkipReason, StepEvent};
use super::world::{Battlefield, Entity, EntityId, TeamColour};
use super::{draw, narrate};
use crate::error::Result;
use crate::games::{Scene, Seat};

#[derive(Serialize)]
struct TacticsScene<'a> {
    caption: String,
    map: Vec<String>,
    clock: RoundClock,
    teams: [TeamSummary<'a>; 2],
    roster: BTreeMap<String, RosterEntry<'a>>,
    entities: Vec<EntityOnMap>,
    plans: Vec<Arrow<'a>>,
    arrows: Vec<Arrow<'a>>,
    changes: Vec<HpChange>,
    messages: Vec<ShownMessage<'a>>,
}

#[derive(Serialize)]
struct RoundClock {
    round: u16,
    round_limit: u16,
    team: TeamColour,
    step: usize,
}

#[derive(Serialize)]
struct TeamSummary<'a> {
    team: TeamColour,
    name: &'a str,
    hp: u32,
    max_hp: u32,
    points: u16,
    points_to_win: Option<u16>,
}

#[derive(Serialize)]
struct RosterEntry<'a> {
    label: String,
    kind: &'a str,
    team: Option<TeamColour>,
    max_hp: u16,
    blocking: bool,
}

#[derive(Serialize)]
struct EntityOnMap {
    id: String,
    cell: GridCell,
    hp: u16,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    effects: Vec<ActiveEffect>,
}

#[derive(Serialize)]
struct Arrow<'a> {
    id: String,
    action: &'a str,
    tone: ArrowTone,
    from: GridCell,
    to: GridCell,
    #[serde(flatten)]
    status: ArrowStatus,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum ArrowTone {
    Move,
    Harm,
    Help,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum ArrowStatus {
    Planned {
        step: usize,
    },
    Done {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        area: Vec<GridCell>,
    },
    Casting {
        area: Vec<GridCell>,
    },
    Collided {
        reason: &'static str,
    },
    Skipped {
        reason: &'static str,
    },
}

#[derive(Serialize)]
struct HpChange {
    id: String,
    cell: GridCell,
    hp: i32,
    removed: bool,
}

#[derive(Serialize)]
struct ShownMessage<'a> {
    from: String,
    text: &'a str,
}

/// A point in a round: the `world` after `step` steps, and the `events` of the last of them.
struct RoundMoment<'a> {
    start: &'a Battlefield,
    plans: &'a [(EntityId, UnitPlan)],
    step: usize,
    world: &'a Battlefield,
    events: &'a [StepEvent],
    /// Whether to show the messages that remain from earlier rounds.
    with_older_messages: bool,
}

impl<'a> RoundMoment<'a> {
    fn planning(world: &'a Battlefield, plans: &'a [(EntityId, UnitPlan)]) -> Self {
        Self {
            start: world,
            plans,
            step: 0,
            world,
            events: &[],
            with_older_messages: false,
        }
    }
}

/// The scenes that show the last move to `viewer`.
pub fn of_last_move(
    battle: &TacticsMatch,
    viewer: Option<Seat>,
    names: &[String],
) -> Result<Vec<Scene>> {
    let builder = SceneBuilder {
        battle,
        rules: battle.rules(),
        viewer,
        names,
    };
    match battle.latest_round() {
        Some(round) if battle.plans.is_empty() => {
            if round.before.playing().is_visible_to(viewer) {
                builder.round_in_full(round)
            } else {
                builder.round_result(round)
            }
        }
        _ => Ok(vec![builder.planning()?]),
    }
}

/// The scene that a unit of the playing team is given, with every message in its state.
pub fn of_due_turn(battle: &TacticsMatch, names: &[String]) -> Result<Scene> {
    let builder = SceneBuilder {
        battle,
        rules: battle.rules(),
        viewer: Some(battle.world.playing().seat()),
        names,
    };
    let moment = RoundMoment {
        with_older_messages: true,
        ..RoundMoment::planning(&battle.world, &[])
    };
    builder.scene(&moment, String::new())
}

struct SceneBuilder<'a> {
    battle: &'a TacticsMatch,
    rules: &'a ScenarioRules,
    viewer: Option<Seat>,
    names: &'a [String],
}

impl<'a> SceneBuilder<'a> {
    /// The scene at the start of the match, or while a team is still planning.
    fn planning(&self) -> Result<Scene> {
        let world = &self.battle.world;
        let caption = match self.battle.plans.last() {
            Some(&(unit, _)) => format!("{} has planned.", draw::label(self.rules, &world[unit])),
            None => format!("{} begins.", narrate::side(world.playing(), self.names)),
        };
        let visible_plans = if self.viewer.is_none() {
            self.battle.plans.as_slice()
        } else {
            &[]
        };
        self.scene(&RoundMoment::planning(world, visible_plans), caption)
    }

    /// A scene with the round's plans, and one for each of its steps.
    fn round_in_full(&self, round: &PlayedRound) -> Result<Vec<Scene>> {
        let opening = RoundMoment::planning(&round.before, &round.plans);
        let side = narrate::side(round.before.playing(), self.names);
        let caption = format!("{side} has planned round {}.", round.before.round);
        let mut scenes = vec![self.scene(&opening, caption)?];

        for (played, step) in round.steps.iter().zip(1..) {
            let mut caption = narrate::highlights(self.rules, played, self.viewer.is_some());
            if step == round.steps.len() {
                caption = self.with_result(caption);
            }
            let moment = RoundMoment {
                step,
                world: &played.after,
                events: &played.events,
                ..opening
            };
            scenes.push(self.scene(&moment, caption)?);
        }
        Ok(scenes)
    }

    /// A single scene with the end of the other team's round, and its net HP changes.
    fn round_result(&self, round: &PlayedRound) -> Result<Vec<Scene>> {
        let mut totals: BTreeMap<EntityId, i32> = BTreeMap::new();
        for event in round.steps.iter().flat_map(|step| &step.events) {
            if let StepEvent::HpChanged(id, change) = *event {
                *totals.entry(id).or_default() += change;
            }
        }
        totals.retain(|_, change| *change != 0);
        let events: Vec<StepEvent> = totals
            .into_iter()
            .map(|(id, change)| StepEvent::HpChanged(id, change))
            .collect();

        let end = RoundMoment {
            start: &round.before,
            plans: &[],
            step: round.steps.len(),
            world: round.steps.last().map_or(&round.before, |last| &last.after),
            events: &events,
            with_older_messages: false,
        };
        let side = narrate::side(round.before.playing(), self.names);
        let caption = format!("{side} has played round {}.", round.before.round);
        Ok(vec![self.scene(&end, self.with_result(caption))?])
    }

    /// Appends the result to a caption, if the match is over.
    fn with_result(&self, caption: String) -> String {
        match narrate::result(self.battle, self.names) {
            Some(result) => format!("{caption} {result}"),
            None => caption,
        }
    }

    fn scene(&self, moment: &RoundMoment<'_>, caption: String) -> Result<Scene> {
        let rules = self.rules;
        let world = moment.world;
        let round = moment.start.round;
        let messages = self
            .battle
            .messages
            .iter()
            .filter(|message| message.round == round || moment.with_older_messages)
            .filter(|message| message.team.is_visible_to(self.viewer))
            .map(|message| ShownMessage {
                from: world[message.from].id(rules),
                text: &message.text,
            });
        Scene::new(&TacticsScene {
            caption,
            map: rules.grid.rows(),
            clock: RoundClock {
                round,
                round_limit: rules.round_limit,
                team: moment.start.playing(),
                step: moment.step,
            },
            teams: TeamColour::BOTH.map(|team| self.team_summary(world, team)),
            roster: world
                .entities
                .iter()
                .map(|entity| (entity.id(rules), self.roster_entry(entity)))
                .collect(),
            entities: self.entities(world),
            plans: self.planned_arrows(moment),
            arrows: self.step_arrows(moment),
            changes: self.changes(moment),
            messages: messages.collect(),
        })
    }

    fn team_summary(&self, world: &Battlefield, team: TeamColour) -> TeamSummary<'a> {
        let units = world
            .entities
            .iter()
            .filter(|entity| entity.team == Some(team));
        TeamSummary {
            team,
            name: self.names.get(team.seat().0).map_or("", String::as_str),
            hp: world.hp(team),
            max_hp: units
                .map(|unit| u32::from(self.rules.kind(unit.kind).hp))
                .sum(),
            points: world.points[team as usize],
            points_to_win: self.rules.zone_points,
        }
    }

    fn roster_entry(&self, entity: &Entity) -> RosterEntry<'a> {
        let kind = self.rules.kind(entity.kind);
        let label = draw::label(self.rules, entity);
        RosterEntry {
            label,
            kind: &kind.name,
            team: entity.team,
            max_hp: kind.hp,
            blocking: kind.blocking,
        }
    }

    /// Objects come first, so that units are painted over them.
    fn entities(&self, world: &Battlefield) -> Vec<EntityOnMap> {
        let mut living: Vec<&Entity> = world.living().map(|(_, entity)| entity).collect();
        living.sort_by_key(|entity| entity.team.is_some());
        let on_map = |entity: &Entity| EntityOnMap {
            id: entity.id(self.rules),
            cell: entity.cell,
            hp: entity.hp,
            effects: state::active_effects(self.rules, entity),
        };
        living.into_iter().map(on_map).collect()
    }

    /// Arrows for the orders that have not been played yet.
    fn planned_arrows(&self, moment: &RoundMoment<'_>) -> Vec<Arrow<'a>> {
        if moment.world.ending(self.rules).is_some() {
            return Vec::new();
        }
        let mut arrows = Vec::new();
        for &(actor, plan) in moment.plans {
            if !moment.world[actor].is_alive() {
                continue;
            }
            let mut from = moment.world[actor].cell;
            for (order, step) in plan.into_iter().zip(1..).skip(moment.step) {
                let UnitOrder::Act(action, offset) = order else {
                    continue;
                };
                let at = from.shifted(offset);
                let used = ActionUse {
                    actor,
                    action,
                    from,
                    at,
                };
                arrows.push(self.arrow(used, ArrowStatus::Planned { step }));
                if self.rules.action(action).moves && self.rules.grid.at(at).is_some() {
                    from = at;
                }
            }
        }
        arrows
    }

    /// Arrows for what the last step did, and for the actions that are still being cast.
    fn step_arrows(&self, moment: &RoundMoment<'_>) -> Vec<Arrow<'a>> {
        let mut arrows: Vec<_> = moment
            .events
            .iter()
            .filter_map(|&event| self.event_arrow(event))
            .collect();
        for (actor, entity) in moment.world.living() {
            let Some(cast) = entity.casting else {
                continue;
            };
            let used = ActionUse {
                actor,
                action: cast.action,
                from: entity.cell,
                at: cast.at,
            };
            let area = self.area(used);
            arrows.push(self.arrow(used, ArrowStatus::Casting { area }));
        }
        arrows
    }

    fn event_arrow(&self, event: StepEvent) -> Option<Arrow<'a>> {
        use SkipReason::{Collision, Edge, Occupied, Swap, Wall};

        match event {
            StepEvent::Moved(used) => {
                Some(self.arrow(used, ArrowStatus::Done { area: Vec::new() }))
            }
            StepEvent::Landed(used) => {
                let area = self.area(used);
                Some(self.arrow(used, ArrowStatus::Done { area }))
            }
            StepEvent::Skipped(used, why) => {
                let reason = narrate::skip_reason(why);
                let is_blocked = matches!(why, Collision | Swap | Occupied | Wall | Edge);
                let status = if is_blocked && self.rules.action(used.action).moves {
                    ArrowStatus::Collided { reason }
                } else {
                    ArrowStatus::Skipped { reason }
                };
                Some(self.arrow(used, status))
            }
            _ => None,
        }
    }

    fn area(&self, used: ActionUse) -> Vec<GridCell> {
        let cells = Offset::ring(0, self.rules.action(used.action).area)
            .map(|offset| used.at.shifted(offset));
        cells
            .filter(|&cell| self.rules.grid.is_open(cell))
            .collect()
    }

    fn arrow(&self, used: ActionUse, status: ArrowStatus) -> Arrow<'a> {
        let action = self.rules.action(used.action);
        let tone = match (action.moves, self.rules.is_harmful(action)) {
            (true, _) => ArrowTone::Move,
            (false, true) => ArrowTone::Harm,
            (false, false) => ArrowTone::Help,
        };
        let GridCell(bottom, right) = self.rules.grid.bottom_right();
        let to = GridCell(
            used.at.0.clamp(-1, bottom + 1),
            used.at.1.clamp(-1, right + 1),
        );
        Arrow {
            id: self.battle.world[used.actor].id(self.rules),
            action: &action.name,
            tone,
            from: used.from,
            to,
            status,
        }
    }

    fn changes(&self, moment: &RoundMoment<'_>) -> Vec<HpChange> {
        let change = |event: &StepEvent| {
            let StepEvent::HpChanged(id, hp) = *event else {
                return None;
            };
            let entity = &moment.world[id];
            Some(HpChange {
                id: entity.id(self.rules),
                cell: entity.cell,
                hp,
                removed: !entity.is_alive(),
            })
        };
        moment.events.iter().filter_map(change).collect()
    }
}
