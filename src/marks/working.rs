//! Computes each team's mark, with the steps that explain it.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use crate::bot::{Entry, Owner, STARTER_PREFIX};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::games::Better;
use crate::text::{self, number};
use crate::tournament::config::{MarksTable, Threshold};
use crate::tournament::ledger::Ledger;
use crate::tournament::stage::{BotStatus, round_to};
use crate::tournament::standings::{Against, Standings, StandingsRow, share_beaten};

#[derive(Serialize)]
pub struct Marks {
    pub name: String,
    pub out_of: f64,
    /// In order of rank, followed by the teams that could not play.
    pub teams: Vec<TeamMark>,
    pub digest: String,
}

#[derive(Serialize)]
pub struct TeamMark {
    pub name: String,
    #[serde(rename = "student")]
    pub owner: Option<Owner>,
    pub mark: Option<f64>,
    /// Why the team has no mark. A person must then decide on one.
    pub unmarked: Option<String>,
    pub working: Vec<MarkStep>,
}

#[derive(Serialize)]
pub struct MarkStep {
    pub what: String,
    pub why: String,
    pub marks: f64,
}

impl TeamMark {
    fn unmarked(name: &str, owner: Option<Owner>, why: String) -> Self {
        Self {
            name: name.into(),
            owner,
            mark: None,
            unmarked: Some(why),
            working: Vec::new(),
        }
    }
}

/// What is needed to mark the teams of one run.
struct TeamMarker<'a> {
    ledger: &'a Ledger<'a>,
    table: &'a MarksTable,
    /// The standings of each stage.
    stages: &'a [Standings],
    /// The name of each threshold's opponent.
    references: &'a [&'a String],
    /// The teams that are not disqualified.
    ranked: &'a [&'a StandingsRow],
}

impl TeamMarker<'_> {
    fn mark(&self, row: &StandingsRow) -> TeamMark {
        let table = self.table;
        let owner = self.ledger.plan.bots[row.bot].owner.clone();
        let stage_rows = self
            .stages
            .iter()
            .filter_map(|stage| stage.standings.iter().find(|other| other.bot == row.bot));
        let stage_rows = Vec::from_iter(stage_rows);

        let better = self.ledger.plan.settings.stages[0].game_better;
        let mut working = Vec::new();
        if let Some(step) = refused_version(self.ledger, row) {
            working.push(step);
        }
        for (threshold, name) in table.threshold.iter().zip(self.references) {
            let Some(step) = against(threshold, name, &stage_rows, better) else {
                let why = format!("it has no match against {name} that counts");
                return TeamMark::unmarked(&row.name, owner, why);
            };
            working.push(step);
        }
        if table.rank > 0.0 {
            working.push(for_rank(table.rank, row, self.ranked));
        }
        if table.faults > 0.0 {
            working.push(for_faults(table, &stage_rows));
        }

        let sum = round_to(working.iter().map(|step| step.marks).sum(), 2);
        if sum < 0.0 {
            working.push(MarkStep {
                what: "Floor".into(),
                why: "no mark is below 0".into(),
                marks: -sum,
            });
        }
        TeamMark {
            name: row.name.clone(),
            owner,
            mark: Some(sum.max(0.0)),
            unmarked: None,
            working,
        }
    }
}

impl Marks {
    /// Marks a finished run. `document` is the file that `table` comes from, and is used to locate
    /// errors.
    pub fn new(ledger: &Ledger<'_>, table: &MarksTable, document: &Document) -> Result<Self> {
        if !ledger.is_complete() {
            let cause = "this run is not finished, so its marks could still change";
            return Err(Error::input(cause).remedy("finish it with the command that started it"));
        }
        let standings = |stage| Standings::rated_by(ledger, stage, |_| Vec::new());
        let whole = standings(None)?;
        let stages = (1..=ledger.stages.len() as u32).map(|stage| standings(Some(stage)));
        let stages = stages.collect::<Result<Vec<_>>>()?;

        let planned = ledger.plan.settings.stages.iter();
        let opponents = BTreeSet::from_iter(planned.flat_map(|stage| stage.format.opponents()));
        let mut references = Vec::new();
        for (index, threshold) in table.threshold.iter().enumerate() {
            let key = format!("marks.threshold.{index}.opponent");
            let found = opponent(&threshold.opponent, &opponents);
            let name = found.map_err(|error| document.place(error, &key))?;
            if threshold.score.is_some() {
                let key = format!("marks.threshold.{index}.score");
                require_scores(ledger, name).map_err(|error| document.place(error, &key))?;
            }
            references.push(name);
        }

        let is_team = |row: &&StandingsRow| {
            !row.name.starts_with(STARTER_PREFIX) && !opponents.contains(&row.name)
        };
        let (ranked, disqualified): (Vec<_>, Vec<_>) = whole
            .standings
            .iter()
            .filter(is_team)
            .partition(|row| ledger.rulings.disqualification(row.bot).is_none());
        let marker = TeamMarker {
            ledger,
            table,
            stages: &stages,
            references: &references,
            ranked: &ranked,
        };
        let mut teams = Vec::from_iter(ranked.iter().map(|row| marker.mark(row)));
        for row in disqualified {
            let owner = ledger.plan.bots[row.bot].owner.clone();
            let why = format!("it was {}", BotStatus::text(row.status));
            teams.push(TeamMark::unmarked(&row.name, owner, why));
        }
        for absent in &ledger.plan.not_playing {
            let reason = absent.reason.lines().next().unwrap_or_default();
            let why = format!("it could not play: {reason}");
            teams.push(TeamMark::unmarked(&absent.name, absent.owner.clone(), why));
        }

        Ok(Self {
            name: whole.name.clone(),
            out_of: table.out_of(),
            teams,
            digest: whole.digest.clone(),
        })
    }

    /// Withholds the mark of a team for which someone else's bot played.
    pub fn withhold_for_anothers_bot(&mut self, name: &str) {
        for team in self.teams.iter_mut().filter(|team| team.name == name) {
            team.mark = None;
            team.unmarked = Some(
                "it could not play, and the bot of another student with the same name played \
                     in its place"
                    .into(),
            );
            team.working.clear();
        }
    }

    /// Notes in the working of these teams that they have submitted another version since the run.
    pub fn note_later_versions(&mut self, names: &BTreeSet<String>) {
        for team in &mut self.teams {
            if team.mark.is_some() && names.contains(&team.name) {
                team.working
                    .insert(0, older_version("came after this final"));
            }
        }
    }
}

/// The step for a team that played an older version because its newest could not play.
fn refused_version(ledger: &Ledger<'_>, row: &StandingsRow) -> Option<MarkStep> {
    let refusal = ledger.plan.refused.iter().find(|it| it.name == row.name)?;
    let was_replaced = *ledger.rulings.entry(row.bot) != ledger.plan.bots[row.bot];
    let reason = text::clip(refusal.reason.lines().next().unwrap_or_default(), 200);
    (!was_replaced).then(|| older_version(&format!("was refused ({reason})")))
}

fn older_version(fate_of_newest: &str) -> MarkStep {
    let why = format!(
        "an older version played, because the newest {fate_of_newest}. That carries no penalty"
    );
    MarkStep {
        what: "Version".into(),
        why,
        marks: 0.0,
    }
}

/// Finds the opponent whose name or path is `word`.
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
    if opponents.is_empty() {
        let remedy = "remove the thresholds, or play a final with a stage of format = \"gauntlet\"";
        return Err(
            Error::input("a threshold needs a gauntlet, and this run has none").remedy(remedy),
        );
    }
    spellings
        .iter()
        .find_map(called)
        .ok_or_else(|| Error::unknown("opponent", word, opponents))
}

/// The step for one threshold, or `None` if the team never played that opponent. `own` holds the
/// team's row in each stage.
fn against(
    threshold: &Threshold,
    name: &str,
    own: &[&StandingsRow],
    better: Better,
) -> Option<MarkStep> {
    let mut sum = Against::default();
    for met in own.iter().filter_map(|row| row.against.get(name)) {
        sum.points += met.points;
        sum.matches += met.matches;
        sum.scores.add(met.scores);
    }
    if sum.matches == 0 {
        return None;
    }

    let (is_reached, result, goal) = if let Some(needed) = threshold.score {
        let mean = round_to(sum.scores.mean()?, 6);
        let is_reached = better.merit(mean) >= better.merit(needed);
        let matches = text::count(sum.scores.matches, "match");
        let result = format!("its mean score in {matches} is {mean}");
        (is_reached, result, format!("a score of {needed}"))
    } else {
        let needed = threshold.percent?;
        let Against {
            points, matches, ..
        } = sum;
        let percent = round_to(100.0 * points / matches as f64, 6);
        let is_reached = percent >= needed;
        let result = format!(
            "{} of {matches} points is {}%",
            number(points),
            number(percent)
        );
        (is_reached, result, format!("{needed}%"))
    };
    let verdict = if is_reached { "reaches" } else { "is short of" };
    Some(MarkStep {
        what: format!("{} against {name}", text::capitalised(&goal)),
        why: format!("{result}, which {verdict} {goal}"),
        marks: if is_reached { threshold.marks } else { 0.0 },
    })
}

/// Fails unless a stage that ranks by score has this opponent.
fn require_scores(ledger: &Ledger<'_>, opponent: &String) -> Result<()> {
    let mut stages = ledger.plan.settings.stages.iter();
    if stages.any(|it| it.scoring.is_by_score() && it.format.opponents().contains(opponent)) {
        return Ok(());
    }
    let cause = format!("the gauntlet against {opponent} was not ranked by score");
    Err(Error::input(cause).remedy("use `percent`, or play it with points = \"score\""))
}

fn for_rank(most: f64, row: &StandingsRow, teams: &[&StandingsRow]) -> MarkStep {
    let ahead = teams.iter().filter(|it| it.place < row.place).count();
    let level = teams.iter().filter(|it| it.place == row.place).count();
    let place = ahead as f64 + (level + 1) as f64 / 2.0;
    let shared = if level > 1 {
        format!(", shared by {level} that only the random tie-break separates,")
    } else {
        String::new()
    };
    let share = share_beaten(place, teams.len());
    let teams = text::count(teams.len(), "team");
    let why = format!(
        "place {place}{shared} of {teams} earns {}% of {most}",
        number(100.0 * share)
    );
    MarkStep {
        what: "Rank".into(),
        why,
        marks: round_to(most * share, 2),
    }
}

/// The penalty for faults. It depends on their share of the team's turns, so that a team does not
/// lose more by going further and playing more matches.
fn for_faults(table: &MarksTable, own: &[&StandingsRow]) -> MarkStep {
    let mut faults = 0;
    let mut turns = 0;
    for row in own {
        faults += row.faults;
        turns += row.turns;
    }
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
    MarkStep {
        what: "Faults".into(),
        why,
        marks: round_to(-most * (percent / faults_at).min(1.0), 2),
    }
}
