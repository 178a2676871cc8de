//! The board's buffers. `shaders/entropy.wgsl` and `shaders/entropy_step.wgsl` describe them.

use std::sync::Arc;

use wgpu::{BindGroup, Buffer, BufferUsages};

use super::kernels::{Board, CHUNK_CELLS, Kernels, STRIP_ROWS};
use crate::engine::gpu::survey::{GROUP_LIMIT, Part, Resident};
use crate::error::{Error, Result};
use crate::gpu::layout::{self, TABLE, UNIFORM};
use crate::gpu::{Gpu, check_memory};
use crate::rule::{Entropy, Lattice, entropy};
use crate::space::{Arena, MAX_SIDE, Size};

/// Units, heat, parents and `by_head` take a word each, counts 2, and the pairs 6.
const BYTES_A_CELL: u64 = 48;

/// Keeps a slot of the pair table, and so a contact and a head with its flags, within 32 bits,
/// and each buffer below the 4 GiB whose size Metal cannot tell a shader.
const MOST_CELLS: u64 = (1 << 29) - 1;

/// The most cells that go to or from the host at a time: at least a row of any board.
pub const TRANSFER_CELLS: u32 = MAX_SIDE;

/// As `shaders/entropy_cells.wgsl` has them.
const CELLS: &[wgpu::BindingType] = &[UNIFORM, TABLE, TABLE];

pub struct Store {
    pub kernels: Arc<Kernels>,
    pub arena: Arena,
    board: Buffer,
    pub units: Buffer,
    pub heat: Buffer,
    pub counts: Buffer,
    pub pairs: [Buffer; 3],
    pub fault: Buffer,
    pub by_head: Buffer,
    pub transfer: Buffer,
    pub for_step: BindGroup,
    pub for_survey: BindGroup,
    for_pictures: BindGroup,
}

/// Refuses a board that the adapter's bindings, or the memory behind them, cannot hold.
fn check_size(gpu: &Gpu, size: Size) -> Result<()> {
    let limits = gpu.device.limits();
    // The largest buffers have two words a cell.
    let most =
        (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / 8).min(MOST_CELLS);
    let (what, needed) = (|| format!("a {size} Entropy board"), BYTES_A_CELL * size.area());
    if size.area() > most {
        let available = BYTES_A_CELL * most;
        return Err(Error::Memory { what: what(), needed, holder: gpu.name(), available });
    }
    check_memory(&gpu.adapter.get_info(), needed, what)
}

impl Store {
    pub fn new(kernels: Arc<Kernels>, arena: Arena) -> Result<Self> {
        let (gpu, size) = (kernels.gpu.clone(), arena.size);
        check_size(&gpu, size)?;
        let cells = size.area();
        let transfer =
            (2 * cells.min(TRANSFER_CELLS.into())).max(cells.div_ceil(CHUNK_CELLS.into()));
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let allocated = gpu.attempt(|_| {
            let words = |name: &str, words: u64| {
                gpu.zeroed_buffer(&format!("entropy {name}"), 4 * words, usage)
            };
            (
                ["units", "heat", "parents", "by head"].map(|name| words(name, cells)),
                ["counts", "pairs 0", "pairs 1", "pairs 2"].map(|name| words(name, 2 * cells)),
                [words("fault", 1), words("transfer", transfer)],
            )
        });
        let ([units, heat, parents, by_head], [counts, pairs @ ..], [fault, transfer]) = allocated
            .map_err(|_| {
                Error::Device(format!(
                    "a {size} Entropy board needs {}, which is more than {} has free; use a \
                     smaller board",
                    indicatif::HumanBytes(BYTES_A_CELL * cells),
                    gpu.name()
                ))
            })?;
        let board = gpu.zeroed_buffer(
            "entropy board",
            size_of::<Board>() as u64,
            BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        );

        let [a, b, c] = &pairs;
        let for_step = [&board, &units, &heat, &counts, &parents, a, b, c, &fault];
        let for_step = gpu.bind(
            "entropy step",
            &kernels.step.layout,
            &for_step.map(Buffer::as_entire_binding),
        );
        let for_survey =
            [&board, &units, &heat, &by_head, &transfer].map(Buffer::as_entire_binding);
        let for_survey = gpu.bind("entropy survey", &kernels.survey.layout, &for_survey);
        let for_pictures = gpu.bind(
            "entropy cells",
            &layout::group(&gpu, "entropy cells", CELLS),
            &[&board, &units, &heat].map(Buffer::as_entire_binding),
        );
        let store = Self {
            kernels,
            arena,
            board,
            units,
            heat,
            counts,
            pairs,
            fault,
            by_head,
            transfer,
            for_step,
            for_survey,
            for_pictures,
        };
        store.upload_arena();
        Ok(store)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.kernels.gpu
    }

    pub fn resident(&self) -> Resident {
        let cells = include_str!("../../../../shaders/entropy_cells.wgsl");
        Resident {
            gpu: self.gpu().clone(),
            source: format!("const GROUP_LIMIT = {GROUP_LIMIT}u;\n{cells}"),
            bindings: CELLS.to_vec(),
            slabs: vec![(0..self.arena.size.height, self.for_pictures.clone())],
            planes: entropy::LONE_PLANES + 1,
            parts: Part::whole(self.arena.size),
        }
    }

    pub fn rule(&self) -> Entropy {
        Entropy::of(&self.arena.rule)
    }

    pub fn cells(&self) -> u32 {
        self.arena.size.area() as u32
    }

    pub fn strips(&self) -> u32 {
        (self.arena.size.width + 2) * (self.arena.size.height + 2).div_ceil(STRIP_ROWS)
    }

    pub fn upload_arena(&self) {
        let rule = self.rule();
        let board = Board {
            width: self.arena.size.width,
            height: self.arena.size.height,
            wraps: self.arena.edges.wraps().into(),
            is_hex: (rule.lattice == Lattice::Hex).into(),
            birth_low: rule.birth.low.into(),
            birth_high: rule.birth.high.into(),
            survival_low: rule.survival.low.into(),
            survival_high: rule.survival.high.into(),
            marriage: rule.marriage.into(),
            divorce: rule.divorce.into(),
            part_slots: 2 * self.cells(),
            unused: 0,
        };
        self.gpu().queue.write_buffer(&self.board, 0, bytemuck::bytes_of(&board));
    }

    /// Waits for all that was submitted, and shows `take` some words of `buffer`.
    pub fn fetch<T>(
        &self,
        buffer: &Buffer,
        first: u32,
        words: u32,
        take: impl FnOnce(&[u32]) -> T,
    ) -> Result<T> {
        let [offset, size] = [first, words].map(|words| 4 * u64::from(words));
        self.gpu().read_back(
            "entropy read-back",
            size,
            |encoder, to| encoder.copy_buffer_to_buffer(buffer, offset, to, 0, size),
            |bytes| take(bytemuck::cast_slice(bytes)),
        )
    }

    pub fn word(&self, buffer: &Buffer, index: u32) -> Result<u32> {
        self.fetch(buffer, index, 1, |words| words[0])
    }

    pub fn check_fault(&self) -> Result<()> {
        match self.word(&self.fault, 0)? {
            0 => Ok(()),
            _ => Err(Error::Device(format!(
                "a search among this board's groups took more steps than a shader on {} may; \
                 use --engine cpu",
                self.gpu().name()
            ))),
        }
    }
}
