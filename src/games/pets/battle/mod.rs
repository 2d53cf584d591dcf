//! One battle between two lines of pets, in the order that the rules page gives.

mod effects;
pub mod odds;
pub mod story;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::ability::{Dice, MAX_LISTED, Stats, SubLevel, Trigger};
use super::catalogue::{Food, Perk, Species};
use super::stack_vec::StackVec;

/// The slots of a team, and the most living pets in a line.
pub const TEAM_SIZE: usize = 5;

/// A battle that needs more attacks and waves than this is a draw.
const MAX_STEPS: u32 = 1000;

/// Which source to follow where the competition's rules page and its engine differ.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BattleVariant {
    /// A spider summons from tier 3, and a crab gains health.
    #[default]
    Page,
    /// A spider summons from tier 4, and a crab's health is replaced.
    Original,
}

/// A pet as it goes into battle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Fighter {
    pub species: Species,
    pub stats: Stats,
    pub sub_level: SubLevel,
    pub food: Option<Food>,
}

impl Fighter {
    pub fn new(species: Species, stats: Stats) -> Self {
        Self {
            species,
            stats,
            ..Self::default()
        }
    }

    fn is_alive(&self) -> bool {
        self.stats.health > 0
    }

    fn perk(&self) -> Option<Perk> {
        self.food.and_then(Food::perk)
    }

    fn priority(&self) -> Reverse<(SubLevel, u8)> {
        Reverse((self.sub_level, self.stats.total()))
    }
}

/// Formats the pet as it is typed on the command line: `Fish 4/5 L2 Honey`.
impl fmt::Display for Fighter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.species, self.stats)?;
        if self.sub_level.level() > 1 {
            write!(f, " L{}", self.sub_level.level())?;
        }
        if let Some(food) = self.food {
            write!(f, " {food}")?;
        }
        Ok(())
    }
}

/// A team without its gaps, front first.
pub type Lineup = StackVec<Fighter, TEAM_SIZE>;

/// A pet in a battle line.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(8))] // The alignment lets one instruction copy a pet.
pub struct LinePet {
    /// Unique within the battle.
    pub id: u16,
    pub pet: Fighter,
    /// Its faint is handled in the next wave, so it must not be swept away yet.
    fainting: bool,
}

impl LinePet {
    fn new(id: u16, pet: Fighter) -> Self {
        Self {
            id,
            pet,
            fainting: false,
        }
    }

    /// The same pet, once its faint is no longer pending.
    fn settled(self) -> Self {
        Self {
            fainting: false,
            ..self
        }
    }
}

pub type FightLine = StackVec<LinePet, MAX_LISTED>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    /// The defender.
    A,
    Draw,
    /// The challenger.
    B,
}

#[derive(Debug, Clone, Copy)]
pub struct FightEnding {
    pub winner: Winner,
    /// The winner's line.
    pub survivors: Lineup,
}

/// Something that has just happened. The number is a [`LinePet::id`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FightStep {
    Lineup,
    Attack,
    Ability(u16),
    HeldFood(u16),
    Sweep,
}

/// Fights the defender `teams[0]` against the challenger `teams[1]`.
pub fn fight(teams: &[Lineup; 2], variant: BattleVariant, dice: &mut impl Dice) -> FightEnding {
    watch(teams, variant, dice, |_, _| {})
}

/// Like [`fight`], and shows `watcher` both lines after each step.
fn watch(
    teams: &[Lineup; 2],
    variant: BattleVariant,
    dice: &mut impl Dice,
    watcher: impl FnMut(FightStep, &[FightLine; 2]),
) -> FightEnding {
    let last_id = (teams[0].len() + teams[1].len()) as u16;
    let mut battle = Fight {
        lines: Default::default(),
        queue: Vec::new(),
        last_id,
        steps: 0,
        variant,
        dice,
        watcher,
    };
    for (side, first_id) in [(0, 1), (1, 1 + teams[0].len() as u16)] {
        let numbered = teams[side].iter().zip(first_id..);
        battle.lines[side].refill(numbered.map(|(&pet, id)| LinePet::new(id, pet)));
    }

    battle.show(FightStep::Lineup);
    if battle.continues() {
        battle.start();
    }
    while battle.continues() {
        battle.attack();
    }
    battle.ending()
}

/// Where a pet stands: its side, and its place from the front.
#[derive(Debug, Clone, Copy)]
struct LinePosition {
    side: usize,
    place: usize,
}

/// Why a pet is queued. A wave handles the causes in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ReactionCause {
    BattleStart,
    Hurt,
    Faint,
}

/// A pet that is waiting to react. It is identified by its id, because summons shift positions.
#[derive(Debug, Clone, Copy)]
struct QueuedReaction {
    cause: ReactionCause,
    side: usize,
    id: u16,
}

struct Fight<'a, D, W> {
    lines: [FightLine; 2],
    /// Only pets that have a reaction are queued.
    queue: Vec<QueuedReaction>,
    last_id: u16,
    steps: u32,
    variant: BattleVariant,
    dice: &'a mut D,
    watcher: W,
}

impl<D: Dice, W: FnMut(FightStep, &[FightLine; 2])> Fight<'_, D, W> {
    fn continues(&self) -> bool {
        self.steps < MAX_STEPS && self.lines.iter().all(|line| !line.is_empty())
    }

    fn start(&mut self) {
        for (side, line) in self.lines.iter().enumerate() {
            let starters = line
                .iter()
                .filter(|listed| listed.pet.species.card().trigger == Trigger::BattleStart);
            self.queue.extend(starters.map(|listed| QueuedReaction {
                cause: ReactionCause::BattleStart,
                side,
                id: listed.id,
            }));
        }
        if !self.queue.is_empty() {
            self.react();
            self.settle();
        }
    }

    fn attack(&mut self) {
        self.steps += 1;
        let fronts = [0, 1].map(|side| LinePosition { side, place: 0 });
        let [from_a, from_b] = fronts.map(|front| match self.pet(front).perk() {
            Some(Perk::Strikes(extra)) => self.pet(front).stats.attack + extra,
            _ => self.pet(front).stats.attack,
        });
        self.hit(fronts[1], from_a);
        self.hit(fronts[0], from_b);
        self.show(FightStep::Attack);

        let alive = fronts.map(|front| self.pet(front).is_alive());
        for (trigger, place) in [(Trigger::AfterAttack, 0), (Trigger::FriendAheadAttacks, 1)] {
            self.fire_on(trigger, LinePosition { side: 0, place }, place);
            self.fire_on(trigger, LinePosition { side: 1, place }, place);
        }
        for front in fronts {
            let has_trigger = self.pet(front).species.card().trigger == Trigger::KnockOut;
            if has_trigger && alive[front.side] && !alive[1 - front.side] {
                self.fire(front, 0);
            }
        }
        self.settle();
    }

    /// Works through hurts and faints in waves, and sweeps the fainted away after each.
    fn settle(&mut self) {
        while !self.queue.is_empty() && self.steps < MAX_STEPS {
            self.steps += 1;
            for line in &mut self.lines {
                line.sift(|listed| (true, listed.settled()));
            }
            self.react();
            // If nothing is queued, the final sweep below removes all fainted pets.
            if !self.queue.is_empty() {
                self.sweep(|listed| (listed.pet.is_alive() | listed.fainting, listed));
            }
        }
        self.sweep(|listed| (listed.pet.is_alive(), listed.settled()));
    }

    fn sweep(&mut self, sift: impl Fn(LinePet) -> (bool, LinePet) + Copy) {
        for line in &mut self.lines {
            line.sift(sift);
        }
        self.show(FightStep::Sweep);
    }

    /// Fires the queued reactions in order of priority. Reactions that they cause wait for the next
    /// wave.
    fn react(&mut self) {
        let lines = &self.lines;
        self.queue.sort_by_key(|queued| {
            let spot = find(lines, *queued);
            let priority = spot.map(|spot| lines[spot.side][spot.place].pet.priority());
            (queued.cause, priority)
        });
        let wave = self.queue.len();
        for next in 0..wave {
            let queued = self.queue[next];
            let Some(spot) = find(&self.lines, queued) else {
                continue;
            };
            match queued.cause {
                ReactionCause::BattleStart | ReactionCause::Hurt => self.fire(spot, spot.place),
                ReactionCause::Faint => {
                    self.fire_on(Trigger::Faint, spot, spot.place);
                    self.release_food(queued);
                }
            }
        }
        self.queue.drain(..wave);
    }

    fn release_food(&mut self, fainted: QueuedReaction) {
        let Some(spot) = find(&self.lines, fainted) else {
            return;
        };
        if let Some(Perk::SummonsOnFaint(token)) = self.pet(spot).perk() {
            self.summon(
                spot,
                Fighter::new(token, token.card().stats),
                FightStep::HeldFood(fainted.id),
            );
        }
    }

    #[inline(always)]
    fn hit(&mut self, LinePosition { side, place }: LinePosition, damage: u8) {
        let Some(listed) = self.lines[side]
            .get_mut(place)
            .filter(|listed| listed.pet.is_alive())
        else {
            return;
        };
        let id = listed.id;
        let trigger = listed.pet.species.card().trigger;
        let perk = listed.pet.perk();
        let damage = if let Some(Perk::Shields(less)) = perk {
            damage.saturating_sub(less).max(1)
        } else {
            damage
        };
        listed.pet.stats.health = listed.pet.stats.health.saturating_sub(damage);
        if trigger == Trigger::Hurt {
            self.queue.push(QueuedReaction {
                cause: ReactionCause::Hurt,
                side,
                id,
            });
        }
        // Using `&=` and `|=` leaves the processor one branch to predict here instead of four.
        let mut faints = !listed.pet.is_alive();
        faints &= !listed.fainting;
        listed.fainting |= faints;
        let mut reacts = trigger == Trigger::Faint;
        reacts |= matches!(perk, Some(Perk::SummonsOnFaint(_)));
        reacts &= faints;
        if reacts {
            self.queue.push(QueuedReaction {
                cause: ReactionCause::Faint,
                side,
                id,
            });
        }
    }

    fn ending(&self) -> FightEnding {
        let (winner, line): (_, &[LinePet]) = match [&self.lines[0][..], &self.lines[1][..]] {
            _ if self.steps >= MAX_STEPS => (Winner::Draw, &[]),
            [line @ [_, ..], []] => (Winner::A, line),
            [[], line @ [_, ..]] => (Winner::B, line),
            _ => (Winner::Draw, &[]),
        };
        FightEnding {
            winner,
            survivors: line.iter().map(|listed| listed.pet).collect(),
        }
    }

    fn pet(&self, spot: LinePosition) -> &Fighter {
        &self.lines[spot.side][spot.place].pet
    }

    fn show(&mut self, step: FightStep) {
        (self.watcher)(step, &self.lines);
    }
}

fn find(
    lines: &[FightLine; 2],
    QueuedReaction { side, id, .. }: QueuedReaction,
) -> Option<LinePosition> {
    lines[side]
        .iter()
        .position(|listed| listed.id == id)
        .map(|place| LinePosition { side, place })
}
