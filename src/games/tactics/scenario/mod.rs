//! A scenario: the map, the kinds of entity, their actions, and the effects that actions apply.

mod file;
mod map;
mod source;

use serde::{Deserialize, Serialize};

use super::grid::{GridCell, Offset, TerrainGrid};

pub use file::read;

pub const MAX_UNITS: usize = 4;
pub const MAX_OBJECTS: usize = 64;
pub const MAX_KINDS: usize = 32;
pub const MAX_ACTIONS: usize = 32;
pub const MAX_EFFECTS: usize = 8;
pub const MAX_RANGE: u8 = 12;
pub const MAX_STEPS: u8 = 99;

/// The scenarios that come with Botbout, by name.
pub const BUNDLED: [(&str, &str); 3] = [
    ("duel", include_str!("../../../../games/tactics/duel.toml")),
    (
        "classic",
        include_str!("../../../../games/tactics/classic.toml"),
    ),
    ("full", include_str!("../../../../games/tactics/full.toml")),
];

/// The rules of a match, and what is needed to set up its starting position.
#[derive(Debug, Clone)]
pub struct Scenario {
    pub rules: ScenarioRules,
    /// The units of either team, in the order in which they plan.
    pub team: Vec<KindId>,
    /// Each of red's start cells, with its mirror image for blue.
    pub starts: Vec<[GridCell; 2]>,
    pub objects: Vec<(KindId, GridCell)>,
}

/// Everything that stays constant during a match. A state includes all of it.
#[derive(Debug, Clone)]
pub struct ScenarioRules {
    pub grid: TerrainGrid,
    pub round_limit: u16,
    /// The points that win the match, if there is a zone to hold.
    pub zone_points: Option<u16>,
    pub kinds: Vec<EntityKind>,
    /// Actions and effects are in alphabetical order, so that the reader of a state gives them the
    /// same ids as its writer.
    pub actions: Vec<ActionSpec>,
    pub effects: Vec<StatusEffect>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KindId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ActionId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EffectId(pub usize);

#[derive(Debug, Clone)]
pub struct EntityKind {
    pub name: String,
    /// Its character on the map, if it can be placed there as an object.
    pub symbol: Option<char>,
    pub hp: u16,
    pub blocking: bool,
    /// Empty for a passive entity.
    pub actions: Vec<ActionId>,
}

#[derive(Debug, Clone)]
pub struct ActionSpec {
    pub name: String,
    /// Whether it moves its user to the target cell. Such an action does nothing else.
    pub moves: bool,
    pub min_range: u8,
    pub max_range: u8,
    pub area: u8,
    pub affects: Affects,
    pub damage: u16,
    pub heal: u16,
    pub effects: Vec<EffectId>,
    pub cooldown: u8,
    pub casting_time: u8,
}

/// Which of the entities in its area a unit's action reaches. Objects count as enemies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Affects {
    #[default]
    Everyone,
    Enemies,
    Allies,
}

#[derive(Debug, Clone)]
pub struct StatusEffect {
    pub name: String,
    pub duration: u8,
    pub damage: u16,
    pub heal: u16,
    pub roots: bool,
}

impl ScenarioRules {
    pub fn kind(&self, id: KindId) -> &EntityKind {
        &self.kinds[id.0]
    }

    pub fn action(&self, id: ActionId) -> &ActionSpec {
        &self.actions[id.0]
    }

    pub fn effect(&self, id: EffectId) -> &StatusEffect {
        &self.effects[id.0]
    }

    pub fn action_named(&self, name: &str) -> Option<ActionId> {
        self.actions
            .iter()
            .position(|action| action.name == name)
            .map(ActionId)
    }

    /// The total HP change for one target of an action, including its effects. Damage is negative.
    pub fn benefit(&self, action: &ActionSpec) -> i32 {
        let effects = action.effects.iter().map(|&id| self.effect(id));
        let over_time: i32 = effects
            .map(|effect| effect.hp_change() * i32::from(effect.duration))
            .sum();
        action.hp_change() + over_time
    }

    pub fn is_harmful(&self, action: &ActionSpec) -> bool {
        self.benefit(action) < 0 || action.effects.iter().any(|&id| self.effect(id).roots)
    }
}

impl ActionSpec {
    pub fn hp_change(&self) -> i32 {
        i32::from(self.heal) - i32::from(self.damage)
    }

    pub fn reaches(&self, offset: Offset) -> bool {
        (self.min_range.into()..=self.max_range.into()).contains(&offset.length())
    }

    /// Every offset within its range.
    pub fn offsets(&self) -> impl Iterator<Item = Offset> + Clone + use<> {
        Offset::ring(self.min_range, self.max_range)
    }
}

impl StatusEffect {
    pub fn hp_change(&self) -> i32 {
        i32::from(self.heal) - i32::from(self.damage)
    }
}
