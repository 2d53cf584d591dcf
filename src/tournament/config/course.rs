//! The tables of a course: `[season]` and `[marks]`. No run stores them, so they may change at any time.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::document::Document;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SeasonTable {
    /// How many a team plays in a practice round, on average.
    pub matches: usize,
}

impl Default for SeasonTable {
    fn default() -> Self {
        Self { matches: 12 }
    }
}

impl SeasonTable {
    pub(super) fn validate(&self) -> Result<()> {
        within("matches", self.matches as f64, 1.0, 500.0)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarksTable {
    #[serde(default)]
    pub threshold: Vec<Threshold>,
    /// What the first place gets. The last gets none of it.
    #[serde(default)]
    pub rank: f64,
    /// The most that faults cost.
    #[serde(default)]
    pub faults: f64,
    /// The percentage of turns with a fault that costs all of that.
    #[serde(default = "usual_faults_at")]
    pub faults_at: f64,
    pub roster: Option<String>,
}

fn usual_faults_at() -> f64 {
    5.0
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    pub opponent: String,
    /// The percentage of the points against it that earns `marks`.
    pub percent: f64,
    pub marks: f64,
}

impl MarksTable {
    /// That of a tournament file, of which nothing else is read.
    pub fn read(path: &Path) -> Result<(Self, Document)> {
        #[derive(Deserialize)]
        struct MarksToml {
            marks: Option<MarksTable>,
        }
        let document = Document::read(path)?;
        let table = document.parse::<MarksToml>()?.marks.ok_or_else(|| {
            Error::input("this tournament file has no [marks] table")
                .in_file(path)
                .remedy("add one, such as [marks] and below it rank = 100; `botbout marks --help` shows more")
        })?;
        table
            .validate()
            .map_err(|error| document.place(error, "marks"))?;
        Ok((table, document))
    }

    /// The roster that a tournament file names, of which nothing else is read.
    pub fn roster_in(path: &Path) -> Result<Option<PathBuf>> {
        let document = Document::read(path)?;
        let table: toml::Table = document.parse()?;
        let word = table
            .get("marks")
            .and_then(|marks| marks.get("roster")?.as_str());
        Ok(word.map(|word| document.folder().join(word.replace('\\', "/"))))
    }

    pub fn out_of(&self) -> f64 {
        self.rank + self.threshold.iter().map(|it| it.marks).sum::<f64>()
    }

    pub(super) fn validate(&self) -> Result<()> {
        const MOST: f64 = 1e6;
        within("rank", self.rank, 0.0, MOST)?;
        within("faults", self.faults, 0.0, MOST)?;
        within("faults_at", self.faults_at, 0.001, 100.0)?;
        for (index, Threshold { percent, marks, .. }) in self.threshold.iter().enumerate() {
            let key = format!("threshold.{index}.percent");
            if *percent > 0.0 && *percent < 1.0 {
                let cause = format!(
                    "{percent} percent looks like a share, and nearly any bot would reach it"
                );
                return Err(Error::input(cause)
                    .at_key(key)
                    .remedy(format!("write {}", (percent * 100.0).round())));
            }
            within(&key, *percent, 0.0, 100.0)?;
            within(&format!("threshold.{index}.marks"), *marks, 0.0, MOST)?;
        }
        if self.out_of() > 0.0 {
            return Ok(());
        }
        Err(Error::input("nothing here earns a mark")
            .remedy("add a line such as rank = 100, or a `threshold`"))
    }
}

fn within(key: &str, value: f64, least: f64, most: f64) -> Result<()> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    let name = key.rsplit('.').next().unwrap_or(key);
    Err(Error::input(format!("{name} cannot be {value}"))
        .at_key(key)
        .remedy(format!("choose from {least} to {most}")))
}
