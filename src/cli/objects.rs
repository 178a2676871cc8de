//! Counts of objects, as `census`, `fate` and `search` print them.

use serde_json::{Value, json};

use super::terminal;
use crate::analysis::census::Object;
use crate::error::Result;
use crate::units;

pub fn json(object: &Object, count: u64) -> Value {
    let mut entry = json!({
        "apgcode": object.apgcode,
        "name": object.name,
        "class": object.class(),
        "period": object.period,
        "speed": object.speed,
        "count": count,
    });
    if object.growth.is_some() {
        entry["emits"] = object.emits.iter().map(|(made, count)| json(made, *count)).collect();
    }
    entry
}

/// A table with a row for each object, its count and a text for the column `example`.
pub fn print(example: &str, rows: Vec<(&Object, u64, String)>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let mut table = vec![["count", "name", "what", example, "apgcode"].map(String::from)];
    for (object, count, example) in rows {
        let name = object.name.clone().unwrap_or_default();
        table.push([units::count(count), name, object.summary(), example, object.apgcode.clone()]);
    }
    let width =
        |column: usize| table.iter().fold(0, |most, row| row[column].chars().count().max(most));
    let [a, b, c, d] = [0, 1, 2, 3].map(width);
    table.iter().try_for_each(|[count, name, what, example, apgcode]| {
        terminal::result(format_args!("{count:>a$}  {name:b$}  {what:c$}  {example:d$}  {apgcode}"))
    })
}
