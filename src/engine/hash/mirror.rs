//! Copies between the store and trees at rest. It remembers which nodes are the same, so only what
//! is new is copied, and the trees of one run share all that has not changed.

use super::leaf::LeafRule;
use super::store::{EMPTY, Id, LEAF, NodeStore, Runs};
use crate::error::{Error, Result};
use crate::space::tree::{FastMap, Node, fold};

/// So many pairs are always worth remembering.
const FEW: usize = 1 << 16;

/// It holds only until the store's next collection.
#[derive(Default)]
pub struct Mirror {
    nodes: FastMap<Id, Node>,
    ids: FastMap<Node, Id>,
    /// How many pairs the first copy made, which are all those of one board.
    of_one_board: usize,
}

impl Mirror {
    /// Forgets all, once most is of earlier boards.
    fn tidy(&mut self) {
        if self.of_one_board == 0 {
            self.of_one_board = self.nodes.len();
        } else if self.nodes.len().max(self.ids.len()) > FEW + 3 * self.of_one_board {
            *self = Self::default();
        }
    }

    pub fn node(&mut self, id: Id, store: &NodeStore, rule: &LeafRule) -> Result<Node> {
        self.tidy();
        let split = |&id: &Id| (id != EMPTY && id & LEAF == 0).then(|| store.children(id));
        fold(id, &mut self.nodes, split, |&id, parts| {
            Ok(parts.map_or_else(|| Node::leaf(&rule.unpack(store.cells(id))), Node::branch))
        })
    }

    /// `None` if the store has no room for it, and cannot grow.
    pub fn id(
        &mut self,
        node: &Node,
        store: &mut NodeStore,
        rule: &LeafRule,
        runs: &mut Runs,
    ) -> Result<Option<Id>> {
        self.tidy();
        let mut leaf = vec![0; rule.words()];
        let split = |node: &Node| node.as_branch().cloned();
        let copied = fold(node.clone(), &mut self.ids, split, |node, parts| {
            if parts.is_none() {
                rule.pack(node.planes(), &mut leaf);
            }
            loop {
                let id = match parts {
                    Some(children) => store.join([children], runs).map(|[id]| id),
                    None => store.leaf(&leaf, runs),
                };
                if let Some(id) = id {
                    self.nodes.insert(id, node.clone());
                    return Ok(id);
                }
                if !store.grow() {
                    return Err(Error::Cancelled);
                }
            }
        });
        match copied {
            Err(Error::Cancelled) => Ok(None),
            copied => copied.map(Some),
        }
    }
}
