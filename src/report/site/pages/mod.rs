//! The pages: each module turns standings and series into what its template prints.

mod bot;
mod bracket;
mod cross_table;
mod feedback;
mod field;
mod finals;
mod front;
mod progress;
mod season;
mod series;
mod stage;
mod sums;
mod table;
mod team;
mod tiles;
mod times;
mod versions;

use std::fmt;

use askama::Template;

pub use bot::bot;
pub use cross_table::cross_table;
pub use feedback::{FeedbackRecipient, SeasonEntry, feedback};
pub use field::field;
pub use finals::{finals, presenter};
pub use front::front;
pub use season::SeasonView;
pub use series::{ruling, series_link};
pub use stage::{round, stage};

use super::{Address, RoundContext, RunSite, html, version};
use crate::error::{Rejection, Result};
use crate::report::analysis::percent;
use crate::text::{self, capitalised};
use crate::tournament::standings::{RulingRow, Standings};
use crate::tournament::{BotId, Stage};

struct PageLink {
    text: String,
    href: String,
    /// Whether it points to the current page or section.
    current: bool,
}

impl PageLink {
    fn new(text: impl Into<String>, to: &Address, here: &Address) -> Self {
        Self {
            text: text.into(),
            href: to.to_string(),
            current: to == here,
        }
    }

    fn bot(site: &RunSite<'_>, bot: BotId) -> Self {
        Self {
            text: text::printable(site.run.plan.name(bot)),
            href: site.bot_page(bot).to_string(),
            current: false,
        }
    }
}

/// What `layout.html` puts around a page.
struct PageFrame {
    title: String,
    name: String,
    sections: Vec<PageLink>,
    /// The version of the run that the page shows, if it is served live.
    version: Option<String>,
}

impl PageFrame {
    /// `section` is the entry in the navigation bar that this page belongs to.
    fn new(site: &RunSite<'_>, title: impl Into<String>, section: &Address) -> Self {
        let stages = &site.ledger.stages;
        let mut sections = Vec::new();
        if site.season.is_some() {
            sections.push(PageLink {
                text: "Season".into(),
                href: RoundContext::link(&Address::Front),
                current: false,
            });
        }
        sections.push(PageLink::new("Overview", &Address::Front, section));
        for results in stages {
            let mut name = if site.is_practice {
                "Matches".into()
            } else {
                format_name(results.stage)
            };
            let same_name = stages
                .iter()
                .filter(|other| format_name(other.stage) == name);
            if same_name.count() > 1 {
                name = format!("{}. {name}", results.number);
            }
            sections.push(PageLink::new(
                name,
                &Address::Stage(results.number),
                section,
            ));
        }
        if site.has_field() {
            sections.push(PageLink::new("Field", &Address::Field, section));
        }
        if site.finals_stage().is_some() {
            sections.push(PageLink::new("Presenter", &Address::Finals, section));
        }
        Self {
            title: title.into(),
            name: text::printable(site.name()),
            sections,
            version: site.live.then(|| version(&site.id, site.ledger.facts)),
        }
    }
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "replay.html")]
struct ViewerPage {
    frame: PageFrame,
}

pub fn viewer(site: &RunSite<'_>) -> Result<Vec<u8>> {
    html(&ViewerPage {
        frame: PageFrame::new(site, "Replay", &Address::Viewer),
    })
}

fn format_name(stage: &Stage) -> String {
    capitalised(stage.kind.noun)
}

/// The number of a run's matches that have a result, and how many of those are void.
fn match_count(standings: &Standings) -> String {
    let matches = text::count(standings.matches_played, "match");
    match standings.matches_void {
        0 => matches,
        void => format!("{matches} ({void} void)"),
    }
}

/// Says that `ruling` disqualified a bot from `contest`, and why.
fn disqualified_from(contest: impl fmt::Display, ruling: &RulingRow) -> String {
    text::printable(&format!(
        "Disqualified from {contest} by ruling {}. The reason: {}.",
        ruling.number,
        ruling.reason.trim_end_matches('.')
    ))
}

/// Why an entry cannot play, for a public page. The text is always Botbout's own: the full reason
/// can quote the entry's source or output.
fn public_reason(rejection: Option<Rejection>, full_reason: &str) -> &'static str {
    let rejection = rejection.or_else(|| Rejection::of_stored_reason(full_reason));
    rejection.map_or("the organiser has the reason", Rejection::summary)
}

/// Shortens each path in `text` to its last component, because the organiser's folders are private.
fn without_paths(text: &str) -> String {
    // A path can contain spaces, so it is taken to run to the last slash within the same quotes.
    let shortened = |part: &str| {
        let (Some(first_slash), Some(last_slash)) = (part.find('/'), part.rfind('/')) else {
            return part.to_owned();
        };
        let path_start = part[..first_slash].rfind(' ').map_or(0, |space| space + 1);
        [&part[..path_start], &part[last_slash + 1..]].concat()
    };
    text.split_inclusive(['`', '"']).map(shortened).collect()
}
