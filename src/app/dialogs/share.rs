//! How large a picture of the view is to be, and how long an animation.

use egui::{DragValue, Ui};

use crate::app::action::Action;
use crate::app::chooser::Purpose;
use crate::app::files::sharing::Timing;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::{field, named};
use crate::space::Size;
use crate::view::recorder::LONGEST_SIDE;

pub struct ShareForm {
    /// The view's own size in pixels, as last drawn.
    view: Size,
    /// `None` for the view's own.
    size: Option<Size>,
    pub timing: Timing,
}

impl Default for ShareForm {
    fn default() -> Self {
        let timing = Timing { frames: 60, generations_per_frame: 1, frames_per_second: 20 };
        Self { view: Size::new(1, 1), size: None, timing }
    }
}

impl ShareForm {
    pub fn follow(&mut self, view: Size) {
        self.view = view;
    }

    pub fn size(&self) -> Size {
        self.size.unwrap_or(self.view)
    }

    /// The picture's pixels for one of the view's. All of the view is in it.
    pub fn enlargement(&self) -> f64 {
        let ([width, height], view) = (self.size().sides().map(f64::from), self.view);
        (width / f64::from(view.width)).min(height / f64::from(view.height))
    }

    pub fn ui(&mut self, ui: &mut Ui) -> Option<Intent> {
        ui.heading("Share the view");
        style::hint(ui, "The board as it looks now, without the controls.");
        let mut size = self.size();
        field(ui, "Pixels", |ui| {
            let side =
                |ui: &mut Ui, side: &mut u32| ui.add(DragValue::new(side).range(1..=LONGEST_SIDE));
            named(side(ui, &mut size.width), "Width in pixels");
            let by = ui.label("×");
            named(side(ui, &mut size.height), "Height in pixels");
            for (times, label) in [(0.5, "Half"), (1.0, "As shown"), (4.0, "4 times")] {
                if ui.button(label).clicked() {
                    let [width, height] =
                        self.view.sides().map(|side: u32| (times * f64::from(side)) as u32);
                    size = Size::new(width.clamp(1, LONGEST_SIDE), height.clamp(1, LONGEST_SIDE));
                }
            }
            by
        });
        self.size = Some(size).filter(|size| *size != self.view);

        style::heading(ui, "Picture");
        let (save, copy) = ui.horizontal(|ui| (ui.button("Save as PNG…"), ui.button("Copy"))).inner;
        if ui.memory(|memory| memory.focused().is_none()) {
            save.request_focus();
        }
        style::heading(ui, "Animation, from here on");
        let Timing { frames, generations_per_frame, frames_per_second } = &mut self.timing;
        field(ui, "Length", |ui| {
            ui.add(DragValue::new(frames).range(2..=10_000).suffix(" frames"))
        });
        field(ui, "Generations", |ui| {
            ui.add(DragValue::new(generations_per_frame).range(1..=u32::MAX).suffix(" a frame"))
        });
        field(ui, "Played at", |ui| {
            ui.add(DragValue::new(frames_per_second).range(1..=240).suffix(" frames a second"))
        });
        style::hint(ui, "Name it .gif, or with ffmpeg installed .mp4 or .webm.");
        let (record, close) = ui.horizontal(|ui| (ui.button("Record…"), ui.button("Close"))).inner;
        if close.clicked() {
            ui.close();
        }
        let answers = [
            (save, Intent::Choose(Purpose::View)),
            (copy, Intent::Do(Action::CopyView)),
            (record, Intent::Choose(Purpose::Recording)),
        ];
        answers.into_iter().find(|(button, _)| button.clicked()).map(|(_, intent)| intent)
    }
}
