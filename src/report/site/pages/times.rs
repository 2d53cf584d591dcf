//! A chart of a bot's turn times against the limit. Each match is a stem from its mean turn to its
//! slowest.

use askama::Template;

use crate::record::{FaultKind, Usage};
use crate::report::site::Address;
use crate::text;
use crate::tournament::MatchId;
use crate::units::{Time, rough_millis};

/// With more matches than this, consecutive matches share a stem.
const MOST_STEMS: usize = 100;
/// The scale is logarithmic, and so cannot reach 0.
const LEAST_MS: f64 = 0.1;

/// Whether a stem links to its match's replay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReplayLinks {
    Included,
    Omitted,
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "times.html")]
pub struct TimesChart {
    stems: Vec<TimeStem>,
    /// Labels, with their height in percent.
    ticks: Vec<(String, String)>,
    limit: (Time, String),
    matches_per_stem: usize,
}

impl askama::filters::HtmlSafe for TimesChart {}

struct TimeStem {
    mean: String,
    slowest: String,
    timed_out: bool,
    title: String,
    replay: Option<String>,
}

impl TimesChart {
    /// `None` if the bot has not had a turn.
    pub fn new(matches: &[(MatchId, &Usage)], limit: Time, links: ReplayLinks) -> Option<Self> {
        let matches: Vec<_> = matches
            .iter()
            .filter(|(_, usage)| usage.turns > 0)
            .collect();
        let limit_ms = (limit.0.as_secs_f64() * 1e3).max(LEAST_MS);
        let least = matches
            .iter()
            .map(|(_, usage)| usage.mean_ms())
            .reduce(f64::min)?
            .clamp(LEAST_MS, limit_ms);
        // The ends of the scale, as powers of ten.
        let bottom = (least / 1.5).log10().floor();
        let top = (2.0 * limit_ms).log10();
        let height = |ms: f64| {
            format!(
                "{:.1}",
                100.0 * ((ms.log10() - bottom) / (top - bottom)).clamp(0.0, 1.0)
            )
        };

        let stem = |group: &[&(MatchId, &Usage)]| {
            let mut sum = Usage::default();
            for (_, usage) in group {
                sum.add(usage);
            }
            let (id, _) = group
                .iter()
                .max_by(|(_, a), (_, b)| a.slowest_ms.total_cmp(&b.slowest_ms))?;
            Some(TimeStem {
                mean: height(sum.mean_ms().max(LEAST_MS)),
                slowest: height(sum.slowest_ms.max(LEAST_MS)),
                timed_out: sum.faults.contains_key(&FaultKind::Timeout),
                title: format!(
                    "{id}: mean {}, slowest {}",
                    rough_millis(sum.mean_ms()),
                    rough_millis(sum.slowest_ms)
                ),
                replay: (links == ReplayLinks::Included).then(|| Address::watch(*id)),
            })
        };

        let label = |ms: f64| {
            if ms < 1e3 {
                format!("{} ms", text::number(ms))
            } else {
                format!("{} s", ms / 1e3)
            }
        };
        let decades = (bottom as i32..=top as i32).map(|power| 10f64.powi(power));
        let matches_per_stem = matches.len().div_ceil(MOST_STEMS);
        Some(Self {
            stems: matches.chunks(matches_per_stem).filter_map(stem).collect(),
            ticks: decades.map(|ms| (label(ms), height(ms))).collect(),
            limit: (limit, height(limit_ms)),
            matches_per_stem,
        })
    }
}
