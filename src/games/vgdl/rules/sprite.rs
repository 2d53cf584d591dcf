//! A sprite type: its class and parameters, with inheritance resolved.

use serde::Serialize;

use super::{Resource, RuleId, SEATS, SpriteKind};
use crate::games::vgdl::action::AvatarAction;
use crate::games::vgdl::geometry::Vector;

#[derive(Debug, Default)]
pub struct SpriteType {
    pub name: String,
    /// The types above it, from the root down.
    pub ancestors: Vec<SpriteKind>,
    pub match_set: MatchSet,
    /// While a sprite of any of these types exists, this type cannot be created.
    pub singleton_rivals: Vec<SpriteKind>,
    /// Whether it is in the type order.
    pub ordered: bool,
    /// Whether its update never does anything, so that a tick can skip its sprites.
    pub idle: bool,
    /// Whether a collision rule can involve it.
    pub collides: bool,
    pub edge_rules: Vec<RuleId>,

    pub behaviour: Behaviour,
    /// A static class makes no passive move.
    pub fixed: bool,
    /// A stationary sprite makes no active move.
    pub stationary: bool,
    pub oriented: bool,
    pub facing: Vector,
    pub speed: f64,
    pub cooldown: i32,
    pub rotate_in_place: bool,
    pub health: i32,
    pub health_cap: i32,
    pub time_to_live: i32,
    /// Width and height in cells.
    pub size: (f64, f64),
    /// Set by `physicstype=CONT`.
    pub inertia: Option<Inertia>,
    /// What collecting it gives, and how much.
    pub gives: Option<(Resource, i32)>,
    /// The class's `stype`: the destination for `teleportToExit`.
    pub exit: Option<SpriteKind>,
    pub hidden: [bool; SEATS],
    pub appearance: SpriteAppearance,
}

impl SpriteType {
    pub fn avatar(&self) -> Option<&Avatar> {
        match &self.behaviour {
            Behaviour::Avatar(avatar) => Some(avatar),
            _ => None,
        }
    }

    /// Whether it has a class. A type without one only groups its children.
    pub fn is_concrete(&self) -> bool {
        !matches!(self.behaviour, Behaviour::Abstract)
    }

    /// The types that its class can create.
    pub fn offspring(&self) -> Vec<SpriteKind> {
        match &self.behaviour {
            Behaviour::Spreader { child, .. } => vec![*child],
            Behaviour::Spawner(spawner) => match &spawner.spawns {
                SpawnChoice::All(kinds) | SpawnChoice::OneOf(kinds) => kinds.clone(),
                SpawnChoice::One(kind) => vec![*kind],
            },
            Behaviour::Avatar(avatar) => match avatar.steering {
                Steering::Turning { trail } => vec![trail, SpriteKind::WALL],
                _ => avatar.weapons.iter().map(|weapon| weapon.shot).collect(),
            },
            _ => Vec::new(),
        }
    }
}

/// The types that a name matches in a rule: its ancestors, itself, then its descendants.
#[derive(Debug, Default)]
pub struct MatchSet {
    pub kinds: Vec<SpriteKind>,
    pub mask: u64,
    /// Each type's index in `kinds`.
    ranks: Vec<Option<u16>>,
}

impl MatchSet {
    /// The match set of `kinds` without duplicates. `types` is the number of types in the game.
    pub fn new(kinds: impl IntoIterator<Item = SpriteKind>, types: usize) -> Self {
        let mut match_set = Self {
            kinds: Vec::new(),
            mask: 0,
            ranks: vec![None; types],
        };
        for kind in kinds {
            if !match_set.contains(kind) {
                match_set.ranks[kind.index()] = Some(match_set.kinds.len() as u16);
                match_set.kinds.push(kind);
                match_set.mask |= kind.bit();
            }
        }
        match_set
    }

    pub fn rank(&self, kind: SpriteKind) -> Option<u16> {
        self.ranks[kind.index()]
    }

    pub fn contains(&self, kind: SpriteKind) -> bool {
        self.rank(kind).is_some()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Inertia {
    pub mass: f64,
    pub friction: f64,
    pub max_speed: Option<f64>,
}

/// What a class does in its update.
#[derive(Debug, Default)]
pub enum Behaviour {
    #[default]
    Abstract,
    Basic,
    RandomMissile,
    Flicker {
        limit: i32,
    },
    Spreader {
        limit: i32,
        probability: f64,
        child: SpriteKind,
    },
    Spawner(SpawnerSpec),
    Walker {
        /// For how many more updates it keeps a random direction.
        persistence: i32,
        pursuit: Pursuit,
    },
    Avatar(Avatar),
}

#[derive(Debug)]
pub struct SpawnerSpec {
    pub spawns: SpawnChoice,
    pub probability: f64,
    pub total: i32,
    pub child_facing: Vector,
    pub wanders: bool,
}

/// What a spawner creates.
#[derive(Debug)]
pub enum SpawnChoice {
    One(SpriteKind),
    OneOf(Vec<SpriteKind>),
    All(Vec<SpriteKind>),
}

/// How a walker chooses its direction.
#[derive(Debug)]
pub enum Pursuit {
    None,
    Straight(Chase),
    Path(SpriteKind),
    /// Keeps the same target until it reaches it.
    Hunt {
        prey: Vec<SpriteKind>,
        random_target: bool,
        epsilon: Option<f64>,
    },
}

#[derive(Debug)]
pub struct Chase {
    pub prey: SpriteKind,
    pub fleeing: bool,
    pub range: Option<i32>,
    pub line_of_sight: bool,
}

#[derive(Debug)]
pub struct Avatar {
    pub steering: Steering,
    pub actions: &'static [AvatarAction],
    pub weapons: Vec<Weapon>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Steering {
    /// Moves without turning, and shoots from where it stands.
    Sliding,
    Facing,
    /// Stands still; each action fires its own weapon.
    Turret,
    Drifting,
    Ongoing,
    Turning {
        trail: SpriteKind,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Weapon {
    pub shot: SpriteKind,
    pub ammo: Option<Resource>,
    /// It fires only if the avatar has more ammunition than this.
    pub reserve: i32,
    pub cost: i32,
}

/// Properties that affect only how a type is drawn.
#[derive(Debug, Default)]
pub struct SpriteAppearance {
    pub colour: &'static str,
    pub shape: Icon,
    pub invisible: [bool; SEATS],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Icon {
    Floor,
    #[default]
    Block,
    Crate,
    Gem,
    Door,
    Nest,
    Spark,
    Arrow,
    Creature,
    Avatar,
}
