//! Pictures for the replay viewer, whose painter knows no rule.
//!
//! A move that leaves units to plan gives one scene. The last move of a round gives a scene with all its plans,
//! and one for each step that was played. A seat sees its own plans only then. Of the other team's round it sees one
//! scene, with the result, and never a plan or a message.
//!
//! Every scene has every key. A cell is `[row, col]` from the top left; a team is `"red"`, `"blue"` or, for an
//! object, `null`. All text, and above all a message, is to be shown as text.
//!
//! | Key | Holds |
//! |---|---|
//! | `caption` | What just happened, and at the end who won |
//! | `map` | A string a row: `.` floor, `#` wall, `z` zone |
//! | `clock` | `round`, `round_limit`, the playing `team`, and `step`: 0 while planning, then 1 to 3 |
//! | `teams` | Red, then blue: `team`, the bot's `name`, `hp`, `max_hp`, and `points` of `points_to_win` (`null` without a zone) |
//! | `roster` | By id, each entity there ever was: `label` (`R1`, or an object's symbol), `kind`, `team`, `max_hp`, `blocking` |
//! | `entities` | Those on the map, to be painted in order: `id`, `cell`, `hp`, and if it has any, `effects` (`name`, `steps_left`). Two may share a cell |
//! | `plans` | Arrows for what is planned and yet to be played, drawn as if every move succeeds |
//! | `arrows` | Arrows for what this step did, and for each action that is still being cast |
//! | `changes` | What this step did to HP: `id`, `cell`, the signed `hp`, and whether that `removed` it |
//! | `messages` | Those of this round: `from`, `text` |
//!
//! An arrow has `id` (its emitter), `action`, `tone` (`move`, `harm` or `help`), `from`, `to`, and `status`:
//!
//! | `status` | Meaning | Further keys |
//! |---|---|---|
//! | `planned` | Not played yet | `step` |
//! | `done` | A move that was made, or an action that landed | `area`: the cells that it covered, unless it is a move |
//! | `casting` | It will land later | `area` |
//! | `collided` | A move that ran into a unit, an object, a wall or the edge | `reason`, in words |
//! | `skipped` | Any other action that could not be applied | `reason` |
//!
//! `to` is at most one cell off the map.

use std::collections::BTreeMap;

use serde::Serialize;

use super::battle::Battle;
use super::grid::{Cell, Offset};
use super::plan::{Order, Plan};
use super::scenario::Rules;
use super::state::{self, ActiveEffect};
use super::step::{Deed, Event, Obstacle};
use super::world::{Entity, EntityId, Team, World};
use super::{draw, narrate};
use crate::error::Result;
use crate::games::{Scene, Seat};

#[derive(Serialize)]
struct Picture<'a> {
    caption: String,
    map: Vec<String>,
    clock: Clock,
    teams: [Side<'a>; 2],
    roster: BTreeMap<String, Piece<'a>>,
    entities: Vec<Standing>,
    plans: Vec<Arrow<'a>>,
    arrows: Vec<Arrow<'a>>,
    changes: Vec<Change>,
    messages: Vec<Said<'a>>,
}

#[derive(Serialize)]
struct Clock {
    round: u16,
    round_limit: u16,
    team: Team,
    step: usize,
}

#[derive(Serialize)]
struct Side<'a> {
    team: Team,
    name: &'a str,
    hp: u32,
    max_hp: u32,
    points: u16,
    points_to_win: Option<u16>,
}

#[derive(Serialize)]
struct Piece<'a> {
    label: String,
    kind: &'a str,
    team: Option<Team>,
    max_hp: u16,
    blocking: bool,
}

#[derive(Serialize)]
struct Standing {
    id: String,
    cell: Cell,
    hp: u16,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    effects: Vec<ActiveEffect>,
}

#[derive(Serialize)]
struct Arrow<'a> {
    id: String,
    action: &'a str,
    tone: Tone,
    from: Cell,
    to: Cell,
    #[serde(flatten)]
    status: Status,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Tone {
    Move,
    Harm,
    Help,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum Status {
    Planned {
        step: usize,
    },
    Done {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        area: Vec<Cell>,
    },
    Casting {
        area: Vec<Cell>,
    },
    Collided {
        reason: &'static str,
    },
    Skipped {
        reason: &'static str,
    },
}

#[derive(Serialize)]
struct Change {
    id: String,
    cell: Cell,
    hp: i32,
    removed: bool,
}

#[derive(Serialize)]
struct Said<'a> {
    from: String,
    text: &'a str,
}

/// A point in a round: `world` after `step` of its steps, the last of which gave `events`.
struct Moment<'a> {
    start: &'a World,
    plans: &'a [(EntityId, Plan)],
    step: usize,
    world: &'a World,
    events: &'a [Event],
}

impl<'a> Moment<'a> {
    fn planning(world: &'a World, plans: &'a [(EntityId, Plan)]) -> Self {
        Self {
            start: world,
            plans,
            step: 0,
            world,
            events: &[],
        }
    }
}

pub fn of_last_move(battle: &Battle, viewer: Option<Seat>, names: &[String]) -> Result<Vec<Scene>> {
    let rules = battle.rules();
    let painter = Painter {
        battle,
        rules,
        viewer,
        names,
    };
    let Some(round) = battle.latest_round().filter(|_| battle.plans.is_empty()) else {
        let caption = match battle.plans.last() {
            Some(&(unit, _)) => format!("{} has planned.", draw::label(rules, &battle.world[unit])),
            None => format!("{} begins.", narrate::side(battle.world.playing(), names)),
        };
        let plans = if viewer.is_none() {
            battle.plans.as_slice()
        } else {
            &[]
        };
        return Ok(vec![
            painter.scene(&Moment::planning(&battle.world, plans), caption)?,
        ]);
    };
    let opening = Moment::planning(&round.before, &round.plans);
    let side = narrate::side(round.before.playing(), names);
    let ended = |caption: String| {
        narrate::result(battle, names)
            .map_or(caption.clone(), |result| format!("{caption} {result}"))
    };
    if let Some(last) = round
        .steps
        .last()
        .filter(|_| !round.before.playing().confides_in(viewer))
    {
        let mut hp: BTreeMap<EntityId, i32> = BTreeMap::new();
        for event in round.steps.iter().flat_map(|step| &step.events) {
            if let Event::HpChanged(id, change) = *event {
                *hp.entry(id).or_default() += change;
            }
        }
        let events = Vec::from_iter(
            hp.into_iter()
                .filter(|it| it.1 != 0)
                .map(|(id, change)| Event::HpChanged(id, change)),
        );
        let after = Moment {
            plans: &[],
            step: round.steps.len(),
            world: &last.after,
            events: &events,
            ..opening
        };
        return Ok(vec![painter.scene(
            &after,
            ended(format!("{side} has played round {}.", round.before.round)),
        )?]);
    }
    let caption = format!("{side} has planned round {}.", round.before.round);
    let mut scenes = vec![painter.scene(&opening, caption)?];
    for (played, step) in round.steps.iter().zip(1..) {
        let caption = narrate::highlights(rules, played, viewer.is_some());
        let caption = if step == round.steps.len() {
            ended(caption)
        } else {
            caption
        };
        scenes.push(painter.scene(
            &Moment {
                step,
                world: &played.after,
                events: &played.events,
                ..opening
            },
            caption,
        )?);
    }
    Ok(scenes)
}

struct Painter<'a> {
    battle: &'a Battle,
    rules: &'a Rules,
    viewer: Option<Seat>,
    names: &'a [String],
}

impl<'a> Painter<'a> {
    fn scene(&self, moment: &Moment<'_>, caption: String) -> Result<Scene> {
        let rules = self.rules;
        let world = moment.world;
        let round = moment.start.round;
        let said = self
            .battle
            .messages
            .iter()
            .filter(|it| it.round == round && it.team.confides_in(self.viewer));
        Scene::new(&Picture {
            caption,
            map: rules.grid.rows(),
            clock: Clock {
                round,
                round_limit: rules.round_limit,
                team: moment.start.playing(),
                step: moment.step,
            },
            teams: Team::BOTH.map(|team| self.side(world, team)),
            roster: world
                .entities
                .iter()
                .map(|entity| (entity.id(rules), self.piece(entity)))
                .collect(),
            entities: self.standing(world),
            plans: self.planned(moment),
            arrows: self.happening(moment),
            changes: self.changes(moment),
            messages: said
                .map(|it| Said {
                    from: world[it.from].id(rules),
                    text: &it.text,
                })
                .collect(),
        })
    }

    fn side(&self, world: &World, team: Team) -> Side<'a> {
        let units = world
            .entities
            .iter()
            .filter(|entity| entity.team == Some(team));
        Side {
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

    fn piece(&self, entity: &Entity) -> Piece<'a> {
        let kind = self.rules.kind(entity.kind);
        let label = draw::label(self.rules, entity);
        Piece {
            label,
            kind: &kind.name,
            team: entity.team,
            max_hp: kind.hp,
            blocking: kind.blocking,
        }
    }

    /// Objects come first, so that units are painted over them.
    fn standing(&self, world: &World) -> Vec<Standing> {
        let mut living: Vec<&Entity> = world.living().map(|(_, entity)| entity).collect();
        living.sort_by_key(|entity| entity.team.is_some());
        let standing = |it: &Entity| Standing {
            id: it.id(self.rules),
            cell: it.cell,
            hp: it.hp,
            effects: state::active_effects(self.rules, it),
        };
        living.into_iter().map(standing).collect()
    }

    fn planned(&self, moment: &Moment<'_>) -> Vec<Arrow<'a>> {
        let mut arrows = Vec::new();
        let over = moment.world.ending(self.rules).is_some();
        for &(emitter, plan) in moment
            .plans
            .iter()
            .filter(|(unit, _)| !over && moment.world[*unit].is_alive())
        {
            let mut from = moment.world[emitter].cell;
            for (order, step) in plan.into_iter().zip(1..).skip(moment.step) {
                let Order::Act(action, offset) = order else {
                    continue;
                };
                let at = from.shifted(offset);
                arrows.push(self.arrow(
                    Deed {
                        emitter,
                        action,
                        from,
                        at,
                    },
                    Status::Planned { step },
                ));
                if self.rules.action(action).moves && self.rules.grid.at(at).is_some() {
                    from = at;
                }
            }
        }
        arrows
    }

    fn happening(&self, moment: &Moment<'_>) -> Vec<Arrow<'a>> {
        use Obstacle::{Collision, Edge, Occupied, Swap, Wall};
        let played = moment.events.iter().filter_map(|event| match *event {
            Event::Moved(deed) => Some((deed, Status::Done { area: Vec::new() })),
            Event::Landed(deed) => Some((
                deed,
                Status::Done {
                    area: self.area(deed),
                },
            )),
            Event::Skipped(deed, why @ (Collision | Swap | Occupied | Wall | Edge))
                if self.rules.action(deed.action).moves =>
            {
                Some((
                    deed,
                    Status::Collided {
                        reason: narrate::obstacle(why),
                    },
                ))
            }
            Event::Skipped(deed, why) => Some((
                deed,
                Status::Skipped {
                    reason: narrate::obstacle(why),
                },
            )),
            _ => None,
        });
        let casting = moment.world.living().filter_map(|(emitter, entity)| {
            let deed = entity.casting.map(|cast| Deed {
                emitter,
                action: cast.action,
                from: entity.cell,
                at: cast.at,
            })?;
            Some((
                deed,
                Status::Casting {
                    area: self.area(deed),
                },
            ))
        });
        played
            .chain(casting)
            .map(|(deed, status)| self.arrow(deed, status))
            .collect()
    }

    fn area(&self, deed: Deed) -> Vec<Cell> {
        let cells = Offset::ring(0, self.rules.action(deed.action).area)
            .map(|offset| deed.at.shifted(offset));
        cells
            .filter(|&cell| self.rules.grid.is_open(cell))
            .collect()
    }

    fn arrow(&self, deed: Deed, status: Status) -> Arrow<'a> {
        let action = self.rules.action(deed.action);
        let tone = match (action.moves, self.rules.is_harmful(action)) {
            (true, _) => Tone::Move,
            (false, true) => Tone::Harm,
            (false, false) => Tone::Help,
        };
        let Cell(bottom, right) = self.rules.grid.bottom_right();
        let to = Cell(
            deed.at.0.clamp(-1, bottom + 1),
            deed.at.1.clamp(-1, right + 1),
        );
        Arrow {
            id: self.battle.world[deed.emitter].id(self.rules),
            action: &action.name,
            tone,
            from: deed.from,
            to,
            status,
        }
    }

    fn changes(&self, moment: &Moment<'_>) -> Vec<Change> {
        let change = |event: &Event| {
            let Event::HpChanged(id, hp) = *event else {
                return None;
            };
            let entity = &moment.world[id];
            Some(Change {
                id: entity.id(self.rules),
                cell: entity.cell,
                hp,
                removed: !entity.is_alive(),
            })
        };
        moment.events.iter().filter_map(change).collect()
    }
}
