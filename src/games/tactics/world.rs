//! The changing state of a match: the entities, the round and step, and the zone points.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::grid::GridCell;
use super::scenario::{
    ActionId, ActionSpec, Affects, EffectId, KindId, MAX_ACTIONS, MAX_EFFECTS, Scenario,
    ScenarioRules,
};
use crate::chance::Rng;
use crate::games::Seat;

/// The number of steps in a round, which is also the number of orders in a plan.
pub const STEPS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TeamColour {
    Red,
    Blue,
}

impl TeamColour {
    pub const BOTH: [Self; 2] = [Self::Red, Self::Blue];

    pub fn seat(self) -> Seat {
        Seat(self as usize)
    }

    pub fn rival(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Whether `viewer` may see this team's plans and messages. A spectator sees both teams'.
    pub fn is_visible_to(self, viewer: Option<Seat>) -> bool {
        viewer.is_none_or(|viewer| viewer == self.seat())
    }
}

impl fmt::Display for TeamColour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// An index into [`Battlefield::entities`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntityId(pub usize);

/// A unit, or an object if it has no team. An entity with no HP has been removed, and remains only
/// to keep the ids stable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entity {
    pub kind: KindId,
    pub team: Option<TeamColour>,
    /// Counts from 1 within its team, or for an object within its kind.
    pub number: u8,
    pub cell: GridCell,
    pub hp: u16,
    /// For each action, the steps that must pass before it is ready.
    pub cooldowns: [u8; MAX_ACTIONS],
    /// For each effect, the number of steps that it still lasts.
    pub effects: [u8; MAX_EFFECTS],
    pub casting: Option<Cast>,
}

/// An action that is being cast. It lands when `steps_left` reaches zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cast {
    pub action: ActionId,
    pub at: GridCell,
    pub steps_left: u8,
}

impl Entity {
    pub fn new(
        rules: &ScenarioRules,
        kind: KindId,
        team: Option<TeamColour>,
        number: u8,
        cell: GridCell,
    ) -> Self {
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
    pub fn id(&self, rules: &ScenarioRules) -> String {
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

    pub fn is_rooted(&self, rules: &ScenarioRules) -> bool {
        rules
            .effects
            .iter()
            .zip(self.effects)
            .any(|(effect, left)| effect.roots && left > 0)
    }

    /// Whether the two cannot share a cell: both are blocking, or neither is.
    pub fn conflicts_with(&self, rules: &ScenarioRules, other: &Self) -> bool {
        rules.kind(self.kind).blocking == rules.kind(other.kind).blocking
    }

    /// Whether `action` hits `other` when this entity aims it at the cell `at`.
    pub fn touches(&self, action: &ActionSpec, at: GridCell, other: &Self) -> bool {
        let is_affected = match (self.team, action.affects) {
            (None, _) => other.team.is_some(),
            (_, Affects::Everyone) => true,
            (_, Affects::Enemies) => other.team != self.team,
            (_, Affects::Allies) => other.team == self.team,
        };
        is_affected && other.is_alive() && other.cell.distance(at) <= action.area.into()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Battlefield {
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
pub enum MatchEnding {
    Removal,
    Zone,
    RoundLimit,
}

impl Battlefield {
    /// The starting position. Start cells are chosen at random, and mirrored between the teams.
    pub fn new(scenario: &Scenario, rng: &mut Rng) -> Self {
        let rules = &scenario.rules;
        let mut starts = scenario.starts.clone();
        rng.shuffle(&mut starts);

        let mut entities: Vec<Entity> = Vec::new();
        for team in TeamColour::BOTH {
            for ((&kind, start), number) in scenario.team.iter().zip(&starts).zip(1..) {
                let cell = start[team as usize];
                entities.push(Entity::new(rules, kind, Some(team), number, cell));
            }
        }
        for &(kind, cell) in &scenario.objects {
            let is_same_kind = |other: &&Entity| other.team.is_none() && other.kind == kind;
            let number = entities.iter().filter(is_same_kind).count() as u8 + 1;
            entities.push(Entity::new(rules, kind, None, number, cell));
        }
        Self {
            entities,
            round: 1,
            step: 0,
            points: [0; 2],
        }
    }

    /// The team whose round it is.
    pub fn playing(&self) -> TeamColour {
        if self.round % 2 == 1 {
            TeamColour::Red
        } else {
            TeamColour::Blue
        }
    }

    pub fn living(&self) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        self.entities
            .iter()
            .enumerate()
            .filter(|(_, entity)| entity.is_alive())
            .map(|(id, entity)| (EntityId(id), entity))
    }

    /// The objects that are still on the map.
    pub fn objects(&self) -> impl Iterator<Item = &Entity> {
        self.entities
            .iter()
            .filter(|entity| entity.is_alive() && entity.team.is_none())
    }

    /// A team's living units, in the order in which they plan.
    pub fn units(&self, team: TeamColour) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        self.living()
            .filter(move |(_, entity)| entity.team == Some(team))
    }

    pub fn hp(&self, team: TeamColour) -> u32 {
        self.units(team).map(|(_, unit)| u32::from(unit.hp)).sum()
    }

    pub fn units_in_zone(&self, rules: &ScenarioRules, team: TeamColour) -> usize {
        self.units(team)
            .filter(|(_, unit)| rules.grid.is_zone(unit.cell))
            .count()
    }

    fn reached_goal(&self, rules: &ScenarioRules, team: TeamColour) -> bool {
        rules
            .zone_points
            .is_some_and(|goal| self.points[team as usize] >= goal)
    }

    pub fn is_wiped_out(&self, team: TeamColour) -> bool {
        self.units(team).next().is_none()
    }

    pub fn ending(&self, rules: &ScenarioRules) -> Option<MatchEnding> {
        if TeamColour::BOTH
            .into_iter()
            .any(|team| self.is_wiped_out(team))
        {
            Some(MatchEnding::Removal)
        } else if TeamColour::BOTH
            .into_iter()
            .any(|team| self.reached_goal(rules, team))
        {
            Some(MatchEnding::Zone)
        } else {
            (self.round > rules.round_limit).then_some(MatchEnding::RoundLimit)
        }
    }

    /// The team that would win if the match ended now. Both start with the same HP, so comparing HP
    /// also compares the share that is left.
    pub fn leader(&self, rules: &ScenarioRules) -> Option<TeamColour> {
        let merit = |team| (self.reached_goal(rules, team), self.hp(team));
        TeamColour::BOTH
            .into_iter()
            .find(|&team| merit(team) > merit(team.rival()))
    }
}

impl Index<EntityId> for Battlefield {
    type Output = Entity;

    fn index(&self, id: EntityId) -> &Entity {
        &self.entities[id.0]
    }
}

impl IndexMut<EntityId> for Battlefield {
    fn index_mut(&mut self, id: EntityId) -> &mut Entity {
        &mut self.entities[id.0]
    }
}
