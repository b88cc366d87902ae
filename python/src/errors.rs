//! The library's errors as Python's own.

use std::io::ErrorKind;

use mojiscope::{ExportError, ExportErrorKind, SystemFault};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

pub fn raised(py: Python<'_>, error: &ExportError) -> PyErr {
    match (error.system_fault(), error.kind()) {
        (Some(fault), _) => from_system(py, fault, error).unwrap_or_else(|other| other),
        (None, ExportErrorKind::Write) => PyOSError::new_err(error.to_string()),
        (None, ExportErrorKind::Lossy) => PyValueError::new_err(format!(
            "{error}. To get what can be read, with U+FFFD for the rest, pass allow_loss=True"
        )),
        (None, _) => PyValueError::new_err(error.to_string()),
    }
}

/// Given a number, `OSError` makes the subclass that goes with it.
fn from_system(py: Python<'_>, fault: &SystemFault, error: &ExportError) -> PyResult<PyErr> {
    let named = |name| py.import("errno")?.getattr(name)?.extract::<i32>();
    let number = match (fault.code, fault.kind) {
        (Some(code), _) if cfg!(unix) => code,
        (_, ErrorKind::NotFound) => named("ENOENT")?,
        (_, ErrorKind::PermissionDenied) => named("EACCES")?,
        (_, ErrorKind::IsADirectory) => named("EISDIR")?,
        (_, ErrorKind::NotADirectory) => named("ENOTDIR")?,
        _ => return Ok(PyOSError::new_err(error.to_string())),
    };
    let words: String = py.import("os")?.call_method1("strerror", (number,))?.extract()?;
    Ok(PyOSError::new_err((number, words, fault.path.clone().map(|path| path.into_os_string()))))
}
