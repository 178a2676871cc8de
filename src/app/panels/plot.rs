//! A plot of the board's counts over its generations.

use egui::Ui;
use egui_plot::{GridMark, Line, Plot, PlotPoints, VLine};

use super::context::Context;
use crate::app::style;
use crate::app::widgets::named;
use crate::live::Count;
use crate::units;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    Population,
    Density,
    Groups,
    /// The largest group's share of the board.
    LargestShare,
    /// Its cells.
    Largest,
}

impl Series {
    fn of(self, count: &Count) -> Option<f64> {
        Some(match self {
            Self::Population => count.population as f64,
            Self::Density => count.population as f64 / count.area? as f64,
            Self::Groups => count.tally?.groups as f64,
            Self::LargestShare => count.tally?.largest as f64 / count.area? as f64,
            Self::Largest => count.tally?.largest as f64,
        })
    }
}

pub fn plot(ui: &mut Ui, cx: &Context<'_>, series: Series, height: f32) {
    let (counts, is_share) =
        (&cx.status.counts, matches!(series, Series::Density | Series::LargestShare));
    let points: PlotPoints<'_> = counts
        .iter()
        .filter_map(|count| Some([count.generation as f64, series.of(count)?]))
        .collect();
    let line = Line::new("", points).width(1.0).color(style::good(ui));
    let now = VLine::new("", cx.status.generation as f64).color(ui.visuals().weak_text_color());
    let shown = Plot::new("counts")
        .height(height)
        .include_y(0.0)
        .include_y(if is_share { 0.01 } else { 1.0 })
        .y_axis_min_width(38.0)
        .y_axis_formatter(move |mark, _| match mark.value {
            share if is_share => units::percent(share),
            count @ ..1000.0 => count.to_string(),
            count => units::metric(count),
        })
        .x_grid_spacer(|input| round_marks(input.bounds, 1.0))
        .y_grid_spacer(move |input| round_marks(input.bounds, if is_share { 0.0 } else { 1.0 }))
        .allow_scroll(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_boxed_zoom(false)
        .grid_color(ui.visuals().widgets.hovered.bg_fill)
        .show(ui, |plot| {
            plot.line(line);
            if !cx.status.running {
                plot.vline(now);
            }
        });
    named(shown.response, &format!("Plot of {} counts", counts.len()));
}

/// Two to four marks at round numbers. A plot this small has no room for the usual powers of ten.
fn round_marks((low, high): (f64, f64), finest: f64) -> Vec<GridMark> {
    let (low, least) = (low.max(0.0), ((high - low) / 3.5).max(finest));
    let power = 10_f64.powf(least.log10().floor());
    let Some(step_size) = [1.0, 2.0, 5.0, 10.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least && step > 0.0)
    else {
        return Vec::new();
    };
    let values =
        (0..4).map(|index| ((low / step_size).ceil() + f64::from(index)) * step_size + 0.0);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}
