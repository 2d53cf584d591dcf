//! The results site. Each file is generated from a run, for `report` to write or for `serve` to
//! send.

mod address;
mod assets;
mod cache;
pub mod embedded_inputs;
pub mod feedback;
mod film;
pub mod folder;
mod masking;
mod output_folder;
mod pages;
mod ranking;
mod replays;
mod scenes;
mod season;
pub mod server;
mod single;

pub use single::{is_single_page, masked_record, single_page};

use std::sync::LazyLock;

use address::Address;
use cache::SiteCache;
use season::{RoundContext, SeasonSite};

use crate::error::{Error, Result};
use crate::games::Game;
use crate::record::Record;
use crate::referee::LoadedGame;
use crate::season::SeasonRound;
use crate::tournament::BotId;
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Run};
use crate::tournament::stage::StageResults;

/// What a site shows only on request.
#[derive(Debug, Clone, Copy, Default)]
pub struct Disclosure {
    /// The bots' source files.
    pub source: bool,
    /// What bots printed in a turn with a fault.
    pub output: bool,
}

/// The site of a run at one moment. The run and its facts are [masked](crate::tournament::mask)
/// copies.
struct RunSite<'a> {
    run: &'a Run,
    /// Tells this run from others that are shown at the same address.
    id: String,
    loaded: &'a LoadedGame,
    ledger: Ledger<'a>,
    cache: &'a SiteCache,
    disclosure: Disclosure,
    /// Whether it is served by `serve`, which its pages can poll for updates.
    live: bool,
    /// Its place in a season, if it is part of that season's site.
    season: Option<&'a RoundContext>,
    /// Whether the run is a practice round, which ranks nobody.
    is_practice: bool,
}

impl<'a> RunSite<'a> {
    fn new(
        run: &'a Run,
        facts: &'a Facts,
        loaded: &'a LoadedGame,
        cache: &'a SiteCache,
        disclosure: Disclosure,
    ) -> Self {
        Self {
            run,
            id: plan_id(run),
            loaded,
            ledger: Ledger::new(&run.plan, facts),
            cache,
            disclosure,
            live: false,
            season: None,
            is_practice: SeasonRound::is_practice(run),
        }
    }

    /// Every file of the site except the replays, of which there is one for each record.
    fn pages(&self) -> Vec<Address> {
        let mut pages = vec![
            Address::Front,
            Address::Viewer,
            Address::Style,
            Address::Script,
        ];
        if self.has_field() {
            pages.push(Address::Field);
        }
        if self.finals_stage().is_some() {
            pages.extend([Address::Finals, Address::FinalsData]);
        }
        for results in &self.ledger.stages {
            pages.push(Address::Stage(results.number));
            if has_cross_table(results) {
                pages.push(Address::Cross(results.number));
            }
            for round in 1..=results.rounds.len() {
                pages.push(Address::Round(results.number, round));
            }
        }
        // Bots are numbered in the order of their real names. File times must not reveal that.
        let mut bots = Vec::from_iter(self.run.plan.bot_ids());
        bots.sort_by_key(|&bot| self.run.plan.slug(bot));
        pages.extend(bots.into_iter().map(|bot| self.bot_page(bot)));
        pages
    }

    /// The file at `address`, if the site has one.
    fn render(&self, address: &Address) -> Result<Option<Vec<u8>>> {
        let stage = |number: u32| {
            self.ledger
                .stages
                .iter()
                .find(|results| results.number == number)
        };
        match *address {
            Address::Style => Some(Ok(assets::STYLE.into())),
            Address::Script => Some(Ok(assets::SCRIPT.into())),
            Address::Front => Some(pages::front(self)),
            Address::Viewer => Some(pages::viewer(self)),
            Address::Field => self.has_field().then(|| pages::field(self)),
            Address::Finals => self.finals_stage().map(|_| pages::presenter(self)),
            Address::FinalsData => self
                .finals_stage()
                .map(|number| Ok(data_file(address, &pages::finals(self, number)))),
            Address::Stage(number) => stage(number).map(|results| pages::stage(self, results)),
            Address::Cross(number) => stage(number)
                .filter(|results| has_cross_table(results))
                .map(|results| pages::cross_table(self, results)),
            Address::Round(number, round) => stage(number)
                .filter(|results| (1..=results.rounds.len()).contains(&round))
                .map(|results| pages::round(self, results, round - 1)),
            Address::Bot(ref slug) => self
                .run
                .plan
                .bot_ids()
                .find(|&bot| self.run.plan.slug(bot) == slug)
                .map(|bot| pages::bot(self, bot)),
            Address::Team(_) => None,
            Address::Replay(id) => self
                .ledger
                .facts
                .records
                .contains_key(&id)
                .then(|| Ok(replays::file(self, id)?.bytes)),
        }
        .transpose()
    }

    /// The game as it was set up for `record`.
    fn game_of(&self, record: &Record) -> &dyn Game {
        self.loaded.in_setup(&record.head.setup).game.as_ref()
    }

    fn name(&self) -> &str {
        let stored = &self.run.plan.settings.name;
        self.season.map_or(stored, |round| &round.name)
    }

    fn has_field(&self) -> bool {
        self.ledger
            .stages
            .iter()
            .any(|results| !results.stage.is_solo())
    }

    fn finals_stage(&self) -> Option<u32> {
        finals_stage(self.run)
    }

    fn bot_page(&self, bot: BotId) -> Address {
        Address::Bot(self.run.plan.slug(bot).into())
    }
}

/// The number of the stage that the presenter shows: the last one with a bracket, even if it has
/// not begun.
fn finals_stage(run: &Run) -> Option<u32> {
    run.plan
        .settings
        .stages
        .iter()
        .rposition(|stage| stage.has_bracket())
        .map(|index| index as u32 + 1)
}

fn has_cross_table(results: &StageResults<'_>) -> bool {
    !results.stage.has_bracket() && !results.stage.is_solo()
}

/// The start of the hash of a run's plan.
fn plan_id(run: &Run) -> String {
    run.plan.hash()[..12].into()
}

/// A version string for a served run. Facts are only ever added, so their counts change whenever
/// the run does. It also changes when the run is replaced or the server restarts. `scripts/live.js`
/// parses it.
fn version(run_id: &str, facts: &Facts) -> String {
    static SERVER_START: LazyLock<i64> = LazyLock::new(|| jiff::Timestamp::now().as_microsecond());
    let Facts {
        pairings,
        records,
        rulings,
        ..
    } = facts;
    format!(
        "{run_id}.{}.{}.{}.{}",
        *SERVER_START,
        pairings.len(),
        records.len(),
        rulings.len()
    )
}

fn html(page: &impl askama::Template) -> Result<Vec<u8>> {
    page.render()
        .map(String::into_bytes)
        .map_err(|error| Error::host(format!("cannot write a page: {error}")))
}

/// Wraps JSON in a function call, which is the only way for a page opened from disk to load it.
fn data_file(address: &Address, data: &impl serde::Serialize) -> Vec<u8> {
    [
        format!("Film.deliver(\"{address}\",").as_bytes(),
        &crate::json::compact(data),
        b");\n",
    ]
    .concat()
}
