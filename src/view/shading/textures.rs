//! Textures that are kept from frame to frame.

use wgpu::{CommandEncoder, Extent3d, TextureFormat, TextureUsages, TextureView};

use crate::gpu::Gpu;
use crate::space::Size;
use crate::view::values::{ROW_WORDS, Values};

pub const TONES: TextureFormat = TextureFormat::Rgba8Unorm;

const USAGE: TextureUsages = TextureUsages::TEXTURE_BINDING
    .union(TextureUsages::RENDER_ATTACHMENT)
    .union(TextureUsages::COPY_SRC)
    .union(TextureUsages::COPY_DST);

pub fn texture_size(view: &TextureView) -> Size {
    Size::new(view.texture().width(), view.texture().height())
}

/// A row of 256 colours.
pub fn table(gpu: &Gpu, label: &str) -> TextureView {
    gpu.texture(label, Size::new(256, 1), TONES, USAGE)
}

pub fn write_table(gpu: &Gpu, table: &TextureView, colours: &[[u8; 4]; 256]) {
    write_rows(gpu, table, 0, colours.as_flattened());
}

/// Writes whole rows of texels of four bytes, from row `y` on.
pub fn write_rows(gpu: &Gpu, view: &TextureView, y: u32, bytes: &[u8]) {
    let width = view.texture().width();
    let height = (bytes.len() / (4 * width as usize)) as u32;
    let mut to = view.texture().as_image_copy();
    to.origin.y = y;
    if height > 0 {
        gpu.queue.write_texture(
            to,
            bytes,
            layout(width),
            Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}

fn layout(width: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() }
}

/// A texture that is made again only when it has to be.
#[derive(Default)]
pub struct Kept(Option<TextureView>);

impl Kept {
    pub fn view(&self) -> Option<TextureView> {
        self.0.clone()
    }

    pub fn exactly(
        &mut self,
        gpu: &Gpu,
        label: &str,
        size: Size,
        format: TextureFormat,
    ) -> TextureView {
        self.0.take_if(|view| texture_size(view) != size);
        self.0.get_or_insert_with(|| gpu.texture(label, size, format, USAGE)).clone()
    }

    /// The texture only grows, and with room to spare, as a picture's size changes while the view
    /// pans.
    pub fn at_least(
        &mut self,
        gpu: &Gpu,
        label: &str,
        size: Size,
        format: TextureFormat,
    ) -> TextureView {
        let had = self.0.as_ref().map_or(Size::new(0, 0), texture_size);
        let most = gpu.device.limits().max_texture_dimension_2d;
        let side =
            |had: u32, needed: u32| if had >= needed { had } else { (needed + 64).min(most) };
        let size = Size::new(side(had.width, size.width), side(had.height, size.height));
        self.exactly(gpu, label, size, format)
    }
}

/// The width of a texture of words.
pub fn row_words(gpu: &Gpu) -> u32 {
    ROW_WORDS.min(1 << gpu.device.limits().max_texture_dimension_2d.ilog2())
}

/// A run of words, folded into a texture. OpenGL ES 3.0 has no buffers that a shader could read.
#[derive(Default)]
pub struct Words(Kept);

impl Words {
    /// Takes in the `values` of a picture of `size`.
    pub fn load(
        &mut self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        values: &Values,
        size: Size,
    ) -> TextureView {
        let width = row_words(gpu);
        let height = values.packing(size).words(size.height).div_ceil(width.into()) as u32;
        let had = self.0.view().map_or(0, |view| view.texture().height());
        let most = gpu.device.limits().max_texture_dimension_2d;
        let room = Size::new(width, had.max(height.next_power_of_two().min(most)));
        let view = self.0.exactly(gpu, "values", room, TextureFormat::R32Uint);
        let bytes: &[u8] = match values {
            Values::Cells(cells) => bytemuck::cast_slice(cells.words()),
            Values::Shares(shares) => shares,
            Values::Words(words) => bytemuck::cast_slice(words),
            Values::OnDevice { words, .. } => {
                let from = wgpu::TexelCopyBufferInfo { buffer: words, layout: layout(width) };
                let extent = Extent3d { width, height, depth_or_array_layers: 1 };
                encoder.copy_buffer_to_texture(from, view.texture().as_image_copy(), extent);
                return view;
            }
        };
        let row_bytes = 4 * width as usize;
        let (whole, rest) = bytes.split_at((height as usize - 1) * row_bytes);
        let mut last: Vec<u8> = rest.to_vec();
        last.resize(row_bytes, 0);
        write_rows(gpu, &view, 0, whole);
        write_rows(gpu, &view, height - 1, &last);
        view
    }
}
