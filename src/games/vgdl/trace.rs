//! Plays given actions and reports each tick, to compare Botbout with another VGDL engine.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::action::AvatarAction;
use super::cartridge::Cartridge;
use super::engine::World;
use super::files::{self, Files};
use super::language::{Findings, Severity};
use crate::error::{Error, Result};

pub struct Trace {
    world: World,
    pub warnings: Vec<Error>,
}

/// The world after a tick. Places are in pixels, and lists are by seat.
#[derive(Serialize)]
pub struct Snapshot<'a> {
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
    /// `seed` is that of a `java.util.Random`.
    pub fn open(game: &Path, level: &Path, seed: i64) -> Result<Self> {
        let files = Files {
            game: files::read(game)?,
            levels: vec![files::read(level)?],
        };
        let mut findings = Findings::default();
        let cartridge = Cartridge::read(&files, &mut findings);
        let world = findings.or_first_error(cartridge)?.start(0, seed as u64);
        Ok(Self {
            world,
            warnings: findings
                .of(Severity::Warning)
                .map(|it| it.message.clone())
                .collect(),
        })
    }

    pub fn seats(&self) -> usize {
        self.world.rules.seats
    }

    pub fn is_over(&self) -> bool {
        self.world.end.is_some()
    }

    /// Plays a tick in which each seat does what `action` says.
    pub fn step(&mut self, action: impl Fn(usize) -> AvatarAction) {
        self.world.step(std::array::from_fn(action));
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        let world = &self.world;
        let mut counts = BTreeMap::new();
        let mut checksum = [0; 2];
        for kind in world.rules.kinds() {
            let mut count = 0;
            for (_, sprite) in world.living(kind) {
                count += 1;
                checksum = [
                    checksum[0] + i64::from(sprite.rect.x),
                    checksum[1] + i64::from(sprite.rect.y),
                ];
            }
            counts.extend((count > 0).then_some((world.rules[kind].name.as_str(), count)));
        }
        let avatars = || world.avatars.iter().map(|&id| &world[id]);
        Snapshot {
            scores: &world.scores[..self.seats()],
            avatars: avatars()
                .map(|it| (!it.dead).then_some([it.rect.x, it.rect.y]))
                .collect(),
            resources: world
                .avatars
                .iter()
                .map(|&id| world.resources_of(id))
                .collect(),
            health: avatars().map(|it| it.health).collect(),
            counts,
            checksum,
            winners: world.end.as_ref().map(|end| &end.winners[..self.seats()]),
        }
    }
}
