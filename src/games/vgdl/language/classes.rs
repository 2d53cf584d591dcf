//! The sprite classes: the defaults of each, and the parameters that it reads.

use super::appearance;
use super::findings::Severity;
use super::outline::SourceWord;
use super::params::{self, Params};
use crate::error::Error;
use crate::games::vgdl::action::AvatarAction::{self, Down, Left, Nil, Right, Up, Use};
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::Steering::{Drifting, Facing, Ongoing, Sliding, Turret};
use crate::games::vgdl::rules::{
    Avatar, Behaviour, Chase, Icon, Inertia, Pursuit, ResourceType, SpawnChoice, SpawnerSpec,
    SpriteKind, SpriteType, Steering, Weapon,
};

/// How a class moves by default.
#[derive(Clone, Copy)]
struct MotionDefaults {
    fixed: bool,
    speed: f64,
    /// Its initial direction, if it is oriented.
    facing: Option<Vector>,
}

const STATIC: MotionDefaults = MotionDefaults {
    fixed: true,
    speed: 0.0,
    facing: None,
};
const LOOSE: MotionDefaults = MotionDefaults {
    fixed: false,
    ..STATIC
};
const WALKING: MotionDefaults = MotionDefaults {
    speed: 1.0,
    ..LOOSE
};
const FLYING: MotionDefaults = MotionDefaults {
    facing: Some(Vector::ZERO),
    ..WALKING
};
const HOVERING: MotionDefaults = MotionDefaults {
    facing: Some(Vector::RIGHT),
    ..LOOSE
};
const HEADING: MotionDefaults = MotionDefaults {
    facing: Some(Vector::RIGHT),
    ..WALKING
};
const CONVEYING: MotionDefaults = MotionDefaults {
    facing: Some(Vector::ZERO),
    ..STATIC
};
const FLYING_AT_RANDOM: MotionDefaults = MotionDefaults {
    facing: Some(Vector::UNDECIDED),
    ..FLYING
};
const ORIENTED_AT_REST: MotionDefaults = MotionDefaults {
    speed: 0.0,
    ..FLYING
};
const STATIC_FACING_RIGHT: MotionDefaults = MotionDefaults {
    fixed: true,
    ..HOVERING
};

const MOVES: &[AvatarAction] = &[Nil, Up, Left, Down, Right];

struct SpriteClass {
    name: &'static str,
    motion: MotionDefaults,
    shape: Icon,
    /// Its required parameter, if it has one.
    needs: Option<&'static str>,
    read: fn(&mut Params, SpriteKind) -> Behaviour,
}

const fn class(
    name: &'static str,
    motion: MotionDefaults,
    shape: Icon,
    read: fn(&mut Params, SpriteKind) -> Behaviour,
) -> SpriteClass {
    SpriteClass {
        name,
        motion,
        shape,
        needs: None,
        read,
    }
}

impl SpriteClass {
    const fn needs(self, key: &'static str) -> Self {
        Self {
            needs: Some(key),
            ..self
        }
    }
}

#[rustfmt::skip]
const CLASSES: &[SpriteClass] = &[
    class("Immovable", STATIC, Icon::Block, basic),
    class("Door", STATIC, Icon::Door, basic),
    class("Portal", STATIC, Icon::Door, basic).needs("stype"),
    class("Conveyor", CONVEYING, Icon::Arrow, basic),
    class("Passive", LOOSE, Icon::Crate, basic),
    class("Resource", LOOSE, Icon::Gem, basic),
    class("Missile", FLYING, Icon::Arrow, basic),
    class("ErraticMissile", FLYING, Icon::Arrow, basic),
    class("RandomMissile", FLYING_AT_RANDOM, Icon::Arrow, |_, _| Behaviour::RandomMissile),
    class("Flicker", LOOSE, Icon::Spark, flicker),
    class("OrientedFlicker", ORIENTED_AT_REST, Icon::Spark, flicker),
    class("Spreader", LOOSE, Icon::Spark, spreader),

    class("SpawnPoint", STATIC, Icon::Nest, spawn_point).needs("stype"),
    class("Bomber", HOVERING, Icon::Creature, spawn_point).needs("stype"),
    class("RandomBomber", HEADING, Icon::Creature, random_bomber).needs("stype"),
    class("BomberRandomMissile", HOVERING, Icon::Creature, spawn_one_of).needs("stypeMissile"),
    class("SpawnPointMultiSprite", STATIC_FACING_RIGHT, Icon::Nest, spawn_all).needs("stypes"),

    class("RandomNPC", WALKING, Icon::Creature, random_walker),
    class("Chaser", WALKING, Icon::Creature, chaser).needs("stype"),
    class("Fleeing", WALKING, Icon::Creature, fleeing).needs("stype"),
    class("LOSChaser", WALKING, Icon::Creature, line_of_sight_chaser).needs("stype"),
    class("PathChaser", WALKING, Icon::Creature, path_chaser).needs("stype"),
    class("PathAltChaser", WALKING, Icon::Creature, |p, _| hunter(None, p)).needs("stype1"),
    class("RandomPathAltChaser", WALKING, Icon::Creature, random_hunter).needs("stype1"),

    class("MovingAvatar", WALKING, Icon::Avatar, |_, _| unarmed(Sliding, MOVES)),
    class("HorizontalAvatar", WALKING, Icon::Avatar, |_, _| unarmed(Sliding, &[Nil, Left, Right])),
    class("VerticalAvatar", WALKING, Icon::Avatar, |_, _| unarmed(Sliding, &[Nil, Up, Down])),
    class("FlakAvatar", WALKING, Icon::Avatar, flak).needs("stype"),
    class("OrientedAvatar", HEADING, Icon::Avatar, |_, _| unarmed(Facing, MOVES)),
    class("ShootAvatar", HEADING, Icon::Avatar, |p, _| armed(Facing, p)).needs("stype"),
    class("ShootOnlyAvatar", HEADING, Icon::Avatar, |p, _| armed(Turret, p)).needs("stype"),
    class("MissileAvatar", HEADING, Icon::Avatar, |_, _| unarmed(Drifting, MOVES)),
    class("OngoingAvatar", HEADING, Icon::Avatar, |_, _| unarmed(Ongoing, MOVES)),
    class("OngoingShootAvatar", HEADING, Icon::Avatar, |p, _| armed(Ongoing, p)).needs("stype"),
    class("OngoingTurningAvatar", HEADING, Icon::Avatar, turning),
];

/// GVGAI's classes that need its continuous physics.
const CONTINUOUS: &[&str] = &[
    "AimedAvatar",
    "BirdAvatar",
    "CarAvatar",
    "LanderAvatar",
    "PlatformerAvatar",
    "SpaceshipAvatar",
    "WizardAvatar",
    "RandomInertial",
    "Walker",
    "WalkerJumper",
];
/// GVGAI has these, but none of its grid games uses them.
const UNSUPPORTED: &[&str] = &[
    "AlternateChaser",
    "NullAvatar",
    "RandomAltChaser",
    "ResourcePack",
    "SpriteProducer",
];

pub fn continuous_physics(name: &str) -> Error {
    Error::input(format!(
        "`{name}` needs GVGAI's continuous physics, which Botbout does not support"
    ))
    .remedy("use the grid physics that docs/vgdl-language.md describes")
}

pub fn unsupported(name: &str) -> Error {
    Error::input(format!("Botbout does not support `{name}`"))
        .remedy("see docs/vgdl-language.md for what is supported")
}

/// Whether `params` includes the required parameter of the class called `name`.
pub fn is_complete(name: &str, params: &mut Params) -> bool {
    let class = CLASSES.iter().find(|class| class.name == name);
    match class.and_then(|class| class.needs) {
        Some(key) => params.word(key).is_some(),
        None => true,
    }
}

/// Looks up a class, and reports an error if it is unknown or unsupported.
fn find(word: SourceWord, params: &mut Params) -> Option<&'static SpriteClass> {
    let name = word.text;
    let span = word.span();
    let reporter = &mut *params.reporter;
    let found = CLASSES.iter().find(|class| class.name == name);
    if CONTINUOUS.contains(&name) {
        reporter.add(Severity::Error, &span, || continuous_physics(name));
    } else if UNSUPPORTED.contains(&name) {
        reporter.add(Severity::Error, &span, || unsupported(name));
    } else if found.is_none() {
        let known = CLASSES.iter().map(|class| class.name);
        reporter.unknown(Severity::Error, &span, ("class", name), known);
    }
    found
}

/// Builds a type from its class and parameters.
pub fn read(
    name: SourceWord,
    kind: SpriteKind,
    class: Option<SourceWord>,
    params: &mut Params,
    resources: &mut [ResourceType],
) -> SpriteType {
    let class = class.and_then(|word| find(word, params));
    let motion = class.map_or(STATIC, |class| class.motion);
    let behaviour = class.map_or(Behaviour::Abstract, |class| (class.read)(params, kind));
    let facing = params
        .direction("orientation")
        .or(motion.facing)
        .unwrap_or_default();
    let turns_first =
        matches!(&behaviour, Behaviour::Avatar(avatar) if avatar.steering != Steering::Sliding);

    let mut gives = None;
    if class.is_some_and(|class| class.name == "Resource") {
        let resource_name = params.word("resource_name").unwrap_or(name);
        let resource = params.resource_named(resource_name);
        resources[resource.0].cap = params.int("limit").unwrap_or(2);
        gives = Some((resource, params.int("value").unwrap_or(1)));
    }

    let hidden = params.by_seat(
        "hidden",
        "True or False, or one for each seat",
        params::boolean,
    );
    params.ignore(&["singleton", "portal", "is_npc"]);
    SpriteType {
        name: name.text.into(),
        fixed: motion.fixed,
        stationary: params.flag("stationary"),
        oriented: motion.facing.is_some() || facing != Vector::ZERO,
        facing,
        speed: params.number("speed").unwrap_or(motion.speed),
        cooldown: params.int("cooldown").unwrap_or(1).max(1),
        rotate_in_place: params.boolean("rotateInPlace").unwrap_or(turns_first),
        health: params.int("healthPoints").unwrap_or(0),
        health_cap: params.int("limitHealthPoints").unwrap_or(1000),
        time_to_live: params.int("timeToLive").unwrap_or(-1),
        size: (extent("wMult", params), extent("hMult", params)),
        inertia: inertia(params),
        gives,
        exit: class
            .filter(|class| class.needs == Some("stype"))
            .and_then(|_| params.kinds("stype").first().copied()),
        hidden,
        appearance: appearance::read(kind, class.map_or(Icon::Block, |class| class.shape), params),
        behaviour,
        ..SpriteType::default()
    }
}

/// Reads `wMult` or `hMult`, a size in cells.
fn extent(key: &'static str, params: &mut Params) -> f64 {
    let cells = params.number(key).unwrap_or(1.0);
    let is_out_of_range = cells <= 0.0 || cells > limits::SIDE as f64;
    if is_out_of_range && let Some(word) = params.word(key) {
        let remedy = format!("choose more than 0 and at most {}", limits::SIDE);
        params
            .reporter
            .error(&word.span(), format!("`{key}` is out of range"), remedy);
        return 1.0;
    }
    cells
}

fn inertia(params: &mut Params) -> Option<Inertia> {
    let parse = |word: SourceWord| match word.text {
        "GRID" => Some(false),
        "CONT" => Some(true),
        _ => None,
    };
    let is_continuous = params.parsed("physicstype", "GRID or CONT", parse)?;
    if !is_continuous {
        return None;
    }
    Some(Inertia {
        // GVGAI stores a mass as a 32-bit float.
        mass: f64::from(params.number("mass").unwrap_or(1.0) as f32),
        friction: params.number("friction").unwrap_or(0.0),
        max_speed: params.number("max_speed").filter(|&speed| speed != -1.0),
    })
}

fn basic(_: &mut Params, _: SpriteKind) -> Behaviour {
    Behaviour::Basic
}

fn flicker(params: &mut Params, _: SpriteKind) -> Behaviour {
    Behaviour::Flicker {
        limit: params.int("limit").unwrap_or(1),
    }
}

fn spreader(params: &mut Params, own: SpriteKind) -> Behaviour {
    Behaviour::Spreader {
        limit: params.int("limit").unwrap_or(1),
        probability: params.number("spreadprob").unwrap_or(1.0),
        child: params.optional_kind("stype").unwrap_or(own),
    }
}

fn spawner(spawns: SpawnChoice, params: &mut Params) -> SpawnerSpec {
    SpawnerSpec {
        spawns,
        probability: params.number("prob").unwrap_or(1.0),
        total: params.int("total").unwrap_or(0),
        child_facing: params.direction("spawnorientation").unwrap_or_default(),
        wanders: false,
    }
}

fn spawn_point(params: &mut Params, _: SpriteKind) -> Behaviour {
    let spawns = SpawnChoice::One(params.kind("stype"));
    Behaviour::Spawner(spawner(spawns, params))
}

fn random_bomber(params: &mut Params, _: SpriteKind) -> Behaviour {
    let spawns = SpawnChoice::One(params.kind("stype"));
    Behaviour::Spawner(SpawnerSpec {
        wanders: true,
        ..spawner(spawns, params)
    })
}

fn spawn_one_of(params: &mut Params, _: SpriteKind) -> Behaviour {
    let spawns = SpawnChoice::OneOf(params.kinds("stypeMissile"));
    Behaviour::Spawner(spawner(spawns, params))
}

fn spawn_all(params: &mut Params, _: SpriteKind) -> Behaviour {
    let spawns = SpawnChoice::All(params.kinds("stypes"));
    Behaviour::Spawner(spawner(spawns, params))
}

fn walker(pursuit: Pursuit, params: &mut Params) -> Behaviour {
    Behaviour::Walker {
        persistence: params.int("cons").unwrap_or(0),
        pursuit,
    }
}

fn random_walker(params: &mut Params, _: SpriteKind) -> Behaviour {
    walker(Pursuit::None, params)
}

fn chase(flees_by_default: bool, params: &mut Params) -> Chase {
    Chase {
        fleeing: params.boolean("fleeing").unwrap_or(flees_by_default),
        range: params.int("maxDistance").filter(|&pixels| pixels >= 0),
        prey: params.kind("stype"),
        line_of_sight: false,
    }
}

fn chaser(params: &mut Params, _: SpriteKind) -> Behaviour {
    walker(Pursuit::Straight(chase(false, params)), params)
}

fn fleeing(params: &mut Params, _: SpriteKind) -> Behaviour {
    walker(Pursuit::Straight(chase(true, params)), params)
}

fn line_of_sight_chaser(params: &mut Params, _: SpriteKind) -> Behaviour {
    let chase = Chase {
        line_of_sight: true,
        ..chase(false, params)
    };
    walker(Pursuit::Straight(chase), params)
}

fn path_chaser(params: &mut Params, _: SpriteKind) -> Behaviour {
    walker(Pursuit::Path(params.kind("stype")), params)
}

fn hunter(epsilon: Option<f64>, params: &mut Params) -> Behaviour {
    params.ignore(&["stype2"]);
    let pursuit = Pursuit::Hunt {
        prey: params.kinds("stype1"),
        random_target: params.flag("randomTarget"),
        epsilon,
    };
    walker(pursuit, params)
}

fn random_hunter(params: &mut Params, _: SpriteKind) -> Behaviour {
    let epsilon = params.number("epsilon").unwrap_or(0.0);
    hunter(Some(epsilon), params)
}

fn unarmed(steering: Steering, actions: &'static [AvatarAction]) -> Behaviour {
    Behaviour::Avatar(Avatar {
        steering,
        actions,
        weapons: Vec::new(),
    })
}

fn armed(steering: Steering, params: &mut Params) -> Behaviour {
    let ammo: Vec<_> = params
        .word("ammo")
        .into_iter()
        .flat_map(SourceWord::items)
        .map(|name| params.resource_named(name))
        .collect();
    let weapon = |(index, shot)| Weapon {
        shot,
        ammo: ammo.get(index).copied(),
        reserve: 0,
        cost: 1,
    };
    let weapons = params
        .kinds("stype")
        .into_iter()
        .enumerate()
        .map(weapon)
        .collect();
    Behaviour::Avatar(Avatar {
        steering,
        actions: &AvatarAction::ALL,
        weapons,
    })
}

fn flak(params: &mut Params, _: SpriteKind) -> Behaviour {
    let weapon = Weapon {
        shot: params.kind("stype"),
        ammo: params.word("ammo").map(|name| params.resource_named(name)),
        reserve: params.int("minAmmo").unwrap_or(0).max(0),
        cost: params.int("ammoCost").unwrap_or(1),
    };
    Behaviour::Avatar(Avatar {
        steering: Steering::Sliding,
        actions: &[Nil, Left, Right, Use],
        weapons: vec![weapon],
    })
}

fn turning(params: &mut Params, _: SpriteKind) -> Behaviour {
    let trail = params
        .optional_kind("spawnBehind")
        .unwrap_or(SpriteKind::WALL);
    unarmed(Steering::Turning { trail }, MOVES)
}
