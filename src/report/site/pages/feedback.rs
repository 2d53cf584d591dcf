//! One team's private, self-contained feedback page. It shows only the names, results and moves of
//! other teams.

use std::collections::HashSet;

use askama::Template;

use super::bot::{BotUsage, FigureTile};
use super::progress::{self, RatingChart};
use super::sums::RankBreakdown;
use super::times::{ReplayLinks, TimesChart};
use super::{SeasonView, table};
use crate::chance::Seed;
use crate::error::{Error, ErrorKind, Result};
use crate::games::Seat;
use crate::games::ask_rules;
use crate::record::{Fault, FaultKind, Record};
use crate::report::site::film::{self, MatchContext, ShownOutput};
use crate::report::site::replays::PackedFilm;
use crate::report::site::{RunSite, assets, html};
use crate::season::SeasonLadder;
use crate::text;
use crate::tournament::mask::PublicName;
use crate::tournament::stage::MatchResult;
use crate::tournament::standings::Standings;
use crate::tournament::{BotId, MatchId};

/// How many losses a page recommends.
const LOSSES_SHOWN: usize = 3;
/// How many of a bot's records are searched for one in which it printed to stderr.
const RECORDS_SEARCHED: usize = 20;
const LONGEST_STATE: usize = 200_000;

/// The team that a page is for.
pub struct FeedbackRecipient<'a> {
    /// Its real name.
    pub name: &'a str,
    /// The name that others see, if it has an alias.
    pub public_name: Option<&'a PublicName>,
    /// None if it could not play.
    pub bot: Option<BotId>,
    /// Why its newest submission does not play.
    pub refusal: Option<&'a str>,
    pub season: Option<SeasonEntry<'a>>,
}

/// A team's place in the season that the run belongs to.
#[derive(Clone, Copy)]
pub struct SeasonEntry<'a> {
    pub view: SeasonView<'a>,
    pub team: usize,
    /// Whether the run is a practice round, as opposed to the final.
    pub is_practice: bool,
}
#[derive(Template, Default)]
#[template(config = "src/report/site/askama.toml", path = "feedback.html")]
struct FeedbackPage {
    name: String,
    public_name: Option<PublicName>,
    contest: String,
    is_complete: bool,
    has_played: bool,
    refusal: Option<String>,
    tiles: Vec<FigureTile>,
    /// Sentences that explain its place on the ladder.
    ladder: Vec<String>,
    /// The explanation of its rank in each stage of the run.
    stages: Vec<RankBreakdown>,
    progress: Option<RatingChart>,
    faults: Vec<FaultCase>,
    times: Option<TimesChart>,
    printed: Option<(String, String)>,
    losses: Vec<(MatchId, String)>,
    films: Vec<(MatchId, String)>,
    nonce: String,
}

/// The first fault of a kind.
struct FaultCase {
    fault: Fault,
    meaning: &'static str,
    count: u64,
    id: MatchId,
    turn: usize,
    evidence: Option<String>,
    /// None if the match does not replay that far.
    state: Option<String>,
}

pub struct RenderedFeedback {
    pub html: Vec<u8>,
    /// The matches that could not be replayed, and why.
    pub problems: Vec<(MatchId, Error)>,
}

pub fn feedback(site: &RunSite<'_>, recipient: &FeedbackRecipient<'_>) -> Result<RenderedFeedback> {
    let mut page = FeedbackPage {
        name: text::printable(recipient.name),
        public_name: recipient.public_name.cloned(),
        contest: text::printable(&site.run.plan.settings.name),
        is_complete: site.ledger.is_complete(),
        has_played: recipient.bot.is_some(),
        refusal: recipient.refusal.map(text::printable_lines),
        nonce: Seed::random()?.to_string(),
        ..FeedbackPage::default()
    };
    if let Some(SeasonEntry {
        view,
        team,
        is_practice,
    }) = recipient.season
    {
        page.tiles = view.tiles(team);
        page.progress = RatingChart::new(&view, team);
        if is_practice {
            page.ladder = explain_ladder_place(&view, team);
        }
    }

    let standings = site.standings(None)?;
    let mut problems = Vec::new();
    if let Some(bot) = recipient.bot {
        let practice = recipient.season.filter(|entry| entry.is_practice);
        let ladder = practice.map(|entry| entry.view.ladder);
        let used = BotUsage::of(site, bot);
        if ladder.is_none() {
            page.add_rank(site, &standings, bot)?;
        }
        page.tiles.extend(used.tiles(site));
        let limit = site.run.plan.settings.limits.first_turn();
        page.times = TimesChart::new(&used.matches, limit, ReplayLinks::Omitted);
        page.losses = instructive_losses(site, &standings, bot, ladder);

        let mut replays: Vec<MatchId> = page.losses.iter().map(|&(id, _)| id).collect();
        replays.extend(page.add_faults(site, bot, &used)?);
        let played = used.matches.iter().map(|&(id, _)| id);
        page.printed = first_printed(site, bot, replays.iter().copied().chain(played))?;
        problems = page.add_films(site, bot, replays)?;
    }
    Ok(RenderedFeedback {
        html: html(&page)?,
        problems,
    })
}

impl FeedbackPage {
    fn add_rank(&mut self, site: &RunSite<'_>, standings: &Standings, bot: BotId) -> Result<()> {
        let rows = &standings.standings;
        if let Some(row) = rows.iter().find(|row| row.bot == bot) {
            self.tiles.insert(0, FigureTile::rank(row.rank, rows.len()));
            self.stages = RankBreakdown::of(site, bot)?;
        }
        Ok(())
    }

    /// Adds the first fault of each kind, and returns the matches in which they occurred.
    fn add_faults(
        &mut self,
        site: &RunSite<'_>,
        bot: BotId,
        used: &BotUsage<'_>,
    ) -> Result<Vec<MatchId>> {
        let mut ids = Vec::new();
        for (&kind, &count) in &used.total.faults {
            let mut matches = used.matches.iter();
            let Some(&(id, _)) = matches.find(|(_, usage)| usage.faults.contains_key(&kind)) else {
                continue;
            };
            ids.push(id);
            if let Some(own) = OwnRecord::read(site, bot, id)?
                && let Some(case) = fault_case(site, &own, kind, count)?
            {
                self.faults.push(case);
            }
        }
        Ok(ids)
    }

    /// Embeds the replays of these matches, and returns the errors of those that do not replay.
    fn add_films(
        &mut self,
        site: &RunSite<'_>,
        bot: BotId,
        mut ids: Vec<MatchId>,
    ) -> Result<Vec<(MatchId, Error)>> {
        ids.sort_unstable();
        ids.dedup();

        let mut problems = Vec::new();
        for id in ids {
            let output = ShownOutput::Of(seat_of(site, bot, id));
            let film = PackedFilm::of(site, id, &MatchContext::default(), output)?;
            self.films.push((id, film.packed));
            if let Some(problem) = film.problem {
                problems.push((id, problem));
            }
        }
        Ok(problems)
    }
}

/// A record in which only one seat's output is left unmasked.
struct OwnRecord {
    id: MatchId,
    record: Record,
    seat: Seat,
}

impl OwnRecord {
    /// `None` if the record is damaged.
    fn read(site: &RunSite<'_>, bot: BotId, id: MatchId) -> Result<Option<Self>> {
        let seat = seat_of(site, bot, id);
        let record = unless_bad_input(site.record(id, ShownOutput::Of(seat)))?;
        Ok(record.map(|record| Self { id, record, seat }))
    }
}

fn seat_of(site: &RunSite<'_>, bot: BotId, id: MatchId) -> Seat {
    let seats = &site.ledger.facts.records[&id].seats;
    let seat = seats.iter().position(|seated| seated.bot == bot);
    Seat(seat.unwrap_or_default())
}

/// What the bot printed in the first of these matches in which it printed anything.
fn first_printed(
    site: &RunSite<'_>,
    bot: BotId,
    ids: impl Iterator<Item = MatchId>,
) -> Result<Option<(String, String)>> {
    for id in ids.take(RECORDS_SEARCHED) {
        if let Some(own) = OwnRecord::read(site, bot, id)?
            && let Some(printed) = printed(&own.record, own.seat)
        {
            return Ok(Some(printed));
        }
    }
    Ok(None)
}
/// Turns an error in a record or in the rules into `None`. Such an error is reported with the
/// match's replay.
fn unless_bad_input<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Input => Ok(None),
        other => other.map(Some),
    }
}

fn explain_ladder_place(shown: &SeasonView<'_>, team: usize) -> Vec<String> {
    let lines = &shown.ladder.standings;
    let Some(index) = lines.iter().position(|line| line.team == team) else {
        return Vec::new();
    };
    let own = &lines[index];
    if shown.ladder.by_score {
        return explain_mean_score(shown, index);
    }
    let mut sentences = vec![format!(
        "Teams are ranked by the rating of their current version. \
         Yours is {}, from {} since round {} ({}). \
         It takes your opponents into account: teams with similar ratings meet most often.",
        table::signed(own.rating),
        text::count(own.record.played, "match"),
        own.since_round.max(shown.ladder.period_since),
        progress::record(&own.record),
    )];
    for (other, side) in [(index.wrapping_sub(1), "above"), (index + 1, "below")] {
        let Some(neighbour) = lines.get(other) else {
            continue;
        };
        let is_close = (neighbour.rating - own.rating).abs() < own.rating_high - own.rating;
        let close = if is_close {
            ", which is within your rating's margin"
        } else {
            ""
        };
        sentences.push(format!(
            "Next {side} you is {} at {}{close}.",
            text::printable(&neighbour.name),
            table::signed(neighbour.rating)
        ));
    }
    sentences
}

/// Explains the place of the ladder's line at `index`, in a season that ranks by score.
fn explain_mean_score(shown: &SeasonView<'_>, index: usize) -> Vec<String> {
    let lines = &shown.ladder.standings;
    let Some(own) = lines[index].score else {
        return vec!["None of your current version's matches counts yet.".into()];
    };
    let mut sentences = vec![format!(
        "Teams are ranked by the mean score of their current version, adjusted to the current \
         field. Yours is {}, from {} since round {}.",
        text::score(own.mean),
        text::count(own.matches, "match"),
        lines[index].since_round.max(shown.ladder.period_since),
    )];
    for (other, side) in [(index.wrapping_sub(1), "above"), (index + 1, "below")] {
        if let Some(neighbour) = lines.get(other)
            && let Some(score) = neighbour.score
        {
            let name = text::printable(&neighbour.name);
            sentences.push(format!(
                "Next {side} you is {name} at {}.",
                text::score(score.mean)
            ));
        }
    }
    sentences
}

fn fault_case(
    site: &RunSite<'_>,
    own: &OwnRecord,
    kind: FaultKind,
    count: u64,
) -> Result<Option<FaultCase>> {
    let &OwnRecord {
        id,
        ref record,
        seat,
    } = own;
    let turns = record.turns.iter().enumerate();
    let mut faults = turns.filter_map(|(index, turn)| Some((index, turn, turn.fault.as_deref()?)));
    let first = faults.find(|(_, turn, fault)| turn.seat == seat && fault.kind == kind);
    let Some((index, turn, fault)) = first else {
        return Ok(None);
    };
    let state = unless_bad_input(ask_rules(|| {
        record
            .in_play_after(site.game_of(record), index)?
            .position()
            .state()
    }))?;
    Ok(Some(FaultCase {
        fault: Fault {
            kind,
            message: text::printable_lines(&fault.message),
            stdout: text::printable_lines(&fault.stdout),
            stderr: text::printable_lines(&fault.stderr),
            stack: text::printable_lines(&fault.stack),
        },
        meaning: film::meaning(kind),
        count,
        id,
        turn: index + 1,
        evidence: turn.evidence.as_ref().map(ToString::to_string),
        state: state.map(|state| {
            text::printable_lines(&text::clip(&String::from_utf8_lossy(&state), LONGEST_STATE))
        }),
    }))
}

/// The match's title, and what the seat printed to stderr in its turns without a fault.
fn printed(record: &Record, seat: Seat) -> Option<(String, String)> {
    let own = (1..)
        .zip(&record.turns)
        .filter(|(_, turn)| turn.seat == seat && !turn.stderr.is_empty());
    let lines: String = own
        .map(|(number, turn)| format!("[turn {number}] {}\n", turn.stderr.trim_end()))
        .collect();
    (!lines.is_empty()).then(|| {
        (
            record.head.names().join(" v "),
            text::printable_lines(&lines),
        )
    })
}

struct LostMatch {
    id: MatchId,
    /// The lowest-ranked bot that finished ahead. `None` in a solo match.
    winner: Option<BotId>,
    /// The bot's score minus the winner's.
    margin: f64,
    description: String,
}

/// The losses that are most worth watching: those to the lowest-ranked bots, which suggest a flaw
/// rather than a stronger opponent. One loss to each opponent comes before a second to any. In a
/// solo game, they are the matches with the lowest scores.
fn instructive_losses(
    site: &RunSite<'_>,
    standings: &Standings,
    bot: BotId,
    ladder: Option<&SeasonLadder>,
) -> Vec<(MatchId, String)> {
    let plan = &site.run.plan;
    let ladder_rank = |bot: BotId| {
        let mut rows = ladder?.standings.iter();
        Some(rows.find(|row| row.name == plan.name(bot))?.rank)
    };
    let run_rank = |bot: BotId| Some(standings.standings.iter().find(|row| row.bot == bot)?.rank);
    let rank = |bot: BotId| ladder_rank(bot).or_else(|| run_rank(bot));

    let loss = |entry: &MatchResult<'_>| {
        let seats = &entry.record.filter(|_| entry.places().is_some())?.seats;
        let own = seats
            .iter()
            .find(|seated| seated.bot == bot && seated.place > 1)?;
        let ahead = seats.iter().filter(|seated| seated.place < own.place);
        let winner = ahead.max_by_key(|seated| rank(seated.bot));

        let own_score = text::number(own.score);
        let description = match winner {
            None => format!("Lost with a score of {own_score}"),
            Some(winner) => {
                let name = text::printable(plan.name(winner.bot));
                let ranked = rank(winner.bot)
                    .map(|rank| format!(", ranked {rank}"))
                    .unwrap_or_default();
                let score = text::number(winner.score);
                format!("Lost to {name}{ranked}, by {own_score} to {score}")
            }
        };
        Some(LostMatch {
            id: entry.id,
            winner: winner.map(|winner| winner.bot),
            margin: own.score - winner.map_or(0.0, |winner| winner.score),
            description,
        })
    };

    let matches = site
        .bot_series(bot)
        .flat_map(|(.., series)| &series.matches);
    let mut losses: Vec<LostMatch> = matches.filter_map(loss).collect();
    losses.sort_by(|a, b| {
        let lowest_winner_first = b.winner.and_then(rank).cmp(&a.winner.and_then(rank));
        lowest_winner_first.then(a.margin.total_cmp(&b.margin))
    });

    let mut seen = HashSet::new();
    let (first, repeated): (Vec<_>, Vec<_>) = losses
        .into_iter()
        .partition(|loss| seen.insert(loss.winner));
    let chosen = first.into_iter().chain(repeated).take(LOSSES_SHOWN);
    chosen.map(|loss| (loss.id, loss.description)).collect()
}
