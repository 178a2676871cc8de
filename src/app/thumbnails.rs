//! Small pictures of boards, made one at a time in the background, as they come into view.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use egui::{Color32, ColorImage, TextureHandle, Ui};

use super::look::style::colour;
use crate::error::Result;
use crate::rule::entropy::Cell;
use crate::space::{Blocks, Board, CellMap, Rect, presence, shade};
use crate::view::camera::{Camera, dish};
use crate::view::theme::{Rgb, Theme, mix};
use crate::view::tones::{Colouring, shows_densities, shows_legend};
use crate::{priority, unwind};

const MOST_KEPT: usize = 1000;
const LARGEST_SCALE: f64 = 6.0;

/// The colour of each of `blocks`.
fn colours(board: &Board, theme: &Theme, blocks: Blocks) -> Result<Vec<Rgb>> {
    let rule = &board.header.world.rule;
    if blocks.level > 0 && shows_densities(Colouring::State, rule) {
        let tint =
            |share: u8| if share == 0 { 0.0 } else { (0.5 + f32::from(share) / 160.0).min(1.0) };
        let shares = board.pattern.density(blocks)?.into_iter();
        return Ok(shares
            .map(|share: u8| mix(theme.background, theme.live(), tint(share)))
            .collect());
    }
    let palette = theme.export_options(rule, None).colours;
    let of_state = |state: u64| {
        let shade = shade::of(rule, state, Cell::from(state).group.wrapping_mul(37));
        palette[usize::from(shade).min(palette.len() - 1)]
    };
    if blocks.level > 0 && shows_legend(Colouring::State, rule) {
        let lowest = |states: u32| presence::states(states).next().unwrap_or(0).into();
        return Ok(board.pattern.states(blocks)?.into_iter().map(lowest).map(of_state).collect());
    }
    Ok(board.pattern.sample(blocks)?.into_iter().map(of_state).collect())
}

/// What lies in a `frame` of the board, in so many pixels.
pub fn image(board: &Board, frame: Rect, theme: &Theme, sides: [usize; 2]) -> Result<ColorImage> {
    let (world, size) = (&board.header.world, sides.map(|side: usize| side as f64));
    let fitted = Camera::fitting(frame, world.rule.lattice(), size);
    let fitted =
        if dish(world).is_some() { Camera::fitting_board(world, None, size) } else { fitted };
    let camera = Camera {
        scale: if fitted.scale > 1.0 {
            fitted.scale.floor().min(LARGEST_SCALE)
        } else {
            fitted.scale
        },
        ..fitted
    };
    let blocks = Blocks::covering(frame, (-camera.scale.log2()).ceil() as u32)?;
    let colours = colours(board, theme, blocks)?;
    let pixel = |index: usize| {
        let offset = [(index % sides[0], size[0]), (index / sides[0], size[1])]
            .map(|(at, side)| at as f64 + 0.5 - side / 2.0);
        let cell = camera.cell_at(offset, world.rule.lattice());
        let ground = if world.contains(cell) || dish(world).is_none() {
            theme.background
        } else {
            theme.outside
        };
        let is_pictured = blocks.cells().contains(cell) && world.contains(cell);
        colour(if is_pictured { colours[blocks.index_of(cell)] } else { ground })
    };
    Ok(ColorImage::new(sides, (0..sides[0] * sides[1]).map(pixel).collect()))
}

pub struct Thumbnails<K> {
    /// `None` where there is no board to show.
    made: HashMap<K, Option<TextureHandle>>,
    making: Option<(K, Receiver<Option<ColorImage>>)>,
    theme: Theme,
}

impl<K> Default for Thumbnails<K> {
    fn default() -> Self {
        Self { made: HashMap::new(), making: None, theme: Theme::default() }
    }
}

impl<K: Clone + Eq + Hash + Send + 'static> Thumbnails<K> {
    /// Paints the one for `key`, or only its ground until `board_of` has given its board.
    pub fn paint(
        &mut self,
        ui: &Ui,
        rect: egui::Rect,
        key: &K,
        theme: &Theme,
        board_of: fn(K) -> Result<Board>,
    ) {
        if self.theme != *theme || self.made.len() > MOST_KEPT {
            *self = Self { theme: theme.clone(), ..Self::default() };
        }
        self.take_in(ui.ctx());
        ui.painter().rect_filled(rect, 3.0, colour(theme.background));
        match self.made.get(key) {
            Some(Some(texture)) => {
                let whole = egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
                ui.painter().image(texture.id(), rect, whole, Color32::WHITE);
            }
            None if self.making.is_none() => {
                let (sender, receiver) = mpsc::channel();
                self.making = Some((key.clone(), receiver));
                let (key, theme, context) = (key.clone(), theme.clone(), ui.ctx().clone());
                let pixels = rect.size() * ui.pixels_per_point();
                let sides = [pixels.x, pixels.y].map(|side: f32| side.round().max(1.0) as usize);
                std::thread::spawn(move || {
                    priority::give_way();
                    let picture = || {
                        let board = board_of(key)?;
                        image(
                            &board,
                            board.pattern.extent().unwrap_or(board.frame()),
                            &theme,
                            sides,
                        )
                    };
                    // Opening the board says what is wrong with it. Nobody may be listening by now.
                    let _ = sender.send(unwind::as_bug(picture).ok());
                    context.request_repaint();
                });
            }
            Some(None) | None => {}
        }
    }

    fn take_in(&mut self, context: &egui::Context) {
        let Some((key, receiver)) = self.making.take() else { return };
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => self.making = Some((key, receiver)),
            made => {
                let load = |image: ColorImage| {
                    context.load_texture("thumbnail", image, egui::TextureOptions::NEAREST)
                };
                self.made.insert(key, made.ok().flatten().map(load));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::request::{Origin, Request};

    #[test]
    fn a_thumbnail_shows_every_cell_of_a_small_pattern() {
        let (board, _) = Request::new(Origin::Pattern("glider".into())).board().unwrap();
        let theme = Theme::default();
        let pixels = image(&board, board.pattern.extent().unwrap(), &theme, [32, 32])
            .unwrap()
            .pixels()
            .to_vec();
        assert_eq!(
            pixels.iter().filter(|&&pixel| pixel == colour(theme.live())).count(),
            5 * 6 * 6
        );
    }
}
