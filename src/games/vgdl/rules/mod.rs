//! A parsed game file: typed rules in which every name has been resolved to an index.

mod effect;
mod sprite;

use std::collections::BTreeMap;
use std::ops::{Index, Range};

pub use effect::{EffectCondition, RuleEffect, SpawnSite, SpeedChange, TransformFlags};
pub use sprite::{
    Avatar, Behaviour, Chase, Icon, Inertia, MatchSet, Pursuit, SpawnChoice, SpawnerSpec,
    SpriteAppearance, SpriteType, Steering, Weapon,
};

/// The most seats that a game can have.
pub const SEATS: usize = 2;

/// A sprite type: an index into [`VgdlRules::types`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpriteKind(pub u16);

impl SpriteKind {
    pub const WALL: Self = Self(0);
    pub const AVATAR: Self = Self(1);

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its bit in a mask of types. Types 64 apart share a bit, so a mask can only exclude types.
    pub fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

/// Something that sprites can hold an amount of: an index into [`VgdlRules::resources`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resource(pub usize);

impl Resource {
    /// Stands for any name that the game does not define. Its cap is 0.
    pub const UNKNOWN: Self = Self(0);
}

#[derive(Debug)]
pub struct ResourceType {
    pub name: String,
    pub cap: i32,
}

/// A line of the InteractionSet: an index into [`VgdlRules::interactions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleId(pub usize);

/// Identifies an effect by name, so that shields need not compare strings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EffectName(pub usize);

#[derive(Debug)]
pub struct InteractionRule {
    pub effect: RuleEffect,
    pub name: EffectName,
    pub score: [i32; SEATS],
    pub counter: Vec<i32>,
    pub counter_else: Vec<i32>,
    pub repeat: i32,
    /// Its byte range in the game file.
    pub span: Range<usize>,
}

/// An ordered pair of types, with all of its rules in file order.
#[derive(Debug)]
pub struct CollisionPair {
    pub a: SpriteKind,
    pub b: SpriteKind,
    /// The mask of both types' match sets.
    pub mask: u64,
    pub rules: Vec<RuleId>,
}

/// A timed rule. It runs for each sprite of `subject`, or once without a sprite if `addTimer`
/// queued it.
#[derive(Debug, Clone, Copy)]
pub struct Timer {
    pub rule: RuleId,
    pub subject: Option<SpriteKind>,
    /// Ticks from being queued to being due.
    pub delay: i32,
    /// Ticks between later runs, if it repeats.
    pub period: Option<i32>,
}

#[derive(Debug)]
pub struct Termination {
    pub test: TerminationTest,
    pub limit: i32,
    pub win_rule: WinRule,
    pub span: Range<usize>,
}

/// How a termination compares the game with its limit.
#[derive(Debug)]
pub enum TerminationTest {
    AtMost(Vec<SpriteKind>),
    AtLeast(Vec<SpriteKind>),
    Exactly(Vec<SpriteKind>),
    /// Like `Exactly`, but the sprites must also be of this many different types.
    Variety(SpriteKind, i32),
    Timeout,
    /// `StopCounter`. It never ends the game, but can disable the tests that count sprites.
    Gate {
        counted: Vec<SpriteKind>,
        min: bool,
    },
}

/// How a termination decides the winners.
#[derive(Debug, Clone, Copy)]
pub enum WinRule {
    Fixed([bool; SEATS]),
    ByScore,
    ByCounters,
}

#[derive(Debug, Default)]
pub struct VgdlRules {
    /// The byte range of `BasicGame` in the game file.
    pub heading: Range<usize>,
    pub seats: usize,
    pub square_size: Option<i32>,
    pub counters: usize,
    /// The types that block path-finding, if the game names any.
    pub obstacles: Vec<SpriteKind>,
    pub types: Vec<SpriteType>,
    /// The type order. Types are drawn in this order and updated in reverse. It excludes types with
    /// children.
    pub order: Vec<SpriteKind>,
    pub resources: Vec<ResourceType>,
    pub mapping: BTreeMap<char, Vec<SpriteKind>>,
    /// The characters that are mapped to an unknown sprite name, and so cannot be used.
    pub dangling: BTreeMap<char, String>,
    pub interactions: Vec<InteractionRule>,
    pub pairs: Vec<CollisionPair>,
    /// The type of each `EOS` declaration, in file order. Each makes a pass over
    /// [`SpriteType::edge_rules`].
    pub edges: Vec<SpriteKind>,
    pub timers: Vec<Timer>,
    pub terminations: Vec<Termination>,
}

impl VgdlRules {
    pub fn kinds(&self) -> impl Iterator<Item = SpriteKind> + use<> {
        (0..self.types.len() as u16).map(SpriteKind)
    }

    /// The match sets of `kinds`, one after the other.
    pub fn matched_by(&self, kinds: &[SpriteKind]) -> impl Iterator<Item = SpriteKind> {
        let match_sets = kinds.iter().map(|&kind| &self[kind].match_set.kinds);
        match_sets.flatten().copied()
    }

    /// The rules that run when sprites of these two types overlap.
    pub fn rules_between(
        &self,
        one: SpriteKind,
        other: SpriteKind,
    ) -> impl Iterator<Item = &InteractionRule> {
        let covers = move |pair: &CollisionPair, a, b| {
            self[pair.a].match_set.contains(a) && self[pair.b].match_set.contains(b)
        };
        self.pairs
            .iter()
            .filter(move |pair| covers(pair, one, other) || covers(pair, other, one))
            .flat_map(|pair| &pair.rules)
            .map(|&id| &self[id])
    }

    /// Whether any rule runs when a sprite of this type overlaps another.
    pub fn can_collide(&self, kind: SpriteKind) -> bool {
        let mut sides = self.pairs.iter().flat_map(|pair| [pair.a, pair.b]);
        sides.any(|side| self[side].match_set.contains(kind))
    }

    /// Whether a sprite of this type can appear during a match.
    pub fn can_create(&self, kind: SpriteKind) -> bool {
        let by_classes = self.types.iter().flat_map(SpriteType::offspring);
        let effects = self.interactions.iter().map(|rule| &rule.effect);
        by_classes
            .chain(effects.flat_map(RuleEffect::offspring))
            .any(|child| child == kind)
    }

    /// The types from the bottom of a picture to its top.
    pub fn layers(&self) -> impl Iterator<Item = SpriteKind> {
        self.kinds()
            .filter(|&kind| !self[kind].ordered)
            .chain(self.order.iter().copied())
    }
}

impl Index<SpriteKind> for VgdlRules {
    type Output = SpriteType;

    fn index(&self, kind: SpriteKind) -> &SpriteType {
        &self.types[kind.index()]
    }
}

impl Index<RuleId> for VgdlRules {
    type Output = InteractionRule;

    fn index(&self, rule: RuleId) -> &InteractionRule {
        &self.interactions[rule.0]
    }
}

/// A level file after parsing.
#[derive(Debug, Clone)]
pub struct VgdlLevel {
    pub width: i32,
    pub height: i32,
    /// Each sprite's type, column and row, in the order of creation.
    pub sprites: Vec<(SpriteKind, i32, i32)>,
}
