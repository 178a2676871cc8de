//! What is wrong with a program, and where.

use std::fmt;

use crate::error::printable;

/// A mistake whose place is still a byte of the text.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub at: usize,
    pub cause: String,
}

impl Flaw {
    pub fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into() }
    }

    /// At the start of a span of what naga was given.
    pub fn within(span: naga::Span, cause: impl Into<String>) -> Self {
        Self::new(span.to_range().map_or(0, |range| range.start), cause)
    }

    pub fn in_text(self, text: &str) -> Mistake {
        let before = &text[..text.floor_char_boundary(self.at)];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        Mistake {
            line: 1 + before.matches('\n').count(),
            column: 1 + before[line_start..].chars().count(),
            cause: format!("{:.400}", printable(&self.cause)),
        }
    }
}

/// The line and the column count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.cause)
    }
}
