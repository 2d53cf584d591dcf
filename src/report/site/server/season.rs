//! Follows a season: its own pages, and each round's pages once they are requested.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::poller::{Poller, lock};
use super::{Follower, Pages, ResponseBody, STATUS_PATH, ServedState, Serving, VERSION_PATH};
use crate::error::Result;
use crate::report::site::{RoundContext, SeasonSite};
use crate::season::{IndexUse, Season};
use crate::tournament::run::{Facts, ROUNDS, Run};

pub struct SeasonFollower<'a> {
    serving: Serving<'a>,
    poller: Poller<'a, SeasonSite<Season>>,
    rounds: Mutex<HashMap<String, Arc<Follower<'a>>>>,
}

fn live_site(season: &Season, serving: Serving<'_>) -> Result<SeasonSite<Season>> {
    let masked = season.masked(&serving.naming.of_season(season).masks)?;
    Ok(SeasonSite {
        version: Some(season.digest()),
        ..SeasonSite::new(masked)?
    })
}

impl<'a> SeasonFollower<'a> {
    pub fn new(season: Season, serving: Serving<'a>) -> Result<Self> {
        Ok(Self {
            serving,
            poller: Poller::new(live_site(&season, serving)?, serving.warn),
            rounds: Mutex::default(),
        })
    }

    fn now(&self) -> Arc<SeasonSite<Season>> {
        self.poller.now(|before| {
            let season = Season::open(&before.season.folder, IndexUse::ByIndex)?;
            if season.digest() == before.ladder.digest {
                return Ok(None);
            }
            if season.rounds.len() != before.season.rounds.len() {
                // A team may choose another alias in a new round, and earlier rounds then show it
                // too.
                lock(&self.rounds).clear();
            }
            live_site(&season, self.serving).map(Some)
        })
    }

    fn round(&self, name: &str) -> Result<Option<Arc<Follower<'a>>>> {
        let site = self.now();
        if let Some(follower) = lock(&self.rounds).get(name) {
            return Ok(Some(follower.clone()));
        }
        let Some(round) = site.season.rounds.iter().find(|round| round.name() == name) else {
            return Ok(None);
        };
        let run = Run::open(&round.run.folder)?;
        let facts = Facts::read(&run)?;
        let context = RoundContext::new(&site.season, round);
        let follower = Arc::new(Follower::new(run, facts, self.serving, Some(context))?);
        Ok(Some(
            lock(&self.rounds)
                .entry(name.into())
                .or_insert(follower)
                .clone(),
        ))
    }
}

impl Pages for SeasonFollower<'_> {
    fn presenter(&self) -> Option<String> {
        let name = self.now().season.last_final()?.name();
        let round = self.round(&name).ok()??;
        Some(format!("{ROUNDS}/{name}/{}", round.presenter()?))
    }

    fn get(&self, path: &str) -> Result<Option<ResponseBody>> {
        let in_round = path
            .strip_prefix(ROUNDS)
            .and_then(|rest| rest.strip_prefix('/')?.split_once('/'));
        match in_round {
            Some((name, rest)) => {
                let round = self
                    .round(name)
                    .inspect_err(|error| self.poller.warn_once(error))?;
                round.map_or(Ok(None), |round| round.get(rest))
            }
            None if path == VERSION_PATH => Ok(Some(ResponseBody::plain_text(
                self.now().ladder.digest.clone(),
            ))),
            None if path == STATUS_PATH => {
                let site = self.now();
                let state = ServedState::of_season(&site.season);
                Ok(Some(ResponseBody::status(&site.ladder.digest, &state)))
            }
            None => ResponseBody::at(path, |address| self.now().render(address)),
        }
    }
}
