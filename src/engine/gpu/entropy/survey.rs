//! Reading, writing, numbering and counting, with the kernels of `shaders/entropy/survey.wgsl`.

use super::kernels::{CHUNK_CELLS, Task, WORKGROUP};
use super::store::{EntropyBuffers, TRANSFER_CELLS};
use crate::engine::Tally;
use crate::error::Result;
use crate::gpu::{Commands, Later};
use crate::space::{Cells, Region};

const LABEL: &str = "entropy survey";

/// Every adapter allows this many workgroups on an axis.
const MOST_INVOCATIONS: u32 = 65_535 * WORKGROUP;

fn each(end: u32) -> Task {
    Task { end, ..Task::default() }
}

/// `blocks` in bands of whole rows that fit the transfer buffer, each with its task.
fn transfers(blocks: Region, level: u32) -> impl Iterator<Item = Task> {
    blocks.cut(TRANSFER_CELLS / blocks.size.width).map(move |Region { x, y, size }| Task {
        x,
        y,
        width: size.width,
        level,
        ..each(size.area() as u32)
    })
}

impl EntropyBuffers {
    /// Submits what `encoder` holds, and then `kernels` in order.
    fn run(&self, mut encoder: Commands, kernels: &[(&str, Task)]) {
        let mut pass = encoder.compute_pass(LABEL);
        pass.set_bind_group(0, &self.for_survey, &[]);
        for &(kernel, task) in kernels {
            for band in self.kernels.bands(task, MOST_INVOCATIONS) {
                band.run(&mut pass, self.kernels.survey.named(kernel));
            }
        }
        drop(pass);
        self.gpu().submit(encoder);
    }

    fn upload(&self, words: &[u32]) {
        self.gpu().queue.write_buffer(&self.transfer, 0, bytemuck::cast_slice(words));
    }

    /// An encoder that starts by clearing the two words that totals are added to.
    fn clearing_totals(&self) -> Commands {
        let mut encoder = self.gpu().commands(LABEL);
        encoder.clear_buffer(&self.transfer, 0, Some(8));
        encoder
    }

    /// Finds each group's first cell, and then runs `kernel`.
    fn with_firsts(&self, kernel: &str, task: Task) {
        let mut encoder = self.gpu().commands(LABEL);
        encoder.clear_buffer(&self.by_head, 0, None);
        self.run(encoder, &[("find_firsts", each(self.blocks())), (kernel, task)]);
    }

    /// Leaves the canonical numbers in `by_head`.
    pub fn number_groups(&self) -> Result<()> {
        let chunks = self.area().div_ceil(CHUNK_CELLS);
        self.with_firsts("count_firsts", each(chunks));
        let mut groups = 0;
        let before = |firsts: &u32| {
            groups += firsts;
            groups - firsts
        };
        let before: Vec<u32> =
            self.fetch(&self.transfer, 0, chunks, |firsts| firsts.iter().map(before).collect())?;
        if groups > 0 {
            self.upload(&before);
            self.run(self.gpu().commands(LABEL), &[("number_groups", each(chunks))]);
        }
        Ok(())
    }

    /// Overwrites `by_head`.
    pub fn appoint_heads(&self) {
        self.with_firsts("appoint_heads", each(self.cells()));
    }

    /// The groups must be numbered, and no longer are afterwards.
    pub fn name_by_number(&self) {
        self.run(self.gpu().commands(LABEL), &[("name_by_number", each(self.cells()))]);
    }

    /// Marks the cells outside the dish, and no others.
    pub fn fence(&self) {
        let ends = self.arena.spans().flat_map(|span| [span.start, span.end]);
        self.upload(&ends.collect::<Vec<u32>>());
        self.run(self.gpu().commands(LABEL), &[("fence", each(self.area()))]);
    }

    /// Shows `take` the samples of each row of `blocks`. The groups must be numbered.
    pub fn gather(&self, blocks: Region, level: u32, mut take: impl FnMut(&[u64])) -> Result<()> {
        let mut states = vec![0; blocks.size.width as usize];
        for task in transfers(blocks, level) {
            self.run(self.gpu().commands(LABEL), &[("gather", task)]);
            self.fetch(&self.transfer, 0, 2 * task.end, |words| {
                for row in words.chunks(2 * states.len()) {
                    bytemuck::cast_slice_mut(&mut states).copy_from_slice(row);
                    take(&states);
                }
            })?;
        }
        Ok(())
    }

    pub fn scatter(&self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        for task in transfers(Region { x, y, size: cells.size() }, 0) {
            // Uploads that are not waited for would pile up in the host's memory.
            if task.y > y {
                self.gpu().wait(self.gpu().submit(self.gpu().commands(LABEL)))?;
            }
            let mut states = vec![0; task.end as usize];
            for (row, states) in (task.y - y..).zip(states.chunks_mut(task.width as usize)) {
                cells.unpack_wide_row(row, states);
            }
            self.upload(bytemuck::cast_slice(&states));
            self.run(self.gpu().commands(LABEL), &[("scatter", task)]);
        }
        self.gpu().check()
    }

    /// The units of the 3 × 3 positions about a cell, row by row.
    pub fn units_around(&self, x: u32, y: u32) -> Result<Vec<u32>> {
        self.run(self.gpu().commands(LABEL), &[("units_around", Task { x, y, ..each(9) })]);
        self.fetch(&self.transfer, 0, 9, <[u32]>::to_vec)
    }

    /// How many cells have a word in `units` with `pattern` under `mask`.
    pub fn count_cells(&self, mask: u32, pattern: u32) -> Result<u64> {
        let task = Task { mask, pattern, ..each(self.blocks()) };
        self.run(self.clearing_totals(), &[("count_cells", task)]);
        Ok(self.word(&self.transfer, 0)?.into())
    }

    /// Overwrites `by_head`.
    pub fn tally(&self) -> Later<Tally> {
        let (mut encoder, strips) = (self.clearing_totals(), each(self.blocks()));
        encoder.clear_buffer(&self.by_head, 0, None);
        self.run(encoder, &[("find_sizes", strips), ("tally", strips)]);
        self.gpu().read_later(self.gpu().commands(LABEL), &self.transfer, 8, |bytes: &[u8]| {
            let [groups, largest]: [u32; 2] = bytemuck::pod_read_unaligned(bytes);
            Tally { groups: groups.into(), largest: largest.into() }
        })
    }
}
