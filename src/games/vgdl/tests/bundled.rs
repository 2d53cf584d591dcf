//! The bundled games have no warnings, are fair to both seats, and reward better-than-random play.

use std::path::Path;

use super::*;
use crate::chance::Seed;
use crate::games::vgdl::files::bundled_names;
use crate::games::vgdl::{Vgdl, starters};
use crate::games::{Game, Options, Outcome, Rulebook, Starter};

pub(super) fn load_bundled(name: &str) -> Box<dyn Game> {
    let setup = Vgdl.setup(name, &Options::new(), Path::new("")).unwrap();
    Vgdl.load(&setup).unwrap()
}

#[test]
fn no_bundled_game_has_a_warning() {
    for name in bundled_names() {
        let found = load_bundled(name).warnings();
        assert!(found.is_empty(), "{}", found[0]);
    }
}

/// Each level is symmetric under a 180-degree rotation, so swapping the seats' actions must swap
/// their scores.
#[test]
fn without_randomness_the_two_seats_are_exact_mirror_images() {
    let mirror = |action: AvatarAction| {
        AvatarAction::ALL
            .into_iter()
            .find(|other| action != AvatarAction::Use && other.direction() == -action.direction())
    };
    // A bias towards the middle makes the seats meet.
    let biased_actions = [
        &AvatarAction::ALL[..],
        &[AvatarAction::Right, AvatarAction::Down],
    ]
    .concat();
    let mut rng = Seed::from_text("mirror").rng();
    for name in ["gemrush", "turf", "beacon"] {
        let mut files = VgdlFiles::find(name, None, Path::new("")).unwrap();
        files.game.text = files
            .game
            .text
            .replace("RandomNPC", "Passive")
            .replace("prob=0.06", "cooldown=9");
        let loaded = LoadedVgdl::load(&files).unwrap();
        let mut points = 0;
        for level in (0..loaded.levels.len()).cycle().take(60) {
            let mut straight = loaded.start(level, 0);
            let mut swapped = loaded.start(level, 0);
            while straight.end.is_none() {
                let own = *rng.pick(&biased_actions).unwrap();
                let rival = *rng.pick(&biased_actions).unwrap();
                straight.step([own, mirror(rival).unwrap_or(rival)]);
                swapped.step([rival, mirror(own).unwrap_or(own)]);
                assert_eq!(
                    straight.scores,
                    [swapped.scores[1], swapped.scores[0]],
                    "{name}, level {level}"
                );
            }
            assert_eq!(
                straight.end.map(|end| end.winners),
                swapped.end.map(|end| [end.winners[1], end.winners[0]])
            );
            points += straight.scores[0];
        }
        assert!(points > 0, "{name} was never scored in");
    }
}

fn contest(name: &str, bots: &[Starter], seed: u64) -> Outcome {
    let game = load_bundled(name);
    let seed = Seed::from_text(name).nth(seed);
    let mut position = game.start(bots.len(), seed).unwrap();
    let mut rng = seed.rng();
    while let Some(due) = position.due().unwrap() {
        let chosen = (bots[due.seat.0].choose)(&position.state().unwrap(), &mut rng).unwrap();
        position.play(&chosen).unwrap().unwrap();
    }
    position.outcome().unwrap()
}

#[test]
fn greedy_beats_random_in_every_bundled_game() {
    let &[random, greedy] = starters::ALL else {
        panic!("there are two starters")
    };
    for name in ["gemrush", "turf", "beacon"] {
        assert_eq!(contest(name, &[greedy, random], 0).places, [1, 2], "{name}");
        assert_eq!(contest(name, &[random, greedy], 1).places, [2, 1], "{name}");
    }
    for name in ["vault", "orchard"] {
        let total = |bot| {
            (0..3)
                .map(|seed| contest(name, &[bot], seed).scores[0].0)
                .sum::<f64>()
        };
        assert!(total(greedy) > 2.0 * total(random) + 5.0, "{name}");
    }
}
