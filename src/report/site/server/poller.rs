//! Polls a folder at a limited rate, and keeps the last good state if it cannot be read.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// The minimum time between two polls.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(500);
/// A large folder is polled less often: the interval is at least this many times as long as a poll
/// takes.
const INTERVAL_FACTOR: u32 = 10;

pub type Warn<'a> = &'a (dyn Fn(&Error) + Sync);

struct Polled<T> {
    /// Shared, so that a slow page can keep its state while others move on.
    state: Arc<T>,
    expires: Instant,
}

pub struct Poller<'a, T> {
    latest: Mutex<Polled<T>>,
    warn: Warn<'a>,
    /// The last warning, so that a persistent one is printed only once.
    last_warning: Mutex<String>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a, T> Poller<'a, T> {
    pub fn new(first: T, warn: Warn<'a>) -> Self {
        Self {
            latest: Mutex::new(Polled {
                state: Arc::new(first),
                expires: Instant::now(),
            }),
            warn,
            last_warning: Mutex::default(),
        }
    }

    /// The current state. `poll` is given the previous state, and returns a new one if it differs.
    pub fn now(&self, poll: impl FnOnce(&T) -> Result<Option<T>>) -> Arc<T> {
        let mut latest = lock(&self.latest);
        let start = Instant::now();
        if start >= latest.expires {
            match poll(&latest.state) {
                Ok(Some(changed)) => latest.state = Arc::new(changed),
                Ok(None) => {}
                Err(error) => self.warn_once(&error),
            }
            latest.expires = start + SHORTEST_INTERVAL.max(INTERVAL_FACTOR * start.elapsed());
        }
        latest.state.clone()
    }

    pub fn warn_once(&self, error: &Error) {
        let previous = std::mem::replace(&mut *lock(&self.last_warning), error.cause().into());
        if previous != error.cause() {
            (self.warn)(error);
        }
    }
}
