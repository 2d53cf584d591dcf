//! The command line. Each subcommand has one file, which parses its arguments, calls the library
//! and prints the result.

mod aliases;
mod analyze;
mod bundle;
mod check;
mod compare;
mod conditions;
mod debug;
mod destination;
mod doctor;
mod dry_run;
mod examples;
mod feedback;
mod format;
mod game_of_bot;
mod games;
mod human;
mod init;
mod inputs;
mod manual;
mod marks;
mod nearby_pack;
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
  botbout init && botbout run tournament.toml     run a tournament
  botbout new battleship && botbout check my-bot  write a bot and test it
  botbout verify runs/tournament                  check a result

Exit codes: 0 done; 1 a check, verification or rerun found a problem; 2 bad usage or input;
3 this machine failed; 130 interrupted."
)]
enum CliCommand {
    Init(init::InitArgs),
    Games(games::GamesArgs),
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
    Debug(debug::DebugArgs),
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
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

/// Runs the `botbout` command line with the games of `registry`.
///
/// Botbout starts copies of its own executable to set up sandboxes and to play the built-in starter
/// bots. So a program that adds a game must call this, and do nothing else, in its `main`.
pub fn main(registry: Registry) -> ExitCode {
    // The hidden commands run for every turn or seat, so they skip the argument parser.
    let first_word = std::env::args_os().nth(1);
    let result = match first_word.as_ref().and_then(|word| word.to_str()) {
        Some(SIMULATOR_COMMAND) => simulate::run_for_bot(&registry),
        _ if sandbox::is_inside_a_submission() => {
            Err(Error::input("a bot may use Botbout only as its simulator")
                .remedy("run the command in BOTBOUT_SIMULATOR"))
        }
        Some(HELPER_COMMAND) => return sandbox::helper_main(),
        Some(TRIAL_COMMAND) => return ExitCode::SUCCESS,
        Some(STARTER_COMMAND) => starter::run(&registry),
        _ => dispatch(CliCommand::parse(), registry),
    };
    match result {
        Ok(exit) => exit.into(),
        Err(error) => report_error(&error),
    }
}

/// Prints the error that ended a command, and returns its exit code.
fn report_error(error: &Error) -> ExitCode {
    let (heading, code) = match error.kind() {
        ErrorKind::Input => ("error", 2),
        ErrorKind::Host => ("error", 3),
        ErrorKind::Interrupted => ("stopped", 130),
    };
    output::note(error.render(heading));
    ExitCode::from(code)
}

fn dispatch(command: CliCommand, registry: Registry) -> Result<Exit> {
    match command {
        CliCommand::Init(args) => init::run(args, registry),
        CliCommand::Games(args) => games::run(args, registry),
        CliCommand::Run(args) => run::run(args, registry),
        CliCommand::Season(args) => season::run(args, registry),
        CliCommand::Pack(args) => pack::run(args, registry),
        CliCommand::Feedback(args) => feedback::run(args, registry),
        CliCommand::Marks(args) => marks::run(args, registry),
        CliCommand::Aliases(args) => aliases::run(args),
        CliCommand::Sources(args) => sources::run(args, registry),
        CliCommand::Bundle(args) => bundle::run(args, registry),
        CliCommand::Standings(args) => standings::run(args),
        CliCommand::Report(args) => report::run(args, registry),
        CliCommand::Serve(args) => serve::run(args, registry),
        CliCommand::Analyze(args) => analyze::run(args),
        CliCommand::Work(args) => work::run(args, registry),
        CliCommand::Doctor(args) => doctor::run(args),
        CliCommand::New(args) => new::run(args, registry),
        CliCommand::Check(args) => check::run(args, registry),
        CliCommand::Play(args) => play::run(args, registry),
        CliCommand::Debug(args) => debug::run(args, registry),
        CliCommand::Tune(args) => tune::run(args, registry),
        CliCommand::Compare(args) => compare::run(args, registry),
        CliCommand::Simulate(args) => simulate::run(args, registry),
        CliCommand::Show(args) => show::run(args, registry),
        CliCommand::Verify(args) => verify::run(args, registry),
        CliCommand::Rerun(args) => rerun::run(args, registry),
        CliCommand::Ruling(args) => ruling::run(args, registry),
        CliCommand::Pets(args) => pets::run(args),
        CliCommand::Vgdl(args) => vgdl::run(args),
        CliCommand::Completions(args) => manual::completions(args),
        CliCommand::Man(args) => manual::man(args),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_has_an_example() {
        let mut commands = vec![super::CliCommand::command()];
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
