//! The field's equilibrium and cycles.

use askama::Template;

use super::{Frame, Link, percent};
use crate::error::Result;
use crate::report::site::{Address, Site, html};
use crate::text;
use crate::tournament::standings::{FieldAnalysis, stages_through};

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "field.html")]
struct Page<'a> {
    frame: Frame,
    site: &'a Site<'a>,
    /// Or why there is no analysis, as when no bot is left to analyse.
    field: Result<FieldAnalysis>,
}

impl Page<'_> {
    fn link(&self, name: &str) -> Link {
        let plain = || Link {
            text: text::printable(name),
            href: Address::Front.to_string(),
            current: false,
        };
        self.site
            .run
            .plan
            .bot(name)
            .map_or_else(plain, |bot| Link::bot(self.site, bot))
    }

    fn percent(&self, share: &f64) -> String {
        percent(*share)
    }
}

pub fn field(site: &Site<'_>) -> Result<Vec<u8>> {
    let field = FieldAnalysis::new(&site.ledger, stages_through(&site.ledger, None)?);
    html(&Page {
        frame: Frame::new(site, "The field", &Address::Field),
        site,
        field,
    })
}
