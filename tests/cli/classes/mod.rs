//! Random classes, from two weeks' downloads to the gradebook. Set `BOTBOUT_CLASSES` to try more of
//! each kind.

mod class;
mod site;

use std::collections::BTreeMap;

use botbout::Seed;

use crate::common::*;
use crate::intake::zip;
use class::{Class, Upload};
use site::Site;

/// Plays a round and a final. Returns each bot's mark, by the card that it plays.
fn play(place: &Place, site: Site, class: &Class) -> BTreeMap<String, String> {
    place.edit("cup.toml", "bots = [\"bots/*\"]", "export = 'download.zip'");
    if let Some(roster) = site.roster(class) {
        place.write("roster.csv", roster);
        place.edit("cup.toml", "[marks]", "[marks]\nroster = 'roster.csv'");
    }
    for (week, command) in ["season cup.toml", "season cup.toml --final"]
        .into_iter()
        .enumerate()
    {
        let files = site.download(class, week);
        let members = Vec::from_iter(
            files
                .iter()
                .map(|(path, text)| (path.as_str(), text.as_bytes())),
        );
        place.write("download.zip", zip(&members));
        place.ok(command);
    }
    let mut cards = BTreeMap::new();
    for (bots, moves) in place.moves("seasons/cup/rounds/002-final").into_values() {
        cards.insert(bots[0].clone(), moves[0].clone());
    }
    let teams = place.ok("marks seasons/cup --json").json()["teams"].take();
    let marks = column(&teams, "name")
        .into_iter()
        .zip(column(&teams, "mark"));
    let marks = BTreeMap::from_iter(
        marks.filter_map(|(name, mark)| Some((cards.get(&name)?.clone(), mark))),
    );
    assert_eq!(marks.len(), cards.len(), "a bot played twice: {cards:?}");
    marks
}

/// Each student's grade in a gradebook, if the cell holds a number.
fn grades_in(gradebook: &str) -> Vec<Option<f64>> {
    let mut grades = Vec::new();
    for row in csv::Reader::from_reader(gradebook.as_bytes()).into_records() {
        let row = row.unwrap();
        if !row[0].contains("Points") {
            grades.push(row[4].parse().ok());
        }
    }
    grades
}

fn each_cell_has_that_students_own_mark_or_is_reported(site: Site) {
    let numbers = match std::env::var("BOTBOUT_CLASSES") {
        Ok(count) => Vec::from_iter(0..count.parse().unwrap()),
        Err(_) => sampled(0..3, site as usize),
    };
    for number in numbers {
        let class = Class::random(
            &mut Seed::from_text(&format!("{site:?} {number}")).rng(),
            site.has_groups(),
        );
        let scheme =
            "[season]\nmatches = 1\n[[stage]]\nformat = 'solo'\nmatches = 1\n[marks]\nrank = 100\n";
        let place = Place::high_card(&[], scheme);
        let marks = play(&place, site, &class);
        place.write("g.csv", site.gradebook(&class, number % 2 == 1));
        let said = place.ok("marks seasons/cup --into g.csv").stderr;
        let copy = place.read("g-marked.csv");
        let context = format!(
            "{site:?} {number}\n{:#?}\n{copy}\n{said}",
            [0, 1].map(|week| site.download(&class, week))
        );
        let grades = grades_in(&copy);
        assert_eq!(grades.len(), class.enrolled().count());
        for (person, grade) in class.enrolled().zip(grades) {
            let team = &class.teams[person.team];
            let id = site.id(person, 1);
            let own = team
                .card()
                .and_then(|card| marks.get(&card.to_string())?.parse::<f64>().ok());
            // In a new assignment, only the name links a student to their earlier bot, and two
            // students can share a name.
            let is_namesake =
                |it: &&class::Person| (it.given, it.family) == (person.given, person.family);
            let is_in_doubt = site == Site::MoodleNewAssignment
                && team.weeks[1] == Upload::Broken
                && class.people.iter().filter(is_namesake).count() > 1;
            if is_in_doubt && team.card().is_none() {
                continue;
            }
            assert!(
                is_in_doubt || grade.is_some() == team.card().is_some(),
                "student {id} of {context}"
            );
            assert!(grade.is_none() || grade == own, "student {id} of {context}");
            assert!(
                grade.is_some() || said.contains(&format!("({id}): ")),
                "student {id} of {context}"
            );
        }
    }
}

macro_rules! test_of_each_site {
    ($($name:ident: $site:ident,)*) => {$(
        #[test]
        fn $name() {
            needs!("python3");
            each_cell_has_that_students_own_mark_or_is_reported(Site::$site);
        }
    )*};
}

test_of_each_site! {
    moodle_students_get_their_own_marks: Moodle,
    moodle_students_get_their_own_marks_in_a_new_assignment: MoodleNewAssignment,
    moodle_groups_get_their_own_marks: MoodleGroups,
    old_moodle_groups_get_their_own_marks: OldMoodleGroups,
    canvas_students_get_their_own_marks: Canvas,
    canvas_groups_get_their_own_marks: CanvasGroups,
}
