//! Rule tables: Golly's `.rule` files, with a `@TABLE` or a `@TREE`.

mod lines;
mod matcher;
mod sections;
#[cfg(test)]
pub mod tests;
mod transitions;
mod tree;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use lines::{Case, Line, Lines, Set};
pub use sections::{Fault, Sections, is_first_setting};

use super::diagram::Diagram;
use super::origin::{Origin, is_name, name_after};
use super::{CellKind, Family, Lattice, Legend, Moves, Rule};

/// The longest text of a rule.
pub const MAX_BYTES: usize = 32 << 20;

/// What a table does, as its file says it.
pub enum Definition {
    Lines(Lines),
    Tree(Arc<Diagram>),
}

/// Cheap to clone. Two tables are equal if their texts are, wherever they come from.
#[derive(Clone)]
pub struct RuleTable {
    content: Arc<Content>,
    /// Whether the engines must step it by its diagram, even if it has a small circuit.
    is_by_diagram: bool,
}

struct Content {
    name: String,
    text: String,
    origin: Origin,
    states: u16,
    definition: Definition,
    fills_empty_space: bool,
    legend: Legend,
    /// Each takes a while, and is made when an engine first asks.
    whole_diagram: OnceLock<Option<Arc<Diagram>>>,
    chained_diagram: OnceLock<Option<Arc<Diagram>>>,
}

impl RuleTable {
    pub(super) fn new(name: String, sections: &Sections, origin: Origin) -> Result<Self, Fault> {
        let (fills_empty_space, definition, states) = match &sections.logic {
            Some(section) if section.title == "@TREE" => {
                let (tree, states) = tree::read(section)?;
                (tree.fills_empty_space(), Definition::Tree(tree.into()), states)
            }
            Some(section) => {
                let (lines, states) = transitions::read(section)?;
                (lines.fills_empty_space(), Definition::Lines(lines), states)
            }
            None => return Err((1, "the rule has no @TABLE and no @TREE".into())),
        };
        let content = Content {
            text: sections.text(&name),
            name,
            origin,
            states,
            definition,
            fills_empty_space,
            legend: sections.legend(states),
            whole_diagram: OnceLock::new(),
            chained_diagram: OnceLock::new(),
        };
        Ok(Self { content: content.into(), is_by_diagram: false })
    }

    /// From the text of a `.rule` file.
    pub fn read(text: &str, origin: Origin) -> Result<Self, Fault> {
        Self::read_file(text, origin, None)
    }

    /// The same for the text of `file`. A `.table` or a `.tree` is named after that.
    pub fn read_file(text: &str, origin: Origin, file: Option<&Path>) -> Result<Self, Fault> {
        let sections = Sections::of(text);
        let name = sections.name.clone().unwrap_or_else(|| name_after(file));
        if !is_name(&name) {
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
        &self.content.text
    }

    pub fn origin(&self) -> &Origin {
        &self.content.origin
    }

    pub fn definition(&self) -> &Definition {
        &self.content.definition
    }

    /// Its diagram, unless it is too intricate to have one with a single root.
    pub fn whole_diagram(&self) -> Option<Arc<Diagram>> {
        let Content { definition, states, whole_diagram, .. } = &*self.content;
        let make = || match definition {
            Definition::Lines(lines) => matcher::whole_diagram(lines, *states).map(Arc::new),
            Definition::Tree(tree) => Some(tree.clone()),
        };
        whole_diagram.get_or_init(make).clone()
    }

    /// Its diagram, with as many roots as that takes. Only a table that is both very long and very
    /// intricate has none.
    pub fn diagram(&self) -> Option<Arc<Diagram>> {
        let Content { definition, states, chained_diagram, .. } = &*self.content;
        let make = || match (self.whole_diagram(), definition) {
            (None, Definition::Lines(lines)) => {
                matcher::chained_diagram(lines, *states).map(Arc::new)
            }
            (whole, _) => whole,
        };
        chained_diagram.get_or_init(make).clone()
    }

    /// The same table, for checking the kernels that step a diagram.
    pub fn by_diagram(&self) -> Self {
        Self { is_by_diagram: true, ..self.clone() }
    }

    pub fn is_by_diagram(&self) -> bool {
        self.is_by_diagram
    }
}

impl PartialEq for RuleTable {
    fn eq(&self, other: &Self) -> bool {
        self.is_by_diagram == other.is_by_diagram
            && (Arc::ptr_eq(&self.content, &other.content) || self.text() == other.text())
    }
}

impl Eq for RuleTable {}

impl Hash for RuleTable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.content.name.hash(state);
    }
}

impl fmt::Debug for RuleTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2000}", self.text())
    }
}

impl Family for RuleTable {
    fn family(&self) -> &'static str {
        "Rule table"
    }

    fn kind(&self) -> CellKind {
        CellKind::States(self.content.states)
    }

    fn lattice(&self) -> Lattice {
        let inputs = match self.definition() {
            Definition::Lines(lines) => lines.inputs.len(),
            Definition::Tree(tree) => tree.inputs.len(),
        };
        if inputs == 1 + Lattice::Hex.sides().len() { Lattice::Hex } else { Lattice::Square }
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

    fn moves(&self) -> Moves {
        Moves::Any
    }

    fn fills_empty_space(&self) -> bool {
        self.content.fills_empty_space
    }

    fn against_background(&self) -> Option<Rule> {
        None
    }

    fn legend(&self) -> Option<&Legend> {
        Some(&self.content.legend)
    }

    fn least_side(&self) -> u32 {
        1
    }

    fn cost(&self) -> u32 {
        8 * self.kind().planes()
    }

    fn for_golly(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl fmt::Display for RuleTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.content.name)
    }
}
