//! A submission's files in memory: read from a file, folder or ZIP, tidied, hashed and written out.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::archive;
use crate::error::{Error, IoContext, Result};
use crate::text;
use crate::units::Size;

/// Files by their path from the top, with `/` between its parts.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Files(BTreeMap<String, Vec<u8>>);

/// How much more may be read.
pub struct Allowance {
    limit: (usize, Size),
    files: usize,
    bytes: u64,
}

impl Allowance {
    pub fn for_submission() -> Self {
        Self { limit: (2000, Size::mib(64)), files: 0, bytes: 0 }
    }

    /// A frozen bot also holds its kit and what was compiled.
    pub fn for_frozen() -> Self {
        Self { limit: (20_000, Size::mib(512)), files: 0, bytes: 0 }
    }

    /// Counts one file or folder.
    pub fn take(&mut self, bytes: u64) -> Result<()> {
        (self.files, self.bytes) = (self.files + 1, self.bytes.saturating_add(bytes));
        let (most_files, most_bytes) = self.limit;
        if self.files <= most_files && self.bytes <= most_bytes.0 {
            return Ok(());
        }
        let passed = if self.files > most_files { format!("{most_files} files") } else { most_bytes.to_string() };
        Err(Error::input(format!("it holds more than the limit of {passed}")).remedy("hand in only what the bot needs"))
    }
}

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
        || ["~", ".swp", ":zone.identifier", ".dsym"].iter().any(|end| name.ends_with(end))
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

impl Files {
    /// Reads a submission. A link that leaves a folder is refused, unless we have a file of that name to `supply`.
    pub fn of_submission(path: &Path, supply: &dyn Fn(&str) -> bool) -> Result<Self> {
        let mut files = if path.is_dir() {
            Self::of_folder(path, Allowance::for_submission(), supply)?
        } else {
            Self::of_file(path)?
        };
        // Learning platforms wrap what was uploaded in a folder or a ZIP of their own.
        for _ in 0..3 {
            files = files.without_wrappers();
            match files.0.first_key_value() {
                Some((name, bytes)) if files.0.len() == 1 && archive::is_zip(name, bytes) => {
                    files = archive::unpack(bytes)?
                }
                _ => break,
            }
        }
        Ok(files.without_wrappers().with_plain_text())
    }

    /// One file, under its own name.
    pub fn of_file(path: &Path) -> Result<Self> {
        let about = fs::metadata(path).doing("read", path)?;
        if !about.is_file() {
            return Err(Error::input(format!("{} is not an ordinary file", path.display())));
        }
        Allowance::for_submission().take(about.len())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().nfc().collect();
        Ok(Self::from_iter([(name, text::read_bytes(path, Size(about.len()))?)]))
    }

    /// All of a folder but its litter. Links within it become copies.
    pub fn of_folder(top: &Path, mut allowance: Allowance, supply: &dyn Fn(&str) -> bool) -> Result<Self> {
        let top = top.canonicalize().doing("read", top)?;
        let (mut found, mut folders) = (Vec::new(), vec![(top.clone(), String::new())]);
        while let Some((folder, prefix)) = folders.pop() {
            for entry in fs::read_dir(&folder).doing("read", &folder)? {
                let path = entry.doing("read", &folder)?.path();
                let name: String = path.file_name().unwrap_or_default().to_string_lossy().nfc().collect();
                let real = if path.is_symlink() {
                    path.canonicalize().ok().filter(|real| real.starts_with(&top))
                } else {
                    Some(path)
                };
                let real = match real {
                    _ if is_litter(&name) => continue,
                    None if supply(&name) => continue,
                    None => return Err(leaving_link(&format!("{prefix}{name}"))),
                    Some(real) => real,
                };
                let about = fs::metadata(&real).doing("read", &real)?;
                allowance.take(if about.is_file() { about.len() } else { 0 })?;
                if about.is_file() {
                    found.push((format!("{prefix}{name}"), real, Size(about.len())));
                } else if about.is_dir() && !real.join("pyvenv.cfg").exists() && !real.join("run.lock").exists() {
                    folders.push((real, format!("{prefix}{name}/")));
                }
            }
        }
        found.into_iter().map(|(name, path, size)| Ok((name, text::read_bytes(&path, size)?))).collect()
    }

    fn without_wrappers(self) -> Self {
        // The paths are sorted, so what the first and the last share, all do.
        let (first, last) =
            (self.paths().next().unwrap_or_default(), self.0.keys().next_back().map_or("", String::as_str));
        let wrappers =
            first.match_indices('/').map(|(at, _)| at + 1).rfind(|&end| last.starts_with(&first[..end])).unwrap_or(0);
        self.into_iter().map(|(path, bytes)| (path[wrappers..].into(), bytes)).collect()
    }

    /// Source code as UTF-8 with plain line ends, which is all that some interpreters and compilers read.
    pub(super) fn with_plain_text(mut self) -> Self {
        const SOURCE: [&str; 16] =
            ["py", "c", "h", "cpp", "cc", "cxx", "hpp", "java", "js", "mjs", "cjs", "sh", "bash", "rb", "pl", "lua"];
        for (path, bytes) in &mut self.0 {
            let head = text::decode(&bytes[..bytes.len().min(200)]);
            let extension = stem_and_extension(path).1;
            let is_source = head.starts_with("#!") || SOURCE.contains(&extension.as_str());
            let names_its_encoding = extension == "py"
                && head.starts_with('#')
                && head.lines().take(2).any(|line| line.contains("coding") && !line.to_lowercase().contains("utf"));
            if is_source && !names_its_encoding {
                let plain = text::decode(bytes);
                // A script with binary data behind it has to stay as it is.
                if !plain.contains('\0') {
                    *bytes = plain.into_bytes();
                }
            }
        }
        self
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn insert(&mut self, path: String, bytes: Vec<u8>) {
        self.0.insert(path, bytes);
    }

    pub fn remove(&mut self, path: &str) -> Option<Vec<u8>> {
        self.0.remove(path)
    }

    /// The files in `folder`, by their path from there.
    pub fn under(&self, folder: &str) -> Self {
        self.iter()
            .filter_map(|(path, bytes)| Some((path.strip_prefix(folder)?.strip_prefix('/')?.into(), bytes.into())))
            .collect()
    }

    /// Adds `files` in `folder`.
    pub fn add_under(&mut self, folder: &str, files: Self) {
        self.0.extend(files.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)));
    }

    /// The BLAKE3 hash of `salt`, then of each path and its content.
    pub fn hash(&self, salt: &str) -> String {
        let mut hasher = blake3::Hasher::new();
        for part in [salt.as_bytes()].into_iter().chain(self.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]))
        {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        hasher.finalize().to_string()
    }

    /// Writes them into `top`, where none may exist yet. What looks executable is made so, since archives and
    /// mail lose that bit.
    pub fn write(&self, top: &Path) -> Result<()> {
        let make_folder =
            |folder: &Path| fs::DirBuilder::new().recursive(true).mode(0o755).create(folder).doing("create", folder);
        make_folder(top)?;
        for (name, bytes) in self.iter() {
            let path = top.join(name);
            make_folder(path.parent().unwrap_or(top))?;
            let executable = bytes.starts_with(b"#!") || super::recipe::binary_system(bytes).is_some();
            let file = fs::File::options()
                .write(true)
                .create_new(true)
                .mode(if executable { 0o755 } else { 0o644 })
                .open(&path);
            file.and_then(|mut file| file.write_all(bytes)).doing("write", &path)?;
        }
        Ok(())
    }
}

pub fn leaving_link(name: &str) -> Error {
    Error::input(format!("`{name}` is a link that leads out of the submission, or nowhere"))
        .remedy("put the file itself there")
}

impl FromIterator<(String, Vec<u8>)> for Files {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl IntoIterator for Files {
    type Item = (String, Vec<u8>);
    type IntoIter = std::collections::btree_map::IntoIter<String, Vec<u8>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
