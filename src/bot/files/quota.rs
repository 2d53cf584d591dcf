//! How much a submission may hold, and counting it while it is read.

use crate::error::{Error, Rejection, Result};
use crate::limits::Limits;
use crate::units::Size;

/// The most that a submission may hold once it is unpacked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quota {
    pub size: Size,
    pub files: usize,
}

impl Default for Quota {
    fn default() -> Self {
        Self {
            size: Limits::USUAL_SUBMISSION_SIZE,
            files: Limits::USUAL_SUBMISSION_FILES,
        }
    }
}

impl Quota {
    pub const LARGEST: Self = Self {
        size: Limits::LARGEST_SUBMISSION_SIZE,
        files: Limits::MOST_SUBMISSION_FILES,
    };

    pub fn of(limits: &Limits) -> Self {
        let usual = Self::default();
        Self {
            size: limits.submission_size.unwrap_or(usual.size),
            files: limits.submission_files.unwrap_or(usual.files),
        }
    }

    /// This quota, raised to at least the default. It is for the organiser's own files.
    pub fn at_least_default(self) -> Self {
        let usual = Self::default();
        Self {
            size: Size(self.size.0.max(usual.size.0)),
            files: self.files.max(usual.files),
        }
    }

    fn extra_bytes(self) -> u64 {
        self.size.0.saturating_sub(Self::default().size.0)
    }

    /// An archive may hold a virtual environment, so it may be larger than what is read from it.
    pub fn largest_archive(self) -> Size {
        Size(Size::mib(512).0 + self.extra_bytes())
    }

    /// In a tar or 7z archive, what is left out has to be inflated too, to get past it.
    pub fn max_inflated(self) -> Size {
        Size(Size::mib(1024).0 + self.extra_bytes())
    }

    /// The quota for this number of frozen `bots`, which also hold their kit and their build
    /// output.
    pub fn for_frozen(self, bots: usize) -> Self {
        let extra_files = self.files.saturating_sub(Self::default().files);
        Self {
            size: Size(Size::mib(512).0 + bots as u64 * self.extra_bytes()),
            files: 20_000 + bots * extra_files,
        }
    }

    /// Fails if files of these `sizes` exceed the quota.
    pub fn require_room_for(self, sizes: impl IntoIterator<Item = u64>) -> Result<()> {
        let mut counter = self.allowance();
        for size in sizes {
            counter.take(size)?;
        }
        Ok(())
    }

    pub fn allowance(self) -> QuotaCounter {
        QuotaCounter {
            quota: self,
            files: 0,
            bytes: 0,
        }
    }
}

/// Counts files and bytes against a [`Quota`].
pub struct QuotaCounter {
    quota: Quota,
    files: usize,
    bytes: u64,
}

impl QuotaCounter {
    /// Counts one file or folder.
    pub fn take(&mut self, bytes: u64) -> Result<()> {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        if self.files > self.quota.files {
            return Err(over_limit(
                &format!("{} files", self.quota.files),
                "submission_files",
            ));
        }
        if self.bytes > self.quota.size.0 {
            return Err(over_limit(&self.quota.size.to_string(), "submission_size"));
        }
        Ok(())
    }
}

pub fn over_limit(limit: &str, key: &str) -> Error {
    Error::input(format!("it holds more than the limit of {limit}"))
        .rejecting(Rejection::TooLarge)
        .remedy(format!(
            "submit only what the bot needs; the organiser sets `{key}` under [limits]"
        ))
}
