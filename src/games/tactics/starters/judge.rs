//! How good the end of a round is for the champion, given what the enemy can do in reply.
//!
//! Enemies stand still during our round, so what each of them threatens is worked out once a turn. Worth is in HP.

use super::survey::{walking_distances, zone_cells};
use crate::chance::Rng;
use crate::games::tactics::grid::Cell;
use crate::games::tactics::scenario::{Action, ActionId, Affects, MAX_UNITS, Rules};
use crate::games::tactics::world::{Entity, EntityId, STEPS, Team, World};

const VICTORY: f32 = 1000.0;
/// What it is worth that a unit lives, as a share of an average unit's HP. The rest are such shares too.
const LIFE: f32 = 0.6;
const ROOT: f32 = 0.02;
const STEP_TO_ENEMY: f32 = 0.004;
const STEP_TO_ZONE: f32 = 0.03;
const ZONE_LEAD: f32 = 0.6;
/// The share of the enemy's best reply that is feared. It is below 1, since we get to answer in turn.
const CAUTION: f32 = 0.7;

pub struct Judge<'a> {
    rules: &'a Rules,
    team: Team,
    /// The HP of an average unit.
    scale: f32,
    caution: f32,
    enemies: Vec<Enemy>,
    /// For each cell, the HP that objects take from a unit that ends its round there.
    hazards: Vec<f32>,
    to_zone: Option<Vec<u32>>,
}

/// Tables with an entry for each cell.
struct Enemy {
    id: EntityId,
    distances: Vec<u32>,
    /// The most HP that it can take in its next round from a unit there.
    threats: Vec<f32>,
}

impl<'a> Judge<'a> {
    pub fn new(rules: &'a Rules, world: &World, rng: &mut Rng) -> Self {
        let team = world.playing();
        let full: Vec<f32> = world
            .living()
            .filter(|(_, it)| it.team.is_some())
            .map(|(_, it)| rules.kind(it.kind).hp.into())
            .collect();
        let enemies = world.units(team.rival()).map(|(id, enemy)| Enemy {
            id,
            distances: walking_distances(rules, world, &[enemy.cell]),
            threats: threats(rules, world, enemy),
        });
        let mut hazards = vec![0.0; rules.grid.cells().count()];
        for (_, object) in world
            .living()
            .filter(|(_, it)| it.team.is_none() && !rules.kind(it.kind).actions.is_empty())
        {
            hazards
                .iter_mut()
                .zip(threats(rules, world, object))
                .for_each(|(sum, threat)| *sum += threat);
        }
        Self {
            rules,
            team,
            scale: full.iter().sum::<f32>() / full.len() as f32,
            caution: caution(rules, world, rng),
            enemies: enemies.collect(),
            hazards,
            to_zone: rules
                .zone_points
                .map(|_| walking_distances(rules, world, &zone_cells(rules))),
        }
    }

    pub fn worth(&self, world: &World) -> f32 {
        let material = self.material(world, self.team) - self.material(world, self.team.rival());
        if world.ending(self.rules).is_some() {
            let sign = world
                .leader(self.rules)
                .map_or(0.0, |leader| if leader == self.team { 1.0 } else { -1.0 });
            return sign * VICTORY * self.scale + material;
        }
        material - self.caution * self.reply(world) + self.scale * self.placement(world)
    }

    fn material(&self, world: &World, team: Team) -> f32 {
        let worth = |(_, unit): (EntityId, &Entity)| {
            let mut hp = i32::from(unit.hp);
            let mut rooted = 0;
            for (effect, &left) in self.rules.effects.iter().zip(&unit.effects) {
                hp += effect.hp_change() * i32::from(left);
                rooted = rooted.max(if effect.roots { left } else { 0 });
            }
            let hp = hp.clamp(0, self.rules.kind(unit.kind).hp.into()) as f32;
            // One that poison will finish still has a round to play.
            hp + self.scale * (if hp > 0.0 { LIFE } else { LIFE / 2.0 } - ROOT * f32::from(rooted))
        };
        world.units(team).map(worth).sum()
    }

    /// What we lose if the enemies go for one unit after another, the most rewarding first.
    fn reply(&self, world: &World) -> f32 {
        let mut free = [false; MAX_UNITS];
        free.iter_mut()
            .zip(&self.enemies)
            .for_each(|(free, enemy)| *free = world[enemy.id].is_alive());
        let mut loss = 0.0;
        let mut victims = [None; MAX_UNITS];
        for n in 0..MAX_UNITS {
            let assaults = world
                .units(self.team)
                .filter(|(id, _)| !victims.contains(&Some(*id)));
            let assaults = assaults.map(|(id, unit)| (id, self.assault(unit, free)));
            let Some((victim, (cost, left))) = assaults.max_by(|a, b| a.1.0.total_cmp(&b.1.0))
            else {
                break;
            };
            if cost == 0.0 {
                break;
            }
            loss = loss + cost;
            free = left;
            victims[n] = Some(victim);
        }
        loss
    }

    /// What the `free` enemies can do to `unit`, and which of them are not needed for that.
    fn assault(&self, unit: &Entity, mut free: [bool; MAX_UNITS]) -> (f32, [bool; MAX_UNITS]) {
        let cell = self.rules.grid.index(unit.cell);
        let hp = f32::from(unit.hp);
        let mut damage = self.hazards[cell];
        for (enemy, free) in self.enemies.iter().zip(&mut free) {
            if *free && damage < hp && enemy.threats[cell] > 0.0 {
                damage += enemy.threats[cell];
                *free = false;
            }
        }
        (
            if damage < hp {
                damage
            } else {
                hp + LIFE * self.scale
            },
            free,
        )
    }

    fn placement(&self, world: &World) -> f32 {
        let mut worth = 0.0;
        for (_, unit) in world.units(self.team) {
            let cell = self.rules.grid.index(unit.cell);
            let enemies = self
                .enemies
                .iter()
                .filter(|enemy| world[enemy.id].is_alive());
            worth -= STEP_TO_ENEMY
                * enemies
                    .map(|enemy| enemy.distances[cell])
                    .min()
                    .unwrap_or(0) as f32;
            worth -=
                STEP_TO_ZONE * self.to_zone.as_ref().map_or(0, |distances| distances[cell]) as f32;
        }
        if let Some(goal) = self.rules.zone_points {
            let [own, theirs] =
                [self.team, self.team.rival()].map(|team| world.units_in_zone(self.rules, team));
            // A point matters more the nearer its team is to winning.
            let urgency =
                |team: Team| 1.0 + 2.0 * f32::from(world.points[team as usize]) / f32::from(goal);
            worth += ZONE_LEAD
                * if own > theirs {
                    urgency(self.team)
                } else {
                    0.0
                };
            worth -= ZONE_LEAD
                * if own < theirs {
                    urgency(self.team.rival())
                } else {
                    0.0
                };
        }
        worth
    }
}

/// Waiting wins only for the leader, so any other team is ever more likely to take a risk as the rounds run out.
fn caution(rules: &Rules, world: &World, rng: &mut Rng) -> f32 {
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

/// For each cell, the most HP that `enemy` can take there in its next round, by moving and then striking.
fn threats(rules: &Rules, world: &World, enemy: &Entity) -> Vec<f32> {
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
    if let Some(cast) = enemy.casting.filter(|_| busy <= STEPS) {
        let action = rules.action(cast.action);
        for cell in grid
            .cells()
            .filter(|cell| cell.distance(cast.at) <= action.area.into())
        {
            threats[grid.index(cell)] += harm(rules, action) as f32;
        }
    }
    threats
}

/// Where `enemy` can stand after moving from one of `origins` in `step`. Units may be gone by then; objects stay.
fn after_a_move(
    rules: &Rules,
    world: &World,
    enemy: &Entity,
    origins: &[Cell],
    step: usize,
) -> Vec<Cell> {
    // A move with a cooldown is counted only in the step in which it becomes ready, and so only once.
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
    let mut cells: Vec<Cell> = offsets
        .flat_map(|offset| origins.iter().map(move |cell| cell.shifted(offset)))
        .collect();
    cells.sort_unstable();
    cells.dedup();
    let is_taken = |cell| {
        world
            .living()
            .any(|(_, it)| it.cell == cell && it.team.is_none() && it.excludes(rules, enemy))
    };
    cells.retain(|&cell| rules.grid.is_open(cell) && !is_taken(cell));
    cells.extend(origins);
    cells
}

/// The HP that `enemy` takes from a unit `distance` away, if it strikes as hard as it can from `step` on.
fn blows(rules: &Rules, enemy: &Entity, mut step: usize, distance: u8) -> f32 {
    let mut ready = enemy.cooldowns.map(usize::from);
    let mut total = 0;
    while step < STEPS {
        let actions = rules
            .kind(enemy.kind)
            .actions
            .iter()
            .map(|&id| (id, rules.action(id)));
        let usable = actions.filter(|(id, action)| {
            ready[id.0] <= step
                && step + usize::from(action.casting_time) < STEPS
                && (action.min_range.saturating_sub(action.area)..=action.max_range + action.area)
                    .contains(&distance)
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

fn harm(rules: &Rules, action: &Action) -> i32 {
    if action.affects == Affects::Allies {
        0
    } else {
        (-rules.benefit(action)).max(0)
    }
}
