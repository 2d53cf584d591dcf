//! Finds out which parameters a bot reads, by playing it against itself while its kit reports them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use regex::bytes::Regex;

use super::{NamedBot, Practice};
use crate::bot::{BOT_TOML, Bot, Files, Language};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::text;

/// With this variable set, a kit's `param` prints each name and value after [`REPORT_PREFIX`].
const REPORT_VARIABLE: &str = "BOTBOUT_TELL_PARAMS";
const REPORT_PREFIX: &str = "botbout param ";
/// A search for a misspelt parameter starts no further turn after this long.
const LONGEST_SEARCH: Duration = Duration::from_secs(3);

/// The parameters that a bot has read through its kit, by name.
pub type ParamsRead = BTreeMap<String, ParamValue>;

#[derive(Clone, Copy)]
pub struct ParamValue {
    pub value: f64,
    /// Whether it is known not to be an integer.
    pub is_fractional: bool,
}

impl Practice {
    /// Plays `bot` against itself, until the match ends or what it has read `is_enough`.
    pub fn params_read(
        &self,
        bot: &NamedBot,
        seats: usize,
        seed: Seed,
        is_enough: impl Fn(&ParamsRead) -> bool,
    ) -> Result<ParamsRead> {
        let reporting = NamedBot::new(
            &bot.name,
            bot.bot.with_env(vec![(REPORT_VARIABLE.into(), "1".into())]),
        );
        let mut read = ParamsRead::new();
        let mut has_stopped = false;
        let played = self.play(seed, &vec![&reporting; seats], |event| {
            if let Some(launch) = event.launch {
                let stderr = String::from_utf8_lossy(&launch.stderr);
                read.extend(stderr.lines().filter_map(|it| parse_report(it, &bot.bot)));
            }
            has_stopped = is_enough(&read);
            if has_stopped {
                return Err(Error::input("the parameters are known"));
            }
            Ok(())
        });
        self.pool.forget(&reporting.bot);
        if !has_stopped {
            played?;
        }
        Ok(read)
    }

    /// A warning for each argument `NAME=VALUE` that has no effect on `bot`.
    ///
    /// A bot may read a parameter only in rare positions, or without its kit. So a name that its
    /// files ask for counts as read, and it plays only if there is another one.
    pub fn unread_params(&self, bot: &NamedBot) -> Result<Vec<Error>> {
        let mut unread = bot.bot.given_params();
        if unread.is_empty() {
            return Ok(Vec::new());
        }
        let mut files = bot.bot.files()?.under("src");
        // Its `args` set parameters, but read none.
        files.remove(BOT_TOML);
        unread.retain(|name| !asks_for(&files, name));
        if unread.is_empty() {
            return Ok(Vec::new());
        }

        let started = Instant::now();
        let is_enough = |read: &ParamsRead| {
            unread.iter().all(|name| read.contains_key(*name)) || started.elapsed() > LONGEST_SEARCH
        };
        let read = self.params_read(bot, self.usual_seats, Seed::from_text("params"), is_enough)?;
        // The text in a jar is compressed, so without a kit nothing is known about it.
        if read.is_empty() && bot.bot.manifest.entry.ends_with(".jar") {
            return Ok(Vec::new());
        }
        unread.retain(|name| !read.contains_key(*name));

        let mut known = params_in_source(&files);
        known.extend(read.into_keys());
        let warning = |name: &str| {
            let cause = format!("{} never read the parameter {name}", bot.name);
            Error::input(cause).remedy(unread_remedy(name, &known))
        };
        Ok(unread.into_iter().map(warning).collect())
    }
}

/// What to do about a parameter that a bot did not read. It has read the `known` ones.
pub fn unread_remedy(name: &str, known: &BTreeSet<String>) -> String {
    if known.is_empty() {
        format!(
            "read it with the kit's param(\"{name}\", DEFAULT), \
             or from the variable BOTBOUT_PARAM_{name}"
        )
    } else {
        text::suggest(name, known)
    }
}

/// The name and the value in a line that a kit's `param` printed.
fn parse_report(line: &str, bot: &Bot) -> Option<(String, ParamValue)> {
    let (_, report) = line.split_once(REPORT_PREFIX)?;
    let (name, printed) = report.split_once('=')?;
    let value: f64 = printed.trim().parse().ok()?;
    // Only Python's kit tells 1.0 from 1. A value from an argument is always a float there.
    let is_python_float = bot.manifest.language == Language::Python
        && printed.contains('.')
        && !bot.given_params().contains(&name);
    let is_fractional = is_python_float || value.fract() != 0.0;
    let read = ParamValue {
        value,
        is_fractional,
    };
    value.is_finite().then(|| (name.to_owned(), read))
}

/// Whether the name occurs as a string, an environment variable or a shell pattern, or anywhere in
/// an executable.
fn asks_for(files: &Files, name: &str) -> bool {
    let in_text = format!(r#"(?-u)["']{name}["'=]|BOTBOUT_PARAM_{name}\b|\b{name}=\*"#);
    let in_text = Regex::new(&in_text).expect("a name has no special characters");
    let anywhere = Regex::new(name).expect("a name has no special characters");
    files.iter().any(|(_, bytes)| {
        in_text.is_match(bytes) || (bytes.starts_with(b"\x7fELF") && anywhere.is_match(bytes))
    })
}

/// The parameters that the files plainly read, whether or not a match gets that far.
fn params_in_source(files: &Files) -> BTreeSet<String> {
    let reads = Regex::new(r#"(?-u)(?:param\(["']|BOTBOUT_PARAM_)(\w+)"#).expect("it is valid");
    let captures = files
        .iter()
        .flat_map(|(_, bytes)| reads.captures_iter(bytes));
    captures
        .map(|found| String::from_utf8_lossy(&found[1]).into())
        .collect()
}
