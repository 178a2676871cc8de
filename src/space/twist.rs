//! Edges that are joined with a shift, a mirror or a turn.
//!
//! Copies of the board tile the plane, each laid down in its own way. That says where any position
//! leads, and gives Golly's border for those just past an edge.

use super::{Axis, Cells, Point, Rect, Region, Size};
use crate::error::{Error, Result};
use crate::rule::{Moves, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Twist {
    /// A torus whose edges that run `along` an axis are joined `by` so many cells out of line.
    Shifted { along: Axis, by: i32 },
    /// A torus whose edges that run `along` an axis are mirrored, and then perhaps shifted by one.
    Klein { along: Axis, is_shifted: bool },
    /// Both pairs of edges are mirrored.
    Cross,
    /// The top is joined to the left, and the bottom to the right. The board is square.
    Sphere,
}

/// How a copy of the board lies. From a position in the copy, it gives the board's own cell.
#[derive(Clone, Copy, Default)]
struct BoardImage {
    /// First x and y change places,
    is_transposed: bool,
    /// then each axis may be mirrored,
    is_mirrored: [bool; 2],
    /// and last they are moved, round the board.
    shift: [i64; 2],
}

impl Twist {
    /// The copy that is so many boards right and down.
    fn copy(self, across: i64, down: i64) -> BoardImage {
        let is_odd = |count: i64| count.rem_euclid(2) == 1;
        let mut copy = BoardImage::default();
        match self {
            Self::Shifted { along, by } => {
                copy.shift[along as usize] = along.pick(down, across) * i64::from(by)
            }
            Self::Klein { along, is_shifted } if is_odd(along.pick(down, across)) => {
                copy.is_mirrored[along as usize] = true;
                copy.shift[along as usize] = -i64::from(is_shifted);
            }
            Self::Klein { .. } => {}
            Self::Cross | Self::Sphere => {
                copy.is_mirrored = [is_odd(down), is_odd(across)];
                copy.is_transposed = self == Self::Sphere && is_odd(across + down);
            }
        }
        copy
    }

    /// The cell of a board of `size` that a position stands for.
    pub fn locate(self, size: Size, point: Point) -> Point {
        let sides = size.sides().map(i64::from);
        let copy = self.copy(point.x.div_euclid(sides[0]), point.y.div_euclid(sides[1]));
        Point::from_fn(|axis: Axis| {
            let (index, side) = (axis as usize, sides[axis as usize]);
            let at = point[if copy.is_transposed { axis.other() } else { axis }].rem_euclid(side);
            (if copy.is_mirrored[index] { side - 1 - at } else { at } + copy.shift[index])
                .rem_euclid(side)
        })
    }

    /// The cells of `rect`, which may lie anywhere. `read` gives those of a part of the board.
    pub fn read(
        self,
        size: Size,
        planes: u32,
        rect: Rect,
        read: impl Fn(Region) -> Result<Cells>,
    ) -> Result<Cells> {
        let mut cells = Cells::new(rect.size()?, planes)?;
        // A small board gives the same few parts many times over.
        let mut known: Vec<(Region, Cells)> = Vec::new();
        for whole in rect.cut(size) {
            let copy = self.copy(
                whole.left.div_euclid(size.width.into()),
                whole.top.div_euclid(size.height.into()),
            );
            // A shift brings one more seam into the copy.
            let runs = |axis: Axis| {
                let (index, side, range) =
                    (axis as usize, i64::from(size.side(axis)), whole.range(axis));
                let seam =
                    if copy.is_mirrored[index] { copy.shift[index] } else { -copy.shift[index] };
                let seam = (range.start + (seam - range.start).rem_euclid(side)).min(range.end);
                [range.start..seam, seam..range.end]
            };
            for (columns, rows) in
                runs(Axis::X).into_iter().flat_map(|x| runs(Axis::Y).map(|y| (x.clone(), y)))
            {
                let Some(part) = Rect::from_ranges(columns, rows) else { continue };
                let last = Point::new(part.right - 1, part.bottom - 1);
                let source =
                    Rect::spanning(self.locate(size, part.corner()), self.locate(size, last));
                let source = source.region_from(Point::ORIGIN);
                let index = known.iter().position(|(at, _)| *at == source).unwrap_or(known.len());
                if index == known.len() {
                    known.push((source, read(source)?));
                }
                let mut image = known[index].1.mirrored(copy.is_mirrored)?;
                if copy.is_transposed {
                    image = image.transposed()?;
                }
                cells.paste(part.corner() - rect.corner(), &image);
            }
        }
        Ok(cells)
    }

    /// Whether the copies, stepped as they lie, stay copies of the board under `rule`.
    pub fn suits(self, rule: &Rule) -> bool {
        match self {
            Self::Shifted { .. } => rule.moves() == Moves::Any,
            Self::Klein { .. } | Self::Cross | Self::Sphere => rule.is_symmetric(),
        }
    }

    /// Refuses a board on which the twist makes no sense.
    pub fn check(self, size: Size, rule: &Rule) -> Result<()> {
        let cause = if self == Self::Sphere && size.width != size.height {
            format!("a sphere needs a square board, but this one is {size}")
        } else if !rule.is_local() {
            format!("{} cannot run on twisted edges", rule.family())
        } else if !self.suits(rule) && rule.kind().beyond_a_byte().is_some() {
            format!("{rule} cannot run on mirrored edges, which do not join hexagons side to side")
        } else {
            return Ok(());
        };
        Err(Error::Usage(cause))
    }

    /// As Golly writes it after a rule and a colon.
    pub fn suffix(self, Size { width, height }: Size) -> String {
        let (letter, along, mark) = match self {
            Self::Shifted { along, by } => ('T', along, format!("{by:+}")),
            Self::Klein { along, is_shifted } => {
                ('K', along, if is_shifted { "*+1" } else { "*" }.into())
            }
            Self::Cross => return format!("C{width},{height}"),
            Self::Sphere => return format!("S{width}"),
        };
        along.pick(
            format!("{letter}{width}{mark},{height}"),
            format!("{letter}{width},{height}{mark}"),
        )
    }

    /// The nearest that Golly has on a board of `size`: it takes a shift modulo the side, and
    /// shifts a Klein bottle only along an even one. `None` is a plain torus.
    pub fn fitted(self, size: Size) -> Option<Self> {
        match self {
            Self::Shifted { along, by } => {
                let by = by % size.side(along) as i32;
                (by != 0).then_some(Self::Shifted { along, by })
            }
            Self::Klein { along, is_shifted } => Some(Self::Klein {
                along,
                is_shifted: is_shifted && size.side(along).is_multiple_of(2),
            }),
            Self::Cross | Self::Sphere => Some(self),
        }
    }
}
