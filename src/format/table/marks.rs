//! Which kinds of bytes a cell has. One look at it answers most questions about writing it.

use std::ops::BitOr;

use super::looks_like_formula;
use crate::format::{LONGEST_WHOLE, serialised};

#[derive(Clone, Copy)]
pub struct Marks(u16);

static OF_BYTE: [u16; 256] = {
    let (mut all, mut byte) = ([0; 256], 0);
    while byte < all.len() {
        let is_figure = matches!(byte as u8, b'0'..=b'9' | b'.');
        all[byte] = Marks::of_separator(byte as u8).0
            | Marks::of_other(byte as u8).0
            | if is_figure { 0 } else { Marks::NO_FIGURE.0 };
        byte += 1;
    }
    all
};

impl Marks {
    /// One bit for each of the usual four.
    pub(super) const SEPARATORS: Self = Self(0b1111);
    const LINE_END: Self = Self(1 << 4);
    const QUOTE: Self = Self(1 << 5);
    pub(super) const QUOTE_OR_LINE_END: Self = Self(Self::QUOTE.0 | Self::LINE_END.0);
    /// What a formula can start with.
    const SIGN: Self = Self(1 << 6);
    /// What may be garbled, lost or in need of cleaning.
    const SUSPECT: Self = Self(1 << 7);
    const COLON: Self = Self(1 << 8);
    /// Neither a digit nor a point.
    const NO_FIGURE: Self = Self(1 << 9);

    #[inline]
    pub fn of(cell: &str) -> Self {
        // In fours, the loop costs less than its work.
        let ((fours, rest), of) = (cell.as_bytes().as_chunks(), |byte| OF_BYTE[usize::from(byte)]);
        let mut all = 0;
        for &[first, second, third, fourth] in fours {
            all |= of(first) | of(second) | of(third) | of(fourth);
        }
        for &byte in rest {
            all |= of(byte);
        }
        Self(all)
    }

    /// An unusual one has no mark.
    #[inline]
    pub(super) const fn of_separator(separator: u8) -> Self {
        Self(match separator {
            b',' => 1,
            b';' => 2,
            b'\t' => 4,
            b'|' => 8,
            _ => 0,
        })
    }

    const fn of_other(byte: u8) -> Self {
        match byte {
            b'\r' | b'\n' => Self::LINE_END,
            b'"' => Self::QUOTE,
            b':' => Self::COLON,
            b'=' | b'+' | b'-' | b'@' => Self::SIGN,
            // The wide signs start with it.
            0xEF => Self(Self::SIGN.0 | Self::SUSPECT.0),
            b'\t' | b' '..=b'~' if byte != b'?' => Self(0),
            _ => Self::SUSPECT,
        }
    }

    #[inline]
    pub(super) fn has_any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    #[inline]
    pub(super) fn is_only_digits_and_points(self) -> bool {
        !self.has_any(Self::NO_FIGURE)
    }

    /// Whether a program that splits it at another separator could find a formula.
    #[inline]
    pub(super) fn may_hide_formula(self, separator: u8) -> bool {
        self.has_any(Self::SIGN)
            && self.has_any(
                Self(Self::SEPARATORS.0 & !Self::of_separator(separator).0) | Self::LINE_END,
            )
    }

    /// Whether `cell`, which has these marks, is ASCII with nothing to repair, clean or guard.
    #[inline]
    pub fn is_plain(self, cell: &str, separator: u8) -> bool {
        !(self.has_any(Self::SUSPECT)
            || self.may_hide_formula(separator)
            || looks_like_formula(cell)
            || self.has_any(Self::COLON) && serialised::starts(cell)
            || cell.len() > LONGEST_WHOLE)
    }
}

impl BitOr for Marks {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
