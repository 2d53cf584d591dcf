//! A bot before it is built: how a user names it, its files, and the kit that it was made from.

pub mod argument;
pub mod entry_files;
pub mod kit;
pub mod own_work;
pub mod patterns;
pub mod revision;
pub mod source;
pub mod unpack;
pub mod words;
