//! What a toolchain says of each installed program that it uses.

use std::path::{Path, PathBuf};

pub struct Tool {
    /// Its key in `[runtimes]`.
    pub key: &'static str,
    /// What it is called on the `PATH`, in the order in which to look.
    pub names: &'static [&'static str],
    /// What else a program of its kind may be called.
    pub kin: &'static [&'static str],
    /// The tool that it is installed next to, and chosen with.
    pub beside: Option<&'static Tool>,
    pub shim: Option<Shim>,
    /// What it reads in its prefix, other than the usual folders of software.
    pub parts: &'static [&'static str],
    /// Patterns for what it reads in `/etc`.
    pub settings: &'static [&'static str],
    /// The variable through which a cluster's modules give it packages.
    pub packages: Option<&'static str>,
    /// The variable that tells a build where it is.
    pub variable: Option<&'static str>,
    pub env: &'static [(&'static str, &'static str)],
    /// Whether it cannot start without `/proc/self/maps`.
    pub reads_its_map: bool,
    /// The arguments that make it print its version.
    pub version: &'static [&'static str],
    pub floor: Floor,
}

/// How to ask a version manager's stand-in for the real program.
pub struct Shim {
    pub question: &'static [&'static str],
    /// What to add to the answer.
    pub then: &'static str,
    /// Whether a file in the current folder may choose the version. Not where that file could name any program.
    pub heeds_folder: bool,
}

/// The oldest that Botbout can use.
pub enum Floor {
    Any,
    Version(u32, u32),
    /// It must succeed with these arguments, as the versions described do.
    Accepts(&'static [&'static str], &'static str),
}

impl Tool {
    pub const fn new(key: &'static str, names: &'static [&'static str]) -> Self {
        Self {
            key,
            names,
            kin: &[],
            beside: None,
            shim: None,
            parts: &[],
            settings: &[],
            packages: None,
            variable: None,
            env: &[],
            reads_its_map: false,
            version: &["--version"],
            floor: Floor::Any,
        }
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Whether the file behind `path` is named as one of its kind, as `x86_64-linux-gnu-gcc-12` and `pypy3.9` are.
    pub(super) fn could_be(&self, path: &Path) -> bool {
        let real = path
            .canonicalize()
            .ok()
            .filter(|_| path.is_absolute())
            .unwrap_or_default();
        self.could_be_called(&real.file_name().unwrap_or_default().to_string_lossy())
    }

    pub(super) fn could_be_called(&self, name: &str) -> bool {
        let mut words = name.split(|c: char| !c.is_ascii_alphabetic() && c != '+');
        words.any(|word| self.names.contains(&word) || self.kin.contains(&word))
    }

    pub(super) fn next_to(&self, other: &Path) -> Option<PathBuf> {
        Some(other.canonicalize().ok()?.with_file_name(self.name()))
            .filter(|path| super::is_executable(path))
    }
}
