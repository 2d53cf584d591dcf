//! A field's equilibrium and cycles as text.

use super::{Cell, Style, Table};
use crate::text;
use crate::tournament::standings::{FieldAnalysis, NamedCycle};

pub fn render(field: &FieldAnalysis) -> String {
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let mut table = Table::default();
    table
        .column("Bot", &field.bots, |bot| Cell::text(&bot.name))
        .column("In the equilibrium", &field.bots, |bot| {
            Cell::number(percent(bot.equilibrium))
        });
    table.column("Score against it", &field.bots, |bot| {
        Cell::number(percent(bot.against_equilibrium))
    });
    table
        .column("Dominated by", &field.bots, |bot| {
            Cell::text(bot.dominated_by.as_deref().unwrap_or_default())
        })
        .unless_blank();
    let cycle = |NamedCycle {
                     bots: [a, b, c],
                     scores,
                 }: &NamedCycle| {
        let [first, second, third] = scores.map(percent);
        format!(
            "\n  {a} beats {b} ({first}), which beats {c} ({second}), which beats {a} ({third})"
        )
    };
    let cycles = match field.cycle_count {
        0 => "There is no rock-paper-scissors cycle.".into(),
        count => format!(
            "{}, the strongest first:{}",
            text::count(count, "rock-paper-scissors cycle"),
            field.cycles.iter().map(cycle).collect::<String>()
        ),
    };
    let unmet = match field.unmet_pairs {
        0 => "Every pair has met.".into(),
        count => format!(
            "{} never met. The equilibrium estimates those results from ratings; cycles and dominance use real results only.",
            text::count(count, "pair")
        ),
    };
    let meaning = "The equilibrium is the mixture of bots that no bot beats. Entering copies of a bot moves nobody's score against it.";
    [table.render(Style::Terminal), meaning.into(), cycles, unmet].join("\n\n")
}
