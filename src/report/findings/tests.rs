use super::*;
use crate::format::table::Hazard;
use crate::identify::evidence::Circumstances;
use crate::identify::request::Opened;
use crate::read::charset::{Charset, encode};

fn finished(bytes: &[u8], content_type: &str) -> Scan {
    let opened = Opened::of(bytes, &Circumstances::with_header(content_type));
    let mut scan = Scan::start(Scope::new(Plan::usual(opened)));
    while scan.poll().unwrap().is_some() {
        std::thread::yield_now();
    }
    scan
}

#[test]
fn faults_far_into_a_file_are_counted() {
    let bytes =
        ["row\n".repeat(80_000).as_bytes(), "cafÃ© \u{FFFD} déjà".as_bytes(), b"\xff"].concat();
    let found = finished(&bytes, "text/plain").findings();
    assert_eq!((found.garbled, found.lost, found.malformed), (1, 1, 1));
    assert_eq!(found.first_malformed, Some(bytes.len() as u64 - 1));
    assert_eq!(found.first_garbled.unwrap().0.place, Place::Line(80_001));
}

#[test]
fn lines_and_offsets_lead_to_each_other() {
    let scan = finished(&encode(&"é\r\n".repeat(90_000), Charset::UTF_16LE), "text/plain");
    for line in [1, 2, 5_462, 5_463, 43_690, 43_691, 43_692, 90_000] {
        let start = (line - 1) * 6;
        assert_eq!(scan.line_start(line), Some(Span::at(start, 2)));
        assert_eq!([start, start + 5].map(|offset| scan.line_at(offset)), [Some(line); 2]);
    }
    assert_eq!(scan.line_start(90_001), None);
}

#[test]
fn a_finding_knows_its_bytes_line_and_cell_in_any_encoding() {
    let text =
        format!("\u{feff}a,b\n{}\"say \"\"é\"\"\n5\u{a0}kg\",007\n", "\"é\nx\",1\n".repeat(40_000));
    for charset in [Charset::UTF_8, Charset::UTF_16BE] {
        let bytes = encode(&text, charset);
        let found = finished(&bytes, "text/csv").findings();
        assert!(found.groups.keys().eq(&[Group::OddSpace, Group::Hazard(Hazard::LeadingZeros)]));
        let space = &found.groups[&Group::OddSpace].first[0];
        assert_eq!(
            bytes[space.span.start as usize..space.span.end as usize],
            encode("\u{a0}", charset)
        );
        assert_eq!(
            (space.line, space.column, space.place.cell_name().unwrap().as_str()),
            (80_003, 2, "A40002")
        );
        assert_eq!(*found.flagged_rows, [40_001]);
    }
}

#[test]
fn counts_stay_exact_past_what_is_kept() {
    let found = finished("a\u{200b}\n".repeat(120_000).as_bytes(), "text/plain").findings();
    let invisible = &found.groups[&Group::Invisible];
    assert_eq!((invisible.count, invisible.first.len() as u64), (120_000, MOST_KEPT));
    assert_eq!(found.marks.len(), STRIP);
}

#[test]
fn only_the_line_ends_of_rows_have_to_agree() {
    let groups = |text: &str| {
        finished(text.as_bytes(), "text/csv").findings().groups.into_keys().collect::<Vec<_>>()
    };
    assert_eq!(groups("a,\"b\nc\"\r\n1,2\r\n"), []);
    assert_eq!(groups("a,b\r\n1,2\n3,4\r\n"), [Group::LineEnds]);
    assert_eq!(groups("a,b\n1,2\n3\n4,5\n"), [Group::Shape]);
}
