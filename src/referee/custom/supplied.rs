//! Botbout's own libraries, which a game gets if it refers to them and has no copy.

use crate::bot::Files;

#[derive(Clone, Copy)]
struct SuppliedFile {
    name: &'static str,
    text: &'static str,
}

macro_rules! supplied_file {
    ($folder:literal, $name:literal) => {
        SuppliedFile {
            name: $name,
            text: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/",
                $folder,
                "/",
                $name
            )),
        }
    };
}

/// One language's libraries for bots.
struct BotLibraries {
    core: SuppliedFile,
    simulator_client: SuppliedFile,
}

macro_rules! bot_libraries {
    ($core:literal, $simulator_client:literal) => {
        BotLibraries {
            core: supplied_file!("starter-bots", $core),
            simulator_client: supplied_file!("starter-bots", $simulator_client),
        }
    };
}

const BOT_LIBRARIES: [BotLibraries; 5] = [
    bot_libraries!("botbout_core.py", "botbout_simulator.py"),
    bot_libraries!("botbout_core.h", "botbout_simulator.h"),
    bot_libraries!("botbout_core.js", "botbout_simulator.js"),
    bot_libraries!("botbout_core.rs", "botbout_simulator.rs"),
    bot_libraries!("BotboutCore.java", "BotboutSimulator.java"),
];
const RULES_KIT: SuppliedFile = supplied_file!("games", "botbout_rules.py");
const ENGINE_KIT: SuppliedFile = supplied_file!("games", "botbout_engine.py");
const DRIVER_KIT: SuppliedFile = supplied_file!("games", "botbout_driver.py");
/// The driver of a game that has none of its own.
pub const DEFAULT_DRIVER: &str = DRIVER_KIT.name;

/// The files that the rules program among a game's `files` needs and lacks.
pub fn for_rules(files: &Files) -> Files {
    let wanted = if ENGINE_KIT.is_referred_to_in(files) {
        vec![RULES_KIT, ENGINE_KIT, DRIVER_KIT]
    } else if RULES_KIT.is_referred_to_in(files) {
        vec![RULES_KIT]
    } else {
        Vec::new()
    };
    missing_from(files, wanted)
}

/// The files that a driver may import, unless they are among the game's `files`.
pub fn for_driver(files: &Files) -> Files {
    let python = &BOT_LIBRARIES[0];
    missing_from(
        files,
        vec![DRIVER_KIT, python.core, python.simulator_client],
    )
}

/// A `frozen` game, with the files that its rules program needs and lacks.
pub fn with_rules_kit(mut frozen: Files) -> Files {
    frozen.add_under("kit", for_rules(&frozen.under("src")));
    frozen
}

/// The files that the game's kit needs and lacks.
pub fn for_bots(files: &Files) -> Files {
    let mut wanted = Vec::new();
    for libraries in BOT_LIBRARIES {
        if libraries.core.is_referred_to_in(files) && !libraries.core.has_copy_in(files) {
            wanted.push(libraries.core);
            wanted.push(libraries.simulator_client);
        }
    }
    missing_from(files, wanted)
}

fn missing_from(files: &Files, wanted: Vec<SuppliedFile>) -> Files {
    let missing = wanted.into_iter().filter(|file| !file.has_copy_in(files));
    missing
        .map(|file| (file.name.into(), file.text.into()))
        .collect()
}

impl SuppliedFile {
    fn has_copy_in(self, files: &Files) -> bool {
        files
            .paths()
            .any(|path| path.rsplit('/').next() == Some(self.name))
    }

    /// Whether a file in the same language mentions its name.
    fn is_referred_to_in(self, files: &Files) -> bool {
        let (stem, extension) = self.name.split_once('.').unwrap_or_default();
        let extensions: &[&str] = match extension {
            "h" => &["h", "c", "cpp", "cc", "hpp"],
            _ => &[extension],
        };
        files.iter().any(|(path, bytes)| {
            let is_same_language =
                extensions.contains(&path.rsplit('.').next().unwrap_or_default());
            is_same_language && String::from_utf8_lossy(bytes).contains(stem)
        })
    }
}
