//! What a bot's source shows about how it takes its turns. This is the evidence for advice about
//! its faults.

use super::files::Files;
use super::files::paths::{extension_of, file_name};
use super::frozen::Bot;
use super::toolchain::tokens::{self, Tokens};

/// A longer file is generated, or is data.
const MAX_SOURCE_BYTES: usize = 1 << 20;
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "vendor"];

const STDIN_NAMES: [&[&str]; 9] = [
    &["stdin"],
    &["Stdin"],
    &["input", "("],
    &["System", ".", "in"],
    &["cin"],
    &["scanf"],
    &["getchar"],
    &["ReadLine"],
    &["readSync", "(", "0"],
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
        let api_modules = api_modules(&files);
        let mut facts = Self::default();
        let mut own_sources = Vec::new();
        for (path, bytes) in files.iter().filter(|(path, _)| is_own_source(path)) {
            let source = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SOURCE_BYTES)]);
            let uses_api = api_modules.iter().any(|module| source.contains(module));
            if uses_api || (facts.kit_function.is_none() && mentions_core(&source)) {
                facts.kit_function = Some(kit_function(path, uses_api));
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

/// The module names of the api files that are built on the core.
fn api_modules(files: &Files) -> Vec<&str> {
    let mut modules = Vec::new();
    for (path, bytes) in files.iter() {
        let name = file_name(path);
        let in_effect = files.get(&format!("src/{name}")).unwrap_or(bytes);
        if is_api_file(name) && mentions_core(&String::from_utf8_lossy(in_effect)) {
            modules.extend(name.split('.').next());
        }
    }
    modules
}

/// The function with which the bot in `path` starts its kit.
fn kit_function(path: &str, uses_api: bool) -> &'static str {
    match (extension_of(path).as_str(), uses_api) {
        ("java", _) => "run",
        ("js" | "mjs" | "cjs", true) => "runBot",
        (_, true) => "run_bot",
        ("py" | "js" | "mjs" | "cjs" | "rs", false) => "play",
        (_, false) => "botbout_next_turn",
    }
}
