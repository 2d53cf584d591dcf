//! The time and space that `botbout report` takes for 10,000 Battleship matches, with 100 bots and with 2,000.

mod support;

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use support::*;

/// The bytes that all files below a folder take on disk.
fn size(path: &Path) -> u64 {
    let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
    path.metadata().expect("a file").blocks() * 512
        + entries.map(|entry| size(&entry.path())).sum::<u64>()
}

/// The seconds, the megabytes of the whole, and the kilobytes of the front page.
fn site(bots: usize, stages: &str) -> [f64; 3] {
    let _scratch = enter_scratch();
    write_tournament(
        "battleship",
        "starter:random",
        bots,
        &format!("stage = [{stages}]"),
    );
    fill(rayon::current_num_threads(), Moves::OfStarters);
    let (printed, seconds) = botbout("report runs/cup --to site --json");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&printed).expect("JSON")["replays"],
        10_000
    );
    let front = std::fs::metadata("site/index.html")
        .expect("a front page")
        .len();
    [
        seconds,
        size("site".as_ref()) as f64 / 1e6,
        front as f64 / 1e3,
    ]
}

fn main() -> Targets {
    let [seconds, whole, front] = site(
        100,
        "{ format = 'round-robin', matches = 2 }, { format = 'swiss', rounds = 1, matches = 2 }",
    );
    let mut targets = Targets::default();
    targets.hold(
        "Writing the site of 100 bots",
        format!("{seconds:.1} s"),
        "10 s",
        seconds < 10.0,
    );
    targets.hold(
        "Its size on disk",
        format!("{whole:.0} MB"),
        "200 MB",
        whole < 200.0,
    );
    targets.hold(
        "Its front page",
        format!("{front:.0} KB"),
        "500 KB",
        front < 500.0,
    );
    let [seconds, whole, front] = site(2000, "{ format = 'swiss', rounds = 5, matches = 2 }");
    println!("With 2,000 bots: {seconds:.1} s, {whole:.0} MB and {front:.0} KB");
    targets
}
