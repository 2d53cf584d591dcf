//! Shared by all Rust kits: turns, timing, randomness and JSON. You don't need to change or submit it.

use std::cell::{Cell, RefCell};
use std::collections::hash_map::RandomState;
use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hasher};
use std::io::BufRead;
use std::ops::Index;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Prints the move that `answer` returns: for the state file named on the command line, or else for each line of stdin.
pub fn play(mut answer: impl FnMut(&Json) -> Json) {
    // This goes before each move, so that Botbout can tell the move from anything else that the bot prints.
    let marker = match std::env::var_os("BOTBOUT_MARK_MOVES") {
        Some(_) => "\x1ebotbout ",
        None => "",
    };
    // This line tells Botbout that the bot is ready for a turn.
    let ready = match std::env::var_os("BOTBOUT_LAUNCH") {
        Some(_) => format!("{marker}\x17\n"),
        None => String::new(),
    };
    let mut reply = |state: Json| {
        let turns = CURRENT.with(|current| current.borrow().0);
        CURRENT.with(|current| current.replace((turns + 1, state)));
        let chosen = CURRENT.with(|current| answer(&current.borrow().1));
        // Formatted first, so that it is printed in one write.
        let output = format!("{marker}{chosen}\n{ready}");
        print!("{output}");
    };
    let parse = |text: Option<String>| {
        STARTED.store(now() as u64, Relaxed);
        text.as_deref().and_then(Json::parse).unwrap_or_else(|| {
            eprintln!("ERROR: give a readable state file as the one argument");
            std::process::exit(1)
        })
    };

    if ready.is_empty() {
        if let Some(path) = std::env::args_os().skip(1).last() {
            return reply(parse(std::fs::read_to_string(path).ok()));
        }
        eprintln!("No state file is named, so turns are read from stdin.");
    }
    print!("{ready}");
    let mut lines = std::io::stdin().lock().lines();
    // If stdin has no turn at all, `parse` exits with an error.
    let mut line = lines.next().and_then(Result::ok);
    loop {
        let turn = parse(line);
        SEED.store(turn["seed"].number() as u64, Relaxed);
        ALLOWED.store(turn["time_ms"].number() as u64, Relaxed);
        RANDOM_STATE.with(|state| state.set(seed()));
        reply(turn["state"].clone());
        match lines.next() {
            Some(next) => line = next.ok(),
            None => return,
        }
    }
}

const UNSET: u64 = u64::MAX;
/// The seed and time limit from the latest line of stdin, if there was one.
static SEED: AtomicU64 = AtomicU64::new(UNSET);
static ALLOWED: AtomicU64 = AtomicU64::new(UNSET);
/// When this turn started, in milliseconds since 1970.
static STARTED: AtomicU64 = AtomicU64::new(0);

/// A setting of this turn: from its line of stdin, or else from an environment variable.
fn given(from_line: &AtomicU64, variable: &str) -> Option<u64> {
    match from_line.load(Relaxed) {
        UNSET => std::env::var(variable).ok()?.parse().ok(),
        value => Some(value),
    }
}

fn now() -> f64 {
    let since_1970 = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_1970.as_secs_f64() * 1000.0
}

/// The milliseconds left in this turn. Time spent waiting for a core on a busy host is not counted.
/// A call takes a few microseconds, so a fast search should not make one at every step.
pub fn time_left() -> f64 {
    let deadline = match read_deadline() {
        // The file holds 0 early in a turn, and does not exist outside a match.
        None | Some(0) => {
            STARTED.load(Relaxed) + given(&ALLOWED, "BOTBOUT_TIME_MS").unwrap_or(3000)
        }
        Some(deadline) => deadline,
    };
    deadline as f64 - now()
}

fn read_deadline() -> Option<u64> {
    let path = std::env::var_os("BOTBOUT_DEADLINE")?;
    std::fs::read_to_string(path).ok()?.trim().parse().ok()
}

thread_local! {
    static RANDOM_STATE: Cell<u64> = Cell::new(seed());
    /// The number of turns that this process has started, and the latest state.
    pub static CURRENT: RefCell<(u64, Json)> = const { RefCell::new((0, Json::Null)) };
}

/// A parameter that `botbout tune` or an argument NAME=VALUE can set.
pub fn param(name: &str, usual: f64) -> f64 {
    let value = std::env::var(format!("BOTBOUT_PARAM_{name}"))
        .ok()
        .and_then(|it| it.parse().ok())
        .unwrap_or(usual);
    if std::env::var_os("BOTBOUT_TELL_PARAMS").is_some() {
        eprintln!("botbout param {name}={value}");
    }
    value
}

fn seed() -> u64 {
    given(&SEED, "BOTBOUT_SEED").unwrap_or_else(|| RandomState::new().build_hasher().finish())
}

/// A random number from 0 to `n - 1`. It is seeded from BOTBOUT_SEED, so a match can be replayed.
/// The iteration order of a `HashMap` or `HashSet` is not seeded, so use a `BTreeMap` or `BTreeSet` instead.
pub fn random_below(n: usize) -> usize {
    // SplitMix64.
    let mut bits = RANDOM_STATE.with(|state| {
        state.set(state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        state.get()
    });
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits ^ (bits >> 31)) % n.max(1) as u64) as usize
}

pub fn random_choice<T: Clone>(items: &[T]) -> T {
    items[random_below(items.len())].clone()
}

pub fn shuffle<T>(items: &mut [T]) {
    for last in (1..items.len()).rev() {
        items.swap(last, random_below(last + 1));
    }
}

/// A JSON value. A missing value reads as null, 0, false or empty: `state["units"][0]["hp"].int()`.
#[derive(Debug, Clone, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn parse(text: &str) -> Option<Json> {
        let mut parser = Parser(text);
        parser.value().filter(|_| parser.0.trim().is_empty())
    }

    pub fn object<const N: usize>(fields: [(&str, Json); N]) -> Json {
        Json::Object(
            fields
                .into_iter()
                .map(|(key, value)| (key.into(), value))
                .collect(),
        )
    }

    pub fn list<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Json {
        Json::List(items.into_iter().map(Into::into).collect())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Json::Null)
    }

    pub fn bool(&self) -> bool {
        matches!(self, Json::Bool(true))
    }

    pub fn number(&self) -> f64 {
        match self {
            Json::Number(number) => *number,
            _ => 0.0,
        }
    }

    pub fn int(&self) -> i32 {
        self.number() as i32
    }

    pub fn text(&self) -> &str {
        match self {
            Json::Text(text) => text,
            _ => "",
        }
    }

    pub fn items(&self) -> &[Json] {
        match self {
            Json::List(items) => items,
            _ => &[],
        }
    }

    pub fn fields(&self) -> &[(String, Json)] {
        match self {
            Json::Object(fields) => fields,
            _ => &[],
        }
    }

    /// Applies `read` to each item of a list.
    pub fn map<T>(&self, read: impl FnMut(&Json) -> T) -> Vec<T> {
        self.items().iter().map(read).collect()
    }

    /// Applies `read` to the value, unless it is null.
    pub fn optional<T>(&self, read: impl FnOnce(&Json) -> T) -> Option<T> {
        (!self.is_null()).then(|| read(self))
    }
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        self.fields()
            .iter()
            .find(|(name, _)| name == key)
            .map_or(&Json::Null, |(_, value)| value)
    }
}

impl Index<usize> for Json {
    type Output = Json;

    fn index(&self, index: usize) -> &Json {
        self.items().get(index).unwrap_or(&Json::Null)
    }
}

impl From<i32> for Json {
    fn from(number: i32) -> Json {
        Json::Number(number.into())
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        Json::Text(text.into())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field =
            |(key, value): &(String, Json)| format!("{}: {value}", Json::from(key.as_str()));
        match self {
            Json::Null => f.write_str("null"),
            Json::Bool(value) => write!(f, "{value}"),
            Json::Number(number) => write!(f, "{number}"),
            Json::List(_) => write!(f, "[{}]", self.map(Json::to_string).join(", ")),
            Json::Object(fields) => write!(
                f,
                "{{{}}}",
                fields.iter().map(field).collect::<Vec<_>>().join(", ")
            ),
            Json::Text(text) => {
                f.write_char('"')?;
                for letter in text.chars() {
                    match letter {
                        '\0'..='\x1f' | '"' | '\\' => write!(f, "\\u{:04x}", letter as u32)?,
                        _ => f.write_char(letter)?,
                    }
                }
                f.write_char('"')
            }
        }
    }
}

/// The text that is still to be read.
struct Parser<'a>(&'a str);

impl Parser<'_> {
    /// Skips white space, and then `word` if it comes next. Returns whether it did.
    fn take(&mut self, word: &str) -> bool {
        self.0 = self.0.trim_start();
        let Some(rest) = self.0.strip_prefix(word) else {
            return false;
        };
        self.0 = rest;
        true
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        self.take(word).then_some(())
    }

    fn value(&mut self) -> Option<Json> {
        if self.take("{") {
            return self.until("}", Self::field).map(Json::Object);
        }
        if self.take("[") {
            return self.until("]", Self::value).map(Json::List);
        }
        if self.0.starts_with('"') {
            return self.string().map(Json::Text);
        }
        let end = self.0.find([',', ']', '}']).unwrap_or(self.0.len());
        let (word, rest) = self.0.split_at(end);
        self.0 = rest;
        match word.trim_end() {
            "null" => Some(Json::Null),
            "true" => Some(Json::Bool(true)),
            "false" => Some(Json::Bool(false)),
            number => number.parse().ok().map(Json::Number),
        }
    }

    fn until<T>(&mut self, end: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn field(&mut self) -> Option<(String, Json)> {
        let key = self.string()?;
        self.expect(":")?;
        Some((key, self.value()?))
    }

    fn string(&mut self) -> Option<String> {
        self.expect("\"")?;
        // Collected as UTF-16, because one character may be written as two escapes.
        let mut letters = self.0.chars();
        let mut units = Vec::new();
        loop {
            let letter = match letters.next()? {
                '"' => break,
                '\\' => match letters.next()? {
                    'u' => {
                        let digits: String = letters.by_ref().take(4).collect();
                        units.push(u16::from_str_radix(&digits, 16).ok()?);
                        continue;
                    }
                    'b' => '\x08',
                    'f' => '\x0c',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    letter => letter,
                },
                letter => letter,
            };
            units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
        }
        self.0 = letters.as_str();
        Some(String::from_utf16_lossy(&units))
    }
}
