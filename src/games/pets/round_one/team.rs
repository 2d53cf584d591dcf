//! A team is three purchases and their positions. It is written back to front, with each pet's
//! purchase rank.

use super::battle::{PoolUnit, UnitLine};
use super::pool::{PetPool, PoolAbility};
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

/// A team's index, below [`PetPool::team_count`]. Teams are ordered alphabetically by their
/// purchases, and then by placement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TeamIndex(pub(super) usize);

impl PetPool {
    pub fn team_count(&self) -> usize {
        self.0.len().pow(3) * PLACEMENTS.len()
    }

    /// The kinds in the order of purchase, and the placement.
    fn parts(&self, TeamIndex(number): TeamIndex) -> ([usize; 3], [usize; 3]) {
        let kinds = self.0.len();
        let purchases = number / PLACEMENTS.len();
        let first = purchases / kinds / kinds;
        let second = purchases / kinds % kinds;
        let third = purchases % kinds;
        let placement = PLACEMENTS[number % PLACEMENTS.len()];
        ([first, second, third], placement)
    }

    pub fn name(&self, team: TeamIndex) -> String {
        let (purchases, placement) = self.parts(team);
        placement
            .map(|rank| format!("{}{}", self.0[purchases[rank]].name, rank + 1))
            .join(" ")
    }

    /// The two equally likely lines that buying `team` gives. Only the last purchase has friends to
    /// choose between.
    pub(super) fn lines(&self, team: TeamIndex) -> [UnitLine; 2] {
        let (purchases, placement) = self.parts(team);
        [0, 1].map(|favourite| {
            let mut bought = UnitLine::default();
            for (rank, kind) in purchases.into_iter().enumerate() {
                let body = self.0[kind].body;
                let ability = self.0[kind].ability;
                if let PoolAbility::GiveOnBuy(gift) = ability
                    && rank > 0
                {
                    bought[favourite.min(rank - 1)].gain(gift);
                }
                let unit = PoolUnit {
                    body,
                    ability,
                    kind: Some(kind as u8),
                };
                bought.push(unit.joining(&bought));
            }
            placement
                .into_iter()
                .rev()
                .map(|rank| bought[rank])
                .collect()
        })
    }

    /// Reads a team such as `cricket2 ant1 duck3`. Without digits, the pets were bought in the
    /// order written.
    pub fn team(&self, typed: &str) -> Result<TeamIndex> {
        let refuse = |cause: &str, remedy: String| {
            Error::input(format!("`{}` {cause}", text::clip(typed.trim(), 80))).remedy(remedy)
        };
        let lower = typed.to_lowercase().replace(',', " ");
        let read = |word: &str| self.read_pet(word);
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
        Ok(TeamIndex(
            purchases.sum::<usize>() * PLACEMENTS.len() + placement,
        ))
    }

    /// Reads a word such as `ant1` as a kind and a purchase rank. The rank is 0 if it is missing.
    fn read_pet(&self, word: &str) -> Result<(usize, usize)> {
        let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let Some(kind) = self.0.iter().position(|kind| kind.name == name) else {
            let unknown = if name.is_empty() { word } else { name };
            return Err(Error::unknown("pet", unknown, self.names()));
        };
        let rank = word[name.len()..].parse().unwrap_or(0);
        Ok((kind, rank))
    }

    /// Reads teams that are each written as `TEAM` or `TEAM=WEIGHT`, and scales the weights to add
    /// up to 1.
    pub fn mixture(&self, typed: &[String]) -> Result<Vec<(TeamIndex, f64)>> {
        let read = |part: &String| {
            let (team, weight) = part.split_once('=').unwrap_or((part, "1"));
            let weight = read_weight(weight.trim())?;
            Ok((self.team(team)?, weight))
        };
        let mixture = typed
            .iter()
            .map(read)
            .collect::<Result<Vec<(TeamIndex, f64)>>>()?;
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

fn read_weight(typed: &str) -> Result<f64> {
    match typed.trim_end_matches('%').parse::<f64>() {
        Ok(weight) if (1e-12..1e12).contains(&weight) => Ok(weight),
        _ => {
            let cause = format!("`{}` is not a weight", text::clip(typed, 40));
            let remedy =
                "write one number above 0 after the `=`, and give each team its own --against";
            Err(Error::input(cause).remedy(remedy))
        }
    }
}
