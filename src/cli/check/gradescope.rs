//! Writes the findings of a bot check as Gradescope's results file.

use std::path::Path;

use serde_json::{Value, json};

use crate::check::{BotFindings, OpponentScore};

use crate::cli::destination::Destination;
use crate::error::Result;
use crate::text;

pub struct GradescopeResults<'a>(&'a Path);

impl<'a> GradescopeResults<'a> {
    /// Fails if `path` holds a file that `check` did not write.
    pub fn at(path: &'a Path) -> Result<Self> {
        let is_ours = |path: &Path| {
            let found = std::fs::read(path)
                .ok()
                .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
            found.is_some_and(|it| it["extra_data"]["botbout"].is_string())
        };
        Destination {
            path,
            kind: "a results file that `check` wrote",
            is_same_kind: &is_ours,
        }
        .check()?;
        Ok(Self(path))
    }

    pub fn write_refusal(&self, reason: &str) -> Result<()> {
        self.write(json!({
            "score": 0,
            "output": text::printable_lines(reason),
            "tests": [test("It starts", false, reason)],
        }))
    }

    /// Awards one point for starting, and one for each checklist item. `report` is the full
    /// terminal output.
    pub fn write_findings(&self, found: &BotFindings, report: &str) -> Result<()> {
        let items = found.checklist.iter().map(|item| {
            let output = format!(
                "{} in {}",
                text::count(item.faults, "fault"),
                text::count(item.turns, "turn")
            );
            // If timeouts ended the check early, the items that it did not reach fail.
            let was_skipped = item.turns == 0 && found.stopped_early;
            test(&item.what, item.faults == 0 && !was_skipped, &output)
        });
        let tests = Vec::from_iter([test("It starts", true, "")].into_iter().chain(items));

        let leaderboard = Vec::from_iter(found.scores.iter().rev().map(leaderboard_entry));
        self.write(json!({
            "output": text::printable_lines(report),
            "tests": tests,
            "leaderboard": leaderboard,
        }))
    }

    fn write(&self, mut results: Value) -> Result<()> {
        results["output_format"] = "text".into();
        results["extra_data"] = json!({"botbout": crate::VERSION});
        // Any file that has appeared since the check began was written by the bot, which may not be
        // isolated in a container. So it is replaced.
        Destination {
            path: self.0,
            kind: "a file",
            is_same_kind: &|_| true,
        }
        .write(&crate::json::pretty(&results))
    }
}

fn leaderboard_entry(score: &OpponentScore) -> Value {
    let points = score.wins as f64 + score.draws as f64 / 2.0;
    let matches = score.wins + score.draws + score.losses;
    let percent = 100.0 * points / matches.max(1) as f64;
    json!({
        "name": format!("% against {}", score.opponent),
        "value": percent.round(),
    })
}

fn test(name: &str, passed: bool, output: &str) -> Value {
    let (score, status) = if passed { (1, "passed") } else { (0, "failed") };
    json!({
        "name": name,
        "score": score,
        "max_score": 1,
        "status": status,
        "output": text::printable_lines(output),
    })
}
