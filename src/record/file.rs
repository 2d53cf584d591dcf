//! A record as a file. The head is on the first line, then each turn on its own line, and a
//! checksum on the last.
//!
//! Any JSON parser sees one object. Botbout verifies the checksum against the bytes, and can then
//! stop after the first line. That keeps the standings of a large run quick. A file that was
//! reformatted takes a slower path, and has the same checksum.

use std::fmt;
use std::path::Path;

use serde::Deserialize;

use super::{Head, Record, Turn};
use crate::error::{Error, Result};
use crate::games::{MAX_SEATS, Outcome};
use crate::json::Unread;
use crate::units::Size;
use crate::{input, json};

pub const FORMAT: u32 = 1;

const MAX_SIZE: Size = Size::mib(128);
const WHAT: &str = "a Botbout record";
const TURNS: &[u8] = b",\n\"turns\":";
const BEFORE_CHECKSUM: &[u8] = b",\"checksum\":\"";
const END: &[u8] = b"\"}\n";

/// The BLAKE3 hash of a record's bytes up to its checksum. It detects damage. Only a run's digest
/// detects forgery.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Checksum(pub blake3::Hash);

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Record {
    /// The record as it is stored: JSON that follows `schemas/record.json`.
    pub fn to_json(&self) -> Vec<u8> {
        self.encode().0
    }

    /// The file's bytes and checksum, unless it would be too large to read back.
    pub(crate) fn encode_within_limit(&self) -> Result<(Vec<u8>, Checksum)> {
        let (bytes, checksum) = self.encode();
        if bytes.len() as u64 > MAX_SIZE.0 {
            let id = &self.head.id;
            let cause = format!("the record of match {id} would exceed the limit of {MAX_SIZE}");
            return Err(Error::input(cause).remedy("give the game's rules a lower limit on turns"));
        }
        Ok((bytes, checksum))
    }

    /// The file's bytes and checksum.
    pub(crate) fn encode(&self) -> (Vec<u8>, Checksum) {
        let mut bytes = json::compact(&self.head);
        bytes.pop();
        bytes.extend(TURNS);
        bytes.push(b'[');
        for (index, turn) in self.turns.iter().enumerate() {
            bytes.extend(if index == 0 { &b"\n"[..] } else { b",\n" });
            bytes.extend(json::compact(turn));
        }
        bytes.extend(b"\n]");
        let checksum = Checksum(blake3::hash(&bytes));
        bytes.extend([BEFORE_CHECKSUM, checksum.0.to_hex().as_bytes(), END].concat());
        (bytes, checksum)
    }

    /// Reads a record, with its checksum if that still matches the content.
    pub(crate) fn read(path: &Path) -> Result<(Self, Option<Checksum>)> {
        Self::parse(&input::read_bytes(path, MAX_SIZE)?).map_err(|error| error.in_file(path))
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<(Self, Option<Checksum>)> {
        if let Some(parts) = split(bytes)
            && let Ok(turns) = serde_json::from_slice(parts.turns)
        {
            let head = parts.head;
            return Ok((Self { head, turns }, Some(parts.checksum)));
        }
        Self::parse_any_layout(bytes).map_err(Unread::into_error)
    }

    fn parse_any_layout(bytes: &[u8]) -> Result<(Self, Option<Checksum>), Unread> {
        #[derive(Deserialize)]
        struct Rest {
            turns: Vec<Turn>,
            checksum: Option<String>,
        }
        json::require_format(bytes, WHAT, FORMAT)?;
        let head: Head = json::parse(bytes, WHAT)?;
        let rest: Rest = json::parse(bytes, WHAT)?;
        if !head.is_consistent() {
            return Err(Error::input(format!(
                "this record does not have one place and one score for each of 1 to {MAX_SEATS} \
                 players"
            ))
            .remedy("get a complete copy from whoever made it")
            .into());
        }
        let mut record = Self {
            head,
            turns: rest.turns,
        };
        for turn in &mut record.turns {
            turn.played.normalise();
        }
        let (_, checksum) = record.encode();
        let is_unchanged = rest.checksum == Some(checksum.to_string());
        Ok((record, is_unchanged.then_some(checksum)))
    }
}

/// The head of a record that is complete and unchanged.
pub fn read_head(path: &Path) -> Result<(Head, Checksum), Unread> {
    let bytes = input::read_bytes(path, MAX_SIZE)?;
    if let Some(parts) = split(&bytes) {
        return Ok((parts.head, parts.checksum));
    }
    match Record::parse_any_layout(&bytes)? {
        (record, Some(checksum)) => Ok((record.head, checksum)),
        (_, None) => Err(Error::input(
            "this record was changed after it was written: its checksum does not match",
        )
        .into()),
    }
}

struct RecordParts<'a> {
    head: Head,
    /// The unparsed JSON array.
    turns: &'a [u8],
    checksum: Checksum,
}

/// Splits a record that is laid out exactly as Botbout writes it, and has a valid checksum.
fn split(bytes: &[u8]) -> Option<RecordParts<'_>> {
    let without_end = bytes.strip_suffix(END)?;
    let checksum_start = without_end.len().checked_sub(2 * blake3::OUT_LEN)?;
    let (body, stored_checksum) = without_end.split_at(checksum_start);
    let body = body.strip_suffix(BEFORE_CHECKSUM)?;
    let checksum = blake3::hash(body);
    if checksum.to_hex().as_bytes() != stored_checksum {
        return None;
    }

    // The first line ends with a comma.
    let first_newline = body.iter().position(|&byte| byte == b'\n')?;
    let (head, rest) = body.split_at(first_newline.checked_sub(1)?);
    let head: Head = serde_json::from_slice(&[head, b"}"].concat()).ok()?;
    if head.format != FORMAT || !head.is_consistent() {
        return None;
    }
    Some(RecordParts {
        head,
        turns: rest.strip_prefix(TURNS)?,
        checksum: Checksum(checksum),
    })
}

impl Head {
    fn is_consistent(&self) -> bool {
        let seats = self.players.len();
        let Outcome { places, scores } = &self.result;
        let has_result_for_each_seat = places.len() == seats && scores.len() == seats;
        let has_valid_places = places
            .iter()
            .all(|place| (1..=seats.max(2)).contains(place));
        (1..=MAX_SEATS).contains(&seats) && has_result_for_each_seat && has_valid_places
    }
}
