//! Takes pictures of a board.

use super::labels::{self, Label};
use super::picture::{Look, Picture};
use super::tones::{Shading, Trace};
use crate::engine::{Engine, MAX_LEVEL};
use crate::error::Result;
use crate::rule::Rule;
use crate::rule::entropy::Cell;
use crate::space::{Lineage, Region, Size, shade};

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
#[derive(Clone, Default)]
pub struct PictureMaker {
    last: Option<(Look, u64)>,
    traces: Vec<Trace>,
    lineage: Option<Lineage>,
    /// The size and the planes of the board that all this is about.
    subject: Option<(Size, u32)>,
}

impl PictureMaker {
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
        let subject = Some((world.size, world.rule.planes()));
        if self.subject != subject {
            *self = Self { subject, ..Self::default() };
        }
        let elapsed = self.realign(look, generation);
        let (samples, labels) = match world.rule.is_life_family() {
            true => (self.tones(engine, look, elapsed)?, Vec::new()),
            false => self.shades(engine, look, elapsed)?,
        };
        let rule = world.rule.clone();
        Ok(Picture { look, board: world.size, rule, generation, samples, labels })
    }

    /// The whole board, small, with its groups in the colours that they have in other pictures.
    pub fn overview(&mut self, engine: &dyn Engine) -> Result<Picture> {
        let mut aside =
            Self { lineage: self.lineage.take(), subject: self.subject, ..Self::default() };
        let picture = aside.take(engine, Look::overview(engine.world().size));
        self.lineage = aside.lineage.filter(|_| aside.subject == self.subject);
        picture
    }

    /// For a sandpile or an Entropy board, from the first cell of each block.
    fn shades(
        &mut self,
        engine: &dyn Engine,
        look: Look,
        elapsed: u64,
    ) -> Result<(Vec<[u8; 4]>, Vec<Label>)> {
        let (world, width) = (engine.world(), look.samples.size.width as usize);
        let is_entropy = matches!(world.rule, Rule::Entropy(_));
        let mut states = vec![0; self.traces.len()];
        let mut cells = vec![(0, 0); if is_entropy { states.len() } else { 0 }];
        for (offset, blocks) in look.pieces(world.size) {
            let found = engine.sample(blocks, look.level)?;
            let rows = (blocks.y..).zip(found.chunks(blocks.size.width as usize));
            for (start, (y, row)) in (offset..).step_by(width).zip(rows) {
                states[start..][..row.len()].copy_from_slice(row);
                let first = y as usize * world.size.width as usize + blocks.x as usize;
                for ((x, &state), cell) in row.iter().enumerate().zip(cells.iter_mut().skip(start))
                {
                    *cell = ((first + x) << look.level, Cell::from(state).group);
                }
            }
        }
        if is_entropy {
            let lineage = self.lineage.take().map_or_else(|| Lineage::new(world.size), Ok)?;
            self.lineage.insert(lineage).follow(|visit| {
                visit(&cells);
                Ok(())
            })?;
        }
        let samples =
            (states.iter().zip(&mut self.traces).enumerate()).map(|(at, (&state, trace))| {
                let (name, value) = match (&self.lineage, cells.get(at)) {
                    (Some(lineage), Some(&(cell, 1..))) => {
                        (lineage.name(cell), 2 + ((lineage.name(cell) >> 16) % 254) as u8)
                    }
                    (Some(_), _) => (0, state as u8 & 1),
                    (None, _) => (0, state.min(255) as u8),
                };
                let [now, before] = trace.shade(shade::of(&world.rule, state, name), elapsed);
                [now, before, 0, value]
            });
        let samples = samples.collect();
        let groups: Vec<u32> = cells.into_iter().map(|(_, group)| group).collect();
        Ok((samples, labels::place(&groups, width)))
    }

    /// For the Life family.
    fn tones(&mut self, engine: &dyn Engine, look: Look, elapsed: u64) -> Result<Vec<[u8; 4]>> {
        let (world, generation) = (engine.world(), engine.generation());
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
        Ok(samples)
    }
}
