//! `agar bench`

use super::options::{self, BoardArgs, EngineArgs};
use super::timing::Bench;
use super::{suite, terminal, tune};
use crate::big::Big;
use crate::engine::choice::EngineKind;
use crate::engine::gpu::tune::Tuner;
use crate::error::Result;
use crate::scene::preset::Preset;
use crate::scene::request::Origin;
use crate::space::EdgeChoice;
use crate::units;

#[derive(clap::Args)]
#[command(after_help = "With no board named, times an 8192 × 8192 soup.")]
pub struct Args {
    /// How far to step
    #[arg(long, default_value = "256", value_name = "N", value_parser = some_generations)]
    generations: Big,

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

fn some_generations(text: &str) -> Result<Big, String> {
    let generations = text.parse::<Big>().map_err(|bad| bad.to_string())?;
    if generations == 0 { Err("expected 1 or more".into()) } else { Ok(generations) }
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
    let mut board = args.board.board(&request)?;
    // A rate of cell updates needs a number of cells.
    if request.edges != Some(EdgeChoice::Plane) && kind != EngineKind::Hash {
        board = options::within_bounds(board)?;
    }
    let backend = args.engine.setup.open(kind, &board, &args.generations)?;
    let t = Bench::new(backend, &setup).time(&board, &args.generations)?;
    if args.json {
        return terminal::json(serde_json::json!(t));
    }
    let mut lines = vec![
        format!("{} cell updates a second", units::metric(t.cell_updates_per_second)),
        format!("figure       {}", t.explain_figure()),
        format!("engine       {} on {}", t.engine, t.adapter),
    ];
    lines.extend(t.shape.map(|shape| format!("shape        {shape}")));
    lines.extend(t.kernel.map(|kernel| format!("kernel       {kernel}")));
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

#[cfg(not(feature = "window"))]
fn frames(_: Args) -> Result<()> {
    Err(super::window::missing())
}

#[cfg(feature = "window")]
fn frames(mut args: Args) -> Result<()> {
    // With sleep, the window's older soup would far outrun the fresh one that it is compared with.
    args.engine.setup.stay_awake();
    let (display, mut start) =
        super::window::prepare(&args.board, &args.engine, 8192, false, None)?;
    start.is_welcome = false;
    start.board = options::within_bounds(start.board)?;
    let (board, EngineArgs { engine, setup }) = (start.board.clone(), &args.engine);
    let times = crate::app::display::frames::measure(display, start)?;
    crate::engine::gpu::finish_compiling();
    let bench = Bench::open(*engine, &setup.setup())?;
    let headless = suite::best(&bench, std::slice::from_ref(&board))?.remove(0);
    let share = times.cell_updates_per_second / headless.cell_updates_per_second;
    if args.json {
        return terminal::json(
            serde_json::json!({ "window": times, "headless": headless, "share_of_headless": share }),
        );
    }
    let rate = units::metric(times.cell_updates_per_second);
    let lines = [
        format!("engine         {} on {}", headless.engine, headless.adapter),
        format!("board          {}, {}", board.header.world.topology, headless.rule),
        format!(
            "frames         median {:.1} ms, 95th percentile {:.1} ms, of {}",
            times.median_frame_ms, times.p95_frame_ms, times.frames
        ),
        format!(
            "pictures       {:.1} a second, a new one in {} of frames",
            times.pictures_per_second,
            units::percent(times.new_picture_share)
        ),
        format!("read back      {:.0} bytes a frame", times.readback_bytes_per_frame),
        format!("rule changes   longest frame {:.1} ms", times.longest_rule_change_frame_ms),
        format!(
            "stepping       {rate} cell updates a second, {} of the speed without a window",
            units::percent(share)
        ),
        format!("idle           {:.1}% of the time", 100.0 * times.idle_share),
    ];
    terminal::result(lines.join("\n"))
}
