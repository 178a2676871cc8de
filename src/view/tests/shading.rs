//! Holds the shaders' pictures to their statement, whether the cells come from a device or the host.

use std::sync::Arc;
use std::time::Duration;

use super::statement::{Statement, block_at, numbers};
use super::*;
use crate::engine::Backend;
use crate::gpu::translation;
use crate::progress::Progress;
use crate::rule::entropy::Cell;
use crate::space::{Board, CellMap, Cells, Rect, Soup, Source};
use crate::universe::Universe;
use crate::view::draw::Layer;
use crate::view::look::{block_numbers, can_tile};
use crate::view::off_screen::OffScreen;
use crate::view::picture::{Series, Values};
use crate::view::picture_maker::marks;

fn backends() -> [Backend; 2] {
    [Backend::gpu(gpu(), Default::default()), Backend::cpu(Default::default())]
}

/// A patch of soup, and a glider far from it. A sandpile has a high pile too.
fn board(rule: &str, topology: Topology) -> Board {
    let world = World::new(rule.parse().unwrap(), topology);
    let corner = if topology.is_endless() { Point::new(-45, -FAR / 2) } else { Point::ORIGIN };
    let soup = Soup::new(0.4, 3).read(Size::new(70, 40).region()).unwrap();
    let soup = soup.positions().map(|[x, y]| {
        let state = if world.rule.legend().is_some() {
            1 + x * y % u32::from(world.rule.states() - 1)
        } else {
            1
        };
        (corner + Offset::new(x.into(), y.into()), state.into())
    });
    let glider = GLIDER.map(|(dx, dy)| (corner + Offset::new(291 + dx, 203 + dy), 1));
    let pile = (rule == "Sandpile").then_some((corner + Offset::new(72, 8), 40_000));
    let pattern = Pattern::from_cells(world.rule.kind(), soup.chain(glider).chain(pile)).unwrap();
    Board::new(world, &pattern).unwrap()
}

/// Some blocks about `cell`. On a torus they go round its seams.
fn blocks_near(cell: Point, level: u32, topology: Topology, rng: &mut fastrand::Rng) -> Blocks {
    let board = block_numbers(topology.rect(), level);
    let first = Point::from_fn(|axis| (cell[axis] >> level) - rng.i64(1..5));
    let wanted = Rect::at(first, Size::new(rng.u32(45..50), rng.u32(30..34)));
    if can_tile(topology) {
        let first = Point::from_fn(|axis| first[axis].rem_euclid(board.side(axis) as i64));
        let [width, height] = Axis::BOTH.map(|axis| wanted.side(axis).min(board.side(axis)) as u32);
        return Blocks { level, first, size: Size::new(width, height) };
    }
    let numbers = wanted.intersection(board).unwrap();
    Blocks { level, first: numbers.corner(), size: numbers.size().unwrap() }
}

const ODD_TORUS: Topology = Topology::Bounded { size: Size::new(421, 333), edges: Edges::Wrap };

#[test]
fn every_family_is_shaded_as_stated_while_it_runs_and_the_view_moves() {
    // The shaders that this takes are translated for the other back ends too.
    let sources = translation::record(shade_every_family);
    assert!(sources.values().filter(|label| *label == "tones").count() >= 6);
    for (source, label) in sources.iter().filter(|(_, label)| !label.contains("step")) {
        translation::assert_translates(label, source, false);
    }
}

fn shade_every_family() {
    let (mut rng, mut shading, screen) = (fastrand::Rng::with_seed(1), Shading::new(&gpu()), gpu());
    for (rule, topology, colouring, trails) in [
        ("B3/S23", ODD_TORUS, Colouring::Age, true),
        ("B3/S23", Topology::Plane, Colouring::Heat, true),
        ("B2/S345/C5", ODD_TORUS, Colouring::State, false),
        ("B2/S345/C5", Topology::Plane, Colouring::Age, true),
        ("B3/S23|B36/S234", ODD_TORUS, Colouring::Phase, true),
        ("WireWorld", Topology::Plane, Colouring::Age, true),
        ("LifeSuper", ODD_TORUS, Colouring::Plain, false),
        ("Sandpile", Topology::Plane, Colouring::Age, true),
        ("Sandpile", ODD_TORUS, Colouring::Age, true),
        ("Entropy/C6/D3", ODD_TORUS, Colouring::Age, true),
        ("Entropy", Topology::Plane, Colouring::Age, true),
    ] {
        let hash = (rule == "WireWorld")
            .then(|| Backend::hash(crate::engine::hash::Options { threads: 1, memory: None }));
        for backend in backends().into_iter().chain(hash) {
            let (board, name) = (board(rule, topology), backend.name());
            let corner = board.pattern.extent().unwrap().corner();
            let mut universe = Universe::new(backend, &board).unwrap();
            let (mut maker, mut statement) = (PictureMaker::default(), Statement::default());
            for (level, generations) in [
                (0, 0),
                (0, 1),
                (0, 1),
                (0, 0),
                (0, 9),
                (1, 1),
                (1, 2),
                (2, 0),
                (2, 6),
                (2, 6),
                (3, 1),
                (3, 1),
                (3, 5),
                (3, 1),
                (6, 1),
            ] {
                universe.step(generations, &Progress::default()).unwrap();
                let look = Look {
                    blocks: blocks_near(corner, level, topology, &mut rng),
                    colouring,
                    trails,
                    ramp: (level == 6).then_some([2, 9]),
                };
                let picture = maker.take(&Subject::of(&universe, Some(&screen)), look).unwrap();
                assert_eq!(matches!(picture.values, Values::OnDevice { .. }), name == "gpu");
                let found = shaded(&mut shading, &picture);
                let (cells, generation) =
                    (universe.board().unwrap().pattern, universe.header().clock());
                let stated = statement.samples(&cells, universe.world(), generation, look, &found);
                let wrong = (0..found.len()).find(|&index| found[index] != stated[index]);
                let wrong = wrong.map(|index| (index, found[index], stated[index]));
                assert_eq!(wrong, None, "{rule} on {name}, {topology}, {look:?} at {generation}");
            }
        }
    }
}

#[test]
fn marks_are_where_two_boards_differ() {
    let (mut rng, screen) = (fastrand::Rng::with_seed(2), gpu());
    let [on_gpu, on_cpu] = backends();
    for (rule, topology) in [
        ("B2/S345/C5", ODD_TORUS),
        ("B3/S23", Topology::Plane),
        ("Sandpile", ODD_TORUS),
        ("Entropy", ODD_TORUS),
    ] {
        for second in [&on_gpu, &on_cpu] {
            let board = board(rule, topology);
            let corner = board.pattern.extent().unwrap().corner();
            let [ours, mut theirs] =
                [&on_gpu, second].map(|backend| Universe::new(backend.clone(), &board).unwrap());
            let flipped = [(0, 0), (33, 20), (34, 20), (200, 150)]
                .map(|(dx, dy)| corner + Offset::new(dx, dy));
            for place in flipped {
                let mut cell = theirs.read(Rect::cell(place)).unwrap();
                cell.set(0, 0, cell.get(0, 0) ^ 1);
                theirs.write(place, &cell).unwrap();
            }
            let sides = [&ours, &theirs].map(|side| Subject::of(side, Some(&screen)));
            for level in [0, 2, 5, 7] {
                let look = look(blocks_near(corner, level, topology, &mut rng));
                let picture = PictureMaker::default().take(&sides[0], look).unwrap();
                let picture =
                    Picture { marks: Some(marks(sides.each_ref(), look).unwrap()), ..picture };
                let differs = |number| {
                    flipped.iter().any(|&cell| block_at(number, level, ours.world()).contains(cell))
                };
                let found = samples(&picture).into_iter().map(|sample| sample[2] == 255);
                assert!(
                    found.eq(numbers(look.blocks).map(differs)),
                    "{rule}, {}, level {level}",
                    second.name()
                );
            }
        }
    }
}

#[test]
fn a_groups_colour_outlasts_renumbering_and_growth_and_goes_to_the_larger_part() {
    let world = World::plane("Entropy".parse().unwrap());
    let (mut shading, mut makers) =
        (Shading::new(&gpu()), [Series::Board, Series::Rival].map(PictureMaker::new));
    let mut colours = |side: usize, groups: [u32; 8]| -> [[u8; 2]; 8] {
        let row = |_, states: &mut [u64]| {
            states.copy_from_slice(&groups.map(|group| Cell { group, ..Cell::default() }.into()))
        };
        let cells = Cells::from_rows(Size::new(8, 1), world.rule.kind().planes(), row).unwrap();
        let cells = Pattern::dense(world.rule.kind(), Point::new(-3, 0), cells).unwrap();
        let look = look(Blocks { level: 0, first: Point::new(-3, 0), size: Size::new(8, 1) });
        let found =
            shaded(&mut shading, &makers[side].take(&subject(&world, &cells, 0), look).unwrap());
        std::array::from_fn(|x| [found[x][0], found[x][3]])
    };
    let [.., old] = colours(0, [0, 0, 0, 0, 0, 1, 1, 1]);
    let [young, _, lone, grown, ..] = colours(0, [1, 1, 0, 2, 2, 2, 2, 2]);
    assert!(grown == old && young != old && lone == [0, 0]);
    assert_eq!(colours(1, [1, 1, 1, 2, 2, 2, 2, 2])[2..4], [young, old]);
    assert_eq!(colours(0, [1; 8]), [old; 8]);
    let [small, other, _, large, ..] = colours(0, [1, 1, 0, 2, 2, 2, 2, 2]);
    assert!(large == old && small != old && other == small);
}

/// It has a device to itself, whose counts no other test moves.
#[test]
fn a_steady_frame_makes_nothing_and_reads_back_next_to_nothing() {
    let gpu = Gpu::open(&gpu().adapter).unwrap();
    let mut screen = OffScreen::new(&gpu, Size::new(SIDE, SIDE));
    for (rule, scale) in [("B3/S23", 1.0), ("B3/S23", 0.1), ("Sandpile", 1.0), ("Entropy", 0.5)] {
        let backend = Backend::gpu(gpu.clone(), Default::default());
        let mut universe = Universe::new(backend, &board(rule, ODD_TORUS)).unwrap();
        let mut maker = PictureMaker::default();
        let mut frame = |pan: i32| {
            universe.advance(1, Duration::from_secs(9)).unwrap();
            let before = [gpu.resources_made(), gpu.bytes_read()];
            let camera = Camera {
                centre: Place::corner_of(Point::new(90, 90)).moved([pan.into(); 2]),
                scale,
            };
            let look = look(camera.blocks(universe.world(), VIEW, 1.0, false, 0, 2048));
            let picture = maker.take(&Subject::of(&universe, Some(&gpu)), look).unwrap();
            screen
                .draw(&[Layer::plain(Arc::new(picture), camera, [0.0, 0.0, 64.0, 64.0])])
                .unwrap();
            [gpu.resources_made() - before[0], gpu.bytes_read() - before[1]]
        };
        let costs: Vec<[u64; 2]> = (0..12).map(&mut frame).collect();
        assert!(
            costs[4..].iter().all(|&[made, read]| made == 0 && read <= 32),
            "{rule}: {costs:?}"
        );
    }
}
