//! `agar run --view`: pictures as the window draws them.

use std::path::PathBuf;

use crate::analysis::follow::Follower;
use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result, shown};
use crate::export::{Event, Export, Goal};
use crate::format::images::screenshot;
use crate::format::images::video::{self, Video};
use crate::format::{Format, file};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::space::{Board, CellMap, FAR, Point, Rect, Size};
use crate::universe::{Run, Universe};
use crate::view::camera::Camera;
use crate::view::draw::SharedShading;
use crate::view::place::Place;
use crate::view::recorder::{Recorder, Shot};
use crate::view::theme::Theme;
use crate::view::tones::{Colouring, Ramp};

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

    /// The densities that get the first colour and the last from afar [default: those in view]
    #[arg(long, value_name = "LOW,HIGH", requires = "view", value_parser = ramp)]
    ramp: Option<Ramp>,

    /// Keep the pattern in the middle of --view as it moves
    #[arg(long, requires = "view", conflicts_with = "centre")]
    follow: bool,

    /// Record --view as one video, with a frame for each generation of --at; this needs ffmpeg
    #[arg(long, value_name = "FORMAT", requires = "view", conflicts_with = "format")]
    pub video: Option<Video>,

    /// Frames a second in a gif or a video of --view
    #[arg(long, default_value = "10", requires = "view", value_parser = clap::value_parser!(u16).range(1..=240))]
    fps: u16,
}

fn ramp(text: &str) -> Result<Ramp, &'static str> {
    let share =
        |text: &str| super::options::density(text.trim()).ok().map(|it| (255.0 * it).round() as u8);
    let ends = text.split_once(',').and_then(|(low, high)| Some([share(low)?, share(high)?]));
    ends.filter(|[low, high]| low < high)
        .ok_or("expected two densities, the second higher by 0.004 or more, as in 0.02,0.1")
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
    /// What a view is written as, unless the user says. A video is planned as a GIF is.
    pub fn format(&self) -> Option<Format> {
        self.view.map(|_| if self.video.is_some() { Format::Gif } else { Format::Png })
    }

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
        if self.args.follow {
            let pattern = board.pattern.extent().unwrap_or(board.frame());
            let roomy = pattern.grown(
                pattern.width().max(pattern.height()).min(Follower::LONGEST_SIDE.into()) as u32,
            );
            let fitted =
                Camera::fitting(roomy, world.rule.lattice(), self.size.sides().map(f64::from));
            return Ok(Camera { scale: self.scale.map_or(fitted.scale, f64::from), ..fitted });
        }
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
            None => Gpu::open_first(None)?,
        };
        if let Some(notice) = gpu.notice.take() {
            report(Event::Warning(notice));
        }
        let camera = self.camera(backend, &board, stops.all(), progress)?;
        let Self { size, args: ViewArgs { colouring, ramp, follow, video, fps, .. }, .. } = *self;
        let trails = colouring != Colouring::Plain;
        let shot = Shot {
            lens: Default::default(),
            size,
            camera,
            theme: self.theme.clone(),
            colouring,
            trails,
            ramp,
            grid: true,
            icons: true,
            tiled: false,
        };
        let mut recorder = Recorder::new(SharedShading::new(&gpu), shot, &board.header.world)?;
        let mut run = Run::new(backend, &board, stops.last())?;
        if follow {
            recorder.follow(&mut run, board.pattern.extent().unwrap_or(board.frame()), 0)?;
        }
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
            let path = video.map_or(path.clone(), |it: Video| path.with_extension(it.extension()));
            video::record(&path, size, fps, next)?;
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
