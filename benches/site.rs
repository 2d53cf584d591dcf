//! The time and space that `botbout report` takes for 10,000 Battleship matches, with 100 bots and
//! with 2,000.

mod support;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use botbout::bench::runs::Moves;
use support::report::{Documented, Report};
use support::*;

/// A run of 10,000 matches, and the documented cost of its site.
struct Case {
    bots: usize,
    stages: &'static str,
    seconds: f64,
    megabytes: f64,
    front_page_kilobytes: f64,
}

const CASES: [Case; 2] = [
    Case {
        bots: 100,
        stages: "{ format = 'round-robin', matches = 2 }, \
                 { format = 'swiss', rounds = 1, matches = 2 }",
        seconds: 6.0,
        megabytes: 72.0,
        front_page_kilobytes: 64.0,
    },
    Case {
        bots: 2000,
        stages: "{ format = 'swiss', rounds = 5, matches = 2 }",
        seconds: 12.7,
        megabytes: 99.0,
        front_page_kilobytes: 1242.0,
    },
];

fn main() -> Report {
    let mut report = Report::default();
    for case in &CASES {
        measure(&mut report, case);
    }
    report
}

fn measure(report: &mut Report, case: &Case) {
    let _scratch = enter_scratch();
    let stages = format!("stage = [{}]", case.stages);
    write_tournament("battleship", "starter:random", case.bots, &stages);
    fill_run(rayon::current_num_threads(), Moves::OfStarters);

    let finished = botbout("report runs/cup --to site --json");
    assert_eq!(finished.json()["replays"], 10_000);
    let what = format!("Writing the site of {} bots", case.bots);
    report.check(&what, finished.seconds, "s", Documented::Time(case.seconds));

    let megabytes = bytes_on_disk("site".as_ref()) as f64 / 1e6;
    let documented = Documented::Size(case.megabytes);
    report.check("Its size on disk", megabytes, "MB", documented);

    let front_page = fs::metadata("site/index.html").expect("a front page");
    let kilobytes = front_page.len() as f64 / 1e3;
    let documented = Documented::Size(case.front_page_kilobytes);
    report.check("Its front page", kilobytes, "KB", documented);
}

/// The disk space of a file, or of a folder with everything in it.
fn bytes_on_disk(path: &Path) -> u64 {
    const BLOCK_SIZE: u64 = 512;
    let mut bytes = path.metadata().expect("a file").blocks() * BLOCK_SIZE;
    if path.is_dir() {
        for entry in fs::read_dir(path).expect("a readable folder").flatten() {
            bytes += bytes_on_disk(&entry.path());
        }
    }
    bytes
}
