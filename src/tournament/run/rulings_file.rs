//! Reads `rulings.jsonl`, whose last line may have been truncated by a crash.

use std::path::Path;

use super::{MAX_FILE_SIZE, RULINGS, Run};
use crate::error::{Error, Result};
use crate::tournament::digest::Stored;
use crate::tournament::plan::FrozenEntry;
use crate::tournament::ruling::{Ruling, RulingAction};
use crate::{input, json};

/// The run's rulings, without a truncated last one.
pub fn read_rulings(run: &Run) -> Result<Vec<Stored<Ruling>>> {
    let (rulings, _) = read(run)?;
    Ok(rulings)
}

/// The run's rulings, and an error to report if the last line is truncated.
pub(super) fn read(run: &Run) -> Result<(Vec<Stored<Ruling>>, Option<Error>)> {
    let path = run.rulings_path();
    if !path.exists() {
        return Ok((Vec::new(), None));
    }
    let bytes = input::read_bytes(&path, MAX_FILE_SIZE)?;
    let (text, truncated) = split_off_truncated(&bytes);

    let mut rulings = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let ruling = parse(run, rulings.len() + 1, line).map_err(|error| error.in_file(&path))?;
        rulings.push(ruling);
    }
    let damage = truncated
        .map(|_| Error::input("the last ruling is cut short, and does not count").in_file(&path));
    Ok((rulings, damage))
}

fn parse(run: &Run, number: usize, line: &str) -> Result<Stored<Ruling>> {
    let ruling: Ruling = json::parse(line.as_bytes(), &format!("ruling {number}"))?;
    Stored::parsed(ruling.checked(number, &run.plan)?, line.as_bytes())
}

/// The bots that the rulings in `folder` admit. Errors in the file are left for [`read`] to report.
pub(super) fn late_entries(folder: &Path) -> Vec<FrozenEntry> {
    let bytes = input::read_bytes(&folder.join(RULINGS), MAX_FILE_SIZE).unwrap_or_default();
    let (text, _) = split_off_truncated(&bytes);
    let admitted = |line: &str| match serde_json::from_str::<Ruling>(line).ok()?.action {
        RulingAction::Admit { bot, .. } => Some(bot),
        _ => None,
    };
    text.lines().filter_map(admitted).collect()
}

/// Splits the file into its complete lines, and a last line that a crash or a broken copy
/// truncated.
pub(super) fn split_off_truncated(bytes: &[u8]) -> (String, Option<&[u8]>) {
    // A power cut can leave zeros in place of a file's end.
    let is_content = |byte: &u8| !byte.is_ascii_whitespace() && *byte != 0;
    let end = bytes
        .iter()
        .rposition(is_content)
        .map_or(0, |index| index + 1);
    let last_line_start = bytes[..end]
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(0, |index| index + 1);

    let parsed = serde_json::from_slice::<serde::de::IgnoredAny>(&bytes[last_line_start..end]);
    if end > 0 && parsed.is_err_and(|error| error.is_eof()) {
        let (complete, truncated) = bytes.split_at(last_line_start);
        return (input::decode(complete), Some(truncated));
    }
    (input::decode(bytes).trim_end_matches('\0').into(), None)
}
