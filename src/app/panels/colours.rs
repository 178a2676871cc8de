//! Themes, what colour stands for, and the gradient.

use egui::{Button, ComboBox, Mesh, Sense, Ui, Vec2};

use super::{Context, choice, field, named};
use crate::app::action::Action;
use crate::app::settings::Appearance;
use crate::app::style;
use crate::view::theme::{Rgb, Stock, along};
use crate::view::tones::Colouring;

const MOST_STOPS: usize = 8;

pub fn ui(ui: &mut Ui, cx: &mut Context<'_>) {
    let settings = &mut *cx.settings;
    field(ui, "Theme", |ui| {
        let stock = Stock::ALL.into_iter().find(|stock| stock.theme() == settings.theme);
        let list = ComboBox::from_id_salt("theme")
            .width(ui.available_width())
            .selected_text(stock.map_or("Your own", Stock::title));
        let shown = list.show_ui(ui, |ui| {
            for stock in Stock::ALL {
                ui.selectable_value(&mut settings.theme, stock.theme(), stock.title());
            }
        });
        shown.response
    });

    if cx.status.world.rule.is_life_family() {
        colouring(ui, &mut settings.colouring);
    }

    style::heading(ui, "Gradient");
    let theme = &mut settings.theme;
    gradient(ui, &mut theme.gradient);
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.x = 24.0;
        for (colour, name) in [
            (&mut theme.dying, "Dying"),
            (&mut theme.background, "Background"),
            (&mut theme.outside, "Outside"),
        ] {
            let swatch = ui.color_edit_button_srgb(colour);
            swatch.labelled_by(ui.label(name).id);
        }
    });

    style::heading(ui, "Show");
    ui.columns(2, |columns| {
        columns[0].checkbox(&mut cx.settings.trails, "Fading trails");
        columns[1]
            .checkbox(&mut cx.settings.smooth, "Smooth changes")
            .on_hover_text("At up to 20 generations a second");
        cx.button(&mut columns[0], Action::Grid);
        cx.button(&mut columns[1], Action::Minimap);
    });
    style::heading(ui, "Controls");
    choice(
        ui,
        &mut cx.settings.appearance,
        &[(Appearance::System, "System"), (Appearance::Light, "Light"), (Appearance::Dark, "Dark")],
    );
}

fn colouring(ui: &mut Ui, colouring: &mut Colouring) {
    style::heading(ui, "Colour cells by");
    let colourings = [
        (Colouring::State, "State"),
        (Colouring::Age, "Age"),
        (Colouring::Phase, "Phase"),
        (Colouring::Heat, "Activity"),
    ];
    choice(ui, colouring, &colourings);
    style::hint(
        ui,
        match colouring {
            Colouring::State => "Newborn, surviving, dying or dead.",
            Colouring::Age => "From newborn to 100 generations old.",
            Colouring::Phase => "The phase of the schedule in which each was born.",
            Colouring::Heat => "A heat map of where the board keeps changing.",
        },
    );
}

fn gradient(ui: &mut Ui, stops: &mut Vec<Rgb>) {
    let (rect, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 12.0), Sense::hover());
    let (mut mesh, steps) = (Mesh::default(), stops.len().max(2) as u32 - 1);
    for step in 0..=steps {
        let share = step as f32 / steps as f32;
        [0.0, 1.0].into_iter().for_each(|y| {
            mesh.colored_vertex(rect.lerp_inside([share, y]), style::colour(along(stops, share)))
        });
    }
    (0..2 * steps).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(mesh);

    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.x = 24.0;
        ui.spacing_mut().item_spacing.x = 4.0;
        for (index, stop) in stops.iter_mut().enumerate() {
            named(ui.color_edit_button_srgb(stop), &format!("Gradient colour {}", index + 1));
        }
        let mut button = |enabled: bool, icon: &str, name: &str| {
            named(ui.add_enabled(enabled, Button::new(icon)), name).on_hover_text(name).clicked()
        };
        if button(stops.len() < MOST_STOPS, "+", "Add a colour") {
            stops.push(along(stops, 1.0));
        }
        if button(stops.len() > 1, "–", "Remove the last colour") {
            stops.pop();
        }
    });
}
