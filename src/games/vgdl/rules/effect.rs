//! The effects of the InteractionSet. `a` is the first sprite of a rule and `b` the second.

use super::{EffectName, Kind, Resource, SEATS, Timer};
use crate::games::vgdl::geometry::Vector;

#[derive(Debug)]
pub enum Effect {
    Kill(Condition),
    KillBoth,
    KillAll(Kind),

    StepBack {
        pixel_perfect: bool,
    },
    UndoAll {
        except: Vec<Kind>,
    },
    BounceForward,
    PullWithIt {
        pixel_perfect: bool,
    },
    TurnAround,
    ReverseDirection,
    FlipDirection,
    AttractGaze {
        chance: f64,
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
        of: Kind,
        change: SpeedChange,
        value: f64,
    },
    WallStop,
    WallBounce,
    BounceDirection {
        max_angle: f64,
    },

    Transform {
        into: Kind,
        how: Becoming,
    },
    TransformAll {
        from: Kind,
        into: Kind,
        how: Becoming,
    },
    TransformIfCount {
        counted: Kind,
        least: i32,
        most: i32,
        into: Kind,
        otherwise: Option<Kind>,
        how: Becoming,
    },
    TransformToOneOf {
        choices: Vec<Kind>,
        how: Becoming,
    },
    TransformToSingleton {
        into: Kind,
        others_into: Kind,
        take_orientation: bool,
    },
    Clone,
    Spawn {
        child: Kind,
        chance: f64,
        site: Site,
        condition: Condition,
    },
    UpdateSpawnType {
        spawners: Kind,
        child: Kind,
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
        victim: Option<Kind>,
        score_if_killed: [i32; SEATS],
    },
    RemoveScore {
        of: Option<Kind>,
        kill_second: bool,
    },
    /// Queues `effect`, which has no sprites to work on.
    AddTimer {
        timer: Timer,
        effect: Box<Effect>,
    },
    Shield {
        from: Kind,
        effect: EffectName,
    },
}

/// When a kill or a spawn happens.
#[derive(Debug, Clone, Copy)]
pub enum Condition {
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
pub enum Site {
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
pub struct Becoming {
    pub force_orientation: bool,
    pub kill_second: bool,
}

impl Effect {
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

    /// Whether it does nothing without a `b`, as under `EOS` and `TIME`.
    pub fn needs_second(&self) -> bool {
        match self {
            Self::Kill(condition) => !matches!(
                condition,
                Condition::Always | Condition::HasMore { .. } | Condition::HasLess { .. }
            ),
            Self::Spawn { site, .. } => matches!(site, Site::BySecond { .. }),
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
    pub fn offspring(&self) -> Vec<Kind> {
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
