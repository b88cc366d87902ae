//! What the bytes are declared to be: each declaration, and which one the standards obey.

mod bom;
mod css;
mod dbase;
mod discouraged;
mod header;
mod ladder;
mod media;
mod meta;
mod own_word;
mod remark;
mod rewrite;
mod tags;
#[cfg(test)]
mod tests;
mod xml;

use serde::Serialize;

pub use bom::signature;
pub(super) use dbase::in_dbase;
pub use discouraged::Discouraged;
pub use header::{split_values, without_name};
pub use ladder::{Circumstances, Ladder};
pub use media::Media;
pub use meta::PRESCAN_BYTES;
pub use own_word::OwnWord;
pub use remark::{LatePosition, Remark};
pub use rewrite::{Rewrite, Undeclared, declare};

use crate::base::span::Span;
use crate::read::charset::Charset;

/// How much of the input is searched for declarations.
pub const HEAD_BYTES: u64 = 256 << 10;
/// Of one kind and status. A page can have any number.
const MOST_LISTED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EvidenceKind {
    Bom,
    Header,
    Meta,
    Xml,
    Css,
    /// The `charset` attribute of the element that loads a script.
    Script,
    /// The encoding of the page that loads a script or a style sheet.
    Page,
    /// The file beside a dBase table that names its encoding.
    Cpg,
    #[serde(rename = "language-byte")]
    LanguageByte,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EvidenceStatus {
    Decides,
    Agrees,
    Overruled,
    Late,
    Ignored,
}

/// What a declaration is, which for a near miss need not be what belongs on its rung.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Usual,
    /// The first bytes of an encoding that browsers do not support.
    Signature,
    /// The `charset` attribute of a script on the page.
    ScriptAttribute,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// The rung that it stands on.
    pub kind: EvidenceKind,
    pub form: Form,
    pub label: String,
    /// What the label means.
    pub charset: Option<Charset>,
    pub status: EvidenceStatus,
    /// None for what is not among the bytes, such as the header.
    pub span: Option<Span>,
    /// The most telling first.
    pub remarks: Vec<Remark>,
    /// What the author probably meant by a label that means nothing.
    pub meant: Option<Charset>,
    pub discouraged: Option<&'static Discouraged>,
    /// Whether browsers obey it although it is [`EvidenceStatus::Late`].
    pub is_obeyed_late: bool,
}

impl Evidence {
    fn new(kind: EvidenceKind, span: Option<Span>) -> Self {
        Self {
            kind,
            form: Form::Usual,
            label: String::new(),
            charset: None,
            status: EvidenceStatus::Decides,
            span,
            remarks: Vec::new(),
            meant: None,
            discouraged: None,
            is_obeyed_late: false,
        }
    }

    /// A declaration that decides, unless its label is unknown or a stronger one turns up.
    fn labelled(kind: EvidenceKind, label: &[u8], span: Option<Span>) -> Self {
        const LONGEST_SHOWN: usize = 60;
        let charset = Charset::for_web_label(label);
        let label = label.trim_ascii();
        let label = String::from_utf8_lossy(&label[..label.len().min(LONGEST_SHOWN)]).into_owned();
        let discouraged = Discouraged::for_label(&label);
        let meant = (charset.is_none() && discouraged.is_none())
            .then(|| Charset::nearest_to(&label))
            .flatten();
        let remark = match (discouraged, charset, meant) {
            (Some(discouraged), ..) => Some(discouraged.label_fate(charset)),
            (_, Some(Charset::REPLACEMENT), _) => Some(Remark::Blanked(None)),
            (_, Some(charset), _) if charset.name().eq_ignore_ascii_case(&label) => None,
            (_, Some(charset), _) => Some(Remark::ReadAs(charset)),
            (_, None, Some(meant)) if meant.is_on_the_web() || meant == Charset::LATIN_1 => {
                Some(Remark::Misspelt(meant))
            }
            (_, None, Some(meant)) => Some(Remark::Unsupported(meant)),
            (_, None, None) => Some(Remark::UnknownLabel),
        };
        let status =
            if charset.is_some() { EvidenceStatus::Decides } else { EvidenceStatus::Ignored };
        Self {
            label,
            charset,
            status,
            remarks: remark.into_iter().collect(),
            meant,
            discouraged,
            ..Self::new(kind, span)
        }
    }

    /// A declaration inside the text. It was readable as ASCII, so it cannot mean UTF-16.
    fn embedded(kind: EvidenceKind, label: &[u8], span: Span) -> Self {
        let mut evidence = Self::labelled(kind, label, Some(span));
        if evidence.charset.is_some_and(|charset| charset.code_unit() > 1) {
            evidence.charset = Some(Charset::UTF_8);
            evidence.remarks = vec![Remark::WideMeansUtf8];
        }
        evidence
    }

    /// `reason` says why it does not count, and what would.
    fn near_miss(mut self, reason: Remark) -> Self {
        self.rule(EvidenceStatus::Ignored, reason);
        self
    }

    /// Sets the status and puts its reason first.
    fn rule(&mut self, status: EvidenceStatus, reason: Remark) {
        self.status = status;
        self.remarks.insert(0, reason);
    }
}
