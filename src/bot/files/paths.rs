//! Paths within a submission: relative to its top, with `/` between their parts.

use unicode_normalization::UnicodeNormalization;

/// The longest name that most file systems can store, in bytes.
const LONGEST_PART: usize = 255;

/// The last part of a path in [`Files`].
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name without its extension, and that extension, both in lower case.
pub fn stem_and_extension(path: &str) -> (String, String) {
    let name = file_name(path).to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    (stem.into(), extension.into())
}

/// A file's name without its extension, in lower case.
pub fn stem_of(path: &str) -> String {
    let (stem, _) = stem_and_extension(path);
    stem
}

/// A file's extension in lower case, without the dot. It is empty if the file has none.
pub fn extension_of(path: &str) -> String {
    let (_, extension) = stem_and_extension(path);
    extension
}

/// The length of the folder prefix that two paths share. For the first and last of a sorted list,
/// it is the prefix that all the paths share.
pub fn shared_folders(first: &str, last: &str) -> usize {
    first
        .match_indices('/')
        .map(|(at, _)| at + 1)
        .rfind(|&end| last.starts_with(&first[..end]))
        .unwrap_or(0)
}

pub const LONGEST_PATH: usize = 1000;

/// Resolves `name` from `folder` to a normalised path. Returns `None` if the path leaves the top,
/// or if no file system could store it.
pub fn within(folder: &str, name: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(name.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }

    let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
    let is_too_long =
        name.len() > LONGEST_PATH || parts.iter().any(|part| part.len() > LONGEST_PART);
    if is_absolute || is_too_long || name.contains('\0') {
        return None;
    }
    Some(parts.join("/").nfc().collect())
}

/// The folder of a path with its trailing `/`, or an empty string at the top.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// The folders around `path`, from its own to the top.
pub fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/')
        .map(|(at, _)| &path[..=at])
        .chain([""])
}
