//! The `landlock` level: rules that name every file a program may open.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::DEVICES;
use super::grants::Grants;
use crate::sandbox::helper::checked;
use crate::sandbox::wire::HelperSpec;

/// Files that runtimes read to size their heaps and thread pools. None belongs to a process.
const HARDWARE: [&str; 3] = [
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu/online",
];

pub fn ruleset(
    spec: &HelperSpec,
    grants: &Grants,
    scratch: &Path,
    terminal: Option<BorrowedFd<'_>>,
) -> io::Result<OwnedFd> {
    let missing = || io::Error::other("this kernel has no Landlock, or it is turned off");
    let abi = ABI::from(i32::from(spec.kernel.landlock_abi));
    if abi == ABI::Unsupported {
        return Err(missing());
    }
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
        if abi >= ABI::V6 {
            // The seccomp filter covers these too. This is a second line of defence.
            ruleset = ruleset.scope(Scope::from_all(abi))?;
        }

        // This lets the program open /dev/stdout, as it can when stdout is a pipe.
        let terminal_rule = terminal.map(|it| PathBeneath::new(it, AccessFs::WriteFile));
        let read_access = AccessFs::from_read(abi);
        let scratch_access = AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        let ruleset = ruleset
            .create()?
            .add_rules(path_beneath_rules(grants.real.keys(), read_access))?
            .add_rules(path_beneath_rules(HARDWARE, AccessFs::ReadFile))?
            .add_rules(path_beneath_rules(&DEVICES[..1], AccessFs::WriteFile))?
            .add_rules(terminal_rule.map(Ok::<_, RulesetError>))?
            .add_rules(path_beneath_rules([scratch], scratch_access))?;
        Ok(ruleset.into())
    };
    build().map_err(io::Error::other)?.ok_or_else(missing)
}

/// Adds a rule for this process's own `/proc/self/maps`, which glibc reads to find the main
/// thread's stack. The rule covers one file of one process, so the rules left by earlier turns
/// grant nothing. This function does not allocate.
pub fn show_own_map(ruleset: &OwnedFd) -> io::Result<()> {
    /// The kernel's `landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct PathBeneathAttr {
        allowed_access: u64,
        parent_fd: i32,
    }
    const PATH_BENEATH: libc::c_long = 1;
    // SAFETY: the path is a C string. The descriptor stays open, because otherwise the kernel could
    // drop the inode and create a new one that the rule does not cover.
    let map = checked(unsafe { libc::open(c"/proc/self/maps".as_ptr(), libc::O_PATH) })?;
    let rule = PathBeneathAttr {
        allowed_access: AccessFs::ReadFile as u64,
        parent_fd: map,
    };
    let arguments = [
        ruleset.as_raw_fd().into(),
        PATH_BENEATH,
        &raw const rule as libc::c_long,
        0,
    ];
    super::pass::call(libc::SYS_landlock_add_rule, arguments)?;
    Ok(())
}
