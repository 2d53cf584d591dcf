//! Finds the error, and the bot's own line, in what a runtime printed as the bot died.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::frame::StackFrame;
use crate::text;

/// A line that starts with the name of an exception, or that announces Go's panic.
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let prefix = r#"(?:Exception in thread ".*" |Caused by: |Unhandled exception\. )?"#;
    let error = r"[\w.$]*(?:Error|Exception)\b.*|panic: .*";
    Regex::new(&format!("^{prefix}(?<error>{error})")).expect("a valid pattern")
});

/// What the C library prints for a failed `assert`.
static ASSERTION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^[^:]*: (?:src/)?(?<file>[^:]+):(?<line>\d+): .*(?<error>Assertion .* failed)";
    Regex::new(pattern).expect("a valid pattern")
});

pub struct Crash {
    /// Such as `IndexError: list index out of range`.
    pub error: String,
    /// The innermost call comes first.
    pub frames: Vec<StackFrame>,
}

impl Crash {
    /// In `stderr`, the paths of the bot's own files are relative.
    pub fn find(stderr: &str) -> Option<Self> {
        let lines: Vec<&str> = stderr.lines().collect();
        Self::of_python(&lines)
            .or_else(|| Self::of_rust(&lines))
            .or_else(|| Self::of_assertion(&lines))
            .or_else(|| Self::of_cpp(&lines))
            .or_else(|| Self::of_error_above_frames(&lines))
            .or_else(|| Self::of_thrown_value(&lines))
    }

    /// Python prints the frames, with the innermost last, and then the error.
    fn of_python(lines: &[&str]) -> Option<Self> {
        let innermost = lines.iter().rposition(|it| it.starts_with("  File \""))?;
        let error = lines[innermost..].iter().find(|it| !is_indented(it))?;
        let traceback = lines[..=innermost].iter().rev();
        let traceback = traceback.take_while(|it| is_indented(it));
        Some(Self::new(error, traceback))
    }

    fn of_rust(lines: &[&str]) -> Option<Self> {
        let is_heading = |it: &&str| it.contains("thread '") && it.contains(" panicked at ");
        let heading = lines.iter().rposition(is_heading)?;
        let mut crash = Self::new(lines.get(heading + 1)?, [&lines[heading]]);
        // The compiler is given loose files under this folder.
        for frame in &mut crash.frames {
            frame.file = frame.file.trim_start_matches("src/").into();
        }
        Some(crash)
    }

    fn of_assertion(lines: &[&str]) -> Option<Self> {
        let found = ASSERTION.captures(lines.last()?)?;
        Some(Self {
            error: found["error"].into(),
            frames: vec![StackFrame {
                function: None,
                file: found["file"].into(),
                line: found["line"].parse().ok(),
            }],
        })
    }

    fn of_cpp(lines: &[&str]) -> Option<Self> {
        const HEADING: &str = "terminate called after throwing an instance of ";
        let heading = lines.iter().rposition(|it| it.contains(HEADING))?;
        let class = lines[heading].split_once(HEADING)?.1.trim_matches('\'');
        let next_line = lines.get(heading + 1).unwrap_or(&"");
        Some(match next_line.trim().strip_prefix("what():") {
            Some(what) => Self::new(&format!("{class}: {}", what.trim()), []),
            None => Self::new(&format!("an uncaught {class}"), []),
        })
    }

    /// Java, Node, C# and Go print the error, and then the frames with the innermost first.
    fn of_error_above_frames(lines: &[&str]) -> Option<Self> {
        let last_frame = lines
            .iter()
            .rposition(|it| StackFrame::parse(it).is_some())?;
        let heading = lines[..last_frame]
            .iter()
            .rposition(|it| ERROR.is_match(it))?;
        let found = ERROR.captures(lines[heading])?;
        let mut crash = Self::new(&found["error"], &lines[heading + 1..]);
        if crash.error.starts_with("SyntaxError") {
            // Node's frames lead to the import. The file's own line is quoted above the error.
            let quoted = lines[..heading].iter().rev().take(4);
            let place = quoted.filter_map(|it| StackFrame::parse(&format!("  at {it}:1")));
            crash.frames.splice(..0, place);
        }
        Some(crash)
    }

    /// Node prints no frames for a thrown value that is not an `Error`.
    fn of_thrown_value(lines: &[&str]) -> Option<Self> {
        let hint = lines
            .iter()
            .rposition(|it| it.contains("--trace-uncaught"))?;
        let value = lines[..hint].last()?;
        Some(Self::new(&format!("the thrown value \"{value}\""), []))
    }

    fn new<'a>(error: &str, lines: impl IntoIterator<Item = &'a &'a str>) -> Self {
        let frames = lines.into_iter().filter_map(|line| StackFrame::parse(line));
        Self {
            error: error.trim().into(),
            frames: frames.collect(),
        }
    }
}

fn is_indented(line: &str) -> bool {
    line.starts_with(' ')
}

/// The error and its place, such as `IndexError: list index out of range, at bot.py:3`.
impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::clip(&self.error, 200))?;
        match self.frames.iter().find(|frame| frame.is_own()) {
            Some(frame) => write!(f, ", at {}", frame.place()),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_and_the_bots_innermost_line_are_found_in_each_runtimes_trace() {
        let python = "Traceback (most recent call last):\n  \
            File \"bot.py\", line 9, in <module>\n    play(choose)\n  \
            File \"kit/botbout_core.py\", line 70, in play\n    answer(state)\n  \
            File \"my search.py\", line 3, in choose\n    random.choice([])\n  \
            File \"/usr/lib/python3.11/random.py\", line 373, in choice\n    raise IndexError()\n\
            IndexError: Cannot choose from an empty sequence\n  and a second line\n";
        let java = "Error count: 3\n\
            Exception in thread \"main\" java.lang.IndexOutOfBoundsException: Index 0\n\
            \tat java.base/java.util.ArrayList.get(ArrayList.java:427)\n\
            \tat Owl.choose(Owl.java:12)\n\
            \tat Owl.main(Owl.java:4)\n";
        let node = "bot.js:2\nnull.x;\n     ^\n\n\
            TypeError: Cannot read properties of null\n    at Object.<anonymous> (bot.js:2:6)\n\n\
            Node.js v20.1.0\n";
        let module = "Error: no\n    at Array.map (<anonymous>)\n    at file://my bot.mjs:7:1\n";
        let rust = "[src/bot.rs:2:5] x = 1\nthread 'main' (7) panicked at src/bot.rs:5:9:\n\
            index out of bounds\n\
            note: run with `RUST_BACKTRACE=1`\n";
        let go = "panic: oops\n\ngoroutine 1 [running]:\nmain.main()\n\tbot.go:4 +0x25\n";
        let csharp = "Unhandled exception. System.Exception: no\n   \
            at Owl.Main(String[] args) in Owl.cs:line 6\n";
        for (stderr, wanted) in [
            (
                python,
                "IndexError: Cannot choose from an empty sequence, at my search.py:3",
            ),
            (
                java,
                "java.lang.IndexOutOfBoundsException: Index 0, at Owl.java:12",
            ),
            (
                node,
                "TypeError: Cannot read properties of null, at bot.js:2",
            ),
            (module, "Error: no, at my bot.mjs:7"),
            (rust, "index out of bounds, at bot.rs:5"),
            (go, "panic: oops, at bot.go:4"),
            (csharp, "System.Exception: no, at Owl.cs:6"),
        ] {
            assert_eq!(Crash::find(stderr).unwrap().to_string(), wanted);
        }
        assert!(Crash::find("Error: giving up\n").is_none());
    }
}
