//! The shape of `src` that `docs/internals/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ORDER: [&str; 26] = [
    "testing",
    "big",
    "units",
    "error",
    "unwind",
    "priority",
    "subprocess",
    "archive",
    "rule",
    "space",
    "progress",
    "format",
    "library",
    "gpu",
    "engine",
    "batch",
    "scene",
    "universe",
    "analysis",
    "export",
    "view",
    "editor",
    "live",
    "api",
    "app",
    "cli",
];

/// A file of the product, without its comments and its tests.
struct Source {
    /// Such as `["engine", "cpu", "mod"]`.
    path: Vec<String>,
    code: String,
}

impl Source {
    fn name(&self) -> String {
        format!("src/{}.rs", self.path.join("/"))
    }

    /// Its module's path.
    fn module(&self) -> &[String] {
        self.path.strip_suffix(&["mod".to_string()]).unwrap_or(&self.path)
    }

    /// Every path that it names from `crate` or `super`, made absolute.
    fn paths(&self) -> Vec<Vec<String>> {
        let mut found = Vec::new();
        for (at, _) in self.code.match_indices("crate::").chain(self.code.match_indices("super::"))
        {
            if !self.code[..at].ends_with("::") {
                expand(&mut &self.code[at..], self.module().to_vec(), &mut found);
            }
        }
        found
    }
}

/// Reads a path or a tree of them, such as `a::{b, c::D}`, from the start of `text`.
fn expand(text: &mut &str, mut path: Vec<String>, found: &mut Vec<Vec<String>>) {
    loop {
        if let Some(rest) = text.strip_prefix('{') {
            *text = rest.trim_start();
            while !text.starts_with('}') {
                expand(text, path.clone(), found);
                *text = text[text.find([',', '}']).unwrap()..].trim_start_matches(',').trim_start();
            }
            *text = &text[1..];
            return;
        }
        let (word, rest) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap());
        match word {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            _ => path.push(word.into()),
        }
        *text = rest.strip_prefix("::").unwrap_or(rest);
        if !rest.starts_with("::") {
            return found.push(path);
        }
    }
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

fn sources() -> Vec<Source> {
    let root = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"));
    let source = |file: PathBuf| {
        let path = file.strip_prefix(root).unwrap().with_extension("");
        let text = fs::read_to_string(&file).unwrap();
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = product.lines().filter(|line| !line.trim_start().starts_with("//"));
        Source {
            path: path.iter().map(|name| name.to_str().unwrap().into()).collect(),
            code: lines.collect::<Vec<_>>().join("\n") + "\n",
        }
    };
    // Tests may use an engine to judge what is beneath it.
    let is_product = |source: &Source| {
        !["lib", "main"].contains(&source.path[0].as_str())
            && !source.path.contains(&"tests".into())
    };
    files(root).into_iter().map(source).filter(is_product).collect()
}

#[test]
fn dependencies_point_one_way() {
    let rank = |name: &str| {
        let place = ORDER.iter().position(|part| *part == name);
        place.unwrap_or_else(|| panic!("{name} has no place in the order"))
    };
    for source in sources() {
        for used in source.paths() {
            assert!(rank(&used[0]) <= rank(&source.path[0]), "{} uses {}", source.name(), used[0]);
        }
        let may_use_egui = rank(&source.path[0]) >= rank("app");
        assert!(may_use_egui || !source.code.contains("egui::"), "{} uses egui", source.name());
    }
}

/// The pairs of modules with one parent that use each other, directly or through its re-exports.
fn sibling_cycles(sources: &[Source]) -> Vec<String> {
    // From a name in a parent to the child that it comes from.
    let mut exports: BTreeMap<Vec<String>, String> = BTreeMap::new();
    for source in sources {
        let (parent, mut named) = (source.module(), Vec::new());
        for (at, _) in source.code.match_indices("use ") {
            expand(&mut &source.code[at + 4..], parent.to_vec(), &mut named);
        }
        for path in
            named.iter().filter(|path| path.len() > parent.len() + 1 && path.starts_with(parent))
        {
            exports.insert([parent, &path[path.len() - 1..]].concat(), path[parent.len()].clone());
        }
    }
    let mut uses = BTreeSet::new();
    for source in sources {
        for path in source.paths() {
            let module = source.module();
            let depth = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            if depth < module.len().min(path.len()) {
                let sibling = exports.get(&path[..=depth]).unwrap_or(&path[depth]);
                uses.insert((module[..depth].join("/"), module[depth].clone(), sibling.clone()));
            }
        }
    }
    let is_mutual = |(parent, a, b): &&(String, String, String)| {
        a < b && uses.contains(&(parent.clone(), b.clone(), a.clone()))
    };
    uses.iter().filter(is_mutual).map(|(parent, a, b)| format!("{parent}: {a} and {b}")).collect()
}

#[test]
fn no_two_siblings_use_each_other() {
    assert_eq!(sibling_cycles(&sources()), [""; 0]);

    let source = |path: &str, code: &str| Source {
        path: path.split('/').map(String::from).collect(),
        code: code.into(),
    };
    let tangled = [
        source("p/mod", "pub use b::{Other, Thing};"),
        source("p/a", "use super::{Thing, c};"),
        source("p/b/deep", "fn f() { crate::p::a::g(); }"),
    ];
    assert_eq!(sibling_cycles(&tangled), ["p: a and b"]);
}

/// A new family or kind of edge must make the compiler point at every place that has to choose.
#[test]
fn only_a_familys_own_files_single_it_out() {
    let variants =
        ["Rule::Life", "Rule::Sandpile", "Rule::Entropy", "CellKind::States", "CellKind::Grains"];
    let variants = variants.into_iter().chain([
        "CellKind::Entropy",
        "Edges::Dead",
        "Edges::Wrap",
        "Edges::Dish",
    ]);
    let own = ["life", "schedule", "sandpile", "entropy"];
    let mut found = Vec::new();
    for source in sources() {
        let is_own = source.path.iter().any(|name| own.contains(&name.as_str()));
        for variant in variants.clone().filter(|variant| !is_own || variant.starts_with("Edges")) {
            for (at, _) in source.code.match_indices(variant) {
                let start = source.code[..at].rfind([';', '{', '}']).map_or(0, |end| end + 1);
                let before = source.code[start..at].trim_end().trim_end_matches(['(', '&']);
                let in_pattern = before.rfind("let ").is_some_and(|at| !before[at..].contains('='));
                if in_pattern
                    || before.contains("matches!")
                    || before.ends_with("==")
                    || before.ends_with("!=")
                {
                    found.push(format!("{} tests for {variant}", source.name()));
                }
            }
        }
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn without_the_window_there_are_no_windowing_crates() {
    let tree = |features: &[&str]| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["tree", "--locked", "--edges=normal", "--prefix=none"]).args(features);
        let output = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let crates = String::from_utf8(output.stdout).unwrap();
        ["winit ", "egui ", "rfd "].map(|name| crates.lines().any(|line| line.starts_with(name)))
    };
    assert_eq!((tree(&[]), tree(&["--no-default-features"])), ([true; 3], [false; 3]));
}
