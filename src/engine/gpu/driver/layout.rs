//! How a board lies in textures. `shaders/board/textures.wgsl` describes the packing.
//!
//! A board too large for one texture is cut into slabs of whole rows. Each also stores an apron
//! of the rows above and below it, so that a kernel never needs a second slab.

use std::ops::Range;

use super::shape::MAX_DEPTH;
use crate::engine::MAX_LEVEL;
use crate::error::{Error, Result};
use crate::gpu::check_memory;
use crate::rule::Rule;
use crate::space::{Size, cut};

pub const TEXEL_BYTES: u32 = 16;
/// Slabs start on multiples of this, so no block of a density and no sleeping tile lies in two.
pub const SLAB_STEP: u32 = 1 << MAX_LEVEL;

/// What one texture may be.
#[derive(Clone, Copy, Debug)]
pub struct TextureLimits {
    /// A layer's width, in texels, and its height. Each is a power of two.
    pub layer: [u32; 2],
    pub layers: u32,
    pub bytes: u64,
}

impl TextureLimits {
    pub fn of(adapter: &wgpu::Adapter) -> Self {
        let limits = adapter.limits();
        Self {
            layer: [1 << limits.max_texture_dimension_2d.ilog2(); 2],
            layers: limits.max_texture_array_layers,
            // wgpu does not tell how large a texture may be. Drivers refuse from 2 GiB up.
            bytes: limits.max_buffer_size.min(1 << 30),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub size: Size,
    pub planes: u32,
    /// Texels in a row of the board.
    pub texels: u32,
    /// A layer's width in texels, and its height.
    pub layer: [u32; 2],
    /// Rows that a slab stores on each side of its own.
    pub apron: u32,
    /// Each slab's own rows.
    pub slabs: Vec<Range<u32>>,
}

/// A rectangle of one plane that lies within one layer.
pub struct Piece {
    pub texels: Range<u32>,
    /// Counted from the first row that was asked for.
    pub rows: Range<u32>,
    pub origin: wgpu::Origin3d,
}

impl Piece {
    pub fn extent(&self) -> wgpu::Extent3d {
        let (width, height) = (self.texels.len() as u32, self.rows.len() as u32);
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
    }
}

impl Layout {
    /// Refuses a board that the memory behind `adapter` cannot hold, where that is known.
    pub fn fit(
        size: Size,
        rule: &Rule,
        adapter: &wgpu::Adapter,
        limits: TextureLimits,
    ) -> Result<Self> {
        let (info, what) = (adapter.get_info(), || format!("a {size} board"));
        let layout = Self::new(size, rule.planes(), rule.reach(), limits).ok_or_else(|| {
            let (what, name) = (what(), &info.name);
            Error::Device(format!(
                "{what} is too wide for the textures of {name}; use a smaller board"
            ))
        })?;
        // The first figure is the one that a user can work out.
        check_memory(&info, 2 * layout.row_bytes() * u64::from(size.height), what)?;
        check_memory(&info, layout.bytes(), what)?;
        Ok(layout)
    }

    /// `None` if a texture's layers cannot hold even the lowest slab. `reach` is the rule's.
    pub fn new(size: Size, planes: u32, reach: u32, limits: TextureLimits) -> Option<Self> {
        let (texels, apron) = (size.width.div_ceil(128), reach.max(MAX_DEPTH));
        // A side that takes several layers gets many small ones, since the last one's rest is wasted.
        let layer_side = |side: u32, limit: u32, layers: u32| {
            if side <= limit { side } else { side.div_ceil(layers).next_power_of_two().min(limit) }
        };
        let width = layer_side(texels, limits.layer[0], 8);
        let most_down = limits.layers / (planes * texels.div_ceil(width));
        let whole = 0..size.height;
        let mut layout =
            Self { size, planes, texels, layer: [width, 1], apron: 0, slabs: vec![whole.clone()] };
        let fitting = (limits.bytes / layout.row_bytes())
            .min(u64::from(most_down) * u64::from(limits.layer[1]))
            .min(size.height.into()) as u32;
        if fitting < size.height {
            // A last slab lower than an apron joins the one before, which has room for that.
            let rows = (fitting.saturating_sub(3 * apron) / SLAB_STEP * SLAB_STEP)
                .max(apron.next_multiple_of(SLAB_STEP));
            let even = size
                .height
                .div_ceil(size.height.div_ceil(rows))
                .max(apron)
                .next_multiple_of(SLAB_STEP);
            layout.slabs = cut(whole, even).collect();
            if size.height > even && (1..apron).contains(&(size.height % even)) {
                layout.slabs.pop();
                layout.slabs.last_mut()?.end = size.height;
            }
            layout.apron = if layout.slabs.len() > 1 { apron } else { 0 };
        }
        let tallest = (0..layout.slabs.len()).map(|slab| layout.stored_rows(slab)).max()?;
        layout.layer[1] = layer_side(tallest, limits.layer[1], most_down.clamp(1, 64));
        (tallest.div_ceil(layout.layer[1]) <= most_down).then_some(layout)
    }

    /// A tiny layout that a software driver compiles the same code for: it only asks whether
    /// each side is a power of two.
    pub fn miniature(&self) -> Self {
        let layer = self.layer.map(|side| if side.is_power_of_two() { 4 } else { 3 });
        let (size, row) = (Size::new(1, 1), 0..1);
        Self { size, planes: self.planes, texels: 1, layer, apron: 0, slabs: vec![row] }
    }

    /// A layer's sides as powers of two, rounded up.
    pub fn shifts(&self) -> [u32; 2] {
        self.layer.map(|side| side.next_power_of_two().ilog2())
    }

    pub fn layers_across(&self) -> u32 {
        self.texels.div_ceil(self.layer[0])
    }

    pub fn layers_per_plane(&self, slab: usize) -> u32 {
        self.layers_across() * self.stored_rows(slab).div_ceil(self.layer[1])
    }

    pub fn stored_rows(&self, slab: usize) -> u32 {
        self.slabs[slab].len() as u32 + 2 * self.apron
    }

    pub fn extent(&self, slab: usize) -> wgpu::Extent3d {
        let [width, mut height] = self.layer;
        // The last slab may be much lower than the others.
        if self.apron > 0 {
            height = height.min(self.stored_rows(slab));
        }
        let depth_or_array_layers = self.layers_per_plane(slab) * self.planes;
        wgpu::Extent3d { width, height, depth_or_array_layers }
    }

    fn row_bytes(&self) -> u64 {
        u64::from(self.layers_across() * self.layer[0] * self.planes * TEXEL_BYTES)
    }

    /// Of all the textures.
    pub fn bytes(&self) -> u64 {
        let rows =
            |slab: usize| self.extent(slab).height * self.stored_rows(slab).div_ceil(self.layer[1]);
        2 * self.row_bytes() * u64::from((0..self.slabs.len()).map(rows).sum::<u32>())
    }

    /// The slabs that own some of `rows`, and which of them.
    pub fn owners(&self, rows: Range<u32>) -> impl Iterator<Item = (usize, Range<u32>)> {
        let within = move |own: &Range<u32>| own.start.max(rows.start)..own.end.min(rows.end);
        self.slabs.iter().map(within).enumerate().filter(|(_, rows)| !rows.is_empty())
    }

    /// Where `slab` stores one of its own rows.
    pub fn stored(&self, slab: usize, y: u32) -> u32 {
        y - self.slabs[slab].start + self.apron
    }

    /// The texture's coordinates of a texel in one of a slab's stored rows.
    pub fn origin(&self, slab: usize, plane: u32, texel: u32, row: u32) -> wgpu::Origin3d {
        let [width, height] = self.layer;
        let layer = row / height * self.layers_across() + texel / width;
        let z = plane * self.layers_per_plane(slab) + layer;
        wgpu::Origin3d { x: texel % width, y: row % height, z }
    }

    /// `texels` of a slab's stored `rows`, cut wherever a new layer starts.
    pub fn pieces(
        &self,
        slab: usize,
        plane: u32,
        texels: Range<u32>,
        rows: Range<u32>,
    ) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for run in cut(rows.clone(), self.layer[1]) {
            pieces.extend(cut(texels.clone(), self.layer[0]).map(|texels| Piece {
                origin: self.origin(slab, plane, texels.start, run.start),
                rows: run.start - rows.start..run.end - rows.start,
                texels,
            }));
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::space::MAX_SIDE;

    /// The least that WebGPU promises, OpenGL's least, and a desktop GPU.
    const ADAPTERS: [(u32, u32); 3] = [(8192, 256), (2048, 256), (32768, 2048)];

    fn side() -> impl Strategy<Value = u32> {
        (12..=20_u32, 0..300_u32, any::<bool>()).prop_map(|(power, more, is_odd)| {
            ((if is_odd { 3 << (power - 1) } else { 1 << power }) + more % 150 * (more / 150))
                .min(MAX_SIDE)
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn any_board_fits_any_adapter_with_little_waste(
            width in side(), height in side(), planes in 1..=8_u32, adapter in prop::sample::select(&ADAPTERS[..]),
        ) {
            let limits = TextureLimits { layer: [adapter.0; 2], layers: adapter.1, bytes: 1 << 30 };
            let layout = Layout::new(Size::new(width, height), planes, 1, limits).unwrap();
            prop_assert_eq!(layout.slabs.iter().map(|rows| rows.len() as u32).sum::<u32>(), height);
            for (slab, rows) in layout.slabs.iter().enumerate() {
                prop_assert!(rows.start % SLAB_STEP == 0 && rows.len() >= layout.apron as usize);
                let wgpu::Extent3d { width, height, depth_or_array_layers: layers } = layout.extent(slab);
                prop_assert!(width.max(height) <= adapter.0 && layers <= adapter.1);
                prop_assert!(u64::from(width * height) * u64::from(layers * TEXEL_BYTES) < 1 << 31);
            }
            let packed = 2 * u64::from(layout.texels * TEXEL_BYTES * planes) * u64::from(height);
            // Where layers are scarce they must be large, and the last one wastes more.
            let allowed = if planes == 1 && adapter.0 >= 8192 { 1.1 } else { 2.0 };
            prop_assert!(layout.bytes() as f64 <= allowed * packed as f64, "{layout:?}");
        }
    }
}
