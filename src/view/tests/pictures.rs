use std::time::Duration;

use super::*;
use crate::engine::Backend;
use crate::space::{Board, CellMap, Rect};
use crate::universe::Universe;
use crate::view::look::block_numbers;
use crate::view::picture_maker::marks;
use crate::view::tones::FIRST_LIVE_TONE;

fn pattern(world: &World, cells: [(i64, i64); 3]) -> Pattern {
    Pattern::from_cells(world.rule.kind(), cells.map(|(x, y)| (Point::new(x, y), 1))).unwrap()
}

#[test]
fn tones_tell_newborn_surviving_dying_and_dead_apart_as_the_view_moves() {
    let (world, mut maker) = (life(false, Topology::Plane), PictureMaker::default());
    let mut shading = Shading::new(&gpu());
    let far = Offset::new(-FAR / 2, FAR / 2);
    let mut take = |generation: u64, cells: [(i64, i64); 3], corner: Point| {
        let blocks = Blocks { level: 0, first: corner + far, size: Size::new(7, 7) };
        let look = Look { colouring: Colouring::State, ..look(blocks) };
        let cells = &pattern(&world, cells).shifted(far);
        let picture = maker.take(&subject(&world, cells, generation), look).unwrap();
        (blocks, shaded(&mut shading, &picture))
    };
    take(0, [(-1, 0), (0, 0), (1, 0)], Point::new(-2, -3));
    let (blocks, second) = take(1, [(0, -1), (0, 0), (0, 1)], Point::new(-4, -2));
    let tone = |x, y| second[blocks.index_of(Point::new(x, y) + far)][0];
    assert_eq!((tone(1, 1), tone(0, 1)), (0, FIRST_LIVE_TONE));
    assert!((1..FIRST_LIVE_TONE).contains(&tone(1, 0)) && tone(0, 0) > FIRST_LIVE_TONE);
}

#[test]
fn a_lone_glider_is_bright_from_any_distance() {
    let mut shading = Shading::new(&gpu());
    let bounded = Topology::Bounded { size: Size::new(2048, 2048), edges: Edges::Dead };
    for (topology, corner, levels) in [
        (bounded, Point::new(1023, 1023), 3..=10),
        (Topology::Plane, Point::new(FAR - 9, -1), 3..=Blocks::MAX_LEVEL),
    ] {
        let world = life(false, topology);
        let cells = gliders(&world, &[corner]);
        for level in levels {
            let around = block_numbers(Rect::cell(corner), level).grown(9);
            let numbers = around.intersection(block_numbers(topology.rect(), level)).unwrap();
            let blocks = Blocks { level, first: numbers.corner(), size: numbers.size().unwrap() };
            let picture = picture(&world, &cells, look(blocks));
            assert!(
                shaded(&mut shading, &picture).iter().any(|sample| sample[0] > 200),
                "level {level}"
            );
        }
    }
}

#[test]
fn a_picture_goes_round_the_seams_of_a_torus() {
    let world = life(false, torus(10));
    let [cells, other] = [(9, 0), (2, 8)].map(|cell| pattern(&world, [(9, 9), (0, 1), cell]));
    let look = look(Blocks { level: 0, first: Point::new(8, 7), size: Size::new(4, 5) });
    let marks = marks([&subject(&world, &cells, 0), &subject(&world, &other, 0)], look).unwrap();
    let picture = Picture { marks: Some(marks), ..picture(&world, &cells, look) };
    let samples = samples(&picture);
    let with = |channel: usize| -> Vec<usize> {
        (0..20).filter(|&index| samples[index][channel] != 0).collect()
    };
    assert_eq!((with(3), with(2)), (vec![2 * 4 + 1, 3 * 4 + 1, 4 * 4 + 2], vec![3 * 4 + 1]));
    let states = [(0, 1), (1, 1), (2, 1)].map(|(x, y)| picture.state(Point::new(x, y)));
    assert_eq!(states, [Some(1), Some(0), None]);
}

#[test]
fn an_overview_is_small_and_holds_the_whole_pattern() {
    let world = life(false, Topology::Plane);
    for distance in [0, 253, 254, 1 << 20, FAR] {
        let cells = gliders(&world, &[Point::new(-9, -9), Point::new(distance - 9, -5)]);
        let extent = cells.bounding_box().unwrap().unwrap();
        let blocks = Look::overview(extent).blocks;
        assert!(blocks.cells().holds(extent) && blocks.size.width <= 256);
        assert!(blocks.level == 0 || blocks.size.width > 127);
    }
}

/// Pictures are spaced by what they cost, so the pause between two must not pass for a cost.
#[test]
fn a_clock_that_reads_zero_leaves_the_pictures_coming() {
    let device = Gpu::open(&gpu().adapter).unwrap();
    device.stop_clock();
    let world = life(false, torus(64));
    let board = Board::new(world.clone(), &gliders(&world, &[Point::ORIGIN])).unwrap();
    let universe = Universe::new(Backend::gpu(device.clone(), Default::default()), &board).unwrap();
    let subject = Subject::of(&universe, Some(&device));
    let blocks = Blocks { level: 0, first: Point::ORIGIN, size: Size::new(64, 64) };
    let mut maker = PictureMaker::default();
    for _ in 0..2 {
        maker.take(&subject, look(blocks)).unwrap();
        device.wait_until_idle().unwrap();
        assert_eq!(maker.device_time(), Duration::ZERO);
    }
}
