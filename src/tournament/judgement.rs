//! Makes rulings: checks the judge's request against the run, and appends it.

use std::collections::BTreeSet;
use std::path::Path;

use super::digest::Stored;
use super::enrol::{folder_name, import_entry};
use super::ledger::Ledger;
use super::plan::FrozenEntry;
use super::ruling::{Ruling, RulingAction};
use super::run::{Facts, Lock, Run};
use super::stage::{MatchResult, MatchStatus, NextDraw};
use super::standings::stages_through;
use super::unsettled::{ALL_SET_ASIDE, unsettled_ids};
use super::{MAX_BOTS, MatchId};
use crate::bot::{Bot, BotSource, Entry, Files, Intake, Kit, Quota};
use crate::error::{Error, Result};
use crate::games::MAX_SEATS;
use crate::referee::{Admission, Venue, now};
use crate::text;

/// The matches that `target` names. It may be a record's path, a match id, the start of an id such
/// as a series id, or [`ALL_SET_ASIDE`].
fn find_matches<'l, 'a>(
    ledger: &'l Ledger<'a>,
    run: &Run,
    target: &str,
) -> Result<Vec<&'l MatchResult<'a>>> {
    if target == ALL_SET_ASIDE {
        let ids = unsettled_ids(run, ledger)?;
        if ids.is_empty() {
            return Err(Error::input("no match of this run is set aside")
                .remedy("name a match or a series"));
        }
        return Ok(ledger
            .matches()
            .filter(|entry| ids.contains(&entry.id))
            .collect());
    }

    let prefix = Path::new(target)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let prefix = prefix.trim_end_matches(".json");
    let found: Vec<_> = ledger
        .matches()
        .filter(|entry| entry.id.is_within(prefix))
        .collect();
    if !found.is_empty() {
        return Ok(found);
    }

    let current_attempt = |id: MatchId| {
        let is_same_match = |other: MatchId| {
            MatchId {
                attempt: id.attempt,
                ..other
            } == id
        };
        ledger.matches().find(|entry| is_same_match(entry.id))
    };
    if let Some(current) = prefix.parse().ok().and_then(current_attempt) {
        let cause = format!("{prefix} is not the attempt that counts");
        return Err(Error::input(cause).remedy(format!("rule on {}", current.id)));
    }
    let cause = format!("no match `{}` counts in this run", text::clip(target, 80));
    let remedy = "name a record's file, a match such as s1-r2-p3-m1, or a series such as \
                  s1-r2-p3; `standings --explain BOT` lists a bot's matches";
    Err(Error::input(cause).remedy(remedy))
}

fn ids(matches: &[&MatchResult<'_>]) -> Vec<MatchId> {
    matches.iter().map(|entry| entry.id).collect()
}

pub fn void(ledger: &Ledger<'_>, run: &Run, target: &str) -> Result<RulingAction> {
    Ok(RulingAction::Void {
        matches: ids(&find_matches(ledger, run, target)?),
    })
}

pub fn replay(ledger: &Ledger<'_>, run: &Run, target: &str) -> Result<RulingAction> {
    let mut found = find_matches(ledger, run, target)?;
    let set_aside = unsettled_ids(run, ledger)?;
    found.retain(|entry| entry.status != MatchStatus::Pending || set_aside.contains(&entry.id));
    if found.is_empty() {
        return Err(Error::input(format!("{target} has not been played yet"))
            .remedy("`botbout run` plays it"));
    }

    // A replay gets a new seed, which the rest of a duplicate set has to share.
    let set_of = |entry: &MatchResult<'_>| {
        let stage = ledger.plan.stage(entry.id.stage)?;
        let index = stage.set_index(entry.id, entry.seats.len());
        Some((entry.id.series_id(), index))
    };
    let sets = BTreeSet::from_iter(found.into_iter().map(set_of));
    let in_sets = ledger
        .matches()
        .filter(|entry| sets.contains(&set_of(entry)));
    Ok(RulingAction::Replay {
        matches: in_sets.map(|entry| entry.id).collect(),
    })
}

pub fn award(ledger: &Ledger<'_>, run: &Run, target: &str, winner: &str) -> Result<RulingAction> {
    let found = find_matches(ledger, run, target)?;
    let winner = ledger.plan.find_bot(winner)?;
    let name = ledger.plan.name(winner);
    if let Some(other) = found.iter().find(|entry| !entry.seats.contains(&winner)) {
        let seated = text::list(
            other.seats.iter().map(|&bot| ledger.plan.name(bot)),
            MAX_SEATS,
        );
        return Err(
            Error::input(format!("{name} does not play in {}", other.id))
                .remedy(format!("choose from {seated}")),
        );
    }
    Ok(RulingAction::Award {
        matches: ids(&found),
        winner: name.into(),
    })
}

pub fn disqualify(ledger: &Ledger<'_>, bot: &str) -> Result<RulingAction> {
    let bot = ledger.plan.find_bot(bot)?;
    match ledger.rulings.disqualification(bot) {
        Some(ruling) => Err(Error::input(format!(
            "{} is already disqualified, by ruling {ruling}",
            ledger.plan.name(bot)
        ))
        .remedy("revoke that ruling to undo it")),
        None => Ok(RulingAction::Disqualify {
            bot: ledger.plan.name(bot).into(),
        }),
    }
}

/// Imports a corrected entry, and freezes it beside the original.
pub fn replace(
    ledger: &Ledger<'_>,
    run: &Run,
    venue: &Venue,
    bot: &str,
    path: &str,
    entry_point: Option<String>,
) -> Result<RulingAction> {
    let original = &run.plan.bots[run.plan.find_bot(bot)?];
    let loaded = run.load_game_for_entries(venue)?;
    let runner = venue.guarded_runner(&run.plan.runtimes())?;
    let admission = Admission {
        loaded: &loaded,
        runner: &runner,
        limits: &run.plan.settings.limits,
    };

    let launch = Bot::of_files(&run.bot_files(original)?, &runner.launcher)?
        .manifest
        .launch;
    let entry = Entry {
        name: original.name.clone(),
        launch,
        ..entry_at(path, entry_point, &loaded.kit)?
    };
    let folder = format!("{} corrected", original.folder);
    let bot = freeze(ledger, run, admission.intake(), &entry, &folder)
        .map_err(|it| it.about("the corrected entry cannot play"))?;
    Ok(RulingAction::Replace {
        bot: FrozenEntry {
            owner: original.owner.clone(),
            ..bot
        },
    })
}

/// Imports a late entry for the stage in progress. Without a `name`, it is named after its file.
pub fn admit(
    ledger: &Ledger<'_>,
    run: &Run,
    venue: &Venue,
    path: &str,
    name: Option<&str>,
    entry_point: Option<String>,
) -> Result<RulingAction> {
    let results = stages_through(ledger, None)?
        .last()
        .expect("the first stage can always begin");
    let stage = results.number;
    let noun = results.stage.kind.noun;
    if !results.stage.kind.admits {
        return Err(Error::input(format!(
            "stage {stage} has begun, and a {noun} does not accept late entries"
        ))
        .remedy("start a new run with --out; in a season, a team joins with the next round"));
    }
    let next_draw = results.stage.format.draw(results, &results.field);
    if matches!(next_draw, NextDraw::Over) {
        return Err(Error::input(format!(
            "every round of stage {stage} is paired, so a late entry would play none"
        ))
        .remedy("start a new run with --out"));
    }
    let loaded = run.load_game_for_entries(venue)?;
    let runner = venue.guarded_runner(&run.plan.runtimes())?;
    let admission = Admission {
        loaded: &loaded,
        runner: &runner,
        limits: &run.plan.settings.limits,
    };
    let mut entry = entry_at(path, entry_point, &loaded.kit)?;
    if let Some(name) = name {
        entry.name = Entry::name_from(name)?;
    }
    if !run.plan.has_room_for(&entry.name) {
        return Err(Error::input(format!(
            "this run has {MAX_BOTS} bots already, or one called `{}`",
            entry.name
        ))
        .remedy("choose another name with --name; to correct an entry, use `ruling replace`"));
    }

    // The late entry may be one that could not play when the run began.
    let absentee = run
        .plan
        .not_playing
        .iter()
        .find(|it| it.name.to_lowercase() == entry.name.to_lowercase());
    if let Some(absentee) = absentee {
        entry.name.clone_from(&absentee.name);
    }
    let bot = freeze(ledger, run, admission.intake(), &entry, &entry.name);
    let bot = bot.map_err(|error| error.about("the late entry cannot play"))?;
    Ok(RulingAction::Admit {
        bot: FrozenEntry {
            owner: absentee.and_then(|it| it.owner.clone()),
            ..bot
        },
        stage,
    })
}

fn entry_at(path: &str, entry_point: Option<String>, kit: &Kit) -> Result<Entry> {
    let mut entry = Entry::parse(path, Path::new(""), kit)?;
    if let BotSource::Submission { entry, .. } = &mut entry.source {
        *entry = entry_point;
    }
    Ok(entry)
}

/// Imports an entry, and freezes it in a new folder of the run that is named after `label`.
fn freeze(
    ledger: &Ledger<'_>,
    run: &Run,
    intake: Intake<'_>,
    entry: &Entry,
    label: &str,
) -> Result<FrozenEntry> {
    let files = entry.files(intake.kit, Quota::of(&run.plan.settings.limits));
    let chosen_alias = files.as_ref().ok().and_then(Files::chosen_alias);
    let (submission, bot) = import_entry(intake, entry, files);
    let bot = bot?;

    let is_free = |name: &String| {
        let is_listed = ledger.rulings.all_entries().any(|it| it.folder == *name);
        !is_listed && run.bot_folder(name).symlink_metadata().is_err()
    };
    let folder = (1..)
        .map(|n| folder_name(label, n))
        .find(is_free)
        .unwrap_or_default();
    run.freeze(&bot.files()?, &run.bot_folder(&folder), None)?;
    let name = entry.name.clone();
    let launch = bot.describe();
    Ok(FrozenEntry {
        name,
        folder,
        hash: bot.hash,
        submission,
        launch,
        commit: entry.commit(),
        owner: None,
        chosen_alias,
    })
}

/// Orders a redraw of `stage`, or by default of the first bracket that has a flagged series.
pub fn redraw(ledger: &Ledger<'_>, stage: Option<u32>) -> Result<RulingAction> {
    for results in &ledger.stages {
        let is_candidate =
            results.stage.has_bracket() && stage.is_none_or(|stage| stage == results.number);
        if is_candidate && results.series().any(|series| series.flagged) {
            return Ok(RulingAction::Redraw {
                stage: results.number,
            });
        }
    }
    Err(
        Error::input("no knockout series is flagged, so a new draw would come out the same")
            .remedy("to play a series again as it is, use `ruling replay`"),
    )
}

pub fn revoke(ledger: &Ledger<'_>, number: usize) -> Result<RulingAction> {
    let rulings = ledger.rulings.all;
    let ruling = number.checked_sub(1).and_then(|index| rulings.get(index));
    match ruling.map(|ruling| &ruling.action) {
        None => Err(Error::input(format!(
            "there is no ruling {number}: this run has {}",
            text::count(rulings.len(), "ruling")
        ))
        .remedy("`botbout standings` lists them")),
        Some(_) if ledger.rulings.is_revoked(number) => {
            Err(Error::input(format!("ruling {number} is already revoked"))
                .remedy("make the ruling again, if that is what you mean"))
        }
        Some(RulingAction::Redraw { .. }) => Err(Error::input("a redraw cannot be revoked")
            .remedy("revoke the ruling that led to it, and redraw again")),
        Some(RulingAction::Admit { bot, .. }) => Err(Error::input(
            "an admission cannot be revoked",
        )
        .remedy(format!(
            "disqualify {} instead",
            text::shell_word(&bot.name)
        ))),
        Some(_) => Ok(RulingAction::Revoke { ruling: number }),
    }
}

/// Appends the ruling to the run and to its facts, and adds a late entry to the plan.
pub fn append(
    run: &mut Run,
    lock: &Lock,
    facts: &mut Facts,
    action: RulingAction,
    reason: &str,
) -> Result<()> {
    write(run, lock, facts, action.clone(), reason)?;
    if let RulingAction::Admit { bot, .. } = action {
        run.plan.amend().admit(bot);
    }
    Ok(())
}

/// Appends the ruling to the run and to its facts, and leaves the plan as it is.
pub(super) fn write(
    run: &Run,
    lock: &Lock,
    facts: &mut Facts,
    action: RulingAction,
    reason: &str,
) -> Result<()> {
    let number = facts.rulings.len() + 1;
    let ruling = Ruling {
        number,
        action,
        reason: reason.into(),
        time: now(),
    }
    .checked(number, &run.plan)?;
    run.append_ruling(lock, &crate::json::compact(&ruling))?;
    facts.rulings.push(Stored::new(ruling));
    Ok(())
}
