//! The board's texture and buffers. The shaders in `shaders/entropy` describe them.

use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages, TextureFormat, TextureUsages};

use super::kernels::{BOARD, Board, CHUNK_CELLS, Kernels};
use crate::engine::gpu::survey::{GROUP_LIMIT, Part, Resident};
use crate::error::{Error, Result};
use crate::gpu::layout::{self, TABLE, UNIFORM, WORDS};
use crate::gpu::{Gpu, check_memory};
use crate::rule::{Entropy, Lattice, entropy};
use crate::space::{Arena, MAX_SIDE, Size};

/// Units, parents and `by_head` take a word each, counts 2, the pairs 6, and heat and notes a byte.
const BYTES_A_CELL: u64 = 46;

/// What one invocation steps.
const BLOCK: Size = Size::new(4, 8);

/// Keeps a slot of the pair table, and so a contact and a head with its flags, within 32 bits,
/// and each buffer below the 4 GiB whose size Metal cannot tell a shader.
const MOST_CELLS: u64 = (1 << 29) - 1;

/// The most cells that go to or from the host at a time: at least a row of any board.
pub const TRANSFER_CELLS: u32 = MAX_SIDE;

/// As `shaders/entropy/cells.wgsl` has them.
const CELLS: &[wgpu::BindingType] = &[UNIFORM, WORDS, TABLE];

pub struct EntropyBuffers {
    pub kernels: Kernels,
    pub arena: Arena,
    board: Buffer,
    texture_shift: u32,
    pub counts: Buffer,
    pub pairs: [Buffer; 3],
    /// Its first word is set by a fault.
    notes: Buffer,
    pub by_head: Buffer,
    pub transfer: Buffer,
    pub for_step: BindGroup,
    pub for_survey: BindGroup,
    for_pictures: BindGroup,
}

fn blocks_of(size: Size) -> u64 {
    u64::from(size.width.div_ceil(BLOCK.width)) * u64::from(size.height.div_ceil(BLOCK.height))
}

/// The largest power of two that a texture's side can be.
fn texture_side(gpu: &Gpu) -> u32 {
    1 << gpu.device.limits().max_texture_dimension_2d.ilog2()
}

/// Refuses a board that the adapter's bindings, or the memory behind them, cannot hold.
fn check_size(gpu: &Gpu, size: Size) -> Result<()> {
    let (limits, cells) = (gpu.device.limits(), blocks_of(size) * BLOCK.area());
    // The largest buffers have two words a cell.
    let in_a_buffer = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / 8;
    let most = in_a_buffer.min(u64::from(texture_side(gpu)).pow(2)).min(MOST_CELLS);
    let (what, needed) = (|| format!("a {size} Entropy board"), BYTES_A_CELL * cells);
    if cells > most {
        let available = BYTES_A_CELL * most;
        return Err(Error::Memory { what: what(), needed, holder: gpu.name(), available });
    }
    check_memory(&gpu.adapter.get_info(), needed, what)
}

impl EntropyBuffers {
    pub fn new(kernels: Kernels, arena: Arena) -> Result<Self> {
        let (gpu, size) = (kernels.gpu.clone(), arena.size);
        check_size(&gpu, size)?;
        let (blocks, cells) = (blocks_of(size), blocks_of(size) * BLOCK.area());
        // The texture is about square, whatever the board's shape.
        let width = (cells.isqrt() as u32).next_power_of_two().min(texture_side(&gpu));
        let height = (blocks as u32).div_ceil(width / BLOCK.width) * BLOCK.height;
        let transfer =
            (2 * cells.min(TRANSFER_CELLS.into())).max(cells.div_ceil(CHUNK_CELLS.into()));
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let allocated =
            gpu.attempt_board(&format!("a {size} Entropy board"), BYTES_A_CELL * cells, || {
                let words = |name: &str, words: u64| {
                    gpu.zeroed_buffer(&format!("entropy {name}"), 4 * words, usage)
                };
                let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
                (
                    gpu.texture(
                        "entropy units",
                        Size::new(width, height),
                        TextureFormat::R32Uint,
                        usage,
                    ),
                    ["parents", "by head"].map(|name| words(name, cells)),
                    ["counts", "pairs 0", "pairs 1", "pairs 2"].map(|name| words(name, 2 * cells)),
                    [
                        words("heat", 8 * blocks),
                        words("notes", 4 + 8 * blocks),
                        words("transfer", transfer),
                    ],
                )
            });
        let (units, [parents, by_head], [counts, pairs @ ..], [heat, notes, transfer]) = allocated?;
        let board = gpu.zeroed_buffer(
            "entropy board",
            size_of::<Board>() as u64,
            BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        );

        let bind = |layout: &wgpu::BindGroupLayout, buffers: &[&Buffer]| {
            let mut resources =
                vec![board.as_entire_binding(), BindingResource::TextureView(&units)];
            resources.extend(buffers.iter().map(|buffer| buffer.as_entire_binding()));
            gpu.bind("entropy", layout, &resources)
        };
        let [a, b, c] = &pairs;
        let for_step = bind(&kernels.step.layout, &[&heat, &counts, &parents, a, b, c, &notes]);
        let for_survey = bind(&kernels.survey.layout, &[&heat, &by_head, &transfer]);
        let for_pictures = bind(&layout::group(&gpu, "entropy cells", CELLS), &[&heat]);
        let store = Self {
            kernels,
            arena,
            board,
            texture_shift: (width / BLOCK.width).ilog2(),
            counts,
            pairs,
            notes,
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
        let cells = include_str!("../../../../shaders/entropy/cells.wgsl");
        Resident {
            gpu: self.gpu().clone(),
            source: format!("const GROUP_LIMIT = {GROUP_LIMIT}u;\n{BOARD}{cells}"),
            bindings: CELLS.to_vec(),
            slabs: vec![(0..self.arena.size.height, self.for_pictures.clone())],
            planes: entropy::LONE_PLANES + 1,
            parts: Part::whole(self.arena.size),
        }
    }

    pub fn rule(&self) -> Entropy {
        Entropy::of(&self.arena.rule)
    }

    pub fn area(&self) -> u32 {
        self.arena.size.area() as u32
    }

    pub fn blocks(&self) -> u32 {
        blocks_of(self.arena.size) as u32
    }

    /// With those that fill the last blocks up, which stay dead.
    pub fn cells(&self) -> u32 {
        self.blocks() * BLOCK.area() as u32
    }

    pub fn upload_arena(&self) {
        let rule = self.rule();
        let board = Board {
            width: self.arena.size.width,
            height: self.arena.size.height,
            across: self.arena.size.width.div_ceil(BLOCK.width),
            texture_shift: self.texture_shift,
            wraps: self.arena.edges.wraps().into(),
            is_hex: (rule.lattice == Lattice::Hex).into(),
            birth_low: rule.birth.low.into(),
            birth_high: rule.birth.high.into(),
            survival_low: rule.survival.low.into(),
            survival_high: rule.survival.high.into(),
            marriage: rule.marriage.into(),
            divorce: rule.divorce.into(),
            part_slots: 2 * self.cells(),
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
        match self.word(&self.notes, 0)? {
            0 => Ok(()),
            _ => Err(Error::Device(format!(
                "a search among this board's groups took more steps than a shader on {} may; \
                 use --engine cpu",
                self.gpu().name()
            ))),
        }
    }
}
