//! Runs and reports the test of one bot against another, for `compare` and `tune`.

use serde_json::{Value, json};

use super::options::Jobs;
use super::progress::ProgressDisplay;
use crate::compare::{Comparison, ComparisonScore, MatchPair};
use crate::error::Result;
use crate::stats::elo::MAX_ELO;
use crate::stats::sprt::{SprtStatus, SprtVerdict};
use crate::text;

pub struct ComparisonResult {
    pub score: ComparisonScore,
    status: SprtStatus,
    /// The Elo leads of the two hypotheses.
    elos: [f64; 2],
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
                let elo = score.tally().estimate().elo;
                progress.set_message(format!(
                    "({elo:+.0} Elo, evidence {:.2} of ±{:.2})",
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
        json!({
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
        })
    }

    /// The verdict on `new` against `old`. `flag` is the option that allows more pairs.
    pub fn sentence(&self, new: &str, old: &str, flag: &str) -> String {
        let [elo0, elo1] = self.elos;
        let [losses, _, wins] = self.score.results;
        let new = text::printable(new);
        let old = text::printable(old);
        let lead = wins.abs_diff(losses);
        match self.status.verdict {
            SprtVerdict::Better if elo0 < 0.0 => {
                format!("{new} is not worse than {old} by {} Elo or more.", -elo0)
            }
            SprtVerdict::Better => format!("{new} is better than {old}."),
            SprtVerdict::NotBetter if self.score.tally().estimate().high < 0.0 => {
                format!("{new} is not better than {old}: it is worse.")
            }
            SprtVerdict::NotBetter => {
                format!("{new} is not better than {old}: any lead that it has is under {elo1} Elo.")
            }
            // Between equal bots, the typical lead is the square root of the number of decisive
            // matches.
            SprtVerdict::Undecided if lead > 0 && lead * lead >= wins + losses => format!(
                "The test stopped early, with {new} {} {old} but before a verdict: \
                 allow more pairs with {flag}.",
                if wins > losses { "ahead of" } else { "behind" }
            ),
            SprtVerdict::Undecided => {
                format!("Too close to call between {new} and {old}: allow more pairs with {flag}.")
            }
        }
    }

    pub fn figures(&self) -> String {
        let Self {
            score,
            status,
            elos: [elo0, elo1],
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
        let lines = [
            format!(
                "Results      {wins} won, {draws} drawn, {losses} lost in {pairs} ({:.1}%)",
                100.0 * estimate.score
            ),
            format!(
                "Elo          {} (95% interval: {} to {})",
                elo(estimate.elo),
                elo(estimate.low),
                elo(estimate.high)
            ),
            format!("Superiority  {:.1}% likely", 100.0 * estimate.superiority),
            format!(
                "SPRT         log-likelihood ratio {:.2}, bounds {:.2} and {:.2}, \
                 for {elo1} against {elo0} Elo",
                status.llr, status.lower, status.upper
            ),
            format!(
                "Faults       {} by the new bot, {} by the old",
                score.faults[0], score.faults[1]
            ),
        ];
        lines.join("\n")
    }
}
