//! A record as a file: the head on the first line, a turn on each of the next, and a checksum on the last.
//!
//! Any JSON reader sees one object. Ours checks the checksum against the bytes and can then stop after the first
//! line, which is what makes the standings of a large run quick. A file that was only reformatted takes a slower
//! way, and has the same checksum.

use std::fmt;
use std::path::Path;

use serde::Deserialize;

use super::{Head, Record, Turn};
use crate::error::{Error, Result};
use crate::games::MOST_SEATS;
use crate::json::Unread;
use crate::units::Size;
use crate::{input, json};

pub const FORMAT: u32 = 1;

const LARGEST: Size = Size::mib(128);
const WHAT: &str = "a Botbout record";
const TURNS: &[u8] = b",\n\"turns\":";
const BEFORE_CHECKSUM: &[u8] = b",\"checksum\":\"";
const END: &[u8] = b"\"}\n";

/// The BLAKE3 hash of a record's bytes up to its checksum. It shows damage; only a run's digest shows forgery.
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
        self.sealed().0
    }

    /// The file's bytes and checksum, unless it would be too large to read back.
    pub(crate) fn sealed_within_limit(&self) -> Result<(Vec<u8>, Checksum)> {
        Some(self.sealed())
            .filter(|(bytes, _)| bytes.len() as u64 <= LARGEST.0)
            .ok_or_else(|| {
                Error::input(format!(
                    "the record of match {} would pass the limit of {LARGEST}",
                    self.head.id
                ))
                .remedy("give the game's rules a lower limit on turns")
            })
    }

    pub(crate) fn sealed(&self) -> (Vec<u8>, Checksum) {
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

    /// Reads a record, with its checksum if it still has the content that the checksum was made for.
    pub(crate) fn read(path: &Path) -> Result<(Self, Option<Checksum>)> {
        Self::parse(&input::read_bytes(path, LARGEST)?).map_err(|error| error.in_file(path))
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<(Self, Option<Checksum>)> {
        let quickly = || {
            let (head, turns, checksum) = split(bytes)?;
            Some((
                Self {
                    head,
                    turns: serde_json::from_slice(turns).ok()?,
                },
                Some(checksum),
            ))
        };
        quickly().map_or_else(
            || Self::parse_any_layout(bytes).map_err(Unread::into_error),
            Ok,
        )
    }

    fn parse_any_layout(bytes: &[u8]) -> Result<(Self, Option<Checksum>), Unread> {
        #[derive(Deserialize)]
        struct Rest {
            turns: Vec<Turn>,
            checksum: Option<String>,
        }
        json::require_format(bytes, WHAT, FORMAT)?;
        let (head, rest): (Head, Rest) = (json::parse(bytes, WHAT)?, json::parse(bytes, WHAT)?);
        if !head.is_consistent() {
            return Err(Error::input(format!(
                "this record does not have one place and one score for each of 1 to {MOST_SEATS} players"
            ))
            .remedy("get a whole copy from whoever made it")
            .into());
        }
        let mut record = Self {
            head,
            turns: rest.turns,
        };
        for turn in &mut record.turns {
            turn.played.respell();
        }
        let checksum =
            Some(record.sealed().1).filter(|checksum| Some(checksum.to_string()) == rest.checksum);
        Ok((record, checksum))
    }
}

/// The head of a record that is whole and unchanged.
pub fn read_head(path: &Path) -> Result<(Head, Checksum), Unread> {
    let bytes = input::read_bytes(path, LARGEST)?;
    if let Some((head, _, checksum)) = split(&bytes) {
        return Ok((head, checksum));
    }
    match Record::parse_any_layout(&bytes)? {
        (record, Some(checksum)) => Ok((record.head, checksum)),
        (_, None) => Err(Error::input(
            "this record was changed after it was written: its checksum does not fit",
        )
        .into()),
    }
}

/// The head, the turns' text and the checksum of bytes that are just as we write them.
fn split(bytes: &[u8]) -> Option<(Head, &[u8], Checksum)> {
    let sealed = bytes.strip_suffix(END)?;
    let (body, claimed) =
        sealed.split_at_checked(sealed.len().checked_sub(2 * blake3::OUT_LEN)?)?;
    let body = body.strip_suffix(BEFORE_CHECKSUM)?;
    let checksum = Some(blake3::hash(body)).filter(|hash| hash.to_hex().as_bytes() == claimed)?;
    let (head, turns) = body.split_at(
        body.iter()
            .position(|&byte| byte == b'\n')?
            .checked_sub(1)?,
    );
    let head: Head = serde_json::from_slice(&[head, b"}"].concat()).ok()?;
    (head.format == FORMAT && head.is_consistent()).then_some((
        head,
        turns.strip_prefix(TURNS)?,
        Checksum(checksum),
    ))
}

impl Head {
    fn is_consistent(&self) -> bool {
        let seats = self.players.len();
        let placed = self
            .result
            .places
            .iter()
            .all(|place| (1..=seats.max(2)).contains(place));
        (1..=MOST_SEATS).contains(&seats)
            && placed
            && self.result.places.len() == seats
            && self.result.scores.len() == seats
    }
}
