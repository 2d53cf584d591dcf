//! Reading and writing Botbout's own JSON files.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::{input, text};

/// JSON on one line, without a newline.
pub fn compact(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("our types have only string keys")
}

/// Indented JSON, with a final newline.
pub fn pretty(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).expect("our types have only string keys");
    bytes.push(b'\n');
    bytes
}

/// Parses a file, even if an editor or a mail program has re-encoded it. `what` describes the
/// expected file in errors.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(
            Error::input(format!("this should be {what}, but it is a ZIP archive"))
                .remedy("unpack it first"),
        );
    }
    serde_json::from_str(&input::characters(bytes)).map_err(|error| {
        let cause = match error.classify() {
            _ if bytes.trim_ascii().is_empty() => format!("this should be {what}, but it is empty"),
            serde_json::error::Category::Eof => {
                format!(
                    "this should be {what}, but it is cut short at line {}",
                    error.line()
                )
            }
            _ => format!(
                "this is not {what}, or it is damaged: {}",
                text::clip(&error.to_string(), 200)
            ),
        };
        Error::input(cause).remedy("get a complete copy from whoever made it")
    })
}

/// Why one of Botbout's own files was not read.
#[derive(Debug)]
pub enum Unread {
    /// The file has a newer format. It is not damaged, and must be left alone.
    TooNew {
        what: &'static str,
        format: u64,
        newest: u32,
    },
    Other(Error),
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl Unread {
    pub fn into_error(self) -> Error {
        match self {
            Self::TooNew {
                what,
                format,
                newest,
            } => Error::input(format!(
                "this is {what} of format {format}, \
                 and this Botbout reads only up to format {newest}"
            ))
            .remedy("upgrade Botbout"),
            Self::Other(error) => error,
        }
    }
}

/// Rejects a file whose `format` is newer than `newest`, before its other keys can cause a
/// confusing error.
pub fn require_format(bytes: &[u8], what: &'static str, newest: u32) -> Result<(), Unread> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u64,
    }
    match parse::<Versioned>(bytes, what)?.format {
        format if (1..=newest.into()).contains(&format) => Ok(()),
        format => Err(Unread::TooNew {
            what,
            format,
            newest,
        }),
    }
}
