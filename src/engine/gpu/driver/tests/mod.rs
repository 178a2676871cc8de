mod sleep;
mod translation;

use proptest::prelude::*;
use wgpu::DeviceType;

use super::bands::{Band, Tile};
use super::bindings::{with_board, with_tiles};
use super::shape::{Grain, Halo};
use super::store::Board;
use super::survey::{HashTask, SoupTask};
use super::*;
use crate::engine::Backend;
use crate::engine::tests::conformance::{Rivals, Script, drawn, step};
use crate::gpu::testing::{assert_layout, gpu};
use crate::rule::{Rule, strategy};
use crate::space::Edges;
use crate::space::strategy::{edges, random_cells};
use crate::testing::seeded;

/// Sides near the borders of halos, words, texels, tiles, bands and layers.
fn side(borders: &'static [u32]) -> impl Strategy<Value = u32> {
    prop_oneof![
        1 => 1..20_u32,
        4 => (prop::sample::select(borders), 0..3_u32).prop_map(|(border, n)| border + n - 1),
        2 => (prop::sample::select(borders), 0..20_u32).prop_map(|(border, n)| border + n),
    ]
}

fn size() -> impl Strategy<Value = Size> {
    (side(&[2, 16, 32, 128, 256, 384, 512]), side(&[2, 8, 16, 32, 64, 256]))
        .prop_map(|(w, h)| Size::new(w, h))
}

fn arena(rule: impl Strategy<Value = Rule>) -> impl Strategy<Value = Arena> {
    (size(), rule, edges()).prop_map(|(size, rule, edges)| Arena { size, rule, edges })
}

fn pick<T: Clone + std::fmt::Debug>(values: &'static [T]) -> impl Strategy<Value = T> {
    prop::sample::select(values)
}

/// Where the adapter has no subgroups, the shapes that need them cannot be tested.
fn can_shuffle() -> bool {
    let has = gpu().adapter.features().contains(wgpu::Features::SUBGROUP);
    assert!(
        has || !gpu().is_software(),
        "the tests need a software driver with subgroups: Mesa 22"
    );
    has
}

/// A halo, words and a workgroup. Most workgroups leave a subgroup partly empty, and the expected
/// size of a subgroup is seldom the true one.
fn lanes() -> impl Strategy<Value = (Halo, u32, u32)> {
    let overlap = (Just(Halo::Overlap), pick(&[4, 8]), pick(&[1, 8, 64]));
    let stack = (Just(Halo::Stack), Just(4), pick(&[33, 64]));
    let overlap = prop_oneof![overlap, stack];
    let shuffle = (pick(&[8, 32, 128]), pick(&[4, 8]), pick(&[7, 8, 17, 21, 64, 128]))
        .prop_map(|(subgroup, words, workgroup)| (Halo::Shuffle { subgroup }, words, workgroup));
    if can_shuffle() { prop_oneof![2 => overlap, 1 => shuffle].boxed() } else { overlap.boxed() }
}

/// Small tiles and bands, so that small boards cross all of their borders.
fn shape(depths: &'static [u32]) -> impl Strategy<Value = Shape> {
    let spread = (pick(&[1, 7, 8, 16, 256]), pick(&[1, 4096]), pick(&[1, 20_000, u64::MAX]));
    let grain = (pick(&[4, 8, 32]), 1..=3_u32, 0..=2_u32);
    (lanes(), pick(depths), pick(&[2, 4]), any::<bool>(), spread, grain).prop_map(
        |(
            (halo, words, workgroup),
            depth,
            unroll,
            prefetch,
            spread,
            (grain_rows, passes, ahead),
        )| {
            let (rows, invocations, dispatch_updates) = spread;
            let (lease, lead) = ((passes + 2 * ahead) * depth, ahead * depth);
            let grain = Grain { rows: grain_rows, lease, lead, watch_updates: 0 };
            Shape {
                halo,
                words,
                depth,
                workgroup,
                unroll,
                prefetch,
                spills_cheaply: rows == 16,
                rows,
                invocations,
                dispatch_updates,
                grain,
            }
        },
    )
}

/// Small layers, and slabs as low as they can be.
fn limits() -> impl Strategy<Value = TextureLimits> {
    (pick(&[1, 2, 2048]), pick(&[64, 128, 2048]), pick(&[1, u64::MAX])).prop_map(
        |(texels, rows, bytes)| TextureLimits { layer: [texels, rows], layers: 512, bytes },
    )
}

fn options() -> impl Strategy<Value = Options> {
    (shape(&[1, 2, 3, 4, 5, 8, 16]), limits(), any::<bool>()).prop_map(|(shape, limits, sleep)| {
        Options { sleep, shape: Some(shape), limits: Some(limits), ..Options::default() }
    })
}

fn on_gpu(arena: &Arena, options: Options, seed: u64) -> Rivals<GpuDriver> {
    Rivals::new([GpuDriver::new(gpu(), options, arena.clone()).unwrap()], seed)
}

/// With random cells, at a random generation.
fn filled(arena: &Arena, options: Options, seed: u64) -> Rivals<GpuDriver> {
    let mut rivals = on_gpu(arena, options, seed);
    rivals.write(0, 0, &random_cells(arena, seed));
    rivals.each(|engine| engine.set_generation(seed >> 1));
    rivals
}

/// Compares after one generation fewer than a multiple of the depth, that many, and one more.
/// Fresh cells each time keep rules that die out or fill up from hiding a fault.
fn assert_steps_agree(arena: &Arena, options: Options, seed: u64) {
    let mut rivals = filled(arena, options, seed);
    let depth = u64::from(options.shape.unwrap().depth);
    let multiple = depth * (1 + seed % 3);
    for generations in [1, depth, multiple - 1, multiple, multiple + 1, arena.rule.period() + depth]
    {
        rivals.write(0, 0, &random_cells(arena, seed ^ generations));
        rivals.step_in_slices(generations);
        rivals.agree_on_cells();
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn life_like_rules_step_as_the_reference(arena in arena(strategy::life_like()), options in options(), seed: u64) {
        assert_steps_agree(&arena, options, seed);
    }

    #[test]
    fn regions_soups_counts_and_densities_equal_the_reference(
        arena in arena(strategy::plain()), options in options(), seed: u64,
        density in prop_oneof![0.0..1.0, Just(0.0), Just(0.5), Just(1.0)],
    ) {
        let mut rivals = filled(&arena, options, seed);
        rivals.paint(u32::MAX);
        rivals.agree_on_a_region();
        for is_soup in [false, true] {
            if is_soup {
                rivals.each(|engine| engine.fill_with_soup(Soup::new(density, seed)).unwrap());
            }
            rivals.agree_on_cells();
            rivals.agree_on_population();
            rivals.agree_on_hashes();
            (1..=MAX_LEVEL).for_each(|level| rivals.agree_on_density(level));
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn isotropic_and_generations_rules_step_as_the_reference(arena in arena(strategy::plain()), options in options(), seed: u64) {
        assert_steps_agree(&arena, options, seed);
    }

    #[test]
    fn schedules_step_as_the_reference(arena in arena(strategy::schedule()), options in options(), seed: u64) {
        assert_steps_agree(&arena, options, seed);
    }
}

/// Under this rule every cell of the block counts every time, so no fault can die out.
const PARITY: &str = "B1357/S02468";

/// Each kernel that can be chosen, once.
fn offered_shapes() -> Vec<Shape> {
    let mut shapes = vec![Shape::untuned(DeviceType::Cpu, Size::new(9, 9))];
    shapes.extend([DeviceType::Cpu, DeviceType::DiscreteGpu].map(Shape::candidates).concat());
    shapes.push(Shape::untuned(DeviceType::IntegratedGpu, Size::new(9, 9)));
    shapes.retain(|shape| shape.runs_on(&gpu().adapter));
    shapes
}

#[test]
fn every_offered_shape_is_exact_at_every_seam() {
    for shape in offered_shapes() {
        // Layers of one size spare a software driver from compiling again for each width.
        let limits = TextureLimits { layer: [1, 64], layers: 256, bytes: u64::MAX };
        let options = Options { shape: Some(shape), limits: Some(limits), ..Options::default() };
        let seams = [1, 15, 17, 33, 127, 135, 257, 512].map(|width| (width, Edges::Wrap));
        for (width, edges) in seams.into_iter().chain([(513, Edges::Dead), (140, Edges::Dish)]) {
            let arena = Arena { size: Size::new(width, 130), rule: PARITY.parse().unwrap(), edges };
            let mut rivals = filled(&arena, options, 1);
            rivals.step_in_slices(2 * u64::from(shape.depth));
            rivals.agree_on_cells();
        }
    }
}

#[test]
fn lifes_own_circuit_steps_as_the_reference() {
    let arena = Arena { size: Size::new(256, 128), rule: Rule::life(), edges: Edges::Wrap };
    let mut rivals = filled(&arena, Options::default(), 6);
    // So many random cells hold each of the 512 blocks.
    rivals.step_in_slices(1);
    rivals.agree_on_cells();
}

#[test]
fn slabs_are_joined_on_every_edge() {
    // The last slab is full, the lowest that it can be, and then too low to stand alone.
    for (height, slabs) in [(512, 2), (528, 3), (527, 2)] {
        for edges in Edges::ALL {
            let rule = PARITY.parse().unwrap();
            let arena = Arena {
                size: Size::new(if edges == Edges::Dish { 530 } else { 130 }, height),
                rule,
                edges,
            };
            let limits = TextureLimits { layer: [2, 8], layers: 256, bytes: 1 };
            let shape = Shape {
                words: 4,
                unroll: 2,
                ..Shape::untuned(DeviceType::Cpu, Size::new(9999, 9999))
            };
            assert_eq!(Layout::new(arena.size, 1, 1, limits).unwrap().slabs.len(), slabs);
            let options =
                Options { shape: Some(shape), limits: Some(limits), ..Options::default() };
            let mut rivals = filled(&arena, options, 5);
            rivals.step_in_slices(32);
            rivals.agree_on_cells();
            rivals.agree_on_population();
            rivals.agree_on_hashes();
            for level in [1, MAX_LEVEL] {
                let end = arena.size.sides().map(|side| side.div_ceil(1 << level));
                let blocks = Region::between([0, 1], end).unwrap();
                rivals.agree_on("the density", |engine| engine.density(blocks, level).unwrap());
            }
        }
    }
}

#[test]
fn the_longest_sides_step_as_the_reference() {
    for size in [Size::new(MAX_SIDE, 3), Size::new(3, 65_537)] {
        let arena = Arena { size, rule: PARITY.parse().unwrap(), edges: Edges::Wrap };
        let mut rivals = filled(&arena, Options::default(), 2);
        rivals.step_in_slices(17);
        rivals.agree_on_cells();
    }
}

#[test]
fn more_cells_than_32_bits_can_count_are_counted() {
    let size = Size::new(MAX_SIDE, 4097);
    let arena = Arena { size, rule: Rule::life(), edges: Edges::Dead };
    let mut engine = Backend::gpu(gpu(), Options::default()).engine(arena).unwrap();
    engine.fill_with_soup(Soup::new(1.0, 0)).unwrap();
    assert_eq!(engine.population().unwrap(), size.area());
    // The last blocks hold one row of 256.
    assert_eq!(engine.density(Region::new(4095, 15, 1, 2), 8).unwrap(), [255, 1]);
}

#[test]
fn a_large_board_is_measured_through_its_density() {
    let arena = Arena { size: Size::new(3000, 2500), rule: Rule::life(), edges: Edges::Dead };
    let mut engine = Backend::gpu(gpu(), Options::default()).engine(arena.clone()).unwrap();
    assert_eq!(engine.occupied().unwrap(), []);
    assert_eq!(engine.bounding_box_in(arena.size.region()).unwrap(), None);
    let (mut cells, one) = (Cells::new(arena.size, 1).unwrap(), Region::new(0, 0, 1, 1));
    for [x, y] in [[1300, 1200], [255, 1024], [256, 1030], [1800, 20], [2999, 2499], [10, 2310]] {
        cells.set(x, y, 1);
        engine.write(x, y, &cells.crop(Region { x, y, ..one }).unwrap()).unwrap();
        for region in [arena.size.region(), Region::new(11, 21, 2988, 2478)] {
            assert!(region.size.area() >= WORTH_SURVEYING);
            let expected = cells.bounding_box_in(region).unwrap();
            assert_eq!(engine.bounding_box_in(region).unwrap(), expected);
        }
    }
    let expected = [
        Region::new(1792, 0, 256, 256),
        Region::new(0, 1024, 512, 256),
        Region::new(1280, 1024, 256, 256),
        Region::new(0, 2304, 256, 196),
        Region::new(2816, 2304, 184, 196),
    ];
    assert_eq!(engine.occupied().unwrap(), expected);
}

#[test]
fn a_change_in_the_middle_of_a_pass_is_not_lost() {
    let arena =
        Arena { size: Size::new(70, 40), rule: PARITY.parse().unwrap(), edges: Edges::Dead };
    let shape = Shape {
        rows: 4,
        depth: 4,
        dispatch_updates: 1,
        ..Shape::untuned(gpu().kind(), arena.size)
    };
    let options = Options { shape: Some(shape), ..Options::default() };
    type Change<'a> = &'a dyn Fn(&mut dyn Engine);
    let changes: [Change<'_>; 4] = [
        &|engine| engine.write(0, 0, &random_cells(&arena, 9)).unwrap(),
        &|engine| engine.fill_with_soup(Soup::new(0.5, 9)).unwrap(),
        &|engine| engine.set_arena(Arena { edges: Edges::Wrap, ..arena.clone() }),
        &|engine| step(engine, 1),
    ];
    for change in changes {
        let mut rivals = filled(&arena, options, 3);
        rivals.each(|engine| assert_eq!(engine.advance(4, Duration::ZERO).unwrap(), 0));
        rivals.agree_on_cells();
        rivals.each(change);
        rivals.step_in_slices(4);
        rivals.agree_on_cells();
    }
}

#[test]
fn results_are_the_same_while_a_kernel_compiles_in_the_background() {
    let arena = Arena {
        size: Size::new(70, 40),
        rule: format!("{PARITY}*3|B1/SV").parse().unwrap(),
        edges: Edges::Wrap,
    };
    let mut rivals = filled(&arena, Options { interactive: true, ..Options::default() }, 4);
    // A call with no time makes one pass, so the count shows which kernel ran.
    assert_eq!(rivals.engines[0].advance(64, Duration::ZERO).unwrap(), 1);
    let mut stepped = 1;
    loop {
        let pass = rivals.engines[0].advance(64, Duration::ZERO).unwrap();
        stepped += pass;
        if pass > 1 {
            break;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    step(rivals.reference.as_mut(), stepped);
    rivals.agree_on_cells();
}

#[test]
fn a_board_too_large_is_refused_and_the_device_stays_usable() {
    let backend = Backend::gpu(gpu(), Options::default());
    let arena =
        |side| Arena { size: Size::new(side, side), rule: Rule::life(), edges: Edges::Dead };
    let error = backend.engine(arena(MAX_SIDE)).err().unwrap();
    assert!(error.to_string().contains("1048576 × 1048576 board needs 256.00 GiB"), "{error}");
    assert_eq!(backend.engine(arena(9)).unwrap().population().unwrap(), 0);
}

#[test]
fn uniforms_have_the_shaders_layout() {
    assert_layout!(
        &with_board(1, ""),
        Board {
            width,
            height,
            texels,
            is_dish,
            end_row,
            origin,
            stored_rows,
            column_shift,
            row_shift,
            layers_across,
            layers_per_plane,
            planes
        }
    );
    assert_layout!(&with_board(1, survey::SOUP), SoupTask { keys, threshold, first_row });
    assert_layout!(&with_board(1, survey::TILE_HASH), HashTask { origin, count });
    let tiles = with_tiles(1, 1, 1, "");
    assert_layout!(
        &tiles,
        Band {
            first_row,
            end_row,
            tile_rows,
            tiles_across,
            ghosts,
            tiles,
            is_listed,
            tiles_before
        }
    );
    assert_layout!(&tiles, Tile { column, top, rows });
}

fn other_families() -> impl Strategy<Value = Rule> {
    let by_diagram =
        |rule: Rule| Rule::Table(crate::rule::RuleTable::of(&rule).unwrap().by_diagram());
    prop_oneof![
        strategy::table(3),
        strategy::table(5).prop_map(by_diagram),
        strategy::marked(crate::rule::Marks::History),
        (2..4_u16).prop_flat_map(|states| strategy::ranged(1..4_u32, states)),
        strategy::ranged(9..10_u32, 2),
    ]
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn every_kind_of_kernel_steps_as_the_reference_in_any_shape(
        arena in arena(other_families()), shape in shape(&[1, 2, 4]), limits in limits(), seed: u64,
    ) {
        let options = Options { shape: Some(shape), limits: Some(limits), ..Options::default() };
        let mut rivals = filled(&arena, options, seed);
        rivals.step_in_slices(shape.depth.into());
        rivals.agree_on_cells();
        rivals.agree_on_population();
    }
}

/// Each row of the neighbourhood reaches across a slab's border, and a checkerboard is one run a row.
#[test]
fn a_wide_neighbourhood_sleeps_and_crosses_slabs() {
    for (rule, edges) in [
        ("R20,C2,S1-9,B1-2,NB", Edges::Wrap),
        ("R17,C3,S2-9,B3-4", Edges::Dead),
        ("R5,C2,S3-9,B3-4", Edges::Dead),
    ] {
        let arena = Arena { size: Size::new(600, 530), rule: rule.parse().unwrap(), edges };
        let untuned = Shape::untuned(DeviceType::Cpu, arena.size);
        let shape = Shape {
            depth: 2,
            grain: Grain { rows: 16, lease: 8, lead: 0, watch_updates: 0 },
            ..untuned
        };
        let limits = TextureLimits { layer: [8, 64], layers: 256, bytes: 1 };
        let options = Options { shape: Some(shape), limits: Some(limits), ..Options::default() };
        let mut rivals = on_gpu(&arena, options, 1);
        rivals.write(10, 240, &drawn(".o ..o ooo").with_planes(arena.rule.planes()).unwrap());
        rivals.step_in_slices(6);
        rivals.agree_on_cells();
        let stepped: u64 = rivals.engines[0].leased.iter().map(|dispatch| dispatch.cells).sum();
        assert!((1..arena.size.area() / 2).contains(&stepped), "{rule}: {stepped}");
    }
}

#[test]
fn no_named_neighbourhood_is_too_long_for_one_invocation() {
    for (form, letter, _) in crate::rule::ranged::shape::FORMS {
        let rule: Rule = format!("R{},C2,S1,B1,N{letter}", form.max_range()).parse().unwrap();
        assert!(runs::RunSums::new(crate::rule::Ranged::of(&rule), 0).rounds() < 60_000, "{rule}");
    }
}
