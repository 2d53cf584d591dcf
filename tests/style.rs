//! The rules for plain code that clippy cannot check.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use regex::Regex;

/// Defines the types of `helper/linux` again, for other systems. Only one of the two is compiled.
const PORTABLE_STAND_INS: &str = "src/sandbox/helper/portable.rs";

/// The text of each Rust file in a folder, by its path from the top of the repository.
fn rust_files(folder: &str) -> BTreeMap<String, String> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pattern = format!("{}/{folder}/**/*.rs", top.display());

    let mut files = BTreeMap::new();
    for path in glob::glob(&pattern).unwrap().flatten() {
        let name = path.strip_prefix(top).unwrap().display().to_string();
        files.insert(name, fs::read_to_string(&path).unwrap());
    }
    assert!(!files.is_empty(), "{folder} has no Rust files");
    files
}

/// Whether `code`, which follows an opening parenthesis, is a tuple that ends its statement.
fn is_tuple_and_semicolon(code: &str) -> bool {
    let mut depth = 1;
    let mut has_comma = false;
    for (at, character) in code.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 1 => has_comma = true,
            _ => {}
        }
        if depth == 0 {
            return has_comma && code[at + 1..].starts_with(';');
        }
    }
    false
}

/// Finds statements that assign a tuple literal to a tuple pattern.
struct TupleAssignments(Regex);

impl TupleAssignments {
    fn new() -> Self {
        // A pattern in parentheses at the start of a line, an optional type, and `= (`.
        Self(Regex::new(r"(?m)^ *(let )?\([^;=]*\) =\s+\(").unwrap())
    }

    fn line_numbers(&self, source: &str) -> Vec<usize> {
        self.0
            .find_iter(source)
            .filter(|found| is_tuple_and_semicolon(&source[found.end()..]))
            .map(|found| source[..found.start()].lines().count() + 1)
            .collect()
    }
}

#[test]
fn tuple_assignments_are_told_apart_from_destructuring() {
    let finder = TupleAssignments::new();
    for dense in [
        "let (a, b) = (x, f(y, z));",
        "    (self.a, self.b) = (true, n);",
        "let (a, b): (u8, u8) =\n    (1, 2);",
    ] {
        assert_eq!(finder.line_numbers(dense), [1], "{dense}");
    }
    for plain in [
        "let (a, b) = f(x, y);",
        "let (a, b) = (self.split)(x, y);",
        "let pair = (x, y);",
        "let (Some(a), Some(b)) = (x, y) else { return };",
    ] {
        assert!(finder.line_numbers(plain).is_empty(), "{plain}");
    }
}

#[test]
fn each_value_is_bound_in_its_own_statement() {
    let finder = TupleAssignments::new();
    let mut found = Vec::new();
    for (name, source) in ["src", "tests", "benches"].into_iter().flat_map(rust_files) {
        for line in finder.line_numbers(&source) {
            found.push(format!("{name}:{line}"));
        }
    }
    assert!(found.is_empty(), "write separate statements: {found:#?}");
}

/// Finds the definitions of types, except in a file's test module.
struct TypeDefinitions {
    definition: Regex,
    test_module: Regex,
}

impl TypeDefinitions {
    fn new() -> Self {
        // An indented `type` is an associated type, whose name is set by its trait.
        let definition =
            r"(?m)^(?: *(?:pub\S* )?(?:struct|enum|trait|union)|(?:pub\S* )?type) (\w+)";
        Self {
            definition: Regex::new(definition).unwrap(),
            test_module: Regex::new(r"#\[cfg\(test\)\]\n(pub\S* )?mod \w+ \{").unwrap(),
        }
    }

    fn names<'a>(&self, source: &'a str) -> Vec<&'a str> {
        let product = self.test_module.split(source).next().unwrap_or_default();
        self.definition
            .captures_iter(product)
            .map(|found| found.get(1).unwrap().as_str())
            .collect()
    }
}

#[test]
fn associated_types_and_test_modules_are_not_counted() {
    let source = "pub(crate) struct A;\ntype B = A;\nimpl Add for A {\n    type Output = A;\n}\n\
                  fn f() {\n    enum C {}\n}\n#[cfg(test)]\nmod tests {\n    struct D;\n}";
    assert_eq!(TypeDefinitions::new().names(source), ["A", "B", "C"]);
}

#[test]
fn no_two_types_have_the_same_name() {
    let finder = TypeDefinitions::new();
    let files = rust_files("src");

    let mut files_by_type: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (file, source) in &files {
        let is_test = file.ends_with("tests.rs") || file.contains("/tests/");
        if is_test || file == PORTABLE_STAND_INS {
            continue;
        }
        for name in finder.names(source) {
            files_by_type.entry(name).or_default().push(file);
        }
    }

    files_by_type.retain(|_, files| files.len() > 1);
    assert!(files_by_type.is_empty(), "rename: {files_by_type:#?}");
}
