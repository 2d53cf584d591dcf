//! The `botbout` command.

fn main() -> std::process::ExitCode {
    botbout::main(botbout::games::Registry::builtin())
}
