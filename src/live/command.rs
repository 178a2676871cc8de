//! What the board's thread is told to do, and what it tells in return.

use std::sync::mpsc::Sender;
use std::time::Duration;

use super::recipe::Recipe;
use super::rival::Rival;
use crate::big::Big;
use crate::engine::Backend;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::space::{Board, Lens, Point, Rect};
use crate::universe::edit::Edit;
use crate::universe::explorer::{Explorer, Past};
use crate::view::look::Look;

type Question = Box<dyn FnOnce(&Explorer) + Send>;
type Work = Box<dyn FnOnce(&mut Explorer) + Send>;

/// A step of 2^`exponent` generations for each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leap {
    pub exponent: u32,
    /// Whether the step keeps doubling.
    pub grows: bool,
}

impl Leap {
    /// The least that is faster than unlimited, and the most that a float can count.
    pub const EXPONENTS: std::ops::RangeInclusive<u32> = 21..=1000;
    pub const EVER_LONGER: Self = Self { exponent: 0, grows: true };
}

pub enum Command {
    /// Pausing also gives up on reaching a generation.
    Run(bool),
    /// Generations a second, or `None` for as many as possible.
    Speed(Option<f64>),
    /// Takes the place of the speed, until it is `None`.
    Leap(Option<Leap>),
    Step,
    /// So many generations on.
    StepBy(u64),
    StepBack,
    GoTo(Big),
    /// With a number for the gesture, as edits have.
    Reset(u64),
    Edit(u64, Edit),
    /// Makes the edits that a recipe comes to, as one gesture.
    Make(u64, Recipe),
    Undo,
    Redo,
    Look(Look),
    /// Keeps a second picture up to date, through a lens of its own.
    Magnify(Option<(Look, Lens)>),
    /// The places in all later commands and questions are seen through this.
    Lens(Lens),
    /// The device that draws the pictures, and the time from one of its frames to the next.
    Screen(Gpu, Duration),
    /// That device has failed, so nothing may go on holding it.
    ForgetScreen,
    /// Keeps the status up to date about this cell.
    Inspect(Option<Point>),
    /// Keeps track of what is in this rectangle as it moves.
    Follow(Option<Rect>),
    Compare(Option<Rival>),
    /// Moves the board to this engine.
    Engine(Box<Backend>),
    PauseWhenSettled(bool),
    /// Whether counts have the cells in each state too.
    CountStates(bool),
    /// Bytes for history.
    Budget(u64),
    /// Made by [`Remote::open`](super::Remote::open).
    Open(Box<Board>, Option<Box<Past>>, Sender<Result<u64>>),
    /// Made by [`Remote::ask`](super::Remote::ask).
    Ask(Question),
    /// Made by [`Remote::work`](super::Remote::work).
    Work(Work),
}

impl Command {
    /// Whether the board stops running and seeking before this is obeyed.
    pub(super) fn pauses(&self) -> bool {
        matches!(
            self,
            Self::Run(false)
                | Self::Step
                | Self::StepBy(_)
                | Self::StepBack
                | Self::GoTo(_)
                | Self::Reset(_)
                | Self::Undo
                | Self::Redo
                | Self::Work(_)
        )
    }
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Failed(String),
    Notice(String),
    /// Undoing or redoing has brought back the board with this number.
    Returned(u64),
}
