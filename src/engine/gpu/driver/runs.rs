//! Larger than Life by sums of runs, as `shaders/step/runs.wgsl` takes it.

use super::bindings::with_tiles;
use super::shape::Shape;
use crate::rule::Ranged;
use crate::rule::ranged::shape::{Cells, Form};
use crate::rule::ranged::sums::{Run, Sums, runs};

const RUNS: &str = include_str!("../../../../shaders/step/runs.wgsl");

pub struct RunSums {
    rule: Ranged,
    /// A run takes every cell of its length or, as on a checkerboard, every second.
    stride: i32,
    runs: Vec<Run>,
    /// Those for birth, and those for survival.
    intervals: [Vec<[i32; 2]>; 2],
}

impl RunSums {
    pub fn new(rule: &Ranged, turn: usize) -> Self {
        let sums = Sums::of(rule);
        let with_stride = |stride: i32| {
            let of_class = |class: i32| {
                let cells =
                    rule.shape.weights().filter(|([dx, _], _)| dx.rem_euclid(stride) == class);
                let weights =
                    cells.map(|([dx, dy], _)| ([dx.div_euclid(stride), dy], sums.weight(dx, dy)));
                let spread_out = move |run: Run| Run {
                    dx: stride * run.dx + class,
                    length: stride as u32 * run.length,
                    ..run
                };
                runs(weights).into_iter().map(spread_out)
            };
            (stride, (0..stride).flat_map(of_class).collect::<Vec<Run>>())
        };
        let (dense, sparse) = (with_stride(1), with_stride(2));
        let (stride, runs) = if sparse.1.len() < dense.1.len() { sparse } else { dense };
        let conditions = sums.turns().swap_remove(turn);
        let intervals =
            [conditions.birth, conditions.survival].map(|counts| counts.intervals().to_vec());
        Self { rule: rule.clone(), stride, runs, intervals }
    }

    /// A square slides down a tile, so the cost of a cell does not follow its area.
    pub fn is_square(&self) -> bool {
        self.rule.shape.cells == Cells::Form(Form::Moore)
    }

    pub fn reach(&self) -> u32 {
        self.rule.shape.reach()
    }

    /// The binary digits of what a cell counts for.
    pub fn digits(&self) -> u32 {
        if self.rule.shape.factors().is_some() { 4 } else { 1 }
    }

    /// A taller tile repays the rows that a square needs to start, but leaves fewer invocations.
    pub fn tile_rows(&self) -> u32 {
        if self.is_square() { (2 * self.reach()).next_power_of_two().clamp(16, 256) } else { 16 }
    }

    /// The most rounds that the loops of one invocation take together.
    pub fn rounds(&self) -> u64 {
        let of_run = |length: u32| u64::from(length.div_ceil(32) + 1);
        let judging = 3 + self.intervals.iter().map(Vec::len).sum::<usize>() as u64;
        if self.is_square() {
            let rows = u64::from(self.tile_rows());
            return 2 * (u64::from(self.reach()) + rows) * of_run(2 * self.reach() + 1)
                + rows * judging;
        }
        let passes = self.digits() * (1 + u32::from(self.rule.shape.alternates()));
        u64::from(passes) * self.runs.iter().map(|run| of_run(run.length)).sum::<u64>() + judging
    }

    /// Roughly how many of Life's cells take as long as one of these.
    pub fn cost(&self) -> u64 {
        let rows = if self.is_square() { self.tile_rows() } else { 1 };
        64 + 8 * self.rounds() / u64::from(rows)
    }

    /// What the shader has as `rule`.
    pub fn numbers(&self) -> Vec<i32> {
        let runs = self.runs.iter().flat_map(|run| [run.dx, run.dy, run.length as i32, run.weight]);
        let factors = (0..self.rule.states).map(|state| i32::from(self.rule.factor(state as u8)));
        runs.chain(factors).chain(self.intervals.iter().flatten().flatten().copied()).collect()
    }

    /// The texels of a padded row, on a board that is so many `texels` wide.
    pub fn padded_texels(&self, texels: u32) -> u32 {
        texels + 2 * self.reach().div_ceil(128) + 1
    }

    /// The kernels that pad, count and settle.
    pub fn sources(&self, planes: u32, wraps: bool, shape: Shape) -> [String; 3] {
        let numbers = [
            ("STATES", u32::from(self.rule.states)),
            ("REACH", self.reach()),
            ("RUNS", self.runs.len() as u32),
            ("STRIDE", self.stride as u32),
            ("DIGITS", self.digits()),
            ("BIRTHS", self.intervals[0].len() as u32),
            ("SURVIVALS", self.intervals[1].len() as u32),
        ];
        let flags = [
            ("WRAPS", wraps),
            ("IS_SQUARE", self.is_square()),
            ("ALTERNATES", self.rule.shape.alternates()),
        ];
        let constants =
            numbers.map(|(name, number)| format!("const {name} = {number}u;\n")).concat()
                + &flags.map(|(name, flag)| format!("const {name} = {flag};\n")).concat();
        [0, 1, 2].map(|kernel: u32| {
            with_tiles(
                planes,
                1,
                shape.workgroup,
                &format!("const KERNEL = {kernel}u;\n{constants}{RUNS}"),
            )
        })
    }
}
