//! Keeping a bug in a game's rules from spoiling more than one match.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Error, Result};

/// Makes a call into a game's rules. Unless the host failed, an error or a panic is then a failure of the rules.
pub fn ask_rules<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Error::input(format!(
            "the game's rules panicked: {}",
            message.unwrap_or("no message")
        ))
        .remedy("this is no bot's fault, but a bug in the game"))
    });
    result.map_err(|error| error.of_rules(Vec::new()))
}
