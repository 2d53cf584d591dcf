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
        let state: PetsState = read_state(state, GAME)?;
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
        for (player, &out_in) in loaded.players.iter_mut().zip(&known.out_in) {
            player.lives = 0;
            player.out_in = out_in;
            player.rivals.retain(|&rival| known.out_in[rival].is_none());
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
        own.shop = own_shop(&state, known, rng.split());
        own.rivals
            .sort_by_key(|&rival| rival != rivals[state.next_opponent_index]);
        // Start above any id that a rival has shown so far.
        loaded.last_public_id = 2 * PUBLIC_IDS;
        Ok(Box::new(loaded))
    }

    fn begin(&self, seats: usize, seed: Seed) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(PetsMatch::new(self.options, seats, seed)))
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
