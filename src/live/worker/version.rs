//! Tells whether the board has changed since it was last looked at.

use crate::big::Big;
use crate::space::{Lens, Rect};
use crate::universe::explorer::Explorer;

/// Tells one state of the explorer's board from any other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    pub board: u64,
    pub revision: u64,
    pub generation: Big,
    /// Cells move to other coordinates when these change.
    pub bounds: Rect,
    pub lens: Lens,
}

impl Version {
    pub fn of(explorer: &Explorer) -> Self {
        Self {
            board: explorer.number,
            revision: explorer.revision,
            generation: explorer.generation(),
            bounds: explorer.universe().world().topology.rect(),
            lens: explorer.lens_for_board(),
        }
    }

    /// Whether stepping alone has made `later` of this.
    pub fn leads_to(&self, later: Self) -> bool {
        Self { generation: later.generation.clone(), ..self.clone() } == later
    }
}
