//! Between points on the screen and cells on the board.
//!
//! Positions are `f64`, which is exact to a billionth of a cell on the largest board. Only offsets
//! from the middle of the view are ever narrowed to `f32`.

use serde::{Deserialize, Serialize};

use crate::rule::Lattice;
use crate::space::{Edges, Region, Size, World};
use crate::view::picture::Look;

pub const LARGEST_SCALE: f64 = 128.0;
/// A board this small is always pictured whole, so that its cells keep their ages off the screen.
const ALWAYS_WHOLE: u64 = 512 * 512;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// What is in the middle of the view, in board coordinates.
    pub centre: [f64; 2],
    /// Points from one cell's centre to the next.
    pub scale: f64,
}

/// The centre of the dish in board coordinates, and its radius on the plane.
pub fn dish(world: &World) -> ([f64; 2], f64) {
    let across = f64::from(world.size.width.min(world.size.height));
    let radius = world.rule.lattice().to_plane([0.0, across / 2.0])[1];
    (world.size.sides().map(|side| f64::from(side) / 2.0), radius)
}

impl Camera {
    /// Shows all of `region` in a view of `size` points.
    pub fn fitting(region: Region, lattice: Lattice, size: [f64; 2]) -> Self {
        let [width, height] = region.size.sides().map(f64::from);
        let span = [lattice.to_plane([width, -height])[0], lattice.to_plane([0.0, height])[1]];
        let centre = [f64::from(region.x) + width / 2.0, f64::from(region.y) + height / 2.0];
        Self {
            centre,
            scale: (0.96 * (size[0] / span[0]).min(size[1] / span[1])).min(LARGEST_SCALE / 2.0),
        }
    }

    pub fn fitting_board(world: &World, size: [f64; 2]) -> Self {
        if world.edges != Edges::Dish {
            return Self::fitting(world.size.region(), world.rule.lattice(), size);
        }
        let (centre, radius) = dish(world);
        Self {
            centre,
            scale: (0.45 * size[0].min(size[1]) / (radius + 1.0)).min(LARGEST_SCALE / 2.0),
        }
    }

    /// What lies `offset` points from the middle of the view, in board coordinates.
    pub fn to_board(self, offset: [f64; 2], lattice: Lattice) -> [f64; 2] {
        let [dx, dy] = lattice.to_board(offset.map(|points| points / self.scale));
        [self.centre[0] + dx, self.centre[1] + dy]
    }

    /// How far from the middle of the view a place on the board lies, in points.
    pub fn to_offset(self, place: [f64; 2], lattice: Lattice) -> [f64; 2] {
        lattice
            .to_plane([place[0] - self.centre[0], place[1] - self.centre[1]])
            .map(|cells| cells * self.scale)
    }

    pub fn cell_at(self, offset: [f64; 2], lattice: Lattice) -> [i64; 2] {
        lattice.cell_at(self.to_board(offset, lattice))
    }

    /// Changes the scale, and keeps what lies at `offset` where it is.
    pub fn zoomed(self, scale: f64, offset: [f64; 2], lattice: Lattice) -> Self {
        let pinned = Self { centre: self.to_board(offset, lattice), scale };
        Self { centre: pinned.to_board(offset.map(|points| -points), lattice), scale }
    }

    /// The least and the greatest board coordinates in a view of `size` points.
    pub fn bounds(self, size: [f64; 2], lattice: Lattice) -> [[f64; 2]; 2] {
        [-0.5, 0.5].map(|half| self.to_board(size.map(|side| side * half), lattice))
    }

    /// The level of detail and the samples that cover a view of `size` points, with `margin`
    /// samples to spare on each side, rounded outwards to a multiple of that. A side has at `most`
    /// so many, which is what a texture holds.
    pub fn samples(
        self,
        world: &World,
        size: [f64; 2],
        pixels_per_point: f64,
        tiled: bool,
        margin: u32,
        most: u32,
    ) -> (u32, Region) {
        let level = (-(self.scale * pixels_per_point).log2()).ceil().clamp(0.0, 20.0) as u32;
        let extent = Look::extent(level, world.size);
        if level == 0
            && world.size.area() <= ALWAYS_WHOLE
            && extent.width.max(extent.height) <= most
        {
            return (0, extent.region());
        }
        let [low, high] = self.bounds(size, world.rule.lattice());
        let step = i64::from(margin.max(1));
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let (side, samples) =
                (f64::from(world.size.sides()[axis]), i64::from(extent.sides()[axis]));
            let turns = if tiled { (low[axis] / side).floor() * side } else { 0.0 };
            let sample = |at: f64| ((at - turns).floor() as i64) >> level;
            let first = (sample(low[axis] - 1.0) - i64::from(margin)).div_euclid(step) * step;
            let end =
                ((sample(high[axis] + 1.0) + i64::from(margin)).div_euclid(step) + 1) * step + 1;
            let (first, length) = match tiled {
                true if end - first >= samples => (0, samples),
                true => (first.rem_euclid(samples), end - first),
                false => (
                    first.clamp(0, samples - 1),
                    end.clamp(1, samples) - first.clamp(0, samples - 1),
                ),
            };
            (first as u32, (length as u32).clamp(1, most))
        });
        (level, Region { x, y, size: Size::new(width, height) })
    }
}
