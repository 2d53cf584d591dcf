//! A rules program's response to `picture`, which is also the scene that the viewer draws.

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use super::shapes::{self, PictureShape};
use crate::games::Score;
use crate::text;

const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";

#[derive(Deserialize, Serialize)]
pub struct RulesPicture {
    #[serde(default)]
    caption: String,
    text: Option<String>,
    grid: Option<Vec<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shapes: Option<Vec<PictureShape>>,
    /// The coordinates that the viewer writes below the shapes, from the left.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    column_labels: Vec<AxisLabel>,
    /// Those that it writes beside them, from the top.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    row_labels: Vec<AxisLabel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    svg: Option<String>,
    /// What the viewer plots for each seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<Vec<f64>>,
    /// What the numbers in `graph` count.
    #[serde(skip_serializing_if = "Option::is_none")]
    measure: Option<String>,
    /// The side that each seat plays, such as "White".
    #[serde(skip_serializing_if = "Option::is_none")]
    sides: Option<Vec<String>>,
    /// The seats that are out of the match.
    #[serde(skip_serializing_if = "Option::is_none")]
    out: Option<Vec<usize>>,
    /// Whether the viewer dwells on this picture. By default it does so for each new caption.
    #[serde(skip_serializing_if = "Option::is_none")]
    notable: Option<bool>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "a label must be a string or a number")]
enum AxisLabel {
    Text(String),
    Number(serde_json::Number),
}

impl RulesPicture {
    /// Refuses a picture that cannot be drawn, and puts the bots' `names` in the caption.
    pub fn checked(mut self, names: &[String]) -> Result<Self, String> {
        if !self.has_graphics() && !self.has_text() {
            return Err("it needs `shapes`, `svg`, `text` or `grid`".into());
        }
        let is_positive = |side: Option<f64>| side.is_some_and(|length| length > 0.0);
        let has_size = is_positive(self.width) && is_positive(self.height);
        if self.shapes.is_some() && !has_size {
            return Err("`shapes` need a `width` and a `height` above 0".into());
        }
        self.check_labels()?;
        if let Some(svg) = &self.svg
            && !svg.contains(SVG_NAMESPACE)
        {
            return Err(format!(
                "its `svg` needs the attribute xmlns=\"{SVG_NAMESPACE}\""
            ));
        }
        if let Some(graph) = &self.graph
            && graph.len() != names.len()
        {
            return Err("`graph` needs a number for each seat".into());
        }
        if let Some(sides) = &self.sides
            && sides.len() != names.len()
        {
            return Err("`sides` needs a name for each seat".into());
        }
        if self.out.iter().flatten().any(|&seat| seat >= names.len()) {
            return Err(format!(
                "`out` needs a list of seats, from 0 to {}",
                names.len() - 1
            ));
        }
        shapes::check(self.shapes.as_deref().unwrap_or_default(), names.len())?;
        self.text = self.text.map(|text| text.replace('\r', ""));
        self.caption = fill_in_names(&self.caption, names);
        Ok(self)
    }

    fn check_labels(&self) -> Result<(), String> {
        let axes = [
            ("column", &self.column_labels, self.width),
            ("row", &self.row_labels, self.height),
        ];
        for (axis, labels, cells) in axes {
            if !labels.is_empty() && self.shapes.is_none() {
                return Err(format!("`{axis}_labels` need `shapes`"));
            }
            if labels.len() as f64 > cells.unwrap_or_default().ceil().max(0.0) {
                return Err(format!("it has more `{axis}_labels` than {axis}s"));
            }
        }
        Ok(())
    }

    fn has_graphics(&self) -> bool {
        self.shapes.is_some() || self.svg.is_some()
    }

    fn has_text(&self) -> bool {
        self.text.is_some() || self.grid.is_some()
    }

    /// The picture for the viewer. Without its own graph, it plots the `scores` if they are given.
    pub fn into_scene(mut self, scores: Option<Vec<Score>>) -> Self {
        if self.has_graphics() {
            self.text = None;
            self.grid = None;
        }
        if self.graph.is_none()
            && let Some(scores) = scores
        {
            self.graph = Some(scores.iter().map(|score| score.0).collect());
            self.measure.get_or_insert_with(|| "Score".into());
        }
        self
    }

    /// The picture for a terminal.
    pub fn into_text(mut self) -> String {
        if !self.has_text() {
            self.grid = self.shapes_as_grid();
        }
        if !self.has_text() {
            self.text = Some("(This picture needs a browser: see `botbout show --html`.)".into());
        }
        let mut parts = aligned_rows(&self.grid.unwrap_or_default());
        parts.push(self.text.unwrap_or_default());
        parts.push(self.caption);
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    fn shapes_as_grid(&self) -> Option<Vec<Vec<String>>> {
        shapes::as_grid(self.shapes.as_deref()?, self.width?, self.height?)
    }
}

/// Replaces each `{seat N}` in one pass, so that a name which looks like a placeholder is kept.
fn fill_in_names(caption: &str, names: &[String]) -> String {
    const PLACEHOLDER: &str = "{seat ";
    let with_name = |part: &str| {
        let (seat, rest) = part.split_once('}')?;
        let name = names.get(seat.parse::<usize>().ok()?)?;
        Some(format!("{name}{rest}"))
    };
    let mut parts = caption.split(PLACEHOLDER);
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        filled += &with_name(part).unwrap_or_else(|| format!("{PLACEHOLDER}{part}"));
    }
    filled
}

/// The rows of a grid as text, with all cells equally wide and a dot in each empty one.
fn aligned_rows(grid: &[Vec<String>]) -> Vec<String> {
    let widest_cell = grid.iter().flatten().map(|cell| cell.width()).max();
    let width = widest_cell.unwrap_or(0).max(1);
    let padded = |cell: &String| text::pad(if cell.is_empty() { "." } else { cell }, width);
    let aligned = |row: &Vec<String>| Vec::from_iter(row.iter().map(padded)).join(" ");
    grid.iter().map(aligned).collect()
}
