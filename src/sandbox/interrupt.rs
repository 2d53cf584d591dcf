//! Handles Ctrl-C: every wait on a sandbox ends and the command unwinds, leaving nothing behind.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Makes SIGINT, SIGTERM and SIGHUP request a stop. A second signal ends the process at once. That
/// is also safe, because helpers clean up when their socket closes.
pub fn watch() {
    extern "C" fn request(signal: libc::c_int) {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            // SAFETY: `_exit` is async-signal-safe.
            unsafe { libc::_exit(128 + signal) }
        }
    }
    // SAFETY: the handler touches only an atomic, and a zeroed `sigaction` is a valid one.
    unsafe {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            // Under nohup a hang-up must stay ignored.
            if signal != libc::SIGHUP || action.sa_sigaction != libc::SIG_IGN {
                // SA_RESTART is left off, so that a read from the keyboard is interrupted too.
                action.sa_flags = 0;
                action.sa_sigaction = request as *const () as usize;
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
        // A file-size limit on Botbout itself should cause an error, like a full disk, rather than
        // kill the process.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Makes SIGINT do nothing until the next [`watch`], for a child that shares the terminal and gives
/// Ctrl-C its own meaning. Unlike an ignored signal, a handler is not inherited.
pub fn leave_ctrl_c_to_child() {
    extern "C" fn do_nothing(_: libc::c_int) {}
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGINT, do_nothing as *const () as usize) };
}

/// Fails once a stop has been requested.
pub fn check() -> Result<()> {
    if REQUESTED.load(Ordering::Relaxed) {
        Err(Error::interrupted())
    } else {
        Ok(())
    }
}
