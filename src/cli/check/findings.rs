//! Formats the findings of a bot check, as a checklist or as JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::{SavedFault, profile};
use crate::check::{BotFindings, ChecklistItem, TimedTurn};
use crate::limits::LaunchPer;
use crate::practice::{NamedBot, Practice};
use crate::report::{Cell, Style, Table, turns};
use crate::text;
use crate::units::{Size, Time, rough_millis, rough_size};

/// How many groups of faults are shown and saved.
pub const GROUPS_SHOWN: usize = 10;

pub fn render(
    found: &BotFindings,
    saved: &[SavedFault],
    practice: &Practice,
    bot: &NamedBot,
) -> String {
    let limits = &practice.pool.limits;
    let level = practice.pool.runner.launcher.level();
    let unofficial = if practice.is_unofficial {
        " (unofficial)"
    } else {
        ""
    };
    let launch = if limits.launch == Some(LaunchPer::Match) {
        ", one launch for each match"
    } else {
        ""
    };
    let mut lines = vec![format!(
        "{} at {}: {}{unofficial}, {} of memory, the {level} sandbox{launch}\n",
        bot.name,
        practice.loaded.setup.game,
        limits.time_control().replace("a turn", "a move"),
        limits.memory
    )];
    lines.push(format!("ok    it starts: {}", bot.bot.describe()));
    lines.extend(found.checklist.iter().map(checklist_line));
    for warning in &found.warnings {
        lines.push(format!("note  {warning}"));
    }
    if found.stopped_early {
        lines.push("note  the check stopped early, because of the timeouts".into());
    }

    let mut scores = Table::default();
    scores
        .column("Against", &found.scores, |score| {
            Cell::text(&score.opponent)
        })
        .column("Won", &found.scores, |score| Cell::number(score.wins));
    scores
        .column("Drawn", &found.scores, |score| Cell::number(score.draws))
        .column("Lost", &found.scores, |score| Cell::number(score.losses));
    lines.push(format!("\n{}\n", scores.render(Style::Terminal)));

    lines.push(times(found));
    lines.push(format!(
        "Peak memory:  {} of {}",
        rough_size(Size(found.peak_memory)),
        limits.memory
    ));
    if let Some(measured) = &found.profile {
        lines.push(format!("\n{}", profile::render(measured)));
    }

    for (group, saved) in found.faults.iter().zip(saved) {
        lines.push(format!(
            "\n{} like this, the first {}:",
            text::count(group.count, "fault"),
            group.first_at
        ));
        lines.push(text::indent(
            &format!(
                "{}\nstate:     {}\nreproduce: {}\ndebug:     {}",
                turns::fault(&group.fault),
                saved.state.display(),
                saved.reproduce,
                saved.debug
            ),
            2,
        ));
    }
    lines.push(format!("\n{}", verdict(found)));
    lines.join("\n")
}

fn verdict(found: &BotFindings) -> String {
    let turns = text::count(found.turns, "turn");
    let faults = text::count(found.fault_count(), "fault");
    match found.forfeits {
        _ if found.faults.is_empty() => format!("No fault in {turns}."),
        0 => format!("{faults} in {turns}. In a tournament each would cost the bot its move."),
        forfeits => format!(
            "{faults} in {turns}, so the bot forfeited {}.",
            text::count(forfeits, "match")
        ),
    }
}

fn checklist_line(item: &ChecklistItem) -> String {
    let what = &item.what;
    match (item.turns, item.faults) {
        (0, _) => format!("-     {what}: not reached"),
        (1, 0) => format!("ok    {what}"),
        (1, _) => format!("FAIL  {what}"),
        (turns, 0) => format!("ok    {what}: {turns} turns"),
        (turns, faults) => format!(
            "FAIL  {what}: {} in {turns} turns",
            text::count(faults, "fault")
        ),
    }
}

/// The slowest turn, and the one that came closest to its own limit. Those differ if some turns are
/// allowed more time than others.
fn times(found: &BotFindings) -> String {
    let of_limit = |ms: f64, limit_ms: f64| {
        let limit = Time(Duration::from_millis(limit_ms.round() as u64));
        format!("{} of {limit}", rough_millis(ms))
    };
    let TimedTurn { ms, limit_ms, at } = &found.closest;
    let margin = match limit_ms - ms {
        ..0.0 => "no margin".into(),
        spare if spare < limit_ms / 3.0 => format!(
            "a margin of only {}, which a slower machine could use up",
            rough_millis(spare)
        ),
        spare => format!("a margin of {}", rough_millis(spare)),
    };
    let closest = format!("{}, {margin} ({at})", of_limit(*ms, *limit_ms));
    if *ms >= found.slowest_ms {
        return format!("Slowest turn: {closest}");
    }
    format!(
        "Closest call: {closest}\nSlowest turn: {} ({})",
        of_limit(found.slowest_ms, found.slowest_limit_ms),
        found.slowest_at
    )
}

pub fn json(found: &BotFindings, saved: &[SavedFault], practice: &Practice) -> Value {
    let mut result = json!(found);
    for (index, saved) in saved.iter().enumerate() {
        let group = &mut result["faults"][index];
        group["state"] = json!(saved.state.to_string_lossy());
        group["reproduce"] = json!(saved.reproduce);
        group["debug"] = json!(saved.debug);
    }
    result["ok"] = found.faults.is_empty().into();
    result["unofficial"] = practice.is_unofficial.into();
    result["limits"] = json!(practice.pool.limits);
    result
}
