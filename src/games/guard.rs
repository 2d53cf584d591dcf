//! Containing a bug in a game's rules, so that it affects only one match.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Error, Result};

/// Calls into a game's rules. A panic, or any error but the host's, becomes a failure of the rules.
pub fn ask_rules<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = format!("the game's rules panicked: {}", panic_message(&*panic));
        Err(Error::input(cause).remedy("this is no bot's fault, but a bug in the game"))
    });
    result.map_err(|error| error.of_rules(Vec::new()))
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    if let Some(message) = panic.downcast_ref::<String>() {
        return message;
    }
    panic.downcast_ref::<&str>().unwrap_or(&"no message")
}
