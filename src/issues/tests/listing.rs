//! The one list of issues.

use super::*;
use crate::base::span::Span;
use crate::format::table::Hazard;

fn listed(plan: &Plan) -> Issues {
    let corrector = Corrector::new(plan, Purpose::Survey);
    corrector.survey(Issues::listing(MOST_LISTED), u64::MAX, &Progress::default()).issues
}

fn found(name: &str, bytes: impl AsRef<[u8]>) -> Issues {
    listed(&usual(name, bytes))
}

fn usual(name: &str, bytes: impl AsRef<[u8]>) -> Plan {
    Plan::usual(plan_for(name, bytes, Choices::default()).opened)
}

fn counts(issues: &Issues) -> [u64; 3] {
    Status::ALL.map(|status| issues.count(status))
}

#[test]
fn faults_far_into_a_file_are_counted() {
    let bytes =
        ["row\n".repeat(80_000).as_bytes(), "cafÃ© \u{FFFD} déjà".as_bytes(), b"\xff"].concat();
    let found = found("a.txt", &bytes);
    assert_eq!((found.repairs, found.lost, found.showing(Problem::Malformed)), (1, 1, 1));
    assert_eq!(found.first_malformed, Some(bytes.len() as u64 - 1));
    assert_eq!(found.garbling.first_sure.unwrap().0.place, Place::Line(80_001));
}

#[test]
fn lines_and_offsets_lead_to_each_other() {
    let text = format!("\u{FEFF}{}", "é\r\n".repeat(90_000));
    let plan = plan_for("a.txt", encode(&text, Charset::UTF_16LE), Choices::default());
    let (lines, reader) = (listed(&plan).lines, plan.reader());
    for line in [2, 5_462, 5_463, 43_690, 43_691, 43_692, 90_000] {
        let start = 2 + (line - 1) * 6;
        assert_eq!(lines.line_start(reader, line), Some(Span::at(start, 2)));
        assert_eq!([start, start + 5].map(|offset| lines.line_at(reader, offset)), [Some(line); 2]);
    }
    assert_eq!(lines.line_start(reader, 90_001), None);
}

#[test]
fn a_symptom_knows_its_bytes_line_and_cell_in_any_encoding() {
    let rows = "\"é\nx\",1\n".repeat(40_000);
    let text = format!("\u{feff}a,b\n{rows}\"say \"\"é\"\"\n5\u{a0}kg\",007\n");
    for charset in [Charset::UTF_8, Charset::UTF_16BE] {
        let bytes = encode(&text, charset);
        let found = found("a.csv", &bytes);
        assert!(
            found.problems.keys().eq(&[Problem::OddSpace, Problem::Hazard(Hazard::LeadingZeros)])
        );
        let space = found.neighbour(None, crate::read::search::Direction::Forward, None).unwrap();
        let written = &bytes[space.span.start as usize..space.span.end as usize];
        assert_eq!(written, encode("\u{a0}", charset));
        assert_eq!((space.line, space.column), (80_003, 2));
        assert_eq!(space.place.cell_name().unwrap(), "A40002");
        assert_eq!(*found.flagged_rows, [40_001]);
    }
}

#[test]
fn counts_stay_exact_past_what_is_listed() {
    let found = found("a.txt", "a\u{200b}\n".repeat(120_000));
    assert_eq!((counts(&found), found.listed().count()), ([0, 120_000, 0], MOST_LISTED));
    assert_eq!(found.marks.len(), STRIP);
}

#[test]
fn only_the_line_ends_of_rows_have_to_agree() {
    let problems = |text: &str| found("a.csv", text).problems.into_keys().collect::<Vec<_>>();
    assert_eq!(problems("a,\"b\nc\"\r\n1,2\r\n"), []);
    assert_eq!(problems("a,b\r\n1,2\n3,4\r\n"), [Problem::LineEnds]);
    assert_eq!(problems("a,b\n1,2\n3\n4,5\n"), [Problem::Shape]);
}

#[test]
fn the_leading_zeros_of_a_column_are_one_issue_wherever_the_blocks_end() {
    let text = format!("zip,code,n\n{}", "01067,007,1\n".repeat(500));
    let plan = usual("a.csv", text);
    for issues in [listed(&plan), listed(&plan.in_blocks_of(64))] {
        assert_eq!(counts(&issues), [0, 0, 2]);
        assert!(issues.listed().all(|issue| issue.count == 500));
    }
    let for_programs = Choices { bom: Some(false), ..Choices::default() };
    assert!(listed(&plan.with(for_programs, Destination::Undecided)).is_empty());
}

#[test]
fn what_a_change_does_not_mend_is_an_issue_beside_it() {
    let found = found("a.txt", "thÃ© p\u{430}ssword\nx\u{A0}y Gr\u{FFFD}n\n");
    let problems = |status| -> Vec<_> {
        let own = found.listed().filter(|issue| issue.status == status);
        own.map(|issue| issue.symptom().unwrap().problem).collect()
    };
    assert_eq!(problems(Status::NeedsYou), [Problem::Lost]);
    assert_eq!(problems(Status::WillChange), [Problem::Mojibake, Problem::OddSpace]);
    assert_eq!(problems(Status::Left), [Problem::Lookalike]);
}

#[test]
fn those_that_will_change_are_those_that_an_export_lists() {
    let text = "\u{FEFF}a,b\ncafÃ©,x\u{A0}y\n,\n=1+1,Gr?n\nthÃ©\u{200B},Bia³ystok\n";
    let (plan, mut exported) = (plan_for("a.csv", text, Choices::default()), Vec::new());
    let mut recorder = |issue: &Issue| {
        exported.push((issue.change.start, issue.causes.clone()));
        Ok(())
    };
    plan.run_recording(&mut |_| Ok(()), Some(&mut recorder), &Progress::default()).unwrap();
    let issues = listed(&plan);
    let changing = issues.listed().filter(|issue| issue.status == Status::WillChange);
    let mut surveyed: Vec<_> =
        changing.map(|issue| (issue.change.start, issue.causes.clone())).collect();
    surveyed.sort();
    assert_eq!((surveyed.len(), &surveyed), (5, &exported));
}

#[test]
fn a_key_that_has_to_stay_is_left_and_promised_no_repair() {
    let found = found("a.json", r#"{"thÃ©": 1, "thé": 2}"#);
    assert_eq!((counts(&found), found.repairs), ([0, 0, 1], 0));
    assert!(found.topics(Status::Left).into_keys().eq([Topic::Held(Hold::Key)]));
}

#[test]
fn rows_that_are_dropped_or_come_after_an_open_quote_keep_their_symptoms() {
    let problems = |text: &str| -> Vec<_> {
        let found = found("a.csv", format!("\u{FEFF}id,name\n1,Ann\n2,Bo\n{text}"));
        let symptoms = found.listed().flat_map(|issue| &issue.symptoms);
        symptoms.map(|symptom| symptom.problem).collect()
    };
    assert_eq!(problems("\u{200B},\n"), [Problem::Invisible]);
    assert!(problems("crÃ¨me brÃ»lÃ©e,\"x\n4,y\n").contains(&Problem::Mojibake));
}

#[test]
fn real_question_marks_leave_room_for_questions_and_each_lost_last_letter_is_told() {
    let rows: String = (0..3_000).map(|id| format!("Ann,is it {id} yet?\n")).collect();
    let text = format!("who,note\n{rows}René,a\nRen?,b\nRen?,c\n");
    let corrector = Corrector::new(&usual("a.csv", text), Purpose::Check);
    let issues = corrector.survey(Issues::listing(9), u64::MAX, &Progress::default()).issues;
    assert_eq!(issues.showing(Problem::Lost), 2);
}
