//! A sprite type: its class and parameters, with inheritance worked out.

use serde::Serialize;

use super::{Kind, Resource, RuleId, SEATS};
use crate::games::vgdl::action::AvatarAction;
use crate::games::vgdl::geometry::Vector;

#[derive(Debug, Default)]
pub struct SpriteType {
    pub name: String,
    /// The types above it, from the root down.
    pub ancestors: Vec<Kind>,
    pub family: Family,
    /// A sprite of any of these keeps this type from being created.
    pub singleton_rivals: Vec<Kind>,
    /// Whether it is in the type order.
    pub ordered: bool,
    /// Whether its update can do nothing, so that a tick may skip all its sprites.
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
    /// The class's `stype`, where `teleportToExit` leads.
    pub exit: Option<Kind>,
    pub hidden: [bool; SEATS],
    pub looks: Looks,
}

impl SpriteType {
    pub fn avatar(&self) -> Option<&Avatar> {
        match &self.behaviour {
            Behaviour::Avatar(avatar) => Some(avatar),
            _ => None,
        }
    }

    /// Whether it has a class, without which it is only a name for its children.
    pub fn is_concrete(&self) -> bool {
        !matches!(self.behaviour, Behaviour::Abstract)
    }

    /// The types that its class can create.
    pub fn offspring(&self) -> Vec<Kind> {
        match &self.behaviour {
            Behaviour::Spreader { child, .. } => vec![*child],
            Behaviour::Spawner(Spawner {
                brood: Brood::All(kinds) | Brood::OneOf(kinds),
                ..
            }) => kinds.clone(),
            Behaviour::Spawner(Spawner {
                brood: Brood::One(kind),
                ..
            }) => vec![*kind],
            Behaviour::Avatar(Avatar {
                steering: Steering::Turning { trail },
                ..
            }) => vec![*trail, Kind::WALL],
            Behaviour::Avatar(avatar) => avatar.weapons.iter().map(|weapon| weapon.shot).collect(),
            _ => Vec::new(),
        }
    }
}

/// A type's match set: its ancestors, itself, then its descendants.
#[derive(Debug, Default)]
pub struct Family {
    pub kinds: Vec<Kind>,
    pub mask: u64,
    /// Each type's place in `kinds`.
    ranks: Vec<Option<u16>>,
}

impl Family {
    /// The family of `kinds` without repeats, in a game of `types` types.
    pub fn new(kinds: impl IntoIterator<Item = Kind>, types: usize) -> Self {
        let mut family = Self {
            kinds: Vec::new(),
            mask: 0,
            ranks: vec![None; types],
        };
        for kind in kinds {
            if !family.contains(kind) {
                family.ranks[kind.index()] = Some(family.kinds.len() as u16);
                family.kinds.push(kind);
                family.mask |= kind.bit();
            }
        }
        family
    }

    pub fn rank(&self, kind: Kind) -> Option<u16> {
        self.ranks[kind.index()]
    }

    pub fn contains(&self, kind: Kind) -> bool {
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
        chance: f64,
        child: Kind,
    },
    Spawner(Spawner),
    Walker {
        /// How many more updates it keeps a random direction for.
        patience: i32,
        pursuit: Pursuit,
    },
    Avatar(Avatar),
}

#[derive(Debug)]
pub struct Spawner {
    pub brood: Brood,
    pub chance: f64,
    pub total: i32,
    pub child_facing: Vector,
    pub wanders: bool,
}

#[derive(Debug)]
pub enum Brood {
    One(Kind),
    OneOf(Vec<Kind>),
    All(Vec<Kind>),
}

#[derive(Debug)]
pub enum Pursuit {
    None,
    Straight(Chase),
    Path(Kind),
    /// Keeps one target until it stands on it.
    Hunt {
        prey: Vec<Kind>,
        random_target: bool,
        epsilon: Option<f64>,
    },
}

#[derive(Debug)]
pub struct Chase {
    pub prey: Kind,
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
        trail: Kind,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Weapon {
    pub shot: Kind,
    pub ammo: Option<Resource>,
    /// It fires only with more ammunition than this.
    pub reserve: i32,
    pub cost: i32,
}

/// What only pictures use.
#[derive(Debug, Default)]
pub struct Looks {
    pub colour: &'static str,
    pub shape: Shape,
    pub invisible: [bool; SEATS],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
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
