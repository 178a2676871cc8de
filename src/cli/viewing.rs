//! `agar run --view`: pictures as the window draws them.

use std::path::PathBuf;

use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result, shown};
use crate::export::{Event, Export, Goal};
use crate::format::images::screenshot;
use crate::format::{Format, file};
use crate::gpu::{self, Gpu};
use crate::progress::Progress;
use crate::space::{Board, CellMap, FAR, Point, Rect, Size};
use crate::universe::{Run, Universe};
use crate::view::camera::Camera;
use crate::view::draw::SharedShading;
use crate::view::place::Place;
use crate::view::recorder::{Recorder, Shot};
use crate::view::theme::Theme;
use crate::view::tones::Colouring;

const FRAMES_PER_SECOND: u16 = 10;

#[derive(clap::Args)]
pub struct ViewArgs {
    /// Draw png and gif as the window does, so many pixels wide and high; it fits the pattern unless --scale is given
    #[arg(long, value_name = "WxH", conflicts_with_all = ["until_stable", "stats", "checkpoint_every", "resume"])]
    pub view: Option<Size>,

    /// The cell in the middle of --view [default: the pattern's middle]
    #[arg(long, value_name = "X,Y", requires = "view", allow_hyphen_values = true, value_parser = cell)]
    centre: Option<Point>,

    /// What colour stands for in --view
    #[arg(long, default_value = "age", requires = "view")]
    colouring: Colouring,
}

fn cell(text: &str) -> Result<Point, &'static str> {
    let coordinate =
        |text: &str| text.trim().parse::<i64>().ok().filter(|at| at.unsigned_abs() <= FAR as u64);
    let cell =
        text.split_once(',').and_then(|(x, y)| Some(Point::new(coordinate(x)?, coordinate(y)?)));
    cell.ok_or("expected two coordinates within ±10¹⁸, as in 20,-5")
}

/// A run whose files are views.
pub struct Viewing {
    args: ViewArgs,
    size: Size,
    scale: Option<u32>,
    theme: Theme,
}

impl ViewArgs {
    /// `None` without `--view`.
    pub fn viewing(
        self,
        format: Format,
        scale: Option<u32>,
        theme: Theme,
    ) -> Result<Option<Viewing>> {
        let Some(size) = self.view else { return Ok(None) };
        if !matches!(format, Format::Png | Format::Gif) {
            return Err(Error::Usage("--view goes with no format but png and gif".into()));
        }
        Ok(Some(Viewing { args: self, size, scale, theme }))
    }
}

/// Each stop, and the generations from the one before.
fn strides(stops: &[Big]) -> impl Iterator<Item = (&Big, Big)> {
    let lasts = [Big::ZERO].into_iter().chain(stops.iter().cloned());
    stops.iter().zip(lasts).map(|(stop, last)| (stop, stop.saturating_sub(last)))
}

/// The bounding box of the pattern at all of the `stops`, which takes a run of its own.
pub fn extent_at_stops(
    backend: &Backend,
    board: &Board,
    stops: &[Big],
    progress: &Progress,
) -> Result<Option<Rect>> {
    let (mut scout, mut extent) = (Run::new(backend, board, &stops[stops.len() - 1])?, None);
    for (_, stride) in strides(stops) {
        scout.step(stride, progress)?;
        extent = Rect::hull(extent.into_iter().chain(scout.ask(Universe::bounding_box)?));
    }
    Ok(extent)
}

impl Viewing {
    /// Unless it is given, this holds the pattern at every stop.
    fn camera(
        &self,
        backend: &Backend,
        board: &Board,
        stops: &[Big],
        progress: &Progress,
    ) -> Result<Camera> {
        let (world, mut extent) = (&board.header.world, None);
        if world.topology.is_endless() && (self.args.centre.is_none() || self.scale.is_none()) {
            extent = extent_at_stops(backend, board, stops, progress)?;
        }
        let fitted = Camera::fitting_board(world, extent, self.size.sides().map(f64::from));
        Ok(Camera {
            centre: self.args.centre.map_or(fitted.centre, Place::centre_of),
            scale: self.scale.map_or(fitted.scale, f64::from),
        })
    }

    /// As [`Export::run`].
    pub fn run(
        &self,
        export: &Export,
        backend: &Backend,
        board: Board,
        progress: &Progress,
        report: &mut dyn FnMut(Event),
    ) -> Result<Backend> {
        let Goal::At(stops) = &export.goal else { unreachable!("the options conflict") };
        let claims = export.claim()?;
        if let Some(warning) = claims.iter().find_map(|claim| claim.warning.clone()) {
            report(Event::Warning(warning));
        }
        let gpu = match backend.device() {
            Some(gpu) => Gpu::open(&gpu.adapter)?,
            None => Gpu::open(&gpu::choose(None)?)?,
        };
        let camera = self.camera(backend, &board, stops.all(), progress)?;
        let Self { size, args: ViewArgs { colouring, .. }, .. } = *self;
        let trails = colouring != Colouring::Plain;
        let shot = Shot {
            lens: Default::default(),
            size,
            camera,
            theme: self.theme.clone(),
            colouring,
            trails,
            grid: true,
            tiled: false,
        };
        let mut recorder = Recorder::new(SharedShading::new(&gpu), shot, &board.header.world)?;
        let mut run = Run::new(backend, &board, stops.last())?;
        progress.begin(stops.last());
        let mut wrote = |path: PathBuf, run: &mut Run| -> Result<()> {
            if let Some(warning) = run.take_warning() {
                report(Event::Warning(warning));
            }
            report(Event::Wrote {
                path,
                origin: None,
                generation: run.generation(),
                population: run.ask(Universe::exact_population)?,
            });
            Ok(())
        };
        let mut strides = strides(stops.all());
        if let Some(path) = export.animation() {
            let next = || {
                strides
                    .next()
                    .map(|(_, stride)| recorder.frame(&mut run, stride, progress))
                    .transpose()
            };
            file::replace(&path, |out| {
                screenshot::write_gif(out, &shown(&path), size, FRAMES_PER_SECOND, next)
            })?;
            wrote(path, &mut run)?;
        }
        for (stop, stride) in strides {
            let (path, pixels) = (export.output(stop), recorder.frame(&mut run, stride, progress)?);
            file::replace(&path, |out| screenshot::write_png(out, &shown(&path), size, &pixels))?;
            wrote(path, &mut run)?;
        }
        Ok(run.backend().clone())
    }
}
