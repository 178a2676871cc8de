//! Pouring grains, starting a pile, and what its colours mean.

use egui::{Align2, Button, DragValue, FontId, Sense, Slider, Ui, Vec2};

use super::{Context, field};
use crate::app::{Intent, style};
use crate::rule::Rule;
use crate::rule::sandpile::{MAX_GRAINS, threshold};
use crate::scene::piles;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request};
use crate::space::{Edges, Size};

pub struct SandpilePanel {
    grains: u32,
    fill: u32,
}

impl Default for SandpilePanel {
    fn default() -> Self {
        Self { grains: 20_000, fill: 6 }
    }
}

pub fn dab(ui: &mut Ui, cx: &mut Context<'_>) {
    field(ui, "Grains a dab", |ui| {
        ui.add(Slider::new(&mut cx.tools.grains, 1..=1 << 20).logarithmic(true))
    })
    .on_hover_text("Drawing pours this many on each cell. Hold the button to keep pouring.");
}

fn legend(ui: &mut Ui, cx: &Context<'_>, rule: &Rule) {
    let (colours, k) = (cx.settings.theme.shades(rule), threshold(rule.lattice()) as usize);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = (ui.available_width() + 3.0) / (k + 1) as f32 - 3.0;
        for (grains, &colour) in colours[..=k].iter().enumerate() {
            let (rect, _) = ui.allocate_exact_size(Vec2::new(width.floor(), 34.0), Sense::hover());
            let (swatch, rim) = (rect.with_max_y(rect.top() + 16.0), ui.visuals().window_stroke);
            ui.painter().rect(swatch, 3.0, style::colour(colour), rim, egui::StrokeKind::Inside);
            let text = format!("{grains}{}", if grains == k { "+" } else { "" });
            let (font, ink) = (FontId::proportional(12.0), ui.visuals().text_color());
            ui.painter().text(rect.center_bottom(), Align2::CENTER_BOTTOM, text, font, ink);
        }
    });
}

impl SandpilePanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>, rule: &Rule) {
        style::heading(ui, "Grains on a cell");
        legend(ui, cx, rule);
        dab(ui, cx);

        style::heading(ui, "Start afresh");
        let world = &cx.status.world;
        let here = Request {
            rule: Some(rule.clone()),
            size: Some(world.size),
            edges: Some(world.edges),
            ..Request::new(Origin::Preset(Preset::Sandpile))
        };
        let mut form =
            |label: &str, grains: &mut u32, button: &str, request: &dyn Fn(u32) -> Request| {
                field(ui, label, |ui| {
                    let speed = f64::from(*grains).max(10.0) / 100.0;
                    let amount = DragValue::new(grains).range(0..=MAX_GRAINS).speed(speed);
                    let response = ui.add_sized([90.0, 22.0], amount);
                    if ui.button(button).clicked() {
                        cx.intents.push(Intent::Open(request(*grains)));
                    }
                    response
                });
            };
        form("In the middle", &mut self.grains, "New pile", &|n| Request {
            grains: Some(n),
            ..here.clone()
        });
        form("On every cell", &mut self.fill, "Fill", &|n| Request {
            fill: Some(n),
            ..here.clone()
        });
        let side = piles::side_for(self.grains);
        if !world.size.holds(Size::new(side, side)) {
            style::hint(
                ui,
                format!(
                    "That pile spreads to about {side} cells across, which is past this board's edge."
                ),
            );
        }
        let identity = ui
            .add_enabled(world.edges != Edges::Wrap, Button::new("Compute this board's identity"))
            .on_disabled_hover_text("A torus has none");
        if identity
            .on_hover_text("The pile that changes no recurrent pile when added to it")
            .clicked()
        {
            let origin = Origin::Preset(Preset::SandpileIdentity);
            cx.intents.push(Intent::Open(Request { origin, ..here }));
        }
    }
}
