//! Each team's mark, step by step.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use crate::bot::{Entry, Owner, STARTER_PREFIX};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::text::{self, number};
use crate::tournament::config::{MarksTable, Threshold};
use crate::tournament::ledger::Ledger;
use crate::tournament::stage::{BotStatus, round_to};
use crate::tournament::standings::{Against, Standings, StandingsRow, share_beaten};

#[derive(Serialize)]
pub struct Marks {
    pub name: String,
    pub out_of: f64,
    /// By rank, and then those that could not play.
    pub teams: Vec<TeamMark>,
    pub digest: String,
}

#[derive(Serialize)]
pub struct TeamMark {
    pub name: String,
    #[serde(rename = "student")]
    pub owner: Option<Owner>,
    pub mark: Option<f64>,
    /// Why it has none. That is for a person to decide.
    pub unmarked: Option<String>,
    pub working: Vec<Step>,
}

#[derive(Serialize)]
pub struct Step {
    pub what: String,
    pub why: String,
    pub marks: f64,
}

impl Marks {
    /// `document` is the file that `table` is from.
    pub fn new(ledger: &Ledger<'_>, table: &MarksTable, document: &Document) -> Result<Self> {
        if !ledger.is_complete() {
            return Err(Error::input(
                "this run is not played to its end, so its marks could still change",
            )
            .remedy("finish it with the command that began it"));
        }
        let tables = |stage| Standings::rated_by(ledger, stage, |_| Vec::new());
        let whole = tables(None)?;
        let stages = (1..=ledger.stages.len() as u32).map(|stage| tables(Some(stage)));
        let stages = stages.collect::<Result<Vec<_>>>()?;
        let opponents = BTreeSet::from_iter(
            ledger
                .plan
                .settings
                .stages
                .iter()
                .flat_map(|it| it.format.opponents()),
        );
        let reference = |(index, threshold): (usize, &Threshold)| {
            opponent(&threshold.opponent, &opponents)
                .map_err(|it| document.place(it, &format!("marks.threshold.{index}.opponent")))
        };
        let references = table
            .threshold
            .iter()
            .enumerate()
            .map(reference)
            .collect::<Result<Vec<_>>>()?;
        let is_team = |row: &&StandingsRow| {
            !row.name.starts_with(STARTER_PREFIX) && !opponents.contains(&row.name)
        };
        let (ranked, disqualified): (Vec<_>, Vec<_>) = whole
            .standings
            .iter()
            .filter(is_team)
            .partition(|row| ledger.rulings.disqualification(row.bot).is_none());
        let unmarked = |name: &str, owner: &Option<Owner>, why: String| TeamMark {
            name: name.into(),
            owner: owner.clone(),
            mark: None,
            unmarked: Some(why),
            working: Vec::new(),
        };
        let mark = |row: &&StandingsRow| {
            let own = Vec::from_iter(
                stages
                    .iter()
                    .filter_map(|it| it.standings.iter().find(|it| it.bot == row.bot)),
            );
            let owner = &ledger.plan.bots[row.bot].owner;
            let mut working = Vec::new();
            working.extend(refused_version(ledger, row));
            for (threshold, name) in table.threshold.iter().zip(&references) {
                let Some(step) = against(threshold, name, &own) else {
                    return unmarked(
                        &row.name,
                        owner,
                        format!("it has no match against {name} that counts"),
                    );
                };
                working.push(step);
            }
            working.extend((table.rank > 0.0).then(|| for_rank(table.rank, row, &ranked)));
            working.extend((table.faults > 0.0).then(|| for_faults(table, &own)));
            let sum = round_to(working.iter().map(|step| step.marks).sum(), 2);
            working.extend((sum < 0.0).then(|| Step {
                what: "Floor".into(),
                why: "no mark is below 0".into(),
                marks: -sum,
            }));
            TeamMark {
                name: row.name.clone(),
                owner: owner.clone(),
                mark: Some(sum.max(0.0)),
                unmarked: None,
                working,
            }
        };
        let out = |row: &&StandingsRow| {
            unmarked(
                &row.name,
                &ledger.plan.bots[row.bot].owner,
                format!("it was {}", BotStatus::text(row.status)),
            )
        };
        let absent = ledger.plan.not_playing.iter().map(|it| {
            unmarked(
                &it.name,
                &it.owner,
                format!(
                    "it could not play: {}",
                    it.reason.lines().next().unwrap_or_default()
                ),
            )
        });
        let teams = ranked
            .iter()
            .map(mark)
            .chain(disqualified.iter().map(out))
            .chain(absent)
            .collect();
        Ok(Self {
            name: whole.name.clone(),
            out_of: table.out_of(),
            teams,
            digest: whole.digest.clone(),
        })
    }

    /// Takes the mark from a team that played a bot which was not its own.
    pub fn withhold_for_anothers_bot(&mut self, name: &str) {
        for team in self.teams.iter_mut().filter(|team| team.name == name) {
            team.mark = None;
            team.unmarked =
                Some("it could not play, and the bot of a namesake played in its place".into());
            team.working.clear();
        }
    }

    /// Adds to the working of these teams that they have handed in another version since the run.
    pub fn note_later_versions(&mut self, names: &BTreeSet<String>) {
        for team in self
            .teams
            .iter_mut()
            .filter(|team| team.mark.is_some() && names.contains(&team.name))
        {
            team.working
                .insert(0, older_version("came after this final"));
        }
    }
}

/// The step for a team that played an older version because its newest could not play.
fn refused_version(ledger: &Ledger<'_>, row: &StandingsRow) -> Option<Step> {
    let refusal = ledger.plan.refused.iter().find(|it| it.name == row.name)?;
    let was_replaced = *ledger.rulings.entry(row.bot) != ledger.plan.bots[row.bot];
    let reason = text::clip(refusal.reason.lines().next().unwrap_or_default(), 200);
    (!was_replaced).then(|| older_version(&format!("was refused ({reason})")))
}

fn older_version(fate_of_newest: &str) -> Step {
    let why = format!(
        "an older version played, because the newest {fate_of_newest}. That carries no penalty"
    );
    Step {
        what: "Version".into(),
        why,
        marks: 0.0,
    }
}

/// The opponent that `word` is the name or the path of.
fn opponent<'a>(word: &str, opponents: &BTreeSet<&'a String>) -> Result<&'a String> {
    let spellings = [
        word.trim().into(),
        Entry::of_path(Path::new(&word.replace('\\', "/"))).name,
    ];
    let called = |name: &String| {
        opponents
            .iter()
            .find(|it| it.to_lowercase() == name.to_lowercase())
            .copied()
    };
    spellings
        .iter()
        .find_map(called)
        .ok_or_else(|| match opponents.is_empty() {
            true => Error::input("a threshold needs a gauntlet, and this run has none").remedy(
                "remove the thresholds, or play a final with a stage of format = \"gauntlet\"",
            ),
            false => Error::unknown("opponent", word, opponents),
        })
}

/// `own` has the team's row in each stage. There is no step without a match.
fn against(threshold: &Threshold, name: &str, own: &[&StandingsRow]) -> Option<Step> {
    let met = own.iter().filter_map(|row| row.against.get(name));
    let Against { points, matches } = met.fold(Against::default(), |sum, it| Against {
        points: sum.points + it.points,
        matches: sum.matches + it.matches,
    });
    let percent = (matches > 0).then(|| round_to(100.0 * points / matches as f64, 6))?;
    let is_reached = percent >= threshold.percent;
    let needed = threshold.percent;
    let verdict = if is_reached { "reaches" } else { "is short of" };
    Some(Step {
        what: format!("{needed}% against {name}"),
        why: format!(
            "{} of {matches} points is {}%, which {verdict} {needed}%",
            number(points),
            number(percent)
        ),
        marks: if is_reached { threshold.marks } else { 0.0 },
    })
}

fn for_rank(most: f64, row: &StandingsRow, teams: &[&StandingsRow]) -> Step {
    let ahead = teams.iter().filter(|it| it.place < row.place).count();
    let level = teams.iter().filter(|it| it.place == row.place).count();
    let place = ahead as f64 + (level + 1) as f64 / 2.0;
    let shared = if level > 1 {
        format!(", shared by {level} that only the lot parts,")
    } else {
        String::new()
    };
    let share = share_beaten(place, teams.len());
    let teams = text::count(teams.len(), "team");
    let why = format!(
        "place {place}{shared} of {teams} earns {}% of {most}",
        number(100.0 * share)
    );
    Step {
        what: "Rank".into(),
        why,
        marks: round_to(most * share, 2),
    }
}

/// By the share of its turns, so that a team pays no more for going further and playing more.
fn for_faults(table: &MarksTable, own: &[&StandingsRow]) -> Step {
    let (faults, turns) = own
        .iter()
        .fold((0, 0), |sum, row| (sum.0 + row.faults, sum.1 + row.turns));
    let percent = 100.0 * faults as f64 / turns.max(1) as f64;
    let MarksTable {
        faults: most,
        faults_at,
        ..
    } = table;
    let why = match faults {
        0 => format!("none in {}", text::count(turns as usize, "turn")),
        _ => format!(
            "{faults} in {turns} turns is {}%, and {faults_at}% would cost all {most}",
            number(percent)
        ),
    };
    Step {
        what: "Faults".into(),
        why,
        marks: round_to(-most * (percent / faults_at).min(1.0), 2),
    }
}
