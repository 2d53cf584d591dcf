//! What a game gives to its bots: support files, and starter bots to play against.

use super::patterns::SubmissionPatterns;
use super::source::{BotSource, Entry, STARTER_PREFIX};
use crate::bot::files::Files;
use crate::bot::files::kinds::BOT_TOML;
use crate::bot::files::paths::{extension_of, file_name, stem_and_extension};
use crate::bot::frozen::Language;
use crate::bot::toolchain;
use crate::error::{Error, Result};
use crate::games::{KitLanguage, Rulebook};
use crate::text;

/// For each language: its name for `--lang`, then its other spellings and its file extensions. A
/// custom game's kit may use any other language, which is named after its bot's extension.
fn languages() -> impl Iterator<Item = &'static [&'static str]> {
    toolchain::all()
        .map(|it| it.kit())
        .filter(|words| !words.is_empty())
        .chain([&["ruby", "rb"][..]])
}

/// How a main function starts, by extension, in the languages where libraries do not have one.
const MAINS: [(&str, &str); 4] = [
    ("java", "void main("),
    ("cs", " Main("),
    ("go", "func main("),
    ("rs", "fn main("),
];

/// Extensions of files that are not programs, even if they are named like one.
const NOT_PROGRAMS: [&str; 12] = [
    "", "h", "hpp", "hh", "toml", "json", "yaml", "yml", "txt", "md", "csproj", "mod",
];

#[derive(Debug, Clone, Default)]
pub struct Kit {
    /// The game's name as its kit spells it, as in `battleship_bot.py`.
    pub game: String,
    pub files: Vec<KitItem>,
    /// Whether `files` are Botbout's own, and so known to do nothing when imported.
    pub stock: bool,
    /// The organiser's support files, which replace ours and an entry's own copies.
    pub overrides: Files,
    /// The starter bots, weakest first. Their names lack the `starter:` prefix.
    pub starters: Vec<Entry>,
    /// In a game with a driver, the names of the file or package that it imports.
    pub submission: Option<SubmissionPatterns>,
    /// In a game with a driver, its public files. Students' repositories often contain them too.
    pub engine: Files,
}

#[derive(Debug, Clone)]
pub struct KitItem {
    /// The language as `--lang` spells it, or `None` for data.
    pub language: Option<String>,
    /// Whether the student edits and submits this file. Otherwise it is a support file.
    is_editable: bool,
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Kit {
    pub fn of(rulebook: &dyn Rulebook) -> Self {
        let files = rulebook.kit().iter().map(|file| {
            let language = match file.language {
                KitLanguage::Python => "python",
                KitLanguage::C => "c",
                KitLanguage::Cpp => "cpp",
                KitLanguage::Java => "java",
                KitLanguage::JavaScript => "js",
                KitLanguage::Rust => "rust",
            };
            KitItem::new(Some(language.into()), file.name, file.text.as_bytes())
        });
        let starters = rulebook.starters().iter().map(|it| Entry {
            name: it.name.into(),
            source: BotSource::Starter(it.name.into()),
            launch: None,
            revision: None,
        });
        Self {
            stock: true,
            ..Self::new(rulebook.name().into(), files.collect(), starters.collect())
        }
    }

    /// The kit of a custom game, from its `kit/` folder.
    pub fn of_custom_game(name: &str, files: &Files, starters: Vec<Entry>) -> Self {
        let game = name.replace('-', "_");
        let programs = files
            .iter()
            .filter(|(path, bytes)| starting_bot_rank(path, bytes, &game).is_some());
        let programs: Vec<String> = programs.map(|(path, _)| extension_of(path)).collect();
        let items = files.iter().flat_map(|(path, bytes)| {
            let languages = match extension_of(path) {
                extension if extension == "h" => vec![Some("c".into()), Some("cpp".into())],
                extension if programs.contains(&extension) => {
                    vec![Some(language_called(&extension))]
                }
                extension => vec![known_language(&extension).map(String::from)],
            };
            languages
                .into_iter()
                .map(move |language| KitItem::new(language, path, bytes))
        });
        Self::new(game, items.collect(), starters)
    }

    /// Makes it the kit of a game whose driver imports `submission`.
    pub fn with_driver(mut self, submission: SubmissionPatterns, engine: Files) -> Self {
        for file in &mut self.files {
            file.is_editable |=
                submission.find(&file.name).is_some() && submission.accepts(&file.bytes);
        }
        Self {
            submission: Some(submission),
            engine,
            ..self
        }
    }

    fn new(game: String, files: Vec<KitItem>, starters: Vec<Entry>) -> Self {
        let mut kit = Self {
            game,
            files,
            starters,
            ..Self::default()
        };
        let bots: Vec<String> = kit.bots().iter().map(|bot| bot.name.clone()).collect();
        for file in &mut kit.files {
            file.is_editable |= bots.contains(&file.name);
        }
        kit
    }

    /// The bot to start from in each language that has one, Python's first.
    pub fn bots(&self) -> Vec<&KitItem> {
        let sort_key = |file: &KitItem| {
            let language = file.language.clone()?;
            let order = languages().position(|words| words[0] == language);
            let submitted = self
                .submission
                .as_ref()
                .filter(|patterns| patterns.accepts(&file.bytes))
                .and_then(|patterns| patterns.find(&file.name));
            let rank = match submitted {
                Some(found) if found.entry == file.name => 0,
                _ => 1 + starting_bot_rank(&file.name, &file.bytes, &self.game)?,
            };
            Some((order.unwrap_or(usize::MAX), language, rank))
        };
        let mut bots = Vec::from_iter(self.files.iter().filter(|file| sort_key(file).is_some()));
        bots.sort_by_key(|file| sort_key(file));
        bots.dedup_by_key(|file| file.language.clone());
        bots
    }

    /// The bot to start from in the language that a user typed, or else in the first that has one.
    pub fn starting_bot(&self, language: Option<&str>) -> Result<&KitItem> {
        let bots = self.bots();
        let Some(&first) = bots.first() else {
            let remedy = "write your bot from scratch. If the game is yours, put one in its kit/ \
                          folder, with a name such as bot.py or Bot.java";
            return Err(Error::input("it has no kit with a bot to start from").remedy(remedy));
        };
        let Some(wanted) = language.map(language_called) else {
            return Ok(first);
        };

        let is_wanted = |bot: &&KitItem| bot.language.as_ref() == Some(&wanted);
        bots.iter().copied().find(is_wanted).ok_or_else(|| {
            let known = bots.iter().filter_map(|bot| bot.language.as_deref());
            let cause = format!("it has no kit in that language, `{wanted}`");
            Error::input(cause).remedy(text::suggest(&wanted, known))
        })
    }

    /// The files that a student starts with: `bot`, and everything that does not belong to another
    /// language's bot.
    pub fn files_around(&self, bot: &KitItem) -> Files {
        let others: Vec<_> = self
            .bots()
            .iter()
            .map(|it| &it.language)
            .filter(|it| **it != bot.language)
            .collect();
        let is_given = |file: &&KitItem| {
            // A header is listed for C and for C++.
            let same_name = || self.files.iter().filter(|it| it.name == file.name);
            file.language == bot.language || same_name().all(|it| !others.contains(&&it.language))
        };
        self.files
            .iter()
            .filter(is_given)
            .map(|file| (file.name.clone(), file.bytes.clone()))
            .collect()
    }

    /// Like [`Self::files_around`], plus a `bot.toml` that names `bot`, unless the kit has its own.
    pub fn starting_files(&self, bot: &KitItem) -> Files {
        let mut files = self.files_around(bot);
        let has_bot_toml = files.paths().any(|it| it.eq_ignore_ascii_case(BOT_TOML));
        if !has_bot_toml {
            files.insert(BOT_TOML.into(), Self::bot_toml(&bot.name).into());
        }
        files
    }

    /// The `bot.toml` that a student starts with. It sets no `name`, which every team would then
    /// share.
    pub fn bot_toml(entry: &str) -> String {
        include_str!("templates/bot.toml")
            .replace("\"ENTRY\"", &toml::Value::from(entry).to_string())
    }

    /// Whether a file has the name of a bot that was made from this kit, and so may lie beside its
    /// support files.
    pub fn names_its_bot(&self, name: &str) -> bool {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        stem == format!("{}_bot", self.game) || self.bots().iter().any(|bot| bot.name == name)
    }

    /// Each starter bot as a user types it.
    pub fn starter_words(&self) -> impl Iterator<Item = String> {
        self.starters
            .iter()
            .map(|starter| format!("{STARTER_PREFIX}{}", starter.name))
    }

    /// Whether a file of this name is support, not a bot.
    pub fn supplies(&self, name: &str) -> bool {
        self.overrides.get(name).is_some()
            || self
                .files
                .iter()
                .any(|file| !file.is_editable && file.name.eq_ignore_ascii_case(name))
    }

    /// The support files that a bot in `language` gets. A custom game gives all of its support
    /// files, and a built-in game only that language's.
    pub(in crate::bot) fn support_for(&self, language: Language) -> Files {
        if language == Language::Starter {
            return Files::default();
        }
        let kit_names = language.toolchain().kit();
        let wanted = kit_names.first().copied().unwrap_or_default();
        let is_wanted = |file: &&KitItem| {
            !file.is_editable && (!self.stock || file.language.as_deref() == Some(wanted))
        };
        let ours = self.files.iter().filter(is_wanted);
        ours.map(|file| (file.name.clone(), file.bytes.clone()))
            .chain(self.overrides.clone())
            .collect()
    }
}

impl KitItem {
    fn new(language: Option<String>, name: &str, bytes: &[u8]) -> Self {
        Self {
            language,
            is_editable: is_called_bot(name),
            name: name.into(),
            bytes: bytes.into(),
        }
    }

    pub fn extension(&self) -> String {
        extension_of(&self.name)
    }
}

fn known_language(word: &str) -> Option<&'static str> {
    languages()
        .find(|words| words.contains(&word))
        .map(|words| words[0])
}

fn language_called(word: &str) -> String {
    let word = word.to_lowercase();
    known_language(&word).map_or(word, String::from)
}

fn is_called_bot(path: &str) -> bool {
    path.contains("_bot.") || file_name(path).starts_with("bot.")
}

/// How likely a file is to be the bot to start from, or `None` if it cannot be. Lower is likelier:
/// beside `MyBot.java`, `Bot.java` is the base class.
fn starting_bot_rank(path: &str, bytes: &[u8], game: &str) -> Option<usize> {
    let (stem, extension) = stem_and_extension(path);
    let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let signs = [
        is_called_bot(path),
        [plain(game) + "bot", "mybot".into()].contains(&plain(&stem)),
        stem == "bot",
        ["java", "cs"].contains(&extension.as_str()) && stem.ends_with("bot"),
        ["main", "program"].contains(&stem.as_str()),
        MAINS
            .iter()
            .any(|(its, main)| *its == extension && String::from_utf8_lossy(bytes).contains(main)),
    ];
    signs
        .iter()
        .position(|&sign| sign)
        .filter(|_| !NOT_PROGRAMS.contains(&extension.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kit(names: &[&str]) -> Kit {
        let mut files = Files::default();
        for &name in names {
            let source = if name == "Owl.java" { "void main(" } else { "" };
            files.insert(name.into(), source.into());
        }
        Kit::of_custom_game("four-up", &files, Vec::new())
    }

    #[test]
    fn the_bot_is_distinguished_from_its_support_files_in_any_language() {
        for names in [
            &["four_up_bot.py", "Bot.py", "main.py"][..],
            &["FourUpBot.java", "Api.java", "BaseBot.java", "Bot.java"],
            &["Bot.java", "AbstractBot.java", "book.json"],
            &["GreedyBot.cs", "Program.cs"],
            &["Owl.java", "Api.java"],
            &["main.go", "api.go", "go.mod"],
            &["bot.lua", "json.lua"],
        ] {
            let kit = kit(names);
            let bot = kit.starting_bot(None).unwrap();
            assert_eq!(
                (bot.name.as_str(), kit.files_around(bot).paths().count()),
                (names[0], names.len())
            );
            assert_eq!(
                Vec::from_iter(names.iter().copied().filter(|name| kit.supplies(name))),
                names[1..]
            );
        }
    }

    #[test]
    fn a_student_gets_one_languages_kit_and_a_bot_gets_all_support_files() {
        let kit = kit(&[
            "Api.java",
            "Bot.java",
            "api.h",
            "book.json",
            "bot.c",
            "bot.py",
            "bot.toml",
            "helper.js",
        ]);
        let given = |language| {
            kit.files_around(kit.starting_bot(language).unwrap())
                .paths()
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(given(None), "book.json bot.py bot.toml helper.js");
        assert_eq!(
            given(Some("JAVA")),
            "Api.java Bot.java book.json bot.toml helper.js"
        );
        assert_eq!(given(Some("c")), "api.h book.json bot.c bot.toml helper.js");
        assert!(
            kit.starting_bot(Some("js"))
                .unwrap_err()
                .to_string()
                .contains("`python`, `c`, `java`")
        );
        let supplied = kit.support_for(Language::Node);
        assert_eq!(
            Vec::from_iter(supplied.paths()),
            ["Api.java", "api.h", "book.json", "helper.js"]
        );
    }
}
