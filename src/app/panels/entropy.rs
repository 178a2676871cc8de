//! The parameters of Entropy of Life, and how its groups fare.

use egui::{DragValue, Slider, SliderClamping, Ui};

use super::context::Context;
use super::plot::{Series, plot};
use crate::app::look::style;
use crate::app::look::widgets::{choice, field, named};
use crate::rule::Entropy;
use crate::rule::entropy::Shares;
use crate::units;

#[derive(Default)]
pub struct EntropyPanel {
    plots_largest: bool,
}

/// Each end pushes the other, so the range is never reversed.
fn shares(ui: &mut Ui, label: &str, shares: &mut Shares) {
    ui.horizontal(|ui| {
        let width = ui.label(label).rect.width();
        ui.add_space(82.0 - width);
        let end = |ui: &mut Ui, name: &str, value: &mut u8, most: u8| {
            let drag = DragValue::new(value).range(0..=most).speed(0.2).suffix("%");
            named(ui.add(drag.update_while_editing(false)), &format!("{label} {name}"));
        };
        end(ui, "from", &mut shares.low, 100);
        shares.high = shares.high.max(shares.low);
        style::hint(ui, "up to");
        end(ui, "up to", &mut shares.high, Shares::MOST);
        shares.low = shares.low.min(shares.high);
    });
}

fn threshold<'a, T: egui::emath::Numeric>(
    value: &'a mut T,
    range: std::ops::RangeInclusive<T>,
    never: f64,
) -> Slider<'a> {
    Slider::new(value, range)
        .logarithmic(true)
        .smallest_positive(1.0)
        .clamping(SliderClamping::Edits)
        .update_while_editing(false)
        .custom_formatter(
            move |value, _| if value == never { "never".into() } else { value.to_string() },
        )
        .custom_parser(move |text| if text == "never" { Some(never) } else { text.parse().ok() })
}

impl EntropyPanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &Context<'_>, rule: &mut Entropy) {
        style::heading(ui, "Share of live neighbours, for");
        shares(ui, "Birth", &mut rule.birth);
        shares(ui, "Survival", &mut rule.survival);
        let explained = |ui: &mut Ui, label: &str, slider: Slider<'_>, hint: &str| {
            field(ui, label, |ui| ui.add(slider)).on_hover_text(hint);
        };
        explained(
            ui,
            "Marry at",
            threshold(&mut rule.marriage, 0..=256, 256.0),
            "A birth adds 1 entropy; with this much, it marries.",
        );
        explained(
            ui,
            "Cool every",
            threshold(&mut rule.cooling, 0..=1000, 0.0),
            "Each cell loses 1 after so many generations.",
        );
        explained(
            ui,
            "Divorce below",
            threshold(&mut rule.divorce, 0..=256, 0.0),
            "A group parts when its warmest cell is below this.",
        );

        let (counts, now) = (&cx.status.counts, &cx.status.generation);
        let latest = counts.iter().rfind(|count| count.generation <= *now);
        let [groups, largest] = match latest.and_then(|count| Some((count.tally?, count.area))) {
            Some((tally, None)) => [tally.groups, tally.largest].map(units::count),
            Some((tally, Some(area))) => {
                [units::count(tally.groups), units::percent(tally.largest as f64 / area as f64)]
            }
            None => Default::default(),
        };
        let labels = [format!("Groups {groups}"), format!("Largest {largest}")];
        choice(ui, &mut self.plots_largest, &[(false, &labels[0]), (true, &labels[1])]);
        let largest = if cx.status.world.topology.is_endless() {
            Series::Largest
        } else {
            Series::LargestShare
        };
        plot(ui, cx, if self.plots_largest { largest } else { Series::Groups }, 96.0);
    }
}
