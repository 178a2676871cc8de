//! A table's icons in the theme's colours, in one texture of 16 × 16 places.

use std::array;

use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::shading::write_rows;
use super::theme::{Palette, mix};
use crate::gpu::Gpu;
use crate::rule::icons::{Icons, LARGEST};
use crate::space::Size;

const SIDE: usize = 16 * LARGEST;

#[derive(Default)]
pub struct IconSheet(Option<(Icons, Palette, TextureView)>);

impl IconSheet {
    pub fn of(&mut self, gpu: &Gpu, icons: &Icons, palette: &Palette) -> TextureView {
        self.0.take_if(|(old_icons, old_palette, _)| {
            (&*old_icons, &*old_palette) != (icons, palette)
        });
        let make = || {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let size = Size::new(SIDE as u32, SIDE as u32);
            let sheet = gpu.texture("icons", size, TextureFormat::Rgba8Unorm, usage);
            write_rows(gpu, &sheet, 0, pixels(icons, palette).as_flattened());
            (icons.clone(), *palette, sheet)
        };
        self.0.get_or_insert_with(make).2.clone()
    }
}

fn pixels(icons: &Icons, palette: &Palette) -> Vec<[u8; 4]> {
    let colour = |state: usize| array::from_fn(|channel: usize| palette[state][channel]);
    let mut sheet: Vec<[u8; 4]> = vec![palette[0]; SIDE * SIDE];
    for state in 1..palette.len() {
        let corner = icons.side * (state / 16 * SIDE + state % 16);
        for (index, &own) in icons.of(state).iter().enumerate() {
            let [r, g, b] = match own {
                [grey, ..] if icons.is_grey => {
                    mix(colour(0), colour(state), f32::from(grey) / 255.0)
                }
                [0, 0, 0] => colour(0),
                _ => own,
            };
            sheet[corner + index / icons.side * SIDE + index % icons.side] = [r, g, b, u8::MAX];
        }
    }
    sheet
}
