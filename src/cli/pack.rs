//! `botbout pack`: writes the folder that students get for a tournament.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::destination;
use super::game_of_bot;
use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::Files;
use crate::error::{Error, IoContext, Result};
use crate::games::Registry;
use crate::pack::{self, NamedLevels, PackContents};
use crate::referee::custom::{EventPart, PRIVATE};
use crate::text;
use crate::tournament::config::Config;

/// Write a folder for students, with the game, its rules and limits, the kits and their guide
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout pack course.toml
  botbout pack course.toml --to handout --wheel dist/*.whl")]
pub struct PackArgs {
    /// The tournament file
    file: PathBuf,
    /// A new folder [default: NAME-pack, after the tournament file]
    #[arg(long, value_name = "FOLDER", alias = "out")]
    to: Option<PathBuf>,
    /// Include these Botbout wheels, one per platform, so that students can install it with pip
    #[arg(long, value_name = "FILE", num_args = 1..)]
    wheel: Vec<PathBuf>,
    /// Also include the VGDL levels that the tournament file names by path
    #[arg(long)]
    with_levels: bool,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: PackArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue_without_bots(registry)?;
    let config = Config::for_practice(&args.file, &venue, &|_| {})?;
    let stem = args.file.file_stem().unwrap_or_default().display();
    let folder = args
        .to
        .clone()
        .unwrap_or_else(|| format!("{stem}-pack").into());
    config.loaded.require_outside(&folder, EventPart::Output)?;
    let levels = if args.with_levels {
        NamedLevels::HandOut
    } else {
        NamedLevels::LeaveOut
    };
    let PackContents {
        mut files,
        left_out,
    } = pack::contents(&config, &venue, levels)?;

    let kit = &config.loaded.kit;
    for bot in kit.bots() {
        let mut kit_files = kit.starting_files(bot);
        let (name, bytes) = game_of_bot::note_in_pack(&bot.name, &config.loaded)?;
        kit_files.insert(name, bytes);
        let language = bot.language.as_deref().unwrap_or_default();
        files.add_under(&pack::kit_folder(language), kit_files);
    }
    for wheel in &args.wheel {
        let (name, bytes) = read_wheel(wheel)?;
        files.insert(format!("{}/{name}", pack::WHEELS), bytes);
    }
    pack::add_guides(&mut files, &config)?;
    destination::write_new_files(&folder, &files)?;

    if let Some(warning) = config.exposed_setups()? {
        output::warn(&warning);
    }
    let lacks_private_files = config.loaded.folder.is_some() && !left_out.is_empty();
    if lacks_private_files && let Err(error) = pack::require_playable(&folder, &venue) {
        let remedy =
            format!("have the rules use public data where {PRIVATE}/ is missing, and pack again");
        output::warn(
            &error
                .about("students cannot play from this pack")
                .remedy(remedy),
        );
    }
    if args.json {
        let paths = Vec::from_iter(files.paths());
        output::json(
            &json!({"pack": folder.to_string_lossy(), "files": paths, "left_out": left_out}),
        )?;
    } else {
        output::say(summary(&folder, &files, &left_out))?;
    }
    Ok(Exit::Done)
}

/// Reads a wheel of this Botbout version, and returns its file name and content.
fn read_wheel(path: &Path) -> Result<(String, Vec<u8>)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let version = crate::VERSION;
    let not_a_wheel = || {
        let cause = format!("{} is not a wheel of Botbout {version}", path.display());
        Error::input(cause).remedy(format!(
            "build one with `maturin build --release --zig`, \
             and keep its name, which begins with botbout-{version}-"
        ))
    };
    if !name.starts_with(&format!("botbout-{version}-")) || !name.ends_with(".whl") {
        return Err(not_a_wheel());
    }
    let bytes = std::fs::read(path).doing("read", path)?;
    let mut archive =
        zip::ZipArchive::new(std::io::Cursor::new(&bytes)).map_err(|_| not_a_wheel())?;
    archive
        .by_name(&format!("botbout-{version}.data/scripts/botbout"))
        .map_err(|_| not_a_wheel())?;
    Ok((name.into(), bytes))
}

/// Lists the pack's files, with one line per folder, and then the files that were left out.
fn summary(folder: &Path, files: &Files, left_out: &[String]) -> String {
    let mut by_folder: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for path in files.paths() {
        let (inner, name) = path.rsplit_once('/').unwrap_or((".", path));
        by_folder
            .entry(inner)
            .or_default()
            .push(text::printable(name));
    }
    let mut lines = vec![format!("Wrote {}, which holds:", text::shell_word(folder))];
    for (inner, names) in &by_folder {
        lines.push(format!(
            "  {}/  {}",
            text::printable(inner),
            names.join(", ")
        ));
    }
    if !left_out.is_empty() {
        lines.push(format!(
            "Left out: {}",
            text::printable(&text::list(left_out, 20))
        ));
    }
    lines.push("Hand out that folder; its README.md tells students how to begin.".into());
    if !by_folder.contains_key(pack::WHEELS) {
        lines.push("It tells them to ask you for Botbout. To include it, add --wheel.".into());
    }
    lines.join("\n")
}
