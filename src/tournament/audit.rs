//! Verifies a whole run against the rules, without launching a bot.

use std::collections::HashSet;

use rayon::prelude::*;

use super::ledger::Ledger;
use super::ruling::Rulings;
use super::run::{Facts, Run};
use super::stage::MatchStatus;
use super::unsettled::unsettled_ids;
use super::{MatchId, RoundId};
use crate::bot::Files;
use crate::error::{ErrorKind, Result};
use crate::games::Game;
use crate::games::ask_rules;
use crate::record::Record;
use crate::referee::LoadedGame;

/// One problem that verification found, and where it is.
#[derive(Debug, Clone, serde::Serialize)]
pub struct AuditProblem {
    pub place: String,
    pub problem: String,
}

impl AuditProblem {
    pub fn new(place: impl ToString, problem: impl Into<String>) -> Self {
        Self {
            place: place.to_string(),
            problem: problem.into(),
        }
    }
}

/// The problem with one record, if it has any. The replay is checked before the checksum, because
/// it can name the turn that was changed.
pub fn check_record(record: &Record, sealed: bool, game: &dyn Game) -> Result<Option<String>> {
    if let Err(discrepancy) = record.verify(game)? {
        return Ok(Some(discrepancy.0));
    }
    if !sealed {
        let problem =
            "it replays, but was changed after it was written: its checksum does not match";
        return Ok(Some(problem.into()));
    }
    Ok(None)
}

/// Why `record` is not the one that `run` stores for that match, if it is not.
pub fn check_membership(run: &Run, record: &Record) -> Result<Option<String>> {
    let Ok(id) = record.head.id.parse::<MatchId>() else {
        return Ok(Some("this match was not played in a run".into()));
    };
    let (_, checksum) = record.encode();
    if let Err(error) = run.plan.summarise(id, record.head.clone(), checksum) {
        return Ok(Some(error.cause().into()));
    }

    // A record reveals its seed and limits, so anyone can play another match that fits the plan.
    let path = run.record_path(id);
    if !path.is_file() {
        return Ok(Some(format!("the run has no record of match {id}")));
    }
    let (stored, _) = Record::read(&path)?;
    if stored.encode().1 == checksum {
        return Ok(None);
    }
    let mut turns = record.turns.iter().zip(&stored.turns);
    let place = match turns.position(|(own, other)| own != other) {
        Some(index) => format!("from turn {}", index + 1),
        None => "outside its turns".into(),
    };
    Ok(Some(format!(
        "this is not the record of this run's match {id}: it differs {place}"
    )))
}

/// Checks that the frozen bots and game have the hashes that the plan and the rulings give.
pub fn check_frozen(run: &Run, facts: &Facts) -> Vec<AuditProblem> {
    let mut problems = Vec::new();
    for bot in Rulings::new(&run.plan, &facts.rulings).all_entries() {
        if let Err(error) = run.bot_files(bot) {
            problems.push(AuditProblem::new(
                format!("bot {}", bot.name),
                error.cause(),
            ));
        }
    }
    if let Some(game) = &run.plan.settings.own_game
        && let Err(error) = Files::of_frozen_with(&run.game_folder(), &game.hash)
    {
        problems.push(AuditProblem::new("the game", error.cause()));
    }
    problems
}

/// Checks the pairings and records of a run. Standings are derived from these, so they need no
/// check of their own.
pub fn check_run(run: &Run, facts: &Facts, loaded: &LoadedGame) -> Result<Vec<AuditProblem>> {
    let mut problems = Vec::new();
    for (path, error) in &facts.damaged {
        // If the file still parses as a record, a replay can show where it was changed.
        let finding = match Record::read(path) {
            Ok((record, None))
                if loaded.in_setup(&record.head.setup).setup == record.head.setup =>
            {
                let game = loaded.in_setup(&record.head.setup).game.as_ref();
                check_record(&record, false, game)?
            }
            _ => None,
        };
        let problem = finding.unwrap_or_else(|| error.cause().into());
        problems.push(AuditProblem::new(path.display(), problem));
    }

    let expected = check_history(run, facts, &mut problems);
    let ids: Vec<MatchId> = facts.records.keys().copied().collect();
    let findings: Vec<Option<String>> = ids
        .par_iter()
        .map(|&id| check_match(run, id, &expected, loaded))
        .collect::<Result<_>>()?;
    for (&id, finding) in ids.iter().zip(findings) {
        if let Some(problem) = finding {
            problems.push(AuditProblem::new(run.record_path(id).display(), problem));
        }
    }

    problems.extend(find_missing(run, facts)?);
    Ok(problems)
}

/// The matches that were due at any time in a run's history.
#[derive(Default)]
struct ExpectedMatches<'a> {
    ids: HashSet<MatchId>,
    /// The hash of each bot that may have played in each match.
    players: HashSet<(MatchId, &'a str)>,
}

/// The problem with the record of match `id`, if it has any.
fn check_match(
    run: &Run,
    id: MatchId,
    expected: &ExpectedMatches<'_>,
    loaded: &LoadedGame,
) -> Result<Option<String>> {
    let (record, checksum) = match Record::read(&run.record_path(id)) {
        Err(error) if error.kind() == ErrorKind::Input => return Ok(Some(error.cause().into())),
        read => read?,
    };
    if !expected.ids.contains(&id) {
        let problem =
            "this is an extra match: no pairing or ruling calls for it with these players";
        return Ok(Some(problem.into()));
    }
    for player in &record.head.players {
        if !expected.players.contains(&(id, player.hash.as_str())) {
            return Ok(Some(format!(
                "{} is not the bot that was frozen for this match",
                player.name
            )));
        }
    }

    let game = loaded.in_setup(&record.head.setup).game.as_ref();
    match ask_rules(|| check_record(&record, checksum.is_some(), game)) {
        Err(error) if error.is_of_rules() => {
            Ok(Some(format!("it cannot be replayed: {}", error.cause())))
        }
        finding => finding,
    }
}

/// Reports the records and pairings that are due but missing. Damaged files are reported elsewhere.
fn find_missing(run: &Run, facts: &Facts) -> Result<Vec<AuditProblem>> {
    let ledger = Ledger::new(&run.plan, facts);
    let set_aside = unsettled_ids(run, &ledger)?;
    let mut problems = Vec::new();
    for entry in ledger.matches() {
        if entry.status != MatchStatus::Pending || facts.is_damaged(&run.record_path(entry.id)) {
            continue;
        }
        let why = if set_aside.contains(&entry.id) {
            "the game's rules failed in it, and it needs a ruling"
        } else {
            "it is pending, and has no record"
        };
        problems.push(AuditProblem::new(
            entry.id,
            format!("this match is missing: {why}"),
        ));
    }

    for draft in &ledger.drafts {
        // A missing first round is no problem, because a run may stop between stages.
        if draft.id.round > 1 && !facts.is_damaged(&run.pairing_path(draft.id)) {
            let problem = "this round's pairings are missing, and so are its matches";
            problems.push(AuditProblem::new(draft.id, problem));
        }
    }
    Ok(problems)
}

/// Derives the run as it stood before each ruling and after the last one, and draws its rounds
/// again. Pairings that do not match are added to `problems`.
fn check_history<'a>(
    run: &'a Run,
    facts: &'a Facts,
    problems: &mut Vec<AuditProblem>,
) -> ExpectedMatches<'a> {
    let mut expected = ExpectedMatches::default();
    let mut expected_rounds = HashSet::new();
    for rulings in 0..=facts.rulings.len() {
        let ledger = Ledger::audited(&run.plan, facts, rulings);
        if let Some(pairing) = ledger.misdrawn {
            let problem = "these are not the pairings that the seed and the results give";
            problems.push(AuditProblem::new(
                run.pairing_path(pairing.id).display(),
                problem,
            ));
        }

        for entry in ledger.matches().filter(|entry| entry.record.is_some()) {
            expected.ids.insert(entry.id);
            for &bot in &entry.seats {
                let hash = ledger.rulings.entry(bot).hash.as_str();
                expected.players.insert((entry.id, hash));
            }
        }
        for results in &ledger.stages {
            let stage = results.number;
            let attempt = ledger.rulings.draw_attempt(stage);
            for round in 1..=results.rounds.len() as u32 {
                expected_rounds.insert(RoundId {
                    stage,
                    round,
                    attempt,
                });
            }
        }
    }

    for pairing in facts.pairings.values() {
        if pairing.rulings > facts.rulings.len() || !expected_rounds.contains(&pairing.id) {
            let problem = "these pairings follow from no round or ruling of this run";
            problems.push(AuditProblem::new(
                run.pairing_path(pairing.id).display(),
                problem,
            ));
        }
    }
    expected
}
