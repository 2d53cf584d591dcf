//! Colours and shapes for pictures. Botbout has none of GVGAI's images, so it goes by class and rules.

use super::params::{self, Params};
use crate::games::vgdl::rules::{Effect, Kind, Looks, Rules, Shape};

/// A type without a `color` gets one of the first [`BRIGHT`].
const COLOURS: [(&str, &str); 19] = [
    ("RED", "#d94040"),
    ("BLUE", "#3b76d9"),
    ("GREEN", "#3a9e54"),
    ("ORANGE", "#ec8a2a"),
    ("PINK", "#e07ab8"),
    ("GOLD", "#d9a921"),
    ("LIGHTBLUE", "#7cc0ec"),
    ("BROWN", "#8f6a44"),
    ("LIGHTGREEN", "#8fd48a"),
    ("LIGHTRED", "#f08a80"),
    ("YELLOW", "#ecd540"),
    ("LIGHTORANGE", "#f5bd84"),
    ("LIGHTYELLOW", "#f5eda0"),
    ("DARKBLUE", "#27408b"),
    ("WHITE", "#f2f2f2"),
    ("LIGHTGRAY", "#b8bcc2"),
    ("GRAY", GRAY),
    ("DARKGRAY", "#4a4f57"),
    ("BLACK", "#1c1e22"),
];
const BRIGHT: usize = 11;
const GRAY: &str = "#7d838c";

const SHAPES: [(&str, Shape); 10] = [
    ("floor", Shape::Floor),
    ("block", Shape::Block),
    ("crate", Shape::Crate),
    ("gem", Shape::Gem),
    ("door", Shape::Door),
    ("nest", Shape::Nest),
    ("spark", Shape::Spark),
    ("arrow", Shape::Arrow),
    ("creature", Shape::Creature),
    ("avatar", Shape::Avatar),
];

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table
        .iter()
        .find(|(known, _)| *known == name)
        .map(|&(_, value)| value)
}

pub fn read(kind: Kind, shape: Shape, p: &mut Params) -> Looks {
    p.ignore(&[
        "orientedImg",
        "shrinkfactor",
        "autotiling",
        "randomtiling",
        "frameRate",
        "draw_arrow",
    ]);
    let default = if kind == Kind::WALL {
        GRAY
    } else {
        COLOURS[kind.index() % BRIGHT].1
    };
    let colour = p.parsed("color", "a colour such as RED, GOLD or LIGHTBLUE", |word| {
        named(&COLOURS, word.text)
    });
    Looks {
        colour: colour.unwrap_or(default),
        shape: p
            .word("img")
            .and_then(|word| named(&SHAPES, word.text))
            .unwrap_or(shape),
        invisible: p.by_seat(
            "invisible",
            "True or False, or one for each seat",
            params::boolean,
        ),
    }
}

/// Turns the blocks that stop nothing into floors.
pub fn mark_floors(rules: &mut Rules) {
    let mut solid = vec![false; rules.types.len()];
    for pair in &rules.pairs {
        let stops = |effect: &Effect| {
            matches!(
                effect,
                Effect::StepBack { .. }
                    | Effect::UndoAll { .. }
                    | Effect::WallBounce
                    | Effect::KillBoth
            )
        };
        if pair.rules.iter().any(|&rule| stops(&rules[rule].effect)) {
            rules[pair.b]
                .family
                .kinds
                .iter()
                .for_each(|kind| solid[kind.index()] = true);
        }
    }
    solid[Kind::WALL.index()] = true;
    for (it, solid) in rules.types.iter_mut().zip(solid) {
        if it.looks.shape == Shape::Block && !solid {
            it.looks.shape = Shape::Floor;
        }
    }
}
