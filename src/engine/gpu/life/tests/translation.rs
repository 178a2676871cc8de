//! The generated kernels, for the back ends that the tests cannot run on.

use super::*;
use crate::engine::gpu::life::kernels::stages;
use crate::engine::gpu::life::source::{Rim, source};
use crate::gpu::translation::assert_translates;
use crate::rule::Schedule;
use crate::rule::circuit::Effort;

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
const RIMS: [Rim; 4] = [Rim::Dead, Rim::Dish, Rim::Wrap, Rim::Seam];

/// Of every kind of adapter, whether or not this one can run them.
fn shapes() -> Vec<Shape> {
    let kinds = [DeviceType::Cpu, DeviceType::DiscreteGpu, DeviceType::IntegratedGpu];
    let mut shapes = kinds.map(Shape::candidates).concat();
    shapes.push(Shape::untuned(DeviceType::Cpu, Size::new(9, 9)));
    shapes
}

fn assert_pass_translates(rule: &str, rim: Rim, shape: Shape, most_stages: u32) {
    let parsed: Rule = rule.parse().unwrap();
    let (schedule, shape) = (Schedule::of(&parsed), shape.for_planes(parsed.planes()));
    let depth = Kernels::new(schedule, shape).depth.min(most_stages);
    let pass: Vec<_> =
        (0..depth.into()).map(|generation| *schedule.transition_at(generation)).collect();
    let stages = stages(&pass, schedule.states(), Effort::Quick);
    let label = format!("{rule}, {rim:?}, {shape}, {depth} stages");
    assert_translates(&label, &source(&stages, rim, shape), !shape.has_halo_word());
}

#[test]
fn every_shape_translates_at_its_full_depth() {
    for (shape, rim) in shapes().into_iter().zip(RIMS.into_iter().cycle()) {
        assert_pass_translates(RULES[0], rim, shape, u32::MAX);
    }
}

/// More stages only repeat the same text, and words and halo are all else that it depends on.
#[test]
fn every_kind_of_rule_translates_with_every_rim_halo_and_width() {
    let mut seen = std::collections::HashSet::new();
    for shape in shapes().into_iter().filter(|shape| seen.insert((shape.halo, shape.words))) {
        for rule in RULES {
            for rim in RIMS {
                assert_pass_translates(rule, rim, Shape { unroll: 2, ..shape }, 2);
            }
        }
    }
}
