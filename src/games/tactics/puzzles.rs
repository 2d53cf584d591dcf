//! Edge-case positions for `botbout check`, built from the start of the scenario being played.

use super::battle::TacticsMatch;
use super::grid::GridCell;
use super::plan::{IDLE, MAX_MESSAGE_BYTES, TacticsMove};
use super::scenario::ScenarioRules;
use super::world::{Cast, Entity, EntityId, TeamColour};
use crate::games::Puzzle;

/// Red's first unit, which plans first.
const FIRST: EntityId = EntityId(0);

/// Changes the starting position, or returns `None` if the scenario cannot produce that case.
type Arrange = fn(&mut TacticsMatch) -> Option<()>;

const ALL: [(&str, Arrange); 8] = [
    ("the unit plays for blue, in the last round", last_round),
    ("each team is down to its last unit, with 1 HP", last_units),
    (
        "the unit is in the last row, and an enemy in the first",
        far_corners,
    ),
    (
        "a team-mate's message has quotes, a line break and accents",
        odd_message,
    ),
    ("the unit is under every effect at once", every_effect),
    ("the unit's actions are cooling down", cooling_down),
    ("the unit is still casting", casting),
    ("the unit shares its cell with another entity", shared_cell),
];

pub fn all(start: &TacticsMatch) -> Vec<Puzzle> {
    let puzzle = |(title, arrange): (&str, Arrange)| {
        let mut battle = start.clone();
        arrange(&mut battle)?;
        // A position in which the match is already over is of no use.
        battle.planner()?;
        Some(Puzzle {
            title: title.into(),
            position: Box::new(battle),
        })
    };
    ALL.into_iter().filter_map(puzzle).collect()
}

fn last_round(battle: &mut TacticsMatch) -> Option<()> {
    battle.world.round = battle.rules().round_limit;
    (battle.world.playing() == TeamColour::Blue).then_some(())
}

fn last_units(battle: &mut TacticsMatch) -> Option<()> {
    let (_, last_unit) = battle.world.units(TeamColour::Red).last()?;
    let last = last_unit.number;
    for entity in &mut battle.world.entities {
        if entity.team.is_some() {
            entity.hp = if entity.number == last { 1 } else { 0 };
        }
    }
    Some(())
}

fn far_corners(battle: &mut TacticsMatch) -> Option<()> {
    let grid = &battle.rules().grid;
    let is_free = |&cell: &GridCell| {
        grid.is_open(cell) && battle.world.living().all(|(_, other)| other.cell != cell)
    };
    let GridCell(bottom, _) = grid.bottom_right();
    let own = grid.cells().filter(is_free).last()?;
    let theirs = grid.cells().find(is_free)?;
    if own.0 != bottom || theirs.0 != 0 || own == theirs {
        return None;
    }

    let (enemy, _) = battle.world.units(TeamColour::Blue).next()?;
    battle.world[FIRST].cell = own;
    battle.world[enemy].cell = theirs;
    Some(())
}

fn odd_message(battle: &mut TacticsMatch) -> Option<()> {
    // The message needs a team-mate to read it.
    battle.world.units(TeamColour::Red).nth(1)?;
    let mut message = String::from("{\"cell\": [\\, \"you\"]}\n%s à gauche → ");
    message += &"x".repeat(MAX_MESSAGE_BYTES - message.len());
    let chosen = TacticsMove {
        plan: IDLE,
        message,
    };
    battle.commit(FIRST, chosen);
    Some(())
}

fn every_effect(battle: &mut TacticsMatch) -> Option<()> {
    let durations: Vec<u8> = battle
        .rules()
        .effects
        .iter()
        .map(|effect| effect.duration)
        .collect();
    battle.world[FIRST].effects[..durations.len()].copy_from_slice(&durations);
    (!durations.is_empty()).then_some(())
}

fn cooling_down(battle: &mut TacticsMatch) -> Option<()> {
    let rules = battle.rules();
    let mut unit = battle.world[FIRST];
    for &action in &rules.kind(unit.kind).actions {
        unit.cooldowns[action.0] = rules.action(action).cooldown;
    }
    if unit == battle.world[FIRST] {
        return None;
    }
    battle.world[FIRST] = unit;
    Some(())
}

/// A cast that `unit` could start now, if it has an action with a casting time.
fn possible_cast(rules: &ScenarioRules, unit: &Entity) -> Option<Cast> {
    let own = &rules.kind(unit.kind).actions;
    let id = *own.iter().find(|&&id| rules.action(id).casting_time > 0)?;
    let action = rules.action(id);
    let mut targets = action.offsets().map(|offset| unit.cell.shifted(offset));
    Some(Cast {
        action: id,
        at: targets.find(|&cell| rules.grid.is_open(cell))?,
        steps_left: action.casting_time,
    })
}

fn casting(battle: &mut TacticsMatch) -> Option<()> {
    let rules = battle.rules();
    let (id, cast) = battle
        .world
        .units(TeamColour::Red)
        .find_map(|(id, unit)| Some((id, possible_cast(rules, unit)?)))?;
    let cooldown = rules.action(cast.action).cooldown;

    battle.world[id].casting = Some(cast);
    battle.world[id].cooldowns[cast.action.0] = cast.steps_left + cooldown;
    while let Some(earlier) = battle.planner().filter(|&unit| unit != id) {
        battle.commit(earlier, TacticsMove::silent(IDLE));
    }
    Some(())
}

fn shared_cell(battle: &mut TacticsMatch) -> Option<()> {
    let (_, other) = battle
        .world
        .living()
        .find(|(_, other)| !other.conflicts_with(battle.rules(), &battle.world[FIRST]))?;
    battle.world[FIRST].cell = other.cell;
    Some(())
}
