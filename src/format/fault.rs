//! Errors that do not know their file's name yet.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, printable};

/// A line and a column, both counted from 1.
pub type Place = (u64, u64);

pub type Outcome<T = ()> = Result<T, Fault>;

#[derive(Debug)]
pub enum Fault {
    Content(Option<Place>, String),
    /// The live cells of a grid are in doubt. With the cause, and the marks to choose from.
    Marks(Place, String, Vec<String>),
    Io(io::Error),
    Other(Box<Error>),
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self::Content(None, cause.into())
    }

    /// Gives a place to a fault of content that has none.
    pub fn at(self, place: Place) -> Self {
        match self {
            Self::Content(None, cause) => Self::Content(Some(place), cause),
            placed => placed,
        }
    }

    /// Names the file of a zip in which the fault lies.
    pub fn within(self, member: &Path) -> Self {
        let member = quoted(&member.to_string_lossy());
        match self {
            Self::Content(place, cause) => Self::Content(place, format!("in {member}: {cause}")),
            Self::Marks(place, cause, marks) => {
                Self::Marks(place, format!("in {member}: {cause}"), marks)
            }
            Self::Io(error) => {
                Self::Io(io::Error::other(format!("{}: {error}", printable(&member))))
            }
            Self::Other(error) => Self::Other(error),
        }
    }

    pub fn reading(self, name: &str) -> Error {
        let file = name.to_owned();
        match self {
            // A cause may quote the file.
            Self::Content(place, cause) => Error::Content { file, place, cause: printable(&cause) },
            Self::Marks((line, column), cause, marks) => Error::Marks {
                place: format!("{file}, line {line}, column {column}"),
                cause: printable(&cause),
                marks,
            },
            Self::Io(source) => Error::Read { file, source },
            Self::Other(error) => *error,
        }
    }

    pub fn writing(self, name: &str) -> Error {
        match self {
            Self::Content(_, cause) | Self::Marks(_, cause, _) => {
                Error::Usage(format!("cannot write {name}: {cause}"))
            }
            Self::Io(source) => Error::Write { file: name.to_owned(), source },
            Self::Other(error) => *error,
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Side { .. } => Self::new(error.to_string()),
            other => Self::Other(Box::new(other)),
        }
    }
}

/// Keeps the first error of `out`, which an encoder may pass on as mere text, or not at all.
pub struct FirstFailure<'a> {
    pub out: &'a mut dyn Write,
    pub failure: Option<io::Error>,
}

impl FirstFailure<'_> {
    fn note(&mut self, error: io::Error) -> io::Error {
        let kind = error.kind();
        if kind != io::ErrorKind::Interrupted {
            self.failure.get_or_insert(error);
        }
        kind.into()
    }
}

impl Write for FirstFailure<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| self.note(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.note(error))
    }
}

/// A piece of a file, short enough for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
