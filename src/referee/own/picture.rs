//! A rules program's answer to `picture`, which is also the scene that the viewer draws.

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use super::shapes::{self, Shape};
use crate::games::Score;
use crate::text;

#[derive(Deserialize, Serialize)]
pub struct Picture {
    #[serde(default)]
    caption: String,
    text: Option<String>,
    grid: Option<Vec<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shapes: Option<Vec<Shape>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    svg: Option<String>,
    /// What the viewer plots for each seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<Vec<f64>>,
}

impl Picture {
    /// Refuses what cannot be drawn, and puts the bots' `names` in the caption.
    pub fn checked(mut self, names: &[String]) -> Result<Self, String> {
        if self.text.is_none() && self.grid.is_none() && self.shapes.is_none() && self.svg.is_none()
        {
            return Err("it needs `shapes`, `svg`, `text` or `grid`".into());
        }
        if self.shapes.is_some()
            && ![self.width, self.height]
                .iter()
                .all(|side| side.is_some_and(|it| it > 0.0))
        {
            return Err("`shapes` need a `width` and a `height` above 0".into());
        }
        if self
            .svg
            .as_ref()
            .is_some_and(|svg| !svg.contains("http://www.w3.org/2000/svg"))
        {
            return Err(
                "its `svg` needs the attribute xmlns=\"http://www.w3.org/2000/svg\"".into(),
            );
        }
        if self
            .graph
            .as_ref()
            .is_some_and(|graph| graph.len() != names.len())
        {
            return Err("`graph` needs a number for each seat".into());
        }
        shapes::check(self.shapes.as_deref().unwrap_or_default(), names.len())?;
        // In one pass, so that a name which looks like a gap stays as it is.
        let mut parts = self.caption.split("{seat ");
        let start = parts.next().unwrap_or_default().to_owned();
        let filled = |part: &str| {
            let (seat, rest) = part.split_once('}')?;
            Some(format!("{}{rest}", names.get(seat.parse::<usize>().ok()?)?))
        };
        self.caption = parts.fold(start, |all, part| {
            all + &filled(part).unwrap_or_else(|| format!("{{seat {part}"))
        });
        Ok(self)
    }

    /// For the viewer. Without a graph of its own it has that of the `scores`, if those may be shown.
    pub fn into_scene(mut self, scores: Option<Vec<Score>>) -> Self {
        if self.shapes.is_some() || self.svg.is_some() {
            self.text = None;
            self.grid = None;
        }
        Self {
            graph: self
                .graph
                .or_else(|| Some(scores?.iter().map(|it| it.0).collect())),
            ..self
        }
    }

    /// For a terminal.
    pub fn into_text(self) -> String {
        let Self {
            caption,
            mut text,
            mut grid,
            width,
            height,
            shapes,
            ..
        } = self;
        if text.is_none() && grid.is_none() {
            grid = shapes.and_then(|shapes| shapes::as_grid(&shapes, width?, height?));
            text = grid
                .is_none()
                .then(|| "(This picture needs a browser: see `botbout show --html`.)".into());
        }
        let width = grid
            .iter()
            .flatten()
            .flatten()
            .map(|cell| cell.width())
            .max()
            .unwrap_or(0)
            .max(1);
        let rows = grid.iter().flatten().map(|row| {
            row.iter()
                .map(|cell| text::pad(if cell.is_empty() { "." } else { cell }, width))
                .collect::<Vec<_>>()
                .join(" ")
        });
        rows.chain(text)
            .chain([caption])
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }
}
