//! Advice about a turn without a usable move. Each piece is given only when the bot's output, its
//! source or its use of time supports it.

use super::Question;
use super::crash::Crash;
use crate::bot::{Bot, BotRunner, Language, STANDARD_MODULES, SourceFacts, is_kit_file};
use crate::record::parse_move;
use crate::sandbox::{Ending, Launch, WhichProcess};
use crate::text;

const ACCESS_DENIED: [&str; 6] = [
    "Operation not permitted",
    "Permission denied",
    "Read-only file system",
    "EPERM",
    "EACCES",
    "EROFS",
];
const NO_NETWORK: [&str; 4] = [
    "name resolution",
    "getaddrinfo",
    "UnknownHost",
    "Network is unreachable",
];
const NETWORK_CALLS: [&str; 5] = ["socket", "Socket", "connect", "listen", "urlopen"];
const NO_FILE: [&str; 3] = ["No such file or directory", "ENOENT", "NoSuchFile"];
/// The first is for a package's folder.
const MODULE_EXTENSIONS: [&str; 6] = ["", ".py", ".js", ".mjs", ".cjs", ".json"];
const END_OF_INPUT: [&str; 2] = ["EOFError: EOF when reading a line", "No line found"];
const MULTIPROCESSING: [&str; 2] = ["/multiprocessing/", "/concurrent/futures/process.py"];
/// The errors that come from the system, and not from a misuse of `multiprocessing`.
const SYSTEM_ERRORS: [&str; 3] = ["[Errno ", "EOFError", "NotImplementedError"];

/// A launch that gave no usable move.
pub struct FailedLaunch<'a> {
    pub bot: &'a Bot,
    pub source: &'a SourceFacts,
    pub runner: &'a BotRunner,
    pub question: &'a Question<'a>,
    pub launch: &'a Launch,
    /// Whether a kit printed a move.
    pub has_marked_move: bool,
}

impl FailedLaunch<'_> {
    /// One or two sentences, without the last full stop.
    pub fn advice(&self) -> Option<String> {
        match self.launch.ending {
            Ending::Timeout => self.for_timeout(),
            Ending::Exited(0) | Ending::Answered if self.has_marked_move => Some(
                "Your function returned a value that JSON cannot hold, such as NaN or an object \
                 of your own class"
                    .into(),
            ),
            Ending::Exited(0) => self.about_kit().or_else(|| self.about_protocol()),
            Ending::Exited(_) | Ending::Signal(_) => {
                self.for_error().or_else(|| self.about_protocol())
            }
            _ => None,
        }
    }

    /// Whether the bot's own code reads the turns and prints the moves.
    fn speaks_protocol_itself(&self) -> bool {
        !self.bot.manifest.has_driver && !self.source.calls_kit_function
    }

    fn for_timeout(&self) -> Option<String> {
        let launch = self.launch;
        let was_mostly_asleep = launch.spent.is_some_and(|spent| spent.asleep > spent.cpu);
        let is_new_process = self.question.step.process == WhichProcess::New;
        let has_printed = !launch.stdout.trim_ascii().is_empty();
        let reads_turns = self.question.uses_stdin() && self.speaks_protocol_itself();
        let has_printed_json = parse_move(&launch.stdout).is_ok();

        let advice = if has_printed_json && !self.question.uses_stdin() {
            "It had printed its move, but its turn lasts until it exits: stop any thread or timer"
        } else if launch.left_input_unread && reads_turns && has_printed {
            "It had not read this turn's input, and nothing that it prints before then is a move"
        } else if launch.left_input_unread && is_new_process {
            "It was still starting, and that time counts too"
        } else if was_mostly_asleep && reads_turns && has_printed {
            "It printed something and then waited: end the move with a line break, and flush it"
        } else if was_mostly_asleep && reads_turns {
            "It was mostly asleep: check that it reads only one turn's input, and that it ends and \
             flushes each line"
        } else if was_mostly_asleep {
            "It was mostly asleep or waiting for input, and that time counts too"
        } else if launch.spent.is_some() {
            "It was still computing: look for an infinite loop, or search less"
        } else {
            return None;
        };
        Some(advice.into())
    }

    /// For a bot that imports a kit, and exited without a move from it.
    fn about_kit(&self) -> Option<String> {
        let source = self.source;
        let function = source.kit_function?;
        if self.bot.manifest.has_driver {
            return None;
        }
        if source.calls_kit_function {
            return Some(format!(
                "The kit printed no move: check that a call of its `{function}(...)` is reached, \
                 and that your code does not exit"
            ));
        }
        // A bot may use the kit for its clock alone.
        let reads_state_itself = source.reads_stdin || self.reads_state_file();
        (!reads_state_itself).then(|| {
            format!(
                "It never calls the kit's `{function}`, which reads the state and prints the move: \
                 add `{function}(...)` where the bot starts"
            )
        })
    }

    /// C's `main` names its arguments whether or not it uses them.
    fn reads_state_file(&self) -> bool {
        let is_c = matches!(self.bot.manifest.language, Language::C | Language::Cpp);
        self.source.reads_arguments && !is_c
    }

    /// Whether it printed nothing, and its source is known to read no state.
    fn does_nothing(&self) -> bool {
        let is_source_known = !self.source.file_names.is_empty();
        let reads_state = self.source.reads_stdin || self.source.reads_arguments;
        is_source_known && !reads_state && self.launch.stdout.is_empty()
    }

    /// For a bot that was written for the other kind of launch.
    fn about_protocol(&self) -> Option<String> {
        if !self.speaks_protocol_itself() {
            return None;
        }
        let source = self.source;
        let has_exited_normally = self.launch.ending == Ending::Exited(0);
        let advice = if has_exited_normally && self.does_nothing() {
            Some(
                "It never reads its turn: if it is meant to use a kit, add the call that starts \
                 the kit, such as `play(choose)`",
            )
        } else if self.question.uses_stdin() {
            let expects_a_file = source.reads_arguments && !source.reads_stdin;
            let died_looking_for_it = expects_a_file && self.launch.left_input_unread;
            (has_exited_normally || died_looking_for_it).then_some(
                "A long-lived bot gets no argument, and must keep running and read each turn from \
                 stdin",
            )
        } else {
            (source.reads_stdin && !source.reads_arguments).then_some(
                "It reads stdin, which is empty: the state is in the file that its last argument \
                 names",
            )
        };
        advice.map(String::from)
    }

    /// For an error that comes from where the bot runs, which a student would not guess.
    fn for_error(&self) -> Option<String> {
        let stderr = String::from_utf8_lossy(&self.launch.stderr);
        let crash = Crash::find(&stderr);
        let error = match &crash {
            Some(crash) => crash.error.as_str(),
            None => stderr.trim_end().lines().next_back()?,
        };
        let is_in_multiprocessing = crash
            .as_ref()
            .and_then(|crash| crash.frames.first())
            .is_some_and(|innermost| mentions(&innermost.file, &MULTIPROCESSING));
        let was_denied = mentions(error, &ACCESS_DENIED);
        let was_denied_network = was_denied && mentions(&stderr, &NETWORK_CALLS);

        let advice = if is_in_multiprocessing && mentions(error, &SYSTEM_ERRORS) {
            "`multiprocessing` is unavailable, because the sandbox has no shared memory or sockets \
             for it. It would not help, since the CPU time of every process counts"
        } else if was_denied_network || mentions(error, &NO_NETWORK) {
            "It tried to use the network, which the sandbox blocks"
        } else if mentions(error, &NO_FILE) {
            return Some(self.about_missing_file(error));
        } else if was_denied {
            "The sandbox lets a bot read only its submission, and write only in its working folder"
        } else if mentions(error, &END_OF_INPUT) && !self.speaks_protocol_itself() {
            "Nobody can type to a bot, so it cannot ask for input"
        } else {
            return self
                .about_missing_module(error)
                .or_else(|| self.about_shadowed_module(error));
        };
        Some(advice.into())
    }

    fn about_missing_file(&self, error: &str) -> String {
        let words: Vec<&str> = error.split(['\'', '"', ' ', '/']).collect();
        let names_absolute_path = mentions(error, &[" '/", " \"/", " /"]);
        match self.about_file_left_out(|name| words.contains(&name)) {
            Some(advice) if names_absolute_path => {
                format!("{advice}, and open the file by a relative path")
            }
            Some(advice) => advice,
            None => {
                "A bot sees only its submission: include the file, and open it by a relative path"
                    .into()
            }
        }
    }

    fn about_missing_module(&self, error: &str) -> Option<String> {
        let quoted_after = |start: &str| error.split_once(start)?.1.split('\'').next();
        let python_module = quoted_after("No module named '");
        let module = python_module
            .or_else(|| quoted_after("Cannot find module '"))
            .or_else(|| quoted_after("Cannot find package '"))?;
        let top_module = module.trim_start_matches("./").split(['.', '/']).next()?;
        let is_module = |name: &str| {
            let extension = name.strip_prefix(top_module);
            extension.is_some_and(|it| MODULE_EXTENSIONS.contains(&it))
        };
        if let Some(advice) = self.about_file_left_out(is_module) {
            return Some(advice);
        }

        let name = text::clip(module, 60);
        Some(if is_kit_file(&format!("{top_module}.")) {
            format!(
                "`{name}` belongs to a kit that this game does not supply: check that the bot is \
                 for this game, or submit that file with it"
            )
        } else if python_module.is_some() {
            format!(
                "`{name}` is neither in the submission nor installed for {}. Install it there \
                 (not with `pip --user`), or choose another Python with `--python PROGRAM`",
                self.runner.python_of(self.bot)?
            )
        } else if module.contains("./") || module.ends_with("js") {
            format!("The submission has no file `{name}`")
        } else {
            format!("Run `npm install {name}` in the bot's folder, and submit `node_modules` too")
        })
    }

    /// If the bot is a single file, and a wanted file is beside it.
    fn about_file_left_out(&self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let name = self
            .bot
            .files_left_out()
            .into_iter()
            .find(|it| is_wanted(it))?;
        Some(format!(
            "`{name}` is beside the bot's file, but a bot sees only its submission: give the whole \
             folder as the bot"
        ))
    }

    fn about_shadowed_module(&self, error: &str) -> Option<String> {
        let module = error.split_once("module '")?.1.split('\'').next()?;
        let file = format!("{module}.py");
        let is_shadowed =
            STANDARD_MODULES.contains(&module) && self.source.file_names.contains(&file);
        is_shadowed.then(|| format!("Your {file} hides Python's own `{module}`: rename it"))
    }
}

pub fn mentions(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}
