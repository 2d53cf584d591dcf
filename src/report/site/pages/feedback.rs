//! One team's private page, which needs no other file. Of other teams it has only names, results and moves.

use askama::Template;

use super::bot::{Career, Tile};
use super::progress::{self, Progress};
use super::sums::Sums;
use super::times::Times;
use super::{Shown, table};
use crate::chance::Seed;
use crate::error::{Error, ErrorKind, Result};
use crate::games::Seat;
use crate::games::ask_rules;
use crate::record::{Fault, FaultKind, Record};
use crate::report::site::film::{self, Output, Setting};
use crate::report::site::replays::Film;
use crate::report::site::{Site, assets, html};
use crate::text;
use crate::tournament::mask::PublicName;
use crate::tournament::stage::MatchResult;
use crate::tournament::standings::Standings;
use crate::tournament::{BotId, MatchId};

const LOSSES: usize = 3;
/// So many of a bot's records are searched for one in which it printed.
const SEARCHED: usize = 20;
const LONGEST_STATE: usize = 200_000;

/// Whom a page is for.
pub struct Addressee<'a> {
    /// Its real name, and the one that others see if that differs.
    pub name: &'a str,
    pub public_name: Option<&'a PublicName>,
    /// None if it could not play.
    pub bot: Option<BotId>,
    /// Why its newest submission does not.
    pub refusal: Option<&'a str>,
    /// The season and its team there, and whether the run is a practice round.
    pub season: Option<(Shown<'a>, usize, bool)>,
}

#[derive(Template, Default)]
#[template(config = "src/report/site/askama.toml", path = "feedback.html")]
struct Page {
    name: String,
    public_name: Option<PublicName>,
    contest: String,
    is_complete: bool,
    has_played: bool,
    refusal: Option<String>,
    tiles: Vec<Tile>,
    /// Why it is where it is on the ladder, and in the run.
    ladder: Vec<String>,
    stages: Vec<Sums>,
    progress: Option<Progress>,
    faults: Vec<FaultCase>,
    times: Option<Times>,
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

pub struct Feedback {
    pub html: Vec<u8>,
    /// The matches that it has no replay of, and why.
    pub problems: Vec<(MatchId, Error)>,
}

pub fn feedback(site: &Site<'_>, to: &Addressee<'_>) -> Result<Feedback> {
    let mut page = Page {
        name: text::printable(to.name),
        public_name: to.public_name.cloned(),
        contest: text::printable(&site.run.plan.settings.name),
        is_complete: site.ledger.is_complete(),
        has_played: to.bot.is_some(),
        refusal: to.refusal.map(text::printable_lines),
        nonce: Seed::random()?.to_string(),
        ..Page::default()
    };
    let standings = site.standings(None)?;
    let is_practice = to.season.is_some_and(|it| it.2);
    if let Some((shown, team, _)) = &to.season {
        page.tiles = shown.tiles(*team);
        page.progress = Progress::new(shown, *team);
        page.ladder = if is_practice {
            on_the_ladder(shown, *team)
        } else {
            Vec::new()
        };
    }
    let Some(bot) = to.bot else {
        return Ok(Feedback {
            html: html(&page)?,
            problems: Vec::new(),
        });
    };
    if let Some(row) = standings
        .standings
        .iter()
        .find(|row| row.bot == bot && !is_practice)
    {
        page.tiles.insert(
            0,
            (
                "Rank",
                row.rank.to_string(),
                format!("of {}", standings.standings.len()),
            ),
        );
        page.stages = Sums::of(site, bot)?;
    }
    let career = Career::of(site, bot);
    page.tiles.extend(career.tiles(site));
    page.times = Times::new(
        &career.matches,
        site.run.plan.settings.limits.first_turn(),
        false,
    );
    let seat_in = |id: MatchId| {
        Seat(
            site.ledger.facts.records[&id]
                .seats
                .iter()
                .position(|it| it.bot == bot)
                .unwrap_or_default(),
        )
    };
    let read = |id: MatchId| {
        unless_bad_input(
            site.record(id, Output::Of(seat_in(id)))
                .map(|record| (record, seat_in(id))),
        )
    };
    let mut shown = Vec::new();
    for (&kind, &count) in &career.total.faults {
        let Some(&(id, _)) = career
            .matches
            .iter()
            .find(|(_, usage)| usage.faults.contains_key(&kind))
        else {
            continue;
        };
        shown.push(id);
        if let Some((record, seat)) = read(id)? {
            page.faults
                .extend(fault_case(site, (id, &record, seat), kind, count)?);
        }
    }
    let ladder = to
        .season
        .filter(|_| is_practice)
        .map(|it| &it.0.ladder.standings);
    let on_ladder = |name: &str| ladder?.iter().find(|it| it.name == name).map(|it| it.rank);
    page.losses = telling_losses(site, &standings, bot, &on_ladder);
    shown.splice(..0, page.losses.iter().map(|it| it.0));
    for id in shown
        .iter()
        .copied()
        .chain(career.matches.iter().map(|it| it.0))
        .take(SEARCHED)
    {
        if page.printed.is_none() {
            page.printed = read(id)?.and_then(|(record, seat)| printed(&record, seat));
        }
    }
    shown.sort_unstable();
    shown.dedup();
    let mut problems = Vec::new();
    for id in shown {
        let film = Film::of(site, id, &Setting::default(), Output::Of(seat_in(id)))?;
        page.films.push((id, film.packed));
        problems.extend(film.problem.map(|problem| (id, problem)));
    }
    Ok(Feedback {
        html: html(&page)?,
        problems,
    })
}

/// Nothing, where a record or the rules are at fault. That is reported with the match's replay.
fn unless_bad_input<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Input => Ok(None),
        other => other.map(Some),
    }
}

fn on_the_ladder(shown: &Shown<'_>, team: usize) -> Vec<String> {
    let lines = &shown.ladder.standings;
    let Some(at) = lines.iter().position(|line| line.team == team) else {
        return Vec::new();
    };
    let own = &lines[at];
    let mut why = vec![format!(
        "Teams are ranked by the rating of their current version. Yours is {}, from {} since round {} ({}). It allows for whom you met: near neighbours meet most.",
        table::signed(own.rating),
        text::count(own.record.played, "match"),
        own.since_round.max(shown.ladder.period_since),
        progress::record(&own.record),
    )];
    for (other, side) in [(at.wrapping_sub(1), "above"), (at + 1, "below")] {
        why.extend(lines.get(other).map(|it| {
            let is_close = (it.rating - own.rating).abs() < own.rating_high - own.rating;
            let close = if is_close {
                ", which is within your rating's margin"
            } else {
                ""
            };
            format!(
                "Next {side} you is {} at {}{close}.",
                text::printable(&it.name),
                table::signed(it.rating)
            )
        }));
    }
    why
}

fn fault_case(
    site: &Site<'_>,
    (id, record, seat): (MatchId, &Record, Seat),
    kind: FaultKind,
    count: u64,
) -> Result<Option<FaultCase>> {
    let own = record
        .turns
        .iter()
        .enumerate()
        .filter(|(_, turn)| turn.seat == seat);
    let mut faults = own.filter_map(|(index, turn)| Some((index, turn, turn.fault.as_deref()?)));
    let Some((index, turn, fault)) = faults.find(|it| it.2.kind == kind) else {
        return Ok(None);
    };
    let state = unless_bad_input(ask_rules(|| {
        record.in_play_after(site.game, index)?.position().state()
    }))?;
    let [message, stdout, stderr] =
        [&fault.message, &fault.stdout, &fault.stderr].map(|it| text::printable_lines(it));
    Ok(Some(FaultCase {
        fault: Fault {
            kind,
            message,
            stdout,
            stderr,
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

/// What the seat printed to stderr in its turns without a fault, and in which match.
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

/// Its losses to the lowest-ranked bots, since those point at a flaw and not at a stronger rival: one for each
/// rival first. Alone, those with the lowest scores.
fn telling_losses(
    site: &Site<'_>,
    standings: &Standings,
    bot: BotId,
    on_ladder: &dyn Fn(&str) -> Option<usize>,
) -> Vec<(MatchId, String)> {
    let plan = &site.run.plan;
    let rank = |bot: BotId| {
        on_ladder(plan.name(bot))
            .or_else(|| Some(standings.standings.iter().find(|it| it.bot == bot)?.rank))
    };
    let loss = |entry: &MatchResult<'_>| {
        let seats = &entry.record.filter(|_| entry.places().is_some())?.seats;
        let own = seats
            .iter()
            .find(|it| it.bot == bot)
            .filter(|own| own.place > 1)?;
        let winner = seats
            .iter()
            .filter(|it| it.place < own.place)
            .max_by_key(|it| rank(it.bot));
        let words = winner.map_or(
            format!("Lost with a score of {}", text::number(own.score)),
            |it| {
                let ranked = rank(it.bot)
                    .map(|rank| format!(", ranked {rank}"))
                    .unwrap_or_default();
                let [own, other] = [own.score, it.score].map(text::number);
                format!(
                    "Lost to {}{ranked}, by {own} to {other}",
                    text::printable(plan.name(it.bot))
                )
            },
        );
        Some((
            winner.map(|it| it.bot),
            own.score - winner.map_or(0.0, |it| it.score),
            entry.id,
            words,
        ))
    };
    let mut losses = Vec::from_iter(
        site.career(bot)
            .flat_map(|(.., series)| &series.matches)
            .filter_map(loss),
    );
    losses.sort_by(|a, b| {
        b.0.and_then(rank)
            .cmp(&a.0.and_then(rank))
            .then(a.1.total_cmp(&b.1))
    });
    let mut rivals = std::collections::HashSet::new();
    let (first, again): (Vec<_>, Vec<_>) = losses.into_iter().partition(|it| rivals.insert(it.0));
    first
        .into_iter()
        .chain(again)
        .take(LOSSES)
        .map(|(.., id, words)| (id, words))
        .collect()
}
