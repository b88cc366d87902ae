//! The start of the output, where a text says what it is.

use crate::format::{Need, table};
use crate::identify::evidence::{HEAD_BYTES, OwnWord, Undeclared, declare};
use crate::issues::{Plan, Tally};
use crate::read::charset::Charset;

impl Plan {
    /// `text` is at least the first [`HEAD_BYTES`] of the output, or all of it.
    pub(in crate::issues) fn opening(&self, mut text: String, tally: &mut Tally) -> String {
        let rest = text.split_off(text.floor_char_boundary(HEAD_BYTES as usize));
        if self.rows().is_some() {
            table::quote_leading_id(&mut text, self.separator);
        } else if !self.choices.keeps_declaration
            && !text.is_empty()
            && (self.need != Some(Need::OwnEncoding) || self.encoding != self.reader().charset())
        {
            self.declare_to_browsers(&mut text, tally);
            tally.syntax.rewrite.relabelled += self.declare_to_programs(&mut text);
        }
        text + &rest
    }

    fn declare_to_browsers(&self, text: &mut String, tally: &mut Tally) {
        let document = &self.opened.document;
        let is_as_before = self.reader().is_utf8()
            && self.encoding == Charset::UTF_8
            && document.ladder.circumstances.content_type.is_none()
            && self.had_bom == self.has_bom;
        // A tag that comes too late, or is misspelt, shows that the page is meant to have one.
        let has_faulty_tag =
            document.ladder.declared().is_none() && !document.ladder.evidence.is_empty();
        let undeclared =
            if is_as_before && !has_faulty_tag { Undeclared::Stays } else { Undeclared::GetsATag };
        if document.ladder.media.own_declaration().is_none()
            || self.has_bom && is_as_before && !document.conflict && document.ladder.is_unanimous()
        {
            return;
        }
        let relabelled = tally.syntax.rewrite.relabelled;
        tally.syntax.rewrite = declare(text, document.ladder.media, self.encoding, undeclared);
        tally.syntax.rewrite.relabelled += relabelled;
        // Only a mark comes early enough for a page whose doctype is late.
        if tally.syntax.rewrite.is_late
            && self.choices.bom.is_none()
            && self.encoding.is_unicode()
            && !self.has_bom
        {
            text.insert(0, '\u{FEFF}');
            (tally.syntax.rewrite.is_late, tally.syntax.rewrite.added_mark) = (false, true);
        }
    }

    /// Gives how many names it has changed.
    fn declare_to_programs(&self, text: &mut String) -> u64 {
        if self.encoding != Charset::UTF_8 {
            return 0;
        }
        let is_ascii = self.opened.document.is_ascii() && text.is_ascii();
        let mut words =
            OwnWord::all_in(text.as_bytes(), self.reader().source().origin().file_name());
        words.sort_by_key(|word| std::cmp::Reverse(word.range.start));
        let stale = words.into_iter().filter_map(|word| {
            Some((word.for_utf8(!self.reader().is_utf8(), is_ascii)?, word.range))
        });
        stale.map(|(name, range)| text.replace_range(range, name)).count() as u64
    }
}
