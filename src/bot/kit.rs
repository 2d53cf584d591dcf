//! What a game gives to its bots: support files, and starter bots to play against.

use super::{Entry, Files, Language, STARTER_PREFIX, Source};
use crate::games::{KitLanguage, Rulebook};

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
    pub language: KitLanguage,
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Kit {
    pub fn of(rulebook: &dyn Rulebook) -> Self {
        let files = rulebook.kit().iter().map(|file| KitItem {
            language: file.language,
            name: file.name.into(),
            bytes: file.text.into(),
        });
        let starters = rulebook
            .starters()
            .iter()
            .map(|it| Entry { name: it.name.into(), source: Source::Starter(it.name.into()) });
        Self {
            game: rulebook.name().into(),
            files: files.collect(),
            stock: true,
            overrides: Files::default(),
            starters: starters.collect(),
        }
    }

    /// Each starter bot as a user types it.
    pub fn starter_words(&self) -> impl Iterator<Item = String> {
        self.starters.iter().map(|starter| format!("{STARTER_PREFIX}{}", starter.name))
    }

    /// Whether a file of this name is support, not a bot.
    pub fn supplies(&self, name: &str) -> bool {
        self.overrides.get(name).is_some()
            || self.files.iter().any(|file| file.is_support() && file.name.eq_ignore_ascii_case(name))
    }

    /// The support files that a bot in `language` gets. A script or command may well call Python.
    pub(super) fn support_for(&self, language: Language) -> Files {
        let wanted = match language {
            Language::Starter => return Files::default(),
            Language::C => Some(KitLanguage::C),
            Language::Cpp => Some(KitLanguage::Cpp),
            Language::Python | Language::Script | Language::Command => Some(KitLanguage::Python),
            Language::Java | Language::Jar | Language::Node | Language::Rust | Language::Native => None,
        };
        let ours = self.files.iter().filter(|file| file.is_support() && Some(file.language) == wanted);
        ours.map(|file| (file.name.clone(), file.bytes.clone())).chain(self.overrides.clone()).collect()
    }
}

impl KitItem {
    /// A kit's bot is `bot.*` or `*_bot.*`; its other files are support.
    fn is_support(&self) -> bool {
        !self.name.contains("_bot.") && !self.name.starts_with("bot.")
    }
}
