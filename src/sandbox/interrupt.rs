//! Ctrl-C: waits on sandboxes end, and the command unwinds, so that nothing is left behind.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Makes SIGINT, SIGTERM and SIGHUP ask for a stop. A second signal ends the process at once, which is safe
/// too: helpers clear up when their socket closes.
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
                // Without SA_RESTART, so that a read from the keyboard ends too.
                action.sa_flags = 0;
                action.sa_sigaction = request as *const () as usize;
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
        // A file-size limit on Botbout itself should be an error like a full disk, not sudden death.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Fails once a stop has been asked for.
pub fn check() -> Result<()> {
    if REQUESTED.load(Ordering::Relaxed) {
        Err(Error::interrupted())
    } else {
        Ok(())
    }
}
