//! The head-to-head tie-break: the results among tied bots. It follows FIDE's article 6, "direct
//! encounter".

use super::{StageCards, TermBasis, TiebreakTerm, exceeds, terms, tied_groups};

/// The standings among some tied bots alone.
pub struct HeadToHead<'a> {
    stage: StageCards<'a>,
    /// The tied bots, in ascending order.
    bots: Vec<usize>,
}

/// One bot's row in those standings.
pub struct HeadToHeadRow {
    pub bot: usize,
    pub score: f64,
    /// How many of the others it has not met.
    pub unmet: usize,
}

impl<'a> HeadToHead<'a> {
    pub fn among(stage: StageCards<'a>, bots: &[usize]) -> Self {
        let mut bots = bots.to_vec();
        bots.sort_unstable();
        Self { stage, bots }
    }

    /// What `bot` scored against the others. Several series against one opponent count as their
    /// mean.
    pub fn terms(&self, bot: usize) -> Vec<TiebreakTerm> {
        self.encounters(bot).0
    }

    /// The terms of `bot`, and the number of tied bots that it has not met.
    fn encounters(&self, bot: usize) -> (Vec<TiebreakTerm>, usize) {
        let mut series = vec![0; self.bots.len()];
        let mut met = Vec::new();
        for (index, round) in self.stage.cards[bot].rounds.iter().enumerate() {
            for opponent in self
                .stage
                .met_in(round)
                .filter(|opponent| opponent.bot != bot)
            {
                if let Ok(position) = self.bots.binary_search(&opponent.bot) {
                    series[position] += 1;
                    met.push((index, position, opponent.taken));
                }
            }
        }
        let term = |(round, position, score): (usize, usize, f64)| {
            let opponent = Some(self.bots[position]);
            TiebreakTerm {
                round,
                opponent,
                score,
                basis: TermBasis::Taken,
                times: None,
                shared_by: series[position],
                cut: false,
            }
        };
        let opponents = series.iter().filter(|&&count| count > 0).count();
        (
            met.into_iter().map(term).collect(),
            self.bots.len().saturating_sub(1 + opponents),
        )
    }

    /// Each bot's row, best first.
    pub fn rows(&self) -> Vec<HeadToHeadRow> {
        let row = |&bot: &usize| {
            let (terms, unmet) = self.encounters(bot);
            HeadToHeadRow {
                bot,
                score: terms::sum(&terms),
                unmet,
            }
        };
        let mut rows: Vec<HeadToHeadRow> = self.bots.iter().map(row).collect();
        rows.sort_by(|a, b| b.score.total_cmp(&a.score));
        rows
    }

    /// Splits the bots into groups that are still tied, best first. If not all have met, a bot goes
    /// ahead only if no result of the missing series could catch it.
    pub fn groups(&self, rows: &[HeadToHeadRow]) -> Vec<Vec<usize>> {
        if rows.iter().all(|row| row.unmet == 0) {
            return tied_groups(rows.iter().map(|row| (row.bot, row.score)).collect());
        }
        let at_best = |row: &HeadToHeadRow| row.score + row.unmet as f64 * self.stage.sweep;
        let out_of_reach = |&position: &usize| {
            rows[position + 1..]
                .iter()
                .all(|other| exceeds(rows[position].score, at_best(other)))
        };
        let clear_leaders = (0..rows.len() - 1).take_while(out_of_reach).count();
        let (leaders, rest) = rows.split_at(clear_leaders);
        let mut groups: Vec<Vec<usize>> = leaders.iter().map(|row| vec![row.bot]).collect();
        groups.push(rest.iter().map(|row| row.bot).collect());
        groups
    }
}
