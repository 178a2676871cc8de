//! Pouring grains, starting a pile, and what its colours mean.

use egui::{Align2, Button, DragValue, FontId, Sense, Slider, Ui, Vec2};

use super::context::Context;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::field;
use crate::rule::Rule;
use crate::rule::sandpile::{MAX_GRAINS, threshold};
use crate::scene::piles;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request};
use crate::space::{EdgeChoice, Edges, Size};

pub struct SandpilePanel {
    grains: u32,
    fill: u32,
}

impl Default for SandpilePanel {
    fn default() -> Self {
        Self { grains: 20_000, fill: 6 }
    }
}

pub fn grains_per_click(ui: &mut Ui, cx: &mut Context<'_>) {
    let mut options = cx.tools.options;
    field(ui, "Grains per click", |ui| {
        ui.add(Slider::new(&mut options.grains, 1..=1 << 20).logarithmic(true))
    })
    .on_hover_text("Drawing pours this many on each cell. Hold the button to keep pouring.");
    cx.set_tools(options);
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
        grains_per_click(ui, cx);

        style::heading(ui, "Start afresh");
        let topology = cx.status.world.topology;
        // A fill and the identity need bounds, so from an endless board they get their usual ones.
        let here = Request {
            rule: Some(rule.clone()),
            size: topology.size(),
            edges: topology.size().map(|_| topology.edges()),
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
            edges: here.edges.or(Some(EdgeChoice::Plane)),
            ..here.clone()
        });
        form("On every cell", &mut self.fill, "Fill", &|n| Request {
            fill: Some(n),
            ..here.clone()
        });
        let side = piles::side_for(self.grains);
        if topology.size().is_some_and(|size: Size| !size.holds(Size::new(side, side))) {
            style::hint(
                ui,
                format!(
                    "That pile spreads to about {side} cells across, which is past this board's edge."
                ),
            );
        }
        let is_torus = here.edges.and_then(EdgeChoice::edges).is_some_and(Edges::is_closed);
        let label = if topology.is_endless() {
            "Compute a bounded board's identity"
        } else {
            "Compute this board's identity"
        };
        let identity = ui
            .add_enabled(!is_torus, Button::new(label))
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
