use std::num::NonZeroUsize;

use super::*;
use crate::analysis::plane::Shape;
use crate::scene::series::Symmetry;

fn haul(root: &str, rule: &str, soups: u64, threads: usize) -> Haul {
    let series = Series { root: root.into(), symmetry: Symmetry::default() };
    let threads = Threads::new(NonZeroUsize::new(threads));
    search(&series, &rule.parse().unwrap(), soups, &threads, &Progress::default()).unwrap()
}

/// Its lifespan, or why it is cut off.
fn fate(text: &str) -> Result<u64, CutOff> {
    let board = crate::format::read(text.as_bytes(), "test", None).unwrap().board;
    let shape = Shape::of_pattern(&board.pattern).unwrap().unwrap();
    let mut runner = Runner::new(PlainRule::of(&board.header.world.rule).unwrap());
    let settled = runner.run(shape.cells(), &Progress::default()).unwrap()?;
    Ok(runner.lifespan(shape.cells(), settled))
}

#[test]
fn the_first_soup_of_a_root_leaves_what_apgsearch_says() {
    let found = haul("one", "B3/S23", 1, 1).objects;
    let counts: Vec<_> = found.iter().map(|(object, seen)| (object.title(), seen.count)).collect();
    assert_eq!(counts, [("block", 4), ("blinker", 1), ("loaf", 1)]);
}

#[test]
fn only_a_glider_that_nothing_can_catch_is_taken_off() {
    let removed = |rle: &str| {
        let board = crate::format::read(rle.as_bytes(), "test", None).unwrap().board;
        let mut plane = crate::analysis::plane::Plane::new(PlainRule::life());
        plane.load(Shape::of_pattern(&board.pattern).unwrap().unwrap().cells());
        plane.population();
        (escapes::remove(&mut plane), plane.population())
    };
    assert_eq!(removed("x=0,y=0\n2o$2o60$bo$2bo$3o!"), (1, 4));
    assert_eq!(removed("x=0,y=0\n60b2o$60b2o60$bo$2bo$3o!"), (0, 9));
    assert_eq!(removed("x=0,y=0\n2o$2o60$3o$o$bo!"), (0, 9));
}

#[test]
fn threads_make_no_difference() {
    let alone = haul("threads", "B3/S23", 60, 1);
    assert_eq!((alone.soups, alone.longest_lived.len()), (60, SAMPLES));
    assert_eq!(alone, haul("threads", "B3/S23", 60, 3));
}

#[test]
fn famous_patterns_meet_their_known_fates() {
    assert_eq!(fate("x=3,y=3\nb2o$2o$bo!"), Ok(1103));
    assert_eq!(fate("x=8,y=3\n6bo$2o$bo3b3o!"), Ok(130));
    assert_eq!(fate("xp15_4r4z4r4"), Ok(0));
    assert_eq!(
        fate(include_str!("../../../assets/patterns/gosper-glider-gun.rle")),
        Err(CutOff::Grows)
    );
    assert_eq!(fate("x=1,y=1,rule=B1/S012345678\no!"), Err(CutOff::Explodes));
    // The glider takes about 2,000 generations to reach the block.
    let lifespan = fate("x=0,y=0\nbo$2bo$3o500$502b2o$502b2o!").unwrap();
    assert!(lifespan > 1990, "{lifespan}");
}
