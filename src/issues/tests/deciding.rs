//! The questions that a survey puts.

use super::*;

fn questions(plan: &Plan) -> Questions {
    let survey = Corrector::new(plan, Purpose::Survey).survey(
        Issues::default(),
        u64::MAX,
        &Progress::default(),
    );
    std::sync::Arc::unwrap_or_clone(survey.issues.questions)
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

#[test]
fn a_mark_at_the_end_of_a_name_is_a_lost_letter_where_its_column_has_lost_others() {
    let asked = |text: &str| -> Vec<String> {
        let asked = questions(&plan_for("a.csv", text, Choices::default())).list.into_iter();
        asked.map(|question| question.value).collect()
    };
    assert_eq!(asked("id,who\n1,S?ren\n2,No? Berg\n3,is it he?\n"), ["S?ren", "No? Berg"]);
    assert!(asked("id,who\n1,Søren\n2,No? Berg\n").is_empty());
}

#[test]
fn a_question_in_a_page_comes_with_the_words_around_it_and_no_markup() {
    let page = "<!doctype html><style>p > b {}</style><p class=a>Tom &amp; Al</p><!-- x -->\n\
        <img alt='M?ller' src=b.png><p>S?ren</p>\n<p>of Ulm</p><script>if (a<b) c()</script>";
    let asked = questions(&plan_for("a.html", page, Choices::default())).list;
    let around = |before: &str, after: &str| Neighbours::Around(before.into(), after.into());
    let shown: Vec<_> = asked.into_iter().map(|question| question.at.neighbours).collect();
    assert_eq!(shown, [around("Tom & Al", "S?ren of Ulm"), around("Tom & Al", "of Ulm")]);
}
