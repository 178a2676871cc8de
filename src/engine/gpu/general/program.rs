//! A rule as the GPU takes it: the text of its kernels, and the numbers that they read.

use std::fmt::Write as _;

use crate::rule::diagram::Diagram;
use crate::rule::marked::Choice;
use crate::rule::ranged::shape::{Cells, Form};
use crate::rule::ranged::sums::{Sums, runs};
use crate::rule::{Marked, Marks, Ranged, Rule, Transition};

pub const BOARD: &str = include_str!("../../../../shaders/general_board.wgsl");
const STEP: &str = include_str!("../../../../shaders/general_step.wgsl");
const NEAR: &str = include_str!("../../../../shaders/general_near.wgsl");
const LOOKUP: &str = include_str!("../../../../shaders/general_lookup.wgsl");
const HISTORY: &str = include_str!("../../../../shaders/general_history.wgsl");
const RANGED: &str = include_str!("../../../../shaders/general_ranged.wgsl");

const ROWS_IN: &str = "above: Row, own: Row, below: Row";

pub struct Program {
    pub step: String,
    /// A kernel that runs before each generation, and the planes that it fills.
    pub pad: Option<(String, u32)>,
    /// The rows that one invocation makes.
    pub rows: u32,
    /// The most rounds that all of an invocation's loops take together.
    pub rounds: u64,
    pub numbers: Vec<i32>,
}

/// The WGSL for the word of cells at an offset.
fn word_at([dx, dy]: [i32; 2]) -> String {
    format!(
        "{}.{}",
        ["above", "own", "below"][(dy + 1) as usize],
        ["west", "centre", "east"][(dx + 1) as usize]
    )
}

impl Program {
    pub fn of(rule: &Rule) -> Self {
        let start = format!("const PLANES = {}u;\n{BOARD}{STEP}", rule.planes());
        match rule {
            Rule::Table(table) => Self::lookup(start, table.diagram()),
            Rule::Marked(rule) if rule.marks == Marks::History => Self::history(start, rule),
            Rule::Marked(rule) => Self::lookup(start, &rule.diagram()),
            Rule::Ranged(rule) => Self::ranged(start, rule),
            Rule::Life(_) | Rule::Sandpile(_) | Rule::Entropy(_) => {
                unreachable!("{rule} has an engine of its own")
            }
        }
    }

    fn near(start: String, family: String, rows: u32, numbers: Vec<i32>) -> Self {
        let step = format!("const ROWS = {rows}u;\n{start}{NEAR}{family}");
        Self { step, pad: None, rows, rounds: 10 * u64::from(rows), numbers }
    }

    /// The root is the last of the numbers, so that tables of one shape share a kernel.
    fn lookup(start: String, diagram: &Diagram) -> Self {
        let fills = diagram.next([0; 9]) != 0;
        let mut text = format!("const FILLS_EMPTY_SPACE = {fills};\n{LOOKUP}");
        text += &format!("fn look_up({ROWS_IN}, first: u32) -> vec4u {{\n");
        text += "    var nodes = vec4u(u32(rule[arrayLength(&rule) - 1u]));\n";
        for &input in &diagram.inputs {
            let _ = writeln!(text, "    nodes = follow(nodes, {}, first);", word_at(input));
        }
        text += "    return nodes;\n}\n";
        let numbers = diagram.entries.iter().chain([&diagram.root]).map(|&entry| entry as i32);
        Self::near(start, text, 4, numbers.collect())
    }

    fn history(start: String, rule: &Marked) -> Self {
        let walls: Vec<String> =
            rule.neighbours().into_iter().map(|at| format!("walls({})", word_at(at))).collect();
        let walls = walls.join(" | ");
        let mut text =
            format!("{HISTORY}fn beside_a_wall({ROWS_IN}) -> u32 {{ return {walls}; }}\n");
        text += &format!("fn plain_rule({ROWS_IN}) -> u32 {{\n");
        if rule.transition == Transition::life() {
            text += "    return life(above, own, below);\n}\n";
        } else {
            text += "    let v0 = 0u;\n    let v1 = ~0u;\n";
            let choices = rule.choices();
            for (index, Choice { cell, values: [dead, alive] }) in (2..).zip(&choices) {
                let cell = word_at(*cell);
                let _ =
                    writeln!(text, "    let v{index} = either(v{dead}, v{alive}, {cell}.low.x);");
            }
            text += &format!("    return v{};\n}}\n", choices.len() + 1);
        }
        Self::near(start, text, 8, vec![0])
    }

    fn ranged(start: String, rule: &Ranged) -> Self {
        let (sums, shape) = (Sums::of(rule), &rule.shape);
        let (reach, is_square) = (shape.reach(), shape.cells == Cells::Form(Form::Moore));
        let runs = runs(shape.weights().map(|([dx, dy], _)| ([dx, dy], sums.weight(dx, dy))));
        let mut numbers: Vec<i32> = vec![0; 8];
        numbers.extend(runs.iter().flat_map(|run| [run.dx, run.dy, run.length as i32, run.weight]));
        numbers.extend((0..rule.states).map(|state| i32::from(rule.factor(state as u8))));
        let before_lists = numbers.len();
        let turns = sums.turns();
        for (index, list) in turns.iter().flat_map(|turn| [&turn.birth, &turn.survival]).enumerate()
        {
            numbers[2 * index] = numbers.len() as i32;
            numbers.extend(list.intervals().as_flattened());
            numbers[2 * index + 1] = numbers.len() as i32;
        }

        // A taller strip repays the rows that a square needs to start, but leaves fewer invocations.
        let rows = if is_square { (2 * reach).clamp(16, 256) } else { 1 };
        let digits: u32 = if shape.factors().is_some() { 4 } else { 1 };
        let of_run = |length: u32| u64::from(length.div_ceil(32) + 1);
        let counting = if is_square {
            u64::from(2 * (reach + rows)) * of_run(2 * reach + 1)
        } else {
            let passes = digits * (1 + u32::from(shape.alternates()));
            u64::from(passes) * runs.iter().map(|run| of_run(run.length)).sum::<u64>()
        };
        let rounds = counting + u64::from(rows) * (2 + (numbers.len() - before_lists) as u64 / 2);
        let kernel = |pads: bool| {
            format!(
                "const PADS = {pads};\nconst STATES = {}u;\nconst REACH = {reach}u;\n\
                 const ROWS = {rows}u;\nconst RUNS = {}u;\nconst DIGITS = {digits}u;\n\
                 const IS_SQUARE = {is_square};\nconst ALTERNATES = {};\n{start}{RANGED}",
                rule.states,
                runs.len(),
                shape.alternates(),
            )
        };
        Self { step: kernel(false), pad: Some((kernel(true), digits)), rows, rounds, numbers }
    }
}
