//! Tells whether the board has changed since it was last looked at.

use crate::space::Rect;
use crate::universe::explorer::Explorer;

/// Tells one state of the explorer's board from any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub board: u64,
    pub revision: u64,
    pub generation: u64,
    /// Cells move to other coordinates when these change.
    pub bounds: Rect,
}

impl Version {
    pub fn of(explorer: &Explorer) -> Self {
        Self {
            board: explorer.number,
            revision: explorer.revision,
            generation: explorer.generation(),
            bounds: explorer.universe().world().topology.rect(),
        }
    }

    /// Whether stepping alone has made `later` of this.
    pub fn leads_to(self, later: Self) -> bool {
        Self { generation: later.generation, ..self } == later
    }
}
