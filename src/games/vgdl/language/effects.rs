//! The effects by name, and the parameters that each reads.

use super::classes::{continuous_physics, unsupported};
use super::findings::Severity;
use super::outline::SourceWord;
use super::params::Params;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{
    EffectCondition, EffectName, RuleEffect, RuleId, SpawnSite, SpeedChange, Timer, TransformFlags,
    VgdlRules,
};

type EffectParser = fn(&mut Params, &VgdlRules) -> RuleEffect;

#[rustfmt::skip]
const EFFECTS: &[(&str, EffectParser)] = &[
    ("killSprite", |_, _| RuleEffect::Kill(EffectCondition::Always)),
    ("killBoth", |_, _| RuleEffect::KillBoth),
    ("killAll", |p, _| RuleEffect::KillAll(p.kind("stype"))),
    ("killIfHasMore", |p, _| RuleEffect::Kill(has_more(0, p))),
    ("killIfHasLess", |p, _| RuleEffect::Kill(has_less(p))),
    ("killIfOtherHasMore", |p, _| RuleEffect::Kill(other_has_more(p))),
    ("killIfFromAbove", |_, _| RuleEffect::Kill(EffectCondition::FromAbove)),
    ("killIfFrontal", |_, _| RuleEffect::Kill(EffectCondition::Frontal)),
    ("killIfNotFrontal", |_, _| RuleEffect::Kill(EffectCondition::NotFrontal)),
    ("killIfFast", |p, _| RuleEffect::Kill(EffectCondition::Fast(speed_limit(p)))),
    ("killIfSlow", |p, _| RuleEffect::Kill(EffectCondition::Slow(speed_limit(p)))),
    ("killIfAlive", |_, _| RuleEffect::Kill(EffectCondition::OtherAlive)),

    ("stepBack", |p, _| RuleEffect::StepBack { pixel_perfect: p.flag("pixelPerfect") }),
    ("undoAll", |p, _| RuleEffect::UndoAll { except: p.optional_kinds("notStype") }),
    ("bounceForward", |_, _| RuleEffect::BounceForward),
    ("pullWithIt", |p, _| RuleEffect::PullWithIt { pixel_perfect: p.flag("pixelPerfect") }),
    ("turnAround", |_, _| RuleEffect::TurnAround),
    ("reverseDirection", |_, _| RuleEffect::ReverseDirection),
    ("flipDirection", |_, _| RuleEffect::FlipDirection),
    ("attractGaze", attract_gaze),
    ("align", |p, _| RuleEffect::Align { orient: p.boolean("orient").unwrap_or(true) }),
    ("wrapAround", wrap_around),
    ("teleportToExit", |_, _| RuleEffect::TeleportToExit),
    ("setSpeedForAll", |p, _| change_speed(SpeedChange::Set, 0.0, p)),
    ("increaseSpeedToAll", |p, _| change_speed(SpeedChange::Increase, 0.1, p)),
    ("decreaseSpeedToAll", |p, _| change_speed(SpeedChange::Decrease, 0.1, p)),
    ("wallStop", |_, _| RuleEffect::WallStop),
    ("wallBounce", |_, _| RuleEffect::WallBounce),
    ("bounceDirection", bounce_direction),

    ("transformTo", transform_to),
    ("transformToAll", transform_to_all),
    ("transformIfCount", transform_if_count),
    ("transformToRandomChild", transform_to_random_child),
    ("transformToSingleton", transform_to_singleton),
    ("cloneSprite", |_, _| RuleEffect::Clone),
    ("spawn", |p, _| spawn(SpawnSite::AtFirst, EffectCondition::Always, p)),
    ("spawnIfHasMore", spawn_if_has_more),
    ("spawnIfHasLess", |p, _| spawn(SpawnSite::AtFirst, has_less(p), p)),
    ("spawnBehind", spawn_behind),
    ("spawnAbove", |p, _| spawn_beside(Vector::UP, p)),
    ("spawnBelow", |p, _| spawn_beside(Vector::DOWN, p)),
    ("spawnLeft", |p, _| spawn_beside(Vector::LEFT, p)),
    ("spawnRight", |p, _| spawn_beside(Vector::RIGHT, p)),
    ("updateSpawnType", update_spawn_type),

    ("collectResource", |p, _| RuleEffect::Collect { consume: consumes_resource(p) }),
    ("collectResourceIfHeld", collect_if_held),
    ("changeResource", change_resource),
    ("addHealthPoints", heal),
    ("addHealthPointsToMax", heal_to_cap),
    ("subtractHealthPoints", hurt),
    ("removeScore", remove_score),
    ("addTimer", add_timer),
    ("shieldFrom", shield_from),
];

/// GVGAI's effects that need its continuous physics.
const CONTINUOUS: &[&str] = &["killIfNotUpright", "wallReverse", "waterPhysics"];
/// GVGAI has these, but none of its grid games uses them.
const UNSUPPORTED: &[&str] = &["halfSpeed", "spawnIfCounterSubTypes"];

/// Looks up an effect, and reports an error if it is unknown or unsupported.
pub fn find(word: SourceWord, params: &mut Params) -> Option<EffectName> {
    let name = word.text;
    let span = word.span();
    let reporter = &mut *params.reporter;
    let found = EFFECTS.iter().position(|(known, _)| *known == name);
    if CONTINUOUS.contains(&name) {
        reporter.add(Severity::Error, &span, || continuous_physics(name));
    } else if UNSUPPORTED.contains(&name) {
        reporter.add(Severity::Error, &span, || unsupported(name));
    } else if found.is_none() {
        let known = EFFECTS.iter().map(|(known, _)| known);
        reporter.unknown(Severity::Error, &span, ("effect", name), known);
    }
    found.map(EffectName)
}

/// The effect of the rule that is about to be added to `rules`.
pub fn read(name: EffectName, params: &mut Params, rules: &VgdlRules) -> RuleEffect {
    let (_, parse) = EFFECTS[name.0];
    parse(params, rules)
}

/// A timer for the rule that is about to be added to `rules`.
pub fn timer(params: &mut Params, rules: &VgdlRules) -> Timer {
    let delay = params.int("timer").unwrap_or(-1);
    let repeating = params.flag("repeating");
    if repeating && delay <= 0 {
        params.reporter.error(
            &params.owner(),
            "this timer would repeat forever within one tick",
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

fn probability(params: &mut Params) -> f64 {
    params.number("prob").unwrap_or(1.0)
}

fn value(params: &mut Params) -> i32 {
    params.int("value").unwrap_or(1)
}

fn limit(params: &mut Params) -> i32 {
    params.int("limit").unwrap_or(0)
}

fn speed_limit(params: &mut Params) -> f64 {
    params.number("limspeed").unwrap_or(1.0)
}

fn consumes_resource(params: &mut Params) -> bool {
    params.boolean("killResource").unwrap_or(true)
}

fn has_more(spend: i32, params: &mut Params) -> EffectCondition {
    EffectCondition::HasMore {
        resource: params.resource("resource"),
        limit: limit(params),
        spend,
    }
}

fn has_less(params: &mut Params) -> EffectCondition {
    EffectCondition::HasLess {
        resource: params.resource("resource"),
        limit: limit(params),
    }
}

fn other_has_more(params: &mut Params) -> EffectCondition {
    let limit = limit(params);
    let spend = if params.flag("subtract") { limit } else { 0 };
    EffectCondition::OtherHasMore {
        resource: params.resource("resource"),
        limit,
        spend,
    }
}

fn attract_gaze(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::AttractGaze {
        probability: probability(params),
        align: params.flag("align"),
    }
}

fn wrap_around(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::WrapAround {
        offset: params.number("offset").unwrap_or(0.0),
    }
}

fn bounce_direction(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::BounceDirection {
        max_angle: params.number("maxBounceAngleDeg").unwrap_or(60.0),
    }
}

fn change_speed(change: SpeedChange, default: f64, params: &mut Params) -> RuleEffect {
    RuleEffect::ChangeSpeed {
        of: params.kind("stype"),
        change,
        value: params.number("value").unwrap_or(default),
    }
}

fn transform_flags(params: &mut Params) -> TransformFlags {
    TransformFlags {
        force_orientation: params.flag("forceOrientation"),
        kill_second: params.flag("killSecond"),
    }
}

fn transform_to(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::Transform {
        into: params.kind("stype"),
        flags: transform_flags(params),
    }
}

fn transform_to_all(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::TransformAll {
        from: params.kind("stype"),
        into: params.kind("stypeTo"),
        flags: transform_flags(params),
    }
}

fn transform_if_count(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::TransformIfCount {
        counted: params.kind("stypeCount"),
        least: params.int("geq").unwrap_or(0),
        most: params.int("leq").unwrap_or(10_000),
        into: params.kind("stype"),
        otherwise: params.optional_kind("estype"),
        flags: transform_flags(params),
    }
}

fn transform_to_random_child(params: &mut Params, rules: &VgdlRules) -> RuleEffect {
    let parent = params.kind("stype");
    let mut choices = rules[parent].match_set.kinds.clone();
    choices.retain(|&kind| kind != parent);
    if choices.is_empty() {
        params.reporter.error(
            &params.owner(),
            "this `stype` has no children to choose from",
            "nest some types under it",
        );
    }
    RuleEffect::TransformToOneOf {
        choices,
        flags: transform_flags(params),
    }
}

fn transform_to_singleton(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    let take_orientation = params.flag("takeOrientation");
    RuleEffect::TransformToSingleton {
        into: params.kind("stype"),
        others_into: params.kind("stype_other"),
        take_orientation,
    }
}

fn spawn(site: SpawnSite, condition: EffectCondition, params: &mut Params) -> RuleEffect {
    RuleEffect::Spawn {
        child: params.kind("stype"),
        probability: probability(params),
        site,
        condition,
    }
}

fn spawn_if_has_more(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    let spend = params.int("spend").unwrap_or(0);
    let condition = has_more(spend, params);
    spawn(SpawnSite::AtFirst, condition, params)
}

fn spawn_behind(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    let site = SpawnSite::BySecond {
        direction: Vector::ZERO,
        vacated: true,
    };
    spawn(site, EffectCondition::Always, params)
}

fn spawn_beside(direction: Vector, params: &mut Params) -> RuleEffect {
    let vacated = params.flag("stepBack");
    spawn(
        SpawnSite::BySecond { direction, vacated },
        EffectCondition::Always,
        params,
    )
}

fn update_spawn_type(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::UpdateSpawnType {
        spawners: params.kind("spawnPoint"),
        child: params.kind("stype"),
    }
}

fn collect_if_held(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    let consume = consumes_resource(params);
    RuleEffect::CollectIfHeld {
        held: params.resource("heldResource"),
        amount: value(params),
        consume,
    }
}

fn change_resource(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::ChangeResource {
        resource: params.resource("resource"),
        by: value(params),
        consume: params.flag("killResource"),
    }
}

fn heal(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::Heal {
        by: value(params),
        to_cap: false,
        kill_second: params.flag("killSecond"),
    }
}

fn heal_to_cap(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::Heal {
        by: value(params),
        to_cap: true,
        kill_second: params.flag("killSecond"),
    }
}

fn hurt(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    let score_if_killed = params.scores("scoreChangeIfKilled");
    RuleEffect::Hurt {
        by: value(params),
        limit: limit(params),
        victim: params.optional_kind("stype"),
        score_if_killed,
    }
}

fn remove_score(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::RemoveScore {
        of: params.optional_kind("stype"),
        kill_second: params.flag("killSecond"),
    }
}

fn shield_from(params: &mut Params, _: &VgdlRules) -> RuleEffect {
    RuleEffect::Shield {
        from: params.kind("stype"),
        // A missing effect has been reported as an error, so any placeholder will do.
        effect: other_effect(params).unwrap_or(EffectName(0)),
    }
}

/// The effect that the parameter `ftype` names.
fn other_effect(params: &mut Params) -> Option<EffectName> {
    let word = params.word("ftype");
    if word.is_none() {
        params.reporter.error(
            &params.owner(),
            "this effect needs the parameter `ftype`",
            "add `ftype=EFFECT`, with no spaces",
        );
    }
    find(word?, params)
}

fn add_timer(params: &mut Params, rules: &VgdlRules) -> RuleEffect {
    let name = other_effect(params).filter(|name| EFFECTS[name.0].0 != "addTimer");
    // The placeholder needs a sprite, so a nested `addTimer` is reported below.
    let effect = name.map_or(RuleEffect::Clone, |name| read(name, params, rules));
    if !effect.is_global()
        && let Some(word) = params.word("ftype")
    {
        let remedy =
            "choose one that names its sprites with `stype`, such as transformToAll or killAll";
        params.reporter.error(
            &word.span(),
            "a timer has no sprite for this effect to work on",
            remedy,
        );
    }
    RuleEffect::AddTimer {
        timer: timer(params, rules),
        effect: Box::new(effect),
    }
}
