//! Helpers for the tests of every format.

mod round_trip;

use super::{Format, Loaded, Options, read, write};
use crate::board::Board;

fn load(file: impl AsRef<[u8]>) -> Loaded {
    read(file.as_ref(), "f", None).unwrap_or_else(|error| panic!("{error}"))
}

fn save(board: &Board, format: Format, options: &Options) -> Vec<u8> {
    let mut file = Vec::new();
    write(&mut file, "f", format, &board.header, &board.cells, options).unwrap();
    file
}
