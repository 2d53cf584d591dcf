//! Reads the `[[stage]]` tables, and checks the stages against the number of bots.

use crate::bot::Kit;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::text;
use crate::tournament::formats::{StageGame, StageToml};
use crate::tournament::{MAX_MATCHES, Stage, stage};

const MAX_STAGES: usize = 20;

/// The file's stages. A file without any gets one default stage for its game.
pub fn resolve(
    written: &[toml::Table],
    mut game: StageGame<'_>,
    document: &Document,
) -> Result<Vec<Stage>> {
    if written.len() > MAX_STAGES {
        return Err(document.place(
            Error::input(format!("a tournament has at most {MAX_STAGES} stages"))
                .remedy("remove some"),
            &format!("stage.{MAX_STAGES}"),
        ));
    }
    let stage = |index: usize| {
        let table = StageToml {
            document,
            index,
            table: written.get(index),
        };
        table
            .resolve(&mut game)
            .map_err(|error| document.place(error, &format!("stage.{index}")))
    };
    (0..written.len().max(1)).map(stage).collect()
}

/// Fails if a stage has too few bots, or the tournament has too many matches.
pub fn check_field(
    stages: &[Stage],
    entered: Vec<&str>,
    kit: &Kit,
    document: &Document,
) -> Result<()> {
    let fields = stage::fields(stages, entered);
    let mut matches: usize = 0;
    for (index, (stage, field)) in stages.iter().zip(fields).enumerate() {
        if field < stage.fewest_bots() {
            let needed = text::count(stage.fewest_bots(), "bot");
            let bots = text::count(field, "bot");
            let error = Error::input(format!(
                "stage {} needs at least {needed}, and has {bots}",
                index + 1
            ));
            let remedy = match kit.starter_words().next() {
                Some(starter) => format!("add more to `bots`, such as \"{starter}\""),
                None => "add more to `bots`".into(),
            };
            return Err(document.place(error.remedy(remedy), "bots"));
        }
        if let Some(shortfall) = stage.format.shortfall(stage, field) {
            return Err(document.place(shortfall.refusal, &format!("stage.{index}")));
        }

        matches = matches.saturating_add(stage.match_count(field));
        if matches > MAX_MATCHES {
            let error = Error::input(format!(
                "this makes {matches} matches, and the limit is {MAX_MATCHES}"
            ));
            return Err(document.place(
                error.remedy("play fewer matches per series, or a Swiss stage"),
                &format!("stage.{index}.matches"),
            ));
        }
    }
    Ok(())
}
