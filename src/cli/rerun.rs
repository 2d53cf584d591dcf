//! `botbout rerun`: launches a record's bots again, and reports what differs.

use std::num::NonZeroU16;

use serde_json::json;

use super::conditions::parse_move_time;
use super::inputs::{self, RecordArg};
use super::options::Launching;
use super::output::{self, Exit};
use super::progress::ProgressDisplay;
use crate::error::Result;
use crate::games::Registry;
use crate::origin::RecordOrigin;
use crate::record::Record;
use crate::report::turns;
use crate::rerun::{Difference, Rerun, RerunTimeout, TurnAnswer, TurnTiming};
use crate::text;
use crate::units::{Time, rough_millis};

const TIMEOUTS_SHOWN: usize = 10;

/// Launch a record's bots again with the same seeds and limits, and compare their moves
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout rerun runs/cup/matches/stage-1/round-2/s1-r2-p3-m1-a1.json
  botbout rerun disputed.json --run runs/cup --turn 12 --times 20
  botbout rerun disputed.json --run runs/cup --turn 12 --move-time 5s")]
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
    /// Let a turn run for this long, as in 5s, or with `none` to its end, to find out how long a
    /// timed-out turn needed; the bot is still told the match's limit
    #[arg(long, value_name = "TIME", value_parser = parse_move_time)]
    move_time: Option<Time>,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: RerunArgs, registry: Registry) -> Result<Exit> {
    let (record, origin) = args.record.read_with_warning()?;
    let outcome = rerun(&args, &record, &origin, registry);
    args.record.conclude(&record, &origin, outcome)
}

fn rerun(
    args: &RerunArgs,
    record: &Record,
    origin: &RecordOrigin,
    registry: Registry,
) -> Result<Exit> {
    let only = args
        .turn
        .map(|number| inputs::turn_index(record, number))
        .transpose()?;
    let venue = args.launching.venue(registry)?;
    let venue = if record.head.warm {
        venue
    } else {
        venue.cold()
    };
    let rerun = Rerun::new(record, origin, &venue, args.move_time)?;
    let mut report = match only {
        Some(index) => {
            let times = args.times.map_or(1, |times| times.get().into());
            rerun_turn(&rerun, record, index, times)?
        }
        None => rerun_match(&rerun, record)?,
    };

    if args.json {
        report.json["identical"] = report.is_identical.into();
        report.json["notes"] = rerun.notes.clone().into();
        if args.record.run.is_some() {
            let mismatch = args.record.mismatch_with_run(record, origin)?;
            report.json["in_run"] = mismatch.is_none().into();
        }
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
    let found = rerun.compare_all(|| progress.advance(1))?;
    Ok(RerunReport {
        is_identical: found.differences.is_empty(),
        json: json!({
            "turns": record.turns.len(),
            "differences": found.differences,
            "timeouts": found.timeouts,
        }),
        text: describe_differences(record, &found.differences)
            + &describe_timeouts(&found.timeouts),
    })
}

fn describe(answer: &TurnAnswer) -> String {
    let mut what = match (&answer.fault, &answer.chosen) {
        (Some(fault), _) => turns::fault(fault),
        (None, chosen) => format!(
            "{} in {}",
            chosen.clone().unwrap_or_default(),
            rough_millis(answer.ms)
        ),
    };
    if answer.timing == TurnTiming::Late {
        what += ", which is over the limit";
    }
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
    if first.recorded.is_over_limit() || first.now.is_over_limit() {
        lines.push(format!(
            "No rerun can prove a timeout; \
             `--turn {} --times 10 --move-time 5s` shows how long this turn needs here.",
            first.turn
        ));
    } else {
        let causes = "A bot differs if it reads the clock, uses threads, \
                      or takes randomness from anything but BOTBOUT_SEED.";
        lines.push(causes.into());
    }
    lines.join("\n")
}

/// A time, and its share of the limit.
fn share_of_limit(ms: f64, limit_ms: f64) -> String {
    format!("{} ({:.0}%)", rough_millis(ms), 100.0 * ms / limit_ms)
}

/// The advice for turns that were stopped, the longest of them after `ms`.
fn how_to_let_finish(ms: f64) -> String {
    let seconds = (ms * 5.0 / 1e3).round().max(5.0);
    format!("add `--move-time {seconds}s` to let it finish")
}

/// Says how long each turn that timed out in the match needs here.
fn describe_timeouts(timeouts: &[RerunTimeout]) -> String {
    if timeouts.is_empty() {
        return String::new();
    }
    let count = text::count(timeouts.len(), "turn");
    let mut report = format!("\n\n{count} timed out in the match. Here:");
    for RerunTimeout {
        turn,
        limit_ms,
        now,
    } in timeouts.iter().take(TIMEOUTS_SHOWN)
    {
        let limit = rough_millis(*limit_ms);
        report += &match now.timing {
            TurnTiming::Stopped => format!(
                "\n  turn {turn} was stopped unfinished after {}, so the time that it needs is \
                 unknown; {}",
                rough_millis(now.ms),
                how_to_let_finish(now.ms)
            ),
            TurnTiming::Late | TurnTiming::InTime => format!(
                "\n  turn {turn} needed {}, against a limit of {limit}",
                share_of_limit(now.ms, *limit_ms)
            ),
        };
    }
    if timeouts.len() > TIMEOUTS_SHOWN {
        report += "\n  and more, which --json lists";
    }
    report
}

/// Describes the times of one turn's launches. Those that were stopped say nothing about how long
/// the turn needs, so they stay out of the figures.
fn describe_times(limit: Time, answers: &[TurnAnswer]) -> Vec<String> {
    let limit_ms = limit.0.as_secs_f64() * 1e3;
    let mut answers = Vec::from_iter(answers);
    answers.sort_by(|a, b| a.ms.total_cmp(&b.ms));
    let (stopped, finished): (Vec<&TurnAnswer>, Vec<&TurnAnswer>) = answers
        .iter()
        .partition(|answer| answer.timing == TurnTiming::Stopped);

    let mut lines = Vec::new();
    let time_of = |answer: &TurnAnswer| share_of_limit(answer.ms, limit_ms);
    match finished[..] {
        [] => {}
        [only] => lines.push(format!("  needed:   {}", time_of(only))),
        [fastest, .., slowest] => lines.push(format!(
            "  needed:   fastest {}, median {}, slowest {}; {} over the limit",
            time_of(fastest),
            time_of(finished[finished.len() / 2]),
            time_of(slowest),
            finished
                .iter()
                .filter(|answer| answer.is_over_limit())
                .count()
        )),
    }
    if let Some(longest) = stopped.last() {
        lines.push(format!(
            "  stopped:  {} of {}, unfinished after {}, so the time needed is unknown; {}",
            stopped.len(),
            answers.len(),
            rough_millis(stopped[0].ms),
            how_to_let_finish(longest.ms)
        ));
    }
    if let Some(evidence) = answers.last().and_then(|slowest| slowest.evidence) {
        lines.push(format!("  slowest:  {evidence}"));
    }
    lines
}

/// Describes the times and the answers of one turn that was launched repeatedly.
fn describe_repeats(record: &Record, index: usize, limit: Time, answers: &[TurnAnswer]) -> String {
    let turn = &record.turns[index];
    let recorded = TurnAnswer::of(turn);
    let mut lines = vec![
        format!(
            "Turn {} of {}, launched {} under a limit of {limit}",
            index + 1,
            record.head.names()[turn.seat.0],
            text::count(answers.len(), "time")
        ),
        format!("  recorded: {}", describe(&recorded)),
    ];
    lines.extend(describe_times(limit, answers));

    let differing = Vec::from_iter(answers.iter().filter(|it| !it.is_identical(&recorded)));
    lines.push(match differing.first() {
        None if recorded.is_over_limit() => {
            "identical: each went over the limit, as in the match".into()
        }
        None => "identical: each gave the recorded answer".into(),
        Some(first) => format!(
            "{} of them differ from the record, the first with\n  now:      {}",
            differing.len(),
            describe(first)
        ),
    });
    lines.join("\n")
}
