//! A rules program that runs as the child of a bot's simulator, connected by two pipes. It shares
//! the bot's stderr and limits, and ends with the bot.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use crate::error::{IoContext, Result};
use crate::sandbox::{Ending, Launch, Program, SEED_VARIABLE};

const DESCRIPTION: &str = "the game's rules program";

pub struct RulesChild {
    child: Child,
    requests: ChildStdin,
    responses: BufReader<ChildStdout>,
}

impl RulesChild {
    pub fn start(program: &Program) -> Result<Self> {
        let folder = program.files.clone().unwrap_or_default();
        let mut child = Command::new(&program.argv[0])
            .args(&program.argv[1..])
            .envs(program.env.iter().cloned())
            .env(SEED_VARIABLE, "0")
            .current_dir(folder.join(&program.start_in))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .doing("start", DESCRIPTION)?;
        Ok(Self {
            requests: child.stdin.take().expect("stdin is piped"),
            responses: BufReader::new(child.stdout.take().expect("stdout is piped")),
            child,
        })
    }

    /// Sends `line`, which includes its line ending, and reads one line back.
    pub fn ask(&mut self, line: &[u8]) -> Result<Launch> {
        let mut response = Vec::new();
        let ending = match self.exchange(line, &mut response) {
            Ok(1..) => Ending::Answered,
            Ok(0) | Err(_) => {
                let status = self.child.wait().doing("wait for", DESCRIPTION)?;
                Ending::Exited(status.code().unwrap_or(-1))
            }
        };
        Ok(Launch {
            stdout: response,
            ..Launch::new(ending, Duration::ZERO)
        })
    }

    fn exchange(&mut self, line: &[u8], response: &mut Vec<u8>) -> io::Result<usize> {
        self.requests.write_all(line)?;
        self.responses.read_until(b'\n', response)
    }
}

impl Drop for RulesChild {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            self.child.wait().ok();
        }
    }
}
