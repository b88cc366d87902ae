//! What has to hold for any bytes. Each function panics where it does not.

use crate::base::job::Progress;
use crate::base::span::Span;
use crate::format::table::{self, Dialect, Parser, Row};
use crate::identify::evidence::{self, Circumstances, Ladder, Media};
use crate::identify::request::{Opened, Request, Target};
use crate::issues::{
    self, Choices, Corrector, Destination, Format, Issues, Plan, Problem, Purpose,
};
use crate::read::charset::{Charset, Content, Reader};
use crate::read::input::Input;
use crate::read::source::{Origin, Source};
use crate::repair::{self, Fidelity, Options};
use crate::report::verdict::Verdict;
use crate::text::unicode::clean::Steps;
use crate::text::unicode::lines::LineEnds;

fn source(bytes: &[u8]) -> Source {
    Source::from_bytes(Origin::PastedBytes, bytes)
}

/// The first byte picks the encoding, and the second a window.
pub fn spans(data: &[u8]) {
    let [choice, place, bytes @ ..] = data else { return };
    let Some(charset) = Charset::all().nth(usize::from(*choice) % Charset::all().count()) else {
        return;
    };
    let reader = Reader::new(source(bytes), charset);
    let (whole, decoded) = (reader.passage(reader.source().whole()), charset.decode(bytes));
    assert_eq!(whole.text, decoded.text, "{charset}");
    let mut next = 0;
    for unit in whole.units() {
        assert!(
            unit.span.start == std::mem::replace(&mut next, unit.span.end) && !unit.span.is_empty()
        );
    }
    assert_eq!(next, bytes.len() as u64);
    assert_eq!(
        whole.units().iter().filter(|unit| unit.content == Content::Malformed).count() as u64,
        decoded.malformed
    );
    let (window, fresh) =
        (Span::at(u64::from(*place) % next.max(1), 3), Reader::new(source(bytes), charset));
    assert!(
        fresh
            .units(window)
            .iter()
            .eq(whole.units().iter().filter(|unit| unit.span.overlaps(window))),
        "{charset}"
    );
    let halves = [Span::new(0, window.start), Span::new(window.start, next)]
        .map(|half| fresh.text(half).text);
    assert_eq!(halves.concat(), decoded.text, "{charset}");
}

pub fn prescan(page: &[u8]) {
    let climb = |page: &[u8]| {
        Ladder::climb(
            page,
            &Circumstances { content_type: Some("text/html".into()), ..Default::default() },
            None,
        )
    };
    assert!(
        climb(page)
            .evidence
            .iter()
            .filter_map(|item| item.span)
            .all(|span| span.end <= page.len() as u64)
    );
    let mut text = String::from_utf8_lossy(page).trim_start_matches('\u{FEFF}').to_owned();
    evidence::declare(&mut text, Media::Html, Charset::UTF_8, evidence::Undeclared::GetsATag);
    let declared = climb(text.as_bytes()).declared().map(|(_, charset)| charset);
    // A page that starts like UTF-16 is taken for that, whatever it declares.
    assert!(
        declared.is_none_or(|charset| charset == Charset::UTF_8 || text.contains('\0')),
        "{text:?}"
    );
}

pub fn response(saved: &[u8]) {
    const LIMIT: u64 = 1 << 16;
    let saved = [if saved.starts_with(b"\x1f") { &b""[..] } else { b"HTTP/1.1 " }, saved].concat();
    if let Ok(input) = Input::plain(source(&saved)).unwrapped(LIMIT, &Progress::default()) {
        assert!(input.body.len() <= LIMIT.max(saved.len() as u64));
        assert_eq!(input.raw.peek(input.raw.whole()), saved);
    }
}

fn cells(pieces: &[&str], dialect: &Dialect) -> Vec<(u64, Vec<String>)> {
    let (mut parser, mut rows) =
        (Parser::new(dialect, LineEnds::default(), usize::MAX), Vec::new());
    let mut keep =
        |row: &Row| rows.push((row.line, row.cells().map(|(cell, _)| cell.to_owned()).collect()));
    pieces.iter().for_each(|piece| parser.feed(piece, |_| 0, &mut keep));
    parser.finish(0, &mut keep);
    rows
}

pub fn dialect(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let dialect = Dialect::detect(&Reader::new(source(text.as_bytes()), Charset::UTF_8), None);
    let rows = cells(&[&text], &dialect);
    assert!(dialect.separator.is_ascii() && dialect.header_row <= rows.len() as u64);
    let cut =
        text[..text.floor_char_boundary(text.len() / 2)].rfind('\n').map_or(0, |index| index + 1);
    assert_eq!(cells(&[&text[..cut], &text[cut..]], &dialect), rows);
    for cell in rows.iter().flat_map(|(_, cells)| cells) {
        table::hazard(cell, dialect.separator)
            .into_iter()
            .for_each(|hazard| drop(hazard.shown(cell)));
    }
}

/// The first byte picks how the rest is misread, since few random bytes are mojibake already.
pub fn repair(data: &[u8]) {
    let [choice, bytes @ ..] = data else { return };
    let Some(charset) = Charset::all().nth(usize::from(*choice) % 27) else { return };
    let text = charset.decode(bytes).text;
    assert_eq!(crate::repaired(&text), repair::Outcome::of(&text).text);
    let diagnosis = repair::diagnose(&text, Options::ALONE);
    for repair in diagnosis.repairs() {
        assert!(repair.edits.is_sorted_by(|earlier, later| earlier.range.end <= later.range.start));
        let result = repair.result(&text);
        assert_eq!(repair.gaps(&text), repair::gaps(&result));
        assert!(
            repair
                .edits
                .iter()
                .all(|edit| edit.fidelity != Fidelity::Lost || repair::gaps(&edit.text) > 0)
        );
        assert!(
            repair.specimen(&text).is_none_or(|specimen| repair.chain.undo(&specimen).is_some())
        );
    }
}

/// The first byte holds the switches.
pub fn export(data: &[u8]) {
    let [switches, bytes @ ..] = data else { return };
    let is_on = |bit: u8| switches >> bit & 1 == 1;
    let given =
        Circumstances { content_type: is_on(0).then(|| "text/csv".into()), ..Default::default() };
    let request =
        Request { circumstances: given, is_raw: true, ..Request::new(Target::Held(source(bytes))) };
    let Ok(Opened { document, .. }) = request.open(&Progress::default()) else { return };
    let opened = Opened::new(document, is_on(1).then_some(Charset::UTF_8));
    let choices = Choices {
        skips_repair: !is_on(3),
        unescapes: is_on(4),
        allows_loss: true,
        keeps_declaration: true,
        bom: Some(false),
        ..Choices::default()
    };
    let choices = if is_on(2) { choices } else { choices.cleaning_only(Steps::default()) };
    let plan = Plan::new(opened.clone(), choices, Destination::Undecided);
    let Opened { document, reader, .. } = opened;
    let found = checked(&plan);
    assert!(!Verdict::of(&document, &reader, &found).headline.is_empty());
    let mut out = String::new();
    let mut append = |text: &str| {
        out += text;
        Ok(())
    };
    let Ok(tally) = plan.run(&mut append, &Progress::default()) else {
        return;
    };
    assert_eq!(tally.losses.malformed, found.showing(Problem::Malformed));
    match plan.format {
        Format::Csv => {
            let rows = cells(&[&out], &Dialect::plain(plan.separator));
            assert!(
                !rows
                    .iter()
                    .flat_map(|(_, cells)| cells)
                    .any(|cell| table::looks_like_formula(cell)),
                "{out:?}"
            );
            assert!(!out.starts_with("sep="));
        }
        _ if plan.cleaning.is_empty() && plan.choices.skips_repair && !plan.choices.unescapes => {
            assert_eq!(out, reader.text(issues::text_span(&reader)).text)
        }
        _ => {}
    }
}

/// The issues of `plan`, each of whose symptoms lies in the source.
pub(super) fn checked(plan: &Plan) -> Issues {
    let (known, len) = (Issues::known(plan, usize::MAX), plan.reader().source().len());
    let issues =
        Corrector::new(plan, Purpose::Check).survey(known, u64::MAX, &Progress::default()).issues;
    let mut symptoms = issues.listed().flat_map(|issue| &issue.symptoms);
    assert!(
        symptoms.all(|symptom| symptom.span.start <= symptom.span.end && symptom.span.end <= len)
    );
    drop(symptoms);
    issues
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    #[test]
    fn a_broken_unit_at_the_end_of_a_window_reads_as_in_the_whole() {
        super::spans(b"N++N");
        super::spans(b"\xc2B%$C\x1b$B\x1b$B$");
        super::spans(b"\xc2\xc7\0\0\0\0\0\0\0\x1b$B\x1b$B\0\xc1\xc1\xc1\xc1D\xc1\xc1\xc1\xc1\xc1\xc1\xc1\xc1");
        super::spans(b"\xfb&\xff\xfd2\xfd&");
    }

    #[test]
    fn no_inner_layer_makes_text_of_a_gap() {
        super::repair(b"\x01\xc3\xec\x8b?");
    }

    #[test]
    fn every_property_holds_for_awkward_bytes() {
        let piece = "(,|;|\"|\r|\n|=|a| |é|Ã©|â€|\\?|%C3|\u{feff}|\u{200b}|<meta charset=koi8-r>|200 OK\n\n|sep=)".prop_map(String::into_bytes);
        let pieces = prop::collection::vec(
            prop_oneof![3 => piece, 1 => any::<u8>().prop_map(|byte| vec![byte])],
            0..14,
        );
        let run = crate::seeded(200).run(&(any::<u8>(), pieces), |(first, pieces)| {
            let data = [vec![first], pieces.concat()].concat();
            [super::spans, super::repair, super::export]
                .iter()
                .for_each(|property| property(&data));
            [super::prescan, super::response, super::dialect]
                .iter()
                .for_each(|property| property(&data[1..]));
            Ok(())
        });
        run.unwrap();
    }
}
