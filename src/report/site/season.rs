//! A season's own pages: the ladder, and one for each team.

use std::collections::BTreeSet;

use super::{Address, assets, pages};
use crate::error::Result;
use crate::season::{Season, SeasonLadder};

pub struct SeasonSite<S> {
    pub season: S,
    pub ladder: SeasonLadder,
    /// The result of [`Season::history`].
    pub history: Vec<Vec<Option<f64>>>,
    /// The version of the season that it shows, if it is served live.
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
        let view = self.view();
        match address {
            Address::Style => Some(Ok(assets::STYLE.into())),
            Address::Script => Some(Ok(assets::SCRIPT.into())),
            Address::Front => Some(view.ladder_page()),
            Address::Team(slug) => view
                .season
                .teams
                .iter()
                .position(|team| team.slug == *slug)
                .map(|index| view.team_page(index)),
            _ => None,
        }
        .transpose()
    }

    pub(super) fn view(&self) -> pages::SeasonView<'_> {
        pages::SeasonView {
            season: self.season.borrow(),
            ladder: &self.ladder,
            history: &self.history,
            version: &self.version,
        }
    }
}
