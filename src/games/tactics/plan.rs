//! A unit's move, which is a plan of three orders and a message, in JSON and in keyboard shorthand.

use serde_json::{Value, json};

use super::grid::Offset;
use super::scenario::{ActionId, ScenarioRules};
use super::world::{Entity, EntityId, STEPS};
use crate::chance::Rng;
use crate::games::Illegal;
use crate::text;

pub const MAX_MESSAGE_BYTES: usize = 256;
pub const WAIT: &str = "wait";
pub const PROMPT: &str = "up to three actions, each with a direction or an offset (down, right), \
                          then `;` and a message if you like, such as \
                          `move right, kick up, throw 2 -1; I take the gap`";

/// What a unit does in one step. The offset is relative to where it stands in that step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnitOrder {
    Wait,
    Act(ActionId, Offset),
}

pub type UnitPlan = [UnitOrder; STEPS];

/// Units of a team with their plans, in the order in which they plan.
pub type TeamPlan = Vec<(EntityId, UnitPlan)>;

pub const IDLE: UnitPlan = [UnitOrder::Wait; STEPS];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TacticsMove {
    pub plan: UnitPlan,
    /// Empty if there is no message.
    pub message: String,
}

impl TacticsMove {
    pub fn silent(plan: UnitPlan) -> Self {
        Self {
            plan,
            message: String::new(),
        }
    }

    /// Parses a move for `unit`. The move must already have passed the schema.
    pub fn read(rules: &ScenarioRules, unit: &Entity, chosen: &Value) -> Result<Self, Illegal> {
        let message = chosen["message"].as_str().unwrap_or_default();
        if message.len() > MAX_MESSAGE_BYTES {
            return Err(Illegal(format!(
                "the message has {} bytes of UTF-8: shorten it to {MAX_MESSAGE_BYTES}. \
                 An accented letter takes 2",
                message.len()
            )));
        }

        let mut plan = IDLE;
        for (step, order) in plan.iter_mut().enumerate() {
            let given = &chosen["plan"][step];
            let name = given["action"].as_str().unwrap_or_default();
            // JSON Schema counts 1.0 as an integer, so it is accepted here too. The cast saturates,
            // so a huge number stays out of range.
            let component = |axis: usize| given["offset"][axis].as_f64().unwrap_or(0.0) as i16;
            *order = match rules.action_named(name) {
                Some(action) => UnitOrder::Act(action, Offset(component(0), component(1))),
                None if name == WAIT => UnitOrder::Wait,
                None => return Err(unknown_action(rules, unit, name, step)),
            };
        }
        Ok(Self {
            plan,
            message: message.into(),
        })
    }

    pub fn to_json(&self, rules: &ScenarioRules) -> Value {
        let plan = self.plan.map(|order| match order {
            UnitOrder::Wait => json!({"action": WAIT}),
            UnitOrder::Act(action, offset) => {
                json!({"action": rules.action(action).name, "offset": offset})
            }
        });
        move_json(&plan, &self.message)
    }
}

fn move_json(plan: &[Value], message: &str) -> Value {
    if message.is_empty() {
        json!({"plan": plan})
    } else {
        json!({"plan": plan, "message": message})
    }
}

fn unknown_action(rules: &ScenarioRules, unit: &Entity, name: &str, step: usize) -> Illegal {
    let own = rules
        .kind(unit.kind)
        .actions
        .iter()
        .map(|&action| rules.action(action).name.as_str());
    let remedy = text::suggest(name, own.chain([WAIT]));
    Illegal(format!(
        "step {} names the action `{}`, which does not exist: {remedy}",
        step + 1,
        text::clip(name, 40)
    ))
}

/// Three of the unit's own actions at random, each aimed at a random cell in its range.
pub fn random(rules: &ScenarioRules, unit: &Entity, rng: &mut Rng) -> UnitPlan {
    let mut order = || {
        let action = *rng.pick(&rules.kind(unit.kind).actions)?;
        let mut offsets = rules.action(action).offsets();
        let index = rng.below(offsets.clone().count());
        Some(UnitOrder::Act(action, offsets.nth(index)?))
    };
    IDLE.map(|wait| order().unwrap_or(wait))
}

/// Parses a move that a person typed. The result must still be checked against the schema and the
/// rules.
pub fn from_shorthand(line: &str) -> Option<Value> {
    let (orders, message) = line.split_once(';').unwrap_or((line, ""));
    let orders = orders
        .to_lowercase()
        .replace(['[', ']', '(', ')', ','], " ");
    let words: Vec<&str> = orders.split_whitespace().collect();

    let mut rest = words.as_slice();
    let mut plan = Vec::new();
    while let [name, after @ ..] = rest {
        if *name == WAIT {
            plan.push(json!({"action": WAIT}));
            rest = after;
        } else {
            let (offset, after_offset) = typed_offset(after)?;
            plan.push(json!({"action": name, "offset": offset}));
            rest = after_offset;
        }
    }
    if plan.is_empty() || plan.len() > STEPS {
        return None;
    }

    plan.resize(STEPS, json!({"action": WAIT}));
    Some(move_json(&plan, message.trim()))
}

/// Parses a direction or two numbers from the start of `words`, and returns the remaining words
/// too.
fn typed_offset<'a>(words: &'a [&'a str]) -> Option<(Offset, &'a [&'a str])> {
    Some(match words {
        ["up", rest @ ..] => (Offset::UP, rest),
        ["down", rest @ ..] => (Offset::DOWN, rest),
        ["left", rest @ ..] => (Offset::LEFT, rest),
        ["right", rest @ ..] => (Offset::RIGHT, rest),
        ["here", rest @ ..] => (Offset::HERE, rest),
        [down, right, rest @ ..] => (Offset(down.parse().ok()?, right.parse().ok()?), rest),
        _ => return None,
    })
}
