//! Finds a table by its name or its path.

use std::path::Path;

use super::places::{self, Found, Nearby, Place, Reach};
use super::sections::Sections;
use super::{Origin, RuleTable};
use crate::archive::{self, Zip};
use crate::error::{printable, shown};

/// Families that Golly has as program code, and agar lacks.
const ONLY_IN_GOLLY: [&str; 3] = ["JvN29", "Nobili32", "Hutton32"];

fn fits_a_name(c: char) -> bool {
    !c.is_whitespace() && !c.is_control() && !"/\\:|*?\"<>".contains(c)
}

/// Whether a table could have this name: it is one word, and nothing in a path.
pub fn is_name(text: &str) -> bool {
    (1..=250).contains(&text.len()) && !text.starts_with('.') && text.chars().all(fits_a_name)
}

/// Whether `text` is the path of a table's file, as far as its ending tells.
pub fn is_path(text: &str) -> bool {
    archive::has_extension(Path::new(text), &places::EXTENSIONS)
}

/// The name for a table that does not state one: that of its `file`, made into one word.
pub fn name_after(file: Option<&Path>) -> String {
    let stem = file.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    let name = stem.replace(|c: char| !fits_a_name(c), "_");
    if is_name(&name) { name } else { "Table".into() }
}

/// As in Golly, `Foo-bar` takes the names and colours that it lacks from `Foo-shared`.
fn table_of(mut found: Found, places: &[Place]) -> Result<RuleTable, String> {
    if let Some((prefix, _)) = found.name.rsplit_once('-')
        && found.origin != Origin::BuiltIn
    {
        for place in places {
            for file in place.files_for(&format!("{prefix}-shared")) {
                found.sections.complete(place.read(&file)?.sections);
            }
        }
    }
    let Found { name, file, sections, origin } = found;
    RuleTable::new(name, &sections, origin)
        .map_err(|(line, cause)| format!("{file}, line {line}: {cause}"))
}

/// The table called `name`, or what is wrong with it.
///
/// As in Golly, a file with no table only overrides names and colours.
pub fn by_name(name: &str, nearby: &Nearby, reach: Reach) -> Result<Option<RuleTable>, String> {
    let places = places::places(nearby, reach);
    let mut sections = Sections::default();
    for place in &places {
        for file in place.files_for(name) {
            let mut found = place.read(&file)?;
            sections.logic = found.sections.logic.take();
            sections.complete(found.sections);
            if sections.logic.is_some() {
                return table_of(Found { sections, ..found }, &places).map(Some);
            }
        }
    }
    Ok(None)
}

/// The table in the file at `path`, which may lead through a zip.
pub fn by_path(path: &Path) -> Result<RuleTable, String> {
    let (mut found, nearby) = match archive::split(path) {
        Some((outer, inner)) => {
            let zip =
                Zip::open(outer).map_err(|it| format!("cannot read {}: {it}", shown(outer)))?;
            (Found::in_zip(&zip, outer, inner)?, Nearby::in_zip(&zip, Some(outer), inner))
        }
        None => (Found::in_file(path, false)?, Nearby::folder_of(Some(path))),
    };
    let stated = found.sections.name.clone().filter(|name| is_name(name));
    found.name = stated.unwrap_or_else(|| name_after(Some(path)));
    table_of(found, &places::places(&nearby, Reach::GollysOwnRules))
}

/// Why [`by_name`] found nothing.
pub fn missing(name: &str, nearby: &Nearby) -> String {
    let name = format!("{:.60}", printable(name));
    if ONLY_IN_GOLLY.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
        return format!("Golly's built-in rule {name} is not supported");
    }
    if !is_name(&name) {
        return format!("no rule is named \"{name}\"; expected a rule such as B3/S23");
    }
    let places = places::places(nearby, Reach::GollysOwnRules);
    let folders: Vec<String> = places.iter().filter_map(Place::path).map(shown).collect();
    format!(
        "no rule is named \"{name}\", and there is no {name}.rule with a @TABLE or a @TREE in {}; \
         --rules adds a folder",
        folders.join(", ")
    )
}

/// The names of the tables among `files`, in order.
pub fn names_among<'a>(files: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let names = files.filter_map(places::table_name);
    let mut names: Vec<String> =
        names.filter(|name| is_name(name) && !name.ends_with("-shared")).map(Into::into).collect();
    names.sort_by_key(|name| name.to_lowercase());
    names.dedup();
    names
}

/// The names of the tables that can be found, in order.
#[cfg(feature = "window")]
pub fn names(nearby: &Nearby) -> Vec<String> {
    let places = places::places(nearby, Reach::GollysOwnRules);
    let files: Vec<_> = places.iter().flat_map(Place::files).collect();
    names_among(files.iter().map(AsRef::as_ref))
}

/// The table for one of the [`names`], even if a rule of another family has that name too.
#[cfg(feature = "window")]
pub fn listed(name: &str, nearby: &Nearby) -> Result<RuleTable, String> {
    by_name(name, nearby, Reach::GollysOwnRules)?.ok_or_else(|| missing(name, nearby))
}
