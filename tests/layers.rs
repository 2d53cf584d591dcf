//! A module uses only those below it in the table of `docs/architecture.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn top() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The modules of the table, highest first. Each line starts with its modules, separated by commas.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(top().join("docs/architecture.md")).unwrap();
    let table = page
        .split("```text\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    table
        .lines()
        .flat_map(|line| line.split("  ").next().unwrap().split(", "))
        .map(Into::into)
        .collect()
}

fn files_of(module: &str) -> Vec<PathBuf> {
    let matching = |end| {
        glob::glob(&format!("{}/src/{module}{end}", top().display()))
            .unwrap()
            .flatten()
    };
    matching(".rs").chain(matching("/**/*.rs")).collect()
}

/// The first name of every path in `source` that follows `prefix`, braces included. Comments do not count.
fn names_after(source: &str, prefix: &str) -> BTreeSet<String> {
    let code: String = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    let word = |text: &str| {
        text.trim_start()
            .chars()
            .take_while(|c| c.is_alphanumeric() || *c == '_')
            .collect()
    };
    let mut names = BTreeSet::new();
    for path in code.split(prefix).skip(1) {
        let mut depth = 0;
        names.insert(word(path));
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => drop(names.insert(word(&path[at + 1..]))),
                _ => {}
            }
        }
    }
    names.remove("");
    names
}

#[test]
fn paths_are_found_in_braces_and_not_in_comments() {
    let source = "use crate::{a, b::{x, y},\n c};\n// crate::d\nfn f() { crate::e::g({ z }) }";
    assert_eq!(
        Vec::from_iter(names_after(source, "crate::")),
        ["a", "b", "c", "e"]
    );
}

#[test]
fn the_table_lists_every_module() {
    let library = fs::read_to_string(top().join("src/lib.rs")).unwrap();
    let declared = library.lines().filter_map(|line| {
        line.trim_start_matches("pub ")
            .strip_prefix("mod ")?
            .strip_suffix(';')
    });
    assert_eq!(
        BTreeSet::from_iter(layers()),
        declared.map(String::from).collect()
    );
}

#[test]
fn a_module_uses_only_those_below_it() {
    let layers = layers();
    let mut wrong = Vec::new();
    for (height, module) in layers.iter().enumerate() {
        for file in files_of(module) {
            let used = names_after(&fs::read_to_string(&file).unwrap(), "crate::");
            // What `lib.rs` exports again could come from any layer, so it counts as above them all.
            let above = used
                .into_iter()
                .filter(|name| name != "VERSION" && !layers[height..].contains(name));
            wrong.extend(above.map(|name| format!("{} uses {name}", file.display())));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
