//! What a file in a submission is, as far as its name tells.

use super::paths::{extension_of, file_name, stem_and_extension};

/// Extensions of documents and videos, which no bot reads.
const DOCUMENTS: &str =
    "pdf doc docx odt rtf pages ppt pptx odp key xls xlsx ods numbers mp4 mov mkv webm";
/// Extensions of files that are not programs, but may be a bot's data.
const NOTES: &str = "txt md markdown rst tex bib html htm ipynb log csv tsv json xml yml yaml url \
                     png jpg jpeg gif svg heic";
const BARE_NOTES: &str = "readme license licence authors notes report";
const ARCHIVES: &str = "zip tar tgz 7z";
/// Archive formats that are recognised only so that the error can name them.
const OTHER_ARCHIVES: &str = "rar xz txz bz2 tbz2 zst";

const PROGRAMS: &str = "jar exe out";

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

pub fn is_document(path: &str) -> bool {
    is_among(DOCUMENTS, &extension_of(path))
}

/// Whether a file is a report, a picture, a table or similar, and so not a program.
pub fn is_paperwork(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    is_document(path)
        || is_among(NOTES, &extension)
        || (extension.is_empty() && is_among(BARE_NOTES, &stem))
}

pub fn is_archive(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    is_among(ARCHIVES, &extension)
        || is_among(OTHER_ARCHIVES, &extension)
        || (extension == "gz" && stem.contains(".tar"))
}

/// Whether a file is a program, source code or an archive.
pub fn is_code(path: &str) -> bool {
    let extension = extension_of(path);
    extension.is_empty() || is_among(PROGRAMS, &extension) || is_source(path) || is_archive(path)
}

/// Whether a file or folder with this name is litter from an operating system, an archiver or an
/// editor.
pub fn is_litter(name: &str) -> bool {
    const LITTER: [&str; 22] = [
        "__macosx",
        ".ds_store",
        "thumbs.db",
        "desktop.ini",
        "icon\r",
        "__pycache__",
        ".git",
        ".hg",
        ".svn",
        ".idea",
        ".vs",
        ".vscode",
        ".venv",
        "venv",
        ".mypy_cache",
        ".ruff_cache",
        ".pytest_cache",
        ".ipynb_checkpoints",
        "cmakefiles",
        "$recycle.bin",
        ".botbout-check",
        ".botbout-game",
    ];
    let name = name.to_lowercase();
    LITTER.contains(&name.as_str())
        || name.starts_with("._")
        || ["~", ".swp", ":zone.identifier", ".dsym"]
            .iter()
            .any(|end| name.ends_with(end))
}

/// Whether a file of this name is source code, or says how to build it.
pub fn is_source(path: &str) -> bool {
    const SOURCE: [&str; 20] = [
        "py", "c", "h", "cpp", "cc", "cxx", "hpp", "java", "js", "mjs", "cjs", "sh", "bash", "rb",
        "pl", "lua", "rs", "go", "cs", "mk",
    ];
    SOURCE.contains(&extension_of(path).as_str())
        || ["makefile", "gnumakefile", "bot.toml"]
            .iter()
            .any(|name| file_name(path).eq_ignore_ascii_case(name))
}

/// The system that an executable was built for.
pub fn binary_system(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x7f, b'E', b'L', b'F', ..] => Some("Linux"),
        [b'M', b'Z', ..] => Some("Windows"),
        // A Java class starts like a universal binary, but has a version of 45 or more where that
        // counts its parts.
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..20, ..] => {
            Some("macOS")
        }
        _ => None,
    }
}

pub const BOT_TOML: &str = "bot.toml";
