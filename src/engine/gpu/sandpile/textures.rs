//! The textures that hold a sandpile's tiles. Drivers refuse one of 2 GiB, so the layers of a large
//! board are dealt out among several, which are all bound at once.

use wgpu::BindingType;

use super::grid::{TILE, tiles_of};
use crate::engine::gpu::TextureLimits;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, check_memory};
use crate::rule::sandpile::PLANES;
use crate::space::{Size, cut};

const LABEL: &str = "sandpile tiles";
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;
/// The tiles across and down a layer.
const LAYER: Size = Size::new(64, 8);
/// The texels of a tile: a column for each of its rows, holding the words of both its sides.
const SLOT: Size = Size::new(TILE, 2 * PLANES * TILE / 32);
/// The buffers have the bindings before this.
const FIRST_BINDING: u32 = 6;
/// Each one lengthens the shaders.
const MOST_TEXTURES: u32 = 64;

pub struct Textures {
    pub views: Vec<wgpu::TextureView>,
    /// In each but the last.
    layers: u32,
}

impl Textures {
    /// Refuses a board that the adapter, or the memory behind it, cannot hold.
    pub fn new(gpu: &Gpu, size: Size, limits: TextureLimits) -> Result<Self> {
        let tiles = tiles_of(size).area() as u32;
        let width = SLOT.width * tiles.min(LAYER.width);
        let height = SLOT.height * tiles.div_ceil(LAYER.width).min(LAYER.height);
        let (all_layers, layer_bytes) =
            (tiles.div_ceil(LAYER.area() as u32), 4 * u64::from(width * height));
        let layers = (limits.bytes / layer_bytes).clamp(1, limits.layers.into()) as u32;
        let most = gpu.device.limits().max_storage_textures_per_shader_stage.min(MOST_TEXTURES);

        let what = || format!("a {size} sandpile");
        let needed = layer_bytes * u64::from(all_layers);
        let available = layer_bytes * u64::from(layers * most);
        if needed > available {
            return Err(Error::Memory { what: what(), needed, holder: gpu.name(), available });
        }
        check_memory(&gpu.adapter.get_info(), needed, what)?;
        let view = |own: std::ops::Range<u32>| {
            let extent = wgpu::Extent3d { width, height, depth_or_array_layers: own.len() as u32 };
            gpu.array_texture(LABEL, extent, FORMAT, wgpu::TextureUsages::STORAGE_BINDING)
        };
        let views =
            gpu.attempt_board(&what(), needed, || cut(0..all_layers, layers).map(view).collect())?;
        Ok(Self { views, layers })
    }

    pub fn bindings(&self) -> impl Iterator<Item = BindingType> {
        self.views.iter().map(|_| BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::ReadWrite,
            format: FORMAT,
            view_dimension: wgpu::TextureViewDimension::D2Array,
        })
    }

    pub fn source(&self) -> String {
        Self::source_for(self.views.len() as u32, self.layers)
    }

    /// WGSL that declares `count` textures of so many `layers`, and reads and writes them as one.
    pub fn source_for(count: u32, layers: u32) -> String {
        let Size { width, height } = LAYER;
        let mut source =
            format!("const LAYER_COLUMNS = {width}u;\nconst LAYER_ROWS = {height}u;\n");
        let (mut load, mut store) = (String::new(), String::new());
        for index in (0..count).rev() {
            let (binding, first) = (FIRST_BINDING + index, index * layers);
            source += &format!(
                "@group(0) @binding({binding}) var tiles_{index}: texture_storage_2d_array<r32uint, read_write>;\n"
            );
            let (open, close) = if index > 0 {
                (format!("if layer >= {first}u {{"), "}")
            } else {
                (String::new(), "")
            };
            let texel = format!("tiles_{index}, at, layer - {first}u");
            load += &format!("    {open} return textureLoad({texel}).x; {close}\n");
            store += &format!("    {open} textureStore({texel}, vec4u(word)); return; {close}\n");
        }
        source
            + &format!("fn tile_word(at: vec2u, layer: u32) -> u32 {{\n{load}}}\n")
            + &format!("fn set_tile_word(at: vec2u, layer: u32, word: u32) {{\n{store}}}\n")
    }
}
