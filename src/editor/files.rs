//! The files that scripts and the library read and write, on a disk or as bytes.

use std::path::Path;

use clap::ValueEnum;

use crate::error::{Error, Result, printable};
use crate::export;
use crate::format::{self, Format};
use crate::rule::Rule;
use crate::scene::request::{Origin, Request, Seeding};
use crate::space::{Board, CellMap, Header, World};
use crate::view::theme::Theme;

/// The board in the file at `path`, or else in `bytes`, and warnings about it.
pub fn read(path: Option<&Path>, bytes: Vec<u8>) -> Result<(Board, Vec<String>)> {
    let origin = match path {
        Some(path) => Origin::File(path.into()),
        None => Origin::Bytes { name: "the pattern", bytes: bytes.into() },
    };
    Request { seeding: Seeding::Never, ..Request::new(origin) }.board()
}

/// A snapshot of an empty board, which carries `rule` wherever it goes.
pub fn snapshot_of(rule: Rule) -> Result<Vec<u8>> {
    let Board { header, pattern } = Board::empty(World::plane(rule));
    write(&header, &pattern, None, Format::Agar).map(|(bytes, _)| bytes)
}

/// The format that has this extension.
pub fn format_named(name: &str) -> Result<Format> {
    Format::from_str(name, true).map_err(|_| {
        let known = Format::ALL.map(Format::extension).join(", ");
        Error::Usage(format!("no format is named \"{}\"; there are {known}", printable(name)))
    })
}

/// Writes a board to `path`, whole or not at all, or else returns its bytes. It also gives warnings
/// of what the format drops.
pub fn write(
    header: &Header,
    cells: &dyn CellMap,
    path: Option<&Path>,
    format: Format,
) -> Result<(Vec<u8>, Vec<String>)> {
    let mut warnings = format.check(header)?;
    let colours = Theme::default().export_options(&header.world.rule, None);
    let options = format::Options { size_line: true, ..colours };
    warnings.extend(format.caveat(header, cells, &options)?);
    let mut bytes: Vec<u8> = Vec::new();
    match path {
        Some(path) => export::save(path, format, header, cells, &options)?,
        None => format::write(&mut bytes, "the board", format, header, cells, &options)?,
    }
    Ok((bytes, warnings))
}
