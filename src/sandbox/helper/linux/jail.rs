//! The `jail` level: namespaces, and a root that holds nothing but what a program may use.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use nix::mount::{MntFlags, MsFlags, mount, umount2};
use nix::sched::{CloneFlags, unshare};
use nix::sys::signal::Signal;
use nix::sys::statvfs::{FsFlags, statvfs};
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{ForkResult, fork, getegid, geteuid, pivot_root, sethostname};

use super::{DEVICES, during};
use crate::sandbox::helper::scratch::{MOST_ENTRIES, capacity};
use crate::sandbox::wire::Spec;

const NONE: Option<&str> = None;

/// Moves into a new jail, and returns in its first process: when that ends, the kernel kills all the others.
/// Says whether the kernel counts the jail's processes apart from the user's others.
pub fn enter(spec: &Spec, readable: &[PathBuf], scratch: &Path) -> io::Result<bool> {
    if !spec.kernel.namespaces {
        return Err(io::Error::other("namespaces are turned off"));
    }
    let own_user = make_namespaces()?;
    // SAFETY: the helper has one thread.
    if let ForkResult::Parent { child } = unsafe { fork() }? {
        // SAFETY: this process only waits from here on. With its copy closed, the socket ends with the jail.
        unsafe { libc::close(0) };
        let clean = matches!(waitpid(child, None), Ok(WaitStatus::Exited(_, 0)));
        let _ = fs::remove_dir_all(&spec.home);
        std::process::exit(i32::from(!clean));
    }
    nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
    during("mount in a new namespace", mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NONE))?;
    during("build the jail's root", furnish(spec, readable, scratch))?;
    during("make the jail read-only", seal(&spec.program.write, scratch))?;
    sethostname("botbout")?;
    Ok(own_user && kernel_is_at_least(5, 14))
}

/// Says whether it took a user namespace. Root does better without: inside one, others' folders would be shut.
fn make_namespaces() -> io::Result<bool> {
    let spaces = CloneFlags::CLONE_NEWNS
        | CloneFlags::CLONE_NEWPID
        | CloneFlags::CLONE_NEWNET
        | CloneFlags::CLONE_NEWIPC
        | CloneFlags::CLONE_NEWUTS;
    let (user, group) = (geteuid(), getegid());
    if user.is_root() && unshare(spaces).is_ok() {
        return Ok(false);
    }
    during("make a user namespace", unshare(spaces | CloneFlags::CLONE_NEWUSER))?;
    for (file, text) in [
        ("setgroups", "deny".into()),
        ("uid_map", format!("{user} {user} 1")),
        ("gid_map", format!("{group} {group} 1")),
    ] {
        during("map the user into its namespace", fs::write(format!("/proc/self/{file}"), text))?;
    }
    Ok(true)
}

/// Builds a root in which each granted path has the name that it has outside, and moves into it.
fn furnish(spec: &Spec, readable: &[PathBuf], scratch: &Path) -> io::Result<()> {
    let root = spec.home.join("root");
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    let tmpfs = |at: &Path, options: &str| {
        fs::create_dir_all(at)?;
        mount(Some("tmpfs"), at, Some("tmpfs"), MsFlags::MS_NOSUID | MsFlags::MS_NODEV, Some(options))
            .map_err(io::Error::from)
    };
    tmpfs(&root, "size=1m,mode=755")?;

    let mut granted: Vec<&Path> =
        readable.iter().chain(&spec.program.write).map(PathBuf::as_path).chain(DEVICES.map(Path::new)).collect();
    granted.sort();
    granted.dedup_by(|path, outer| path.starts_with(outer));
    for path in granted.iter().filter(|path| path.exists()) {
        let place = inside(path);
        fs::create_dir_all(place.parent().unwrap_or(&root))?;
        let real = if path.is_symlink() { path.canonicalize()? } else { path.into() };
        if real != *path && granted.iter().any(|outer| real.starts_with(outer)) {
            symlink(real, place)?;
            continue;
        }
        if path.is_dir() {
            fs::create_dir(&place)?
        } else {
            drop(File::create(&place)?)
        }
        // /dev/full reads the same, but cannot be mapped into shared memory that nobody counts.
        let source = if *path == Path::new("/dev/zero") { Path::new("/dev/full") } else { path };
        mount(Some(source), &place, NONE, MsFlags::MS_BIND | MsFlags::MS_REC, NONE)?;
    }
    for (name, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
        symlink(format!("/proc/self/fd{target}"), root.join("dev").join(name))?;
    }
    let entries = MOST_ENTRIES + spec.program.links.len();
    tmpfs(&inside(scratch), &format!("size={},nr_inodes={},mode=700", capacity(spec.limits.disk), entries + 2))?;

    let proc = root.join("proc");
    fs::create_dir(&proc)?;
    let mount_proc = |options| {
        mount(Some("proc"), &proc, Some("proc"), MsFlags::MS_NOSUID | MsFlags::MS_NODEV | MsFlags::MS_NOEXEC, options)
    };
    mount_proc(Some("subset=pid")).or_else(|_| mount_proc(None))?;

    std::env::set_current_dir(&root)?;
    pivot_root(".", ".")?;
    umount2(".", MntFlags::MNT_DETACH)?;
    std::env::set_current_dir("/")
}

/// Makes every mount read-only but those that are meant to be written to.
fn seal(writable: &[PathBuf], scratch: &Path) -> io::Result<()> {
    // A user namespace may not clear these, so a remount has to repeat them.
    const KEPT: [(FsFlags, MsFlags); 2] =
        [(FsFlags::ST_NODEV, MsFlags::MS_NODEV), (FsFlags::ST_NOEXEC, MsFlags::MS_NOEXEC)];
    for line in String::from_utf8_lossy(&fs::read("/proc/self/mountinfo")?).lines() {
        let escaped = line.split(' ').nth(4).unwrap_or("/");
        let point = [("\\040", " "), ("\\011", "\t"), ("\\012", "\n"), ("\\134", "\\")]
            .iter()
            .fold(escaped.to_owned(), |it, (code, plain)| it.replace(code, plain));
        let point = PathBuf::from(point);
        if point != scratch && !writable.contains(&point) {
            let has = statvfs(&point)?.flags();
            let kept: MsFlags =
                KEPT.into_iter().filter(|(flag, _)| has.contains(*flag)).map(|(_, flag)| flag).collect();
            mount(
                NONE,
                &point,
                NONE,
                MsFlags::MS_REMOUNT | MsFlags::MS_BIND | MsFlags::MS_RDONLY | MsFlags::MS_NOSUID | kept,
                NONE,
            )?;
        }
    }
    Ok(())
}

pub fn kernel_is_at_least(major: u32, minor: u32) -> bool {
    let release = nix::sys::utsname::uname().map(|it| it.release().to_string_lossy().into_owned()).unwrap_or_default();
    let mut numbers = release.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u32>);
    (numbers.next(), numbers.next()) >= (Some(major), Some(minor))
}
