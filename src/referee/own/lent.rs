//! An own game's rules, lent to a bot's simulator, which runs them as its child.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::dialogue::{self, Source};
use super::{STARTERS, equipped, event_files, is_private, read_rules};
use crate::bot::{Bot, BotRunner, Files};
use crate::chance::Seed;
use crate::error::{IoContext, Result};
use crate::games::{Game, Options, Simulator};
use crate::referee::LoadedGame;
use crate::sandbox::{Ending, Program, SEED_VARIABLE};
use crate::text;

#[derive(Serialize, Deserialize)]
pub struct Lent {
    program: Program,
    options: Options,
}

/// A copy of the frozen game without its starter bots and secrets, and all that has to be readable for it to run.
pub fn lend(
    loaded: &LoadedGame,
    program: &Bot,
    runner: &Arc<BotRunner>,
) -> Result<(Lent, Vec<PathBuf>)> {
    let mut files = equipped(program.files()?);
    let game = files.under("src");
    let mut secrets = event_files(&game);
    secrets.extend(loaded.misplaced.iter().cloned());
    secrets.extend(
        game.paths()
            .filter(|path| is_private(path))
            .map(String::from),
    );
    let starters = game
        .paths()
        .filter(|path| Path::new(path).starts_with(STARTERS));
    for path in secrets.iter().map(String::as_str).chain(starters) {
        files.remove(&format!("src/{path}"));
    }
    let copy = Bot::of_files(&files, &runner.launcher)?;
    let options = loaded.setup.rules.clone();
    if !secrets.is_empty() {
        let (public, _) = read_rules(
            &files.under("src"),
            &options,
            Source::Frozen(runner.clone(), copy.clone()),
        )?;
        require_loading(loaded, &public, &secrets)?;
    }
    let program = dialogue::launch(runner, &copy)?;
    let read = program.read.clone();
    Ok((Lent { program, options }, read))
}

/// Refuses rules that cannot `load` a state without their `secrets`, which would cost each bot that searches its move.
fn require_loading(loaded: &LoadedGame, public: &dyn Simulator, secrets: &[String]) -> Result<()> {
    let seed = Seed::from_text("simulator");
    let state = loaded.game.start(loaded.usual_seats(), seed)?.state()?;
    public.load(&state, seed).map(drop).map_err(|error| {
        let subject = format!(
            "the simulator does not get {}, and fails without",
            text::list(secrets, 5)
        );
        error
            .about(&subject)
            .remedy("read those files only in `start`, or set simulator = false under [limits]")
    })
}

pub fn open_lent(Lent { program, options }: Lent) -> Result<Box<dyn Game>> {
    let files = Files::of_frozen(program.files.as_deref().unwrap_or(Path::new("")))?;
    Ok(Box::new(
        read_rules(&files, &options, Source::Lent(program))?.0,
    ))
}

/// A rules program on two pipes. Its stderr, its limits and its end are the bot's.
pub struct Piped {
    child: Child,
    answers: BufReader<ChildStdout>,
}

const WHAT: &str = "the game's rules program";

impl Piped {
    pub fn start(program: &Program) -> Result<Self> {
        let mut command = Command::new(&program.argv[0]);
        command
            .args(&program.argv[1..])
            .envs(program.env.iter().cloned())
            .env(SEED_VARIABLE, "0");
        command.current_dir(
            program
                .files
                .clone()
                .unwrap_or_default()
                .join(&program.start_in),
        );
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .doing("start", WHAT)?;
        Ok(Self {
            answers: BufReader::new(child.stdout.take().expect("it was piped")),
            child,
        })
    }

    /// Sends a line, and returns the one that comes back.
    pub fn ask(&mut self, mut line: Vec<u8>) -> Result<(Ending, Vec<u8>)> {
        line.push(b'\n');
        let requests = self.child.stdin.as_mut().expect("it was piped");
        let mut answer = Vec::new();
        match requests
            .write_all(&line)
            .and_then(|()| self.answers.read_until(b'\n', &mut answer))
        {
            Ok(1..) => Ok((Ending::Answered, answer)),
            _ => Ok((
                Ending::Exited(
                    self.child
                        .wait()
                        .doing("wait for", WHAT)?
                        .code()
                        .unwrap_or(-1),
                ),
                answer,
            )),
        }
    }
}

impl Drop for Piped {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
