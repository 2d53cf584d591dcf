//! Identifying the students in a download, and across the rounds of a season.

use crate::common::*;
use crate::intake::zip;

fn course() -> Place {
    let place = Place::high_card(
        &[("plain", "1"), ("simple", "2")],
        "[season]\nmatches = 1\n[marks]\nrank = 10\n",
    );
    place.edit("cup.toml", "bots =", "export = 'download'\nbots =");
    place
}

/// Replaces the download. Each upload is "name=card".
fn submit(place: &Place, uploads: &str) {
    place.shell("rm -rf download").exits(0);
    for (name, card) in uploads.split(", ").map(|it| it.split_once('=').unwrap()) {
        let name = name.replace('/', "_assignsubmission_file/");
        place.write(
            &format!("download/{name}.sh"),
            format!("#!/bin/sh\necho {card}\n"),
        );
    }
}

/// Plays a round. Returns the download's teams with their versions, and the teams that have left.
fn round(place: &Place, uploads: &str) -> String {
    submit(place, uploads);
    let table = place.ok("season cup.toml --json").json();
    let [names, versions] = ["name", "version"].map(|key| column(&table["standings"], key));
    let mut teams = Vec::from_iter(
        names
            .iter()
            .zip(versions)
            .map(|(name, version)| format!("{name} v{version}")),
    );
    teams.retain(|team| !team.starts_with("plain") && !team.starts_with("simple"));
    teams.sort();
    format!("{}; left {}", teams.join(", "), table["left"])
}

#[test]
fn a_new_moodle_id_is_another_person_unless_the_assignment_is_new() {
    needs!("python3");
    let place = course();
    round(&place, "Ann_11/a=3, Bob_12/a=4, Cy_13/a=5");
    assert_eq!(
        round(&place, "Ann_14/a=oops, Bob_12/a=4, Cyrus_13/a=6"),
        r#"Bob v1, Cyrus v2; left ["Ann"]"#
    );
    // Bob's new id was Cyrus's, and Cyrus submits a week after him.
    assert_eq!(
        round(&place, "Bob_13/a=7"),
        r#"Bob v2; left ["Cyrus","Ann","Ann"]"#
    );
    assert_eq!(
        round(&place, "Bob_13/a=7, Cyrus_22/a=oops"),
        r#"Bob v2, Cyrus v2; left ["Ann","Ann"]"#
    );
}

#[test]
fn two_similar_old_moodle_groups_do_not_inherit_each_others_bot() {
    needs!("python3");
    let place = course();
    let download = |red: &str, fox: &str| {
        format!(
            "Blue-Di_14/a=5, Blue-Ed_15/a=5, Red-Ann_11/a={red}, Red-Bob_12/a={red}, \
             Red-Fox-Cy_13/a={fox}"
        )
    };
    assert_eq!(
        round(&place, &download("3", "4")),
        "Blue v1, Red v1, Red-Fox v1; left []"
    );
    assert!(round(&place, &download("oops", "oops")).starts_with("Blue v1; left"));
}

#[test]
fn students_keep_their_teams_when_moodle_reveals_their_names() {
    needs!("python3");
    let place = course();
    round(&place, "Participant_11/a=3, Participant_12/a=4");
    assert_eq!(
        round(&place, "Ann_11/a=5, Bob_12/a=oops"),
        "Ann v2, Bob v1; left []"
    );
}

#[test]
fn a_canvas_group_keeps_its_team_under_a_new_representative() {
    needs!("python3");
    let place = course();
    round(
        &place,
        "owls_101_501_a=3, hawks_103_502_a=4, doejo_105_503_a=5",
    );
    place.write("r.csv", "team,id\nHawks,103\nHawks,104\ndoejo,106\n");
    place.edit("cup.toml", "[marks]", "[marks]\nroster = 'r.csv'");
    let table = round(
        &place,
        "owls_102_501_a=3, hawks_104_504_a=6, doejo_106_505_a=oops",
    );
    assert_eq!(table, r#"hawks v2, owls v1; left ["doejo"]"#);
    assert!(
        round(&place, "owls_101_506_a=7, hawks_103_507_a=oops").starts_with("hawks v2, owls v2;")
    );
}

#[test]
fn a_student_is_not_marked_on_the_bot_of_another_with_the_same_name() {
    needs!("python3");
    let place = course();
    round(&place, "doejo_101_501_a=3");
    submit(&place, "doejo_101_502_a=oops");
    place.ok("season cup.toml --final");
    // This is the final that 0.2 stored if the refused upload was another student's.
    place.edit(
        "seasons/cup/rounds/002-final/run.json",
        "\"101\"",
        "\"777\"",
    );
    submit(&place, "doejo_777_502_a=oops");
    place
        .ok("marks seasons/cup")
        .says(&["doejo: no mark", "another student with the same name"]);
    place
        .ok("season cup.toml --final --again")
        .says(&["doejo is not playing"]);
}

#[test]
fn a_bot_that_points_into_the_download_takes_the_place_of_that_upload() {
    needs!("python3");
    let place = course();
    submit(
        &place,
        "Ann_11/a=3, Ann_11/b=4, Bob_12/a=5, Jo_13/a=6, Jo_14/a=7",
    );
    place.shell("cp -r download copy").exits(0);
    let file = place.read("cup.toml");
    let with = |tables: &str| {
        place.write(
            "cup.toml",
            format!(
                "{file}[[bot]]\n{}",
                tables.replace('*', "_assignsubmission_file")
            ),
        );
        place.shell("rm -rf runs; botbout run cup.toml --plan-only")
    };
    let bots = || {
        let bots = place.json("runs/cup/run.json")["bots"].take();
        let shown = |bot: &serde_json::Value| {
            format!("{} {}", bot["name"], bot["student"]["id"]).replace('"', "")
        };
        Vec::from_iter(bots.as_array().unwrap().iter().take(4).map(shown)).join(", ")
    };
    for table in [
        "path = 'download/Ann_11*/b.sh'",
        "path = 'copy/Ann_11*'\nentry = 'b.sh'",
    ] {
        with(table).exits(0);
        assert_eq!(bots(), "Ann 11, Bob 12, Jo (13) 13, Jo (14) 14");
    }
    with("name = 'Aces'\ncommand = ['sh', 'download/Ann_11*/b.sh']").exits(0);
    assert_eq!(bots(), "Aces 11, Bob 12, Jo (13) 13, Jo (14) 14");
    assert_eq!(
        place.json("runs/cup/run.json")["bots"][0]["student"]["name"],
        "Ann"
    );
    with("name = 'Bob'\npath = 'download/Ann_11*'")
        .exits(2)
        .says(&["the name of Bob, but the files of Ann"]);
    with("name = 'Aces'\npath = 'copy/Ann_11*'")
        .exits(2)
        .says(&["entered again"]);
    with("name = 'Jo'\npath = 'bots/plain.sh'")
        .exits(2)
        .says(&["`Jo (13)`, `Jo (14)`"]);
    with("name = 'Bob'\n[[bot]]\nname = 'Bees'\npath = 'download/Bob_12*'")
        .exits(2)
        .says(&["Bob", "twice"]);
    place.write("cup.toml", file.replace("bots/*", "download/*"));
    let dry_run = place
        .ok("run cup.toml --dry-run --json")
        .says(&["already entered from the download"])
        .json();
    assert!(
        !dry_run.to_string().contains("\"name\":\"Bob_12"),
        "{dry_run}"
    );
}

#[test]
fn nothing_in_a_download_vanishes_or_merges_without_a_message() {
    needs!("python3");
    let place = course();
    place.edit("cup.toml", "'download'", "'d.zip'");
    let names = [
        "owls_101_501_bot.sh",
        "owls_101_502_bot-1.sh",
        "hawks_101_503_bot.sh",
        "team_7_104_504_bot.sh",
        "week 1/Jo_11_assignsubmission_file/a.sh",
        "week 2/Jo_11_assignsubmission_file/a.sh",
        "notes.txt",
    ];
    place.write(
        "d.zip",
        zip(&names.map(|name| (name, &b"#!/bin/sh\necho 1"[..]))),
    );
    place.ok("run cup.toml --dry-run").says(&[
        "to no student: notes.txt",
        "were read as: team_7 (104)",
        "play as different bots: hawks and owls",
        "a.sh of Jo, bot.sh of owls",
    ]);
}

#[test]
fn a_feedback_file_keeps_its_owners_name_all_season() {
    needs!("python3");
    let place = course();
    round(&place, "李雷_11/a=3, Иван_12/a=4");
    round(&place, "李雷_13/a=5, Иван_12/a=4");
    place.ok("feedback seasons/cup --to f");
    let pages = Vec::from_iter(place.files("f").into_iter().filter(|it| !it.is_ascii()));
    assert_eq!(pages, ["f/иван.html", "f/李雷-13.html"]);
}
