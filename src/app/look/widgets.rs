//! Controls that several panels use.

use egui::{Button, Response, RichText, Ui};

use crate::units;

/// A row with a label in a column of its own. The label also names the control for screen readers.
pub fn field(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    const LABEL_WIDTH: f32 = 82.0;
    let row = ui.horizontal(|ui| {
        let label = ui.label(label);
        ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
        ui.spacing_mut().slider_width = ui.available_width() - 66.0;
        control(ui).labelled_by(label.id)
    });
    row.inner
}

/// Names a control for screen readers, where its place or its picture says it to the eye.
pub fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// A row of buttons of which one is chosen. Returns whether that changed.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) -> bool {
    let before = *value;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        // Each has the width of its label, and an even share of the rest.
        let font = egui::TextStyle::Button.resolve(ui.style());
        let label_width = |&(_, label): &(T, &str)| {
            ui.painter().layout_no_wrap(label.into(), font.clone(), egui::Color32::WHITE).size().x
        };
        let widths: Vec<f32> = options.iter().map(label_width).collect();
        let rest = ui.available_width() + 3.0 - widths.iter().sum::<f32>();
        for (&(option, label), width) in options.iter().zip(widths) {
            let width = (width + rest / options.len() as f32 - 3.0).floor();
            if ui.add_sized([width, 24.0], Button::new(label).selected(option == *value)).clicked()
            {
                *value = option;
            }
        }
    });
    *value != before
}

/// Convex polygons, in points from a button's centre. The fonts have no such symbols.
pub type Icon = &'static [&'static [[f32; 2]]];

pub fn paint_icon(ui: &Ui, button: &Response, icon: Icon) {
    let ink = ui.visuals().text_color().gamma_multiply(if button.enabled() { 1.0 } else { 0.4 });
    paint_icon_at(ui, button.rect.center(), icon, ink);
}

pub fn paint_icon_at(ui: &Ui, centre: egui::Pos2, icon: Icon, ink: egui::Color32) {
    for polygon in icon {
        let points = polygon.iter().map(|&offset| centre + egui::Vec2::from(offset)).collect();
        ui.painter().add(egui::Shape::convex_polygon(points, ink, egui::Stroke::NONE));
    }
}

/// Room for text that comes and goes, so that the controls below keep their places.
pub fn slot(ui: &mut Ui, name: &str, height: f32, contents: impl FnOnce(&mut Ui)) {
    let area = egui::ScrollArea::vertical().id_salt(name).auto_shrink(false);
    area.min_scrolled_height(height).max_height(height).show(ui, contents);
}

pub fn complaint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(12.0).color(ui.visuals().error_fg_color));
}

pub fn density_slider(density: &mut f64) -> egui::Slider<'_> {
    let slider = egui::Slider::new(density, 0.0..=1.0).clamping(egui::SliderClamping::Edits);
    slider
        .custom_formatter(|share, _| units::percent(share))
        .custom_parser(|text| Some(text.trim_end_matches('%').trim().parse::<f64>().ok()? / 100.0))
}
