//! What has been learnt of each adapter, driver and version of agar, on disk: the winning shapes,
//! their speed, and whether each family's kernels are right.
//!
//! A file holds one answer, and is replaced whole. So one that cannot be understood only costs
//! finding the answer again, and two processes that do so at once each leave a complete one.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::trial::Winners;
use crate::engine::gpu::Shape;
use crate::error::{Error, Result, shown};
use crate::format::file;

#[derive(Debug)]
pub struct Cache {
    /// `None` where the user has no home.
    pub folder: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    key: String,
    shapes: [String; 2],
}

#[derive(Serialize, Deserialize)]
struct Fact<T> {
    key: String,
    value: T,
}

/// All that the answers depend on.
pub fn key(info: &wgpu::AdapterInfo) -> String {
    let wgpu::AdapterInfo { name, vendor, device, backend, driver, driver_info, .. } = info;
    let version = env!("CARGO_PKG_VERSION");
    format!("agar {version}; {name} ({vendor:04x}:{device:04x}); {backend}; {driver} {driver_info}")
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    const LONGEST: u64 = 1 << 16;
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= LONGEST)?;
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

impl Cache {
    pub fn path(&self, key: &str) -> Option<PathBuf> {
        self.file("shapes", key)
    }

    pub fn file(&self, kind: &str, key: &str) -> Option<PathBuf> {
        let name = format!("{kind}-{:08x}.json", crc32fast::hash(key.as_bytes()));
        Some(self.folder.as_ref()?.join(name))
    }

    /// The winners under `key`, if they are among `known`.
    pub fn load(&self, key: &str, known: &[Shape]) -> Option<Winners> {
        let entry: Entry = read(&self.path(key)?)?;
        let find = |name: String| known.iter().copied().find(|shape| shape.to_string() == name);
        let [medium, large] = entry.shapes.map(find);
        (entry.key == key).then_some([medium?, large?])
    }

    pub fn save(&self, key: &str, winners: Winners) -> Result<()> {
        let entry = Entry { key: key.into(), shapes: winners.map(|shape| shape.to_string()) };
        self.write(self.path(key), &entry)
    }

    pub fn fact<T: DeserializeOwned>(&self, kind: &str, key: &str) -> Option<T> {
        let fact: Fact<T> = read(&self.file(kind, key)?)?;
        (fact.key == key).then_some(fact.value)
    }

    /// A fact that cannot be kept only has to be found again.
    pub fn keep_fact(&self, kind: &str, key: &str, value: impl Serialize) {
        if let Err(error) = self.write(self.file(kind, key), &Fact { key: key.into(), value }) {
            tracing::warn!(%error, kind, "a result was not saved");
        }
    }

    fn write(&self, path: Option<PathBuf>, content: &impl Serialize) -> Result<()> {
        let (Some(folder), Some(path)) = (&self.folder, path) else { return Ok(()) };
        let text = serde_json::to_vec_pretty(content).expect("plain values can be written");
        let failed = |source: std::io::Error| Error::Write { file: shown(&path), source };
        fs::create_dir_all(folder).map_err(failed)?;
        file::replace(&path, |out| out.write_all(&text).map_err(failed))
    }
}
