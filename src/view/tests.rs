use std::sync::Arc;

use proptest::prelude::*;

use super::camera::Camera;
use super::draw::{self, Layer, Painter, View};
use super::theme::{Stock, Theme};
use crate::gpu::testing::{assert_layout, gpu};
use crate::rule::Lattice;
use crate::space::{Edges, MAX_SIDE, Size, World};
use crate::testing::seeded;
use crate::view::picture::Look;
use crate::view::picture::Picture;
use crate::view::tones::Colouring;

const SIDE: u32 = 64;
const VIEW: [f64; 2] = [SIDE as f64; 2];

fn world(hex: bool, side: u32) -> World {
    World {
        size: Size::new(side, side),
        rule: if hex { "B2/S34H" } else { "B3/S23" }.parse().unwrap(),
        edges: Edges::Wrap,
    }
}

fn camera() -> impl Strategy<Value = Camera> {
    let at = || prop_oneof![-9.0..99.0, f64::from(MAX_SIDE) - 9.0..f64::from(MAX_SIDE) + 9.0];
    ([at(), at()], 0.0..7.0).prop_map(|(centre, zoom)| Camera { centre, scale: 2_f64.powf(zoom) })
}

fn render(layer: Layer) -> Vec<[u8; 4]> {
    let (gpu, format) = (gpu(), wgpu::TextureFormat::Rgba8Unorm);
    let size = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let target = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let encode = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
        let mut pass = crate::gpu::clearing_pass(
            encoder,
            &target.create_view(&Default::default()),
            wgpu::Color::BLACK,
        );
        Painter::new(gpu.clone(), format).draw(&mut pass, [SIDE; 2], &[layer]);
        drop(pass);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(4 * SIDE),
            rows_per_image: None,
        };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            size,
        );
    };
    gpu.read_back(u64::from(4 * SIDE * SIDE), encode, bytemuck::pod_collect_to_vec).unwrap()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_point_hits_the_cell_with_the_nearest_centre(camera in camera(), hex: bool, offset in [-900.0..900.0, -900.0..900.0]) {
        let lattice = if hex { Lattice::Hex } else { Lattice::Square };
        let [x, y] = camera.cell_at(offset, lattice);
        let distance = |dx: i64, dy: i64| {
            let [cx, cy] = camera.to_offset([(x + dx) as f64 + 0.5, (y + dy) as f64 + 0.5], lattice);
            (cx - offset[0]).hypot(cy - offset[1])
        };
        for (dx, dy) in (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| (dx, dy))) {
            prop_assert!(distance(0, 0) <= distance(dx, dy) + 1e-6);
        }
    }

    #[test]
    fn zooming_keeps_what_is_under_the_cursor(camera in camera(), hex: bool, offset in [-900.0..900.0, -900.0..900.0], scale in 0.001..128.0) {
        let lattice = if hex { Lattice::Hex } else { Lattice::Square };
        let (before, after) = (camera.to_board(offset, lattice), camera.zoomed(scale, offset, lattice).to_board(offset, lattice));
        prop_assert!((before[0] - after[0]).hypot(before[1] - after[1]) < 1e-6);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Also at the far corner of the largest board, and across the seams of a torus.
    #[test]
    fn each_pixel_shows_the_cell_that_a_click_on_it_hits(camera in camera(), hex: bool, tiled: bool, side in prop::sample::select(&[7, 90, MAX_SIDE][..])) {
        let (world, theme) = (world(hex, side), Stock::Ember.theme());
        let (level, samples) = camera.samples(&world, VIEW, 1.0, tiled, 0, 2048);
        let look = Look { level, samples, colouring: Colouring::Age, trails: true };
        let tone = |[x, y]: [u32; 2]| (64 + (x % side * 7 + y % side * 31) % 191) as u8;
        let cells = (samples.y..samples.bottom()).flat_map(|y| (samples.x..samples.right()).map(move |x| [x, y]));
        let picture = Picture { look, board: world.size, rule: world.rule.clone(), labels: Vec::new(), generation: 0, samples: cells.map(|cell| [tone(cell), 0, 0, 1]).collect() };
        let rectangle = [0.0, 0.0, SIDE as f32, SIDE as f32];
        let layer = Layer { picture: Arc::new(picture), world: world.clone(), camera, rectangle, pixels_per_point: 1.0, theme: theme.clone(), tiled, grid: false, blend: 1.0 };

        let palette = theme.palette(&look, &world.rule);
        for (index, pixel) in (0..).zip(render(layer)) {
            // A pixel on a border may show either side.
            let expected = [[-0.01, 0.0], [0.01, 0.0], [0.0, -0.01], [0.0, 0.01]].map(|[dx, dy]| {
                let offset = [f64::from(index % SIDE) + 0.5 + dx, f64::from(index / SIDE) + 0.5 + dy].map(|at| at - VIEW[0] / 2.0);
                let cell = camera.cell_at(offset, world.rule.lattice()).map(|at| if tiled { at.rem_euclid(side.into()) } else { at });
                world.size.cell(cell).map_or(theme.outside.to_vec(), |cell| palette[usize::from(tone(cell))][..3].to_vec())
            });
            prop_assert!(expected.contains(&pixel[..3].to_vec()), "pixel {}", index);
        }
    }
}

#[test]
fn live_cells_stand_out_in_every_theme() {
    let lightness =
        |[r, g, b]: [u8; 3]| 0.3 * f32::from(r) + 0.59 * f32::from(g) + 0.11 * f32::from(b);
    for stock in Stock::ALL {
        let Theme { background, gradient, .. } = stock.theme();
        for colour in gradient {
            assert!(
                (lightness(colour) - lightness(background)).abs() > 64.0,
                "{stock:?} {colour:?}"
            );
        }
    }
}

#[test]
fn the_uniform_has_the_shaders_layout() {
    assert_layout!(
        &draw::source([false; 8]),
        View {
            centre_pixel,
            centre_fraction,
            centre_cell,
            board,
            extent,
            corner,
            samples,
            to_dish,
            outside,
            ink,
            grid,
            dish_radius,
            scale,
            level,
            blend
        }
    );
}

#[test]
fn a_long_thin_board_is_pictured_within_a_textures_limit() {
    let world = World { size: Size::new(5000, 50), ..world(false, 1) };
    let camera = Camera { centre: [2500.0, 25.0], scale: 1.0 };
    let (_, samples) = camera.samples(&world, VIEW, 1.0, false, 0, 2048);
    assert!(samples.size.width <= 2048 && (samples.x..samples.right()).contains(&2500));
}

#[test]
fn every_theme_tells_the_heights_of_a_pile_apart() {
    for stock in Stock::ALL {
        let colours = stock.theme().shades(&"Sandpile".parse().unwrap());
        for (a, b) in (0..=4).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let distance: u32 =
                (0..3).map(|i| u32::from(colours[a][i].abs_diff(colours[b][i]))).sum();
            assert!(distance > 70, "{stock:?}: {a} and {b} grains are {distance} apart");
        }
    }
}
