//! What a seat can do in one tick.

use serde::{Deserialize, Serialize};

use super::geometry::Vector;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum AvatarAction {
    #[default]
    Nil,
    Up,
    Left,
    Down,
    Right,
    Use,
}

impl AvatarAction {
    pub const ALL: [Self; 6] = [
        Self::Nil,
        Self::Up,
        Self::Left,
        Self::Down,
        Self::Right,
        Self::Use,
    ];

    pub fn name(self) -> &'static str {
        ["NIL", "UP", "LEFT", "DOWN", "RIGHT", "USE"][self as usize]
    }

    /// Parses one of the letters N, U, L, D, R and S, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        "NULDRS"
            .find(letter.to_ascii_uppercase())
            .map(|index| Self::ALL[index])
    }

    pub fn direction(self) -> Vector {
        match self {
            Self::Nil | Self::Use => Vector::ZERO,
            Self::Up => Vector::UP,
            Self::Left => Vector::LEFT,
            Self::Down => Vector::DOWN,
            Self::Right => Vector::RIGHT,
        }
    }
}

/// A bot's move.
#[derive(Debug, Serialize, Deserialize)]
pub struct VgdlMove {
    pub action: AvatarAction,
}

impl From<AvatarAction> for serde_json::Value {
    fn from(action: AvatarAction) -> Self {
        serde_json::json!({"action": action.name()})
    }
}
