//! Calls into the library: without the GIL, with signals heeded, and with errors as exceptions.

use std::cell::{Cell, RefCell};
use std::io::ErrorKind as IoKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard};

use agar::{Error, ErrorKind, Integer, Stopper};
use pyo3::exceptions::{PyMemoryError, PyOSError};
use pyo3::prelude::*;

pyo3::import_exception!(agar._errors, InputError);
pyo3::import_exception!(agar._errors, MachineError);

thread_local! {
    /// What a signal's handler has raised in the call that is under way.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
    static IS_IN_A_HANDLER: Cell<bool> = const { Cell::new(false) };
}

/// Runs Python's handlers of signals, and stops the work if one raises, as that of Ctrl-C does.
pub fn stopper() -> Stopper {
    Stopper::asking(|| {
        let outer = IS_IN_A_HANDLER.replace(true);
        let raised = Python::try_attach(|py: Python<'_>| py.check_signals()).and_then(Result::err);
        IS_IN_A_HANDLER.set(outer);
        raised.map(|raised: PyErr| RAISED.set(Some(raised))).is_some()
    })
}

/// An error of the library's, on its way to being an exception.
pub struct Failure(PyErr);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        Self(match (error.io_error(), error.kind()) {
            (Some(cause), _) if cause.kind() == IoKind::InvalidData => InputError::new_err(text),
            (Some(cause), _) if cause.raw_os_error().is_some() => {
                std::io::Error::new(cause.kind(), text).into()
            }
            (_, ErrorKind::Input) => InputError::new_err(text),
            (Some(_), _) => PyOSError::new_err(text),
            _ if error.is_out_of_memory() => PyMemoryError::new_err(text),
            _ => MachineError::new_err(text),
        })
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(Failure(error): Failure) -> Self {
        error
    }
}

pub type Outcome<T> = Result<T, Failure>;

/// Runs `work` while other threads have the interpreter.
pub fn call<T: Send>(py: Python<'_>, work: impl FnOnce() -> Outcome<T> + Send) -> PyResult<T> {
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    if let Some(raised) = RAISED.take() {
        return Err(raised);
    }
    let outcome = outcome.map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
        MachineError::new_err(format!("this is a bug in agar: {text}"))
    });
    Ok(outcome??)
}

/// For use within a [`call`]. A handler must not wait, as it may have interrupted the holder.
pub fn lock<T>(shared: &Mutex<T>) -> Outcome<MutexGuard<'_, T>> {
    let guard = if IS_IN_A_HANDLER.get() { shared.try_lock().ok() } else { shared.lock().ok() };
    let cause = match shared.is_poisoned() {
        true => "a bug in agar has left this board in no known state",
        false => "a signal's handler cannot use a board in the middle of a call to it",
    };
    guard.ok_or_else(|| MachineError::new_err(cause).into())
}

/// The decimal digits of a number such as `2^70` or `1e30`.
#[pyfunction]
pub fn digits(text: &str) -> Outcome<String> {
    Ok(text.parse::<Integer>()?.to_string())
}
