//! How the controls look.

use egui::{Color32, CornerRadius, FontId, RichText, Stroke, TextStyle, Theme, Vec2};

use crate::view::theme::Rgb;

pub const SELECTION: Color32 = Color32::from_rgb(0x5a, 0xc8, 0xfa);
pub const MARK: Color32 = Color32::from_rgb(0xff, 0x4f, 0x9a);
pub const IN_HAND: Color32 = Color32::from_rgb(0xff, 0xc8, 0x4a);

pub fn colour([r, g, b]: Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// The colour of good news.
pub fn good(ui: &egui::Ui) -> Color32 {
    ui.visuals().hyperlink_color
}

/// A small heading with space above it.
pub fn heading(ui: &mut egui::Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(1.0).weak());
}

/// A line of explanation.
pub fn hint(ui: &mut egui::Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(12.0).weak());
}

pub fn install(context: &egui::Context) {
    let hex = |value: u32| Color32::from_rgb((value >> 16) as u8, (value >> 8) as u8, value as u8);
    #[rustfmt::skip]
    let schemes = [
        //              panel     field     control   hovered   line      text      faint     accent    on accent good      error
        (Theme::Dark,  [0x151922, 0x0c0f16, 0x252b38, 0x323a4b, 0x272d3a, 0xdde2ec, 0xa9b1c1, 0x1d6f63, 0xf2fffb, 0x5fdcb8, 0xff9c94]),
        (Theme::Light, [0xf4f5f7, 0xffffff, 0xe0e3e9, 0xd0d5de, 0xd5d9e0, 0x14181f, 0x4d5563, 0xa6e3d2, 0x063a30, 0x05624b, 0xa4150f]),
    ];
    for (theme, colours) in schemes {
        let [panel, field, control, hovered, line, text, faint, accent, on_accent, good, error] =
            colours.map(hex);
        context.style_mut_of(theme, |style| {
            style.spacing.item_spacing = Vec2::new(6.0, 6.0);
            style.spacing.button_padding = Vec2::new(8.0, 3.0);
            style.spacing.interact_size.y = 22.0;
            // A scroll bar takes no room, so that controls keep their places when one appears.
            style.spacing.scroll = egui::style::ScrollStyle {
                floating_allocated_width: 0.0,
                ..egui::style::ScrollStyle::thin()
            };
            style.interaction.selectable_labels = false;
            style.text_styles.insert(TextStyle::Heading, FontId::proportional(17.0));

            let visuals = &mut style.visuals;
            visuals.panel_fill = panel;
            visuals.window_fill = panel;
            visuals.extreme_bg_color = field;
            visuals.window_stroke = Stroke::new(1.0, line);
            visuals.weak_text_color = Some(faint);
            visuals.hyperlink_color = good;
            visuals.error_fg_color = error;
            visuals.warn_fg_color = error;
            visuals.selection.bg_fill = accent;
            visuals.selection.stroke.color = on_accent;
            visuals.slider_trailing_fill = true;
            // A blinking cursor would keep an untouched window drawing.
            visuals.text_cursor.blink = false;
            let widgets = &mut visuals.widgets;
            widgets.noninteractive.bg_stroke.color = line;
            for (state, fill) in [
                (&mut widgets.noninteractive, panel),
                (&mut widgets.inactive, control),
                (&mut widgets.hovered, hovered),
                (&mut widgets.active, hovered),
                (&mut widgets.open, control),
            ] {
                state.bg_fill = fill;
                state.weak_bg_fill = fill;
                state.fg_stroke.color = text;
                state.corner_radius = CornerRadius::same(5);
            }
            widgets.active.bg_stroke = Stroke::new(1.5, good);
        });
    }
    context.options_mut(|options| options.fallback_theme = Theme::Dark);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::theme::contrast;

    #[test]
    fn all_text_has_a_contrast_of_four_and_a_half_to_one() {
        let context = egui::Context::default();
        install(&context);
        for theme in [Theme::Dark, Theme::Light] {
            let visuals = context.style_of(theme).visuals.clone();
            let widgets = &visuals.widgets;
            let inks = [
                visuals.text_color(),
                visuals.strong_text_color(),
                visuals.weak_text_color(),
                visuals.hyperlink_color,
                visuals.error_fg_color,
                visuals.warn_fg_color,
            ];
            let grounds = [
                visuals.panel_fill,
                visuals.extreme_bg_color,
                widgets.inactive.bg_fill,
                widgets.hovered.bg_fill,
            ];
            let pairs = inks.into_iter().flat_map(|ink| grounds.map(|ground| [ink, ground]));
            for pair in pairs.chain([[visuals.selection.stroke.color, visuals.selection.bg_fill]]) {
                let ratio = contrast(pair.map(|colour| [colour.r(), colour.g(), colour.b()]));
                assert!(ratio >= 4.5, "{theme:?}: {pair:?} has {ratio}");
            }
        }
    }
}
