//! What `check` found, as Gradescope's results file.

use std::path::Path;

use serde_json::{Value, json};

use crate::check::{BotFindings, OpponentScore};
use crate::cli::output::Destination;
use crate::error::Result;
use crate::text;

pub struct Results<'a>(&'a Path);

impl<'a> Results<'a> {
    /// Fails if something else is at `path`.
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
            is_of_its_kind: &is_ours,
        }
        .check()?;
        Ok(Self(path))
    }

    pub fn of_refusal(&self, reason: &str) -> Result<()> {
        self.write(
            json!({"score": 0, "output": text::printable_lines(reason), "tests": [test("It starts", false, reason)]}),
        )
    }

    /// A point for starting, and one for each line of the checklist. `report` is all that the terminal shows.
    pub fn of_findings(&self, found: &BotFindings, report: &str) -> Result<()> {
        let items = found.checklist.iter().map(|item| {
            let output = format!(
                "{} in {}",
                text::count(item.faults, "fault"),
                text::count(item.turns, "turn")
            );
            // Time-outs end a check early, and what it never came to has not passed.
            test(
                &item.what,
                item.faults == 0 && (item.turns > 0 || !found.stopped_early),
                &output,
            )
        });
        let tests = Vec::from_iter([test("It starts", true, "")].into_iter().chain(items));
        let entry = |OpponentScore {
                         opponent,
                         wins,
                         draws,
                         losses,
                     }: &OpponentScore| {
            let percent = 100.0 * (*wins as f64 + *draws as f64 / 2.0)
                / (wins + draws + losses).max(1) as f64;
            json!({"name": format!("% against {opponent}"), "value": percent.round()})
        };
        let leaderboard = Vec::from_iter(found.scores.iter().rev().map(entry));
        self.write(json!({"output": text::printable_lines(report), "tests": tests, "leaderboard": leaderboard}))
    }

    fn write(&self, mut results: Value) -> Result<()> {
        results["output_format"] = "text".into();
        results["extra_data"] = json!({"botbout": crate::VERSION});
        // What has appeared since the check began is the bot's, which a container may not isolate.
        Destination {
            path: self.0,
            kind: "a file",
            is_of_its_kind: &|_| true,
        }
        .write(&crate::json::pretty(&results))
    }
}

fn test(name: &str, passed: bool, output: &str) -> Value {
    let (score, status) = if passed { (1, "passed") } else { (0, "failed") };
    json!({"name": name, "score": score, "max_score": 1, "status": status, "output": text::printable_lines(output)})
}
