//! The sequential test on reference results, extreme results and simulated matches.

use super::EloModel::{Logistic, Normalized};
use super::simulation::Rivals;
use super::*;
use crate::chance::Seed;

fn sprt(model: EloModel, elo0: f64, elo1: f64) -> Sprt {
    Sprt::new(model, elo0, elo1, 0.05, 0.05).unwrap()
}

/// The cases are those in fastchess's `sprt_test.cpp` (MIT), with their ratios recomputed to four
/// decimals.
#[test]
fn ratios_and_bounds_match_fastchess() {
    let matches = |wins, draws, losses| MatchTally::Matches {
        wins,
        draws,
        losses,
    };
    let pairs = MatchTally::Pairs;
    for (tally, model, elo0, elo1, llr) in [
        (matches(36433, 68692, 36027), Normalized, 0.0, 2.0, 0.9233),
        (
            matches(10871, 20431, 10650),
            Normalized,
            -1.75,
            0.25,
            2.2975,
        ),
        (matches(4250, 0, 0), Normalized, 0.0, 10.0, 120.5483),
        (matches(21404, 40708, 21184), Logistic, 0.5, 2.5, -1.5719),
        (matches(57433, 106593, 57030), Logistic, 0.0, 2.0, -2.593),
        (
            pairs([365, 16618, 36229, 16974, 390]),
            Normalized,
            0.0,
            2.0,
            2.2504,
        ),
        (
            pairs([127, 4883, 10712, 5150, 104]),
            Normalized,
            -1.75,
            0.25,
            3.0102,
        ),
        (pairs([0, 0, 0, 0, 5550]), Normalized, 0.0, 5.0, 111.7976),
        (
            pairs([223, 9863, 21279, 10037, 246]),
            Logistic,
            0.5,
            2.5,
            -3.0741,
        ),
        (
            pairs([871, 26175, 55983, 26678, 821]),
            Logistic,
            0.0,
            2.0,
            -4.9787,
        ),
    ] {
        let status = sprt(model, elo0, elo1).status(tally);
        assert!((status.llr - llr).abs() < 1e-3, "{tally:?}: {status:?}");
        assert!((status.lower + 2.9444).abs() < 1e-4 && (status.upper - 2.9444).abs() < 1e-4);
    }
}

#[test]
fn identical_pairs_stop_the_test_soon_but_not_at_once() {
    let better = SprtVerdict::Better;
    let not_better = SprtVerdict::NotBetter;
    for (cell, expected) in [(0, not_better), (2, not_better), (4, better)] {
        let stop = |model| {
            let verdict = |pairs| {
                let counts = std::array::from_fn(|at| if at == cell { pairs } else { 0 });
                (
                    pairs,
                    sprt(model, 0.0, 30.0)
                        .status(MatchTally::Pairs(counts))
                        .verdict,
                )
            };
            (0..1000)
                .map(verdict)
                .find(|&(_, verdict)| verdict != SprtVerdict::Undecided)
        };
        assert!(
            stop(Logistic)
                .is_some_and(|(pairs, verdict)| (30..40).contains(&pairs) && verdict == expected)
        );
        assert!(
            stop(Normalized).is_some_and(|(pairs, verdict)| pairs > 10 && verdict == expected),
            "{cell}"
        );
    }
}

#[test]
fn the_error_rates_are_the_stated_ones() {
    let mut rng = Seed::from_text("error rates").rng();
    for (draws, decided_by_seed) in [(0.0, 0.0), (0.4, 0.0), (0.0, 0.5)] {
        let mut better = |elo| {
            Rivals {
                elo,
                draws,
                decided_by_seed,
            }
            .simulate(&sprt(Logistic, 0.0, 60.0), 400, &mut rng)
            .better
        };
        let errors = [better(0.0), 1.0 - better(60.0)];
        assert!(
            errors.iter().all(|rate| (0.01..0.075).contains(rate)),
            "{draws}, {decided_by_seed}: {errors:?}"
        );
    }
}

#[test]
fn the_ratio_is_finite_for_any_tally_and_any_bounds() {
    for case in 0..3u32.pow(5) {
        let counts = std::array::from_fn(|cell| {
            [0, 1, 1 << 40][(case / 3u32.pow(cell as u32) % 3) as usize]
        });
        for model in [Logistic, Normalized] {
            let status =
                sprt(model, -model.max_elo(), model.max_elo()).status(MatchTally::Pairs(counts));
            assert!(status.llr.is_finite(), "{model:?}, {counts:?}");
        }
    }
}

#[test]
fn invalid_settings_are_refused() {
    for (elo0, elo1, alpha, cause) in [
        (5.0, 5.0, 0.05, "elo0 (5) must be less than elo1 (5)"),
        (0.0, f64::NAN, 0.05, "elo1 cannot be NaN"),
        (-5000.0, 0.0, 0.05, "elo0 cannot be -5000"),
        (0.0, 30.0, 0.0, "alpha cannot be 0"),
        (0.0, 30.0, 5.0, "alpha cannot be 5"),
    ] {
        assert_eq!(
            Sprt::new(Logistic, elo0, elo1, alpha, 0.05)
                .unwrap_err()
                .cause(),
            cause
        );
    }
}

#[test]
fn the_test_by_score_keeps_its_error_rates() {
    let test = Sprt::new(EloModel::Normalized, 0.0, 60.0, 0.05, 0.05).unwrap();
    let mut rng = crate::chance::Seed::from_text("leads").rng();
    let mut passes_in_1000 = |elo: f64| {
        // Uniform leads with a standard deviation of 1.
        let mean = elo / ELO_PER_DEVIATION * std::f64::consts::SQRT_2;
        let mut passes = 0;
        for _ in 0..1000 {
            let mut leads = LeadTally::default();
            while test.status_by_score(leads).verdict == SprtVerdict::Undecided {
                leads.add(mean + 12f64.sqrt() * (rng.fraction() - 0.5));
            }
            passes += usize::from(test.status_by_score(leads).verdict == SprtVerdict::Better);
        }
        passes
    };
    let passes = [passes_in_1000(0.0), passes_in_1000(60.0)];
    assert!(passes[0] < 70 && passes[1] > 930, "{passes:?}");
}
