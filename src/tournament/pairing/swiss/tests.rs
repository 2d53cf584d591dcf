//! Tests of Swiss pairing on simulated stages.

use super::costs::{PairCosts, SwissPair};
use super::*;
use crate::chance::{Rng, Seed};

/// How the matches of a simulated stage end.
#[derive(Debug, Clone, Copy)]
pub enum SimulatedResults {
    Random,
    LowerIndexWins,
    AllDrawn,
}

/// A stage in progress; `met` holds indices into `bots`.
pub struct SimulatedStage {
    bots: Vec<SwissEntrant>,
    results: SimulatedResults,
    rng: Rng,
}

impl SimulatedStage {
    pub fn new(bots: usize, results: SimulatedResults, seed: u64) -> Self {
        let entrant = SwissEntrant {
            seats_taken: vec![0; 5],
            ..SwissEntrant::default()
        };
        Self {
            bots: vec![entrant; bots],
            results,
            rng: Seed::from_text("stage").nth(seed).rng(),
        }
    }

    /// The bots in standing order, and the field that pairing is given.
    fn standings(&self) -> (Vec<usize>, Vec<SwissEntrant>) {
        let mut order: Vec<usize> = (0..self.bots.len()).collect();
        order.sort_by(|&a, &b| self.bots[b].score.total_cmp(&self.bots[a].score));
        let rank = |bot: &usize| {
            order
                .iter()
                .position(|other| other == bot)
                .unwrap_or(usize::MAX)
        };
        let entrant = |&bot: &usize| SwissEntrant {
            met: self.bots[bot].met.iter().map(rank).collect(),
            ..self.bots[bot].clone()
        };
        let field = order.iter().map(entrant).collect();
        (order, field)
    }

    pub fn play_round(&mut self, seats: RangeInclusive<usize>, rounds_after: usize) -> RoundDraw {
        let (order, field) = self.standings();
        let draw = pair(&field, seats, rounds_after);
        let mut everyone = [draw.tables.concat(), draw.byes.clone()].concat();
        everyone.sort_unstable();
        assert!(everyone.into_iter().eq(0..field.len()), "{draw:?}");
        for &rank in &draw.byes {
            self.bots[order[rank]].byes += 1;
            self.bots[order[rank]].score += 1.0;
        }
        for ranks in &draw.tables {
            let mut table: Vec<usize> = ranks.iter().map(|&rank| order[rank]).collect();
            for (seat, &bot) in table.iter().enumerate() {
                self.bots[bot].seats_taken[seat] += 1;
                self.bots[bot]
                    .met
                    .extend(table.iter().filter(|&&other| other != bot));
            }
            match self.results {
                SimulatedResults::Random => self.rng.shuffle(&mut table),
                SimulatedResults::LowerIndexWins => table.sort_unstable(),
                SimulatedResults::AllDrawn => continue,
            }
            for (beaten, &bot) in table.iter().rev().enumerate() {
                self.bots[bot].score += beaten as f64 / (table.len() - 1) as f64;
            }
        }
        draw
    }

    fn play(mut self, seats: RangeInclusive<usize>, rounds: usize) -> Self {
        for rounds_after in (0..rounds).rev() {
            self.play_round(seats.clone(), rounds_after);
        }
        self
    }

    /// Rematches and second byes so far.
    fn repeats(&self) -> usize {
        let again = |met: &[usize]| {
            (0..met.len())
                .filter(|&at| met[..at].contains(&met[at]))
                .count()
        };
        let rematches = self.bots.iter().map(|bot| again(&bot.met)).sum::<usize>() / 2;
        rematches
            + self
                .bots
                .iter()
                .map(|bot| bot.byes.saturating_sub(1))
                .sum::<usize>()
    }
}

fn every_draw(places: &[usize]) -> Vec<Vec<SwissPair>> {
    let Some((&first, rest)) = places.split_first() else {
        return vec![Vec::new()];
    };
    let with = |&mate: &usize| {
        let others: Vec<usize> = rest
            .iter()
            .copied()
            .filter(|&place| place != mate)
            .collect();
        every_draw(&others)
            .into_iter()
            .map(move |draw| [vec![(first, mate)], draw].concat())
    };
    rest.iter().flat_map(with).collect()
}

/// Rematches, earlier byes, bots below the bye and squared score gaps, computed independently of
/// `PairCosts`.
fn flaws(field: &[SwissEntrant], draw: &[SwissPair]) -> [usize; 4] {
    let mut flaws = [0; 4];
    for &(a, b) in draw {
        if let Some(other) = field.get(b) {
            flaws[0] += field[a].met.iter().filter(|&&met| met == b).count();
            flaws[3] += (2.0 * (field[a].score - other.score)).powi(2) as usize;
        } else {
            flaws[1] = field[a].byes;
            flaws[2] = b - 1 - a;
        }
    }
    flaws
}

fn tied_field(bots: usize) -> Vec<SwissEntrant> {
    vec![SwissEntrant::default(); bots]
}

#[test]
fn in_the_first_round_the_top_half_meets_the_bottom_half_and_the_last_bot_has_the_bye() {
    let tables = vec![vec![0, 4], vec![5, 1], vec![2, 6], vec![7, 3]];
    assert_eq!(
        pair(&tied_field(9), 2..=2, 3),
        RoundDraw {
            tables,
            byes: vec![8]
        }
    );
}

#[test]
fn the_draw_is_as_good_as_the_best_that_brute_force_finds() {
    for seed in 0..150 {
        let bots = 2 + seed as usize % 9;
        let mut stage = SimulatedStage::new(bots, SimulatedResults::Random, seed);
        let draws = every_draw(&(0..bots.next_multiple_of(2)).collect::<Vec<_>>());
        // Two rounds too many, so that rematches and second byes are weighed too.
        for _ in 0..max_rounds(bots, 2..=2) + 2 {
            let (_, field) = stage.standings();
            let draw = stage.play_round(2..=2, 0);
            let played = draw
                .tables
                .iter()
                .map(|table| (table[0].min(table[1]), table[0].max(table[1])));
            let duels: Vec<SwissPair> = played
                .chain(draw.byes.iter().map(|&bot| (bot, bots)))
                .collect();
            assert_eq!(
                Some(flaws(&field, &duels)),
                draws.iter().map(|draw| flaws(&field, draw)).min(),
                "{field:?}"
            );
        }
    }
}

#[test]
fn without_looking_ahead_six_bots_can_reach_a_dead_end() {
    let dead_ends = (0..40).filter(|&seed| {
        let mut stage = SimulatedStage::new(6, SimulatedResults::Random, seed);
        for _ in 0..4 {
            stage.play_round(2..=2, 0);
        }
        stage.repeats() > 0
    });
    assert!(dead_ends.count() > 0);
}

#[test]
fn every_allowed_number_of_rounds_ends_without_a_rematch_or_a_second_bye() {
    for bots in 2..=14 {
        for rounds in bots / 2..=max_rounds(bots, 2..=2) {
            let kinds = [SimulatedResults::LowerIndexWins, SimulatedResults::AllDrawn]
                .into_iter()
                .chain([SimulatedResults::Random; 6]);
            for (results, seed) in kinds.zip(0..) {
                let stage = SimulatedStage::new(bots, results, seed).play(2..=2, rounds);
                assert_eq!(
                    stage.repeats(),
                    0,
                    "{bots} bots, {rounds} rounds, {results:?}, seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_larger_field_can_play_until_all_have_met() {
    for (bots, results) in [
        (25, SimulatedResults::Random),
        (30, SimulatedResults::LowerIndexWins),
        (22, SimulatedResults::AllDrawn),
    ] {
        assert_eq!(
            SimulatedStage::new(bots, results, 0)
                .play(2..=2, max_rounds(bots, 2..=2))
                .repeats(),
            0
        );
    }
}

#[test]
fn a_field_that_shrank_still_gets_a_draw_with_few_rematches() {
    for seed in 0..20 {
        let mut stage = SimulatedStage::new(8, SimulatedResults::Random, seed);
        for rounds_after in (4..7).rev() {
            stage.play_round(2..=2, rounds_after);
        }
        stage.bots.truncate(6);
        // Each of the six has two to four opponents left for four rounds.
        let repeats = stage.play(2..=2, 4).repeats();
        assert!((1..=7).contains(&repeats), "{repeats}");
    }
}

#[test]
fn a_sliding_window_avoids_rematches_and_keeps_scores_close() {
    let mut stage = SimulatedStage::new(61, SimulatedResults::Random, 0);
    for _ in 0..8 {
        let (_, field) = stage.standings();
        let costs = PairCosts::new(&field);
        let [windowed, exact] =
            [20, 62].map(|window| flaws(&field, &duels::cheapest(&costs, window)));
        assert_eq!(windowed[..3], exact[..3]);
        assert!(
            windowed[3] <= exact[3] + 8,
            "{windowed:?} against {exact:?}"
        );
        stage.play_round(2..=2, 0);
    }
}

#[test]
fn first_seats_even_out() {
    for seed in 0..5 {
        let stage = SimulatedStage::new(32, SimulatedResults::Random, seed).play(2..=2, 10);
        let gaps: Vec<usize> = stage
            .bots
            .iter()
            .map(|bot| bot.seats_taken[0].abs_diff(bot.seats_taken[1]))
            .collect();
        assert!(
            gaps.iter().all(|&gap| gap <= 2) && gaps.iter().sum::<usize>() <= 24,
            "{gaps:?}"
        );
    }
}

#[test]
fn larger_tables_are_even_in_size_with_byes_only_when_the_game_forces_them() {
    for (bots, seats, sizes, byes) in [
        (11, 2..=5, vec![4, 4, 3], vec![]),
        (3, 2..=5, vec![3], vec![]),
        (11, 4..=5, vec![5, 5], vec![10]),
        (11, 3..=3, vec![3, 3, 3], vec![9, 10]),
        (3, 4..=4, vec![], vec![0, 1, 2]),
    ] {
        let draw = pair(&tied_field(bots), seats, 0);
        assert_eq!(
            (
                draw.tables.iter().map(Vec::len).collect::<Vec<_>>(),
                draw.byes
            ),
            (sizes, byes)
        );
    }
}

#[test]
fn at_larger_tables_the_winners_meet_next() {
    let mut stage = SimulatedStage::new(16, SimulatedResults::LowerIndexWins, 0).play(2..=4, 1);
    let mut top = stage.play_round(2..=4, 0).tables.swap_remove(0);
    top.sort_unstable();
    assert_eq!((top, stage.repeats()), (vec![0, 1, 2, 3], 0));
}

#[test]
fn larger_tables_avoid_repeats_and_share_out_seats_and_byes() {
    for seed in 0..5 {
        let stage = SimulatedStage::new(62, SimulatedResults::Random, seed).play(4..=4, 6);
        assert_eq!(stage.repeats(), 0);
        assert!(
            stage
                .bots
                .iter()
                .all(|bot| bot.seats_taken.iter().all(|&matches| matches <= 3))
        );
    }
}

#[test]
fn extreme_input_still_gives_every_bot_a_seat_or_a_bye() {
    let scores = [
        f64::NAN,
        f64::MAX,
        -1e300,
        0.5,
        f64::INFINITY,
        f64::MIN,
        0.0,
    ];
    let extreme = |score| SwissEntrant {
        score,
        met: vec![0, 0, 99],
        byes: usize::MAX,
        seats_taken: vec![usize::MAX],
    };
    for bots in 0..=scores.len() {
        let field: Vec<SwissEntrant> = scores[..bots].iter().copied().map(extreme).collect();
        for seats in [0..=0, 1..=1, 1..=2, 2..=2, 2..=5, 3..=usize::MAX] {
            let draw = pair(&field, seats, usize::MAX);
            assert_eq!(draw.tables.concat().len() + draw.byes.len(), bots);
        }
    }
}
