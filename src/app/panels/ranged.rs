//! Larger than Life: by its range, neighbourhood and limits.

use egui::{ComboBox, DragValue, Rect, Sense, Ui, Vec2};

use crate::app::look::style;
use crate::app::look::widgets::{field, named};
use crate::rule::ranged::shape::{Cells, FORMS, Shape};
use crate::rule::ranged::{Conditions, Counts};
use crate::rule::{Lattice, MAX_STATES, Ranged, Rule};

/// Bosco's rule, or its like on hexagons.
pub fn usual_rule(lattice: Lattice, states: u16) -> Rule {
    let conditions = if lattice == Lattice::Hex { "S25-43,B26-34,NH" } else { "S33-57,B34-45" };
    format!("R5,C{states},{conditions}").parse().expect("it is a rule")
}

/// Returns the rule, if it was changed.
pub fn ui(ui: &mut Ui, rule: &Ranged) -> Option<Ranged> {
    let (mut shape, mut states) = (rule.shape.clone(), rule.states);
    let mut conditions = rule.conditions_at(0).clone();
    if let Cells::Form(form) = &mut shape.cells {
        field(ui, "Shape", |ui: &mut Ui| {
            let list = ComboBox::from_id_salt("form").width(ui.available_width()).height(420.0);
            let shown = list.selected_text(FORMS[*form as usize].2).show_ui(ui, |ui| {
                for (each, _, name) in FORMS {
                    ui.selectable_value(form, each, name);
                }
            });
            shown.response
        });
        let drag = DragValue::new(&mut shape.range).range(1..=form.max_range()).speed(0.05);
        field(ui, "Range", |ui: &mut Ui| ui.add(drag.update_while_editing(false)));
    }
    if shape.factors().is_none() {
        let drag = DragValue::new(&mut states).range(2..=MAX_STATES).speed(0.1);
        field(ui, "States", |ui: &mut Ui| ui.add(drag.update_while_editing(false)));
    }
    let [_, most] = rule.shape.limits();
    style::heading(ui, &format!("Live neighbours, of {most}"));
    limits(ui, "Birth", &mut conditions.birth, most);
    limits(ui, "Survival", &mut conditions.survival, most);
    picture(ui, &rule.shape);
    if shape != rule.shape {
        conditions = rescaled(&conditions, most, shape.limits()[1]);
    }
    Some(Ranged::new(shape, states, conditions)).filter(|changed| changed != rule)
}

/// The same shares of a neighbourhood of another size, which often gives a like behaviour.
fn rescaled(conditions: &Conditions, old: i32, new: i32) -> Conditions {
    let scaled = |count: i32| {
        let share = f64::from(count) / f64::from(old.max(1));
        ((share * f64::from(new)).round() as i32).max(count.min(1))
    };
    let all = |counts: &Counts| counts.intervals().iter().map(|ends| ends.map(scaled)).collect();
    Conditions { birth: all(&conditions.birth), survival: all(&conditions.survival) }
}

fn limits(ui: &mut Ui, label: &str, counts: &mut Counts, most: i32) {
    let &[[mut first, mut last]] = counts.intervals() else {
        let listed =
            if counts.intervals().is_empty() { "never".into() } else { counts.to_string() };
        field(ui, label, |ui: &mut Ui| ui.add(egui::Label::new(listed).truncate()));
        return;
    };
    let speed = f64::from(most) / 1000.0 + 0.03;
    field(ui, label, |ui: &mut Ui| {
        let response = ui.add(
            DragValue::new(&mut first).range(0..=last).speed(speed).update_while_editing(false),
        );
        ui.label("to");
        let drag =
            DragValue::new(&mut last).range(first..=most).speed(speed).update_while_editing(false);
        named(ui.add(drag), &format!("{label}, at most"));
        response
    });
    *counts = [[first, last]].into_iter().collect();
}

/// The neighbourhood as it is stored. A wide one is sampled.
fn picture(ui: &mut Ui, shape: &Shape) {
    const SIDE: f32 = 104.0;
    const MOST_CELLS: i32 = 12;
    let (reach, area) = (shape.reach() as i32, Vec2::new(ui.available_width(), SIDE));
    let (rect, _) = ui.allocate_exact_size(area, Sense::hover());
    let shown = reach.min(MOST_CELLS);
    let offsets = || (-shown..=shown).flat_map(|y| (-shown..=shown).map(move |x| [x, y]));
    let weight = |[x, y]: [i32; 2]| shape.weight(x * reach / shown, y * reach / shown);
    let heaviest = offsets().map(|at| weight(at).abs()).max().unwrap_or(1).max(1);
    let pitch = SIDE / (2 * shown + 1) as f32;
    for at @ [x, y] in offsets() {
        let colour = match weight(at) {
            _ if at == [0, 0] => ui.visuals().strong_text_color(),
            0 => ui.visuals().extreme_bg_color,
            weight => {
                let full = if weight > 0 { style::good(ui) } else { ui.visuals().error_fg_color };
                full.gamma_multiply(0.25 + 0.75 * weight.abs() as f32 / heaviest as f32)
            }
        };
        let centre = rect.center() + pitch * Vec2::new(x as f32, y as f32);
        ui.painter().rect_filled(
            Rect::from_center_size(centre, Vec2::splat(pitch - 1.0)),
            0.0,
            colour,
        );
    }
}
