//! The front page: the standings of the whole run, its rulings and its settings.

use askama::Template;

use super::bracket::BracketView;
use super::table::{StandingsTable, TableScope};
use super::{PageFrame, PageLink, capitalised, match_count, public_reason, without_paths};
use crate::error::Result;
use crate::games::Setup;
use crate::report::site::ranking::Ranking;
use crate::report::site::{Address, Disclosure, RoundContext, RunSite, html};
use crate::sandbox::Level;
use crate::text;
use crate::tournament::ruling::Ruling;
use crate::tournament::standings::{NotPlaying, RulingRow, Standings, StandingsRow};

/// The most replay links shown for one ruling. A ruling on a whole round would otherwise fill the
/// page.
const MOST_LINKS: usize = 8;
/// The most characters shown of the game's options.
const LONGEST_RULES: usize = 400;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "front.html")]
struct FrontPage<'a> {
    frame: PageFrame,
    standings: &'a Standings,
    ranking: Ranking,
    /// The link to the season's ladder, from a practice round.
    ladder: Option<String>,
    summary: String,
    /// The first three, once the run is complete, unless it has no champion.
    podium: Vec<(&'a StandingsRow, PageLink)>,
    bracket: Option<BracketView>,
    table: StandingsTable,
    rulings: Vec<(&'a RulingRow, Vec<PageLink>)>,
    not_playing: Vec<AbsentEntry>,
    facts: Vec<(String, String)>,
    /// An error explains why the seed is left out.
    seed: Result<String, &'static str>,
}

struct AbsentEntry {
    name: String,
    /// The link to its team's page, in a season.
    team: Option<String>,
    reason: String,
}

pub fn front(site: &RunSite<'_>) -> Result<Vec<u8>> {
    let standings = site.standings(None)?;
    let plan = &site.run.plan;
    let placed = standings
        .standings
        .iter()
        .filter(|row| site.ledger.rulings.disqualification(row.bot).is_none());
    let ranking = Ranking::of(&standings, site.is_practice);
    let has_podium = ranking == Ranking::Settled && !standings.is_title_vacant;
    let absent = |entry: &NotPlaying| AbsentEntry {
        name: text::printable(&entry.name),
        team: site.season.and_then(|round| round.team_link(&entry.name)),
        reason: reason(entry, site.disclosure),
    };
    let podium = placed.take(if has_podium { 3 } else { 0 });
    let replays = site
        .ledger
        .rulings
        .all
        .iter()
        .map(|ruling| replays(site, ruling));
    html(&FrontPage {
        frame: PageFrame::new(site, "Overview", &Address::Front),
        standings: &standings,
        ranking,
        ladder: (site.is_practice && site.season.is_some())
            .then(|| RoundContext::link(&Address::Front)),
        summary: format!(
            "{}, {}",
            text::count(plan.entered().count(), "bot"),
            match_count(&standings)
        ),
        podium: podium
            .map(|row| (row, PageLink::bot(site, row.bot)))
            .collect(),
        bracket: site
            .ledger
            .stages
            .iter()
            .rev()
            .find_map(|results| BracketView::new(site, results)),
        table: StandingsTable::new(site, &standings, TableScope::WholeRun),
        rulings: standings.rulings.iter().zip(replays).collect(),
        not_playing: standings.not_playing.iter().map(absent).collect(),
        facts: facts(site, &standings),
        seed: seed(site, &standings),
    })
}

fn seed(site: &RunSite<'_>, standings: &Standings) -> Result<String, &'static str> {
    if site.run.plan.masked.is_some() {
        // The draw is derived from the seed and the real names, so with a class list it would
        // reveal who is who.
        return Err("left out, because it would show who is behind each alias");
    }
    if standings.complete {
        Ok(site.run.plan.seed.to_string())
    } else {
        Err("left out until the run is finished")
    }
}

fn replays(site: &RunSite<'_>, ruling: &Ruling) -> Vec<PageLink> {
    let played = ruling
        .action
        .matches()
        .iter()
        .filter(|id| site.ledger.facts.records.contains_key(id))
        .take(MOST_LINKS);
    played
        .map(|&id| PageLink {
            text: format!("watch match {}", id.number),
            href: Address::watch(id),
            current: false,
        })
        .collect()
}

/// Why an entry is not playing: in full if the site shows source code, and otherwise its summary.
fn reason(entry: &NotPlaying, disclosure: Disclosure) -> String {
    if disclosure.source {
        text::printable_lines(&entry.reason)
    } else {
        public_reason(entry.rejection, &entry.reason).into()
    }
}

/// The game's options in `setup`, on one line.
fn rules(site: &RunSite<'_>, setup: &Setup) -> String {
    let options = setup.rules.iter();
    let options = Vec::from_iter(options.map(|(key, value)| format!("{key} = {value}")));
    let line = options.join(", ");
    if site.disclosure.source {
        line
    } else {
        without_paths(&line)
    }
}

/// The run's settings, as labels and values.
fn facts(site: &RunSite<'_>, standings: &Standings) -> Vec<(String, String)> {
    let settings = &site.run.plan.settings;
    let mut facts = Vec::new();
    for (number, stage) in (1..).zip(&settings.stages) {
        facts.push((format!("Stage {number}"), capitalised(&stage.describe())));
        // A stage's own setups are secret until it is played.
        let mut matches = site.ledger.matches();
        if !stage.setups.is_empty()
            && matches.any(|it| it.id.stage == number && it.record.is_some())
        {
            let setups = Vec::from_iter(stage.setups.iter().map(|setup| rules(site, setup)));
            facts.push((
                format!("Rules of stage {number}"),
                text::clip(&setups.join("; "), LONGEST_RULES),
            ));
        }
    }

    let rules = rules(site, &settings.setup);
    let limits = &settings.limits;
    let limits = format!(
        "{}, {} of memory, {} of output",
        limits.time_control(),
        limits.memory,
        limits.output
    );
    let isolation = if standings.sandbox == Level::Basic {
        " (no isolation)"
    } else {
        ""
    };

    let others = [
        ("Rules", text::clip(&rules, LONGEST_RULES)),
        ("Limits", limits),
        ("Sandbox", format!("{}{isolation}", standings.sandbox)),
        ("Botbout", site.run.plan.botbout.clone()),
    ];
    for (label, value) in others {
        if !value.is_empty() {
            facts.push((label.into(), value));
        }
    }
    facts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{Error, Rejection};

    fn entry(error: &Error) -> NotPlaying {
        NotPlaying {
            name: "ann".into(),
            reason: error.brief(),
            rejection: error.rejection(),
        }
    }

    #[test]
    fn a_reason_stored_without_a_rejection_is_summarised() {
        for (stored, summary) in [
            (
                "it does not compile: SECRET",
                "its build or syntax check failed",
            ),
            (
                "it fails its trial on its turn 1: SECRET",
                "it failed a trial match",
            ),
            (
                "bot.toml: unknown key `SECRET`",
                "its bot.toml is not valid",
            ),
        ] {
            let entry = entry(&Error::input(stored));
            assert_eq!(reason(&entry, Disclosure::default()), summary);
        }
    }

    #[test]
    fn no_text_of_an_error_reaches_a_public_page() {
        let public = Disclosure::default();
        let with_source = Disclosure {
            source: true,
            ..public
        };
        for cause in [
            "SECRET",
            "SECRET: more",
            "failed:SECRET",
            "failed, SECRET\nmore",
        ] {
            let error = Error::input(cause).remedy("SECRET");
            assert_eq!(
                reason(&entry(&error), public),
                "the organiser has the reason"
            );

            let summarised = entry(&error.rejecting(Rejection::CannotStart));
            assert_eq!(reason(&summarised, public), "it cannot be started");
            assert!(reason(&summarised, with_source).starts_with(cause));
        }
    }
}
