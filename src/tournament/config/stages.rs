//! The `[[stage]]` tables.

use std::ops::RangeInclusive;

use crate::document::Document;
use crate::error::{Error, Result};
use crate::text;
use crate::tournament::formats::StageToml;
use crate::tournament::{MOST_MATCHES, Stage, stage};

const MOST_STAGES: usize = 20;

/// The stages, or one of the plainest kind for this game if the file has none.
pub fn resolve(
    written: &[toml::Table],
    seats: &RangeInclusive<usize>,
    document: &Document,
) -> Result<Vec<Stage>> {
    if written.len() > MOST_STAGES {
        return Err(document.place(
            Error::input(format!("a tournament has at most {MOST_STAGES} stages"))
                .remedy("remove some"),
            &format!("stage.{MOST_STAGES}"),
        ));
    }
    let stage = |index: usize| {
        let stage = StageToml {
            document,
            index,
            table: written.get(index),
        }
        .resolve(seats);
        stage.map_err(|error| document.place(error, &format!("stage.{index}")))
    };
    (0..written.len().max(1)).map(stage).collect()
}

pub fn check_field(stages: &[Stage], entered: Vec<&str>, document: &Document) -> Result<()> {
    let fields = stage::fields(stages, entered);
    let mut matches: usize = 0;
    for (index, (stage, field)) in stages.iter().zip(fields).enumerate() {
        if field < stage.fewest_bots() {
            let [needed, bots] =
                [stage.fewest_bots(), field].map(|count| text::count(count, "bot"));
            let error = Error::input(format!(
                "stage {} needs at least {needed}, and has {bots}",
                index + 1
            ));
            return Err(document.place(
                error.remedy("add more to `bots`, such as \"starter:random\""),
                "bots",
            ));
        }
        if let Some(shortfall) = stage.format.shortfall(stage, field) {
            return Err(document.place(shortfall.refusal, &format!("stage.{index}")));
        }
        matches = matches.saturating_add(stage.match_count(field));
        if matches > MOST_MATCHES {
            let error = Error::input(format!(
                "this makes {matches} matches, and the limit is {MOST_MATCHES}"
            ));
            return Err(document.place(
                error.remedy("play fewer matches a series, or a Swiss stage"),
                &format!("stage.{index}.matches"),
            ));
        }
    }
    Ok(())
}
