//! `agar bench --suite`: the table in `docs/performance.md`.

use serde_json::json;

use super::bench::{Timing, time};
use super::terminal;
use crate::board::Edges::{self, Dead, Dish, Wrap};
use crate::board::{Size, Soup, World};
use crate::engine::Backend;
use crate::error::Result;
use crate::session::scene::Scene;

/// The others are measured against the first.
#[rustfmt::skip]
const CASES: &[(&str, &str, Edges, u32)] = &[
    ("Life", "B3/S23", Wrap, 8192),
    ("Dead edges", "B3/S23", Dead, 8192),
    ("Odd width", "B3/S23", Wrap, 8191),
    ("Dish", "B3/S23", Dish, 8192),
    ("Hex", "B2/S34H", Wrap, 8192),
    ("Von Neumann", "B13/S012V", Wrap, 8192),
    ("Irregular B/S", "B0247/S1368", Wrap, 8192),
    ("Alternating", "B24/S|B35/S", Wrap, 8192),
    ("Schedule in a dish", "B2/S345H*7|B2/S34H*4", Dish, 8192),
    ("Long schedule", "B2/S345H*40|B2/S34H*20", Wrap, 8192),
    ("3 states", "B2/S/C3", Wrap, 8192),
    ("4 states", "B2/S345/C4", Wrap, 8192),
    ("256 states", "B2/S345/C256", Wrap, 8192),
    ("Isotropic", "B3/S2-i34q", Wrap, 8192),
    ("Isotropic, hex", "B2o/S2m34H", Wrap, 8192),
    ("Isotropic, intricate", "B2-ak3ceq4aijt5ck6i/S1c2ae3-nqy4ckrwz5aij6n7e", Wrap, 8192),
    ("Small board", "B3/S23", Wrap, 1024),
    ("Medium board", "B3/S23", Wrap, 4096),
    ("Large board", "B3/S23", Wrap, 32768),
];

/// Times a run that lasts at least a third of a second.
fn long_enough(backend: &Backend, scene: &Scene) -> Result<Timing> {
    const SECONDS: f64 = 1.0 / 3.0;
    let area = scene.header.world.size.area();
    let first_try =
        if backend.name == "reference" { 1 } else { ((1 << 34) / area).clamp(32, 1 << 14) };
    let mut timing = time(backend, scene, first_try)?;
    while timing.seconds < SECONDS {
        let longer = (SECONDS / timing.seconds).ceil() as u64;
        timing = time(backend, scene, timing.generations * longer.next_power_of_two().min(64))?;
    }
    Ok(timing)
}

/// Each scene's best of three. The scenes take turns, so that a slow spell of the machine does
/// not fall on one of them alone.
pub fn best(backend: &Backend, scenes: &[Scene]) -> Result<Vec<Timing>> {
    let mut timings: Vec<Timing> =
        scenes.iter().map(|scene| long_enough(backend, scene)).collect::<Result<_>>()?;
    for _ in 0..2 {
        for (scene, best) in scenes.iter().zip(&mut timings) {
            let again = time(backend, scene, best.generations)?;
            if again.seconds < best.seconds {
                *best = again;
            }
        }
    }
    Ok(timings)
}

pub fn main(backend: &Backend, as_json: bool) -> Result<()> {
    terminal::message(format_args!(
        "timing {} cases three times each; that takes a minute or two",
        CASES.len()
    ));
    let scene = |&(_, rule, edges, side): &(&str, &str, Edges, u32)| {
        let world = World { size: Size::new(side, side), rule: rule.parse()?, edges };
        Ok(Scene::soup(world, Soup { density: 0.5, seed: 1 }))
    };
    let timings = best(backend, &CASES.iter().map(scene).collect::<Result<Vec<Scene>>>()?)?;
    if as_json {
        return terminal::result(
            json!({ "engine": backend.name, "adapter": backend.adapter, "results": timings }),
        );
    }
    let mut lines = vec![
        format!(
            "agar {}, {} engine on {}\n",
            env!("CARGO_PKG_VERSION"),
            backend.name,
            backend.adapter
        ),
        "| Case | Rule | Edges | Side | G cell updates/s | Of Life |".into(),
        "| --- | --- | --- | ---: | ---: | ---: |".into(),
    ];
    for ((name, rule, edges, side), timing) in CASES.iter().zip(&timings) {
        let (rule, rate) = (rule.replace('|', "\\|"), timing.cell_updates_per_second);
        let of_life = rate / timings[0].cell_updates_per_second;
        lines.push(format!(
            "| {name} | `{rule}` | {edges} | {side} | {:.1} | {of_life:.2} |",
            rate / 1e9
        ));
    }
    terminal::result(lines.join("\n"))
}
