//! Puts a stage's bots in order: by points, then by each tie-break in turn, then by lot.

use std::rc::Rc;

use super::head_to_head::HeadToHead;
use super::opposition::Opposition;
use super::{StageCards, Tiebreak, TiebreakExplanation, TiebreakTerm, level_groups, terms};

/// One line of the standings.
#[derive(Debug, Clone, PartialEq)]
pub struct Placing {
    /// Which bot.
    pub bot: usize,
    /// Its points.
    pub points: f64,
    /// Its value in each tie-break that was asked for, in that order. Head-to-head has one only if the bot had
    /// met another that was still level with it, and it is the score among all those.
    pub values: Vec<Option<f64>>,
    /// The tie-break that put it below the bot above it, with that bot's value and its own; `None` if points did.
    pub below: Option<(Tiebreak, [f64; 2])>,
}

/// Every bot of `stage`, best first. The lot is the last resort whether or not `tiebreaks` names it.
pub fn rank(stage: StageCards, tiebreaks: &[Tiebreak]) -> Vec<Placing> {
    Ranking::new(stage, tiebreaks).run(|_, _| {})
}

/// How `bot` came by its value in each of `tiebreaks`, and in the lot if it came to that.
///
/// Head-to-head appears once for each time that it was applied to the bot, which may be never.
pub fn explain(stage: StageCards, tiebreaks: &[Tiebreak], bot: usize) -> Vec<TiebreakExplanation> {
    if bot >= stage.cards.len() {
        return Vec::new();
    }
    let ranking = Ranking::new(stage, tiebreaks);
    let mut ties = Vec::new();
    ranking.run(|step, level| {
        if level.contains(&bot) {
            ties.push((step, level.to_vec()));
        }
    });
    let reached = ties.last().map_or(0, |&(step, _)| step + 1);
    ties.extend(
        (reached..tiebreaks.len())
            .filter(|&step| tiebreaks[step] != Tiebreak::HeadToHead)
            .map(|step| (step, vec![bot])),
    );
    let explained = |(step, mut level): (usize, Vec<usize>)| {
        let tiebreak = ranking.tiebreak(step);
        let (value, terms) = ranking.measure(tiebreak, bot, &level);
        level.retain(|&other| other != bot);
        level.sort_unstable();
        TiebreakExplanation {
            tiebreak,
            value,
            terms,
            level_with: level,
        }
    };
    ties.into_iter().map(explained).collect()
}

struct Ranking<'a> {
    stage: StageCards<'a>,
    tiebreaks: &'a [Tiebreak],
    opposition: Opposition<'a>,
}

impl<'a> Ranking<'a> {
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

    /// The value of `bot` and its terms. Only head-to-head depends on who is `level`.
    fn measure(&self, tiebreak: Tiebreak, bot: usize, level: &[usize]) -> (f64, Vec<TiebreakTerm>) {
        let card = &self.stage.cards[bot];
        let summed = |terms: Vec<TiebreakTerm>| (terms::sum(&terms), terms);
        match tiebreak {
            Tiebreak::HeadToHead => summed(HeadToHead::among(self.stage, level).terms(bot)),
            Tiebreak::Buchholz => summed(self.opposition.buchholz(bot)),
            Tiebreak::BuchholzCut1 => summed(self.opposition.buchholz_cut_1(bot)),
            Tiebreak::SonnebornBerger => summed(self.opposition.sonneborn_berger(bot)),
            Tiebreak::MatchWins => (card.match_wins as f64, Vec::new()),
            Tiebreak::FewestFaults => (card.faults as f64, Vec::new()),
            Tiebreak::Lot => (card.lot as f64, Vec::new()),
        }
    }

    fn unplaced(&self, bot: usize) -> Placing {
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

    /// Ranks the bots, and tells `watch` of each tie and the step that is applied to it.
    fn run(&self, mut watch: impl FnMut(usize, &[usize])) -> Vec<Placing> {
        let mut placings: Vec<Placing> = (0..self.stage.cards.len())
            .map(|bot| self.unplaced(bot))
            .collect();
        let by_points = level_groups(
            placings
                .iter()
                .map(|placing| (placing.bot, placing.points))
                .collect(),
        );
        // A stack with the best group on top.
        let mut ties: Vec<(usize, Vec<usize>)> = by_points
            .into_iter()
            .rev()
            .map(|level| (0, level))
            .collect();
        let mut order = Vec::<Placing>::new();
        let mut partings = Vec::new();
        while let Some((step, level)) = ties.pop() {
            if let [bot] = level[..] {
                order.push(placings[bot].clone());
                continue;
            }
            watch(step, &level);
            let tiebreak = self.tiebreak(step);
            let groups = self.split(step, level.clone(), &mut placings);
            let level: Rc<[usize]> = level.into();
            let mut place = order.len();
            for group in &groups[..groups.len() - 1] {
                place += group.len();
                partings.push((place, tiebreak, level.clone()));
            }
            // Among fewer bots head-to-head gives other scores, so it is applied again until it parts no more.
            let next = if tiebreak == Tiebreak::HeadToHead && groups.len() > 1 {
                step
            } else {
                step + 1
            };
            ties.extend(groups.into_iter().rev().map(|level| (next, level)));
        }
        for (place, tiebreak, level) in partings {
            let values =
                [place - 1, place].map(|at| self.measure(tiebreak, order[at].bot, &level).0);
            order[place].below = Some((tiebreak, values));
        }
        order
    }

    fn split(
        &self,
        step: usize,
        mut level: Vec<usize>,
        placings: &mut [Placing],
    ) -> Vec<Vec<usize>> {
        match self.tiebreak(step) {
            Tiebreak::Lot => {
                level.sort_unstable_by_key(|&bot| (self.stage.cards[bot].lot, bot));
                level.into_iter().map(|bot| vec![bot]).collect()
            }
            Tiebreak::HeadToHead => {
                let table = HeadToHead::among(self.stage, &level);
                let lines = table.lines();
                for line in lines.iter().filter(|line| line.unmet + 1 < level.len()) {
                    placings[line.bot].values[step].get_or_insert(line.score);
                }
                table.groups(&lines)
            }
            tiebreak => {
                let sign = if tiebreak == Tiebreak::FewestFaults {
                    -1.0
                } else {
                    1.0
                };
                let valued = |bot: usize| (bot, sign * placings[bot].values[step].unwrap_or(0.0));
                level_groups(level.into_iter().map(valued).collect())
            }
        }
    }
}
