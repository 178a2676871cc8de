//! How the program was started. It may be by Python, whose own arguments and path are not agar's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

static INVOCATION: OnceLock<(Vec<OsString>, Option<PathBuf>)> = OnceLock::new();

pub fn note(arguments: Vec<OsString>, program: Option<PathBuf>) {
    INVOCATION.get_or_init(|| (arguments, program));
}

/// The program's name, and then its arguments.
pub fn arguments() -> impl Iterator<Item = OsString> {
    INVOCATION.get().into_iter().flat_map(|(arguments, _)| arguments).cloned()
}

/// The file that starts it, if that is known.
pub fn program() -> Option<&'static Path> {
    INVOCATION.get()?.1.as_deref()
}
