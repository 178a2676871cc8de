//! `agar bench --suite`: the table in `docs/performance.md`, under a description of the machine.

use std::env::consts;

use serde_json::json;

use super::timing::{Bench, Timing};
use super::{adapters, terminal};
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::error::Result;
use crate::gpu;
use crate::rule::Rule;
use crate::scene::request::{Origin, Request};
use crate::space::Edges::{self, Dead, Dish, Wrap};
use crate::space::{Arena, Board, Size, Soup};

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
    ("Sandpile", "Sandpile", Wrap, 2048),
    ("Entropy", "Entropy", Wrap, 1024),
];

/// Times a run that lasts at least a third of a second.
fn long_enough(bench: &Bench, board: &Board) -> Result<Timing> {
    const SECONDS: f64 = 1.0 / 3.0;
    let area = board.frame().area() as u64;
    let first_try = match board.header.world.rule {
        _ if bench.backend.name == "reference" => 1,
        Rule::Life(_) => ((1 << 34) / area).clamp(32, 1 << 14),
        Rule::Sandpile(_) | Rule::Entropy(_) => 32,
    };
    let mut timing = bench.time(board, first_try)?;
    while timing.seconds < SECONDS {
        let longer = (SECONDS / timing.seconds).ceil() as u64;
        timing = bench.time(board, timing.generations * longer.next_power_of_two().min(64))?;
    }
    Ok(timing)
}

/// Each board's best of three. The boards take turns, so that a slow spell of the machine does
/// not fall on one of them alone.
pub fn best(bench: &Bench, boards: &[Board]) -> Result<Vec<Timing>> {
    let mut timings: Vec<Timing> =
        boards.iter().map(|board| long_enough(bench, board)).collect::<Result<_>>()?;
    for _ in 0..2 {
        for (board, best) in boards.iter().zip(&mut timings) {
            let again = bench.time(board, best.generations)?;
            if again.seconds < best.seconds {
                *best = again;
            }
        }
    }
    Ok(timings)
}

const GUN_SIDE: u32 = 32_768;

/// A glider gun on a huge board, which is nearly all asleep.
fn gun() -> Result<(Board, u64)> {
    let origin = Origin::Pattern("gosper-glider-gun".into());
    let request = Request { size: Some(Size::new(GUN_SIDE, GUN_SIDE)), ..Request::new(origin) };
    Ok((request.board()?.0, 10_000))
}

/// What a reader of the report needs to know of the machine: a label, a JSON key and a value.
fn facts(bench: &Bench) -> Result<Vec<(&'static str, &'static str, String)>> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut facts = vec![
        ("Version", "version", env!("CARGO_PKG_VERSION").into()),
        ("System", "system", format!("{} on {}, {cores} cores", consts::OS, consts::ARCH)),
        ("Engine", "engine", bench.backend.name.into()),
        ("Adapter", "adapter", bench.backend.adapter.clone()),
    ];
    if let Some(adapter) = bench.adapter() {
        let info = adapter.get_info();
        let shape = |side: u32| -> Result<String> {
            let arena = Arena { size: Size::new(side, side), rule: Rule::life(), edges: Wrap };
            Ok(format!("{} at {side}²", bench.shape(&arena)?.unwrap_or_default()))
        };
        facts.extend([
            ("Kind", "kind", gpu::kind_name(info.device_type).into()),
            ("Driver", "driver", adapters::driver(&info)),
            ("Back end", "backend", info.backend.to_string()),
            ("Limits", "limits", adapters::limits(adapter)),
            ("Subgroups", "subgroups", adapters::subgroups(adapter)),
            ("Tuned shapes", "shapes", format!("{}; {}", shape(4096)?, shape(32_768)?)),
        ]);
    }
    Ok(facts)
}

pub fn main(kind: EngineKind, setup: &EngineOptions, as_json: bool) -> Result<()> {
    // A fast engine would settle these soups within the time, so they are always timed dense.
    let dense = Bench::open(kind, &EngineOptions { sleep: false, ..setup.clone() })?;
    let facts = facts(&dense)?;
    terminal::message(format_args!(
        "timing {} cases three times each; that takes a minute or two",
        CASES.len()
    ));
    let board = |&(_, rule, edges, side): &(&str, &str, Edges, u32)| {
        let arena = Arena { size: Size::new(side, side), rule: rule.parse()?, edges };
        Ok(Board::soup(arena, Soup { density: 0.5, seed: 1 }))
    };
    let mut cases = CASES.to_vec();
    let mut timings = best(&dense, &cases.iter().map(board).collect::<Result<Vec<Board>>>()?)?;
    let sleeping = Bench::open(kind, setup)?;
    if sleeping.sleeps {
        let (board, generations) = gun()?;
        cases.push(("Glider gun", "B3/S23", Dead, GUN_SIDE));
        timings.push(sleeping.time(&board, generations)?);
    }
    if as_json {
        let mut object = json!({ "results": timings });
        for (_, key, value) in facts {
            object[key] = value.into();
        }
        return terminal::result(object);
    }
    let mut lines: Vec<String> =
        facts.iter().map(|(label, _, value)| format!("- {label}: {value}")).collect();
    lines.extend([
        "\n| Case | Rule | Edges | Side | Figure | G cell updates/s | Of Life |".into(),
        "| --- | --- | --- | ---: | --- | ---: | ---: |".into(),
    ]);
    for ((name, rule, edges, side), timing) in cases.iter().zip(&timings) {
        let (rule, rate) = (rule.replace('|', "\\|"), timing.cell_updates_per_second);
        let (figure, of_life) = (timing.figure, rate / timings[0].cell_updates_per_second);
        let decimals: usize = if rate < 1e9 { 3 } else { 1 };
        lines.push(format!(
            "| {name} | `{rule}` | {edges} | {side} | {figure} | {:.decimals$} | {of_life:.2} |",
            rate / 1e9
        ));
    }
    terminal::result(lines.join("\n"))
}
