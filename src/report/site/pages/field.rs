//! The field's equilibrium and cycles.

use askama::Template;

use super::{PageFrame, PageLink, percent};
use crate::error::Result;
use crate::report::site::{Address, RunSite, html};
use crate::text;
use crate::tournament::standings::{FieldAnalysis, stages_through};

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "field.html")]
struct FieldPage<'a> {
    frame: PageFrame,
    site: &'a RunSite<'a>,
    /// An error explains why there is no analysis, for example because no bot is left.
    field: Result<FieldAnalysis>,
}

impl FieldPage<'_> {
    fn link(&self, name: &str) -> PageLink {
        let plain = || PageLink {
            text: text::printable(name),
            href: Address::Front.to_string(),
            current: false,
        };
        self.site
            .run
            .plan
            .bot(name)
            .map_or_else(plain, |bot| PageLink::bot(self.site, bot))
    }

    fn percent(&self, share: &f64) -> String {
        percent(*share)
    }
}

pub fn field(site: &RunSite<'_>) -> Result<Vec<u8>> {
    let field = FieldAnalysis::new(&site.ledger, stages_through(&site.ledger, None)?);
    html(&FieldPage {
        frame: PageFrame::new(site, "The field", &Address::Field),
        site,
        field,
    })
}
