//! Exporting a file.

use std::cell::RefCell;
use std::path::Path;

use super::system::SystemFault;
use crate::base::job::Progress;
use crate::identify::evidence::Circumstances;
use crate::identify::request::{Request, Target};
use crate::issues::members::Members;
use crate::issues::{Choices, Destination, Format, Plan, Preset, Refusal, Stop};
use crate::read::charset::NamedCharset;
use crate::read::container::Fault;
use crate::read::error::{ReadCause, ReadError};
use crate::report::warnings;
use crate::text::unicode::clean::Steps;
use crate::write::{
    self as writing, ChangeLog, ContainerWriter, ExportRemark, Rewritten, Subject, Unfit, Wanted,
    WriteBack,
};
use ExportErrorKind::*;

/// What [`export()`] writes. All of it is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// With a byte order mark, and a `'` before each cell that would run as a formula.
    CsvForExcel,
    /// With neither.
    CsvForPrograms,
    /// An `.xlsx` file, in which every cell keeps its meaning: codes stay text.
    Workbook,
    /// The lines as they are.
    Text,
}

/// The choices for [`export()`]. The defaults are those of `mojiscope export`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ExportOptions {
    format: Option<ExportFormat>,
    encoding: Option<String>,
    content_type: Option<String>,
    skips_repair: bool,
    skips_cleaning: bool,
    allows_loss: bool,
    pub(super) allows_error_page: bool,
    member: Option<usize>,
}

impl ExportOptions {
    /// By default the destination's extension decides, and then whether the source is a table.
    pub fn format(self, format: ExportFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Reads all of the source as this, whatever is declared. Takes WHATWG, IANA and Python names.
    pub fn encoding(self, name: &str) -> Self {
        Self { encoding: Some(name.into()), ..self }
    }

    /// The `Content-Type` header that came with the bytes.
    pub fn content_type(self, value: &str) -> Self {
        Self { content_type: Some(value.into()), ..self }
    }

    /// Whether mojibake is undone. It is by default.
    pub fn repair(self, is_on: bool) -> Self {
        Self { skips_repair: !is_on, ..self }
    }

    /// Whether tables and plain text are cleaned. They are by default; markup and code never are.
    pub fn clean(self, is_on: bool) -> Self {
        Self { skips_cleaning: !is_on, ..self }
    }

    /// Consents to two losses that are refused by default: bytes that cannot be decoded are
    /// written as U+FFFD, and a body that breaks off is written as far as it goes.
    /// [`Exported::warnings`] tells of each.
    pub fn allow_loss(self, is_on: bool) -> Self {
        Self { allows_loss: is_on, ..self }
    }

    /// Whether the body of a saved error or redirect, such as a 404 page, is exported. By default it is refused.
    pub fn allow_error_page(self, is_on: bool) -> Self {
        Self { allows_error_page: is_on, ..self }
    }

    /// Takes this one of the [`members()`](crate::members()) of a container as the source.
    pub fn member(self, index: usize) -> Self {
        Self { member: Some(index), ..self }
    }

    pub(super) fn has_member(&self) -> bool {
        self.member.is_some()
    }

    pub(super) fn request(&self, target: Target) -> Result<Request, ExportError> {
        let encoding = self.encoding.as_deref().map(NamedCharset::parse);
        let circumstances = self.content_type.as_deref().map(Circumstances::with_header);
        Ok(Request {
            encoding: encoding.transpose().map_err(because(Usage))?,
            circumstances: circumstances.unwrap_or_default(),
            ..Request::new(target)
        })
    }

    pub(super) fn subject(
        &self,
        source: &Path,
        destination: &Destination,
        format: Option<Format>,
    ) -> Result<Subject, ExportError> {
        let progress = Progress::default();
        let mut request = self.request(Target::File(source.into()))?;
        if let Some(index) = self.member {
            let member = Members::open(&request, &progress)
                .and_then(|members| members.find(&index.to_string(), &progress));
            request = member.map_err(|error| ExportError::unread(&error))?.request;
        }
        let takes_error_pages = self.allows_error_page;
        let wanted = Wanted { destination, format, takes_error_pages, name_charset: None };
        wanted.subject(&request, &progress).map_err(|unfit| match unfit {
            Unfit::Unreadable(error) => ExportError::unread(&error),
            Unfit::Refused(error) => {
                refusal(&format!("{} was not exported", source.display()), &error)
            }
        })
    }

    /// Gives the warnings on the way too.
    pub(super) fn write_back(
        &self,
        members: &Members,
        writer: &dyn ContainerWriter,
        destination: &Destination,
        changes: &mut ChangeLog,
    ) -> Result<(Rewritten, Vec<String>), writing::DeliveryError> {
        let warnings = RefCell::new(Vec::new());
        let job = WriteBack {
            members,
            prepare: &|opened| (opened, self.choices()),
            skips_repair: self.skips_repair,
            allows_loss: self.allows_loss,
            remark: &|remark: ExportRemark| warnings.borrow_mut().extend(remark.sentences()),
            progress: &Progress::default(),
        };
        let done = job.run(writer, destination, changes, &mut std::io::sink())?;
        Ok((done, warnings.take()))
    }

    pub(super) fn choices(&self) -> Choices {
        let mut choices = Choices {
            skips_repair: self.skips_repair,
            allows_loss: self.allows_loss,
            ..Choices::default()
        };
        if self.skips_cleaning {
            choices = choices.cleaning_only(Steps::default());
        }
        match self.format {
            Some(ExportFormat::CsvForExcel) => choices.with_preset(Preset::CsvForExcel),
            Some(ExportFormat::CsvForPrograms) => choices.with_preset(Preset::CsvForPrograms),
            Some(ExportFormat::Workbook) => choices.with_preset(Preset::Workbook),
            Some(ExportFormat::Text) => choices.with_preset(Preset::Text),
            None => choices,
        }
    }
}

/// What an export did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// The encoding that the source was read as: the main one, if it has several.
    pub encoding: &'static str,
    /// Each kind of change with its count, in words for people.
    pub changes: Vec<String>,
    /// What is still wrong or unsure in the output, in words for people.
    pub warnings: Vec<String>,
}

/// Why nothing was exported. It displays as a message that names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ExportError {
    kind: ExportErrorKind,
    message: String,
    system_fault: Option<SystemFault>,
}

/// What a program can do about an [`ExportError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportErrorKind {
    /// The encoding is unknown, the destination is the source or names a format that is not written,
    /// or a container needs an [`ExportOptions::member`].
    Usage,
    /// The source could not be read or unpacked, or another program changed it meanwhile.
    Read,
    /// The source is not text. Naming an encoding overrides that.
    NotText,
    /// Something would be lost. [`ExportOptions::allow_loss`] consents to it.
    Lossy,
    /// The table has a quote that is never closed or is too large for the format, or a page has none.
    Table,
    /// The destination could not be written, as when Excel has it open.
    Write,
    /// The source is an error or a redirect. [`ExportOptions::allow_error_page`] asks for its body.
    ErrorPage,
    /// From `export_with_flags`, for all that the command line refuses. The message names the way out.
    Refused,
}

impl ExportError {
    /// The kind of cause.
    pub fn kind(&self) -> ExportErrorKind {
        self.kind
    }

    /// What the system said, if that is the cause.
    pub fn system_fault(&self) -> Option<&SystemFault> {
        self.system_fault.as_ref()
    }

    pub(crate) fn new(
        kind: ExportErrorKind,
        message: String,
        system_fault: Option<SystemFault>,
    ) -> Self {
        Self { kind, message, system_fault }
    }

    pub(super) fn unread(error: &ReadError) -> Self {
        Self::new(Read, error.to_string(), SystemFault::in_reading(error))
    }

    pub(super) fn of(source: &Path, error: &writing::DeliveryError) -> Self {
        Self::stopped(&source.display().to_string(), &error.stop, error, error.destination.path())
    }

    /// For the source called `name`, with the `stop` as it is `told`.
    pub(super) fn stopped(
        name: &str,
        stop: &Stop,
        told: &impl ToString,
        destination: Option<&Path>,
    ) -> Self {
        let message = match stop {
            Stop::Refused(Refusal::NotText(data)) => format!("{name} is {}, not text", data.what()),
            _ => told.to_string(),
        };
        Self::new(kind_of(stop), message, SystemFault::behind(stop, destination))
    }
}

fn because<E: ToString>(kind: ExportErrorKind) -> impl Fn(E) -> ExportError {
    move |cause| ExportError::new(kind, cause.to_string(), None)
}

pub(super) fn refusal(outcome: &str, error: &ReadError) -> ExportError {
    let kind = match error.cause {
        ReadCause::ErrorPage(_) => ErrorPage,
        ReadCause::Container(Fault::NoText(_)) => NotText,
        ReadCause::Container(Fault::SeveralTexts(_) | Fault::AllHidden | Fault::NotWritten(_)) => {
            Usage
        }
        _ => return ExportError::unread(error),
    };
    because(kind)(format!("{outcome}: {}", error.cause))
}

fn kind_of(stop: &Stop) -> ExportErrorKind {
    match stop {
        Stop::Refused(
            Refusal::OntoSource
            | Refusal::OntoExport
            | Refusal::OtherWorkbook
            | Refusal::NotAPage
            | Refusal::OnlyUtf8,
        ) => Usage,
        Stop::Refused(Refusal::NotText(_)) => NotText,
        Stop::Refused(
            Refusal::Undecodable { .. }
            | Refusal::Unfit { .. }
            | Refusal::Incomplete(_)
            | Refusal::BinaryData { .. }
            | Refusal::ByteStrings { .. },
        ) => Lossy,
        Stop::Refused(Refusal::Table(_) | Refusal::BeyondWorkbook(_)) => Table,
        Stop::Read(_) => Read,
        Stop::Write(_) | Stop::Cancelled(_) => Write,
    }
}

/// Writes a repaired and cleaned UTF-8 copy of a file of any size.
///
/// A saved HTTP response is unwrapped, and a compressed file unpacked, up to 1 GiB.
/// Mail is written as mail, an `.xlsx` as an `.xlsx` and a ZIP as a `.zip`, if the destination allows.
/// Otherwise a container gives its only text, or its first sheet that is not hidden.
///
/// # Errors
///
/// On any error the destination is as it was. The source is never written to.
///
/// ```
/// use mojiscope::{ExportErrorKind, ExportFormat, ExportOptions};
///
/// let folder = tempfile::tempdir()?;
/// let (source, copy) = (folder.path().join("in.csv"), folder.path().join("out.csv"));
/// std::fs::write(&source, b"city,note\nM\xE1laga,=1+1\n")?;
///
/// let options = ExportOptions::default().encoding("cp1252");
/// mojiscope::export(&source, &copy, &options)?;
/// assert_eq!(std::fs::read_to_string(&copy)?, "\u{FEFF}city,note\r\nMálaga,'=1+1\r\n");
///
/// mojiscope::export(&source, &copy, &options.format(ExportFormat::CsvForPrograms))?;
/// assert_eq!(std::fs::read_to_string(&copy)?, "city,note\r\nMálaga,=1+1\r\n");
///
/// let lossy = mojiscope::export(&source, &copy, &ExportOptions::default().encoding("utf-8"));
/// assert_eq!(lossy.unwrap_err().kind(), ExportErrorKind::Lossy);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export(
    source: impl AsRef<Path>,
    destination: impl AsRef<Path>,
    options: &ExportOptions,
) -> Result<Exported, ExportError> {
    let (source, destination) = (source.as_ref(), Destination::File(destination.as_ref().into()));
    let subject = options.subject(source, &destination, options.choices().format)?;
    write(subject, destination, options).map_err(|error| ExportError::of(source, &error))
}

fn write(
    subject: Subject,
    destination: Destination,
    options: &ExportOptions,
) -> Result<Exported, writing::DeliveryError> {
    let list = &mut ChangeLog::default();
    let (charset, changes, warnings) = match subject {
        Subject::Text(opened, left_out) => {
            let plan = Plan::new(opened, options.choices(), destination);
            let tally = writing::write(&plan, list, &mut std::io::sink(), &Progress::default())?;
            let warnings = warnings::of_export(&plan, &tally).map(|warning| warning.to_string());
            let left_out = left_out.iter().flat_map(|left_out| left_out.notes());
            (plan.reader().charset(), tally.changes(&plan), warnings.chain(left_out).collect())
        }
        Subject::Whole(members, writer) => {
            let (done, warnings) = options.write_back(&members, writer, &destination, list)?;
            let changes = match &done {
                Rewritten::Mail(mended) if mended.parts + mended.headers == 0 => Vec::new(),
                _ => vec![done.summary()],
            };
            (done.charset(), changes, [warnings, done.warnings()].concat())
        }
    };
    Ok(Exported { encoding: charset.name(), changes, warnings })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_failure_has_its_kind() {
        let folder = tempfile::tempdir().unwrap();
        let kind = |bytes: &[u8], from: &str, to: &str| {
            std::fs::write(folder.path().join("in.csv"), bytes).unwrap();
            let options = ExportOptions::default();
            export(folder.path().join(from), folder.path().join(to), &options).unwrap_err().kind()
        };
        assert_eq!(kind(b"a,b\n", "in.csv", "in.csv"), Usage);
        assert_eq!(kind(b"a,b\n", "gone.csv", "out.csv"), Read);
        assert_eq!(kind(b"a,b\n", "in.csv", "gone/out.csv"), Write);
        assert_eq!(kind(b"a,b\n1,\"2\n", "in.csv", "out.csv"), Table);
        assert_eq!(kind(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "in.csv", "out.csv"), NotText);
    }
}
