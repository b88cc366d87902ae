//! What in a file's encoding keeps a program from being built or run.

use crate::base::span::Span;
use crate::format::Clues;
use crate::identify::request::Opened;
use crate::issues::{Detail, Problem, Symptom, text_span};
use crate::read::charset::Charset;

/// `is_utf8_required` is what the project says.
pub fn fault(opened: &Opened, is_utf8_required: bool) -> Option<Symptom> {
    let Opened { document, reader, .. } = opened;
    let start = text_span(reader).start;
    let first_line = reader.text(Span::at(start, 400)).text;
    let first_line = first_line.lines().next().unwrap_or_default();
    let is_script = first_line.starts_with("#!") && !first_line.starts_with("#![");
    let charset = reader
        .mix()
        .map_or(reader.charset().to_string(), |mix| format!("a mix of {}", mix.names()));
    let is_utf8 = reader.is_utf8() || document.is_ascii();
    let is_wide = reader.charset().code_unit() > 1;
    let note = match Clues::new(opened, None).language_needing_utf8() {
        Some("Python") if is_wide => {
            format!("Python cannot read source in {charset}: it stops at the first zero byte")
        }
        Some("Python")
            if !is_utf8 && document.own_charset.is_none_or(|own| own == Charset::UTF_8) =>
        {
            format!(
                "it is in {charset}, and Python refuses all but UTF-8 unless a coding line names it"
            )
        }
        Some(language) if !is_utf8 && language != "Python" => {
            format!("it is in {charset}, and {language} has to be UTF-8")
        }
        _ if is_script && start > 0 => {
            "a byte order mark stands before #!, so the system does not find the interpreter".into()
        }
        _ if is_utf8_required && !is_utf8 => {
            format!("it is in {charset}, and mojiscope.toml requires UTF-8")
        }
        _ => return None,
    };
    Some(Symptom::of_whole(Problem::Build, Detail::Note(note)))
}
