//! What a dBase table says of its encoding: in a `.cpg` file beside it, and in its language byte.

use super::{Evidence, EvidenceKind, Remark};
use crate::base::span::Span;
use crate::read::charset::Charset;
use crate::read::container::dbase::{LANGUAGE_BYTE, code_page, starts};
use crate::read::input::Input;

/// For a table that has been unwrapped, or whose own bytes start with `head`.
pub(in crate::identify) fn in_dbase(input: &Input, head: &[u8]) -> Vec<Evidence> {
    let named = |kind, label: String, name: Option<&str>, span| {
        let charset = name.and_then(|name| Charset::for_name(name).ok());
        // Latin-1 is said of text that has the letters of Windows too.
        let charset = charset.filter(|own| own.code_unit() == 1).map(|own| match own {
            Charset::LATIN_1 => Charset::WINDOWS_1252,
            other => other,
        });
        let evidence = Evidence { label, charset, ..Evidence::new(kind, span) };
        if charset.is_some() { evidence } else { evidence.near_miss(Remark::UnknownCodePage) }
    };
    let (byte, span) = match input.language_byte() {
        None if starts(head) => (head[LANGUAGE_BYTE], Some(Span::at(LANGUAGE_BYTE as u64, 1))),
        byte => (byte.unwrap_or(0), None),
    };
    let language = (byte != 0).then(|| {
        let label = code_page(byte).map_or(format!("0x{byte:02X}"), Into::into);
        named(EvidenceKind::LanguageByte, label, code_page(byte), span)
    });
    let cpg = input.cpg.as_ref().map(|cpg| named(EvidenceKind::Cpg, cpg.clone(), Some(cpg), None));
    cpg.into_iter().chain(language).collect()
}
