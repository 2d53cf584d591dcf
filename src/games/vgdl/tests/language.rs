//! What the parser accepts, and the errors and warnings that it gives for everything else.

use super::*;
use crate::games::vgdl::language::{Finding, FindingList, Severity};
use crate::games::vgdl::limits;
use crate::input;

const GAME: &str = "BasicGame
  SpriteSet
    coin > Resource limit=5
    ghost > Chaser stype=avatar
  LevelMapping
    c > coin ghost
  InteractionSet
    coin avatar > collectResource scoreChange=1
  TerminationSet
    SpriteCounter stype=coin win=True
";

/// Each finding as `file:line:column cause; remedy`.
fn findings(game: &str, level: &str, severity: Severity) -> Vec<String> {
    let mut findings = FindingList::default();
    let read = LoadedVgdl::read(&files(game, level), &mut findings);
    assert_eq!(
        read.is_some(),
        findings.of(Severity::Error).next().is_none()
    );
    let describe = |finding: &Finding| {
        let Finding {
            file, line, column, ..
        } = finding;
        format!("{file}:{line}:{column} {}", finding.message.brief())
    };
    findings.of(severity).map(describe).collect()
}

#[track_caller]
fn assert_found(game: &str, level: &str, severity: Severity, parts: [&str; 2]) {
    let found = findings(game, level, severity);
    let has_all_parts = |finding: &String| parts.iter().all(|part| finding.contains(part));
    assert!(
        found.iter().any(has_all_parts),
        "{parts:?} is not in {found:#?}"
    );
}

#[test]
fn a_valid_game_has_no_findings() {
    assert_eq!(findings(GAME, "Ac", Severity::Error).len(), 0);
    assert_eq!(findings(GAME, "Ac", Severity::Warning).len(), 0);
}

#[test]
fn a_misspelt_name_is_an_error_with_its_location_and_the_closest_name() {
    for (right, wrong, place) in [
        ("collectResource", "colectResource", "8:19 unknown effect"),
        ("Chaser", "Chasr", "4:13 unknown class"),
        ("SpriteCounter", "SpriteCountr", "10:5 unknown termination"),
        ("InteractionSet", "Interactions", "7:3 unknown section"),
        ("avatar", "avtar", "4:26 unknown sprite"),
        ("avatar", "avtar", "8:10 unknown sprite"),
    ] {
        assert_found(
            &GAME.replace(right, wrong),
            "Ac",
            Severity::Error,
            [place, &format!("did you mean `{right}`?")],
        );
    }
    assert_found(
        GAME,
        "A \n C",
        Severity::Error,
        [
            "level.txt:2:2 unknown map character `C`",
            "did you mean `c`?",
        ],
    );
}

#[test]
fn an_unmapped_dot_is_empty_with_a_warning() {
    assert_found(
        GAME,
        "A.c",
        Severity::Warning,
        ["level.txt:1:2", "taken as empty"],
    );
    assert!(findings(GAME, "A.c", Severity::Error).is_empty());
}

#[test]
fn an_empty_last_line_is_a_row_with_a_warning() {
    assert_found(
        GAME,
        "Ac\n\n",
        Severity::Warning,
        ["level.txt:2:1", "counts as a row"],
    );
}

#[test]
fn a_mapping_to_no_sprite_is_an_error_only_once_a_level_uses_it() {
    let game = GAME.replace("c > coin", "c > coins");
    assert_found(
        &game,
        "A",
        Severity::Warning,
        ["game.txt:6:9 unknown sprite", "did you mean `coin`?"],
    );
    assert!(findings(&game, "A", Severity::Error).is_empty());
    assert_found(
        &game,
        "Ac",
        Severity::Error,
        ["level.txt:1:2 unknown sprite", "did you mean `coin`?"],
    );
}

#[test]
fn mistakes_that_gvgai_tolerates_are_warnings() {
    for (old, new, parts) in [
        (
            "scoreChange",
            "scoreChanged",
            ["8:35", "did you mean `scoreChange`?"],
        ),
        ("limit=5", "limit=1.5", ["3:27", "a whole number"]),
        ("win=True", "win=Ture", ["10:34", "anything else loses"]),
        ("    ghost", "   ghost", ["4:4", "indented differently"]),
        (
            "    ghost > Chaser stype=avatar",
            "      ghost > Door",
            ["4:15", "takes the class Resource"],
        ),
        (
            "    ghost",
            "    coin > Resource\n    ghost",
            ["4:5", "defined again"],
        ),
        (
            "  LevelMapping",
            "    oops>Door\n  LevelMapping",
            ["5:5", "no `>`"],
        ),
        (
            "    ghost",
            "    spare > Portal\n    ghost",
            ["4:5", "needs the parameter `stype`"],
        ),
        (
            "collectResource",
            "killIfHasMore resource=con",
            ["8:42", "did you mean `coin`?"],
        ),
        (
            "collectResource",
            "undoAll notStype=gost",
            ["8:36", "did you mean `ghost`?"],
        ),
        ("coin avatar", "coin EOS", ["8:16", "needs a second sprite"]),
    ] {
        let game = GAME.replace(old, new);
        assert_found(&game, "Ac", Severity::Warning, parts);
        assert_eq!(findings(&game, "Ac", Severity::Error), [""; 0]);
    }
}

#[test]
fn mistakes_that_gvgai_drops_or_hangs_on_are_errors() {
    for (old, new, parts) in [
        ("avatar > collect", "avatar>collect", ["8:5", "no `>`"]),
        ("stype=avatar", "", ["4:5", "needs the parameter `stype`"]),
        (
            "scoreChange=1",
            "\n      coin wall > stepBack",
            ["9:7", "only the SpriteSet nests"],
        ),
        (
            "scoreChange=1",
            "scoreChange = 1",
            ["8:49", "unknown effect"],
        ),
        (
            "avatar > collectResource",
            "TIME > killSprite repeating=True",
            ["8:17", "forever"],
        ),
        (
            "collectResource",
            "addTimer timer=1 ftype=addTimer",
            ["8:42", "no sprite for this effect"],
        ),
        (
            "BasicGame",
            "BasicGame no_players=3",
            ["1:22", "choose from 1 to 2"],
        ),
        (
            "BasicGame",
            "BasicGame square_size=0",
            ["1:23", "choose from 1 to 1000"],
        ),
        ("BasicGame", "", ["2:3", "starts with `BasicGame`"]),
    ] {
        assert_found(&GAME.replace(old, new), "Ac", Severity::Error, parts);
    }
}

#[test]
fn continuous_physics_is_refused_by_name() {
    for (old, new, name) in [
        ("Chaser", "LanderAvatar", "`LanderAvatar`"),
        ("limit=5", "gravity=1", "`gravity`"),
        ("collectResource", "waterPhysics", "`waterPhysics`"),
    ] {
        assert_found(
            &GAME.replace(old, new),
            "Ac",
            Severity::Error,
            [name, "continuous physics"],
        );
    }
}

#[test]
fn a_missing_avatar_is_an_error_that_says_how_to_place_one() {
    assert_found(
        GAME,
        "cc",
        Severity::Error,
        ["0 avatars for 1 seat", "with `A`"],
    );
    assert_found(
        &GAME.replace("BasicGame", "BasicGame no_players=2"),
        "A",
        Severity::Error,
        ["1 avatar", "2 seats"],
    );
    assert_found(
        &GAME.replace("ghost", "avatar"),
        "A",
        Severity::Error,
        ["game.txt:1:1", "has no avatar"],
    );
}

#[test]
fn a_game_that_cannot_end_is_reported() {
    for game in [
        GAME.replace("collectResource", "stepBack"),
        GAME.replace("SpriteCounter stype=coin win=True", ""),
    ] {
        assert_found(
            &game,
            "Ac",
            Severity::Warning,
            ["game.txt:1:1", "cannot end"],
        );
    }
    assert_found(
        &format!("{GAME}    Timeout limit=5000"),
        "Ac",
        Severity::Warning,
        ["11:5", "can never be met"],
    );
}

#[test]
fn tabs_crlf_a_bom_comments_and_ragged_rows_load() {
    let saved = format!(
        "\u{feff}# coins\n\n{}",
        GAME.replace("  ", "\t").replace('\n', " # why\r\n")
    );
    let text = input::decode(saved.as_bytes());
    let loaded = LoadedVgdl::load(&files(&text, "Acc\nc\nccccc\n\n")).unwrap();
    let level = &loaded.levels[0];
    assert_eq!(level.width, 3);
    assert_eq!(level.height, 4);
    assert_eq!(level.sprites.len(), 13);
}

#[test]
fn every_limit_on_files_is_enforced() {
    let in_sprites =
        |lines: String| GAME.replace("  LevelMapping", &format!("{lines}\n  LevelMapping"));
    let deep = (0..limits::NESTING)
        .map(|depth| format!("    {}t{depth} >\n", " ".repeat(depth)))
        .collect();
    let many = (0..limits::TYPES)
        .map(|n| format!("    t{n} >\n"))
        .collect();
    for (game, level, cause) in [
        (
            in_sprites("#".repeat(70_000)),
            "A".into(),
            "larger than the limit",
        ),
        (in_sprites(deep), "A".into(), "nested more than"),
        (in_sprites(many), "A".into(), "sprite types"),
        (
            in_sprites(format!("    t > {}", "a=1 ".repeat(100))),
            "A".into(),
            "words",
        ),
        (
            in_sprites(format!("    t > img={}", "a".repeat(500))),
            "A".into(),
            "longer than",
        ),
        (
            in_sprites("    t > Passive wMult=1e9".into()),
            "A".into(),
            "out of range",
        ),
        (GAME.into(), "A".repeat(limits::SIDE + 1), "201 by 1 cells"),
        (
            GAME.into(),
            format!("{}\n", "c".repeat(101)).repeat(100),
            "more than 10000 sprites",
        ),
    ] {
        assert_found(&game, &level, Severity::Error, [cause, ".txt:"]);
    }
    let all_errors = in_sprites("    t > Oops\n".repeat(400));
    assert_eq!(
        findings(&all_errors, "A", Severity::Error).len(),
        limits::FINDINGS
    );
}
