//! `botbout serve`.

use super::output::Exit;
use crate::error::{Error, Result};
use crate::games::Registry;

/// The results site
#[derive(clap::Args)]
#[command(after_help = "Example:\n  botbout serve runs/tournament")]
pub struct Args {}

pub fn run(_args: Args, _registry: Registry) -> Result<Exit> {
    Err(Error::input("this build has no site"))
}
