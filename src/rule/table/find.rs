//! Finds a table by its name.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use etcetera::BaseStrategy;

use super::sections::Sections;
use super::{MAX_BYTES, Origin, Table};
use crate::error::{printable, shown};

pub const BUILT_IN: [(&str, &str); 2] = [
    ("WireWorld", include_str!("../../../assets/rules/WireWorld.rule")),
    ("Langtons-Ant", include_str!("../../../assets/rules/Langtons-Ant.rule")),
];

/// Families that Golly has as program code, and agar lacks.
const ONLY_IN_GOLLY: [&str; 3] = ["JvN29", "Nobili32", "Hutton32"];

/// The folders of `--rules`.
static CHOSEN: RwLock<Vec<PathBuf>> = RwLock::new(Vec::new());

/// From now on, the whole process looks in `folders` too.
pub fn look_in(folders: &[PathBuf]) {
    *CHOSEN.write().unwrap_or_else(PoisonError::into_inner) = folders.to_vec();
}

/// Whether a table could have this name: it is one word, and nothing in a path.
pub fn is_name(text: &str) -> bool {
    let is_fit = |c: char| !c.is_whitespace() && !c.is_control() && !"/\\:|*?\"<>,".contains(c);
    (1..=250).contains(&text.len()) && !text.starts_with('.') && text.chars().all(is_fit)
}

/// The user's folders, in the order in which they are searched.
fn own_folders(beside: Option<&Path>) -> Vec<PathBuf> {
    let chosen = CHOSEN.read().unwrap_or_else(PoisonError::into_inner).clone();
    let agars =
        etcetera::choose_base_strategy().map(|base| base.data_dir().join("agar").join("rules"));
    let beside = beside.map(|folder| if folder == Path::new("") { Path::new(".") } else { folder });
    beside.map(Path::to_owned).into_iter().chain(chosen).chain(agars).collect()
}

/// Where Golly keeps the rules that its user has added.
fn gollys_user_folders() -> Vec<PathBuf> {
    let Ok(base) = etcetera::base_strategy::choose_native_strategy() else { return Vec::new() };
    if cfg!(any(windows, target_os = "macos")) {
        vec![base.data_dir().join("Golly").join("Rules")]
    } else {
        vec![base.home_dir().join(".golly/Rules"), base.data_dir().join("golly/Rules")]
    }
}

/// Where Golly's own folder of this `name` may be, such as its `Rules`.
pub fn gollys_folders(name: &str) -> Vec<PathBuf> {
    let usual: &[&str] = if cfg!(windows) {
        &[r"C:\Program Files\Golly"]
    } else if cfg!(target_os = "macos") {
        &["/Applications/Golly"]
    } else {
        &["/usr/local/share/golly", "/usr/share/golly"]
    };
    let named = std::env::var_os("GOLLY_DIR").map(PathBuf::from);
    named.into_iter().chain(usual.iter().map(PathBuf::from)).map(|golly| golly.join(name)).collect()
}

/// The `.rule` files of a folder, each with its name.
fn files_in(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
        let path = entry.path();
        let is_rule = path.extension()?.eq_ignore_ascii_case("rule") && path.is_file();
        let name = path.file_stem()?.to_str().filter(|name| is_rule && is_name(name))?.to_owned();
        Some((name, path))
    })
}

/// A name is only ever compared with a folder's listing. Files come from systems where case does
/// not matter, so an exact match is merely preferred.
fn file_in(folder: &Path, name: &str) -> Option<(String, PathBuf)> {
    let alike = files_in(folder).filter(|(found, _)| found.eq_ignore_ascii_case(name));
    alike.min_by_key(|(found, _)| (found != name, found.clone()))
}

fn sections_of(path: &Path) -> Result<Sections, String> {
    let read = || -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().map_err(|error| format!("cannot read {}: {error}", shown(path)))?;
    if bytes.len() > MAX_BYTES {
        return Err(format!("{} is past the limit of 32 MiB for a rule", shown(path)));
    }
    Ok(Sections::of(&encoding_rs::UTF_8.decode(&bytes).0))
}

enum Place {
    Folder { path: PathBuf, is_gollys_own: bool },
    BuiltIn,
}

fn places(beside: Option<&Path>) -> Vec<Place> {
    let folders = |paths: Vec<PathBuf>, is_gollys_own: bool| {
        paths.into_iter().map(move |path| Place::Folder { path, is_gollys_own })
    };
    (folders(own_folders(beside), false).chain([Place::BuiltIn]))
        .chain(folders(gollys_user_folders(), false))
        .chain(folders(gollys_folders("Rules"), true))
        .collect()
}

impl Place {
    /// What it has for `name`: the name as it is spelt there, the sections and their origin.
    fn look_for(&self, name: &str) -> Result<Option<(String, Sections, Origin)>, String> {
        let Self::Folder { path, is_gollys_own } = self else {
            let found = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            return Ok(
                found.map(|&(name, text)| (name.into(), Sections::of(text), Origin::BuiltIn))
            );
        };
        let Some((name, path)) = file_in(path, name) else { return Ok(None) };
        let sections = sections_of(&path)?;
        Ok(Some((name, sections, Origin::File { path, comes_with_golly: *is_gollys_own })))
    }
}

/// The table called `name`, or what is wrong with it. `beside` is the pattern's folder.
///
/// As in Golly, a file with no table only overrides names and colours, and `Foo-bar` takes those
/// that it lacks from `Foo-shared`.
pub fn find(name: &str, beside: Option<&Path>) -> Result<Option<Table>, String> {
    let places = places(beside);
    let mut sections = Sections::default();
    for place in &places {
        let Some((name, mut found, origin)) = place.look_for(name)? else { continue };
        sections.logic = found.logic.take();
        sections.complete(found);
        if sections.logic.is_none() {
            continue;
        }
        if let (Some((prefix, _)), Origin::File { .. }) = (name.rsplit_once('-'), &origin) {
            for place in &places {
                if let Some((_, shared, _)) = place.look_for(&format!("{prefix}-shared"))? {
                    sections.complete(shared);
                }
            }
        }
        let file = origin.path().map_or_else(|| name.clone(), shown);
        let table = Table::new(name, &sections, origin);
        return table.map(Some).map_err(|(line, cause)| format!("{file}, line {line}: {cause}"));
    }
    Ok(None)
}

/// Why [`find`] found nothing.
pub fn missing(name: &str, beside: Option<&Path>) -> String {
    let name = format!("{:.60}", printable(name));
    if ONLY_IN_GOLLY.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
        return format!("Golly's built-in rule {name} is not supported");
    }
    if !is_name(&name) {
        return format!("no rule is named \"{name}\"; expected a rule such as B3/S23");
    }
    let folders: Vec<String> = (places(beside).iter())
        .filter_map(|place| match place {
            Place::Folder { path, .. } => Some(shown(path)),
            Place::BuiltIn => None,
        })
        .collect();
    format!(
        "no rule is named \"{name}\", and there is no {name}.rule with a @TABLE or a @TREE in {}; \
         --rules adds a folder",
        folders.join(", ")
    )
}

/// The names of the tables that can be found, in order.
#[cfg(feature = "window")]
pub fn names() -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for place in places(None) {
        match place {
            Place::Folder { path, .. } => names.extend(files_in(&path).map(|(name, _)| name)),
            Place::BuiltIn => names.extend(BUILT_IN.map(|(name, _)| name.to_owned())),
        }
    }
    names.retain(|name| !name.ends_with("-shared"));
    names.sort_by_key(|name| name.to_lowercase());
    names.dedup();
    names
}
