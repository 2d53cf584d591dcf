//! Small fields whose analysis can be worked out on paper.

use super::*;

/// A table from the scores of the first of each pair.
fn table(size: usize, results: &[(usize, usize, f64)]) -> Vec<Vec<Option<f64>>> {
    let mut scores = vec![vec![None; size]; size];
    for &(a, b, score) in results {
        scores[a][b] = Some(score);
        scores[b][a] = Some(1.0 - score);
    }
    scores
}

/// Rock, paper, scissors, and a worse rock.
fn classic() -> Vec<Vec<Option<f64>>> {
    table(
        4,
        &[
            (1, 0, 0.9),
            (2, 1, 0.9),
            (0, 2, 0.9),
            (0, 3, 0.7),
            (1, 3, 1.0),
            (3, 2, 0.6),
        ],
    )
}

fn assert_near(found: &[f64], wanted: &[f64]) {
    let near =
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-7);
    assert!(near, "{found:?} is not {wanted:?}");
}

#[test]
fn rock_paper_scissors_is_a_cycle_with_equal_weights() {
    let analysis = analyze(&classic()).unwrap();
    assert_eq!(analysis.dominated_by, [None, None, None, Some(0)]);
    assert_eq!(
        analysis
            .cycles
            .iter()
            .map(|cycle| cycle.bots)
            .collect::<Vec<_>>(),
        [[0, 2, 1], [1, 3, 2]]
    );
    assert_eq!(
        (
            analysis.cycle_count,
            analysis.unmet_pairs,
            analysis.exploitability
        ),
        (2, 0, 0.0)
    );
    assert_near(
        &analysis.equilibrium,
        &[1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0],
    );
    assert_near(&analysis.against_equilibrium, &[0.5, 0.5, 0.5, 0.3]);
}

#[test]
fn copies_share_their_weight_and_change_no_score() {
    let mut with_gap = classic();
    with_gap[2][3] = None;
    with_gap[3][2] = None;
    for original in [classic(), with_gap] {
        let entered = [2, 0, 1, 2, 3, 2, 2];
        let crowded: Vec<Vec<_>> = entered
            .iter()
            .map(|&a| entered.map(|b| original[a][b]).into())
            .collect();
        let before = analyze(&original).unwrap();
        let after = analyze(&crowded).unwrap();
        assert_near(
            &after.against_equilibrium,
            &entered.map(|bot| before.against_equilibrium[bot]),
        );
        assert_near(
            &after.equilibrium,
            &entered.map(|bot| before.equilibrium[bot] / if bot == 2 { 4.0 } else { 1.0 }),
        );
    }
}

#[test]
fn a_weak_bot_gains_nothing_by_never_meeting_the_best() {
    let analysis = analyze(&table(4, &[(0, 1, 1.0), (1, 2, 1.0), (2, 3, 1.0)])).unwrap();
    assert_near(&analysis.equilibrium, &[1.0, 0.0, 0.0, 0.0]);
    assert!(analysis.against_equilibrium[3] < 0.2, "{analysis:?}");
    assert_eq!((analysis.unmet_pairs, analysis.cycle_count), (3, 0));
    // Bot 0 never met bot 2, so it is not known to dominate bot 1.
    assert_eq!(analysis.dominated_by, [None, None, None, Some(2)]);
}

#[test]
fn fields_without_a_winner_are_shared_equally() {
    assert_eq!(analyze(&[]).unwrap().equilibrium, [0.0; 0]);
    assert_eq!(analyze(&table(1, &[])).unwrap().equilibrium, [1.0]);
    for results in [&[][..], &[(0, 1, 0.5), (2, 3, 0.5)]] {
        let analysis = analyze(&table(4, results)).unwrap();
        assert_near(&analysis.equilibrium, &[0.25; 4]);
        assert_eq!(analysis.dominated_by, [None; 4]);
    }
}

#[test]
fn only_the_strongest_cycles_are_listed_but_all_are_counted() {
    // Each of nine bots beats the next four, by less the farther they are.
    let results: Vec<_> = (0..9)
        .flat_map(|a| (1..=4).map(move |n| (a, (a + n) % 9, 1.0 - n as f64 / 10.0)))
        .collect();
    let analysis = analyze(&table(9, &results)).unwrap();
    assert_eq!((analysis.cycle_count, analysis.cycles.len()), (30, 10));
    assert_eq!(analysis.cycles[0].bots, [0, 3, 6]);
}

#[test]
fn a_malformed_cross_table_is_refused() {
    assert!(
        analyze(&[vec![None, None]])
            .unwrap_err()
            .cause()
            .contains("column")
    );
    assert!(
        analyze(&table(2, &[(0, 1, f64::NAN)]))
            .unwrap_err()
            .cause()
            .contains("NaN")
    );
}
