//! A rules program behind the [`Game`] trait.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

use super::manifest::GameManifest;
use super::play::CustomMatch;
use super::process::{RulesProcess, RulesSource};
use super::simulation::SharedMatch;
use crate::bot::Files;
use crate::chance::{Rng, Seed};
use crate::error::Result;
use crate::games::{Game, Match, Options, Phase, Protocol, Simulator};

pub struct CustomGame {
    pub rules: Arc<RulesProgram>,
    /// The one match that all of a simulator's positions share.
    pub simulated: SharedMatch,
}

/// What all the matches of a custom game share.
#[derive(Clone)]
pub struct RulesProgram {
    pub source: RulesSource,
    pub seats: RangeInclusive<usize>,
    pub phases: Arc<[Phase]>,
    pub options: Options,
    pub protocol: Protocol,
    pub lower_is_better: bool,
    /// Processes between matches. Starting one costs more than answering a whole match.
    idle: Arc<Mutex<Vec<RulesProcess>>>,
}

impl CustomGame {
    /// The game whose folder holds `files`, with the user's `options`.
    pub fn new(files: &Files, options: &Options, source: RulesSource) -> Result<Self> {
        let (document, manifest) = GameManifest::read(files, Path::new(""))?;
        let rules = RulesProgram {
            source,
            options: manifest.options_with(options)?,
            seats: manifest.seat_range(),
            phases: manifest.compile_phases(files, &document)?.into(),
            protocol: manifest.protocol(),
            lower_is_better: manifest.lower_is_better,
            idle: Arc::default(),
        };
        Ok(Self {
            rules: Arc::new(rules),
            simulated: SharedMatch::default(),
        })
    }

    fn has_simulator(&self) -> Result<bool> {
        if let RulesSource::Child(_) = self.rules.source {
            return Ok(true);
        }
        if self.rules.protocol == Protocol::Text {
            return Ok(false);
        }
        let seats = 2.clamp(*self.rules.seats.start(), *self.rules.seats.end());
        let request = self.rules.start_request(seats, Seed::from_text("offers"));
        Ok(CustomMatch::begin(&self.rules, &request)?.offers("load"))
    }
}

impl Game for CustomGame {
    fn seats(&self) -> RangeInclusive<usize> {
        self.rules.seats.clone()
    }

    fn phases(&self) -> &[Phase] {
        &self.rules.phases
    }

    fn start(&self, seats: usize, seed: Seed) -> Result<Box<dyn Match>> {
        let request = self.rules.start_request(seats, seed);
        Ok(Box::new(CustomMatch::begin(&self.rules, &request)?))
    }

    fn simulator(&self) -> Result<Option<&dyn Simulator>> {
        Ok(self.has_simulator()?.then_some(self))
    }

    fn shorthand(&self, _phase: usize, line: &str) -> Option<Value> {
        let is_bare_text =
            self.rules.protocol == Protocol::Text && !line.starts_with(['{', '[', '"']);
        is_bare_text.then(|| line.into())
    }

    fn lower_is_better(&self) -> bool {
        self.rules.lower_is_better
    }

    fn with_options(&self, options: &Options) -> Option<Box<dyn Game>> {
        // Each match is sent its options, so the two games can share their processes.
        let rules = RulesProgram {
            options: options.clone(),
            ..RulesProgram::clone(&self.rules)
        };
        Some(Box::new(Self {
            rules: Arc::new(rules),
            simulated: SharedMatch::default(),
        }))
    }

    fn protocol(&self) -> Protocol {
        self.rules.protocol
    }
}

impl RulesProgram {
    pub fn start_request(&self, seats: usize, seed: Seed) -> Value {
        self.with_settings(json!({
            "op": "start",
            "seed": json_seed(&mut seed.rng()),
            "seats": seats,
        }))
    }

    /// Adds the game's settings to a `start` or `load` request.
    pub fn with_settings(&self, mut request: Value) -> Value {
        request["options"] = json!(self.options);
        if self.lower_is_better {
            request["lower_is_better"] = json!(true);
        }
        request
    }

    /// An idle process, or else a new one.
    pub fn take_process(&self) -> Result<RulesProcess> {
        let idle = self.idle().pop();
        match idle {
            Some(process) => Ok(process),
            None => RulesProcess::new(&self.source),
        }
    }

    /// Keeps a process for another match, unless it has failed.
    pub fn return_process(&self, process: RulesProcess) {
        if !process.has_failed {
            self.idle().push(process);
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<RulesProcess>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A seed of 53 bits, which JSON carries exactly in every language.
pub fn json_seed(rng: &mut Rng) -> u64 {
    rng.next_u64() >> 11
}
