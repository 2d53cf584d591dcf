//! Finds the turns to replay, and the game to replay them with.
//!
//! A custom game's kit, driver and simulator run in the bot's process, and so outside the sandbox.
//! They come from the user's own copy of the game. A file that anyone could have sent supplies code
//! only with `--trust`.

use super::DebugArgs;
use crate::check::saved_turn::{self, SavedTurn};
use crate::cli::inputs::{self, RecordArg};
use crate::cli::{game_of_bot, output};
use crate::error::{Error, Result};
use crate::practice::Practice;
use crate::record::Record;
use crate::referee::{SeatInputs, Venue};
use crate::report::site::embedded_inputs;
use crate::units::Size;
use crate::{bundle, input, text};

const MAX_FILE_SIZE: Size = Size::mib(256);

pub struct FoundTurn {
    pub practice: Practice,
    /// The last turn is the one to inspect.
    pub inputs: SeatInputs,
    /// Who played it, if the file says.
    pub player: Option<String>,
}

pub fn read(args: &DebugArgs, venue: &Venue) -> Result<FoundTurn> {
    if args.file.is_dir() || bundle::is_zip(&args.file) {
        return from_record(args, venue);
    }
    let bytes = input::read_bytes(&args.file, MAX_FILE_SIZE)?;
    let content = input::decode(&bytes);
    let is_state = |json: serde_json::Value| json.get("checksum").is_none();
    if SavedTurn::path_beside(&args.file).exists()
        || serde_json::from_str(&content).is_ok_and(is_state)
    {
        from_state(args, venue, &bytes)
    } else if content.trim_start().starts_with('<') {
        from_feedback(args, venue, &content)
    } else {
        from_record(args, venue)
    }
}

/// Refuses an `option` that `is_given` although this kind of `file` has no use for it.
fn refuse(option: &str, is_given: bool, file: &str) -> Result<()> {
    if !is_given {
        return Ok(());
    }
    Err(Error::input(format!("{option} does not apply to {file}")).remedy("leave it out"))
}

/// The game that the user named, or that their bot is for.
fn users_game(args: &DebugArgs, venue: &Venue) -> Result<Option<String>> {
    let named = args.game.as_deref();
    game_of_bot::detect(named, &args.conditions, &venue.registry, &[&args.bot])
}

/// Sets up the user's `game`, which must be the one called `wanted`.
fn practice_of(args: &DebugArgs, venue: &Venue, game: &str, wanted: &str) -> Result<Practice> {
    let practice = args.conditions.practice(venue, game, args.game.is_some())?;
    let own = &practice.loaded.setup.game;
    if own != wanted {
        let cause = format!("this match is of {wanted}, but the bot's game is {own}");
        return Err(Error::input(text::printable(&cause)).remedy("name the right game with --game"));
    }
    Ok(practice)
}

fn needs_own_game(name: &str) -> Error {
    Error::input(format!(
        "the bot needs code from the game `{}`, which would run outside the sandbox",
        text::printable(name)
    ))
}

fn from_state(args: &DebugArgs, venue: &Venue, state: &[u8]) -> Result<FoundTurn> {
    refuse("--turn", args.turn.is_some(), "a saved state")?;
    refuse("--match", args.match_id.is_some(), "a saved state")?;
    let named = args.game.as_deref();
    let game = game_of_bot::choose(named, &args.conditions, &venue.registry, &[&args.bot])?;
    let practice = args.conditions.practice(venue, &game, named.is_some())?;
    let saved = SavedTurn::read_beside(&args.file)?;
    let inputs = saved_turn::inputs_up_to(&practice, state, saved.as_ref());
    Ok(FoundTurn {
        inputs: inputs.map_err(|error| error.in_file(&args.file))?,
        practice,
        player: None,
    })
}

fn from_record(args: &DebugArgs, venue: &Venue) -> Result<FoundTurn> {
    refuse("--match", args.match_id.is_some(), "a record")?;
    refuse("--rule", !args.conditions.rules.is_empty(), "a record")?;
    refuse("--launch", args.conditions.launch.is_some(), "a record")?;
    let (record, origin) = RecordArg {
        record: args.file.clone(),
        run: None,
    }
    .read_with_warning()?;
    let head = &record.head;

    let is_named = args.game.is_some() || args.conditions.tournament.is_some();
    let game = match users_game(args, venue) {
        game if is_named => game?,
        _ if args.trust => None,
        game => game.unwrap_or_default(),
    };
    let practice = match game {
        Some(game) => with_setup_of(
            &record,
            practice_of(args, venue, &game, &head.setup.game)?,
            venue,
        )?,
        None if head.own_game.is_none() || args.trust => {
            args.conditions.practice_of(venue, &record, &origin)?
        }
        None => {
            let remedy = "name your own copy of the game, or its pack, with --game; \
                          or add --trust to run the copy that comes with this record";
            return Err(needs_own_game(&head.setup.game).remedy(remedy));
        }
    };

    let index = match args.turn {
        Some(number) => inputs::turn_index(&record, number)?,
        None => first_fault(&record, &practice.entry(&args.bot)?.name)?,
    };
    let seat = record.turns[index].seat;
    let game = practice.loaded.game.as_ref();
    let mut inputs = SeatInputs::of_record(&record, game, seat, index + 1, usize::MAX)?;
    inputs.end_at(index + 1)?;
    Ok(FoundTurn {
        practice,
        inputs,
        player: head.names().into_iter().nth(seat.0),
    })
}

/// The user's game, under the options and the limits of `record`.
fn with_setup_of(record: &Record, mut own: Practice, venue: &Venue) -> Result<Practice> {
    let head = &record.head;
    let own_hash = own.loaded.custom_game_ref().map(|game| game.hash);
    if own_hash.as_ref() != head.own_game.as_ref().map(|game| &game.hash) {
        output::note(
            "note: your copy of the game is not exactly the one that played this match, \
             so the bot's input may differ",
        );
    }
    head.limits.validate()?;
    own.loaded
        .change_setup(&venue.registry, head.setup.clone())?;
    Practice::new(own.loaded, own.pool.runner, head.limits.clone(), None)
}

/// The index of the first fault of the player called `name`. If no player is, that of anyone.
fn first_fault(record: &Record, name: &str) -> Result<usize> {
    let players = &record.head.players;
    let is_playing = players.iter().any(|player| player.name == name);
    let is_wanted = |seat: usize| !is_playing || players[seat].name == name;
    let mut turns = record.turns.iter();
    let index = turns.position(|turn| turn.fault.is_some() && is_wanted(turn.seat.0));
    index.ok_or_else(no_fault)
}

fn no_fault() -> Error {
    Error::input("the bot had no fault in this match, so the turn has to be named")
        .remedy("add --turn, with a number from `botbout show` or from the replay")
}

fn from_feedback(args: &DebugArgs, venue: &Venue, page: &str) -> Result<FoundTurn> {
    refuse("--launch", args.conditions.launch.is_some(), "a page")?;
    let mut inputs = choose_match(args, page).map_err(|error| error.in_file(&args.file))?;
    let first_fault = inputs.turns.iter().find(|turn| turn.fault.is_some());
    let number = args.turn.or(first_fault.map(|turn| turn.number));
    inputs.end_at(number.ok_or_else(no_fault)?)?;

    let game = match users_game(args, venue)? {
        Some(game) => game,
        None if game_of_bot::is_built_in(&inputs.game, &venue.registry) => inputs.game.clone(),
        None => {
            let remedy = "name your own copy of the game, or its pack, with --game";
            return Err(needs_own_game(&inputs.game).remedy(remedy));
        }
    };
    let practice = practice_of(args, venue, &game, &inputs.game)?;
    if practice.loaded.driver.is_some() && !args.trust {
        let cause = "this game's turns can hold pickled Python objects, \
                     with which a forged page could run any code outside the sandbox";
        return Err(Error::input(cause).remedy("if this page is from your organiser, add --trust"));
    }
    Ok(FoundTurn {
        practice,
        inputs,
        player: None,
    })
}

fn choose_match(args: &DebugArgs, page: &str) -> Result<SeatInputs> {
    let mut matches = embedded_inputs::unpack_all(page)?;
    if matches.is_empty() {
        let remedy = "give a record, or a feedback page that links to a replay";
        return Err(Error::input("this page holds no turns").remedy(remedy));
    }
    let is_asked_for = |inputs: &SeatInputs| {
        let mut faults = inputs.turns.iter().filter(|turn| turn.fault.is_some());
        faults.any(|turn| args.turn.is_none_or(|number| number == turn.number))
    };
    let index = match &args.match_id {
        Some(wanted) => matches.iter().position(|(id, _)| id == wanted),
        None if matches.len() == 1 => Some(0),
        None => matches.iter().position(|(_, inputs)| is_asked_for(inputs)),
    };
    let Some(index) = index else {
        let ids = matches.iter().map(|(id, _)| text::printable(id));
        let cause = match &args.match_id {
            Some(wanted) => format!("this page does not hold match {wanted}"),
            None => "this page holds several matches".into(),
        };
        let remedy = format!("add --match with one of {}", text::list(ids, 20));
        return Err(Error::input(cause).remedy(remedy));
    };
    let (id, inputs) = matches.swap_remove(index);
    output::note(format!("Match {}", text::printable(&id)));
    Ok(inputs)
}
