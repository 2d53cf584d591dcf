//! The Battleship champion against its rivals, and the cost of a replay scene.

mod support;

use std::time::Duration;

use botbout::bench::battleship::{champion, scenes};
use support::Targets;

fn main() -> botbout::Result<Targets> {
    println!("starter:champion in 500 matches against each rival");
    let duels = champion(500)?;
    let mut targets = Targets::default();
    for duel in &duels {
        let figure = format!(
            "{:.1}% won, in {:.1} turns",
            100.0 * duel.win_rate,
            duel.turns_to_win
        );
        targets.hold(duel.rival, figure, "60%", duel.win_rate >= 0.6);
    }
    let slowest = duels
        .iter()
        .map(|duel| duel.slowest_turn)
        .max()
        .unwrap_or_default();
    targets.hold(
        "Its slowest turn",
        format!("{slowest:.1?}"),
        "10 ms",
        slowest < Duration::from_millis(10),
    );
    let cost = scenes(200)?;
    println!("A scene takes {} bytes and {:.1?}", cost.bytes, cost.time);
    Ok(targets)
}
