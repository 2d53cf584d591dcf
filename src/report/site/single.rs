//! One match as a self-contained page.

use std::path::Path;

use askama::Template;

use super::masking::mask_record;
use super::{assets, film, html};
use crate::error::{Error, Result};
use crate::games::Game;
use crate::input;
use crate::record::{Discrepancy, Record};
use crate::tournament::mask::Mask;
use crate::tournament::run::{Facts, Run};
use crate::units::Size;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "single.html")]
struct SingleMatchPage {
    title: String,
    is_unofficial: bool,
    packed: String,
    nonce: String,
}

/// A record of `run` with the aliases of `mask`, for [`single_page`].
pub fn masked_record(record: &Record, run: &Run, mask: &Mask, with_output: bool) -> Result<Record> {
    let mut record = record.clone();
    if mask.names.is_empty() {
        return Ok(record);
    }
    let seats: Option<Vec<_>> = record
        .head
        .players
        .iter()
        .map(|player| run.plan.bot(&player.name))
        .collect();
    let seats = seats.ok_or_else(|| {
        Error::input(format!(
            "not all of this match's bots are in {}, so their aliases are not known",
            run.folder.display()
        ))
        .remedy("name the right run with --run")
    })?;
    let (masked, _) = mask.apply(run, &Facts::default());
    mask_record(
        &mut record,
        &masked.plan,
        &seats,
        film::ShownOutput::of_faults_if(with_output),
    );
    Ok(record)
}

/// Renders the page. The seed is left out, because a record does not say whether its run is
/// finished.
pub fn single_page(record: &Record, game: &dyn Game, with_output: bool) -> Result<Vec<u8>> {
    let packed = film::pack(
        record,
        game,
        &film::MatchContext::default(),
        film::ShownOutput::of_faults_if(with_output),
    )?;
    let packed = packed.map_err(Discrepancy::into_error)?;
    // The nonce is a hash of everything that a bot can influence, so no bot's output can contain
    // it.
    let nonce = blake3::hash(packed.as_bytes()).to_hex()[..32].into();
    html(&SingleMatchPage {
        title: record.head.names().join(" v "),
        is_unofficial: record.head.unofficial,
        packed,
        nonce,
    })
}

/// Whether this file is such a page, from this release or an earlier one.
pub fn is_single_page(path: &Path) -> bool {
    let signs = [
        "script-src 'nonce-",
        "\n<body data-packed=\"",
        " Botbout</span>",
    ];
    let page = input::read_file(path, Size::mib(512)).unwrap_or_default();
    page.starts_with("<!doctype html>") && signs.iter().all(|sign| page.contains(sign))
}
