//! Facts about this machine: its name, cores, platform and kernel.

pub fn host_name() -> String {
    nix::unistd::gethostname()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The number of cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The operating system and processor that this binary was built for.
pub fn platform() -> String {
    format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)
}

/// Whether the kernel reports how long a thread has waited for a core. The fair clock needs this,
/// and gVisor does not provide it.
pub fn reports_run_delay() -> bool {
    let figures = std::fs::read_to_string("/proc/self/schedstat").unwrap_or_default();
    // A kernel that has the file but keeps no statistics reports only zeros.
    let has_figures = figures.split_whitespace().any(|figure| figure != "0");
    has_figures && !pretends("no-schedstat")
}

/// Whether `BOTBOUT_KERNEL` lists this restriction. That variable simulates an older machine.
pub(super) fn pretends(restriction: &str) -> bool {
    let restrictions = std::env::var("BOTBOUT_KERNEL").unwrap_or_default();
    restrictions.split(',').any(|listed| listed == restriction)
}
