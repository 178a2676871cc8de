//! What becomes of a pattern.

use crate::analysis::census;
use crate::analysis::fate::{self, Kind};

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

/// Some objects of one kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Objects {
    /// How many there are.
    pub count: u64,
    /// Catagolue's code.
    pub apgcode: String,
    /// What it is called, if agar knows.
    pub name: Option<String>,
    /// Its period.
    pub period: u32,
    /// Of what moves, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// What a gun, a puffer or a rake makes in a period.
    pub emits: Vec<Objects>,
}

impl Objects {
    fn of(object: &census::Object, count: u64) -> Self {
        let census::Object { apgcode, name, period, speed, .. } = object.clone();
        let emits = object.emits.iter().map(|(made, count)| Self::of(made, *count)).collect();
        Self { count, apgcode, name, period, speed, emits }
    }
}

impl Fate {
    pub(super) fn of(fate: &fate::Fate) -> Self {
        Self {
            outcome: match fate.kind {
                Kind::Dies => Outcome::Dies,
                Kind::Repeats => Outcome::Repeats,
                Kind::Settles => Outcome::Settles,
                Kind::Grows => Outcome::Grows,
                Kind::Unknown => Outcome::Unknown,
            },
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
        }
    }
}
