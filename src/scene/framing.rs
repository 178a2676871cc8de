//! Gives a board bounds, or takes them away.

use crate::error::{Error, Result};
use crate::space::{
    Axis, Board, CellMap, Edges, Header, MAX_SIDE, Offset, Rect, Size, Topology, Twist,
};

/// The same cells, moved by `shift`, on a board of another shape. It drops what that cannot hold.
fn reshaped(board: Board, topology: Topology, shift: Offset) -> Result<Board> {
    let world = board.header.world.with_topology(topology);
    let shift = world.upright(shift, || board.pattern.bounding_box())?;
    let pattern = world.adopt(&board.pattern.shifted(shift))?;
    Ok(Board { header: Header { world, ..board.header }, pattern })
}

/// A size for bounds around what lies in `frame`: an endless axis gets room for it to grow.
pub fn roomy_size_for(topology: Topology, frame: Rect) -> Size {
    const LEAST: u64 = 1024;
    let [width, height] = Axis::BOTH.map(|axis| {
        let side = frame.side(axis);
        let roomy = (side + side.clamp(512, 4096)).next_multiple_of(256);
        topology.side(axis).unwrap_or(roomy.clamp(LEAST, MAX_SIDE.into()) as u32)
    });
    Size::new(width, height)
}

pub fn roomy_size(board: &Board) -> Size {
    roomy_size_for(board.header.world.topology, board.frame())
}

/// With bounds on every axis, at its [`roomy_size`].
pub fn with_bounds(board: Board, edges: Edges) -> Result<Board> {
    let mut size = roomy_size(&board);
    if edges.twist() == Some(Twist::Sphere) {
        size = Size::new(size.width.max(size.height), size.width.max(size.height));
    }
    centred(board, size, edges)
}

/// Centred on a board of exactly `size`. A dead border may be cut off, but no live cell.
/// A dish drops what is outside it.
pub fn centred(board: Board, size: Size, edges: Edges) -> Result<Board> {
    let topology = Topology::bounded(size, edges);
    let fits = |part: Rect| part.size().is_ok_and(|part| size.holds(part));
    let mut part = board.frame();
    if !fits(part) {
        part = board.pattern.bounding_box()?.unwrap_or(Rect::cell(part.corner()));
    }
    if !fits(part) {
        return Err(Error::Usage(format!(
            "the pattern is {part}, and does not fit on a {size} board; give a larger --size"
        )));
    }
    reshaped(board, topology, topology.middle() - part.middle())
}

/// As [`centred`], with the edges that the board has, or else dead ones.
pub fn centred_on(board: Board, size: Size) -> Result<Board> {
    let edges = board.header.world.topology.rim().unwrap_or(Edges::Dead);
    centred(board, size, edges)
}

/// On the endless plane, with the board's middle at the origin.
pub fn released(board: Board) -> Result<Board> {
    let middle = board.header.world.topology.middle();
    reshaped(board, Topology::Plane, -middle.offset())
}

/// With other edges where it has bounds. Only a bounded board can be a dish.
pub fn with_edges(board: Board, edges: Edges) -> Result<Board> {
    let [width, height] = Axis::BOTH.map(|axis| board.header.world.topology.side(axis));
    reshaped(board, Topology::from_sides(width, height, edges), Offset::ZERO)
}

/// On the `topology` that a rule's suffix gives, and centred across any bounds.
pub fn within(board: Board, topology: Topology) -> Result<Board> {
    let (Some(edges), frame) = (topology.rim(), board.frame()) else { return released(board) };
    if let Some(size) = topology.size() {
        return centred(board, size, edges);
    }
    let shift = topology.middle() - frame.middle();
    if !topology.rect().holds(frame + shift) {
        return Err(Error::Usage(format!(
            "the pattern is {frame}, and does not fit on a {topology} board"
        )));
    }
    reshaped(board, topology, shift)
}
