//! The cost of pairing two bots in a Swiss round.
//!
//! A *place* is an index into the standings. An odd field gets one more place after the last bot,
//! and whoever is paired with it has the bye. A second bye is then just another kind of rematch.

use super::{MAX_SCORE_STEPS, MeetingCounts, SwissEntrant, bye_order, score_steps};

/// Two places that are paired, the higher in the standings first.
pub type SwissPair = (usize, usize);

/// The flaws of one pair, most serious first. Each field outweighs any amount of the later ones.
#[derive(Debug, Clone, Copy, Default)]
struct Flaws {
    rematches: i64,
    earlier_byes: i64,
    bots_below_the_bye: i64,
    score_gap_squared: i64,
    same_half: i64,
    /// Both bots are owed the same seat.
    seat_clash: i64,
    places_from_ideal: i64,
}

impl Flaws {
    /// Packs the fields into one number, so that sums over `pairs` pairs compare field by field.
    /// The caps keep 2,048 pairs within the 125 bits that the solver accepts.
    fn weight(self, pairs: usize) -> i128 {
        // Each flaw, its cap, and how many pairs of one draw can have it.
        let digits = [
            (self.rematches, 15, pairs),
            (self.earlier_byes, 15, 1),
            (self.bots_below_the_bye, 2047, 1),
            (
                self.score_gap_squared,
                MAX_SCORE_STEPS * MAX_SCORE_STEPS,
                pairs,
            ),
            (self.same_half, 1, pairs),
            (self.seat_clash, 7, pairs),
            (self.places_from_ideal, 4095, pairs),
        ];
        let mut weight = 0;
        for (flaw, cap, occurrences) in digits {
            let base = i128::from(cap) * occurrences.min(MAX_PAIRS) as i128 + 1;
            weight = weight * base + i128::from(flaw.min(cap));
        }
        weight
    }
}

/// The most pairs that one matching can have.
pub const MAX_PAIRS: usize = 2048;

/// The cost of every possible pair in one round.
pub struct PairCosts<'a> {
    field: &'a [SwissEntrant],
    meetings: MeetingCounts,
    steps: Vec<i64>,
    /// Each place's opponent if nobody had met before.
    ideal: Vec<usize>,
}

impl<'a> PairCosts<'a> {
    pub fn new(field: &'a [SwissEntrant]) -> Self {
        let steps = score_steps(field);
        Self {
            field,
            meetings: MeetingCounts::of(field),
            ideal: ideal_opponents(field, &steps),
            steps,
        }
    }

    /// The number of bots, plus one for the bye in an odd field.
    pub fn places(&self) -> usize {
        self.ideal.len()
    }

    /// Whether pairing two places gives neither a rematch nor a second bye.
    pub fn is_fresh(&self, a: usize, b: usize) -> bool {
        if a == b {
            return false;
        }
        let upper = a.min(b);
        let lower = a.max(b);
        let is_bye = lower == self.field.len();
        if is_bye {
            self.field[upper].byes == 0
        } else {
            self.meetings.between(upper, lower) == 0
        }
    }

    /// The most places that any one place can no longer be paired with.
    pub fn most_met(&self) -> usize {
        let met = |a| {
            (0..self.places())
                .filter(|&b| a != b && !self.is_fresh(a, b))
                .count()
        };
        (0..self.places()).map(met).max().unwrap_or(0)
    }

    /// All places, with ideal opponents side by side, from the top table down to the bye.
    pub fn ideal_order(&self) -> Vec<usize> {
        let mut leaders: Vec<usize> = (0..self.places())
            .filter(|&place| place < self.ideal[place])
            .collect();
        leaders.sort_by_key(|&place| self.ideal[place] == self.field.len());
        leaders
            .into_iter()
            .flat_map(|place| [place, self.ideal[place]])
            .collect()
    }

    /// How many more matches `bot` has played in the first seat than in the second.
    pub fn first_seat_surplus(&self, bot: usize) -> i64 {
        self.field[bot].matches_in_seat(0) - self.field[bot].matches_in_seat(1)
    }

    /// The cost of pairing two places in a matching of `pairs` pairs.
    pub fn weight(&self, a: usize, b: usize, pairs: usize) -> i128 {
        self.flaws(a.min(b), a.max(b)).weight(pairs)
    }

    /// The cost of a whole draw.
    pub fn total(&self, draw: &[SwissPair]) -> i128 {
        draw.iter().fold(0, |total, &(a, b)| {
            total.saturating_add(self.weight(a, b, draw.len()))
        })
    }

    fn flaws(&self, a: usize, b: usize) -> Flaws {
        if b == self.field.len() {
            let earlier_byes = self.field[a].byes.min(u8::MAX.into()) as i64;
            return Flaws {
                earlier_byes,
                bots_below_the_bye: (b - 1 - a) as i64,
                ..Flaws::default()
            };
        }
        let gap = self.steps[a]
            .abs_diff(self.steps[b])
            .min(MAX_SCORE_STEPS as u64) as i64;
        let in_top_half = |bot: usize| {
            bot < self.ideal[bot] && self.steps.get(self.ideal[bot]) == self.steps.get(bot)
        };
        let owed_a = self.first_seat_surplus(a);
        let owed_b = self.first_seat_surplus(b);
        Flaws {
            rematches: self.meetings.between(a, b),
            score_gap_squared: gap * gap,
            same_half: (gap == 0 && in_top_half(a) == in_top_half(b)).into(),
            seat_clash: if owed_a.signum() == owed_b.signum() {
                owed_a.abs().min(owed_b.abs())
            } else {
                0
            },
            places_from_ideal: (self.ideal[a].abs_diff(b) + self.ideal[b].abs_diff(a)) as i64,
            ..Flaws::default()
        }
    }
}

/// Each place's ideal opponent. In each group of equal scores the top half meets the bottom half in
/// order. The last bot of an odd group meets the first of the next group.
fn ideal_opponents(field: &[SwissEntrant], steps: &[i64]) -> Vec<usize> {
    let mut ideal = vec![0; field.len().next_multiple_of(2)];
    let mut join = |a: usize, b: usize| {
        ideal[a] = b;
        ideal[b] = a;
    };
    let bye = (field.len() % 2 == 1).then(|| bye_order(field)[0]);
    if let Some(bot) = bye {
        join(bot, field.len());
    }

    let playing: Vec<usize> = (0..field.len()).filter(|&bot| Some(bot) != bye).collect();
    let mut left_over = None;
    for mut group in playing.chunk_by(|&a, &b| steps[a] == steps[b]) {
        if let Some(bot) = left_over {
            join(bot, group[0]);
            group = &group[1..];
        }
        let half = group.len() / 2;
        for board in 0..half {
            join(group[board], group[half + board]);
        }
        left_over = group.get(2 * half).copied();
    }
    ideal
}
