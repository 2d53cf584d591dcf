//! Botbout's own files, which a game gets if it names them and has no copy.

use crate::bot::Files;

macro_rules! cores {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../starter-bots/", $name)))),*] };
}
const CORES: [(&str, &str); 5] =
    cores!("botbout_core.py", "botbout_core.h", "botbout_core.js", "botbout_core.rs", "BotboutCore.java");
const RULES_KIT: [(&str, &str); 1] = [("botbout_rules.py", include_str!("../../../games/botbout_rules.py"))];

/// What the rules program among a game's `files` lacks.
pub fn for_rules(files: &Files) -> Files {
    lacking(files, &RULES_KIT)
}

/// What the game's kit lacks.
pub fn for_bots(files: &Files) -> Files {
    lacking(files, &CORES)
}

fn lacking(files: &Files, ours: &[(&str, &str)]) -> Files {
    let is_lacking = |name: &str| {
        let (stem, extension) = name.split_once('.').unwrap_or_default();
        let is_of_its_language = |path: &str| {
            let own = path.rsplit('.').next().unwrap_or_default();
            own == extension || (extension == "h" && ["c", "cpp", "cc", "hpp"].contains(&own))
        };
        files.paths().all(|path| path.rsplit('/').next() != Some(name))
            && files
                .iter()
                .any(|(path, bytes)| is_of_its_language(path) && String::from_utf8_lossy(bytes).contains(stem))
    };
    ours.iter().filter(|(name, _)| is_lacking(name)).map(|&(name, text)| (name.into(), text.into())).collect()
}
