//! `botbout completions` and `botbout man`.

use clap::CommandFactory;

use super::output::{self, Exit};
use crate::error::{IoContext, Result};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  botbout completions bash > ~/.local/share/bash-completion/completions/botbout"
)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  botbout man > ~/.local/share/man/man1/botbout.1")]
pub struct Man {}

pub fn completions(args: Completions) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut super::Command::command(),
        "botbout",
        &mut script,
    );
    output::raw(&script).map(|()| Exit::Done)
}

/// One page for everything: the summary, then each command's own help.
pub fn man(_args: Man) -> Result<Exit> {
    let mut top = super::Command::command().disable_help_subcommand(true);
    top.build();
    let mut page = Vec::new();
    let summary = clap_mangen::Man::new(top.clone());
    let sections = [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
    ];
    sections
        .into_iter()
        .try_for_each(|render| render(&summary, &mut page))
        .doing("write", "the manual page")?;
    let mut commands = vec![top];
    while let Some(command) = commands.pop() {
        let help = command
            .clone()
            .term_width(72)
            .render_help()
            .to_string()
            .replace('\\', "\\e")
            .replace('-', "\\-")
            .replace('\'', "\\(aq");
        let lines: String = help.lines().map(|line| format!("\\&{line}\n")).collect();
        page.extend(
            format!(
                ".SH \"{}\"\n.nf\n{lines}.fi\n",
                command.get_bin_name().unwrap_or("botbout").to_uppercase()
            )
            .bytes(),
        );
        commands.extend(
            command
                .get_subcommands()
                .cloned()
                .collect::<Vec<_>>()
                .into_iter()
                .rev(),
        );
    }
    output::raw(&page).map(|()| Exit::Done)
}
