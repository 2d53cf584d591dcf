//! Edge-case positions for `botbout check`, each reached by legal moves.

use super::BattleshipOptions;
use super::board::{BoardCell, BoardCells, Direction};
use super::moves::ShipAbility::{Hailstorm, RapidFire, Shield, Sonar};
use super::moves::{BattleshipMove, ShipAbility};
use super::rules::BattleshipMatch;
use crate::chance::Seed;
use crate::games::{Illegal, Puzzle};

pub fn all(options: BattleshipOptions) -> Result<Vec<Puzzle>, Illegal> {
    let corner = BoardCell::CORNER;
    let far = BoardCell::rows()[7][7];
    let beside = BoardCell::rows()[0][1];
    let below = BoardCell::rows()[1][0];
    let puzzle = |title: &str, own: [ShipAbility; 2], moves: &[BattleshipMove]| {
        let mut battle = in_combat(options, own)?;
        for &chosen in moves {
            battle.apply(chosen)?;
        }
        Ok(Puzzle {
            title: title.into(),
            position: Box::new(battle),
        })
    };
    // Both seats shoot every cell but the corner, which holds a ship of each.
    let all_but_one: Vec<BattleshipMove> = (BoardCells::ALL - corner.into())
        .iter()
        .flat_map(|cell| [BattleshipMove::Shoot(cell); 2])
        .collect();
    let shielded = [
        BattleshipMove::Shoot(beside),
        BattleshipMove::Shield(corner),
        BattleshipMove::Shoot(corner),
        BattleshipMove::Shoot(far),
    ];
    let spent = [
        BattleshipMove::Hailstorm,
        BattleshipMove::Hailstorm,
        BattleshipMove::RapidFire([far, below]),
        BattleshipMove::Shield(below),
    ];
    let fleet = in_combat(options, [Sonar, Shield])?.sides[0].fleet();
    let fleet_all_but_sunk: Vec<BattleshipMove> = fleet
        .iter()
        .skip(1)
        .flat_map(|cell| [BattleshipMove::Shoot(cell); 2])
        .collect();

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
            &[BattleshipMove::Sonar(corner), BattleshipMove::Shoot(far)],
        ),
        puzzle(
            "three ships have sunk, and Shield is unused",
            [Shield, Hailstorm],
            &fleet_all_but_sunk,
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

/// The start of combat, with both fleets in the top-left corner and seat 1 holding Shield and
/// Hailstorm.
pub fn in_combat(
    options: BattleshipOptions,
    first_seat: [ShipAbility; 2],
) -> Result<BattleshipMatch, Illegal> {
    let mut battle = BattleshipMatch::new(options, Seed::from_text("puzzle"));
    battle.apply(BattleshipMove::Select(first_seat))?;
    battle.apply(BattleshipMove::Select([Shield, Hailstorm]))?;
    for row in [0, 0, 1, 1, 2, 2, 4, 4] {
        battle.apply(BattleshipMove::Place {
            ship: None,
            corner: BoardCell::rows()[row][0],
            direction: Direction::H,
        })?;
    }
    Ok(battle)
}
