//! Following a season: its own pages, and each round's once that is asked for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::watch::{Watch, lock};
use super::{Body, Follower, Pages, STATUS_PATH, Serving, VERSION_PATH};
use crate::error::Result;
use crate::report::site::SeasonSite;
use crate::season::{IndexUse, Season};
use crate::tournament::run::{Facts, ROUNDS, Run};

pub struct SeasonFollower<'a> {
    serving: Serving<'a>,
    watch: Watch<'a, SeasonSite<Season>>,
    rounds: Mutex<HashMap<String, Arc<Follower<'a>>>>,
}

fn live(season: &Season, serving: Serving<'_>) -> Result<SeasonSite<Season>> {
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
            watch: Watch::new(live(&season, serving)?, serving.warn),
            rounds: Mutex::default(),
        })
    }

    fn now(&self) -> Arc<SeasonSite<Season>> {
        self.watch.now(|before| {
            let season = Season::open(&before.season.folder, IndexUse::ByIndex)?;
            if season.digest() == before.ladder.digest {
                return Ok(None);
            }
            if season.rounds.len() != before.season.rounds.len() {
                // In a new round a team may have chosen another alias, which earlier rounds then show too.
                lock(&self.rounds).clear();
            }
            live(&season, self.serving).map(Some)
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
        let follower = Arc::new(Follower::new(run, facts, self.serving, true)?);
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
        Some(format!(
            "{ROUNDS}/{name}/{}",
            self.round(&name).ok()??.presenter()?
        ))
    }

    fn get(&self, path: &str) -> Result<Option<Body>> {
        match path
            .strip_prefix(ROUNDS)
            .and_then(|rest| rest.strip_prefix('/')?.split_once('/'))
        {
            Some((name, rest)) => {
                let round = self
                    .round(name)
                    .inspect_err(|error| self.watch.warn_once(error))?;
                round.map_or(Ok(None), |round| round.get(rest))
            }
            None if path == VERSION_PATH => Ok(Some(Body::words(self.now().ladder.digest.clone()))),
            None if path == STATUS_PATH => {
                let site = self.now();
                Ok(Some(Body::status(
                    &site.ladder.digest,
                    &site.season.folder,
                    || "Between rounds",
                )))
            }
            None => Body::at(path, |address| self.now().render(address)),
        }
    }
}
