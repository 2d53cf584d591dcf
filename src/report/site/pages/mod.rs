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
mod times;

use askama::Template;

pub use bot::bot;
pub use cross_table::cross_table;
pub use feedback::{Addressee, feedback};
pub use field::field;
pub use finals::{finals, presenter};
pub use front::front;
pub use season::Shown;
pub use series::{ruling, series_link};
pub use stage::{round, stage};

use super::{Address, Site, html, version};
use crate::error::{Rejection, Result};
use crate::text::{self, capitalised};
use crate::tournament::{BotId, Stage};

struct Link {
    text: String,
    href: String,
    /// Whether it leads to the page, or the part of the site, that it is on.
    current: bool,
}

impl Link {
    fn new(text: impl Into<String>, to: &Address, here: &Address) -> Self {
        Self {
            text: text.into(),
            href: to.to_string(),
            current: to == here,
        }
    }

    fn bot(site: &Site<'_>, bot: BotId) -> Self {
        Self {
            text: text::printable(site.run.plan.name(bot)),
            href: site.bot_page(bot).to_string(),
            current: false,
        }
    }
}

/// What `layout.html` puts around a page.
struct Frame {
    title: String,
    name: String,
    sections: Vec<Link>,
    /// The state of the run that the page shows, if a server can tell it of a later one.
    version: Option<String>,
}

impl Frame {
    /// `section` is the page in the masthead under which this one belongs.
    fn new(site: &Site<'_>, title: impl Into<String>, section: &Address) -> Self {
        let stages = &site.ledger.stages;
        let season = Link {
            text: "Season".into(),
            href: format!("../../{}", Address::Front),
            current: false,
        };
        let mut sections = Vec::from_iter(site.in_season.then_some(season));
        sections.push(Link::new("Overview", &Address::Front, section));
        for results in stages {
            let mut name = format_name(results.stage);
            if stages
                .iter()
                .filter(|other| other.stage.kind.name == results.stage.kind.name)
                .count()
                > 1
            {
                name = format!("{}. {name}", results.number);
            }
            sections.push(Link::new(name, &Address::Stage(results.number), section));
        }
        sections.extend(
            site.has_field()
                .then(|| Link::new("Field", &Address::Field, section)),
        );
        sections.extend(
            site.finals_stage()
                .map(|_| Link::new("Presenter", &Address::Finals, section)),
        );
        Self {
            title: title.into(),
            name: text::printable(&site.run.plan.settings.name),
            sections,
            version: site.live.then(|| version(site.run, site.ledger.facts)),
        }
    }
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "replay.html")]
struct Viewer {
    frame: Frame,
}

pub fn viewer(site: &Site<'_>) -> Result<Vec<u8>> {
    html(&Viewer {
        frame: Frame::new(site, "Replay", &Address::Viewer),
    })
}

fn format_name(stage: &Stage) -> String {
    capitalised(stage.kind.noun)
}

/// Why an entry cannot play, for a public page. The text is always Botbout's own: the full reason
/// can quote the entry's source or output.
fn public_reason(rejection: Option<Rejection>) -> &'static str {
    rejection.map_or("the organiser has the reason", Rejection::summary)
}

/// `words` with only the last part of each path in it, since the folders are the organiser's own.
fn without_paths(words: &str) -> String {
    // A path may hold spaces, so all from its start to the last slash within the same quotes goes.
    let shortened = |part: &str| match (part.find('/'), part.rfind('/')) {
        (Some(first), Some(last)) => [
            &part[..part[..first].rfind(' ').map_or(0, |space| space + 1)],
            &part[last + 1..],
        ]
        .concat(),
        _ => part.into(),
    };
    words.split_inclusive(['`', '"']).map(shortened).collect()
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
