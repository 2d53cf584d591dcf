//! A plan for building one bot.

use super::sources::text_of;
use crate::bot::build::Build;
use crate::bot::files::Files;
use crate::bot::files::paths::folder_of;
use crate::bot::frozen::BotManifest;

/// One way to make a bot.
#[derive(Clone)]
pub struct BuildPlan {
    /// Its `entry` is empty if the entry point is whichever executable the build makes.
    pub manifest: BotManifest,
    pub sources: Files,
    /// The kit's support files.
    pub support: Files,
    pub build: Option<Build>,
}

impl BuildPlan {
    pub fn with(&self, build: Build) -> Self {
        Self {
            build: Some(build),
            ..self.clone()
        }
    }

    /// Copies missing support files beside the entry point, for languages that look for modules
    /// only there.
    pub fn with_support_beside(mut self) -> Self {
        for (name, bytes) in self.support.iter() {
            let path = format!("{}{name}", folder_of(&self.manifest.entry));
            let as_folder = format!("{path}/");
            let is_taken = self
                .sources
                .paths()
                .any(|own| own == path || own.starts_with(&as_folder));
            if !is_taken {
                self.sources.insert(path, bytes.into());
            }
        }
        self
    }

    pub fn text(&self, path: &str) -> String {
        text_of(&self.sources, path)
    }
}
