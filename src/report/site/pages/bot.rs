//! One bot's page: its places, matches, faults and times, and its source if that was asked for.

use askama::Template;

use super::series::{Chips, series_link};
use super::sums::Sums;
use super::times::Times;
use super::{Frame, Link, capitalised, format_name, percent, table};
use crate::error::Result;
use crate::input;
use crate::record::{FaultKind, Usage};
use crate::report::site::{Address, Site, film, html};
use crate::text::{self, number};
use crate::tournament::stage::{BotStatus, StageResults};
use crate::tournament::standings::StandingsRow;
use crate::tournament::{BotId, MatchId};
use crate::units::{Size, rough_millis, rough_size};

/// Of one source file, in characters. A longer one is most likely data.
const LONGEST_SOURCE: usize = 200_000;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "bot.html")]
struct Page {
    frame: Frame,
    status: Option<BotStatus>,
    tiles: Vec<Tile>,
    times: Option<Times>,
    faults: Vec<FaultLine>,
    turns: String,
    stages: Vec<StagePart>,
    /// It may quote code, or name the organiser's folders.
    launch: Option<String>,
    /// Anyone who has seen a student's code could work it out.
    hash: Option<String>,
    sources: Vec<(String, String)>,
}

struct FaultLine {
    kind: FaultKind,
    meaning: &'static str,
    count: u64,
    /// Of all its faults.
    share: String,
    first: Option<String>,
}

struct StagePart {
    stage: Link,
    summary: String,
    series: Vec<SeriesRow>,
    sums: Option<Sums>,
}

struct SeriesRow {
    round: Link,
    opponents: Vec<Link>,
    bye: bool,
    points: String,
    matches: Chips,
}

/// A name, a figure, and a remark on it.
pub type Tile = (&'static str, String, String);

/// What a bot used in those of its matches that count, in all stages.
#[derive(Default)]
pub struct Career<'a> {
    pub total: Usage,
    memory: u64,
    pub matches: Vec<(MatchId, &'a Usage)>,
}

impl<'a> Career<'a> {
    pub fn of(site: &Site<'a>, bot: BotId) -> Self {
        let counted = site
            .career(bot)
            .flat_map(|(.., series)| &series.matches)
            .filter(|it| it.places().is_some());
        let mut career = Self::default();
        for (id, seated) in counted
            .filter_map(|it| Some((it.id, it.record?.seats.iter().find(|it| it.bot == bot)?)))
        {
            career.total.add(&seated.usage);
            career.memory = career.memory.max(seated.peak_memory);
            career.matches.push((id, &seated.usage));
        }
        career
    }

    pub fn tiles(&self, site: &Site<'_>) -> [Tile; 4] {
        let limits = &site.run.plan.settings.limits;
        let total = &self.total;
        [
            (
                "Matches played",
                self.matches.len().to_string(),
                text::count(total.turns as usize, "turn"),
            ),
            (
                "Mean turn",
                rough_millis(total.mean_ms()),
                format!("of {}", limits.first_turn()),
            ),
            (
                "Slowest turn",
                rough_millis(total.slowest_ms),
                format!("of {}", limits.first_turn()),
            ),
            (
                "Peak memory",
                rough_size(Size(self.memory)),
                format!("of {}", limits.memory),
            ),
        ]
    }
}

pub fn bot(site: &Site<'_>, bot: BotId) -> Result<Vec<u8>> {
    let standings = site.standings(None)?;
    let row = standings.standings.iter().find(|row| row.bot == bot);
    let career = Career::of(site, bot);
    let mut tiles = Vec::new();
    tiles.extend(row.map(|row| {
        (
            "Rank",
            row.rank.to_string(),
            format!("of {}", standings.standings.len()),
        )
    }));
    tiles.extend(
        row.and_then(|row| Some(("Rating", table::signed(row.rating?), table::range(row)?))),
    );
    tiles.extend(career.tiles(site));
    let Career { total, matches, .. } = career;
    let entry = site.ledger.rulings.entry(bot);
    html(&Page {
        frame: Frame::new(site, Link::bot(site, bot).text, &site.bot_page(bot)),
        status: row.and_then(|row| row.status),
        tiles,
        times: Times::new(&matches, site.run.plan.settings.limits.first_turn(), true),
        faults: faults(site, bot, &total, &matches),
        turns: text::count(total.turns as usize, "turn"),
        stages: site
            .ledger
            .stages
            .iter()
            .filter_map(|results| stage_part(site, results, bot).transpose())
            .collect::<Result<_>>()?,
        launch: site
            .disclosure
            .source
            .then(|| site.run.plan.redact_code(&entry.launch)),
        hash: (!site.run.plan.has_alias(bot)).then(|| entry.hash.clone()),
        sources: if site.disclosure.source {
            sources(site, bot)?
        } else {
            Vec::new()
        },
    })
}

fn faults(
    site: &Site<'_>,
    bot: BotId,
    total: &Usage,
    matches: &[(MatchId, &Usage)],
) -> Vec<FaultLine> {
    let line = |(&kind, &count): (&FaultKind, &u64)| FaultLine {
        kind,
        meaning: film::meaning(kind),
        count,
        share: percent(count as f64 / total.fault_count().max(1) as f64),
        first: matches
            .iter()
            .find(|(_, usage)| usage.faults.contains_key(&kind))
            .and_then(|(id, _)| {
                let seat = site
                    .ledger
                    .facts
                    .records
                    .get(id)?
                    .seats
                    .iter()
                    .position(|it| it.bot == bot)?;
                Some(format!("{}#fault={kind}&by={seat}", Address::watch(*id)))
            }),
    };
    total.faults.iter().map(line).collect()
}

fn stage_part(
    site: &Site<'_>,
    results: &StageResults<'_>,
    bot: BotId,
) -> Result<Option<StagePart>> {
    let standings = site.standings(Some(results.number))?;
    let summary = match standings.standings.iter().find(|row| row.bot == bot) {
        Some(row) => summary(site, row, standings.standings.len()),
        None if results.opponents.contains(&bot) => "An opponent, which is not ranked".into(),
        None => return Ok(None),
    };
    let own = site
        .career(bot)
        .filter(|(stage, ..)| stage.number == results.number);
    let series = own.map(|(_, round, series)| {
        let (own, others): (Vec<_>, Vec<_>) = series
            .bots
            .iter()
            .zip(&series.points)
            .partition(|it| *it.0 == bot);
        let name = capitalised(&results.series_name(round, series).to_string());
        SeriesRow {
            round: Link {
                text: name,
                href: series_link(results, round, series),
                current: false,
            },
            opponents: others
                .iter()
                .map(|&(&other, _)| Link::bot(site, other))
                .collect(),
            bye: series.is_bye(),
            points: own
                .iter()
                .chain(&others)
                .map(|&(_, &points)| number(points))
                .collect::<Vec<_>>()
                .join(" – "),
            matches: Chips::new(site, series, Some(bot)),
        }
    });
    let name = format!("Stage {}: {}", results.number, format_name(results.stage));
    Ok(Some(StagePart {
        stage: Link::new(name, &Address::Stage(results.number), &site.bot_page(bot)),
        summary,
        series: series.collect(),
        sums: Sums::in_stage(site, results, bot)?,
    }))
}

fn summary(site: &Site<'_>, row: &StandingsRow, field: usize) -> String {
    let record = format!(
        "{} {} {}",
        if row.mean_place.is_some() {
            "mean place"
        } else {
            "W–D–L"
        },
        table::record(row),
        table::unplayed(site, row)
    );
    let faults = text::count(row.faults as usize, "fault");
    format!(
        "Rank {} of {field} · points {} · {} · {faults}",
        row.rank,
        number(row.points),
        record.trim_end()
    )
}

fn sources(site: &Site<'_>, bot: BotId) -> Result<Vec<(String, String)>> {
    let files = site
        .run
        .bot_files(site.ledger.rulings.entry(bot))?
        .under("src");
    let shown = |bytes: &[u8]| match input::decode(bytes) {
        source if source.contains('\0') => {
            format!("{} that are not text", text::count(bytes.len(), "byte"))
        }
        source => text::printable_lines(&text::clip(&source, LONGEST_SOURCE).replace("\r\n", "\n")),
    };
    let redacted = |code: String| site.run.plan.redact_code(&code);
    Ok(files
        .iter()
        .map(|(path, bytes)| (redacted(text::printable(path)), redacted(shown(bytes))))
        .collect())
}
