//! The bracket of a double elimination. Its shape depends on the size of the field alone.

use super::knockout;

/// Where a bot of a series comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SlotSource {
    /// From 0.
    Seed(usize),
    /// A place in an earlier series: 0 for its winner, and 1 for its loser. All are indexes.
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
    /// From the top of the bracket down. One source makes a bye, and a slot with none is no series.
    pub slots: Vec<Vec<SlotSource>>,
}

impl PlannedRound {
    pub fn series(&self) -> impl Iterator<Item = &Vec<SlotSource>> {
        self.slots.iter().filter(|sources| !sources.is_empty())
    }
}

/// What comes out of each slot of a round, if anything does.
type Outlets = Vec<Option<SlotSource>>;

/// The rounds for two or more bots in the order of play, which ends with the grand final and its reset.
pub fn rounds(field: usize) -> Vec<PlannedRound> {
    let mut rounds = Vec::new();
    let seeded = knockout::first_round(field, &(2..=2)).into_iter();
    let first = seeded
        .map(|seeds| seeds.into_iter().map(SlotSource::Seed).collect())
        .collect();
    let (mut unbeaten, mut beaten_once) = play(&mut rounds, BracketPart::Winners, first);
    let mut reverse = true;
    while unbeaten.len() > 1 {
        (beaten_once, _) = play(&mut rounds, BracketPart::Losers, neighbours(&beaten_once));
        let dropped;
        (unbeaten, dropped) = play(&mut rounds, BracketPart::Winners, neighbours(&unbeaten));
        // Losers come down far from the bots that they have beaten: reversed, and next time with the halves swapped.
        let crossing = if reverse {
            dropped.len() - 1
        } else {
            dropped.len() / 2
        };
        let met = |(slot, own): (usize, &Option<SlotSource>)| {
            own.iter()
                .chain(&dropped[slot ^ crossing])
                .copied()
                .collect()
        };
        (beaten_once, _) = play(
            &mut rounds,
            BracketPart::Losers,
            beaten_once.iter().enumerate().map(met).collect(),
        );
        reverse = !reverse;
    }
    let (winner, loser) = play(
        &mut rounds,
        BracketPart::GrandFinal,
        neighbours(&[unbeaten, beaten_once].concat()),
    );
    play(
        &mut rounds,
        BracketPart::Reset,
        neighbours(&[winner, loser].concat()),
    );
    rounds
}

fn neighbours(outlets: &[Option<SlotSource>]) -> Vec<Vec<SlotSource>> {
    outlets
        .chunks(2)
        .map(|pair| pair.iter().flatten().copied().collect())
        .collect()
}

/// Adds a round, unless it would be all byes. Returns the winners and the losers of its slots.
fn play(
    rounds: &mut Vec<PlannedRound>,
    part: BracketPart,
    slots: Vec<Vec<SlotSource>>,
) -> (Outlets, Outlets) {
    if slots.iter().all(|sources| sources.len() < 2) {
        return slots
            .iter()
            .map(|sources| (sources.first().copied(), None))
            .unzip();
    }
    let round = rounds.len();
    let mut series = 0;
    let outlets = |sources: &Vec<SlotSource>| {
        let [winner, loser] = [0, 1].map(|place| {
            (place < sources.len()).then_some(SlotSource::Place {
                round,
                series,
                place,
            })
        });
        series += usize::from(winner.is_some());
        (winner, loser)
    };
    let outlets = slots.iter().map(outlets).unzip();
    rounds.push(PlannedRound { part, slots });
    outlets
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::chance::Seed;

    /// The series of each round up to the grand final, each in the order in which `decide` has it finish.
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
            tables.iter_mut().for_each(|table| decide(table));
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
                round
                    .iter()
                    .filter_map(|table| table.get(1))
                    .for_each(|&loser| losses[loser] += 1);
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
    fn when_the_seeds_hold_nobody_meets_twice_until_few_are_left() {
        for field in [8, 12, 16, 32, 64] {
            let played = play_out(field, |table| table.sort_unstable());
            assert_eq!(played[played.len() - 1], [[0, 1]]);
            let early = played
                .concat()
                .into_iter()
                .filter(|table| table.len() == 2 && table[1] >= field / 2);
            let mut met = std::collections::HashSet::new();
            assert!(early.into_iter().all(|table| met.insert(table)), "{field}");
        }
    }
}
