//! Choosing among a shortlist of programs. If there is any doubt, each is tried, and the one that
//! makes a valid move plays.

use super::shortlist::{BotCandidate, Shortlist};
use super::unbuildable;
use crate::bot::frozen::Bot;
use crate::bot::toolchain::recipe::Recipe;
use crate::error::{Error, ErrorKind, Rejection, Result};
use crate::text;

/// The most candidates to try for one submission, since each may need a build.
const MAX_TRIED: usize = 12;

/// Gives a bot its first turn of a match, in the sandbox.
pub trait FirstTurn: Sync {
    /// The fault in that turn, or `None` if the bot made a valid move.
    fn fault_of(&self, bot: &Bot) -> Result<Option<String>>;
}

pub struct BotChooser<'a> {
    pub build: &'a dyn Fn(&Recipe) -> Result<Bot>,
    /// `None` if there is no game to try a program in.
    pub first_turn: Option<&'a dyn FirstTurn>,
}

/// Why a candidate made no valid move.
enum TrialFailure {
    Faulted(Box<Bot>, String),
    Unbuilt(Error),
}

impl BotChooser<'_> {
    pub fn choose(&self, shortlist: &Shortlist) -> Result<Bot> {
        let is_in_doubt = shortlist.candidates().count() > 1 || shortlist.unbuildable.is_some();
        let chosen = match shortlist.candidates().next() {
            Some(only) if !is_in_doubt => self.build(only),
            _ => self.choose_by_trial(shortlist),
        };
        match chosen {
            Err(error) if error.kind() == ErrorKind::Input => {
                self.leftover_that_moves(shortlist)?.ok_or(error)
            }
            chosen => chosen,
        }
    }

    fn choose_by_trial(&self, shortlist: &Shortlist) -> Result<Bot> {
        let mut failures: Vec<(&BotCandidate, TrialFailure)> = Vec::new();
        for group in &shortlist.groups {
            let mut moved: Vec<(&BotCandidate, Bot)> = Vec::new();
            for candidate in group.iter().take(MAX_TRIED - failures.len()) {
                match self.try_out(candidate)? {
                    Ok(bot) => moved.push((candidate, bot)),
                    Err(failure) => failures.push((candidate, failure)),
                }
            }
            if moved.len() > 1 {
                let names = text::list(moved.iter().map(|(candidate, _)| &candidate.name), 8);
                return Err(ambiguous(format!("each of {names} makes a valid move")));
            }
            if let Some((_, bot)) = moved.pop() {
                return Ok(bot.chosen_by_trial());
            }
        }
        if let Some(language) = shortlist.unbuildable {
            return Err(unbuildable::refusal(language));
        }
        // Treat the likeliest program as if it were the only one: it plays despite its fault, or is
        // refused with its own error.
        let likeliest = shortlist.groups.first().map_or(0, Vec::len);
        failures.truncate(likeliest);
        if likeliest == 1 {
            return match failures.remove(0).1 {
                TrialFailure::Faulted(bot, _) => Ok(*bot),
                TrialFailure::Unbuilt(error) => Err(error),
            };
        }
        let reasons = failures
            .iter()
            .map(|(candidate, failure)| format!("\n    {}: {}", candidate.name, failure.summary()));
        Err(ambiguous(format!(
            "none of these makes a valid move:{}",
            reasons.collect::<String>()
        )))
    }

    fn leftover_that_moves(&self, shortlist: &Shortlist) -> Result<Option<Bot>> {
        for candidate in shortlist.leftovers.iter().take(MAX_TRIED) {
            if let Ok(bot) = self.try_out(candidate)? {
                return Ok(Some(bot.chosen_by_trial()));
            }
        }
        Ok(None)
    }

    /// The candidate's bot, if that makes a valid move.
    fn try_out(&self, candidate: &BotCandidate) -> Result<Result<Bot, TrialFailure>> {
        let bot = match self.build(candidate) {
            Err(error) if error.kind() == ErrorKind::Input => {
                return Ok(Err(TrialFailure::Unbuilt(error)));
            }
            bot => bot?,
        };
        let fault = match self.first_turn {
            Some(first_turn) => first_turn.fault_of(&bot)?,
            None => Some("there is no game to test it in".into()),
        };
        Ok(match fault {
            None => Ok(bot),
            Some(fault) => Err(TrialFailure::Faulted(Box::new(bot), fault)),
        })
    }

    fn build(&self, candidate: &BotCandidate) -> Result<Bot> {
        first_that_builds(&candidate.recipes, self.build)
    }
}

impl TrialFailure {
    fn summary(&self) -> String {
        let reason = match self {
            Self::Faulted(_, fault) => fault,
            Self::Unbuilt(error) => error.cause(),
        };
        text::clip(&Vec::from_iter(reason.split_whitespace()).join(" "), 200)
    }
}

fn ambiguous(why: String) -> Error {
    Error::input(format!("its entry point is ambiguous: {why}"))
        .rejecting(Rejection::AmbiguousEntryPoint)
        .remedy("name the right one as `entry` in a bot.toml or a [[bot]] table")
}

/// The bot from the first of `attempts` that builds. If none does, returns the first one's error.
pub fn first_that_builds<T>(
    attempts: impl IntoIterator<Item = T>,
    build: impl Fn(T) -> Result<Bot>,
) -> Result<Bot> {
    let mut reason = None;
    for attempt in attempts {
        match build(attempt) {
            Err(error) if error.kind() == ErrorKind::Input => reason = reason.or(Some(error)),
            built => return built,
        }
    }
    Err(reason
        .unwrap_or_else(|| Error::input("no program was found").rejecting(Rejection::NoProgram)))
}
