//! What has to hold for any text in any format.

use serde_json::Value;

use crate::base::job::Progress;
use crate::format::page::Page;
use crate::identify::request::{Opened, Request, Target};
use crate::issues::{Choices, Destination, Format, Plan, Tally};
use crate::read::charset::Charset;
use crate::read::source::{Origin, Source};
use crate::text::unicode::clean::Steps;

/// Each name, with the start that settles its flavour.
const FILES: [(&str, &str); 10] = [
    ("a.json", ""),
    ("a.html", ""),
    ("a.xml", ""),
    ("a.sql", ""),
    ("a.sql", "-- MySQL\n"),
    ("a.sql", "-- PostgreSQL\n"),
    ("a.toml", ""),
    ("a.yaml", ""),
    ("a.properties", ""),
    ("a.py", ""),
];

fn run(plan: &Plan) -> Option<(String, Tally)> {
    let mut out = String::new();
    let mut append = |text: &str| {
        out += text;
        Ok(())
    };
    let tally = plan.run(&mut append, &Progress::default()).ok()?;
    Some((out, tally))
}

/// The first byte picks the format and the switches, and the second the size of the blocks.
pub fn formats(data: &[u8]) {
    let [choice, block, bytes @ ..] = data else { return };
    let (name, start) = FILES[usize::from(choice & 15) % FILES.len()];
    let text = start.to_owned() + String::from_utf8_lossy(bytes).trim_start_matches('\u{FEFF}');
    let source = Source::from_bytes(Origin::Bundled(name.into()), text.as_str());
    let request = Request { is_raw: true, ..Request::new(Target::Held(source)) };
    let Ok(Opened { document, .. }) = request.open(&Progress::default()) else { return };
    let choices = Choices { keeps_declaration: true, ..Choices::default() };
    let usual = Plan::new(
        Opened::new(document, Some(Charset::UTF_8)),
        choices.clone(),
        Destination::Undecided,
    );
    let plan = |choices| usual.with(choices, Destination::Undecided);

    let (unchanged, tally) = run(&plan(Choices { skips_repair: true, ..choices.clone() }))
        .expect("text is never refused");
    assert!(unchanged == text || tally.syntax.lengths > 0);

    let cleaning = if choice & 16 == 0 { Steps::default() } else { Steps::usual() };
    let thorough = plan(Choices { unescapes: choice & 32 != 0, ..choices }.cleaning_only(cleaning));
    let (whole, in_blocks) =
        (run(&thorough), run(&thorough.in_blocks_of(1 + u64::from(block % 16))));
    assert_eq!(format!("{whole:?}"), format!("{in_blocks:?}"), "{text:?}");
    let written = whole.expect("text is never refused").0;
    if let (Ok(before), "a.json") = (serde_json::from_str::<Value>(&text), name) {
        let after = serde_json::from_str(&written).expect("JSON stays valid");
        assert!(has_shape_of(&after, &before), "{text:?}");
    }

    assert!(super::properties::checked(&usual).is_complete);
    if name == "a.html" {
        run(&plan(Choices { format: Some(Format::Csv), ..Choices::default() }));
        for part in Page::read(&text).parts {
            assert_eq!(
                part.phrase.written_range(0..part.phrase.text.len()),
                part.phrase.written,
                "{text:?}"
            );
        }
    }
}

/// Keys are repaired too, so only their number has to stay, or fall where two become one.
fn has_shape_of(after: &Value, before: &Value) -> bool {
    match (after, before) {
        (Value::String(_), Value::String(_)) => true,
        (Value::Array(after), Value::Array(before)) => {
            after.len() == before.len()
                && after.iter().zip(before).all(|(after, before)| has_shape_of(after, before))
        }
        (Value::Object(after), Value::Object(before)) => {
            after.len() <= before.len() && after.is_empty() == before.is_empty()
        }
        _ => after == before,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    #[test]
    fn every_format_takes_any_pieces_of_syntax() {
        let piece = r#"(\{|\}|\[|\]|,|:|: |"|"|'|\\|\\u00c3\\u00a9|\r|\n|\n| |a|1|#|=|- |é|thÃ© |\u{a0}|&|&Atilde;&copy;|<|>|<a |</a>|<td>|<table>|<script>|</script>|<!--|<!\[CDATA\[|\]\]>|/\*|--|\$\$|`|s:1:"|";|;|\(|\)|FROM stdin;|\t)"#;
        let cases = (any::<[u8; 2]>(), prop::collection::vec(piece, 0..16));
        let run = crate::seeded(1_500).run(&cases, |(switches, pieces)| {
            super::formats(&[&switches, pieces.concat().as_bytes()].concat());
            Ok(())
        });
        run.unwrap();
    }
}
