//! The two textures that take turns, and moving cells in and out of them.
//! `shaders/board.wgsl` describes the packing.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use indicatif::HumanBytes;
use wgpu::{
    BindingResource, BindingType, BufferBindingType, BufferUsages, DeviceType, TextureUsages,
};

use crate::board::{Cells, Edges, Region, Size, World, memory};
use crate::error::{Error, Result};
use crate::gpu::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
const TEXEL_BYTES: u32 = 16;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Board {
    pub width: u32,
    pub height: u32,
    pub texels: u32,
    pub planes: u32,
    pub layer_shift: u32,
    pub layers_per_plane: u32,
    pub is_dish: u32,
    pub unused: u32,
}

/// How a board lies in a texture.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub texels: u32,
    layer_shift: u32,
    layer_rows: u32,
    layers_per_plane: u32,
    planes: u32,
}

impl Layout {
    /// Refuses a board that the adapter's textures, or the memory behind them, cannot hold.
    pub fn new(
        size: Size,
        planes: u32,
        tile_texels: u32,
        adapter: &wgpu::Adapter,
        max_rows: u32,
    ) -> Result<Self> {
        let (limits, info) = (adapter.limits(), adapter.get_info());
        let max_rows = max_rows.min(limits.max_texture_dimension_2d);
        let max_layers = limits.max_texture_array_layers / planes;
        // A tall board gets many low layers, since the last one's unused rows are wasted.
        let layer_rows = match size.height <= max_rows {
            true => size.height,
            false => size
                .height
                .div_ceil(max_layers.min(64))
                .next_power_of_two()
                .min(1 << max_rows.ilog2()),
        };
        let layout = Self {
            texels: size.width.div_ceil(128).next_multiple_of(tile_texels),
            layer_shift: layer_rows.next_power_of_two().ilog2(),
            layer_rows,
            layers_per_plane: size.height.div_ceil(layer_rows),
            planes,
        };

        let (what, needed) = (|| format!("a {size} board"), 2 * layout.texture_bytes());
        if layout.texels > limits.max_texture_dimension_2d || layout.layers_per_plane > max_layers {
            let largest = Size::new(
                limits.max_texture_dimension_2d * 128,
                max_layers * (1 << max_rows.ilog2()),
            );
            return Err(Error::Device(format!(
                "{} is too large for the textures of {}, which hold {largest}; use a smaller board",
                what(),
                info.name
            )));
        }
        // A software driver addresses a texture as it does a buffer.
        if info.device_type == DeviceType::Cpu && layout.texture_bytes() > limits.max_buffer_size {
            return Err(Error::Memory {
                what: what(),
                needed,
                holder: info.name,
                available: 2 * limits.max_buffer_size,
            });
        }
        if matches!(info.device_type, DeviceType::Cpu | DeviceType::IntegratedGpu) {
            memory::check(needed, what)?;
        }
        Ok(layout)
    }

    /// A tiny layout that a software driver compiles the same code for: it only asks whether
    /// each side is a power of two.
    pub fn miniature(self) -> Self {
        let shrink = |side: u32| if side.is_power_of_two() { 4 } else { 3 };
        Self {
            texels: shrink(self.texels),
            layer_rows: shrink(self.layer_rows),
            layers_per_plane: 1,
            ..self
        }
    }

    fn extent(&self) -> wgpu::Extent3d {
        wgpu::Extent3d {
            width: self.texels,
            height: self.layer_rows,
            depth_or_array_layers: self.layers_per_plane * self.planes,
        }
    }

    fn texture_bytes(&self) -> u64 {
        let extent = self.extent();
        [extent.width, extent.height, extent.depth_or_array_layers, TEXEL_BYTES]
            .map(u64::from)
            .iter()
            .product()
    }

    /// `rows` cut wherever a new layer starts.
    fn runs(&self, rows: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let shift = self.layer_shift;
        (rows.start >> shift..=(rows.end - 1) >> shift)
            .map(move |layer| rows.start.max(layer << shift)..rows.end.min((layer + 1) << shift))
    }
}

pub fn binding(binding: u32, ty: BindingType) -> wgpu::BindGroupLayoutEntry {
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
}

pub fn buffer_binding(
    index: u32,
    ty: BufferBindingType,
    has_dynamic_offset: bool,
) -> wgpu::BindGroupLayoutEntry {
    binding(index, BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None })
}

/// The layouts of group 1, given its entries, and of a pipeline with the board as group 0.
pub fn layouts(
    gpu: &Gpu,
    entries: &[wgpu::BindGroupLayoutEntry],
) -> (wgpu::BindGroupLayout, wgpu::PipelineLayout) {
    let own = gpu
        .device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let pipeline = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(&board_layout(gpu)), Some(&own)],
        immediate_size: 0,
    });
    (own, pipeline)
}

fn board_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let view_dimension = wgpu::TextureViewDimension::D2Array;
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("board"),
        entries: &[
            buffer_binding(0, BufferBindingType::Uniform, false),
            binding(
                1,
                BindingType::Texture {
                    sample_type: wgpu::TextureSampleType::Uint,
                    view_dimension,
                    multisampled: false,
                },
            ),
            binding(
                2,
                BindingType::StorageTexture {
                    access: wgpu::StorageTextureAccess::WriteOnly,
                    format: FORMAT,
                    view_dimension,
                },
            ),
            buffer_binding(3, BufferBindingType::Storage { read_only: true }, false),
        ],
    })
}

pub struct Store {
    pub gpu: Gpu,
    pub world: World,
    pub layout: Layout,
    textures: [wgpu::Texture; 2],
    /// Group i reads texture i and writes the other.
    groups: [wgpu::BindGroup; 2],
    /// The texture that holds the last whole generation.
    front: usize,
}

impl Store {
    pub fn new(gpu: Gpu, world: World, layout: Layout) -> Result<Self> {
        let mut size = layout.extent();
        // OpenGL decides from the number of layers whether a texture is an array.
        if gpu.adapter.get_info().backend == wgpu::Backend::Gl {
            size.depth_or_array_layers = size.depth_or_array_layers.max(2);
        }
        let descriptor = wgpu::TextureDescriptor {
            label: Some("board"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::STORAGE_BINDING
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC
                | TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let textures = gpu
            .attempt(|device| [(); 2].map(|()| device.create_texture(&descriptor)))
            .map_err(|error| {
            let needed = HumanBytes(2 * layout.texture_bytes());
            Error::Device(format!(
                "a {} board needs {needed}, which {} could not give ({error}); use a smaller board",
                world.size,
                gpu.name()
            ))
        })?;
        let groups = bind(&gpu, &world, &layout, &textures);
        Ok(Self { gpu, world, layout, textures, groups, front: 0 })
    }

    pub fn set_world(&mut self, world: World) {
        self.groups = bind(&self.gpu, &world, &self.layout, &self.textures);
        self.world = world;
    }

    /// Group 0 of every shader.
    pub fn group(&self) -> &wgpu::BindGroup {
        &self.groups[self.front]
    }

    /// Call when the back texture holds a whole new board.
    pub fn flip(&mut self) {
        self.front ^= 1;
    }

    /// `region` widened to whole texels, though not past the board.
    fn whole_texels(&self, region: Region) -> Region {
        let (x, right) = (region.x / 128 * 128, region.right().next_multiple_of(128));
        Region::new(x, region.y, right.min(self.world.size.width) - x, region.size.height)
    }

    /// The copies that move `region`, which starts on a texel, to or from a buffer in which
    /// each plane's rows follow each other, `row_bytes` apart.
    fn copies(
        &self,
        region: Region,
        row_bytes: u32,
    ) -> Vec<(wgpu::TexelCopyTextureInfo<'_>, wgpu::TexelCopyBufferLayout, wgpu::Extent3d)> {
        let layout = &self.layout;
        let mut copies = Vec::new();
        for plane in 0..layout.planes {
            for rows in layout.runs(region.y..region.bottom()) {
                let layer = rows.start >> layout.layer_shift;
                let origin = wgpu::Origin3d {
                    x: region.x / 128,
                    y: rows.start - (layer << layout.layer_shift),
                    z: layer + plane * layout.layers_per_plane,
                };
                let first_row = plane * region.size.height + rows.start - region.y;
                copies.push((
                    wgpu::TexelCopyTextureInfo {
                        origin,
                        ..self.textures[self.front].as_image_copy()
                    },
                    wgpu::TexelCopyBufferLayout {
                        offset: u64::from(first_row) * u64::from(row_bytes),
                        bytes_per_row: Some(row_bytes),
                        rows_per_image: None,
                    },
                    wgpu::Extent3d {
                        width: region.size.width.div_ceil(128),
                        height: rows.len() as u32,
                        depth_or_array_layers: 1,
                    },
                ));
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

    fn download(&self, region: Region) -> Result<Cells> {
        let (mut cells, row_bytes) =
            (Cells::new(region.size, self.layout.planes)?, Self::row_bytes(region));
        self.gpu.read_back(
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
                for ((plane, y), stored) in
                    self.buffer_rows(region).zip(bytes.chunks(row_bytes as usize))
                {
                    let row: &mut [u8] = bytemuck::cast_slice_mut(cells.row_mut(plane, y));
                    row.copy_from_slice(&stored[..row.len()]);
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
        }
        for (texture, layout, extent) in self.copies(region, row_bytes) {
            self.gpu.queue.write_texture(texture, &bytes, layout, extent);
        }
        // Waiting frees the staging memory before the next band takes more.
        self.gpu.wait(self.gpu.queue.submit([]))
    }

    pub fn read(&self, region: Region) -> Result<Cells> {
        let mut cells = Cells::new(region.size, self.layout.planes)?;
        for band in self.whole_texels(region).bands() {
            let part = Region::new(region.x - band.x, 0, region.size.width, band.size.height);
            cells.copy_from(0, band.y - region.y, &self.download(band)?, part);
        }
        Ok(cells)
    }

    pub fn write(&self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        let region = Region { x, y, size: cells.size() };
        for band in self.whole_texels(region).bands() {
            let mut merged = match band.size.width == region.size.width {
                true => Cells::new(band.size, self.layout.planes)?,
                false => self.download(band)?,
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

fn bind(
    gpu: &Gpu,
    world: &World,
    layout: &Layout,
    textures: &[wgpu::Texture; 2],
) -> [wgpu::BindGroup; 2] {
    let is_dish = world.edges == Edges::Dish;
    let board = Board {
        width: world.size.width,
        height: world.size.height,
        texels: layout.texels,
        planes: layout.planes,
        layer_shift: layout.layer_shift,
        layers_per_plane: layout.layers_per_plane,
        is_dish: is_dish.into(),
        unused: 0,
    };
    let board = gpu.buffer_of(bytemuck::bytes_of(&board), BufferUsages::UNIFORM);
    let rows = if is_dish { world.size.height } else { 1 };
    let spans: Vec<[u32; 2]> =
        (0..rows).map(|y| world.span(y)).map(|span| [span.start, span.end]).collect();
    let spans = gpu.buffer_of(bytemuck::cast_slice(&spans), BufferUsages::STORAGE);
    let as_array = wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    };
    let views = textures.each_ref().map(|texture| texture.create_view(&as_array));
    [0, 1].map(|front| {
        gpu.bind(
            &board_layout(gpu),
            &[
                board.as_entire_binding(),
                BindingResource::TextureView(&views[front]),
                BindingResource::TextureView(&views[front ^ 1]),
                spans.as_entire_binding(),
            ],
        )
    })
}
