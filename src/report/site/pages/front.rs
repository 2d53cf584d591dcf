//! The front page: how the whole run stands, its rulings, and what it was played under.

use askama::Template;

use super::bracket::Bracket;
use super::table::Table;
use super::{Frame, Link, capitalised, public_reason, without_paths};
use crate::error::Result;
use crate::report::site::{Address, Disclosure, Site, html};
use crate::sandbox::Level;
use crate::text;
use crate::tournament::ruling::{Ruling, RulingAction};
use crate::tournament::standings::{NotPlaying, RulingRow, Standings, StandingsRow};

/// A ruling on a whole round would otherwise fill the page with links.
const MOST_LINKS: usize = 8;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "front.html")]
struct Front<'a> {
    frame: Frame,
    standings: &'a Standings,
    summary: String,
    /// The first three, once the run is complete.
    podium: Vec<(&'a StandingsRow, Link)>,
    bracket: Option<Bracket>,
    table: Table,
    rulings: Vec<(&'a RulingRow, Vec<Link>)>,
    not_playing: Vec<(String, String)>,
    facts: Vec<(String, String)>,
    /// Or why it is left out.
    seed: Result<String, &'static str>,
}

pub fn front(site: &Site<'_>) -> Result<Vec<u8>> {
    let standings = site.standings(None)?;
    let plan = &site.run.plan;
    let placed = standings
        .standings
        .iter()
        .filter(|row| site.ledger.rulings.disqualification(row.bot).is_none());
    let podium = placed.take(if standings.complete { 3 } else { 0 });
    let replays = site
        .ledger
        .rulings
        .all
        .iter()
        .map(|ruling| replays(site, ruling));
    html(&Front {
        frame: Frame::new(site, "Overview", &Address::Front),
        standings: &standings,
        summary: format!(
            "{}, {}",
            text::count(plan.entered().count(), "bot"),
            text::count(standings.matches_played, "match")
        ),
        podium: podium.map(|row| (row, Link::bot(site, row.bot))).collect(),
        bracket: site
            .ledger
            .stages
            .iter()
            .rev()
            .find_map(|line| Bracket::new(site, line)),
        table: Table::new(site, &standings, true),
        rulings: standings.rulings.iter().zip(replays).collect(),
        not_playing: standings
            .not_playing
            .iter()
            .map(|it| (text::printable(&it.name), reason(it, site.disclosure)))
            .collect(),
        facts: facts(site, &standings),
        seed: seed(site, &standings),
    })
}

fn seed(site: &Site<'_>, standings: &Standings) -> Result<String, &'static str> {
    if site.run.plan.masked.is_some() {
        // The draw follows from the seed and the real names, so a class list would tell who is who.
        return Err("left out, because it would show who is behind each alias");
    }
    if standings.complete {
        Ok(site.run.plan.seed.to_string())
    } else {
        Err("left out until the run is finished")
    }
}

fn replays(site: &Site<'_>, ruling: &Ruling) -> Vec<Link> {
    let (RulingAction::Void { matches }
    | RulingAction::Replay { matches }
    | RulingAction::Award { matches, .. }) = &ruling.action
    else {
        return Vec::new();
    };
    let played = matches
        .iter()
        .filter(|id| site.ledger.facts.records.contains_key(id))
        .take(MOST_LINKS);
    played
        .map(|&id| Link {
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
        public_reason(entry.rejection).into()
    }
}

fn facts(site: &Site<'_>, standings: &Standings) -> Vec<(String, String)> {
    let settings = &site.run.plan.settings;
    let stages = (1..)
        .zip(&settings.stages)
        .map(|(number, it)| (format!("Stage {number}"), capitalised(&it.describe())));
    let rules: Vec<String> = settings
        .setup
        .rules
        .iter()
        .map(|(key, value)| format!("{key} = {value}"))
        .collect();
    let limits = &settings.limits;
    let isolation = if standings.sandbox == Level::Basic {
        " (no isolation)"
    } else {
        ""
    };
    let others = [
        (
            "Rules",
            text::clip(
                &if site.disclosure.source {
                    rules.join(", ")
                } else {
                    without_paths(&rules.join(", "))
                },
                400,
            ),
        ),
        (
            "Limits",
            format!(
                "{}, {} of memory, {} of output",
                limits.time_control(),
                limits.memory,
                limits.output
            ),
        ),
        ("Sandbox", format!("{}{isolation}", standings.sandbox)),
        ("Botbout", site.run.plan.botbout.clone()),
    ];
    stages
        .chain(
            others
                .into_iter()
                .filter(|it| !it.1.is_empty())
                .map(|(name, fact)| (name.into(), fact)),
        )
        .collect()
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
