//! A season's own pages: the ladder, and one for each team.

use std::collections::BTreeSet;

use super::{Address, assets, pages};
use crate::error::Result;
use crate::season::{Season, SeasonLadder};

pub struct SeasonSite<S> {
    pub season: S,
    pub ladder: SeasonLadder,
    /// As [`Season::history`] gives it.
    pub history: Vec<Vec<f64>>,
    /// The state of the season that it shows, if a server can tell its pages of a later one.
    pub version: Option<String>,
}

impl<S: std::borrow::Borrow<Season>> SeasonSite<S> {
    pub fn new(season: S) -> Result<Self> {
        let ladder = season.borrow().ladder()?;
        let history = season.borrow().history();
        Ok(Self {
            season,
            ladder,
            history,
            version: None,
        })
    }

    pub fn pages(&self) -> Vec<Address> {
        let slugs = BTreeSet::from_iter(
            self.season
                .borrow()
                .teams
                .iter()
                .map(|team| team.slug.clone()),
        );
        let teams = slugs.into_iter().map(Address::Team);
        [Address::Front, Address::Style, Address::Script]
            .into_iter()
            .chain(teams)
            .collect()
    }

    pub fn render(&self, address: &Address) -> Result<Option<Vec<u8>>> {
        let shown = self.shown();
        match address {
            Address::Style => Some(Ok(assets::STYLE.into())),
            Address::Script => Some(Ok(assets::SCRIPT.into())),
            Address::Front => Some(shown.ladder_page()),
            Address::Team(slug) => shown
                .season
                .teams
                .iter()
                .position(|it| it.slug == *slug)
                .map(|at| shown.team_page(at)),
            _ => None,
        }
        .transpose()
    }

    pub(super) fn shown(&self) -> pages::Shown<'_> {
        pages::Shown {
            season: self.season.borrow(),
            ladder: &self.ladder,
            history: &self.history,
            version: &self.version,
        }
    }
}
