//! A plot of the board's counts over its generations.

use egui::{Color32, Pos2, Ui};
use egui_plot::{GridMark, Plot, VLine};

use super::context::Context;
use crate::app::look::style;
use crate::app::look::widgets::named;
use crate::big::Big;
use crate::live::{Count, CountSeries};
use crate::units;

/// The radius of the dot for a count that stands alone.
const DOT: f32 = 1.5;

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
    /// The cells in a state from 1 on.
    State(u8),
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
            Self::State(state) => *count.states.as_ref()?.get(usize::from(state) - 1)? as f64,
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
    plot_several(ui, cx, &[(series, style::good(ui))], height);
}

/// Each in its colour, on the axes of the first.
pub fn plot_several(ui: &mut Ui, cx: &Context<'_>, all: &[(Series, Color32)], height: f32) {
    let series = all[0].0;
    let (counts, is_share) =
        (&cx.status.counts, matches!(series, Series::Density | Series::LargestShare));
    let is_logarithm = series == Series::PopulationInLogarithms;
    let x = |generation: &Big| {
        if is_logarithm { (generation + 1).log10() } else { plotted(generation) }
    };
    let counted = unbroken_stretches(counts, all.len());
    let stretches_of = |&(series, _): &(Series, Color32)| -> Vec<Vec<[f64; 2]>> {
        let point = |count: &&Count| Some([x(&count.generation), series.of(count)?]);
        counted.iter().map(|stretch| stretch.iter().filter_map(point).collect()).collect()
    };
    let stretches: Vec<Vec<Vec<[f64; 2]>>> = all.iter().map(stretches_of).collect();
    let points: Vec<[f64; 2]> = stretches.concat().concat();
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
    let place = |&point: &[f64; 2]| shown.transform.position_from_point(&point.into());
    // A dot at the frame's very edge would be cut in half.
    let painter = ui.painter_at(shown.transform.frame().expand(DOT));
    for (stretches, &(_, colour)) in stretches.iter().zip(all) {
        for line in lines(stretches.iter().map(|stretch| stretch.iter().map(place).collect())) {
            if line[line.len() - 1].x - line[0].x < DOT {
                painter.circle_filled(line[0], DOT, colour);
            }
            // A line that turns back sharply has its joints drawn as long wedges, so each piece is by itself.
            for pair in thinned(line.into_iter()).windows(2) {
                painter.line_segment([pair[0], pair[1]], (1.0, colour));
            }
        }
    }
    named(shown.response, &format!("Plot of {} counts", counts.len()));
}

/// The counts for so many `lines`, parted wherever a generation has none. Of very many, only some are taken.
fn unbroken_stretches(counts: &CountSeries, lines: usize) -> Vec<Vec<&Count>> {
    const MOST_POINTS: usize = 8192;
    let stride = counts.len() * lines / MOST_POINTS + 1;
    let last = counts.last().map(|last: &Count| (counts.len() - 1, last));
    let mut taken: Vec<(usize, &Count)> =
        counts.iter().enumerate().step_by(stride).chain(last).collect();
    taken.dedup_by_key(|&mut (index, _)| index);
    let is_unbroken = |(from, earlier): &(usize, &Count), (to, later): &(usize, &Count)| {
        &later.generation - &earlier.generation == (to - from) as u64
    };
    let stretches = taken.chunk_by(is_unbroken);
    stretches.map(|stretch| stretch.iter().map(|&(_, count)| count).collect()).collect()
}

/// The `stretches`, joined where the gap between them is too narrow to show.
fn lines(stretches: impl Iterator<Item = Vec<Pos2>>) -> Vec<Vec<Pos2>> {
    const NARROWEST_GAP: f32 = 2.0;
    let mut lines: Vec<Vec<Pos2>> = Vec::new();
    for stretch in stretches.filter(|stretch: &Vec<Pos2>| !stretch.is_empty()) {
        match lines.last_mut() {
            Some(line) if stretch[0].x - line[line.len() - 1].x < NARROWEST_GAP => {
                line.extend(stretch)
            }
            _ => lines.push(stretch),
        }
    }
    lines
}

/// All that were counted and the one that is `now`, and at least ten.
fn generations_on_show(points: &[[f64; 2]], now: f64) -> [f64; 2] {
    let [first, last] = [points.first(), points.last()].map(|point| point.map_or(now, |&[x, _]| x));
    let first = first.min(now);
    [first, last.max(now).max(first + 10.0).max(first * (1.0 + 1e-9))]
}

/// For each column of the screen, its highest and its lowest place; of a level run, its ends.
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
    let kept: Vec<Pos2> = columns.flat_map(extremes).collect();
    // egui rounds a level piece to whole pixels, which can leave nothing of one that is a pixel long.
    let levels = kept.chunk_by(|a, b| a.y == b.y);
    let mut ends: Vec<Pos2> = levels.flat_map(|level| [level[0], level[level.len() - 1]]).collect();
    ends.dedup();
    ends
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
    fn no_line_crosses_generations_that_were_not_counted() {
        let mut counts = CountSeries::default();
        for generation in (0..20_000).chain([20_010, 90_000]) {
            let generation = Big::from(generation);
            counts.insert(Count {
                generation,
                population: 5.into(),
                area: None,
                tally: None,
                states: None,
            });
        }
        let place = |count: &&Count| Pos2::new(count.generation.to_f64() as f32 / 10.0, 0.0);
        let stretches = unbroken_stretches(&counts, 1);
        let lines = lines(stretches.iter().map(|stretch| stretch.iter().map(place).collect()));
        let ends: Vec<[f32; 2]> = lines.iter().map(|it| [it[0].x, it[it.len() - 1].x]).collect();
        assert_eq!(ends, [[0.0, 1999.8], [9000.0, 9000.0]]);
    }

    #[test]
    fn a_level_line_is_one_piece() {
        let level = (0..200).map(|n| Pos2::new(n as f32, 7.0));
        assert_eq!(thinned(level), [Pos2::new(0.0, 7.0), Pos2::new(199.0, 7.0)]);
    }

    #[test]
    fn a_busy_line_keeps_two_places_a_column() {
        let busy = (0..400).map(|n| Pos2::new(n as f32 / 100.0, (n % 100 % 7) as f32));
        let heights: Vec<f32> = thinned(busy).iter().map(|place| place.y).collect();
        assert_eq!(heights, [0.0, 6.0].repeat(4));
    }
}
