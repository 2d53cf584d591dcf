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
use super::few::Few;

/// The slots of a team, and the most living pets in a line.
pub const TEAM_SIZE: usize = 5;

/// A battle that needs more attacks and waves than this is a draw.
const MAX_STEPS: u32 = 1000;

/// Which reading to follow where the competition's rules page and its engine differ.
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

/// As it is typed on the command line: `Fish 4/5 L2 Honey`.
impl fmt::Display for Fighter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.species, self.stats)?;
        if self.sub_level.level() > 1 {
            write!(f, " L{}", self.sub_level.level())?;
        }
        self.food.map_or(Ok(()), |food| write!(f, " {food}"))
    }
}

/// A team without its gaps, front first.
pub type Lineup = Few<Fighter, TEAM_SIZE>;

/// A pet in a battle line.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(8))] // A pet then moves in one instruction.
pub struct Listed {
    /// Unique within the battle.
    pub id: u16,
    pub pet: Fighter,
    /// Its faint waits for the next wave, so no sweep takes it yet.
    fainting: bool,
}

impl Listed {
    fn new(id: u16, pet: Fighter) -> Self {
        Self {
            id,
            pet,
            fainting: false,
        }
    }
}

pub type Line = Few<Listed, MAX_LISTED>;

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

/// Something that has just happened. The number is a [`Listed::id`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Lineup,
    Attack,
    Ability(u16),
    HeldFood(u16),
    Sweep,
}

/// Fights the defender `teams[0]` against the challenger `teams[1]`.
pub fn fight(teams: &[Lineup; 2], reading: BattleVariant, dice: &mut impl Dice) -> FightEnding {
    watch(teams, reading, dice, |_, _| {})
}

/// Like [`fight`], and shows `watcher` both lines after each step.
fn watch(
    teams: &[Lineup; 2],
    reading: BattleVariant,
    dice: &mut impl Dice,
    watcher: impl FnMut(Step, &[Line; 2]),
) -> FightEnding {
    let lines = Default::default();
    let queue = Vec::new();
    let last_id = (teams[0].len() + teams[1].len()) as u16;
    let mut battle = Battle {
        lines,
        queue,
        last_id,
        steps: 0,
        reading,
        dice,
        watcher,
    };
    for (side, first_id) in [(0, 1), (1, 1 + teams[0].len() as u16)] {
        battle.lines[side].refill(
            teams[side]
                .iter()
                .zip(first_id..)
                .map(|(&pet, id)| Listed::new(id, pet)),
        );
    }
    battle.show(Step::Lineup);
    if battle.goes_on() {
        battle.start();
    }
    while battle.goes_on() {
        battle.attack();
    }
    battle.ending()
}

/// Where a pet stands: its side, and its place from the front.
#[derive(Debug, Clone, Copy)]
struct Spot {
    side: usize,
    place: usize,
}

/// In the order in which a wave takes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    BattleStart,
    Hurt,
    Faint,
}

/// A pet that waits to react. Summons shift places, so it goes by its id.
#[derive(Debug, Clone, Copy)]
struct Queued {
    cause: Cause,
    side: usize,
    id: u16,
}

struct Battle<'a, D, W> {
    lines: [Line; 2],
    /// Only pets that have a reaction are queued.
    queue: Vec<Queued>,
    last_id: u16,
    steps: u32,
    reading: BattleVariant,
    dice: &'a mut D,
    watcher: W,
}

impl<D: Dice, W: FnMut(Step, &[Line; 2])> Battle<'_, D, W> {
    fn goes_on(&self) -> bool {
        self.steps < MAX_STEPS && self.lines.iter().all(|line| !line.is_empty())
    }

    fn start(&mut self) {
        for (side, line) in self.lines.iter().enumerate() {
            let starters = line
                .iter()
                .filter(|listed| listed.pet.species.card().trigger == Trigger::BattleStart);
            self.queue.extend(starters.map(|listed| Queued {
                cause: Cause::BattleStart,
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
        let fronts = [0, 1].map(|side| Spot { side, place: 0 });
        let [from_a, from_b] = fronts.map(|front| match self.pet(front).perk() {
            Some(Perk::Strikes(extra)) => self.pet(front).stats.attack + extra,
            _ => self.pet(front).stats.attack,
        });
        self.hit(fronts[1], from_a);
        self.hit(fronts[0], from_b);
        self.show(Step::Attack);
        let alive = fronts.map(|front| self.pet(front).is_alive());
        for (trigger, place) in [(Trigger::AfterAttack, 0), (Trigger::FriendAheadAttacks, 1)] {
            self.fire_on(trigger, Spot { side: 0, place }, place);
            self.fire_on(trigger, Spot { side: 1, place }, place);
        }
        for front in fronts {
            if self.pet(front).species.card().trigger == Trigger::KnockOut
                && alive[front.side]
                && !alive[1 - front.side]
            {
                self.fire(front, 0);
            }
        }
        self.settle();
    }

    /// Works through hurts and faints in waves, and sweeps the fainted away after each.
    fn settle(&mut self) {
        while !self.queue.is_empty() && self.steps < MAX_STEPS {
            self.steps += 1;
            self.lines.iter_mut().for_each(|line| {
                line.sift(|listed| {
                    (
                        true,
                        Listed {
                            fainting: false,
                            ..listed
                        },
                    )
                })
            });
            self.react();
            // With nothing queued, the last sweep takes them all.
            if !self.queue.is_empty() {
                self.sweep(|listed| (listed.pet.is_alive() | listed.fainting, listed));
            }
        }
        self.sweep(|listed| {
            (
                listed.pet.is_alive(),
                Listed {
                    fainting: false,
                    ..listed
                },
            )
        });
    }

    fn sweep(&mut self, sift: impl Fn(Listed) -> (bool, Listed) + Copy) {
        self.lines.iter_mut().for_each(|line| line.sift(sift));
        self.show(Step::Sweep);
    }

    /// Fires what is queued, by priority. What that queues in turn is left for the next wave.
    fn react(&mut self) {
        let lines = &self.lines;
        self.queue.sort_by_key(|queued| {
            (
                queued.cause,
                find(lines, *queued).map(|spot| lines[spot.side][spot.place].pet.priority()),
            )
        });
        let wave = self.queue.len();
        for next in 0..wave {
            let queued = self.queue[next];
            let Some(spot) = find(&self.lines, queued) else {
                continue;
            };
            match queued.cause {
                Cause::BattleStart | Cause::Hurt => self.fire(spot, spot.place),
                Cause::Faint => {
                    self.fire_on(Trigger::Faint, spot, spot.place);
                    self.release_food(queued);
                }
            }
        }
        self.queue.drain(..wave);
    }

    fn release_food(&mut self, fainted: Queued) {
        let Some(spot) = find(&self.lines, fainted) else {
            return;
        };
        if let Some(Perk::SummonsOnFaint(token)) = self.pet(spot).perk() {
            self.summon(
                spot,
                Fighter::new(token, token.card().stats),
                Step::HeldFood(fainted.id),
            );
        }
    }

    #[inline(always)]
    fn hit(&mut self, Spot { side, place }: Spot, damage: u8) {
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
            self.queue.push(Queued {
                cause: Cause::Hurt,
                side,
                id,
            });
        }
        // `&` and `|` leave the processor one branch to guess here, in place of four.
        let faints = !listed.pet.is_alive() & !listed.fainting;
        listed.fainting |= faints;
        if faints & ((trigger == Trigger::Faint) | matches!(perk, Some(Perk::SummonsOnFaint(_)))) {
            self.queue.push(Queued {
                cause: Cause::Faint,
                side,
                id,
            });
        }
    }

    fn ending(&self) -> FightEnding {
        let (winner, line): (_, &[Listed]) = match [&self.lines[0][..], &self.lines[1][..]] {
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

    fn pet(&self, spot: Spot) -> &Fighter {
        &self.lines[spot.side][spot.place].pet
    }

    fn show(&mut self, step: Step) {
        (self.watcher)(step, &self.lines);
    }
}

fn find(lines: &[Line; 2], Queued { side, id, .. }: Queued) -> Option<Spot> {
    lines[side]
        .iter()
        .position(|listed| listed.id == id)
        .map(|place| Spot { side, place })
}
