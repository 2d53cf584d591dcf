//! `botbout marks`: how marks are calculated, rosters and gradebooks.

use crate::common::*;

const SCHEME: &str = "[[stage]]\n\
                      format = 'gauntlet'\n\
                      opponents = ['reference.sh']\n\
                      matches = 2\n\
                      [marks]\n\
                      threshold = [{ opponent = 'reference.sh', percent = 50, marks = 60 }]\n\
                      rank = 40\n\
                      faults = 10\n\
                      faults_at = 100\n";

/// A run of a Canvas download. Ann beats the reference, Bob and Cy draw, Di loses, Ed faults, and
/// Flo cannot play.
fn course() -> Place {
    let place = Place::high_card(&[], SCHEME);
    place.edit("cup.toml", "bots = [\"bots/*\"]", "export = 'download'");
    place.write("reference.sh", "#!/bin/sh\necho 5\n");
    for (id, (name, card)) in (1001..).zip([
        ("ann", "9"),
        ("bob", "5"),
        ("cy", "5"),
        ("di", "1"),
        ("ed", "oops"),
    ]) {
        place.write(
            &format!("download/{name}_{id}_2001_bot.sh"),
            format!("#!/bin/sh\necho {card}\n"),
        );
    }
    place.write("download/flo_1006_2001_bot.py", "def (");
    place.ok("run cup.toml");
    place
}

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Bot (8),Current Score\r\n\
    \x20   Points Possible,,,,,10.00,100.00,(read only)\r\n\
    \"Ash, Ann\",1001,007,ann@x.edu,A,9.5,,=1+1\r\n\
    \"Bé, Bob\",1002,008,bob@x.edu,A,,,\r\n\
    \"Fox, Flo\",1006,009,flo@x.edu,A,,,\r\n\
    \"Gil, Gus\",1007,010,gus@x.edu,A,,33,\r\n\
    \"Gil, Gus\",1008,1001,gus2@x.edu,B,,,\r\n";

/// The cells of the column `Bot (8)` below its maximum.
fn grades(csv: &str) -> String {
    csv.lines()
        .skip(2)
        .map(|line| line.rsplit([',', ';', '\t']).nth(1).unwrap())
        .collect::<Vec<_>>()
        .join("|")
}

#[test]
fn each_mark_is_the_sum_of_its_parts_and_ignores_the_random_tie_break() {
    needs!("python3");
    let place = course();
    let marks = || {
        let teams = place.ok("marks runs/cup --json").json()["teams"].take();
        let mut marks = Vec::from_iter(
            column(&teams, "name")
                .into_iter()
                .zip(column(&teams, "mark"))
                .map(|(a, b)| format!("{a} {b}")),
        );
        marks.sort();
        marks.join(", ")
    };
    assert_eq!(
        marks(),
        "ann 100.0, bob 85.0, cy 85.0, di 10.0, ed 0.0, flo null"
    );
    place.ok("marks runs/cup").says(&[
        "1 of 2 points is 50%, which reaches 50%, so +60",
        "place 2.5",
        "no mark is below 0",
        "could not play",
    ]);
    place.edit("cup.toml", "percent = 50", "percent = 51");
    place.ok("ruling runs/cup disqualify ann --reason copied");
    assert_eq!(
        marks(),
        "ann null, bob 33.33, cy 33.33, di 13.33, ed 0.0, flo null"
    );
    place.edit(
        "cup.toml",
        "opponent = 'reference.sh'",
        "opponent = 'referense'",
    );
    place
        .run("marks runs/cup")
        .exits(2)
        .says(&["did you mean `reference`", "cup.toml:"]);
    place.edit("cup.toml", "percent = 51", "percent = 0.8");
    place
        .run("run cup.toml --dry-run")
        .exits(2)
        .says(&["write 80"]);
}

#[test]
fn a_gradebook_changes_only_in_its_marks_and_nobody_gets_a_silent_zero() {
    needs!("python3");
    let place = course();
    place.write("g.csv", CANVAS);
    place
        .run("marks runs/cup --into g.csv")
        .exits(2)
        .says(&["--column", "`Bot (8)`"]);
    place
        .run("marks runs/cup --into g.csv --column essay")
        .exits(2)
        .says(&["--scale"]);
    place
        .run("marks runs/cup --into g.csv --column bot --to g.csv")
        .exits(2);
    place.ok("marks runs/cup --into g.csv --column bot").says(&[
        "Fox, Flo (1006): flo has no mark",
        "Gil, Gus (1007)",
        "cy: this team's id, 1003",
    ]);
    assert_eq!(
        place.read("g-marked.csv"),
        CANVAS
            .replace("9.5,,", "9.5,100,")
            .replace("bob@x.edu,A,,,", "bob@x.edu,A,,85,")
    );
    place.ok("marks runs/cup --into g.csv --column essay --scale");
    assert!(place.read("g-marked-2.csv").contains("bob@x.edu,A,8.5,,"));
    assert_eq!(place.read("g.csv"), CANVAS);
}

#[test]
fn a_roster_gives_a_teams_mark_to_its_members_however_it_was_saved_and_never_by_a_guess() {
    needs!("python3");
    let place = course();
    place.write("g.csv", CANVAS);
    let roster = "Group;Login\r\n\
                  Équipe;ANN@x.edu\r\n\
                  Équipe; gus@x.edu\r\n\
                  ;\r\n\
                  cy;gus2@x.edu\r\n\
                  cy;nobody@x.edu\r\n";
    let utf16 = Vec::from_iter(
        format!("\u{feff}{}", roster.replace(';', "\t"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    let latin = Vec::from_iter(roster.chars().map(|c| c as u8));
    let fill = |roster: &[u8]| {
        place.write("r.csv", roster);
        let ran = place
            .shell(
                "rm -f out.csv; botbout marks runs/cup --into g.csv --column bot --roster \
                 r.csv --to out.csv",
            )
            .exits(0);
        (grades(&place.read("out.csv")), ran)
    };
    for saved in [
        roster.into(),
        format!("sep=;\r\n{roster}").into(),
        roster.replace("\r\n", "\r").into(),
        utf16,
        latin,
    ] {
        let (grades, ran) = fill(&saved);
        assert_eq!(grades, "100|85||100|85");
        ran.says(&["nobody@x.edu: line", "`SIS Login ID`"]);
    }
    let (grades, ran) = fill(b"team,name\nann,\"Gil, Gus\"\nann,\"B\xc3\xa9, Bob\"\n");
    assert_eq!(grades, "100|||33|");
    ran.says(&["matches several students", "different marks"]);
    assert_eq!(fill(b"team,sis\nbob,010\nbob,10\n").0, "100|85||85|");
    place.write("r.csv", "team,name\nann,Gil, Gus\n");
    place
        .run("marks runs/cup --roster r.csv")
        .exits(2)
        .says(&["line 2", "quotes"]);
}

#[test]
fn a_translated_moodle_worksheet_keeps_its_decimal_comma() {
    needs!("python3");
    let place = course();
    let sheet = "\u{feff}ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt \
        geändert (Bewertung)\n\
        Teilnehmer/in1001,Zoë,z@x.de,Abgegeben,,\"10,00\",-\n\
        Teilnehmer/in7,Jörg,j@x.de,Abgegeben,,\"10,00\",-\n";
    place.write("g.csv", sheet);
    place.write("r.csv", "team,email\nbob,j@x.de\n");
    // Moodle's participant 1001 is not Canvas's user 1001.
    place
        .ok("marks runs/cup --into g.csv --roster r.csv --scale")
        .says(&["Zoë (1001): they have no bot"]);
    assert_eq!(
        place.read("g-marked.csv"),
        sheet.replace("j@x.de,Abgegeben,,", "j@x.de,Abgegeben,\"8,5\",")
    );
}

#[test]
fn the_whole_runs_csv_has_columns_that_follow_the_ranks() {
    needs!("python3");
    let stages = "[[stage]]\nformat = 'round-robin'\n[[stage]]\nformat = 'knockout'\ntop = 2";
    let place = Place::high_card(&[("a", "1"), ("b", "1"), ("c", "3"), ("d", "4")], stages);
    place.ok("run cup.toml");
    let csv = place.ok("standings runs/cup --format csv").stdout;
    let cells = |heading: &str| {
        let headings = csv.lines().next().unwrap();
        let at = headings.split(',').position(|it| it == heading).unwrap();
        csv.lines()
            .skip(1)
            .map(|line| line.split(',').nth(at).unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        ["points", "place", "percentile", "stage_1_points"].map(cells),
        ["2 0 1 1", "1 2 3.5 3.5", "100 66.67 16.67 16.67", "6 4 1 1"]
    );
}
