//! Seeded random games: no file makes parsing or playing panic or exceed a limit.

use std::path::Path;

use super::*;
use crate::chance::{Rng, Seed};
use crate::games::vgdl::files::bundled_names;
use crate::games::vgdl::language::FindingList;
use crate::games::vgdl::survey::step_at_random;
use crate::games::vgdl::{Vgdl, limits, starters, store_setup};
use crate::games::{Rulebook, check_invariants};

const CLASSES: &str = "Immovable Passive Resource Portal Missile RandomMissile Flicker Spreader
    SpawnPoint Bomber RandomBomber BomberRandomMissile SpawnPointMultiSprite RandomNPC Chaser
    Fleeing LOSChaser PathChaser PathAltChaser";
const AVATARS: &str =
    "MovingAvatar FlakAvatar ShootAvatar ShootOnlyAvatar OngoingShootAvatar OngoingTurningAvatar";
const EFFECTS: &str = "killSprite killBoth killAll killIfHasLess killIfFromAbove killIfFast
    stepBack undoAll bounceForward pullWithIt turnAround flipDirection attractGaze align wrapAround
    teleportToExit setSpeedForAll increaseSpeedToAll wallStop wallBounce bounceDirection transformTo
    transformToAll transformIfCount transformToSingleton spawn spawnBehind spawnAbove
    updateSpawnType collectResource changeResource addHealthPoints subtractHealthPoints removeScore
    addTimer shieldFrom";
const NAMES: &str = "p q r s a b";
const NUMBERS: &str = "0 1 2 -1 0.5 3 2147483647 -2147483648 1e300 -1e300 1e-300";
const SETTINGS: &str =
    "singleton=True orientation=LEFT orientation=DOWN physicstype=CONT hidden=True,False wMult=2.5
    hMult=0.3 killSecond=True pixelPerfect=True rotateInPlace=True takeOrientation=True align=True";
const NUMERIC: &str = "speed cooldown limit value timeToLive healthPoints mass friction offset cons
    total scoreChange";

fn word(words: &'static str, rng: &mut Rng) -> &'static str {
    rng.pick(&Vec::from_iter(words.split_whitespace())).unwrap()
}

/// Every parameter that a class or effect may need, and some extreme ones.
fn parameters(rng: &mut Rng) -> String {
    let keys =
        "stype stype1 stypes stypeMissile stypeTo stype_other stypeCount spawnPoint resource"
            .split(' ');
    let needed: String = keys
        .map(|key| format!(" {key}={}", word(NAMES, rng)))
        .collect();
    let extreme: String = (0..2)
        .map(|_| format!(" {}={}", word(NUMERIC, rng), word(NUMBERS, rng)))
        .collect();
    format!(
        "{needed}{extreme} {} ftype=killAll timer=2",
        word(SETTINGS, rng)
    )
}

fn random_game(rng: &mut Rng) -> VgdlFiles {
    let class = |(name, classes)| format!("{name} > {}{};", word(classes, rng), parameters(rng));
    let types = [
        ("p", CLASSES),
        ("q", CLASSES),
        ("r", CLASSES),
        ("s", CLASSES),
        ("a", AVATARS),
        ("b", AVATARS),
    ];
    let sprites = types.map(class).concat();
    let rule = |_| {
        let first = word(NAMES, rng);
        let second = word("p q r s a b wall EOS TIME", rng);
        format!(
            "{first} {second} > {}{};",
            word(EFFECTS, rng),
            parameters(rng)
        )
    };
    let rules: String = (0..8).map(rule).collect();
    let mut row = || {
        (0..4)
            .map(|_| word("p q r s w . .", rng))
            .collect::<String>()
    };
    let level = format!("{}/a..b/{}", row(), row());
    GameSketch {
        heading: "no_players=2 obs=wall",
        sprites: &sprites,
        rules: &rules,
        ..GameSketch::default()
    }
    .files(&level)
}

fn play_briefly(loaded: &LoadedVgdl, rng: &mut Rng) {
    let mut world = loaded.start(0, rng.next_u64());
    // The number of sprites may double every tick, which soon gets too slow in a debug build.
    while world.end.is_none() && world.tick < 30 && world.work < 5000 {
        step_at_random(&mut world, rng);
        let members = Vec::from_iter(world.rules.kinds().flat_map(|kind| world.members(kind)));
        assert!(members.len() <= limits::SPRITES && world.work < 2 * limits::WORK);
        assert!(
            world.avatars.iter().all(|avatar| members.contains(&avatar)),
            "a seat lost its avatar"
        );
    }
}

#[test]
fn random_games_with_extreme_parameters_load_and_play() {
    for n in 0..200 {
        let mut rng = Seed::from_text("games").nth(n).rng();
        let files = random_game(&mut rng);
        let loaded = LoadedVgdl::load(&files).unwrap_or_else(|error| panic!("{error}"));
        play_briefly(&loaded, &mut rng);
    }
}

#[test]
fn random_games_keep_the_invariants_of_every_game() {
    for n in 0..40 {
        let seed = Seed::from_text("invariants").nth(n);
        let setup = store_setup(random_game(&mut seed.rng()), 5).unwrap();
        let game = Vgdl.load(&setup).unwrap();
        check_invariants(game.as_ref(), starters::ALL, 2, seed)
            .unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn damaged_files_are_played_or_refused_with_a_finding() {
    let mut rng = Seed::from_text("damage").rng();
    let mut played = 0;
    for name in bundled_names().into_iter().cycle().take(300) {
        let mut files = VgdlFiles::find(name, None, Path::new("")).unwrap();
        files.levels.truncate(1);
        let text = if rng.below(4) == 0 {
            &mut files.levels[0].text
        } else {
            &mut files.game.text
        };
        let start = rng.below(text.len());
        let end = (start + rng.below(12)).min(text.len());
        let replacements = ["", "\n", " ", "\t", ">", "=", ",", "#", "é", "\u{a0}", "\0"];
        text.replace_range(start..end, rng.pick(&replacements).unwrap());

        let mut findings = FindingList::default();
        let read = LoadedVgdl::read(&files, &mut findings);
        match findings.or_first_error(read) {
            Ok(loaded) => {
                play_briefly(&loaded, &mut rng);
                played += 1;
            }
            Err(error) => assert!(
                error.to_string().contains(name) && error.advice().is_some(),
                "{error}"
            ),
        }
    }
    assert!((30..270).contains(&played), "{played} of 300 were played");
}
