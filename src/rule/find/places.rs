//! The folders and zips in which tables and programs are looked for, in their order.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use etcetera::BaseStrategy;

use super::built_in::{FORMER_NAMES, SHELF, TABLES};
use crate::archive::{self, Zip};
use crate::error::{Error, Result, shown};
use crate::rule::Origin;
use crate::rule::table::MAX_BYTES;

/// The extensions of a rule's file, the preferred one first. Golly wrote `table` and `tree` up to
/// version 2.4.
pub const EXTENSIONS: [&str; 4] = ["rule", "table", "tree", "wgsl"];

/// The folders and zips of `--rules`.
static CHOSEN: RwLock<Vec<Place>> = RwLock::new(Vec::new());

/// From now on, the whole process looks in this folder or zip too.
pub fn look_in(path: &Path) -> Result<()> {
    let place = if path.is_file() {
        Zip::open(path).map(|zip| Place::Zip { zip, path: path.into(), pattern: PathBuf::new() })
    } else {
        path.read_dir().map(|_| Place::folder(path.into()))
    };
    let place = place.map_err(|source| Error::Read { file: shown(path), source })?;
    let mut chosen = CHOSEN.write().unwrap_or_else(PoisonError::into_inner);
    match chosen.iter_mut().find(|known| known.path() == Some(path)) {
        Some(known) => *known = place,
        None => chosen.push(place),
    }
    Ok(())
}

/// The places around a pattern, which are searched first.
#[derive(Clone, Default)]
pub struct Nearby(Vec<Place>);

impl Nearby {
    /// The folder of the `pattern` file, if there is one.
    pub fn folder_of(pattern: Option<&Path>) -> Self {
        let folder = pattern.and_then(Path::parent);
        let folder = folder.map(|it| if it == Path::new("") { Path::new(".") } else { it });
        Self(folder.map(|it| Place::folder(it.into())).into_iter().collect())
    }

    /// A `zip` that holds `pattern`, and then the folder of the zip's `path`.
    pub fn in_zip(zip: &Zip, path: Option<&Path>, pattern: &Path) -> Self {
        let mut nearby = Self::folder_of(path);
        let path = path.unwrap_or(Path::new("the zip")).into();
        nearby.0.insert(0, Place::Zip { zip: zip.clone(), path, pattern: pattern.into() });
        nearby
    }

    /// For a `pattern` that is yet to be read, which may be a zip or lie in one. Reading it will
    /// report a zip that cannot be opened.
    pub fn of_path(pattern: Option<&Path>) -> Self {
        if let Some((path, inner)) = pattern.and_then(archive::split)
            && let Ok(zip) = Zip::open(path)
        {
            return Self::in_zip(&zip, Some(path), inner);
        }
        Self::folder_of(pattern)
    }
}

/// How far a search goes. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    /// Around the pattern, `--rules`, agar's data folder, and the built-in tables.
    AgarsPlaces,
    GollysUserFolder,
    /// Golly's own rules, and then the programs that come with agar.
    Everywhere,
}

#[derive(Clone)]
pub enum Place {
    Folder {
        path: PathBuf,
        is_gollys_own: bool,
    },
    /// Of several files with one name, that nearest to `pattern` is taken.
    Zip {
        zip: Zip,
        path: PathBuf,
        pattern: PathBuf,
    },
    /// Names and texts, and the extension that their files would have.
    BuiltIn(&'static [(&'static str, &'static str)], &'static str),
}

pub fn places(nearby: &Nearby, reach: Reach) -> Vec<Place> {
    let mut places = nearby.0.clone();
    places.extend_from_slice(&CHOSEN.read().unwrap_or_else(PoisonError::into_inner));
    places.extend(data_folder().map(|data: PathBuf| Place::folder(data.join("rules"))));
    places.push(Place::BuiltIn(&TABLES, "rule"));
    if reach >= Reach::GollysUserFolder {
        places.extend(gollys_user_folders().into_iter().map(Place::folder));
    }
    if reach >= Reach::Everywhere {
        let own = gollys_folders("Rules").into_iter();
        places.extend(own.map(|path| Place::Folder { path, is_gollys_own: true }));
        places.push(Place::BuiltIn(&SHELF, "wgsl"));
    }
    places
}

/// Where agar keeps what its user has added. `None` for a user with no home folder.
pub fn data_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join("agar"))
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

/// The name of the rule in the file at `path`, if that is a rule's file.
pub fn rule_name(path: &Path) -> Option<&str> {
    path.file_stem()?.to_str().filter(|_| archive::has_extension(path, &EXTENSIONS))
}

/// What a place has for a name.
pub struct Found {
    /// As it is spelt there.
    pub name: String,
    /// For messages.
    pub file: String,
    pub text: String,
    pub origin: Origin,
}

fn read_text(input: &mut dyn Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES {
        return Err(io::Error::other("it is past the limit of 32 MiB for a rule"));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

impl Found {
    fn new(path: &Path, text: io::Result<String>, origin: Origin) -> Result<Self, String> {
        let file = shown(path);
        let text = text.map_err(|error| format!("cannot read {file}: {error}"))?;
        Ok(Self { name: rule_name(path).unwrap_or_default().into(), file, text, origin })
    }

    pub fn in_file(path: &Path, comes_with_golly: bool) -> Result<Self, String> {
        let text = File::open(path).and_then(|mut file| read_text(&mut file));
        Self::new(path, text, Origin::File { path: path.into(), comes_with_golly })
    }

    /// From the file `inner` of a `zip`, which lies at `path`.
    pub fn in_zip(zip: &Zip, path: &Path, inner: &Path) -> Result<Self, String> {
        let text = match zip.members().iter().find(|member| member.path == inner) {
            Some(member) => zip.unpack(member, MAX_BYTES as u64, read_text),
            None => Err(io::Error::other("the zip has no such file")),
        };
        Self::new(&path.join(inner), text, Origin::Carried)
    }
}

impl Place {
    fn folder(path: PathBuf) -> Self {
        Self::Folder { path, is_gollys_own: false }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Folder { path, .. } | Self::Zip { path, .. } => Some(path),
            Self::BuiltIn(..) => None,
        }
    }

    /// Every file that is here, whatever it holds.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Folder { path, .. } => {
                fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path()).collect()
            }
            Self::Zip { zip, .. } => zip.members().iter().map(|it| it.path.clone()).collect(),
            Self::BuiltIn(rules, end) => {
                rules.iter().map(|(name, _)| format!("{name}.{end}").into()).collect()
            }
        }
    }

    /// What it now calls the rule that a file calls `name`.
    pub fn present_name<'a>(&self, name: &'a str) -> &'a str {
        let renamed = FORMER_NAMES.iter().find(|(former, _)| former.eq_ignore_ascii_case(name));
        renamed.filter(|_| matches!(self, Self::BuiltIn(..))).map_or(name, |(_, present)| present)
    }

    /// Its files for the rule `name`, the best first.
    ///
    /// A name is only ever compared with the listing. Files come from systems where case does not
    /// matter, so an exact match is merely preferred.
    pub fn files_for(&self, name: &str) -> Vec<PathBuf> {
        let mut files = self.files();
        files.retain(|file| rule_name(file).is_some_and(|it| it.eq_ignore_ascii_case(name)));
        files.retain(|file| !matches!(self, Self::Folder { .. }) || file.is_file());
        files.sort_by_cached_key(|file| {
            let shared_folders = match self {
                Self::Zip { pattern, .. } => {
                    file.iter().zip(pattern).take_while(|(a, b)| a == b).count()
                }
                Self::Folder { .. } | Self::BuiltIn(..) => 0,
            };
            let age = EXTENSIONS.iter().position(|it| archive::has_extension(file, &[it]));
            let is_inexact = rule_name(file) != Some(name);
            (usize::MAX - shared_folders, file.iter().count(), is_inexact, age, file.clone())
        });
        files
    }

    /// Reads one of its [`files`](Self::files).
    pub fn read(&self, file: &Path) -> Result<Found, String> {
        match self {
            Self::Folder { is_gollys_own, .. } => Found::in_file(file, *is_gollys_own),
            Self::Zip { zip, path, .. } => Found::in_zip(zip, path, file),
            Self::BuiltIn(rules, _) => {
                let known = rules.iter().find(|(name, _)| rule_name(file) == Some(name));
                let (_, text) = known.expect("it is one of the files");
                Found::new(file, Ok((*text).into()), Origin::BuiltIn)
            }
        }
    }
}
