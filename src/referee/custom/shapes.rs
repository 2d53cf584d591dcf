//! A picture as a list of shapes, which `assets/painters/shapes.js` draws and animates.

use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_SHAPES: usize = 50_000;
/// In cells. A larger picture is not drawn for a terminal.
const MAX_GRID_SIDE: f64 = 200.0;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum ShapeKind {
    #[default]
    Rect,
    Circle,
    Ring,
    Line,
    Text,
    Hit,
    Crash,
    Knockout,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct PictureShape {
    #[serde(default)]
    shape: ShapeKind,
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

impl PictureShape {
    fn check(&self, seats: usize) -> Result<(), &'static str> {
        if !self.colour.as_deref().is_none_or(is_colour) {
            return Err("its `colour` is neither like \"#4c9a3f\" nor a name like \"gold\"");
        }
        if self.seat.is_some_and(|seat| seat >= seats) {
            return Err("its `seat` is not in the match");
        }
        let lengths = [self.w, self.h, self.size];
        if lengths.into_iter().flatten().any(|length| length < 0.0) {
            return Err("its `w`, `h` or `size` is below 0");
        }
        if !matches!(self.id, None | Some(Value::String(_) | Value::Number(_))) {
            return Err("its `id` is neither a string nor a number");
        }
        let is_line = self.shape == ShapeKind::Line;
        if is_line != self.points.is_some() {
            return Err("a line has `points`, and no other shape does");
        }
        Ok(())
    }

    /// What stands for it in a terminal. A mark that surrounds a piece leaves the piece visible.
    fn symbol(&self) -> Option<String> {
        match self.shape {
            ShapeKind::Ring | ShapeKind::Hit => None,
            ShapeKind::Crash | ShapeKind::Knockout => Some("*".into()),
            ShapeKind::Rect | ShapeKind::Circle | ShapeKind::Line | ShapeKind::Text => {
                let seat = self.seat.map(|seat| seat.to_string());
                self.label.clone().or(seat)
            }
        }
    }
}

fn is_colour(word: &str) -> bool {
    match word.strip_prefix('#') {
        Some(digits) => {
            matches!(digits.len(), 3 | 4 | 6 | 8)
                && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        }
        None => !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic()),
    }
}

pub fn check(shapes: &[PictureShape], seats: usize) -> Result<(), String> {
    if shapes.len() > MAX_SHAPES {
        return Err(format!("it has more than {MAX_SHAPES} shapes"));
    }
    for (index, shape) in shapes.iter().enumerate() {
        shape
            .check(seats)
            .map_err(|why| format!("in shape {index}, {why}"))?;
    }
    Ok(())
}

/// The picture for a terminal. Each cell shows the symbol of the last shape there that has one.
pub fn as_grid(shapes: &[PictureShape], width: f64, height: f64) -> Option<Vec<Vec<String>>> {
    if width.max(height) > MAX_GRID_SIDE {
        return None;
    }
    let mut grid = vec![vec![String::new(); width.ceil() as usize]; height.ceil() as usize];
    for shape in shapes {
        let Some(symbol) = shape.symbol() else {
            continue;
        };
        let corner = [[shape.x, shape.y]];
        for point in shape.points.as_deref().unwrap_or(&corner) {
            let [x, y] = point.map(f64::round);
            if (0.0..width).contains(&x) && (0.0..height).contains(&y) {
                grid[y as usize][x as usize].clone_from(&symbol);
            }
        }
    }
    Some(grid)
}
