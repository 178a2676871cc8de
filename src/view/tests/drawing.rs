//! Draws layers into a texture, and looks at its pixels.

use std::sync::Arc;

use super::*;
use crate::gpu::testing::assert_layout;
use crate::gpu::translation::assert_translates;
use crate::space::Rect;
use crate::testing::seeded;
use crate::view::draw::{self, Layer};
use crate::view::layer::{SWITCHES, View};
use crate::view::look::can_tile;
use crate::view::off_screen::OffScreen;
use crate::view::picture::Values;
use crate::view::theme::{Rgb, Stock};

fn render(layer: Layer) -> Vec<Rgb> {
    let mut screen = OffScreen::new(&gpu(), Size::new(SIDE, SIDE));
    screen.draw(&[layer]).unwrap();
    screen.pixels().unwrap().into_iter().map(|[r, g, b, _]| [r, g, b]).collect()
}

fn layer(picture: Picture, world: &World, camera: Camera) -> Layer {
    let plain = Layer::plain(Arc::new(picture), camera, [0.0, 0.0, SIDE as f32, SIDE as f32]);
    Layer { world: world.clone(), theme: Stock::Ember.theme(), ..plain }
}

/// With the picture that the window would ask for.
fn seen(world: &World, cells: &Pattern, camera: Camera) -> Layer {
    let blocks = camera.blocks(world, VIEW, 1.0, false, 0, 2048);
    layer(picture(world, cells, look(blocks)), world, camera)
}

fn offset_of(pixel: u32) -> [f64; 2] {
    [pixel % SIDE, pixel / SIDE].map(|at| f64::from(at) + 0.5 - VIEW[0] / 2.0)
}

/// The offsets of the pixels that are much brighter than the ground.
fn bright(pixels: &[Rgb]) -> Vec<[f64; 2]> {
    (0..).zip(pixels).filter(|(_, [r, ..])| *r > 128).map(|(index, _)| offset_of(index)).collect()
}

/// Draws a picture with another tone for each block, and checks each pixel against the camera.
fn check_pixels(world: &World, camera: Camera, tiled: bool) -> Result<(), TestCaseError> {
    let (topology, lattice) = (world.topology, world.rule.lattice());
    // With a margin, the picture may fill the view.
    let margin = if camera.scale.to_bits().is_multiple_of(2) { 0 } else { 4 };
    let look = look(camera.blocks(world, VIEW, 1.0, tiled, margin, 2048));
    prop_assert!(look.suits(topology));
    let Blocks { level, size, .. } = look.blocks;
    let tone = |x: i64, y: i64| (1 + (x.rem_euclid(15) * 7 + y.rem_euclid(15) * 4) % 15) as u8;
    let mut grains = vec![0; size.area() as usize];
    for piece in look.pieces(topology) {
        let Rect { left, top, right, bottom } = piece.blocks.numbers();
        for (start, y) in (piece.start..).step_by(size.width as usize).zip(top..bottom) {
            for (index, x) in (start..).zip(left..right) {
                // A pile of 4 or more has a tone for each doubling.
                grains[index] = tone(x, y).checked_sub(4).map_or(tone(x, y).into(), |n| 4 << n);
            }
        }
    }
    let piles = World::new(Rule::sandpile(crate::rule::Lattice::Square), topology);
    let one = Look { blocks: Blocks { size: Size::new(1, 1), ..look.blocks }, ..look };
    let empty = picture(&piles, &gliders(&piles, &[]), one);
    let picture = Picture { look, values: Values::Words(grains), occupancy: None, ..empty };
    let layer = Layer { tiled, ..layer(picture, world, camera) };
    let (palette, outside) = (layer.theme.palette(&look, &piles.rule), layer.theme.outside);
    for (index, pixel) in (0..).zip(render(layer)) {
        // A pixel on a border may show either side.
        let expected =
            [[-0.01, -0.01], [0.01, -0.01], [-0.01, 0.01], [0.01, 0.01]].map(|[dx, dy]| {
                let [x, y] = offset_of(index);
                let place = camera.place_at([x + dx, y + dy], lattice);
                let cell = if level == 0 { place.cell(lattice) } else { place.anchor() };
                let cell = if tiled { topology.locate(cell).unwrap() } else { cell };
                let [r, g, b, _] = palette[usize::from(tone(cell.x >> level, cell.y >> level))];
                if topology.rect().contains(cell) { [r, g, b] } else { outside }
            });
        prop_assert!(expected.contains(&pixel), "pixel {}", index);
    }
    Ok(())
}

fn any_topology() -> impl Strategy<Value = Topology> {
    let tubes = Axis::BOTH.map(|along| tube(along, 70));
    let others = [torus(7), torus(91), torus(MAX_SIDE), Topology::Plane, Topology::Plane];
    prop::sample::select([&tubes[..], &others[..]].concat())
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Also at the ends of the plane and of the largest board, and across the seams of a torus.
    #[test]
    fn each_pixel_shows_the_cell_that_a_click_on_it_hits(camera in any_camera(), hex: bool, tiled: bool, topology in any_topology()) {
        let (world, tiled) = (life(hex, topology), tiled && can_tile(topology));
        let centre = if tiled { camera.centre } else { camera.centre.clamped(topology.rect().grown(9)) };
        check_pixels(&world, Camera { centre, ..camera }, tiled)?;
    }

    /// A sandpile's samples are not smoothed, so each pixel has the colour of one.
    #[test]
    fn from_afar_each_pixel_shows_its_block(camera in any_camera(), hex: bool, tiled: bool, topology in any_topology(), zoom in 0.0..1.0) {
        let world = World::new(Rule::sandpile(life(hex, topology).rule.lattice()), topology);
        let (tiled, deepest) = (tiled && can_tile(topology), if topology == Topology::Plane { 40.0 } else { 2.0 });
        let centre = match topology {
            Topology::Bounded { .. } => camera.centre.clamped(topology.rect()),
            Topology::Plane | Topology::Tube { .. } => Place::corner_of(Point::from_fn(|axis| camera.centre.anchor()[axis] / 2)).clamped(topology.rect()),
        };
        check_pixels(&world, Camera { centre, scale: 0.5_f64.powf(zoom * deepest) }, tiled)?;
    }
}

#[test]
fn grid_lines_and_hexagons_are_the_same_at_the_end_of_the_plane() {
    for hex in [false, true] {
        let world = life(hex, Topology::Plane);
        let [near, far] = [Point::ORIGIN, Point::new(FAR - 70, 30 - FAR)].map(|corner| {
            let camera = Camera { centre: Place::corner_of(corner).moved([1.3, 1.9]), scale: 11.0 };
            render(Layer { grid: true, ..seen(&world, &gliders(&world, &[corner]), camera) })
        });
        let ground = near.iter().filter(|&&pixel| pixel == Stock::Ember.theme().background).count();
        assert!(bright(&near).len() > 300 && (1000..3200).contains(&ground), "{ground}");
        assert!(near == far);
    }
}

#[test]
fn gliders_at_the_ends_of_an_endless_board_are_seen_together() {
    let (far, theme) = (FAR - 9, Stock::Ember.theme());
    for (rule, topology, corners) in [
        ("B3/S23", Topology::Plane, [Point::new(-far, -far), Point::new(far, far / 3)]),
        ("B2/S34H", Topology::Plane, [Point::new(-far, far), Point::new(far, -far)]),
        ("Sandpile", Topology::Plane, [Point::new(-far, far), Point::new(far, 5)]),
        ("Entropy", Topology::Plane, [Point::new(-far, far), Point::new(far, 5)]),
        ("B3/S23", tube(Axis::X, 20), [Point::new(-far, 2), Point::new(far, 15)]),
    ] {
        let world = World::new(rule.parse().unwrap(), topology);
        let cells = gliders(&world, &corners);
        let camera = Camera::fitting_board(&world, cells.extent(), VIEW);
        let pixels = render(seen(&world, &cells, camera));
        let gliders =
            corners.map(|at| camera.offset_of(Place::centre_of(at), world.rule.lattice()));
        // A spot reaches two and a half samples from its glider, and a sample is under two pixels.
        let is_near =
            |[x, y]: [f64; 2], [gx, gy]: [f64; 2]| (x - gx).abs().max((y - gy).abs()) < 5.0;
        let spots = bright(&pixels);
        assert!(gliders.iter().all(|&at| spots.iter().any(|&spot| is_near(spot, at))), "{world:?}");
        assert!(spots.iter().all(|&spot| gliders.iter().any(|&at| is_near(spot, at))), "{world:?}");
        assert_eq!(pixels.contains(&theme.outside), topology != Topology::Plane);
    }
}

#[test]
fn beyond_the_picture_lies_the_overview_or_empty_ground() {
    let (world, ground) = (life(false, Topology::Plane), Stock::Ember.theme().background);
    let (here, there) = (Point::new(FAR / 2, -FAR / 2), Point::new(FAR / 2 + 2000, -FAR / 2));
    let cells = gliders(&world, &[here, there]);
    let camera = |at: Point, scale: f64| Camera { centre: Place::centre_of(at), scale };
    let stale = seen(&world, &cells, camera(here, 8.0));
    let overview = picture(&world, &cells, Look::overview(cells.extent().unwrap()));
    let with_overview = Layer { overview: Some(Arc::new(overview)), ..stale.clone() };
    let is_empty = |layer: &Layer, camera: Camera| {
        render(Layer { camera, ..layer.clone() }).iter().all(|&pixel| pixel == ground)
    };
    assert!(!is_empty(&stale, camera(here, 8.0)));
    assert!(is_empty(&stale, camera(there, 1.0)) && !is_empty(&with_overview, camera(there, 1.0)));
    // From this close, the overview's spot would fill the view.
    assert!(is_empty(&with_overview, camera(there, 64.0)));
    for scale in [128.0, 1.0, 1e-9] {
        assert!(is_empty(&with_overview, camera(Point::new(-FAR, FAR), scale)));
    }
}

#[test]
fn every_tenth_grid_line_is_bolder() {
    let world = life(false, Topology::Plane);
    // The lines before cells -32 to -28 lie 10 pixels apart, each between two pixels.
    let camera =
        Camera { centre: Place::corner_of(Point::new(-29, 5)).moved([0.0, 0.5]), scale: 10.0 };
    let pixels = render(Layer { grid: true, ..seen(&world, &gliders(&world, &[]), camera) });
    let lines = [2, 12, 22, 32, 42].map(|x| pixels[32 * SIDE as usize + x][0]);
    assert!(lines[0] > Stock::Ember.theme().background[0] && lines[2] > lines[0] + 10, "{lines:?}");
    assert_eq!([lines[1], lines[3], lines[4]], [lines[0]; 3]);
}

#[test]
fn a_map_loses_no_speck_however_small_it_is() {
    let world = life(false, Topology::Plane);
    let corners = [Point::ORIGIN, Point::new(150, 70), Point::new(31, 240)];
    let cells = gliders(&world, &corners);
    for scale in [0.2, 0.11, 0.05] {
        let camera = Camera { centre: Place::centre_of(Point::new(90, 120)), scale };
        let overview = picture(&world, &cells, Look::overview(cells.extent().unwrap()));
        let spots = bright(&render(Layer { is_map: true, ..layer(overview, &world, camera) }));
        let gliders =
            corners.map(|at| camera.offset_of(Place::centre_of(at), world.rule.lattice()));
        let is_near =
            |[x, y]: [f64; 2], [gx, gy]: [f64; 2]| (x - gx).abs().max((y - gy).abs()) < 2.0;
        assert!(gliders.iter().all(|&at| spots.iter().any(|&spot| is_near(spot, at))), "{scale}");
        assert!(spots.iter().all(|&spot| gliders.iter().any(|&at| is_near(spot, at))), "{scale}");
    }
}

#[test]
fn the_shader_translates_with_each_switch() {
    for on in 0..=SWITCHES.len() {
        assert_translates("view", &draw::source(std::array::from_fn(|index| index >= on)), false);
        assert_translates("view", &draw::source(std::array::from_fn(|index| index == on)), false);
    }
}

#[test]
fn the_picture_is_as_bright_just_past_a_pixel_a_cell() {
    let world = life(false, torus(256));
    let arena = world.arena().unwrap();
    let cells = Pattern::soup(crate::space::Soup::new(0.2, 1), arena);
    let [near, far] = [1.0, 0.98].map(|scale| {
        let camera = Camera { centre: Place::corner_of(Point::new(128, 128)), scale };
        let pixels = render(seen(&world, &cells, camera));
        pixels.iter().map(|pixel| f64::from(pixel[1])).sum::<f64>() / pixels.len() as f64
    });
    assert!((far / near - 1.0).abs() < 0.15, "{near}, {far}");
}

#[test]
fn a_table_is_drawn_with_its_icons_from_close_by() {
    let table = "@RULE Dots\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n@COLORS\n0 0 0 9\n1 200 0 0\n@ICONS\ndiamonds";
    let table = crate::rule::RuleTable::read(table, crate::rule::Origin::Carried).unwrap();
    let world = World::plane(Rule::Table(table));
    let cells = Pattern::from_cells(world.rule.kind(), [(Point::ORIGIN, 1)]).unwrap();
    let red = |icons: bool| {
        let camera = Camera { centre: Place::centre_of(Point::ORIGIN), scale: 32.0 };
        let pixels = render(Layer { icons, ..seen(&world, &cells, camera) });
        pixels.iter().filter(|pixel| pixel[0] > 100).count()
    };
    assert_eq!(red(false), 32 * 32);
    assert!((420..520).contains(&red(true)), "{}", red(true));
}

#[test]
fn the_uniform_has_the_shaders_layout() {
    assert_layout!(
        &draw::source([false; SWITCHES.len()]),
        View {
            centre_pixel,
            centre_sample,
            centre_fraction,
            samples_per_pixel,
            board_start,
            board_end,
            period,
            seam,
            samples,
            to_dish,
            texel,
            map_reach,
            outside,
            ground,
            ink,
            grid,
            live,
            accent,
            among_ten,
            tenth_line,
            icon_side,
            dish_radius,
            scale,
            blend,
            is_lowest
        }
    );
}
