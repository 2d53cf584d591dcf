//! All that changes in a match: the entities, the clock and the points, and who is ahead.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::grid::Cell;
use super::scenario::{
    Action, ActionId, Affects, EffectId, KindId, MAX_ACTIONS, MAX_EFFECTS, Rules, Scenario,
};
use crate::chance::Rng;
use crate::games::Seat;

/// The steps in a round, and so the actions in a plan.
pub const STEPS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Team {
    Red,
    Blue,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::Red, Self::Blue];

    pub fn seat(self) -> Seat {
        Seat(self as usize)
    }

    pub fn rival(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Whether `viewer` may read this team's messages. A spectator reads all.
    pub fn confides_in(self, viewer: Option<Seat>) -> bool {
        viewer.is_none_or(|viewer| viewer == self.seat())
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A place in [`World::entities`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntityId(pub usize);

/// A unit, or without a team an object. One with no HP has been removed, and only keeps its id taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entity {
    pub kind: KindId,
    pub team: Option<Team>,
    /// Counts from 1 within its team, or for an object within its kind.
    pub number: u8,
    pub cell: Cell,
    pub hp: u16,
    /// For each action, the steps that must pass before it is ready.
    pub cooldowns: [u8; MAX_ACTIONS],
    /// For each effect, the steps for which it will still act.
    pub effects: [u8; MAX_EFFECTS],
    pub casting: Option<Cast>,
}

/// An action that has begun, and lands in the last of `steps_left`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cast {
    pub action: ActionId,
    pub at: Cell,
    pub steps_left: u8,
}

impl Entity {
    pub fn new(rules: &Rules, kind: KindId, team: Option<Team>, number: u8, cell: Cell) -> Self {
        let hp = rules.kind(kind).hp;
        Self {
            kind,
            team,
            number,
            cell,
            hp,
            cooldowns: [0; _],
            effects: [0; _],
            casting: None,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    /// Its name in states and messages: `red-1`, `crate-2`.
    pub fn id(&self, rules: &Rules) -> String {
        match self.team {
            Some(team) => format!("{team}-{}", self.number),
            None => format!("{}-{}", rules.kind(self.kind).name, self.number),
        }
    }

    /// The effects on it, each with its steps left.
    pub fn active_effects(&self) -> impl Iterator<Item = (EffectId, u8)> + use<> {
        self.effects
            .into_iter()
            .enumerate()
            .filter(|&(_, left)| left > 0)
            .map(|(id, left)| (EffectId(id), left))
    }

    pub fn is_rooted(&self, rules: &Rules) -> bool {
        rules
            .effects
            .iter()
            .zip(self.effects)
            .any(|(effect, left)| effect.roots && left > 0)
    }

    /// Whether the two cannot share a cell: both are blocking, or neither is.
    pub fn excludes(&self, rules: &Rules, other: &Self) -> bool {
        rules.kind(self.kind).blocking == rules.kind(other.kind).blocking
    }

    /// Whether `action`, sent by this entity to the cell `at`, touches `other`.
    pub fn touches(&self, action: &Action, at: Cell, other: &Self) -> bool {
        let chosen = match (self.team, action.affects) {
            (None, _) => other.team.is_some(),
            (_, Affects::Everyone) => true,
            (_, Affects::Enemies) => other.team != self.team,
            (_, Affects::Allies) => other.team == self.team,
        };
        chosen && other.is_alive() && other.cell.distance(at) <= action.area.into()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct World {
    pub entities: Vec<Entity>,
    /// From 1. Red plays the odd rounds.
    pub round: u16,
    /// The steps of this round that have been played.
    pub step: usize,
    /// Each team's points for holding the zone.
    pub points: [u16; 2],
}

/// Why a match is over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Removal,
    Zone,
    RoundLimit,
}

impl World {
    /// Sets the pieces out. Chance chooses among the start cells, alike for both teams.
    pub fn new(scenario: &Scenario, rng: &mut Rng) -> Self {
        let mut starts = scenario.starts.clone();
        rng.shuffle(&mut starts);
        let mut entities: Vec<Entity> = Vec::new();
        for team in Team::BOTH {
            for ((&kind, start), number) in scenario.team.iter().zip(&starts).zip(1..) {
                entities.push(Entity::new(
                    &scenario.rules,
                    kind,
                    Some(team),
                    number,
                    start[team as usize],
                ));
            }
        }
        for &(kind, cell) in &scenario.objects {
            let earlier = entities
                .iter()
                .filter(|other| other.team.is_none() && other.kind == kind)
                .count();
            entities.push(Entity::new(
                &scenario.rules,
                kind,
                None,
                earlier as u8 + 1,
                cell,
            ));
        }
        Self {
            entities,
            round: 1,
            step: 0,
            points: [0; 2],
        }
    }

    /// The team whose round it is.
    pub fn playing(&self) -> Team {
        if self.round % 2 == 1 {
            Team::Red
        } else {
            Team::Blue
        }
    }

    pub fn living(&self) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        self.entities
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_alive())
            .map(|(id, it)| (EntityId(id), it))
    }

    /// A team's living units, in the order in which they plan.
    pub fn units(&self, team: Team) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        self.living()
            .filter(move |(_, entity)| entity.team == Some(team))
    }

    pub fn hp(&self, team: Team) -> u32 {
        self.units(team).map(|(_, unit)| u32::from(unit.hp)).sum()
    }

    pub fn units_in_zone(&self, rules: &Rules, team: Team) -> usize {
        self.units(team)
            .filter(|(_, unit)| rules.grid.is_zone(unit.cell))
            .count()
    }

    fn reached_goal(&self, rules: &Rules, team: Team) -> bool {
        rules
            .zone_points
            .is_some_and(|goal| self.points[team as usize] >= goal)
    }

    pub fn is_wiped_out(&self, team: Team) -> bool {
        self.units(team).next().is_none()
    }

    pub fn ending(&self, rules: &Rules) -> Option<Ending> {
        if Team::BOTH.into_iter().any(|team| self.is_wiped_out(team)) {
            Some(Ending::Removal)
        } else if Team::BOTH
            .into_iter()
            .any(|team| self.reached_goal(rules, team))
        {
            Some(Ending::Zone)
        } else {
            (self.round > rules.round_limit).then_some(Ending::RoundLimit)
        }
    }

    /// The team that wins if the match ends now. Both start with the same HP, so more HP is the greater share.
    pub fn leader(&self, rules: &Rules) -> Option<Team> {
        let merit = |team| (self.reached_goal(rules, team), self.hp(team));
        Team::BOTH
            .into_iter()
            .find(|&team| merit(team) > merit(team.rival()))
    }
}

impl Index<EntityId> for World {
    type Output = Entity;

    fn index(&self, id: EntityId) -> &Entity {
        &self.entities[id.0]
    }
}

impl IndexMut<EntityId> for World {
    fn index_mut(&mut self, id: EntityId) -> &mut Entity {
        &mut self.entities[id.0]
    }
}
