//! One call in a stack trace, as Python, Java, Node and other runtimes print it.

use std::sync::LazyLock;

use regex::Regex;

use crate::bot::is_kit_file;

static FRAME_PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        // Python.
        r#"^\s+File "(?<file>[^"]+)", line (?<line>\d+)(?:,? in (?<function>\S+))?"#,
        // Node and Java, whose frames may start with a module's name and lack a line.
        concat!(
            r"^\s+at (?<function>[^()]+?) ?\((?:file://)?",
            r"(?<file>.+?)(?::(?<line>\d+))?(?::\d+)?\)(?: \{)?$"
        ),
        // Node, outside any named function.
        r"^\s+at (?:file://)?(?<file>[^()]+):(?<line>\d+):\d+(?: \{)?$",
        // Rust, Go and C#.
        r"(?<file>[^\s():']+\.(?:rs|go|cs)):(?:line )?(?<line>\d+)",
    ]
    .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
});

/// How the names of Java's own classes start, including the name of their module.
const JAVA_RUNTIME: [&str; 4] = ["java.", "javax.", "jdk.", "sun."];

/// The paths of the bot's own files are relative.
#[derive(Clone)]
pub struct StackFrame {
    pub function: Option<String>,
    pub file: String,
    pub line: Option<u32>,
}

impl StackFrame {
    pub fn parse(line: &str) -> Option<Self> {
        let found = FRAME_PATTERNS.iter().find_map(|it| it.captures(line))?;
        // Python and Node have names such as `<module>` and `Object.<anonymous>` for no function.
        let is_named = |name: &&str| !name.starts_with('<') && !name.ends_with("<anonymous>");
        let function = found.name("function").map(|it| it.as_str());
        Some(Self {
            function: function.filter(is_named).map(String::from),
            file: found["file"].into(),
            line: found.name("line").and_then(|it| it.as_str().parse().ok()),
        })
    }

    /// Whether it is in the bot's code, and not in the runtime, a package, the kit or a driver.
    pub fn is_own(&self) -> bool {
        let function = self.function.as_deref().unwrap_or_default();
        let is_elsewhere = self.file.starts_with(['/', '<'])
            || self.file.starts_with("node:")
            || self.file.starts_with("kit/")
            || self.file.contains("node_modules/")
            || JAVA_RUNTIME.iter().any(|name| function.starts_with(name));
        self.line.is_some() && !is_elsewhere && !is_kit_file(&self.file)
    }

    /// Its file and line, such as `bot.py:3`. Any other file than the bot's is given by name only.
    pub fn place(&self) -> String {
        let file = if self.is_own() {
            &self.file
        } else {
            self.file.rsplit('/').next().unwrap_or_default()
        };
        match self.line {
            Some(line) => format!("{file}:{line}"),
            None => file.into(),
        }
    }
}
