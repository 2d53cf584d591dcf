//! `botbout check` on a game's folder or file.

use std::path::Path;

use super::CheckArgs;
use crate::chance::Seed;
use crate::check::game::{GameFindings, check_game};
use crate::cli::output::{self, Exit};
use crate::document::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::referee::{Venue, custom};
use crate::text;

const DEFAULT_MATCHES: usize = 30;

/// Checks the game that the argument names, if it names a game and not a bot.
pub fn check_if_game(args: &CheckArgs, venue: &Venue) -> Result<Option<Exit>> {
    let path = Path::new(&args.bot);
    let rulebook = venue
        .registry
        .rulebooks()
        .find(|rulebook| rulebook.claims(path));
    let is_custom = custom::folder(path).is_some()
        || custom::AdapterGame::parse(&args.bot, Path::new("")).is_some();
    match (is_custom, rulebook.map(|rulebook| rulebook.name())) {
        (false, None) => return Ok(None),
        (false, Some("vgdl")) => return crate::cli::vgdl::check(path, args.json).map(Some),
        (false, _) if is_tournament_file(path) => {
            return Err(
                Error::input("this is a tournament file, not a bot or a game")
                    .remedy("try it with `botbout run --dry-run`"),
            );
        }
        _ => {}
    }
    let starters = rulebook.map_or(&[][..], |rulebook| rulebook.starters());
    let matches = args
        .matches
        .map_or(DEFAULT_MATCHES, |asked| asked.get().into());
    let found = match args.conditions.practice(venue, &args.bot, true) {
        Ok(practice) => check_game(&practice, starters, matches, Seed::from_text(&args.seed))?,
        Err(error) if error.kind() == ErrorKind::Input => GameFindings {
            problem: Some(error.to_string()),
            ..Default::default()
        },
        Err(error) => return Err(error),
    };
    if args.json {
        output::json(&found)?;
    } else if let Some(problem) = &found.problem {
        output::say(format!("FAIL  {problem}"))?;
    } else {
        output::say(render(&found, rulebook.is_some()))?;
    }
    Ok(Some(Exit::problem_if(found.problem.is_some())))
}

fn is_tournament_file(path: &Path) -> bool {
    let table = Document::read(path).and_then(|document| document.parse::<toml::Table>());
    table.is_ok_and(|table| table.contains_key("game"))
}

/// The report on a game without problems. Only a custom game's rules can be tested for leaks.
fn render(found: &GameFindings, has_built_in_rules: bool) -> String {
    let wins = found
        .wins_by_seat
        .iter()
        .enumerate()
        .map(|(seat, wins)| format!("seat {seat} won {wins}"));
    let checked = [
        "every match ends, with a place and a score for each seat",
        "every state passes its schema",
        "random moves pass their schema and are legal",
        "unusual moves are played or rejected, and a rejected one changes nothing",
        "the same seed and moves give the same match",
    ];
    let lines: String = checked
        .iter()
        .map(|line| format!("ok    {line}\n"))
        .collect();
    let starters = match found.starters {
        0 => "-     no bot has played: the game has none in starters/\n",
        _ => "ok    the starter bots play without a fault\n",
    };
    let leaks = match found.disguised {
        0 if has_built_in_rules => String::new(),
        0 => "-     leaks were not tested: that needs rules that offer `disguise`\n".into(),
        tried => format!(
            "ok    no state or picture shows what its seat may not know, in {tried} positions\n"
        ),
    };
    let unit = if found.mean_ticks < found.mean_turns {
        "ticks"
    } else {
        "turns"
    };
    format!(
        "{lines}{starters}{leaks}\nIn {} random matches of {:.0} {unit} on average, {}.",
        found.matches,
        found.mean_ticks,
        text::list(wins, crate::games::MAX_SEATS)
    )
}
