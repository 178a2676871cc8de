//! The library's error.

use std::fmt;

/// Why something could not be done. It displays as a message that names the cause.
///
/// ```
/// let error = agar::Setup::soup(0.5, 1).rule("B9/S23").start().unwrap_err();
/// assert_eq!(error.kind(), agar::ErrorKind::Input);
/// assert!(error.to_string().contains("from 0 to 8"));
/// ```
#[derive(Debug)]
pub struct Error(pub(super) crate::error::Error);

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a rule or an argument is bad.
    Input,
    /// The machine lacks an adapter, memory or disk, or its GPU has failed.
    Machine,
    /// A [`Stopper`](crate::Stopper) has ended the work.
    Stopped,
}

impl Error {
    /// What the system said, if a file could not be read or written.
    pub fn io_error(&self) -> Option<&std::io::Error> {
        match &self.0 {
            crate::error::Error::Read { source, .. }
            | crate::error::Error::Write { source, .. } => Some(source),
            _ => None,
        }
    }

    /// Whether it is memory that the machine lacks.
    pub fn is_out_of_memory(&self) -> bool {
        use crate::error::Error::{Allocation, Budget, Memory};
        matches!(self.0, Memory { .. } | Allocation { .. } | Budget { .. })
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            crate::error::Error::Cancelled => ErrorKind::Stopped,
            _ if self.0.exit_status() == 2 => ErrorKind::Input,
            _ => ErrorKind::Machine,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
