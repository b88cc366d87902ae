//! Words for the cleaning steps.

use crate::report::phrase;
use crate::text::unicode::clean::Step;

struct StepWords {
    key: &'static str,
    title: &'static str,
    noun: &'static str,
    fate: &'static str,
    explanation: &'static str,
}

impl Step {
    fn words(self) -> StepWords {
        let words =
            |key, title, noun, fate, explanation| StepWords { key, title, noun, fate, explanation };
        match self {
            Self::Invisible => words(
                "invisible",
                "Drop invisible characters",
                "invisible character",
                "dropped",
                "Zero-width spaces, word joiners, stray BOMs and NULs. The joiners and word breaks that a script needs stay.",
            ),
            Self::SoftHyphens => words(
                "soft-hyphens",
                "Drop soft hyphens",
                "soft hyphen",
                "dropped",
                "They mark where a word may break, and keep a search from finding it.",
            ),
            Self::BidiMarks => words(
                "bidi",
                "Drop direction marks",
                "direction mark",
                "dropped",
                "Right-to-left text can need them to show in the right order.",
            ),
            Self::Spaces => words(
                "spaces",
                "Make odd spaces plain",
                "odd space",
                "made plain",
                "No-break, thin and other spaces. The wide space in Chinese, Japanese and Korean text stays.",
            ),
            Self::DrawnForms => words(
                "pdf",
                "Mend text copied from a PDF",
                "drawn form",
                "turned into letters",
                "Thai and Arabic glyphs become the letters that they stand for, and Indic vowel signs go after their consonants.",
            ),
            Self::Lookalikes => words(
                "lookalikes",
                "Replace look-alike letters",
                "look-alike letter",
                "replaced",
                "A Cyrillic letter inside a Latin word, or an Arabic yeh in Persian, becomes the letter that it looks like. An i loses its second dot.",
            ),
            Self::Nfc => words(
                "nfc",
                "Compose accents (NFC)",
                "character",
                "normalised to NFC",
                "Spells each letter one way, so that words that look the same compare equal.",
            ),
            Self::Nfkc => words(
                "nfkc",
                "Simplify special forms (NFKC)",
                "special form",
                "simplified by NFKC",
                "Turns ﬁ into fi and m² into m2. This can change the meaning.",
            ),
            Self::Trim => words(
                "trim",
                "Trim the cells",
                "cell",
                "trimmed",
                "Drops the spaces at either end of a table's cells.",
            ),
            Self::LineEnds => words(
                "line-ends",
                "End every line with LF",
                "line end",
                "changed to LF",
                "For text. The rows of a CSV always end in CRLF.",
            ),
            Self::EmptyRows => words(
                "empty-rows",
                "Drop empty rows",
                "empty row",
                "dropped",
                "Rows with no content, in a table of two columns or more.",
            ),
            Self::RepeatedHeaders => words(
                "repeated-headers",
                "Drop repeated headers",
                "repeated header",
                "dropped",
                "Rows that are the same as the header, which joining two files leaves.",
            ),
            Self::TitleRows => words(
                "title-rows",
                "Drop title rows",
                "title row",
                "dropped",
                "Rows above the header, which a program would take for the header.",
            ),
        }
    }

    /// The name on the command line.
    pub fn key(self) -> &'static str {
        self.words().key
    }

    pub fn title(self) -> &'static str {
        self.words().title
    }

    pub fn explanation(self) -> &'static str {
        self.words().explanation
    }

    /// What the step has done to one value or row.
    pub fn done(self) -> String {
        format!("{} {}", self.words().noun, self.words().fate)
    }

    /// What the step does to `count` things.
    pub fn change(self, count: u64) -> String {
        format!("{} {}", phrase::count(count, self.words().noun), self.words().fate)
    }
}
