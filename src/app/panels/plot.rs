//! A plot of the board's counts over its generations.

use egui::{Pos2, Ui};
use egui_plot::{GridMark, Plot, VLine};

use super::context::Context;
use crate::app::style;
use crate::app::widgets::named;
use crate::big::Big;
use crate::live::Count;
use crate::units;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    Population,
    /// On both axes, so that growth by any power is a straight line.
    PopulationInLogarithms,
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
            Self::Population => plotted(&count.population),
            Self::PopulationInLogarithms => {
                (count.population > 0).then(|| count.population.log10())?
            }
            Self::Density => count.population.to_f64() / count.area? as f64,
            Self::Groups => count.tally?.groups as f64,
            Self::LargestShare => count.tally?.largest as f64 / count.area? as f64,
            Self::Largest => count.tally?.largest as f64,
        })
    }
}

/// A plot needs some room below the largest float.
fn plotted(number: &Big) -> f64 {
    number.to_f64().min(1e300)
}

fn mark_text(value: f64, is_logarithm: bool) -> String {
    match value {
        _ if is_logarithm => format!("1e{value}"),
        ..1000.0 => value.to_string(),
        _ => units::metric(value),
    }
}

pub fn plot(ui: &mut Ui, cx: &Context<'_>, series: Series, height: f32) {
    let (counts, is_share) =
        (&cx.status.counts, matches!(series, Series::Density | Series::LargestShare));
    let is_logarithm = series == Series::PopulationInLogarithms;
    let x = |generation: &Big| {
        if is_logarithm { (generation + 1).log10() } else { plotted(generation) }
    };
    let points: Vec<[f64; 2]> =
        counts.iter().filter_map(|count| Some([x(&count.generation), series.of(count)?])).collect();
    let [first, last] = generations_on_show(&points, x(&cx.status.generation));
    let now = VLine::new("", x(&cx.status.generation)).color(ui.visuals().weak_text_color());
    let shown = Plot::new("counts")
        .height(height)
        .include_x(first)
        .include_x(last)
        .include_y(0.0)
        .include_y(points.iter().map(|&[_, y]| y).fold(0.0, f64::max))
        .include_y(if is_share { 0.01 } else { 1.0 })
        .y_axis_min_width(38.0)
        .y_axis_formatter(move |mark, _| match mark.value {
            share if is_share => units::percent(share),
            count => mark_text(count, is_logarithm),
        })
        .x_axis_formatter(move |mark, _| match mark.value {
            ..1e7 if !is_logarithm => mark.value.to_string(),
            generation => mark_text(generation, is_logarithm),
        })
        .x_grid_spacer(|input| round_marks(input.bounds, 1.0))
        .y_grid_spacer(move |input| round_marks(input.bounds, if is_share { 0.0 } else { 1.0 }))
        .allow_scroll(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_boxed_zoom(false)
        .grid_color(ui.visuals().widgets.hovered.bg_fill)
        .show(ui, |plot| {
            if !cx.status.running {
                plot.vline(now);
            }
        });
    // A line that turns back sharply has its joints drawn as long wedges, so each stretch is by itself.
    let places = points.into_iter().map(|point| shown.transform.position_from_point(&point.into()));
    let painter = ui.painter_at(*shown.transform.frame());
    for pair in thinned(places).windows(2) {
        painter.line_segment([pair[0], pair[1]], (1.0, style::good(ui)));
    }
    named(shown.response, &format!("Plot of {} counts", counts.len()));
}

/// All that were counted and the one that is `now`, and at least ten.
fn generations_on_show(points: &[[f64; 2]], now: f64) -> [f64; 2] {
    let [first, last] = [points.first(), points.last()].map(|point| point.map_or(now, |&[x, _]| x));
    let first = first.min(now);
    [first, last.max(now).max(first + 10.0).max(first * (1.0 + 1e-9))]
}

/// For each column of the screen, its highest and its lowest place.
fn thinned(places: impl Iterator<Item = Pos2>) -> Vec<Pos2> {
    let places: Vec<Pos2> = places.collect();
    let columns = places.chunk_by(|a, b| a.x.floor() == b.x.floor());
    let extremes = |column: &[Pos2]| {
        let highest =
            column.iter().fold(column[0], |best, &it| if it.y < best.y { it } else { best });
        let lowest =
            column.iter().fold(column[0], |best, &it| if it.y > best.y { it } else { best });
        if highest.x <= lowest.x { [highest, lowest] } else { [lowest, highest] }
    };
    columns.flat_map(extremes).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_count_gets_an_axis_of_ten_generations() {
        assert_eq!(generations_on_show(&[[2000.0, 7.0]], 2000.0), [2000.0, 2010.0]);
        assert_eq!(generations_on_show(&[[0.0, 7.0], [500.0, 9.0]], 80.0), [0.0, 500.0]);
    }

    #[test]
    fn a_busy_line_keeps_two_places_a_column() {
        let busy = (0..400).map(|n| Pos2::new(n as f32 / 100.0, (n % 100 % 7) as f32));
        let heights: Vec<f32> = thinned(busy).iter().map(|place| place.y).collect();
        assert_eq!(heights, [0.0, 6.0].repeat(4));
    }
}
