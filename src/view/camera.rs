//! Between points on the screen and places on the board.
//!
//! Offsets on the screen are from the middle of the view, and only they are ever floats, so a
//! camera is as exact at the end of the plane as at its origin.

use serde::{Deserialize, Serialize};

use super::look::{block_numbers, size_of};
use super::place::Place;
use crate::rule::Lattice;
use crate::space::{Axis, Blocks, EdgeChoice, Point, Rect, World};

pub const LARGEST_SCALE: f64 = 128.0;
/// A small pattern on an endless board is fitted no closer than this, so that it has room to move.
const ROOMY_SCALE: f64 = 16.0;
/// A board this small is always pictured whole, so that its cells keep their ages off the screen.
const ALWAYS_WHOLE: u128 = 512 * 512;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Camera {
    /// What is in the middle of the view.
    pub centre: Place,
    /// Points from one cell's centre to the next.
    pub scale: f64,
}

/// A camera in a snapshot. Those of version 1 have no anchor.
#[derive(Serialize, Deserialize)]
struct Saved {
    #[serde(default)]
    anchor: [i64; 2],
    /// In cells from the anchor.
    centre: [f64; 2],
    scale: f64,
}

impl From<Saved> for Camera {
    fn from(Saved { anchor: [x, y], centre, scale }: Saved) -> Self {
        Self { centre: Place::corner_of(Point::new(x, y)).moved(centre), scale }
    }
}

impl From<Camera> for Saved {
    fn from(Camera { centre, scale }: Camera) -> Self {
        let Point { x, y } = centre.anchor();
        Self { anchor: [x, y], centre: centre.fraction(), scale }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Place::default(), scale: 1.0 }
    }
}

/// If the board is a dish: its centre, and its radius in the spacing of cells.
pub fn dish(world: &World) -> Option<(Place, f64)> {
    match world.topology.edges() {
        EdgeChoice::Dish => {
            let board = world.topology.rect();
            let across = board.width().min(board.height()) as f64;
            let [_, radius] = world.rule.lattice().to_plane([0.0, across / 2.0]);
            Some((Place::middle_of(board), radius.min(across / 2.0)))
        }
        EdgeChoice::Plane
        | EdgeChoice::Dead
        | EdgeChoice::Wrap
        | EdgeChoice::Klein
        | EdgeChoice::Cross
        | EdgeChoice::Sphere => None,
    }
}

impl Camera {
    /// Shows all of `rect` in a view of `size` points.
    pub fn fitting(rect: Rect, lattice: Lattice, size: [f64; 2]) -> Self {
        let (width, height) = (rect.width() as f64, rect.height() as f64);
        let span = [lattice.to_plane([width, -height])[0], lattice.to_plane([0.0, height])[1]];
        let scale = 0.96 * (size[0] / span[0]).min(size[1] / span[1]);
        Self { centre: Place::middle_of(rect), scale: scale.min(LARGEST_SCALE / 2.0) }
    }

    /// Shows the whole of each bounded axis, and the pattern's `extent` on each endless one.
    pub fn fitting_board(world: &World, extent: Option<Rect>, size: [f64; 2]) -> Self {
        if let Some((centre, radius)) = dish(world) {
            let scale = 0.45 * size[0].min(size[1]) / (radius + 1.0);
            return Self { centre, scale: scale.min(LARGEST_SCALE / 2.0) };
        }
        let tight = Self::fitting(world.topology.frame(extent), world.rule.lattice(), size);
        if world.topology.is_endless() {
            Self { scale: (0.9 * tight.scale).min(ROOMY_SCALE), ..tight }
        } else {
            tight
        }
    }

    /// How far a view may zoom out: somewhat past where every cell that there can be is in it.
    pub fn least_scale(world: &World, size: [f64; 2], tiled: bool) -> f64 {
        let whole = Self::fitting_board(world, Some(Rect::EVERYWHERE), size);
        whole.scale / if tiled { 8.0 } else { 2.0 }
    }

    /// The nearest camera that has not lost sight of the board.
    pub fn kept_in_reach(self, world: &World, size: [f64; 2], tiled: bool) -> Self {
        let scale = self.scale.min(LARGEST_SCALE).max(Self::least_scale(world, size, tiled));
        let centre = if tiled { self.centre } else { self.centre.clamped(world.topology.rect()) };
        Self { centre, scale }
    }

    pub fn place_at(self, offset: [f64; 2], lattice: Lattice) -> Place {
        self.centre.moved(lattice.to_board(offset.map(|points: f64| points / self.scale)))
    }

    pub fn cell_at(self, offset: [f64; 2], lattice: Lattice) -> Point {
        self.place_at(offset, lattice).cell(lattice)
    }

    pub fn offset_of(self, place: Place, lattice: Lattice) -> [f64; 2] {
        lattice.to_plane(self.centre.way_to(place)).map(|cells: f64| cells * self.scale)
    }

    /// With what lay at `offset` in the middle.
    pub fn panned(self, offset: [f64; 2], lattice: Lattice) -> Self {
        Self { centre: self.place_at(offset, lattice), ..self }
    }

    /// Panned a `share` of the way to `followed`, or further if that would leave it far from the
    /// middle of a view of `size`. So a slow pattern is trailed gently, and a fast one kept in view.
    /// Also gives how many points away it was.
    pub fn trailing(
        self,
        followed: Rect,
        world: &World,
        size: [f64; 2],
        tiled: bool,
        share: f64,
    ) -> (Self, f64) {
        let (middle, lattice) = (Place::middle_of(followed), world.rule.lattice());
        let middle = if tiled { middle } else { middle.wrapped(world.topology) };
        let [dx, dy] = self.offset_of(middle, lattice);
        let distance = dx.hypot(dy);
        let share = share.max(1.0 - size[0].min(size[1]) / 16.0 / distance);
        (self.panned([dx * share, dy * share], lattice), distance)
    }

    /// Changes the scale, and keeps what lies at `offset` where it is.
    pub fn zoomed(self, scale: f64, offset: [f64; 2], lattice: Lattice) -> Self {
        let shift = offset.map(|points: f64| points / self.scale - points / scale);
        Self { centre: self.centre.moved(lattice.to_board(shift)), scale }
    }

    /// The cells in a view of `size` points, whether or not they are on the board.
    pub fn visible(self, size: [f64; 2], lattice: Lattice) -> Rect {
        let corner = |half: f64| self.place_at(size.map(|side: f64| side * half), lattice).anchor();
        Rect::spanning(corner(-0.5), corner(0.5))
    }

    /// The blocks that cover the board's part of a view of `size` points, the smallest that are
    /// at least a pixel. There is a `margin` of blocks to spare on each side, rounded outwards
    /// to a multiple of that. A side has at `most` so many, which is what a texture holds.
    pub fn blocks(
        self,
        world: &World,
        size: [f64; 2],
        pixels_per_point: f64,
        tiled: bool,
        margin: u32,
        most: u32,
    ) -> Blocks {
        let halvings = -(self.scale * pixels_per_point).log2();
        let level = (halvings.ceil() as u32).min(Blocks::MAX_LEVEL);
        let whole = world.topology.rect();
        let board = block_numbers(whole, level);
        let is_small =
            whole.area() <= ALWAYS_WHOLE && whole.width().max(whole.height()) <= most.into();
        if level == 0 && is_small {
            return Blocks { level, first: board.corner(), size: size_of(board) };
        }
        // A hexagon reaches into the squares beside its own.
        let mut cells = self.visible(size, world.rule.lattice()).grown(1);
        if tiled {
            let corner = Place::corner_of(cells.corner());
            cells = cells + (corner.wrapped(world.topology).anchor() - corner.anchor());
        }
        let wanted = block_numbers(cells, level).grown(margin).aligned(margin.max(1));
        let numbers = Rect::from_fn(|axis: Axis| {
            let (wanted, board) = (wanted.range(axis), board.range(axis));
            let (first, length) = if tiled {
                // The last block before a seam may be partly empty, so one more is needed.
                let length = wanted.end - wanted.start + 1;
                if length < board.end {
                    (wanted.start.rem_euclid(board.end), length)
                } else {
                    (0, board.end)
                }
            } else {
                let first = wanted.start.clamp(board.start, board.end - 1);
                (first, wanted.end.min(board.end) - first)
            };
            first..first + length.min(most.into()).max(1)
        });
        Blocks { level, first: numbers.corner(), size: size_of(numbers) }
    }
}
