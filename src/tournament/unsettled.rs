//! Matches that were set aside because the rules failed, and the rulings that would settle them.

use std::collections::HashSet;

use super::MatchId;
use super::ledger::Ledger;
use super::run::{Run, SetAside};
use super::stage::MatchStatus;
use crate::error::{Error, Result};
use crate::text;

/// The target that names all set-aside matches in a ruling.
pub const ALL_SET_ASIDE: &str = "set-aside";
/// How many matches are listed briefly after the first, which is shown in full.
const MAX_LISTED: usize = 10;

/// The matches that are set aside, and have neither a record nor a ruling yet.
pub fn unsettled(run: &Run, ledger: &Ledger<'_>) -> Result<Vec<SetAside>> {
    let mut notes = run.set_aside_notes()?;
    if !notes.is_empty() {
        let pending = ledger
            .matches()
            .filter(|entry| entry.status == MatchStatus::Pending);
        let pending: HashSet<_> = pending.map(|entry| entry.id).collect();
        notes.retain(|note| pending.contains(&note.id));
        notes.sort_by_key(|note| note.id);
    }
    Ok(notes)
}

/// The ids of the [`unsettled`] matches.
pub fn unsettled_ids(run: &Run, ledger: &Ledger<'_>) -> Result<HashSet<MatchId>> {
    Ok(unsettled(run, ledger)?.iter().map(|note| note.id).collect())
}

/// Describes what happened in each of `matches`.
pub fn describe(matches: &[SetAside]) -> String {
    let mut sorted = Vec::from_iter(matches);
    sorted.sort_by_key(|note| note.id);
    let mut lines = vec![format!(
        "the game's rules failed in {}, which Botbout set aside:",
        text::count(matches.len(), "match")
    )];
    for (index, note) in sorted.iter().enumerate().take(1 + MAX_LISTED) {
        let first_line = || text::clip(note.problem.lines().next().unwrap_or_default(), 300);
        let problem = if index == 0 {
            note.problem.clone()
        } else {
            first_line()
        };
        let line = format!("{} ({}): {problem}", note.id, note.bots.join(" v "));
        lines.push(text::indent(&line, 2));
    }
    if matches.len() > 1 + MAX_LISTED {
        lines.push(format!(
            "  and {} more, in the run's set-aside/",
            matches.len() - 1 - MAX_LISTED
        ));
    }
    lines.join("\n")
}

/// Fails if any match is set aside, and names the rulings that would settle the first.
pub fn require_none(run: &Run, matches: &[SetAside]) -> Result<()> {
    let Some(first) = matches.iter().min_by_key(|note| note.id) else {
        return Ok(());
    };
    let folder = text::shell_word(&run.folder);
    let command = |ruling: &String| {
        format!("\n  botbout ruling {folder} {ruling} --reason 'the rules failed'")
    };
    let commands: String = rulings_for(run, first, matches.len())
        .iter()
        .map(command)
        .collect();
    Err(Error::input(describe(matches)).remedy(format!(
        "this is no bot's fault. Later rounds and stages wait until each match has a ruling, \
         such as one of these:{commands}\nhelp: `ruling replay` tries a match with a new seed, \
         and `ruling replace` with a corrected bot. Fixed rules need a new run"
    )))
}

/// The arguments of each `botbout ruling` after which `note`'s match is no longer due.
fn rulings_for(run: &Run, note: &SetAside, set_aside: usize) -> Vec<String> {
    let is_bracket = run.plan.settings.stages[note.id.stage as usize - 1].has_bracket();
    let sole_mover = match &note.last_movers[..] {
        [bot] => Some(bot),
        _ => None,
    };
    let mut rulings = Vec::new();
    // A series in a bracket needs a winner, so voiding a match there only makes another one due.
    if !is_bracket {
        rulings.push(format!("void {}", note.id));
        if set_aside > 1 {
            rulings.push(format!("void {ALL_SET_ASIDE}"));
        }
    }
    if is_bracket || note.bots.len() == 2 {
        let winners = note.bots.iter().filter(|bot| Some(*bot) != sole_mover);
        rulings.extend(winners.map(|bot| format!("award {} {}", note.id, text::shell_word(bot))));
    }
    // At a larger table a disqualified bot still plays, because the others need the match.
    if note.bots.len() <= 2
        && let Some(bot) = sole_mover
    {
        rulings.push(format!("disqualify {}", text::shell_word(bot)));
    }
    rulings
}
