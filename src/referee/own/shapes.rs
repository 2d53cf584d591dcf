//! A picture as a list of shapes, which `assets/painters/shapes.js` draws and animates.

use serde::{Deserialize, Serialize};
use serde_json::Value;

const MOST_SHAPES: usize = 50_000;
/// In cells. A wider picture is not drawn for a terminal.
const WIDEST_TEXT: f64 = 200.0;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Rect,
    Circle,
    Line,
    Text,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    #[serde(default)]
    shape: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    w: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    h: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Vec<[f64; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(alias = "color", skip_serializing_if = "Option::is_none")]
    colour: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<usize>,
}

impl Shape {
    fn check(&self, seats: usize) -> Result<(), String> {
        let is_colour = |word: &str| match word.strip_prefix('#') {
            Some(digits) => {
                [3, 4, 6, 8].contains(&digits.len())
                    && digits.bytes().all(|it| it.is_ascii_hexdigit())
            }
            None => !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphabetic()),
        };
        let refusals = [
            (
                !self.colour.as_deref().is_none_or(is_colour),
                "its `colour` is neither like \"#4c9a3f\" nor a name like \"gold\"",
            ),
            (
                self.seat.is_some_and(|seat| seat >= seats),
                "its `seat` is not in the match",
            ),
            (
                [self.w, self.h, self.size]
                    .iter()
                    .flatten()
                    .any(|&it| it < 0.0),
                "its `w`, `h` or `size` is below 0",
            ),
            (
                self.id
                    .as_ref()
                    .is_some_and(|id| !id.is_string() && !id.is_number()),
                "its `id` is neither a string nor a number",
            ),
            (
                (self.shape == Kind::Line) != self.points.is_some(),
                "a line has `points`, and no other shape does",
            ),
        ];
        refusals
            .iter()
            .find(|it| it.0)
            .map_or(Ok(()), |it| Err(it.1.into()))
    }
}

pub fn check(shapes: &[Shape], seats: usize) -> Result<(), String> {
    if shapes.len() > MOST_SHAPES {
        return Err(format!("it has more than {MOST_SHAPES} shapes"));
    }
    (0..).zip(shapes).try_for_each(|(at, shape): (usize, _)| {
        shape
            .check(seats)
            .map_err(|why| format!("in shape {at}, {why}"))
    })
}

/// For a terminal: in each cell the label, or else the seat, of the last shape there that has one.
pub fn as_grid(shapes: &[Shape], width: f64, height: f64) -> Option<Vec<Vec<String>>> {
    let [width, height] =
        [width, height].map(|side| (side <= WIDEST_TEXT).then_some(side.ceil() as usize));
    let mut grid = vec![vec![String::new(); width?]; height?];
    for shape in shapes {
        let Some(mark) = shape
            .label
            .clone()
            .or_else(|| shape.seat.map(|seat| seat.to_string()))
        else {
            continue;
        };
        let cells = shape
            .points
            .clone()
            .unwrap_or_else(|| vec![[shape.x, shape.y]]);
        for [x, y] in cells
            .into_iter()
            .map(|cell| cell.map(f64::round))
            .filter(|[x, y]| x.min(*y) >= 0.0)
        {
            grid.get_mut(y as usize)
                .and_then(|row| row.get_mut(x as usize))
                .into_iter()
                .for_each(|cell| cell.clone_from(&mark));
        }
    }
    Some(grid)
}
