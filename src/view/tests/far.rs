//! What a user is to see from afar.

use super::*;
use crate::engine::Backend;
use crate::progress::Progress;
use crate::space::{Board, Rect, Soup, Source};
use crate::universe::Universe;

fn whole(side: u32, level: u32) -> Look {
    look(Blocks::covering(Rect::at(Point::ORIGIN, Size::new(side, side)), level).unwrap())
}

#[test]
fn densities_that_lie_close_get_tones_far_apart() {
    let world = life(false, torus(2048));
    let half = |density| Soup::new(density, 1).read(Size::new(2048, 1024).region()).unwrap();
    let mut cells = crate::space::Cells::new(Size::new(2048, 2048), 1).unwrap();
    cells.paste(Offset::ZERO, &half(0.60));
    cells.paste(Offset::new(0, 1024), &half(0.66));
    let cells = Pattern::dense(world.rule.kind(), Point::ORIGIN, cells).unwrap();
    let tones = samples(&picture(&world, &cells, whole(2048, 6)));
    let [thin, dense] = [&tones[..512], &tones[512..]]
        .map(|half| half.iter().map(|it| u32::from(it[0])).sum::<u32>() / 512);
    assert!(dense > thin + 120, "{thin}, {dense}");
}

#[test]
fn the_ramp_keeps_up_with_a_sudden_change_of_density() {
    let (world, size) = (life(false, torus(2048)), Size::new(2048, 2048));
    let (mut shading, mut maker) = (Shading::new(&gpu()), PictureMaker::default());
    for (generation, density) in [(0, 0.5), (1, 0.27), (8, 0.21), (9, 0.6)] {
        let cells = Soup::new(density, 1).read(size.region()).unwrap();
        let cells = Pattern::dense(world.rule.kind(), Point::ORIGIN, cells).unwrap();
        let picture = maker.take(&subject(&world, &cells, generation), whole(2048, 5)).unwrap();
        let tones = shaded(&mut shading, &picture);
        let mean = tones.iter().map(|it| usize::from(it[0])).sum::<usize>() / tones.len();
        assert!((80..180).contains(&mean), "{mean} at {generation}");
    }
}

#[test]
fn a_fire_glows_and_what_only_blinks_does_not() {
    let world = life(false, torus(512));
    let places = (0..32).flat_map(|y| (0..32).map(move |x| Point::new(16 * x + 15, 16 * y)));
    let burns = |at: &Point| at.x < 128 && at.y < 128;
    // Each blinker reaches over a border between blocks.
    let blinkers = places
        .filter(|at| !burns(at))
        .flat_map(|at| [-1, 0, 1].map(|dx| Point::new((at.x + dx) % 512, at.y)));
    let fire = [(65, 64), (66, 64), (64, 65), (65, 65), (65, 66)].map(|(x, y)| Point::new(x, y));
    let cells =
        Pattern::from_cells(world.rule.kind(), blinkers.chain(fire).map(|at| (at, 1))).unwrap();
    let mut universe =
        Universe::new(Backend::reference(), &Board::new(world, &cells).unwrap()).unwrap();
    let (mut shading, mut maker, mut last) =
        (Shading::new(&gpu()), PictureMaker::default(), Vec::new());
    for generations in [1, 2, 1, 3, 5, 1].repeat(4) {
        universe.step(generations, &Progress::default()).unwrap();
        last = shaded(
            &mut shading,
            &maker.take(&Subject::of(&universe, None), whole(512, 4)).unwrap(),
        );
    }
    let blocks = statement::numbers(whole(512, 4).blocks).zip(&last);
    assert!(last.iter().any(|sample| sample[1] > 150));
    assert!(blocks.filter(|(_, sample)| sample[1] > 0).all(|(at, _)| at.x < 8 && at.y < 8));
}

#[test]
fn one_electron_shows_among_wires() {
    let world = World::new("WireWorld".parse().unwrap(), torus(512));
    let wires = (0..512 * 256).map(|index| (Point::new(index % 512, index / 512 * 2), 3));
    let cells =
        Pattern::from_cells(world.rule.kind(), wires.chain([(Point::new(301, 77), 1)])).unwrap();
    for level in [1, 3, 5] {
        let look = whole(512, level);
        let found = samples(&picture(&world, &cells, look));
        assert_eq!(found[look.blocks.index_of(Point::new(301, 77))][..2], [1, 255]);
        assert_eq!(found.iter().filter(|sample| sample[0] != 3).count(), 1);
    }
}
