//! A match: rounds of shopping and battles, until one seat has lives left.

use serde::{Deserialize, Serialize};

use super::battle::story::{Story, tell};
use super::battle::{BattleVariant, Lineup, Winner, fight};
use super::moves::ShopMove;
use super::shop::{RoundTerms, Shop, TeamSlots, lineup};
use crate::chance::{Rng, Seed};
use crate::games::{Illegal, Outcome, Score};

pub const LIVES: i32 = 10;
pub const MOVES_PER_ROUND: u32 = 30;
pub const MAX_ROUNDS: u32 = 150;

/// Public ids start above any that a shop can reach, so that a state never shows one id for two
/// pets.
pub const PUBLIC_IDS: u32 = 1_000_000;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PetsOptions {
    pub battles: BattleVariant,
    pub max_rounds: u32,
}

impl Default for PetsOptions {
    fn default() -> Self {
        Self {
            battles: BattleVariant::default(),
            max_rounds: MAX_ROUNDS,
        }
    }
}

#[derive(Debug, Clone)]
pub struct PetsPlayer {
    pub shop: Shop,
    /// Below 0 after a defeat that cost more than was left.
    pub lives: i32,
    /// The round in which the lives ran out.
    pub out_in: Option<u32>,
    /// The team as it last went into battle, which is all that the others see.
    pub shown: TeamSlots,
    /// The other seats in a private order. The first is this round's challenger.
    pub rivals: Vec<usize>,
    /// The seats that it has defended against.
    pub met: Vec<usize>,
}

impl PetsPlayer {
    pub fn challenger(&self) -> usize {
        self.rivals[0]
    }

    /// The end of the private order. The seat knows it, because those rivals have had their turn.
    pub fn known_order(&self) -> &[usize] {
        let later = &self.rivals[1..];
        &later[later.partition_point(|rival| !self.met.contains(rival))..]
    }
}

/// A finished battle, with everything needed to replay it.
#[derive(Debug, Clone)]
pub struct Bout {
    pub round: u32,
    /// The defender and the challenger.
    pub seats: [usize; 2],
    pub lives_lost: i32,
    teams: [Lineup; 2],
    dice: Rng,
}

/// Who chose a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MoveSource {
    Player,
    /// The referee chose it after a fault. It ends the seat's shopping for the round.
    Fallback,
}

/// The last move.
#[derive(Debug, Clone)]
pub struct LastShopMove {
    pub seat: usize,
    pub sentence: String,
    pub ended_round: bool,
}

#[derive(Debug, Clone)]
pub struct PetsMatch {
    options: PetsOptions,
    pub seed: Seed,
    pub last_public_id: u32,
    pub players: Vec<PetsPlayer>,
    pub round: u32,
    /// `None` once the match is over.
    pub shopper: Option<usize>,
    pub moves_left: u32,
    pub last: Option<LastShopMove>,
    /// The battles of the last round that was finished.
    pub bouts: Vec<Bout>,
}

impl PetsMatch {
    pub fn new(options: PetsOptions, seats: usize, seed: Seed) -> Self {
        let player = |seat: usize| {
            let mut dice = seed.derive("rivals").nth(seat as u64).rng();
            let mut rivals: Vec<usize> = (0..seats).filter(|&other| other != seat).collect();
            dice.shuffle(&mut rivals);
            PetsPlayer {
                shop: Shop::new(1, dice),
                lives: LIVES,
                out_in: None,
                shown: TeamSlots::default(),
                rivals,
                met: Vec::new(),
            }
        };
        let mut pets_match = Self {
            options,
            seed,
            last_public_id: PUBLIC_IDS,
            players: (0..seats).map(player).collect(),
            round: 0,
            shopper: None,
            moves_left: 0,
            last: None,
            bouts: Vec::new(),
        };
        pets_match.start_round();
        pets_match
    }

    /// The seats that are still in, in seat order.
    pub fn living(&self) -> Vec<usize> {
        (0..self.players.len())
            .filter(|&seat| self.players[seat].out_in.is_none())
            .collect()
    }

    /// The random stream of `seat` in this round. One seat's moves never affect another's
    /// randomness.
    fn dice(&self, purpose: &str, seat: usize) -> Rng {
        self.seed
            .derive(purpose)
            .nth(self.round.into())
            .nth(seat as u64)
            .rng()
    }

    fn start_round(&mut self) {
        self.round += 1;
        let living = self.living();
        for &seat in &living {
            let dice = self.dice("shop", seat);
            let player = &mut self.players[seat];
            player.shop.start_round(self.round, dice);
            player.rivals.rotate_left(1);
            player.rivals.retain(|rival| living.contains(rival));
        }
        self.shopper = living.first().copied();
        self.moves_left = MOVES_PER_ROUND;
    }

    /// Plays a move for the seat that is shopping.
    pub fn apply(&mut self, chosen: ShopMove, source: MoveSource) -> Result<(), Illegal> {
        let seat = self
            .shopper
            .ok_or_else(|| Illegal("the match is over".into()))?;
        let shop = &mut self.players[seat].shop;
        shop.price(chosen)
            .map_err(|refusal| refusal.explain(shop))?;
        let mut sentence = shop.describe(chosen);
        shop.apply(chosen)?;
        self.moves_left -= 1;

        let is_last_move = source == MoveSource::Fallback || self.moves_left == 0;
        let cut_short = chosen != ShopMove::EndTurn && is_last_move;
        if cut_short {
            sentence += ", and may shop no more this round";
        }
        if cut_short || chosen == ShopMove::EndTurn {
            self.shopper = self.living().into_iter().find(|&next| next > seat);
            self.moves_left = MOVES_PER_ROUND;
        }
        self.last = Some(LastShopMove {
            seat,
            sentence,
            ended_round: self.shopper.is_none(),
        });
        if self.shopper.is_none() {
            self.end_round();
        }
        Ok(())
    }

    fn end_round(&mut self) {
        let living = self.living();
        for &seat in &living {
            self.show_team(seat);
        }
        self.bouts = living
            .iter()
            .map(|&defender| self.defend(defender))
            .collect();
        for bout in &self.bouts {
            let defender = &mut self.players[bout.seats[0]];
            defender.lives -= bout.lives_lost;
            defender.out_in = (defender.lives <= 0).then_some(self.round);
            if !defender.met.contains(&bout.seats[1]) {
                defender.met.push(bout.seats[1]);
            }
        }
        if self.living().len() > 1 && self.round < self.options.max_rounds {
            self.start_round();
        }
    }

    fn show_team(&mut self, seat: usize) {
        let player = &mut self.players[seat];
        player.shop.end_shopping();
        let pets = player.shop.team.iter_mut().flatten();
        for pet in pets.filter(|pet| pet.public_id.is_none()) {
            self.last_public_id += 1;
            pet.public_id = Some(self.last_public_id);
        }
        player.shown = player.shop.team;
    }

    fn defend(&self, defender: usize) -> Bout {
        let seats = [defender, self.players[defender].challenger()];
        let teams = seats.map(|seat| lineup(&self.players[seat].shown));
        let dice = self.dice("battle", defender);
        let lost = fight(&teams, self.options.battles, &mut dice.clone()).winner == Winner::B;
        let lives_lost = if lost {
            RoundTerms::of_round(self.round).lives_at_stake
        } else {
            0
        };
        Bout {
            round: self.round,
            seats,
            lives_lost,
            teams,
            dice,
        }
    }

    pub fn story(&self, bout: &Bout, names: &[String]) -> Story {
        tell(
            &bout.teams,
            self.options.battles,
            &bout.dice,
            bout.seats.map(|seat| names[seat].as_str()),
        )
    }

    /// Ranks the seats by how long they lasted, and then by their lives, which may be negative.
    pub fn standing(&self) -> Outcome {
        let merit: Vec<_> = self
            .players
            .iter()
            .map(|it| (it.out_in.unwrap_or(u32::MAX), it.lives))
            .collect();
        let scores = self
            .players
            .iter()
            .map(|player| Score(player.lives.max(0).into()));
        Outcome::ranked(&merit, scores.collect())
    }

    /// A copy in which everything hidden from the shopper is different: the future randomness, and
    /// the other seats' teams, shops and challengers.
    pub fn with_other_secrets(&self, rng: &mut Rng) -> Self {
        let mut other = Self {
            seed: self.seed.nth(rng.next_u64()),
            ..self.clone()
        };
        for (seat, player) in other.players.iter_mut().enumerate() {
            if Some(seat) == self.shopper {
                let unknown = 1..player.rivals.len() - player.known_order().len();
                rng.shuffle(&mut player.rivals[unknown]);
                continue;
            }
            rng.shuffle(&mut player.rivals);
            player
                .shop
                .start_round(self.round, self.seed.nth(rng.next_u64()).rng());
            let chosen = player.shop.random_move(rng);
            if let Some(last_move) = other
                .last
                .as_mut()
                .filter(|last_move| last_move.seat == seat)
            {
                last_move.sentence = player.shop.describe(chosen);
            }
            player.shop.apply(chosen).ok();
        }
        other
            .bouts
            .retain(|bout| Some(bout.seats[0]) == self.shopper);
        other
    }
}
