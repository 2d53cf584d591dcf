//! A match in play: the rules' position, and the streams, clocks and forfeits that the referee adds to it.
//!
//! Playing and replaying both go through here, so they cannot disagree.

use serde_json::Value;

use super::{FaultKind, Leg, MoveSpace, StoredMove};
use crate::chance::Seed;
use crate::clocks::{Clocks, RestartRule};
use crate::error::{Error, Result};
use crate::games::{Due, Extended, Game, Illegal, MAX_TURNS, MOST_SEATS, Match, Outcome, Seat};
use crate::limits::{LaunchPer, Limits};
use crate::units::Time;

pub struct MatchInPlay {
    position: Box<dyn Match>,
    fallbacks: Seed,
    bots: Seed,
    /// How many turns have been played.
    turns: usize,
    /// How many ticks have ended. A turn is a tick of its own unless seats move at once.
    ticks: usize,
    clocks: Clocks,
    faults: Vec<usize>,
    max_faults: usize,
    move_space: Vec<MoveSpace>,
    /// The seats that have forfeited, in that order.
    forfeits: Vec<Seat>,
    /// After which turns other players take over, how they are launched, and their time for a turn. The next is last.
    handovers: Vec<(usize, Vec<LaunchPer>, Time)>,
}

impl MatchInPlay {
    pub fn require_seats(game: &dyn Game, seats: usize) -> Result<()> {
        if !game.seats().contains(&seats) {
            let (fewest, most) = game.seats().into_inner();
            let wanted = if fewest == most {
                crate::text::count(most, "bot")
            } else {
                format!("{fewest} to {most} bots")
            };
            return Err(
                Error::input(format!("this game seats {wanted}, not {seats}"))
                    .remedy(format!("name {wanted}")),
            );
        }
        if seats > MOST_SEATS {
            return Err(Error::input(format!(
                "a match has at most {MOST_SEATS} seats, and this one would have {seats}"
            ))
            .remedy("name fewer bots, or have the game allow a smaller table"));
        }
        Ok(())
    }

    /// Starts a match whose seats are all launched as `limits` say.
    pub fn start(game: &dyn Game, seats: usize, seed: Seed, limits: &Limits) -> Result<Self> {
        Self::require_seats(game, seats)?;
        Self::start_among(
            game,
            &vec![limits.launch.unwrap_or_default(); seats],
            seed,
            limits,
        )
    }

    pub fn start_among(
        game: &dyn Game,
        launches: &[LaunchPer],
        seed: Seed,
        limits: &Limits,
    ) -> Result<Self> {
        Self::require_seats(game, launches.len())?;
        Ok(Self::from(
            game.start(launches.len(), Self::rules_seed(seed))?,
            launches,
            seed,
            limits,
        ))
    }

    /// Starts a match whose `earlier` turns are those of other players.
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
            let seats = crate::text::count(first.launches.len(), "seat");
            return Err(Error::input(format!(
                "the match that is played on has {seats}, not {}",
                launches.len()
            ))
            .remedy("name one bot for each seat"));
        }
        let later = earlier[1..]
            .iter()
            .map(|leg| (leg.launches.clone(), leg.move_time));
        let later = later.chain([(launches.to_vec(), limits.move_time)]);
        let mut handovers: Vec<_> = earlier
            .iter()
            .zip(later)
            .map(|(leg, (how, time))| (leg.until, how, time))
            .collect();
        handovers.reverse();
        let limits = Limits {
            move_time: first.move_time,
            ..limits.clone()
        };
        Ok(Self {
            handovers,
            ..Self::start_among(game, &first.launches, seed, &limits)?
        })
    }

    /// The seed that the rules get in a match of this seed.
    pub fn rules_seed(seed: Seed) -> Seed {
        seed.derive("rules")
    }

    /// Takes up a match in its middle.
    pub fn from(
        position: Box<dyn Match>,
        launches: &[LaunchPer],
        seed: Seed,
        limits: &Limits,
    ) -> Self {
        let clocks = Clocks::new(limits, launches.iter().copied());
        position.extended().inspect(|rules| rules.begin(&clocks));
        Self {
            position,
            fallbacks: seed.derive("fallback"),
            bots: seed.derive("bot"),
            turns: 0,
            ticks: 0,
            clocks,
            faults: vec![0; launches.len()],
            max_faults: limits.max_faults.unwrap_or(usize::MAX),
            move_space: vec![MoveSpace::for_one_of(launches.len()); launches.len()],
            forfeits: Vec::new(),
            handovers: Vec::new(),
        }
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

    /// Whether the last turn was one of several at once, and the rest of them are to come.
    pub fn is_mid_tick(&self) -> bool {
        !self.is_abandoned() && self.position.extended().is_some_and(Extended::is_mid_tick)
    }

    fn is_abandoned(&self) -> bool {
        !self.forfeits.is_empty() && self.forfeits.len() + 1 >= self.faults.len()
    }

    /// The next turn, unless the match is over or forfeits have left nobody to play against.
    pub fn due(&self) -> Result<Option<Due>> {
        if self.is_abandoned() {
            return Ok(None);
        }
        match self.position.due()? {
            Some(_) if self.turns >= MAX_TURNS => Err(Error::input(format!(
                "the match has not ended after {MAX_TURNS} turns"
            ))
            .remedy("give the game's rules a limit on turns")),
            due => Ok(due),
        }
    }

    pub fn has_forfeited(&self, seat: Seat) -> bool {
        self.forfeits.contains(&seat)
    }

    /// The `BOTBOUT_SEED` of the turn that is due. It has 31 bits, so that it fits an int in any language.
    pub fn bot_seed(&self) -> u32 {
        (self.bots.nth(self.number() as u64).rng().next_u64() >> 33) as u32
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
        Ok(self
            .play_stored(seat, chosen, &played, ms)?
            .map(|()| played))
    }

    /// Plays a move that is at hand in both forms.
    pub(super) fn play_stored(
        &mut self,
        seat: Seat,
        chosen: &Value,
        stored: &StoredMove,
        ms: f64,
    ) -> Result<Result<(), Illegal>> {
        let clocks = self.report(seat, None, ms);
        let verdict = self.position.play(chosen)?;
        if verdict.is_ok() {
            self.move_space[seat.0].take(stored);
            self.end_turn(clocks);
        }
        Ok(verdict)
    }

    /// Plays the fallback for `seat`: after a fault that took `ms`, in its absence, or just as a random move.
    pub fn fall_back(&mut self, seat: Seat, fault: Option<FaultKind>, ms: f64) -> Result<Value> {
        let clocks = self.report(seat, fault, ms);
        let fallback = self
            .position
            .play_fallback(&mut self.fallbacks.nth(self.number() as u64).rng())?;
        self.faults[seat.0] += usize::from(fault.is_some());
        if fault.is_some() && self.faults[seat.0] == self.max_faults {
            self.forfeits.push(seat);
        }
        self.end_turn(clocks);
        Ok(fallback)
    }

    /// The clocks as they will be after this turn, which rules that care are told.
    fn report(&self, seat: Seat, fault: Option<FaultKind>, ms: f64) -> Clocks {
        let mut clocks = self.clocks.clone();
        let is_absent = self.has_forfeited(seat);
        if !is_absent {
            clocks.charge(seat.0, ms, fault.is_none_or(FaultKind::is_survived));
        }
        if let Some(rules) = self.position.extended() {
            rules.report(
                &clocks,
                fault
                    .map(|it| it.to_string())
                    .or_else(|| is_absent.then(|| "forfeited".into())),
            );
        }
        clocks
    }

    fn end_turn(&mut self, clocks: Clocks) {
        self.clocks = clocks;
        self.turns += 1;
        if let Some((_, launches, move_time)) =
            self.handovers.pop_if(|(after, ..)| *after == self.turns)
        {
            self.clocks.hand_over(&launches, move_time);
            self.faults.fill(0);
            self.forfeits.clear();
        }
        self.ticks += usize::from(!self.is_mid_tick());
    }

    /// The rules' outcome, with those who forfeited behind the rest, the first of them last.
    pub fn outcome(&self) -> Result<Outcome> {
        let outcome = self.position.outcome()?;
        if self.forfeits.is_empty() {
            return Ok(outcome);
        }
        if self.faults.len() == 1 {
            return Ok(Outcome {
                places: vec![2],
                ..outcome
            });
        }
        let lasted = |seat: usize| {
            self.forfeits
                .iter()
                .position(|out| out.0 == seat)
                .unwrap_or(usize::MAX)
        };
        let merit: Vec<_> = outcome
            .places
            .iter()
            .enumerate()
            .map(|(seat, &place)| (lasted(seat), std::cmp::Reverse(place)))
            .collect();
        Ok(Outcome::ranked(&merit, outcome.scores))
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use serde_json::Value;

    use super::*;
    use crate::games::Phase;

    /// A game for many, which says when a match of it is started.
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
        assert_eq!(start(MOST_SEATS).cause(), "started");
        assert!(
            start(MOST_SEATS + 1)
                .cause()
                .contains(&format!("at most {MOST_SEATS} seats"))
        );
    }

    #[test]
    fn the_schemas_allow_the_most_seats() {
        let schema = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        let record = schema(include_str!("../../schemas/record.json"));
        let tournament = schema(include_str!("../../schemas/tournament.json"));
        assert_eq!(record["properties"]["players"]["maxItems"], MOST_SEATS);
        assert_eq!(
            tournament["properties"]["stage"]["items"]["properties"]["seats"]["maximum"],
            MOST_SEATS
        );
    }
}
