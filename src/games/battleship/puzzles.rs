//! Awkward positions for `botbout check`, each reached by legal moves.

use super::RuleOptions;
use super::board::{Cell, Cells, Direction};
use super::moves::Ability::{Hailstorm, RapidFire, Shield, Sonar};
use super::moves::{Ability, Move};
use super::rules::Battle;
use crate::chance::Seed;
use crate::games::{Illegal, Puzzle};

pub fn all(options: RuleOptions) -> Result<Vec<Puzzle>, Illegal> {
    let corner = Cell::CORNER;
    let [far, beside, below] = [(7, 7), (0, 1), (1, 0)].map(|(row, col)| Cell::rows()[row][col]);
    let puzzle = |title: &str, own: [Ability; 2], moves: &[Move]| {
        let mut battle = in_combat(options, own)?;
        moves.iter().try_for_each(|&chosen| battle.apply(chosen))?;
        Ok(Puzzle {
            title: title.into(),
            position: Box::new(battle),
        })
    };
    // Both seats shoot every cell but the corner, which holds a ship of each.
    let all_but_one: Vec<Move> = (Cells::ALL - corner.into())
        .iter()
        .flat_map(|cell| [Move::Shoot(cell); 2])
        .collect();
    let shielded = [
        Move::Shoot(beside),
        Move::Shield(corner),
        Move::Shoot(corner),
        Move::Shoot(far),
    ];
    let spent = [
        Move::Hailstorm,
        Move::Hailstorm,
        Move::RapidFire([far, below]),
        Move::Shield(below),
    ];
    let fleet_all_but_sunk = &in_combat(options, [Sonar, Shield])?.sides[0]
        .fleet()
        .iter()
        .skip(1)
        .flat_map(|cell| [Move::Shoot(cell); 2])
        .collect::<Vec<_>>();
    [
        puzzle(
            "the opponent's shield is up",
            [RapidFire, Hailstorm],
            &shielded[..2],
        ),
        puzzle(
            "a shot was blocked, and shows as B",
            [Sonar, RapidFire],
            &shielded,
        ),
        puzzle("both abilities are spent", [RapidFire, Hailstorm], &spent),
        puzzle(
            "a sonar result at the edge has only four cells",
            [Sonar, Shield],
            &[Move::Sonar(corner), Move::Shoot(far)],
        ),
        puzzle(
            "three ships have sunk, and Shield is unused",
            [Shield, Hailstorm],
            fleet_all_but_sunk,
        ),
        puzzle(
            "one N cell is left, and Rapid Fire is unused",
            [RapidFire, Sonar],
            &all_but_one,
        ),
    ]
    .into_iter()
    .collect()
}

/// The start of combat, with both fleets in the top-left corner and seat 1 holding Shield and Hailstorm.
pub fn in_combat(options: RuleOptions, first_seat: [Ability; 2]) -> Result<Battle, Illegal> {
    let mut battle = Battle::new(options, Seed::from_text("puzzle"));
    battle.apply(Move::Select(first_seat))?;
    battle.apply(Move::Select([Shield, Hailstorm]))?;
    for row in [0, 0, 1, 1, 2, 2, 4, 4] {
        battle.apply(Move::Place {
            ship: None,
            corner: Cell::rows()[row][0],
            direction: Direction::H,
        })?;
    }
    Ok(battle)
}
