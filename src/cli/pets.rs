//! `botbout pets`.

use super::output::Exit;
use crate::error::{Error, Result};

/// Tools of one game
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Exit> {
    Err(Error::input("this build has no pets tools"))
}
