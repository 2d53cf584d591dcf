//! A match in play: the rules' position, plus the seeds, clocks and forfeits that the referee adds.
//!
//! Playing and replaying both use this type, so they cannot disagree.

use std::cmp::Reverse;
use std::collections::VecDeque;

use serde_json::Value;

use super::{FaultKind, Leg, MoveSpace, StoredMove};
use crate::chance::Seed;
use crate::clocks::{Clocks, RestartRule};
use crate::error::{Error, Result};
use crate::games::{Due, Game, Illegal, MAX_SEATS, MAX_TURNS, Match, MoveReport, Outcome, Seat};
use crate::limits::{LaunchPer, Limits};
use crate::text;
use crate::units::Time;

pub struct MatchInPlay {
    position: Box<dyn Match>,
    fallback_seeds: Seed,
    bot_seeds: Seed,
    /// The number of turns played.
    turns: usize,
    /// The number of ticks that have ended. Each turn is a tick, unless seats move simultaneously.
    ticks: usize,
    clocks: Clocks,
    /// The number of faults of each seat.
    faults: Vec<usize>,
    max_faults: usize,
    /// Whether the match goes on however many seats forfeit.
    plays_on: bool,
    move_space: Vec<MoveSpace>,
    /// The seats that have forfeited, in that order.
    forfeits: Vec<Seat>,
    handovers: VecDeque<Handover>,
}

/// The point at which other players take over a match, as with `play --from`.
struct Handover {
    after_turn: usize,
    launches: Vec<LaunchPer>,
    move_time: Time,
}

impl MatchInPlay {
    pub fn require_seats(game: &dyn Game, seats: usize) -> Result<()> {
        if !game.seats().contains(&seats) {
            let (fewest, most) = game.seats().into_inner();
            let wanted = if fewest == most {
                text::count(most, "bot")
            } else {
                format!("{fewest} to {most} bots")
            };
            let cause = format!("this game seats {wanted}, not {seats}");
            return Err(Error::input(cause).remedy(format!("name {wanted}")));
        }
        if seats > MAX_SEATS {
            return Err(Error::input(format!(
                "a match has at most {MAX_SEATS} seats, and this one would have {seats}"
            ))
            .remedy("name fewer bots, or have the game allow a smaller table"));
        }
        Ok(())
    }

    /// Starts a match whose seats are all launched as `limits` say.
    pub fn start(game: &dyn Game, seats: usize, seed: Seed, limits: &Limits) -> Result<Self> {
        Self::require_seats(game, seats)?;
        let launches = vec![limits.launch.unwrap_or_default(); seats];
        Self::start_among(game, &launches, seed, limits)
    }

    /// Starts a match with one seat for each of `launches`.
    pub fn start_among(
        game: &dyn Game,
        launches: &[LaunchPer],
        seed: Seed,
        limits: &Limits,
    ) -> Result<Self> {
        Self::require_seats(game, launches.len())?;
        let position = game.start(launches.len(), Self::rules_seed(seed))?;
        Ok(Self::from(position, launches, seed, limits))
    }

    /// Starts a match whose `earlier` turns were played by other players.
    pub fn start_after(
        game: &dyn Game,
        earlier: &[Leg],
        launches: &[LaunchPer],
        seed: Seed,
        limits: &Limits,
    ) -> Result<Self> {
        let Some(first) = earlier.first() else {
            return Self::start_among(game, launches, seed, limits);
        };
        if earlier
            .iter()
            .any(|leg| leg.launches.len() != launches.len())
        {
            let seats = text::count(first.launches.len(), "seat");
            return Err(Error::input(format!(
                "the match being continued has {seats}, not {}",
                launches.len()
            ))
            .remedy("name one bot for each seat"));
        }

        let first_limits = Limits {
            move_time: first.move_time,
            ..limits.clone()
        };
        let mut in_play = Self::start_among(game, &first.launches, seed, &first_limits)?;
        for (index, leg) in earlier.iter().enumerate() {
            let next = earlier.get(index + 1);
            in_play.handovers.push_back(Handover {
                after_turn: leg.until,
                launches: next.map_or(launches, |next| &next.launches).to_vec(),
                move_time: next.map_or(limits.move_time, |next| next.move_time),
            });
        }
        Ok(in_play)
    }

    /// The seed that the rules get in a match with this seed.
    pub fn rules_seed(seed: Seed) -> Seed {
        seed.derive("rules")
    }

    /// Continues a match from any `position`.
    pub fn from(
        position: Box<dyn Match>,
        launches: &[LaunchPer],
        seed: Seed,
        limits: &Limits,
    ) -> Self {
        let seats = launches.len();
        let mut in_play = Self {
            position,
            fallback_seeds: seed.derive("fallback"),
            bot_seeds: seed.derive("bot"),
            turns: 0,
            ticks: 0,
            clocks: Clocks::new(limits, launches.iter().copied()),
            faults: vec![0; seats],
            max_faults: limits.max_faults.unwrap_or(usize::MAX),
            plays_on: limits.play_on,
            move_space: vec![MoveSpace::for_one_of(seats); seats],
            forfeits: Vec::new(),
            handovers: VecDeque::new(),
        };
        in_play.begin_turn();
        in_play
    }

    pub fn position(&self) -> &dyn Match {
        self.position.as_ref()
    }

    /// The number of the turn that is due, from 1.
    pub fn number(&self) -> usize {
        self.turns + 1
    }

    pub fn clocks(&self) -> &Clocks {
        &self.clocks
    }

    /// To be called before the first turn.
    pub fn set_restart_rule(&mut self, rule: RestartRule) {
        self.clocks.set_restart_rule(rule);
    }

    /// The number of the tick that is due or under way, from 1.
    pub fn tick(&self) -> usize {
        self.ticks + 1
    }

    /// Whether the last turn was part of a tick that has more turns to come.
    pub fn is_mid_tick(&self) -> bool {
        !self.is_abandoned() && self.position.is_mid_tick()
    }

    fn seats(&self) -> usize {
        self.faults.len()
    }

    /// Whether forfeits have left nobody to play against.
    fn is_abandoned(&self) -> bool {
        !self.plays_on && !self.forfeits.is_empty() && self.forfeits.len() + 1 >= self.seats()
    }

    /// The next turn, unless the match is over or abandoned.
    pub fn due(&self) -> Result<Option<Due>> {
        if self.is_abandoned() {
            return Ok(None);
        }
        let due = self.position.due()?;
        if due.is_some() && self.turns >= MAX_TURNS {
            let cause = format!("the match has not ended after {MAX_TURNS} turns");
            return Err(Error::input(cause).remedy("give the game's rules a limit on turns"));
        }
        Ok(due)
    }

    pub fn has_forfeited(&self, seat: Seat) -> bool {
        self.forfeits.contains(&seat)
    }

    /// The `BOTBOUT_SEED` of the due turn. It has 31 bits, so that it fits an int in any language.
    pub fn bot_seed(&self) -> u32 {
        let mut rng = self.bot_seeds.nth(self.number() as u64).rng();
        (rng.next_u64() >> 33) as u32
    }

    /// What is left of the seat's share of the record.
    pub fn move_space(&self, seat: Seat) -> MoveSpace {
        self.move_space[seat.0]
    }

    /// Plays the move that `seat` chose in `ms`, and returns it as a record holds it.
    pub fn play(
        &mut self,
        seat: Seat,
        chosen: &Value,
        ms: f64,
    ) -> Result<Result<StoredMove, Illegal>> {
        let played = StoredMove::of(chosen);
        let verdict = self.play_stored(seat, chosen, &played, ms)?;
        Ok(verdict.map(|()| played))
    }

    /// Plays a move that is available both parsed and as text.
    pub(super) fn play_stored(
        &mut self,
        seat: Seat,
        chosen: &Value,
        stored: &StoredMove,
        ms: f64,
    ) -> Result<Result<(), Illegal>> {
        let clocks = self.announce_move(seat, None, ms);
        let verdict = self.position.play(chosen)?;
        if verdict.is_ok() {
            self.move_space[seat.0].take(stored);
            self.end_turn(clocks);
        }
        Ok(verdict)
    }

    /// Plays the fallback for `seat`. Without a `fault`, the seat has forfeited or plays at random.
    pub fn fall_back(&mut self, seat: Seat, fault: Option<FaultKind>, ms: f64) -> Result<Value> {
        let clocks = self.announce_move(seat, fault, ms);
        let mut rng = self.fallback_seeds.nth(self.number() as u64).rng();
        let fallback = self.position.play_fallback(&mut rng)?;

        if fault.is_some() {
            self.faults[seat.0] += 1;
        }
        let has_too_many_faults = self.faults[seat.0] >= self.max_faults;
        let forfeits = has_too_many_faults || self.position.has_forfeited(seat);
        if forfeits && !self.has_forfeited(seat) {
            self.forfeits.push(seat);
        }
        self.end_turn(clocks);
        Ok(fallback)
    }

    /// Tells the rules how the due turn went, and returns the clocks after it.
    fn announce_move(&mut self, seat: Seat, fault: Option<FaultKind>, ms: f64) -> Clocks {
        let mut clocks = self.clocks.clone();
        let fault = if self.has_forfeited(seat) {
            Some("forfeited".into())
        } else {
            clocks.charge(seat.0, ms, fault.is_none_or(FaultKind::is_survived));
            fault.map(|kind| kind.to_string())
        };
        self.position.announce_move(MoveReport {
            clocks: &clocks,
            fault,
            plays_on: self.plays_on,
        });
        clocks
    }

    fn end_turn(&mut self, clocks: Clocks) {
        self.clocks = clocks;
        self.turns += 1;
        let is_due = |handover: &mut Handover| handover.after_turn == self.turns;
        if let Some(handover) = self.handovers.pop_front_if(is_due) {
            self.clocks
                .hand_over(&handover.launches, handover.move_time);
            self.faults.fill(0);
            self.forfeits.clear();
        }
        if !self.is_mid_tick() {
            self.ticks += 1;
        }
        self.begin_turn();
    }

    fn begin_turn(&mut self) {
        self.clocks.set_turn_limit(self.position.time_limit());
        self.position.set_clocks(&self.clocks);
    }

    /// The rules' outcome, except that seats which forfeited come last. Among those, an earlier
    /// forfeit is worse.
    pub fn outcome(&self) -> Result<Outcome> {
        let outcome = self.position.outcome()?;
        if self.forfeits.is_empty() {
            return Ok(outcome);
        }
        if self.seats() == 1 {
            return Ok(Outcome {
                places: vec![2],
                ..outcome
            });
        }
        let merit_of = |seat: usize| {
            let forfeit_order = self.forfeits.iter().position(|other| other.0 == seat);
            (
                forfeit_order.unwrap_or(usize::MAX),
                Reverse(outcome.places[seat]),
            )
        };
        let merit: Vec<_> = (0..outcome.places.len()).map(merit_of).collect();
        Ok(Outcome::ranked(&merit, outcome.scores))
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use serde_json::Value;

    use super::*;
    use crate::games::Phase;

    /// A game for up to 100 seats. Starting a match fails with the error "started".
    struct Crowd;

    impl Game for Crowd {
        fn seats(&self) -> RangeInclusive<usize> {
            2..=100
        }

        fn phases(&self) -> &[Phase] {
            &[]
        }

        fn start(&self, _seats: usize, _seed: Seed) -> Result<Box<dyn Match>> {
            Err(Error::input("started"))
        }
    }

    #[test]
    fn a_match_too_large_for_a_record_is_refused_before_it_starts() {
        let start = |seats| {
            MatchInPlay::start(&Crowd, seats, Seed::from_text("0"), &Default::default())
                .err()
                .unwrap()
        };
        assert_eq!(start(MAX_SEATS).cause(), "started");
        assert!(
            start(MAX_SEATS + 1)
                .cause()
                .contains(&format!("at most {MAX_SEATS} seats"))
        );
    }

    #[test]
    fn the_schemas_allow_the_most_seats() {
        let schema = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        let record = schema(include_str!("../../schemas/record.json"));
        let tournament = schema(include_str!("../../schemas/tournament.json"));
        assert_eq!(record["properties"]["players"]["maxItems"], MAX_SEATS);
        assert_eq!(
            tournament["properties"]["stage"]["items"]["properties"]["seats"]["maximum"],
            MAX_SEATS
        );
    }
}
