//! Following a run as it is played, and making each page once for each state of it. Nothing is written.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::games::Game;
use crate::report::site::{Address, Disclosure, Figures, Site, finals_stage, version};
use crate::tournament::run::{Facts, Run};

/// The least time between two looks at the run folder.
const FRESH: Duration = Duration::from_millis(500);
/// A large run is looked at less often, so that looking takes at most one part in this many of a core.
const THRIFT: u32 = 10;

pub struct Follower<'a> {
    run: &'a Run,
    game: &'a dyn Game,
    disclosure: Disclosure,
    warn: &'a (dyn Fn(&Error) + Sync),
    watch: Mutex<Watch>,
    /// The last warning, so that one which lasts is printed once.
    warned: Mutex<String>,
}

struct Watch {
    facts: Facts,
    stale_at: Instant,
    moment: Arc<Moment>,
}

/// One state of the run. A slow page keeps its own while others move on.
struct Moment {
    facts: Facts,
    figures: Figures,
    pages: Mutex<HashMap<Address, Arc<Page>>>,
}

type Page = OnceLock<Result<Option<Vec<u8>>>>;

impl Moment {
    fn of(Facts { pairings, records, rulings, .. }: &Facts) -> Arc<Self> {
        let facts = Facts {
            pairings: pairings.clone(),
            records: records.clone(),
            rulings: rulings.clone(),
            damaged: Vec::new(),
        };
        Arc::new(Self { facts, figures: Figures::default(), pages: Mutex::default() })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Follower<'a> {
    pub fn new(
        run: &'a Run,
        facts: Facts,
        game: &'a dyn Game,
        disclosure: Disclosure,
        warn: &'a (dyn Fn(&Error) + Sync),
    ) -> Self {
        let watch = Watch { moment: Moment::of(&facts), facts, stale_at: Instant::now() };
        Self { run, game, disclosure, warn, watch: Mutex::new(watch), warned: Mutex::default() }
    }

    pub(super) fn has_finals(&self) -> bool {
        finals_stage(self.run).is_some()
    }

    pub(super) fn version(&self) -> String {
        version(&self.now().facts)
    }

    pub(super) fn render(&self, address: &Address) -> Result<Option<Vec<u8>>> {
        let moment = self.now();
        let render = || {
            let site = Site::new(self.run, &moment.facts, self.game, &moment.figures, self.disclosure);
            Site { live: true, ..site }.render(address).inspect_err(|error| self.warn_once(error))
        };
        if matches!(address, Address::Replay(_)) {
            return render();
        }
        let page = lock(&moment.pages).entry(address.clone()).or_default().clone();
        let made = page.get_or_init(render).clone();
        // There is no end to the pages that do not exist, and a failure may pass.
        if !matches!(made, Ok(Some(_))) {
            lock(&moment.pages).remove(address);
        }
        made
    }

    /// The run as it is, or as it last was if it cannot be read.
    fn now(&self) -> Arc<Moment> {
        let (mut watch, start) = (lock(&self.watch), Instant::now());
        if start >= watch.stale_at {
            match self.require_same_run().and_then(|()| watch.facts.refresh(self.run)) {
                Ok(()) if version(&watch.facts) == version(&watch.moment.facts) => {}
                Ok(()) => watch.moment = Moment::of(&watch.facts),
                Err(error) => self.warn_once(&error),
            }
            watch.stale_at = start + FRESH.max(THRIFT * start.elapsed());
        }
        watch.moment.clone()
    }

    fn require_same_run(&self) -> Result<()> {
        if Run::open(&self.run.folder)?.plan == self.run.plan {
            return Ok(());
        }
        Err(Error::input(format!("{} now holds another run", self.run.folder.display()))
            .remedy("start `botbout serve` again to show it"))
    }

    fn warn_once(&self, error: &Error) {
        if std::mem::replace(&mut *lock(&self.warned), error.cause().into()) != error.cause() {
            (self.warn)(error);
        }
    }
}
