//! A whole course, with the file and the commands of `docs/season.md`.

use nix::sys::signal::Signal;

use crate::common::*;

const STUDENTS: [&str; 12] = [
    "Ada Byrne",
    "Bo Chen",
    "Cy Dahl",
    "Di Eze",
    "Ed Fox",
    "Flo Gil",
    "Gus Ho",
    "Hal Ito",
    "Ivy Jain",
    "Jo Doe",
    "Kim Lee",
    "Zoë Ng",
];

fn upload(student: usize) -> String {
    format!(
        "uploads/{}_{}_assignsubmission_file/battleship_bot.py",
        STUDENTS[student],
        48101 + student
    )
}

fn download(place: &Place) {
    place
        .shell("rm -f download.zip; cd uploads; python3 -m zipfile -c ../download.zip *")
        .exits(0);
}

/// Uploads the kit's bot for a student, with `extra` code at its end.
fn submit(place: &Place, student: usize, extra: &str) {
    let kit = place.read("course-pack/kits/python/battleship_bot.py");
    let source = format!("{kit}\n# source-{student}-marker\n{extra}");
    place.write(&upload(student), source);
}

fn ladder(place: &Place) -> serde_json::Value {
    place.ok("standings seasons/course --json").json()
}

#[test]
fn a_course_goes_from_the_download_to_the_gradebook_as_written() {
    needs!("python3");
    let place = Place::new();
    let steps = blocks("docs/season.md", "sh");
    let [pack, night, publish, finals, marks] = &steps[..] else {
        panic!("{steps:?}")
    };
    place.write("course.toml", &blocks("docs/season.md", "toml")[0]);
    // The same course, with fewer and quicker matches.
    for (from, to) in [
        ("= 12", "= 2"),
        ("= 20", "= 2"),
        ("rounds = 5", "rounds = 2"),
        ("[limits]", "[limits]\nlaunch = 'match'"),
    ] {
        place.edit("course.toml", from, to);
    }
    place.shell(pack).exits(0);
    for student in 0..11 {
        submit(&place, student, "");
    }
    download(&place);
    place.shell(night).exits(0).says(&["after round 1"]);

    play_an_interrupted_round(&place, night, publish);
    start_a_new_period(&place, night, publish);
    play_the_final(&place, finals);
    fill_in_the_gradebook(&place, marks);
}

/// One broken update, one good one, and a late team. The round is killed, and then resumed.
fn play_an_interrupted_round(place: &Place, night: &str, publish: &str) {
    submit(place, 0, "def broken(:");
    submit(place, 1, "# better");
    submit(place, 11, "");
    download(place);
    let round = Running::start(&mut place.command("season course.toml"));
    eventually("a match is played", || {
        !place.files("seasons/course/rounds/002/matches").is_empty()
    });
    round.signal(Signal::SIGKILL);
    round.finish().says(&[
        "Joining: Zoë Ng",
        "New versions: Bo Chen",
        "Ada Byrne plays its last version that works",
    ]);
    assert_eq!(ladder(place)["complete"], false);
    place
        .shell(night)
        .exits(0)
        .says(&["played before", "after round 2"]);
    let table = ladder(place);
    assert_eq!(table["standings"].as_array().unwrap().len(), 12);
    assert_eq!(column(&table["refused"], "name"), ["Ada Byrne"]);
    place.shell(publish).exits(0);
    assert!(
        place
            .read("feedback/ada-byrne.html")
            .contains("def broken(:")
    );
    assert!(
        place
            .files("public")
            .iter()
            .all(|file| !place.read(file).contains("def broken"))
    );
}

fn start_a_new_period(place: &Place, night: &str, publish: &str) {
    place.edit("course.toml", "\"1s\"", "\"2s\"");
    place
        .shell(night)
        .exits(0)
        .says(&["The table starts a new period", "move_time"]);
    assert_eq!(ladder(place)["period"], 2);
    assert_eq!(ladder(place)["period_since"], 3);
    place
        .ok("rerun seasons/course/rounds/001/matches/stage-1/round-1/s1-r1-p1-m1-a1.json")
        .says(&["identical"]);
    place.shell(publish).exits(0);
    let alias = place.ok("aliases seasons/course --json").json()["aliases"][1]["alias"].take();
    let slug = alias.as_str().unwrap().to_lowercase().replace(' ', "-");
    assert!(
        place
            .read(&format!("public/team-{slug}.html"))
            .contains("<b>v2</b>")
    );
}

fn play_the_final(place: &Place, finals: &str) {
    place
        .shell(finals)
        .exits(0)
        .says(&["Verified", "004-final"]);
    let zipped = place
        .shell("python3 -m zipfile -l feedback/moodle-feedback.zip")
        .exits(0)
        .stdout;
    assert!(zipped.contains("Zoë Ng_48112_assignsubmission_file_/botbout-feedback.html"));
    assert_eq!(zipped.lines().count(), 13);
}

fn fill_in_the_gradebook(place: &Place, marks: &str) {
    let row = |(id, name): (usize, &&str)| {
        format!("\"Participant {id}\",\"{name}\",Submitted,,100.00,Yes,-\n")
    };
    let rows: String = (48101..)
        .zip(STUDENTS.iter().chain(&["No Show"]))
        .map(row)
        .collect();
    place.write(
        "grades.csv",
        format!(
            "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last \
             modified (grade)\n\
             {rows}"
        ),
    );
    place
        .shell(marks)
        .exits(0)
        .says(&["12 marks", "No Show (48113): they have no bot"]);
    let teams = place.ok("marks seasons/course --json").json()["teams"].take();
    let filled = place.read("grades-marked.csv");
    for team in teams.as_array().unwrap() {
        assert!(filled.contains(&format!(
            ",{},Submitted,{},100.00,Yes,-\n",
            team["name"].as_str().unwrap(),
            team["mark"].as_f64().unwrap()
        )));
    }
    assert!(filled.ends_with("No Show,Submitted,,100.00,Yes,-\n"));
}
