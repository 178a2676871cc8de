//! Facts that hold on every engine.

pub mod conformance;
mod entropy;
mod sandpile;

use std::time::Duration;

use conformance::drawn;

use super::*;
use crate::rule::catalogue;
use crate::space::{Edges, Size};

fn backends() -> [Backend; 3] {
    [Backend::cpu(Default::default()), conformance::gpu(true), Backend::reference()]
}

fn engine(backend: &Backend, side: u32, rule: &str, edges: Edges) -> Box<dyn Engine> {
    backend
        .engine(Arena { size: Size::new(side, side), rule: rule.parse().unwrap(), edges })
        .unwrap()
}

/// The live cells, and where their bounding box is.
fn shape(engine: &dyn Engine) -> (Cells, [i64; 2]) {
    let found = engine.bounding_box_in(engine.arena().size.region()).unwrap().unwrap();
    (engine.read(found).unwrap(), [found.x.into(), found.y.into()])
}

#[test]
fn known_hex_patterns_have_their_periods() {
    for (rule, rows, period, moves_by) in [
        ("B2/S34H", "oo", 2, [0, 0]),
        ("B2/S34H", "oo o.o .oo", 3, [0, 0]),
        ("B2/S34H", "o o.o ..oo .....o", 48, [0, 0]),
        ("B245/S3H", "o.o ....o ..o .o..o.o ...o .....o", 10, [0, -2]),
        ("B2/S2H", "o..oo ...oo ..o . ....o", 3, [1, -1]),
        ("B2o/S2m34H", "..o o .o ..o ...oo", 4, [0, 2]),
        ("B2o3m56/S2om4oH", "oo o o o ...o", 4, [-2, -2]),
    ] {
        for backend in backends() {
            let mut engine = engine(&backend, 48, rule, Edges::Dead);
            engine.write(20, 20, &drawn(rows)).unwrap();
            let (first, start) = shape(engine.as_ref());
            let repeat = (1..=period).find_map(|generation| {
                engine.advance(1, Duration::MAX).unwrap();
                let (now, at) = shape(engine.as_ref());
                (now == first).then_some((generation, [at[0] - start[0], at[1] - start[1]]))
            });
            assert_eq!(repeat, Some((period, moves_by)), "{rule} {rows} on {}", backend.name());
        }
    }
}

#[test]
fn b0_means_what_it_says() {
    for backend in backends() {
        let mut engine = engine(&backend, 8, "B03/S23", Edges::Wrap);
        let mut cell = Cells::new(Size::new(1, 1), 1).unwrap();
        cell.set(0, 0, 1);
        engine.write(3, 3, &cell).unwrap();
        engine.advance(1, Duration::MAX).unwrap();
        assert_eq!(engine.population().unwrap(), 55);
    }
}

#[test]
fn each_named_rule_comes_alive_at_its_density() {
    for named in catalogue::RULES {
        let mut engine = engine(&Backend::reference(), 192, named.spelling, Edges::Wrap);
        engine.fill_with_soup(Soup::new(named.density, 2)).unwrap();
        engine.advance(60, Duration::MAX).unwrap();
        assert!(engine.population().unwrap() > 200, "{}", named.name);
    }
}

/// Runs too long for a byte, and counts too large for 16 bits, on a board that they go round.
#[test]
fn wide_neighbourhoods_are_counted_exactly() {
    for (rule, edges) in [
        ("R70,C2,S9000-9900,B9950-12000", Edges::Wrap),
        ("R130,C3,S33000-34100,B34000-36000", Edges::Wrap),
        ("R66,C2,S400-900,B300-500,NC", Edges::Dead),
        ("R16,C2,S20000-41000,B41000-60000,NG", Edges::Wrap),
    ] {
        let arena = Arena { size: Size::new(70, 16), rule: rule.parse().unwrap(), edges };
        let mut rivals = conformance::Rivals::on(&backends()[..2], &arena, 1);
        rivals.each(|engine| engine.fill_with_soup(Soup::new(0.5, 3)).unwrap());
        rivals.step(1);
        rivals.agree_on_cells();
        assert!((20..1100).contains(&rivals.reference.population().unwrap()), "{rule}");
    }
}
