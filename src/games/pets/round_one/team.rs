//! A team: three purchases and where each stands. It is written back to front, with each pet's purchase rank.

use super::battle::{Line, Unit};
use super::pool::{Ability, PetPool};
use crate::error::{Error, Result};
use crate::text;

/// Which purchase stands in each place, from the back.
const PLACEMENTS: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

/// A number below [`PetPool::team_count`]: purchases in alphabetical order, and then placements.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Team(pub(super) usize);

impl PetPool {
    pub fn team_count(&self) -> usize {
        self.0.len().pow(3) * PLACEMENTS.len()
    }

    /// The kinds in the order of purchase, and the placement.
    fn parts(&self, Team(number): Team) -> ([usize; 3], [usize; 3]) {
        let kinds = self.0.len();
        let purchases = number / PLACEMENTS.len();
        (
            [
                purchases / kinds / kinds,
                purchases / kinds % kinds,
                purchases % kinds,
            ],
            PLACEMENTS[number % PLACEMENTS.len()],
        )
    }

    pub fn name(&self, team: Team) -> String {
        let (purchases, placement) = self.parts(team);
        placement
            .map(|rank| format!("{}{}", self.0[purchases[rank]].name, rank + 1))
            .join(" ")
    }

    /// The two equally likely lines that buying `team` gives. Only the last purchase has friends to choose between.
    pub(super) fn lines(&self, team: Team) -> [Line; 2] {
        let (purchases, placement) = self.parts(team);
        [0, 1].map(|favourite| {
            let mut bought = Line::default();
            for (rank, kind) in purchases.into_iter().enumerate() {
                let body = self.0[kind].body;
                let ability = self.0[kind].ability;
                if let (Ability::GiveOnBuy(gift), 1..) = (ability, rank) {
                    bought[favourite.min(rank - 1)].gain(gift);
                }
                bought.push(
                    Unit {
                        body,
                        ability,
                        kind: Some(kind as u8),
                    }
                    .joining(&bought),
                );
            }
            placement
                .into_iter()
                .rev()
                .map(|rank| bought[rank])
                .collect()
        })
    }

    /// Reads a team such as `cricket2 ant1 duck3`. Without digits, the pets were bought in the order written.
    pub fn team(&self, typed: &str) -> Result<Team> {
        let refuse = |cause: &str, remedy: String| {
            Error::input(format!("`{}` {cause}", text::clip(typed.trim(), 80))).remedy(remedy)
        };
        let lower = typed.to_lowercase().replace(',', " ");
        let read = |word: &str| {
            let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
            let kind = self.0.iter().position(|kind| kind.name == name);
            let unknown = || {
                Error::unknown(
                    "pet",
                    if name.is_empty() { word } else { name },
                    self.names(),
                )
            };
            Ok((
                kind.ok_or_else(unknown)?,
                word[name.len()..].parse::<usize>().unwrap_or(0),
            ))
        };
        let pets = lower
            .split_whitespace()
            .map(read)
            .collect::<Result<Vec<_>>>()?;
        let nearest = || {
            let kinds = pets.iter().map(|&(kind, _)| kind).chain([0; 3]).take(3);
            kinds
                .zip(1..)
                .map(|(kind, rank)| format!("{}{rank}", self.0[kind].name))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let Ok(pets) = <[_; 3]>::try_from(pets.as_slice()) else {
            return Err(refuse(
                "is not a team of three pets",
                format!("name three, as in `{}`", nearest()),
            ));
        };
        let ranks = pets.map(|(_, rank)| rank);
        let placement = PLACEMENTS
            .iter()
            .position(|it| ranks == [0; 3] || it.map(|rank| rank + 1) == ranks);
        let placement = placement.ok_or_else(|| {
            refuse(
                "has impossible purchase ranks",
                format!("use 1, 2 and 3 once each, as in `{}`", nearest()),
            )
        })?;
        let place_value = |rank: usize| self.0.len().pow(2 - rank as u32);
        let purchases = pets
            .iter()
            .zip(PLACEMENTS[placement])
            .map(|(&(kind, _), rank)| kind * place_value(rank));
        Ok(Team(
            purchases.sum::<usize>() * PLACEMENTS.len() + placement,
        ))
    }

    /// Reads teams that are each written as `TEAM` or `TEAM=WEIGHT`, and scales the weights to add up to 1.
    pub fn mixture(&self, typed: &[String]) -> Result<Vec<(Team, f64)>> {
        let read = |part: &String| {
            let (team, weight) = part.split_once('=').unwrap_or((part, "1"));
            let number = weight.trim().trim_end_matches('%').parse().ok();
            let number = number.filter(|number| (1e-12..1e12).contains(number)).ok_or_else(|| {
                Error::input(format!("`{}` is not a weight", text::clip(weight.trim(), 40)))
                    .remedy("write one number above 0 after the `=`, and give each team its own --against")
            })?;
            Ok((self.team(team)?, number))
        };
        let mixture = typed
            .iter()
            .map(read)
            .collect::<Result<Vec<(Team, f64)>>>()?;
        let total: f64 = mixture.iter().map(|&(_, weight)| weight).sum();
        Ok(mixture
            .into_iter()
            .map(|(team, weight)| (team, weight / total))
            .collect())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|kind| kind.name.as_str())
    }
}
