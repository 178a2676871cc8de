//! Frames drawn off screen, by the code that draws the window's board.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::engine::Backend;
use crate::engine::gpu::Options;
use crate::error::Result;
use crate::gpu::{Gpu, clearing_pass};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::{Arena, Board, CellMap, Edges, Size, Soup};
use crate::universe::Universe;
use crate::view::camera::Camera;
use crate::view::draw::{Layer, Painter};
use crate::view::look::Look;
use crate::view::picture_maker::{PictureMaker, Subject};
use crate::view::place::Place;
use crate::view::theme::Stock;
use crate::view::tones::Colouring;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const SCREEN: Size = Size::new(3840, 2160);
pub const BOARD_SIDE: u32 = 8192;

/// What a frame shows, and the pixels to a cell for that.
pub const VIEWS: [(&str, f64); 3] = [("close up", 8.0), ("cells", 1.0), ("densities", 0.5)];

/// Medians, over frames that each show a new generation.
#[derive(Serialize)]
pub struct FrameTimes {
    pub view: &'static str,
    pub width: u32,
    pub height: u32,
    pub pixels_per_cell: f64,
    pub frames: usize,
    /// Fetching the cells, and making a picture of them.
    pub picture_ms: f64,
    /// Uploading and drawing that, until the device has finished.
    pub draw_ms: f64,
}

/// A texture in place of a window.
struct Screen {
    gpu: Gpu,
    size: Size,
    texture: wgpu::Texture,
    painter: Painter,
    maker: PictureMaker,
}

impl Screen {
    fn new(gpu: &Gpu, size: Size) -> Self {
        let Size { width, height } = size;
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("screen"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let painter = Painter::new(gpu.clone(), FORMAT);
        Self { gpu: gpu.clone(), size, texture, painter, maker: PictureMaker::default() }
    }

    /// The middle of a board, at `scale` pixels a cell.
    fn layer(&mut self, subject: Subject<'_>, scale: f64) -> Result<Layer> {
        let (world, [width, height]) = (subject.world, self.size.sides().map(f64::from));
        let camera = Camera { centre: Place::middle_of(world.topology.rect()), scale };
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let blocks = camera.blocks(world, [width, height], 1.0, false, 0, most);
        let look = Look { blocks, colouring: Colouring::Age, trails: true };
        Ok(Layer {
            picture: Arc::new(self.maker.take(subject, look)?),
            overview: None,
            world: world.clone(),
            camera,
            rectangle: [0.0, 0.0, width as f32, height as f32],
            pixels_per_point: 1.0,
            theme: Stock::default().theme(),
            tiled: false,
            grid: false,
            blend: 1.0,
        })
    }

    fn draw(&mut self, layer: Layer) -> Result<()> {
        let (mut encoder, target) =
            (self.gpu.encoder("frame"), self.texture.create_view(&Default::default()));
        let mut pass = clearing_pass("frame", &mut encoder, &target, wgpu::Color::BLACK);
        self.painter.draw(&mut pass, self.size.sides(), &[layer]);
        drop(pass);
        self.gpu.wait(self.gpu.submit(encoder))
    }

    /// Row by row. The width must be a multiple of 64.
    fn pixels(&self) -> Result<Vec<[u8; 4]>> {
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            let bytes_per_row = Some(4 * self.size.width);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
            let into = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(self.texture.as_image_copy(), into, self.texture.size());
        };
        self.gpu.read_back("screen", 4 * self.size.area(), copy, bytemuck::pod_collect_to_vec)
    }
}

/// Draws a bounded board of squares, and describes the first pixel without its cell's colour.
pub fn check_pixels(gpu: &Gpu, board: &Board) -> Result<Option<String>> {
    const SCALE: u32 = 2;
    /// Drivers round colours differently.
    const TOLERANCE: u8 = 2;
    let cells = board.pattern.read(board.frame())?;
    let size = Size::new(SCALE * cells.size().width, SCALE * cells.size().height);
    let mut screen = Screen::new(gpu, size);
    let subject = Subject { cells: &board.pattern, world: &board.header.world, generation: 0 };
    let layer = screen.layer(subject, SCALE.into())?;
    let picture = layer.picture.clone();
    let palette = layer.theme.palette(&picture.look, &picture.rule);
    screen.draw(layer)?;
    for (index, found) in (0..).zip(screen.pixels()?) {
        let (x, y) = (index % size.width, index / size.width);
        let [tone, ..] = picture.samples[(y / SCALE * cells.size().width + x / SCALE) as usize];
        let (found, expected) = (&found[..3], &palette[usize::from(tone)][..3]);
        if found.iter().zip(expected).any(|(a, b)| a.abs_diff(*b) > TOLERANCE) {
            return Ok(Some(format!("pixel ({x}, {y}) is {found:?}, not {expected:?}")));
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
    (view, scale): (&'static str, f64),
    size: Size,
    side: u32,
    progress: &Progress,
) -> Result<FrameTimes> {
    const FRAMES: std::ops::Range<usize> = 3..60;
    const ENOUGH: Duration = Duration::from_secs(2);
    let arena = Arena { size: Size::new(side, side), rule: Rule::life(), edges: Edges::Wrap };
    let board = Board::soup(arena, Soup { density: 0.5, seed: 1 });
    let mut universe = Universe::new(Backend::gpu(gpu.clone(), Options::default()), &board)?;
    let mut screen = Screen::new(gpu, size);
    let mut frame = || -> Result<(Duration, Duration)> {
        universe.step(1, progress)?;
        let (world, generation, start) = (universe.world(), universe.generation(), Instant::now());
        let layer = screen.layer(Subject { cells: &universe, world, generation }, scale)?;
        let pictured = Instant::now();
        screen.draw(layer)?;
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
        width: size.width,
        height: size.height,
        pixels_per_cell: scale,
        frames,
        picture_ms: median_ms(pictures),
        draw_ms: median_ms(draws),
    })
}
