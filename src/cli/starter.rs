//! The hidden command that plays one turn of a built-in starter bot: `botbout __starter GAME/NAME STATE`.

use std::path::PathBuf;

use super::output::{self, Exit};
use crate::chance::Seed;
use crate::error::{Error, IoContext, Result};
use crate::games::Registry;
use crate::sandbox::SEED_VARIABLE;

pub fn run(registry: &Registry) -> Result<Exit> {
    let mut words = std::env::args_os().skip(2);
    let (which, path) = (words.next().unwrap_or_default(), PathBuf::from(words.next().unwrap_or_default()));
    let (game, name) = which.to_str().and_then(|which| which.split_once('/')).unwrap_or_default();
    let starters = registry.rulebook(game)?.starters();
    let starter = starters
        .iter()
        .find(|starter| starter.name == name)
        .ok_or_else(|| Error::unknown("starter bot", name, starters.iter().map(|it| it.name)))?;
    let mut rng = Seed::from_text(&std::env::var(SEED_VARIABLE).unwrap_or_default()).rng();
    output::json_line(&(starter.choose)(&std::fs::read(&path).doing("read", &path)?, &mut rng)?).map(|()| Exit::Done)
}
