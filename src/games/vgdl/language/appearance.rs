//! Chooses each type's colour and shape. Botbout has none of GVGAI's images, so it derives them
//! from the class and the rules.

use super::params::{self, Params};
use crate::games::vgdl::rules::{Icon, RuleEffect, SpriteAppearance, SpriteKind, VgdlRules};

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

const SHAPES: [(&str, Icon); 10] = [
    ("floor", Icon::Floor),
    ("block", Icon::Block),
    ("crate", Icon::Crate),
    ("gem", Icon::Gem),
    ("door", Icon::Door),
    ("nest", Icon::Nest),
    ("spark", Icon::Spark),
    ("arrow", Icon::Arrow),
    ("creature", Icon::Creature),
    ("avatar", Icon::Avatar),
];

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table
        .iter()
        .find(|(known, _)| *known == name)
        .map(|&(_, value)| value)
}

pub fn read(kind: SpriteKind, shape: Icon, params: &mut Params) -> SpriteAppearance {
    params.ignore(&[
        "orientedImg",
        "shrinkfactor",
        "autotiling",
        "randomtiling",
        "frameRate",
        "draw_arrow",
    ]);
    let default = if kind == SpriteKind::WALL {
        GRAY
    } else {
        COLOURS[kind.index() % BRIGHT].1
    };
    let colour = params.parsed("color", "a colour such as RED, GOLD or LIGHTBLUE", |word| {
        named(&COLOURS, word.text)
    });
    SpriteAppearance {
        colour: colour.unwrap_or(default),
        shape: params
            .word("img")
            .and_then(|word| named(&SHAPES, word.text))
            .unwrap_or(shape),
        invisible: params.by_seat(
            "invisible",
            "True or False, or one for each seat",
            params::boolean,
        ),
    }
}

/// Draws a block as a floor if no rule makes it stop another sprite.
pub fn mark_floors(rules: &mut VgdlRules) {
    let mut solid = vec![false; rules.types.len()];
    for pair in &rules.pairs {
        let stops = |effect: &RuleEffect| {
            matches!(
                effect,
                RuleEffect::StepBack { .. }
                    | RuleEffect::UndoAll { .. }
                    | RuleEffect::WallBounce
                    | RuleEffect::KillBoth
            )
        };
        if pair.rules.iter().any(|&rule| stops(&rules[rule].effect)) {
            for kind in &rules[pair.b].match_set.kinds {
                solid[kind.index()] = true;
            }
        }
    }
    solid[SpriteKind::WALL.index()] = true;

    for (sprite_type, solid) in rules.types.iter_mut().zip(solid) {
        if sprite_type.appearance.shape == Icon::Block && !solid {
            sprite_type.appearance.shape = Icon::Floor;
        }
    }
}
