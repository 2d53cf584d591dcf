//! The rules of every game, behind three traits, and the registry that finds them by name.
//!
//! A [`Rulebook`] turns what the user typed into a [`Setup`], and a `Setup` into a [`Game`]. A `Game` starts
//! [`Match`]es. Only [`Rulebook::setup`] may read files; the rest is pure, and draws chance from its seed alone.

pub(crate) mod battleship;
mod extended;
mod game;
mod guard;
mod invariants;
pub(crate) mod pets;
mod phase;
mod rulebook;
mod simulation;
pub(crate) mod tactics;
pub(crate) mod vgdl;

pub(crate) use extended::Extended;
pub use game::{Due, Game, Illegal, Match, Outcome, Puzzle, Scene, Score, Seat};
pub(crate) use game::{MOST_SEATS, duel, place_points};
pub(crate) use guard::ask_rules;
pub(crate) use invariants::MAX_TURNS;
pub use invariants::check_invariants;
pub use phase::Phase;
pub use rulebook::{
    KitFile, KitLanguage, Options, Registry, Rulebook, Setup, Starter, read_options,
};
pub use simulation::{Simulation, Simulator};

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
