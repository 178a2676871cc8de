//! The generated kernels, for the back ends that the tests cannot run on.

use super::*;
use crate::engine::gpu::driver::programs::Programs;
use crate::gpu::translation::assert_translates;

/// Each lattice and neighbourhood, B0, few states and many, isotropic rules, and a schedule.
const RULES: [&str; 9] = [
    "B3/S23",
    "B2/S34H",
    "B13/S012V",
    "B0247/S1368",
    "B2/S345/C4",
    "B2/S345/C256",
    "B3/S2-i34q",
    "B2o/S2m34H",
    "B24/S|B35/S",
];
/// Edges and a width, for each kind of rim.
const RIMS: [(Edges, u32); 4] =
    [(Edges::Dead, 256), (Edges::Dish, 256), (Edges::Wrap, 256), (Edges::Wrap, 99)];

/// Of every kind of adapter, whether or not this one can run them.
fn shapes() -> Vec<Shape> {
    let kinds = [DeviceType::Cpu, DeviceType::DiscreteGpu, DeviceType::IntegratedGpu];
    let mut shapes = kinds.map(Shape::candidates).concat();
    shapes.push(Shape::untuned(DeviceType::Cpu, Size::new(9, 9)));
    shapes
}

fn assert_pass_translates(
    rule: Rule,
    (edges, width): (Edges, u32),
    shape: Shape,
    most_stages: u32,
) {
    let programs = Programs::new(&rule, shape);
    let (shape, depth) = (programs.shape, programs.shape.depth.min(most_stages));
    let label = format!("{rule}, {edges} and {width} wide, {shape}, {depth} stages");
    let pass: Vec<usize> =
        (0..depth.into()).map(|generation| programs.turns.at(generation).0).collect();
    let recipe = programs.recipe(&Arena { size: Size::new(width, 9), rule, edges }, &pass);
    for source in recipe.sources("any GPU").unwrap().0 {
        assert_translates(&label, &source, !shape.has_halo_word());
    }
}

#[test]
fn every_shape_translates_at_its_full_depth() {
    for (shape, rim) in shapes().into_iter().zip(RIMS.into_iter().cycle()) {
        assert_pass_translates(Rule::life(), rim, shape, u32::MAX);
    }
}

/// More stages only repeat the same text, and words and halo are all else that it depends on.
#[test]
fn every_kind_of_rule_translates_with_every_rim_halo_and_width() {
    let mut seen = std::collections::HashSet::new();
    for shape in shapes().into_iter().filter(|shape| seen.insert((shape.halo, shape.words))) {
        for rule in RULES {
            for rim in RIMS {
                assert_pass_translates(rule.parse().unwrap(), rim, Shape { unroll: 2, ..shape }, 2);
            }
        }
    }
}

#[test]
fn every_kind_of_kernel_translates() {
    let rules = [
        "WireWorld",
        "LifeHistory",
        "R5,C2,S33-57,B34-45",
        "B4/S34L",
        "R20,C3,S9-90,B30,NB",
        "Sandpile",
        "SandpileH",
    ];
    let rules = rules
        .map(|rule| rule.parse().unwrap())
        .into_iter()
        .chain([crate::rule::table::tests::busy()]);
    for (rule, rim) in rules.zip(RIMS.into_iter().cycle()) {
        assert_pass_translates(
            rule,
            rim,
            Shape::untuned(DeviceType::DiscreteGpu, Size::new(9, 9)),
            2,
        );
    }
}
