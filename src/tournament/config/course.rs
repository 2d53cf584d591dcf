//! The `[season]` and `[marks]` tables of a tournament file. No run stores them, so they may change
//! at any time.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::document::Document;
use crate::error::{Error, Result};

const MAX_MARKS: f64 = 1e6;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SeasonTable {
    /// The average number of matches that a team plays in a practice round.
    pub matches: usize,
}

impl Default for SeasonTable {
    fn default() -> Self {
        Self { matches: 12 }
    }
}

impl SeasonTable {
    pub(super) fn validate(&self) -> Result<()> {
        require_range("matches", self.matches as f64, 1.0, 500.0)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarksTable {
    #[serde(default)]
    pub threshold: Vec<Threshold>,
    /// The marks for first place. Last place gets none of them.
    #[serde(default)]
    pub rank: f64,
    /// The most marks that faults can cost.
    #[serde(default)]
    pub faults: f64,
    /// The percentage of faulty turns at which the full `faults` penalty applies.
    #[serde(default = "default_faults_at")]
    pub faults_at: f64,
    pub roster: Option<String>,
}

fn default_faults_at() -> f64 {
    5.0
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    pub opponent: String,
    /// The percentage of the points against that opponent that earns `marks`.
    pub percent: Option<f64>,
    /// In place of `percent`, the mean score against that opponent that earns `marks`.
    pub score: Option<f64>,
    pub marks: f64,
}

impl Threshold {
    /// `key` is the path of its table.
    fn validate(&self, key: &str) -> Result<()> {
        match (self.percent, self.score) {
            (Some(percent), None) if percent > 0.0 && percent < 1.0 => {
                let cause = format!(
                    "{percent} percent looks like a fraction, and nearly any bot would reach it"
                );
                return Err(Error::input(cause)
                    .at_key(format!("{key}.percent"))
                    .remedy(format!("write {}", (percent * 100.0).round())));
            }
            (Some(percent), None) => require_range(&format!("{key}.percent"), percent, 0.0, 100.0)?,
            (None, Some(score)) => require_range(&format!("{key}.score"), score, -1e18, 1e18)?,
            _ => {
                return Err(
                    Error::input("a threshold needs either `percent` or `score`")
                        .at_key(key)
                        .remedy("give one, such as percent = 60"),
                );
            }
        }
        require_range(&format!("{key}.marks"), self.marks, 0.0, MAX_MARKS)
    }
}

impl MarksTable {
    /// Reads only the `[marks]` table of a tournament file.
    pub fn read(path: &Path) -> Result<(Self, Document)> {
        #[derive(Deserialize)]
        struct MarksToml {
            marks: Option<MarksTable>,
        }
        let document = Document::read(path)?;
        let table = document.parse::<MarksToml>()?.marks.ok_or_else(|| {
            Error::input("this tournament file has no [marks] table")
                .in_file(path)
                .remedy(
                    "add one, such as [marks] and below it rank = 100; `botbout marks --help` \
                     shows more",
                )
        })?;
        table
            .validate()
            .map_err(|error| document.place(error, "marks"))?;
        Ok((table, document))
    }

    /// Reads only the path of the roster from a tournament file.
    pub fn roster_in(path: &Path) -> Result<Option<PathBuf>> {
        let document = Document::read(path)?;
        let table: toml::Table = document.parse()?;
        let word = table
            .get("marks")
            .and_then(|marks| marks.get("roster")?.as_str());
        Ok(word.map(|word| document.folder().join(word.replace('\\', "/"))))
    }

    /// The highest possible mark.
    pub fn out_of(&self) -> f64 {
        self.rank + self.threshold.iter().map(|it| it.marks).sum::<f64>()
    }

    pub(super) fn validate(&self) -> Result<()> {
        require_range("rank", self.rank, 0.0, MAX_MARKS)?;
        require_range("faults", self.faults, 0.0, MAX_MARKS)?;
        require_range("faults_at", self.faults_at, 0.001, 100.0)?;
        for (index, threshold) in self.threshold.iter().enumerate() {
            threshold.validate(&format!("threshold.{index}"))?;
        }

        if self.out_of() <= 0.0 {
            return Err(Error::input("nothing here earns a mark")
                .remedy("add a line such as rank = 100, or a `threshold`"));
        }
        Ok(())
    }
}

fn require_range(key: &str, value: f64, min: f64, max: f64) -> Result<()> {
    if (min..=max).contains(&value) {
        return Ok(());
    }
    let name = key.rsplit('.').next().unwrap_or(key);
    Err(Error::input(format!("{name} cannot be {value}"))
        .at_key(key)
        .remedy(format!("choose from {min} to {max}")))
}
