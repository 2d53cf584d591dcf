//! What `benches/battleship.rs` measures: the champion's strength and speed, and the cost of
//! scenes.

mod density;

use std::hint::black_box;
use std::time::Duration;

use nix::time::ClockId;

use super::BattleshipOptions;
use super::moves::{BattleshipMove, ShipAbility};
use super::rules::{BattleshipMatch, BattleshipPhase};
use super::starters::{self, CHAMPION, HUNTER, RANDOM, Strategy};
use super::state::BattleshipState;
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::{Match, Seat};
use density::{Density, SearchPattern};

/// How `starter:champion` did against one rival.
#[derive(Debug, Clone)]
pub struct DuelResult {
    /// How the rival plays.
    pub rival: &'static str,
    /// The champion's share of the matches, from 0 to 1.
    pub win_rate: f64,
    /// The mean number of its combat turns in the matches that it won.
    pub turns_to_win: f64,
    /// The CPU time of its slowest turn, from the state's bytes to the move: the lower of two
    /// timings.
    pub slowest_turn: Duration,
}

/// The mean cost of one scene.
#[derive(Debug, Clone, Copy)]
pub struct SceneCost {
    /// The length of its JSON.
    pub bytes: usize,
    /// The CPU time to make it.
    pub time: Duration,
}

/// A rival that places at random and chooses Hailstorm and Rapid Fire.
const fn plain(fight: fn(&BattleshipState, &mut Rng) -> Option<BattleshipMove>) -> Strategy {
    Strategy {
        select: |_| BattleshipMove::Select([ShipAbility::Hailstorm, ShipAbility::RapidFire]),
        fight,
        ..RANDOM
    }
}

const LINEAR: Density = Density {
    weight: |hits| 1 + 20 * u64::from(hits),
    search: SearchPattern::Anywhere,
};
const GENTLE: Density = Density {
    weight: |hits| 3u64.pow(hits),
    search: SearchPattern::Anywhere,
};
const STEEP: Density = Density {
    weight: |hits| 10u64.pow(hits),
    search: SearchPattern::Anywhere,
};

const LINEAR_PARITY: Density = Density {
    search: SearchPattern::Parity,
    ..LINEAR
};
const GENTLE_PARITY: Density = Density {
    search: SearchPattern::Parity,
    ..GENTLE
};
const GENTLE_EDGES: Density = Density {
    search: SearchPattern::Edges,
    ..GENTLE
};

const RIVALS: [(&str, Strategy); 9] = [
    (
        "density, weight 1 + 20 a hit",
        plain(|state, rng| LINEAR.fight(state, rng)),
    ),
    (
        "density, weight x3 a hit",
        plain(|state, rng| GENTLE.fight(state, rng)),
    ),
    (
        "density, weight x10 a hit",
        plain(|state, rng| STEEP.fight(state, rng)),
    ),
    (
        "density, 1 + 20 a hit, parity",
        plain(|state, rng| LINEAR_PARITY.fight(state, rng)),
    ),
    (
        "density, x3 a hit, parity",
        plain(|state, rng| GENTLE_PARITY.fight(state, rng)),
    ),
    (
        "density, x3 a hit, edges first",
        plain(|state, rng| GENTLE_EDGES.fight(state, rng)),
    ),
    ("the champion's own aim", plain(CHAMPION.fight)),
    ("starter:hunter", HUNTER),
    ("starter:random", RANDOM),
];

/// Plays `matches` seeded matches against each rival, with seats alternating.
pub fn champion(matches: usize) -> Result<Vec<DuelResult>> {
    RIVALS
        .iter()
        .map(|(name, rival)| duel(name, rival, matches))
        .collect()
}

fn duel(name: &'static str, rival: &Strategy, matches: usize) -> Result<DuelResult> {
    let mut wins = 0;
    let mut winning_turns = 0;
    let mut slowest_turn = Duration::ZERO;
    for number in 0..matches {
        let seed = Seed::from_text(name).nth(number as u64);
        let mut battle = BattleshipMatch::new(BattleshipOptions::default(), seed);
        let mut rng = seed.derive("bots").rng();
        let seat = number % 2;
        let mut turns = 0;
        while battle.winner().is_none() {
            if battle.mover() == seat {
                turns += u32::from(battle.phase() == BattleshipPhase::Combat);
                let mut battle_before = battle.clone();
                let mut rng_before = rng.clone();
                let mut time = take_turn(&mut battle, &CHAMPION, &mut rng)?;
                // Among thousands of turns, some are slowed by the machine, so a new maximum is
                // timed again.
                if time > slowest_turn {
                    let again = take_turn(&mut battle_before, &CHAMPION, &mut rng_before)?;
                    time = time.min(again);
                }
                slowest_turn = slowest_turn.max(time);
            } else {
                take_turn(&mut battle, rival, &mut rng)?;
            }
        }
        if battle.winner() == Some(seat) {
            wins += 1;
            winning_turns += turns;
        }
    }
    let turns_to_win = f64::from(winning_turns) / f64::from(wins.max(1));
    Ok(DuelResult {
        rival: name,
        win_rate: f64::from(wins) / matches.max(1) as f64,
        turns_to_win,
        slowest_turn,
    })
}

/// Makes the scene of every move of `matches` seeded matches, for a spectator and for each seat.
pub fn scenes(matches: usize) -> Result<SceneCost> {
    let names = ["Night Owls", "starter:hunter"].map(String::from);
    let mut count = 0;
    let mut bytes = 0;
    let mut time = Duration::ZERO;
    for number in 0..matches {
        let seed = Seed::from_text("scenes").nth(number as u64);
        let mut battle = BattleshipMatch::new(BattleshipOptions::default(), seed);
        let mut rng = seed.derive("bots").rng();
        let mut positions = Vec::new();
        while battle.winner().is_none() {
            take_turn(&mut battle, &HUNTER, &mut rng)?;
            positions.push(battle.clone());
        }
        let start = cpu_time()?;
        for position in &positions {
            for viewer in [None, Some(Seat(0)), Some(Seat(1))] {
                for scene in black_box(position.scenes(viewer, &names)?) {
                    count += 1;
                    bytes += scene.0.len();
                }
            }
        }
        time += cpu_time()? - start;
    }
    Ok(SceneCost {
        bytes: bytes / count.max(1),
        time: time.div_f64(count.max(1) as f64),
    })
}

/// Plays one move through the same JSON as a launched bot, and returns the CPU time that choosing
/// it took.
fn take_turn(battle: &mut BattleshipMatch, strategy: &Strategy, rng: &mut Rng) -> Result<Duration> {
    let state = battle.state()?;
    let start = cpu_time()?;
    let chosen = starters::answer(&state, rng, strategy)?;
    let time = cpu_time()? - start;
    battle
        .play(&chosen)?
        .map_err(|illegal| Error::input(illegal.0))?;
    Ok(time)
}

fn cpu_time() -> Result<Duration> {
    let now = ClockId::CLOCK_THREAD_CPUTIME_ID.now();
    now.map(Duration::from)
        .map_err(|error| Error::host(format!("cannot read the CPU clock: {error}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_champion_beats_plain_density_bots() {
        let duels = champion(2).unwrap();
        let plain: Vec<&DuelResult> = duels
            .iter()
            .filter(|duel| duel.rival.starts_with("density"))
            .collect();
        let win_rate = plain.iter().map(|duel| duel.win_rate).sum::<f64>() / plain.len() as f64;
        assert!(win_rate > 0.7, "{win_rate}");
    }

    #[test]
    fn a_scene_is_small() {
        assert!((200..450).contains(&scenes(2).unwrap().bytes));
    }
}
