//! Takes pictures of a board.

use super::labels::{self, Label};
use super::loners;
use super::look::{Look, Piece};
use super::picture::Picture;
use super::tones::{Shading, Trace};
use crate::error::Result;
use crate::rule::CellKind;
use crate::rule::entropy::Cell;
use crate::space::{Blocks, CellMap, Lineage, Point, Rect, World, shade};

/// A board as it is to be pictured.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub cells: &'a dyn CellMap,
    pub world: &'a World,
    pub generation: u64,
}

/// Takes pictures of one board, and remembers what it saw for the next one.
#[derive(Clone, Default)]
pub struct PictureMaker {
    /// The last picture's blocks and generation.
    last: Option<(Blocks, u64)>,
    traces: Vec<Trace>,
    lineage: Lineage,
    /// The bounds and the kind of cell of the board that all this is about.
    board: Option<(Rect, CellKind)>,
}

/// States or densities, row by row.
fn values(map: &dyn CellMap, blocks: Blocks) -> Result<Vec<u8>> {
    if blocks.level > 0 {
        return map.density(blocks);
    }
    let cells = map.read(blocks.cells())?;
    let mut states = vec![0; blocks.size.area() as usize];
    for (y, row) in (0..).zip(states.chunks_mut(blocks.size.width as usize)) {
        cells.unpack_row(y, row);
    }
    Ok(states)
}

/// The state of the first cell of each of the look's blocks.
fn first_states(subject: Subject<'_>, look: Look) -> Result<Vec<u64>> {
    let width = look.blocks.size.width as usize;
    let mut states = vec![0; look.blocks.size.area() as usize];
    for Piece { start, blocks } in look.pieces(subject.world.topology) {
        let found = subject.cells.sample(blocks)?;
        for (start, row) in (start..).step_by(width).zip(found.chunks(blocks.size.width as usize)) {
            states[start..][..row.len()].copy_from_slice(row);
        }
    }
    Ok(states)
}

/// The place and the group of the first cell of each of the look's blocks, given their `states`.
fn first_cells(subject: Subject<'_>, look: Look, states: &[u64]) -> Vec<(Point, u32)> {
    let width = look.blocks.size.width as usize;
    let mut cells = vec![(Point::ORIGIN, 0); states.len()];
    for Piece { start, blocks } in look.pieces(subject.world.topology) {
        let Rect { left, top, right, bottom } = blocks.numbers();
        for (start, y) in (start..).step_by(width).zip(top..bottom) {
            for (index, x) in (start..).zip(left..right) {
                let place = Point::new(x << blocks.level, y << blocks.level);
                cells[index] = (place, Cell::from(states[index]).group);
            }
        }
    }
    cells
}

impl PictureMaker {
    /// `look` must [suit](Look::suits) the board.
    pub fn take(&mut self, subject: Subject<'_>, look: Look) -> Result<Picture> {
        let Subject { world, generation, .. } = subject;
        self.attend_to(world);
        let elapsed = self.realign(look.blocks, generation);
        let (samples, labels) = match world.rule.kind() {
            CellKind::States(_) => (self.tones(subject, look, elapsed)?, Vec::new()),
            CellKind::Grains => (self.piles(subject, look, elapsed)?, Vec::new()),
            CellKind::Entropy => self.groups(subject, look, elapsed)?,
        };
        let rule = world.rule.clone();
        Ok(Picture { look, topology: world.topology, rule, generation, samples, labels })
    }

    /// All of `rect`, small, with its groups in the colours that they have in other pictures.
    pub fn overview(&mut self, subject: Subject<'_>, rect: Rect) -> Result<Picture> {
        self.attend_to(subject.world);
        let lineage = std::mem::take(&mut self.lineage);
        let mut aside = Self { lineage, board: self.board, ..Self::default() };
        let picture = aside.take(subject, Look::overview(rect));
        self.lineage = aside.lineage;
        picture
    }

    /// Forgets everything if the board is no longer the same sort.
    fn attend_to(&mut self, world: &World) {
        let board = Some((world.topology.rect(), world.rule.kind()));
        if self.board != board {
            *self = Self { board, ..Self::default() };
        }
    }

    /// Lines the traces up with `blocks`, and returns the generations since they were made.
    fn realign(&mut self, blocks: Blocks, generation: u64) -> u64 {
        let last = self.last.replace((blocks, generation));
        let last = last.filter(|&(old, then)| old.level == blocks.level && then <= generation);
        let old = last.map(|(old, _)| old);
        if old != Some(blocks) {
            let mut traces = vec![Trace::default(); blocks.size.area() as usize];
            if let Some(old) = old
                && let Some(shared) = old.numbers().intersection(blocks.numbers())
            {
                let length = shared.width() as usize;
                for y in shared.top..shared.bottom {
                    let cell = Point::new(shared.left << blocks.level, y << blocks.level);
                    traces[blocks.index_of(cell)..][..length]
                        .copy_from_slice(&self.traces[old.index_of(cell)..][..length]);
                }
            }
            self.traces = traces;
        }
        last.map_or(0, |(_, then)| generation - then)
    }

    /// For cells with states, which are coloured by their past.
    fn tones(&mut self, subject: Subject<'_>, look: Look, elapsed: u64) -> Result<Vec<[u8; 4]>> {
        let Blocks { level, size, .. } = look.blocks;
        let shading = Shading::new(
            look.colouring,
            look.trails,
            &subject.world.rule,
            subject.generation,
            elapsed,
            level > 0,
        );
        let mut samples = vec![[0; 4]; self.traces.len()];
        for Piece { start, blocks } in look.pieces(subject.world.topology) {
            let values = values(subject.cells, blocks)?;
            let rows = values.chunks(blocks.size.width as usize);
            for (start, row) in (start..).step_by(size.width as usize).zip(rows) {
                for ((sample, trace), &value) in
                    samples[start..].iter_mut().zip(&mut self.traces[start..]).zip(row)
                {
                    let [now, before] = if level == 0 {
                        shading.cell(trace, value)
                    } else {
                        shading.block(trace, value)
                    };
                    *sample = [now, before, 0, value];
                }
            }
        }
        if level >= loners::FIRST_LEVEL {
            for own in loners::find(size, |&index: &usize| samples[index][3] != 0) {
                for index in loners::around(own, 1, size) {
                    let tone = samples[index][0].max(if index == own { 240 } else { 110 });
                    samples[index][..2].fill(tone);
                }
            }
        }
        Ok(samples)
    }

    /// For grains, from the first cell of each block.
    fn piles(&mut self, subject: Subject<'_>, look: Look, elapsed: u64) -> Result<Vec<[u8; 4]>> {
        let states = first_states(subject, look)?;
        let samples = states.iter().zip(&mut self.traces).map(|(&grains, trace)| {
            let [now, before] = trace.shade(shade::of(&subject.world.rule, grains, 0), elapsed);
            [now, before, 0, grains.min(255) as u8]
        });
        with_loners(samples.collect(), subject, look)
    }

    /// For Entropy's cells, from the first of each block.
    fn groups(
        &mut self,
        subject: Subject<'_>,
        look: Look,
        elapsed: u64,
    ) -> Result<(Vec<[u8; 4]>, Vec<Label>)> {
        let states = first_states(subject, look)?;
        let cells = first_cells(subject, look, &states);
        self.lineage.follow(|visit| {
            visit(&cells);
            Ok(())
        })?;
        let named = states.iter().zip(self.lineage.names(&cells));
        let samples = named.zip(&mut self.traces).map(|((&state, name), trace)| {
            let Cell { alive, group, .. } = state.into();
            let value = if group == 0 { alive.into() } else { 2 + ((name >> 16) % 254) as u8 };
            let [now, before] = trace.shade(shade::of(&subject.world.rule, state, name), elapsed);
            [now, before, 0, value]
        });
        let samples = with_loners(samples.collect(), subject, look)?;
        let groups: Vec<u32> = cells.iter().map(|&(_, group)| group).collect();
        Ok((samples, labels::place(&groups, look.blocks.size.width as usize)))
    }
}

/// Adds the lone objects that the first cells of the blocks have missed. That takes a count of
/// the board, which is worth it only on an endless one, where they could never be found again.
fn with_loners(
    mut samples: Vec<[u8; 4]>,
    subject: Subject<'_>,
    look: Look,
) -> Result<Vec<[u8; 4]>> {
    if look.blocks.level < loners::FIRST_LEVEL || !subject.world.topology.is_endless() {
        return Ok(samples);
    }
    let (densities, size) = (subject.cells.density(look.blocks)?, look.blocks.size);
    let tone = shade::of(&subject.world.rule, 1, 0);
    for own in loners::find(size, |&index: &usize| densities[index] != 0) {
        for index in loners::around(own, 1, size) {
            if samples[index][3] == 0 {
                samples[index][..2].fill(tone);
            }
        }
    }
    Ok(samples)
}
