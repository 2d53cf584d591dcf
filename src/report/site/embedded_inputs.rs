//! A team's own inputs in a match, as its feedback page holds them for `botbout debug`: JSON,
//! deflated and encoded in base64.

use std::io::Read;

use base64::Engine;
use flate2::read::ZlibDecoder;
use regex::Regex;

use super::film;
use crate::error::{Error, Result};
use crate::json;
use crate::referee::SeatInputs;

/// A page leaves out a match's later turns once its inputs have reached this size.
pub const MOST_BYTES: usize = 8 << 20;
/// The most that is unpacked. It allows for JSON's escapes, and for a last turn of any size.
const MOST_UNPACKED_BYTES: u64 = 128 << 20;

pub fn pack(inputs: &SeatInputs) -> Result<String> {
    film::deflate(&[&json::compact(inputs)])
}

/// Each match of a feedback page, by its id.
pub fn unpack_all(page: &str) -> Result<Vec<(String, SeatInputs)>> {
    let element = Regex::new(r#"<template data-match="([^"]*)" data-inputs="([^"]*)">"#)
        .expect("the pattern is valid");
    let matches = element.captures_iter(page).map(|found| {
        let (_, [id, packed]) = found.extract();
        Ok((id.into(), unpack(packed)?))
    });
    matches.collect()
}

fn unpack(packed: &str) -> Result<SeatInputs> {
    let damaged = || Error::input("this feedback page is damaged").remedy("download it again");
    let deflated = base64::engine::general_purpose::STANDARD.decode(packed);
    let deflated = deflated.map_err(|_| damaged())?;
    let mut bytes = Vec::new();
    let mut decoder = ZlibDecoder::new(&deflated[..]).take(MOST_UNPACKED_BYTES);
    decoder.read_to_end(&mut bytes).map_err(|_| damaged())?;
    json::parse(&bytes, "a bot's turns")
}
