//! The Battleship champion against its rivals, and the cost of a replay scene.

use botbout::bench::battleship::{champion, scenes};

fn main() -> botbout::Result<()> {
    println!("starter:champion in 500 matches against each rival (targets: 60% against plain density, 10 ms a turn)");
    for duel in champion(500)? {
        let (wins, slowest) = (100.0 * duel.win_rate, duel.slowest_turn);
        println!("{:<58} {wins:>5.1}% won, in {:.1} turns; slowest turn {slowest:.1?}", duel.rival, duel.turns_to_win);
    }
    let cost = scenes(200)?;
    println!("A scene takes {} bytes and {:.1?}", cost.bytes, cost.time);
    Ok(())
}
