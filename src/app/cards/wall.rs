//! A wall of small live boards, each under a mutant of the board's rule.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use egui::{Align2, Button, Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui, Vec2};

use crate::analysis::mutants::{Mutant, Mutants};
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::{complaint, named};
use crate::app::panels::Context;
use crate::app::thumbnails;
use crate::error::Result;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::CellMap;
use crate::universe::Universe;
use crate::view::theme::Theme;
use crate::{priority, unwind};

const ACROSS: usize = 4;
const BOARDS: usize = ACROSS * ACROSS;
const PIXELS: [usize; 2] = [228, 114];
const BETWEEN_GENERATIONS: Duration = Duration::from_millis(70);

/// A board starts again after so many, while there is still something to see.
const GENERATIONS: u64 = 200;

/// Every board that there is so far, a generation on.
type Frame = Vec<(Rule, ColorImage)>;

/// The mutants of one rule, as a thread finds and steps them. It ends when this is dropped.
struct Show {
    parent: Rule,
    phase: usize,
    frames: Receiver<Result<Frame>>,
    boards: Vec<(Rule, TextureHandle)>,
    error: Option<String>,
}

impl Show {
    fn start(context: &egui::Context, parent: Rule, phase: usize, seed: u64, theme: Theme) -> Self {
        let ((sender, frames), context, rule) =
            (mpsc::sync_channel(0), context.clone(), parent.clone());
        std::thread::spawn(move || {
            priority::give_way();
            let run = || animate(Mutants::of(rule, phase, seed)?, &theme, &sender, &context);
            if let Err(error) = unwind::as_bug(run) {
                context.request_repaint();
                // Nobody may be listening by now.
                let _ = sender.send(Err(error));
            }
        });
        Self { parent, phase, frames, boards: Vec::new(), error: None }
    }

    fn take_in(&mut self, context: &egui::Context) {
        match self.frames.try_recv() {
            Ok(Ok(frame)) => {
                for (place, (rule, image)) in frame.into_iter().enumerate() {
                    match self.boards.get_mut(place) {
                        Some((_, texture)) => texture.set(image, TextureOptions::NEAREST),
                        None => self.boards.push((
                            rule,
                            context.load_texture("mutant", image, TextureOptions::NEAREST),
                        )),
                    }
                }
            }
            Ok(Err(error)) => self.error = Some(error.to_string()),
            Err(_) => {}
        }
        context.request_repaint_after(BETWEEN_GENERATIONS);
    }
}

fn animate(
    mut search: Mutants,
    theme: &Theme,
    frames: &SyncSender<Result<Frame>>,
    context: &egui::Context,
) -> Result<()> {
    let mut boards: Vec<(Mutant, Universe)> = Vec::new();
    loop {
        let started = Instant::now();
        while boards.len() < BOARDS && started.elapsed() < BETWEEN_GENERATIONS {
            if let Some(mutant) = search.try_one()? {
                let universe = mutant.started()?;
                boards.push((mutant, universe));
            }
        }
        let mut frame = Frame::new();
        for (mutant, universe) in &mut boards {
            if universe.generation() >= GENERATIONS || universe.population()? == 0 {
                *universe = mutant.started()?;
            }
            universe.step(1, &Progress::default())?;
            let board = universe.board()?;
            frame.push((
                mutant.rule().clone(),
                thumbnails::image(&board, board.frame(), theme, PIXELS)?,
            ));
        }
        std::thread::sleep(BETWEEN_GENERATIONS.saturating_sub(started.elapsed()));
        context.request_repaint();
        if frames.send(Ok(frame)).is_err() {
            return Ok(());
        }
    }
}

#[derive(Default)]
pub struct Wall {
    show: Option<Show>,
    /// Which mutants are on show.
    seed: u64,
    /// The rules that clicks have left, each with the seed of its wall.
    earlier: Vec<(Rule, u64)>,
}

impl Wall {
    /// Shows mutants of `phase` of `rule`, in so much `room`. Returns whether it is to be closed.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        (rule, phase): (&Rule, usize),
        room: Vec2,
    ) -> bool {
        ui.set_width(room.x);
        let title =
            |ui: &mut Ui| ui.label(egui::RichText::new(format!("Mutants of {rule}")).size(15.0));
        let buttons = |ui: &mut Ui| {
            let closes = named(ui.button("×"), "Close the mutants").clicked();
            if ui.button("Others").on_hover_text("Shows other mutants of this rule").clicked() {
                (self.seed, self.show) = (fastrand::u64(..), None);
            }
            let back = ui.add_enabled(!self.earlier.is_empty(), Button::new("Back"));
            if let Some((rule, seed)) = self.earlier.pop_if(|_| back.clicked()) {
                self.seed = seed;
                cx.intents.push(Intent::Rule(rule));
            }
            closes
        };
        let (_, closes) = egui::Sides::new().shrink_left().truncate().show(ui, title, buttons);
        if !rule.can_vary() {
            self.show = None;
            style::hint(ui, "Only Life-like, Generations and Larger than Life rules have mutants.");
            return closes;
        }

        self.show.take_if(|show| (&show.parent, show.phase) != (rule, phase));
        let start =
            || Show::start(ui.ctx(), rule.clone(), phase, self.seed, cx.settings.theme.clone());
        let show = self.show.get_or_insert_with(start);
        show.take_in(ui.ctx());
        if let Some(error) = &show.error {
            complaint(ui, error);
        }
        let (corner, pitch) = (ui.cursor().min, Vec2::new(room.x, room.y - 30.0) / ACROSS as f32);
        ui.allocate_space(pitch * ACROSS as f32);
        for (place, (mutant, texture)) in show.boards.iter().enumerate() {
            let at = corner + pitch * Vec2::new((place % ACROSS) as f32, (place / ACROSS) as f32);
            if tile(
                ui,
                Rect::from_min_size(at, pitch).shrink(2.0),
                mutant,
                texture,
                &cx.settings.theme,
            ) {
                self.earlier.push((rule.clone(), self.seed));
                cx.intents.push(Intent::Rule(mutant.clone()));
            }
        }
        closes
    }
}

/// Returns whether it was clicked on.
fn tile(ui: &mut Ui, rect: Rect, rule: &Rule, texture: &TextureHandle, theme: &Theme) -> bool {
    const CAPTION: f32 = 20.0;
    let button = ui.place(rect, Button::new(""));
    let room = rect.shrink(3.0).with_max_y(rect.bottom() - CAPTION);
    let size = texture.resolution_vec2() * (room.size() / texture.resolution_vec2()).min_elem();
    let (painter, whole) = (ui.painter_at(rect), Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0));
    painter.rect_filled(room, 3.0, style::colour(theme.background));
    painter.image(texture.id(), Rect::from_center_size(room.center(), size), whole, Color32::WHITE);
    let (at, font) = (rect.left_bottom() + Vec2::new(6.0, -4.0), egui::FontId::monospace(11.0));
    painter.text(
        at,
        Align2::LEFT_BOTTOM,
        format!("{:.60}", rule.to_string()),
        font,
        ui.visuals().text_color(),
    );
    named(button, &format!("Take {rule}")).on_hover_text(rule.to_string()).clicked()
}
