//! Where a running board's cells are.

use super::atlas::Atlas;
use crate::space::{CellMap, Pattern};

pub enum State {
    Loaded(Box<Atlas>),
    /// Between two engines, or because none would take the cells. They can still be read and saved.
    Resting(Pattern),
}

impl State {
    pub fn cells(&self) -> &dyn CellMap {
        match self {
            Self::Loaded(atlas) => atlas.as_ref(),
            Self::Resting(pattern) => pattern,
        }
    }

    pub fn atlas(&self) -> Option<&Atlas> {
        match self {
            Self::Loaded(atlas) => Some(atlas),
            Self::Resting(_) => None,
        }
    }

    pub fn atlas_mut(&mut self) -> Option<&mut Atlas> {
        match self {
            Self::Loaded(atlas) => Some(atlas),
            Self::Resting(_) => None,
        }
    }

    pub fn into_atlas(self) -> Option<Atlas> {
        match self {
            Self::Loaded(atlas) => Some(*atlas),
            Self::Resting(_) => None,
        }
    }
}
