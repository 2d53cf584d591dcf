//! Evaluates a team by fighting it against guesses at the challenger's team.

use crate::chance::{Rng, Seed};
use crate::games::pets::ability::Stats;
use crate::games::pets::battle::{BattleVariant, Fighter, Lineup, TEAM_SIZE, Winner, fight};
use crate::games::pets::catalogue::Species;
use crate::games::pets::shop::RoundTerms;
use crate::games::pets::state::PetsState;

const PARTNERS: usize = 24;

/// What winning is worth, in attack and health, on top of what the survivors have.
const WIN_BONUS: f64 = 3.0;

/// The opponents to test against, each with its generator. They are the same for every team in a
/// round, so that only the teams differ.
pub struct Sparring(Vec<(Lineup, Rng)>);

impl Sparring {
    pub fn new(state: &PetsState) -> Self {
        let mut rng = Seed::from_text("sparring").nth(state.round.into()).rng();
        let partners = (0..PARTNERS).map(|nth| (guess(state, nth, &mut rng), rng.clone()));
        Self(partners.collect())
    }

    /// The mean lead in attack and health with which `team` ends its battles.
    pub fn lead(&self, team: Lineup) -> f64 {
        let lead = |(partner, dice): &(Lineup, Rng)| {
            let ending = fight(
                &[team, *partner],
                BattleVariant::default(),
                &mut dice.clone(),
            );
            // A plain sum would overvalue the attack of survivors, especially of one that is nearly
            // dead.
            let left = |pet: &Fighter| {
                2.0 * (f64::from(pet.stats.attack) * f64::from(pet.stats.health)).sqrt()
            };
            let margin = WIN_BONUS + ending.survivors.iter().map(left).sum::<f64>();
            match ending.winner {
                Winner::A => margin,
                Winner::Draw => 0.0,
                Winner::B => -margin,
            }
        };
        self.0.iter().map(lead).sum::<f64>() / PARTNERS as f64
    }
}

/// The challenger's last team after one more round of shopping. Later guesses stray further from
/// it.
fn guess(state: &PetsState, nth: usize, rng: &mut Rng) -> Lineup {
    let unlocked = Species::of_tiers(1, RoundTerms::of_round(state.round).top_tier);
    let random_species = |rng: &mut Rng| unlocked[rng.below(unlocked.len())];
    let mut team = state.challenger();
    // The coins of round 1 buy three pets.
    let largest_team = if state.round == 1 { 3 } else { TEAM_SIZE };
    let purchases = 3 + nth % 3;
    for _ in 0..purchases {
        if team.len() < largest_team {
            let species = random_species(rng);
            team.insert(
                rng.below(team.len() + 1),
                Fighter::new(species, species.card().stats),
            );
        } else if state.round > 1 {
            let place = rng.below(team.len());
            let gain = Stats::new(1, 1 + rng.below(2) as u8);
            team[place].stats = team[place].stats.plus(gain);
        }
    }
    if nth >= PARTNERS / 2 {
        let place = rng.below(team.len());
        team[place].species = random_species(rng);
    }
    if nth >= PARTNERS * 3 / 4 {
        rng.shuffle(&mut team);
    }
    team
}
