//! The cells of version 2 as a tree, for a pattern that would be far larger as pieces.
//!
//! Each distinct node comes once, after its children. The last is the root, about the origin.

use super::sections::{self, SECTION_BYTES, Tag, Writer, damaged, field, needs_newer};
use super::sections::{put_varint, varint};
use crate::format::fault::Outcome;
use crate::format::reading::draft::Draft;
use crate::space::tree::{Builder, FastMap, LEAF_LEVEL, MOST_LEVEL, Node, Plane};
use crate::space::tree::{children_of, fold};
use crate::space::{Pattern, Rect, Topology, Tree, World};

pub const TAG: Tag = *b"TREE";

/// What a branch starts with. A leaf starts with the number of its planes.
const BRANCH: u8 = 0;

/// `tree` as it is to be written, unless pieces will do. Those are the same bytes from any engine.
pub fn worth_writing(tree: Tree) -> Outcome<Option<Tree>> {
    const MANY_LEAVES: u64 = 1 << 16;
    const REPEATS: u64 = 4;
    let (leaves, is_vast) =
        (u64::from(tree.root().leaves()), tree.check_flat(Rect::EVERYWHERE).is_err());
    if leaves < MANY_LEAVES && !is_vast {
        return Ok(None);
    }
    let tree = tree.canonical()?;
    Ok((is_vast || leaves >= REPEATS * tree.distinct().leaves).then_some(tree))
}

/// `tree` is not empty.
pub fn write(file: &mut Writer, tree: &Tree) -> Outcome {
    let mut nodes: Vec<(&Node, Option<[u64; 4]>)> = Vec::new();
    let mut bytes: Vec<u8> = Vec::new();
    fold(tree.root(), &mut FastMap::default(), children_of, |&node, children| {
        if node.is_empty() {
            return Ok(0);
        }
        nodes.push((node, children));
        Ok(nodes.len() as u64)
    })?;
    for (number, &(node, children)) in (1..).zip(&nodes) {
        bytes.push(node.planes().len() as u8);
        bytes.extend(node.planes().as_flattened().iter().flat_map(|row: &u32| row.to_le_bytes()));
        for child in children.into_iter().flatten() {
            put_varint(&mut bytes, if child == 0 { 0 } else { number - child });
        }
        if bytes.len() >= SECTION_BYTES || number == nodes.len() as u64 {
            file.packed_section(TAG, &mut bytes)?;
        }
    }
    Ok(())
}

pub struct Decoder {
    world: World,
    builder: Builder,
    /// Each with its level.
    nodes: Vec<(Node, u32)>,
}

impl Decoder {
    pub fn new(world: World) -> Self {
        Self { world, builder: Builder::default(), nodes: Vec::new() }
    }

    pub fn read(&mut self, mut body: &[u8]) -> Outcome {
        if self.world.topology != Topology::Plane
            || self.world.rule.kind().beyond_a_byte().is_some()
        {
            return Err(needs_newer("it has a tree for a board that this one keeps in pieces"));
        }
        let (length, mut unpacked) = (u32::from_le_bytes(field(&mut body)?), Vec::new());
        sections::unpack(body, length as usize, &mut unpacked)?;
        let mut rest = &unpacked[..];
        while !rest.is_empty() {
            let known = self.builder.len();
            let node = match field(&mut rest)? {
                [BRANCH] => self.branch(&mut rest)?,
                [planes] => (self.leaf(planes, &mut rest)?, LEAF_LEVEL),
            };
            // So every node takes memory that the builder has accounted for.
            if node.0.is_empty() || self.builder.len() == known {
                return Err(damaged("a node is empty, or comes twice"));
            }
            self.nodes.push(node);
        }
        Ok(())
    }

    fn leaf(&mut self, count: u8, rest: &mut &[u8]) -> Outcome<Node> {
        if u32::from(count) > self.world.rule.kind().planes() {
            return Err(damaged("a leaf has too many planes"));
        }
        let mut planes: Vec<Plane> = vec![[0; _]; count.into()];
        for row in planes.as_flattened_mut() {
            *row = u32::from_le_bytes(field(rest)?);
        }
        Ok(self.builder.leaf(&planes)?)
    }

    fn branch(&mut self, rest: &mut &[u8]) -> Outcome<(Node, u32)> {
        let (mut children, mut below): ([Node; 4], Option<u32>) = Default::default();
        for child in &mut children {
            let back = varint(rest)?;
            if back == 0 {
                continue;
            }
            let (node, level) = (self.nodes.len() as u64)
                .checked_sub(back)
                .map(|index: u64| &self.nodes[index as usize])
                .filter(|(_, level)| below.is_none_or(|below: u32| below == *level))
                .ok_or_else(|| damaged("a node has a child that does not fit"))?;
            *child = node.clone();
            below = Some(*level);
        }
        if below >= Some(MOST_LEVEL) {
            return Err(needs_newer("its tree is too deep"));
        }
        Ok((self.builder.branch(children)?, below.unwrap_or(0) + 1))
    }

    /// Gives `draft` the tree, if there is one. It must already have the pieces.
    pub fn finish(mut self, draft: &mut Draft) -> Outcome {
        let Some((root, level)) = self.nodes.pop() else { return Ok(()) };
        if level == LEAF_LEVEL || self.nodes.iter().any(|(_, other)| *other >= level) {
            return Err(damaged("its last node is not its tree's root"));
        }
        if draft.pattern.as_ref().and_then(Pattern::extent).is_some() {
            return Err(damaged("it has both pieces and a tree"));
        }
        draft.pattern = Some(Tree::new(self.world.rule.kind(), root, level).into());
        Ok(())
    }
}
