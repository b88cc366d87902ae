//! Only the sure repairs of a column's values, for programs that want no offers.

use super::{
    DisguiseSample, Disguises, Effort, KinSample, Options, Precedents, diagnose, is_ordinary,
    is_plain, settled,
};

/// What the values of one column say about each other.
pub struct ColumnEvidence {
    effort: Effort,
    precedents: Precedents,
    disguises: Disguises,
}

impl ColumnEvidence {
    pub fn of<'a>(values: impl Iterator<Item = &'a str>) -> Self {
        let (mut kin, mut sample, mut bytes) = (KinSample::default(), DisguiseSample::default(), 0);
        for value in values {
            kin.add(value);
            sample.add(value);
            bytes += value.len() as u64 + 1;
        }
        Self {
            effort: Effort::for_bytes(bytes),
            precedents: kin.precedents(usize::MAX),
            disguises: sample.judged(),
        }
    }

    /// The sure repair of one of the values, if it has one.
    pub fn sure_result(&self, value: &str) -> Option<String> {
        let options = Options {
            effort: self.effort,
            precedents: &self.precedents,
            font: self.disguises.font,
            seeks_manglings: self.disguises.is_mangled,
            is_cell: true,
            offers_escapes: false,
            ..Options::ALONE
        };
        if !options.font.is_sure() && is_plain(value) || is_ordinary(value, options) {
            return None;
        }
        let diagnosis = settled(value, options).unwrap_or_else(|| diagnose(value, options));
        diagnosis.sure.map(|sure| sure.result(value))
    }
}
