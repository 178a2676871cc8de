//! Checks shapes against the reference, and times them.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use wgpu::DeviceType;

use crate::engine::gpu::driver::bands::Recorder;
use crate::engine::gpu::driver::layout::{Layout, TextureLimits};
use crate::engine::gpu::driver::program::{Compiled, Program, Recipe};
use crate::engine::gpu::driver::shape::{Halo, Shape};
use crate::engine::gpu::driver::store::BoardTextures;
use crate::engine::gpu::driver::survey;
use crate::engine::reference;
use crate::error::{Error, Result};
use crate::gpu::{Commands, Gpu, class, subgroup_sizes};
use crate::rule::Rule;
use crate::rule::kernel::Turns;
use crate::space::{Arena, Cells, Edges, Size, Soup, Source};

/// The shapes for a medium board and for a large one.
pub type Winners = [Shape; 2];

/// Runs a trial when the device is free for it.
type Turn<'a> = &'a dyn Fn(&dyn Fn() -> Result<Duration>) -> Result<Duration>;

const SOUP: Soup = Soup::new(0.5, 1);

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Cell updates a second on each board.
    Timed([f64; 2]),
    /// Its cells were not the reference's.
    Wrong,
    /// The driver would not compile it.
    Refused(String),
}

#[derive(Clone, Debug)]
pub struct Row {
    pub shape: Shape,
    pub outcome: Outcome,
}

impl Row {
    fn log(&self) {
        let shape = self.shape;
        match &self.outcome {
            Outcome::Timed(rates) => tracing::debug!(%shape, ?rates, "timed a kernel"),
            Outcome::Wrong => tracing::warn!(%shape, "a kernel gave wrong cells"),
            Outcome::Refused(why) => tracing::warn!(%shape, why, "the driver refused a kernel"),
        }
    }
}

#[derive(Debug)]
pub struct TrialTable {
    /// Of the two square boards.
    pub sides: [u32; 2],
    pub rows: Vec<Row>,
}

impl TrialTable {
    /// The names of the kernels that gave wrong cells.
    pub fn wrong(&self) -> BTreeSet<String> {
        let wrong = self.rows.iter().filter(|row| row.outcome == Outcome::Wrong);
        wrong.map(|row| row.shape.name()).collect()
    }

    /// The best rate of all, in cell updates a second.
    pub fn speed(&self) -> Option<f64> {
        let rates = self.rows.iter().filter_map(|row| match row.outcome {
            Outcome::Timed([medium, large]) => Some(medium.max(large)),
            Outcome::Wrong | Outcome::Refused(_) => None,
        });
        rates.reduce(f64::max)
    }

    pub fn winners(&self) -> Result<Winners> {
        let best = |board: usize| {
            let timed = self.rows.iter().filter_map(|row| match row.outcome {
                Outcome::Timed(rates) => Some((rates[board], row.shape)),
                Outcome::Wrong | Outcome::Refused(_) => None,
            });
            timed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, shape)| shape)
        };
        best(0).zip(best(1)).map(Winners::from).ok_or_else(|| {
            Error::Device(
                "no kernel gives the reference's results on this adapter; use --engine cpu".into(),
            )
        })
    }
}

/// What is to be timed.
pub struct Lineup {
    /// For each kernel, the ways of spreading it over a board.
    pub kernels: Vec<Vec<Shape>>,
    pub sides: [u32; 2],
    pub rounds: u32,
}

impl Lineup {
    /// The shapes made for this kind of adapter.
    pub fn usual(adapter: &wgpu::Adapter) -> Self {
        Self::of(adapter, Shape::candidates(class(&adapter.get_info())))
    }

    /// Every shape that the adapter can run.
    pub fn full(adapter: &wgpu::Adapter) -> Self {
        let kind = class(&adapter.get_info());
        let mut shapes = Shape::candidates(kind);
        if kind == DeviceType::Cpu {
            shapes.extend(
                Shape::candidates(DeviceType::DiscreteGpu).into_iter().map(Shape::on_software),
            );
        }
        Self::of(adapter, shapes)
    }

    fn of(adapter: &wgpu::Adapter, shapes: Vec<Shape>) -> Self {
        let info = adapter.get_info();
        // The driver may pick any size that it offers. Below 8 is too unlikely to be timed.
        let (least, most) = subgroup_sizes(&info).into_inner();
        let least = least.max(most.min(8));
        let subgroups = (2..8).map(|power| 1 << power);
        let subgroups = subgroups.filter(|size| (least..=most).contains(size));
        let halos = |shape: Shape| match shape.halo {
            Halo::Overlap | Halo::Stack => vec![shape],
            Halo::Shuffle { .. } => (subgroups.clone())
                .filter(|&subgroup| subgroup <= shape.workgroup)
                .map(|subgroup| Shape { halo: Halo::Shuffle { subgroup }, ..shape })
                .collect(),
        };
        // wgpu does not tell how many invocations fill a GPU.
        let quarters: &[u32] =
            if info.device_type == DeviceType::Cpu { &[4] } else { &[1, 2, 4, 8, 16, 32] };
        let spreads = |shape: Shape| {
            let quarters = if shape.halo == Halo::Stack { &[4] } else { quarters };
            quarters
                .iter()
                .map(|n| Shape { invocations: shape.invocations / 4 * n, ..shape })
                .collect()
        };
        let runnable = shapes.into_iter().filter(|shape| shape.runs_on(adapter)).flat_map(halos);
        let (large, rounds) = match class(&info) {
            DeviceType::Cpu => (8192, 7),
            DeviceType::DiscreteGpu => (32_768, 3),
            _ => (8192, 3),
        };
        Self { kernels: runnable.map(spreads).collect(), sides: [4096, large], rounds }
    }

    pub fn variants(&self) -> Vec<Shape> {
        self.kernels.concat()
    }

    pub fn run(&self, adapter: &wgpu::Adapter, turn: Turn<'_>) -> Result<TrialTable> {
        // On a device of its own, a kernel that fails cannot spoil the user's board.
        let gpu = Gpu::open(adapter)?;
        let torus = |size: Size| Arena { size, rule: Rule::life(), edges: Edges::Wrap };
        let [medium, large] = self.sides.map(|side| soup(&gpu, torus(Size::new(side, side))));
        let mut boards = [medium?, large?];
        // Its sides are powers of two like theirs, so a software driver compiles once for all three.
        let mut check = Check::new(&gpu, torus(Size::new(1024, 128)))?;

        let (mut rows, mut timers) = (Vec::new(), Vec::new());
        for variants in &self.kernels {
            let pipeline = compile(&check.store, variants[0]);
            for &shape in variants {
                let outcome = match &pipeline {
                    Err(error) => Outcome::Refused(error.to_string()),
                    Ok(pipeline) if !check.passes(pipeline, shape)? => Outcome::Wrong,
                    Ok(pipeline) => {
                        for (board, store) in boards.iter().enumerate() {
                            let kernel = Program::new(pipeline.clone(), store, shape)?;
                            kernel.warm_up(store)?;
                            timers.push(Timer { row: rows.len(), board, kernel, passes: 1 });
                        }
                        Outcome::Timed([0.0; 2])
                    }
                };
                rows.push(Row { shape, outcome });
            }
        }
        // The shapes take turns, so that other work on the machine slows them all alike.
        for _ in 0..self.rounds {
            for timer in &mut timers {
                let rate = timer.measure(&mut boards[timer.board], turn)?;
                if let Outcome::Timed(rates) = &mut rows[timer.row].outcome {
                    rates[timer.board] = rates[timer.board].max(rate);
                }
            }
        }
        let mut table = TrialTable { sides: self.sides, rows };
        vet_winners(&gpu, &mut table)?;
        table.rows.iter().for_each(Row::log);
        Ok(table)
    }
}

/// Other edges make other kernels, so a new winner must get those right as well.
fn vet_winners(gpu: &Gpu, table: &mut TrialTable) -> Result<()> {
    // Under this rule every cell of the block counts every time, so no fault can die out.
    let rule: Rule = "B1357/S02468".parse()?;
    let mut vetted = vec![Shape::untuned(gpu.kind(), Size::new(4096, 4096)).name()];
    while let Some(shape) =
        table.winners().into_iter().flatten().find(|shape| !vetted.contains(&shape.name()))
    {
        vetted.push(shape.name());
        for edges in [Edges::Dead, Edges::Wrap] {
            let mut check =
                Check::new(gpu, Arena { size: Size::new(1031, 67), rule: rule.clone(), edges })?;
            let fault = match compile(&check.store, shape) {
                Ok(pipeline) if check.passes(&pipeline, shape)? => continue,
                Ok(_) => Outcome::Wrong,
                Err(error) => Outcome::Refused(error.to_string()),
            };
            let alike = table.rows.iter_mut().filter(|row| row.shape.name() == shape.name());
            alike.for_each(|row| row.outcome = fault.clone());
        }
    }
    Ok(())
}

fn soup(gpu: &Gpu, arena: Arena) -> Result<BoardTextures> {
    let layout =
        Layout::fit(arena.size, &arena.rule, &gpu.adapter, TextureLimits::of(&gpu.adapter))?;
    let mut store = BoardTextures::new(gpu.clone(), arena, layout)?;
    survey::fill_with_soup(&mut store, SOUP)?;
    Ok(store)
}

fn compile(store: &BoardTextures, shape: Shape) -> Result<Compiled> {
    let pass = vec![Turns::of(&store.arena.rule).distinct.remove(0); shape.depth as usize];
    Recipe::new(&store.arena, shape, pass).compile(&store.gpu)
}

fn record(kernel: &Program, store: &mut BoardTextures, passes: u32) -> Recorder {
    let mut recorder = Recorder::new(Commands::uncounted(store.gpu.encoder("trial")));
    for _ in 0..passes {
        recorder.fill_aprons(store);
        kernel.everywhere.iter().for_each(|band| kernel.record(&mut recorder, store, band, 0));
        store.flip();
    }
    recorder
}

/// A small board, and what the reference makes of it.
struct Check {
    store: BoardTextures,
    first: Cells,
    expected: Cells,
}

impl Check {
    /// A multiple of every shape's depth.
    const GENERATIONS: u32 = 48;

    fn new(gpu: &Gpu, arena: Arena) -> Result<Self> {
        let (mut judge, whole) = (reference::engine(arena.clone())?, arena.size.region());
        judge.fill_with_soup(SOUP)?;
        let first = judge.read(whole)?;
        judge.advance(Self::GENERATIONS.into(), Duration::MAX)?;
        Ok(Self { store: soup(gpu, arena)?, first, expected: judge.read(whole)? })
    }

    fn passes(&mut self, pipeline: &Compiled, shape: Shape) -> Result<bool> {
        // Both textures, or a kernel that writes nothing could pass on what the one before it left.
        for _ in 0..2 {
            self.store.flip();
            self.store.write(0, 0, &self.first)?;
        }
        let kernel = Program::new(pipeline.clone(), &self.store, shape)?;
        record(&kernel, &mut self.store, Self::GENERATIONS / shape.depth).run(&self.store)?;
        Ok(self.store.read(self.store.arena.size.region())? == self.expected)
    }
}

/// Times one row of the table on one board.
struct Timer {
    row: usize,
    board: usize,
    kernel: Program,
    passes: u32,
}

impl Timer {
    /// Cell updates a second, from a trial long enough to hide the cost of submitting it.
    fn measure(&mut self, store: &mut BoardTextures, turn: Turn<'_>) -> Result<f64> {
        const LONG_ENOUGH: Duration = Duration::from_millis(5);
        const MOST_PASSES: u32 = 1024;
        loop {
            let commands = std::cell::Cell::new(Some(
                record(&self.kernel, store, self.passes).into_encoder().into_uncounted(),
            ));
            let took = turn(&|| {
                let start = Instant::now();
                store.gpu.wait(store.gpu.queue.submit(commands.take())).map(|()| start.elapsed())
            })?;
            if took >= LONG_ENOUGH || self.passes == MOST_PASSES {
                let generations = f64::from(self.passes * self.kernel.generations);
                return Ok(store.arena.size.area() as f64 * generations / took.as_secs_f64());
            }
            let times = (1.5 * LONG_ENOUGH.div_duration_f64(took)).ceil() as u32;
            self.passes = self.passes.saturating_mul(times).min(MOST_PASSES);
        }
    }
}
