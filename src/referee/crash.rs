//! Finds the error, and the bot's own line, in a runtime's stack trace.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// A line that starts with the name of an exception, or that announces a panic.
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let prefix = r#"(?:Exception in thread ".*" |Unhandled exception\. )?"#;
    let exception = r"(?<error>[\w.]*(?:Error|Exception)\b.*)";
    Regex::new(&format!("^{prefix}{exception}|^(?<panic>panic: .*)")).expect("a valid pattern")
});

/// A source file and a line number, as Python writes them or as the other runtimes do.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let python = r#"File "(?<script>[^"]+)", line (?<script_line>\d+)"#;
    let others = r"(?<file>[^\s():']+\.(?:java|kt|[cm]?js|rs|go|cs)):(?:line )?(?<line>\d+)";
    Regex::new(&format!("{python}|{others}")).expect("a valid pattern")
});

/// The error that ended a bot and its place, such as `IndexError: list index out of range, at
/// bot.py:3`. In `stderr`, the paths of the bot's own files are relative.
pub fn describe(stderr: &str) -> Option<String> {
    let is_python = stderr.contains("Traceback (most recent call last)");
    let mut places = stderr.lines().filter_map(own_place);
    // Python prints the innermost frame last, and the others print it first.
    let place = if is_python {
        places.next_back()
    } else {
        places.next()
    }?;
    let error = if is_python {
        stderr.rsplit("\n  ").next()?.lines().nth(1)?
    } else if let Some((_, after)) = stderr
        .split_once("' panicked at ")
        .or(stderr.split_once(") panicked at "))
    {
        after.lines().nth(1)?
    } else {
        let found = stderr.lines().find_map(|line| ERROR.captures(line))?;
        found.name("error").or(found.name("panic"))?.as_str()
    };
    Some(format!("{}, at {place}", text::clip(error.trim(), 200)))
}

/// The place that a line of a stack trace names, unless it is in the runtime or the kit.
fn own_place(line: &str) -> Option<String> {
    let found = PLACE.captures(line)?;
    let file = found.name("script").or(found.name("file"))?.as_str();
    let number = found.name("script_line").or(found.name("line"))?.as_str();
    let is_in_runtime = file.starts_with(['/', '<']) || line.contains("java.base/");
    let is_in_kit = file.starts_with("kit/") || file.to_lowercase().contains("botbout");
    (!is_in_runtime && !is_in_kit).then(|| format!("{file}:{number}"))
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
            IndexError: Cannot choose from an empty sequence\n";
        let java = "Exception in thread \"main\" java.lang.IndexOutOfBoundsException: Index 0\n\
            \tat java.base/java.util.ArrayList.get(ArrayList.java:427)\n\
            \tat Owl.choose(Owl.java:12)\n\
            \tat Owl.main(Owl.java:4)\n";
        let node = "bot.js:2\nnull.x;\n     ^\n\n\
            TypeError: Cannot read properties of null\n    at Object.<anonymous> (bot.js:2:6)\n\n\
            Node.js v20.1.0\n";
        let rust = "thread 'main' (7) panicked at src/main.rs:5:9:\n\
            index out of bounds\n\
            note: run with `RUST_BACKTRACE=1`\n";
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
            (rust, "index out of bounds, at src/main.rs:5"),
        ] {
            assert_eq!(describe(stderr).as_deref(), Some(wanted));
        }
        assert_eq!(describe("Error: giving up\n"), None);
    }
}
