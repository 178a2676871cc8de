//! A past board, on the host or on the GPU that stepped it.

use crate::big::Big;
use crate::engine::gpu::survey::Stash;
use crate::error::Result;
use crate::space::{Board, Header, Pattern};
use crate::universe::owner::Universe;

enum Place {
    Host(Pattern),
    Device(Stash),
}

pub struct Checkpoint {
    header: Header,
    cells: Place,
    /// How many entries of the log had been applied.
    pub applied: usize,
}

impl Checkpoint {
    pub fn on_host(Board { header, pattern }: Board, applied: usize) -> Self {
        Self { header, cells: Place::Host(pattern), applied }
    }

    /// For a bounded board on a GPU, if its cells have no groups to be numbered and take at `most`
    /// so many bytes. An endless one is mostly empty, and is smaller as a pattern.
    pub fn on_device(universe: &Universe, most: u64, applied: usize) -> Option<Self> {
        let world = universe.world();
        let size = world.topology.size().filter(|_| !world.rule.kind().has_groups())?;
        // A fault of the device shows again in the next step.
        let stash = Stash::of(&universe.resident()?, size, most).ok()??;
        Some(Self { header: universe.header().clone(), cells: Place::Device(stash), applied })
    }

    /// Another of the same cells, if they are on the host.
    pub fn shared(&self) -> Option<Self> {
        let Place::Host(pattern) = &self.cells else { return None };
        Some(Self { header: self.header.clone(), cells: Place::Host(pattern.clone()), ..*self })
    }

    pub fn generation(&self) -> &Big {
        &self.header.generation
    }

    pub fn is_on_host(&self) -> bool {
        matches!(self.cells, Place::Host(_))
    }

    /// Whether its board can still be had.
    pub fn is_sound(&self) -> bool {
        match &self.cells {
            Place::Host(_) => true,
            Place::Device(stash) => stash.is_sound(),
        }
    }

    pub fn bytes(&self) -> u64 {
        match &self.cells {
            Place::Host(pattern) => pattern.bytes(),
            Place::Device(stash) => stash.bytes(),
        }
    }

    pub fn board(&self) -> Result<Board> {
        let pattern = match &self.cells {
            Place::Host(pattern) => pattern.clone(),
            Place::Device(stash) => stash.pattern(self.header.world.rule.kind())?,
        };
        Ok(Board { header: self.header.clone(), pattern })
    }
}
