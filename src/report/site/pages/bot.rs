//! One bot's page: its places, matches, faults and times, and its source if that was asked for.

use askama::Template;

use super::series::{MatchChips, series_link};
use super::sums::RankBreakdown;
use super::tiles::{FigureTile, TileGroup};
use super::times::{ReplayLinks, TimesChart};
use super::{PageFrame, PageLink, capitalised, disqualified_from, format_name, percent, table};
use crate::error::Result;
use crate::input;
use crate::record::{FaultKind, Usage};
use crate::report::site::ranking::Ranking;
use crate::report::site::{Address, RunSite, film, html};
use crate::text::{self, number};
use crate::tournament::stage::{BotStatus, StageResults};
use crate::tournament::standings::{Standings, StandingsRow};
use crate::tournament::{BotId, MatchId};
use crate::units::{Size, rough_millis, rough_size};

/// The most characters shown of one source file. A longer file is most likely data.
const LONGEST_SOURCE: usize = 200_000;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "bot.html")]
struct BotPage {
    frame: PageFrame,
    status: Option<BotStatus>,
    disqualification: Option<String>,
    /// The link to its team's page, in a season.
    team: Option<String>,
    tiles: TileGroup,
    times: Option<TimesChart>,
    faults: Vec<FaultLine>,
    turns: String,
    stages: Vec<StagePart>,
    /// The launch command. It is private by default, because it can quote code or name the
    /// organiser's folders.
    launch: Option<String>,
    /// Left out for a bot with an alias, because anyone who has seen the student's code could
    /// compute it.
    hash: Option<String>,
    sources: Vec<(String, String)>,
}

struct FaultLine {
    kind: FaultKind,
    meaning: &'static str,
    count: u64,
    /// This kind's share of all the bot's faults.
    share: String,
    /// A link to the first fault of this kind.
    first: Option<String>,
}

struct StagePart {
    stage: PageLink,
    summary: String,
    series: Vec<SeriesRow>,
    sums: Option<RankBreakdown>,
}

struct SeriesRow {
    round: PageLink,
    opponents: Vec<PageLink>,
    bye: bool,
    points: String,
    matches: MatchChips,
}

/// A bot's resource usage over all stages, in the matches that count.
#[derive(Default)]
pub struct BotUsage<'a> {
    pub total: Usage,
    memory: u64,
    pub matches: Vec<(MatchId, &'a Usage)>,
    /// The number of matches that a ruling decided before they were played.
    unplayed: usize,
}

impl<'a> BotUsage<'a> {
    pub fn of(site: &RunSite<'a>, bot: BotId) -> Self {
        let counted = site
            .bot_series(bot)
            .flat_map(|(.., series)| &series.matches)
            .filter(|entry| entry.places().is_some());
        let mut used = Self::default();
        for entry in counted {
            let Some(record) = entry.record else {
                used.unplayed += 1;
                continue;
            };
            let Some(seated) = record.seats.iter().find(|seated| seated.bot == bot) else {
                continue;
            };
            used.total.add(&seated.usage);
            used.memory = used.memory.max(seated.peak_memory);
            used.matches.push((entry.id, &seated.usage));
        }
        used
    }

    pub fn tiles(&self, site: &RunSite<'_>) -> [FigureTile; 4] {
        let limits = &site.run.plan.settings.limits;
        let total = &self.total;
        let mut played = text::count(total.turns as usize, "turn");
        if self.unplayed > 0 {
            played.push_str(&format!("; rulings decided {} more", self.unplayed));
        }
        [
            FigureTile::new("Matches played", self.matches.len().to_string(), played),
            FigureTile::new(
                "Mean turn",
                rough_millis(total.mean_ms()),
                format!("of {}", limits.first_turn()),
            ),
            FigureTile::new(
                "Slowest turn",
                rough_millis(total.slowest_ms),
                format!("of {}", limits.first_turn()),
            ),
            FigureTile::new(
                "Peak memory",
                rough_size(Size(self.memory)),
                format!("of {}", limits.memory),
            ),
        ]
    }
}

pub fn bot(site: &RunSite<'_>, bot: BotId) -> Result<Vec<u8>> {
    let standings = site.standings(None)?;
    let row = standings.row_of(bot);
    let used = BotUsage::of(site, bot);
    let mut tiles = row.map_or_else(Vec::new, |row| result_tiles(site, &standings, row));
    tiles.extend(used.tiles(site));
    let heading = if site.is_practice {
        "In this round alone"
    } else {
        "In the whole tournament"
    };

    let mut stages = Vec::new();
    for results in &site.ledger.stages {
        if let Some(part) = stage_part(site, results, bot)? {
            stages.push(part);
        }
    }

    let BotUsage { total, matches, .. } = used;
    let entry = site.ledger.rulings.entry(bot);
    html(&BotPage {
        frame: PageFrame::new(site, PageLink::bot(site, bot).text, &site.bot_page(bot)),
        status: row.and_then(|row| row.status),
        disqualification: row
            .and_then(|row| standings.disqualification(row))
            .map(|ruling| disqualified_from(site.name(), ruling)),
        team: site
            .season
            .and_then(|round| round.team_link(site.run.plan.name(bot))),
        tiles: TileGroup {
            heading: heading.into(),
            tiles,
        },
        times: TimesChart::new(
            &matches,
            site.run.plan.settings.limits.first_turn(),
            ReplayLinks::Included,
        ),
        faults: faults(site, bot, &total, &matches),
        turns: text::count(total.turns as usize, "turn"),
        stages,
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

/// A bot's rank, mean score and rating, as far as it has them. `standings` is the whole run's.
pub fn result_tiles(
    site: &RunSite<'_>,
    standings: &Standings,
    row: &StandingsRow,
) -> Vec<FigureTile> {
    let ranking = Ranking::of(standings, site.is_practice);
    let mut tiles = Vec::from_iter(FigureTile::rank(standings, row, ranking));
    if let Some(score) = row.score {
        let mut coverage = format!("from {}", text::count(score.matches, "match"));
        if standings.stages > 1 {
            coverage.push_str(&format!(" in stage {}", row.stage));
        }
        tiles.push(FigureTile::mean_score(score, &coverage));
    }
    if ranking.is_shown()
        && let Some(rating) = row.rating
        && let Some(range) = table::range(row)
    {
        tiles.push(FigureTile::new("Rating", table::signed(rating), range));
    }
    tiles
}

fn faults(
    site: &RunSite<'_>,
    bot: BotId,
    total: &Usage,
    matches: &[(MatchId, &Usage)],
) -> Vec<FaultLine> {
    let link_to_first = |kind: FaultKind| {
        let (id, _) = matches
            .iter()
            .find(|(_, usage)| usage.faults.contains_key(&kind))?;
        let seats = &site.ledger.facts.records.get(id)?.seats;
        let seat = seats.iter().position(|seated| seated.bot == bot)?;
        Some(format!("{}#fault={kind}&by={seat}", Address::watch(*id)))
    };
    let line = |(&kind, &count): (&FaultKind, &u64)| FaultLine {
        kind,
        meaning: film::meaning(kind),
        count,
        share: percent(count as f64 / total.fault_count().max(1) as f64),
        first: link_to_first(kind),
    };
    total.faults.iter().map(line).collect()
}

fn stage_part(
    site: &RunSite<'_>,
    results: &StageResults<'_>,
    bot: BotId,
) -> Result<Option<StagePart>> {
    let standings = site.standings(Some(results.number))?;
    let summary = match standings.row_of(bot) {
        Some(row) => summary(site, &standings, row),
        None if results.opponents.contains(&bot) => "An opponent, which is not ranked".into(),
        None => return Ok(None),
    };
    let own = site
        .bot_series(bot)
        .filter(|(stage, ..)| stage.number == results.number);
    let series = own.map(|(_, round, series)| {
        let totals = series.totals(results.stage);
        let (own, others): (Vec<_>, Vec<_>) = series
            .bots
            .iter()
            .zip(&totals)
            .partition(|&(&entrant, _)| entrant == bot);
        let name = capitalised(&results.series_name(round, series).to_string());
        SeriesRow {
            round: PageLink {
                text: name,
                href: series_link(results, round, series),
                current: false,
            },
            opponents: others
                .iter()
                .map(|&(&other, _)| PageLink::bot(site, other))
                .collect(),
            bye: series.is_bye(),
            points: own
                .iter()
                .chain(&others)
                .map(|&(_, &points)| number(points))
                .collect::<Vec<_>>()
                .join(if series.merits.is_some() {
                    " to "
                } else {
                    " – "
                }),
            matches: MatchChips::new(site, series, Some(bot)),
        }
    });
    let name = format!("Stage {}: {}", results.number, format_name(results.stage));
    Ok(Some(StagePart {
        stage: PageLink::new(name, &Address::Stage(results.number), &site.bot_page(bot)),
        summary,
        series: series.collect(),
        sums: RankBreakdown::in_stage(site, results, bot)?,
    }))
}

fn summary(site: &RunSite<'_>, standings: &Standings, row: &StandingsRow) -> String {
    if !standings.has_begun {
        return "Not begun".into();
    }
    let mut parts = Vec::new();
    if let Some(out_of) = Ranking::of(standings, site.is_practice).out_of(standings) {
        parts.push(format!("Rank {} {out_of}", row.rank));
        parts.push(format!("points {}", row.shown_points()));
    }
    let record = format!(
        "{} {}",
        table::labelled_record(row),
        table::unplayed(site, row)
    );
    parts.push(record.trim_end().into());
    parts.push(text::count(row.faults as usize, "fault"));
    parts.join(" · ")
}

fn sources(site: &RunSite<'_>, bot: BotId) -> Result<Vec<(String, String)>> {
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
