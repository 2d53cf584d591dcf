//! A series as a card, and its matches as links.

use askama::Template;

use super::Link;
use crate::report::site::{Address, Site};
use crate::text;
use crate::tournament::BotId;
use crate::tournament::stage::{MatchResult, MatchStatus, SeriesResults, StageResults};

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "series.html")]
pub struct Card {
    id: String,
    entrants: Vec<Entrant>,
    matches: Chips,
    bye: bool,
    flagged: bool,
    on_seed: Option<String>,
    pub third_place: bool,
}

impl askama::filters::HtmlSafe for Card {}

struct Entrant {
    bot: Link,
    seed: Option<usize>,
    points: String,
    won: bool,
}

impl Card {
    pub fn new(site: &Site<'_>, results: &StageResults<'_>, series: &SeriesResults<'_>) -> Self {
        let winners = winners(series);
        let entrant = |(&bot, &points): (&BotId, &f64)| Entrant {
            bot: Link::bot(site, bot),
            seed: seed(results, bot),
            points: if series.is_bye() {
                String::new()
            } else {
                text::number(points)
            },
            won: winners.contains(&bot),
        };
        Self {
            id: series.id.series_id(),
            entrants: series
                .bots
                .iter()
                .zip(&series.points)
                .map(entrant)
                .collect(),
            matches: Chips::new(
                site,
                series,
                series
                    .bots
                    .first()
                    .copied()
                    .filter(|_| series.bots.len() == 1),
            ),
            bye: series.is_bye(),
            flagged: series.flagged,
            on_seed: on_seed(site, series),
            third_place: series.third_place,
        }
    }
}

/// A bot's seed in a bracket, from 1.
pub fn seed(results: &StageResults<'_>, bot: BotId) -> Option<usize> {
    results
        .stage
        .has_bracket()
        .then(|| results.field.iter().position(|&it| it == bot))?
        .map(|at| at + 1)
}

/// Who goes on from a series of a bracket, or who took the most from any other. Nobody until it is complete.
pub fn winners(series: &SeriesResults<'_>) -> Vec<BotId> {
    let best = series.points.iter().copied().fold(0.0, f64::max);
    let count = match series.going_on {
        _ if !series.complete => 0,
        Some(count) => count,
        None if series.bots.len() == 1 => 0,
        None => usize::from(
            series
                .points
                .iter()
                .filter(|&&points| points > best - 1e-6)
                .count()
                == 1,
        ),
    };
    series.finish().into_iter().take(count).collect()
}

/// The link to a series' card. `round` is an index.
pub fn series_link(results: &StageResults<'_>, round: usize, series: &SeriesResults<'_>) -> String {
    format!(
        "{}#{}",
        Address::Round(results.number, round + 1),
        series.id.series_id()
    )
}

/// How a match ended, after rulings.
pub fn outcome(site: &Site<'_>, entry: &MatchResult<'_>) -> String {
    let winner = entry.seats.iter().find(|&&bot| entry.is_won_by(bot));
    match (&entry.status, winner) {
        (MatchStatus::Pending, _) => "not played yet".into(),
        (MatchStatus::Void, _) => "void".into(),
        (_, Some(&bot)) => format!("{} wins", text::printable(site.run.plan.name(bot))),
        _ if entry.seats.len() == 1 => "not won".into(),
        _ => "a draw".into(),
    }
}

/// The ruling that a match stands under. It names no other match, whose result an audience may not have seen.
pub fn ruling(site: &Site<'_>, entry: &MatchResult<'_>) -> Option<String> {
    let ruling = site.ledger.rulings.all.get(entry.ruling? - 1)?;
    let reason = ruling.reason.trim_end_matches('.');
    Some(text::printable(&format!(
        "Ruling {}: {}. The reason: {reason}.",
        ruling.number,
        site.ledger.describe_ruling(ruling, Some(entry.id))
    )))
}

/// Who goes on from a series of a bracket only by the higher seed, in a sentence.
pub fn on_seed(site: &Site<'_>, series: &SeriesResults<'_>) -> Option<String> {
    let count = series
        .going_on
        .filter(|&count| series.complete && (1..series.bots.len()).contains(&count))?;
    let name = Link::bot(site, series.finish()[count - 1]).text;
    (series.margin(count) < 1e-6)
        .then(|| format!("The series is level, so {name} wins it as the higher seed."))
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "chips.html")]
pub struct Chips {
    chips: Vec<Chip>,
}

impl askama::filters::HtmlSafe for Chips {}

struct Chip {
    mark: String,
    class: &'static str,
    title: String,
    replay: Option<String>,
    ruled: bool,
}

impl Chips {
    /// Marked with what each match was for the bot `of`, or else with its number.
    pub fn new(site: &Site<'_>, series: &SeriesResults<'_>, of: Option<BotId>) -> Self {
        let chip = |entry: &MatchResult<'_>| {
            let (mark, class) = match (
                &entry.status,
                of.and_then(|bot| Some((bot, entry.place_of(bot)?))),
            ) {
                (MatchStatus::Pending, _) => ("·".into(), "pending"),
                (MatchStatus::Void, _) => ("–".into(), "void"),
                (_, None) => (entry.id.number.to_string(), "played"),
                (_, Some((bot, _))) if entry.is_won_by(bot) => ("W".into(), "win"),
                (_, Some((_, 1))) => ("D".into(), "draw"),
                (_, Some((_, place))) if entry.seats.len() > 2 => (place.to_string(), "loss"),
                _ => ("L".into(), "loss"),
            };
            let scores = entry.record.map(|record| {
                let score = |bot: &BotId| {
                    record
                        .seats
                        .iter()
                        .find(|it| it.bot == *bot)
                        .map(|it| text::number(it.score))
                };
                let order = of
                    .iter()
                    .chain(series.bots.iter().filter(|&&bot| Some(bot) != of));
                format!(
                    ", score {}",
                    order.filter_map(score).collect::<Vec<_>>().join(" to ")
                )
            });
            Chip {
                mark,
                class,
                title: format!(
                    "Match {}: {}{}{}",
                    entry.id.number,
                    outcome(site, entry),
                    scores.unwrap_or_default(),
                    ruling(site, entry)
                        .map(|it| format!(". {it}"))
                        .unwrap_or_default()
                ),
                replay: entry.record.map(|_| Address::watch(entry.id)),
                ruled: entry.ruling.is_some(),
            }
        };
        Self {
            chips: series.matches.iter().map(chip).collect(),
        }
    }
}
