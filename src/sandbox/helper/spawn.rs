//! Starting a program: the few system calls between the fork and `execve`.

use std::ffi::{CString, c_char};
use std::io;
use std::os::fd::RawFd;
use std::time::Duration;

use nix::sys::resource::{Resource, setrlimit};

use super::home::HomeFiles;
use super::scratch::Scratch;
use super::{checked, os};
use crate::sandbox::wire::Spec;
use crate::sandbox::{Level, Lifetime, SEED_VARIABLE, TurnRequest, rlimits};

/// The user that a program takes itself for, on any machine.
const USER: &str = "bot";

/// A program, ready to start without allocating.
pub struct Spawner {
    argv: Vec<CString>,
    env: Vec<CString>,
    folder: CString,
    rlimits: Vec<(Resource, u64)>,
}

/// A process that has ended.
#[derive(Debug, Clone, Copy)]
pub struct Exit {
    pub status: i32,
    pub cpu: Duration,
    /// In the system's unit: see `os::MAX_RSS_UNIT`.
    pub max_rss: u64,
}

impl Spawner {
    /// `more` holds the resource limits that only this system has.
    pub fn new(
        spec: &Spec,
        home: &HomeFiles,
        scratch: &Scratch,
        more: Vec<(Resource, u64)>,
    ) -> io::Result<Self> {
        let Spec {
            program, limits, ..
        } = spec;
        let top = scratch.path.to_string_lossy();
        let files = program
            .files
            .as_ref()
            .map(|folder| folder.to_string_lossy());
        let in_the_copy = |text: &str| {
            files
                .as_ref()
                .map_or_else(|| text.to_owned(), |files| text.replace(&**files, &top))
        };
        let deadline = home.deadline_path().to_string_lossy();
        let mut basics = vec![
            ("PATH", "/usr/local/bin:/usr/bin:/bin"),
            ("LANG", "C.UTF-8"),
            ("HOME", &top),
            ("TMPDIR", &top),
            ("USER", USER),
            ("LOGNAME", USER),
        ];
        if program.lifetime != Lifetime::Command {
            basics.push(("BOTBOUT_DEADLINE", &deadline));
        }
        if program.lifetime.is_long() {
            // On a terminal, programs colour what they print unless they are told not to.
            basics.extend([
                ("BOTBOUT_LAUNCH", "match"),
                ("TERM", "dumb"),
                ("NO_COLOR", "1"),
            ]);
        }
        basics.retain(|(name, _)| program.env.iter().all(|(own, _)| own != name));
        let own = program
            .env
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        let env = basics
            .into_iter()
            .chain(own)
            .map(|(name, value)| format!("{name}={}", in_the_copy(value)));
        let state = (program.lifetime == Lifetime::Turn)
            .then(|| home.state_path().to_string_lossy().into_owned());
        let argv = program
            .argv
            .iter()
            .map(|word| in_the_copy(word))
            .chain(state);

        // Not every imitation of Linux has this limit, and the basic level promises no isolation.
        if !program.is_botbout
            && let Err(error) = rlimits::mark_as_submission()
            && spec.level != Level::Basic
        {
            return Err(error.into());
        }
        let mut rlimits = more;
        for (resource, value) in rlimits::settings(limits) {
            match resource {
                // A program may add to a file that it came with.
                Resource::RLIMIT_FSIZE => rlimits.push((
                    resource,
                    rlimits::attainable(resource, value + scratch.largest_file()),
                )),
                Resource::RLIMIT_NOFILE | Resource::RLIMIT_CPU => rlimits.push((resource, value)),
                // The helper can live with the others, so it takes them on once and for all.
                _ => setrlimit(resource, value, value)?,
            }
        }
        Ok(Self {
            argv: argv.map(CString::new).collect::<Result<_, _>>()?,
            env: env.map(CString::new).collect::<Result<_, _>>()?,
            folder: CString::new(&*scratch.path.join(&program.start_in).to_string_lossy())?,
            rlimits,
        })
    }

    /// Starts the program as the leader of a new process group, with `descriptors` as its 0, 1, 2 and so on.
    /// They must all be numbered above those.
    pub fn start(
        &self,
        step: &TurnRequest,
        descriptors: &[RawFd],
        confinement: &os::Confinement,
    ) -> io::Result<i32> {
        let of_step = [
            CString::new(format!("{SEED_VARIABLE}={}", step.seed))?,
            CString::new(format!("BOTBOUT_TIME_MS={}", step.time.as_millis()))?,
        ];
        let pointers = |strings: &[CString], more: &[CString]| {
            strings
                .iter()
                .chain(more)
                .map(|it| it.as_ptr())
                .chain([std::ptr::null()])
                .collect::<Vec<*const c_char>>()
        };
        let argv = pointers(&self.argv, &[]);
        let env = pointers(&self.env, &of_step);
        // SAFETY: the closure makes only system calls, on pointers that outlive it, and allocates nothing.
        unsafe {
            os::fork_exec(&mut || {
                for (number, &descriptor) in descriptors.iter().enumerate() {
                    checked(libc::dup2(descriptor, number as i32))?;
                }
                checked(libc::chdir(self.folder.as_ptr()))?;
                for &(resource, value) in &self.rlimits {
                    setrlimit(resource, value, value)?;
                }
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                confinement.enter()?;
                checked(libc::execve(argv[0], argv.as_ptr(), env.as_ptr())).map(drop)
            })
        }
    }
}

/// What `reap` found.
pub enum Reaped {
    Process(i32, Exit),
    AllRunning,
    NoChildren,
}

/// Collects one ended child, without waiting.
pub fn reap() -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, and both pointers are to locals.
    let (id, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (
            libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage),
            usage,
        )
    };
    let time =
        |spent: libc::timeval| Duration::new(spent.tv_sec as u64, spent.tv_usec as u32 * 1000);
    match id {
        0 => Reaped::AllRunning,
        ..0 => Reaped::NoChildren,
        _ => Reaped::Process(
            id,
            Exit {
                status,
                cpu: time(usage.ru_utime) + time(usage.ru_stime),
                max_rss: usage.ru_maxrss as u64,
            },
        ),
    }
}
