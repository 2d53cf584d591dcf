//! Runs and reports the test of one bot against another, for `compare` and `tune`.

use serde_json::{Value, json};

use super::options::Jobs;
use super::progress::ProgressDisplay;
use crate::compare::{Comparison, ComparisonScore, MatchPair};
use crate::error::Result;
use crate::practice::Practice;
use crate::stats::elo::{MAX_ELO, Z_95};
use crate::stats::lead::LeadEstimate;
use crate::stats::sprt::{SprtStatus, SprtVerdict};
use crate::text;

/// The option that chooses what a comparison counts.
#[derive(clap::Args)]
pub struct PointsOption {
    /// Count each `match` won, or the game's `score` [default: as in the tournament's first stage,
    /// or match]
    #[arg(long, value_enum, value_name = "WHAT", hide_possible_values = true)]
    points: Option<Counted>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Counted {
    Match,
    Score,
}

impl PointsOption {
    pub fn apply(&self, practice: &mut Practice) {
        if let Some(counted) = self.points {
            practice.is_by_score = counted == Counted::Score;
        }
        practice.pool.limits.play_on |= practice.is_by_score;
    }
}

pub struct ComparisonResult {
    pub score: ComparisonScore,
    status: SprtStatus,
    /// The Elo leads of the two hypotheses.
    elos: [f64; 2],
    pub is_unofficial: bool,
}

impl ComparisonResult {
    /// Runs a comparison with a progress display, and calls `keep` with each pair and its index.
    pub fn run(
        comparison: &Comparison<'_>,
        elos: [f64; 2],
        jobs: &Jobs,
        keep: impl Fn(usize, &MatchPair) -> Result<()> + Sync,
    ) -> Result<Self> {
        let progress = ProgressDisplay::open_ended("pairs");
        let (score, status) = jobs.install(|| {
            comparison.run(|score, status, pair| {
                let lead = match score.leads {
                    Some(leads) => format!("a lead of {}", text::score(leads.estimate().lead)),
                    None => format!("{:+.0} Elo", score.tally().estimate().elo),
                };
                progress.set_message(format!(
                    "({lead}, evidence {:.2} of ±{:.2})",
                    status.llr, status.upper
                ));
                progress.advance(1);
                keep(score.pairs - 1, pair)
            })
        })?;
        Ok(Self {
            score,
            status,
            elos,
            is_unofficial: comparison.table.practice.is_unofficial,
        })
    }

    pub fn json(&self, seed: &str) -> Value {
        let Self { score, status, .. } = self;
        let estimate = score.tally().estimate();
        let [losses, draws, wins] = score.results;
        let verdict = match status.verdict {
            SprtVerdict::Better => "better",
            SprtVerdict::NotBetter => "not_better",
            SprtVerdict::Undecided => "undecided",
        };
        let mut result = json!({
            "verdict": verdict,
            "pairs": score.pairs,
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "pentanomial": score.pentanomial,
            "score": estimate.score,
            "elo": estimate.elo,
            "elo_low": estimate.low,
            "elo_high": estimate.high,
            "normalized_elo": estimate.normalized,
            "normalized_elo_error": estimate.normalized_error,
            "los": estimate.superiority,
            "llr": status.llr,
            "llr_bounds": [status.lower, status.upper],
            "faults": score.faults,
            "seed": seed,
            "unofficial": self.is_unofficial,
        });
        if let Some(lead) = self.lead() {
            result["lead"] = json!(lead.lead);
            result["lead_low"] = json!(lead.lead - lead.margin);
            result["lead_high"] = json!(lead.lead + lead.margin);
            result["normalized_elo"] = json!(lead.normalized);
            result["los"] = json!(lead.superiority);
        }
        result
    }

    /// The new bot's lead, if the comparison is by score.
    fn lead(&self) -> Option<LeadEstimate> {
        self.score.leads.map(|leads| leads.estimate())
    }

    /// The unit of the hypotheses.
    fn unit(&self) -> &'static str {
        match self.score.leads {
            Some(_) => "normalised Elo",
            None => "Elo",
        }
    }

    /// Whether the whole 95% interval is below zero.
    fn is_worse(&self) -> bool {
        match self.lead() {
            Some(lead) => lead.lead + lead.margin < 0.0,
            None => self.score.tally().estimate().high < 0.0,
        }
    }

    /// "ahead of" or "behind", if the new bot's lead is at least a standard error.
    fn trend(&self) -> Option<&'static str> {
        let [losses, _, wins] = self.score.results;
        // Between equal bots, the typical lead is the square root of the number of decisive matches.
        let (lead, error) = match self.lead() {
            Some(lead) => (lead.lead, lead.margin / Z_95),
            None => (wins as f64 - losses as f64, ((wins + losses) as f64).sqrt()),
        };
        let side = if lead > 0.0 { "ahead of" } else { "behind" };
        (lead != 0.0 && lead.abs() >= error).then_some(side)
    }

    /// The verdict on `new` against `old`. `flag` is the option that allows more pairs.
    pub fn sentence(&self, new: &str, old: &str, flag: &str) -> String {
        let [elo0, elo1] = self.elos;
        let unit = self.unit();
        let new = text::printable(new);
        let old = text::printable(old);
        match self.status.verdict {
            SprtVerdict::Better if elo0 < 0.0 => {
                format!("{new} is not worse than {old} by {} {unit} or more.", -elo0)
            }
            SprtVerdict::Better => format!("{new} is better than {old}."),
            SprtVerdict::NotBetter if self.is_worse() => {
                format!("{new} is not better than {old}: it is worse.")
            }
            SprtVerdict::NotBetter => {
                format!(
                    "{new} is not better than {old}: any lead that it has is under {elo1} {unit}."
                )
            }
            SprtVerdict::Undecided => match self.trend() {
                Some(side) => format!(
                    "The test stopped early, with {new} {side} {old} but before a verdict: \
                     allow more pairs with {flag}."
                ),
                None => format!(
                    "Too close to call between {new} and {old}: allow more pairs with {flag}."
                ),
            },
        }
    }

    pub fn figures(&self) -> String {
        let Self {
            score,
            status,
            elos: [elo0, elo1],
            is_unofficial,
        } = self;
        let estimate = score.tally().estimate();
        let [losses, draws, wins] = score.results;
        let elo = |elo: f64| {
            if elo.abs() >= MAX_ELO {
                format!("beyond {elo:+.0}")
            } else {
                format!("{:+}", elo.round() as i64)
            }
        };
        let pairs = text::count(score.pairs, "pair");
        let mut superiority = estimate.superiority;
        let mut strength = format!(
            "Elo          {} (95% interval: {} to {})",
            elo(estimate.elo),
            elo(estimate.low),
            elo(estimate.high)
        );
        if let Some(lead) = self.lead() {
            superiority = lead.superiority;
            strength = format!(
                "Score        a lead of {} per match (95% interval: {} to {})",
                text::score(lead.lead),
                text::score(lead.lead - lead.margin),
                text::score(lead.lead + lead.margin)
            );
        }
        let unit = self.unit();
        let mut lines = vec![
            format!(
                "Results      {wins} won, {draws} drawn, {losses} lost in {pairs} ({:.1}%)",
                100.0 * estimate.score
            ),
            strength,
            format!("Superiority  {:.1}% likely", 100.0 * superiority),
            format!(
                "SPRT         log-likelihood ratio {:.2}, bounds {:.2} and {:.2}, \
                 for {elo1} against {elo0} {unit}",
                status.llr, status.lower, status.upper
            ),
            format!(
                "Faults       {} by the new bot, {} by the old",
                score.faults[0], score.faults[1]
            ),
        ];
        if *is_unofficial {
            lines.push("Conditions   unofficial: a rule or a limit was changed".into());
        }
        lines.join("\n")
    }
}
