//! `agar bench --suite`: the table in `docs/performance.md`, under a description of the machine.

use std::env::consts;

use serde_json::json;

use super::timing::{Bench, Timing};
use super::{adapters, suite_tables, terminal};
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::error::Result;
use crate::gpu;
use crate::rule::{Program, Rule, StateSet};
use crate::scene::request::{Origin, Request};
use crate::space::Edges::{self, Dead, Dish, Wrap};
use crate::space::{Arena, Board, Size, Soup};

/// A name, a rule, edges and a side.
pub type Case = (&'static str, &'static str, Edges, u32);

/// In a case, this name stands for Life in WGSL, as the window's New rule writes it.
const WRITTEN_LIFE: &str = "Untitled";

/// Each is measured against the last case above it whose name starts with "Life".
#[rustfmt::skip]
pub const CASES: &[Case] = &[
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
    ("Life, for the rules below", "B3/S23", Wrap, 2048),
    ("Counting table", "WireWorld", Wrap, 2048),
    ("Forest fire", "Fire", Wrap, 2048),
    ("Cyclic automaton", "Cyclic14", Wrap, 2048),
    ("Lattice gas", "HPP", Wrap, 2048),
    ("History", "LifeHistory", Wrap, 2048),
    ("Super", "LifeSuper", Wrap, 2048),
    ("Bosco's rule", "R5,C2,S33-57,B34-45", Wrap, 2048),
    ("WGSL, Life", WRITTEN_LIFE, Wrap, 2048),
    ("WGSL, two species", "Immigration", Wrap, 2048),
    ("WGSL, four species", "QuadLife", Wrap, 2048),
    ("WGSL, cyclic", "Cyclic", Wrap, 2048),
    ("WGSL, Ising model", "IsingModel", Wrap, 2048),
    ("WGSL, forest fire", "ForestFireModel", Wrap, 4096),
];

/// Times a run that lasts at least a third of a second.
pub fn long_enough(bench: &Bench, board: &Board) -> Result<Timing> {
    const SECONDS: f64 = 1.0 / 3.0;
    let area = board.frame().area() as u64;
    let first_try = match board.header.world.rule {
        _ if bench.backend.name() == "reference" => 1,
        Rule::Life(_) => ((1 << 34) / area).clamp(32, 1 << 14),
        Rule::Sandpile(_)
        | Rule::Entropy(_)
        | Rule::Table(_)
        | Rule::Program(_)
        | Rule::Ranged(_)
        | Rule::Marked(_) => 32,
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
            let again = bench.time(board, &best.generations)?;
            if again.seconds < best.seconds {
                *best = again;
            }
        }
    }
    Ok(timings)
}

/// A half-full soup. Under a table or a program it has every state, as two might leave most lines unused.
pub fn soup((_, rule, edges, side): Case) -> Result<Board> {
    let rule: Rule = match suite_tables::table(rule) {
        Some(table) => table,
        None if rule == WRITTEN_LIFE => Rule::Program(Program::life()),
        None => rule.parse()?,
    };
    let soup = match rule.source() {
        Some(_) => Soup::new(1.0, 1).mixing(StateSet::from_fn(rule.states(), |_| true)),
        None => Soup::new(0.5, 1),
    };
    Ok(Board::soup(Arena { size: Size::new(side, side), rule, edges }, soup))
}

/// A glider gun on a huge board, which is nearly all asleep.
pub const GUN: Case = ("Glider gun", "B3/S23", Dead, 32_768);

pub fn time_gun(bench: &Bench) -> Result<Timing> {
    let (origin, (.., side)) = (Origin::Pattern("gosper-glider-gun".into()), GUN);
    let request = Request { size: Some(Size::new(side, side)), ..Request::new(origin) };
    bench.time(&request.board()?.0, 10_000)
}

/// Something that a reader of the report needs to know: a label, a JSON key and a value.
pub type Fact = (&'static str, &'static str, String);

pub fn system_facts() -> Vec<Fact> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    vec![
        ("Version", "version", env!("CARGO_PKG_VERSION").into()),
        ("System", "system", format!("{} on {}, {cores} cores", consts::OS, consts::ARCH)),
    ]
}

pub fn adapter_facts(adapter: &wgpu::Adapter) -> [Fact; 5] {
    let info = adapter.get_info();
    [
        ("Kind", "kind", gpu::kind_name(info.device_type).into()),
        ("Driver", "driver", adapters::driver(&info)),
        ("Back end", "backend", info.backend.to_string()),
        ("Limits", "limits", adapters::limits(adapter)),
        ("Subgroups", "subgroups", adapters::subgroups(adapter)),
    ]
}

fn facts(bench: &Bench) -> Result<Vec<Fact>> {
    let mut facts = system_facts();
    facts.push(("Engine", "engine", bench.backend.name().into()));
    facts.push(("Adapter", "adapter", bench.backend.adapter()));
    if let Some(adapter) = bench.adapter() {
        let shape = |side: u32| -> Result<String> {
            let arena = Arena { size: Size::new(side, side), rule: Rule::life(), edges: Wrap };
            Ok(format!("{} at {side}²", bench.shape(&arena)?.unwrap_or_default()))
        };
        facts.extend(adapter_facts(adapter));
        facts.push(("Tuned shapes", "shapes", format!("{}; {}", shape(4096)?, shape(32_768)?)));
    }
    Ok(facts)
}

pub fn fact_list(facts: &[Fact]) -> String {
    let lines = facts.iter().map(|(label, _, value)| format!("- {label}: {value}"));
    lines.collect::<Vec<String>>().join("\n")
}

pub fn table(rows: &[(Case, Timing)]) -> String {
    let mut life: Option<f64> = None;
    let mut lines = vec![
        "| Case | Rule | Edges | Side | Figure | G cell updates/s | Of Life |".to_owned(),
        "| --- | --- | --- | ---: | --- | ---: | ---: |".into(),
    ];
    for ((name, rule, edges, side), timing) in rows {
        let (rule, rate) = (rule.replace('|', "\\|"), timing.cell_updates_per_second);
        if name.starts_with("Life") {
            life = Some(rate);
        }
        let of_life = life.map(|life| format!("{:.2}", rate / life)).unwrap_or_default();
        let decimals: usize = if rate < 1e9 { 3 } else { 1 };
        lines.push(format!(
            "| {name} | `{rule}` | {edges} | {side} | {} | {:.decimals$} | {of_life} |",
            timing.figure,
            rate / 1e9
        ));
    }
    lines.join("\n")
}

pub fn main(kind: EngineKind, setup: &EngineOptions, as_json: bool) -> Result<()> {
    // A fast engine would settle these soups within the time, so they are always timed dense.
    let dense = Bench::open(kind, &EngineOptions { sleep: false, ..setup.clone() })?;
    let facts = facts(&dense)?;
    terminal::message(format_args!(
        "timing {} cases three times each; that takes a minute or two",
        CASES.len()
    ));
    let boards: Vec<Board> = CASES.iter().copied().map(soup).collect::<Result<_>>()?;
    let mut rows: Vec<(Case, Timing)> = CASES.iter().copied().zip(best(&dense, &boards)?).collect();
    let sleeping = Bench::open(kind, setup)?;
    if sleeping.sleeps {
        rows.push((GUN, time_gun(&sleeping)?));
    }
    if as_json {
        let timings: Vec<&Timing> = rows.iter().map(|(_, timing)| timing).collect();
        let mut object = json!({ "results": timings });
        for (_, key, value) in facts {
            object[key] = value.into();
        }
        return terminal::json(object);
    }
    terminal::result(format_args!("{}\n\n{}", fact_list(&facts), table(&rows)))
}
