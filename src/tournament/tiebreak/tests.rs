//! Tests of tie-breaks, partly against the answers of FIDE's own program.

use super::Tiebreak::*;
use super::*;
use crate::chance::Seed;

/// FIDE's tie-break exercise of March 2024, as transcribed in Marcel Juenemann's `tiebreak` (MIT).
const SWISS: &str = "
    +9 =13 =2 +15 =4, +10 +7 =1 +16 =3, =11 +6 +8 =4 =2, +12 H +13 =3 =1,
    -13 -15 +11 =7 +10, -14 -3 B +10 +8, +15 -2 -16 =5 -11, =16 +14 -3 +13 -6,
    -1 -10 H L11 B, -2 +9 -15 -6 -5, =3 -16 -5 W9 +7, -4 B W14 Z Z,
    +5 =1 -4 -8 -14, +6 -8 L12 Z +13, -7 +5 +10 -1 -16, =8 +11 +7 -2 +15";

/// Made-up results.
const ROUND_ROBIN: &str = "
    =8 -2 =3 =4 -5 -6 -7, +7 +1 +8 =3 +4 +5 -6, =6 +7 =1 =2 -8 =4 -5, =5 -6 +7 =1 -2 =3 =8,
    =4 -8 +6 +7 +1 -2 +3, =3 +4 -5 +8 +7 +1 +2, -2 -3 -4 -5 -6 -8 +1, =1 +5 -2 -6 +3 +7 =4";

/// Parses cards that are separated by commas, with bots numbered from 1. A round is `+`, `=` or `-`
/// followed by the opponent, or `W` or `L` followed by the opponent for a forfeit. `B` is a bye,
/// `H` a half-point bye, `Z` an absence, and `?` a pending series.
fn cards(text: &str) -> Vec<ResultCard> {
    let round = |word: &str| {
        let bot = word[1..].parse::<usize>().map_or(0, |number| number - 1);
        let played = |points| CardRound::Played {
            points,
            opponents: vec![Opponent { bot, taken: points }],
        };
        match &word[..1] {
            "+" => played(1.0),
            "=" => played(0.5),
            "-" => played(0.0),
            "W" => CardRound::ForfeitWin { opponent: bot },
            "L" => CardRound::ForfeitLoss { opponent: bot },
            "B" => CardRound::Bye { points: 1.0 },
            "H" => CardRound::Absent { points: 0.5 },
            "Z" => CardRound::Absent { points: 0.0 },
            _ => CardRound::Pending,
        }
    };
    let card = |(lot, line): (usize, &str)| {
        let rounds = line.split_whitespace().map(round).collect();
        ResultCard {
            rounds,
            match_wins: line.matches('+').count(),
            faults: 0,
            lot,
        }
    };
    text.split(',').enumerate().map(card).collect()
}

fn swiss(cards: &[ResultCard]) -> StageCards<'_> {
    StageCards {
        cards,
        format: PairingSystem::Swiss,
        sweep: 1.0,
    }
}

fn round_robin(cards: &[ResultCard]) -> StageCards<'_> {
    StageCards {
        format: PairingSystem::RoundRobin,
        ..swiss(cards)
    }
}

fn values(stage: StageCards, tiebreak: Tiebreak) -> Vec<f64> {
    let mut placings = rank(stage, &[tiebreak]);
    placings.sort_by_key(|placing| placing.bot);
    placings
        .iter()
        .filter_map(|placing| placing.values[0])
        .collect()
}

/// The bots in order, numbered from 1, each with the tie-break that decided its place.
fn order(stage: StageCards, tiebreaks: &[Tiebreak]) -> Vec<(usize, Option<Tiebreak>)> {
    let order = rank(stage, tiebreaks);
    let decided_by = |at: usize| {
        order[at]
            .below
            .or_else(|| order.get(at + 1)?.below)
            .map(|it| it.0)
    };
    (0..order.len())
        .map(|at| (order[at].bot + 1, decided_by(at)))
        .collect()
}

/// The answers are those of FIDE's TieBreakServer (MIT) under the rules of March 2026.
#[test]
fn swiss_values_are_those_of_fides_program() {
    let cards = cards(SWISS);
    let buchholz = [
        12.5, 13.0, 15.5, 14.0, 8.5, 11.5, 14.5, 13.5, 9.0, 13.0, 12.5, 11.5, 14.0, 11.0, 12.0,
        12.5,
    ];
    let cut = [
        11.0, 12.0, 13.0, 11.5, 7.5, 10.5, 12.5, 12.0, 7.5, 11.5, 11.0, 9.5, 12.0, 9.0, 11.0, 11.0,
    ];
    let berger = [
        8.0, 9.5, 10.5, 9.25, 4.25, 6.0, 3.25, 5.25, 2.25, 1.5, 4.75, 4.0, 4.25, 4.5, 3.5, 7.25,
    ];
    assert_eq!(values(swiss(&cards), Buchholz), buchholz);
    assert_eq!(values(swiss(&cards), BuchholzCut1), cut);
    assert_eq!(values(swiss(&cards), SonnebornBerger), berger);
}

/// The answers are again TieBreakServer's.
#[test]
fn round_robin_values_and_order_are_those_of_fides_program() {
    let cards = cards(ROUND_ROBIN);
    assert_eq!(
        values(round_robin(&cards), SonnebornBerger),
        [5.0, 15.5, 8.75, 7.5, 12.5, 16.5, 1.5, 10.75]
    );
    let direct = Some(HeadToHead);
    let berger = Some(SonnebornBerger);
    assert_eq!(
        order(
            round_robin(&cards),
            &[HeadToHead, SonnebornBerger, MatchWins]
        ),
        [
            (6, direct),
            (2, direct),
            (5, None),
            (8, None),
            (3, berger),
            (4, berger),
            (1, None),
            (7, None)
        ]
    );
}

#[test]
fn an_explanation_shows_the_adjusted_score_the_dummy_and_the_cut() {
    let cards = cards(SWISS);
    let terms = &explain(swiss(&cards), &[BuchholzCut1], 3)[0].terms;
    let shown = |at: usize| {
        (
            terms[at].opponent,
            terms[at].value(),
            terms[at].basis,
            terms[at].cut,
        )
    };
    assert_eq!(
        shown(0),
        (Some(11), 3.0, TermBasis::Adjusted { points: 2.0 }, false)
    );
    assert_eq!(
        shown(1),
        (
            None,
            2.5,
            TermBasis::Dummy {
                own: 3.5,
                cap: DummyCap::AllDraws(2.5)
            },
            true
        )
    );
    assert_eq!(shown(2), (Some(12), 1.5, TermBasis::Points, false));
    let forfeit = explain(swiss(&cards), &[Buchholz], 10)[0].terms[3];
    assert_eq!(
        forfeit.basis,
        TermBasis::Dummy {
            own: 2.5,
            cap: DummyCap::ScheduledOpponent(1.5)
        }
    );
}

#[test]
fn explanations_agree_with_the_table() {
    let cards = cards(SWISS);
    let mut above = usize::MAX;
    for placing in rank(swiss(&cards), &Tiebreak::ALL) {
        let explained = explain(swiss(&cards), &Tiebreak::ALL, placing.bot);
        for (tiebreak, value) in Tiebreak::ALL
            .into_iter()
            .zip(placing.values)
            .filter(|(_, value)| value.is_some())
        {
            assert_eq!(
                explained
                    .iter()
                    .find(|one| one.tiebreak == tiebreak)
                    .map(|one| one.value),
                value
            );
        }
        let last_tie = explained
            .iter()
            .rfind(|one| one.level_with.contains(&above));
        assert_eq!(
            last_tie.map(|one| (one.tiebreak, one.value)),
            placing.below.map(|(by, values)| (by, values[1]))
        );
        above = placing.bot;
    }
}

#[test]
fn head_to_head_is_applied_again_to_bots_that_are_still_tied() {
    // All four have 3 points; among them 2 and 4 have two wins, 1 and 3 one.
    let cards = cards("-2 -3 +4 B B, +1 +3 -4 B, +1 -2 -4 B B, -1 +2 +3 B");
    assert_eq!(
        order(swiss(&cards), &[HeadToHead]),
        [4, 2, 3, 1].map(|bot| (bot, Some(HeadToHead)))
    );
    let ties: Vec<_> = explain(swiss(&cards), &[HeadToHead], 3)
        .into_iter()
        .map(|one| one.level_with)
        .collect();
    assert_eq!(ties, [vec![0, 1, 2], vec![1]]);
}

#[test]
fn when_not_all_have_met_only_a_bot_out_of_reach_goes_ahead() {
    let clear = cards("-3 B B, B -3 B, +1 +2 Z");
    assert_eq!(
        order(swiss(&clear), &[HeadToHead]),
        [(3, Some(HeadToHead)), (1, Some(HeadToHead)), (2, Some(Lot))]
    );
    let within_reach = cards("-3 B, B Z, +1 Z");
    assert_eq!(
        order(swiss(&within_reach), &[HeadToHead]),
        [1, 2, 3].map(|bot| (bot, Some(Lot)))
    );
}

#[test]
fn a_forfeit_counts_as_a_meeting_only_in_a_round_robin() {
    let cards = cards("L2 +3, W1 ?, ? -1");
    assert_eq!(
        order(round_robin(&cards), &[HeadToHead])[0],
        (2, Some(HeadToHead))
    );
    assert_eq!(order(swiss(&cards), &[HeadToHead])[0], (1, Some(Lot)));
}

#[test]
fn a_larger_table_counts_as_the_mean_of_its_opponents_and_is_cut_whole() {
    let table = |points, opponents: [(usize, f64); 2]| CardRound::Played {
        points,
        opponents: opponents.map(|(bot, taken)| Opponent { bot, taken }).into(),
    };
    let rounds = [
        vec![
            table(2.0, [(1, 2.0), (2, 2.0)]),
            CardRound::Bye { points: 2.0 },
        ],
        vec![table(1.0, [(0, 0.0), (2, 2.0)])],
        vec![table(0.0, [(0, 0.0), (1, 0.0)])],
    ];
    let cards = rounds.map(|rounds| ResultCard {
        rounds,
        ..ResultCard::default()
    });
    let stage = StageCards {
        sweep: 2.0,
        ..swiss(&cards)
    };
    assert_eq!(
        rank(stage, &[Buchholz, BuchholzCut1, SonnebornBerger])[0].values,
        [2.5, 2.0, 5.0].map(Some)
    );
}

#[test]
fn sums_that_differ_only_by_rounding_are_tied() {
    let card = |points: &[f64], faults| ResultCard {
        rounds: points
            .iter()
            .map(|&points| CardRound::Bye { points })
            .collect(),
        faults,
        ..ResultCard::default()
    };
    let cards = [card(&[2.0], 1), card(&[1.0 / 3.0; 6], 0)];
    assert_eq!(
        order(swiss(&cards), &[FewestFaults]),
        [2, 1].map(|bot| (bot, Some(FewestFaults)))
    );
}

#[test]
fn the_order_does_not_depend_on_the_order_of_the_cards() {
    let mut rng = Seed::from_text("cards").rng();
    let cards = cards(SWISS);
    for _ in 0..100 {
        let mut tiebreaks = Tiebreak::ALL;
        let mut moved_to = Vec::from_iter(0..cards.len());
        rng.shuffle(&mut tiebreaks);
        rng.shuffle(&mut moved_to);
        let mut shuffled = cards.clone();
        for (card, &to) in cards.iter().zip(&moved_to) {
            shuffled[to] = card.clone();
        }
        for round in shuffled.iter_mut().flat_map(|card| &mut card.rounds) {
            match round {
                CardRound::Played { opponents, .. } => {
                    opponents[0].bot = moved_to[opponents[0].bot];
                }
                CardRound::ForfeitWin { opponent } | CardRound::ForfeitLoss { opponent } => {
                    *opponent = moved_to[*opponent];
                }
                _ => {}
            }
        }
        let tiebreaks = &tiebreaks[..rng.below(4)];
        let mut expected = rank(swiss(&cards), tiebreaks);
        for placing in &mut expected {
            placing.bot = moved_to[placing.bot];
        }
        assert_eq!(rank(swiss(&shuffled), tiebreaks), expected);
    }
}

#[test]
fn empty_cards_and_unknown_opponents_still_give_an_order() {
    assert_eq!(rank(swiss(&[]), &Tiebreak::ALL), []);
    let cards = cards(", -1 -2, -9 L9");
    assert_eq!(
        order(swiss(&cards), &Tiebreak::ALL),
        [1, 2, 3].map(|bot| (bot, Some(Lot)))
    );
    assert_eq!(explain(swiss(&cards), &Tiebreak::ALL, 3), []);
}

#[test]
fn names_and_aliases_round_trip_through_json() {
    let aliases = [
        ("buchholz-cut", BuchholzCut1),
        ("buchholz-cut1", BuchholzCut1),
        ("wins", MatchWins),
    ];
    for (name, tiebreak) in Tiebreak::ALL
        .map(|tiebreak| (tiebreak.name(), tiebreak))
        .into_iter()
        .chain(aliases)
    {
        assert_eq!(
            serde_json::from_value::<Tiebreak>(name.into()).unwrap(),
            tiebreak
        );
        assert_eq!(
            serde_json::to_value(tiebreak).unwrap(),
            tiebreak.to_string()
        );
    }
}
