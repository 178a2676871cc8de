//! Draws a board as the window would, at any size, for a file or the clipboard.

use std::sync::Arc;

use super::camera::Camera;
use super::draw::{Layer, SharedShading};
use super::look::{Look, can_tile};
use super::off_screen::OffScreen;
use super::picture::{Picture, Series};
use super::picture_maker::{PictureMaker, Subject};
use super::theme::Theme;
use super::tones::Colouring;
use crate::big::Big;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::space::{Lens, Size, World, memory};
use crate::universe::{Run, Universe};

pub const LONGEST_SIDE: u32 = 8192;

/// So many generations before a frame are each pictured, which is as long as a trail lasts.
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
    pub grid: bool,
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
        Look { blocks, colouring: self.colouring, trails: self.trails }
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
        Ok(Self { shot, shading, screen, maker: PictureMaker::new(Series::Still) })
    }

    pub fn draw(&mut self, picture: Picture) -> Result<Vec<[u8; 4]>> {
        let Shot { size, camera, grid, .. } = self.shot;
        let plain = Layer::plain(
            Arc::new(picture),
            camera,
            [0.0, 0.0, size.width as f32, size.height as f32],
        );
        let tiled = self.shot.is_tiled(&plain.world);
        self.screen.draw(&[Layer { theme: self.shot.theme.clone(), grid, tiled, ..plain }])?;
        self.screen.pixels()
    }

    /// Steps `board` by `generations`, and draws it.
    pub fn frame(
        &mut self,
        board: &mut Run,
        generations: Big,
        progress: &Progress,
    ) -> Result<Vec<[u8; 4]>> {
        let has_past = self.shot.look(&board.header().world).blocks.level == 0;
        let run_up = generations.saturating_u64().min(if has_past { RUN_UP } else { 0 });
        board.step(generations.saturating_sub(run_up), progress)?;
        for _ in 0..run_up {
            self.shading.tones(&board.ask(|cells| self.shot.take(&mut self.maker, cells))?)?;
            board.step(1, progress)?;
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
