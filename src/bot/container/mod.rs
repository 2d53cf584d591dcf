//! Reading files from whatever contains them: a folder, an archive or a git commit.
//!
//! A container first lists its files. `listing` then chooses which of them to read.

pub mod archive;
pub mod folder;
pub mod git;
pub mod lfs;
pub mod listing;
