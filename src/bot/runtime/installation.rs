//! Where a program is installed, and whether a recorded installation can still be used.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::search::{is_executable, search_folders, without_dots};
use super::tool::ToolSpec;
use super::tools::PYTHON;
use super::trust;
use crate::error::{Error, Result};

/// A program, and what it needs from other prefixes, as a cluster's modules do.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Installation {
    pub path: PathBuf,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub libraries: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<PathBuf>,
}

impl Installation {
    /// A program that needs nothing from other prefixes.
    pub fn at(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// Refuses a recorded program that is missing, or that this user has no reason to trust as this
    /// `kind` of runtime.
    pub(in crate::bot) fn usable(self, name: &str, kind: Option<&ToolSpec>) -> Result<Self> {
        let refusal = |cause: String| Error::host(cause).remedy(restore_or_replace(name));
        let gone = |path: &Path| {
            refusal(format!(
                "the recorded runtime {} is not on this machine, which is no bot's fault",
                path.display()
            ))
        };
        let path = without_dots(&self.path)
            .filter(|path| path.exists())
            .ok_or_else(|| gone(&self.path))?;
        if !is_executable(&path) {
            let cause = format!(
                "the program {} is not executable, which is no bot's fault",
                path.display()
            );
            return Err(Error::host(cause)
                .remedy("make it executable, or start it through its interpreter"));
        }
        let mut folders = self.libraries.iter().chain(&self.packages);
        if let Some(folder) = folders.find(|folder| !folder.exists()) {
            return Err(gone(folder));
        }

        // Without this check, a run from someone else could call any executable its Python, and get
        // that executable's prefix granted.
        let is_on_path = search_folders()
            .iter()
            .any(|folder| path.parent() == Some(folder));
        if kind.is_some_and(|tool| tool.could_be(&path)) || is_on_path || trust::is_trusted(&path) {
            return Ok(Self { path, ..self });
        }
        let cause = format!(
            "the recorded runtime {} is not on your PATH, and none of your files names it",
            path.display()
        );
        Err(Error::host(cause).remedy(format!("if you trust it, name it with {}", flag_for(name))))
    }
}

pub fn restore_or_replace(name: &str) -> String {
    format!("restore it, or name a replacement with {}", flag_for(name))
}

fn flag_for(name: &str) -> String {
    if PYTHON.could_be_called(name) {
        "--python PROGRAM".into()
    } else {
        format!("--runtime {name}=PROGRAM")
    }
}
