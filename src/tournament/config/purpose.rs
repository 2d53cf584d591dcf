//! What a tournament file is read for, which decides what its `[runtimes]` mean.

use std::path::Path;
use std::sync::Arc;

use crate::bot::{BotRunner, Runtimes};
use crate::error::Result;
use crate::referee::Venue;
use crate::tournament::plan::Plan;

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// To play a run, or the round of a season that follows the `earlier` one.
    Event { earlier: Option<&'a Plan> },
    /// To practise, on a machine that may lack the organiser's runtimes. `missing` is given the key of each.
    Practice { missing: &'a dyn Fn(&str) },
}

impl Purpose<'_> {
    /// The programs of the file's `[runtimes]`, without those that the command line replaces.
    pub fn resolve(self, written: &Runtimes, base: &Path, venue: &Venue) -> Result<Runtimes> {
        let written = written.only(|key| !venue.replacements.has(key));
        match self {
            Self::Practice { missing } => written.resolve_found(base, missing),
            Self::Event { earlier } => written.resolve(base).or_else(|error| {
                // If the same setting has worked before, then the machine has changed, and the file is not wrong.
                if let Some((plan, key)) = earlier.zip(error.key()) {
                    plan.settings.runtimes.require_present(key)?;
                }
                Err(error)
            }),
        }
    }

    /// What the earlier run found on the `PATH`, so that another `PATH` changes nothing. What is being replaced comes
    /// along too, so that the difference is reported.
    pub fn inherited_runtimes(self, venue: &Venue) -> Runtimes {
        let Self::Event {
            earlier: Some(plan),
        } = self
        else {
            return Runtimes::default();
        };
        plan.runtimes()
            .only(|key| plan.found_runtimes.has(key) || venue.replacements.has(key))
    }

    /// The runner for an own game's rules.
    pub fn runner(self, runtimes: &Runtimes, venue: &Venue) -> Result<Arc<BotRunner>> {
        match self {
            Self::Event { .. } => venue.guarded_runner(runtimes),
            Self::Practice { .. } => venue.runner(runtimes),
        }
    }
}
