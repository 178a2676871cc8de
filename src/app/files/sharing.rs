//! The jobs that turn the view into a picture or an animation.

use std::path::PathBuf;

use egui::ColorImage;

use crate::app::jobs::Work;
use crate::app::live_board::LiveBoard;
use crate::error::{Result, shown};
use crate::format::file;
use crate::format::images::{screenshot, video};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::universe::Run;
use crate::universe::explorer::Explorer;
use crate::view::draw::SharedShading;
use crate::view::picture::Series;
use crate::view::picture_maker::PictureMaker;
use crate::view::recorder::{Recorder, Shot};

#[derive(Clone, Copy)]
pub struct Timing {
    pub frames: u32,
    pub generations_per_frame: u32,
    pub frames_per_second: u16,
}

/// The window's own, or one on a new device while there is no window.
fn or_new(shading: Option<SharedShading>) -> Result<SharedShading> {
    match shading {
        Some(shading) => Ok(shading),
        None => Ok(SharedShading::new(&Gpu::open_first(None)?)),
    }
}

fn pixels(
    live: &LiveBoard,
    shot: Shot,
    shading: Option<SharedShading>,
) -> impl Work<Vec<[u8; 4]>> + use<> {
    let (world, remote) = (live.status.world.clone(), live.remote().clone());
    move |progress: &Progress| {
        let mut recorder = Recorder::new(or_new(shading)?, shot.clone(), &world)?;
        let take = move |explorer: &Explorer| {
            shot.take(&mut PictureMaker::new(Series::Still), explorer.universe())
        };
        recorder.draw(remote.ask(take).wait_unless(progress)?)
    }
}

pub fn copy(
    live: &LiveBoard,
    shot: Shot,
    shading: Option<SharedShading>,
) -> impl Work<ColorImage> + use<> {
    let sides = shot.size.sides().map(|side: u32| side as usize);
    let pixels = pixels(live, shot, shading);
    move |progress: &Progress| {
        Ok(ColorImage::from_rgba_unmultiplied(sides, pixels(progress)?.as_flattened()))
    }
}

/// Gives what to tell the user.
pub fn save(
    live: &LiveBoard,
    shot: Shot,
    shading: Option<SharedShading>,
    path: PathBuf,
) -> impl Work<Vec<String>> + use<> {
    let size = shot.size;
    let pixels = pixels(live, shot, shading);
    move |progress: &Progress| {
        let pixels = pixels(progress)?;
        file::replace(&path, |out| screenshot::write_png(out, &shown(&path), size, &pixels))?;
        Ok(vec![format!("Saved {}", shown(&path))])
    }
}

/// Steps a copy of the board, so the one on show stays as it is. Gives what to tell the user.
pub fn record(
    live: &LiveBoard,
    shot: Shot,
    timing: Timing,
    shading: Option<SharedShading>,
    path: PathBuf,
) -> impl Work<Vec<String>> + use<> {
    let (backend, copy) = (live.status.backend.clone(), live.remote().ask(Explorer::board));
    let (followed, seen_at) = (live.status.followed, live.status.generation.clone());
    move |progress: &Progress| {
        let (board, size) = (copy.wait_unless(progress)?, shot.size);
        let stride = u64::from(timing.generations_per_frame);
        let generations = stride * u64::from(timing.frames - 1);
        let mut recorder = Recorder::new(or_new(shading)?, shot, &board.header.world)?;
        let mut run = Run::new(&backend, &board, generations)?;
        if let Some(rect) = followed {
            let since = board.header.generation.saturating_sub(seen_at);
            recorder.follow(&mut run, rect, since.saturating_u64())?;
        }
        progress.begin(generations);
        let mut strides = (0..timing.frames).map(|frame: u32| if frame == 0 { 0 } else { stride });
        let next = || {
            strides
                .next()
                .map(|stride: u64| recorder.frame(&mut run, stride.into(), progress))
                .transpose()
        };
        video::record(&path, size, timing.frames_per_second, next)?;
        Ok(vec![format!("Saved {} frames in {}", timing.frames, shown(&path))])
    }
}
