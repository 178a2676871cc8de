//! An arena's cells in two buffers that take turns, each laid out as [`Cells`] are.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut};
use wgpu::{Buffer, BufferUsages};

use super::program::BOARD;
use crate::engine::gpu::survey::{Part, Resident};
use crate::error::{Error, Result};
use crate::gpu::layout::{self, TABLE, UNIFORM};
use crate::gpu::{Gpu, check_memory};
use crate::rule::Marks;
use crate::space::{Arena, Cells, Region};

pub const LABEL: &str = "general";
const READER: &[wgpu::BindingType] = &[UNIFORM, TABLE];

/// As in `shaders/general_board.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Task {
    pub size: [u32; 2],
    pub top: u32,
    pub bottom: u32,
    pub stride: u32,
    pub wraps: u32,
    pub turn: u32,
    pub unused: u32,
}

impl Task {
    /// For making all of a generation, on the first turn.
    pub fn whole(arena: &Arena) -> Self {
        Self {
            size: arena.size.sides(),
            top: 0,
            bottom: arena.size.height,
            stride: 2 * arena.size.width.div_ceil(64),
            wraps: arena.edges.wraps().into(),
            turn: 0,
            unused: 0,
        }
    }
}

pub struct Store {
    pub gpu: Gpu,
    pub arena: Arena,
    pub boards: [Buffer; 2],
    /// Which of them has the cells.
    pub front: usize,
    /// For surveying each.
    readers: [wgpu::BindGroup; 2],
}

/// A buffer for a part of a board, unless the device cannot bind or hold so many `bytes`.
pub fn storage(gpu: &Gpu, arena: &Arena, bytes: u64) -> Result<Buffer> {
    let what = || format!("a {} board under {}", arena.size, arena.rule.family());
    let limits = gpu.device.limits();
    let most = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    if bytes > most {
        let holder = format!("one buffer of {}", gpu.name());
        return Err(Error::Memory { what: what(), needed: bytes, holder, available: most });
    }
    check_memory(&gpu.adapter.get_info(), 2 * bytes, what)?;
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    gpu.attempt(|_| gpu.zeroed_buffer(LABEL, bytes, usage))
        .map_err(|_| Error::Device(format!("{} has no room for {}", gpu.name(), what())))
}

impl Store {
    pub fn new(gpu: Gpu, arena: Arena) -> Result<Self> {
        let board = || storage(&gpu, &arena, arena.bytes());
        let boards = [board()?, board()?];
        let task = gpu.buffer_of(LABEL, bytes_of(&Task::whole(&arena)), BufferUsages::UNIFORM);
        let readers = boards.each_ref().map(|board: &Buffer| {
            let buffers = [task.as_entire_binding(), board.as_entire_binding()];
            gpu.bind(LABEL, &layout::group(&gpu, LABEL, READER), &buffers)
        });
        Ok(Self { gpu, arena, boards, front: 0, readers })
    }

    pub fn resident(&self) -> Resident {
        const CELLS: &str = include_str!("../../../../shaders/general_cells.wgsl");
        let Arena { size, rule, .. } = &self.arena;
        let marks = match rule.kind().marks() {
            None => 0,
            Some(Marks::History | Marks::Super) => 1,
            Some(Marks::Investigator) => 2,
        };
        Resident {
            gpu: self.gpu.clone(),
            source: format!(
                "const PLANES = {}u;\nconst MARKS = {marks}u;\n{BOARD}{CELLS}",
                rule.planes()
            ),
            bindings: READER.to_vec(),
            slabs: vec![(0..size.height, self.readers[self.front].clone())],
            planes: rule.planes(),
            parts: Part::whole(*size),
        }
    }

    /// The whole words that hold `region`, or its whole rows where one copy of those is quicker
    /// than one for each row and plane.
    fn span_of(&self, region: Region) -> Region {
        const WORTH_A_COPY: u32 = 1 << 14;
        let width = self.arena.size.width;
        let (left, right) = (region.x / 64 * 64, region.right().next_multiple_of(64).min(width));
        let (left, right) =
            if width - (right - left) < WORTH_A_COPY { (0, width) } else { (left, right) };
        Region::new(left, region.y, right - left, region.size.height)
    }

    /// Where a [span](Self::span_of) is in a board and in its own cells, piece by piece, in bytes.
    fn pieces(&self, span: Region) -> impl Iterator<Item = (u64, std::ops::Range<u64>)> + use<> {
        let planes = u64::from(self.arena.rule.planes());
        let [pitch, own] =
            [self.arena.size.width, span.size.width].map(|w| 8 * u64::from(w.div_ceil(64)));
        let rows = planes * u64::from(span.size.height);
        let (count, length) = if own == pitch { (1, rows * own) } else { (rows, own) };
        let start = planes * u64::from(span.y) * pitch + u64::from(span.x / 8);
        (0..count).map(move |row| (start + row * pitch, row * length..(row + 1) * length))
    }

    fn read_span(&self, span: Region) -> Result<Cells> {
        let mut cells = Cells::new(span.size, self.arena.rule.planes())?;
        let copy = |encoder: &mut wgpu::CommandEncoder, to: &Buffer| {
            for (from, own) in self.pieces(span) {
                encoder.copy_buffer_to_buffer(
                    &self.boards[self.front],
                    from,
                    to,
                    own.start,
                    own.end - own.start,
                );
            }
        };
        let bytes = cells.bytes();
        self.gpu.read_back(LABEL, bytes, copy, |bytes| {
            cast_slice_mut(cells.words_mut()).copy_from_slice(bytes)
        })?;
        Ok(cells)
    }

    pub fn read(&self, region: Region) -> Result<Cells> {
        let mut cells = Cells::new(region.size, self.arena.rule.planes())?;
        for band in self.span_of(region).bands() {
            let part = Region::new(region.x - band.x, 0, region.size.width, band.size.height);
            cells.copy_from(0, band.y - region.y, &self.read_span(band)?, part);
        }
        Ok(cells)
    }

    pub fn write(&mut self, region: Region, cells: &Cells) -> Result<()> {
        for band in self.span_of(region).bands() {
            let mut words = if band.size.width == region.size.width {
                Cells::new(band.size, self.arena.rule.planes())?
            } else {
                self.read_span(band)?
            };
            let part = Region::new(0, band.y - region.y, region.size.width, band.size.height);
            words.copy_from(region.x - band.x, 0, cells, part);
            let bytes: &[u8] = cast_slice(words.words());
            let submission = self.gpu.guarded(|| {
                for (to, own) in self.pieces(band) {
                    let piece = &bytes[own.start as usize..own.end as usize];
                    self.gpu.queue.write_buffer(&self.boards[self.front], to, piece);
                }
                self.gpu.submit(self.gpu.encoder(LABEL))
            })?;
            self.gpu.wait(submission)?;
        }
        Ok(())
    }
}

#[test]
fn the_task_is_laid_out_as_in_the_shader() {
    let source = BOARD;
    crate::gpu::testing::assert_layout!(
        &source[..source.find("@group").unwrap()],
        Task { size, top, bottom, stride, wraps, turn, unused }
    );
}
