//! What is particular to the engine. `engine/tests/conformance/plane.rs` has the rest.

use proptest::prelude::*;

use super::*;
use crate::engine::Backend;
use crate::rule::strategy;
use crate::space::strategy::random_cells;
use crate::space::{Arena, BigPoint, CellMap, Edges, Pattern, Point, Rect, Size};

const ROOMY: Options = Options { threads: 1, memory: Some(1 << 30) };

fn step(engine: &mut HashLife, generations: impl Into<Big>, slice: Duration) -> Result<Tree> {
    let (mut generation, end) = (Big::ZERO, generations.into());
    while generation < end {
        engine.advance(&mut generation, &end, slice)?;
    }
    engine.tree().cloned()
}

fn built_in(name: &str) -> Tree {
    Tree::of(&crate::library::find(name).unwrap().board().unwrap().pattern).unwrap()
}

fn life(options: Options, tree: Tree) -> HashLife {
    HashLife::new(options, &Rule::life(), tree).unwrap()
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn leaves_are_stepped_alike_on_every_vector_path(
        rule in prop_oneof![Just(Rule::life()), strategy::plain().prop_filter("no B0", |rule| !rule.fills_empty_space())],
        seed: u64,
    ) {
        let soup = Arena { size: Size::new(40, 40), rule: rule.clone(), edges: Edges::Dead };
        let (cells, walls) = (random_cells(&soup, seed), Arena { size: Size::new(104, 104), ..soup });
        let mut judge = Backend::reference().engine(walls.clone()).unwrap();
        judge.write(32, 32, &cells).unwrap();
        judge.advance(32, Duration::MAX).unwrap();
        let expected = judge.read(walls.size.region()).unwrap();
        let tree = Tree::of(&Pattern::dense(rule.kind(), Point::new(32, 32), cells).unwrap()).unwrap();
        for path in Path::available() {
            let mut engine = HashLife::on_path(ROOMY, &rule, tree.clone(), path).unwrap();
            let found = step(&mut engine, 32, Duration::MAX).unwrap();
            prop_assert_eq!(&found.read(Rect::from(walls.size.region())).unwrap(), &expected);
        }
    }
}

#[test]
fn neither_threads_nor_memory_nor_slices_change_the_result() {
    let expected = step(&mut life(ROOMY, built_in("acorn")), 5206, Duration::MAX).unwrap();
    assert_eq!(expected.population(), 633);
    for (threads, memory, slice) in
        [(4, 1 << 30, Duration::MAX), (1, 64 << 10, Duration::MAX), (3, 200 << 10, Duration::ZERO)]
    {
        let mut engine = life(Options { threads, memory: Some(memory) }, built_in("acorn"));
        let found = step(&mut engine, 5206, slice).unwrap();
        assert!(found.differences(&expected).unwrap().root().is_empty(), "{threads}, {memory}");
        assert!(engine.store.unwrap().bytes() <= memory);
    }
}

#[test]
fn a_gun_makes_a_glider_every_thirty_of_any_number_of_generations() {
    let gliders: Big = "1e100".parse().unwrap();
    let mut engine = life(Options { threads: 2, ..ROOMY }, built_in("gosper-glider-gun"));
    let tree = step(&mut engine, &gliders * 30, Duration::MAX).unwrap();
    assert_eq!(tree.population(), gliders * 5 + 36);
}

#[test]
fn a_glider_goes_exactly_a_quarter_of_any_way() {
    let (start, way) = (built_in("glider"), "3^200".parse::<Big>().unwrap());
    let end = step(&mut life(ROOMY, start.clone()), &way * 4, Duration::MAX).unwrap();
    let way = BigPoint::from_fn(|_| num_bigint::BigUint::from(way.clone()).into());
    assert!(start.shifted(&way).unwrap().differences(&end).unwrap().root().is_empty());
}

#[test]
fn a_pattern_that_outgrows_the_budget_stops_whole() {
    let rule: Rule = "B2/S".parse().unwrap();
    let start = built_in("acorn");
    let mut engine =
        HashLife::new(Options { threads: 1, memory: Some(64 << 10) }, &rule, start.clone())
            .unwrap();
    let mut generation = Big::ZERO;
    let error = engine.advance(&mut generation, &100_000.into(), Duration::MAX).unwrap_err();
    assert!(matches!(error, Error::Budget { .. }) && generation > 50, "{error} at {generation}");
    let expected =
        step(&mut HashLife::new(ROOMY, &rule, start).unwrap(), generation, Duration::MAX);
    assert!(engine.tree().unwrap().differences(&expected.unwrap()).unwrap().root().is_empty());
}

#[test]
fn what_it_cannot_step_is_named() {
    for (rule, name) in [
        ("Sandpile", "Sandpile"),
        ("Entropy", "Entropy"),
        ("B03/S23", "B0"),
        ("AsyncLife", "chance"),
        ("Critters", "parit"),
        ("B3/S23|B2/S", "schedule"),
    ] {
        let error = check(&World::plane(rule.parse().unwrap())).unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
    let torus = Arena { size: Size::new(9, 9), rule: Rule::life(), edges: Edges::Wrap };
    assert!(check(&torus.into()).unwrap_err().to_string().contains("--edges plane"));
}
