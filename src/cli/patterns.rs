//! `agar patterns`

use serde_json::{Value, json};

use super::terminal;
use crate::error::Result;
use crate::library::patterns;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Result<()> {
    if args.json {
        let objects: Vec<Value> = (patterns().iter())
            .map(|p| json!({ "name": p.name, "kind": p.kind, "discoverer": p.discoverer, "description": p.description }))
            .collect();
        return terminal::json(json!({ "patterns": objects }));
    }
    patterns().iter().try_for_each(|p| {
        let credit = p.discoverer.map(|name| format!(" Found by {name}.")).unwrap_or_default();
        terminal::result(format_args!("{:<26} {:<12} {}{credit}", p.name, p.kind, p.description))
    })
}
