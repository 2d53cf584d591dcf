//! A field's equilibrium and cycles as text.

use super::{Cell, Style, Table};
use crate::text;
use crate::tournament::standings::{FieldAnalysis, NamedCycle};

pub fn render(field: &FieldAnalysis) -> String {
    let bots = &field.bots;
    let mut table = Table::default();
    table.column("Bot", bots, |bot| Cell::text(&bot.name));
    table.column("In the equilibrium", bots, |bot| {
        Cell::number(percent(bot.equilibrium))
    });
    table.column("Score against it", bots, |bot| {
        Cell::number(percent(bot.against_equilibrium))
    });
    table
        .column("Dominated by", bots, |bot| {
            Cell::text(bot.dominated_by.as_deref().unwrap_or_default())
        })
        .unless_blank();

    let meaning = "The equilibrium is the mixture of bots that no bot beats. \
                   Entering copies of a bot does not change anyone's score against it.";
    let cycles = match field.cycle_count {
        0 => "There is no rock-paper-scissors cycle.".into(),
        count => format!(
            "{}, the strongest first:{}",
            text::count(count, "rock-paper-scissors cycle"),
            field.cycles.iter().map(cycle_line).collect::<String>()
        ),
    };
    let unmet = match field.unmet_pairs {
        0 => "Every pair has met.".into(),
        count => format!(
            "{} never met. The equilibrium estimates those results from ratings; \
             cycles and dominance use real results only.",
            text::count(count, "pair")
        ),
    };
    [table.render(Style::Terminal), meaning.into(), cycles, unmet].join("\n\n")
}

fn cycle_line(cycle: &NamedCycle) -> String {
    let [a, b, c] = &cycle.bots;
    let [first, second, third] = cycle.scores.map(percent);
    format!("\n  {a} beats {b} ({first}), which beats {c} ({second}), which beats {a} ({third})")
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
