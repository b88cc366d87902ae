//! `mojiscope._native`: the library's functions on plain values. `mojiscope/__init__.py` is their face.

mod calling;
mod errors;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use mojiscope::{ExportOptions, TextPieces};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyBytes, PyList, PyString};

use calling::{BRIEF, guarded, interruptible, sized};
use errors::raised;

fn if_changed(result: Cow<'_, str>) -> Option<String> {
    match result {
        Cow::Owned(new) => Some(new),
        Cow::Borrowed(_) => None,
    }
}

#[pyfunction]
fn repair<'py>(text: Bound<'py, PyString>) -> PyResult<Bound<'py, PyString>> {
    let (py, given) = (text.py(), text.to_str()?);
    let new = if given.len() <= BRIEF {
        guarded(|| if_changed(mojiscope::repaired(given)))?
    } else {
        let held = PyBackedStr::try_from(text.clone())?;
        sized(py, held.len(), move || if_changed(mojiscope::repaired(&held)))?
    };
    Ok(new.map_or(text, |new| PyString::new(py, &new)))
}

/// Replaces those strings of `values` that change.
#[pyfunction]
fn repair_in_list(values: &Bound<'_, PyList>) -> PyResult<()> {
    let (mut places, mut texts) = (Vec::new(), Vec::new());
    for (place, value) in values.iter().enumerate() {
        if let Ok(text) = value.cast_into::<PyString>() {
            texts.push(PyBackedStr::try_from(text)?);
            places.push(place);
        }
        values.py().check_signals()?;
    }
    let results = sized(values.py(), texts.iter().map(|text| text.len()).sum(), move || {
        Vec::from_iter(mojiscope::repair_all(&texts).into_iter().map(if_changed))
    })?;
    let mut changed =
        places.into_iter().zip(results).filter_map(|(place, new)| Some((place, new?)));
    changed.try_for_each(|(place, new)| values.set_item(place, new))
}

/// The text, whether it is lossy, the steps, the suggestions and the sentence.
type Told = (String, bool, Vec<BTreeMap<String, String>>, Vec<String>, String);

#[pyfunction]
fn explain(py: Python<'_>, text: PyBackedStr) -> PyResult<Told> {
    let told = sized(py, text.len(), move || mojiscope::explain(&text))?;
    let sentence = told.to_string();
    Ok((told.text, told.lossy, told.steps, told.suggestions, sentence))
}

/// The encoding, its codecs, the confidence, what is declared, whether that conflicts, and whether it is mixed.
type Found = (&'static str, Vec<String>, f64, Option<&'static str>, bool, bool);

#[pyfunction]
fn detect(
    py: Python<'_>,
    data: PyBackedBytes,
    content_type: Option<String>,
) -> PyResult<Option<Found>> {
    sized(py, data.len(), move || {
        let found = mojiscope::detect(&data, content_type.as_deref())?;
        let codecs = found.python_codecs();
        Some((
            found.encoding,
            codecs,
            found.confidence,
            found.declared,
            found.conflict,
            found.mixed,
        ))
    })
}

fn options(content_type: Option<&str>, encoding: Option<&str>, allow_loss: bool) -> ExportOptions {
    let options = ExportOptions::default().allow_loss(allow_loss);
    let options = content_type.into_iter().fold(options, ExportOptions::content_type);
    encoding.into_iter().fold(options, ExportOptions::encoding)
}

#[pyfunction]
fn decode(
    py: Python<'_>,
    data: PyBackedBytes,
    content_type: Option<&str>,
    encoding: Option<&str>,
    allow_loss: bool,
) -> PyResult<String> {
    let options = options(content_type, encoding, allow_loss);
    sized(py, data.len(), move || mojiscope::decode(&data, &options))?
        .map_err(|error| raised(py, &error))
}

/// A file's repaired text, as UTF-8.
#[pyclass(frozen, module = "mojiscope._native")]
struct Pieces(Mutex<TextPieces>);

#[pymethods]
impl Pieces {
    /// Empty at the end.
    fn take<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let next = || self.0.lock().unwrap_or_else(PoisonError::into_inner).next().transpose();
        let piece = py.detach(|| guarded(next))?.map_err(|error| raised(py, &error))?;
        Ok(PyBytes::new(py, piece.unwrap_or_default().as_bytes()))
    }
}

#[pyfunction]
fn open(
    py: Python<'_>,
    path: PathBuf,
    content_type: Option<&str>,
    encoding: Option<&str>,
    allow_loss: bool,
) -> PyResult<Pieces> {
    let options = options(content_type, encoding, allow_loss);
    let pieces = interruptible(py, move || mojiscope::open(path, &options))?;
    Ok(Pieces(Mutex::new(pieces.map_err(|error| raised(py, &error))?)))
}

#[pyfunction]
fn export_flags() -> Vec<(String, bool)> {
    mojiscope::export_flags()
}

#[pyfunction]
fn export(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<Vec<String>> {
    interruptible(py, move || mojiscope::export_with_flags(arguments))?
        .map_err(|error| raised(py, &error))
}

#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    py.detach(|| guarded(|| mojiscope::run_command(arguments)))
}

/// For the tests, since no input is known to cause one.
#[pyfunction]
fn panic_in_work(py: Python<'_>, size: usize) -> PyResult<()> {
    sized(py, size, || panic!("on purpose"))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Pieces, decode, detect, explain, export, export_flags, open, panic_in_work, repair,
        repair_in_list, run_command,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
