//! The speed of pairing, tie-breaks and ratings, and the real error rates of the statistics.
//!
//! `cargo bench --bench pairing -- WORD` runs only the sections whose name contains WORD. Times are
//! CPU times.

mod support;

use botbout::bench::pairing::ratings::simulation::SimulatedField;
use botbout::bench::pairing::sprt::simulation::Rivals;
use botbout::bench::pairing::sprt::{EloModel, Sprt};
use botbout::bench::pairing::swiss::SwissEntrant;
use botbout::bench::pairing::tiebreak::{
    CardRound, Opponent, PairingSystem, ResultCard, StageCards, Tiebreak,
};
use botbout::bench::pairing::{ratings, round_robin, swiss, tiebreak};
use botbout::{Rng, Seed};
use support::report::{Documented, Report};
use support::{cpu_timed, first_argument};

const MAX_SWISS_ROUNDS: usize = 100;

type Section = fn(&mut Rng, &mut Report);

fn main() -> Report {
    let sections: [(&str, Section); 6] = [
        ("swiss", swiss_stages),
        ("lookahead", lookahead),
        ("round-robin", round_robins),
        ("tie-breaks", tiebreaks),
        ("ratings", rating_fits),
        ("sprt", error_rates),
    ];
    let wanted = first_argument().unwrap_or_default();

    let mut report = Report::default();
    for (name, section) in sections {
        if name.contains(&wanted) {
            println!("{name}");
            section(&mut Seed::from_text(name).rng(), &mut report);
        }
    }
    report
}

/// A simulated Swiss stage, in which a bot's index is its strength.
struct SwissStage {
    entrants: Vec<SwissEntrant>,
    seats: usize,
    /// From 0 (the stronger bot always wins) to 1 (results are random).
    luck: f64,
    slowest_pairing_seconds: f64,
    /// Rematches and second byes.
    repeats: usize,
}

impl SwissStage {
    fn play(bots: usize, seats: usize, rounds: usize, luck: f64, rng: &mut Rng) -> Self {
        let entrant = SwissEntrant {
            seats_taken: vec![0; seats],
            ..SwissEntrant::default()
        };
        let mut stage = Self {
            entrants: vec![entrant; bots],
            seats,
            luck,
            slowest_pairing_seconds: 0.0,
            repeats: 0,
        };

        let mut ranking = Vec::from_iter(0..bots);
        rng.shuffle(&mut ranking);
        for rounds_after in (0..rounds).rev() {
            let score = |bot: usize| stage.entrants[bot].score;
            ranking.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
            stage.play_round(&ranking, rounds_after, rng);
        }
        stage
    }

    fn play_round(&mut self, ranking: &[usize], rounds_after: usize, rng: &mut Rng) {
        let field = self.by_rank(ranking);
        let (draw, seconds) = cpu_timed(|| swiss::pair(&field, 2..=self.seats, rounds_after));
        self.slowest_pairing_seconds = self.slowest_pairing_seconds.max(seconds);

        for rank in draw.byes {
            let entrant = &mut self.entrants[ranking[rank]];
            if entrant.byes > 0 {
                self.repeats += 1;
            }
            entrant.byes += 1;
            entrant.score += 1.0;
        }
        for ranks in draw.tables {
            let table: Vec<usize> = ranks.iter().map(|&rank| ranking[rank]).collect();
            self.play_table(&table, rng);
        }
    }

    /// The entrants as pairing takes them: in rank order, with opponents identified by rank.
    fn by_rank(&self, ranking: &[usize]) -> Vec<SwissEntrant> {
        let mut rank_of = vec![0; ranking.len()];
        for (rank, &bot) in ranking.iter().enumerate() {
            rank_of[bot] = rank;
        }

        let mut field = Vec::new();
        for &bot in ranking {
            let mut entrant = self.entrants[bot].clone();
            for opponent in &mut entrant.met {
                *opponent = rank_of[*opponent];
            }
            field.push(entrant);
        }
        field
    }

    fn play_table(&mut self, table: &[usize], rng: &mut Rng) {
        let bots = self.entrants.len() as f64;
        let performances: Vec<f64> = table
            .iter()
            .map(|&bot| self.luck * rng.fraction() + (1.0 - self.luck) * bot as f64 / bots)
            .collect();
        let points_per_win = 1.0 / (table.len() - 1) as f64;

        for (seat, &bot) in table.iter().enumerate() {
            let entrant = &mut self.entrants[bot];
            entrant.seats_taken[seat] += 1;
            for (other_seat, &other) in table.iter().enumerate() {
                if other == bot {
                    continue;
                }
                if bot < other && entrant.met.contains(&other) {
                    self.repeats += 1;
                }
                entrant.met.push(other);
                if performances[seat] > performances[other_seat] {
                    entrant.score += points_per_win;
                }
            }
        }
    }
}

fn swiss_stages(rng: &mut Rng, report: &mut Report) {
    for (bots, seats, luck, documented) in [
        (60, 2, 0.5, None),
        (1000, 2, 1.0, Some(0.32)),
        (1000, 2, 0.0, Some(0.32)),
        (1999, 2, 0.5, Some(0.40)),
        (2000, 5, 0.5, Some(0.54)),
    ] {
        let rounds = MAX_SWISS_ROUNDS.min(bots / 4);
        let stage = SwissStage::play(bots, seats, rounds, luck, rng);
        report.check_if_documented(
            &format!("{bots} bots, {seats} seats, {rounds} rounds, luck {luck}"),
            stage.slowest_pairing_seconds,
            &format!("s for the slowest round, {} repeats", stage.repeats),
            documented.map(Documented::Time),
        );
        if seats == 2 {
            require_no_repeats(report, stage.repeats);
        }
    }
}

fn require_no_repeats(report: &mut Report, repeats: usize) {
    let what = "  rematches and second byes";
    report.require(what, &repeats.to_string(), "none", repeats == 0);
}

/// Stages with the most rounds allowed, or one fewer. Pairing must look ahead to finish them.
fn lookahead(rng: &mut Rng, report: &mut Report) {
    for (sizes, stages_per_size) in [(3..=16, 600), (17..=40, 24), (99..=102, 3), (150..=150, 3)] {
        let mut slowest = 0.0f64;
        let mut repeats = 0;
        let mut played = 0;
        for bots in sizes.clone() {
            for number in 0..stages_per_size {
                let luck = (number % 3) as f64 / 2.0;
                let spare_rounds = number / 3 % 2;
                let rounds = MAX_SWISS_ROUNDS.min(swiss::max_rounds(bots, 2..=2) - spare_rounds);
                let stage = SwissStage::play(bots, 2, rounds, luck, rng);
                slowest = slowest.max(stage.slowest_pairing_seconds);
                repeats += stage.repeats;
                played += 1;
            }
        }
        let what = format!("{played} stages of {sizes:?} bots");
        report.check(
            &what,
            slowest,
            "s for the slowest round",
            Documented::Time(0.04),
        );
        require_no_repeats(report, repeats);
    }
}

fn round_robins(_: &mut Rng, report: &mut Report) {
    for (bots, seats, documented) in [
        (10, 5, None),
        (25, 5, None),
        (60, 3, Some(0.018)),
        (60, 5, Some(0.010)),
        (2000, 2, Some(0.18)),
        (2000, 3, None),
        (2000, 5, Some(0.07)),
    ] {
        let (rounds, seconds) = cpu_timed(|| round_robin::rounds(bots, 2..=seats));
        let (series, counting) = cpu_timed(|| round_robin::series_count(bots, 2..=seats));
        let meetings = (series * seats * (seats - 1)) as f64 / (bots * (bots - 1)) as f64;
        report.check_if_documented(
            &format!(
                "{bots} bots, {seats} seats: {series} series in {} rounds",
                rounds.len()
            ),
            seconds,
            &format!("s ({counting:.3} to count), {meetings:.2} meetings a pair"),
            documented.map(Documented::Time),
        );
    }
}

fn tiebreaks(rng: &mut Rng, report: &mut Report) {
    let cases: [(&str, &[f64]); 2] = [("random results", &[0.0, 0.5, 1.0]), ("all drawn", &[0.5])];
    for (name, results) in cases {
        let cards = cards_of_a_million_series(results, rng);
        let stage = StageCards {
            cards: &cards,
            format: PairingSystem::RoundRobin,
            sweep: 1.0,
        };
        let (_, seconds) = cpu_timed(|| tiebreak::rank(stage, &Tiebreak::ALL));
        let what = format!("2000 bots, 1000000 series, every tie-break, {name}");
        report.check(&what, seconds, "s", Documented::Time(0.47));
    }
}

/// The first 1,000 rounds of a round-robin of 2,000 bots. Each result is drawn from `results`.
fn cards_of_a_million_series(results: &[f64], rng: &mut Rng) -> Vec<ResultCard> {
    let empty_card = |lot| ResultCard {
        lot,
        ..ResultCard::default()
    };
    let played = |opponent, points| CardRound::Played {
        points,
        opponents: vec![Opponent {
            bot: opponent,
            taken: points,
        }],
    };

    let mut cards: Vec<ResultCard> = (0..2000).map(empty_card).collect();
    for draw in round_robin::rounds(2000, 2..=2).into_iter().take(1000) {
        for table in draw.tables {
            let points = results[rng.below(results.len())];
            cards[table[0]].rounds.push(played(table[1], points));
            cards[table[1]].rounds.push(played(table[0], 1.0 - points));
        }
    }
    cards
}

fn rating_fits(rng: &mut Rng, report: &mut Report) {
    for (bots, reach, documented) in [(60, 30, 0.007), (1000, 100, 0.5), (2000, 500, 3.8)] {
        let field = SimulatedField {
            bots,
            spread: 300.0,
            reach,
            matches: 1,
        };
        let (_, pairs) = field.play(rng);
        let (_, seconds) = cpu_timed(|| ratings::fit(bots, &pairs, 8));
        let what = format!("{bots} bots, {} pairs", pairs.len());
        report.check(&what, seconds, "s", Documented::Time(documented));
    }
    rating_coverage(rng, report);
}

/// How often a rating's interval contains the true rating.
fn rating_coverage(rng: &mut Rng, report: &mut Report) {
    for (bots, reach, matches) in [(8, 4, 2), (60, 3, 2), (60, 30, 1), (20, 10, 50)] {
        let coverage = [100.0, 300.0, 600.0].map(|spread| {
            let field = SimulatedField {
                bots,
                spread,
                reach,
                matches,
            };
            100.0 * field.coverage(1000, rng)
        });
        let opponents = (2 * reach).min(bots - 1);
        report.require(
            &format!("{bots} bots, {opponents} opponents, {matches} matches a pair"),
            &format!("covers {coverage:.1?}% at 100, 300, 600 Elo"),
            "at least 92%",
            coverage.iter().all(|&percent| percent >= 92.0),
        );
    }
}

fn error_rates(rng: &mut Rng, report: &mut Report) {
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
        let sprt = Sprt::new(EloModel::Logistic, 0.0, elo1, 0.05, 0.05).expect("valid bounds");
        let with_lead = |elo| Rivals {
            elo,
            draws,
            decided_by_seed,
        };
        let equal = with_lead(0.0).simulate(&sprt, TESTS, rng);
        let ahead = with_lead(elo1).simulate(&sprt, TESTS, rng);

        let alpha = 100.0 * equal.better;
        let beta = 100.0 * (1.0 - ahead.better);
        let pairs = format!("{:.0} and {:.0} pairs", equal.pairs, ahead.pairs);
        report.require(
            &format!("elo1 {elo1}, draws {draws}, decided by seed {decided_by_seed}"),
            &format!("alpha {alpha:.1}%, beta {beta:.1}%, {pairs}"),
            "at most 5.5%",
            alpha.max(beta) <= 5.5,
        );
    }
}
