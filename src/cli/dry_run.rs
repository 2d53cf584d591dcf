//! `botbout run --dry-run`: tries each bot, counts the matches and estimates their duration.

use serde_json::{Value, json};

use super::options::Jobs;
use super::progress::ProgressDisplay;
use crate::error::Result;
use crate::practice::{NamedBot, Practice};
use crate::report::{Cell, Style, Table};
use crate::text;
use crate::tournament::config::Config;
use crate::tournament::enrol::Enrolment;
use crate::trial::{FirstFault, Pace, Trial};
use crate::units::rough_millis;

pub struct DryRun<'a> {
    enrolment: &'a Enrolment,
    /// One for each bot of the plan.
    trials: Vec<Trial>,
    matches_by_stage: Vec<usize>,
    cores: usize,
    estimated_seconds: f64,
}

impl<'a> DryRun<'a> {
    /// Runs a trial of each bot, and estimates the time for the first `stages` stages.
    pub fn measure(
        config: Config,
        enrolment: &'a Enrolment,
        stages: usize,
        jobs: &Jobs,
    ) -> Result<Self> {
        let plan = &enrolment.plan;
        let mut bots = Vec::new();
        for (frozen, bot) in plan.bots.iter().zip(&enrolment.bots) {
            bots.push(NamedBot::new(&frozen.name, bot.clone()));
        }
        let seats = config.stages[0].seats;
        let practice = Practice::new(config.loaded, enrolment.runner.clone(), config.limits, None)?;

        let progress = ProgressDisplay::new("bots tried");
        progress.set_total(bots.len());
        let pace =
            jobs.install(|| Pace::measure(&practice, &bots, seats, &|| progress.advance(1)))?;

        let matches_by_stage: Vec<usize> = plan.match_counts().take(stages).collect();
        let core_time = pace.core_time(matches_by_stage.iter().sum());
        let cores = jobs.count().min(crate::sandbox::machine::cores());
        Ok(Self {
            enrolment,
            trials: pace.trials,
            matches_by_stage,
            cores,
            estimated_seconds: core_time.as_secs_f64() / cores as f64,
        })
    }

    fn matches(&self) -> usize {
        self.matches_by_stage.iter().sum()
    }

    pub fn json(&self) -> Value {
        let plan = &self.enrolment.plan;
        let mut bots = Vec::new();
        for (bot, trial) in plan.bots.iter().zip(&self.trials) {
            bots.push(json!({
                "name": bot.name,
                "launch": bot.launch,
                "commit": bot.commit,
                "turn_ms": turn_millis(trial),
                "fault": trial.fault,
            }));
        }
        let mut not_playing = Vec::new();
        for entry in &plan.not_playing {
            not_playing.push(json!({"name": entry.name, "reason": entry.reason}));
        }
        json!({
            "bots": bots,
            "not_playing": not_playing,
            "identical": self.enrolment.identical,
            "matches": self.matches(),
            "matches_by_stage": self.matches_by_stage,
            "estimated_seconds": self.estimated_seconds,
            "sandbox": plan.sandbox,
        })
    }

    pub fn render(&self) -> String {
        let plan = &self.enrolment.plan;
        let mut paragraphs = vec![self.bot_table()];
        for (bot, trial) in plan.bots.iter().zip(&self.trials) {
            if let Some(FirstFault { turn, fault, .. }) = &trial.fault {
                paragraphs.push(format!(
                    "{} faults on its turn {turn} ({}): {}",
                    bot.name,
                    fault.kind,
                    text::printable(&fault.message)
                ));
            }
        }
        for entry in &plan.not_playing {
            paragraphs.push(format!("{} is not playing: {}", entry.name, entry.reason));
        }
        paragraphs.push(self.schedule());
        paragraphs.join("\n\n")
    }

    fn bot_table(&self) -> String {
        let bots = &self.enrolment.plan.bots;
        let mut table = Table::default();
        table.column("Bot", bots, |bot| Cell::text(&bot.name));
        table.column("Launched as", bots, |bot| Cell::text(&bot.launch));
        if bots.iter().any(|bot| bot.commit.is_some()) {
            table.column("Commit", bots, |bot| {
                let commit = bot.commit.as_deref().unwrap_or_default();
                Cell::text(format!("{commit:.12}"))
            });
        }
        table.column("A turn", &self.trials, |trial| {
            Cell::number(rough_millis(turn_millis(trial)))
        });
        table.render(Style::Terminal)
    }

    /// A line for each stage, and one for the totals.
    fn schedule(&self) -> String {
        let plan = &self.enrolment.plan;
        let mut lines = Vec::new();
        let stages = plan.settings.stages.iter().zip(&self.matches_by_stage);
        for (number, (stage, &matches)) in (1..).zip(stages) {
            let matches = text::count(matches, "match");
            lines.push(format!("Stage {number}: {}: {matches}", stage.describe()));
        }
        lines.push(format!(
            "In all {}, about {} on {}, in the {} sandbox",
            text::count(self.matches(), "match"),
            rough_millis(self.estimated_seconds * 1e3),
            text::count(self.cores, "core"),
            plan.sandbox
        ));
        lines.join("\n")
    }
}

fn turn_millis(trial: &Trial) -> f64 {
    trial.turn_time.as_secs_f64() * 1e3
}
