//! Finding the programs that tests need.

#![allow(dead_code, reason = "each test crate uses a part")]

use std::process::Command;

/// Whether a test can go on. One that cannot says so, and under CI fails.
pub fn available(what: &str, present: bool) -> bool {
    if !present {
        assert!(
            std::env::var("CI").as_deref() != Ok("true"),
            "CI needs {what}"
        );
        // Not through the test harness, which would hide it.
        let line = format!(
            "skipped {}: this machine has no {what}\n",
            std::thread::current().name().unwrap_or("a test")
        );
        std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    }
    present
}

pub fn has(programs: &[&str]) -> bool {
    let found = |program: &str| {
        std::env::split_paths(&std::env::var_os("PATH").unwrap())
            .any(|folder| folder.join(program).is_file())
    };
    programs
        .iter()
        .all(|program| available(program, found(program)))
}

/// The interpreter behind `python3`, which may be a version manager's script that takes far longer than a turn.
pub fn python() -> String {
    let found = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output()
        .unwrap();
    assert!(
        found.status.success() && found.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&found.stderr)
    );
    String::from_utf8(found.stdout).unwrap()
}

/// The command that runs `script` with `random` seeded, as the referee does for every Python bot.
pub fn seeded_python(script: &str) -> Vec<String> {
    let code = format!(
        "import os, random; random.seed(int(os.environ['BOTBOUT_SEED'])); exec(open('{script}').read())"
    );
    vec![python(), "-S".into(), "-c".into(), code]
}
