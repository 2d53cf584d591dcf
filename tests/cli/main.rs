//! The `botbout` binary, used as its three users would.

mod common;
#[path = "../support/mod.rs"]
mod support;

mod adapters;
mod admission;
mod bot_mistakes;
#[cfg(target_os = "linux")]
mod cheating;
mod classes;
mod clock;
mod containers;
mod copies;
mod course;
mod custom_simulator;
mod damaged;
mod debugging;
mod disputes;
mod docs;
mod drivers;
mod dry_run;
mod export;
mod faults;
mod formats;
mod game_of_bot;
mod git;
mod gradebooks;
mod handouts;
#[cfg(target_os = "linux")]
mod host;
mod hosted_engine;
mod identity;
mod index;
mod intake;
#[cfg(target_os = "linux")]
mod isolation;
#[cfg(target_os = "linux")]
mod jail;
mod judge;
mod kits;
#[cfg(target_os = "linux")]
mod languages;
#[cfg(target_os = "linux")]
mod lifetime;
#[cfg(target_os = "linux")]
mod long_lived;
mod marks;
mod mistakes;
mod moved_runtimes;
mod not_ours;
mod numpy;
mod own_game;
mod packs;
mod params;
mod privacy;
mod projects;
mod protocols;
#[cfg(target_os = "linux")]
mod resident;
mod resume;
mod runtimes;
mod schemas;
mod scores;
mod scratch;
mod season;
mod season_pages;
mod secrets;
mod set_aside;
mod shards;
mod simulator;
mod sizes;
mod slurm;
mod stored;
mod student;
mod test_bench;
mod tournaments;
mod vacant_title;
mod warm;
