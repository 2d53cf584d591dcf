//! A season's own pages: the ladder, and one for each team.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Address, assets, pages};
use crate::error::Result;
use crate::season::{Season, SeasonLadder, SeasonRound};

/// What a round's pages need from their season, whose own pages are two folders up.
#[derive(Serialize)]
pub struct RoundContext {
    /// The round's full title. A later final can change it.
    pub name: String,
    /// The slug of each entry's team, by the entry's name.
    slugs: BTreeMap<String, String>,
}

impl RoundContext {
    pub fn new(season: &Season, round: &SeasonRound) -> Self {
        let slug =
            |(name, &team): (&String, &usize)| (name.clone(), season.teams[team].slug.clone());
        Self {
            name: round.full_title(),
            slugs: round.teams.iter().map(slug).collect(),
        }
    }

    /// The link from a round's page to one of the season's.
    pub fn link(page: &Address) -> String {
        format!("../../{page}")
    }

    /// The link to the page of the team that was entered under `name`.
    pub fn team_link(&self, name: &str) -> Option<String> {
        Some(Self::link(&Address::Team(self.slugs.get(name)?.clone())))
    }
}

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
