//! A submission's files in memory: tidied, hashed and written out.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, IoContext, Result};

/// Files by their path from the top, with `/` between its parts. Clones share the contents, which may be large.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Files(BTreeMap<String, Arc<Vec<u8>>>);

/// Whether a file or folder of this name was left by a system, an archiver or an editor.
pub fn is_litter(name: &str) -> bool {
    #[rustfmt::skip]
    const LITTER: [&str; 22] = [
        "__macosx", ".ds_store", "thumbs.db", "desktop.ini", "icon\r", "__pycache__", ".git", ".hg", ".svn", ".idea",
        ".vs", ".vscode", ".venv", "venv", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".ipynb_checkpoints",
        "cmakefiles", "$recycle.bin", ".botbout-check", ".botbout-game",
    ];
    let name = name.to_lowercase();
    LITTER.contains(&name.as_str())
        || name.starts_with("._")
        || ["~", ".swp", ":zone.identifier", ".dsym"]
            .iter()
            .any(|end| name.ends_with(end))
}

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

/// Whether a file of this name is source code, or says how to build it.
pub fn is_source(path: &str) -> bool {
    #[rustfmt::skip]
    const SOURCE: [&str; 20] = [
        "py", "c", "h", "cpp", "cc", "cxx", "hpp", "java", "js", "mjs", "cjs", "sh", "bash", "rb", "pl", "lua", "rs",
        "go", "cs", "mk",
    ];
    SOURCE.contains(&stem_and_extension(path).1.as_str())
        || ["makefile", "gnumakefile", "bot.toml"]
            .iter()
            .any(|name| file_name(path).eq_ignore_ascii_case(name))
}

/// The length of the folders that two paths start with. What the first and the last of sorted paths share, all do.
pub fn shared_folders(first: &str, last: &str) -> usize {
    first
        .match_indices('/')
        .map(|(at, _)| at + 1)
        .rfind(|&end| last.starts_with(&first[..end]))
        .unwrap_or(0)
}

/// Whether Python is told in a comment how to decode this source, and by something other than UTF-8.
fn names_its_encoding(source: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&source[..source.len().min(200)]).to_lowercase();
    let names_one = |line: &str| {
        (line.contains("coding:") || line.contains("coding=")) && !line.contains("utf")
    };
    head.starts_with('#') && head.lines().take(2).any(names_one)
}

/// The system that an executable was built for.
pub fn binary_system(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x7f, b'E', b'L', b'F', ..] => Some("Linux"),
        [b'M', b'Z', ..] => Some("Windows"),
        // A Java class starts like a universal binary, but has a version of 45 or more where that counts its parts.
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..20, ..] => {
            Some("macOS")
        }
        _ => None,
    }
}

impl Files {
    /// Source code as UTF-8 with plain line ends, which is all that some interpreters and compilers read.
    /// A byte that is no UTF-8 becomes U+FFFD, which they all accept in comments and literals.
    pub(super) fn with_plain_text(mut self) -> Self {
        let decode = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.into_owned();
        for (path, bytes) in &mut self.0 {
            let is_script = decode(&bytes[..bytes.len().min(8)]).starts_with("#!");
            if (is_script || is_source(path))
                && !(stem_and_extension(path).1 == "py" && names_its_encoding(bytes))
            {
                let plain = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
                // A script with binary data behind it has to stay as it is.
                if !plain.contains('\0') {
                    *bytes = plain.into_bytes().into();
                }
            }
        }
        self
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(|bytes| bytes.as_slice())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0
            .iter()
            .map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn insert(&mut self, path: String, bytes: Vec<u8>) {
        self.0.insert(path, bytes.into());
    }

    pub fn remove(&mut self, path: &str) -> Option<Vec<u8>> {
        self.0.remove(path).map(Arc::unwrap_or_clone)
    }

    /// The files in `folder`, by their path from there.
    pub fn under(&self, folder: &str) -> Self {
        let from_folder =
            |path: &str| Some(path.strip_prefix(folder)?.strip_prefix('/')?.to_owned());
        Self(
            self.0
                .iter()
                .filter_map(|(path, bytes)| Some((from_folder(path)?, bytes.clone())))
                .collect(),
        )
    }

    /// Adds `files` in `folder`.
    pub fn add_under(&mut self, folder: &str, files: Self) {
        self.0.extend(
            files
                .0
                .into_iter()
                .map(|(path, bytes)| (format!("{folder}/{path}"), bytes)),
        );
    }

    /// The BLAKE3 hash of `salt`, then of each path and its content.
    pub fn hash(&self, salt: &str) -> String {
        let mut hasher = blake3::Hasher::new();
        for part in [salt.as_bytes()].into_iter().chain(
            self.iter()
                .flat_map(|(path, bytes)| [path.as_bytes(), bytes]),
        ) {
            hasher
                .update(&(part.len() as u64).to_le_bytes())
                .update(part);
        }
        hasher.finalize().to_string()
    }

    /// Writes them into `top`, where none may exist yet. What looks executable is made so, since archives and
    /// mail lose that bit.
    pub fn write(&self, top: &Path) -> Result<()> {
        self.write_sharing(top, None)
    }

    /// The same, but a file that the folder `twin` has too becomes a hard link, where the file system allows one.
    pub fn write_sharing(&self, top: &Path, twin: Option<&Path>) -> Result<()> {
        let make_folder = |folder: &Path| {
            fs::DirBuilder::new()
                .recursive(true)
                .mode(0o755)
                .create(folder)
                .doing("create", folder)
        };
        make_folder(top)?;
        for (name, bytes) in self.iter() {
            let path = top.join(name);
            make_folder(path.parent().unwrap_or(top))?;
            let is_same = |other: &PathBuf| {
                !other.is_symlink() && fs::read(other).is_ok_and(|it| it == bytes)
            };
            if twin
                .map(|twin| twin.join(name))
                .filter(is_same)
                .is_some_and(|it| fs::hard_link(it, &path).is_ok())
            {
                continue;
            }
            let executable = bytes.starts_with(b"#!") || binary_system(bytes).is_some();
            let file = fs::File::options()
                .write(true)
                .create_new(true)
                .mode(if executable { 0o755 } else { 0o644 })
                .open(&path);
            file.and_then(|mut file| file.write_all(bytes))
                .doing("write", &path)?;
        }
        Ok(())
    }
}

pub fn leaving_link(name: &str) -> Error {
    Error::input(format!(
        "`{name}` is a link that leads out of the submission, or nowhere"
    ))
    .remedy("put the file itself there")
}

impl FromIterator<(String, Vec<u8>)> for Files {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        Self(
            files
                .into_iter()
                .map(|(path, bytes)| (path, bytes.into()))
                .collect(),
        )
    }
}

impl IntoIterator for Files {
    type Item = (String, Vec<u8>);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from_iter(
            self.0
                .into_iter()
                .map(|(path, bytes)| (path, Arc::unwrap_or_clone(bytes))),
        )
        .into_iter()
    }
}
