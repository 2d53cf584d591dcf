//! `botbout completions` and `botbout man`.

use clap::CommandFactory;

use super::output::{self, Exit};
use crate::error::{IoContext, Result};

const PAGE_WIDTH: usize = 72;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:
  botbout completions bash > ~/.local/share/bash-completion/completions/botbout")]
pub struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  botbout man > ~/.local/share/man/man1/botbout.1")]
pub struct ManArgs {}

pub fn completions(args: CompletionsArgs) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut super::CliCommand::command(),
        "botbout",
        &mut script,
    );
    output::raw(&script)?;
    Ok(Exit::Done)
}

/// One page for everything: the summary, then each command's own help.
pub fn man(_args: ManArgs) -> Result<Exit> {
    let mut top = super::CliCommand::command().disable_help_subcommand(true);
    top.build();
    let mut page = Vec::new();
    let summary = clap_mangen::Man::new(top.clone());
    let sections = [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
    ];
    for render in sections {
        render(&summary, &mut page).doing("write", "the manual page")?;
    }
    add_help_sections(&top, &mut page);
    output::raw(&page)?;
    Ok(Exit::Done)
}

/// Adds a roff section with the help of `command`, and then one for each of its subcommands.
fn add_help_sections(command: &clap::Command, page: &mut Vec<u8>) {
    let help = command.clone().term_width(PAGE_WIDTH).render_help();
    let escaped = help
        .to_string()
        .replace('\\', "\\e")
        .replace('-', "\\-")
        .replace('\'', "\\(aq");
    let lines: String = escaped.lines().map(|line| format!("\\&{line}\n")).collect();
    let title = command.get_bin_name().unwrap_or("botbout").to_uppercase();
    page.extend(format!(".SH \"{title}\"\n.nf\n{lines}.fi\n").bytes());
    for subcommand in command.get_subcommands() {
        add_help_sections(subcommand, page);
    }
}
