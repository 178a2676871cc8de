//! Each part of `src` uses only the parts before it, as `docs/architecture.md` says.

use std::fs;
use std::path::{Path, PathBuf};

const ORDER: [&str; 21] = [
    "testing", "error", "units", "unwind", "priority", "rule", "space", "progress", "format",
    "library", "gpu", "engine", "scene", "universe", "analysis", "export", "view", "live", "api",
    "app", "cli",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn dependencies_point_one_way() {
    let rank = |name: &str| {
        ORDER
            .iter()
            .position(|part| *part == name)
            .unwrap_or_else(|| panic!("{name} has no place in the order"))
    };
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let part = path.file_stem().unwrap().to_str().unwrap();
        // Tests may use an engine to judge what is beneath it.
        let is_product =
            |file: &PathBuf| !file.iter().any(|name| name == "tests" || name == "tests.rs");
        for file in sources(&path).into_iter().filter(|_| !["lib", "main"].contains(&part)) {
            let text = fs::read_to_string(&file).unwrap();
            for rest in text
                .split("crate::")
                .skip(1)
                .filter(|_| is_product(&file.strip_prefix(path.parent().unwrap()).unwrap().into()))
            {
                let used = rest.split(|c: char| !c.is_ascii_lowercase()).next().unwrap();
                assert!(rank(used) <= rank(part), "{} uses {used}", file.display());
            }
            assert!(
                rank(part) >= rank("app") || !text.contains("egui::"),
                "{} uses egui",
                file.display()
            );
        }
    }
}
