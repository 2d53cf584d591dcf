//! A kind of turn, and the schemas that its states and moves obey.

use jsonschema::error::ValidationErrorKind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::text;

/// A kind of turn, such as Battleship's placement.
pub struct Phase {
    name: String,
    prompt: String,
    state_schema: Value,
    move_schema: Value,
    moves: Validator,
}

impl Phase {
    /// Compiles a phase from the text of its two JSON Schemas (draft 2020-12).
    ///
    /// A move that breaks the schema is answered with the `description` of the part that it broke and the
    /// first of the schema's `examples`, so write both for a beginner.
    pub fn new(name: &str, state_schema: &str, move_schema: &str) -> Result<Self> {
        let parse = |schema| {
            serde_json::from_str::<Value>(schema).map_err(|error| bad_schema(name, &error))
        };
        let state_schema = parse(state_schema)?;
        let move_schema = parse(move_schema)?;
        let moves =
            jsonschema::draft202012::new(&move_schema).map_err(|error| bad_schema(name, &error))?;
        let prompt = format!(
            "a move as JSON{}",
            example(&move_schema)
                .map(|it| format!(", such as {it}"))
                .unwrap_or_default()
        );
        Ok(Self {
            name: name.into(),
            prompt,
            state_schema,
            move_schema,
            moves,
        })
    }

    /// Tells a person at the keyboard what [`Game::shorthand`](super::Game::shorthand) accepts.
    #[must_use]
    pub fn with_prompt(mut self, prompt: &str) -> Self {
        self.prompt = prompt.into();
        self
    }

    /// The phase's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What a person at the keyboard should type.
    pub fn prompt(&self) -> &str {
        &self.prompt
    }

    /// Holds a move to the schema, or explains how it differs.
    pub fn check_move(&self, chosen: &Value) -> Result<(), String> {
        if self.fits_move(chosen) {
            return Ok(());
        }
        self.moves
            .validate(chosen)
            .map_err(|error| self.explain(&error))
    }

    pub(crate) fn fits_move(&self, chosen: &Value) -> bool {
        self.moves.is_valid(chosen)
    }

    pub(crate) fn fits_state(&self, state: &Value) -> bool {
        self.state_validator()
            .is_ok_and(|schema| schema.is_valid(state))
    }

    pub(super) fn state_validator(&self) -> Result<Validator> {
        jsonschema::draft202012::new(&self.state_schema)
            .map_err(|error| bad_schema(&self.name, &error))
    }

    fn explain(&self, error: &ValidationError<'_>) -> String {
        let path = error
            .instance_path()
            .to_string()
            .trim_start_matches('/')
            .replace('/', ".");
        let place = if path.is_empty() {
            "the move".into()
        } else {
            format!("`{}`", text::clip(&path, 60))
        };
        let rule = error.schema_path().to_string();
        let broken = rule
            .rsplit_once('/')
            .and_then(|(part, _)| self.move_schema.pointer(part));
        let found = text::clip(&error.instance().to_string(), 80);
        let problem = match (
            error.kind(),
            broken.and_then(|part| part["description"].as_str()),
        ) {
            (ValidationErrorKind::Required { property }, _) => {
                format!("{place} has no key {property}")
            }
            (ValidationErrorKind::AdditionalProperties { unexpected }, wanted) => {
                format!(
                    "{place} has the unknown key `{}`{}",
                    text::clip(&unexpected.join("`, `"), 60),
                    wanted
                        .map(|it| format!(". Expected: {}", it.trim_end_matches('.')))
                        .unwrap_or_default()
                )
            }
            (_, Some(wanted)) => format!(
                "{place} is {found}. Expected: {}",
                wanted.trim_end_matches('.')
            ),
            (_, None) => format!("in {place}, {}", text::clip(&error.to_string(), 160)),
        };
        match example(&self.move_schema) {
            Some(example) => format!(
                "{problem}. A move in the {} phase looks like {example}",
                self.name
            ),
            None => problem,
        }
    }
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
