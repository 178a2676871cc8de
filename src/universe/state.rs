//! Where a running board's cells are.

use super::atlas::Atlas;
use crate::engine::hash::HashLife;
use crate::error::Result;
use crate::space::{CellMap, Pattern};

pub enum State {
    Loaded(Box<Atlas>),
    Hashed(Box<HashLife>),
    /// Between two engines, or because none would take the cells. They can still be read and saved.
    Resting(Pattern),
}

impl State {
    pub fn cells(&self) -> Result<&dyn CellMap> {
        Ok(match self {
            Self::Loaded(atlas) => atlas.as_ref(),
            Self::Hashed(engine) => engine.tree()?,
            Self::Resting(pattern) => pattern,
        })
    }

    /// A copy of the cells, unless that would take more than `bytes`.
    pub fn pattern(&self, bytes: u64) -> Result<Option<Pattern>> {
        match self {
            Self::Loaded(atlas) => atlas.pattern(bytes),
            Self::Hashed(engine) => Ok(Some(engine.tree()?.clone().into())),
            Self::Resting(pattern) => Ok(Some(pattern.clone())),
        }
    }

    pub fn is_resting(&self) -> bool {
        matches!(self, Self::Resting(_))
    }

    pub fn atlas(&self) -> Option<&Atlas> {
        match self {
            Self::Loaded(atlas) => Some(atlas),
            Self::Hashed(_) | Self::Resting(_) => None,
        }
    }

    pub fn atlas_mut(&mut self) -> Option<&mut Atlas> {
        match self {
            Self::Loaded(atlas) => Some(atlas),
            Self::Hashed(_) | Self::Resting(_) => None,
        }
    }

    pub fn into_atlas(self) -> Option<Atlas> {
        match self {
            Self::Loaded(atlas) => Some(*atlas),
            Self::Hashed(_) | Self::Resting(_) => None,
        }
    }
}
