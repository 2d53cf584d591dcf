//! How long a tournament will take, from a few real turns of each bot.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Named, Practice};
use crate::chance::Seed;
use crate::error::Result;

const SAMPLES: usize = 4;

pub struct Pace {
    /// In a match between starter bots.
    pub turns_a_match: usize,
    /// Each bot's mean wall time for a turn.
    pub turn_times: Vec<Duration>,
}

impl Pace {
    pub fn measure(practice: &Practice, bots: &[Named], seats: usize) -> Result<Self> {
        let starters = practice.starters()?;
        let Some(typical) = starters.iter().take(2).next_back().or(bots.first()) else {
            return Ok(Self { turns_a_match: 0, turn_times: Vec::new() });
        };
        let mut states = Vec::new();
        practice.play(Seed::from_text("estimate"), &vec![typical; seats], |event| {
            states.push(event.state.to_vec());
            Ok(())
        })?;
        let time = |named: &Named| {
            let mut stall = practice.stable.stall(&named.name, &named.bot)?;
            let mut times = Vec::new();
            for state in (0..=SAMPLES).filter_map(|sample| states.get(sample * states.len() / (SAMPLES + 1))) {
                let started = Instant::now();
                stall.launch(state, 0)?;
                times.push(started.elapsed());
            }
            // The first launch also sets up the sandbox, which a run does seldom.
            Ok(times.iter().skip(1).sum::<Duration>() / SAMPLES as u32)
        };
        Ok(Self { turns_a_match: states.len(), turn_times: bots.par_iter().map(time).collect::<Result<_>>()? })
    }

    /// The time of `matches` matches on one core.
    pub fn core_time(&self, matches: usize) -> Duration {
        let mean = self.turn_times.iter().sum::<Duration>() / self.turn_times.len().max(1) as u32;
        mean.mul_f64(self.turns_a_match as f64 * matches as f64)
    }
}
