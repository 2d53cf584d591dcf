//! Builds a match from one seat's state. Each rival continues from the team that it last showed.

use serde_json::Value;

use super::PetsRules;
use super::ability::Stats;
use super::moves::ShopMove;
use super::rules::{LIVES, MOVES_PER_ROUND, MoveSource, PUBLIC_IDS, PetsMatch};
use super::shop::Shop;
use super::starters::greedy;
use super::state::{PetsMemory, PetsState, capped};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::simulation::{NO_SIMULATOR_KEY, invalid_state, read_state};
use crate::games::{Game, Simulation, Simulator};

const GAME: &str = "pets";

impl Simulator for PetsRules {
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(self.guess(&read_state(state, GAME)?, seed)?))
    }

    fn begin(&self, seats: usize, seed: Seed) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(PetsMatch::new(self.options, seats, seed)))
    }
}

impl PetsRules {
    fn guess(&self, state: &PetsState, seed: Seed) -> Result<PetsMatch> {
        let known = state
            .simulator
            .as_ref()
            .ok_or_else(|| invalid_state(GAME, NO_SIMULATOR_KEY))?;
        let seat = known.seat;
        let seats = known.out_in.len();
        let rng = &mut seed.derive("hidden").rng();
        let rivals = Vec::from_iter(
            (0..seats).filter(|&other| other != seat && known.out_in[other].is_none()),
        );
        let is_possible = self.seats().contains(&seats)
            && known.out_in.get(seat) == Some(&None)
            && rivals.len() == state.other_players_info.len()
            && state.next_opponent_index < rivals.len()
            && (1..=self.options.max_rounds).contains(&state.round)
            && (1..=MOVES_PER_ROUND).contains(&state.remaining_moves);
        if !is_possible {
            return Err(invalid_state(
                GAME,
                "its seats, round or moves are impossible",
            ));
        }

        let mut loaded = PetsMatch::new(self.options, seats, seed);
        loaded.round = state.round;
        loaded.shopper = Some(seat);
        loaded.moves_left = state.remaining_moves;
        for (other, player) in loaded.players.iter_mut().enumerate() {
            player.out_in = known.out_in[other];
            player.rivals.retain(|&rival| known.out_in[rival].is_none());
            player.lives = known.negative_lives.get(&other).copied().unwrap_or(0);
        }
        for (&rival, other) in rivals.iter().zip(&state.other_players_info) {
            let player = &mut loaded.players[rival];
            player.lives = other.health.clamp(1, LIVES);
            player.shown = other.team(rng);
            player.shop.team = player.shown;
            player.shop.start_round(state.round, rng.split());
            if rival < seat {
                shop_greedily(&mut player.shop);
            }
        }

        let own = &mut loaded.players[seat];
        own.lives = state.player_info.health.clamp(1, LIVES);
        own.shop = own_shop(state, known, rng.split());
        // This round's challenger comes first, then the unknown ones, then those that return.
        own.rivals.sort_by_key(|rival| {
            let is_challenger = *rival == rivals[state.next_opponent_index];
            let returns_at = known.returning.iter().position(|other| other == rival);
            (!is_challenger, returns_at)
        });
        own.met.clone_from(&known.returning);
        // Start above any id that a rival has shown so far.
        loaded.last_public_id = 2 * PUBLIC_IDS;
        Ok(loaded)
    }
}

fn own_shop(state: &PetsState, known: &PetsMemory, dice: Rng) -> Shop {
    let mut shop = state.shop(dice);
    shop.stocked = capped(known.stocked.0, known.stocked.1);
    shop.last_id = known.last_id.min(PUBLIC_IDS);
    for (pet, lasting) in shop.team.iter_mut().zip(known.lasting) {
        if let (Some(pet), Some((attack, health))) = (pet, lasting) {
            let shown = std::mem::replace(&mut pet.own.stats, capped(attack, health));
            pet.temporary = Stats::new(
                shown.attack.saturating_sub(attack),
                shown.health.saturating_sub(health),
            );
        }
    }
    shop
}

/// Guesses what a rival did who shopped earlier in the round.
fn shop_greedily(shop: &mut Shop) {
    for _ in 0..MOVES_PER_ROUND {
        let chosen = greedy(shop);
        if chosen == ShopMove::EndTurn || shop.apply(chosen).is_err() {
            return;
        }
    }
}

impl Simulation for PetsMatch {
    fn copy(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        let moves = self.players[self.due_seat()?].shop.legal_moves();
        Ok(Some(moves.into_iter().map(ShopMove::to_json).collect()))
    }

    fn reseed(&mut self, rng: &mut Rng) {
        self.seed = rng.seed();
        for player in &mut self.players {
            player.shop.dice = rng.split();
        }
    }

    /// Unlike a fallback, it does not end the seat's round.
    fn play_random(&mut self, rng: &mut Rng) -> Result<()> {
        let chosen = self.players[self.due_seat()?].shop.random_move(rng);
        self.apply(chosen, MoveSource::Player)
            .map_err(|illegal| Error::input(illegal.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::pets::rules::PetsOptions;
    use crate::games::rulebook::bundled_phase;

    const SEATS: usize = 5;

    /// Calls `visit` with the real match and a guess at it, on each seat's first move of a round.
    fn visit_guesses(mut visit: impl FnMut(usize, &PetsMatch, &PetsMatch)) {
        let rules = PetsRules {
            options: PetsOptions::default(),
            phases: [bundled_phase!("pets", "shop").unwrap()],
        };
        for n in 0..6 {
            let seed = Seed::from_text("guesses").nth(n);
            let rng = &mut seed.derive("guess").rng();
            let mut real = PetsMatch::new(rules.options, SEATS, seed);
            while let Some(seat) = real.shopper {
                if real.moves_left == MOVES_PER_ROUND {
                    let guess = rules.guess(&PetsState::of(&real, seat), rng.seed());
                    visit(seat, &real, &guess.unwrap());
                }
                let chosen = greedy(&real.players[seat].shop);
                real.apply(chosen, MoveSource::Player).unwrap();
            }
        }
    }

    #[test]
    fn challengers_return_in_the_order_that_the_seat_has_seen() {
        let mut seen = vec![Vec::new(); SEATS];
        visit_guesses(|seat, real, guess| {
            if real.round == 1 {
                seen[seat].clear();
            }
            seen[seat].push(real.players[seat].challenger());
            let known_part = |pets_match: &PetsMatch| {
                let order = pets_match.players[seat].rivals.iter();
                Vec::from_iter(order.map(|rival| seen[seat].contains(rival).then_some(*rival)))
            };
            assert_eq!(known_part(guess), known_part(real));
        });
    }

    #[test]
    fn a_guess_ranks_the_seats_as_they_stand() {
        visit_guesses(|_, real, guess| assert_eq!(guess.standing(), real.standing()));
    }

    #[test]
    fn a_rival_pet_without_the_stats_of_a_merge_has_had_none() {
        let mut unmerged = 0;
        visit_guesses(|_, _, guess| {
            let pets = guess.players.iter().flat_map(|player| player.shown);
            for pet in pets.flatten().map(|pet| pet.own) {
                if pet.stats.attack == pet.species.card().stats.attack {
                    assert_eq!(pet.sub_level.0, 0, "{pet:?}");
                    unmerged += 1;
                }
            }
        });
        assert!(unmerged > 100);
    }
}
