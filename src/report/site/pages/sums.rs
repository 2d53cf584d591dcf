//! The explanation of a bot's rank in each stage, term by term, as `standings --explain` gives it.

use askama::Template;

use super::format_name;
use crate::error::Result;
use crate::report::site::RunSite;
use crate::report::site::ranking::Ranking;
use crate::tournament::BotId;
use crate::tournament::stage::StageResults;
use crate::tournament::standings::{RankExplanation, explain_in};

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "sums.html")]
pub struct RankBreakdown {
    pub stage: String,
    /// The rank, and what decided it, as a sentence.
    pub verdict: String,
    explanation: RankExplanation,
}

impl askama::filters::HtmlSafe for RankBreakdown {}

impl RankBreakdown {
    /// One explanation for each stage that ranks the bot.
    pub fn of(site: &RunSite<'_>, bot: BotId) -> Result<Vec<Self>> {
        site.ledger
            .stages
            .iter()
            .filter_map(|results| Self::in_stage(site, results, bot).transpose())
            .collect()
    }

    pub fn in_stage(
        site: &RunSite<'_>,
        results: &StageResults<'_>,
        bot: BotId,
    ) -> Result<Option<Self>> {
        if !results.field.contains(&bot) {
            return Ok(None);
        }
        let standings = site.standings(Some(results.number))?;
        let Some(out_of) = Ranking::of(&standings, site.is_practice).out_of(&standings) else {
            return Ok(None);
        };
        let explanation = explain_in(results, site.order(results.number), bot)?;
        let status = explanation
            .status
            .as_ref()
            .map(|status| format!(": {status}"))
            .unwrap_or_default();
        let decided = match &explanation.decider {
            _ if results.is_disqualified(bot) => " Disqualified bots are ranked last.".into(),
            Some(decider) => format!(" It is {}.", decider.in_full()),
            None => String::new(),
        };
        let verdict = format!("Rank {} {out_of}{status}.{decided}", explanation.rank);
        Ok(Some(Self {
            stage: format!("Stage {}: {}", results.number, format_name(results.stage)),
            verdict,
            explanation,
        }))
    }
}
