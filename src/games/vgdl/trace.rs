//! Plays given actions and reports each tick, to compare Botbout with another VGDL engine.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::action::AvatarAction;
use super::engine::{Sprite, SpriteWorld};
use super::files::{self, VgdlFiles};
use super::language::{FindingList, Severity};
use super::loaded::LoadedVgdl;
use crate::error::{Error, Result};

pub struct Trace {
    world: SpriteWorld,
    pub warnings: Vec<Error>,
}

/// The world after a tick. Positions are in pixels, and lists are indexed by seat.
#[derive(Serialize)]
pub struct TraceSnapshot<'a> {
    scores: &'a [i64],
    avatars: Vec<Option<[i32; 2]>>,
    resources: Vec<BTreeMap<&'a str, i32>>,
    health: Vec<i32>,
    counts: BTreeMap<&'a str, usize>,
    checksum: [i64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    winners: Option<&'a [bool]>,
}

impl Trace {
    /// `seed` seeds the game's `java.util.Random`.
    pub fn open(game: &Path, level: &Path, seed: i64) -> Result<Self> {
        let files = VgdlFiles {
            game: files::read(game)?,
            levels: vec![files::read(level)?],
        };
        let mut findings = FindingList::default();
        let loaded = LoadedVgdl::read(&files, &mut findings);
        let world = findings.or_first_error(loaded)?.start(0, seed as u64);
        let warnings = findings
            .of(Severity::Warning)
            .map(|finding| finding.message.clone())
            .collect();
        Ok(Self { world, warnings })
    }

    pub fn seats(&self) -> usize {
        self.world.rules.seats
    }

    pub fn is_over(&self) -> bool {
        self.world.end.is_some()
    }

    /// Plays one tick. `action` gives each seat's action.
    pub fn step(&mut self, action: impl Fn(usize) -> AvatarAction) {
        self.world.step(std::array::from_fn(action));
    }

    pub fn snapshot(&self) -> TraceSnapshot<'_> {
        let world = &self.world;
        let mut counts = BTreeMap::new();
        let mut checksum = [0; 2];
        for kind in world.rules.kinds() {
            let mut count = 0;
            for (_, sprite) in world.living(kind) {
                count += 1;
                checksum[0] += i64::from(sprite.rect.x);
                checksum[1] += i64::from(sprite.rect.y);
            }
            if count > 0 {
                counts.insert(world.rules[kind].name.as_str(), count);
            }
        }

        let ids = || world.avatars.iter().copied();
        let position = |id| {
            let Sprite { rect, dead, .. } = world[id];
            (!dead).then_some([rect.x, rect.y])
        };
        TraceSnapshot {
            scores: &world.scores[..self.seats()],
            avatars: ids().map(position).collect(),
            resources: ids().map(|id| world.resources_of(id)).collect(),
            health: ids().map(|id| world[id].health).collect(),
            counts,
            checksum,
            winners: world.end.as_ref().map(|end| &end.winners[..self.seats()]),
        }
    }
}
