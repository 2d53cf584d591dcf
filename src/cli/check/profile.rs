//! Formats a bot's profile.

use crate::debug::profile::{BotProfile, FunctionCost};
use crate::report::{Cell, Style, Table};
use crate::text;
use crate::units::rough_millis;

const FUNCTIONS_SHOWN: usize = 12;

pub fn render(profile: &BotProfile) -> String {
    if profile.functions.is_empty() {
        return "There is no profile: the bot was killed in each turn, or had none. \
                `botbout debug --with cprofile` profiles a turn with no limits."
            .into();
    }
    let shown = &profile.functions[..profile.functions.len().min(FUNCTIONS_SHOWN)];
    let share = |ms: f64| Cell::number(format!("{:.0}%", 100.0 * ms / profile.total_ms));
    let mut table = Table::default();
    table
        .column("Total", shown, |cost| share(cost.total_ms))
        .column("Self", shown, |cost| share(cost.self_ms))
        .column("Calls", shown, |cost| Cell::number(cost.calls))
        .column("Function", shown, |cost| Cell::text(describe(cost)));
    format!(
        "Profile of the match with the slowest turn: {} in {} under cProfile, which slows each \
         call\n\n{}\n\nTotal includes what a function calls, and Self does not.",
        rough_millis(profile.total_ms),
        text::count(profile.turns, "turn"),
        table.render(Style::Terminal)
    )
}

fn describe(cost: &FunctionCost) -> String {
    let FunctionCost {
        name, file, line, ..
    } = cost;
    let description = match name.as_str() {
        "<module>" if cost.is_own => format!("the top level of {file}"),
        "_find_and_load" => "imports".into(),
        _ if cost.is_own => format!("{name}() at {file}:{line}"),
        _ if *line == 0 => name.clone(),
        _ => format!("{name}() from {file}"),
    };
    text::printable(&text::clip(&description, 100))
}
