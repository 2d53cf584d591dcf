//! One bot's lead over another in score, from pairs of matches.

use super::elo::portable::normal_cdf;
use super::elo::{ELO_PER_DEVIATION, Z_95};

/// The sums of the leads in some pairs of matches.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LeadTally {
    pub(super) count: f64,
    pub(super) sum: f64,
    pub(super) squares: f64,
    /// The largest lead of either bot.
    pub widest: f64,
}

/// The first bot's mean lead per match.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LeadEstimate {
    pub lead: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
    /// The lead in normalised Elo. It is 0 if every pair had the same lead.
    pub normalized: f64,
    /// The probability that it is the stronger bot.
    pub superiority: f64,
}

impl LeadTally {
    pub fn add(&mut self, lead: f64) {
        self.count += 1.0;
        self.sum += lead;
        self.squares += lead * lead;
        self.widest = self.widest.max(lead.abs());
    }

    /// Every number of the estimate is finite.
    pub fn estimate(self) -> LeadEstimate {
        let lead = self.sum / self.count.max(1.0);
        let variance = (self.squares - lead * self.sum).max(0.0) / (self.count - 1.0).max(1.0);
        let deviation = variance.sqrt();
        let error = deviation / self.count.max(1.0).sqrt();
        if deviation <= 1e-6 * lead.abs() {
            // Every pair had the same lead. Each would have gone either way between equal bots.
            let direction = if lead == 0.0 { 0.0 } else { lead.signum() };
            return LeadEstimate {
                lead,
                margin: 0.0,
                normalized: 0.0,
                superiority: normal_cdf(direction * self.count.sqrt()),
            };
        }
        LeadEstimate {
            lead,
            margin: Z_95 * error,
            normalized: lead / deviation * ELO_PER_DEVIATION / std::f64::consts::SQRT_2,
            superiority: normal_cdf(lead / error),
        }
    }
}
