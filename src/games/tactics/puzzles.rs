//! Awkward positions for `botbout check`, arranged from the start of whichever scenario is played.

use super::battle::Battle;
use super::grid::Cell;
use super::plan::{IDLE, MAX_MESSAGE_BYTES, Move};
use super::world::{Cast, EntityId, Team};
use crate::games::Puzzle;

/// Red's first unit, which is due at the start.
const FIRST: EntityId = EntityId(0);

/// Changes the opening position, or gives `None` if the scenario lacks what that takes.
type Arrange = fn(&mut Battle) -> Option<()>;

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

pub fn all(start: &Battle) -> Vec<Puzzle> {
    let puzzle = |(title, arrange): (&str, Arrange)| {
        let mut battle = start.clone();
        arrange(&mut battle).and(battle.planner())?;
        Some(Puzzle {
            title: title.into(),
            position: Box::new(battle),
        })
    };
    ALL.into_iter().filter_map(puzzle).collect()
}

fn last_round(battle: &mut Battle) -> Option<()> {
    battle.world.round = battle.rules().round_limit;
    (battle.world.playing() == Team::Blue).then_some(())
}

fn last_units(battle: &mut Battle) -> Option<()> {
    let last = battle.world.units(Team::Red).last()?.1.number;
    for unit in battle
        .world
        .entities
        .iter_mut()
        .filter(|entity| entity.team.is_some())
    {
        unit.hp = (unit.number == last).into();
    }
    Some(())
}

fn far_corners(battle: &mut Battle) -> Option<()> {
    let grid = &battle.rules().grid;
    let is_free = |&cell: &Cell| {
        grid.is_open(cell) && battle.world.living().all(|(_, other)| other.cell != cell)
    };
    let bottom = grid.bottom_right().0;
    let own = grid
        .cells()
        .filter(is_free)
        .last()
        .filter(|cell| cell.0 == bottom)?;
    let theirs = grid
        .cells()
        .find(is_free)
        .filter(|&cell| cell.0 == 0 && cell != own)?;
    let enemy = battle.world.units(Team::Blue).next()?.0;
    battle.world[FIRST].cell = own;
    battle.world[enemy].cell = theirs;
    Some(())
}

fn odd_message(battle: &mut Battle) -> Option<()> {
    battle.world.units(Team::Red).nth(1)?;
    let mut message = String::from("{\"cell\": [\\, \"you\"]}\n%s à gauche → ");
    message += &"x".repeat(MAX_MESSAGE_BYTES - message.len());
    battle.commit(
        FIRST,
        Move {
            plan: IDLE,
            message,
        },
    );
    Some(())
}

fn every_effect(battle: &mut Battle) -> Option<()> {
    let durations: Vec<u8> = battle
        .rules()
        .effects
        .iter()
        .map(|effect| effect.duration)
        .collect();
    battle.world[FIRST].effects[..durations.len()].copy_from_slice(&durations);
    (!durations.is_empty()).then_some(())
}

fn cooling_down(battle: &mut Battle) -> Option<()> {
    let rules = battle.rules();
    let mut unit = battle.world[FIRST];
    for &action in &rules.kind(unit.kind).actions {
        unit.cooldowns[action.0] = rules.action(action).cooldown;
    }
    (unit != battle.world[FIRST]).then(|| battle.world[FIRST] = unit)
}

fn casting(battle: &mut Battle) -> Option<()> {
    let rules = battle.rules();
    let (id, cast, cooldown) = battle.world.units(Team::Red).find_map(|(id, unit)| {
        let slow = *rules
            .kind(unit.kind)
            .actions
            .iter()
            .find(|&&action| rules.action(action).casting_time > 0)?;
        let action = rules.action(slow);
        let at = action
            .offsets()
            .map(|offset| unit.cell.shifted(offset))
            .find(|&cell| rules.grid.is_open(cell))?;
        Some((
            id,
            Cast {
                action: slow,
                at,
                steps_left: action.casting_time,
            },
            action.cooldown,
        ))
    })?;
    battle.world[id].casting = Some(cast);
    battle.world[id].cooldowns[cast.action.0] = cast.steps_left + cooldown;
    while let Some(earlier) = battle.planner().filter(|&unit| unit != id) {
        battle.commit(earlier, Move::silent(IDLE));
    }
    Some(())
}

fn shared_cell(battle: &mut Battle) -> Option<()> {
    let (_, other) = battle
        .world
        .living()
        .find(|(_, other)| !other.excludes(battle.rules(), &battle.world[FIRST]))?;
    battle.world[FIRST].cell = other.cell;
    Some(())
}
