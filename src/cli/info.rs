//! `agar info`

use std::path::PathBuf;

use serde_json::json;

use super::{options, terminal};
use crate::error::{Result, printable};
use crate::rule::catalogue;
use crate::scene::request::read_file;
use crate::units;

#[derive(clap::Args)]
pub struct Args {
    /// A file in any format; - is standard input
    file: PathBuf,

    /// In place of the file's rule
    #[arg(long)]
    rule: Option<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Result<()> {
    let loaded = read_file(&args.file, options::rule(args.rule.as_deref())?.as_ref())?;
    terminal::warnings(loaded.warnings);
    let (header, cells) = (&loaded.board.header, &loaded.board.cells);
    let (world, notes, population) = (&header.world, &header.notes, header.world.population(cells));
    // An empty pattern is held as one dead cell, but its bounding box has none.
    let side = |axis: usize| match header.endless[axis] {
        Some(_) if cells.population() == 0 => 0,
        _ => world.size.sides()[axis],
    };
    let rule = (!loaded.needs_rule).then(|| world.rule.to_string());
    if args.json {
        return terminal::result(json!({
            "format": loaded.format,
            "rule": rule,
            "edges": world.edges.name(),
            "width": side(0),
            "height": side(1),
            "bounded": !header.is_endless(),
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
    let edges = match header.endless {
        [None, None] => world.edges.to_string(),
        [Some(x), Some(y)] => format!("none: the endless plane, with the top left at ({x}, {y})"),
        [Some(_), None] => format!("{} above and below, endless sideways", world.edges),
        [None, Some(_)] => format!("{} at the sides, endless up and down", world.edges),
    };
    let mut rows: Vec<(&str, String)> = vec![
        ("format", loaded.format.into()),
        ("rule", rule),
        ("size", format!("{} × {}", side(0), side(1))),
        ("edges", edges),
        ("generation", units::count(header.generation)),
        ("population", units::count(population)),
    ];
    rows.extend(notes.name.clone().map(|name| ("name", name)));
    rows.extend(notes.author.clone().map(|author| ("author", author)));
    rows.extend(notes.comments.iter().map(|comment| ("comment", comment.clone())));
    rows.iter().try_for_each(|(label, value)| {
        terminal::result(format_args!("{label:<11} {}", printable(value)))
    })
}
