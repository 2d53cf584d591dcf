//! A kind of turn, and the schemas of its states and moves.

use std::sync::OnceLock;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, ValidationError, Validator};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::text;

/// A kind of turn, such as Battleship's placement.
pub struct Phase {
    name: String,
    prompt: String,
    state_schema: Value,
    move_schema: Value,
    /// A bundled schema is compiled when the first move is checked.
    move_validator: OnceLock<Validator>,
    is_move: bool,
}

impl Phase {
    /// Compiles a phase from the text of its two JSON Schemas (draft 2020-12).
    ///
    /// The error for an invalid move quotes the `description` of the part of the schema that it
    /// violates, and the first of the schema's `examples`. Write both for a beginner.
    pub fn new(name: &str, state_schema: &str, move_schema: &str) -> Result<Self> {
        let mut phase = Self::bundled(name, state_schema, move_schema)?;
        let validator = jsonschema::draft202012::new(&phase.move_schema)
            .map_err(|error| bad_schema(name, &error))?;
        phase.move_validator = validator.into();
        Ok(phase)
    }

    /// A phase whose move schema is known to be valid, and so is not checked.
    ///
    /// A bot's simulator loads the game at the bot's expense, and checking a schema would take
    /// several times longer than the rest of its start.
    pub(super) fn bundled(name: &str, state_schema: &str, move_schema: &str) -> Result<Self> {
        let parse = |schema| {
            serde_json::from_str::<Value>(schema).map_err(|error| bad_schema(name, &error))
        };
        let state_schema = parse(state_schema)?;
        let move_schema = parse(move_schema)?;
        let prompt = match example(&move_schema) {
            Some(example) => format!("a move as JSON, such as {example}"),
            None => "a move as JSON".into(),
        };
        Ok(Self {
            name: name.into(),
            prompt,
            state_schema,
            move_schema,
            move_validator: OnceLock::new(),
            is_move: true,
        })
    }

    /// Tells a person at the keyboard what [`Game::shorthand`](super::Game::shorthand) accepts.
    #[must_use]
    pub fn with_prompt(mut self, prompt: &str) -> Self {
        self.prompt = prompt.into();
        self
    }

    /// Makes it a phase of calls, such as set-up, in which the bot is not choosing a move.
    pub(crate) fn without_moves(mut self) -> Self {
        self.is_move = false;
        self
    }

    pub(crate) fn is_move(&self) -> bool {
        self.is_move
    }

    /// The phase's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What a person at the keyboard should type.
    pub fn prompt(&self) -> &str {
        &self.prompt
    }

    /// Validates a move against the schema, and explains any violation.
    pub fn check_move(&self, chosen: &Value) -> Result<(), String> {
        if self.fits_move(chosen) {
            return Ok(());
        }
        self.move_validator()
            .validate(chosen)
            .map_err(|error| self.explain(chosen, &error))
    }

    pub(crate) fn fits_move(&self, chosen: &Value) -> bool {
        self.move_validator().is_valid(chosen)
    }

    fn move_validator(&self) -> &Validator {
        self.move_validator
            .get_or_init(|| compile_bundled(&self.move_schema))
    }

    pub(crate) fn fits_state(&self, state: &Value) -> bool {
        self.state_validator()
            .is_ok_and(|schema| schema.is_valid(state))
    }

    pub(super) fn state_validator(&self) -> Result<Validator> {
        jsonschema::draft202012::new(&self.state_schema)
            .map_err(|error| bad_schema(&self.name, &error))
    }

    fn explain(&self, chosen: &Value, error: &ValidationError<'_>) -> String {
        let problem = match common_mistake(chosen) {
            Some(mistake) => mistake.into(),
            None => self.describe_violation(error),
        };
        let Some(example) = example(&self.move_schema) else {
            return problem;
        };
        let stop = if problem.ends_with('?') { "" } else { "." };
        format!(
            "{problem}{stop} A move in the {} phase looks like {example}",
            self.name
        )
    }

    fn describe_violation(&self, error: &ValidationError<'_>) -> String {
        let place = place_in_move(error);
        let expected = self.description_of_violated_part(error);
        match (error.kind(), expected) {
            (ValidationErrorKind::Required { property }, _) => {
                format!("{place} has no key {property}")
            }
            (ValidationErrorKind::AdditionalProperties { unexpected }, _) => {
                let keys = text::clip(&unexpected.join("`, `"), 60);
                match expected {
                    Some(expected) => {
                        format!("{place} has the unknown key `{keys}`. Expected: {expected}")
                    }
                    None => format!("{place} has the unknown key `{keys}`"),
                }
            }
            (_, Some(expected)) => {
                let found = text::clip(&error.instance().to_string(), 80);
                format!("{place} is {found}. Expected: {expected}")
            }
            (_, None) => format!("in {place}, {}", text::clip(&error.to_string(), 160)),
        }
    }

    fn description_of_violated_part(&self, error: &ValidationError<'_>) -> Option<&str> {
        let keyword_path = error.schema_path().to_string();
        let (part_path, _keyword) = keyword_path.rsplit_once('/')?;
        let description = self.move_schema.pointer(part_path)?["description"].as_str()?;
        Some(description.trim_end_matches('.'))
    }
}

/// Recognises a mistake by the whole of a move that does not fit its schema.
fn common_mistake(chosen: &Value) -> Option<&'static str> {
    const NO_RETURN: &str =
        "your function returned no move (`None` or `null`); is a `return` missing?";
    match chosen {
        Value::Null => Some(NO_RETURN),
        // A kit may wrap what the function returned.
        Value::Object(fields) if fields.len() == 1 && fields.values().all(Value::is_null) => {
            Some(NO_RETURN)
        }
        Value::String(text) if serde_json::from_str(text).is_ok_and(|it: Value| it.is_object()) => {
            Some("the move was converted to JSON twice, which made it a string")
        }
        _ => None,
    }
}

fn place_in_move(error: &ValidationError<'_>) -> String {
    let pointer = error.instance_path().to_string();
    let path = pointer.trim_start_matches('/').replace('/', ".");
    if path.is_empty() {
        return "the move".into();
    }
    format!("`{}`", text::clip(&path, 60))
}

/// Compiles a valid schema of draft 2020-12 without building that draft's large meta-schema.
///
/// `jsonschema` always checks the root schema, but not the schemas that it refers to. So the root
/// is a bare reference in draft 4, which has the smallest meta-schema.
fn compile_bundled(schema: &Value) -> Validator {
    const URI: &str = "urn:botbout:move";
    let registry = jsonschema::Registry::new()
        .add(URI, Draft::Draft202012.create_resource_ref(schema))
        .and_then(|builder| builder.prepare())
        .expect("a bundled schema refers to no other");
    jsonschema::options()
        .with_draft(Draft::Draft4)
        .with_registry(&registry)
        .build(&json!({"$ref": URI}))
        .expect("a bundled schema is valid")
}

fn example(schema: &Value) -> Option<&Value> {
    schema.get("examples")?.get(0)
}

fn bad_schema(phase: &str, error: &dyn std::fmt::Display) -> Error {
    Error::input(format!(
        "a schema of the {phase} phase is not valid: {error}"
    ))
    .remedy("write it as JSON Schema, draft 2020-12")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Copies of `value` in which one part, at any depth, is replaced by `other`.
    fn with_one_part_replaced(value: &Value, other: &Value) -> Vec<Value> {
        let pointers: Vec<String> = match value {
            Value::Object(fields) => fields.keys().map(|key| format!("/{key}")).collect(),
            Value::Array(items) => (0..items.len()).map(|at| format!("/{at}")).collect(),
            _ => Vec::new(),
        };
        let mut copies = vec![other.clone()];
        for pointer in pointers {
            for part in with_one_part_replaced(value.pointer(&pointer).unwrap(), other) {
                let mut copy = value.clone();
                *copy.pointer_mut(&pointer).unwrap() = part;
                copies.push(copy);
            }
        }
        copies
    }

    #[test]
    fn bundled_move_schemas_are_valid_and_give_the_same_answers_unchecked() {
        let pattern = concat!(env!("CARGO_MANIFEST_DIR"), "/schemas/*/*-move.json");
        let paths: Vec<_> = glob::glob(pattern).unwrap().flatten().collect();
        assert!(!paths.is_empty());
        let others = json!([null, -1, 0, 1.0, 1.5, 999, "", "SP", [], [0, 0], {}, {"a": 1}]);
        for path in paths {
            let schema = std::fs::read_to_string(&path).unwrap();
            let checked = Phase::new("any", "{}", &schema).unwrap();
            let unchecked = Phase::bundled("any", "{}", &schema).unwrap();
            let valid = example(&checked.move_schema).unwrap();
            for other in others.as_array().unwrap() {
                for chosen in with_one_part_replaced(valid, other) {
                    let answer = unchecked.check_move(&chosen);
                    assert_eq!(answer, checked.check_move(&chosen), "{path:?}: {chosen}");
                }
            }
        }
    }
}
