//! Draws a board as the window would, at any size, for a file or the clipboard.

use std::sync::Arc;

use super::camera::Camera;
use super::draw::{Layer, SharedShading};
use super::look::{Look, can_tile};
use super::off_screen::OffScreen;
use super::picture::{Picture, Series};
use super::picture_maker::{PictureMaker, Subject};
use super::theme::Theme;
use super::tones::{Colouring, Ramp, is_watched};
use crate::analysis::follow::Follower;
use crate::big::Big;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::space::{Lens, Rect, Size, World, memory};
use crate::universe::{Run, Universe};

pub const LONGEST_SIDE: u32 = 8192;

/// So many generations before a frame are each pictured, which is as long as a trail lasts, and
/// enough to tell what has settled.
const RUN_UP: u64 = 16;

/// What a view shows, and how.
#[derive(Clone)]
pub struct Shot {
    pub size: Size,
    /// Its points are pixels.
    pub camera: Camera,
    pub lens: Lens,
    pub theme: Theme,
    pub colouring: Colouring,
    pub trails: bool,
    pub ramp: Option<Ramp>,
    pub grid: bool,
    pub icons: bool,
    pub tiled: bool,
}

impl Shot {
    fn is_tiled(&self, world: &World) -> bool {
        self.tiled && can_tile(world.topology)
    }

    fn look(&self, world: &World) -> Look {
        let size = self.size.sides().map(f64::from);
        let blocks =
            self.camera.blocks(world, size, 1.0, self.is_tiled(world), 0, 2 * LONGEST_SIDE);
        Look { blocks, colouring: self.colouring, trails: self.trails, ramp: self.ramp }
    }

    /// A picture for a [`Recorder`], which may be on another thread.
    pub fn take(&self, maker: &mut PictureMaker, board: &Universe) -> Result<Picture> {
        let cells = self.lens.see(board)?;
        maker
            .take(&Subject { cells: &*cells, ..Subject::of(board, None) }, self.look(board.world()))
    }
}

pub struct Recorder {
    shot: Shot,
    shading: SharedShading,
    screen: OffScreen,
    maker: PictureMaker,
    /// What the camera goes with, for as long as it can be found.
    follower: Option<Follower>,
}

impl Recorder {
    /// If `shading` is the window's, cells start with the ages and colours that they have there.
    pub fn new(shading: SharedShading, shot: Shot, world: &World) -> Result<Self> {
        let (size, samples) = (shot.size, shot.look(world).blocks.size);
        if size.width.max(size.height) > LONGEST_SIDE {
            return Err(Error::Usage(format!(
                "a view is at most {LONGEST_SIDE} pixels a side, and this one is {size}"
            )));
        }
        if !shading.can_hold(size) || !shading.can_hold(samples) {
            return Err(Error::Usage(format!(
                "{} cannot draw a view of {size} pixels; choose a smaller one",
                shading.gpu().name()
            )));
        }
        memory::check(32 * size.area(), || format!("a view of {size} pixels"))?;
        let screen = OffScreen::sharing(shading.clone(), size);
        Ok(Self { shot, shading, screen, maker: PictureMaker::new(Series::Still), follower: None })
    }

    /// Keeps in the middle what lay in `rect` so many `generations` ago.
    pub fn follow(&mut self, board: &mut Run, rect: Rect, generations: u64) -> Result<()> {
        self.follower = board.ask(|cells| Follower::new(rect).moved_on(cells, generations))?;
        if self.follower.is_none() {
            let side = Follower::LONGEST_SIDE;
            return Err(Error::Usage(format!(
                "there is nothing to follow, or it is over {side} cells across"
            )));
        }
        Ok(())
    }

    /// Steps `board`, and the camera with it if that follows.
    fn step(&mut self, board: &mut Run, mut generations: Big, progress: &Progress) -> Result<()> {
        while let Some(follower) = self.follower.take_if(|_| generations != 0) {
            let stride = generations.saturating_u64().min(Follower::STRIDE);
            board.step(stride, progress)?;
            generations = generations.saturating_sub(stride);
            self.follower = board.ask(|cells| follower.moved_on(cells, stride))?;
            let Some(found) = &self.follower else { break };
            let world = &board.header().world;
            let (size, tiled) = (self.shot.size.sides().map(f64::from), self.shot.is_tiled(world));
            (self.shot.camera, _) =
                self.shot.camera.trailing(found.rect(), world, size, tiled, stride as f64 / 8.0);
        }
        board.step(generations, progress)
    }

    pub fn draw(&mut self, picture: Picture) -> Result<Vec<[u8; 4]>> {
        let Shot { size, camera, grid, icons, .. } = self.shot;
        let plain = Layer::plain(
            Arc::new(picture),
            camera,
            [0.0, 0.0, size.width as f32, size.height as f32],
        );
        let tiled = self.shot.is_tiled(&plain.world);
        self.screen.draw(&[Layer {
            theme: self.shot.theme.clone(),
            grid,
            icons,
            tiled,
            ..plain
        }])?;
        self.screen.pixels()
    }

    /// Steps `board` by `generations`, and draws it.
    pub fn frame(
        &mut self,
        board: &mut Run,
        generations: Big,
        progress: &Progress,
    ) -> Result<Vec<[u8; 4]>> {
        let world = &board.header().world;
        let has_past =
            is_watched(self.shot.colouring, &world.rule) || self.shot.look(world).blocks.level == 0;
        let run_up = generations.saturating_u64().min(if has_past { RUN_UP } else { 0 });
        self.step(board, generations.saturating_sub(run_up), progress)?;
        for _ in 0..run_up {
            self.shading.tones(&board.ask(|cells| self.shot.take(&mut self.maker, cells))?)?;
            self.step(board, 1.into(), progress)?;
        }
        let picture = board.ask(|cells| self.shot.take(&mut self.maker, cells))?;
        self.draw(picture)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.shading.forget_stills();
    }
}
