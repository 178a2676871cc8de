//! What each dispatch of `shaders/survey.wgsl` is told.

use bytemuck::{Pod, Zeroable};

use crate::space::{Axis, Blocks, MAX_SIDE, Point, Rect, Region};

/// The columns that an invocation takes.
const COLUMNS: i64 = 128;

/// A rectangle of an arena, and where its top left lies on the board.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub region: Region,
    pub corner: Point,
}

impl Part {
    pub fn on_board(self) -> Rect {
        Rect::at(self.corner, self.region.size)
    }

    /// As much as lies `within` the board's own coordinates.
    pub fn within(self, within: Rect) -> Option<Self> {
        let rect = self.on_board().intersection(within)?;
        let Region { x, y, size } = rect.region_from(self.corner);
        let region = Region { x: self.region.x + x, y: self.region.y + y, size };
        Some(Self { region, corner: rect.corner() })
    }

    /// As much as lies in `region` of the arena.
    pub fn in_region(self, region: Region) -> Option<Self> {
        self.within(Rect::from(region) + (self.corner - Rect::from(self.region).corner()))
    }
}

/// Some blocks of a picture, and the index of the first one's sample.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub start: usize,
    pub blocks: Blocks,
}

/// The twin of `SurveyJob` in the shader, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct SurveyJob {
    pub first: [i32; 2],
    pub low: [u32; 2],
    pub high: [u32; 2],
    pub skip: [i32; 2],
    pub place: [u32; 2],
    pub start: u32,
    pub pitch: u32,
    pub level: u32,
    pub rows: u32,
    pub planes: u32,
    pub factor: u32,
}

/// A job, and its invocations across and down.
pub type Dispatch = (SurveyJob, [u32; 2]);

/// A grid of strips over `part`, whose top left is `before` the part's by so many cells.
fn strips(part: Part, before: [i64; 2], rows: u32) -> Dispatch {
    let Region { x, y, size } = part.region;
    let job = SurveyJob {
        first: [x as i32 - before[0] as i32, y as i32 - before[1] as i32],
        low: [x, y],
        high: [part.region.right(), part.region.bottom()],
        place: [(part.corner.x - before[0]) as u32, (part.corner.y - before[1]) as u32],
        rows,
        ..SurveyJob::default()
    };
    let across = (size.width + before[0] as u32).div_ceil(COLUMNS as u32);
    (job, [across, (size.height + before[1] as u32).div_ceil(rows)])
}

/// The index of the sample of the block that holds `cell`, in a picture `width` samples wide.
fn index_of(cell: Point, Piece { start, blocks }: Piece, width: u32) -> u32 {
    let rows = Blocks { size: crate::space::Size { width, ..blocks.size }, ..blocks };
    (start + rows.index_of(cell)) as u32
}

/// For a sum over each block, in strips that are at most 2^`tallest` rows.
pub fn sums(part: Part, piece: Piece, width: u32, tallest: u32) -> Dispatch {
    // A part crosses at most one border of a larger block, which this level can stand in for.
    const HIGHEST: u32 = MAX_SIDE.ilog2() + 1;
    let level = piece.blocks.level;
    let rows = 1 << level.min(tallest);
    let before = [part.corner.x.rem_euclid(COLUMNS), part.corner.y.rem_euclid(rows.into())];
    let skip = Axis::BOTH.map(|axis: Axis| {
        let border = ((part.corner[axis] >> level) + 1) << level;
        let to_border = border - part.corner[axis] + axis.pick(before[0], before[1]);
        ((1 << level.min(HIGHEST)) - to_border.min(1 << HIGHEST)) as i32
    });
    let (job, invocations) = strips(part, before, rows);
    let start = index_of(part.corner, piece, width);
    (SurveyJob { skip, start, pitch: width, level: level.min(HIGHEST), ..job }, invocations)
}

/// For the words of a [`Cells`](crate::space::Cells) that is `width` cells wide.
pub fn planes(part: Part, piece: Piece, width: u32, planes: u32) -> Dispatch {
    let offset = part.corner - piece.blocks.first;
    let x = (piece.start % width as usize) as u32 + offset.dx as u32;
    let y = (piece.start / width as usize) as u32 + offset.dy as u32;
    let (job, invocations) = strips(part, [i64::from(x) % COLUMNS, 0], 1);
    let pitch = 2 * width.div_ceil(64);
    (SurveyJob { start: y * planes * pitch + x / 128 * 4, pitch, ..job }, invocations)
}

/// For the first cell of each block, if the part has any.
pub fn samples(part: Part, piece: Piece, width: u32) -> Option<Dispatch> {
    let (level, rect) = (piece.blocks.level, part.on_board());
    let first = Point::from_fn(|axis: Axis| -(-part.corner[axis] >> level) << level);
    let part = part.within(Rect::from_ranges(first.x..rect.right, first.y..rect.bottom)?)?;
    let level = level.min(MAX_SIDE.ilog2());
    let job = SurveyJob {
        start: index_of(first, piece, width),
        pitch: width,
        level,
        ..strips(part, [0; 2], 1).0
    };
    Some((job, part.region.size.sides().map(|side: u32| side.div_ceil(1 << level))))
}

/// For the part's population and bounds, in the words from `start` on.
pub fn measure(part: Part, start: u32) -> Dispatch {
    let (job, invocations) = strips(part, [i64::from(part.region.x) % COLUMNS, 0], 64);
    (SurveyJob { start, ..job }, invocations)
}
