//! The textures that take turns, two to a slab, and moving cells in and out of them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use std::sync::Mutex;

use wgpu::{BindingResource, BufferUsages, TexelCopyTextureInfo, TextureUsages};

use super::bindings::{self, FORMAT};
use super::draws::DrawTable;
use super::interleave::{interleave, put_in_order};
use super::layout::{Layout, TEXEL_BYTES};
use crate::engine::gpu::survey::{Part, Resident};
use crate::error::Result;
use crate::gpu::{Gpu, MOST_TRANSFER_BYTES};
use crate::rule::Marks;
use crate::rule::Program;
use crate::space::{Arena, Cells, Region, Source, cut};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Board {
    pub width: u32,
    pub height: u32,
    pub texels: u32,
    pub is_dish: u32,
    pub end_row: u32,
    pub origin: i32,
    pub stored_rows: u32,
    pub column_shift: u32,
    pub row_shift: u32,
    pub layers_across: u32,
    pub layers_per_plane: u32,
    pub planes: u32,
}

struct Slab {
    views: [wgpu::TextureView; 2],
    /// Group i reads texture i and writes the other.
    groups: [wgpu::BindGroup; 2],
    /// Group i reads texture i and writes neither, so that the other can be read too.
    reading_groups: [wgpu::BindGroup; 2],
}

pub struct BoardTextures {
    pub gpu: Gpu,
    pub arena: Arena,
    pub layout: Layout,
    slabs: Vec<Slab>,
    /// The texture of each slab that holds the last whole generation.
    front: usize,
    /// Under chance, the draws of the generations that were last asked for.
    draws: Mutex<Option<DrawTable>>,
}

fn texture(gpu: &Gpu, label: &str, size: wgpu::Extent3d) -> wgpu::TextureView {
    let usage = TextureUsages::STORAGE_BINDING
        | TextureUsages::TEXTURE_BINDING
        | TextureUsages::COPY_SRC
        | TextureUsages::COPY_DST;
    gpu.array_texture(label, size, FORMAT, usage)
}

impl BoardTextures {
    pub fn new(gpu: Gpu, arena: Arena, layout: Layout) -> Result<Self> {
        let textures = |slab: usize| {
            let label = |turn: usize| format!("board slab {slab}, texture {turn}");
            [0, 1].map(|turn| texture(&gpu, &label(turn), layout.extent(slab)))
        };
        let all = || (0..layout.slabs.len()).map(textures).collect();
        let views = gpu.attempt_board(&format!("a {} board", arena.size), layout.bytes(), all)?;
        let slabs = bind(&gpu, &arena, &layout, views);
        Ok(Self { gpu, arena, layout, slabs, front: 0, draws: Mutex::default() })
    }

    pub fn set_arena(&mut self, arena: Arena) {
        assert!(self.slabs.len() == 1 || arena.rule.reach() <= self.layout.apron);
        let views = self.slabs.drain(..).map(|slab| slab.views).collect();
        self.slabs = bind(&self.gpu, &arena, &self.layout, views);
        (self.arena, self.draws) = (arena, Mutex::default());
    }

    /// Group 2 of a kernel with draws, and its offset for the step from `generation`.
    pub fn draws(&self, generation: u64) -> (wgpu::BindGroup, u32) {
        let program = Program::of(&self.arena.rule).expect("only a program has draws");
        let mut kept = self.draws.lock().expect("no holder panics");
        kept.take_if(|table| !table.generations.contains(&generation));
        let table = kept.get_or_insert_with(|| DrawTable::new(&self.gpu, program, generation));
        (table.group.clone(), table.offset(generation))
    }

    /// Group 0 of every shader.
    pub fn group(&self, slab: usize) -> &wgpu::BindGroup {
        &self.slabs[slab].groups[self.front]
    }

    /// Group 0 of a shader that reads [`back`](Self::back).
    pub fn reading_group(&self, slab: usize) -> &wgpu::BindGroup {
        &self.slabs[slab].reading_groups[self.front]
    }

    pub fn resident(&self) -> Resident {
        let cells = include_str!("../../../../shaders/board/cells.wgsl");
        let marks = match self.arena.rule.kind().marks() {
            None => 0,
            Some(Marks::History | Marks::Super) => 1,
            Some(Marks::Investigator) => 2,
        };
        let slab =
            |(slab, rows): (usize, &Range<u32>)| (rows.clone(), self.reading_group(slab).clone());
        Resident {
            gpu: self.gpu.clone(),
            source: bindings::with_board(
                self.layout.planes,
                &format!("const MARKS = {marks}u;\n{cells}"),
            ),
            bindings: bindings::BOARD.to_vec(),
            slabs: self.layout.slabs.iter().enumerate().map(slab).collect(),
            planes: self.layout.planes,
            parts: Part::whole(self.arena.size),
        }
    }

    pub fn back(&self, slab: usize) -> &wgpu::TextureView {
        &self.slabs[slab].views[self.front ^ 1]
    }

    /// Call when the back textures hold a whole new board.
    pub fn flip(&mut self) {
        self.front ^= 1;
    }

    fn front_at(&self, slab: usize, origin: wgpu::Origin3d) -> TexelCopyTextureInfo<'_> {
        let texture = self.slabs[slab].views[self.front].texture();
        TexelCopyTextureInfo { origin, ..texture.as_image_copy() }
    }

    /// Copies into each slab's aprons the rows of its neighbours, as on a torus.
    pub fn fill_aprons(&self, encoder: &mut wgpu::CommandEncoder) {
        let layout = &self.layout;
        for upper in 0..self.slabs.len() {
            let (lower, end) = ((upper + 1) % self.slabs.len(), layout.stored_rows(upper));
            self.copy_apron(encoder, (upper, end - 2 * layout.apron), (lower, 0));
            self.copy_apron(encoder, (lower, layout.apron), (upper, end - layout.apron));
        }
    }

    /// Each place is a slab and one of its stored rows.
    fn copy_apron(&self, encoder: &mut wgpu::CommandEncoder, from: (usize, u32), to: (usize, u32)) {
        let layout = &self.layout;
        for run in cut(from.1..from.1 + layout.apron, layout.layer[1]) {
            let rows = to.1 + run.start - from.1..to.1 + run.end - from.1;
            for plane in 0..layout.planes {
                for piece in layout.pieces(to.0, plane, 0..layout.texels, rows.clone()) {
                    let row = run.start + piece.rows.start;
                    encoder.copy_texture_to_texture(
                        self.front_at(
                            from.0,
                            layout.origin(from.0, plane, piece.texels.start, row),
                        ),
                        self.front_at(to.0, piece.origin),
                        piece.extent(),
                    );
                }
            }
        }
    }

    /// `region` widened to whole texels, though not past the board.
    fn whole_texels(&self, region: Region) -> Region {
        let (x, right) = (region.x / 128 * 128, region.right().next_multiple_of(128));
        Region::new(x, region.y, right.min(self.arena.size.width) - x, region.size.height)
    }

    /// The copies that move `region`, which starts on a texel, to or from a buffer in which
    /// each plane's rows follow each other, `row_bytes` apart.
    fn copies(
        &self,
        region: Region,
        row_bytes: u32,
    ) -> Vec<(TexelCopyTextureInfo<'_>, wgpu::TexelCopyBufferLayout, wgpu::Extent3d)> {
        let (layout, texels) = (&self.layout, region.x / 128..region.right().div_ceil(128));
        let mut copies = Vec::new();
        for (slab, rows) in layout.owners(region.y..region.bottom()) {
            let stored = layout.stored(slab, rows.start)..layout.stored(slab, rows.end);
            for plane in 0..layout.planes {
                for piece in layout.pieces(slab, plane, texels.clone(), stored.clone()) {
                    let row = plane * region.size.height + rows.start - region.y + piece.rows.start;
                    let within_row = (piece.texels.start - texels.start) * TEXEL_BYTES;
                    let place = wgpu::TexelCopyBufferLayout {
                        offset: u64::from(row) * u64::from(row_bytes) + u64::from(within_row),
                        bytes_per_row: Some(row_bytes),
                        rows_per_image: None,
                    };
                    copies.push((self.front_at(slab, piece.origin), place, piece.extent()));
                }
            }
        }
        copies
    }

    fn row_bytes(region: Region) -> u32 {
        (region.size.width.div_ceil(128) * TEXEL_BYTES)
            .next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }

    /// Each (plane, y) of `region`, in a buffer's order.
    fn buffer_rows(&self, region: Region) -> impl Iterator<Item = (u32, u32)> + use<> {
        (0..self.layout.planes)
            .flat_map(move |plane| (0..region.size.height).map(move |y| (plane, y)))
    }

    /// The whole texels that hold `region`, in bands that go to or from the host at once.
    fn transfers(&self, region: Region) -> impl Iterator<Item = Region> + use<> {
        let texels = self.whole_texels(region);
        let row_bytes = u64::from(Self::row_bytes(texels) * self.layout.planes);
        texels.cut((MOST_TRANSFER_BYTES / row_bytes).max(1) as u32)
    }

    fn download(&self, region: Region) -> Result<Cells> {
        let (mut cells, row_bytes) =
            (Cells::new(region.size, self.layout.planes)?, Self::row_bytes(region));
        self.gpu.read_back(
            "board download",
            u64::from(row_bytes) * u64::from(region.size.height * self.layout.planes),
            |encoder, buffer| {
                for (texture, layout, extent) in self.copies(region, row_bytes) {
                    encoder.copy_texture_to_buffer(
                        texture,
                        wgpu::TexelCopyBufferInfo { buffer, layout },
                        extent,
                    );
                }
            },
            |bytes| {
                let mut texels: Vec<u8> = Vec::new();
                for ((plane, y), stored) in
                    self.buffer_rows(region).zip(bytes.chunks(row_bytes as usize))
                {
                    let row: &mut [u8] = bytemuck::cast_slice_mut(cells.row_mut(plane, y));
                    texels.clear();
                    texels.extend(&stored[..row.len().next_multiple_of(TEXEL_BYTES as usize)]);
                    put_in_order(&mut texels);
                    row.copy_from_slice(&texels[..row.len()]);
                }
            },
        )?;
        Ok(cells)
    }

    fn upload(&self, region: Region, cells: &Cells) -> Result<()> {
        let row_bytes = Self::row_bytes(region);
        let mut bytes =
            vec![0_u8; row_bytes as usize * (region.size.height * self.layout.planes) as usize];
        for ((plane, y), stored) in
            self.buffer_rows(region).zip(bytes.chunks_mut(row_bytes as usize))
        {
            let row: &[u8] = bytemuck::cast_slice(cells.row(plane, y));
            stored[..row.len()].copy_from_slice(row);
            interleave(stored);
        }
        for (texture, layout, extent) in self.copies(region, row_bytes) {
            self.gpu.queue.write_texture(texture, &bytes, layout, extent);
        }
        // Waiting frees the staging memory before the next band takes more.
        self.gpu.wait(self.gpu.submit(self.gpu.commands("board upload")))
    }

    pub fn write(&self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        let region = Region { x, y, size: cells.size() };
        for band in self.transfers(region) {
            let mut merged = if band.size.width == region.size.width {
                Cells::new(band.size, self.layout.planes)?
            } else {
                self.download(band)?
            };
            merged.copy_from(
                x - band.x,
                0,
                cells,
                Region::new(0, band.y - y, region.size.width, band.size.height),
            );
            self.upload(band, &merged)?;
        }
        Ok(())
    }
}

impl Source for BoardTextures {
    fn read(&self, region: Region) -> Result<Cells> {
        let mut cells = Cells::new(region.size, self.layout.planes)?;
        for band in self.transfers(region) {
            let part = Region::new(region.x - band.x, 0, region.size.width, band.size.height);
            cells.copy_from(0, band.y - region.y, &self.download(band)?, part);
        }
        Ok(cells)
    }
}

fn bind(
    gpu: &Gpu,
    arena: &Arena,
    layout: &Layout,
    views: Vec<[wgpu::TextureView; 2]>,
) -> Vec<Slab> {
    let is_dish = arena.edges.is_masked();
    let rows = if is_dish { arena.size.height } else { 1 };
    let spans: Vec<[u32; 2]> =
        arena.spans().take(rows as usize).map(|span| [span.start, span.end]).collect();
    let spans = gpu.buffer_of("board spans", bytemuck::cast_slice(&spans), BufferUsages::STORAGE);
    let group = bindings::group(gpu, "board", bindings::BOARD);
    let unwritten = texture(gpu, "board: never written", Default::default());
    let [column_shift, row_shift] = layout.shifts();
    let bind_slab = |(slab, views): (usize, [wgpu::TextureView; 2])| {
        let board = Board {
            width: arena.size.width,
            height: arena.size.height,
            texels: layout.texels,
            is_dish: is_dish.into(),
            end_row: layout.slabs[slab].end,
            origin: layout.slabs[slab].start as i32 - layout.apron as i32,
            stored_rows: layout.stored_rows(slab),
            column_shift,
            row_shift,
            layers_across: layout.layers_across(),
            layers_per_plane: layout.layers_per_plane(slab),
            planes: layout.planes,
        };
        let board = gpu.buffer_of("board", bytemuck::bytes_of(&board), BufferUsages::UNIFORM);
        let bind = |read: &wgpu::TextureView, written: &wgpu::TextureView| {
            let [read, written] = [read, written].map(BindingResource::TextureView);
            gpu.bind(
                "board",
                &group,
                &[board.as_entire_binding(), read, written, spans.as_entire_binding()],
            )
        };
        let groups = [0, 1].map(|front| bind(&views[front], &views[front ^ 1]));
        let reading_groups = [0, 1].map(|front| bind(&views[front], &unwritten));
        Slab { views, groups, reading_groups }
    };
    views.into_iter().enumerate().map(bind_slab).collect()
}
