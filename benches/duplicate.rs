//! Duplicate deals: how many hands of Leduc poker they need for the same interval.

mod support;

use support::report::{Documented, Report};
use support::*;

const HANDS_PER_PAIR: usize = 500;
/// Each bot's name, how often it bluffs, and how often it calls with a weak hand.
const BOTS: [(&str, f64, f64); 3] = [
    ("tight", 0.05, 0.2),
    ("even", 0.15, 0.4),
    ("loose", 0.3, 0.7),
];

/// Plays a round-robin, and returns the mean squared width of the bots' intervals. That is
/// proportional to the number of hands that an interval of a given width needs.
fn squared_width(duplicate: bool) -> f64 {
    let mut file = format!(
        "game = {:?}\nseed = 'a seed for the benchmarks'\n\
         [[stage]]\nformat = 'round-robin'\npoints = 'score'\n\
         matches = {HANDS_PER_PAIR}\nduplicate = {duplicate}\n",
        repository("benches/leduc")
    );
    for (name, bluff, call) in BOTS {
        file += &format!(
            "[[bot]]\nname = '{name}'\npath = {:?}\nargs = ['{bluff}', '{call}']\n",
            repository("benches/support/leduc_bot.py")
        );
    }
    std::fs::write(format!("{duplicate}.toml"), file).expect("a writable folder");
    let finished = botbout(&format!("run {duplicate}.toml --json"));
    assert_eq!(finished.total("faults"), 0.0);

    let standings = finished.json();
    let mut sum = 0.0;
    for row in standings["standings"].as_array().expect("rows") {
        let [mean, low, high] =
            ["mean", "low", "high"].map(|key| row["score"][key].as_f64().expect("a number"));
        println!(
            "duplicate = {duplicate}: {} {mean:.3} ± {:.3}",
            row["name"],
            (high - low) / 2.0
        );
        sum += (high - low).powi(2);
    }
    sum / BOTS.len() as f64
}

fn main() -> Report {
    let _scratch = enter_scratch();
    let mut report = Report::default();
    report.check(
        "Duplicate hands for the same interval, against single ones",
        squared_width(true) / squared_width(false),
        "x as many",
        Documented::Overhead(0.20),
    );
    report
}
