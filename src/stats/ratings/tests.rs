//! The ratings of small fields with known results, and of simulated ones.

use super::simulation::SimulatedField;
use super::*;
use crate::chance::Seed;
use crate::stats::elo::MatchTally;

fn pair(a: usize, b: usize, weight: f64, a_points: f64) -> PairResults {
    PairResults {
        a,
        b,
        weight,
        a_points,
    }
}

fn all_pairs(field: usize, weight: f64, a_points: f64) -> Vec<PairResults> {
    (0..field)
        .flat_map(|b| (0..b).map(move |a| pair(a, b, weight, a_points)))
        .collect()
}

/// Fits the ratings, and checks the invariants that hold for any results.
fn checked(field: usize, pairs: &[PairResults], cut: usize) -> Vec<Rating> {
    let ratings = fit(field, pairs, cut);
    let sum = |of: fn(&Rating) -> f64| ratings.iter().map(of).sum::<f64>();
    assert_eq!(ratings.len(), field);
    assert!(
        ratings
            .iter()
            .all(|got| got.low <= got.elo && got.elo <= got.high),
        "{ratings:?}"
    );
    assert!(
        sum(|got| got.elo).abs() < 1e-3 && sum(|got| got.high).is_finite(),
        "{ratings:?}"
    );
    assert!(
        (sum(|got| got.above_cut) - cut.min(field) as f64).abs() < 1e-9,
        "{ratings:?}"
    );
    ratings
}

#[test]
fn two_bots_with_many_matches_get_the_ordinary_elo_difference() {
    let ratings = checked(2, &[pair(0, 1, 10_000.0, 5_040.0)], 1);
    let expected = MatchTally::Matches {
        wins: 5_040,
        draws: 0,
        losses: 4_960,
    }
    .estimate();
    assert!(
        (2.0 * ratings[0].elo - expected.elo).abs() < 0.01,
        "{ratings:?}"
    );
    assert!(
        (2.0 * ratings[0].high - expected.high).abs() < 0.01,
        "{ratings:?}"
    );
    assert!(
        (ratings[0].above_cut - expected.superiority).abs() < 0.02,
        "{ratings:?}"
    );
}

#[test]
fn exact_expected_scores_give_back_the_true_ratings() {
    // Odds of 3 to 1 at each step of a chain.
    let ratings = checked(3, &[pair(0, 1, 4e6, 3e6), pair(2, 1, 4e6, 1e6)], 1);
    let step = 400.0 * 3f64.log10();
    assert!(
        ratings
            .iter()
            .zip([step, 0.0, -step])
            .all(|(got, elo)| (got.elo - elo).abs() < 0.01),
        "{ratings:?}"
    );
}

#[test]
fn a_strict_order_has_finite_ratings_and_is_uncertain_only_near_the_cut() {
    let ratings = checked(12, &all_pairs(12, 1.0, 1.0), 4);
    assert!(
        ratings.is_sorted_by(|a, b| a.elo > b.elo && a.above_cut > b.above_cut - 0.005),
        "{ratings:?}"
    );
    assert!(
        ratings[0].elo < 1200.0 && ratings[0].above_cut > 0.9 && ratings[11].above_cut < 0.01,
        "{ratings:?}"
    );
    assert!(
        ratings[3..5]
            .iter()
            .all(|got| (0.2..0.8).contains(&got.above_cut)),
        "{ratings:?}"
    );
}

#[test]
fn bots_with_the_same_results_get_the_same_rating_and_probability() {
    for pairs in [Vec::new(), all_pairs(8, 2.0, 1.0)] {
        let ratings = checked(8, &pairs, 2);
        assert!(
            ratings.iter().all(|got| got.elo == 0.0
                && got.high > 100.0
                && (got.above_cut - 0.25).abs() < 1e-9)
        );
    }
    let apart = checked(5, &[pair(0, 1, 9.0, 7.0), pair(3, 2, 9.0, 2.0)], 2);
    assert_eq!((apart[0], apart[1]), (apart[2], apart[3]));
    assert!(
        apart[4].elo.abs() < 1e-6 && apart[4].low < apart[1].low,
        "{apart:?}"
    );
}

#[test]
fn the_order_of_pairs_and_of_their_bots_changes_nothing() {
    let mut rng = Seed::from_text("order").rng();
    let (_, pairs) = SimulatedField {
        bots: 15,
        spread: 300.0,
        reach: 3,
        matches: 3,
    }
    .play(&mut rng);
    let mut turned: Vec<PairResults> = pairs
        .iter()
        .map(|p| pair(p.b, p.a, p.weight, p.weight - p.a_points))
        .collect();
    rng.shuffle(&mut turned);
    assert_eq!(checked(15, &turned, 4), checked(15, &pairs, 4));
}

#[test]
fn any_results_at_all_give_finite_ratings() {
    let mut rng = Seed::from_text("odd results").rng();
    let numbers = [
        0.0,
        1e-300,
        0.25,
        1.0,
        7.0,
        1e6,
        1e300,
        -1.0,
        f64::NAN,
        f64::INFINITY,
    ];
    for case in 0..160 {
        let field = case % 8;
        let mut any = || {
            let [weight, points] = [(); 2].map(|()| numbers[rng.below(numbers.len())]);
            pair(rng.below(field + 1), rng.below(field + 1), weight, points)
        };
        let pairs: Vec<PairResults> = (0..case / 5).map(|_| any()).collect();
        assert!(
            checked(field, &pairs, case % 3)
                .iter()
                .all(|got| got.elo.abs() < 20_000.0),
            "{pairs:?}"
        );
    }
}

#[test]
fn the_intervals_contain_the_true_rating_about_95_percent_of_the_time() {
    let mut rng = Seed::from_text("coverage").rng();
    for (spread, reach, matches) in [(200.0, 8, 1), (300.0, 8, 20), (300.0, 3, 2), (600.0, 8, 4)] {
        let coverage = SimulatedField {
            bots: 16,
            spread,
            reach,
            matches,
        }
        .coverage(100, &mut rng);
        assert!(
            (0.93..0.985).contains(&coverage),
            "{spread}, {reach}, {matches}: {coverage}"
        );
    }
}

#[test]
fn with_errors_agrees_with_the_full_fit_in_any_order() {
    let trial = SimulatedField {
        bots: 40,
        spread: 300.0,
        reach: 2,
        matches: 4,
    };
    let (_, mut pairs) = trial.play(&mut Seed::from_text("errors").rng());
    let all = Vec::from_iter(0..40);
    let quick = super::with_errors(40, &pairs, &all);
    for (whole, (elo, error)) in super::fit(40, &pairs, 0).into_iter().zip(&quick) {
        assert!(
            (whole.elo - elo).abs() < 1e-6 && (whole.high - elo - 1.96 * error).abs() < 0.5,
            "{whole:?} {error}"
        );
    }
    pairs.reverse();
    assert_eq!(super::with_errors(40, &pairs, &all), quick);
}
