//! The results among bots that are level: FIDE's article 6, "direct encounter".

use super::{StageCards, TermBasis, TiebreakTerm, exceeds, level_groups, terms};

/// The separate standings of some level bots.
pub struct HeadToHead<'a> {
    stage: StageCards<'a>,
    /// In ascending order.
    bots: Vec<usize>,
}

/// One bot's line in those standings.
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

    /// What `bot` took off the others. Several series against one opponent count as their mean.
    pub fn terms(&self, bot: usize) -> Vec<TiebreakTerm> {
        self.encounters(bot).0
    }

    fn encounters(&self, bot: usize) -> (Vec<TiebreakTerm>, usize) {
        let mut series = vec![0; self.bots.len()];
        let mut met = Vec::new();
        for (index, round) in self.stage.cards[bot].rounds.iter().enumerate() {
            for opponent in self
                .stage
                .met_in(round)
                .filter(|opponent| opponent.bot != bot)
            {
                if let Ok(at) = self.bots.binary_search(&opponent.bot) {
                    series[at] += 1;
                    met.push((index, at, opponent.taken));
                }
            }
        }
        let term = |(round, at, score): (usize, usize, f64)| {
            let opponent = Some(self.bots[at]);
            TiebreakTerm {
                round,
                opponent,
                score,
                basis: TermBasis::Taken,
                times: None,
                shared_by: series[at],
                cut: false,
            }
        };
        let opponents = series.iter().filter(|&&count| count > 0).count();
        (
            met.into_iter().map(term).collect(),
            self.bots.len().saturating_sub(1 + opponents),
        )
    }

    /// Each bot's line, best first.
    pub fn lines(&self) -> Vec<HeadToHeadRow> {
        let line = |&bot: &usize| {
            let (terms, unmet) = self.encounters(bot);
            HeadToHeadRow {
                bot,
                score: terms::sum(&terms),
                unmet,
            }
        };
        let mut lines: Vec<HeadToHeadRow> = self.bots.iter().map(line).collect();
        lines.sort_by(|a, b| b.score.total_cmp(&a.score));
        lines
    }

    /// The groups that `lines` put the bots in, best first. Unless all have met, a bot goes ahead only if no
    /// result of the missing series could catch it.
    pub fn groups(&self, lines: &[HeadToHeadRow]) -> Vec<Vec<usize>> {
        if lines.iter().all(|line| line.unmet == 0) {
            return level_groups(lines.iter().map(|line| (line.bot, line.score)).collect());
        }
        let at_best = |line: &HeadToHeadRow| line.score + line.unmet as f64 * self.stage.sweep;
        let out_of_reach = |&at: &usize| {
            lines[at + 1..]
                .iter()
                .all(|other| exceeds(lines[at].score, at_best(other)))
        };
        let (clear, rest) = lines.split_at((0..lines.len() - 1).take_while(out_of_reach).count());
        clear
            .iter()
            .map(|line| vec![line.bot])
            .chain([rest.iter().map(|line| line.bot).collect()])
            .collect()
    }
}
