//! Looking at a folder again only now and then, and keeping what was last seen if it cannot be read.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// The least time between two looks.
const FRESH: Duration = Duration::from_millis(500);
/// A large folder is looked at less often, so that looking takes at most one part in this many of a core.
const THRIFT: u32 = 10;

pub type Warn<'a> = &'a (dyn Fn(&Error) + Sync);

pub struct Watch<'a, T> {
    /// What was last seen, and when that goes stale. A slow page keeps its own while others move on.
    seen: Mutex<(Arc<T>, Instant)>,
    warn: Warn<'a>,
    /// The last warning, so that one which lasts is printed once.
    warned: Mutex<String>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a, T> Watch<'a, T> {
    pub fn new(first: T, warn: Warn<'a>) -> Self {
        Self {
            seen: Mutex::new((Arc::new(first), Instant::now())),
            warn,
            warned: Mutex::default(),
        }
    }

    /// `look` gives what there is now, if that differs from what there was.
    pub fn now(&self, look: impl FnOnce(&T) -> Result<Option<T>>) -> Arc<T> {
        let mut seen = lock(&self.seen);
        let start = Instant::now();
        if start >= seen.1 {
            if let Ok(Some(changed)) = look(&seen.0).inspect_err(|error| self.warn_once(error)) {
                seen.0 = Arc::new(changed);
            }
            seen.1 = start + FRESH.max(THRIFT * start.elapsed());
        }
        seen.0.clone()
    }

    pub fn warn_once(&self, error: &Error) {
        if std::mem::replace(&mut *lock(&self.warned), error.cause().into()) != error.cause() {
            (self.warn)(error);
        }
    }
}
