//! Reads users' files, whatever their encoding and line endings.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, IoContext, Result};
use crate::units::Size;

/// Reads a whole file, refusing one of more than `limit` bytes without reading it all.
pub fn read_bytes(path: &Path, limit: Size) -> Result<Vec<u8>> {
    let file = File::open(path).doing("read", path)?;
    let size = file.metadata().doing("read", path)?.len();
    let mut bytes = Vec::new();
    if size <= limit.0 {
        bytes.reserve(size as usize);
        file.take(limit.0 + 1)
            .read_to_end(&mut bytes)
            .doing("read", path)?;
    }
    if size.max(bytes.len() as u64) > limit.0 {
        return Err(Error::input(format!(
            "{} is larger than the limit of {limit}",
            path.display()
        ))
        .remedy("check that it is the right file"));
    }
    Ok(bytes)
}

/// Reads a text file of at most `limit` bytes through [`decode`].
pub fn read_file(path: &Path, limit: Size) -> Result<String> {
    Ok(decode(&read_bytes(path, limit)?))
}

/// Decodes text as [`characters`] does, and converts all line endings to `\n`.
pub fn decode(bytes: &[u8]) -> String {
    characters(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// Decodes text by its byte-order mark, or else as UTF-8, or else as Windows-1252. This is the only
/// code that guesses an encoding. Stored files have relied on the Windows-1252 fallback since
/// format 1, so it must stay.
pub fn characters(bytes: &[u8]) -> Cow<'_, str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => encoding_rs::WINDOWS_1252.decode(bytes).0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_decode_however_they_were_saved() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for saved in [&b"\xef\xbb\xbf\xc3\xa9\r\nb"[..], b"\xe9\rb", &utf16] {
            assert_eq!(decode(saved), "é\nb");
        }
    }
}
