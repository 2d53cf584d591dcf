//! The one error type: a cause, a place and a remedy.

mod rejection;

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub(crate) use self::rejection::Rejection;
use crate::text;

/// A result whose error is Botbout's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What caused an [`Error`]. It is never a bot: a bot's failure is a fault, and the match
/// continues.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad usage, or a mistake in a file that the user gave.
    Input,
    /// The machine failed: a full disk, no memory, no descriptors.
    Host,
    /// The user pressed Ctrl-C.
    Interrupted,
}

/// Something that stops a command.
#[derive(Debug, Clone)]
pub struct Error(Box<ErrorDetails>);

#[derive(Debug, Clone)]
struct ErrorDetails {
    kind: ErrorKind,
    cause: String,
    place: ErrorLocation,
    remedy: Option<String>,
    /// Set if a game's rules failed in one match. It names the bots whose moves came just before.
    last_movers: Option<Vec<String>>,
    is_transient: bool,
    /// If it keeps an entry from playing: the summary that public pages show instead of `cause`.
    rejection: Option<Rejection>,
}

#[derive(Debug, Clone)]
enum ErrorLocation {
    Unknown,
    Key(String),
    File(String),
    Span {
        file: String,
        source: String,
        span: Range<usize>,
    },
}

impl Error {
    fn new(kind: ErrorKind, cause: String) -> Self {
        Self(Box::new(ErrorDetails {
            kind,
            cause,
            place: ErrorLocation::Unknown,
            remedy: None,
            last_movers: None,
            is_transient: false,
            rejection: None,
        }))
    }

    /// A mistake in what the user gave.
    pub fn input(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, cause.into())
    }

    /// A failure of the machine.
    pub fn host(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Host, cause.into())
    }

    /// A host failure that spoiled a turn or a match, and that may not recur on a retry.
    pub(crate) fn transient(cause: String) -> Self {
        let mut error = Self::host(cause)
            .remedy("this is no bot's fault; try again, with fewer --jobs if the machine is busy");
        error.0.is_transient = true;
        error
    }

    pub(crate) fn is_transient(&self) -> bool {
        self.0.is_transient
    }

    /// Marks this as a failure of the game's rules in one match, just after moves by `last_movers`.
    pub(crate) fn of_rules(mut self, last_movers: Vec<String>) -> Self {
        if self.0.kind == ErrorKind::Input {
            self.0.last_movers = Some(last_movers);
        }
        self
    }

    /// Whether the game's rules failed, which affects only one match.
    pub(crate) fn is_of_rules(&self) -> bool {
        self.0.last_movers.is_some()
    }

    pub(crate) fn last_movers(&self) -> &[String] {
        self.0.last_movers.as_deref().unwrap_or_default()
    }

    /// Sets the summary for public pages, which never show the cause. An earlier summary is kept,
    /// because it is more specific.
    pub(crate) fn rejecting(mut self, rejection: Rejection) -> Self {
        self.0.rejection = self.0.rejection.or(Some(rejection));
        self
    }

    pub(crate) fn rejection(&self) -> Option<Rejection> {
        self.0.rejection
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted".into())
    }

    /// An error for a name that is not in `known`. The remedy suggests the closest match.
    pub fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::input(format!("unknown {what} `{}`", text::clip(name, 80)))
            .remedy(text::suggest(name, known))
    }

    /// A failure to `action` ("read", "create") the file at `path`.
    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind as Io;
        let cause = format!(
            "cannot {action} {}: {}",
            path.display(),
            text::os_error(error)
        );
        match error.kind() {
            Io::NotFound
            | Io::NotADirectory
            | Io::IsADirectory
            | Io::AlreadyExists
            | Io::InvalidFilename => Self::input(cause).remedy("check the path"),
            Io::PermissionDenied | Io::ReadOnlyFilesystem => {
                Self::input(cause).remedy("check its permissions, or choose another place")
            }
            Io::StorageFull | Io::QuotaExceeded | Io::FileTooLarge => {
                Self::host(cause).remedy("free some disk space")
            }
            _ => Self::host(cause),
        }
    }

    /// A serde message, with its unknown keys and values turned into suggestions.
    pub(crate) fn from_serde(message: &str) -> Self {
        for (prefix, what) in [("unknown field `", "key"), ("unknown variant `", "value")] {
            let parts = message.strip_prefix(prefix).and_then(|rest| {
                rest.rsplit_once("`, expected")
                    .or(rest.rsplit_once("`, there are no"))
            });
            if let Some((name, known)) = parts {
                let quoted_names = known.split('`').skip(1).step_by(2);
                return Self::unknown(what, name, quoted_names);
            }
        }
        match message.strip_prefix("missing field ") {
            Some(key) => Self::input(format!("missing key {key}"))
                .remedy(format!("add a line that sets {key}")),
            None => Self::input(text::clip(message, 400)),
        }
    }

    /// Says what to do about it.
    #[must_use]
    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Prefixes the cause with `subject`, if this is an input error.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        if self.0.kind == ErrorKind::Input {
            self.0.cause = format!("{subject}: {}", self.0.cause);
        }
        self
    }

    /// Names the game option at fault, so that a tournament file can show its line.
    #[must_use]
    pub fn at_key(self, key: impl Into<String>) -> Self {
        self.with_location(|| ErrorLocation::Key(key.into()))
    }

    /// Names the file at fault, unless the error has a place already.
    #[must_use]
    pub fn in_file(self, file: impl AsRef<Path>) -> Self {
        self.with_location(|| ErrorLocation::File(file.as_ref().display().to_string()))
    }

    /// Points at the bytes `span` of `source`, the text of `file`, unless the error names a file
    /// already.
    #[must_use]
    pub fn at_span(self, file: impl AsRef<Path>, source: &str, span: Range<usize>) -> Self {
        let boundary = |at: usize| {
            let mut at = at.min(source.len());
            while !source.is_char_boundary(at) {
                at -= 1;
            }
            at
        };
        let span = boundary(span.start)..boundary(span.end.max(span.start));
        self.with_location(|| ErrorLocation::Span {
            file: file.as_ref().display().to_string(),
            source: source.into(),
            span,
        })
    }

    fn with_location(mut self, place: impl FnOnce() -> ErrorLocation) -> Self {
        let names_no_file = matches!(self.0.place, ErrorLocation::Unknown | ErrorLocation::Key(_));
        if self.0.kind == ErrorKind::Input && names_no_file {
            self.0.place = place();
        }
        self
    }

    /// What caused the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without place or remedy.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it, if anything is known.
    pub fn advice(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }

    pub(crate) fn key(&self) -> Option<&str> {
        match &self.0.place {
            ErrorLocation::Key(key) => Some(key),
            _ => None,
        }
    }

    /// Cause and remedy as one line.
    pub(crate) fn brief(&self) -> String {
        match self.advice() {
            Some(remedy) if self.cause().contains('\n') => format!("{}\n{remedy}", self.cause()),
            Some(remedy) => format!("{}; {remedy}", self.cause()),
            None => self.cause().into(),
        }
    }

    /// The whole message under a heading such as `error` or `warning`, escaped for a terminal.
    pub(crate) fn render(&self, heading: &str) -> String {
        let ErrorDetails {
            cause,
            place,
            remedy,
            ..
        } = &*self.0;
        let mut out = match place {
            ErrorLocation::Unknown => format!("{heading}: {cause}"),
            ErrorLocation::Key(key) => format!("{heading}: {cause}\n --> option `{key}`"),
            ErrorLocation::File(file) => format!("{heading}: {cause}\n --> {file}"),
            ErrorLocation::Span { file, source, span } => {
                let snippet = Snippet::source(source)
                    .path(file)
                    .annotation(AnnotationKind::Primary.span(span.clone()));
                let title = Level::ERROR.with_name(heading).primary_title(cause);
                Renderer::plain().render(&[title.element(snippet)])
            }
        };
        if let Some(remedy) = remedy {
            out += &format!("\nhelp: {remedy}");
        }
        text::printable_lines(&out)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render("error"))
    }
}

impl std::error::Error for Error {}

/// Adds the action and the path to an I/O error.
pub(crate) trait IoContext<T> {
    fn doing(self, action: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn doing(self, action: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Error::io(action, path.as_ref(), &error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_serde_key_gets_the_nearest_known_one() {
        let error =
            Error::from_serde("unknown field `roundz`, expected one of `format`, `rounds`, `top`");
        assert_eq!(
            error.brief(),
            "unknown key `roundz`; did you mean `rounds`?"
        );
    }

    #[test]
    fn a_span_shows_its_line_and_survives_any_bounds() {
        let shown = Error::input("bad")
            .at_span("t.toml", "a = 1\né = 2\n", 7..999)
            .to_string();
        assert!(
            shown.contains("t.toml:2:1") && shown.contains("é = 2"),
            "{shown}"
        );
    }
}
