//! Starts a program: its arguments, environment and limits, and the few system calls between the
//! fork and `execve`.

use std::ffi::{CString, c_char};
use std::io;
use std::os::fd::RawFd;
use std::time::Duration;

use nix::sys::resource::{Resource, setrlimit};

use super::home::HomeFiles;
use super::scratch::Scratch;
use super::{checked, os};
use crate::sandbox::wire::HelperSpec;
use crate::sandbox::{Level, Lifetime, SEED_VARIABLE, TurnRequest, rlimits};

/// A program, ready to start without allocating.
pub struct ProgramSpawner {
    argv: Vec<CString>,
    env: Vec<CString>,
    folder: CString,
    rlimits: Vec<(Resource, u64)>,
}

/// A process that has ended.
#[derive(Debug, Clone, Copy)]
pub struct ProcessExit {
    pub status: i32,
    pub cpu: Duration,
    /// In the system's unit: see `os::MAX_RSS_UNIT`.
    pub max_rss: u64,
}

impl ProgramSpawner {
    /// `system_rlimits` holds the resource limits that only this operating system has.
    pub fn new(
        spec: &HelperSpec,
        home: &HomeFiles,
        scratch: &Scratch,
        system_rlimits: Vec<(Resource, u64)>,
    ) -> io::Result<Self> {
        let program = &spec.program;
        let scratch_path = scratch.path.to_string_lossy();
        let in_scratch = |text: &str| program.in_scratch(text, &scratch_path);

        let env = program
            .environment(&scratch_path, &home.deadline_path().to_string_lossy())
            .into_iter()
            .map(|(name, value)| format!("{name}={value}"));
        let mut argv: Vec<String> = program.argv.iter().map(|word| in_scratch(word)).collect();
        if program.lifetime == Lifetime::Turn {
            argv.push(home.state_path().to_string_lossy().into_owned());
        }

        // Some emulations of Linux lack this limit. That is acceptable at the basic level, which
        // promises no isolation.
        if !program.is_botbout
            && let Err(error) = rlimits::mark_as_submission()
            && spec.level != Level::Basic
        {
            return Err(error.into());
        }
        let mut rlimits = system_rlimits;
        for (resource, value) in rlimits::settings(&spec.limits) {
            match resource {
                Resource::RLIMIT_FSIZE => {
                    // A program may append to one of its own files.
                    let size = rlimits::attainable(resource, value + scratch.largest_file());
                    rlimits.push((resource, size));
                }
                Resource::RLIMIT_NOFILE | Resource::RLIMIT_CPU => rlimits.push((resource, value)),
                // The other limits do not hinder the helper, so it sets them once, on itself.
                _ => setrlimit(resource, value, value)?,
            }
        }

        Ok(Self {
            argv: argv
                .into_iter()
                .map(CString::new)
                .collect::<Result<_, _>>()?,
            env: env.map(CString::new).collect::<Result<_, _>>()?,
            folder: CString::new(&*scratch.path.join(&program.start_in).to_string_lossy())?,
            rlimits,
        })
    }

    /// Starts the program as the leader of a new process group. `descriptors` become its
    /// descriptors 0, 1, 2 and so on, and must all have higher numbers than those.
    pub fn start(
        &self,
        turn: &TurnRequest,
        descriptors: &[RawFd],
        confinement: &os::Confinement,
    ) -> io::Result<i32> {
        let turn_variables = [
            CString::new(format!("{SEED_VARIABLE}={}", turn.seed))?,
            CString::new(format!("BOTBOUT_TIME_MS={}", turn.time.as_millis()))?,
        ];
        let argv = null_terminated(&self.argv);
        let env = null_terminated(self.env.iter().chain(&turn_variables));

        // SAFETY: the closure allocates nothing. It makes only system calls, on pointers that
        // outlive it.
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
                checked(libc::execve(argv[0], argv.as_ptr(), env.as_ptr()))?;
                Ok(())
            })
        }
    }
}

/// An array of pointers to `strings`, as `execve` takes it.
fn null_terminated<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    let pointers = strings.into_iter().map(|string| string.as_ptr());
    pointers.chain([std::ptr::null()]).collect()
}

/// What `reap` found.
pub enum Reaped {
    Process(i32, ProcessExit),
    AllRunning,
    NoChildren,
}

/// Collects one ended child, without waiting.
pub fn reap() -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, for which all zeros are valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to locals.
    let id = unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage) };

    let time =
        |spent: libc::timeval| Duration::new(spent.tv_sec as u64, spent.tv_usec as u32 * 1000);
    match id {
        0 => Reaped::AllRunning,
        ..0 => Reaped::NoChildren,
        _ => Reaped::Process(
            id,
            ProcessExit {
                status,
                cpu: time(usage.ru_utime) + time(usage.ru_stime),
                max_rss: usage.ru_maxrss as u64,
            },
        ),
    }
}
