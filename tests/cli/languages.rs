//! Every language plays at each isolated level, for root and for an ordinary user.

use crate::common::*;

const KITS: [&str; 6] = ["python", "c", "cpp", "java", "js", "rust"];
const BOTS_WITHOUT_A_KIT: [(&str, &str); 2] = [
    ("bots/go.go", include_str!("bots/idle.go")),
    ("bots/csharp.cs", include_str!("bots/Idle.cs")),
];

/// A Rust toolchain that anyone can read, unlike one under root's home. It is outside every test
/// folder: those are given to their user, and hard links would give away the originals too.
fn public_rust() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let script = "cd $(rustc --print sysroot); chmod 755 $0; \
        parts=\"bin/rustc $(find lib -maxdepth 1 -name '*.so*') lib/rustlib/$(rustc --print \
        host-tuple)\"; cp -al --parents $parts $0 2>/dev/null || cp -a --remove-destination \
        --parents $parts $0";
    Ran::of(
        std::process::Command::new("sh")
            .args(["-ec", script])
            .arg(folder.path()),
    )
    .exits(0);
    folder
}

#[test]
fn six_kits_and_two_bots_without_one_play_with_no_fault() {
    needs!(
        "python3", "cc", "c++", "javac", "node", "rustc", "go", "mcs"
    );
    for user in sampled(users(), 1) {
        let place = Place::new();
        let rust = user.map(|_| public_rust());
        let kits = sampled(KITS, 2);
        for kit in &kits {
            place.ok(&format!("new vault bots/{kit} --lang {kit}"));
        }
        let others = sampled(BOTS_WITHOUT_A_KIT, 1);
        for (file, source) in &others {
            place.write(file, source);
        }
        let runtimes = match &rust {
            Some(folder) => format!("runtimes.rust = {:?}", folder.path().join("bin/rustc")),
            None => String::new(),
        };
        let settings = "game = 'vault'\n\
                        bots = ['bots/*']\n\
                        rules.max_ticks = 3\n\
                        limits.move_time = '20s'\n\
                        stage = [{ format = 'solo', matches = 1 }]\n";
        place.write("cup.toml", format!("{settings}{runtimes}"));
        for level in sampled(isolated_levels(), 0) {
            let mut run = as_user(
                &place,
                place.command(&format!(
                    "run cup.toml --sandbox {level} --out {level} --json"
                )),
                user,
            );
            // This makes each level build the bots too.
            let standings =
                Ran::of(run.env("XDG_CACHE_HOME", place.path(&format!(".cache-{level}"))))
                    .exits(0)
                    .json();
            assert_eq!(
                standings["not_playing"],
                serde_json::json!([]),
                "{level}, {user:?}"
            );
            let records = place.records(level);
            assert_eq!(records.len(), kits.len() + others.len());
            for record in records {
                let turns = &record["turns"];
                let name = &record["players"][0]["name"];
                assert_eq!(
                    column(turns, "fault"),
                    ["null"; 3],
                    "{name} at {level}, {user:?}"
                );
                assert_eq!(
                    column(turns, "warning"),
                    ["null"; 3],
                    "{name} at {level}, {user:?}"
                );
            }
        }
    }
}
