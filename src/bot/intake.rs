//! Taking in an entry: read it, find its program, compile it, and see that it starts.

use std::path::Path;
use std::time::Duration;

use super::files::{file_name, stem_and_extension};
use super::recipe::{self, Recipe};
use super::{Bot, Files, Host, Kit, Language, Manifest, Source, archive, build};
use crate::error::{Error, ErrorKind, Result};
use crate::sandbox::{Ending, Limits, Mode, Program, Sandbox};
use crate::text;
use crate::units::Time;

/// A lone file with the name of one of these would hide it from the bot's own imports and the kit's.
const STANDARD_MODULES: [&str; 12] =
    ["random", "json", "typing", "math", "copy", "re", "enum", "heapq", "queue", "collections", "string", "types"];

/// What a loader says when an executable or a jar cannot run here at all.
const CANNOT_LOAD: [&str; 6] = [
    "error while loading shared libraries",
    "' not found (required by",
    "no main manifest attribute",
    "Invalid or corrupt jarfile",
    "Could not find or load main class",
    "UnsupportedClassVersionError",
];

#[derive(Clone, Copy)]
pub struct Intake<'a> {
    pub host: &'a Host,
    pub kit: &'a Kit,
}

impl Intake<'_> {
    /// The bot, ready to launch. An [`ErrorKind::Input`] error is the reason why this entry cannot play.
    pub fn take(self, source: &Source) -> Result<Bot> {
        self.take_files(source, &source.files(self.kit)?)
    }

    pub fn take_files(self, source: &Source, files: &Files) -> Result<Bot> {
        let args = if let Source::Submission { args, .. } = source { &args[..] } else { &[] };
        let recipes = match source {
            Source::Starter(name) => {
                vec![Recipe { language: Language::Starter, entry: format!("{}/{name}", self.kit.game) }]
            }
            Source::Submission { entry, .. } => recipe::find(files, entry.as_deref(), self.kit)?,
            Source::Command { words, .. } => {
                let words: Vec<String> = words.iter().map(|word| frozen_word(word, files)).collect();
                match &words[..] {
                    // As a Python bot it is seeded and warm.
                    [python, file] if ["python", "python3"].contains(&python.as_str()) && files.get(file).is_some() => {
                        vec![Recipe { language: Language::Python, entry: file.clone() }]
                    }
                    _ => return self.finish(Language::Command, String::new(), words, args, files.clone()),
                }
            }
        };
        let mut results = recipes.into_iter().map(|recipe| self.follow(recipe, args, files.clone()));
        let first = results.next().unwrap_or_else(|| Err(Error::input("no program was found")));
        match first {
            Err(error) if error.kind() == ErrorKind::Input => {
                results.find(|it| !it.as_ref().is_err_and(|it| it.kind() == ErrorKind::Input)).unwrap_or(Err(error))
            }
            first => first,
        }
    }

    fn follow(self, Recipe { language, mut entry }: Recipe, args: &[String], mut files: Files) -> Result<Bot> {
        let bytes = files.get(&entry).unwrap_or_default();
        if let Some(system) = recipe::foreign_system(bytes) {
            return Err(Error::input(format!("{entry} is a {system} program, which cannot run here"))
                .remedy("hand in its source"));
        }
        if language != Language::Starter && bytes.trim_ascii().is_empty() {
            return Err(Error::input(format!("{entry} is empty")));
        }
        let command = recipe::interpreter(&entry, bytes).filter(|_| language == Language::Script).unwrap_or_default();
        if language == Language::Python
            && files.paths().count() == 1
            && STANDARD_MODULES.contains(&stem_and_extension(&entry).0.as_str())
        {
            let bytes = files.remove(&entry).unwrap_or_default();
            entry = format!("{}_bot.py", self.kit.game);
            files.insert(entry.clone(), bytes);
        }
        self.finish(language, entry, command, args, files)
    }

    fn finish(
        self,
        language: Language,
        mut entry: String,
        command: Vec<String>,
        args: &[String],
        sources: Files,
    ) -> Result<Bot> {
        let overridden = |(path, bytes): (String, Vec<u8>)| {
            let bytes = self.kit.overrides.get(file_name(&path)).map_or(bytes, Vec::from);
            (path, bytes)
        };
        let mut sources: Files = sources.into_iter().map(overridden).collect();
        if matches!(language, Language::Rust | Language::Node) {
            // These find a module only beside the file that names it.
            let folder = &entry[..entry.len() - file_name(&entry).len()];
            for (name, bytes) in self.kit.support_for(language) {
                if sources.get(&format!("{folder}{name}")).is_none() {
                    sources.insert(format!("{folder}{name}"), bytes);
                }
            }
        }
        let main_class = (language == Language::Java).then(|| build::name_java_files(&mut sources, &mut entry));
        let build = build::command(&Recipe { language, entry: entry.clone() }, &sources);
        let stock_kit = self.kit.stock && self.kit.overrides.paths().next().is_none();
        let manifest =
            Manifest { language, entry: main_class.unwrap_or(entry), command, args: args.into(), build, stock_kit };
        let mut files = Files::default();
        files.add_under("src", sources);
        files.add_under("kit", self.kit.support_for(language));
        let mut bot = Bot::stage(manifest, files.clone(), &self.host.launcher)?;
        if !bot.manifest.build.is_empty() {
            files.add_under("build", build::compile(self.host, &bot)?);
            bot = Bot::stage(bot.manifest, files, &self.host.launcher)?;
        }
        self.host.runtime_of(&bot)?;
        self.check_start(&bot)?;
        Ok(bot)
    }

    /// Refuses a bot that could never play a turn. One that starts and then fails is let through.
    fn check_start(self, bot: &Bot) -> Result<()> {
        let entry = bot.entry().to_string_lossy().into_owned();
        let check_syntax = |program: Program| {
            build::require_success(&self.host.run_tool(bot.furnish(program))?, "it has a syntax error", bot)
        };
        match (bot.manifest.language, bot.manifest.command.first()) {
            (Language::Starter | Language::C | Language::Cpp | Language::Rust, _) => Ok(()),
            (Language::Python, _) => check_syntax(self.host.python("check", bot)?),
            (Language::Node, _) => check_syntax(self.host.installed("node", ["--check", &entry])?),
            (Language::Script, Some(shell)) if ["sh", "bash", "dash"].contains(&file_name(shell)) => {
                check_syntax(self.host.installed(shell, ["-n", &entry])?)
            }
            _ => self.host.check_loads(bot),
        }
    }
}

impl Host {
    /// Refuses a frozen bot that this machine lacks the runtime or the libraries for.
    pub fn require_runnable(&self, bot: &Bot) -> Result<()> {
        self.runtime_of(bot)?;
        match bot.manifest.language {
            Language::Starter | Language::Python | Language::Node => Ok(()),
            _ => self.check_loads(bot),
        }
    }

    fn check_loads(&self, bot: &Bot) -> Result<()> {
        let limits = Limits { move_time: Time(Duration::from_secs(1)), ..Limits::default() };
        let launch =
            Sandbox::new(&self.launcher, self.program_in(Mode::Cold, bot, &limits)?, limits).launch(b"{}", 0)?;
        let stderr = bot.without_its_folder(&launch.stderr);
        let why = match launch.ending {
            Ending::NotStarted(why) => Some(why),
            Ending::Exited(1..) => stderr
                .lines()
                .take(3)
                .find(|line| CANNOT_LOAD.iter().any(|sign| line.contains(sign)))
                .map(|line| text::clip(line, 300)),
            _ => None,
        };
        why.map_or(Ok(()), |why| {
            Err(Error::input(format!("it cannot be started: {why}"))
                .remedy("hand in its source, or build it for this machine"))
        })
    }
}

/// A lone `GAME_bot` file lies in its author's folder, so a kit beside it is that author's copy and comes along.
fn with_kit_beside(path: &Path, kit: &Kit) -> Result<Files> {
    let supplied = kit.files.iter().filter(|file| kit.supplies(&file.name));
    let copies = supplied.map(|file| path.with_file_name(&file.name)).filter(|it| it.is_file() && !it.is_symlink());
    let mut files = Files::default();
    for part in copies.chain([path.into()]) {
        for (name, bytes) in Files::of_submission(&part, &|_| false)? {
            files.insert(name, bytes);
        }
    }
    Ok(files)
}

impl Source {
    /// A hash that changes when the submission does.
    pub fn fingerprint(&self, files: &Files) -> String {
        let how = match self {
            Self::Starter(name) => name.clone(),
            Self::Submission { entry, args, .. } => {
                [&[entry.clone().unwrap_or_default()], &args[..]].concat().join("\0")
            }
            Self::Command { words, .. } => words.join("\0"),
        };
        files.hash(&how)
    }

    /// What was handed in.
    pub fn files(&self, kit: &Kit) -> Result<Files> {
        match self {
            Source::Starter(_) => Ok(Files::default()),
            Source::Submission { path, .. }
                if path.is_file() && kit.names_its_bot(&path.file_name().unwrap_or_default().to_string_lossy()) =>
            {
                with_kit_beside(path, kit)
            }
            Source::Submission { path, .. } => Files::of_submission(path, &|name| kit.supplies(name)),
            Source::Command { words, path: Some(path), .. } => {
                // An archive that the command names stays packed.
                let files = Files::of_material(path, &|name| kit.supplies(name));
                let names_any = |files: &Files| words.iter().any(|word| files.get(&frozen_word(word, files)).is_some());
                if files.as_ref().is_ok_and(names_any) {
                    files
                } else {
                    Files::of_submission(path, &|name| kit.supplies(name))
                }
            }
            Source::Command { words, path: None, base } => {
                let mut files = Files::default();
                // An absolute first word is an installed program, which needs its own folder around it.
                let named = words
                    .iter()
                    .enumerate()
                    .filter(|(at, word)| (*at > 0 || !Path::new(word).is_absolute()) && base.join(word).is_file());
                for (_, word) in named {
                    let (name, bytes) =
                        Files::of_file(&base.join(word))?.with_plain_text().into_iter().next().unwrap_or_default();
                    files.insert(archive::within("", word).unwrap_or(name), bytes);
                }
                Ok(files)
            }
        }
    }
}

/// A word of a command, as the frozen file that it names, if it names one.
fn frozen_word(word: &str, files: &Files) -> String {
    let spellings = [archive::within("", word), Some(file_name(word).into())];
    spellings.into_iter().flatten().find(|path| files.get(path).is_some()).unwrap_or_else(|| word.into())
}
