//! All that the tree has to know of a rule.

use crate::space::tree::{LEAF_SIDE, Plane};

/// The most generations that four leaves tell the middle of.
pub const MOST_GENERATIONS: u32 = LEAF_SIDE as u32 / 2;

/// A rule that reaches one cell, is the same at every generation, and leaves empty space empty.
/// It keeps a leaf in whatever form it steps best.
pub trait LeafRule: Send + Sync {
    /// How many words a leaf takes, which is even. They are all 0 just if all its cells are dead,
    /// and the same cells always give the same words.
    fn words(&self) -> usize;

    /// Sets `leaf` from `planes`, of which the highest may be missing.
    fn pack(&self, planes: &[Plane], leaf: &mut [u64]);

    fn unpack(&self, leaf: &[u64]) -> Vec<Plane>;

    /// The working space that [`step`](Self::step) needs.
    fn scratch(&self) -> Vec<Scratch>;

    /// Sets `middle` to the middle of `four` leaves, after 0 to [`MOST_GENERATIONS`].
    fn step(
        &self,
        four: [&[u64]; 4],
        generations: u32,
        middle: &mut [u64],
        scratch: &mut [Scratch],
    );
}

/// Room for the widest vector.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Scratch([u64; 8]);
