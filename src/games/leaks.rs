//! Detecting information leaks, by comparing two matches that differ only in what a seat may not
//! know.

use super::{Match, Seat};
use crate::error::{Error, Result};
use crate::text;

/// Everything that a seat is shown of a position.
pub(super) struct SeatView {
    seat: Seat,
    state: String,
    picture: String,
    scenes: String,
}

impl SeatView {
    pub fn of(position: &dyn Match, seat: Seat, names: &[String]) -> Result<Self> {
        let mut scenes = position.scenes(Some(seat), names)?;
        scenes.extend(position.scene_when_due(names)?);
        Ok(Self {
            seat,
            state: String::from_utf8_lossy(&position.state()?).into_owned(),
            picture: position.draw(Some(seat), names)?,
            scenes: scenes.into_iter().map(|scene| scene.0).collect(),
        })
    }

    /// Fails if the seat can tell the `disguised` match from the real one in turn `number`.
    pub fn require_same_in(
        &self,
        disguised: &dyn Match,
        names: &[String],
        number: usize,
    ) -> Result<()> {
        let other = Self::of(disguised, self.seat, names)?;
        let parts = [
            ("state", &self.state, &other.state),
            ("picture", &self.picture, &other.picture),
            ("picture", &self.scenes, &other.scenes),
        ];
        for (part, real, changed) in parts {
            if real != changed {
                let [real, changed] = around_first_difference(real, changed);
                return Err(Error::input(format!(
                    "in turn {number}, the {part} of {} shows something that it may not know: \
                     `{real}` becomes `{changed}` after `disguise`",
                    self.seat
                )));
            }
        }
        Ok(())
    }
}

/// Short excerpts of two texts, starting a little before the first character that differs.
fn around_first_difference(a: &str, b: &str) -> [String; 2] {
    const CONTEXT: usize = 40;
    const LENGTH: usize = 100;
    let common = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    [a, b].map(|text| {
        let rest: String = text.chars().skip(common.saturating_sub(CONTEXT)).collect();
        text::clip(&rest, LENGTH)
    })
}
