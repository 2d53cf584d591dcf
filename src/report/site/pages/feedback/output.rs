//! What a team's own bot did wrong and printed, from the records of its matches.

use crate::error::{ErrorKind, Result};
use crate::games::{Seat, ask_rules};
use crate::limits::Limits;
use crate::record::{Fault, FaultKind, ForfeitCause, Record};
use crate::referee::SeatInputs;
use crate::report::site::film::{self, ShownOutput};
use crate::report::site::pages::bot::BotUsage;
use crate::report::site::{RunSite, embedded_inputs};
use crate::text;
use crate::tournament::{BotId, MatchId};

/// How many of a bot's records are searched for one in which it printed to stderr.
const RECORDS_SEARCHED: usize = 20;
const LONGEST_STATE: usize = 200_000;

/// The first fault of a kind.
pub struct FaultCase {
    pub fault: Fault,
    pub meaning: &'static str,
    pub count: u64,
    pub id: MatchId,
    pub turn: usize,
    pub evidence: Option<String>,
    /// None if the match does not replay that far.
    pub state: Option<String>,
    /// Whether the page holds the turn for `botbout debug`.
    pub can_be_debugged: bool,
}

/// A record in which only one seat's output is left unmasked.
pub struct OwnRecord {
    id: MatchId,
    record: Record,
    seat: Seat,
}

impl OwnRecord {
    /// `None` if the record is damaged.
    pub fn read(site: &RunSite<'_>, bot: BotId, id: MatchId) -> Result<Option<Self>> {
        let seat = seat_of(site, bot, id);
        let record = unless_bad_input(site.record(id, ShownOutput::Of(seat)))?;
        Ok(record.map(|record| Self { id, record, seat }))
    }
}

pub fn seat_of(site: &RunSite<'_>, bot: BotId, id: MatchId) -> Seat {
    let seats = &site.ledger.facts.records[&id].seats;
    let seat = seats.iter().position(|seated| seated.bot == bot);
    Seat(seat.unwrap_or_default())
}

/// What the bot printed in the first of these matches in which it printed anything.
pub fn first_printed(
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

/// What the bot was sent in match `id`, unless the match does not replay.
pub fn own_inputs(site: &RunSite<'_>, bot: BotId, id: MatchId) -> Result<Option<SeatInputs>> {
    let Some(OwnRecord { record, seat, .. }) = OwnRecord::read(site, bot, id)? else {
        return Ok(None);
    };
    let game = site.game_of(&record);
    let turns = record.turns.len();
    unless_bad_input(ask_rules(|| {
        SeatInputs::of_record(&record, game, seat, turns, embedded_inputs::MOST_BYTES)
    }))
}

pub fn fault_case(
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
        can_be_debugged: false,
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

/// A sentence for each cause of the bot's forfeits.
pub fn forfeits(used: &BotUsage<'_>, limits: &Limits) -> Vec<String> {
    let sentence = |cause: ForfeitCause| {
        let causes = used
            .matches
            .iter()
            .map(|(_, usage)| usage.forfeit_cause(limits));
        let count = causes.filter(|&it| it == Some(cause)).count();
        let matches = text::count(count, "match");
        (count > 0).then(|| format!("It forfeited {matches} {}.", cause.words()))
    };
    let causes = [ForfeitCause::TooManyFaults, ForfeitCause::Rules];
    causes.into_iter().filter_map(sentence).collect()
}
