//! Themes, what colour stands for, and the gradient.

use egui::{Button, ComboBox, Mesh, Sense, Ui, Vec2};

use super::context::Context;
use crate::app::action::Action;
use crate::app::look::style;
use crate::app::look::widgets::{choice, field, named};
use crate::app::options::settings::{Appearance, Setting};
use crate::rule::CellKind;
use crate::view::theme::{Rgb, Stock, along};
use crate::view::tones::Colouring;

const MOST_STOPS: usize = 8;

pub fn ui(ui: &mut Ui, cx: &mut Context<'_>) {
    let settings = cx.settings;
    let mut theme = settings.theme.clone();
    field(ui, "Theme", |ui| {
        let stock = Stock::ALL.into_iter().find(|stock| stock.theme() == settings.theme);
        let list = ComboBox::from_id_salt("theme")
            .width(ui.available_width())
            .selected_text(stock.map_or("Your own", Stock::title));
        let shown = list.show_ui(ui, |ui| {
            for stock in Stock::ALL {
                ui.selectable_value(&mut theme, stock.theme(), stock.title());
            }
        });
        shown.response
    });

    match cx.status.world.rule.kind() {
        CellKind::States(_) | CellKind::Marked(_) => colouring(ui, cx),
        CellKind::Grains | CellKind::Entropy => {}
    }

    style::heading(ui, "Gradient");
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

    cx.set(Setting::Theme, &settings.theme, theme);

    style::heading(ui, "Show");
    let mut trails = settings.trails;
    let mut smooth = settings.smooth;
    ui.columns(2, |columns| {
        columns[0].checkbox(&mut trails, "Fading trails").on_hover_text("While the board runs");
        columns[1]
            .checkbox(&mut smooth, "Smooth changes")
            .on_hover_text("At up to 20 generations a second");
        cx.button(&mut columns[0], Action::Grid);
        cx.button(&mut columns[1], Action::Minimap);
        cx.button(&mut columns[0], Action::Legend);
    });
    cx.set(Setting::Trails, &settings.trails, trails);
    cx.set(Setting::Smooth, &settings.smooth, smooth);

    style::heading(ui, "Controls");
    let mut appearance = settings.appearance;
    choice(
        ui,
        &mut appearance,
        &[(Appearance::System, "System"), (Appearance::Light, "Light"), (Appearance::Dark, "Dark")],
    );
    cx.set(Setting::Appearance, &settings.appearance, appearance);
}

fn colouring(ui: &mut Ui, cx: &mut Context<'_>) {
    let settings = cx.settings;
    let mut colouring = settings.colouring;
    style::heading(ui, "Colour cells by");
    let colourings = [
        (Colouring::Plain, "Plain"),
        (Colouring::State, "State"),
        (Colouring::Age, "Age"),
        (Colouring::Phase, "Phase"),
        (Colouring::Heat, "Activity"),
    ];
    choice(ui, &mut colouring, &colourings);
    cx.set(Setting::Colouring, &settings.colouring, colouring);
    style::hint(
        ui,
        match colouring {
            Colouring::Plain => "One colour for all that live, and no trails.",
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
        for y in [0.0, 1.0] {
            mesh.colored_vertex(rect.lerp_inside([share, y]), style::colour(along(stops, share)));
        }
    }
    for first in 0..2 * steps {
        mesh.add_triangle(first, first + 1, first + 2);
    }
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
