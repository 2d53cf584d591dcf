//! The command line: one file a subcommand, which parses, calls and prints.

mod aliases;
mod analyze;
mod bundle;
mod check;
mod compare;
mod doctor;
mod examples;
mod feedback;
mod format;
mod game_of_bot;
mod human;
mod init;
mod manual;
mod marks;
mod new;
mod options;
mod output;
mod pack;
mod pets;
mod play;
mod playing;
mod progress;
mod report;
mod rerun;
mod ruling;
mod run;
mod season;
mod serve;
mod show;
mod simulate;
mod sources;
mod standings;
mod starter;
mod tune;
mod verdict;
mod verify;
mod vgdl;
mod work;

use std::process::ExitCode;

use clap::Parser;

use crate::bot::STARTER_COMMAND;
use crate::error::{Error, ErrorKind, Result};
use crate::games::Registry;
use crate::referee::simulator::SIMULATOR_COMMAND;
use crate::sandbox::{self, HELPER_COMMAND, TRIAL_COMMAND};
use output::Exit;

/// A fair, repeatable and sandboxed harness for bot programming contests
#[derive(Parser)]
#[command(
    name = "botbout",
    version,
    after_help = "\
Examples:
  botbout init && botbout run tournament.toml     hold a tournament
  botbout new battleship && botbout check my-bot  write a bot and try it
  botbout verify runs/tournament                  check a result

Exit codes: 0 done; 1 a check, verification or rerun found a problem; 2 bad usage or input;
3 this machine failed; 130 interrupted."
)]
enum Command {
    Init(init::InitArgs),
    Run(run::RunArgs),
    Season(season::SeasonArgs),
    Standings(standings::StandingsArgs),
    Report(report::ReportArgs),
    Serve(serve::ServeArgs),
    Analyze(analyze::AnalyzeArgs),
    Pack(pack::PackArgs),
    Feedback(feedback::FeedbackArgs),
    Aliases(aliases::AliasesArgs),
    Marks(marks::MarksArgs),
    Sources(sources::SourcesArgs),
    Work(work::WorkArgs),
    Doctor(doctor::DoctorArgs),
    New(new::NewArgs),
    Check(check::CheckArgs),
    Play(play::PlayArgs),
    Compare(compare::CompareArgs),
    Tune(tune::TuneArgs),
    Simulate(simulate::SimulateArgs),
    Show(show::ShowArgs),
    Verify(verify::VerifyArgs),
    Rerun(rerun::RerunArgs),
    Bundle(bundle::BundleArgs),
    Ruling(ruling::RulingArgs),
    Pets(pets::PetsArgs),
    Vgdl(vgdl::VgdlArgs),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the `botbout` command line with the games of `registry`.
///
/// Botbout starts copies of its own executable to set up sandboxes and to play the built-in starter bots, so a
/// program that adds a game calls this as the whole of its `main`.
pub fn main(registry: Registry) -> ExitCode {
    // These run once for each turn or seat, so they do without the argument parser.
    let result = match std::env::args_os()
        .nth(1)
        .as_ref()
        .and_then(|word| word.to_str())
    {
        Some(SIMULATOR_COMMAND) => simulate::run_for_bot(&registry),
        _ if sandbox::is_inside_a_submission() => {
            Err(Error::input("a bot may use Botbout only as its simulator")
                .remedy("run the command in BOTBOUT_SIMULATOR"))
        }
        Some(HELPER_COMMAND) => return sandbox::helper_main(),
        Some(TRIAL_COMMAND) => return ExitCode::SUCCESS,
        Some(STARTER_COMMAND) => starter::run(&registry),
        _ => dispatch(Command::parse(), registry),
    };
    result.map(ExitCode::from).unwrap_or_else(|error| {
        output::note(error.render(if error.kind() == ErrorKind::Interrupted {
            "stopped"
        } else {
            "error"
        }));
        ExitCode::from(match error.kind() {
            ErrorKind::Input => 2,
            ErrorKind::Host => 3,
            ErrorKind::Interrupted => 130,
        })
    })
}

fn dispatch(command: Command, registry: Registry) -> Result<Exit> {
    match command {
        Command::Init(args) => init::run(args, registry),
        Command::Run(args) => run::run(args, registry),
        Command::Season(args) => season::run(args, registry),
        Command::Pack(args) => pack::run(args, registry),
        Command::Feedback(args) => feedback::run(args, registry),
        Command::Marks(args) => marks::run(args, registry),
        Command::Aliases(args) => aliases::run(args),
        Command::Sources(args) => sources::run(args, registry),
        Command::Bundle(args) => bundle::run(args, registry),
        Command::Standings(args) => standings::run(args),
        Command::Report(args) => report::run(args, registry),
        Command::Serve(args) => serve::run(args, registry),
        Command::Analyze(args) => analyze::run(args),
        Command::Work(args) => work::run(args, registry),
        Command::Doctor(args) => doctor::run(args),
        Command::New(args) => new::run(args, registry),
        Command::Check(args) => check::run(args, registry),
        Command::Play(args) => play::run(args, registry),
        Command::Tune(args) => tune::run(args, registry),
        Command::Compare(args) => compare::run(args, registry),
        Command::Simulate(args) => simulate::run(args, registry),
        Command::Show(args) => show::run(args, registry),
        Command::Verify(args) => verify::run(args, registry),
        Command::Rerun(args) => rerun::run(args, registry),
        Command::Ruling(args) => ruling::run(args, registry),
        Command::Pets(args) => pets::run(args),
        Command::Vgdl(args) => vgdl::run(args),
        Command::Completions(args) => manual::completions(args),
        Command::Man(args) => manual::man(args),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_has_an_example() {
        let mut commands = vec![super::Command::command()];
        commands[0].clone().debug_assert();
        while let Some(command) = commands.pop() {
            let help = command
                .get_after_help()
                .map(ToString::to_string)
                .unwrap_or_default();
            assert!(
                help.contains("botbout "),
                "{} has no example",
                command.get_name()
            );
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
