//! The editor for Golly's scripts, and the `agar` command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Mutex;

use agar::scripts::{self, ScriptEditor};
use pyo3::prelude::*;

use crate::calls::{call, lock, stopper};

#[pyclass(frozen, module = "agar._native")]
pub struct Editor(Mutex<ScriptEditor>);

#[pymethods]
impl Editor {
    #[new]
    fn new(py: Python<'_>) -> PyResult<Self> {
        call(py, || Ok(Self(ScriptEditor::new()?.into())))
    }

    fn obey(
        &self,
        py: Python<'_>,
        command: &str,
        bytes: &[u8],
    ) -> PyResult<(String, Vec<u8>, Vec<String>)> {
        call(py, || Ok(lock(&self.0)?.obey(command, bytes.into(), &stopper())?))
    }
}

#[pyfunction]
pub fn gollys_folders() -> Vec<PathBuf> {
    scripts::gollys_folders()
}

#[pyfunction]
pub fn data_folder() -> Option<PathBuf> {
    scripts::data_folder()
}

#[pyfunction]
pub fn finish(py: Python<'_>) {
    py.detach(scripts::finish);
}

#[pyfunction]
pub fn main(py: Python<'_>, arguments: Vec<OsString>, program: Option<PathBuf>) -> u8 {
    py.detach(|| agar::main(arguments, program))
}
