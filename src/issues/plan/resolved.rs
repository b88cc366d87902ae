//! The one way out: a document, choices and a destination, resolved once.

use std::sync::{Arc, OnceLock};

use crate::base::span::Span;
use crate::format::page::TableOfPage;
use crate::format::table::{Cells, Dialect};
use crate::format::{Clues, Need, Segmenter};
use crate::identify::evidence::Media;
use crate::identify::evidence::{HEAD_BYTES, OwnWord};
use crate::identify::request::Opened;
use crate::issues::decisions::column_keys::ColumnKeys;
use crate::issues::plan::evidence::KinEvidence;
use crate::issues::walk::blocks::{BLOCK_BYTES, Walk, text_span};
use crate::issues::{Choices, Destination, Format, Preset, Refusal};
use crate::read::charset::{Charset, Reader};
use crate::read::dump::Dump;
use crate::text::unicode::clean::{Step, Steps, Writing};

/// The preview, Copy, the export and the scan all run one of these. Cheap to clone.
#[derive(Clone)]
pub struct Plan {
    pub opened: Opened,
    pub choices: Choices,
    pub destination: Destination,
    pub format: Format,
    /// The one that is written.
    pub encoding: Charset,
    /// Whether the source starts with a byte order mark, and whether the output does.
    pub had_bom: bool,
    pub has_bom: bool,
    /// Whether cells that look like formulas get a `'`. A workbook marks them as text instead.
    pub guards: bool,
    /// The one that a table is written with.
    pub separator: u8,
    pub cleaning: Steps,
    pub writing: Writing,
    /// What the program that reads such a file needs, where the user has chosen nothing else.
    pub need: Option<Need>,
    /// Whether the text is source code, which can quote garbled text on purpose.
    pub is_program: bool,
    /// Why it cannot start. What only the text can show stops it on the way.
    pub refusal: Option<Refusal>,
    pub segmenter: Arc<dyn Segmenter>,
    /// That of `opened`, with any binary data masked.
    reader: Reader,
    evidence: Arc<OnceLock<Arc<KinEvidence>>>,
    pub column_keys: ColumnKeys,
    block_bytes: u64,
}

impl Plan {
    /// What the user has chosen comes first, then what the destination is called, then the input.
    pub fn new(opened: Opened, choices: Choices, destination: Destination) -> Self {
        Self::knowing(None, opened, choices, destination)
    }

    /// With the `dialect` of the rows, if that has been worked out already.
    fn knowing(
        dialect: Option<&Dialect>,
        opened: Opened,
        choices: Choices,
        destination: Destination,
    ) -> Self {
        let usual = if opened.document.is_table() || choices.table.is_some() {
            Format::Csv
        } else {
            Format::Text
        };
        let named =
            destination.format().filter(|&named| named != Format::Text || choices.table.is_none());
        // A named separator says that it is no page after all.
        let is_page = opened.document.is_page() && choices.input_separator.is_none();
        let is_copied = destination == Destination::Clipboard;
        let format = match choices.format.or(named).unwrap_or(usual) {
            Format::Xlsx if is_copied => Format::Csv,
            format => format,
        };
        let clues = Clues::new(&opened, choices.input_separator);
        let segmenter: Arc<dyn Segmenter> = match format {
            Format::Text => clues.segmenter().into(),
            Format::Csv | Format::Xlsx if is_page => Arc::new(TableOfPage::new(choices.table)),
            Format::Csv | Format::Xlsx => {
                let detect = || {
                    Dialect::for_rows(
                        &opened.reader,
                        choices.input_separator,
                        &choices.decisions.rows,
                    )
                };
                Arc::new(Cells::new(dialect.cloned().unwrap_or_else(detect)))
            }
        };
        let as_read =
            segmenter.dialect().map(|dialect| dialect.separator).filter(|&read| read == b';');
        let separator = choices.separator.or(destination.separator()).or(as_read);
        let usual_steps = if segmenter.is_code() { Steps::default() } else { Steps::usual() };
        let is_on =
            |step: &Step| choices.cleaning.get(step).copied().unwrap_or(usual_steps.has(*step));
        let is_plain_text = format != Format::Xlsx && !is_copied;
        let need = clues.need().filter(|&need| {
            let is_overruled = choices.encoding.is_some() && need != Need::Mark
                || choices.unescapes && need == Need::Escapes;
            format == Format::Text && !is_copied && !is_overruled
        });
        let (source, own) = (opened.document.input.text_bytes(), opened.reader.charset());
        let needed = (need == Some(Need::OwnEncoding) && own.can_be_written()).then_some(own);
        let encoding =
            choices.encoding.or(needed).filter(|_| is_plain_text).unwrap_or(Charset::UTF_8);
        let (read_as, keeping_codes) = encoding.with_source(own);
        let encoding =
            if read_as == own && opened.reader.mix().is_none() { keeping_codes } else { encoding };
        let had_bom = text_span(&opened.reader).start > 0;
        // A mark that contradicts a header or a tag goes, and the tag is put right.
        let keeps_mark = segmenter.is_code()
            && opened.reader.is_utf8()
            && had_bom
            && opened.document.ladder.is_unanimous();
        let wants_mark = format == Format::Csv
            || encoding.code_unit() > 1
            || keeps_mark
            || need == Some(Need::Mark);
        let is_stale = format == Format::Text
            && encoding != Charset::UTF_8
            && (encoding != own || segmenter.is_dump())
            && names_own_encoding(&opened);
        let spoiled = match need {
            Some(Need::Consent { line }) => Some(Refusal::ByteStrings { line }),
            _ => None,
        };
        Self {
            format,
            encoding,
            need,
            had_bom,
            is_program: format == Format::Text && clues.is_program(),
            has_bom: choices.bom.unwrap_or(wants_mark) && is_plain_text && encoding.is_unicode(),
            reader: match segmenter.is_dump() && source != opened.reader.source() {
                true => Reader::new(source.clone(), own).mixed(opened.reader.mix().cloned()),
                false => opened.reader.clone(),
            },
            column_keys: ColumnKeys(
                segmenter.dialect().map(Dialect::column_keys).unwrap_or_default().into(),
            ),
            guards: format == Format::Csv && !choices.skips_guard,
            separator: separator.filter(|_| format != Format::Xlsx).unwrap_or(b','),
            cleaning: Step::ALL.into_iter().filter(is_on).collect(),
            writing: Writing::of(&clues.start),
            refusal: refusal(&opened, &choices, &destination)
                .or(is_stale.then_some(Refusal::OnlyUtf8))
                .or(spoiled.filter(|_| !choices.allows_loss)),
            segmenter,
            evidence: Arc::default(),
            block_bytes: BLOCK_BYTES,
            opened,
            choices,
            destination,
        }
    }

    pub fn usual(opened: Opened) -> Self {
        Self::new(opened, Choices::default(), Destination::Undecided)
    }

    /// For the same reading. It shares the evidence if the values are the same.
    pub fn with(&self, choices: Choices, destination: Destination) -> Self {
        let is_split_alike = choices.input_separator == self.choices.input_separator
            && choices.decisions.rows == self.choices.decisions.rows
            && !self.opened.document.is_page();
        let dialect = self.rows().filter(|_| is_split_alike);
        let mut other = Self::knowing(dialect, self.opened.clone(), choices, destination);
        if (other.format == Format::Text) == (self.format == Format::Text)
            && other.choices.table == self.choices.table
            && other.choices.for_reading() == self.choices.for_reading()
        {
            other.evidence = Arc::clone(&self.evidence);
        }
        other
    }

    /// For showing that the size of the blocks makes no difference.
    #[cfg(any(test, feature = "internals"))]
    pub fn in_blocks_of(&self, block_bytes: u64) -> Self {
        Self { block_bytes, evidence: Arc::default(), ..self.clone() }
    }

    /// Whether it is a note, a log or the like.
    pub fn is_plain_text(&self) -> bool {
        self.opened.document.ladder.media == Media::Plain && !self.is_program
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    pub fn dump(&self) -> Option<&Arc<Dump>> {
        self.opened.document.input.dump.as_ref().filter(|_| self.segmenter.is_dump())
    }

    /// How the input is split, if rows are written.
    pub fn rows(&self) -> Option<&Dialect> {
        self.segmenter.dialect().filter(|_| self.format != Format::Text)
    }

    /// Whether a byte order mark inside a text goes. It is `written` as itself, or garbled.
    pub(in crate::issues) fn drops_mark(&self, written: &str) -> bool {
        !self.choices.skips_repair && written != "\u{FEFF}" || self.cleaning.has(Step::Invisible)
    }

    /// Whether it writes only a table of a page.
    pub fn is_table_of_page(&self) -> bool {
        self.opened.document.is_page() && self.format != Format::Text
    }

    pub fn preset(&self) -> Preset {
        match self.format {
            Format::Csv
                if self.has_bom || !self.encoding.is_unicode() && self.choices.bom.is_none() =>
            {
                Preset::CsvForExcel
            }
            Format::Csv => Preset::CsvForPrograms,
            Format::Xlsx => Preset::Workbook,
            Format::Text => Preset::Text,
        }
    }

    pub fn walk(&self) -> Walk<'_> {
        Walk { block_bytes: self.block_bytes, ..Walk::new(self.reader(), &*self.segmenter) }
    }

    #[cfg(feature = "gui")]
    pub fn has_evidence(&self) -> bool {
        self.evidence.get().is_some()
    }

    /// Now, so that a later run need not.
    pub fn gather_evidence(&self) {
        self.evidence();
    }

    /// It takes a moment the first time.
    pub(in crate::issues) fn evidence(&self) -> Arc<KinEvidence> {
        Arc::clone(self.evidence.get_or_init(|| {
            Arc::new(KinEvidence::gather(self.walk(), self.choices.decisions.expected.as_ref()))
        }))
    }
}

fn refusal(opened: &Opened, choices: &Choices, destination: &Destination) -> Option<Refusal> {
    if choices.format.is_none() && destination.is_other_workbook() {
        Some(Refusal::OtherWorkbook)
    } else if destination.is_source(opened.reader.source()) {
        Some(Refusal::OntoSource)
    } else if choices.table.is_some() && !opened.document.is_page() {
        Some(Refusal::NotAPage)
    } else {
        opened.not_text().map(Refusal::NotText)
    }
}

/// Whether a program, a catalogue or a dump names its encoding, or has one laid down for it.
fn names_own_encoding(opened: &Opened) -> bool {
    let name = opened.reader.source().origin().file_name();
    let head = opened.reader.text(Span::at(0, HEAD_BYTES)).text;
    opened.document.input.dump.as_ref().is_some_and(|dump| !dump.labels.is_empty())
        || name.and_then(|name| name.extension()).is_some_and(|own| own == "py" || own == "rb")
        || !OwnWord::all_in(head.as_bytes(), name).is_empty()
}
