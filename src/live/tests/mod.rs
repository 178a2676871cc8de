mod bugs;
mod commands;
mod comparing;
mod faults;
mod plane;
mod settling;

use std::time::{Duration, Instant};

use super::*;
use crate::engine::Backend;
use crate::error::Error;
use crate::rule::{CellKind, Rule};
use crate::scene::request::{Origin, Request};
use crate::space::{
    Arena, Axis, Blocks, Board, CellMap, Edges, FAR, Header, Offset, Pattern, Point, Rect, Size,
    Soup, Source, Topology, World,
};
use crate::universe::Universe;
use crate::universe::edit::{Blend, Edit, Stamp};
use crate::view::look::Look;
use crate::view::place::Place;
use crate::view::tests::samples;
use crate::view::tones::Colouring;

/// Further out than an `f64` can tell one cell from the next.
const AWAY: Point = Point::new(FAR - 1_000_003, 7 - FAR / 2);

fn cpu() -> Backend {
    Backend::cpu(Default::default())
}

fn rect(x: i64, y: i64, width: u32, height: u32) -> Rect {
    Rect::at(Point::new(x, y), Size::new(width, height))
}

/// One of the library's, in the middle of a bounded board.
fn pattern(name: &str, side: u32, edges: Edges) -> Board {
    let request = Request {
        size: Some(Size::new(side, side)),
        edges: Some(edges.into()),
        ..Request::new(Origin::Pattern(name.into()))
    };
    request.board().unwrap().0
}

/// One of the library's, with its top left at `corner` of the plane.
fn on_plane(name: &str, corner: Point) -> Board {
    let (board, _) = Request::new(Origin::Pattern(name.into())).board().unwrap();
    let pattern = board.pattern.shifted(corner - board.pattern.extent().unwrap().corner());
    Board::new(World::plane(board.header.world.rule), &pattern).unwrap()
}

fn soup(rule: &str, size: Size, seed: u64) -> Board {
    let arena = Arena { size, rule: rule.parse().unwrap(), edges: Edges::Wrap };
    Board::soup(arena, Soup::new(0.4, seed))
}

fn paste(name: &str, corner: Point) -> Edit {
    Edit::Stamp(Stamp { pattern: on_plane(name, corner).pattern, blend: Blend::Over, wraps: false })
}

/// A patch of random cells.
fn stamp(seed: u64, corner: Point, blend: Blend) -> Edit {
    let cells = Soup::new(0.5, seed).read(Size::new(9, 7).region()).unwrap();
    let pattern = Pattern::dense(CellKind::BINARY, corner, cells).unwrap();
    Edit::Stamp(Stamp { pattern, blend, wraps: seed.is_multiple_of(2) })
}

fn look_at(rect: Rect) -> Look {
    Look {
        blocks: Blocks::covering(rect, 0).unwrap(),
        colouring: Colouring::State,
        trails: true,
        ramp: None,
    }
}

fn start(backend: Backend, board: Board, commands: impl IntoIterator<Item = Command>) -> Live {
    let live = Live::start(Explorer::new(backend, board, 1 << 24).unwrap(), || {});
    for command in commands {
        live.remote.send(command);
    }
    live
}

#[track_caller]
fn until<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[track_caller]
fn status_when(live: &Live, wanted: impl Fn(&Status) -> bool) -> Status {
    until(|| live.take_status().filter(&wanted))
}

/// The board, once the commands so far have been carried out.
#[track_caller]
fn board(live: &Live) -> Board {
    let at_rest =
        |explorer: &Explorer| explorer.target().is_none().then(|| explorer.board()).transpose();
    until(|| live.remote.ask(at_rest).wait().unwrap())
}
