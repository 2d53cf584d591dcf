//! A rough tokeniser, so that searches match neither comments nor parts of names.

/// The syntax of a language's comments and string literals.
pub struct TokenSyntax {
    /// What opens each kind of comment, and what closes it.
    comments: &'static [(&'static str, &'static str)],
    /// Longest first. A literal in `"` or `'` ends with its line, so that a misread quote does
    /// little harm.
    quotes: &'static [&'static str],
}

const SLASHES: &[(&str, &str)] = &[("//", "\n"), ("/*", "*/")];
/// Also used for C++, C#, Java and Rust. An apostrophe may stand alone, as in a lifetime or
/// `1'000`.
pub const C: TokenSyntax = TokenSyntax {
    comments: SLASHES,
    quotes: &["\"\"\"", "\"", "'\"'", "'\\\"'", "'{'", "'}'"],
};
/// Also used for Go and Groovy.
pub const JAVASCRIPT: TokenSyntax = TokenSyntax {
    comments: SLASHES,
    quotes: &["\"", "'", "`"],
};
/// Also close enough for CMake.
pub const PYTHON: TokenSyntax = TokenSyntax {
    comments: &[("#", "\n")],
    quotes: &["\"\"\"", "'''", "\"", "'"],
};
pub const XML: TokenSyntax = TokenSyntax {
    comments: &[("<!--", "-->")],
    quotes: &["\""],
};

/// The names, punctuation and literals in source code. Literals keep their quotes.
pub struct Tokens<'a>(pub Vec<&'a str>);

impl<'a> Tokens<'a> {
    pub fn of(mut rest: &'a str, syntax: &TokenSyntax) -> Self {
        let mut tokens = Vec::new();
        while let Some(first) = rest.chars().next() {
            let length = if is_in_name(first) {
                rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())
            } else if let Some((open, close)) = syntax
                .comments
                .iter()
                .find(|(open, _)| rest.starts_with(open))
            {
                rest = rest[open.len()..]
                    .split_once(close)
                    .map_or("", |(_, after)| after);
                continue;
            } else {
                let quote = syntax.quotes.iter().find(|quote| rest.starts_with(**quote));
                quote.map_or(first.len_utf8(), |quote| literal_length(rest, quote))
            };
            let (token, after) = rest.split_at(length);
            if !first.is_whitespace() {
                tokens.push(token);
            }
            rest = after;
        }
        Self(tokens)
    }

    pub fn has(&self, run: &[&str]) -> bool {
        self.after(run).next().is_some()
    }

    /// The tokens that follow each occurrence of `run`.
    pub fn after<'s>(&'s self, run: &'s [&str]) -> impl Iterator<Item = &'s [&'a str]> {
        let places = self
            .0
            .windows(run.len())
            .enumerate()
            .filter(move |(_, window)| *window == run);
        places.map(|(at, _)| &self.0[at + run.len()..])
    }
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(is_in_name)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// What a literal holds, or `None` for any other token.
pub fn literal(token: &str) -> Option<&str> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    token
        .starts_with(QUOTES)
        .then(|| token.trim_matches(QUOTES))
}

/// The name with dots, such as `a.b.C`, with which `tokens` start.
pub fn dotted(tokens: &[&str]) -> String {
    let fits = |(at, token): &(usize, &&str)| {
        if at % 2 == 0 {
            is_name(token)
        } else {
            **token == "."
        }
    };
    tokens
        .iter()
        .enumerate()
        .take_while(fits)
        .map(|(_, token)| *token)
        .collect()
}

fn literal_length(text: &str, quote: &str) -> usize {
    // These are whole character literals.
    if quote.len() > 1 && quote.contains(|c| !quote.starts_with(c)) {
        return quote.len();
    }
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => {
                characters.next();
            }
            '\n' if ["\"", "'"].contains(&quote) => return at,
            _ if text[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_dropped_and_literals_are_whole() {
        let tokens = Tokens::of(
            "f<'a>('\"', \"\\\"{ //\") /* main( */ é1; // main(\n\"open\nx",
            &C,
        );
        assert_eq!(
            tokens.0.join(" "),
            "f < ' a > ( '\"' , \"\\\"{ //\" ) é1 ; \"open x"
        );
        assert_eq!(
            Tokens::of("'''a\n'#''' # argv\nb", &PYTHON).0,
            ["'''a\n'#'''", "b"]
        );
    }
}
