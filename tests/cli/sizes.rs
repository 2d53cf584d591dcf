//! `submission_size` and `submission_files`.

use crate::common::*;
use crate::containers::{assert_refused, refusals};
use crate::intake::{all_play, solo, zip};

const BOT: &str = "#!/bin/sh\necho 1\n";

#[test]
fn the_limit_on_files_holds_for_folders_archives_downloads_and_commits() {
    needs!("python3", "git");
    let place = solo();
    place.edit(
        "cup.toml",
        "bots = [",
        "export = 'download.zip'\nbots = ['clone@HEAD', ",
    );
    let names = Vec::from_iter(
        (0..2001)
            .map(|n| format!("book/{n}.dat"))
            .chain(["bot.sh".into()]),
    );
    for name in &names {
        place.write(
            &format!("clone/{name}"),
            if name == "bot.sh" { BOT } else { "" },
        );
    }
    let pack =
        "cp -r clone bots/folder; tar czf bots/tar.tgz clone; cd clone; git init -q; git add -A
        git -c user.name=A -c user.email=a@example.org commit -qm Work";
    place.shell(pack).exits(0);
    let tar = std::fs::read(place.path("bots/tar.tgz")).unwrap();
    place.write(
        "download.zip",
        zip(&[("Jo_1_assignsubmission_file/code.tgz", &tar)]),
    );

    let expected = ["Jo", "clone", "folder", "tar"].map(|name| (name, "limit of 2000 files"));
    assert_refused(&refusals(&place), &expected);
    place.edit(
        "cup.toml",
        "[[stage]]",
        "[limits]\nsubmission_files = 2100\n[[stage]]",
    );
    all_play(&place, 5);
}

#[test]
fn a_raised_size_reaches_checks_packs_seasons_and_reruns_and_starts_no_new_period() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "1"), ("b", "2")],
        "[season]\nmatches = 1\n[limits]\n",
    );
    place.write("bots/heavy/bot.sh", "#!/bin/sh\nwc -c < weights.bin\n");
    place.write("bots/heavy/weights.bin", vec![0; 65 << 20]);
    place.ok("season cup.toml").says(&[
        "heavy is not playing",
        "limit of 64MiB",
        "`submission_size`",
    ]);
    place
        .run("check bots/heavy --tournament cup.toml")
        .exits(1)
        .says(&["limit of 64MiB"]);

    place.edit(
        "cup.toml",
        "[limits]\n",
        "[limits]\nsubmission_size = '70MiB'\n",
    );
    let table = place.ok("season cup.toml --json").json();
    assert_eq!(table["period"], 1);
    assert_eq!(table["standings"][0]["name"], "heavy");
    place.ok("verify seasons/cup");
    place.ok("pack cup.toml");
    place.ok("play cup-pack bots/heavy bots/a.sh --record match.json");
    assert_eq!(place.json("match.json")["result"]["scores"][0], 65 << 20);
    place.ok("rerun match.json");
}

#[test]
fn the_limits_may_be_lowered_within_their_ranges() {
    needs!("python3");
    let place = solo();
    place.write("bots/long.sh", format!("{BOT}# {}", "x".repeat(2000)));
    place.edit(
        "cup.toml",
        "[[stage]]",
        "[limits]\nsubmission_size = '1KiB'\n[[stage]]",
    );
    assert_refused(&refusals(&place), &[("long", "limit of 1KiB")]);
    place.edit("cup.toml", "1KiB", "1TB");
    place
        .run("run cup.toml")
        .exits(2)
        .says(&["submission_size"]);
}
