//! The effects by name, and the parameters that each reads.

use super::classes::{continuous_physics, unsupported};
use super::findings::Severity;
use super::outline::Word;
use super::params::Params;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{
    Becoming, Condition, Effect, EffectName, RuleId, Rules, Site, SpeedChange, Timer,
};

type Reader = fn(&mut Params, &Rules) -> Effect;

#[rustfmt::skip]
const EFFECTS: &[(&str, Reader)] = &[
    ("killSprite", |_, _| Effect::Kill(Condition::Always)),
    ("killBoth", |_, _| Effect::KillBoth),
    ("killAll", |p, _| Effect::KillAll(p.kind("stype"))),
    ("killIfHasMore", |p, _| Effect::Kill(has_more(0, p))),
    ("killIfHasLess", |p, _| Effect::Kill(has_less(p))),
    ("killIfOtherHasMore", |p, _| Effect::Kill(other_has_more(p))),
    ("killIfFromAbove", |_, _| Effect::Kill(Condition::FromAbove)),
    ("killIfFrontal", |_, _| Effect::Kill(Condition::Frontal)),
    ("killIfNotFrontal", |_, _| Effect::Kill(Condition::NotFrontal)),
    ("killIfFast", |p, _| Effect::Kill(Condition::Fast(p.number("limspeed").unwrap_or(1.0)))),
    ("killIfSlow", |p, _| Effect::Kill(Condition::Slow(p.number("limspeed").unwrap_or(1.0)))),
    ("killIfAlive", |_, _| Effect::Kill(Condition::OtherAlive)),

    ("stepBack", |p, _| Effect::StepBack { pixel_perfect: p.flag("pixelPerfect") }),
    ("undoAll", |p, _| Effect::UndoAll { except: p.optional_kinds("notStype") }),
    ("bounceForward", |_, _| Effect::BounceForward),
    ("pullWithIt", |p, _| Effect::PullWithIt { pixel_perfect: p.flag("pixelPerfect") }),
    ("turnAround", |_, _| Effect::TurnAround),
    ("reverseDirection", |_, _| Effect::ReverseDirection),
    ("flipDirection", |_, _| Effect::FlipDirection),
    ("attractGaze", |p, _| Effect::AttractGaze { chance: chance(p), align: p.flag("align") }),
    ("align", |p, _| Effect::Align { orient: p.boolean("orient").unwrap_or(true) }),
    ("wrapAround", |p, _| Effect::WrapAround { offset: p.number("offset").unwrap_or(0.0) }),
    ("teleportToExit", |_, _| Effect::TeleportToExit),
    ("setSpeedForAll", |p, _| change_speed(SpeedChange::Set, 0.0, p)),
    ("increaseSpeedToAll", |p, _| change_speed(SpeedChange::Increase, 0.1, p)),
    ("decreaseSpeedToAll", |p, _| change_speed(SpeedChange::Decrease, 0.1, p)),
    ("wallStop", |_, _| Effect::WallStop),
    ("wallBounce", |_, _| Effect::WallBounce),
    ("bounceDirection", |p, _| Effect::BounceDirection { max_angle: p.number("maxBounceAngleDeg").unwrap_or(60.0) }),

    ("transformTo", |p, _| Effect::Transform { into: p.kind("stype"), how: becoming(p) }),
    ("transformToAll", |p, _| Effect::TransformAll { from: p.kind("stype"), into: p.kind("stypeTo"), how: becoming(p) }),
    ("transformIfCount", transform_if_count),
    ("transformToRandomChild", transform_to_random_child),
    ("transformToSingleton", transform_to_singleton),
    ("cloneSprite", |_, _| Effect::Clone),
    ("spawn", |p, _| spawn(Site::AtFirst, Condition::Always, p)),
    ("spawnIfHasMore", |p, _| spawn(Site::AtFirst, has_more(p.int("spend").unwrap_or(0), p), p)),
    ("spawnIfHasLess", |p, _| spawn(Site::AtFirst, has_less(p), p)),
    ("spawnBehind", |p, _| spawn(Site::BySecond { direction: Vector::ZERO, vacated: true }, Condition::Always, p)),
    ("spawnAbove", |p, _| spawn_beside(Vector::UP, p)),
    ("spawnBelow", |p, _| spawn_beside(Vector::DOWN, p)),
    ("spawnLeft", |p, _| spawn_beside(Vector::LEFT, p)),
    ("spawnRight", |p, _| spawn_beside(Vector::RIGHT, p)),
    ("updateSpawnType", |p, _| Effect::UpdateSpawnType { spawners: p.kind("spawnPoint"), child: p.kind("stype") }),

    ("collectResource", |p, _| Effect::Collect { consume: p.boolean("killResource").unwrap_or(true) }),
    ("collectResourceIfHeld", collect_if_held),
    ("changeResource", |p, _| Effect::ChangeResource { resource: p.resource("resource"), by: value(p), consume: p.flag("killResource") }),
    ("addHealthPoints", |p, _| Effect::Heal { by: value(p), to_cap: false, kill_second: p.flag("killSecond") }),
    ("addHealthPointsToMax", |p, _| Effect::Heal { by: value(p), to_cap: true, kill_second: p.flag("killSecond") }),
    ("subtractHealthPoints", hurt),
    ("removeScore", |p, _| Effect::RemoveScore { of: p.optional_kind("stype"), kill_second: p.flag("killSecond") }),
    ("addTimer", add_timer),
    ("shieldFrom", |p, _| Effect::Shield { from: p.kind("stype"), effect: other_effect(p).unwrap_or(EffectName(0)) }),
];

const CONTINUOUS: &[&str] = &["killIfNotUpright", "wallReverse", "waterPhysics"];
/// GVGAI has these, but none of its grid games uses them.
const UNSUPPORTED: &[&str] = &["halfSpeed", "spawnIfCounterSubTypes"];

pub fn find(word: Word, p: &mut Params) -> Option<EffectName> {
    let found = EFFECTS.iter().position(|(name, _)| *name == word.text);
    if CONTINUOUS.contains(&word.text) {
        p.notes.add(Severity::Error, &word.span(), || {
            continuous_physics(word.text)
        });
    } else if UNSUPPORTED.contains(&word.text) {
        p.notes
            .add(Severity::Error, &word.span(), || unsupported(word.text));
    } else if found.is_none() {
        p.notes.unknown(
            Severity::Error,
            &word.span(),
            ("effect", word.text),
            EFFECTS.iter().map(|(name, _)| name),
        );
    }
    found.map(EffectName)
}

/// The effect of the rule that is about to be added to `rules`.
pub fn read(name: EffectName, p: &mut Params, rules: &Rules) -> Effect {
    (EFFECTS[name.0].1)(p, rules)
}

/// A timer for the rule that is about to be added to `rules`.
pub fn timer(p: &mut Params, rules: &Rules) -> Timer {
    let delay = p.int("timer").unwrap_or(-1);
    let repeating = p.flag("repeating");
    if repeating && delay <= 0 {
        p.notes.error(
            &p.owner(),
            "this timer would repeat for ever within one tick",
            "add `timer=1`, or more",
        );
    }
    Timer {
        rule: RuleId(rules.interactions.len()),
        subject: None,
        delay,
        period: repeating.then_some(delay),
    }
}

fn chance(p: &mut Params) -> f64 {
    p.number("prob").unwrap_or(1.0)
}

fn value(p: &mut Params) -> i32 {
    p.int("value").unwrap_or(1)
}

fn limit(p: &mut Params) -> i32 {
    p.int("limit").unwrap_or(0)
}

fn has_more(spend: i32, p: &mut Params) -> Condition {
    Condition::HasMore {
        resource: p.resource("resource"),
        limit: limit(p),
        spend,
    }
}

fn has_less(p: &mut Params) -> Condition {
    Condition::HasLess {
        resource: p.resource("resource"),
        limit: limit(p),
    }
}

fn other_has_more(p: &mut Params) -> Condition {
    let limit = limit(p);
    let spend = if p.flag("subtract") { limit } else { 0 };
    Condition::OtherHasMore {
        resource: p.resource("resource"),
        limit,
        spend,
    }
}

fn change_speed(change: SpeedChange, default: f64, p: &mut Params) -> Effect {
    Effect::ChangeSpeed {
        of: p.kind("stype"),
        change,
        value: p.number("value").unwrap_or(default),
    }
}

fn becoming(p: &mut Params) -> Becoming {
    Becoming {
        force_orientation: p.flag("forceOrientation"),
        kill_second: p.flag("killSecond"),
    }
}

fn transform_if_count(p: &mut Params, _: &Rules) -> Effect {
    Effect::TransformIfCount {
        counted: p.kind("stypeCount"),
        least: p.int("geq").unwrap_or(0),
        most: p.int("leq").unwrap_or(10_000),
        into: p.kind("stype"),
        otherwise: p.optional_kind("estype"),
        how: becoming(p),
    }
}

fn transform_to_random_child(p: &mut Params, rules: &Rules) -> Effect {
    let parent = p.kind("stype");
    let choices: Vec<_> = rules[parent]
        .family
        .kinds
        .iter()
        .copied()
        .filter(|&kind| kind != parent)
        .collect();
    if choices.is_empty() {
        p.notes.error(
            &p.owner(),
            "this `stype` has no children to choose from",
            "nest some types under it",
        );
    }
    Effect::TransformToOneOf {
        choices,
        how: becoming(p),
    }
}

fn transform_to_singleton(p: &mut Params, _: &Rules) -> Effect {
    let take_orientation = p.flag("takeOrientation");
    Effect::TransformToSingleton {
        into: p.kind("stype"),
        others_into: p.kind("stype_other"),
        take_orientation,
    }
}

fn spawn(site: Site, condition: Condition, p: &mut Params) -> Effect {
    Effect::Spawn {
        child: p.kind("stype"),
        chance: chance(p),
        site,
        condition,
    }
}

fn spawn_beside(direction: Vector, p: &mut Params) -> Effect {
    spawn(
        Site::BySecond {
            direction,
            vacated: p.flag("stepBack"),
        },
        Condition::Always,
        p,
    )
}

fn collect_if_held(p: &mut Params, _: &Rules) -> Effect {
    let consume = p.boolean("killResource").unwrap_or(true);
    Effect::CollectIfHeld {
        held: p.resource("heldResource"),
        amount: value(p),
        consume,
    }
}

fn hurt(p: &mut Params, _: &Rules) -> Effect {
    let score_if_killed = p.scores("scoreChangeIfKilled");
    Effect::Hurt {
        by: value(p),
        limit: limit(p),
        victim: p.optional_kind("stype"),
        score_if_killed,
    }
}

fn other_effect(p: &mut Params) -> Option<EffectName> {
    let word = p.word("ftype");
    if word.is_none() {
        p.notes.error(
            &p.owner(),
            "this effect needs the parameter `ftype`",
            "add `ftype=EFFECT`, with no spaces",
        );
    }
    find(word?, p)
}

fn add_timer(p: &mut Params, rules: &Rules) -> Effect {
    let name = other_effect(p).filter(|name| EFFECTS[name.0].0 != "addTimer");
    let effect = name.map_or(Effect::Clone, |name| read(name, p, rules));
    if let Some(word) = p.word("ftype").filter(|_| !effect.is_global()) {
        let remedy =
            "choose one that names its sprites with `stype`, such as transformToAll or killAll";
        p.notes.error(
            &word.span(),
            "a timer has no sprite for this effect to work on",
            remedy,
        );
    }
    Effect::AddTimer {
        timer: timer(p, rules),
        effect: Box::new(effect),
    }
}
