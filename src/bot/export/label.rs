//! What a course site encodes in the name of an uploaded file or folder.

use unicode_normalization::UnicodeNormalization;

use super::owner::{FileId, OwnerId};
use crate::text;

/// The parsed name of an uploaded file or folder.
pub struct UploadLabel {
    /// The name of the student or group.
    pub name: String,
    pub id: OwnerId,
    pub file: Option<FileId>,
    /// The name that the student gave the file.
    pub own: String,
}

impl UploadLabel {
    pub fn bot_name(&self) -> String {
        let name = text::printable(&text::clip(
            &self.name.trim().nfc().collect::<String>(),
            200,
        ));
        if name.is_empty() {
            self.id.spellings().concat()
        } else {
            name
        }
    }
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
