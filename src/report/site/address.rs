//! The names of a site's files. Only these are ever written, removed or served.

use std::fmt;

use crate::tournament::MatchId;

/// The only subfolder of a site. All pages are at the top level, so a link is the same on every
/// page.
pub const REPLAYS: &str = "replays";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Address {
    Front,
    Stage(u32),
    Cross(u32),
    /// A stage and a round, both numbered from 1.
    Round(u32, usize),
    Field,
    /// A bot's page, by the name of its frozen folder.
    Bot(String),
    /// A team's page in a season, by its slug.
    Team(String),
    /// The page that shows any replay.
    Viewer,
    /// The data of one replay.
    Replay(MatchId),
    Finals,
    FinalsData,
    Style,
    Script,
}

impl Address {
    /// The address whose file name is exactly `path`.
    pub fn parse(path: &str) -> Option<Self> {
        let fixed = [
            Self::Front,
            Self::Field,
            Self::Viewer,
            Self::Finals,
            Self::FinalsData,
            Self::Style,
            Self::Script,
        ];
        // The comparison rejects other spellings of a number, such as `01`.
        let mut candidates = fixed.into_iter().chain(Self::parse_variable(path));
        candidates.find(|address| address.to_string() == path)
    }

    /// Parses an address that contains a number or a name.
    fn parse_variable(path: &str) -> Option<Self> {
        if let Some(file) = path.strip_prefix(&format!("{REPLAYS}/")) {
            return Some(Self::Replay(file.strip_suffix(".js")?.parse().ok()?));
        }

        let (prefix, rest) = path.strip_suffix(".html")?.split_once('-')?;
        let is_slug = rest
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        match prefix {
            "bot" if is_slug => Some(Self::Bot(rest.into())),
            "team" if is_slug => Some(Self::Team(rest.into())),
            "stage" => {
                if let Some(stage) = rest.strip_suffix("-cross") {
                    Some(Self::Cross(stage.parse().ok()?))
                } else if let Some((stage, round)) = rest.split_once("-round-") {
                    Some(Self::Round(stage.parse().ok()?, round.parse().ok()?))
                } else {
                    Some(Self::Stage(rest.parse().ok()?))
                }
            }
            _ => None,
        }
    }

    /// The link that plays a match.
    pub fn watch(id: MatchId) -> String {
        format!("{}?match={id}", Self::Viewer)
    }

    pub fn is_page(&self) -> bool {
        !matches!(
            self,
            Self::Style | Self::Script | Self::Replay(_) | Self::FinalsData
        )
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
    fn an_address_has_one_spelling_and_cannot_leave_the_site() {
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
