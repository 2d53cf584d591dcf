//! The Battleship champion against its rivals, and the cost of a replay scene.

mod support;

use std::collections::HashMap;

use botbout::bench::battleship::{champion, scenes};
use support::report::{Documented, Report};

const MATCHES: usize = 500;
/// The percentage that the champion wins against each rival.
const DOCUMENTED_WINS: [(&str, f64); 9] = [
    ("density, weight 1 + 20 a hit", 96.0),
    ("density, 1 + 20 a hit, parity", 97.0),
    ("density, weight x3 a hit", 97.0),
    ("density, x3 a hit, parity", 95.0),
    ("density, x3 a hit, edges first", 94.0),
    ("density, weight x10 a hit", 98.0),
    ("the champion's own aim", 72.0),
    ("starter:hunter", 95.0),
    ("starter:random", 100.0),
];

fn main() -> botbout::Result<Report> {
    let mut report = Report::default();
    println!("starter:champion in {MATCHES} matches against each rival");
    let duels = champion(MATCHES)?;

    let documented_wins = HashMap::from(DOCUMENTED_WINS);
    for duel in &duels {
        let unit = format!("% won, in {:.1} turns", duel.turns_to_win);
        let documented = Documented::SeededWins(documented_wins[duel.rival]);
        report.check(duel.rival, 100.0 * duel.win_rate, &unit, documented);
    }

    let slowest = duels.iter().map(|duel| duel.slowest_turn).max();
    let slowest_ms = 1e3 * slowest.unwrap_or_default().as_secs_f64();
    report.check("Its slowest turn", slowest_ms, "ms", Documented::Time(6.0));

    let cost = scenes(200)?;
    println!("A scene takes {} bytes and {:.1?}", cost.bytes, cost.time);
    Ok(report)
}
