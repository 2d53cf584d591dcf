//! A chart of a team's rating after each round of a season, with its versions marked.

use askama::Template;

use super::SeasonView;
use super::table::signed;
use crate::season::SeasonRound;
use crate::text;

/// The intervals between ticks to choose from, in Elo.
const TICK_STEPS: [f64; 4] = [50.0, 100.0, 200.0, 500.0];
const LARGEST_TICK_STEP: f64 = 1000.0;
/// The least space above and below the ratings, as a fraction of that interval.
const PADDING: f64 = 0.3;
const MOST_ROUND_LABELS: usize = 12;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "progress.html")]
pub struct RatingChart {
    /// The SVG points of one line for each period.
    lines: Vec<String>,
    points: Vec<RatingPoint>,
    /// The labels on the vertical axis, each with its position in percent.
    ticks: Vec<(String, String)>,
    /// The labels on the horizontal axis, likewise.
    rounds: Vec<(u32, String)>,
    /// Where each period begins, likewise.
    periods: Vec<(usize, String)>,
    /// Whether it shows mean scores in place of ratings.
    by_score: bool,
}

impl askama::filters::HtmlSafe for RatingChart {}

struct RatingPoint {
    across: String,
    up: String,
    /// The version's number, if this is the first round in which it plays.
    version: Option<usize>,
    title: String,
}

/// A team's rating after one practice round.
struct RatedRound<'a> {
    /// The round's index among the practice rounds.
    column: usize,
    round: &'a SeasonRound,
    version: usize,
    rating: f64,
}

/// The vertical axis, which runs from `bottom * step` to `top * step` and includes 0.
struct RatingAxis {
    step: f64,
    bottom: i32,
    top: i32,
    /// Turns a value into its label.
    label: fn(f64) -> String,
}

impl RatingAxis {
    fn around(rounds: &[RatedRound<'_>], by_score: bool) -> Self {
        let ratings = || rounds.iter().map(|round| round.rating);
        let least = ratings().fold(0.0, f64::min);
        let most = ratings().fold(0.0, f64::max);
        let is_wide_enough = |step: &f64| most - least < 4.0 * step;
        let step = if by_score {
            let powers = (-3..=100).map(|exponent| 10f64.powi(exponent));
            let mut steps = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
            steps.find(is_wide_enough)
        } else {
            TICK_STEPS.into_iter().find(is_wide_enough)
        };
        let step = step.unwrap_or(LARGEST_TICK_STEP);
        Self {
            label: if by_score { text::score } else { signed },
            step,
            bottom: (least / step - PADDING).floor() as i32,
            top: (most / step + PADDING).ceil() as i32,
        }
    }

    /// The height of a rating, in percent.
    fn height(&self, rating: f64) -> String {
        let steps = rating / self.step - f64::from(self.bottom);
        format!("{:.1}", 100.0 * steps / f64::from(self.top - self.bottom))
    }

    fn ticks(&self) -> Vec<(String, String)> {
        let ratings = (self.bottom..=self.top).map(|tick| f64::from(tick) * self.step);
        ratings
            .map(|rating| ((self.label)(rating), self.height(rating)))
            .collect()
    }
}

impl RatingChart {
    /// `None` if the team has not played in any practice round.
    pub fn new(view: &SeasonView<'_>, team: usize) -> Option<Self> {
        let season = view.season;
        let with_ratings = season.rounds.iter().zip(view.history);
        // Ratings and mean scores cannot share an axis.
        let by_score = view.ladder.by_score;
        let is_shown = |it: &SeasonRound| !it.is_final && it.ranks_by_score().is_some() == by_score;
        let practice: Vec<_> = with_ratings.filter(|(round, _)| is_shown(round)).collect();
        let across = |column: f64| format!("{:.1}", 100.0 * (column + 0.5) / practice.len() as f64);
        let label_interval = practice.len().div_ceil(MOST_ROUND_LABELS);

        let mut rated = Vec::new();
        let mut rounds = Vec::new();
        let mut periods = Vec::new();
        for (column, &(round, ratings)) in practice.iter().enumerate() {
            if let Some(index) = round.parts.iter().position(|part| part.team == team)
                && let Some(rating) = ratings[index]
            {
                rated.push(RatedRound {
                    column,
                    round,
                    version: round.parts[index].version + 1,
                    rating,
                });
            }
            if column % label_interval == 0 {
                rounds.push((round.number, across(column as f64)));
            }
            if !round.changes.is_empty() {
                periods.push((round.period, across(column as f64 - 0.5)));
            }
        }
        if rated.is_empty() {
            return None;
        }

        let axis = RatingAxis::around(&rated, by_score);
        let mut lines = Vec::new();
        let mut points = Vec::new();
        let mut previous_version = None;
        for period in rated.chunk_by(|a, b| a.round.period == b.round.period) {
            let mut line = String::new();
            for &RatedRound {
                column,
                round,
                version,
                rating,
            } in period
            {
                let point = RatingPoint {
                    across: across(column as f64),
                    up: axis.height(rating),
                    version: (previous_version != Some(version)).then_some(version),
                    title: format!(
                        "Round {}, version {version}: {}",
                        round.number,
                        (axis.label)(rating)
                    ),
                };
                line.push_str(&format!("{},{} ", point.across, point.up));
                points.push(point);
                previous_version = Some(version);
            }
            lines.push(line);
        }

        Some(Self {
            lines,
            points,
            ticks: axis.ticks(),
            rounds,
            periods,
            by_score,
        })
    }
}
