//! A series as a card, and its matches as links.

use askama::Template;

use super::Link;
use crate::report::site::{Address, Site};
use crate::text;
use crate::tournament::ledger::{MatchLine, Result as MatchResult, SeriesLine, StageLine};
use crate::tournament::pairing::knockout;
use crate::tournament::{BotId, Format};

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "series.html")]
pub struct Card {
    id: String,
    entrants: Vec<Entrant>,
    matches: Chips,
    bye: bool,
    flagged: bool,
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
    pub fn new(site: &Site<'_>, line: &StageLine<'_>, round: usize, series: &SeriesLine<'_>) -> Self {
        let winners = winners(line, round, series);
        let entrant = |(&bot, &points): (&BotId, &f64)| Entrant {
            bot: Link::bot(site, bot),
            seed: seed(line, bot),
            points: if series.is_bye() { String::new() } else { text::number(points) },
            won: winners.contains(&bot),
        };
        Self {
            id: anchor(series),
            entrants: series.bots.iter().zip(&series.points).map(entrant).collect(),
            matches: Chips::new(site, series, series.bots.first().copied().filter(|_| series.bots.len() == 1)),
            bye: series.is_bye(),
            flagged: series.flagged,
            third_place: series.third_place,
        }
    }
}

/// A bot's seed in a knockout, from 1.
pub fn seed(line: &StageLine<'_>, bot: BotId) -> Option<usize> {
    (line.stage.format == Format::Knockout).then(|| line.field.iter().position(|&it| it == bot))?.map(|at| at + 1)
}

/// Who goes on from a knockout series, or who took the most from any other. Nobody until it is complete.
pub fn winners(line: &StageLine<'_>, round: usize, series: &SeriesLine<'_>) -> Vec<BotId> {
    let tables = line.rounds[round].iter().filter(|it| !it.third_place).take(2).count();
    let best = series.points.iter().copied().fold(0.0, f64::max);
    let count = match line.stage.format {
        _ if !series.complete => 0,
        Format::Knockout if tables > 1 => knockout::going_on(series.bots.len(), line.stage.advance),
        Format::Knockout => 1,
        _ if series.bots.len() == 1 => 0,
        _ => usize::from(series.points.iter().filter(|&&points| points > best - 1e-6).count() == 1),
    };
    series.finish().into_iter().take(count).collect()
}

fn anchor(series: &SeriesLine<'_>) -> String {
    format!("s{}-r{}-p{}", series.id.stage, series.id.round, series.id.series)
}

/// The link to a series' card. `round` is an index.
pub fn series_link(line: &StageLine<'_>, round: usize, series: &SeriesLine<'_>) -> String {
    format!("{}#{}", Address::Round(line.number, round + 1), anchor(series))
}

pub fn series_name(line: &StageLine<'_>, round: usize, series: &SeriesLine<'_>) -> String {
    if series.third_place { "third place".into() } else { line.round_name(round) }
}

/// How a match ended, after rulings.
pub fn outcome(site: &Site<'_>, entry: &MatchLine<'_>) -> String {
    let winner = entry.seats.iter().find(|&&bot| entry.is_won_by(bot));
    let words = match (&entry.result, winner) {
        (MatchResult::Pending, _) => "not played yet".into(),
        (MatchResult::Void, _) => "void".into(),
        (_, Some(&bot)) => format!("{} wins", text::printable(site.run.plan.name(bot))),
        _ if entry.seats.len() == 1 => "not won".into(),
        _ => "a draw".into(),
    };
    words + &entry.ruling.map(|number| format!(" (ruling {number})")).unwrap_or_default()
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
    pub fn new(site: &Site<'_>, series: &SeriesLine<'_>, of: Option<BotId>) -> Self {
        let chip = |entry: &MatchLine<'_>| {
            let (mark, class) = match (&entry.result, of.and_then(|bot| Some((bot, entry.place_of(bot)?)))) {
                (MatchResult::Pending, _) => ("·".into(), "pending"),
                (MatchResult::Void, _) => ("–".into(), "void"),
                (_, None) => (entry.id.number.to_string(), "played"),
                (_, Some((bot, _))) if entry.is_won_by(bot) => ("W".into(), "win"),
                (_, Some((_, 1))) => ("D".into(), "draw"),
                (_, Some((_, place))) if entry.seats.len() > 2 => (place.to_string(), "loss"),
                _ => ("L".into(), "loss"),
            };
            let scores = entry.record.map(|record| {
                let score =
                    |bot: &BotId| record.seats.iter().find(|it| it.bot == *bot).map(|it| text::number(it.score));
                let order = of.iter().chain(series.bots.iter().filter(|&&bot| Some(bot) != of));
                format!(", score {}", order.filter_map(score).collect::<Vec<_>>().join(" to "))
            });
            Chip {
                mark,
                class,
                title: format!("Match {}: {}{}", entry.id.number, outcome(site, entry), scores.unwrap_or_default()),
                replay: entry.record.map(|_| Address::watch(entry.id)),
                ruled: entry.ruling.is_some(),
            }
        };
        Self { chips: series.matches.iter().map(chip).collect() }
    }
}
