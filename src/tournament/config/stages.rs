//! The `[[stage]]` tables.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IntoDeserializer};

use crate::document::Document;
use crate::error::{Error, Result};
use crate::text;
use crate::tournament::pairing::swiss;
use crate::tournament::tiebreak::Tiebreak::{self, *};
use crate::tournament::{Format, MOST_MATCHES, Stage};

const MOST_STAGES: usize = 20;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Written {
    format: String,
    #[serde(alias = "best_of")]
    matches: Option<usize>,
    top: Option<usize>,
    rounds: Option<usize>,
    seats: Option<usize>,
    points: Option<String>,
    #[serde(alias = "tie_breaks")]
    tiebreaks: Option<Vec<String>>,
    third_place: Option<bool>,
    extra_matches: Option<usize>,
    advance: Option<usize>,
}

/// The stages, or one of the plainest kind for this game if the file has none.
pub fn resolve(written: &[Written], seats: &RangeInclusive<usize>, document: &Document) -> Result<Vec<Stage>> {
    if written.len() > MOST_STAGES {
        return Err(document.place(
            Error::input(format!("a tournament has at most {MOST_STAGES} stages")).remedy("remove some"),
            &format!("stage.{MOST_STAGES}"),
        ));
    }
    let plainest =
        [Written { format: if *seats.end() == 1 { "solo" } else { "round-robin" }.into(), ..Written::default() }];
    let written = if written.is_empty() { &plainest } else { written };
    let stage = |(index, stage): (usize, &Written)| {
        stage.resolve(index, seats).map_err(|error| document.place(error, &format!("stage.{index}")))
    };
    written.iter().enumerate().map(stage).collect()
}

/// A word of a fixed set, in any letter case and with spaces or underscores for its hyphens.
fn word<T: DeserializeOwned>(typed: &str, key: &str) -> Result<T> {
    let plain = typed.trim().to_lowercase().replace([' ', '_'], "-");
    T::deserialize(plain.into_deserializer())
        .map_err(|error: serde::de::value::Error| Error::from_serde(&error.to_string()).at_key(key))
}

impl Written {
    fn resolve(&self, index: usize, game_seats: &RangeInclusive<usize>) -> Result<Stage> {
        let format: Format = word(&self.format, "format")?;
        let (swiss, knockout, solo) = (format == Format::Swiss, format == Format::Knockout, format == Format::Solo);
        let seats = self.seats.unwrap_or(if solo { 1 } else { 2.max(*game_seats.start()) });
        let misplaced = [
            ("rounds", self.rounds.is_some() && !swiss, "a Swiss stage"),
            ("top", self.top.is_some() && index == 0, "a stage that follows another"),
            ("points", self.points.is_some() && (knockout || solo), "a round-robin or Swiss stage"),
            ("tiebreaks", self.tiebreaks.is_some() && (knockout || solo), "a round-robin or Swiss stage"),
            ("third_place", self.third_place.is_some() && !(knockout && seats == 2), "a knockout of two seats"),
            ("extra_matches", self.extra_matches.is_some() && !knockout, "a knockout"),
            ("advance", self.advance.is_some() && !knockout, "a knockout"),
        ];
        if let Some((key, _, home)) = misplaced.into_iter().find(|(_, misplaced, _)| *misplaced) {
            return Err(Error::input(format!("`{key}` belongs only in {home}"))
                .at_key(key)
                .remedy("remove it, or change the format"));
        }
        if !game_seats.contains(&seats) {
            let (fewest, most) = game_seats.clone().into_inner();
            let (key, remedy) = match most {
                1 => ("format", "a game for one needs format = \"solo\"".into()),
                _ if solo => {
                    ("format", "a solo stage needs a game for one; choose round-robin, swiss or knockout".into())
                }
                _ => ("seats", format!("choose from {fewest} to {most}")),
            };
            return Err(Error::input(format!("this game cannot be played with {}", text::count(seats, "seat")))
                .at_key(key)
                .remedy(remedy));
        }
        if swiss && self.rounds.is_none() {
            return Err(Error::input("a Swiss stage needs its number of rounds")
                .at_key("format")
                .remedy("add a line such as rounds = 5"));
        }
        let usual: &[Tiebreak] = match format {
            Format::RoundRobin => &[HeadToHead, SonnebornBerger, MatchWins, FewestFaults, Lot],
            Format::Swiss => &[BuchholzCut1, Buchholz, SonnebornBerger, HeadToHead, FewestFaults, Lot],
            Format::Knockout | Format::Solo => &[],
        };
        let declared = |words: &Vec<String>| {
            words.iter().enumerate().map(|(at, it)| word(it, &format!("tiebreaks.{at}"))).collect::<Result<Vec<_>>>()
        };
        let stage = Stage {
            format,
            matches: self.matches.unwrap_or(if solo {
                10
            } else if knockout && seats == 2 {
                3
            } else {
                seats
            }),
            top: self.top,
            rounds: self.rounds,
            seats,
            min_seats: seats.min(2).max(*game_seats.start()),
            points: self.points.as_deref().map(|it| word(it, "points")).transpose()?.unwrap_or_default(),
            tiebreaks: self.tiebreaks.as_ref().map_or(Ok(usual.into()), declared)?,
            third_place: self.third_place.unwrap_or(false),
            extra_matches: self.extra_matches.unwrap_or(if knockout { 3 } else { 0 }),
            advance: self.advance.unwrap_or((seats / 2).max(1)),
        };
        stage.validate().map(|()| stage)
    }
}

pub fn check_field(stages: &[Stage], mut field: usize, document: &Document) -> Result<()> {
    let mut matches: usize = 0;
    for (index, stage) in stages.iter().enumerate() {
        field = stage.field(field);
        let bots = text::count(field, "bot");
        if field < stage.min_seats {
            let error =
                Error::input(format!("stage {} needs at least {} bots, and has {bots}", index + 1, stage.min_seats));
            return Err(document.place(error.remedy("add more to `bots`, such as \"starter:random\""), "bots"));
        }
        let most = swiss::max_rounds(field, stage.table_sizes());
        if let Some(rounds) = stage.rounds.filter(|&rounds| rounds > most) {
            let error = Error::input(format!("{bots} cannot be paired for {rounds} Swiss rounds without a rematch"));
            return Err(document.place(
                error.remedy(format!("choose at most {most}, or a round-robin")),
                &format!("stage.{index}.rounds"),
            ));
        }
        matches = matches.saturating_add(stage.match_count(field));
        if matches > MOST_MATCHES {
            let error = Error::input(format!("this makes {matches} matches, and the limit is {MOST_MATCHES}"));
            return Err(document.place(
                error.remedy("play fewer matches a series, or a Swiss stage"),
                &format!("stage.{index}.matches"),
            ));
        }
    }
    Ok(())
}
