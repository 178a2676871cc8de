//! What becomes of a pattern.

use std::cell::Cell;

use super::{Objects, Stopper};
use crate::analysis::fate::{Kind, Oracle};
use crate::error::Result;
use crate::space::Board;

/// What [`Simulation::fate`](super::Simulation::fate) finds.
///
/// ```
/// use agar::{Outcome, Setup};
///
/// let r_pentomino = Setup::bytes("x = 3, y = 3\nb2o$2o$bo!").start()?;
/// let fate = r_pentomino.fate(None)?;
/// assert_eq!((fate.outcome, fate.lifespan), (Outcome::Settles, Some(1103)));
/// assert_eq!((fate.objects[0].name.as_deref(), fate.objects[0].count), (Some("block"), 8));
/// # Ok::<(), agar::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fate {
    /// Which end it comes to.
    pub outcome: Outcome,
    /// How many generations from now it first has that outcome.
    pub lifespan: Option<u64>,
    /// Of what repeats, of the objects that are left together, or of the engine of what grows.
    pub period: Option<u64>,
    /// How far it moves right and down in a period.
    pub displacement: Option<[i64; 2]>,
    /// The same as in `c/4 diagonal`.
    pub speed: Option<String>,
    /// What is left, or the engines of what grows. The commonest come first.
    pub objects: Vec<Objects>,
    /// The cells that change in a generation of its cycle, on average.
    pub heat: Option<f64>,
    /// The least and the greatest population of its cycle.
    pub populations: Option<[u64; 2]>,
    /// The narrowest and the widest isotropic rule in which its cycle is the same.
    pub rules: Option<[String; 2]>,
}

/// The ends that a pattern can come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// No cell is left.
    Dies,
    /// It comes back whole, perhaps displaced.
    Repeats,
    /// It leaves objects that never meet.
    Settles,
    /// It is a gun, a puffer or a rake.
    Grows,
    /// It came to none of these while it was followed.
    Unknown,
}

impl Fate {
    pub(super) fn of(board: &Board, within: Option<u64>, stopper: &Stopper) -> Result<Self> {
        // An oracle learns objects, which the next pattern is likely to leave too.
        thread_local!(static ORACLE: Cell<Oracle> = Cell::default());
        let mut oracle = ORACLE.take();
        let fate = oracle.fate(board, within, &stopper.progress())?;
        ORACLE.set(oracle);
        Ok(Self {
            outcome: match fate.kind {
                Kind::Dies => Outcome::Dies,
                Kind::Repeats => Outcome::Repeats,
                Kind::Settles => Outcome::Settles,
                Kind::Grows => Outcome::Grows,
                Kind::Unknown => Outcome::Unknown,
            },
            speed: fate.speed(),
            lifespan: fate.lifespan,
            period: fate.period,
            displacement: fate.displacement.map(|by| [by.dx, by.dy]),
            objects: fate
                .objects
                .iter()
                .map(|(object, count)| Objects::of(object, *count))
                .collect(),
            heat: fate.cycle.map(|cycle| cycle.heat),
            populations: fate.cycle.map(|cycle| cycle.populations),
            rules: fate.rules.as_ref().map(|rules| rules.each_ref().map(ToString::to_string)),
        })
    }
}
