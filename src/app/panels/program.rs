//! A rule in WGSL: a slider for each of its parameters, and the seed of its chance.

use egui::{DragValue, Slider, SliderClamping, Ui};

use crate::app::look::style;
use crate::app::look::widgets::{complaint, field, named};
use crate::rule::program::Parameter;
use crate::rule::program::scalar::{Scalar, Type};
use crate::rule::{Family, Moves, Program};

#[derive(Default)]
pub struct ProgramPanel {
    /// Why the last value was not taken.
    refusal: Option<String>,
}

impl ProgramPanel {
    /// Returns the program, if it was changed.
    pub fn ui(&mut self, ui: &mut Ui, program: &Program) -> Option<Program> {
        if program.parameters().count() > 0 {
            style::heading(ui, "Parameters");
        }
        let values = program.parameters().map(|(parameter, value)| control(ui, parameter, value));
        let values: Vec<Scalar> = values.collect();
        let mut changed = None;
        if !values.iter().copied().eq(program.parameters().map(|(_, value)| value)) {
            let outcome = program.with_values(values);
            self.refusal = outcome.as_ref().err().map(|it| format!("With that value, {it}"));
            changed = outcome.ok();
        }
        if program.moves() == Moves::None {
            field(ui, "Chance's seed", |ui| {
                let response = ui.monospace(program.seed().to_string());
                if ui
                    .button("Another")
                    .on_hover_text("The same seed gives the same cells")
                    .clicked()
                {
                    changed = Some(program.with_seed(fastrand::u32(..).into()));
                }
                response
            });
        }
        if let Some(refusal) = &self.refusal {
            complaint(ui, refusal);
        }
        changed
    }
}

/// Returns the value that the parameter is to have.
fn control(ui: &mut Ui, parameter: &Parameter, value: Scalar) -> Scalar {
    let (label, [least, most]) = (format!("{:.24}", parameter.name), parameter.range);
    if value.ty == Type::Bool {
        let mut is_on = value.bits == 1;
        ui.checkbox(&mut is_on, label);
        return Scalar::bool(is_on);
    }
    let mut number = value.to_f64();
    let shown = |number: f64, _| Scalar::from_f64(value.ty, number).to_string();
    let response = field(ui, &label, |ui| {
        const NUMBER_WIDTH: f32 = 74.0;
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - 10.0;
        let mut slider = Slider::new(&mut number, least..=most)
            .show_value(false)
            .clamping(SliderClamping::Never);
        slider = match value.ty {
            // A probability that is far below the slider's end would have no room on a plain one.
            Type::F32 => slider.logarithmic(
                least >= 0.0 && (1e-30..most / 15.0).contains(&parameter.default.to_f64()),
            ),
            _ => slider.step_by(1.0),
        };
        let dragged = ui.add(slider);
        let speed = if value.ty == Type::F32 {
            (number.abs() / 100.0).max((most - least) / 1e6)
        } else {
            0.05
        };
        let typed = DragValue::new(&mut number)
            .speed(speed)
            .custom_formatter(shown)
            .update_while_editing(false);
        dragged | named(ui.add_sized([NUMBER_WIDTH, 20.0], typed), &format!("Value of {label}"))
    });
    let wanted = if value.ty == Type::F32 { number } else { number.round() };
    Some(Scalar::from_f64(value.ty, wanted))
        .filter(|it| response.changed() && it.to_f64().is_finite())
        .unwrap_or(value)
}
