//! What a scenario file decides: the map, the kinds of entity, their actions and the effects that those leave.

mod file;
mod map;
mod source;

use serde::{Deserialize, Serialize};

use super::grid::{Cell, Grid, Offset};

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

/// The rules of a match, and what is needed to set its pieces out.
#[derive(Debug, Clone)]
pub struct Scenario {
    pub rules: Rules,
    /// The units of either team, in the order in which they plan.
    pub team: Vec<KindId>,
    /// Each of red's start cells, with its mirror image for blue.
    pub starts: Vec<[Cell; 2]>,
    pub objects: Vec<(KindId, Cell)>,
}

/// All that stays the same throughout a match. A state holds the whole of it.
#[derive(Debug, Clone)]
pub struct Rules {
    pub grid: Grid,
    pub round_limit: u16,
    /// The points that win the match, if there is a zone to hold.
    pub zone_points: Option<u16>,
    pub kinds: Vec<Kind>,
    /// In alphabetical order, as are the effects, so that a state's reader numbers them as its writer did.
    pub actions: Vec<Action>,
    pub effects: Vec<Effect>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KindId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ActionId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EffectId(pub usize);

#[derive(Debug, Clone)]
pub struct Kind {
    pub name: String,
    /// Its letter on the map, if it stands there as an object.
    pub symbol: Option<char>,
    pub hp: u16,
    pub blocking: bool,
    /// None, for a passive entity.
    pub actions: Vec<ActionId>,
}

#[derive(Debug, Clone)]
pub struct Action {
    pub name: String,
    /// Whether it takes its emitter to the receiving position, and does nothing else.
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
pub struct Effect {
    pub name: String,
    pub duration: u8,
    pub damage: u16,
    pub heal: u16,
    pub roots: bool,
}

impl Rules {
    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.0]
    }

    pub fn action(&self, id: ActionId) -> &Action {
        &self.actions[id.0]
    }

    pub fn effect(&self, id: EffectId) -> &Effect {
        &self.effects[id.0]
    }

    pub fn action_named(&self, name: &str) -> Option<ActionId> {
        self.actions
            .iter()
            .position(|action| action.name == name)
            .map(ActionId)
    }

    /// The HP that an action gives to one receiver, its effects included, or takes if negative.
    pub fn benefit(&self, action: &Action) -> i32 {
        let lasting = action.effects.iter().map(|&id| self.effect(id));
        action.hp_change()
            + lasting
                .map(|effect| effect.hp_change() * i32::from(effect.duration))
                .sum::<i32>()
    }

    pub fn is_harmful(&self, action: &Action) -> bool {
        self.benefit(action) < 0 || action.effects.iter().any(|&id| self.effect(id).roots)
    }
}

impl Action {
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

impl Effect {
    pub fn hp_change(&self) -> i32 {
        i32::from(self.heal) - i32::from(self.damage)
    }
}
