//! One team's private, self-contained feedback page. It shows only the names, results and moves of
//! other teams.

mod ladder_place;
mod losses;
mod output;

use std::collections::BTreeSet;

use askama::Template;

use self::output::{FaultCase, OwnRecord};
use super::bot::{BotUsage, result_tiles};
use super::progress::RatingChart;
use super::series::ruling_sentence;
use super::sums::RankBreakdown;
use super::tiles::TileGroup;
use super::times::{ReplayLinks, TimesChart};
use super::versions::{VersionsTable, version_tile};
use super::{SeasonView, disqualified_from};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::report::site::film::{MatchContext, ShownOutput};
use crate::report::site::replays::{self, PackedFilm};
use crate::report::site::{RunSite, assets, embedded_inputs, html};
use crate::season::SeasonRound;
use crate::text;
use crate::tournament::mask::PublicName;
use crate::tournament::ruling::RulingAction;
use crate::tournament::{BotId, MatchId};

/// The team that a page is for.
pub struct FeedbackRecipient<'a> {
    /// Its real name.
    pub name: &'a str,
    /// The name that others see, if it has an alias.
    pub public_name: Option<&'a PublicName>,
    /// None if it could not play.
    pub bot: Option<BotId>,
    /// Why its newest submission does not play.
    pub refusal: Option<&'a str>,
    pub season: Option<SeasonEntry<'a>>,
}

/// A team's place in the season that the run belongs to.
#[derive(Clone, Copy)]
pub struct SeasonEntry<'a> {
    pub view: SeasonView<'a>,
    pub team: usize,
    /// The round that the run is.
    pub round: &'a SeasonRound,
}

#[derive(Template, Default)]
#[template(config = "src/report/site/askama.toml", path = "feedback.html")]
struct FeedbackPage {
    name: String,
    public_name: Option<PublicName>,
    contest: String,
    /// The matches that the faults, times and losses are from, such as "in round 3".
    scope: String,
    is_complete: bool,
    has_played: bool,
    refusal: Option<String>,
    disqualifications: Vec<String>,
    tiles: Vec<TileGroup>,
    /// Sentences that explain its place on the ladder.
    ladder: Vec<String>,
    /// The explanation of its rank in each stage of the run.
    stages: Vec<RankBreakdown>,
    /// The rulings that affect its matches.
    rulings: Vec<String>,
    progress: Option<RatingChart>,
    versions: Option<VersionsTable>,
    faults: Vec<FaultCase>,
    forfeits: Vec<String>,
    times: Option<TimesChart>,
    printed: Option<(String, String)>,
    /// Whether the bot only played alone, and so had nobody to lose to.
    is_solo: bool,
    losses: Vec<(MatchId, String)>,
    films: Vec<(MatchId, String)>,
    /// What the bot was sent in each of those matches.
    inputs: Vec<(MatchId, String)>,
    nonce: String,
}

pub struct RenderedFeedback {
    pub html: Vec<u8>,
    /// The matches that could not be replayed, and why.
    pub problems: Vec<(MatchId, Error)>,
}

pub fn feedback(site: &RunSite<'_>, recipient: &FeedbackRecipient<'_>) -> Result<RenderedFeedback> {
    let round = recipient.season.map(|entry| entry.round);
    let mut page = FeedbackPage {
        name: text::printable(recipient.name),
        public_name: recipient.public_name.cloned(),
        contest: text::printable(
            &round.map_or_else(|| site.name().into(), SeasonRound::full_title),
        ),
        scope: match round {
            Some(round) => format!("in {}", round.title),
            None if site.is_practice => "in this round".into(),
            None => "in this tournament".into(),
        },
        is_complete: site.ledger.is_complete(),
        has_played: recipient.bot.is_some(),
        refusal: recipient.refusal.map(text::printable_lines),
        is_solo: site.ledger.stages.iter().all(|it| it.stage.is_solo()),
        nonce: Seed::random()?.to_string(),
        ..FeedbackPage::default()
    };

    let mut problems = Vec::new();
    if let Some(bot) = recipient.bot {
        let used = BotUsage::of(site, bot);
        page.add_results(site, bot, &used, recipient.season)?;
        let replays = page.add_output(site, bot, &used)?;
        problems = page.add_films(site, bot, replays)?;
    }
    if let Some(entry) = recipient.season {
        page.add_season(entry);
    }
    Ok(RenderedFeedback {
        html: html(&page)?,
        problems,
    })
}

impl FeedbackPage {
    /// Adds what the bot achieved in the run, after rulings.
    fn add_results(
        &mut self,
        site: &RunSite<'_>,
        bot: BotId,
        used: &BotUsage<'_>,
        season: Option<SeasonEntry<'_>>,
    ) -> Result<()> {
        let standings = site.standings(None)?;
        let mut tiles = Vec::new();
        if let Some(row) = standings.row_of(bot) {
            tiles = result_tiles(site, &standings, row);
            if season.is_none()
                && let Some(ruling) = standings.disqualification(row)
            {
                self.disqualifications
                    .push(disqualified_from(site.name(), ruling));
            }
        }
        if let Some(entry) = season.filter(|entry| entry.round.is_final) {
            tiles.extend(version_tile(entry.view.season, entry.round, entry.team));
        }
        tiles.extend(used.tiles(site));
        let alone = if site.is_practice { " alone" } else { "" };
        self.tiles.push(TileGroup {
            heading: format!("{}{alone}", text::capitalised(&self.scope)),
            tiles,
        });

        self.stages = RankBreakdown::of(site, bot)?;
        self.rulings = own_rulings(site, bot);
        let practice = season.filter(|entry| !entry.round.is_final);
        let ladder = practice.map(|entry| entry.view.ladder);
        self.losses = losses::instructive(site, &standings, bot, ladder);
        Ok(())
    }

    /// Adds the bot's faults, times and stderr. Returns the matches that the page links to.
    fn add_output(
        &mut self,
        site: &RunSite<'_>,
        bot: BotId,
        used: &BotUsage<'_>,
    ) -> Result<Vec<MatchId>> {
        let limits = &site.run.plan.settings.limits;
        self.times = TimesChart::new(&used.matches, limits.first_turn(), ReplayLinks::Omitted);
        self.forfeits = output::forfeits(used, limits);

        let mut replays = Vec::from_iter(self.losses.iter().map(|&(id, _)| id));
        for (&kind, &count) in &used.total.faults {
            let mut matches = used.matches.iter();
            if let Some(&(id, _)) = matches.find(|(_, usage)| usage.faults.contains_key(&kind)) {
                replays.push(id);
                if let Some(own) = OwnRecord::read(site, bot, id)? {
                    self.faults
                        .extend(output::fault_case(site, &own, kind, count)?);
                }
            }
        }
        let played = used.matches.iter().map(|&(id, _)| id);
        self.printed = output::first_printed(site, bot, replays.iter().copied().chain(played))?;
        Ok(replays)
    }

    /// Embeds the replays of these matches, and returns the errors of those that do not replay.
    fn add_films(
        &mut self,
        site: &RunSite<'_>,
        bot: BotId,
        mut ids: Vec<MatchId>,
    ) -> Result<Vec<(MatchId, Error)>> {
        ids.sort_unstable();
        ids.dedup();

        let mut problems = Vec::new();
        for id in ids {
            // The page stands alone, so the site's links are left out.
            let MatchContext { title, note, .. } = replays::context(site, id);
            let context = MatchContext {
                title,
                note,
                ..MatchContext::default()
            };
            let shown = ShownOutput::Of(output::seat_of(site, bot, id));
            let film = PackedFilm::of(site, id, &context, shown)?;
            self.films.push((id, film.packed));
            match film.problem {
                Some(problem) => problems.push((id, problem)),
                None => self.add_inputs(site, bot, id)?,
            }
        }
        Ok(problems)
    }

    fn add_inputs(&mut self, site: &RunSite<'_>, bot: BotId, id: MatchId) -> Result<()> {
        let Some(inputs) = output::own_inputs(site, bot, id)? else {
            return Ok(());
        };
        for case in self.faults.iter_mut().filter(|case| case.id == id) {
            case.can_be_debugged = inputs.turns.iter().any(|turn| turn.number == case.turn);
        }
        self.inputs.push((id, embedded_inputs::pack(&inputs)?));
        Ok(())
    }

    fn add_season(&mut self, SeasonEntry { view, team, round }: SeasonEntry<'_>) {
        self.disqualifications = view.disqualifications(team);
        self.progress = RatingChart::new(&view, team);
        self.versions = VersionsTable::new(view.season, team);
        self.tiles.extend(view.ladder_tiles(team));
        if !round.is_final {
            // After a practice round, the ladder matters more than the round.
            self.tiles.reverse();
            self.ladder = ladder_place::explain(view.ladder, team);
        }
    }
}

/// The rulings on the matches of `bot` and on its entry, apart from its own disqualification.
fn own_rulings(site: &RunSite<'_>, bot: BotId) -> Vec<String> {
    let rulings = &site.ledger.rulings;
    let matches = site
        .bot_series(bot)
        .flat_map(|(.., series)| &series.matches);
    let on_matches = BTreeSet::from_iter(matches.filter_map(|entry| entry.ruling));

    let mut sentences = Vec::new();
    for ruling in rulings.all {
        let is_listed = match &ruling.action {
            RulingAction::Replace { bot: entry } if entry == rulings.entry(bot) => true,
            _ if rulings.disqualification(bot) == Some(ruling.number) => false,
            _ => on_matches.contains(&ruling.number),
        };
        if is_listed {
            let description = site.ledger.describe_ruling(ruling, None);
            sentences.push(ruling_sentence(ruling, &description));
        }
    }
    sentences
}
