//! Real records and tournament files against the files in `schemas/`.

use serde_json::Value;

use crate::common::*;

fn read(path: &std::path::Path) -> Value {
    let text = std::fs::read_to_string(path).unwrap();
    if path.extension().unwrap() == "toml" {
        toml::from_str(&text).unwrap()
    } else {
        serde_json::from_str(&text).unwrap()
    }
}

fn all(pattern: &str) -> Vec<std::path::PathBuf> {
    let found: Vec<_> = glob::glob(repository(pattern).to_str().unwrap())
        .unwrap()
        .flatten()
        .collect();
    assert!(!found.is_empty(), "{pattern}");
    found
}

fn assert_all_valid(schema: &str, documents: impl IntoIterator<Item = Value>) {
    let validator = jsonschema::draft202012::new(&read(&repository(schema))).unwrap();
    for document in documents {
        validator
            .validate(&document)
            .unwrap_or_else(|error| panic!("{schema}, at {}: {error}", error.instance_path()));
    }
}

#[test]
fn every_schema_is_of_draft_2020_12_and_described() {
    for path in all("schemas/**/*.json") {
        let schema = read(&path);
        assert!(jsonschema::draft202012::meta::is_valid(&schema), "{path:?}");
        assert!(schema["description"].is_string(), "{path:?}");
    }
}

#[test]
fn records_follow_their_schema() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "oops"), ("b", "noise; echo 1"), ("c", "-1")],
        "[limits]\nmax_faults = 1\n[[stage]]\nformat = 'round-robin'\nseats = 3",
    );
    place.ok("run cup.toml");
    let stored = [
        all("tests/golden/*.json"),
        all("tests/runs/**/matches/**/*.json"),
    ]
    .concat();
    assert_all_valid(
        "schemas/record.json",
        stored
            .iter()
            .map(|path| read(path))
            .chain(place.records("runs/cup")),
    );
}

#[test]
fn tournament_files_follow_their_schema_which_has_the_keys_that_are_read() {
    assert_all_valid(
        "schemas/tournament.json",
        all("tournaments/*.toml").iter().map(|path| read(path)),
    );
    let place = Place::new();
    let schema = read(&repository("schemas/tournament.json"));
    for (heading, pointer) in [
        ("", ""),
        ("[limits]", "/limits"),
        ("[runtimes]", "/runtimes"),
        ("[slurm]", "/slurm"),
        ("[season]", "/season"),
        ("[marks]", "/marks"),
        ("[[marks.threshold]]", "/marks/properties/threshold/items"),
        ("[[bot]]", "/bot/items"),
        ("[[stage]]", "/stage/items"),
    ] {
        place.write(
            "cup.toml",
            format!("game = 'battleship'\n{heading}\nqqqq = 'x'"),
        );
        let refusal = place.run("run cup.toml").exits(2).stderr;
        let mut read: Vec<&str> = refusal
            .split_once("choose from")
            .unwrap()
            .1
            .split('`')
            .skip(1)
            .step_by(2)
            .collect();
        read.sort_unstable();
        let pointer = if pointer.is_empty() {
            "/properties".into()
        } else {
            format!("/properties{pointer}/properties")
        };
        assert_eq!(
            schema
                .pointer(&pointer)
                .unwrap()
                .as_object()
                .unwrap()
                .keys()
                .collect::<Vec<_>>(),
            read
        );
    }
}
