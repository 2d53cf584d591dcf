//! A series as a card, and its matches as links.

use askama::Template;

use super::PageLink;
use crate::report::site::{Address, RunSite};
use crate::text;
use crate::tournament::BotId;
use crate::tournament::ruling::Ruling;
use crate::tournament::stage::{MatchResult, MatchStatus, SeriesResults, StageResults};

/// Points that differ by less than this are equal.
const POINTS_TOLERANCE: f64 = 1e-6;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "series.html")]
pub struct SeriesCard {
    id: String,
    entrants: Vec<CardEntrant>,
    matches: MatchChips,
    bye: bool,
    flagged: bool,
    on_seed: Option<String>,
    pub third_place: bool,
}

impl askama::filters::HtmlSafe for SeriesCard {}

struct CardEntrant {
    bot: PageLink,
    seed: Option<usize>,
    points: String,
    won: bool,
}

impl SeriesCard {
    pub fn new(site: &RunSite<'_>, results: &StageResults<'_>, series: &SeriesResults<'_>) -> Self {
        let winners = winners(results, series);
        let entrant = |(&bot, &points): (&BotId, &f64)| CardEntrant {
            bot: PageLink::bot(site, bot),
            seed: seed(results, bot),
            points: if series.is_bye() {
                String::new()
            } else {
                text::number(points)
            },
            won: winners.contains(&bot),
        };
        let only_bot = match series.bots[..] {
            [bot] => Some(bot),
            _ => None,
        };
        Self {
            id: series.id.series_id(),
            entrants: series
                .bots
                .iter()
                .zip(&series.totals(results.stage))
                .map(entrant)
                .collect(),
            matches: MatchChips::new(site, series, only_bot),
            bye: series.is_bye(),
            flagged: series.flagged,
            on_seed: on_seed(site, series),
            third_place: series.third_place,
        }
    }
}

/// A bot's seed in a bracket, counted from 1.
pub fn seed(results: &StageResults<'_>, bot: BotId) -> Option<usize> {
    if !results.stage.has_bracket() {
        return None;
    }
    let index = results.field.iter().position(|&entrant| entrant == bot)?;
    Some(index + 1)
}

/// The bots that advance from a bracket's series, or the sole top scorer of any other series. Empty
/// until the series is complete.
pub fn winners(results: &StageResults<'_>, series: &SeriesResults<'_>) -> Vec<BotId> {
    let has_sole_leader = series.bots.len() > 1 && series.margin(1) >= POINTS_TOLERANCE;
    let count = series.going_on.unwrap_or(usize::from(has_sole_leader));
    results.winners_of(series, count)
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
pub fn outcome(site: &RunSite<'_>, entry: &MatchResult<'_>) -> String {
    let winner = entry.seats.iter().find(|&&bot| entry.is_won_by(bot));
    match (&entry.status, winner) {
        (MatchStatus::Pending, _) => "not played yet".into(),
        (MatchStatus::Void, _) => "void".into(),
        (_, Some(&bot)) => format!("{} wins", text::printable(site.run.plan.name(bot))),
        _ if entry.seats.len() == 1 => "not won".into(),
        _ => "a draw".into(),
    }
}

/// The ruling that applies to a match. It names no other match, because the audience may not have
/// seen that result yet.
pub fn ruling(site: &RunSite<'_>, entry: &MatchResult<'_>) -> Option<String> {
    let ruling = site.ledger.rulings.all.get(entry.ruling? - 1)?;
    let description = site.ledger.describe_ruling(ruling, Some(entry.id));
    Some(ruling_sentence(ruling, &description))
}

/// A ruling's number, the `description` of what it does, and its reason.
pub fn ruling_sentence(ruling: &Ruling, description: &str) -> String {
    let number = ruling.number;
    let reason = ruling.reason.trim_end_matches('.');
    text::printable(&format!(
        "Ruling {number}: {description}. The reason: {reason}."
    ))
}

/// A sentence that names the bot that advances from a tied series as the higher seed.
pub fn on_seed(site: &RunSite<'_>, series: &SeriesResults<'_>) -> Option<String> {
    let count = series
        .going_on
        .filter(|&count| series.complete && (1..series.bots.len()).contains(&count))?;
    let bot = series.finish()[count - 1];
    if site.ledger.rulings.disqualification(bot).is_some() {
        return None;
    }
    let name = PageLink::bot(site, bot).text;
    (series.margin(count) < POINTS_TOLERANCE)
        .then(|| format!("The series is tied, so {name} wins it as the higher seed."))
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "chips.html")]
pub struct MatchChips {
    chips: Vec<MatchChip>,
}

impl askama::filters::HtmlSafe for MatchChips {}

struct MatchChip {
    mark: String,
    class: &'static str,
    title: String,
    replay: Option<String>,
    ruled: bool,
}

/// A match's outcome, scores and ruling. The score of `viewpoint` comes first.
fn chip_title(
    site: &RunSite<'_>,
    series: &SeriesResults<'_>,
    entry: &MatchResult<'_>,
    viewpoint: Option<BotId>,
) -> String {
    let mut title = format!("Match {}: {}", entry.id.number, outcome(site, entry));
    if let Some(record) = entry.record {
        let score = |bot: &BotId| {
            let seated = record.seats.iter().find(|seated| seated.bot == *bot)?;
            Some(text::number(seated.score))
        };
        let others = series.bots.iter().filter(|&&bot| Some(bot) != viewpoint);
        let scores: Vec<String> = viewpoint.iter().chain(others).filter_map(score).collect();
        let as_played = if entry.ruling.is_some() {
            " as played"
        } else {
            ""
        };
        title.push_str(&format!(", score{as_played} {}", scores.join(" to ")));
        for seated in &record.seats {
            if let Some(cause) = seated.usage.forfeit_cause(&site.run.plan.settings.limits) {
                let name = text::printable(site.run.plan.name(seated.bot));
                title.push_str(&format!(". {name} forfeited {}", cause.words()));
            }
        }
    }
    if let Some(ruling) = ruling(site, entry) {
        title.push_str(&format!(". {ruling}"));
    }
    title
}

impl MatchChips {
    /// Each chip shows the match's result for `viewpoint`, or the match's number if there is none.
    pub fn new(site: &RunSite<'_>, series: &SeriesResults<'_>, viewpoint: Option<BotId>) -> Self {
        let chip = |entry: &MatchResult<'_>| {
            let placed = viewpoint.and_then(|bot| Some((bot, entry.place_of(bot)?)));
            let (mark, class) = match (&entry.status, placed) {
                (MatchStatus::Pending, _) => ("·".into(), "pending"),
                (MatchStatus::Void, _) => ("–".into(), "void"),
                (_, None) => (entry.id.number.to_string(), "played"),
                (_, Some((bot, _))) if entry.is_won_by(bot) => ("W".into(), "win"),
                (_, Some((_, 1))) => ("D".into(), "draw"),
                (_, Some((_, place))) if entry.seats.len() > 2 => (place.to_string(), "loss"),
                _ => ("L".into(), "loss"),
            };
            MatchChip {
                mark,
                class,
                title: chip_title(site, series, entry, viewpoint),
                replay: entry.record.map(|_| Address::watch(entry.id)),
                ruled: entry.ruling.is_some(),
            }
        };
        Self {
            chips: series.matches.iter().map(chip).collect(),
        }
    }
}
