//! Rule tables: Golly's `.rule` files, with a `@TABLE` or a `@TREE`.

pub mod find;
mod matcher;
pub mod places;
mod sections;
#[cfg(test)]
pub mod tests;
mod transitions;
mod tree;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sections::Sections;
pub use sections::{Fault, is_first_setting};

use super::diagram::Diagram;
use super::{CellKind, Family, Lattice, Legend, Rule};

/// The longest text of a rule.
pub const MAX_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    BuiltIn,
    File {
        path: PathBuf,
        comes_with_golly: bool,
    },
    /// Within a pattern, a snapshot or a zip, or text that had no file.
    Carried,
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File { path, .. } => Some(path),
            Self::BuiltIn | Self::Carried => None,
        }
    }
}

/// Cheap to clone. Two tables are equal if their texts are, wherever they come from.
#[derive(Clone)]
pub struct Table(Arc<Content>);

struct Content {
    name: String,
    text: String,
    origin: Origin,
    states: u16,
    diagram: Arc<Diagram>,
    legend: Legend,
}

impl Table {
    fn new(name: String, sections: &Sections, origin: Origin) -> Result<Self, Fault> {
        let (diagram, states) = match &sections.logic {
            Some(section) if section.title == "@TREE" => tree::read(section)?,
            Some(section) => transitions::read(section)?,
            None => return Err((1, "the rule has no @TABLE and no @TREE".into())),
        };
        let (text, legend) = (sections.text(&name), sections.legend(states));
        Ok(Self(Arc::new(Content { name, text, origin, states, diagram: diagram.into(), legend })))
    }

    /// From the text of a `.rule` file.
    pub fn read(text: &str, origin: Origin) -> Result<Self, Fault> {
        Self::read_file(text, origin, None)
    }

    /// The same for the text of `file`. A `.table` or a `.tree` is named after that.
    pub fn read_file(text: &str, origin: Origin, file: Option<&Path>) -> Result<Self, Fault> {
        let sections = Sections::of(text);
        let name = sections.name.clone().unwrap_or_else(|| find::name_after(file));
        if !find::is_name(&name) {
            return Err(sections::expected(
                1,
                "@RULE and a name of one word, with no / or :",
                &name,
            ));
        }
        Self::new(name, &sections, origin)
    }

    /// `None` for a rule of another family.
    pub fn of(rule: &Rule) -> Option<&Self> {
        match rule {
            Rule::Table(table) => Some(table),
            _ => None,
        }
    }

    /// A `.rule` file that gives this table again.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    /// Whether its name is enough for anyone who has Golly.
    pub fn is_well_known(&self) -> bool {
        match self.0.origin {
            Origin::BuiltIn => true,
            Origin::File { comes_with_golly, .. } => comes_with_golly,
            Origin::Carried => false,
        }
    }

    pub fn diagram(&self) -> &Arc<Diagram> {
        &self.0.diagram
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.text() == other.text()
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name.hash(state);
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2000}", self.text())
    }
}

impl Family for Table {
    fn family(&self) -> &'static str {
        "Rule table"
    }

    fn kind(&self) -> CellKind {
        CellKind::States(self.0.states)
    }

    fn lattice(&self) -> Lattice {
        if self.0.diagram.inputs.len() == 1 + Lattice::Hex.sides().len() {
            Lattice::Hex
        } else {
            Lattice::Square
        }
    }

    fn period(&self) -> u64 {
        1
    }

    fn reach(&self) -> u32 {
        1
    }

    fn is_local(&self) -> bool {
        true
    }

    fn is_symmetric(&self) -> bool {
        false
    }

    fn fills_empty_space(&self) -> bool {
        self.0.diagram.next([0; 9]) != 0
    }

    fn against_background(&self) -> Option<Rule> {
        None
    }

    fn legend(&self) -> Option<&Legend> {
        Some(&self.0.legend)
    }

    fn least_side(&self) -> u32 {
        1
    }

    fn cost(&self) -> u32 {
        200
    }

    fn for_golly(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name)
    }
}
