//! What `check` found, as a checklist for a student.

use std::time::Duration;

use super::Saved;
use crate::check::BotFindings;
use crate::limits::LaunchPer;
use crate::practice::{NamedBot, Practice};
use crate::report::{Cell, Style, Table, turns};
use crate::text;
use crate::units::{Size, Time, rough_millis, rough_size};

pub const GROUPS_SHOWN: usize = 10;

pub fn render(
    found: &BotFindings,
    saved: &[Saved],
    practice: &Practice,
    bot: &NamedBot,
    unofficial: bool,
) -> String {
    let limits = &practice.pool.limits;
    let level = practice.pool.runner.launcher.level();
    let unofficial = if unofficial { " (unofficial)" } else { "" };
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
    lines.extend(
        found
            .checklist
            .iter()
            .map(|item| match (item.turns, item.faults) {
                (0, _) => format!("-     {}: not reached", item.what),
                (1, 0) => format!("ok    {}", item.what),
                (1, _) => format!("FAIL  {}", item.what),
                (turns, 0) => format!("ok    {}: {turns} turns", item.what),
                (turns, faults) => format!(
                    "FAIL  {}: {} in {turns} turns",
                    item.what,
                    text::count(faults, "fault")
                ),
            }),
    );
    lines.extend(
        found
            .warnings
            .iter()
            .map(|warning| format!("note  {warning}")),
    );
    lines.extend(
        found
            .stopped_early
            .then(|| "note  the check stopped early, because of the time-outs".into()),
    );

    let mut scores = Table::default();
    scores
        .column("Against", &found.scores, |it| Cell::text(&it.opponent))
        .column("Won", &found.scores, |it| Cell::number(it.wins));
    scores
        .column("Drawn", &found.scores, |it| Cell::number(it.draws))
        .column("Lost", &found.scores, |it| Cell::number(it.losses));
    lines.push(format!("\n{}\n", scores.render(Style::Terminal)));

    let limit_ms = found.slowest_limit_ms;
    let margin = match limit_ms - found.slowest_ms {
        ..0.0 => "no margin".into(),
        spare if spare < limit_ms / 3.0 => {
            format!(
                "a margin of only {}, which a slower machine could use up",
                rough_millis(spare)
            )
        }
        spare => format!("a margin of {}", rough_millis(spare)),
    };
    lines.push(format!(
        "Slowest turn: {} of {}, {margin} ({})",
        rough_millis(found.slowest_ms),
        Time(Duration::from_millis(limit_ms.round() as u64)),
        found.slowest_at
    ));
    lines.push(format!(
        "Peak memory:  {} of {}",
        rough_size(Size(found.peak_memory)),
        limits.memory
    ));
    for (group, saved) in found.faults.iter().zip(saved) {
        lines.push(format!(
            "\n{} like this, the first {}:",
            text::count(group.count, "fault"),
            group.first_at
        ));
        lines.push(text::indent(
            &format!(
                "{}\nstate:     {}\nreproduce: {}",
                turns::fault(&group.fault),
                saved.state.display(),
                saved.reproduce
            ),
            2,
        ));
    }
    lines.push(match found.faults.iter().map(|group| group.count).sum() {
        0 => format!("\nNo fault in {} turns.", found.turns),
        faults => format!(
            "\n{} in {} turns. In a tournament each would be replaced by a random move.",
            text::count(faults, "fault"),
            found.turns
        ),
    });
    lines.join("\n")
}
