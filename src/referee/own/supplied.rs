//! Botbout's own files, which a game gets if it names them and has no copy.

use crate::bot::Files;

macro_rules! kit_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../starter-bots/", $name)))),*] };
}
const CORES: [(&str, &str); 5] = kit_files!(
    "botbout_core.py",
    "botbout_core.h",
    "botbout_core.js",
    "botbout_core.rs",
    "BotboutCore.java"
);
/// Each goes with the core in the same place above.
const SIMULATORS: [(&str, &str); 5] = kit_files!(
    "botbout_simulator.py",
    "botbout_simulator.h",
    "botbout_simulator.js",
    "botbout_simulator.rs",
    "BotboutSimulator.java"
);
const RULES_KIT: [(&str, &str); 1] = [(
    "botbout_rules.py",
    include_str!("../../../games/botbout_rules.py"),
)];

/// What the rules program among a game's `files` lacks.
pub fn for_rules(files: &Files) -> Files {
    lacking(files, &RULES_KIT)
}

/// What the game's kit lacks.
pub fn for_bots(files: &Files) -> Files {
    let cores = lacking(files, &CORES);
    let is_lacking = |name: &str| {
        files
            .paths()
            .all(|path| path.rsplit('/').next() != Some(name))
    };
    let simulators = CORES
        .iter()
        .zip(SIMULATORS)
        .filter(|((core, _), (name, _))| cores.get(core).is_some() && is_lacking(name));
    let simulators: Files = simulators
        .map(|(_, (name, text))| (name.into(), text.into()))
        .collect();
    cores.into_iter().chain(simulators).collect()
}

fn lacking(files: &Files, ours: &[(&str, &str)]) -> Files {
    let is_lacking = |name: &str| {
        let (stem, extension) = name.split_once('.').unwrap_or_default();
        let is_of_its_language = |path: &str| {
            let own = path.rsplit('.').next().unwrap_or_default();
            own == extension || (extension == "h" && ["c", "cpp", "cc", "hpp"].contains(&own))
        };
        files
            .paths()
            .all(|path| path.rsplit('/').next() != Some(name))
            && files.iter().any(|(path, bytes)| {
                is_of_its_language(path) && String::from_utf8_lossy(bytes).contains(stem)
            })
    };
    ours.iter()
        .filter(|(name, _)| is_lacking(name))
        .map(|&(name, text)| (name.into(), text.into()))
        .collect()
}
