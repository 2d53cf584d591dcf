use super::*;
use crate::chance::{Rng, Seed};

/// A stage in which the bot with the lower index always wins.
pub struct SimulatedLadder<'a> {
    beliefs: &'a [Belief],
    seats: usize,
    results: Vec<PairResults>,
    played: Vec<usize>,
    pub rounds: Vec<Vec<Vec<usize>>>,
}

impl<'a> SimulatedLadder<'a> {
    fn new(beliefs: &'a [Belief], seats: usize) -> Self {
        Self {
            beliefs,
            seats,
            results: Vec::new(),
            played: vec![0; beliefs.len()],
            rounds: Vec::new(),
        }
    }

    pub fn played_out(beliefs: &'a [Belief], seats: usize, matches: usize) -> Self {
        let mut stage = Self::new(beliefs, seats);
        let quota = SeriesQuota::new(beliefs.len(), seats, matches);
        while let Some(round) = quota.next_round(beliefs, &stage.played, stage.tables().count()) {
            stage.play(&round);
        }
        stage
    }

    pub fn played_out_in_version_1(beliefs: &'a [Belief], seats: usize, series: usize) -> Self {
        let mut stage = Self::new(beliefs, seats);
        for tables in version_1::tables_by_round(beliefs.len(), seats, series) {
            stage.play(&version_1::round(tables, &stage.played));
        }
        stage
    }

    fn play(&mut self, round: &LadderRound) {
        let drawn = pair(self.beliefs, &self.results, self.seats, round);
        assert_eq!(drawn.len(), round.tables);
        for table in &drawn {
            for (at, &a) in table.iter().enumerate() {
                self.played[a] += 1;
                let beats = |&b: &usize| PairResults {
                    a: a.min(b),
                    b: a.max(b),
                    weight: 2.0,
                    a_points: 2.0,
                };
                self.results.extend(table[..at].iter().map(beats));
            }
        }
        self.rounds.push(drawn);
    }

    fn tables(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.rounds.iter().flatten()
    }
}

/// New and settled bots, from far below the others to far above them.
fn random_beliefs(field: usize, rng: &mut Rng) -> Vec<Belief> {
    let belief = |_| Belief {
        rating: (3000.0 * rng.fraction().powi(3)) as i32 - 500,
        deviation: (500.0 * rng.fraction()) as u16,
    };
    (0..field).map(belief).collect()
}

fn check_the_manuals_promise(beliefs: &[Belief], seats: usize, matches: usize) {
    let field = beliefs.len();
    let stage = SimulatedLadder::played_out(beliefs, seats, matches);
    let case = format!("{seats} seats, {matches} matches: {:?}", stage.played);
    assert!(
        stage.tables().all(|it| it.len() == seats.min(field)),
        "{case}"
    );
    assert!(
        stage.tables().count() <= SeriesQuota::new(field, seats, matches).total,
        "{case}"
    );

    if 3 * matches < 4 * seats {
        let with_two = stage.played.iter().filter(|&&series| series == 2).count();
        assert!(stage.played.iter().all(|it| (1..=2).contains(it)), "{case}");
        assert!(with_two < seats, "{case}");
        return;
    }
    for series in &stage.played {
        let own = series * seats;
        assert!((matches..=3 * matches).contains(&(2 * own)), "{case}");
    }
    let mean = (seats * stage.played.iter().sum::<usize>()) as f64 / field as f64;
    assert!((mean - matches as f64).abs() < seats as f64, "{case}");
}

#[test]
fn every_team_plays_between_half_and_one_and_a_half_times_the_average() {
    let mut rng = Seed::from_text("ladder").rng();
    for field in 2..=17 {
        for seats in [2, 3, 4, 5, 8] {
            for matches in [1, 2, 3, 5, 7, 12, 21] {
                check_the_manuals_promise(&random_beliefs(field, &mut rng), seats, matches);
            }
        }
    }
    for _ in 0..20 {
        let [field, seats, matches] =
            [60.0, 14.0, 60.0].map(|it| 2 + (it * rng.fraction()) as usize);
        check_the_manuals_promise(&random_beliefs(field, &mut rng), seats, matches);
    }
}

#[test]
fn a_new_version_plays_most_and_a_very_weak_bot_at_most_the_average() {
    let mut beliefs = Vec::from_iter((0..20).map(|bot| Belief {
        rating: 500 - 50 * bot,
        deviation: 60,
    }));
    beliefs[9].deviation = 350;
    beliefs[19] = Belief {
        rating: -2500,
        deviation: 300,
    };
    let stage = SimulatedLadder::played_out(&beliefs, 2, 12);
    assert_eq!(stage.played[9], 9);
    assert!((3..=6).contains(&stage.played[19]), "{:?}", stage.played);

    let is_settled = |table: &&Vec<usize>| !table.contains(&9) && !table.contains(&19);
    let settled = Vec::from_iter(stage.tables().filter(is_settled));
    let far = settled.iter().filter(|it| it[0].abs_diff(it[1]) > 5);
    assert!(4 * far.count() < settled.len(), "{:?}", stage.rounds);
}
