//! Ranks a stage's bots by points, then by each tie-break in turn, and last by the random
//! tie-break.

use std::rc::Rc;

use super::head_to_head::{HeadToHead, HeadToHeadRow};
use super::opposition::Opposition;
use super::{StageCards, Tiebreak, TiebreakExplanation, TiebreakTerm, terms, tied_groups};

/// One row of the standings.
#[derive(Debug, Clone, PartialEq)]
pub struct Placing {
    /// Which bot.
    pub bot: usize,
    /// Its points.
    pub points: f64,
    /// Its value in each requested tie-break, in that order. Head-to-head has a value only if the
    /// bot had met another that was still tied with it. That value is its score among all those
    /// bots.
    pub values: Vec<Option<f64>>,
    /// The tie-break that put it below the previous bot, with that bot's value and its own. It is
    /// `None` if points separate them.
    pub below: Option<(Tiebreak, [f64; 2])>,
}

/// Ranks every bot of `stage`, best first. The random tie-break is the last resort, even if
/// `tiebreaks` does not name it.
pub fn rank(stage: StageCards, tiebreaks: &[Tiebreak]) -> Vec<Placing> {
    TiebreakRanking::new(stage, tiebreaks).run(|_, _| {})
}

/// Explains the value of `bot` in each of `tiebreaks`, and in the random tie-break if that was
/// needed.
///
/// Head-to-head appears once for each time that it was applied to the bot, which may be never.
pub fn explain(stage: StageCards, tiebreaks: &[Tiebreak], bot: usize) -> Vec<TiebreakExplanation> {
    if bot >= stage.cards.len() {
        return Vec::new();
    }
    let ranking = TiebreakRanking::new(stage, tiebreaks);
    let mut ties = Vec::new();
    ranking.run(|step, tied| {
        if tied.contains(&bot) {
            ties.push((step, tied.to_vec()));
        }
    });

    // The remaining tie-breaks were not needed, but the bot still has a value in them.
    let reached = ties.last().map_or(0, |&(step, _)| step + 1);
    for (step, &tiebreak) in tiebreaks.iter().enumerate().skip(reached) {
        if tiebreak != Tiebreak::HeadToHead {
            ties.push((step, vec![bot]));
        }
    }
    let explained = |(step, mut tied): (usize, Vec<usize>)| {
        let tiebreak = ranking.tiebreak(step);
        let (value, terms) = ranking.measure(tiebreak, bot, &tied);
        tied.retain(|&other| other != bot);
        tied.sort_unstable();
        TiebreakExplanation {
            tiebreak,
            value,
            terms,
            level_with: tied,
        }
    };
    ties.into_iter().map(explained).collect()
}

struct TiebreakRanking<'a> {
    stage: StageCards<'a>,
    tiebreaks: &'a [Tiebreak],
    opposition: Opposition<'a>,
}

impl<'a> TiebreakRanking<'a> {
    fn new(stage: StageCards<'a>, tiebreaks: &'a [Tiebreak]) -> Self {
        Self {
            stage,
            tiebreaks,
            opposition: Opposition::new(stage),
        }
    }

    fn tiebreak(&self, step: usize) -> Tiebreak {
        self.tiebreaks.get(step).copied().unwrap_or(Tiebreak::Lot)
    }

    /// The value of `bot` and its terms. Only head-to-head depends on which bots are `tied`.
    fn measure(&self, tiebreak: Tiebreak, bot: usize, tied: &[usize]) -> (f64, Vec<TiebreakTerm>) {
        let card = &self.stage.cards[bot];
        let summed = |terms: Vec<TiebreakTerm>| (terms::sum(&terms), terms);
        match tiebreak {
            Tiebreak::HeadToHead => summed(HeadToHead::among(self.stage, tied).terms(bot)),
            Tiebreak::Buchholz => summed(self.opposition.buchholz(bot)),
            Tiebreak::BuchholzCut1 => summed(self.opposition.buchholz_cut_1(bot)),
            Tiebreak::SonnebornBerger => summed(self.opposition.sonneborn_berger(bot)),
            Tiebreak::MatchWins => (card.match_wins as f64, Vec::new()),
            Tiebreak::FewestFaults => (card.faults as f64, Vec::new()),
            Tiebreak::Lot => (card.lot as f64, Vec::new()),
        }
    }

    /// A bot's points and the tie-break values that do not depend on who is tied with it.
    fn initial_placing(&self, bot: usize) -> Placing {
        let value = |&tiebreak| {
            (tiebreak != Tiebreak::HeadToHead).then(|| self.measure(tiebreak, bot, &[]).0)
        };
        let values = self.tiebreaks.iter().map(value).collect();
        Placing {
            bot,
            points: self.opposition.points[bot],
            values,
            below: None,
        }
    }

    /// Ranks the bots. `on_tie` is called with each tie-break's index and the tied bots that it is
    /// applied to.
    fn run(&self, mut on_tie: impl FnMut(usize, &[usize])) -> Vec<Placing> {
        let mut placings: Vec<Placing> = (0..self.stage.cards.len())
            .map(|bot| self.initial_placing(bot))
            .collect();
        let by_points = tied_groups(
            placings
                .iter()
                .map(|placing| (placing.bot, placing.points))
                .collect(),
        );

        // The groups left to order, each with the index of its next tie-break. The best group is on
        // top.
        let mut ties: Vec<(usize, Vec<usize>)> =
            by_points.into_iter().rev().map(|tied| (0, tied)).collect();
        let mut order = Vec::<Placing>::new();
        let mut separations = Vec::new();
        while let Some((step, tied)) = ties.pop() {
            if let [bot] = tied[..] {
                order.push(placings[bot].clone());
                continue;
            }
            on_tie(step, &tied);
            let tiebreak = self.tiebreak(step);
            let groups = self.split(step, tied.clone(), &mut placings);

            let tied: Rc<[usize]> = tied.into();
            let mut place = order.len();
            for group in &groups[..groups.len() - 1] {
                place += group.len();
                separations.push((place, tiebreak, tied.clone()));
            }
            // Head-to-head gives different scores among fewer bots, so it is repeated until it
            // separates no more of them.
            let next = if tiebreak == Tiebreak::HeadToHead && groups.len() > 1 {
                step
            } else {
                step + 1
            };
            ties.extend(groups.into_iter().rev().map(|tied| (next, tied)));
        }

        for (place, tiebreak, tied) in separations {
            let values =
                [place - 1, place].map(|at| self.measure(tiebreak, order[at].bot, &tied).0);
            order[place].below = Some((tiebreak, values));
        }
        order
    }

    /// Applies tie-break number `step` to the `tied` bots. Returns the groups that are still tied,
    /// best first.
    fn split(
        &self,
        step: usize,
        mut tied: Vec<usize>,
        placings: &mut [Placing],
    ) -> Vec<Vec<usize>> {
        match self.tiebreak(step) {
            Tiebreak::Lot => {
                tied.sort_unstable_by_key(|&bot| (self.stage.cards[bot].lot, bot));
                tied.into_iter().map(|bot| vec![bot]).collect()
            }
            Tiebreak::HeadToHead => {
                let table = HeadToHead::among(self.stage, &tied);
                let rows = table.rows();
                let has_met_any = |row: &&HeadToHeadRow| row.unmet + 1 < tied.len();
                for row in rows.iter().filter(has_met_any) {
                    placings[row.bot].values[step].get_or_insert(row.score);
                }
                table.groups(&rows)
            }
            tiebreak => {
                let sign = if tiebreak == Tiebreak::FewestFaults {
                    -1.0
                } else {
                    1.0
                };
                let valued = |bot: usize| (bot, sign * placings[bot].values[step].unwrap_or(0.0));
                tied_groups(tied.into_iter().map(valued).collect())
            }
        }
    }
}
