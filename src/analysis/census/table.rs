//! Counts of objects as CSV.

use std::io::{self, Write};
use std::path::Path;

use super::count::Census;
use super::object::Object;
use crate::error::{Error, Result, shown};
use crate::format;

/// What a row counts.
#[derive(Clone, Copy)]
pub enum Counted<'a> {
    Object(&'a Object),
    /// What is no object, by the words for its class.
    Other(&'a str),
}

/// Writes a row for each thing: what it is, its count, and a last column named `examples`.
pub fn save<'a>(
    path: &Path,
    examples: &str,
    rows: impl Iterator<Item = (Counted<'a>, u64, String)>,
) -> Result<()> {
    let write = |output: &mut dyn Write| -> io::Result<()> {
        let mut table = csv::Writer::from_writer(output);
        table.write_record(["apgcode", "name", "class", "period", "speed", "count", examples])?;
        for (counted, count, examples) in rows {
            let (object, class) = match counted {
                Counted::Object(object) => (Some(object), object.class()),
                Counted::Other(class) => (None, class),
            };
            table.write_record([
                object.map_or("", |object| &object.apgcode),
                object.and_then(|object| object.name.as_deref()).unwrap_or(""),
                class,
                &object.map_or(String::new(), |object| object.period.to_string()),
                object.and_then(|object| object.speed.as_deref()).unwrap_or(""),
                &count.to_string(),
                &examples,
            ])?;
        }
        table.flush()
    };
    format::file::replace(path, |output| {
        write(output).map_err(|source| Error::Write { file: shown(path), source })
    })
}

impl Census {
    /// With the top left corners of a few of each object, as `x y; x y`.
    pub fn save(&self, path: &Path) -> Result<()> {
        const PLACES: usize = 100;
        let objects =
            self.entries.iter().map(|entry| (Counted::Object(&entry.object), &entry.sightings));
        let unsettled = (self.unsettled.count > 0)
            .then_some((Counted::Other("unsettled cells"), &self.unsettled));
        let rows = objects.chain(unsettled).map(|(object, sightings)| {
            let places = sightings.places.iter().take(PLACES);
            let places: Vec<String> = places.map(|at| format!("{} {}", at.left, at.top)).collect();
            (object, sightings.count, places.join("; "))
        });
        save(path, "places", rows)
    }
}
