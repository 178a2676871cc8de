//! Frames drawn off screen, by the code that draws the window's board.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::engine::Backend;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::{CellKind, Rule};
use crate::space::{Arena, Board, CellMap, Edges, Size, Soup, shade};
use crate::universe::Universe;
use crate::view::camera::Camera;
use crate::view::draw::Layer;
use crate::view::look::Look;
use crate::view::off_screen::OffScreen;
use crate::view::picture_maker::{PictureMaker, Subject};
use crate::view::place::Place;
use crate::view::tones::{self, Colouring};

pub const SCREEN: Size = Size::new(3840, 2160);
pub const BOARD_SIDE: u32 = 8192;

/// What a frame shows, and the pixels to a cell for that.
pub const VIEWS: [(&str, f64); 3] = [("close up", 8.0), ("cells", 1.0), ("densities", 0.5)];

/// Medians, over frames that each show a new generation.
#[derive(Serialize)]
pub struct FrameTimes {
    pub view: &'static str,
    pub engine: &'static str,
    pub width: u32,
    pub height: u32,
    pub pixels_per_cell: f64,
    pub frames: usize,
    /// What a picture takes of the board's thread.
    pub picture_ms: f64,
    /// From then until the device has shaded and drawn it.
    pub draw_ms: f64,
}

/// The middle of a board on a screen of `size`, at `scale` pixels a cell.
fn layer(
    maker: &mut PictureMaker,
    board: &Universe,
    gpu: &Gpu,
    size: Size,
    scale: f64,
) -> Result<Layer> {
    let (world, [width, height]) = (board.world(), size.sides().map(f64::from));
    let camera = Camera { centre: Place::middle_of(world.topology.rect()), scale };
    let most = gpu.device.limits().max_texture_dimension_2d;
    let blocks = camera.blocks(world, [width, height], 1.0, false, 0, most);
    let look = Look { blocks, colouring: Colouring::Age, trails: true, ramp: None };
    let picture = maker.take(&Subject::of(board, Some(gpu)), look)?;
    Ok(Layer::plain(Arc::new(picture), camera, [0.0, 0.0, width as f32, height as f32]))
}

/// The tones that a cell may have in a first picture. A group's hue is the shader's to choose.
fn tones_of(rule: &Rule, state: u64, tables: &[[u8; 4]]) -> Vec<u8> {
    match (rule.kind(), state) {
        (CellKind::States(_) | CellKind::Marked(_), 0) => vec![0],
        (CellKind::States(_) | CellKind::Marked(_), 1) => vec![tables[0][0]],
        (CellKind::States(_) | CellKind::Marked(_), dying) => vec![tables[dying as usize][1]],
        (CellKind::Grains | CellKind::Entropy, _) => {
            (0..256).map(|name| shade::of(rule, state, name)).collect()
        }
    }
}

/// Steps a bounded board of squares a little, draws it from the device, and describes the first
/// pixel without its cell's colour.
pub fn check_pixels(gpu: &Gpu, backend: Backend, board: &Board) -> Result<Option<String>> {
    const SCALE: u32 = 2;
    /// Drivers round colours differently.
    const TOLERANCE: u8 = 2;
    let mut universe = Universe::new(backend, board)?;
    universe.step(12, &Progress::default())?;
    let cells = universe.read(board.frame())?;
    let size = Size::new(SCALE * cells.size().width, SCALE * cells.size().height);
    let mut screen = OffScreen::new(gpu, size);
    let layer = layer(&mut PictureMaker::default(), &universe, gpu, size, SCALE.into())?;
    let (look, rule) = (layer.picture.look, &board.header.world.rule);
    let palette = layer.theme.palette(&look, rule);
    let tables = tones::tables(look.colouring, rule);
    screen.draw(&[layer])?;
    // The colour that each state was first seen in.
    let mut seen: HashMap<u64, [u8; 4]> = HashMap::new();
    for (index, found) in (0..).zip(screen.pixels()?) {
        let (x, y) = (index % size.width, index / size.width);
        let state = cells.get(x / SCALE, y / SCALE);
        let is_found =
            |colour: [u8; 4]| (0..3).all(|at| found[at].abs_diff(colour[at]) <= TOLERANCE);
        let is_right = match seen.insert(state, found) {
            Some(before) => is_found(before),
            None => tones_of(rule, state, &tables)
                .into_iter()
                .any(|tone| is_found(palette[usize::from(tone)])),
        };
        if !is_right {
            return Ok(Some(format!(
                "pixel ({x}, {y}) is {found:?}, which is not its cell's colour"
            )));
        }
    }
    Ok(None)
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    1000.0 * times[times.len() / 2].as_secs_f64()
}

/// Times one of the [`VIEWS`] of a Life soup with sides of `side`.
pub fn measure(
    gpu: &Gpu,
    backend: &Backend,
    (view, scale): (&'static str, f64),
    size: Size,
    side: u32,
    progress: &Progress,
) -> Result<FrameTimes> {
    const FRAMES: std::ops::Range<usize> = 3..60;
    const ENOUGH: Duration = Duration::from_secs(2);
    let arena = Arena { size: Size::new(side, side), rule: Rule::life(), edges: Edges::Wrap };
    let board = Board::soup(arena, Soup::new(0.5, 1));
    let mut universe = Universe::new(backend.clone(), &board)?;
    let (mut screen, mut maker) = (OffScreen::new(gpu, size), PictureMaker::default());
    let mut frame = || -> Result<(Duration, Duration)> {
        universe.step(1, progress)?;
        let start = Instant::now();
        let layer = layer(&mut maker, &universe, gpu, size, scale)?;
        let pictured = Instant::now();
        screen.draw(&[layer])?;
        Ok((pictured - start, pictured.elapsed()))
    };
    // The first one compiles.
    frame()?;
    let (mut times, start) = (Vec::new(), Instant::now());
    while times.len() < FRAMES.start || times.len() < FRAMES.end && start.elapsed() < ENOUGH {
        times.push(frame()?);
    }
    let frames = times.len();
    let (pictures, draws) = times.into_iter().unzip();
    Ok(FrameTimes {
        view,
        engine: backend.name(),
        width: size.width,
        height: size.height,
        pixels_per_cell: scale,
        frames,
        picture_ms: median_ms(pictures),
        draw_ms: median_ms(draws),
    })
}
