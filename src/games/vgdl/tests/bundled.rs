//! The games that come with Botbout: clean, fair, and worth more than random play.

use std::path::Path;

use super::*;
use crate::chance::Seed;
use crate::games::vgdl::files::bundled_names;
use crate::games::vgdl::{Vgdl, starters};
use crate::games::{Options, Outcome, Rulebook, Starter};

#[test]
fn no_bundled_game_has_a_warning() {
    for name in bundled_names() {
        let found = Vgdl
            .load(&Vgdl.setup(name, &Options::new(), Path::new("")).unwrap())
            .unwrap()
            .warnings();
        assert!(found.is_empty(), "{}", found[0]);
    }
}

/// Each level looks the same to both seats after half a turn, so swapping their play must swap their scores.
#[test]
fn without_chance_the_two_seats_are_exact_mirror_images() {
    let mirror = |action: AvatarAction| {
        AvatarAction::ALL
            .into_iter()
            .find(|it| action != AvatarAction::Use && it.direction() == -action.direction())
    };
    let mut rng = Seed::from_text("mirror").rng();
    for name in ["gemrush", "turf", "beacon"] {
        let mut files = Files::find(name, None, Path::new("")).unwrap();
        files.game.text = files
            .game
            .text
            .replace("RandomNPC", "Passive")
            .replace("prob=0.06", "cooldown=9");
        let cartridge = Cartridge::load(&files).unwrap();
        let mut points = 0;
        for level in (0..cartridge.levels.len()).cycle().take(60) {
            let [mut straight, mut swapped] = [(); 2].map(|()| cartridge.start(level, 0));
            while straight.end.is_none() {
                // Leaning towards the middle makes the seats meet.
                let mut pick = || {
                    *rng.pick(
                        &[
                            &AvatarAction::ALL[..],
                            &[AvatarAction::Right, AvatarAction::Down],
                        ]
                        .concat(),
                    )
                    .unwrap()
                };
                let own = pick();
                let rival = pick();
                straight.step([own, mirror(rival).unwrap_or(rival)]);
                swapped.step([rival, mirror(own).unwrap_or(own)]);
                assert_eq!(
                    straight.scores,
                    [swapped.scores[1], swapped.scores[0]],
                    "{name}, level {level}"
                );
            }
            assert_eq!(
                straight.end.map(|it| it.winners),
                swapped.end.map(|it| [it.winners[1], it.winners[0]])
            );
            points += straight.scores[0];
        }
        assert!(points > 0, "{name} was never scored in");
    }
}

fn contest(name: &str, bots: &[Starter], seed: u64) -> Outcome {
    let game = Vgdl
        .load(&Vgdl.setup(name, &Options::new(), Path::new("")).unwrap())
        .unwrap();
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
