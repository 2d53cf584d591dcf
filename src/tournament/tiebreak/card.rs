//! The input to tie-breaks: a card of results for each bot.

use super::total;

/// The results of one stage so far. A bot is its index in `cards`; opponents beyond them are
/// ignored.
#[derive(Debug, Clone, Copy)]
pub struct StageCards<'a> {
    /// One card per bot.
    pub cards: &'a [ResultCard],
    /// How the stage is paired.
    pub format: PairingSystem,
    /// The points for winning every match of a series.
    pub sweep: f64,
}

/// How a stage is paired, which decides what its unplayed rounds are worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PairingSystem {
    /// An unplayed round counts as one against a dummy opponent.
    Swiss,
    /// A forfeit counts as played, and sitting out counts for nothing.
    RoundRobin,
}

/// One bot's results.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ResultCard {
    /// Its rounds, in order. Its points are their sum.
    pub rounds: Vec<CardRound>,
    /// How many matches it won.
    pub match_wins: usize,
    /// How many faults it made.
    pub faults: usize,
    /// Its number in the random tie-break, which is unique. The lowest number ranks first.
    pub lot: usize,
}

/// What a bot did in one round.
#[derive(Debug, Clone, PartialEq)]
pub enum CardRound {
    /// It played a series, even if every match was then voided.
    Played {
        /// What it scored.
        points: f64,
        /// The others at the table.
        opponents: Vec<Opponent>,
    },
    /// Its opponent did not play, so it scores a swept series.
    ForfeitWin {
        /// The bot that it was to meet.
        opponent: usize,
    },
    /// It was paired but did not play, and scores nothing.
    ForfeitLoss {
        /// The bot that it was to meet.
        opponent: usize,
    },
    /// The pairing left it out.
    Bye {
        /// A swept series in a Swiss stage, and 0 in a round-robin.
        points: f64,
    },
    /// It was not available for pairing: it requested a bye, or had left.
    Absent {
        /// What it was given, usually 0.
        points: f64,
    },
    /// Its series has no result yet.
    Pending,
}

/// Another bot at the same table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Opponent {
    /// Which bot.
    pub bot: usize,
    /// The points scored against it, as if the two had played alone. At any table size this is
    /// between 0 and a swept series.
    pub taken: f64,
}

impl CardRound {
    /// FIDE's "voluntary unplayed round".
    pub(super) fn is_missed(&self) -> bool {
        matches!(self, Self::ForfeitLoss { .. } | Self::Absent { .. })
    }
}

impl StageCards<'_> {
    pub(super) fn points_in(&self, round: &CardRound) -> f64 {
        match *round {
            CardRound::Played { points, .. }
            | CardRound::Bye { points }
            | CardRound::Absent { points } => points,
            CardRound::ForfeitWin { .. } => self.sweep,
            CardRound::ForfeitLoss { .. } | CardRound::Pending => 0.0,
        }
    }

    pub(super) fn points(&self, card: &ResultCard) -> f64 {
        total(card.rounds.iter().map(|round| self.points_in(round)))
    }

    /// The bots that count as met in `round`.
    pub(super) fn met_in(&self, round: &CardRound) -> impl Iterator<Item = Opponent> + Clone {
        let played = match round {
            CardRound::Played { opponents, .. } => opponents.as_slice(),
            _ => &[],
        };
        let forfeit = match *round {
            CardRound::ForfeitWin { opponent } | CardRound::ForfeitLoss { opponent }
                if self.format == PairingSystem::RoundRobin =>
            {
                Some(Opponent {
                    bot: opponent,
                    taken: self.points_in(round),
                })
            }
            _ => None,
        };
        played
            .iter()
            .copied()
            .chain(forfeit)
            .filter(|opponent| opponent.bot < self.cards.len())
    }
}
