//! What a viewer may see of a match, for the terminal and the replay viewer alike.

use super::battle::Winner;
use super::rules::{Bout, MOVES_PER_ROUND, PetsMatch};
use super::shop::TeamSlots;
use crate::games::Seat;
use crate::text;

pub struct PetsView<'a> {
    pub pets_match: &'a PetsMatch,
    /// `None` for a spectator, who sees everything.
    pub viewer: Option<Seat>,
    pub names: &'a [String],
}

impl PetsView<'_> {
    pub fn knows(&self, seat: usize) -> bool {
        self.viewer.is_none_or(|viewer| viewer.0 == seat)
    }

    pub fn team(&self, seat: usize) -> &TeamSlots {
        let player = &self.pets_match.players[seat];
        if self.knows(seat) {
            &player.shop.team
        } else {
            &player.shown
        }
    }

    /// The seat whose shop is shown: the viewer's own, or for a spectator the one that is in use.
    pub fn shop_seat(&self) -> Option<usize> {
        let shopper = self.pets_match.shopper?;
        let mover = self
            .pets_match
            .last
            .as_ref()
            .filter(|last_move| !last_move.ended_round)
            .map(|last_move| last_move.seat);
        let seat = self
            .viewer
            .map_or(mover.unwrap_or(shopper), |viewer| viewer.0);
        let player = self.pets_match.players.get(seat)?;
        player.out_in.is_none().then_some(seat)
    }

    pub fn moves_left(&self, seat: usize) -> u32 {
        match self.pets_match.shopper {
            Some(shopper) if shopper == seat => self.pets_match.moves_left,
            Some(shopper) if shopper < seat => MOVES_PER_ROUND,
            _ => 0,
        }
    }

    pub fn round_just_ended(&self) -> bool {
        self.pets_match
            .last
            .as_ref()
            .is_some_and(|last_move| last_move.ended_round)
    }

    /// The last round's battles in which the viewer defended.
    pub fn bouts(&self) -> impl Iterator<Item = &Bout> {
        self.pets_match
            .bouts
            .iter()
            .filter(|bout| self.knows(bout.seats[0]))
    }

    /// The last move in a sentence, if there was one.
    pub fn last_move(&self) -> Option<String> {
        let last_move = self.pets_match.last.as_ref()?;
        let is_shopping = self.pets_match.shopper == Some(last_move.seat) && !last_move.ended_round;
        let sentence = if self.knows(last_move.seat) {
            &last_move.sentence
        } else if is_shopping {
            "is shopping"
        } else {
            "has finished shopping"
        };
        Some(format!("{} {sentence}", self.names[last_move.seat]))
    }

    pub fn verdict(&self, bout: &Bout, winner: Winner) -> String {
        let name = &self.names[bout.seats[0]];
        let out = if self.pets_match.players[bout.seats[0]].out_in.is_some() {
            ", and is out"
        } else {
            ""
        };
        match winner {
            Winner::A => format!("{name} wins"),
            Winner::Draw => format!("{name} draws"),
            Winner::B => format!("{name} loses {}{out}", lives(bout.lives_lost)),
        }
    }

    /// The round that is being played, or how the match ended.
    pub fn heading(&self) -> String {
        let round = self.pets_match.round;
        if self.pets_match.shopper.is_some() {
            return format!("Round {round}");
        }
        let places = self.pets_match.standing().places;
        let first: Vec<&String> = self
            .names
            .iter()
            .zip(places)
            .filter(|&(_, place)| place == 1)
            .map(|(name, _)| name)
            .collect();
        let verb = if first.len() == 1 {
            "wins"
        } else {
            "share first place"
        };
        format!(
            "{} {verb} after {}",
            text::list(first, 5),
            text::count(round as usize, "round")
        )
    }
}

pub fn lives(count: i32) -> String {
    if count == 1 {
        "1 life".into()
    } else {
        format!("{count} lives")
    }
}
