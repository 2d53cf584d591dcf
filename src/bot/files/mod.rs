//! A submission's files in memory, and what their paths and names tell about them.

pub mod kinds;
pub mod names;
pub mod paths;
pub mod quota;
pub mod roles;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;

use self::kinds::{binary_system, is_source};
use self::paths::extension_of;
use crate::error::{IoContext, Result};

/// Files by their path from the top, with `/` between its parts. Clones share the contents, which
/// may be large.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Files(BTreeMap<String, Arc<Vec<u8>>>);

/// Whether Python source has a `coding:` comment that names an encoding other than UTF-8.
fn names_its_encoding(source: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&source[..source.len().min(200)]).to_lowercase();
    let names_one = |line: &str| {
        (line.contains("coding:") || line.contains("coding=")) && !line.contains("utf")
    };
    head.starts_with('#') && head.lines().take(2).any(names_one)
}

impl Files {
    /// Converts source code to UTF-8 with Unix line endings, which some interpreters and compilers
    /// require. An invalid byte becomes U+FFFD, which they all accept in comments and literals.
    pub(in crate::bot) fn with_plain_text(mut self) -> Self {
        let decode = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.into_owned();
        for (path, bytes) in &mut self.0 {
            let is_script = decode(&bytes[..bytes.len().min(8)]).starts_with("#!");
            let keeps_its_encoding = extension_of(path) == "py" && names_its_encoding(bytes);
            if keeps_its_encoding || !(is_script || is_source(path)) {
                continue;
            }
            let plain = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
            // A script with binary data appended must stay unchanged.
            if !plain.contains('\0') {
                *bytes = plain.into_bytes().into();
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
        for (path, bytes) in files.0 {
            self.0.insert(format!("{folder}/{path}"), bytes);
        }
    }

    /// The BLAKE3 hash of `salt`, then of each path and its content.
    pub fn hash(&self, salt: &str) -> String {
        let mut hasher = blake3::Hasher::new();
        let mut add = |part: &[u8]| {
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part);
        };
        add(salt.as_bytes());
        for (path, bytes) in self.iter() {
            add(path.as_bytes());
            add(bytes);
        }
        hasher.finalize().to_string()
    }

    /// Writes the files into `top`, where none of them may exist yet. Scripts and binaries are made
    /// executable, since archives and email lose that permission.
    pub fn write(&self, top: &Path) -> Result<()> {
        self.write_sharing(top, None)
    }

    /// Like [`Self::write`], but hard-links each file that the folder `twin` also has, if the file
    /// system allows it.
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
            if let Some(twin) = twin {
                let original = twin.join(name);
                let is_same =
                    !original.is_symlink() && fs::read(&original).is_ok_and(|it| it == bytes);
                if is_same && fs::hard_link(original, &path).is_ok() {
                    continue;
                }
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
        let files = self
            .0
            .into_iter()
            .map(|(path, bytes)| (path, Arc::unwrap_or_clone(bytes)));
        Vec::from_iter(files).into_iter()
    }
}
