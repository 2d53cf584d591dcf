//! What is wrong with seating two bots together, in order of priority.
//!
//! An odd field gets one more *place*, after the last bot: whoever is paired with it has the bye. From there on
//! a second bye is just one more kind of rematch.

use super::{MOST_STEPS, MeetingCounts, SwissEntrant, bye_order, score_steps};

/// Two places that are paired, the higher in the standings first.
pub type SwissPair = (usize, usize);

/// The flaws of one duel, or the sum over a draw. An earlier field outweighs any amount of the later ones.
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
    /// One number that orders sums over `duels` duels as the fields do. The caps keep 2,048 duels within the
    /// 125 bits that the solver takes.
    fn weight(self, duels: usize) -> i128 {
        let digits = [
            (self.rematches, 15, duels),
            (self.earlier_byes, 15, 1),
            (self.bots_below_the_bye, 2047, 1),
            (self.score_gap_squared, MOST_STEPS * MOST_STEPS, duels),
            (self.same_half, 1, duels),
            (self.seat_clash, 7, duels),
            (self.places_from_ideal, 4095, duels),
        ];
        digits.into_iter().fold(0, |weight, (flaw, cap, times)| {
            weight * (i128::from(cap) * times.min(MOST_DUELS) as i128 + 1)
                + i128::from(flaw.min(cap))
        })
    }
}

/// The most duels that one matching can weigh.
pub const MOST_DUELS: usize = 2048;

/// Prices every duel of one round.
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

    /// The number of bots, and the bye if there is one.
    pub fn places(&self) -> usize {
        self.ideal.len()
    }

    /// Whether pairing two places gives neither a rematch nor a second bye.
    pub fn is_fresh(&self, a: usize, b: usize) -> bool {
        let (a, b) = (a.min(b), a.max(b));
        a != b
            && if b == self.field.len() {
                self.field[a].byes == 0
            } else {
                self.meetings.between(a, b) == 0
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
        self.field[bot].taken(0) - self.field[bot].taken(1)
    }

    /// The cost of pairing two places in a matching of `duels` duels.
    pub fn weight(&self, a: usize, b: usize, duels: usize) -> i128 {
        self.flaws(a.min(b), a.max(b)).weight(duels)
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
        let gap = self.steps[a].abs_diff(self.steps[b]).min(MOST_STEPS as u64) as i64;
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

/// In each group of equal scores the top half meets the bottom half in order. The last of an odd group meets
/// the first of the next.
fn ideal_opponents(field: &[SwissEntrant], steps: &[i64]) -> Vec<usize> {
    let mut ideal = vec![0; field.len().next_multiple_of(2)];
    let mut join = |a: usize, b: usize| (ideal[a], ideal[b]) = (b, a);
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
        (0..half).for_each(|board| join(group[board], group[half + board]));
        left_over = group.get(2 * half).copied();
    }
    ideal
}
