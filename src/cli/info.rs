//! `agar info`

use std::path::PathBuf;

use serde_json::json;

use super::{options, terminal};
use crate::big::Big;
use crate::error::{Result, printable};
use crate::format::Reading;
use crate::rule::{Rule, catalogue};
use crate::scene::read_file_with;
use crate::space::{Axis, BigPoint, Board, CellMap, Topology};
use crate::units;

#[derive(clap::Args)]
pub struct Args {
    /// A file in any format; - is standard input
    file: PathBuf,

    /// In place of the file's rule
    #[arg(long)]
    rule: Option<String>,

    #[command(flatten)]
    folders: options::RuleFolders,

    #[command(flatten)]
    marks: options::MarkArgs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Result<()> {
    args.folders.install()?;
    let rule = args.rule.map(|text| Rule::typed(&text, Some(&args.file))).transpose()?;
    let reading =
        Reading { rule: rule.as_ref(), alive: args.marks.alive.as_ref(), ..Reading::default() };
    let loaded = read_file_with(&args.file, reading)?;
    terminal::warnings(loaded.warnings);
    let Board { header, pattern } = &loaded.board;
    let (world, notes, population) = (&header.world, &header.notes, pattern.exact_population()?);
    let (topology, frame) = (world.topology, loaded.board.exact_frame()?);
    let side = |axis: Axis| {
        let has_side = topology.side(axis).is_some() || pattern.extent().is_some();
        if has_side { frame.side(axis) } else { Big::ZERO }
    };
    let rule = (!loaded.needs_rule).then(|| world.rule.to_string());
    let b0 = world.b0_in_effect().map(|reading| reading.to_string());
    if args.json {
        return terminal::json(json!({
            "format": loaded.format,
            "rule": rule,
            "b0": b0,
            "edges": topology.edges().name(),
            "width": side(Axis::X),
            "height": side(Axis::Y),
            "bounded": !topology.is_endless(),
            "generation": header.generation,
            "population": population,
            "name": notes.name,
            "author": notes.author,
            "comments": notes.comments,
        }));
    }
    let rule = match (rule, catalogue::entry_for(&world.rule)) {
        (None, _) => format!("none named; the cells need {} states", world.rule.states()),
        (Some(rule), Some(named)) => format!("{rule} ({})", named.name),
        (Some(rule), None) => rule,
    };
    let edges = topology.edges();
    let edges = match topology {
        Topology::Bounded { size, .. } => match topology.twist() {
            Some(twist) => format!("{edges} (:{})", twist.suffix(size)),
            None => edges.to_string(),
        },
        Topology::Plane => {
            let BigPoint { x, y } = &frame.first;
            format!("none: the endless plane, with the top left at ({x}, {y})")
        }
        Topology::Tube { along: Axis::X, .. } => {
            format!("{edges} above and below, endless sideways")
        }
        Topology::Tube { along: Axis::Y, .. } => {
            format!("{edges} at the sides, endless up and down")
        }
    };
    let mut rows: Vec<(&str, String)> = vec![
        ("format", loaded.format.into()),
        ("rule", rule),
        ("size", format!("{} × {}", side(Axis::X), side(Axis::Y))),
        ("edges", edges),
        ("generation", units::count(&header.generation)),
        ("population", units::count(population)),
    ];
    rows.extend(b0.map(|reading| ("B0", reading)));
    rows.extend(notes.name.clone().map(|name| ("name", name)));
    rows.extend(notes.author.clone().map(|author| ("author", author)));
    rows.extend(notes.comments.iter().map(|comment| ("comment", comment.clone())));
    rows.iter().try_for_each(|(label, value)| {
        terminal::result(format_args!("{label:<11} {}", printable(value)))
    })
}
