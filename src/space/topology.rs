//! The shape of a board: where it ends, and where a position past the end leads.

use std::fmt;
use std::ops::Range;

use super::{Axis, CellMap, Cells, Edges, Offset, Point, Rect, Size, Twist};
use crate::error::Result;

/// Positions on a bounded axis count from 0 at the board's first cell. On an endless one they are
/// Golly's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Plane,
    /// Endless `along` one axis, and `across` cells wide on the other, whose two edges are either
    /// `joined` or dead.
    Tube {
        along: Axis,
        across: u32,
        joined: bool,
    },
    Bounded {
        size: Size,
        edges: Edges,
    },
}

/// The edges as users choose them, apart from the board's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum EdgeChoice {
    /// No edges: the endless plane
    Plane,
    /// Everything off the board is dead
    Dead,
    /// A torus
    Wrap,
    /// A round petri dish
    Dish,
    /// A Klein bottle: a torus whose top and bottom are joined in mirror image
    Klein,
    /// A cross-surface: both pairs of edges are joined in mirror image
    Cross,
    /// A sphere: the top is joined to the left, and the bottom to the right
    Sphere,
}

impl EdgeChoice {
    /// `None` for the plane.
    pub fn edges(self) -> Option<Edges> {
        match self {
            Self::Plane => None,
            Self::Dead => Some(Edges::Dead),
            Self::Wrap => Some(Edges::Wrap),
            Self::Dish => Some(Edges::Dish),
            Self::Klein => Some(Edges::Twisted(Twist::Klein { along: Axis::X, is_shifted: false })),
            Self::Cross => Some(Edges::Twisted(Twist::Cross)),
            Self::Sphere => Some(Edges::Twisted(Twist::Sphere)),
        }
    }

    pub fn name(self) -> &'static str {
        self.edges().map_or("plane", Edges::name)
    }

    /// A board with these edges, and of `size` unless it is the plane.
    #[cfg(test)]
    pub fn around(self, size: Size) -> Topology {
        self.edges().map_or(Topology::Plane, |edges| Topology::bounded(size, edges))
    }
}

impl From<Edges> for EdgeChoice {
    fn from(edges: Edges) -> Self {
        match edges {
            Edges::Dead => Self::Dead,
            Edges::Wrap | Edges::Twisted(Twist::Shifted { .. }) => Self::Wrap,
            Edges::Twisted(Twist::Klein { .. }) => Self::Klein,
            Edges::Twisted(Twist::Cross) => Self::Cross,
            Edges::Twisted(Twist::Sphere) => Self::Sphere,
            Edges::Dish => Self::Dish,
        }
    }
}

impl fmt::Display for EdgeChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Topology {
    /// From each axis's side, or `None` where it is endless. Only a bounded board can be a dish, or
    /// twisted.
    pub fn from_sides(width: Option<u32>, height: Option<u32>, edges: Edges) -> Self {
        let joined = edges.wraps();
        match (width, height) {
            (None, None) => Self::Plane,
            (None, Some(across)) => Self::Tube { along: Axis::X, across, joined },
            (Some(across), None) => Self::Tube { along: Axis::Y, across, joined },
            (Some(width), Some(height)) => Self::bounded(Size::new(width, height), edges),
        }
    }

    /// A twist is [fitted](Twist::fitted) to the size.
    pub fn bounded(size: Size, edges: Edges) -> Self {
        let fitted = |twist: Twist| twist.fitted(size).map_or(Edges::Wrap, Edges::Twisted);
        Self::Bounded { size, edges: edges.twist().map_or(edges, fitted) }
    }

    /// `None` where the axis is endless.
    pub fn side(self, axis: Axis) -> Option<u32> {
        match self {
            Self::Plane => None,
            Self::Tube { along, across, .. } => (axis != along).then_some(across),
            Self::Bounded { size, .. } => Some(size.side(axis)),
        }
    }

    /// `None` if either axis is endless.
    pub fn size(self) -> Option<Size> {
        Some(Size::new(self.side(Axis::X)?, self.side(Axis::Y)?))
    }

    /// Whether either axis is.
    pub fn is_endless(self) -> bool {
        self.size().is_none()
    }

    /// What lies beyond the bounded axes; `None` if there are none.
    pub fn rim(self) -> Option<Edges> {
        match self {
            Self::Plane => None,
            Self::Tube { joined, .. } => Some(if joined { Edges::Wrap } else { Edges::Dead }),
            Self::Bounded { edges, .. } => Some(edges),
        }
    }

    /// The edges by name, which leaves out where a twist is and how far it shifts.
    pub fn edges(self) -> EdgeChoice {
        self.rim().map_or(EdgeChoice::Plane, EdgeChoice::from)
    }

    pub fn twist(self) -> Option<Twist> {
        self.rim()?.twist()
    }

    /// The side of an axis whose two ends are joined, with no twist anywhere.
    pub fn circumference(self, axis: Axis) -> Option<u32> {
        self.side(axis).filter(|_| self.rim().is_some_and(Edges::wraps))
    }

    /// Where cells may lie. A dish takes less than this.
    pub fn rect(self) -> Rect {
        Rect::from_fn(|axis| self.side(axis).map_or(Rect::EVERYWHERE.range(axis), |s| 0..s.into()))
    }

    /// The board's middle, which is (0, 0) in Golly.
    pub fn middle(self) -> Point {
        Point::from_fn(|axis| self.side(axis).map_or(0, |side| (side / 2).into()))
    }

    /// The whole of each bounded axis, and `part`'s share of each endless one, or else cell 0.
    pub fn frame(self, part: Option<Rect>) -> Rect {
        let part = part.unwrap_or(Rect::cell(Point::ORIGIN));
        Rect::from_fn(|axis| self.side(axis).map_or(part.range(axis), |side| 0..side.into()))
    }

    /// The cell of [`rect`](Self::rect) that a position stands for; `None` past a dead edge.
    pub fn locate(self, point: Point) -> Option<Point> {
        if let Some((twist, size)) = self.twist().zip(self.size()) {
            return Some(twist.locate(size, point));
        }
        let round = |axis: Axis| {
            self.circumference(axis).map_or(point[axis], |side| point[axis].rem_euclid(side.into()))
        };
        Some(Point::from_fn(round)).filter(|&cell| self.rect().contains(cell))
    }

    /// As [`locate`](Self::locate), for a whole rectangle: its parts between the seams, each with
    /// the move that takes it on to the board. What lies past a dead or a twisted edge is left out.
    pub fn locate_rect(self, rect: Rect) -> impl Iterator<Item = (Rect, Offset)> {
        let runs = move |axis: Axis| {
            let (board, side) = (self.rect().range(axis), self.circumference(axis).map(i64::from));
            let Range { mut start, end } = rect.range(axis);
            std::iter::from_fn(move || {
                let shift = side.map_or(0, |side| start.rem_euclid(side) - start);
                let run = start.max(board.start - shift)..end.min(board.end - shift);
                start = run.end;
                (!run.is_empty()).then_some((run, shift))
            })
        };
        runs(Axis::Y).flat_map(move |(rows, dy)| {
            runs(Axis::X).filter_map(move |(columns, dx)| {
                Some((Rect::from_ranges(columns, rows.clone())?, Offset::new(dx, dy)))
            })
        })
    }

    /// The cells of `rect`, which may reach off the board: round a seam, and else dead.
    pub fn read_around(self, map: &dyn CellMap, rect: Rect) -> Result<Cells> {
        if self.rect().holds(rect) {
            return map.read(rect);
        }
        if let Some((twist, size)) = self.twist().zip(self.size()) {
            return twist.read(size, map.kind().planes(), rect, |part| map.read(part.into()));
        }
        let mut cells = Cells::new(rect.size()?, map.kind().planes())?;
        // A small torus gives the same few parts many times over.
        let mut known: Vec<(Rect, Cells)> = Vec::new();
        for (part, shift) in self.locate_rect(rect) {
            let index = known.iter().position(|(at, _)| *at == part + shift).unwrap_or(known.len());
            if index == known.len() {
                known.push((part + shift, map.read(part + shift)?));
            }
            cells.paste(part.corner() - rect.corner(), &known[index].1);
        }
        Ok(cells)
    }
}

/// As in "a board that is …".
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Plane => f.write_str("endless"),
            Self::Tube { along: Axis::X, across, .. } => write!(f, "endless × {across}"),
            Self::Tube { along: Axis::Y, across, .. } => write!(f, "{across} × endless"),
            Self::Bounded { size, .. } => size.fmt(f),
        }
    }
}
