use super::*;

fn read(text: &str) -> (PlainRule, Shape) {
    let board = crate::format::read(text.as_bytes(), "test", None).unwrap().board;
    let shape = Shape::of_pattern(&board.pattern).unwrap().unwrap();
    (PlainRule::of(&board.header.world.rule).unwrap(), shape)
}

#[test]
fn only_a_glider_that_nothing_can_catch_is_taken_off() {
    let removed = |rle: &str| {
        let mut plane = Plane::new(PlainRule::life());
        plane.load(read(rle).1.cells());
        plane.population();
        (escapes::remove(&mut plane), plane.population())
    };
    assert_eq!(removed("x=0,y=0\n2o$2o60$bo$2bo$3o!"), (1, 4));
    assert_eq!(removed("x=0,y=0\n60b2o$60b2o60$bo$2bo$3o!"), (0, 9));
    assert_eq!(removed("x=0,y=0\n2o$2o60$3o$o$bo!"), (0, 9));
}

#[test]
fn a_soups_lifespan_is_where_its_population_repeats() {
    let lifespan = |text: &str| {
        let ((rule, shape), limits) =
            (read(text), Limits { at_least: 0, generations: 9000, cells: 9000, work: 1 << 20 });
        let mut runner = Runner::new(rule);
        match runner.run(shape.cells(), limits, &Progress::default()).unwrap() {
            Ending::Settled(settled) => Some(runner.lifespan(shape.cells(), settled).unwrap()),
            _ => None,
        }
    };
    assert_eq!(lifespan("x=3,y=3\nb2o$2o$bo!"), Some(1103));
    assert_eq!(lifespan("x=8,y=3\n6bo$2o$bo3b3o!"), Some(130));
    assert_eq!(lifespan("xp15_4r4z4r4"), Some(0));
    assert_eq!(lifespan("x=1,y=1,rule=B1/S012345678\no!"), None);
    // The glider takes about 2,000 generations to reach the block.
    assert!(lifespan("x=0,y=0\nbo$2bo$3o500$502b2o$502b2o!").unwrap() > 1990);
}

#[test]
fn the_work_on_a_soup_does_not_depend_on_what_came_before() {
    let limits = Limits { at_least: 0, generations: 200_000, cells: 50_000, work: 1 << 15 };
    let (rule, replicator) = read("x=5,y=5,rule=B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!");
    let mut runner = Runner::new(rule);
    let mut run = || {
        let ending = runner.run(replicator.cells(), limits, &Progress::default()).unwrap();
        assert!(matches!(ending, Ending::Restless) && runner.work() < 2 * limits.work);
        (runner.generation(), runner.work())
    };
    assert_eq!(run(), run());
}
