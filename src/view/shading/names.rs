//! Names for the groups in pictures, by `shaders/view/names.wgsl`. A device that cannot compute leaves
//! that to a [`Lineage`].

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingType, Buffer, BufferUsages, CommandEncoder};

use crate::engine::gpu::survey::{Gather, Piece, USAGE};
use crate::error::Result;
use crate::gpu::layout::{self, RESULTS, UNIFORM};
use crate::gpu::{Gpu, compute_pass};
use crate::space::{Axis, Blocks, Lineage, Point, Rect};
use crate::view::look::{block_numbers, can_tile};
use crate::view::picture::{Picture, Series};
use crate::view::values::{ROW_WORDS, Values};

const LABEL: &str = "names";
const SOURCE: &str = include_str!("../../../shaders/view/names.wgsl");
const BINDINGS: &[BindingType] = &[UNIFORM, RESULTS, RESULTS, RESULTS, RESULTS];
const MEMORY_BYTES: u64 = 4 * 2048 * 2048;
const OWNERS_BYTES: u64 = 4 << 16;
const GROUP_BYTES: u64 = 12;
const MOST_SLOTS: u64 = 1 << 20;
/// A word's bits below its group.
const LONE_BITS: u32 = 9;

/// The twin of `NamingJob` in the shader, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct NamingJob {
    first: [u32; 2],
    period: [u32; 2],
    size: [u32; 2],
    level: u32,
    slots: u32,
}

/// What the cells of one board remember.
#[derive(Default)]
struct Memory {
    history: u64,
    on_device: Option<Buffer>,
    on_host: Lineage,
}

/// The buffers that one picture's passes work in.
struct Workspace {
    job: Buffer,
    groups: Buffer,
    owners: Buffer,
}

pub struct Names {
    gpu: Gpu,
    /// The board's, which its overviews share; the rival's; and that of stills.
    memories: [Memory; 3],
    workspace: Option<Workspace>,
}

impl Names {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), memories: Default::default(), workspace: None }
    }

    /// The picture's words, with a name from 1 to 65,535 in place of each group's number.
    pub fn give(&mut self, encoder: &mut CommandEncoder, picture: &Picture) -> Result<Values> {
        let side = match picture.series {
            Series::Board | Series::Overview | Series::Magnified => 0,
            Series::Rival => 1,
            Series::Still => 2,
        };
        if picture.history > self.memories[side].history {
            self.memories[side] = Memory { history: picture.history, ..Memory::default() };
            if side > 0 {
                self.copy_from_board(encoder, side);
            }
        }
        let flags = self.gpu.adapter.get_downlevel_capabilities().flags;
        match &picture.values {
            Values::Words(words) if !flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) => {
                on_host(&mut self.memories[side].on_host, picture, words).map(Values::Words)
            }
            _ => self.on_device(encoder, picture, side),
        }
    }

    fn memory(&mut self, side: usize) -> Buffer {
        let make = || self.gpu.zeroed_buffer(LABEL, MEMORY_BYTES, USAGE);
        self.memories[side].on_device.get_or_insert_with(make).clone()
    }

    /// The others start with the colours that the board has.
    fn copy_from_board(&mut self, encoder: &mut CommandEncoder, side: usize) {
        self.memories[side].on_host = self.memories[0].on_host.clone();
        if let Some(ours) = self.memories[0].on_device.clone() {
            encoder.copy_buffer_to_buffer(&ours, 0, &self.memory(side), 0, MEMORY_BYTES);
        }
    }

    fn on_device(
        &mut self,
        encoder: &mut CommandEncoder,
        picture: &Picture,
        side: usize,
    ) -> Result<Values> {
        let (memory, gpu) = (self.memory(side), &self.gpu);
        let Blocks { level, first, size } = picture.look.blocks;
        let bytes = (4 * size.area()).next_multiple_of((4 * ROW_WORDS).into());
        let words = gpu.lease(LABEL, bytes, USAGE);
        match &picture.values {
            Values::Words(own) => gpu.queue.write_buffer(&words, 0, bytemuck::cast_slice(own)),
            Values::OnDevice { words: own, .. } => {
                encoder.copy_buffer_to_buffer(own, 0, &words, 0, bytes)
            }
            Values::Cells(_) | Values::Shares(_) => unreachable!("groups are pictured as words"),
        }

        let board = block_numbers(picture.topology.rect(), level);
        let job = NamingJob {
            first: [first.x as u32, first.y as u32],
            period: Axis::BOTH.map(|axis: Axis| {
                if can_tile(picture.topology) { board.side(axis) as u32 } else { 0 }
            }),
            size: size.sides(),
            level,
            slots: (64 * size.area()).next_power_of_two().min(MOST_SLOTS) as u32,
        };
        let workspace = self.workspace.get_or_insert_with(|| Workspace {
            job: gpu.zeroed_buffer(
                LABEL,
                size_of::<NamingJob>() as u64,
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            ),
            groups: gpu.zeroed_buffer(LABEL, GROUP_BYTES * MOST_SLOTS, USAGE),
            owners: gpu.zeroed_buffer(LABEL, OWNERS_BYTES, USAGE),
        });
        gpu.queue.write_buffer(&workspace.job, 0, bytemuck::bytes_of(&job));
        encoder.clear_buffer(&workspace.groups, 0, Some(GROUP_BYTES * u64::from(job.slots)));
        encoder.clear_buffer(&workspace.owners, 0, None);
        let buffers = [&workspace.job, &*words, &memory, &workspace.groups, &workspace.owners];
        let group = gpu.bind(
            LABEL,
            &layout::group(gpu, LABEL, BINDINGS),
            &buffers.map(Buffer::as_entire_binding),
        );
        let mut pass = compute_pass(LABEL, encoder);
        for kernel in ["claim", "contest", "rename"] {
            let source =
                format!("{SOURCE}fn kernel(start: u32, end: u32) {{ {kernel}(start, end); }}\n");
            pass.set_pipeline(&gpu.kept_pipeline(LABEL, source, &[BINDINGS])?);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(size.width.div_ceil(16 * 8), size.height.div_ceil(8), 1);
        }
        Ok(Values::OnDevice { gpu: gpu.clone(), words, gather: Gather::Samples, planes: 1 })
    }
}

fn on_host(lineage: &mut Lineage, picture: &Picture, words: &[u32]) -> Result<Vec<u32>> {
    let width = picture.look.blocks.size.width as usize;
    let mut cells: Vec<(Point, u32)> = vec![(Point::ORIGIN, 0); words.len()];
    for Piece { start, blocks } in picture.look.pieces(picture.topology) {
        let Rect { left, top, right, bottom } = blocks.numbers();
        for (start, y) in (start..).step_by(width).zip(top..bottom) {
            for (index, x) in (start..).zip(left..right) {
                let place = Point::new(x << blocks.level, y << blocks.level);
                cells[index] = (place, words[index] >> LONE_BITS);
            }
        }
    }
    lineage.follow(|visit| {
        visit(&cells);
        Ok(())
    })?;
    let named = |(&word, name): (&u32, u32)| {
        let name = if name == 0 { 0 } else { 1 + name % 0xffff };
        word % (1 << LONE_BITS) + (name << LONE_BITS)
    };
    Ok(words.iter().zip(lineage.names(&cells)).map(named).collect())
}

#[test]
fn the_job_is_laid_out_as_in_the_shader() {
    let declarations = &SOURCE[..SOURCE.find("struct Group").unwrap()];
    crate::gpu::testing::assert_layout!(
        declarations,
        NamingJob { first, period, size, level, slots }
    );
}
