//! What a bot's source shows about how it takes its turns. This is the evidence for advice about
//! its faults.

use super::files::Files;
use super::files::paths::{extension_of, file_name};
use super::frozen::Bot;
use super::toolchain::tokens::{self, Tokens};

/// A longer file is generated, or is data.
const MAX_SOURCE_BYTES: usize = 1 << 20;
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "vendor"];

const API_FUNCTIONS: [&str; 2] = ["run_bot", "runBot"];
const STDIN_NAMES: [&[&str]; 12] = [
    &["stdin"],
    &["Stdin"],
    &["input", "("],
    &["System", ".", "in"],
    &["cin"],
    &["scanf"],
    &["getchar"],
    &["ReadLine"],
    &["readline"],
    &["read", "(", "0"],
    &["readSync", "(", "0"],
    &["readFileSync", "(", "0"],
];
const ARGUMENT_NAMES: [&[&str]; 5] = [
    &["argv"],
    &["argparse"],
    &["args", "["],
    &["args", "("],
    &["Args"],
];

#[derive(Debug, Default)]
pub struct SourceFacts {
    /// The kit's function that plays the turns, if the bot imports a kit.
    pub kit_function: Option<&'static str>,
    pub calls_kit_function: bool,
    pub reads_stdin: bool,
    pub reads_arguments: bool,
    /// The names of its source files, without their folders.
    pub file_names: Vec<String>,
}

/// Whether a file is named like a kit's core, simulator or api file.
pub fn is_kit_file(path: &str) -> bool {
    let name = file_name(path);
    name.to_lowercase().starts_with("botbout") || is_api_file(name)
}

fn is_api_file(name: &str) -> bool {
    name.contains("_api.") || name.ends_with("Api.java")
}

/// Whether `source` imports the kits' core, in any language.
pub fn mentions_core(source: &str) -> bool {
    source.contains("botbout_core") || source.contains("BotboutCore")
}

impl SourceFacts {
    /// If the bot's files cannot be read, nothing is known.
    pub fn of(bot: &Bot) -> Self {
        let files = bot.files().unwrap_or_default();
        let apis = api_files(&files);
        let mut facts = Self::default();
        let mut own_sources = Vec::new();
        for (path, bytes) in files.iter().filter(|(path, _)| is_own_source(path)) {
            let source = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SOURCE_BYTES)]);
            if let Some(api) = apis.iter().find(|api| source.contains(api.module)) {
                facts.kit_function = api.function;
            } else if mentions_core(&source) || source.contains(" import play\n") {
                facts.kit_function.get_or_insert(core_function(path));
            }
            facts.file_names.push(file_name(path).into());
            own_sources.push((path, source));
        }

        for (path, source) in &own_sources {
            let tokens = Tokens::of(source, syntax_of(path).unwrap_or(&tokens::C));
            facts.reads_stdin |= STDIN_NAMES.iter().any(|name| tokens.has(name));
            facts.reads_arguments |= ARGUMENT_NAMES.iter().any(|name| tokens.has(name));
            if let Some(function) = facts.kit_function {
                // C++ names the bot's class in the call.
                facts.calls_kit_function |=
                    tokens.has(&[function, "("]) || tokens.has(&[function, "<"]);
            }
        }
        facts
    }
}

fn is_own_source(path: &str) -> bool {
    let is_in_package = path.split('/').any(|part| PACKAGE_FOLDERS.contains(&part));
    path.starts_with("src/") && syntax_of(path).is_some() && !is_in_package && !is_kit_file(path)
}

fn syntax_of(path: &str) -> Option<&'static tokens::TokenSyntax> {
    match extension_of(path).as_str() {
        "py" => Some(&tokens::PYTHON),
        "js" | "mjs" | "cjs" | "go" => Some(&tokens::JAVASCRIPT),
        "c" | "h" | "cc" | "cpp" | "cxx" | "hpp" | "cs" | "java" | "rs" => Some(&tokens::C),
        _ => None,
    }
}

/// A kit's api file that is built on the core.
struct ApiFile<'a> {
    module: &'a str,
    /// The function that plays the turns. A custom game may have given it some other name.
    function: Option<&'static str>,
}

fn api_files(files: &Files) -> Vec<ApiFile<'_>> {
    let mut apis = Vec::new();
    for (path, bytes) in files.iter() {
        let name = file_name(path);
        if !is_api_file(name) {
            continue;
        }
        let in_effect = files.get(&format!("src/{name}")).unwrap_or(bytes);
        let source = String::from_utf8_lossy(in_effect);
        if !mentions_core(&source) {
            continue;
        }
        let function = match extension_of(name).as_str() {
            "java" => Some(core_function(name)),
            _ => API_FUNCTIONS.into_iter().find(|it| source.contains(it)),
        };
        let module = name.split('.').next().unwrap_or(name);
        apis.push(ApiFile { module, function });
    }
    apis
}

/// The core's function that plays the turns, in the language of the file at `path`.
fn core_function(path: &str) -> &'static str {
    match extension_of(path).as_str() {
        "java" => "run",
        "py" | "js" | "mjs" | "cjs" | "rs" => "play",
        _ => "botbout_next_turn",
    }
}
