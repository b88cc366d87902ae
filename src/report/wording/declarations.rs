//! Words for what the bytes are declared to be.

use crate::identify::document::Document;
use crate::identify::evidence::{
    Evidence, EvidenceKind, EvidenceStatus, Form, Ladder, LatePosition, Media, Remark,
};
use crate::read::charset::Charset;
use crate::report::phrase;

impl EvidenceKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Bom => "byte order mark",
            Self::Header => "header",
            Self::Meta => "meta tag",
            Self::Xml => "XML declaration",
            Self::Css => "@charset rule",
            Self::Script => "script's charset attribute",
            Self::Page => "page's encoding",
            Self::Cpg => ".cpg file",
            Self::LanguageByte => "language byte",
        }
    }

    /// Why the rung of this kind is empty.
    pub fn absence(self) -> &'static str {
        match self {
            Self::Bom => "The first bytes are not a byte order mark.",
            Self::Header => "The Content-Type header names no charset.",
            Self::Meta => "No meta tag names a charset.",
            Self::Xml => "No XML declaration names an encoding.",
            Self::Css => "The style sheet does not start with @charset.",
            Self::Script => "Type the charset attribute of the <script> element, if it has one.",
            Self::Page => "Type the encoding of the page that loads this file.",
            Self::Cpg => "No .cpg file lies beside the table.",
            Self::LanguageByte => "The table's language byte names no code page.",
        }
    }
}

impl Ladder {
    /// For a rung that is empty: its status, and why.
    pub fn absence(&self, kind: EvidenceKind) -> [&'static str; 2] {
        match (kind, self.circumstances.content_type.as_deref().map(str::trim)) {
            (EvidenceKind::Header, None) => {
                ["not known", "These bytes came without their headers."]
            }
            (EvidenceKind::Header, Some("")) => ["not sent", "There is no Content-Type header."],
            (EvidenceKind::Header, _) => ["no charset", kind.absence()],
            _ => ["none", kind.absence()],
        }
    }
}

impl EvidenceStatus {
    pub fn word(self) -> &'static str {
        match self {
            Self::Decides => "decides",
            Self::Agrees => "agrees",
            Self::Overruled => "overruled",
            Self::Late => "too late",
            Self::Ignored => "ignored",
        }
    }
}

impl Media {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Html => "HTML",
            Self::Xml => "XML",
            Self::Css => "CSS",
            Self::Json => "JSON",
            Self::Script => "JavaScript",
            Self::Table => "CSV",
            Self::Plain => "plain text",
        }
    }
}

impl Evidence {
    pub fn title(&self) -> &'static str {
        match self.form {
            Form::Usual => self.kind.noun(),
            Form::Signature => "signature",
            Form::ScriptAttribute => "script's charset",
        }
    }

    pub fn note(&self) -> String {
        let sentences: Vec<_> =
            self.remarks.iter().map(|&remark| sentence(remark, &self.label)).collect();
        sentences.join(" ")
    }
}

fn sentence(remark: Remark, label: &str) -> String {
    use Remark::*;
    const UNKNOWN: &str = "Browsers know no such label, so it declares nothing.";
    match remark {
ReadAs(charset) => format!("Browsers read this label as {charset}."),
Blanked(name) => format!("Browsers refuse {} and show the whole page as one �.", name.unwrap_or("this encoding")),
Skipped(name) => format!("Browsers do not support {name}: they skip this label and use the next clue, or guess."),
Misspelt(meant) => format!("{UNKNOWN} Did you mean {meant}?"),
Unsupported(meant) => format!("Browsers do not support {meant}, so it declares nothing. Convert the text to UTF-8."),
UnknownLabel => UNKNOWN.into(),
UnknownCodePage => "It names no encoding that Mojiscope knows.".into(),
WideMeansUtf8 => "Inside the text, a UTF-16 label means UTF-8.".into(),
UserDefinedMeansWestern => "In a meta tag, this label means windows-1252.".into(),
WrittenIn(charset) => format!("It is itself written in {charset}."),
TakenForUtf16 => "Browsers do not support UTF-32, and take this for the mark of UTF-16LE.".into(),
UnsupportedSignature(name) => format!("Browsers do not support {name}: they read these bytes as text in another encoding."),
Strongest(EvidenceKind::Bom) => "It outranks every other declaration.".into(),
Strongest(EvidenceKind::Header) => "Only a byte order mark could outrank it.".into(),
Strongest(_) => "Nothing stronger names an encoding.".into(),
SameAs(kind) => format!("It means the same as the {}.", kind.noun()),
NotFirst(kind) => format!("Only the first {} counts. Remove the wrong one.", kind.noun()),
OutrankedBy(kind) => format!("The {} outranks it.", kind.noun()),
SwitchedOff => "You switched it off.".into(),
Late { excess, position } => late(excess, position),
WrongMedia(Media::Xml) => "It does not count in XML. Name the encoding in an XML declaration.".into(),
WrongMedia(media) => format!("It does not count in {}. Send it with its own media type.", media.noun()),
MarkAfter(bytes) => format!("It counts only as the very first bytes. Remove the {} before it.", phrase::count(bytes, "byte")),
NoMediaType => format!("It must be a media type, a semicolon and the charset: text/html; charset={label}."),
MisspeltParameter => format!("It must be spelled exactly charset={label}, with no space before the =."),
SeveralTypes => "Of repeated or comma-separated values, the last media type counts. Send one, with a semicolon before charset.".into(),
SecondParameter => "Only the first charset after a semicolon counts.".into(),
InComment => "It is inside a comment, where nothing counts.".into(),
OnScript => "It is for that script's file, not this page. A page needs <meta charset>.".into(),
MisspeltPragma => "Its http-equiv must be spelled exactly \"Content-Type\".".into(),
NoPragma => "This form needs an attribute spelled exactly http-equiv=\"Content-Type\".".into(),
NoSuchForm(charset) => format!("This is no form that counts. Write <meta charset=\"{charset}\">."),
SpacesInLabel => "Its label must have no spaces.".into(),
SpaceBefore => "It counts only at the very start. Remove the white space before it.".into(),
InexactRule => format!("It counts only as exactly @charset \"{label}\"; at the very start."),
}
}

fn late(excess: u64, position: LatePosition) -> String {
    let browsers = match position {
        LatePosition::InHead => "Chromium and Firefox still obey it in the head",
        LatePosition::StartsInTime => "Chromium and Firefox still obey it, since it starts in time",
        LatePosition::InBody => "Browsers ignore it in the body",
    };
    let excess = phrase::count(excess, "byte");
    format!(
        "The tag ends {excess} past the first 1,024, where the standard's search stops. {browsers}. Move it to the top of the head."
    )
}

impl Document {
    /// The ways in which the encoding itself is against the format's rules.
    pub fn nonconformities(&self) -> Vec<String> {
        if self.input.is_decoded() {
            return Vec::new();
        }
        let media = self.ladder.media;
        let discouraged = self.ladder.discouraged().filter(|_| media.is_code());
        let discouraged = discouraged.map(|(_, encoding)| {
            format!(
                "The HTML standard forbids or discourages {}, and browsers do not support it.",
                encoding.name
            )
        });
        let other = [self.best, self.declared().filter(|_| !self.conflict)]
            .into_iter()
            .flatten()
            .find(|charset| ![Charset::UTF_8, Charset::REPLACEMENT].contains(charset));
        let is_undeclared = media == Media::Html
            && self.declared().is_none()
            && self.best.is_some()
            && !self.source().is_pasted_text();
        let undeclared = is_undeclared
            .then(|| "This page does not conform: HTML must declare its encoding.".into());
        let not_utf8 = other.and_then(|charset| match media {
            Media::Html => Some(format!("This page does not conform: HTML must be UTF-8, not {charset}.")),
            Media::Json => Some(format!("This does not conform: JSON must be UTF-8, not {charset}. JSON parsers ignore a charset in the header.")),
            Media::Xml if self.declared().is_none() => Some(format!("This is not well-formed: XML in {charset} must declare it.")),
            _ => None,
        });
        discouraged.into_iter().chain(not_utf8.or(undeclared)).collect()
    }
}
