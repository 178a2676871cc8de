//! A rule of range 1 as a decision diagram: one look-up for each cell of the neighbourhood.
//!
//! ```text
//! node = root
//! for each input:  node = entries[node + that cell's state]
//! ```
//!
//! What is left in `node` is the next state, or [`KEEP`].

/// The result that goes on to the next root or, after the last, leaves a cell as it is.
pub const KEEP: u32 = 256;

/// So many entries take 64 MiB.
pub const MAX_ENTRIES: usize = 1 << 24;

#[derive(Debug)]
pub struct Diagram {
    /// The offsets of the cells that are looked at, in order.
    pub inputs: Vec<[i32; 2]>,
    /// Each node has an entry for every state, and comes after the nodes that it leads to.
    pub entries: Vec<u32>,
    /// One, unless a table is too intricate for that. Then each stands for some of its lines.
    pub roots: Vec<u32>,
}

impl Diagram {
    /// Whether an empty cell among empty neighbours comes alive.
    pub fn fills_empty_space(&self) -> bool {
        let result =
            |&root: &u32| self.inputs.iter().fold(root, |node, _| self.entries[node as usize]);
        self.roots.iter().map(result).find(|&next| next != KEEP).is_some_and(|next| next != 0)
    }
}
