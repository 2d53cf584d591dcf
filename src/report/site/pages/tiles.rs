//! Headline figures, in groups whose headings say what the figures cover.

use askama::Template;

use crate::report::site::ranking::Ranking;
use crate::text;
use crate::tournament::stage::MeanScore;
use crate::tournament::standings::{Standings, StandingsRow};

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "tiles.html")]
pub struct TileGroup {
    pub heading: String,
    pub tiles: Vec<FigureTile>,
}

impl askama::filters::HtmlSafe for TileGroup {}

pub struct FigureTile {
    name: &'static str,
    figure: String,
    remark: String,
}

impl FigureTile {
    pub fn new(name: &'static str, figure: String, remark: String) -> Self {
        Self {
            name,
            figure,
            remark,
        }
    }

    /// `coverage` says which matches it is the mean of.
    pub fn mean_score(score: MeanScore, coverage: &str) -> Self {
        let parts = Vec::from_iter(score.interval().into_iter().chain([coverage.into()]));
        Self::new("Mean score", text::score(score.mean), parts.join(", "))
    }

    /// The rank of a row of `standings`, unless it has none.
    pub fn rank(standings: &Standings, row: &StandingsRow, ranking: Ranking) -> Option<Self> {
        let mut remark = ranking.out_of(standings)?;
        if let Some(status) = row.status {
            remark.push_str(&format!(", {status}"));
        }
        Some(Self::new("Rank", row.rank.to_string(), remark))
    }
}
