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
use crate::sandbox::wire::Spec;

/// What runtimes read to size themselves. No process's own files are among it.
const HARDWARE: [&str; 3] = [
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu/online",
];

pub fn ruleset(
    spec: &Spec,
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
            // The seccomp filter covers these too; here they are a second wall.
            ruleset = ruleset.scope(Scope::from_all(abi))?;
        }
        let ruleset = ruleset
            .create()?
            .add_rules(path_beneath_rules(
                grants.real.keys(),
                AccessFs::from_read(abi),
            ))?
            .add_rules(path_beneath_rules(HARDWARE, AccessFs::ReadFile))?
            .add_rules(path_beneath_rules(&DEVICES[..1], AccessFs::WriteFile))?
            // So that it can open /dev/stdout, as it can a pipe.
            .add_rules(
                terminal.map(|it| Ok::<_, RulesetError>(PathBeneath::new(it, AccessFs::WriteFile))),
            )?
            .add_rules(path_beneath_rules(
                [scratch],
                AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock),
            ))?;
        Ok(ruleset.into())
    };
    build().map_err(io::Error::other)?.ok_or_else(missing)
}

/// Adds a rule for this process's own `/proc/self/maps`, through which glibc finds the first thread's stack. It is for
/// one file of one process, so the rules that earlier turns left grant nothing. It allocates nothing.
pub fn show_own_map(ruleset: &OwnedFd) -> io::Result<()> {
    /// The kernel's `landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct Rule(u64, i32);
    const PATH_BENEATH: libc::c_long = 1;
    // SAFETY: the path is a C string. The descriptor stays open, or the kernel could drop the file and make another.
    let map = checked(unsafe { libc::open(c"/proc/self/maps".as_ptr(), libc::O_PATH) })?;
    let rule = Rule(AccessFs::ReadFile as u64, map);
    let arguments = [
        ruleset.as_raw_fd().into(),
        PATH_BENEATH,
        &raw const rule as libc::c_long,
        0,
    ];
    super::pass::call(libc::SYS_landlock_add_rule, arguments).map(drop)
}
