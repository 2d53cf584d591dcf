//! Measuring a team by fighting it against guesses at the challenger's.

use crate::chance::{Rng, Seed};
use crate::games::pets::ability::Stats;
use crate::games::pets::battle::{BattleVariant, Fighter, Lineup, TEAM_SIZE, Winner, fight};
use crate::games::pets::catalogue::Species;
use crate::games::pets::shop::Terms;
use crate::games::pets::state::State;

const PARTNERS: usize = 24;

/// What winning is worth, in attack and health, on top of what the survivors have.
const WIN_BONUS: f64 = 3.0;

/// The same partners and dice for every team in a round, so that only the teams differ.
pub struct Sparring(Vec<(Lineup, Rng)>);

impl Sparring {
    pub fn new(state: &State) -> Self {
        let mut rng = Seed::from_text("sparring").nth(state.round.into()).rng();
        Self(
            (0..PARTNERS)
                .map(|nth| (guess(state, nth, &mut rng), rng.clone()))
                .collect(),
        )
    }

    /// The mean lead in attack and health with which `team` ends its battles.
    pub fn lead(&self, team: Lineup) -> f64 {
        let lead = |(partner, dice): &(Lineup, Rng)| {
            let ending = fight(
                &[team, *partner],
                BattleVariant::default(),
                &mut dice.clone(),
            );
            // Attack that outlives a battle overstates the lead, most of all on a pet that is nearly dead.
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

/// The challenger's last team after one more round of shopping. Later guesses stray further from it.
fn guess(state: &State, nth: usize, rng: &mut Rng) -> Lineup {
    let unlocked = Species::of_tiers(1, Terms::of_round(state.round).top_tier);
    let stranger = |rng: &mut Rng| unlocked[rng.below(unlocked.len())];
    let mut team = state.challenger();
    for _ in 0..3 + nth % 3 {
        if team.len() < if state.round == 1 { 3 } else { TEAM_SIZE } {
            let species = stranger(rng);
            team.insert(
                rng.below(team.len() + 1),
                Fighter::new(species, species.card().stats),
            );
        } else if state.round > 1 {
            let place = rng.below(team.len());
            team[place].stats = team[place]
                .stats
                .plus(Stats::new(1, 1 + rng.below(2) as u8));
        }
    }
    if nth >= PARTNERS / 2 {
        let place = rng.below(team.len());
        team[place].species = stranger(rng);
    }
    if nth >= PARTNERS * 3 / 4 {
        rng.shuffle(&mut team);
    }
    team
}
