//! The sprite classes: the defaults of each, and the parameters that it reads.

use super::findings::Severity;
use super::looks;
use super::outline::Word;
use super::params::{self, Params};
use crate::error::Error;
use crate::games::vgdl::action::AvatarAction::{self, Down, Left, Nil, Right, Up, Use};
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{
    Avatar, Behaviour, Brood, Chase, Inertia, Kind, Pursuit, ResourceType, Shape, Spawner,
    SpriteType, Steering, Weapon,
};

/// How a class moves unless its parameters say otherwise.
#[derive(Clone, Copy)]
struct Gait {
    fixed: bool,
    speed: f64,
    /// What it faces, if it is oriented.
    facing: Option<Vector>,
}

const STATIC: Gait = Gait {
    fixed: true,
    speed: 0.0,
    facing: None,
};
const LOOSE: Gait = Gait {
    fixed: false,
    ..STATIC
};
const WALKING: Gait = Gait {
    speed: 1.0,
    ..LOOSE
};
const FLYING: Gait = Gait {
    facing: Some(Vector::ZERO),
    ..WALKING
};
const HOVERING: Gait = Gait {
    facing: Some(Vector::RIGHT),
    ..LOOSE
};
const HEADING: Gait = Gait {
    facing: Some(Vector::RIGHT),
    ..WALKING
};

const MOVES: &[AvatarAction] = &[Nil, Up, Left, Down, Right];

struct Class {
    name: &'static str,
    gait: Gait,
    shape: Shape,
    /// The parameter that it cannot do without.
    needs: Option<&'static str>,
    read: fn(&mut Params, Kind) -> Behaviour,
}

const fn class(
    name: &'static str,
    gait: Gait,
    shape: Shape,
    read: fn(&mut Params, Kind) -> Behaviour,
) -> Class {
    Class {
        name,
        gait,
        shape,
        needs: None,
        read,
    }
}

impl Class {
    const fn needs(self, key: &'static str) -> Self {
        Self {
            needs: Some(key),
            ..self
        }
    }
}

#[rustfmt::skip]
const CLASSES: &[Class] = &[
    class("Immovable", STATIC, Shape::Block, basic),
    class("Door", STATIC, Shape::Door, basic),
    class("Portal", STATIC, Shape::Door, basic).needs("stype"),
    class("Conveyor", Gait { facing: Some(Vector::ZERO), ..STATIC }, Shape::Arrow, basic),
    class("Passive", LOOSE, Shape::Crate, basic),
    class("Resource", LOOSE, Shape::Gem, basic),
    class("Missile", FLYING, Shape::Arrow, basic),
    class("ErraticMissile", FLYING, Shape::Arrow, basic),
    class("RandomMissile", Gait { facing: Some(Vector::UNDECIDED), ..FLYING }, Shape::Arrow, |_, _| Behaviour::RandomMissile),
    class("Flicker", LOOSE, Shape::Spark, flicker),
    class("OrientedFlicker", Gait { speed: 0.0, ..FLYING }, Shape::Spark, flicker),
    class("Spreader", LOOSE, Shape::Spark, spreader),

    class("SpawnPoint", STATIC, Shape::Nest, |p, _| spawner(Brood::One(p.kind("stype")), false, p)).needs("stype"),
    class("Bomber", HOVERING, Shape::Creature, |p, _| spawner(Brood::One(p.kind("stype")), false, p)).needs("stype"),
    class("RandomBomber", HEADING, Shape::Creature, |p, _| spawner(Brood::One(p.kind("stype")), true, p)).needs("stype"),
    class("BomberRandomMissile", HOVERING, Shape::Creature, |p, _| spawner(Brood::OneOf(p.kinds("stypeMissile")), false, p)).needs("stypeMissile"),
    class("SpawnPointMultiSprite", Gait { fixed: true, ..HOVERING }, Shape::Nest, |p, _| spawner(Brood::All(p.kinds("stypes")), false, p)).needs("stypes"),

    class("RandomNPC", WALKING, Shape::Creature, |p, _| walker(Pursuit::None, p)),
    class("Chaser", WALKING, Shape::Creature, |p, _| chaser(false, false, p)).needs("stype"),
    class("Fleeing", WALKING, Shape::Creature, |p, _| chaser(true, false, p)).needs("stype"),
    class("LOSChaser", WALKING, Shape::Creature, |p, _| chaser(false, true, p)).needs("stype"),
    class("PathChaser", WALKING, Shape::Creature, |p, _| walker(Pursuit::Path(p.kind("stype")), p)).needs("stype"),
    class("PathAltChaser", WALKING, Shape::Creature, |p, _| hunter(None, p)).needs("stype1"),
    class("RandomPathAltChaser", WALKING, Shape::Creature, |p, _| hunter(p.number("epsilon").or(Some(0.0)), p)).needs("stype1"),

    class("MovingAvatar", WALKING, Shape::Avatar, |_, _| unarmed(Steering::Sliding, MOVES)),
    class("HorizontalAvatar", WALKING, Shape::Avatar, |_, _| unarmed(Steering::Sliding, &[Nil, Left, Right])),
    class("VerticalAvatar", WALKING, Shape::Avatar, |_, _| unarmed(Steering::Sliding, &[Nil, Up, Down])),
    class("FlakAvatar", WALKING, Shape::Avatar, flak).needs("stype"),
    class("OrientedAvatar", HEADING, Shape::Avatar, |_, _| unarmed(Steering::Facing, MOVES)),
    class("ShootAvatar", HEADING, Shape::Avatar, |p, _| armed(Steering::Facing, p)).needs("stype"),
    class("ShootOnlyAvatar", HEADING, Shape::Avatar, |p, _| armed(Steering::Turret, p)).needs("stype"),
    class("MissileAvatar", HEADING, Shape::Avatar, |_, _| unarmed(Steering::Drifting, MOVES)),
    class("OngoingAvatar", HEADING, Shape::Avatar, |_, _| unarmed(Steering::Ongoing, MOVES)),
    class("OngoingShootAvatar", HEADING, Shape::Avatar, |p, _| armed(Steering::Ongoing, p)).needs("stype"),
    class("OngoingTurningAvatar", HEADING, Shape::Avatar, turning),
];

#[rustfmt::skip]
const CONTINUOUS: &[&str] = &[
    "AimedAvatar", "BirdAvatar", "CarAvatar", "LanderAvatar", "PlatformerAvatar", "SpaceshipAvatar", "WizardAvatar",
    "RandomInertial", "Walker", "WalkerJumper",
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
        .remedy("see docs/vgdl-language.md for what it does")
}

/// Whether `params` has what `class` cannot do without.
pub fn is_complete(class: &str, params: &mut Params) -> bool {
    CLASSES
        .iter()
        .find(|it| it.name == class)
        .and_then(|it| it.needs)
        .is_none_or(|key| params.word(key).is_some())
}

fn find(word: Word, params: &mut Params) -> Option<&'static Class> {
    let found = CLASSES.iter().find(|class| class.name == word.text);
    if CONTINUOUS.contains(&word.text) {
        params.notes.add(Severity::Error, &word.span(), || {
            continuous_physics(word.text)
        });
    } else if UNSUPPORTED.contains(&word.text) {
        params
            .notes
            .add(Severity::Error, &word.span(), || unsupported(word.text));
    } else if found.is_none() {
        params.notes.unknown(
            Severity::Error,
            &word.span(),
            ("class", word.text),
            CLASSES.iter().map(|it| it.name),
        );
    }
    found
}

/// A type with all that its class and parameters decide.
pub fn read(
    name: Word,
    kind: Kind,
    class: Option<Word>,
    p: &mut Params,
    resources: &mut [ResourceType],
) -> SpriteType {
    let class = class.and_then(|word| find(word, p));
    let gait = class.map_or(STATIC, |class| class.gait);
    let behaviour = class.map_or(Behaviour::Abstract, |class| (class.read)(p, kind));
    let facing = p
        .direction("orientation")
        .or(gait.facing)
        .unwrap_or_default();
    let turns_first =
        matches!(&behaviour, Behaviour::Avatar(avatar) if avatar.steering != Steering::Sliding);
    let gives = class.filter(|class| class.name == "Resource").map(|_| {
        let resource = p.word("resource_name").unwrap_or(name);
        let resource = p.resource_named(resource);
        resources[resource.0].cap = p.int("limit").unwrap_or(2);
        (resource, p.int("value").unwrap_or(1))
    });
    let hidden = p.by_seat(
        "hidden",
        "True or False, or one for each seat",
        params::boolean,
    );
    p.ignore(&["singleton", "portal", "is_npc"]);
    SpriteType {
        name: name.text.into(),
        fixed: gait.fixed,
        stationary: p.flag("stationary"),
        oriented: gait.facing.is_some() || facing != Vector::ZERO,
        facing,
        speed: p.number("speed").unwrap_or(gait.speed),
        cooldown: p.int("cooldown").unwrap_or(1).max(1),
        rotate_in_place: p.boolean("rotateInPlace").unwrap_or(turns_first),
        health: p.int("healthPoints").unwrap_or(0),
        health_cap: p.int("limitHealthPoints").unwrap_or(1000),
        time_to_live: p.int("timeToLive").unwrap_or(-1),
        size: (extent("wMult", p), extent("hMult", p)),
        inertia: inertia(p),
        gives,
        exit: class
            .filter(|class| class.needs == Some("stype"))
            .and_then(|_| p.kinds("stype").first().copied()),
        hidden,
        looks: looks::read(kind, class.map_or(Shape::Block, |class| class.shape), p),
        behaviour,
        ..SpriteType::default()
    }
}

fn extent(key: &'static str, p: &mut Params) -> f64 {
    let cells = p.number(key).unwrap_or(1.0);
    if let Some(word) = p
        .word(key)
        .filter(|_| cells <= 0.0 || cells > limits::SIDE as f64)
    {
        let remedy = format!("choose more than 0 and at most {}", limits::SIDE);
        p.notes
            .error(&word.span(), format!("`{key}` is out of range"), remedy);
        return 1.0;
    }
    cells
}

fn inertia(p: &mut Params) -> Option<Inertia> {
    let continuous = |word: Word| {
        ["GRID", "CONT"]
            .contains(&word.text)
            .then(|| word.text == "CONT")
    };
    p.parsed("physicstype", "GRID or CONT", continuous)?
        .then(|| Inertia {
            // GVGAI keeps a mass in 32 bits.
            mass: f64::from(p.number("mass").unwrap_or(1.0) as f32),
            friction: p.number("friction").unwrap_or(0.0),
            max_speed: p.number("max_speed").filter(|&speed| speed != -1.0),
        })
}

fn basic(_: &mut Params, _: Kind) -> Behaviour {
    Behaviour::Basic
}

fn flicker(p: &mut Params, _: Kind) -> Behaviour {
    Behaviour::Flicker {
        limit: p.int("limit").unwrap_or(1),
    }
}

fn spreader(p: &mut Params, own: Kind) -> Behaviour {
    Behaviour::Spreader {
        limit: p.int("limit").unwrap_or(1),
        chance: p.number("spreadprob").unwrap_or(1.0),
        child: p.optional_kind("stype").unwrap_or(own),
    }
}

fn spawner(brood: Brood, wanders: bool, p: &mut Params) -> Behaviour {
    Behaviour::Spawner(Spawner {
        brood,
        chance: p.number("prob").unwrap_or(1.0),
        total: p.int("total").unwrap_or(0),
        child_facing: p.direction("spawnorientation").unwrap_or_default(),
        wanders,
    })
}

fn walker(pursuit: Pursuit, p: &mut Params) -> Behaviour {
    Behaviour::Walker {
        patience: p.int("cons").unwrap_or(0),
        pursuit,
    }
}

fn chaser(fleeing: bool, line_of_sight: bool, p: &mut Params) -> Behaviour {
    let fleeing = p.boolean("fleeing").unwrap_or(fleeing);
    let range = p.int("maxDistance").filter(|&pixels| pixels >= 0);
    walker(
        Pursuit::Straight(Chase {
            prey: p.kind("stype"),
            fleeing,
            range,
            line_of_sight,
        }),
        p,
    )
}

fn hunter(epsilon: Option<f64>, p: &mut Params) -> Behaviour {
    p.ignore(&["stype2"]);
    walker(
        Pursuit::Hunt {
            prey: p.kinds("stype1"),
            random_target: p.flag("randomTarget"),
            epsilon,
        },
        p,
    )
}

fn unarmed(steering: Steering, actions: &'static [AvatarAction]) -> Behaviour {
    Behaviour::Avatar(Avatar {
        steering,
        actions,
        weapons: Vec::new(),
    })
}

fn armed(steering: Steering, p: &mut Params) -> Behaviour {
    let ammo: Vec<_> = p
        .word("ammo")
        .into_iter()
        .flat_map(Word::items)
        .map(|name| p.resource_named(name))
        .collect();
    let weapon = |(index, shot)| Weapon {
        shot,
        ammo: ammo.get(index).copied(),
        reserve: 0,
        cost: 1,
    };
    let weapons = p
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

fn flak(p: &mut Params, _: Kind) -> Behaviour {
    let weapon = Weapon {
        shot: p.kind("stype"),
        ammo: p.word("ammo").map(|name| p.resource_named(name)),
        reserve: p.int("minAmmo").unwrap_or(0).max(0),
        cost: p.int("ammoCost").unwrap_or(1),
    };
    Behaviour::Avatar(Avatar {
        steering: Steering::Sliding,
        actions: &[Nil, Left, Right, Use],
        weapons: vec![weapon],
    })
}

fn turning(p: &mut Params, _: Kind) -> Behaviour {
    unarmed(
        Steering::Turning {
            trail: p.optional_kind("spawnBehind").unwrap_or(Kind::WALL),
        },
        MOVES,
    )
}
