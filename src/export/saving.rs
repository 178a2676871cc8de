//! One board to one file.

use std::path::Path;

use crate::error::{Result, shown};
use crate::format::{self, Format, file};
use crate::space::{CellMap, Header};

/// Writes one board to `path`, whole or not at all.
pub fn save(
    path: &Path,
    format: Format,
    header: &Header,
    cells: &dyn CellMap,
    options: &format::Options,
) -> Result<()> {
    let options = &format::Options { path: Some(path.into()), ..options.clone() };
    file::replace(path, |out| format::write(out, &shown(path), format, header, cells, options))
}

/// Whether two paths lead to one file that exists.
pub fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
