//! Decisions hold for their bytes, however the text is split.

use super::*;

const TABLE: &str = "town;note\nBia³ystok;cafÃ©\nLublin;\"the \"\"thÃ©\"\"\"\n";

fn plan(text: &str, charset: Charset, choices: &Choices) -> Plan {
    let choices = Choices { bom: Some(false), ..choices.clone() };
    Plan::new(opened(&encode(text, charset), charset, "text/csv"), choices, Destination::Undecided)
}

fn proposal(plan: &Plan, result: &str) -> Proposal {
    let survey = Corrector::new(plan, Purpose::Survey).survey(u64::MAX, &Progress::default());
    let mut all = survey.tally.review.chains.into_iter().flat_map(|group| group.examples);
    all.find(|proposal| proposal.change.after.text == result).unwrap()
}

/// With the town accepted and the tea rejected.
fn decided(charset: Charset) -> Choices {
    let mut choices = Choices::default();
    let plan = plan(TABLE, charset, &choices);
    choices.decisions.settle(&proposal(&plan, "Białystok").if_accepted);
    choices.decisions.settle(&proposal(&plan, "the \"thé\"").if_rejected);
    choices
}

#[test]
fn a_decision_outlives_a_change_of_separator_or_format() {
    for charset in [Charset::UTF_8, Charset::UTF_16LE] {
        for (format, input_separator) in
            [(Format::Csv, None), (Format::Text, None), (Format::Csv, Some(b'|'))]
        {
            let choices = Choices { format: Some(format), input_separator, ..decided(charset) };
            let (text, tally) = output(&plan(TABLE, charset, &choices)).unwrap();
            assert!(text.contains("Białystok;café") && text.contains("thÃ©"), "{text}");
            assert_eq!((tally.unrepaired, tally.has_unfit_decisions), (1, false));
        }
    }
}

#[test]
fn a_decision_is_not_applied_to_other_text() {
    let edited = TABLE.replace("Bia³ystok", "12 m² area");
    let (text, tally) = output(&plan(&edited, Charset::UTF_8, &decided(Charset::UTF_8))).unwrap();
    assert!(text.contains("12 m² area") && tally.has_unfit_decisions, "{text}");
}

fn questions(plan: &Plan) -> Questions {
    Corrector::new(plan, Purpose::Survey).survey(u64::MAX, &Progress::default()).tally.questions
}

#[test]
fn a_rival_spelling_at_the_very_end_splits_the_question_and_only_some_rows_are_held() {
    let rows: String = (0..3_000).map(|id| format!("{id},M?ller\n")).collect();
    for (last, listed, unlisted) in [("", 1, 0), ("z,Möller\n", 1_001, 1_999)] {
        let text = format!("id,name\na,Müller\n{rows}{last}");
        let asked = questions(&plan_for("a.csv", text, Choices::default()).in_blocks_of(4096));
        assert_eq!((asked.list.len(), asked.unlisted), (listed, unlisted));
        assert_eq!(asked.options(&asked.list[0]).proposal().is_some(), last.is_empty());
    }
}

#[test]
fn a_record_is_the_same_wherever_the_blocks_end() {
    let record = |id| format!("{{\"id\": {id}, \"n\": \"M?ller\", \"t\": [\"é]\"]}}\n");
    let records: String = (0..400).map(record).collect();
    let text = format!("{{\"n\": \"Müller Möller\"}}\n{records}");
    let plan = plan_for("a.jsonl", text, Choices::default());
    for plan in [plan.in_blocks_of(100), plan] {
        let shown = questions(&plan).list.into_iter().map(|question| question.at.neighbours);
        assert!(shown.eq((0..400).map(|id| Neighbours::Fields(format!("id: {id}  ·  t/0: é]")))));
    }
}
