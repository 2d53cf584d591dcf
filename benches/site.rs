//! The time and space that `botbout report` takes for 10,000 Battleship matches, with 100 bots and with 2,000.
//!
//! `cargo bench --bench site` fails if the first misses a target. Add `-- DIR` to keep the runs and their sites.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use botbout::bench::site::{play_run, write_site};
use nix::time::ClockId;

const MOST_SECONDS: f64 = 10.0;
const MOST_MEGABYTES: f64 = 200.0;
const MOST_FRONT_PAGE_KILOBYTES: f64 = 500.0;

/// The bytes of all files below a folder, and of the blocks that they take.
fn size(folder: &Path) -> std::io::Result<(u64, u64)> {
    std::fs::read_dir(folder)?.try_fold((0, 0), |sum, entry| {
        let path = entry?.path();
        let about = path.metadata()?;
        let (bytes, on_disk) = if about.is_dir() { size(&path)? } else { (about.len(), about.blocks() * 512) };
        Ok((sum.0 + bytes, sum.1 + on_disk))
    })
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let scratch = tempfile::tempdir()?;
    let kept = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let top = kept.map_or_else(|| scratch.path().into(), PathBuf::from);
    let cpu = || ClockId::CLOCK_PROCESS_CPUTIME_ID.now().map(Duration::from);
    let mut met = true;
    for (bots, round_robin, swiss_rounds) in [(100, true, 1), (2000, false, 5)] {
        let run = top.join(format!("{bots}-bots"));
        if !run.exists() {
            play_run(&run, bots, round_robin, swiss_rounds)?;
        }
        let (site, start, cpu_start) = (run.join("site"), Instant::now(), cpu()?);
        let matches = write_site(&run, &site)?;
        let (seconds, cpu_seconds) = (start.elapsed().as_secs_f64(), (cpu()? - cpu_start).as_secs_f64());
        let (bytes, on_disk) = size(&site).map(|(bytes, on_disk)| (bytes as f64 / 1e6, on_disk as f64 / 1e6))?;
        let front = site.join("index.html").metadata()?.len() as f64 / 1e3;
        println!(
            "{bots} bots, {matches} matches: {seconds:.1} s ({cpu_seconds:.1} s of CPU), \
             {bytes:.0} MB ({on_disk:.0} MB on disk), front page {front:.0} KB"
        );
        met &= bots > 100 || (seconds < MOST_SECONDS && on_disk < MOST_MEGABYTES && front < MOST_FRONT_PAGE_KILOBYTES);
    }
    println!(
        "Targets for 100 bots ({MOST_SECONDS} s, {MOST_MEGABYTES} MB, {MOST_FRONT_PAGE_KILOBYTES} KB): {}",
        if met { "met" } else { "missed" }
    );
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
