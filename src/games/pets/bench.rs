//! What `benches/pets.rs` measures.

use super::battle::{BattleVariant, Fighter, Lineup, TEAM_SIZE, Winner, fight};
use super::catalogue::Species;
use super::round_one::{PetPool, RoundOne};
use crate::chance::Seed;
use crate::error::Result;
pub use crate::stats::field::analyze;

/// Fights `count` battles between random pairs of 1,000 teams of five tier 1 pets, and returns how
/// many the defender won.
pub fn battles(count: usize) -> usize {
    let mut rng = Seed::from_text("battles").rng();
    let choices = Species::of_tiers(1, 1);
    let mut pet = || {
        rng.pick(choices)
            .map(|&species| Fighter::new(species, species.card().stats))
    };
    let field: Vec<Lineup> = (0..1000)
        .map(|_| std::iter::from_fn(&mut pet).take(TEAM_SIZE).collect())
        .collect();
    let won = |_: &usize| {
        let teams = [field[rng.below(field.len())], field[rng.below(field.len())]];
        fight(&teams, BattleVariant::default(), &mut rng).winner == Winner::A
    };
    (0..count).filter(won).count()
}

/// Solves the paper's game from its rules, and returns the number of undominated teams.
pub fn solve() -> Result<usize> {
    Ok(RoundOne::new(&PetPool::load(None)?)?
        .solve()?
        .undominated
        .len())
}
