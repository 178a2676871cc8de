//! All that the window knows of the board.

use std::sync::Arc;
use std::time::Duration;

use super::report::Report;
use super::series::CountSeries;
use crate::big::Big;
use crate::engine::{Backend, Unit};
use crate::space::{BigRect, Lens, Notes, Point, Rect, World};
use crate::universe::explorer::{Explorer, Timeline};
use crate::view::labels::Label;
use crate::view::picture::Picture;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inspection {
    pub cell: Point,
    pub state: u64,
    /// The cell's group, if it is in one.
    pub group: Option<Unit>,
}

#[derive(Clone)]
pub struct Status {
    /// The explorer's number for the board.
    pub board: u64,
    pub backend: Backend,
    pub world: World,
    pub notes: Notes,
    pub generation: Big,
    pub running: bool,
    /// The generation at which it was last set running.
    pub run_from: Option<Big>,
    /// While it runs in steps of 2ⁿ generations, that n.
    pub leap: Option<u32>,
    /// The generations from which and to which the board is on its way.
    pub seek: Option<[Big; 2]>,
    pub timeline: Timeline,
    /// The latest count. On a large board that runs, it trails the generation.
    pub population: Option<Big>,
    pub counts: CountSeries,
    pub generations_per_second: f64,
    /// How long the board's thread has had nothing to do, in all.
    pub idle: Duration,
    /// The board, and during a comparison the other side.
    pub pictures: Vec<Arc<Picture>>,
    /// The pictures before those, if their status was never taken.
    pub skipped: Vec<Arc<Picture>>,
    /// For each picture of a board with groups. While it runs fast, they trail the pictures.
    pub labels: Arc<Vec<Vec<Label>>>,
    /// What the pictures were taken through, and what `extent` is seen through.
    pub lens: Lens,
    /// An endless board's bounding box at the latest count. A bounded one has none.
    pub bounds: Option<BigRect>,
    pub extent: Option<Rect>,
    /// All of a bounded board, or the extent of an endless one, small.
    pub overview: Option<Arc<Picture>>,
    /// What the magnifier shows, and the lens that it was taken through.
    pub magnified: Option<(Arc<Picture>, Lens)>,
    /// Where that lies which is being followed. It keeps counting past a seam.
    pub followed: Option<Rect>,
    pub comparison: Option<Report>,
    pub inspection: Option<Inspection>,
}

impl Status {
    pub fn new(explorer: &Explorer) -> Self {
        Self {
            board: explorer.number,
            backend: explorer.backend().clone(),
            world: explorer.universe().world().clone(),
            notes: explorer.universe().header().notes.clone(),
            generation: explorer.generation(),
            running: false,
            run_from: None,
            leap: None,
            seek: None,
            timeline: explorer.timeline(),
            population: None,
            counts: CountSeries::default(),
            generations_per_second: 0.0,
            idle: Duration::ZERO,
            pictures: Vec::new(),
            skipped: Vec::new(),
            labels: Arc::default(),
            lens: Lens::default(),
            bounds: None,
            extent: None,
            overview: None,
            magnified: None,
            followed: None,
            comparison: None,
            inspection: None,
        }
    }
}
