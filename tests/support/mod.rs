//! What the tests of the kits share.

use std::process::Command;

/// The command that runs `script` with `random` seeded, as the referee does for every Python bot.
pub fn seeded_python(script: &str) -> Vec<String> {
    // `python3` may be a version manager's script, which takes far longer than a turn.
    let found = Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output().unwrap();
    assert!(found.status.success() && found.stderr.is_empty(), "{}", String::from_utf8_lossy(&found.stderr));
    let code = format!("import os, random; random.seed(os.environ['BOTBOUT_SEED']); exec(open('{script}').read())");
    vec![String::from_utf8(found.stdout).unwrap(), "-S".into(), "-c".into(), code]
}
