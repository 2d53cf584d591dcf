//! Why a tournament file is being read, which decides how its `[runtimes]` are resolved.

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
    /// To practise, on a machine that may lack the organiser's runtimes. `missing` is given the key
    /// of each.
    Practice { missing: &'a dyn Fn(&str) },
}

impl Purpose<'_> {
    /// Resolves the file's `[runtimes]`, without those that the command line replaces.
    pub fn resolve(self, written: &Runtimes, base: &Path, venue: &Venue) -> Result<Runtimes> {
        let written = written.only(|key| !venue.replacements.has(key));
        match self {
            Self::Practice { missing } => written.resolve_found(base, missing),
            Self::Event { earlier } => written.resolve(base).or_else(|error| {
                // If the same setting worked before, the machine has changed, and the file is not
                // at fault.
                if let Some((plan, key)) = earlier.zip(error.key()) {
                    plan.settings.runtimes.require_present(key)?;
                }
                Err(error)
            }),
        }
    }

    /// The runtimes that the earlier run found on the `PATH`, so that a different `PATH` changes
    /// nothing. Those that the command line replaces are included too, so that the difference is
    /// reported.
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

    /// The runner for a custom game's rules.
    pub fn runner(self, runtimes: &Runtimes, venue: &Venue) -> Result<Arc<BotRunner>> {
        match self {
            Self::Event { .. } => venue.guarded_runner(runtimes),
            Self::Practice { .. } => venue.runner(runtimes),
        }
    }
}
