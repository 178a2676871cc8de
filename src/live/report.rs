//! How a comparison stands.

use std::fmt;
use std::sync::Arc;

use crate::analysis::compare::Difference;
use crate::analysis::patches::Coverage;
use crate::analysis::trace::Mismatch;
use crate::big::Big;
use crate::space::{Rect, Topology};
use crate::units;

/// How much one side does in a second of its own stepping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    CellUpdates(f64),
    /// An endless board has no area to multiply by.
    Generations(f64),
}

impl Speed {
    /// `None` until there is a reading.
    pub(super) fn on(topology: Topology, generations_per_second: f64) -> Option<Self> {
        (generations_per_second > 0.0).then(|| match topology.size() {
            Some(size) => Self::CellUpdates(generations_per_second * size.area() as f64),
            None => Self::Generations(generations_per_second),
        })
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CellUpdates(speed) => write!(f, "{} cell updates/s", units::metric(speed)),
            Self::Generations(speed) => write!(f, "{} generations/s", units::metric(speed)),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub names: [String; 2],
    pub speeds: [Option<Speed>; 2],
    /// The first and the last generation checked.
    pub checked: [Big; 2],
    /// The first difference seen, and the one at the last generation checked.
    pub first: Option<Difference>,
    pub latest: Option<Difference>,
    /// Between two engines, what it takes to trace the first difference.
    pub mismatch: Option<Arc<Mismatch>>,
    /// When checking patches: how much, and the last ones.
    pub sampled: Option<(Coverage, Vec<Rect>)>,
    /// Whether the two sides ought to agree.
    pub is_verification: bool,
    /// Whether a side's "GPU" is a program on the processor.
    pub has_software_driver: bool,
}

impl Report {
    /// Which side is the faster, and by how much, once both have speeds of one kind.
    pub fn ratio(&self) -> Option<String> {
        let ratio = match (self.speeds[0]?, self.speeds[1]?) {
            (Speed::CellUpdates(ours), Speed::CellUpdates(theirs))
            | (Speed::Generations(ours), Speed::Generations(theirs)) => ours / theirs,
            _ => return None,
        };
        let (faster, times) = if ratio >= 1.0 { (0, ratio) } else { (1, 1.0 / ratio) };
        let (name, other) = (&self.names[faster], &self.names[1 - faster]);
        let times = if times < 1000.0 { units::metric(times) } else { units::count(times as u64) };
        let caveat = if self.has_software_driver {
            " The gpu engine has a software driver here."
        } else {
            ""
        };
        Some(format!("{name} is {times} times as fast as {other}.{caveat}"))
    }
}
