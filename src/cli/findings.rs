//! What `mojiscope check` prints: each finding, in one of its formats.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;

use super::args::FindingFormat;
use super::terminal::json_line;
use crate::issues::Problem;
use crate::read::source::Origin;
use crate::report::phrase;
use crate::report::summary::{FileStanding, TextAddress};
use crate::text::unicode::inert;

/// Takes each as it is found.
pub(super) type Findings<'a> = dyn FnMut(CheckResult) -> io::Result<()> + 'a;

pub(super) enum CheckResult {
    Finding(Finding),
    /// For a summary: all of one text, after its findings.
    Text(TextAddress, FileStanding),
}

/// Also one line of `--json`.
#[derive(Default, Serialize)]
pub(super) struct Finding {
    pub path: String,
    /// The name of the member that it is in.
    pub member: Option<String>,
    pub kind: &'static str,
    pub start: u64,
    pub end: u64,
    pub line: u64,
    pub column: u64,
    pub cell: Option<String>,
    pub place: String,
    pub note: String,
    /// The cleaning step that mends it.
    pub fix: Option<&'static str>,
    /// How many places it stands for.
    pub count: u64,
    /// The file, or the member with its container.
    #[serde(skip)]
    pub full_name: String,
    /// The cell, path or header, if its line does not say enough.
    #[serde(skip)]
    pub label: Option<String>,
}

impl Finding {
    /// With only its file filled in.
    pub fn in_file(path: &str, origin: &Origin) -> Self {
        let member =
            if let Origin::Member { name, .. } = origin { Some(name.clone()) } else { None };
        let full_name = if member.is_some() { origin.full_name() } else { path.into() };
        Self { path: path.into(), member, full_name, count: 1, ..Self::default() }
    }

    fn message(&self) -> String {
        let label = self.label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
        inert(&format!("{label}{}{}", self.note, phrase::and_more(self.count)))
    }

    /// For a pull request, which knows no members: the file, the line and column, and the message.
    fn annotation(&self) -> (String, [u64; 2], String) {
        let path = self.path.trim_start_matches("./").replace(std::path::MAIN_SEPARATOR, "/");
        match &self.member {
            Some(member) => {
                (path, [1, 1], format!("{}:{}: {}", inert(member), self.line, self.message()))
            }
            None => (path, [self.line, self.column], self.message()),
        }
    }

    fn level(&self) -> &'static str {
        let grave = [Problem::Malformed, Problem::Lost, Problem::Mojibake, Problem::Build];
        if grave.map(Problem::kind).contains(&self.kind) { "error" } else { "warning" }
    }
}

pub(super) struct FindingPrinter<'a> {
    format: FindingFormat,
    pub out: &'a mut dyn Write,
    printed: u64,
}

impl<'a> FindingPrinter<'a> {
    /// SARIF is one document, which is opened here so that its results need not be held.
    pub fn begin(format: FindingFormat, out: &'a mut dyn Write) -> io::Result<Self> {
        if format == FindingFormat::Sarif {
            let rules =
                Problem::KINDS.map(|kind| json!({"id": kind, "shortDescription": {"text": kind}}));
            let tool = json!({"driver": {"name": "Mojiscope", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
            writeln!(
                out,
                r#"{{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","#
            )?;
            writeln!(
                out,
                r#""runs":[{{"tool":{tool},"columnKind":"unicodeCodePoints","results":["#
            )?;
        }
        Ok(Self { format, out, printed: 0 })
    }

    pub fn print(&mut self, finding: &Finding) -> io::Result<()> {
        self.printed += 1;
        let Finding { kind, line, column, .. } = finding;
        match self.format {
            FindingFormat::Text => {
                writeln!(
                    self.out,
                    "{}:{line}:{column}: {} [{kind}]",
                    inert(&finding.full_name),
                    finding.message()
                )
            }
            FindingFormat::Json => json_line(self.out, finding),
            FindingFormat::Github => {
                let (path, [line, column], message) = finding.annotation();
                let escaped =
                    |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
                let path = inert(&escaped(&path).replace(':', "%3A").replace(',', "%2C"));
                let (level, message) = (finding.level(), escaped(&message));
                writeln!(
                    self.out,
                    "::{level} file={path},line={line},col={column},title=Mojiscope ({kind})::{message}"
                )
            }
            FindingFormat::Sarif => {
                const IN_PATH: &AsciiSet =
                    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
                let (path, [line, column], message) = finding.annotation();
                let is_url = crate::read::input::is_url(&path);
                let uri =
                    if is_url { path } else { utf8_percent_encode(&path, IN_PATH).to_string() };
                let place = json!({"artifactLocation": {"uri": uri}, "region": {"startLine": line, "startColumn": column}});
                let result = json!({
                    "ruleId": kind,
                    "level": finding.level(),
                    "message": {"text": message},
                    "locations": [{"physicalLocation": place}],
                });
                self.out.write_all(if self.printed > 1 { b"," } else { b"" })?;
                json_line(self.out, &result)
            }
        }
    }

    pub fn end(self) -> io::Result<()> {
        if self.format == FindingFormat::Sarif { writeln!(self.out, "]}}]}}") } else { Ok(()) }
    }
}
