//! The speed of pairing, tie-breaks and ratings, and the real error rates of the statistics.
//!
//! `cargo bench --bench pairing -- WORD` runs only the sections whose name holds WORD.

mod support;

use std::hint::black_box;

use botbout::bench::pairing::ratings::simulation::SimulatedField;
use botbout::bench::pairing::sprt::simulation::Rivals;
use botbout::bench::pairing::sprt::{Model, Sprt};
use botbout::bench::pairing::swiss::SwissEntrant;
use botbout::bench::pairing::tiebreak::{
    CardRound, Opponent, PairingSystem, ResultCard, StageCards, Tiebreak,
};
use botbout::bench::pairing::{ratings, round_robin, swiss, tiebreak};
use botbout::{Rng, Seed};
use nix::time::ClockId;
use support::Targets;

type Section = fn(&mut Rng, &mut Targets);

fn main() -> Targets {
    let mut targets = Targets::default();
    let wanted = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .unwrap_or_default();
    let sections: [(&str, Section); 6] = [
        ("swiss", swiss_rounds),
        ("lookahead", lookahead),
        ("round-robin", round_robins),
        ("tie-breaks", tiebreaks),
        ("ratings", rating_fits),
        ("sprt", error_rates),
    ];
    for (name, section) in sections
        .into_iter()
        .filter(|(name, _)| name.contains(&wanted))
    {
        println!("{name}");
        section(&mut Seed::from_text(name).rng(), &mut targets);
    }
    targets
}

/// The result of `work` and its milliseconds of CPU, which a busy machine does not inflate.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let now =
        || std::time::Duration::from(ClockId::CLOCK_THREAD_CPUTIME_ID.now().expect("a CPU clock"));
    let start = now();
    let result = black_box(work());
    (result, (now() - start).as_secs_f64() * 1e3)
}

/// Plays a Swiss stage in which `luck`, from 0 to 1, weighs chance against a fixed order of strength. Returns
/// the milliseconds of its slowest pairing, and its rematches and second byes.
fn swiss_stage(bots: usize, seats: usize, rounds: usize, luck: f64, rng: &mut Rng) -> (f64, usize) {
    let mut entrants = vec![
        SwissEntrant {
            seats_taken: vec![0; seats],
            ..SwissEntrant::default()
        };
        bots
    ];
    let mut order: Vec<usize> = (0..bots).collect();
    rng.shuffle(&mut order);
    let mut slowest = 0f64;
    let mut repeats = 0;
    for rounds_after in (0..rounds).rev() {
        order.sort_by(|&a, &b| entrants[b].score.total_cmp(&entrants[a].score));
        let mut ranks = vec![0; bots];
        order
            .iter()
            .enumerate()
            .for_each(|(rank, &bot)| ranks[bot] = rank);
        let mut field: Vec<SwissEntrant> = order.iter().map(|&bot| entrants[bot].clone()).collect();
        field
            .iter_mut()
            .flat_map(|entrant| &mut entrant.met)
            .for_each(|bot| *bot = ranks[*bot]);
        let (draw, time) = timed(|| swiss::pair(&field, 2..=seats, rounds_after));
        slowest = slowest.max(time);
        for rank in draw.byes {
            let entrant = &mut entrants[order[rank]];
            repeats += usize::from(entrant.byes > 0);
            (entrant.byes, entrant.score) = (entrant.byes + 1, entrant.score + 1.0);
        }
        for table in draw.tables {
            let form = |bot: usize| {
                (
                    bot,
                    luck * rng.fraction() + (1.0 - luck) * bot as f64 / bots as f64,
                )
            };
            let table: Vec<(usize, f64)> =
                table.iter().map(|&rank| order[rank]).map(form).collect();
            for (seat, &(bot, form)) in table.iter().enumerate() {
                let entrant = &mut entrants[bot];
                entrant.seats_taken[seat] += 1;
                for &(other, other_form) in table.iter().filter(|other| other.0 != bot) {
                    repeats += usize::from(bot < other && entrant.met.contains(&other));
                    entrant.met.push(other);
                    entrant.score += f64::from(form > other_form) / (table.len() - 1) as f64;
                }
            }
        }
    }
    (slowest, repeats)
}

fn swiss_rounds(rng: &mut Rng, targets: &mut Targets) {
    for (bots, seats, luck) in [
        (60, 2, 0.5),
        (1000, 2, 1.0),
        (1000, 2, 0.0),
        (1999, 2, 0.5),
        (2000, 5, 0.5),
    ] {
        let rounds = 100.min(bots / 4);
        let (slowest, repeats) = swiss_stage(bots, seats, rounds, luck, rng);
        targets.hold(
            &format!("  {bots} bots, {seats} seats, {rounds} rounds, luck {luck}"),
            format!("slowest {slowest:.0} ms, {repeats} repeats"),
            "1 s, and no repeat at two seats",
            slowest < 1000.0 && (seats > 2 || repeats == 0),
        );
    }
}

/// Stages of the most rounds allowed, or nearly, which only looking ahead can finish.
fn lookahead(rng: &mut Rng, targets: &mut Targets) {
    for (fields, stages) in [(3..=16, 600), (17..=40, 24), (99..=102, 3), (150..=150, 3)] {
        let mut slowest = 0f64;
        let mut repeats = 0;
        let mut played = 0;
        for bots in fields.clone() {
            for stage in 0..stages {
                let rounds = (swiss::max_rounds(bots, 2..=2) - stage / 3 % 2).min(100);
                let (time, more) = swiss_stage(bots, 2, rounds, (stage % 3) as f64 / 2.0, rng);
                slowest = slowest.max(time);
                repeats = repeats + more;
                played = played + 1;
            }
        }
        let figure = format!("slowest {slowest:.0} ms, {repeats} repeats");
        targets.hold(
            &format!("  {played} stages of {fields:?} bots"),
            figure,
            "1 s, and no repeat",
            slowest < 1000.0 && repeats == 0,
        );
    }
}

fn round_robins(_: &mut Rng, _: &mut Targets) {
    let small = [(10, 5), (25, 5), (60, 3), (60, 5)];
    for (bots, seats) in small.into_iter().chain([(2000, 2), (2000, 3), (2000, 5)]) {
        let (rounds, time) = timed(|| round_robin::rounds(bots, 2..=seats));
        let (series, counting) = timed(|| round_robin::series_count(bots, 2..=seats));
        let meetings = (series * seats * (seats - 1)) as f64 / (bots * (bots - 1)) as f64;
        print!(
            "  {bots} bots, {seats} seats: {series} series in {} rounds, {meetings:.2} meetings a pair",
            rounds.len()
        );
        println!(", {time:.0} ms ({counting:.0} ms to count)");
    }
}

fn tiebreaks(rng: &mut Rng, _: &mut Targets) {
    for (name, results) in [
        ("random results", &[0.0, 0.5, 1.0][..]),
        ("all drawn", &[0.5]),
    ] {
        let mut cards: Vec<ResultCard> = (0..2000)
            .map(|lot| ResultCard {
                lot,
                ..ResultCard::default()
            })
            .collect();
        for table in round_robin::rounds(2000, 2..=2)
            .into_iter()
            .take(1000)
            .flat_map(|draw| draw.tables)
        {
            let first = results[rng.below(results.len())];
            for (bot, other, points) in [
                (table[0], table[1], first),
                (table[1], table[0], 1.0 - first),
            ] {
                let opponents = vec![Opponent {
                    bot: other,
                    taken: points,
                }];
                cards[bot]
                    .rounds
                    .push(CardRound::Played { points, opponents });
            }
        }
        let stage = StageCards {
            cards: &cards,
            format: PairingSystem::RoundRobin,
            sweep: 1.0,
        };
        let (_, time) = timed(|| tiebreak::rank(stage, &Tiebreak::ALL));
        println!("  2000 bots, 1000000 series, every tie-break, {name}: {time:.0} ms");
    }
}

fn rating_fits(rng: &mut Rng, targets: &mut Targets) {
    for (bots, reach) in [(60, 30), (1000, 100), (2000, 500)] {
        let (_, pairs) = SimulatedField {
            bots,
            spread: 300.0,
            reach,
            matches: 1,
        }
        .play(rng);
        println!(
            "  {bots} bots, {} pairs: {:.1} ms",
            pairs.len(),
            timed(|| ratings::fit(bots, &pairs, 8)).1
        );
    }
    for (bots, reach, matches) in [(8, 4, 2), (60, 3, 2), (60, 30, 1), (20, 10, 50)] {
        let coverage = [100.0, 300.0, 600.0].map(|spread| {
            SimulatedField {
                bots,
                spread,
                reach,
                matches,
            }
            .coverage(1000, rng)
        });
        targets.hold(
            &format!(
                "  {bots} bots, {} opponents, {matches} matches a pair",
                (2 * reach).min(bots - 1)
            ),
            format!(
                "cover {:.1?}% at 100, 300, 600 Elo",
                coverage.map(|share| 100.0 * share)
            ),
            "92%",
            coverage.iter().all(|&share| share >= 0.92),
        );
    }
}

fn error_rates(rng: &mut Rng, targets: &mut Targets) {
    const TESTS: u32 = 10_000;
    for (elo1, draws, decided_by_seed) in [
        (30.0, 0.0, 0.0),
        (30.0, 0.3, 0.0),
        (30.0, 0.8, 0.0),
        (30.0, 0.0, 0.8),
        (30.0, 0.0, 0.9),
        (100.0, 0.0, 0.0),
        (300.0, 0.0, 0.0),
    ] {
        let sprt = Sprt::new(Model::Logistic, 0.0, elo1, 0.05, 0.05).expect("valid bounds");
        let [level, ahead] = [0.0, elo1].map(|elo| {
            Rivals {
                elo,
                draws,
                decided_by_seed,
            }
            .simulate(&sprt, TESTS, rng)
        });
        let alpha = 100.0 * level.better;
        let beta = 100.0 * (1.0 - ahead.better);
        targets.hold(
            &format!("  elo1 {elo1}, draws {draws}, decided by seed {decided_by_seed}"),
            format!(
                "alpha {alpha:.1}%, beta {beta:.1}%, {:.0} and {:.0} pairs",
                level.pairs, ahead.pairs
            ),
            "5%, give or take 0.5",
            alpha.max(beta) <= 5.5,
        );
    }
}
