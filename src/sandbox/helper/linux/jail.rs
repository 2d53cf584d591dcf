//! The `jail` level: namespaces, and two processes of which only one can see the bind mounts.
//!
//! The inner process builds the root and launches programs. It never removes files itself. It asks
//! the outer process, the keeper, whose namespace has the scratch folder but no bind mount.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::net::UnixStream;

use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::signal::Signal;
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{ForkResult, Pid, fork, getegid, geteuid, sethostname};

use super::during;
use super::grants::Grants;
use super::root::{self, NONE};
use crate::sandbox::helper::REQUEST_SOCKET;
use crate::sandbox::helper::scratch::{self, Remover, Scratch};
use crate::sandbox::wire::{self, HelperSpec};

pub struct Jail {
    pub remover: Remover,
    /// Whether the kernel counts the jail's processes separately from the user's other processes.
    pub counts_processes_separately: bool,
}

/// Moves into a new jail, and returns in its first process. When that process ends, the kernel
/// kills all the others.
pub fn enter(spec: &HelperSpec, grants: &Grants, scratch: &Scratch) -> io::Result<Jail> {
    if !spec.kernel.namespaces {
        return Err(io::Error::other("namespaces are turned off"));
    }
    let has_user_namespace = make_namespaces()?;
    during(
        "mount in a new namespace",
        mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NONE),
    )?;

    let initial = scratch.initial_size();
    let size = spec.limits.capacity() + initial.bytes;
    let inodes = spec.limits.most_files() + initial.entries + 1;
    let options = format!("size={size},nr_inodes={inodes},mode=700");
    during(
        "make the scratch folder",
        root::tmpfs(&scratch.path, &options),
    )?;
    let remover = scratch::remover(&scratch.path)?;

    let (to_keeper, to_helper) = UnixStream::pair()?;
    // SAFETY: the helper has one thread.
    let forked = during("start the jail's first process", unsafe { fork() })?;
    if let ForkResult::Parent { child } = forked {
        drop(to_keeper);
        run_keeper(child, &to_helper, remover);
    }
    drop(remover);
    drop(to_helper);

    nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
    during(
        "make the jail's own mount namespace",
        unshare(CloneFlags::CLONE_NEWNS),
    )?;
    root::enter(&spec.home, grants, &scratch.path)?;
    during("name the jail's host", sethostname("botbout"))?;

    let remover = Box::new(move |paths: Vec<OsString>| {
        wire::send(&to_keeper, &paths, &[])?;
        let (result, _) = wire::receive::<Result<(), String>>(&mut &to_keeper)?;
        result.map_err(io::Error::other)
    });
    Ok(Jail {
        remover,
        counts_processes_separately: has_user_namespace && kernel_is_at_least(5, 14),
    })
}

/// The keeper's main loop: removes paths for the helper, and exits when the helper does.
fn run_keeper(helper: Pid, mut socket: &UnixStream, mut remove: Remover) -> ! {
    // SAFETY: this process never uses the request socket again. With this copy closed, the
    // referee sees the socket close as soon as the jail ends.
    unsafe { libc::close(REQUEST_SOCKET) };
    while let Ok((paths, _)) = wire::receive(&mut socket) {
        let result = remove(paths).map_err(|error| crate::text::os_error(&error));
        let _ = wire::send(socket, &result, &[]);
    }

    let succeeded = matches!(waitpid(helper, None), Ok(WaitStatus::Exited(_, 0)));
    std::process::exit(if succeeded { 0 } else { 1 })
}

/// Returns whether it created a user namespace. Root avoids one, because inside it root could not
/// open other users' folders.
fn make_namespaces() -> io::Result<bool> {
    let spaces = CloneFlags::CLONE_NEWNS
        | CloneFlags::CLONE_NEWPID
        | CloneFlags::CLONE_NEWNET
        | CloneFlags::CLONE_NEWIPC
        | CloneFlags::CLONE_NEWUTS;
    let user = geteuid();
    let group = getegid();
    if user.is_root() && unshare(spaces).is_ok() {
        return Ok(false);
    }
    during(
        "make a user namespace",
        unshare(spaces | CloneFlags::CLONE_NEWUSER),
    )?;
    for (file, text) in [
        ("setgroups", "deny".to_owned()),
        ("uid_map", format!("{user} {user} 1")),
        ("gid_map", format!("{group} {group} 1")),
    ] {
        let path = format!("/proc/self/{file}");
        let opened = File::options().write(true).open(path);
        let written = opened.and_then(|mut file| file.write_all(text.as_bytes()));
        during("map the user into its namespace", written)?;
    }
    Ok(true)
}

pub fn kernel_is_at_least(major: u32, minor: u32) -> bool {
    let release = nix::sys::utsname::uname()
        .map(|it| it.release().to_string_lossy().into_owned())
        .unwrap_or_default();
    let mut numbers = release
        .split(|c: char| !c.is_ascii_digit())
        .flat_map(str::parse::<u32>);
    (numbers.next(), numbers.next()) >= (Some(major), Some(minor))
}
