//! Two single-byte encodings side by side, with the bytes that the input uses.

use super::Session;
use super::view::Chart;
use crate::base::job::INSTANT_BYTES;
use crate::base::span::Span;
use crate::read::charset::Charset;

impl Session {
    pub(super) fn need_chart(&mut self) {
        if self.display.chart.is_some() {
            return;
        }
        let mut uses = [None; 256];
        for (offset, byte) in (0..).zip(self.source().peek(Span::at(0, INSTANT_BYTES))) {
            uses[usize::from(byte)].get_or_insert((0, offset)).0 += 1;
        }
        let only_first = (self.source().len() > INSTANT_BYTES).then_some(INSTANT_BYTES);
        self.display.chart = Some(Chart { uses, only_first });
    }

    /// Those that the user chose, else the reading and the pinned one, else the usual suspects.
    pub fn chart_encodings(&self) -> [Charset; 2] {
        let pinned = self.pinned_charset();
        let usual = [Charset::WINDOWS_1252, Charset::LATIN_1].map(Some);
        let candidates =
            [Some(self.charset()), pinned, self.document().best].into_iter().chain(usual);
        let mut candidates = candidates.flatten().filter(|charset| charset.is_single_byte());
        let upper =
            self.display.charted[0].or(candidates.clone().next()).unwrap_or(Charset::WINDOWS_1252);
        let pinned = pinned.filter(|&pinned| pinned.is_single_byte() && pinned != upper);
        let lower = self.display.charted[1].or(pinned).or(candidates.find(|&other| other != upper));
        [upper, lower.unwrap_or(Charset::LATIN_1)]
    }
}
