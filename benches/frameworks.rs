//! Hosted frameworks against their own runners. The `python3` on the PATH needs `pelita` and
//! `kaggle-environments`.

mod support;

use std::process::Command;

use support::report::{Documented, Report};
use support::{botbout, enter_scratch, repository, run};

const PAIRS: usize = 3;

fn main() -> Report {
    let _scratch = enter_scratch();
    let mut report = Report::default();
    pelita(&mut report);
    kaggle(&mut report);
    report
}

/// A whole match of 300 rounds, between two of Pelita's bots that never finish earlier.
fn pelita(report: &mut Report) {
    botbout("init pelita --own-game");
    let bot = "from pelita.player.RandomExplorerPlayer import TEAM_NAME, move\n";
    std::fs::write("explorer.py", bot).expect("a writable folder");

    let mut own_runner = Command::new("pelita");
    own_runner.args(["--null", "--seed", "1", "explorer.py", "explorer.py"]);
    let ours = "play pelita explorer.py explorer.py --seed 1 --sandbox jail --record match.json";
    compare(report, "A Pelita match", ours, &mut own_runner, 1.7);
}

/// A whole match of Orbit Wars between the game's own starter agents.
fn kaggle(report: &mut Report) {
    let mut own_runner = Command::new("python3");
    own_runner.arg(repository("benches/support/kaggle_runner.py"));
    own_runner.args([
        "orbit_wars",
        r#"{"seed":42}"#,
        "replay.json",
        "starter",
        "starter",
    ]);
    let ours = "play kaggle:orbit_wars starter:starter starter:starter --rule seed=42 --seed 1 \
                --sandbox jail --record match.json";
    compare(report, "A Kaggle match", ours, &mut own_runner, 1.1);
}

/// Times Botbout and the baseline alternately, and checks the median ratio against `most`.
fn compare(report: &mut Report, name: &str, arguments: &str, baseline: &mut Command, most: f64) {
    let mut pairs = Vec::new();
    for _ in 0..PAIRS {
        pairs.push((botbout(arguments).seconds, run(baseline).seconds));
    }
    let ratio = |(ours, theirs): &(f64, f64)| ours / theirs;
    pairs.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));

    let (ours, theirs) = pairs[PAIRS / 2];
    let unit = format!("x its own runner: {ours:.2} s against {theirs:.2} s");
    report.check(name, ours / theirs, &unit, Documented::Overhead(most));
}
