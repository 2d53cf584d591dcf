//! A module uses only those below it in the table of `docs/architecture.md`, and the
//! modules within `bot` have no import cycles.

use std::collections::{BTreeMap, BTreeSet};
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

/// The first name of every path in `source` that follows `prefix`, braces included. Comments do not
/// count.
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
                (1, '{' | ',') => {
                    names.insert(word(&path[at + 1..]));
                }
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
            // A name that `lib.rs` re-exports could come from any layer, so it counts as above them
            // all.
            let above = used
                .into_iter()
                .filter(|name| name != "VERSION" && !layers[height..].contains(name));
            wrong.extend(above.map(|name| format!("{} uses {name}", file.display())));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// For each child module of a folder, the names that it uses from that folder's module.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// The imports among the children of `folder`, which is a path from `src` such as `bot/runtime`.
fn imports_among_children(folder: &str) -> Imports {
    let directory = top().join("src").join(folder);
    let from_crate = format!("crate::{}::", folder.replace('/', "::"));
    let mut imports = Imports::new();
    for file in files_of(folder) {
        let source = fs::read_to_string(&file).unwrap();
        let module = file.strip_prefix(&directory).unwrap().with_extension("");
        let module = module.to_str().unwrap().trim_end_matches("/mod");
        let child = module.split('/').next().unwrap();
        if child == "mod" {
            continue;
        }

        let from_here = "super::".repeat(module.split('/').count());
        let used = imports.entry(child.into()).or_default();
        used.extend(names_after(&source, &from_crate));
        used.extend(names_after(&source, &from_here));
        used.remove(child);
        used.remove("self");
    }
    imports
}

/// The modules that are in an import cycle, or that depend on one.
fn modules_in_cycles(mut imports: Imports) -> Vec<String> {
    loop {
        let remaining = BTreeSet::from_iter(imports.keys().cloned());
        imports.retain(|_, used| !used.is_disjoint(&remaining));
        if imports.len() == remaining.len() {
            return imports.into_keys().collect();
        }
    }
}

#[test]
fn a_cycle_is_found_and_a_chain_is_not_one() {
    let imports = |edges: &[(&str, &str)]| -> Imports {
        let edge = |&(from, to): &(&str, &str)| (from.into(), BTreeSet::from([to.into()]));
        edges.iter().map(edge).collect()
    };
    assert!(modules_in_cycles(imports(&[("a", "b"), ("b", "c")])).is_empty());

    let with_cycle = imports(&[("a", "b"), ("b", "c"), ("c", "a"), ("d", "e")]);
    assert_eq!(modules_in_cycles(with_cycle), ["a", "b", "c"]);
}

#[test]
fn the_children_of_bot_have_no_import_cycle() {
    let source = top().join("src");
    for file in files_of("bot").iter().filter(|it| it.ends_with("mod.rs")) {
        let folder = file.parent().unwrap().strip_prefix(&source).unwrap();
        let folder = folder.to_str().unwrap();
        let in_cycles = modules_in_cycles(imports_among_children(folder));
        assert!(in_cycles.is_empty(), "in {folder}: {in_cycles:?}");
    }
}

/// A name that `bot/mod.rs` re-exports could come from any child, and so could hide a cycle.
#[test]
fn the_children_of_bot_import_from_each_other_directly() {
    let imports = imports_among_children("bot");
    assert!(imports["intake"].contains("toolchain"));
    for (child, used) in &imports {
        let reexported = Vec::from_iter(used.iter().filter(|it| !imports.contains_key(*it)));
        assert!(reexported.is_empty(), "{child} uses {reexported:?}");
    }
}
