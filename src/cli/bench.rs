//! `agar bench`

use std::time::Instant;

use serde::Serialize;

use super::options::{BoardArgs, EngineArgs};
use super::{suite, terminal, tune, window};
use crate::engine::Backend;
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::engine::gpu::Shape;
use crate::engine::gpu::tune::Tuner;
use crate::error::Result;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::scene::preset::Preset;
use crate::scene::request::Origin;
use crate::scene::scene::Scene;
use crate::space::World;
use crate::units;
use crate::universe::run::Run;

#[derive(clap::Args)]
#[command(after_help = "With no board named, times an 8192 × 8192 soup.")]
pub struct Args {
    /// How far to step
    #[arg(long, default_value = "256", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    generations: u64,

    /// Time a table of rules, edges and sizes, as a report to paste into a bug report
    #[arg(long, conflicts_with_all = ["BoardArgs", "generations"])]
    suite: bool,

    /// Time the window's frames instead, while it pans over a board that runs at unlimited speed without sleep
    #[arg(long, conflicts_with_all = ["suite", "generations"])]
    frames: bool,

    /// Time every shape of the GPU kernel, show the table, and keep the fastest
    #[arg(long, conflicts_with_all = ["BoardArgs", "generations", "suite", "frames"])]
    tune: bool,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    board: BoardArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Serialize)]
pub struct Timing {
    engine: &'static str,
    adapter: String,
    rule: String,
    edges: &'static str,
    width: u32,
    height: u32,
    pub generations: u64,
    /// From the first submission until the device has finished.
    pub seconds: f64,
    pub cell_updates_per_second: f64,
    /// Whether cells that the engine skipped as settled count among those updates.
    sleep: bool,
    /// The same in a word.
    pub figure: &'static str,
    shape: Option<String>,
    /// Of the last generation, so that the work can be checked.
    population: u64,
    load_seconds: f64,
    compile_seconds: f64,
    tune_seconds: f64,
}

impl Timing {
    fn explain_figure(&self) -> String {
        let meaning = match self.sleep {
            true => "settled regions count but are skipped; --sleep off gives the dense figure",
            false => "every cell was stepped",
        };
        format!("{}: {meaning}", self.figure)
    }
}

/// An engine to be timed.
pub struct Bench {
    pub backend: Backend,
    pub sleeps: bool,
}

impl Bench {
    pub fn new(backend: Backend, setup: &EngineOptions) -> Self {
        Self { sleeps: setup.sleep && backend.name != "reference", backend }
    }

    pub fn open(kind: EngineKind, setup: &EngineOptions) -> Result<Self> {
        Ok(Self::new(kind.open(setup, u128::MAX)?, setup))
    }

    /// Of the `gpu` engine.
    pub fn adapter(&self) -> Option<&wgpu::Adapter> {
        self.backend.device.as_ref().map(|(gpu, _)| &gpu.adapter)
    }

    /// The shape of the kernel that steps `world`, where there is a choice. An adapter that has
    /// not been tuned is tuned now, unless the board is so small that this would be most of the wait.
    pub fn shape(&self, world: &World) -> Result<Option<String>> {
        const WORTH_TUNING: u64 = 1 << 24;
        let (Some(adapter), Rule::Life(_)) = (self.adapter(), &world.rule) else { return Ok(None) };
        let tuner = Tuner::install();
        if world.size.area() >= WORTH_TUNING && tuner.tuned(adapter, world.size).is_none() {
            terminal::message("tuning the kernel for this adapter; that takes some seconds");
            tuner.ensure(adapter)?;
        }
        let untuned = Shape::untuned(adapter.get_info().device_type, world.size);
        Ok(Some(match tuner.tuned(adapter, world.size) {
            Some(shape) => shape.to_string(),
            None => format!("{untuned}, not tuned"),
        }))
    }

    /// Times `generations` of a bounded scene.
    pub fn time(&self, scene: &Scene, generations: u64) -> Result<Timing> {
        let (world, started) = (&scene.header.world, Instant::now());
        let shape = self.shape(world)?;
        let tuned = Instant::now();
        let mut run = Run::start(&self.backend, scene, generations)?;
        let loaded = Instant::now();
        run.prepare()?;
        let progress = Progress::default();
        progress.begin(generations);
        let compile_seconds = loaded.elapsed().as_secs_f64();
        let seconds = terminal::with_bar(&progress, || {
            let submitted = Instant::now();
            run.step(generations, &progress).map(|()| submitted.elapsed().as_secs_f64())
        })?;
        Ok(Timing {
            engine: self.backend.name,
            adapter: self.backend.adapter.clone(),
            rule: world.rule.to_string(),
            edges: world.edges.name(),
            width: world.size.width,
            height: world.size.height,
            generations,
            seconds,
            cell_updates_per_second: world.size.area() as f64 * generations as f64 / seconds,
            sleep: self.sleeps,
            figure: if self.sleeps { "sleeping" } else { "dense" },
            shape,
            population: run.engine().population()?,
            load_seconds: (loaded - tuned).as_secs_f64(),
            compile_seconds,
            tune_seconds: (tuned - started).as_secs_f64(),
        })
    }
}

pub fn main(args: Args) -> Result<()> {
    // Tuning in the background would be timed along with the board.
    Tuner::install().stay_idle();
    let (kind, setup) = (args.engine.engine, args.engine.setup.setup());
    if args.tune {
        return tune::main(kind, &setup, args.json);
    }
    if args.suite {
        return suite::main(kind, &setup, args.json);
    }
    if args.frames {
        return frames(args);
    }
    let request = args.board.request(Origin::Preset(Preset::Soup), 8192)?;
    let scene = args.board.scene(&request)?.bounded();
    let backend = args.engine.setup.open(kind, &scene.header, args.generations)?;
    let t = Bench::new(backend, &setup).time(&scene, args.generations)?;
    if args.json {
        return terminal::result(serde_json::json!(t));
    }
    let mut lines = vec![
        format!("{} cell updates a second", units::metric(t.cell_updates_per_second)),
        format!("figure       {}", t.explain_figure()),
        format!("engine       {} on {}", t.engine, t.adapter),
    ];
    lines.extend(t.shape.map(|shape| format!("shape        {shape}")));
    lines.extend([
        format!("board        {} × {}, {}, {} edges", t.width, t.height, t.rule, t.edges),
        format!("stepping     {} generations in {:.3} s", units::count(t.generations), t.seconds),
        format!(
            "before that  tuning {:.3} s, loading {:.3} s, compiling {:.3} s",
            t.tune_seconds, t.load_seconds, t.compile_seconds
        ),
        format!("population   {}", units::count(t.population)),
    ]);
    terminal::result(lines.join("\n"))
}

fn frames(mut args: Args) -> Result<()> {
    // With sleep, the window's older soup would far outrun the fresh one that it is compared with.
    args.engine.setup.stay_awake();
    let (display, start) = window::prepare(&args.board, &args.engine, 8192, None)?;
    let (scene, EngineArgs { engine, setup }) = (start.scene.clone().bounded(), &args.engine);
    let times = crate::app::frames::measure(display, start)?;
    crate::engine::gpu::finish_compiling();
    let bench = Bench::open(*engine, &setup.setup())?;
    let headless = suite::best(&bench, std::slice::from_ref(&scene))?.remove(0);
    let share = times.cell_updates_per_second / headless.cell_updates_per_second;
    if args.json {
        return terminal::result(
            serde_json::json!({ "window": times, "headless": headless, "share_of_headless": share }),
        );
    }
    let rate = units::metric(times.cell_updates_per_second);
    let lines = [
        format!("engine         {} on {}", headless.engine, headless.adapter),
        format!("board          {}, {}", scene.header.world.size, headless.rule),
        format!(
            "frames         median {:.1} ms, 95th percentile {:.1} ms, of {}",
            times.median_frame_ms, times.p95_frame_ms, times.frames
        ),
        format!("rule changes   longest frame {:.1} ms", times.longest_rule_change_frame_ms),
        format!(
            "stepping       {rate} cell updates a second, {} of the speed without a window",
            units::percent(share)
        ),
        format!("idle           {:.1}% of the time", 100.0 * times.idle_share),
    ];
    terminal::result(lines.join("\n"))
}
