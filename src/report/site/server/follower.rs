//! Follows a run while it is played, and renders each page once for each state of the run. Nothing
//! is written to disk.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::UNIX_EPOCH;

use super::poller::{Poller, Warn, lock};
use super::{Pages, ResponseBody, STATUS_PATH, ServedState, VERSION_PATH};
use crate::error::{Error, Result};
use crate::referee::{LoadedGame, Venue};
use crate::report::aliases::Naming;
use crate::report::site::{
    Address, Disclosure, RoundContext, RunSite, SiteCache, finals_stage, plan_id, replays, version,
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
    season: Option<RoundContext>,
    /// The facts as last read. Each poll adds to them.
    facts: Mutex<Facts>,
    poller: Poller<'a, RunSnapshot>,
}

/// One state of the run.
struct RunSnapshot {
    /// The run as stored. Pages are made from the masked `run` and `facts`.
    real: Run,
    id: String,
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
            id: served_id(&real)?,
            real,
            run,
            loaded,
            facts,
            cache,
            is_complete: OnceLock::new(),
            pages: Mutex::default(),
        })
    }

    fn version(&self) -> String {
        version(&self.id, &self.facts)
    }

    fn is_complete(&self) -> bool {
        let compute = || Ledger::new(&self.run.plan, &self.facts).is_complete();
        *self.is_complete.get_or_init(compute)
    }
}

/// The id of a served run. A rehearsal can have the same plan, so it includes the creation time.
fn served_id(run: &Run) -> Result<String> {
    let created = run
        .created()?
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    Ok(format!("{}-{:x}", plan_id(run), created.as_millis()))
}

impl<'a> Follower<'a> {
    pub fn new(
        run: Run,
        facts: Facts,
        serving: Serving<'a>,
        season: Option<RoundContext>,
    ) -> Result<Self> {
        let loaded = Arc::new(run.load_game(serving.venue)?);
        let poller = Poller::new(RunSnapshot::of(run, loaded, &facts, serving)?, serving.warn);
        Ok(Self {
            serving,
            season,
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
            if run.plan != before.real.plan || served_id(&run)? != before.id {
                let loaded = Arc::new(run.load_game(self.serving.venue)?);
                *facts = Facts::read(&run)?;
                return RunSnapshot::of(run, loaded, &facts, self.serving).map(Some);
            }
            facts.refresh(&run)?;
            if version(&before.id, &facts) == before.version() {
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
                id: snapshot.id.clone(),
                live: true,
                season: self.season.as_ref(),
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
            return Ok(Some(ResponseBody::plain_text(self.now().version())));
        }
        if path == STATUS_PATH {
            let snapshot = self.now();
            let state = ServedState::of_run(&snapshot.run, snapshot.is_complete());
            return Ok(Some(ResponseBody::status(&snapshot.version(), &state)));
        }
        ResponseBody::at(path, |address| self.render(address))
    }
}
