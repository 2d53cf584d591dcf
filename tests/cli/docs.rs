//! The commands in the guides are run as they are written.

use crate::common::*;

fn commands(page: &str) -> String {
    let blocks = blocks(page, "sh").concat();
    assert!(blocks.contains("botbout"), "{page}");
    blocks
}

/// A guide's commands: as written under CI, and otherwise with these `(from, to)` replacements,
/// which make the slow ones play less.
fn shortened(page: &str, replacements: &[(&str, &str)]) -> String {
    let mut script = commands(page);
    for (from, to) in replacements {
        assert!(script.contains(from), "no `{from}` in {page}");
        if !is_ci() {
            script = script.replace(from, to);
        }
    }
    script
}

#[test]
fn the_organisers_guide_and_then_the_judges_run_as_written() {
    needs!("python3");
    let place = Place::new();
    let doctor = format!(
        "PATH={:?} {BINARY:?} doctor",
        place.path_without_compilers()
    );
    let init = "botbout init
        sed -i.old -e 's/^matches = 5/matches = 1/' -e 's/^# launch/launch/' tournament.toml";
    let replacements = [("botbout doctor", &*doctor), ("botbout init", init)];
    place
        .shell(&shortened("docs/organiser.md", &replacements))
        .exits(0)
        .says(&["champion"]);
    place
        .shell(&commands("docs/judge.md"))
        .exits(0)
        .says(&["Verified", "identical", "Ruling 2"]);
}

#[test]
fn the_students_guide_runs_as_written() {
    needs!("python3", "git");
    let replacements = [
        ("check my-bot", "check my-bot --matches 1 --launch match"),
        (
            "my-bot starter:random",
            "my-bot starter:random --launch match --elo1 200",
        ),
        ("--move-time 50ms", "--move-time 50ms --rule max_ticks=2"),
    ];
    Place::new()
        .shell(&shortened("docs/student.md", &replacements))
        .exits(0)
        .says(&["No fault", "is better than", "continued from", "Tuned"]);
    Place::new()
        .shell(&commands("docs/simulator.md"))
        .exits(0)
        .says(&["\"finished\":100"]);
}

#[test]
fn the_gnu_parallel_recipe_runs_as_written() {
    needs!("python3", "parallel");
    let place = Place::lucky(6, "[[stage]]\nformat = 'swiss'\nrounds = 2");
    std::fs::rename(place.path("cup.toml"), place.path("tournament.toml")).unwrap();
    place
        .shell(&commands("docs/cluster.md"))
        .exits(0)
        .says(&["Shard 4/4 played 1 match", "12 matches played before"]);
}

/// The anchors that GitHub gives to the headings of a Markdown page.
pub fn anchors(page: &str) -> Vec<String> {
    let is_kept = |c: char| c.is_alphanumeric() || " -_".contains(c);
    page.lines()
        .filter(|line| line.starts_with('#'))
        .map(|heading| heading.to_lowercase().replace(|c| !is_kept(c), ""))
        .map(|heading| heading.trim().replace(' ', "-"))
        .collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let docs = glob::glob(repository("docs/*.md").to_str().unwrap()).unwrap();
    for page in docs.flatten().chain([repository("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        for rest in text.split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            if link.starts_with("http") {
                continue;
            }

            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.parent().unwrap().join(file),
            };
            assert!(target.exists(), "{page:?}: {link}");
            if !anchor.is_empty() {
                let anchors = anchors(&std::fs::read_to_string(target).unwrap());
                assert!(anchors.contains(&anchor.into()), "{page:?}: {link}");
            }
        }
    }
}
