//! A unit's move: a plan of three orders and a message, and their spelling in JSON and at the keyboard.

use serde_json::{Value, json};

use super::grid::Offset;
use super::scenario::{ActionId, Rules};
use super::world::{Entity, EntityId, STEPS};
use crate::chance::Rng;
use crate::games::Illegal;
use crate::text;

pub const MAX_MESSAGE_BYTES: usize = 256;
pub const WAIT: &str = "wait";
pub const PROMPT: &str = "up to three actions, each with a direction or an offset (down, right), then `;` and a \
                          message if you like, such as `move right, kick up, throw 2 -1; I take the gap`";

/// What a unit is to do in one step. The offset counts from where it then stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Wait,
    Act(ActionId, Offset),
}

pub type Plan = [Order; STEPS];

/// Units of a team with their plans, in the order in which they plan.
pub type TeamPlan = Vec<(EntityId, Plan)>;

pub const IDLE: Plan = [Order::Wait; STEPS];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move {
    pub plan: Plan,
    /// Empty for none.
    pub message: String,
}

impl Move {
    pub fn silent(plan: Plan) -> Self {
        Self {
            plan,
            message: String::new(),
        }
    }

    /// Reads a move for `unit` that has passed the schema.
    pub fn read(rules: &Rules, unit: &Entity, chosen: &Value) -> Result<Self, Illegal> {
        let message = chosen["message"].as_str().unwrap_or_default();
        if message.len() > MAX_MESSAGE_BYTES {
            return Err(Illegal(format!(
                "the message has {} bytes of UTF-8: shorten it to {MAX_MESSAGE_BYTES}. An accented letter takes 2",
                message.len()
            )));
        }
        let mut plan = IDLE;
        for (step, order) in plan.iter_mut().enumerate() {
            let given = &chosen["plan"][step];
            let name = given["action"].as_str().unwrap_or_default();
            // JSON Schema counts 1.0 as an integer, and so do we. The cast keeps a huge number far out of range.
            let [down, right] =
                [0, 1].map(|axis| given["offset"][axis].as_f64().unwrap_or(0.0) as i16);
            *order = match rules.action_named(name) {
                Some(action) => Order::Act(action, Offset(down, right)),
                None if name == WAIT => Order::Wait,
                None => return Err(unknown_action(rules, unit, name, step)),
            };
        }
        Ok(Self {
            plan,
            message: message.into(),
        })
    }

    pub fn to_json(&self, rules: &Rules) -> Value {
        let plan = self.plan.map(|order| match order {
            Order::Wait => json!({"action": WAIT}),
            Order::Act(action, offset) => {
                json!({"action": rules.action(action).name, "offset": offset})
            }
        });
        spell(&plan, &self.message)
    }
}

fn spell(plan: &[Value], message: &str) -> Value {
    if message.is_empty() {
        json!({"plan": plan})
    } else {
        json!({"plan": plan, "message": message})
    }
}

fn unknown_action(rules: &Rules, unit: &Entity, name: &str, step: usize) -> Illegal {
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

/// Three of the unit's own actions, each aimed anywhere within its range.
pub fn random(rules: &Rules, unit: &Entity, rng: &mut Rng) -> Plan {
    let mut order = || {
        let action = *rng.pick(&rules.kind(unit.kind).actions)?;
        let mut offsets = rules.action(action).offsets();
        Some(Order::Act(
            action,
            offsets.nth(rng.below(offsets.clone().count()))?,
        ))
    };
    IDLE.map(|wait| order().unwrap_or(wait))
}

/// The move that a person typed, still to be held to the schema and the rules.
pub fn from_shorthand(line: &str) -> Option<Value> {
    let (orders, message) = line.split_once(';').unwrap_or((line, ""));
    let orders = orders
        .to_lowercase()
        .replace(['[', ']', '(', ')', ','], " ");
    let words: Vec<&str> = orders.split_whitespace().collect();
    let mut rest = words.as_slice();
    let mut plan = Vec::new();
    while let [name, after @ ..] = rest {
        let (offset, after) = if *name == WAIT {
            (Offset::HERE, after)
        } else {
            typed_offset(after)?
        };
        plan.push(if *name == WAIT {
            json!({"action": WAIT})
        } else {
            json!({"action": name, "offset": offset})
        });
        rest = after;
    }
    (1..=STEPS).contains(&plan.len()).then(|| {
        plan.resize(STEPS, json!({"action": WAIT}));
        spell(&plan, message.trim())
    })
}

/// The direction or the two numbers that `words` begin with, and the words after that.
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
