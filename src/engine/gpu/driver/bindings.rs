//! Bind group layouts, and the text that every shader starts with.

use wgpu::{BindingType, TextureViewDimension};

pub use crate::gpu::layout::{RESULTS, TABLE, UNIFORM, UNIFORMS, group, pipeline};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

pub const READ_TEXTURE: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Uint,
    view_dimension: TextureViewDimension::D2Array,
    multisampled: false,
};
pub const WRITTEN_TEXTURE: BindingType = BindingType::StorageTexture {
    access: wgpu::StorageTextureAccess::WriteOnly,
    format: FORMAT,
    view_dimension: TextureViewDimension::D2Array,
};

/// Group 0, as `shaders/board/textures.wgsl` has it.
pub const BOARD: &[BindingType] = &[UNIFORM, READ_TEXTURE, WRITTEN_TEXTURE, TABLE];
/// Group 1, as `shaders/board/tiles.wgsl` has it.
pub const BAND: &[BindingType] = &[UNIFORM, TABLE];

/// A shader's full text: the board's bindings and helpers, then `source`.
pub fn with_board(planes: u32, source: &str) -> String {
    let board = include_str!("../../../../shaders/board/textures.wgsl");
    format!("const PLANES: u32 = {planes}u;\n{board}{source}")
}

/// As [`with_board`], for a shader that works on tiles `texels` wide.
pub fn with_tiles(planes: u32, texels: u32, workgroup: u32, source: &str) -> String {
    let constants =
        format!("const TEXELS: u32 = {texels}u;\nconst WORKGROUP: u32 = {workgroup}u;\n");
    with_board(planes, &(constants + include_str!("../../../../shaders/board/tiles.wgsl") + source))
}
