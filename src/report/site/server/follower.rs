//! Follows a run while it is played, and renders each page once for each state of the run. Nothing
//! is written to disk.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::poller::{Poller, Warn, lock};
use super::{Pages, ResponseBody, STATUS_PATH, ServedState, VERSION_PATH};
use crate::error::{Error, Result};
use crate::referee::{LoadedGame, Venue};
use crate::report::aliases::Naming;
use crate::report::site::{
    Address, Disclosure, RunSite, SiteCache, finals_stage, replays, version,
};
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Run};

/// The options that a site is served with.
#[derive(Clone, Copy)]
pub struct Serving<'a> {
    pub venue: &'a Venue,
    pub disclosure: Disclosure,
    pub naming: &'a Naming,
    pub warn: Warn<'a>,
}

pub struct Follower<'a> {
    serving: Serving<'a>,
    in_season: bool,
    /// The facts as last read. Each poll adds to them.
    facts: Mutex<Facts>,
    poller: Poller<'a, RunSnapshot>,
}

/// One state of the run.
struct RunSnapshot {
    /// The run as stored. Pages are made from the masked `run` and `facts`.
    real: Run,
    run: Run,
    loaded: Arc<LoadedGame>,
    facts: Facts,
    cache: SiteCache,
    is_complete: OnceLock<bool>,
    pages: Mutex<HashMap<Address, Arc<CachedPage>>>,
}

type CachedPage = OnceLock<Result<Option<Vec<u8>>>>;

impl RunSnapshot {
    fn of(real: Run, loaded: Arc<LoadedGame>, facts: &Facts, serving: Serving<'_>) -> Result<Self> {
        let mask = serving.naming.of_run(&real)?.masks.remove(0);
        let (run, facts) = mask.apply(&real, facts);
        let cache = SiteCache::default();
        Ok(Self {
            real,
            run,
            loaded,
            facts,
            cache,
            is_complete: OnceLock::new(),
            pages: Mutex::default(),
        })
    }
}

impl<'a> Follower<'a> {
    pub fn new(run: Run, facts: Facts, serving: Serving<'a>, in_season: bool) -> Result<Self> {
        let loaded = Arc::new(run.load_game(serving.venue)?);
        let poller = Poller::new(RunSnapshot::of(run, loaded, &facts, serving)?, serving.warn);
        Ok(Self {
            serving,
            in_season,
            facts: Mutex::new(facts),
            poller,
        })
    }

    /// The current state of the run, even if another run has replaced it in its folder. If it
    /// cannot be read, this is the last state that could.
    fn now(&self) -> Arc<RunSnapshot> {
        self.poller.now(|before| {
            let run = Run::open(&before.run.folder)?;
            let mut facts = lock(&self.facts);
            if run.plan != before.real.plan {
                let loaded = Arc::new(run.load_game(self.serving.venue)?);
                *facts = Facts::read(&run)?;
                return RunSnapshot::of(run, loaded, &facts, self.serving).map(Some);
            }
            facts.refresh(&run)?;
            if version(&run, &facts) == version(&before.run, &before.facts) {
                return Ok(None);
            }
            RunSnapshot::of(run, before.loaded.clone(), &facts, self.serving).map(Some)
        })
    }

    fn render(&self, address: &Address) -> Result<Option<Vec<u8>>> {
        let snapshot = self.now();
        let site = || {
            let RunSnapshot {
                run,
                loaded,
                facts,
                cache,
                ..
            } = &*snapshot;
            let site = RunSite::new(run, facts, loaded, cache, self.serving.disclosure);
            RunSite {
                live: true,
                in_season: self.in_season,
                ..site
            }
        };
        let warn = |error: &Error| self.poller.warn_once(error);
        if let Address::Replay(id) = *address
            && snapshot.facts.records.contains_key(&id)
        {
            let file = replays::file(&site(), id).inspect_err(warn)?;
            if let Some(problem) = &file.problem {
                warn(problem);
            }
            return Ok(Some(file.bytes));
        }

        let render = || site().render(address).inspect_err(warn);
        let page = lock(&snapshot.pages)
            .entry(address.clone())
            .or_default()
            .clone();
        let rendered = page.get_or_init(render).clone();
        // Missing pages are not cached, because there are infinitely many. Nor are failures, which
        // may be transient.
        if !matches!(rendered, Ok(Some(_))) {
            lock(&snapshot.pages).remove(address);
        }
        rendered
    }
}

impl Pages for Follower<'_> {
    fn presenter(&self) -> Option<String> {
        finals_stage(&self.now().run).map(|_| Address::Finals.to_string())
    }

    fn get(&self, path: &str) -> Result<Option<ResponseBody>> {
        if path == VERSION_PATH {
            let snapshot = self.now();
            return Ok(Some(ResponseBody::plain_text(version(
                &snapshot.run,
                &snapshot.facts,
            ))));
        }
        if path == STATUS_PATH {
            let RunSnapshot {
                run,
                facts,
                is_complete,
                ..
            } = &*self.now();
            let idle_state = || {
                let is_complete =
                    is_complete.get_or_init(|| Ledger::new(&run.plan, facts).is_complete());
                if *is_complete {
                    ServedState::Finished
                } else {
                    ServedState::Stopped
                }
            };
            let version = version(run, facts);
            return Ok(Some(ResponseBody::status(
                &version,
                &run.folder,
                idle_state,
            )));
        }
        ResponseBody::at(path, |address| self.render(address))
    }
}
