//! A rule that has been read.

use pyo3::prelude::*;

use crate::calls::{Outcome, call};

#[pyclass(frozen, eq, hash, from_py_object, module = "agar._native")]
#[derive(Clone, PartialEq, Hash)]
pub struct Rule(pub agar::Rule);

#[pymethods]
impl Rule {
    #[new]
    fn new(py: Python<'_>, text: &str) -> PyResult<Self> {
        call(py, || Ok(Self(text.parse()?)))
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        call(py, || Ok(Self(agar::Rule::from_bytes(bytes)?)))
    }

    fn to_bytes(&self) -> Outcome<Vec<u8>> {
        Ok(self.0.to_bytes()?)
    }

    fn set(&self, py: Python<'_>, name: &str, value: &str) -> PyResult<Self> {
        call(py, || Ok(Self(self.0.set(name, value)?)))
    }

    fn seed(&self, seed: u64) -> Self {
        Self(self.0.seed(seed))
    }

    fn highest_state(&self) -> u32 {
        self.0.highest_state()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}
