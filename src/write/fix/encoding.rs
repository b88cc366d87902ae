//! Keeping a file in its own encoding while its text changes.

use crate::base::span::Span;
use crate::format::Clues;
use crate::identify::evidence::Media;
use crate::identify::request::Opened;
use crate::issues::{IgnoredLines, Plan, Splice};
use crate::read::charset::Charset;
use crate::read::project::ProjectRules;

/// The one that it stays in. Of a mix, that is the one it names, or starts in, or is clearly most in.
pub(super) fn own_encoding(opened: &Opened, rules: &ProjectRules) -> Charset {
    let Opened { document, reader, .. } = opened;
    let named = document.declared().or(document.own_charset);
    let Some(mix) = reader.mix() else {
        // Letters that come back have to be in the encoding that it names.
        return document
            .own_charset
            .filter(|own| document.is_ascii() && own.code_unit() == 1)
            .unwrap_or(reader.charset());
    };
    if mix.wide.is_some_and(|wide| wide.span.start == 0) || mix.joined.is_some() {
        return reader.charset_at(0);
    }
    let lines = |charset| {
        let regions = reader
            .regions(reader.source().whole())
            .into_iter()
            .filter(|own| own.charset == charset);
        let bytes = regions.map(|own| reader.source().peek(own.span));
        bytes
            .map(|own| own.split(|&byte| byte == b'\n').filter(|line| !line.is_ascii()).count())
            .sum::<usize>()
    };
    let needs_utf8 = rules.require_utf8
        || document.ladder.media == Media::Json
        || Clues::new(opened, None).language_needing_utf8().is_some();
    let is_own = |legacy: &Charset| match named {
        Some(named) => named != Charset::UTF_8,
        None => !needs_utf8 && lines(*legacy) > 2 * lines(Charset::UTF_8),
    };
    mix.legacy.filter(is_own).unwrap_or(Charset::UTF_8)
}

/// Given the `ignored` lines, it also converts the other parts that are in another encoding.
/// `None` if its own lacks a character.
pub(super) fn spliced(
    plan: &Plan,
    old: &[u8],
    splices: &[Splice],
    ignored: Option<&IgnoredLines>,
) -> Option<Vec<u8>> {
    let (own, reader) = (plan.encoding, &plan.opened.reader);
    let encoded = |text: &str| own.encode(text).filter(|_| own.lacking(text).next().is_none());
    let bytes = |span: Span| &old[span.start as usize..span.end as usize];
    let (mut new, mut copied) = (Vec::with_capacity(old.len()), 0);
    let end = (Span::at(old.len() as u64, 0), String::new());
    for (span, text) in splices.iter().chain([&end]) {
        let between = Span::new(copied, span.start);
        let foreign = reader.regions(between).into_iter().filter(|region| region.charset != own);
        for region in foreign {
            for part in ignored.iter().flat_map(|lines| lines.outside(region.span.within(between)))
            {
                let decoded = region.charset.decode(bytes(part));
                if decoded.malformed == 0 {
                    new.extend(bytes(Span::new(copied, part.start)));
                    // What was appended can have brought its own mark.
                    new.extend(encoded(
                        decoded.text.strip_prefix('\u{FEFF}').unwrap_or(&decoded.text),
                    )?);
                    copied = part.end;
                }
            }
        }
        new.extend(bytes(Span::new(copied, span.start)));
        new.extend(encoded(text)?);
        copied = span.end;
    }
    Some(new)
}
