//! Boards and their arrays. Python makes each array, flat and in the right type.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use agar::{Area, Batch, Integer};
use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::calls::{Outcome, call, lock, stopper};
use crate::pattern::Pattern;
use crate::results;
use crate::rule::Rule;

#[derive(FromPyObject)]
pub enum Array<'py> {
    Bytes(PyReadonlyArray1<'py, u8>),
    Words(PyReadonlyArray1<'py, u32>),
}

#[derive(FromPyObject)]
pub enum Results<'py> {
    Bytes(PyReadwriteArray1<'py, u8>),
    Words(PyReadwriteArray1<'py, u32>),
}

/// Evaluates `$body` with the states of an [`Array`] as a slice, whichever their type.
#[macro_export]
macro_rules! with_states {
    ($array:expr, |$states:ident| $body:expr) => {
        match &$array {
            Array::Bytes(array) => {
                let $states = array.as_slice()?;
                $body
            }
            Array::Words(array) => {
                let $states = array.as_slice()?;
                $body
            }
        }
    };
}

/// x, y, width and height.
type Place = (i64, i64, u32, u32);

fn area((x, y, width, height): Place) -> Area {
    Area { x, y, width, height }
}

/// Numbers of any size come and go as their digits.
#[pyclass(frozen, module = "agar._native")]
pub struct Simulation(Mutex<agar::Simulation>);

impl Simulation {
    pub fn new(mut board: agar::Simulation) -> Self {
        board.set_stopper(stopper());
        Self(board.into())
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut agar::Simulation) -> Outcome<T> + Send,
    ) -> PyResult<T> {
        call(py, || work(&mut *lock(&self.0)?))
    }
}

#[pymethods]
impl Simulation {
    /// Signals are handled between slices, where a handler may use the board.
    fn step(&self, py: Python<'_>, generations: &str) -> PyResult<()> {
        const SLICE: Duration = Duration::from_millis(50);
        let mut left: Integer = generations.parse().map_err(crate::calls::Failure::from)?;
        loop {
            left = self.with(py, |board| Ok(board.step_for(left, SLICE)?))?;
            if left == Integer::default() {
                return Ok(());
            }
            py.check_signals()?;
        }
    }

    fn generation(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |board| Ok(board.exact_generation().to_string()))
    }

    fn set_generation(&self, py: Python<'_>, generation: &str) -> PyResult<()> {
        self.with(py, |board| Ok(board.set_generation(generation.parse::<Integer>()?)?))
    }

    fn population(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |board| Ok(board.exact_population()?.to_string()))
    }

    fn bounding_box(&self, py: Python<'_>) -> PyResult<Option<[String; 4]>> {
        self.with(py, |board| Ok(board.exact_bounding_box()?.map(|it| it.map(|n| n.to_string()))))
    }

    fn sides(&self, py: Python<'_>) -> PyResult<[Option<u32>; 2]> {
        self.with(py, |board| Ok(board.sides()))
    }

    fn edges(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |board| Ok(board.edges().to_string()))
    }

    fn engine(&self, py: Python<'_>) -> PyResult<&'static str> {
        self.with(py, |board| Ok(board.engine_name()))
    }

    fn rule(&self, py: Python<'_>) -> PyResult<Rule> {
        self.with(py, |board| Ok(Rule(board.parsed_rule())))
    }

    fn highest_state(&self, py: Python<'_>) -> PyResult<u32> {
        self.with(py, |board| Ok(board.parsed_rule().highest_state()))
    }

    fn set_rule(&self, py: Python<'_>, text: &str) -> PyResult<()> {
        self.with(py, |board| Ok(board.set_rule(text)?))
    }

    fn put_under(&self, py: Python<'_>, rule: &Rule) -> PyResult<()> {
        self.with(py, |board| Ok(board.put_under(&rule.0)?))
    }

    fn read(&self, py: Python<'_>, place: Place, mut states: Results<'_>) -> PyResult<()> {
        match &mut states {
            Results::Bytes(array) => {
                let states = array.as_slice_mut()?;
                self.with(py, |board| Ok(board.read(area(place), states)?))
            }
            Results::Words(array) => {
                let states = array.as_slice_mut()?;
                self.with(py, |board| Ok(board.read(area(place), states)?))
            }
        }
    }

    fn write(&self, py: Python<'_>, place: Place, states: Array<'_>) -> PyResult<()> {
        with_states!(states, |states| self.with(py, |board| Ok(board.write(area(place), states)?)))
    }

    /// Sets the cells that `pattern` has, and leaves the others.
    fn put(&self, py: Python<'_>, pattern: &Pattern) -> PyResult<()> {
        self.with(py, |board| Ok(board.set_cells(pattern.0.cells())?))
    }

    fn pattern(&self, py: Python<'_>) -> PyResult<Pattern> {
        self.with(py, |board| Ok(Pattern(board.pattern()?)))
    }

    fn census(&self, py: Python<'_>, places: usize) -> PyResult<String> {
        self.with(py, |board| Ok(results::census(&board.census(places)?)))
    }

    fn fate(&self, py: Python<'_>, within: Option<u64>) -> PyResult<String> {
        self.with(py, |board| Ok(results::fate(&board.fate(within)?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |board| Ok(board.save(path)?))
    }

    fn to_bytes(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        self.with(py, |board| Ok(board.to_bytes(format)?))
    }

    fn picture(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |board| Ok(board.picture()?))
    }

    fn take_warnings(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |board| Ok(board.take_warnings()))
    }
}

/// Steps `boards` into `results`, and returns warnings.
#[pyfunction]
pub fn evolve(
    py: Python<'_>,
    arrays: (Array<'_>, Results<'_>),
    sides: (u32, u32),
    rules: Vec<Rule>,
    choices: (String, String),
    generations: u64,
    history: bool,
) -> Outcome<Vec<String>> {
    let ((boards, mut results), (width, height), (edges, engine)) = (arrays, sides, choices);
    let mut batch = Batch::new(width, height, rules.into_iter().map(|rule| rule.0).collect());
    (batch.edges, batch.engine) = (edges.parse()?, engine.parse()?);
    (batch.history, batch.stopper) = (history, stopper());
    let mut run = || match (&boards, &mut results) {
        (Array::Bytes(boards), Results::Bytes(results)) => {
            let (boards, results) = (boards.as_slice()?, results.as_slice_mut()?);
            call(py, || Ok(batch.run(boards, generations, results)?))
        }
        (Array::Words(boards), Results::Words(results)) => {
            let (boards, results) = (boards.as_slice()?, results.as_slice_mut()?);
            call(py, || Ok(batch.run(boards, generations, results)?))
        }
        _ => Err(PyTypeError::new_err("the two arrays must have one type")),
    };
    Ok(run()?)
}
