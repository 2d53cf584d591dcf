//! Runs one program under limits. This module knows no game and no language, and holds all of the
//! crate's `unsafe` code.
//!
//! # Theory of operation
//!
//! Setting up isolation costs more than a launch, and so does forking the large referee. So each
//! [`Sandbox`] has a helper: a small single-threaded copy of this binary. The helper isolates
//! itself once, and then serves one program for many turns and matches.
//!
//! ```text
//! referee                   Launcher, Sandbox, HelperConnection
//!    │ request socket
//! keeper (jail only)        removes files from the scratch folder
//!    │ removal socket
//! helper                    Supervisor
//!    │ fork socket
//! interpreter (warm only)   has loaded the program's code, and runs none of it
//!    │
//! program                   and its children; stdin, stdout and stderr lead to the helper
//! ```
//!
//! ## Processes
//!
//! - The **referee** is Botbout itself. It owns the workspace, a private temporary folder that
//!   holds a staged copy of each program's files and a home folder for each helper.
//! - The **helper** starts the program, samples it every 10 ms, freezes or kills it, and restores
//!   its scratch folder. It is the subreaper of everything below it, and in a jail it is process 1.
//! - The **keeper** exists only in a jail. It is the process that the referee started, and the
//!   helper is its fork. It sees the scratch folder but none of the jail's bind mounts, so it
//!   removes files on the helper's behalf.
//! - The **interpreter** exists only for [`Start::WarmFork`]. It forks each process of the program
//!   and waits for it.
//! - The **program** runs in a process group that it cannot leave, so one signal freezes or kills
//!   all of it.
//!
//! ## Pipes and sockets
//!
//! - The **request socket** joins the referee to the helper's descriptor 0, and carries the
//!   messages of `wire`. When it closes, the helper kills everything and exits.
//! - The **removal socket** joins the helper to the keeper. It carries paths to remove, and the
//!   result.
//! - The **fork socket** joins the helper to the interpreter's descriptor 3. The helper sends
//!   `SEED TIME_MS`, and the interpreter answers `WAIT_STATUS CPU_MICROSECONDS MAX_RSS`.
//! - **stdin** is a pipe that carries the turns of a long-lived program. Any other program gets
//!   `/dev/null`.
//! - **stdout** is a pipe to the helper, or a raw pseudo-terminal for [`Stdout::Terminal`].
//! - **stderr** is a pipe to the helper.
//! - **Child events** bring SIGCHLD to the helper, through a signalfd on Linux and a socket pair
//!   elsewhere.
//! - The **seccomp listener** brings the helper the system calls that the filter cannot judge.
//! - **inotify** tells the helper of changes to a large scratch folder. A small one is compared
//!   with its source instead.
//!
//! The helper's home folder also holds `state.json` and `deadline`, which the program reads, and a
//! canary file that the program cannot reach.
//!
//! ## States
//!
//! [`Start`] says how a process starts and [`Lifetime`] how long it lives. Both are fixed for a
//! sandbox. `helper::processes::ProcessState` says what the process is doing at the moment. A rules
//! program is an ordinary long-lived program.
//!
//! ## When the host fails
//!
//! There is one way to recover, in `recovery`. A failure is detected from evidence that an isolated
//! program cannot forge. The helper is dropped, the next one restages any lost files, and the work
//! is retried. That work is the turn, or the whole match if the program has state from earlier
//! turns.

#![allow(unsafe_code)]

mod connection;
mod handle;
mod helper;
pub mod interrupt;
mod kit_markers;
mod launch;
mod launcher;
pub mod machine;
mod program;
mod recovery;
mod rlimits;
mod staged;
mod turn_request;
mod wire;
mod workspace;

pub use handle::Sandbox;
pub use helper::main as helper_main;
pub use kit_markers::MARK_MOVES_VARIABLE;
pub use launch::{Ending, Launch, Spent};
pub use launcher::{HELPER_COMMAND, Launcher, Level, TRIAL_COMMAND};
pub use program::{Lifetime, Program, SEED_VARIABLE, StackDump, Start, Stdout, system_paths};
pub use recovery::with_recovery;
pub use rlimits::{Rlimits, is_inside_a_submission};
pub use staged::StagedFolder;
pub use turn_request::{Exchange, TurnRequest, WhichProcess};
pub use workspace::has_room;
