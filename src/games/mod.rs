//! The rules of every game, behind three traits, and the registry that finds them by name.
//!
//! A [`Rulebook`] turns what the user typed into a [`Setup`], and a `Setup` into a [`Game`]. A
//! `Game` starts [`Match`]es. Only [`Rulebook::setup`] may read files. Everything else is pure, and
//! takes all its randomness from a seed.

pub(crate) mod battleship;
mod game;
mod guard;
mod invariants;
mod leaks;
pub(crate) mod pets;
mod phase;
mod rulebook;
mod simulation;
pub(crate) mod tactics;
pub(crate) mod vgdl;

pub(crate) use game::Better;
pub use game::{Due, Game, Illegal, Match, Outcome, Puzzle, Scene, Score, Seat};
pub(crate) use game::{MAX_SEATS, MoveReport, Protocol, duel, place_points};
pub(crate) use guard::ask_rules;
pub use invariants::check_invariants;
pub(crate) use invariants::{MAX_TURNS, check_match};
pub use phase::Phase;
pub use rulebook::{
    KitFile, KitLanguage, Options, Registry, Rulebook, Setup, Starter, read_options,
};
pub use simulation::{PlayoutTotals, Simulation, Simulator};

impl Registry {
    /// The games that come with Botbout.
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        registry.add(battleship::Battleship);
        registry.add(pets::Pets);
        registry.add(tactics::Tactics);
        registry.add(vgdl::Vgdl);
        registry
    }
}
