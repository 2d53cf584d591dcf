//! The `jail` level: namespaces, and two processes of which only one can see the binds.
//!
//! The inner one builds the root and launches programs. It removes nothing: it asks the outer one, the keeper, whose
//! namespace has the scratch folder and no bind.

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
use crate::sandbox::helper::scratch::{self, Remover, Scratch};
use crate::sandbox::wire::{self, Spec};

pub struct Jail {
    pub remover: Remover,
    /// Whether the kernel counts the jail's processes apart from the user's others.
    pub counts_apart: bool,
}

/// Moves into a new jail, and returns in its first process: when that ends, the kernel kills all the others.
pub fn enter(spec: &Spec, grants: &Grants, scratch: &Scratch) -> io::Result<Jail> {
    if !spec.kernel.namespaces {
        return Err(io::Error::other("namespaces are turned off"));
    }
    let own_user = make_namespaces()?;
    during(
        "mount in a new namespace",
        mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NONE),
    )?;
    let (entries, bytes) = scratch.weight();
    let size = spec.limits.capacity() + bytes;
    let entries = spec.limits.most_files() + entries + 1;
    during(
        "make the scratch folder",
        root::tmpfs(
            &scratch.path,
            &format!("size={size},nr_inodes={entries},mode=700"),
        ),
    )?;
    let remover = scratch::remover(&scratch.path)?;
    let (keeper, inner) = UnixStream::pair()?;
    // SAFETY: the helper has one thread.
    if let ForkResult::Parent { child } =
        during("start the jail's first process", unsafe { fork() })?
    {
        drop(keeper);
        keep(child, &inner, remover);
    }
    drop((remover, inner));
    nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
    during(
        "make the jail's own mount namespace",
        unshare(CloneFlags::CLONE_NEWNS),
    )?;
    root::enter(&spec.home, grants, &scratch.path)?;
    during("name the jail's host", sethostname("botbout"))?;
    let remover = Box::new(move |paths: Vec<OsString>| {
        wire::send(&keeper, &paths, &[])?;
        wire::receive::<Result<(), String>>(&mut &keeper)?
            .0
            .map_err(io::Error::other)
    });
    Ok(Jail {
        remover,
        counts_apart: own_user && kernel_is_at_least(5, 14),
    })
}

/// The rest of the keeper's life.
fn keep(child: Pid, mut inner: &UnixStream, mut remove: Remover) -> ! {
    // SAFETY: this process never uses it again. With its copy closed, the referee's socket ends with the jail.
    unsafe { libc::close(0) };
    while let Ok((paths, _)) = wire::receive(&mut inner) {
        let _ = wire::send(
            inner,
            &remove(paths).map_err(|error| crate::text::os_error(&error)),
            &[],
        );
    }
    std::process::exit(i32::from(!matches!(
        waitpid(child, None),
        Ok(WaitStatus::Exited(_, 0))
    )))
}

/// Says whether it took a user namespace. Root does better without: inside one, others' folders would be shut.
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
        during(
            "map the user into its namespace",
            File::options()
                .write(true)
                .open(format!("/proc/self/{file}"))
                .and_then(|mut it| it.write_all(text.as_bytes())),
        )?;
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
