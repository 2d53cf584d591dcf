//! Builds the jail's root, in which each granted path has the same name as outside.
//!
//! No host path is ever writable in it, even for a moment. The host's mounts are first made
//! read-only in this process's own namespace, and a bind mount inherits that from its source. Every
//! file, folder and link of the root is created before the first bind mount, so nothing is ever
//! created through one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use nix::mount::{MntFlags, MsFlags, mount, umount2};
use nix::sys::statvfs::{FsFlags, statvfs};
use nix::unistd::pivot_root;

use super::during;
use super::grants::Grants;

pub const NONE: Option<&str> = None;

/// Builds the root in `home`, and moves into it. Only `scratch`, which is the jail's own file
/// system, is writable.
pub fn enter(home: &Path, grants: &Grants, scratch: &Path) -> io::Result<()> {
    let root = home.join("root");
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    during(
        "make the jail's root",
        fs::create_dir(&root).and_then(|()| tmpfs(&root, "size=1m,mode=755")),
    )?;
    during(
        "make the host read-only for the jail",
        make_host_read_only(grants, home),
    )?;
    during(
        "build the jail's root",
        lay_out(grants, scratch, &inside).and_then(|()| remount_read_only(&root)),
    )?;

    let bind = |source: &Path, path: &Path| {
        let bound = mount(
            Some(source),
            &inside(path),
            NONE,
            MsFlags::MS_BIND | MsFlags::MS_REC,
            NONE,
        );
        during(&format!("show {} in the jail", path.display()), bound)
    };
    for path in grants.real.keys() {
        // /dev/full also reads as zeros, but cannot be mapped to get uncounted shared memory.
        let source = if path == Path::new("/dev/zero") {
            Path::new("/dev/full")
        } else {
            path
        };
        during(
            "make the host read-only for the jail",
            require_read_only(source),
        )?;
        bind(source, path)?;
    }
    bind(scratch, scratch)?;

    let flags = MsFlags::MS_RDONLY | MsFlags::MS_NOSUID | MsFlags::MS_NODEV | MsFlags::MS_NOEXEC;
    let mount_proc = |options| {
        mount(
            Some("proc"),
            &root.join("proc"),
            Some("proc"),
            flags,
            options,
        )
    };
    during(
        "mount /proc in the jail, as happens where a container hides part of it",
        mount_proc(Some("subset=pid")).or_else(|_| mount_proc(None)),
    )?;

    let change_root = || {
        std::env::set_current_dir(&root)?;
        pivot_root(".", ".")?;
        umount2(".", MntFlags::MNT_DETACH)?;
        std::env::set_current_dir("/")
    };
    during(
        "change to the jail's root, as happens where the system runs from memory",
        change_root(),
    )
}

pub fn tmpfs(at: &Path, options: &str) -> io::Result<()> {
    Ok(mount(
        Some("tmpfs"),
        at,
        Some("tmpfs"),
        MsFlags::MS_NOSUID | MsFlags::MS_NODEV,
        Some(options),
    )?)
}

/// Creates the mount points. The links come last, so that no path here passes through one.
fn lay_out(grants: &Grants, scratch: &Path, inside: &dyn Fn(&Path) -> PathBuf) -> io::Result<()> {
    let folders = grants
        .folders
        .iter()
        .map(PathBuf::as_path)
        .chain([scratch, Path::new("/proc")]);
    for folder in folders {
        fs::create_dir_all(inside(folder))?;
    }
    for (path, &is_folder) in &grants.real {
        if is_folder {
            fs::create_dir_all(inside(path))?;
        } else {
            File::create_new(inside(path))?;
        }
    }

    for (name, target) in [
        ("fd", ""),
        ("stdin", "/0"),
        ("stdout", "/1"),
        ("stderr", "/2"),
    ] {
        symlink(
            format!("/proc/self/fd{target}"),
            inside(&Path::new("/dev").join(name)),
        )?;
    }
    for (path, target) in &grants.links {
        symlink(target, inside(path))?;
    }
    Ok(())
}

/// Makes every mount read-only that contains a granted path or is inside one.
fn make_host_read_only(grants: &Grants, home: &Path) -> io::Result<()> {
    let mounts = fs::read("/proc/self/mountinfo")?;
    let points = mounts
        .split(|&byte| byte == b'\n')
        .filter_map(|line| line.split(|&byte| byte == b' ').nth(4));
    for point in points.map(unescape) {
        let is_within = point
            .ancestors()
            .any(|outer| grants.real.contains_key(outer));
        let holds_a_grant = point == Path::new("/dev/full")
            || grants.real.keys().any(|path| path.starts_with(&point));
        let is_jails_own = point.starts_with(home) && point != home;
        let is_visible = is_within || holds_a_grant;
        if is_jails_own || !is_visible {
            continue;
        }
        // A mount that is hidden by another cannot be reached in the jail either.
        if remount_read_only(&point).is_err() && is_within && point.exists() {
            require_read_only(&point)?;
        }
    }
    Ok(())
}

fn remount_read_only(point: &Path) -> io::Result<()> {
    // A user namespace may not clear these flags, so a remount has to repeat them.
    const KEPT: [(FsFlags, MsFlags); 2] = [
        (FsFlags::ST_NODEV, MsFlags::MS_NODEV),
        (FsFlags::ST_NOEXEC, MsFlags::MS_NOEXEC),
    ];
    let current = statvfs(point)?.flags();
    let kept: MsFlags = KEPT
        .into_iter()
        .filter(|(flag, _)| current.contains(*flag))
        .map(|(_, flag)| flag)
        .collect();
    let flags = MsFlags::MS_REMOUNT | MsFlags::MS_BIND | MsFlags::MS_RDONLY | MsFlags::MS_NOSUID;
    Ok(mount(NONE, point, NONE, flags | kept, NONE)?)
}

fn require_read_only(path: &Path) -> io::Result<()> {
    if statvfs(path)?.flags().contains(FsFlags::ST_RDONLY) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "{} stays writable",
        path.display()
    )))
}

/// Decodes a path from `mountinfo`, where each backslash is followed by three octal digits.
fn unescape(escaped: &[u8]) -> PathBuf {
    let mut parts = escaped.split(|&byte| byte == b'\\');
    let mut bytes = parts.next().unwrap_or_default().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
        let add_digit = |byte: u8, digit: &u8| byte.wrapping_mul(8) | (digit & 7);
        bytes.push(digits.iter().fold(0, add_digit));
        bytes.extend(rest);
    }
    OsString::from_vec(bytes).into()
}
