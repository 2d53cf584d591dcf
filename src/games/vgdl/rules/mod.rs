//! A game file after parsing: typed rules in which every name has become an index.

mod effect;
mod sprite;

use std::collections::BTreeMap;
use std::ops::{Index, Range};

pub use effect::{Becoming, Condition, Effect, Site, SpeedChange};
pub use sprite::{
    Avatar, Behaviour, Brood, Chase, Family, Inertia, Looks, Pursuit, Shape, Spawner, SpriteType,
    Steering, Weapon,
};

/// The most seats that a game can have.
pub const SEATS: usize = 2;

/// A sprite type: an index into [`Rules::types`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(pub u16);

impl Kind {
    pub const WALL: Self = Self(0);
    pub const AVATAR: Self = Self(1);

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its bit in a mask of types. Types 64 apart share one, so a mask can only rule types out.
    pub fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

/// Something that sprites hold an amount of: an index into [`Rules::resources`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resource(pub usize);

impl Resource {
    /// What a name stands for that the game does not define. Its cap is 0.
    pub const UNKNOWN: Self = Self(0);
}

#[derive(Debug)]
pub struct ResourceType {
    pub name: String,
    pub cap: i32,
}

/// A line of the InteractionSet: an index into [`Rules::interactions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleId(pub usize);

/// Which effect a rule names, for shields to compare without its spelling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EffectName(pub usize);

#[derive(Debug)]
pub struct Rule {
    pub effect: Effect,
    pub name: EffectName,
    pub score: [i32; SEATS],
    pub counter: Vec<i32>,
    pub counter_else: Vec<i32>,
    pub repeat: i32,
    /// Where it stands in the game file.
    pub span: Range<usize>,
}

/// Two types as a rule names them, with every rule for them in file order.
#[derive(Debug)]
pub struct Pair {
    pub a: Kind,
    pub b: Kind,
    /// The bits of both match sets.
    pub mask: u64,
    pub rules: Vec<RuleId>,
}

/// A rule that runs at a tick: for each sprite of `subject`, or, from `addTimer`, once for nobody.
#[derive(Debug, Clone, Copy)]
pub struct Timer {
    pub rule: RuleId,
    pub subject: Option<Kind>,
    /// Ticks from being queued to being due.
    pub delay: i32,
    /// Ticks between later runs, if it repeats.
    pub period: Option<i32>,
}

#[derive(Debug)]
pub struct Termination {
    pub test: Test,
    pub limit: i32,
    pub verdict: Verdict,
    pub span: Range<usize>,
}

/// How a termination compares the game with its limit.
#[derive(Debug)]
pub enum Test {
    AtMost(Vec<Kind>),
    AtLeast(Vec<Kind>),
    Exactly(Vec<Kind>),
    /// As `Exactly`, with sprites of this many types.
    Variety(Kind, i32),
    Timeout,
    /// Never ends the game, but holds back the tests that count sprites.
    Gate {
        counted: Vec<Kind>,
        min: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub enum Verdict {
    Fixed([bool; SEATS]),
    ByScore,
    ByCounters,
}

#[derive(Debug, Default)]
pub struct Rules {
    /// Where `BasicGame` stands in the game file.
    pub heading: Range<usize>,
    pub seats: usize,
    pub square_size: Option<i32>,
    pub counters: usize,
    /// The types that block path-finding, if the game names any.
    pub obstacles: Vec<Kind>,
    pub types: Vec<SpriteType>,
    /// The type order: what is drawn first is updated last. Types with children are not in it.
    pub order: Vec<Kind>,
    pub resources: Vec<ResourceType>,
    pub mapping: BTreeMap<char, Vec<Kind>>,
    /// The characters that are mapped to a name that is no sprite, and so cannot be used.
    pub dangling: BTreeMap<char, String>,
    pub interactions: Vec<Rule>,
    pub pairs: Vec<Pair>,
    /// The type of each `EOS` declaration, in file order. Each makes a pass over [`SpriteType::edge_rules`].
    pub edges: Vec<Kind>,
    pub timers: Vec<Timer>,
    pub terminations: Vec<Termination>,
}

impl Rules {
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        (0..self.types.len() as u16).map(Kind)
    }

    /// The types from the bottom of a picture to its top.
    pub fn layers(&self) -> impl Iterator<Item = Kind> {
        self.kinds()
            .filter(|&kind| !self[kind].ordered)
            .chain(self.order.iter().copied())
    }
}

impl Index<Kind> for Rules {
    type Output = SpriteType;

    fn index(&self, kind: Kind) -> &SpriteType {
        &self.types[kind.index()]
    }
}

impl Index<RuleId> for Rules {
    type Output = Rule;

    fn index(&self, rule: RuleId) -> &Rule {
        &self.interactions[rule.0]
    }
}

/// A level file after parsing.
#[derive(Debug, Clone)]
pub struct Level {
    pub width: i32,
    pub height: i32,
    /// Each sprite's type, column and row, in the order of creation.
    pub sprites: Vec<(Kind, i32, i32)>,
}
