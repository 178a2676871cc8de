//! Where Golly refuses a file that agar writes, or gives it another future.

use super::Format;
use crate::rule::{Program, Rule};
use crate::space::{Axis, Topology, World};

/// The most cells that Golly's Larger than Life algorithm takes within bounds.
const MOST_RANGED_CELLS: u64 = 1_000_000_000;

/// Why Golly will not run a file of `format` as agar does.
pub fn warnings(format: Format, world: &World) -> Vec<String> {
    let rule = &world.rule;
    match format {
        Format::Rle | Format::Mc => {
            let causes = [with_rule(format, world), with_bounds(world)];
            causes.into_iter().flatten().collect()
        }
        Format::Cells if *rule != Rule::life() => {
            vec![format!("cells has no place for the rule {rule} that Golly heeds; rle has")]
        }
        Format::Cells
        | Format::Txt
        | Format::Png
        | Format::Gif
        | Format::Svg
        | Format::Npy
        | Format::Agar => Vec::new(),
    }
}

fn with_rule(format: Format, world: &World) -> Option<String> {
    let (rule, name) = (&world.rule, format.extension());
    if rule.for_golly().is_none() {
        let lacks = if Program::of(rule).is_some() { "such rule" } else { "schedules" };
        return Some(format!("Golly has no {lacks}, so only agar will open this {name} file"));
    }
    if rule.fills_empty_space() && !world.has_background() {
        let lacks = match rule {
            Rule::Marked(_) => "marks under a B0 that flashes",
            Rule::Table(_) => "table under which empty space comes alive",
            _ if rule.states() > 2 => "B0 with more than two states",
            _ => "literal B0",
        };
        return Some(format!(
            "Golly has no {lacks}, so it cannot run this {name} file as agar does"
        ));
    }
    if world.is_literal_by_choice() {
        return Some(format!(
            "B0 is literal on this board, and Golly keeps it against the background, so it will \
             not run this {name} file as agar does; --b0 background gives Golly's reading"
        ));
    }
    // Only Golly's hashing algorithms read trees, and they have one rule for every generation.
    let flashes = world.stepping_rule().period() > 1;
    (format == Format::Mc && (flashes || matches!(rule, Rule::Ranged(_))))
        .then(|| format!("Golly opens a board under {rule} from rle, but not from mc"))
}

/// What Golly does with bounds that its Larger than Life algorithm lacks. It is said on reading a
/// file as well as on writing one.
pub fn with_bounds(world: &World) -> Option<String> {
    let (Rule::Ranged(ranged), topology) = (&world.rule, world.topology) else { return None };
    if topology == Topology::Plane {
        return None;
    }
    if topology.twist().is_some() {
        return Some(format!(
            "Golly refuses {} on twisted or shifted edges, so this board runs only in agar",
            world.rule
        ));
    }
    if topology.size().is_some_and(|size| size.area() > MOST_RANGED_CELLS) {
        return Some(format!(
            "Golly refuses {} on a board of more than 10⁹ cells, so this one runs only in agar",
            world.rule
        ));
    }
    // Golly takes an endless side as one of 0 cells.
    let sides = Axis::BOTH.map(|axis: Axis| topology.side(axis).unwrap_or(0));
    let [width, height] = sides.map(|side: u32| side.max(2 * ranged.shape.range));
    ([width, height] != sides).then(|| {
        format!(
            "this board is {topology}, but under {} Golly makes it {width} × {height}, and so \
             runs it differently",
            world.rule
        )
    })
}
