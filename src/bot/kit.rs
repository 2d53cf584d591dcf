//! What a game gives to its bots: support files, and starter bots to play against.

use super::files::{file_name, stem_and_extension};
use super::{BOT_TOML, Entry, Files, Language, STARTER_PREFIX, Source, toolchain};
use crate::error::{Error, Result};
use crate::games::{KitLanguage, Rulebook};
use crate::text;

/// Each language's name for `--lang`, then its other spellings and the extensions of its files.
/// An own game's kit may have any other, which is called by the extension of its bot.
fn languages() -> impl Iterator<Item = &'static [&'static str]> {
    toolchain::all()
        .map(|it| it.kit())
        .filter(|words| !words.is_empty())
        .chain([&["ruby", "rb"][..]])
}

/// How a program starts, in the languages where a library has no such function.
const MAINS: [(&str, &str); 4] = [
    ("java", "void main("),
    ("cs", " Main("),
    ("go", "func main("),
    ("rs", "fn main("),
];

/// Extensions of files that are no program, though they may be named like one.
const NO_PROGRAM: [&str; 12] = [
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
    /// By their names without `starter:`, weakest first.
    pub starters: Vec<Entry>,
}

#[derive(Debug, Clone)]
pub struct KitItem {
    /// As `--lang` spells it. Data has none.
    pub language: Option<String>,
    /// Whether it is for the student to edit and hand in, and so not support.
    is_students: bool,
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
            source: Source::Starter(it.name.into()),
            launch: None,
            revision: None,
        });
        Self {
            stock: true,
            ..Self::new(rulebook.name().into(), files.collect(), starters.collect())
        }
    }

    /// The kit of an own game, from its `kit/` folder.
    pub fn of_own_game(name: &str, files: &Files, starters: Vec<Entry>) -> Self {
        let game = name.replace('-', "_");
        let programs = files
            .iter()
            .filter(|(path, bytes)| likeness_to_bot(path, bytes, &game).is_some());
        let programs: Vec<String> = programs
            .map(|(path, _)| stem_and_extension(path).1)
            .collect();
        let items = files.iter().flat_map(|(path, bytes)| {
            let languages = match stem_and_extension(path).1 {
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

    fn new(game: String, files: Vec<KitItem>, starters: Vec<Entry>) -> Self {
        let mut kit = Self {
            game,
            files,
            starters,
            ..Self::default()
        };
        let bots: Vec<String> = kit.bots().iter().map(|bot| bot.name.clone()).collect();
        kit.files
            .iter_mut()
            .for_each(|file| file.is_students |= bots.contains(&file.name));
        kit
    }

    /// The bot to start from in each language that has one, Python's first.
    pub fn bots(&self) -> Vec<&KitItem> {
        let place = |file: &KitItem| {
            let language = file.language.clone()?;
            let order = languages()
                .position(|words| words[0] == language)
                .unwrap_or(usize::MAX);
            Some((
                order,
                language,
                likeness_to_bot(&file.name, &file.bytes, &self.game)?,
            ))
        };
        let mut bots: Vec<&KitItem> = self
            .files
            .iter()
            .filter(|file| place(file).is_some())
            .collect();
        bots.sort_by_key(|file| place(file));
        bots.dedup_by_key(|file| file.language.clone());
        bots
    }

    /// The bot to start from in the language that a user typed, or else in the first that has one.
    pub fn starting_bot(&self, language: Option<&str>) -> Result<&KitItem> {
        let bots = self.bots();
        let wanted = language.map(language_called);
        if bots.is_empty() {
            return Err(
                Error::input("it has no kit with a bot to start from").remedy(
                    "put one in the game's kit/ folder, with a name such as bot.py or Bot.java",
                ),
            );
        }
        bots.iter()
            .find(|bot| wanted.is_none() || bot.language == wanted)
            .copied()
            .ok_or_else(|| {
                let wanted = wanted.unwrap_or_default();
                Error::input(format!("it has no kit in that language, `{wanted}`")).remedy(
                    text::suggest(
                        &wanted,
                        bots.iter().filter_map(|bot| bot.language.as_deref()),
                    ),
                )
            })
    }

    /// What a student starts with: `bot`, and all that does not belong to the bot of another language.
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

    /// The same with a `bot.toml` that names `bot`, unless the kit has one of its own.
    pub fn starting_files(&self, bot: &KitItem) -> Files {
        let mut files = self.files_around(bot);
        if !files
            .paths()
            .any(|path| path.eq_ignore_ascii_case(BOT_TOML))
        {
            files.insert(BOT_TOML.into(), Self::bot_toml(&bot.name).into());
        }
        files
    }

    /// The `bot.toml` that a student starts with. It sets no `name`, which every team would then share.
    pub fn bot_toml(entry: &str) -> String {
        include_str!("templates/bot.toml")
            .replace("\"ENTRY\"", &toml::Value::from(entry).to_string())
    }

    /// Whether a file has the name of a bot that was made from this kit, and so may lie beside its support files.
    pub fn names_its_bot(&self, name: &str) -> bool {
        name.rsplit_once('.').map_or(name, |(stem, _)| stem) == format!("{}_bot", self.game)
            || self.bots().iter().any(|bot| bot.name == name)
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
                .any(|file| !file.is_students && file.name.eq_ignore_ascii_case(name))
    }

    /// The support files that a bot in `language` gets: all of an own game's, and otherwise that language's.
    pub(super) fn support_for(&self, language: Language) -> Files {
        if language == Language::Starter {
            return Files::default();
        }
        let wanted = language
            .toolchain()
            .kit()
            .first()
            .copied()
            .unwrap_or_default();
        let is_wanted = |file: &&KitItem| {
            !file.is_students && (!self.stock || file.language.as_deref() == Some(wanted))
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
            is_students: is_called_bot(name),
            name: name.into(),
            bytes: bytes.into(),
        }
    }

    pub fn extension(&self) -> String {
        stem_and_extension(&self.name).1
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

/// Whether a file looks like a program to start from. Lower is likelier: beside `MyBot.java`, `Bot.java` is its
/// base class.
fn likeness_to_bot(path: &str, bytes: &[u8], game: &str) -> Option<usize> {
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
        .filter(|_| !NO_PROGRAM.contains(&extension.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kit(names: &[&str]) -> Kit {
        Kit::of_own_game(
            "four-up",
            &names
                .iter()
                .map(|&name| {
                    (
                        name.into(),
                        if name == "Owl.java" {
                            "void main(".into()
                        } else {
                            Vec::new()
                        },
                    )
                })
                .collect(),
            Vec::new(),
        )
    }

    #[test]
    fn the_bot_is_told_from_its_support_in_any_language() {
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
    fn a_student_gets_all_but_the_other_languages_kits_and_a_bot_gets_all_support() {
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
