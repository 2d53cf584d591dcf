//! Launching and describing bots that are native executables.

use crate::bot::frozen::{Bot, BotManifest};
use crate::bot::runner::BotRunner;
use crate::bot::runner::program::program_at;
use crate::bot::runtime::tools::{CC, CXX};
use crate::sandbox::Program;
use crate::text;

/// Describes a bot that is compiled to an executable, using the first `words` words of its build
/// command.
pub fn compiled_by(manifest: &BotManifest, words: usize) -> String {
    let command = text::shell_command(&manifest.build[..manifest.build.len().min(words)]);
    format!(
        "{}, compiled by {command}",
        text::shell_word(&manifest.entry)
    )
}

/// The program that runs the `build/bot` that a compiler made.
pub fn built_executable(bot: &Bot) -> Program {
    program_at(&bot.folder().join("build/bot"))
}

/// Lets an executable load the libraries of the compilers that `[runtimes]` names.
pub fn with_libraries(runner: &BotRunner, mut program: Program) -> Program {
    for mut runtime in [&CC, &CXX]
        .into_iter()
        .filter_map(|tool| runner.runtimes.chosen(tool))
    {
        runtime.search.retain(|(variable, _)| *variable != "PATH");
        runtime.grant_to(&mut program);
    }
    program
}
