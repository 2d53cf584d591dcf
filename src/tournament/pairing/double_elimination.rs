//! The bracket of a double elimination. Its shape depends on the size of the field alone.

use super::knockout;

/// Where a bot of a series comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SlotSource {
    /// A seed, from 0.
    Seed(usize),
    /// The winner (`place` 0) or loser (`place` 1) of an earlier series. `round` and `series` are
    /// indexes.
    Place {
        round: usize,
        series: usize,
        place: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BracketPart {
    Winners,
    Losers,
    GrandFinal,
    Reset,
}

#[derive(Debug)]
pub struct PlannedRound {
    pub part: BracketPart,
    /// The sources of each slot, from the top of the bracket down. A slot with one source is a bye,
    /// and an empty slot has no series.
    pub slots: Vec<Vec<SlotSource>>,
}

impl PlannedRound {
    pub fn series(&self) -> impl Iterator<Item = &Vec<SlotSource>> {
        self.slots.iter().filter(|sources| !sources.is_empty())
    }
}

/// The bots that leave a round, slot by slot. A bye has no loser, and an empty slot has neither.
#[derive(Default)]
struct RoundOutcome {
    winners: Vec<Option<SlotSource>>,
    losers: Vec<Option<SlotSource>>,
}

/// The rounds for two or more bots in the order of play. The last two are the grand final and its
/// reset.
pub fn rounds(field: usize) -> Vec<PlannedRound> {
    let mut rounds = Vec::new();
    let seeded = knockout::first_round(field, &(2..=2))
        .into_iter()
        .map(|seeds| seeds.into_iter().map(SlotSource::Seed).collect())
        .collect();
    let first = add_round(&mut rounds, BracketPart::Winners, seeded);
    let mut unbeaten = first.winners;
    let mut beaten_once = first.losers;

    let mut reverse = true;
    while unbeaten.len() > 1 {
        let survivors = add_round(
            &mut rounds,
            BracketPart::Losers,
            pair_neighbours(&beaten_once),
        )
        .winners;
        let upper = add_round(
            &mut rounds,
            BracketPart::Winners,
            pair_neighbours(&unbeaten),
        );
        unbeaten = upper.winners;
        let dropped = upper.losers;

        // A bot that drops down should land far from the bots that it has beaten. So the order is
        // reversed in one round, and its halves are swapped in the next.
        let crossing = if reverse {
            dropped.len() - 1
        } else {
            dropped.len() / 2
        };
        let mut slots = Vec::new();
        for (slot, &survivor) in survivors.iter().enumerate() {
            let sources = [survivor, dropped[slot ^ crossing]];
            slots.push(sources.into_iter().flatten().collect());
        }
        beaten_once = add_round(&mut rounds, BracketPart::Losers, slots).winners;
        reverse = !reverse;
    }

    let finalists = [unbeaten, beaten_once].concat();
    let grand_final = add_round(
        &mut rounds,
        BracketPart::GrandFinal,
        pair_neighbours(&finalists),
    );
    let finalists = [grand_final.winners, grand_final.losers].concat();
    add_round(&mut rounds, BracketPart::Reset, pair_neighbours(&finalists));
    rounds
}

fn pair_neighbours(sources: &[Option<SlotSource>]) -> Vec<Vec<SlotSource>> {
    sources
        .chunks(2)
        .map(|pair| pair.iter().flatten().copied().collect())
        .collect()
}

/// Adds a round, unless it would consist only of byes.
fn add_round(
    rounds: &mut Vec<PlannedRound>,
    part: BracketPart,
    slots: Vec<Vec<SlotSource>>,
) -> RoundOutcome {
    let mut outcome = RoundOutcome::default();
    if slots.iter().all(|sources| sources.len() < 2) {
        for sources in &slots {
            outcome.winners.push(sources.first().copied());
            outcome.losers.push(None);
        }
        return outcome;
    }

    let round = rounds.len();
    let mut series = 0;
    for sources in &slots {
        let finisher = |place| {
            (place < sources.len()).then_some(SlotSource::Place {
                round,
                series,
                place,
            })
        };
        outcome.winners.push(finisher(0));
        outcome.losers.push(finisher(1));
        if !sources.is_empty() {
            series += 1;
        }
    }
    rounds.push(PlannedRound { part, slots });
    outcome
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::chance::Seed;

    /// Plays every round up to the grand final. `decide` puts the bots of a series in finishing
    /// order.
    pub fn play_out(field: usize, mut decide: impl FnMut(&mut [usize])) -> Vec<Vec<Vec<usize>>> {
        let mut played: Vec<Vec<Vec<usize>>> = Vec::new();
        for round in rounds(field)
            .iter()
            .filter(|round| round.part != BracketPart::Reset)
        {
            let bot = |source: &SlotSource| match *source {
                SlotSource::Seed(seed) => seed,
                SlotSource::Place {
                    round,
                    series,
                    place,
                } => played[round][series][place],
            };
            let mut tables: Vec<Vec<usize>> = round
                .series()
                .map(|sources| sources.iter().map(bot).collect())
                .collect();
            for table in &mut tables {
                decide(table);
            }
            played.push(tables);
        }
        played
    }

    #[test]
    fn in_any_field_each_bot_plays_until_it_has_lost_twice() {
        let mut rng = Seed::from_text("double").rng();
        for field in (2..=70).chain([1000, 2000]) {
            let played = play_out(field, |table| rng.shuffle(table));
            let mut losses = vec![0; field];
            for round in &played {
                let bots = round.concat();
                assert_eq!(
                    std::collections::HashSet::<&usize>::from_iter(&bots).len(),
                    bots.len()
                );
                assert!(
                    bots.iter().all(|&bot| losses[bot] < 2),
                    "{field}: {round:?}"
                );
                for &loser in round.iter().filter_map(|table| table.get(1)) {
                    losses[loser] += 1;
                }
            }
            let finalists = &played[played.len() - 1][0];
            assert!(
                (0..field).all(|bot| losses[bot] == 2 || finalists.contains(&bot)),
                "{field}"
            );
            assert_eq!(losses.iter().sum::<usize>(), 2 * field - 2);
        }
    }

    #[test]
    fn without_upsets_there_is_no_early_rematch() {
        for field in [8, 12, 16, 32, 64] {
            let played = play_out(field, |table| table.sort_unstable());
            assert_eq!(played[played.len() - 1], [[0, 1]]);
            let early = played
                .concat()
                .into_iter()
                .filter(|table| table.len() == 2 && table[1] >= field / 2);
            let mut met = std::collections::HashSet::new();
            for table in early {
                assert!(met.insert(table), "{field}");
            }
        }
    }
}
