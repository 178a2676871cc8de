//! Boards from files.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::archive;
use crate::error::{Error, Result, shown};
use crate::format::{self, Loaded, Reading};
use crate::rule::Rule;
use crate::space::Board;

/// Reads a file, or standard input for `-`.
pub fn read_file(path: &Path, rule: Option<&Rule>) -> Result<Loaded> {
    read_file_with(path, Reading { rule, ..Reading::default() })
}

pub fn read_file_with(path: &Path, reading: Reading) -> Result<Loaded> {
    if path == Path::new("-") {
        return format::read_with(io::stdin().lock(), "standard input", reading);
    }
    let name = shown(path);
    // A path may lead through a zip, to a file in it.
    match File::open(archive::split(path).map_or(path, |(zip, _)| zip)) {
        Ok(file) => format::read_with(file, &name, Reading { path: Some(path), ..reading }),
        Err(source) => Err(Error::Read { file: name, source }),
    }
}

/// The board in a file called `name`, and warnings about it.
pub fn from_loaded(loaded: Loaded, name: &str) -> Result<(Board, Vec<String>)> {
    if loaded.needs_rule {
        return Err(Error::Usage(format!(
            "{name} has cells in states above 1, but names no rule; give one with --rule"
        )));
    }
    Ok((loaded.board, loaded.warnings))
}
