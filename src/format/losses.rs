//! What a board loses when it is written in a format, and the warning that names it.

use super::Format;
use super::patterns::rule_file;
use crate::rule::{Lattice, Program, Rule};
use crate::space::{B0Reading, Edges, Header, Topology, World};

/// A part of a board that a file does not give back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// A picture shows them, but its pixels are not their states.
    Cells,
    Marks,
    Rule,
    /// What lies beyond the bounds. The size is kept, and the edges become dead ones.
    Edges,
    /// The pattern comes back on the plane.
    Bounds,
    /// That the board is endless, and where on it the pattern lies.
    Endlessness,
    /// The rule's table or program, of which the name is kept.
    Table,
    B0Reading,
    Generation,
    Name,
    Author,
    Comments,
}

impl Loss {
    const ALL: [Self; 12] = [
        Self::Cells,
        Self::Marks,
        Self::Rule,
        Self::Edges,
        Self::Bounds,
        Self::Endlessness,
        Self::Table,
        Self::B0Reading,
        Self::Generation,
        Self::Name,
        Self::Author,
        Self::Comments,
    ];

    fn happens(self, format: Format, header: &Header) -> bool {
        let Header { world, generation, notes, .. } = header;
        let World { rule, topology, .. } = world;
        let is_picture = format.is_a_picture();
        // These formats hold a rectangle of cells and nothing else.
        let is_bare = is_picture || matches!(format, Format::Txt | Format::Npy);
        let is_plaintext = format == Format::Cells;
        let has_own_table = rule_file::must_be_carried(header);
        let is_dish = topology.rim().is_some_and(Edges::is_masked);
        match self {
            Self::Cells if format == Format::Svg => true,
            Self::Cells => {
                // A palette has 256 colours, and the outside of a dish takes one.
                let lacks_colours =
                    rule.kind().beyond_a_byte().is_some() || is_dish && rule.states() == 256;
                is_picture && (lacks_colours || rule.lattice() != Lattice::Square)
            }
            Self::Marks => (format == Format::Txt || is_plaintext) && rule.kind().marks().is_some(),
            Self::Rule => is_bare && *rule != Rule::life() || is_plaintext && has_own_table,
            Self::Edges if is_bare => {
                topology.rim().is_some_and(|edges| edges.is_closed() || is_dish)
            }
            Self::Edges => matches!(format, Format::Rle | Format::Mc) && is_dish,
            Self::Bounds => is_plaintext && *topology != Topology::Plane,
            Self::Endlessness => is_bare && topology.is_endless(),
            Self::Table => format == Format::Mc && has_own_table,
            Self::B0Reading if is_bare => world.b0_in_effect() == Some(B0Reading::Background),
            Self::B0Reading => is_plaintext && world.is_literal_by_choice(),
            Self::Generation => is_bare && *generation != 0,
            Self::Name => is_bare && notes.name.is_some(),
            Self::Author => is_bare && notes.author.is_some(),
            Self::Comments => is_bare && !notes.comments.is_empty(),
        }
    }

    /// As in "txt cannot hold …".
    pub fn words(self, world: &World) -> String {
        let World { rule, topology, .. } = world;
        match self {
            Self::Cells => "the cells' states (it only shows them)".into(),
            Self::Marks => "the marks".into(),
            Self::Rule => format!("the rule {rule}"),
            Self::Edges => match topology.rim() {
                Some(Edges::Dish) => "the dish (its edges become a dead rectangle)".into(),
                Some(Edges::Wrap) if !topology.is_endless() => "the torus (wrap edges)".into(),
                _ => format!("the {} edges", topology.edges()),
            },
            Self::Bounds => format!("the bounds ({topology}, {} edges)", topology.edges()),
            Self::Endlessness => "the endless board and the pattern's position on it".into(),
            Self::Table => {
                let what = if Program::of(rule).is_some() { "WGSL" } else { "table" };
                format!("the {what} of {rule} (only the name is written)")
            }
            Self::B0Reading => format!("the {} reading of B0", world.b0()),
            Self::Generation => "the generation".into(),
            Self::Name => "the name".into(),
            Self::Author => "the author".into(),
            Self::Comments => "the comments".into(),
        }
    }
}

/// All that a board with this `header` loses in `format`.
pub fn of(format: Format, header: &Header) -> Vec<Loss> {
    Loss::ALL.into_iter().filter(|loss: &Loss| loss.happens(format, header)).collect()
}

/// Names each loss, and a format that has none.
pub fn warning(format: Format, header: &Header) -> Option<String> {
    let lost: Vec<String> =
        of(format, header).into_iter().map(|loss: Loss| loss.words(&header.world)).collect();
    let list = match lost.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    };
    let rle_would_do =
        header.world.rule.kind().beyond_a_byte().is_none() && of(Format::Rle, header).is_empty();
    let others = if rle_would_do { "rle and agar" } else { "agar" };
    Some(format!("{} cannot hold {list}; nothing is dropped in {others}", format.extension()))
}
