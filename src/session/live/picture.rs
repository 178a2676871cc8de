//! Window-sized pictures of a region of the board.

use super::tones::{Colouring, Shading, Trace};
use crate::board::{Cells, Region, Size};
use crate::engine::{Engine, MAX_LEVEL};
use crate::error::Result;
use crate::session::{compare, torus};

/// What the window wants to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// A sample is a block of 2^level cells a side.
    pub level: u32,
    /// In samples. On a torus the rectangle may go round the seams, but is no larger than the board.
    pub samples: Region,
    pub colouring: Colouring,
    pub trails: bool,
}

impl Look {
    /// A board's size in samples.
    pub fn extent(level: u32, board: Size) -> Size {
        Size::new(board.width.div_ceil(1 << level), board.height.div_ceil(1 << level))
    }

    /// The whole board in at most 256 samples a side.
    pub fn overview(board: Size) -> Self {
        let level = board.width.max(board.height).div_ceil(256).next_power_of_two().ilog2();
        Self {
            level,
            samples: Self::extent(level, board).region(),
            colouring: Colouring::State,
            trails: false,
        }
    }

    /// Each piece's offset among the samples, with its region on the board.
    fn pieces(&self, board: Size) -> impl Iterator<Item = (usize, Region)> + use<> {
        let (extent, width) = (Self::extent(self.level, board), self.samples.size.width as usize);
        torus::pieces(self.samples.corner().map(i64::from), self.samples.size, extent)
            .map(move |([x, y], region)| (y as usize * width + x as usize, region))
    }
}

pub struct Picture {
    pub look: Look,
    pub board: Size,
    pub generation: u64,
    /// Row by row: the tone, the tone at the generation pictured before, 255 where the other
    /// side of a comparison differs, and the state or the density.
    pub samples: Vec<[u8; 4]>,
}

impl Picture {
    /// A cell's state, if the picture is near enough to tell.
    pub fn state(&self, [x, y]: [u32; 2]) -> Option<u8> {
        let region = self.look.samples;
        let from_corner = |at: u32, start: u32, side: u32| {
            (i64::from(at) - i64::from(start)).rem_euclid(side.into())
        };
        let [x, y] = region.size.cell([
            from_corner(x, region.x, self.board.width),
            from_corner(y, region.y, self.board.height),
        ])?;
        (self.look.level == 0).then(|| self.samples[(y * region.size.width + x) as usize][3])
    }

    /// Marks the samples in which `a` and `b` have a cell that differs.
    pub fn mark(pictures: &mut [Self], a: &dyn Engine, b: &dyn Engine) -> Result<()> {
        let (look, board) = (pictures[0].look, pictures[0].board);
        let (level, width) = (look.level, look.samples.size.width as usize);
        for (offset, blocks) in look.pieces(board) {
            let cells = Region::new(
                blocks.x << level,
                blocks.y << level,
                blocks.size.width << level,
                blocks.size.height << level,
            );
            for band in cells.intersection(board.region()).iter().flat_map(|part| part.bands()) {
                let marks: Cells = compare::marks(&a.read(band)?, &b.read(band)?)?;
                for [x, y] in marks.positions() {
                    let index = offset
                        + ((band.y + y - cells.y) >> level) as usize * width
                        + (x >> level) as usize;
                    pictures.iter_mut().for_each(|picture| picture.samples[index][2] = u8::MAX);
                }
            }
        }
        Ok(())
    }
}

/// States or densities, row by row.
fn values(engine: &dyn Engine, blocks: Region, level: u32) -> Result<Vec<u8>> {
    let width = blocks.size.width as usize;
    if level == 0 {
        let (cells, mut states) = (engine.read(blocks)?, vec![0; blocks.size.area() as usize]);
        (0..).zip(states.chunks_mut(width)).for_each(|(y, row)| cells.unpack_row(y, row));
        return Ok(states);
    }
    if level <= MAX_LEVEL {
        return engine.density(blocks, level);
    }
    // Larger blocks are pooled from the largest that an engine counts.
    let extra = level - MAX_LEVEL;
    let fine = Region::new(
        blocks.x << extra,
        blocks.y << extra,
        blocks.size.width << extra,
        blocks.size.height << extra,
    );
    let fine = fine
        .intersection(Look::extent(MAX_LEVEL, engine.world().size).region())
        .expect("the blocks are on the board");
    let mut sums = vec![0_u32; blocks.size.area() as usize];
    for (y, row) in engine.density(fine, MAX_LEVEL)?.chunks(fine.size.width as usize).enumerate() {
        row.iter()
            .enumerate()
            .for_each(|(x, &share)| sums[(y >> extra) * width + (x >> extra)] += u32::from(share));
    }
    Ok(sums.into_iter().map(|sum| sum.div_ceil(1 << (2 * extra)) as u8).collect())
}

/// From afar a lone object is a fraction of a pixel. This makes it a bright spot of 3 × 3 samples.
fn show_up_loners(samples: &mut [[u8; 4]], size: Size) {
    let around = |x: u32, y: u32, reach: u32| {
        let columns = x.saturating_sub(reach)..(x + reach + 1).min(size.width);
        let rows = y.saturating_sub(reach)..(y + reach + 1).min(size.height);
        rows.flat_map(move |y| columns.clone().map(move |x| (y * size.width + x) as usize))
    };
    let is_occupied = |index: &usize| samples[*index][3] != 0;
    let at = |index: usize| (index as u32 % size.width, index as u32 / size.width);
    // An object may straddle four blocks.
    let is_alone =
        |&index: &usize| around(at(index).0, at(index).1, 3).filter(is_occupied).nth(4).is_none();
    // Many loners are a thin soup, which must not look like a thick one.
    let most = 8 + samples.len() / 1000;
    let loners: Vec<usize> =
        (0..samples.len()).filter(is_occupied).filter(is_alone).take(most + 1).collect();
    for &own in loners.iter().filter(|_| loners.len() <= most) {
        for index in around(at(own).0, at(own).1, 1) {
            let tone = samples[index][0].max(if index == own { 240 } else { 110 });
            samples[index][..2].fill(tone);
        }
    }
}

/// Takes pictures of one board, and remembers what it saw for the next one.
#[derive(Default)]
pub struct Photographer {
    last: Option<(Look, u64)>,
    traces: Vec<Trace>,
}

impl Photographer {
    /// Lines the traces up with `look`, and returns the generations since they were made.
    fn realign(&mut self, look: Look, generation: u64) -> u64 {
        let last = self
            .last
            .replace((look, generation))
            .filter(|(old, then)| old.level == look.level && *then <= generation);
        if last.is_none_or(|(old, _)| old.samples != look.samples) {
            let mut traces = vec![Trace::default(); look.samples.size.area() as usize];
            let shared = last
                .and_then(|(old, _)| Some((old.samples, old.samples.intersection(look.samples)?)));
            if let Some((old, shared)) = shared {
                for y in shared.y..shared.bottom() {
                    let start = |within: Region| {
                        ((y - within.y) * within.size.width + shared.x - within.x) as usize
                    };
                    let length = shared.size.width as usize;
                    traces[start(look.samples)..][..length]
                        .copy_from_slice(&self.traces[start(old)..][..length]);
                }
            }
            self.traces = traces;
        }
        last.map_or(0, |(_, then)| generation - then)
    }

    pub fn take(&mut self, engine: &dyn Engine, look: Look) -> Result<Picture> {
        let (world, generation) = (engine.world(), engine.generation());
        let elapsed = self.realign(look, generation);
        let shading = Shading::new(
            look.colouring,
            look.trails,
            &world.rule,
            generation,
            elapsed,
            look.level > 0,
        );
        let mut samples = vec![[0; 4]; self.traces.len()];
        for (offset, blocks) in look.pieces(world.size) {
            let values = values(engine, blocks, look.level)?;
            for (y, row) in values.chunks(blocks.size.width as usize).enumerate() {
                let start = offset + y * look.samples.size.width as usize;
                for ((sample, trace), &value) in
                    samples[start..].iter_mut().zip(&mut self.traces[start..]).zip(row)
                {
                    let [now, before] = if look.level == 0 {
                        shading.cell(trace, value)
                    } else {
                        shading.block(trace, value)
                    };
                    *sample = [now, before, 0, value];
                }
            }
        }
        if look.level >= 3 {
            show_up_loners(&mut samples, look.samples.size);
        }
        Ok(Picture { look, board: world.size, generation, samples })
    }
}
