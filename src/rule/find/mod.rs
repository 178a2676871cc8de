//! Finds a table or a program by its name or its path.

pub(super) mod built_in;
pub mod places;

use std::path::Path;

use places::{Found, Nearby, Place, Reach};

use super::origin::{Origin, is_name, name_after};
use super::table::Sections;
use super::{Program, Rule, RuleTable};
use crate::archive::{self, Zip};
use crate::error::{printable, shown};

/// Whether `text` is the path of a rule's file, as far as its ending tells.
pub fn is_path(text: &str) -> bool {
    archive::has_extension(Path::new(text), &places::EXTENSIONS)
}

/// Whether the file at `path` is a program, as far as its ending tells.
pub fn is_wgsl(path: &Path) -> bool {
    archive::has_extension(path, &["wgsl"])
}

/// A program that a pattern or a snapshot carries. It is built in if agar has the very same.
pub fn carried_program(name: &str, text: &str) -> Result<Program, super::program::Mistake> {
    let is_built_in = built_in::SHELF.contains(&(name, text));
    Program::read(name, text, if is_built_in { Origin::BuiltIn } else { Origin::Carried })
}

fn program_of(Found { name, file, text, origin, .. }: Found) -> Result<Rule, String> {
    let program = Program::read(&name, &text, origin);
    program.map(Rule::Program).map_err(|mistake| format!("{file}, {mistake}"))
}

/// As in Golly, `Foo-bar` takes the names and colours that it lacks from `Foo-shared`.
fn table_of(found: Found, mut sections: Sections, places: &[Place]) -> Result<Rule, String> {
    if let Some((prefix, _)) = found.name.rsplit_once('-')
        && found.origin != Origin::BuiltIn
    {
        for place in places {
            for file in
                place.files_for(&format!("{prefix}-shared")).iter().filter(|it| !is_wgsl(it))
            {
                sections.complete(Sections::of(&place.read(file)?.text));
            }
        }
    }
    let Found { name, file, origin, .. } = found;
    let table = RuleTable::new(name, &sections, origin);
    table.map(Rule::Table).map_err(|(line, cause)| format!("{file}, line {line}: {cause}"))
}

/// The rule called `name`, or what is wrong with it.
///
/// As in Golly, a `.rule` file with no table only overrides names and colours.
pub fn by_name(name: &str, nearby: &Nearby, reach: Reach) -> Result<Option<Rule>, String> {
    let places = places::places(nearby, reach);
    let mut sections = Sections::default();
    for place in &places {
        for file in place.files_for(place.present_name(name)) {
            let found = place.read(&file)?;
            if is_wgsl(&file) {
                return program_of(found).map(Some);
            }
            let mut own = Sections::of(&found.text);
            sections.logic = own.logic.take();
            sections.complete(own);
            if sections.logic.is_some() {
                return table_of(found, sections, &places).map(Some);
            }
        }
    }
    Ok(None)
}

/// The rule in the file at `path`, which may lead through a zip.
pub fn by_path(path: &Path) -> Result<Rule, String> {
    let (mut found, nearby) = match archive::split(path) {
        Some((outer, inner)) => {
            let zip =
                Zip::open(outer).map_err(|it| format!("cannot read {}: {it}", shown(outer)))?;
            (Found::in_zip(&zip, outer, inner)?, Nearby::in_zip(&zip, Some(outer), inner))
        }
        None => (Found::in_file(path, false)?, Nearby::folder_of(Some(path))),
    };
    found.name = name_after(Some(path));
    if is_wgsl(path) {
        return program_of(found);
    }
    let sections = Sections::of(&found.text);
    found.name = sections.name.clone().filter(|name| is_name(name)).unwrap_or(found.name);
    table_of(found, sections, &places::places(&nearby, Reach::Everywhere))
}

/// Why [`by_name`] found nothing.
pub fn missing(name: &str, nearby: &Nearby) -> String {
    let name = format!("{:.60}", printable(name));
    if !is_name(&name) {
        return format!("no rule is named \"{name}\"; expected a rule such as B3/S23");
    }
    let places = places::places(nearby, Reach::Everywhere);
    let folders: Vec<String> = places.iter().filter_map(Place::path).map(shown).collect();
    format!(
        "no rule is named \"{name}\", and there is no {name}.rule with a @TABLE or a @TREE, nor a \
         {name}.wgsl, in {}; --rules adds a folder",
        folders.join(", ")
    )
}

/// The names of the rules among `files`, in order.
pub fn names_among<'a>(files: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let names = files.filter_map(places::rule_name);
    let mut names: Vec<String> =
        names.filter(|name| is_name(name) && !name.ends_with("-shared")).map(Into::into).collect();
    names.sort_by_key(|name| name.to_lowercase());
    names.dedup();
    names
}

/// The names of the rules that can be found in files that are `wanted`, in order.
#[cfg(feature = "window")]
pub fn names(nearby: &Nearby, wanted: impl Fn(&Path) -> bool) -> Vec<String> {
    let places = places::places(nearby, Reach::Everywhere);
    let files: Vec<_> = places.iter().flat_map(Place::files).collect();
    names_among(files.iter().map(AsRef::as_ref).filter(|file| wanted(file)))
}

/// The rule for one of the [`names`], even if a rule of another family has that name too.
#[cfg(feature = "window")]
pub fn listed(name: &str, nearby: &Nearby) -> Result<Rule, String> {
    by_name(name, nearby, Reach::Everywhere)?.ok_or_else(|| missing(name, nearby))
}

/// The program of this `name` that comes with agar, whatever files the user has.
pub fn from_the_shelf(name: &str) -> Rule {
    let (_, text) = built_in::SHELF.iter().find(|(known, _)| *known == name).expect("it is there");
    Rule::Program(Program::read(name, text, Origin::BuiltIn).expect("a test reads the shelf"))
}
