//! Many boards at once.

use super::{Edges, Engine, Error, Rule, State, Stopper};
use crate::batch::{self, Course};
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::error;
use crate::progress::Progress;
use crate::space::Size;

/// Steps many boards of one size, each on its own. Each ends as it would in a
/// [`Simulation`](crate::Simulation), which takes longer to start than a small board takes to step.
///
/// ```
/// use agar::Batch;
///
/// let blinker_and_dot: [u8; 18] = [0, 0, 0, 1, 1, 1, 0, 0, 0, /**/ 0, 0, 0, 0, 1, 0, 0, 0, 0];
/// let mut next = [0; 18];
/// Batch::new(3, 3, vec!["B3/S23".parse()?]).run(&blinker_and_dot, 1, &mut next)?;
/// assert_eq!(next, [0, 1, 0, 0, 1, 0, 0, 1, 0, /**/ 0, 0, 0, 0, 0, 0, 0, 0, 0]);
/// # Ok::<(), agar::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// Of each board.
    pub width: u32,
    /// Of each board.
    pub height: u32,
    /// One for all the boards, or one for each.
    pub rules: Vec<Rule>,
    /// Any but [`Edges::Plane`]. They start as [`Edges::Dead`].
    pub edges: Edges,
    /// [`Engine::Auto`] is the processor, as small boards spend longer going to a GPU than on it.
    pub engine: Engine,
    /// Whether each board gives every generation from 0 on, and not only the last.
    pub history: bool,
    /// It ends a run early.
    pub stopper: Stopper,
}

impl Batch {
    /// For boards with dead edges.
    pub fn new(width: u32, height: u32, rules: Vec<Rule>) -> Self {
        let (edges, engine, stopper) = (Edges::Dead, Engine::Auto, Stopper::default());
        Self { width, height, rules, edges, engine, history: false, stopper }
    }

    /// `boards` has one after another, each row by row. So has `results`, with all of a board's
    /// generations together. It returns warnings of what has been dropped.
    pub fn run<T: State>(
        &self,
        boards: &[T],
        generations: u64,
        results: &mut [T],
    ) -> Result<Vec<String>, Error> {
        let run = |progress: &Progress| {
            let size = Size::checked(self.width, self.height)?;
            let endless = || error::Error::Usage("the boards of a batch have bounds".into());
            let edges = self.edges.choice().edges().ok_or_else(endless)?;
            let kind =
                if self.engine == Engine::Auto { EngineKind::Cpu } else { self.engine.kind() };
            let backend = &kind.open(&EngineOptions::default(), u128::MAX)?;
            let rules = &Vec::from_iter(self.rules.iter().map(|rule: &Rule| rule.0.clone()));
            let course = Course { generations, keeps_history: self.history, progress };
            batch::Batch { size, edges, rules, backend, course }.run(boards, results)
        };
        let spilt = self.stopper.watch(run).map_err(Error)?;
        let warning = format!("{spilt} cells lie outside the dish, and were dropped");
        Ok(Vec::from_iter((spilt > 0).then_some(warning)))
    }
}
