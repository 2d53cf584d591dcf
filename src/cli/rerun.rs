//! `botbout rerun`: launches a record's bots again, and reports what differs.

use std::num::NonZeroU16;

use serde_json::json;

use super::inputs::{self, RecordArg};
use super::options::Launching;
use super::output::{self, Exit};
use super::progress::ProgressDisplay;
use crate::error::Result;
use crate::games::Registry;
use crate::record::{FaultKind, Record};
use crate::report::turns;
use crate::rerun::{Difference, Rerun, TurnAnswer};
use crate::text;
use crate::units::{Time, rough_millis};

/// Launch a record's bots again with the same seeds and limits, and compare their moves
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout rerun runs/cup/matches/stage-1/round-2/s1-r2-p3-m1-a1.json
  botbout rerun disputed.json --run runs/cup --turn 12 --times 20")]
pub struct RerunArgs {
    #[command(flatten)]
    record: RecordArg,
    /// Launch only this turn, counted from 1; a bot that keeps state is first given its earlier
    /// turns
    #[arg(long, value_name = "N")]
    turn: Option<usize>,
    /// Launch that turn this many times, and show the spread of its times
    #[arg(long, value_name = "K", requires = "turn")]
    times: Option<NonZeroU16>,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: RerunArgs, registry: Registry) -> Result<Exit> {
    let (record, origin) = args.record.read_with_warning()?;
    let only = args
        .turn
        .map(|number| inputs::turn_index(&record, number))
        .transpose()?;
    let venue = args.launching.venue(registry)?;
    let venue = if record.head.warm {
        venue
    } else {
        venue.cold()
    };
    let rerun = Rerun::new(&record, &origin, &venue)?;
    let mut report = match only {
        Some(index) => {
            let times = args.times.map_or(1, |times| times.get().into());
            rerun_turn(&rerun, &record, index, times)?
        }
        None => rerun_match(&rerun, &record)?,
    };

    if args.json {
        report.json["identical"] = report.is_identical.into();
        report.json["notes"] = rerun.notes.clone().into();
        output::json(&report.json)?;
    } else {
        let notes: String = rerun
            .notes
            .iter()
            .map(|note| format!("\n  {}", text::printable(note)))
            .collect();
        let conditions = if notes.is_empty() {
            "The machine, its runtimes and the sandbox are as recorded.".into()
        } else {
            format!("What differs here:{notes}")
        };
        output::say(format!("{}\n\n{conditions}", report.text))?;
    }
    Ok(Exit::problem_if(!report.is_identical))
}

struct RerunReport {
    is_identical: bool,
    json: serde_json::Value,
    text: String,
}

fn rerun_turn(
    rerun: &Rerun<'_>,
    record: &Record,
    index: usize,
    times: usize,
) -> Result<RerunReport> {
    let recorded = TurnAnswer::of(&record.turns[index]);
    let (limit, answers) = rerun.repeat_turn(index, times)?;
    Ok(RerunReport {
        is_identical: answers.iter().all(|answer| answer.is_identical(&recorded)),
        json: json!({
            "turn": index + 1,
            "limit_ms": limit.0.as_millis() as u64,
            "recorded": recorded,
            "answers": answers,
        }),
        text: describe_repeats(record, index, limit, &answers),
    })
}

fn rerun_match(rerun: &Rerun<'_>, record: &Record) -> Result<RerunReport> {
    let progress = ProgressDisplay::new("turns");
    progress.set_total(record.turns.len());
    let differences = rerun.compare_all(|| progress.advance(1))?;
    Ok(RerunReport {
        is_identical: differences.is_empty(),
        json: json!({"turns": record.turns.len(), "differences": differences}),
        text: describe_differences(record, &differences),
    })
}

fn describe(answer: &TurnAnswer) -> String {
    let what = match (&answer.fault, &answer.chosen) {
        (Some(fault), _) => turns::fault(fault),
        (None, chosen) => format!(
            "{} in {}",
            chosen.clone().unwrap_or_default(),
            rough_millis(answer.ms)
        ),
    };
    let evidence = answer
        .evidence
        .map(|evidence| format!("\ntime: {evidence}"))
        .unwrap_or_default();
    text::indent(&(what + &evidence), 12).trim_start().into()
}

fn describe_differences(record: &Record, differences: &[Difference]) -> String {
    let Some((first, later)) = differences.split_first() else {
        let faults = (1..).zip(&record.turns).filter_map(|(number, turn)| {
            Some(format!(
                "\n  turn {number}, {}, as recorded: {}",
                turn.fault.as_ref()?.kind,
                turn.evidence.as_ref()?
            ))
        });
        return format!(
            "identical: all {} gave the recorded moves and faults{}",
            text::count(record.turns.len(), "turn"),
            faults.take(10).collect::<String>()
        );
    };
    let mut lines = vec![
        format!(
            "Turn {} is the first that differs: {} in seat {}",
            first.turn,
            text::printable(&first.bot),
            first.seat
        ),
        format!("  state:    {}", first.state.clone().unwrap_or_default()),
        format!("  recorded: {}", describe(&first.recorded)),
        format!("  now:      {}", describe(&first.now)),
        format!(
            "Given the recorded states from there on, {} of the {} later turns differ",
            later.len(),
            record.turns.len() - first.turn
        ),
    ];
    for (seat, name) in record.head.names().iter().enumerate() {
        let turns_of_seat: Vec<String> = later
            .iter()
            .filter(|difference| difference.seat == seat)
            .map(|difference| difference.turn.to_string())
            .collect();
        if !turns_of_seat.is_empty() {
            lines.push(format!(
                "  {name} in seat {seat}: {}",
                text::list(&turns_of_seat, 20)
            ));
        }
    }
    let timed_out = |answer: &TurnAnswer| {
        answer
            .fault
            .as_ref()
            .is_some_and(|fault| fault.kind == FaultKind::Timeout)
    };
    if timed_out(&first.recorded) || timed_out(&first.now) {
        lines.push(format!(
            "No rerun can prove a timeout; \
             `--turn {} --times 10` shows how near the limit this turn is.",
            first.turn
        ));
    } else {
        let causes = "A bot differs if it reads the clock, uses threads, \
                      or takes randomness from anything but BOTBOUT_SEED.";
        lines.push(causes.into());
    }
    lines.join("\n")
}

/// Describes the times and the answers of one turn that was launched repeatedly.
fn describe_repeats(record: &Record, index: usize, limit: Time, answers: &[TurnAnswer]) -> String {
    let turn = &record.turns[index];
    let recorded = TurnAnswer::of(turn);
    let mut times: Vec<f64> = answers.iter().map(|answer| answer.ms).collect();
    times.sort_by(f64::total_cmp);
    let limit_ms = limit.0.as_secs_f64() * 1e3;
    let [fastest, median, slowest] = [0, times.len() / 2, times.len() - 1].map(|at| {
        format!(
            "{} ({:.0}%)",
            rough_millis(times[at]),
            100.0 * times[at] / limit_ms
        )
    });
    let differing: Vec<&TurnAnswer> = answers
        .iter()
        .filter(|answer| !answer.is_identical(&recorded))
        .collect();
    let verdict = match differing.first() {
        None => "identical: each gave the recorded answer".into(),
        Some(first) => format!(
            "{} of them differ from the record, the first with\n  now:      {}",
            differing.len(),
            describe(first)
        ),
    };
    let slowest_evidence = answers
        .iter()
        .max_by(|a, b| a.ms.total_cmp(&b.ms))
        .and_then(|answer| answer.evidence);
    let slowest_evidence = slowest_evidence
        .map(|evidence| format!("\n  slowest:  {evidence}"))
        .unwrap_or_default();
    let over = times.iter().filter(|&&ms| ms > limit_ms).count();
    format!(
        "Turn {} of {}, launched {} under a limit of {limit}\n  \
         recorded: {}\n  \
         times:    fastest {fastest}, median {median}, slowest {slowest}; \
         {over} over the limit{slowest_evidence}\n\
         {verdict}",
        index + 1,
        record.head.names()[turn.seat.0],
        text::count(answers.len(), "time"),
        describe(&recorded),
    )
}
