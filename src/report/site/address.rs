//! The names of a site's files. Only these are ever written, removed or served.

use std::fmt;

use crate::tournament::MatchId;

/// The one folder within a site. All pages lie at the top, so that a link is the same on each.
pub const REPLAYS: &str = "replays";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Address {
    Front,
    Stage(u32),
    Cross(u32),
    /// A stage and a round, both from 1.
    Round(u32, usize),
    Field,
    /// By the name of its frozen folder.
    Bot(String),
    /// In a season, by its slug.
    Team(String),
    /// The page that shows any replay, and one replay's data.
    Viewer,
    Replay(MatchId),
    Finals,
    FinalsData,
    Style,
    Script,
}

impl Address {
    /// The address that is spelt exactly `path`.
    pub fn parse(path: &str) -> Option<Self> {
        let between = |start: &str, end: &str| path.strip_prefix(start)?.strip_suffix(end);
        let round = || {
            let (stage, round) = between("stage-", ".html")?.split_once("-round-")?;
            Some(Self::Round(stage.parse().ok()?, round.parse().ok()?))
        };
        let is_plain = |name: &&str| {
            name.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let numbered = [
            between("stage-", ".html")
                .and_then(|number| number.parse().ok())
                .map(Self::Stage),
            between("stage-", "-cross.html")
                .and_then(|number| number.parse().ok())
                .map(Self::Cross),
            round(),
            between("bot-", ".html")
                .filter(is_plain)
                .map(|folder| Self::Bot(folder.into())),
            between("team-", ".html")
                .filter(is_plain)
                .map(|slug| Self::Team(slug.into())),
            between(&format!("{REPLAYS}/"), ".js")
                .and_then(|id| id.parse().ok())
                .map(Self::Replay),
        ];
        let fixed = [
            Self::Front,
            Self::Field,
            Self::Viewer,
            Self::Finals,
            Self::FinalsData,
            Self::Style,
            Self::Script,
        ];
        numbered
            .into_iter()
            .flatten()
            .chain(fixed)
            .find(|address| address.to_string() == path)
    }

    /// The link that plays a match.
    pub fn watch(id: MatchId) -> String {
        format!("{}?match={id}", Self::Viewer)
    }

    pub fn is_page(&self) -> bool {
        self.media_type() == "text/html"
    }

    pub fn media_type(&self) -> &'static str {
        match self {
            Self::Style => "text/css",
            Self::Script | Self::Replay(_) | Self::FinalsData => "text/javascript",
            _ => "text/html",
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Front => f.write_str("index.html"),
            Self::Stage(stage) => write!(f, "stage-{stage}.html"),
            Self::Cross(stage) => write!(f, "stage-{stage}-cross.html"),
            Self::Round(stage, round) => write!(f, "stage-{stage}-round-{round}.html"),
            Self::Field => f.write_str("field.html"),
            Self::Bot(folder) => write!(f, "bot-{folder}.html"),
            Self::Team(slug) => write!(f, "team-{slug}.html"),
            Self::Viewer => f.write_str("replay.html"),
            Self::Replay(id) => write!(f, "{REPLAYS}/{id}.js"),
            Self::Finals => f.write_str("finals.html"),
            Self::FinalsData => f.write_str("finals.js"),
            Self::Style => f.write_str("site.css"),
            Self::Script => f.write_str("site.js"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_one_spelling_and_none_leads_elsewhere() {
        for path in [
            "index.html",
            "stage-2-round-10.html",
            "stage-1-cross.html",
            "replays/s1-r2-p3-m1-a1.js",
        ] {
            assert_eq!(Address::parse(path).unwrap().to_string(), path);
        }
        for path in [
            "",
            "run.json",
            "stage-01.html",
            "stage-+1.html",
            "bot-../x.html",
            "replays/../site.js",
        ] {
            assert_eq!(Address::parse(path), None);
        }
    }
}
