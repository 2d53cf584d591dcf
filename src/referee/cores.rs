//! Gives each thinking bot a core to itself, however many matches are in play.
//!
//! The fair clock does not charge a bot for waiting. But a bot that times its own search by the
//! wall clock would still search less deeply on a shared core.

use std::sync::{Condvar, Mutex, PoisonError};

pub struct Cores {
    free: Mutex<usize>,
    released: Condvar,
}

/// A core that is in use until this is dropped.
pub struct ReservedCore<'a>(&'a Cores);

impl Cores {
    pub fn new(count: usize) -> Self {
        Self {
            free: Mutex::new(count),
            released: Condvar::new(),
        }
    }

    /// Waits until a core is free.
    pub fn reserve(&self) -> ReservedCore<'_> {
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.released.wait_while(free, |free| *free == 0);
        *waited.unwrap_or_else(PoisonError::into_inner) -= 1;
        ReservedCore(self)
    }
}

impl Drop for ReservedCore<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.released.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread;

    use super::*;

    #[test]
    fn no_more_threads_work_at_once_than_there_are_cores() {
        let cores = Cores::new(2);
        let working = AtomicUsize::new(0);
        let work = || {
            for _ in 0..200 {
                let _core = cores.reserve();
                assert!(working.fetch_add(1, Ordering::SeqCst) < 2);
                thread::yield_now();
                working.fetch_sub(1, Ordering::SeqCst);
            }
        };
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(work);
            }
        });
    }
}
