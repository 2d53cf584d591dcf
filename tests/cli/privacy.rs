//! Aliases: nothing that is published names a student.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};

use base64::Engine;

use crate::common::*;

const STUDENTS: [(&str, &str); 4] = [
    ("Annika Quist", "48101"),
    ("Bohdan Zelenko", "48102"),
    ("Chidi Okafor", "48103"),
    ("李雷", "48104"),
];
const NAMES_AND_IDS: [&str; 10] = [
    "annika", "quist", "bohdan", "zelenko", "chidi", "okafor", "李雷", "48101", "48102", "48103",
];

/// A high-card course in which each student's file is named after them. `rest` is appended to the
/// tournament file.
fn course(rest: &str) -> Place {
    let place = Place::high_card(&[("reference", "5")], rest);
    place.edit("cup.toml", "bots =", "export = 'download'\nbots =");
    for (student, (name, _)) in STUDENTS.iter().enumerate() {
        submit(
            &place,
            student,
            &format!("#!/bin/sh\n# By {name}\necho {}\n", student + 1),
        );
    }
    place
}

fn upload(student: usize) -> String {
    let (name, id) = STUDENTS[student];
    format!("download/{name}_{id}_assignsubmission_file")
}

fn submit(place: &Place, student: usize, source: &str) {
    place.write(
        &format!(
            "{}/{}.sh",
            upload(student),
            STUDENTS[student].0.replace(' ', "_")
        ),
        source,
    );
}

fn choose(place: &Place, student: usize, alias: &str) {
    place.write(
        &format!("{}/bot.toml", upload(student)),
        format!("name = {alias:?}"),
    );
}

/// Each team's alias, by its real name.
fn aliases(place: &Place, arguments: &str) -> BTreeMap<String, String> {
    let rows = &place.ok(&format!("aliases {arguments} --json")).json()["aliases"];
    column(rows, "name")
        .into_iter()
        .zip(column(rows, "alias"))
        .collect()
}

/// `text`, with its replays unpacked.
fn unpacked(text: &str) -> String {
    let unpack = |part: &str| {
        let deflated = base64::engine::general_purpose::STANDARD
            .decode(part)
            .ok()?;
        std::io::read_to_string(flate2::read::ZlibDecoder::new(&deflated[..])).ok()
    };
    Vec::from_iter(
        text.split('"')
            .map(|part| unpack(part).unwrap_or_else(|| part.into())),
    )
    .join("\"")
}

/// The names and contents of all files in a folder.
fn published(place: &Place, folder: &str) -> String {
    String::from_iter(
        place
            .files(folder)
            .iter()
            .map(|file| format!("{file}\n{}\n", unpacked(&place.read(file)))),
    )
}

/// The students' names and ids that appear as words in `text`.
fn named_in(text: &str) -> Vec<&'static str> {
    let text = text.to_lowercase();
    let words = Vec::from_iter(
        text.split(|c: char| !c.is_alphanumeric() && c != '.')
            .map(|it| it.trim_end_matches(".sh")),
    );
    let is_named = |name: &&str| {
        if name.starts_with('4') {
            words.contains(name)
        } else {
            text.contains(name)
        }
    };
    NAMES_AND_IDS.into_iter().filter(is_named).collect()
}

#[test]
fn a_runs_site_replays_and_rulings_name_no_student_unless_asked_to() {
    needs!("python3");
    let stages = "[[stage]]\n\
                  format = 'gauntlet'\n\
                  opponents = ['李雷']\n\
                  matches = 2\n\
                  [[stage]]\n\
                  format = 'swiss'\n\
                  rounds = 2\n\
                  [[stage]]\n\
                  format = 'knockout'\n\
                  matches = 1";
    let place = course(stages);
    submit(
        &place,
        1,
        "#!/bin/sh\necho \"$0 of Bohdan Zelenko\" >&2; exit 1\n",
    );
    submit(&place, 2, "");
    place.write("late/dagny.sh", "#!/bin/sh\necho 7\n");
    place.ok("run cup.toml --through-stage 1");
    place.ok("ruling runs/cup admit late/dagny.sh --name 'Dagny Lund' --reason 'Lund was ill'");
    place.ok("run cup.toml");
    place.ok(
        "ruling runs/cup disqualify 'Bohdan Zelenko' --reason 'Zelenko (48102) copied from \
         QUIST, Annika'",
    );
    place.ok(
        "ruling runs/cup replace 'Annika Quist' bots/reference.sh --reason 'See aq@example.edu'",
    );
    place.ok("run runs/cup").says(&["Annika Quist"]);
    let aliases = aliases(&place, "runs/cup");
    let plan = place.json("runs/cup/run.json");
    assert_eq!(aliases.len(), 5);

    for flags in [
        "--real-names --with-source",
        "--with-source --with-output",
        "",
    ] {
        place.ok(&format!("report runs/cup --to public {flags}"));
        let site = published(&place, "public");
        if flags.starts_with("--real-names") {
            assert!(site.contains("bot-annika-quist.html"));
            assert!(site.contains("Chidi_Okafor.sh is empty"));
            continue;
        }
        assert_eq!(named_in(&site), [""; 0], "{flags}");
        for secret in [
            "Dagny",
            "Lund",
            "example.edu",
            plan["seed"].as_str().unwrap(),
            plan["bots"][1]["hash"].as_str().unwrap(),
        ] {
            assert!(!site.contains(secret), "{secret}");
        }
        assert!(aliases.values().all(|alias| site.contains(alias)));
        assert!(site.contains("bot-reference.html"));
        assert!(site.contains(&format!("copied from {}", aliases["Annika Quist"])));
    }

    // The site has the run's own order and digest.
    let table = place.ok("standings runs/cup --json").json();
    let front = place.read("public/index.html");
    let rows = front.split_once("id=\"standings\"").unwrap().1;
    let position = |name: String| {
        rows.find(&format!(">{}<", aliases.get(&name).unwrap_or(&name)))
            .unwrap()
    };
    assert!(
        column(&table["standings"], "name")
            .into_iter()
            .map(position)
            .is_sorted()
    );
    assert!(front.contains(table["digest"].as_str().unwrap()));

    let record = &place.files("runs/cup/matches")[0];
    place.ok(&format!("show {record} --html match.html --with-output"));
    assert_eq!(named_in(&unpacked(&place.read("match.html"))), [""; 0]);
    place.ok(&format!("show {record} --html match.html --real-names"));
    assert!(place.read("match.html").contains("李雷"));
    place.ok("verify runs/cup");
}

#[test]
fn aliases_last_all_season_and_each_team_learns_only_its_own() {
    needs!("python3");
    let place = course("[season]\nmatches = 4");
    choose(&place, 0, "Night <Owls>");
    place.ok("season cup.toml");
    let first = aliases(&place, "seasons/cup");
    assert_eq!(first["Annika Quist"], "Night <Owls>");
    place.ok("report seasons/cup --to public");

    choose(&place, 1, "night 0wls");
    submit(&place, 2, "#!/bin/sh\necho Chidi\n");
    choose(&place, 3, "Larks");
    place.write(
        "download/Annika Quist_48105_assignsubmission_file/bot.sh",
        "#!/bin/sh\necho 8\n",
    );
    place.ok("season cup.toml");
    place.ok("season cup.toml --final");
    let last = aliases(&place, "seasons/cup");
    assert_eq!(
        [&last["Annika Quist (48101)"], &last["李雷"]],
        ["Night <Owls>", "Larks"]
    );
    assert!(
        ["Bohdan Zelenko", "Chidi Okafor"]
            .iter()
            .all(|&name| last[name] == first[name])
    );
    assert_eq!(aliases(&place, "seasons/cup/rounds/003-final"), last);

    place.ok("report seasons/cup --to public");
    let site = published(&place, "public");
    assert_eq!(named_in(&site), [""; 0]);
    assert!(place.read("public/rounds/001/index.html").contains("Larks"));
    assert!(!place.read("public/index.html").contains("<Owls>"));

    place.ok("feedback seasons/cup --to feedback");
    let page = unpacked(&place.read("feedback/bohdan-zelenko.html"));
    assert_eq!(named_in(&page), ["bohdan", "zelenko"]);
    assert!(page.contains(&format!(
        "Your alias is <strong>{}<",
        first["Bohdan Zelenko"]
    )));
    assert!(page.contains("The chosen alias is too similar to the name of another bot"));
    assert!(
        place
            .read("feedback/chidi-okafor.html")
            .contains("failed a trial match")
    );

    assert_server_names_no_student(&place);
}

/// Requests every page of the site in `public` from a server for `seasons/cup`.
fn assert_server_names_no_student(place: &Place) {
    let mut server = Running::start(&mut place.command("serve seasons/cup --port 0"));
    let url = BufReader::new(server.0.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let get = |path: &str| {
        let mut stream =
            std::net::TcpStream::connect(url.trim_start_matches("http://").trim_end_matches('/'))
                .unwrap();
        write!(stream, "GET /{path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    for file in place
        .files("public")
        .iter()
        .filter(|file| !file.ends_with(".txt"))
    {
        let answer = get(file.trim_start_matches("public/"));
        assert!(answer.starts_with("HTTP/1.1 200"), "{file}");
        assert!(named_in(&unpacked(&answer)).is_empty(), "{file}");
    }
    for page in [
        "team-bohdan-zelenko.html",
        "rounds/001/bot-bohdan-zelenko.html",
    ] {
        assert!(get(page).starts_with("HTTP/1.1 404"));
    }
}

#[test]
fn the_same_class_under_the_same_seed_gets_other_aliases_in_another_run() {
    needs!("python3");
    let place = course("");
    place.ok("run cup.toml --plan-only --out one");
    place.ok("run cup.toml --plan-only --out two");
    assert_ne!(aliases(&place, "one"), aliases(&place, "two"));
}

#[test]
fn a_roster_gives_aliases_by_team_name_or_id_and_overrides_a_chosen_one() {
    needs!("python3");
    let place = course("[marks]\nrank = 1\nroster = 'roster.csv'");
    choose(&place, 0, "Rude");
    let rows = "Owls,\"Quist, Annika\",1,Wise Owls\n\
                Foxes,B. Zelenko,48102,Sly Foxes\n\
                Elks,Chidi Okafor,3,\n\
                reference,,,Staff\n\
                Gone,No Show,9,Ghosts\n";
    place.write("roster.csv", format!("team,student name,id,Alias\n{rows}"));
    place.ok("run cup.toml --plan-only");
    let given = aliases(&place, "runs/cup");
    assert_eq!(
        [
            &given["Annika Quist"],
            &given["Bohdan Zelenko"],
            &given["reference"]
        ],
        ["Wise Owls", "Sly Foxes", "Staff"]
    );
    place
        .ok("report runs/cup --to public")
        .says(&["`Ghosts` matches no bot"]);
    assert!(!published(&place, "public").contains("Rude"));

    place.write(
        "other.csv",
        "First name;Last name;alias\nChidi;Okafor;Elks\n",
    );
    assert_eq!(
        aliases(&place, "runs/cup --roster other.csv")["Chidi Okafor"],
        "Elks"
    );
    place.run("report runs/cup --roster missing.csv").exits(2);
    place
        .shell("mv cup.toml moved.toml; botbout report runs/cup")
        .exits(0)
        .says(&["no aliases are taken from a roster"]);
}

#[test]
fn a_download_that_a_pattern_enters_gets_aliases_too() {
    needs!("python3");
    let place = course("");
    place.edit(
        "cup.toml",
        "export = 'download'\nbots = [",
        "bots = ['download/*', ",
    );
    place.ok("run cup.toml");
    place.ok("report runs/cup --to public");
    assert_eq!(named_in(&published(&place, "public")), [""; 0]);
}

#[test]
fn a_released_season_gets_aliases_that_never_change_and_is_not_written_to() {
    needs!("python3");
    let place = Place::new();
    place
        .shell(&format!(
            "cp -r {:?} season",
            repository("tests/runs/course/season")
        ))
        .exits(0);
    let before = place.files("season");
    assert_eq!(
        Vec::from_iter(aliases(&place, "season").into_values()),
        ["Deft Otter", "Speedy Walrus", "Snowy Gopher"]
    );
    place.ok("report season --to public");
    let site = published(&place, "public").to_lowercase();
    assert!(
        !["ash student", "ash-student", "birch", "cedar"]
            .iter()
            .any(|name| site.contains(name))
    );
    assert_eq!(place.files("season"), before);
}

#[test]
fn a_site_leaves_nothing_of_an_earlier_one_and_keeps_what_the_organiser_added() {
    needs!("python3");
    let place = Place::high_card(&[("a", "1 # SECRET"), ("b", "2")], "[season]\nmatches = 2");
    for _ in 0..3 {
        place.ok("season cup.toml --out last-year");
    }
    std::fs::rename(place.path("bots/a.sh"), place.path("bots/c.sh")).unwrap();
    place.ok("season cup.toml --out this-year");
    place.ok("run cup.toml --plan-only");
    let added = [
        "public/rounds/002/notes.html",
        "public/rounds/004/index.html",
    ];
    for (later, fresh) in [("this-year", "fresh-season"), ("runs/cup", "fresh-run")] {
        place.ok("report last-year --to public --with-source");
        for file in added {
            place.write(file, "Mine");
        }
        place.ok(&format!("report {later} --to public"));
        place.ok(&format!("report {later} --to {fresh}"));
        let mut expected = Vec::from_iter(
            place
                .files(fresh)
                .iter()
                .map(|file| file.replace(fresh, "public")),
        );
        expected.extend(added.map(String::from));
        expected.sort();
        let mut found = place.files("public");
        found.sort();
        assert_eq!(found, expected);
        assert!(!published(&place, "public").contains("SECRET"));
        assert!(!place.path("public/rounds/003").exists());
        place.shell("rm -r public").exits(0);
    }
}
