//! The effects of the InteractionSet. `a` is the first sprite of a rule and `b` the second.

use super::{EffectName, Resource, SEATS, SpriteKind, Timer};
use crate::games::vgdl::geometry::Vector;

#[derive(Debug)]
pub enum RuleEffect {
    Kill(EffectCondition),
    KillBoth,
    KillAll(SpriteKind),

    StepBack {
        pixel_perfect: bool,
    },
    UndoAll {
        except: Vec<SpriteKind>,
    },
    BounceForward,
    PullWithIt {
        pixel_perfect: bool,
    },
    TurnAround,
    ReverseDirection,
    FlipDirection,
    AttractGaze {
        probability: f64,
        align: bool,
    },
    Align {
        orient: bool,
    },
    WrapAround {
        offset: f64,
    },
    TeleportToExit,
    ChangeSpeed {
        of: SpriteKind,
        change: SpeedChange,
        value: f64,
    },
    WallStop,
    WallBounce,
    BounceDirection {
        max_angle: f64,
    },

    Transform {
        into: SpriteKind,
        flags: TransformFlags,
    },
    TransformAll {
        from: SpriteKind,
        into: SpriteKind,
        flags: TransformFlags,
    },
    TransformIfCount {
        counted: SpriteKind,
        least: i32,
        most: i32,
        into: SpriteKind,
        otherwise: Option<SpriteKind>,
        flags: TransformFlags,
    },
    TransformToOneOf {
        choices: Vec<SpriteKind>,
        flags: TransformFlags,
    },
    TransformToSingleton {
        into: SpriteKind,
        others_into: SpriteKind,
        take_orientation: bool,
    },
    Clone,
    Spawn {
        child: SpriteKind,
        probability: f64,
        site: SpawnSite,
        condition: EffectCondition,
    },
    UpdateSpawnType {
        spawners: SpriteKind,
        child: SpriteKind,
    },

    Collect {
        consume: bool,
    },
    CollectIfHeld {
        held: Resource,
        amount: i32,
        consume: bool,
    },
    ChangeResource {
        resource: Resource,
        by: i32,
        consume: bool,
    },
    Heal {
        by: i32,
        to_cap: bool,
        kill_second: bool,
    },
    Hurt {
        by: i32,
        limit: i32,
        victim: Option<SpriteKind>,
        score_if_killed: [i32; SEATS],
    },
    RemoveScore {
        of: Option<SpriteKind>,
        kill_second: bool,
    },
    /// Queues `effect` to run later, without any sprites.
    AddTimer {
        timer: Timer,
        effect: Box<RuleEffect>,
    },
    Shield {
        from: SpriteKind,
        effect: EffectName,
    },
}

/// The condition for a kill or a spawn.
#[derive(Debug, Clone, Copy)]
pub enum EffectCondition {
    Always,
    HasMore {
        resource: Resource,
        limit: i32,
        spend: i32,
    },
    HasLess {
        resource: Resource,
        limit: i32,
    },
    OtherHasMore {
        resource: Resource,
        limit: i32,
        spend: i32,
    },
    FromAbove,
    Frontal,
    NotFrontal,
    Fast(f64),
    Slow(f64),
    OtherAlive,
}

/// Where a spawn puts its sprite.
#[derive(Debug, Clone, Copy)]
pub enum SpawnSite {
    AtFirst,
    /// One cell in `direction` from `b`, or from the place that `b` has just left.
    BySecond {
        direction: Vector,
        vacated: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub enum SpeedChange {
    Set,
    Increase,
    Decrease,
}

/// The flags of a transformation.
#[derive(Debug, Clone, Copy)]
pub struct TransformFlags {
    pub force_orientation: bool,
    pub kill_second: bool,
}

impl RuleEffect {
    /// Whether it can run with no sprite at all, as after `addTimer`.
    pub fn is_global(&self) -> bool {
        matches!(
            self,
            Self::KillAll(_)
                | Self::UndoAll { .. }
                | Self::ChangeSpeed { .. }
                | Self::TransformAll { .. }
                | Self::UpdateSpawnType { .. }
                | Self::Hurt {
                    victim: Some(_),
                    ..
                }
                | Self::RemoveScore { of: Some(_), .. }
        )
    }

    /// Whether it needs a second sprite, which `EOS` and `TIME` rules do not have.
    pub fn needs_second(&self) -> bool {
        match self {
            Self::Kill(condition) => !matches!(
                condition,
                EffectCondition::Always
                    | EffectCondition::HasMore { .. }
                    | EffectCondition::HasLess { .. }
            ),
            Self::Spawn { site, .. } => matches!(site, SpawnSite::BySecond { .. }),
            Self::TransformToSingleton {
                take_orientation, ..
            } => *take_orientation,
            Self::KillBoth
            | Self::BounceForward
            | Self::PullWithIt { .. }
            | Self::AttractGaze { .. }
            | Self::Align { .. }
            | Self::TeleportToExit
            | Self::WallStop
            | Self::WallBounce
            | Self::BounceDirection { .. }
            | Self::TransformIfCount { .. }
            | Self::Collect { .. }
            | Self::CollectIfHeld { .. }
            | Self::ChangeResource { .. } => true,
            _ => false,
        }
    }

    /// The types that it can create, other than by cloning.
    pub fn offspring(&self) -> Vec<SpriteKind> {
        match self {
            Self::Transform { into, .. } | Self::TransformAll { into, .. } => vec![*into],
            Self::TransformIfCount {
                into, otherwise, ..
            } => [*into].into_iter().chain(*otherwise).collect(),
            Self::TransformToOneOf { choices, .. } => choices.clone(),
            Self::TransformToSingleton {
                into, others_into, ..
            } => vec![*into, *others_into],
            Self::Spawn { child, .. } | Self::UpdateSpawnType { child, .. } => vec![*child],
            Self::AddTimer { effect, .. } => effect.offspring(),
            _ => Vec::new(),
        }
    }

    /// The effect itself, or the one that it queues.
    pub fn eventual(&self) -> &Self {
        match self {
            Self::AddTimer { effect, .. } => effect,
            _ => self,
        }
    }
}
