use proptest::prelude::*;

use super::*;
use crate::base::job::Progress;
use crate::identify::evidence::Circumstances;
use crate::identify::request::Opened;
use crate::issues::{Choices, Destination, Plan};
use crate::read::charset::Charset;
use crate::text::unicode::clean::Steps;

/// Each cell corrected and written anew.
fn rewritten(block: &Block, corrector: &Corrector) -> String {
    let mut out = String::new();
    for row in &block.segments.rows {
        let writer = RowWriter::new(corrector.plan.separator).for_columns(row.columns);
        for (column, site) in block.sites_in(row.cells.clone()).enumerate() {
            let cell = corrector.correct_cell(&site, &mut Tally::default());
            writer.write_cell(&cell, column, row.cells.len(), &mut out);
        }
        out += "\r\n";
    }
    out
}

#[test]
fn skipping_and_copying_plain_cells_changes_nothing() {
    let piece = r#"(tea|7|007|1.5|Mar1|-|=|@f\(|;|\||\t| |\?s|\x7f|é|thÃ©|\u{a0}|s:1:"ab";|")"#;
    let cell = format!(r#"({piece}{{0,3}}|"(a|,|""|\n|-1){{0,3}}")"#);
    let text = format!("a,b,c\n({cell}(,{cell}){{0,2}}(\n|\r\n)){{1,5}}");
    let separator = prop::sample::select(b",;\t".to_vec());
    let format = prop::sample::select(vec![Format::Csv, Format::Xlsx]);
    let purpose = prop::sample::select(vec![Purpose::Export, Purpose::RecordedExport]);
    let cases = (text.as_str(), separator, format, purpose, any::<bool>());
    let run = crate::seeded(300).run(&cases, |(text, separator, format, purpose, cleans)| {
        let document =
            Opened::of(text.as_bytes(), &Circumstances::with_header("text/csv")).document;
        let choices = Choices {
            format: Some(format),
            separator: Some(separator),
            input_separator: Some(b','),
            ..Choices::default()
        };
        let choices = if cleans { choices } else { choices.cleaning_only(Steps::default()) };
        let opened = Opened::new(document, Some(Charset::UTF_8));
        let plan = Plan::new(opened, choices, Destination::Undecided);
        let (corrector, dialect) = (Corrector::new(&plan, purpose), plan.rows().unwrap());
        let compare = |block: &Block| {
            let [quick, slow] =
                [true, false].map(|skips| write_rows(block, dialect, &corrector, skips));
            assert_eq!(format!("{:?}", quick.tally), format!("{:?}", slow.tally));
            assert_eq!(quick.text, slow.text);
            if !cleans && quick.refusal.is_none() {
                assert_eq!(quick.text, Some(rewritten(block, &corrector)));
            }
        };
        plan.walk().run(&Progress::default(), compare, |_, ()| Ok(())).unwrap();
        Ok(())
    });
    run.unwrap();
}
