//! A rule of range 1 as a decision diagram: one look-up for each cell of the neighbourhood.
//!
//! ```text
//! node = root
//! for each input:  node = entries[node + that cell's state]
//! ```
//!
//! What is left in `node` is the next state, or [`KEEP`].

use std::collections::HashMap;
use std::hash::Hash;

/// The result that leaves a cell as it is.
pub const KEEP: u32 = 256;

/// That is 64 MiB.
pub const MAX_ENTRIES: usize = 1 << 24;

#[derive(Debug)]
pub struct Diagram {
    /// The offsets of the cells that are looked at, in order.
    pub inputs: Vec<[i32; 2]>,
    /// Each node has an entry for every state, and comes after the nodes that it leads to.
    pub entries: Vec<u32>,
    pub root: u32,
}

/// Reads a neighbourhood one cell at a time.
pub trait Automaton {
    /// All that must be remembered of the cells so far.
    type Memory: Eq + Hash;

    /// What is remembered after input number `input`, for each state that it may have. `None`
    /// gives up.
    fn read(&mut self, memory: &Self::Memory, input: usize) -> Option<Vec<Self::Memory>>;

    /// The next state or [`KEEP`], once every input has been read.
    fn result(&self, memory: &Self::Memory) -> u32;
}

struct Builder<A: Automaton> {
    automaton: A,
    /// For each input, the node that a memory leads to, and the node that has some entries.
    by_memory: Vec<HashMap<A::Memory, u32>>,
    by_entries: Vec<HashMap<Vec<u32>, u32>>,
    entries: Vec<u32>,
}

impl<A: Automaton> Builder<A> {
    fn node(&mut self, memory: A::Memory, input: usize) -> Option<u32> {
        let Some(known) = self.by_memory.get(input) else {
            return Some(self.automaton.result(&memory));
        };
        if let Some(&node) = known.get(&memory) {
            return Some(node);
        }
        let mut entries: Vec<u32> = Vec::new();
        for next in self.automaton.read(&memory, input)? {
            entries.push(self.node(next, input + 1)?);
        }
        let node = *self.by_entries[input].entry(entries).or_insert_with_key(|entries| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        });
        self.by_memory[input].insert(memory, node);
        (self.entries.len() <= MAX_ENTRIES).then_some(node)
    }
}

impl Diagram {
    /// The smallest diagram that does as `automaton` does from `start`. `None` if the automaton
    /// gives up, or there would be more than [`MAX_ENTRIES`].
    pub fn of<A: Automaton>(automaton: A, start: A::Memory, inputs: &[[i32; 2]]) -> Option<Self> {
        let mut builder = Builder {
            automaton,
            by_memory: inputs.iter().map(|_| HashMap::new()).collect(),
            by_entries: vec![HashMap::new(); inputs.len()],
            entries: Vec::new(),
        };
        let root = builder.node(start, 0)?;
        Some(Self { inputs: inputs.to_vec(), entries: builder.entries, root })
    }

    /// The next state of the middle cell of `block`, which is 3 × 3 cells in reading order.
    pub fn next(&self, block: [u8; 9]) -> u8 {
        let mut node = self.root;
        for [dx, dy] in &self.inputs {
            node = self.entries[node as usize + usize::from(block[(4 + 3 * dy + dx) as usize])];
        }
        if node == KEEP { block[4] } else { node as u8 }
    }
}
