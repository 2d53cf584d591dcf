//! A match in the terminal: its turns and its result.

use super::{Cell, Style, Table};
use crate::record::{Fault, FaultKind, Head, Turn, Usage};
use crate::text::{self, number};
use crate::units::{Time, rough_millis, rough_size};

/// A turn's place in its match.
#[derive(Clone, Copy)]
pub struct Moment {
    pub number: usize,
    /// The tick that it belongs to, if several seats move at once.
    pub tick: Option<usize>,
    pub allowed: Time,
    /// Whether the seat has forfeited the match by the end of this turn.
    pub has_forfeited: bool,
}

impl std::fmt::Display for Moment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.tick {
            Some(tick) => write!(f, "Tick {tick}, turn {}", self.number),
            None => write!(f, "Turn {}", self.number),
        }
    }
}

/// The lines above a turn's picture: who moved, how long it took, and any fault.
pub fn turn(moment: Moment, turn: &Turn, name: &str) -> String {
    let played = text::clip(turn.played.text(), 200);
    let allowed = if turn.bank_ms.is_some() {
        rough_millis(moment.allowed.0.as_secs_f64() * 1e3)
    } else {
        moment.allowed.to_string()
    };
    let bank = turn
        .bank_ms
        .map(|ms| format!(", which leaves {} in its bank", rough_millis(ms)))
        .unwrap_or_default();
    let time = match turn.fault_kind() {
        Some(FaultKind::Timeout) => format!("stopped at its limit of {allowed}"),
        _ => format!("{} of {allowed}", rough_millis(turn.ms)),
    };
    let mut lines = vec![format!("{moment}: {name} ({}), {time}{bank}", turn.seat)];
    for reason in &turn.retries {
        lines.push(format!(
            "  played again, through no fault of the bot: {reason}"
        ));
    }
    if let Some(evidence) = &turn.evidence {
        lines.push(format!("  time: {evidence}"));
    }
    if let Some(warning) = turn.warning {
        lines.push(format!("  warning: {warning}"));
    }
    if let Some(printed) = stream("stderr", &turn.stderr) {
        lines.push(text::indent(&printed, 2));
    }
    if let Some(found) = &turn.fault {
        lines.push(text::indent(&fault(found), 2));
    }
    let fallback = match turn.fallback() {
        Some(_) => format!("fallback: {played}"),
        None => "no move is played".into(),
    };
    lines.push(match &turn.fault {
        Some(_) if moment.has_forfeited => format!("  it forfeits the match; {fallback}"),
        Some(_) => format!("  {fallback}"),
        None if turn.absent => format!("  it has forfeited; {fallback}"),
        None => format!("  move: {played}"),
    });
    lines.join("\n")
}

/// A fault, with what the bot printed.
pub fn fault(fault: &Fault) -> String {
    let message = text::printable(&fault.message);
    let mut lines = vec![format!("FAULT ({}): {message}", fault.kind)];
    lines.extend(stream("stack ", &fault.stack));
    lines.extend(stream("stdout", &fault.stdout));
    lines.extend(stream("stderr", &fault.stderr));
    lines.join("\n")
}

/// What a bot printed. Each line gets a prefix, so that it cannot be mistaken for Botbout's own
/// output.
pub fn stream(name: &str, printed: &str) -> Option<String> {
    let lines: Vec<String> = printed
        .trim_end()
        .lines()
        .map(|line| format!("{name} | {line}"))
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn fault_counts(usage: &Usage) -> String {
    let counts = usage.faults.iter();
    let mut items: Vec<String> = counts
        .map(|(kind, count)| format!("{count} {kind}"))
        .collect();
    if usage.forfeited {
        items.push("forfeited".into());
    }
    if items.is_empty() {
        "none".into()
    } else {
        text::list(items, 10)
    }
}

/// Who won, and each seat's figures.
pub fn result(head: &Head) -> String {
    let names = head.names();
    let places = &head.result.places;
    let best: Vec<usize> = (0..names.len()).filter(|&seat| places[seat] == 1).collect();
    let verdict = match best[..] {
        [] => format!("{} does not win", names[0]),
        [seat] => format!("{} (seat {seat}) wins", names[seat]),
        _ => format!(
            "A draw between {}",
            text::list_with_and(best.iter().map(|&seat| &names[seat]))
        ),
    };

    let seats = || head.players.iter().enumerate();
    let mut table = Table::default();
    table
        .column("Seat", seats(), |(seat, _)| Cell::number(seat))
        .column("Bot", &names, Cell::text)
        .column("Place", places, Cell::number);
    table
        .column("Score", &head.result.scores, |score| {
            Cell::number(number(score.0))
        })
        .column("Turns", seats(), |(_, player)| {
            Cell::number(player.usage.turns)
        });
    table.column("Slowest", seats(), |(_, player)| {
        Cell::number(rough_millis(player.usage.slowest_ms))
    });
    table
        .column("Memory", seats(), |(_, player)| {
            Cell::number(rough_size(player.peak_memory()))
        })
        .column("Faults", seats(), |(_, player)| {
            Cell::text(fault_counts(&player.usage))
        });

    let unofficial = match head.earlier.last() {
        Some(leg) => format!(
            " (unofficial: continued from turn {} of another match)",
            leg.until.saturating_add(1)
        ),
        None if head.unofficial => {
            " (unofficial: a rule or a limit was changed, or a person played)".into()
        }
        None => String::new(),
    };
    format!("{verdict}{unofficial}\n\n{}", table.render(Style::Terminal))
}
