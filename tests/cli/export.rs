//! Whole downloads from Moodle and Canvas.

use std::collections::BTreeMap;

use serde_json::json;

use crate::common::*;
use crate::containers::{assert_refused, refusals};
use crate::intake::{solo, zip};

const SUM: &[u8] = b"import cards\n\
                     if __name__ == '__main__':\n    \
                     print(cards.CARD + int(open('level-1.txt').read()))";

/// A tournament of `plain` and of these files, as `download.zip` or as the folder `download`.
fn course(download: &str, files: &[(&str, &[u8])]) -> Place {
    let place = solo();
    place.edit(
        "cup.toml",
        "bots =",
        &format!("export = '{download}'\nbots ="),
    );
    submit(&place, download, files);
    place
}

fn submit(place: &Place, download: &str, files: &[(&str, &[u8])]) {
    if download.ends_with(".zip") {
        return place.write(download, zip(files));
    }
    for (name, bytes) in files {
        place.write(&format!("{download}/{name}"), bytes);
    }
}

/// Plays the tournament, and returns "name id card" for each bot.
fn played(place: &Place) -> Vec<String> {
    place.ok("run cup.toml");
    let cards: BTreeMap<_, _> = place
        .moves("runs/cup")
        .into_values()
        .map(|(bots, moves)| (bots[0].clone(), moves[0].clone()))
        .collect();
    let line = |bot: &serde_json::Value| {
        let name = bot["name"].as_str().unwrap();
        format!(
            "{name} {} {}",
            bot["student"]["id"].as_str().unwrap_or("-"),
            cards[name]
        )
    };
    place.json("runs/cup/run.json")["bots"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn each_student_of_a_moodle_download_gets_one_bot_whatever_the_others_uploaded() {
    needs!("python3");
    let code = zip(&[("team/bot.py", b"print(2)")]);
    let huge = vec![b' '; 65 << 20];
    let files: [(&str, &[u8]); 11] = [
        ("Zoë Roy_101_assignsubmission_file/owl.py", SUM),
        ("Zoë Roy_101_assignsubmission_file/cards.py", b"CARD = 3"),
        ("Zoë Roy_101_assignsubmission_file/level-1.txt", b"4"),
        ("Jo Doe_102_assignsubmission_file_/code.zip", &code),
        ("Jo Doe_102_assignsubmission_file_/report.pdf", b"%PDF"),
        (
            "Jo Doe_102_assignsubmission_onlinetext_/onlinetext.html",
            b"<p>Sorry",
        ),
        ("Jo Doe_103_assignsubmission_file_bot.py", b"print(3)"),
        ("Big Ben_104_assignsubmission_file/bot.py", &huge),
        ("Torn Tom_105_assignsubmission_file/code.zip", &code[..40]),
        ("Word Wes_106_assignsubmission_file/report.docx", &code),
        ("marks.csv", b""),
    ];
    for download in ["download.zip", "download"] {
        let place = course(download, &files);
        let expected = [
            ("Big Ben", "64MiB"),
            ("Torn Tom", "cannot be unpacked"),
            ("Word Wes", "no program"),
        ];
        assert_refused(&refusals(&place), &expected);
        assert_eq!(
            played(&place),
            [
                "Jo Doe (102) 102 2",
                "Jo Doe (103) 103 3",
                "Zoë Roy 101 7",
                "plain - 1"
            ]
        );
        assert_eq!(
            place.json("runs/cup/run.json")["not_playing"][0]["student"],
            json!({"site": "moodle", "id": "104"})
        );
    }
}

#[test]
fn canvas_renaming_is_undone_and_a_later_change_is_noticed() {
    needs!("python3");
    let code = zip(&[("bot.py", b"print(2)")]);
    let mut files: [(&str, &[u8]); 8] = [
        ("doejo_1001_2001_owl-1.py", SUM),
        ("doejo_1001_999_cards-1.py", b"CARD = 0"),
        ("doejo_1001_2003_cards-2.py", b"CARD = 3"),
        ("doejo_1001_2004_level-1.txt", b"4"),
        ("royzo_LATE_1002_2005_code-3.zip", &code),
        ("royzo_LATE_1002_2006_report.pdf", b"%PDF"),
        ("plain_1003_2007_bot.py", b"print(5)"),
        ("__MACOSX/._plain_1004_2007_bot.py", b""),
    ];
    for download in ["download.zip", "download"] {
        files[2].1 = b"CARD = 3";
        let place = course(download, &files);
        assert_eq!(
            played(&place),
            [
                "doejo 1001 7",
                "plain - 1",
                "plain (1003) 1003 5",
                "royzo 1002 2"
            ]
        );
        assert!(!place.ok("run cup.toml").stderr.contains("changed"));
        files[2].1 = b"CARD = 9";
        submit(&place, download, &files);
        let said = place.ok("run cup.toml").says(&["doejo has changed"]).stderr;
        assert_eq!(said.matches("has changed").count(), 1, "{said}");
    }
}

#[test]
fn a_table_with_a_students_name_chooses_their_entry_point_or_replaces_their_upload() {
    needs!("python3");
    let files: [(&str, &[u8]); 3] = [
        ("ann_101_201_a.py", b"print(2)"),
        ("ann_101_202_b.py", b"print(3)"),
        ("bob_102_203_bot.py", b"print("),
    ];
    let place = course("bots/download.zip", &files);
    place.write("late.py", "print(4)");
    let tables =
        "[[bot]]\nname = 'ann'\nentry = 'b.py'\n[[bot]]\nname = 'bob'\npath = 'late.py'\n[[stage]]";
    place.edit("cup.toml", "[[stage]]", tables);
    assert_eq!(played(&place), ["ann 101 3", "bob 102 4", "plain - 1"]);
}

#[test]
fn a_download_listed_under_bots_gets_advice_and_a_wrong_export_gets_its_line_number() {
    needs!("python3");
    for name in [
        "doejo_1001_2001_bot.py",
        "Jo Doe_102_assignsubmission_file/bot.py",
    ] {
        let place = solo();
        place.write(&format!("bots/{name}"), "print(1)");
        place
            .ok("run cup.toml --dry-run")
            .says(&["export = \"bots\""]);
    }
    let place = course("download.zip", &[("bot.py", b"print(1)")]);
    place
        .run("run cup.toml")
        .exits(2)
        .says(&["named like a Moodle or Canvas", "cup.toml:3"]);
    place.write("download.zip", "<html>Log in");
    place
        .run("run cup.toml")
        .exits(2)
        .says(&["download it again", "cup.toml:3"]);
    place.edit("cup.toml", "download.zip", "nowhere.zip");
    place
        .run("run cup.toml")
        .exits(2)
        .says(&["there is no download", "cup.toml:3"]);
}
