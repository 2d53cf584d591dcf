//! The champion's evaluation of a position at the end of its round, allowing for the enemy's reply.
//!
//! Enemies do not move during our round, so their threats are computed once per turn. Values are in
//! HP.

use std::cmp::Ordering;

use super::analysis::{walking_distances, zone_cells};
use crate::chance::Rng;
use crate::games::tactics::grid::GridCell;
use crate::games::tactics::scenario::{ActionId, ActionSpec, Affects, MAX_UNITS, ScenarioRules};
use crate::games::tactics::world::{Battlefield, Entity, EntityId, STEPS, TeamColour};

// These weights are multiples of an average unit's full HP.
const VICTORY: f32 = 1000.0;
/// The value of a unit being alive.
const LIFE: f32 = 0.6;
/// The cost of each step for which a unit is rooted.
const ROOT: f32 = 0.02;
const STEP_TO_ENEMY: f32 = 0.004;
const STEP_TO_ZONE: f32 = 0.03;
const ZONE_LEAD: f32 = 0.6;

/// The weight of the enemy's best reply. It is below 1, because we can then reply to that.
const CAUTION: f32 = 0.7;

pub struct Evaluator<'a> {
    rules: &'a ScenarioRules,
    team: TeamColour,
    /// The HP of an average unit.
    scale: f32,
    caution: f32,
    enemies: Vec<EnemyTables>,
    /// For each cell, the HP that objects take from a unit that ends its round there.
    hazards: Vec<f32>,
    to_zone: Option<Vec<u32>>,
}

/// What one enemy can do, as tables with an entry for each cell.
struct EnemyTables {
    id: EntityId,
    distances: Vec<u32>,
    /// The most damage that it can deal in its next round to a unit in that cell.
    threats: Vec<f32>,
}

/// The result of the enemy attacking one of our units.
struct Assault {
    /// The value that we lose.
    loss: f32,
    /// The enemies that are still free to attack another unit.
    unused: [bool; MAX_UNITS],
}

impl<'a> Evaluator<'a> {
    pub fn new(rules: &'a ScenarioRules, world: &Battlefield, rng: &mut Rng) -> Self {
        let team = world.playing();
        let full_hp: Vec<f32> = world
            .living()
            .filter(|(_, entity)| entity.team.is_some())
            .map(|(_, unit)| rules.kind(unit.kind).hp.into())
            .collect();
        let enemies = world.units(team.rival()).map(|(id, enemy)| EnemyTables {
            id,
            distances: walking_distances(rules, world, &[enemy.cell]),
            threats: threats(rules, world, enemy),
        });

        let mut hazards = vec![0.0; rules.grid.cells().count()];
        for object in world.objects() {
            if rules.kind(object.kind).actions.is_empty() {
                continue;
            }
            for (hazard, threat) in hazards.iter_mut().zip(threats(rules, world, object)) {
                *hazard += threat;
            }
        }

        Self {
            rules,
            team,
            scale: full_hp.iter().sum::<f32>() / full_hp.len() as f32,
            caution: caution(rules, world, rng),
            enemies: enemies.collect(),
            hazards,
            to_zone: rules
                .zone_points
                .map(|_| walking_distances(rules, world, &zone_cells(rules))),
        }
    }

    pub fn worth(&self, world: &Battlefield) -> f32 {
        let material = self.material(world, self.team) - self.material(world, self.team.rival());
        if world.ending(self.rules).is_some() {
            let sign = match world.leader(self.rules) {
                Some(leader) if leader == self.team => 1.0,
                Some(_) => -1.0,
                None => 0.0,
            };
            return sign * VICTORY * self.scale + material;
        }
        material - self.caution * self.reply(world) + self.scale * self.placement(world)
    }

    /// The value of a team's units, counting their active effects as already applied.
    fn material(&self, world: &Battlefield, team: TeamColour) -> f32 {
        let worth = |(_, unit): (EntityId, &Entity)| {
            let mut hp = i32::from(unit.hp);
            let mut rooted = 0;
            for (effect, &left) in self.rules.effects.iter().zip(&unit.effects) {
                hp += effect.hp_change() * i32::from(left);
                if effect.roots {
                    rooted = rooted.max(left);
                }
            }
            let hp = hp.clamp(0, self.rules.kind(unit.kind).hp.into()) as f32;
            // A unit that poison will remove still has a round to play.
            let life = if hp > 0.0 { LIFE } else { LIFE / 2.0 };
            hp + self.scale * (life - ROOT * f32::from(rooted))
        };
        world.units(team).map(worth).sum()
    }

    /// What we lose if the enemies attack our units one at a time, most valuable target first.
    fn reply(&self, world: &Battlefield) -> f32 {
        let mut free = [false; MAX_UNITS];
        for (is_free, enemy) in free.iter_mut().zip(&self.enemies) {
            *is_free = world[enemy.id].is_alive();
        }

        let mut loss = 0.0;
        let mut victims = [None; MAX_UNITS];
        for n in 0..MAX_UNITS {
            let worst = world
                .units(self.team)
                .filter(|(id, _)| !victims.contains(&Some(*id)))
                .map(|(id, unit)| (id, self.assault(unit, free)))
                .max_by(|(_, one), (_, other)| one.loss.total_cmp(&other.loss));
            let Some((victim, assault)) = worst else {
                break;
            };
            if assault.loss == 0.0 {
                break;
            }
            loss += assault.loss;
            free = assault.unused;
            victims[n] = Some(victim);
        }
        loss
    }

    /// What the `free` enemies can do to `unit`.
    fn assault(&self, unit: &Entity, mut free: [bool; MAX_UNITS]) -> Assault {
        let cell = self.rules.grid.index(unit.cell);
        let hp = f32::from(unit.hp);
        let mut damage = self.hazards[cell];
        for (enemy, free) in self.enemies.iter().zip(&mut free) {
            if *free && damage < hp && enemy.threats[cell] > 0.0 {
                damage += enemy.threats[cell];
                *free = false;
            }
        }
        let loss = if damage < hp {
            damage
        } else {
            hp + LIFE * self.scale
        };
        Assault { loss, unused: free }
    }

    /// The value of where our units stand: near the enemy, and in or near the zone.
    fn placement(&self, world: &Battlefield) -> f32 {
        let mut worth = 0.0;
        for (_, unit) in world.units(self.team) {
            let cell = self.rules.grid.index(unit.cell);
            let enemies = self
                .enemies
                .iter()
                .filter(|enemy| world[enemy.id].is_alive());
            let to_enemy = enemies.map(|enemy| enemy.distances[cell]).min();
            let to_zone = self.to_zone.as_ref().map(|distances| distances[cell]);
            worth -= STEP_TO_ENEMY * to_enemy.unwrap_or(0) as f32;
            worth -= STEP_TO_ZONE * to_zone.unwrap_or(0) as f32;
        }

        if let Some(goal) = self.rules.zone_points {
            let own = world.units_in_zone(self.rules, self.team);
            let theirs = world.units_in_zone(self.rules, self.team.rival());
            // A point matters more the closer its team is to winning.
            let urgency = |team: TeamColour| {
                1.0 + 2.0 * f32::from(world.points[team as usize]) / f32::from(goal)
            };
            match own.cmp(&theirs) {
                Ordering::Greater => worth += ZONE_LEAD * urgency(self.team),
                Ordering::Less => worth -= ZONE_LEAD * urgency(self.team.rival()),
                Ordering::Equal => {}
            }
        }
        worth
    }
}

/// The weight to give the enemy's reply in this turn. Only the leader wins by waiting, so any other
/// team becomes more likely to ignore the reply as the rounds run out.
fn caution(rules: &ScenarioRules, world: &Battlefield, rng: &mut Rng) -> f32 {
    if world.round == rules.round_limit {
        return 0.0;
    }
    let spent = f64::from(world.round) / f64::from(rules.round_limit);
    let daring = match world.leader(rules) {
        Some(leader) if leader == world.playing() => 0.0,
        Some(_) => spent * spent,
        None => (spent - 0.25) / 2.0,
    };
    if rng.fraction() < daring {
        0.0
    } else {
        CAUTION
    }
}

/// For each cell, the most damage that `enemy` can deal there in its next round, by moving and then
/// attacking.
fn threats(rules: &ScenarioRules, world: &Battlefield, enemy: &Entity) -> Vec<f32> {
    let grid = &rules.grid;
    let mut threats = vec![0.0f32; grid.cells().count()];
    let busy = enemy.casting.map_or(0, |cast| usize::from(cast.steps_left));
    let roots = enemy
        .active_effects()
        .filter(|&(id, _)| rules.effect(id).roots);
    let rooted = roots.map(|(_, left)| usize::from(left)).max().unwrap_or(0);
    let own = &rules.kind(enemy.kind).actions;
    let reach = own
        .iter()
        .map(|&id| rules.action(id).max_range + rules.action(id).area)
        .max()
        .unwrap_or(0);

    let mut origins = vec![enemy.cell];
    for step in busy..STEPS {
        let blows: Vec<f32> = (0..=reach)
            .map(|distance| blows(rules, enemy, step, distance))
            .collect();
        for (threat, cell) in threats.iter_mut().zip(grid.cells()) {
            let from_each = origins
                .iter()
                .filter_map(|origin| blows.get(origin.distance(cell) as usize));
            *threat = from_each.fold(*threat, |most, &blow| most.max(blow));
        }
        if step >= rooted && step + 1 < STEPS {
            origins = after_a_move(rules, world, enemy, &origins, step);
        }
    }

    if busy <= STEPS
        && let Some(cast) = enemy.casting
    {
        let action = rules.action(cast.action);
        let in_area = |cell: &GridCell| cell.distance(cast.at) <= action.area.into();
        for cell in grid.cells().filter(in_area) {
            threats[grid.index(cell)] += harm(rules, action) as f32;
        }
    }
    threats
}

/// Where `enemy` can stand after moving from one of `origins` in `step`. Only objects block it,
/// because units may have moved by then.
fn after_a_move(
    rules: &ScenarioRules,
    world: &Battlefield,
    enemy: &Entity,
    origins: &[GridCell],
    step: usize,
) -> Vec<GridCell> {
    // A move with a cooldown is counted only in the step in which it becomes ready, and so only
    // once.
    let usable = |id: &&ActionId| {
        let action = rules.action(**id);
        action.moves && (action.cooldown == 0 || usize::from(enemy.cooldowns[id.0]) == step)
    };

    let offsets = rules
        .kind(enemy.kind)
        .actions
        .iter()
        .filter(usable)
        .flat_map(|&id| rules.action(id).offsets());
    let mut cells: Vec<GridCell> = offsets
        .flat_map(|offset| origins.iter().map(move |cell| cell.shifted(offset)))
        .collect();
    cells.sort_unstable();
    cells.dedup();

    let is_taken = |cell| {
        world
            .objects()
            .any(|object| object.cell == cell && object.conflicts_with(rules, enemy))
    };
    cells.retain(|&cell| rules.grid.is_open(cell) && !is_taken(cell));
    cells.extend(origins);
    cells
}

/// The most damage that `enemy` can deal to a unit `distance` away, attacking from `step` onwards.
fn blows(rules: &ScenarioRules, enemy: &Entity, mut step: usize, distance: u8) -> f32 {
    let mut ready = enemy.cooldowns.map(usize::from);
    let mut total = 0;
    while step < STEPS {
        let actions = rules
            .kind(enemy.kind)
            .actions
            .iter()
            .map(|&id| (id, rules.action(id)));
        let usable = actions.filter(|(id, action)| {
            let is_ready = ready[id.0] <= step;
            let lands_in_time = step + usize::from(action.casting_time) < STEPS;
            let reach =
                action.min_range.saturating_sub(action.area)..=action.max_range + action.area;
            is_ready && lands_in_time && reach.contains(&distance)
        });
        if let Some((id, action)) = usable.max_by_key(|(_, action)| harm(rules, action)) {
            total += harm(rules, action);
            step += usize::from(action.casting_time);
            ready[id.0] = step + 1 + usize::from(action.cooldown);
        }
        step += 1;
    }
    total as f32
}

fn harm(rules: &ScenarioRules, action: &ActionSpec) -> i32 {
    if action.affects == Affects::Allies {
        0
    } else {
        (-rules.benefit(action)).max(0)
    }
}
