//! Following a run as it is played, and making each page once for each state of it. Nothing is written.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::watch::{Warn, Watch, lock};
use super::{Body, Pages, STATUS_PATH, VERSION_PATH};
use crate::error::{Error, Result};
use crate::referee::{LoadedGame, Venue};
use crate::report::aliases::Naming;
use crate::report::site::{Address, Disclosure, Figures, Site, finals_stage, replays, version};
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Run};

/// What a site is served with.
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
    /// As they were last read, which the next look adds to.
    facts: Mutex<Facts>,
    watch: Watch<'a, Moment>,
}

/// One state of the run.
struct Moment {
    /// As it is stored. Pages are made from the masked `run` and `facts`.
    real: Run,
    run: Run,
    loaded: Arc<LoadedGame>,
    facts: Facts,
    figures: Figures,
    is_complete: OnceLock<bool>,
    pages: Mutex<HashMap<Address, Arc<Page>>>,
}

type Page = OnceLock<Result<Option<Vec<u8>>>>;

impl Moment {
    fn of(real: Run, loaded: Arc<LoadedGame>, facts: &Facts, serving: Serving<'_>) -> Result<Self> {
        let mask = serving.naming.of_run(&real)?.masks.remove(0);
        let (run, facts) = mask.apply(&real, facts);
        let figures = Figures::default();
        Ok(Self {
            real,
            run,
            loaded,
            facts,
            figures,
            is_complete: OnceLock::new(),
            pages: Mutex::default(),
        })
    }
}

impl<'a> Follower<'a> {
    pub fn new(run: Run, facts: Facts, serving: Serving<'a>, in_season: bool) -> Result<Self> {
        let loaded = Arc::new(run.load_game(serving.venue)?);
        let watch = Watch::new(Moment::of(run, loaded, &facts, serving)?, serving.warn);
        Ok(Self {
            serving,
            in_season,
            facts: Mutex::new(facts),
            watch,
        })
    }

    /// The run as it is, even if another has taken its folder, or as it last was if it cannot be read.
    fn now(&self) -> Arc<Moment> {
        self.watch.now(|before| {
            let run = Run::open(&before.run.folder)?;
            let mut facts = lock(&self.facts);
            if run.plan != before.real.plan {
                let loaded = Arc::new(run.load_game(self.serving.venue)?);
                *facts = Facts::read(&run)?;
                return Moment::of(run, loaded, &facts, self.serving).map(Some);
            }
            facts.refresh(&run)?;
            let has_changed = version(&run, &facts) != version(&before.run, &before.facts);
            has_changed
                .then(|| Moment::of(run, before.loaded.clone(), &facts, self.serving))
                .transpose()
        })
    }

    fn render(&self, address: &Address) -> Result<Option<Vec<u8>>> {
        let moment = self.now();
        let site = || {
            let Moment {
                run,
                loaded,
                facts,
                figures,
                ..
            } = &*moment;
            let site = Site::new(
                run,
                facts,
                loaded.game.as_ref(),
                figures,
                self.serving.disclosure,
            );
            Site {
                live: true,
                in_season: self.in_season,
                ..site
            }
        };
        let warn = |error: &Error| self.watch.warn_once(error);
        if let Address::Replay(id) = *address
            && moment.facts.records.contains_key(&id)
        {
            let file = replays::file(&site(), id).inspect_err(warn)?;
            if let Some(problem) = &file.problem {
                warn(problem);
            }
            return Ok(Some(file.bytes));
        }
        let render = || site().render(address).inspect_err(warn);
        let page = lock(&moment.pages)
            .entry(address.clone())
            .or_default()
            .clone();
        let made = page.get_or_init(render).clone();
        // There is no end to the pages that do not exist, and a failure may pass.
        if !matches!(made, Ok(Some(_))) {
            lock(&moment.pages).remove(address);
        }
        made
    }
}

impl Pages for Follower<'_> {
    fn presenter(&self) -> Option<String> {
        finals_stage(&self.now().run).map(|_| Address::Finals.to_string())
    }

    fn get(&self, path: &str) -> Result<Option<Body>> {
        if path == VERSION_PATH {
            let moment = self.now();
            return Ok(Some(Body::words(version(&moment.run, &moment.facts))));
        }
        if path == STATUS_PATH {
            let Moment {
                run,
                facts,
                is_complete,
                ..
            } = &*self.now();
            let is_complete =
                || *is_complete.get_or_init(|| Ledger::new(&run.plan, facts).is_complete());
            return Ok(Some(Body::status(
                &version(run, facts),
                &run.folder,
                || {
                    if is_complete() { "Finished" } else { "Stopped" }
                },
            )));
        }
        Body::at(path, |address| self.render(address))
    }
}
