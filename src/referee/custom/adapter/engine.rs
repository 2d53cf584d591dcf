//! Reading the engine that an organiser gives to an adapter.

use std::path::Path;

use super::Adapter;
use crate::bot::{Files, Quota};
use crate::error::{Error, Result};
use crate::referee::custom::GameFolder;

/// The engine's files, without those that the adapter leaves out.
pub fn read(engine: &GameFolder, adapter: &Adapter) -> Result<Files> {
    let path = engine.path();
    if !path.exists() {
        let cause = format!("there is no file or folder {}", path.display());
        return Err(Error::input(cause).remedy(adapter.how_to_name()));
    }
    let read_within_quota = || -> Result<Files> {
        // A pack's game must fit the default quota, but files that are left out do not count.
        let quota = Quota::default();
        let all = if path.is_dir() {
            Files::of_folder(path, quota.for_frozen(1), &|_| false)?
        } else {
            Files::of_file(path, quota)?
        };
        let kept: Files = all
            .into_iter()
            .filter(|(name, _)| !engine.leaves_out(Path::new(name)))
            .collect();
        quota.require_room_for(kept.iter().map(|(_, bytes)| bytes.len() as u64))?;
        Ok(kept)
    };
    read_within_quota().map_err(|error| {
        error
            .about(&format!("cannot copy the engine at {}", path.display()))
            .remedy("name a folder that holds only the engine's own files")
    })
}

/// The last part of the engine's path.
pub fn name(engine: &GameFolder) -> String {
    let real = engine.path().canonicalize().unwrap_or_default();
    let name = real.file_name().unwrap_or_default();
    name.to_string_lossy().into()
}
