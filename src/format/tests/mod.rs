//! Helpers for the tests of every format.

mod awkward;
mod b0;
mod files;
mod futures;
mod golly;
mod grids;
mod limits;
mod npy;
mod ordinary;
mod pictures;
mod round_trip;
mod snapshot;
mod sparse;
mod variants;
mod version_1;
mod zips;

use std::io::Write;

use super::{Format, Loaded, Options, read, write};
use crate::space::{Axis, Board, CellMap, Cells, EdgeChoice, Point, Rect};

const GLIDER: &str = ".1./..1/111";

#[track_caller]
fn load(file: impl AsRef<[u8]>) -> Loaded {
    match read(file.as_ref(), "f", None) {
        Ok(loaded) => loaded,
        Err(error) => panic!("{error}, in {:.300?}", String::from_utf8_lossy(file.as_ref())),
    }
}

/// Loads as `--rule` does.
fn load_as(file: impl AsRef<[u8]>, rule: &str) -> crate::error::Result<Loaded> {
    read(file.as_ref(), "f", Some(&rule.parse().unwrap()))
}

/// The message for a file that must be refused as bad input.
#[track_caller]
fn refusal(file: impl AsRef<[u8]>) -> String {
    let error = read(file.as_ref(), "f", None).unwrap_err();
    assert_eq!(error.exit_status(), 2, "{error}");
    error.to_string()
}

/// Checks that each file is refused with a message that holds the words beside it.
#[track_caller]
fn assert_refusals(cases: &[(impl AsRef<[u8]>, &str)]) {
    for (file, words) in cases {
        let message = refusal(file);
        assert!(message.contains(words), "{message:?} lacks {words:?}");
    }
}

fn save(board: &Board, format: Format, options: &Options) -> Vec<u8> {
    let mut file = Vec::new();
    write(&mut file, "f", format, &board.header, &board.pattern, options).unwrap();
    file
}

fn save_text(board: &Board, format: Format) -> String {
    String::from_utf8(save(board, format, &Options::default())).unwrap()
}

fn snapshot(board: &Board) -> Vec<u8> {
    save(board, Format::Agar, &Options::default())
}

/// The whole of each bounded axis, and the population's part of each endless one.
fn frame(board: &Board) -> Rect {
    board.header.frame(&board.pattern).unwrap()
}

fn dense(board: &Board) -> Cells {
    board.pattern.read(frame(board)).unwrap()
}

/// Where the population starts on each endless axis.
fn start(board: &Board) -> [Option<i64>; 2] {
    let is_endless = |axis: Axis| board.header.world.topology.side(axis).is_none();
    Axis::BOTH.map(|axis| is_endless(axis).then(|| frame(board).corner()[axis]))
}

fn edges(board: &Board) -> EdgeChoice {
    board.header.world.topology.edges()
}

/// A bounded board in a dish of its size.
fn in_a_dish(mut board: Board) -> Board {
    board.header.world.topology = EdgeChoice::Dish.around(frame(&board).size().unwrap());
    board
}

/// Each cell's x, y and state, in reading order.
fn listed(board: &Board) -> Vec<(i64, i64, u64)> {
    board
        .pattern
        .cells()
        .unwrap()
        .into_iter()
        .map(|(Point { x, y }, state)| (x, y, state))
        .collect()
}

/// The [`frame`]'s rows parted by `/`, with `.` for dead and a base-36 digit for any other state.
fn drawing(board: &Board) -> String {
    let cells = dense(board);
    let symbol =
        |state: u8| char::from_digit(state.into(), 36).filter(|_| state > 0).unwrap_or('.');
    let row =
        |y: u32| (0..cells.size().width).map(|x| symbol(cells.get(x, y) as u8)).collect::<String>();
    (0..cells.size().height).map(row).collect::<Vec<_>>().join("/")
}

#[track_caller]
fn drawn(file: impl AsRef<[u8]>) -> String {
    drawing(&load(file).board)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
