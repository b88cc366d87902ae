use super::*;
use crate::base::span::Span;

const HEAD: &str = "version = 1\ntitle = 'T'\n[samples.a]\ntext = 'né'\n";

#[track_caller]
fn assert_mistake(rest: &str, line: usize, words: &str) {
    let mistake = file::parse(&format!("{HEAD}{rest}")).unwrap_err();
    assert!(mistake.line == line && mistake.message.contains(words), "{mistake:?}");
}

#[test]
fn a_mistake_comes_with_its_line() {
    let step = |key: &str| format!("[[steps]]\nsample = 'a'\nsay = 'Hi'\n{key}\n");
    assert_mistake(&step("view = 'hex"), 8, "string");
    assert_mistake(&step("view = 'hex'"), 8, "unknown view `hex`");
    assert_mistake(&step("selct = 'n'"), 8, "unknown key `selct`");
    assert_mistake(&step("select = 'x'"), 8, "“x” is not in the text");
    assert_mistake(&step("select = { text = 'n', occurrence = 2 }"), 8, "that often");
    assert_mistake(&step("select = { text = 'n', occurrence = 0 }"), 8, "occurrence = 2");
    assert_mistake(&step("pin = 'latin-99'"), 8, "no encoding by that name");
    assert_mistake(&step("point = 'client:requests'"), 8, "view = \"clients\"");
    assert_mistake(&step("slider = { label = 'L', from = 0, to = 9 }"), 8, "needs {padding}");
    assert_mistake(&step("[steps.question]\nhint = 'H'"), 8, "just one of");
    assert_mistake(&step("[[steps]]\n\nsay = '{size}'"), 10, "no fact {size}");
    assert_mistake(&step("[[steps]]\nsay = '{hex'"), 9, "never closed");
    assert_mistake(&step("[[steps]]\nsay = ''\nsample = 'b'"), 10, "no sample “b”");
    assert_mistake(&step("view = 'playground'"), 5, "needs a sample with garble");
    assert_mistake("[[steps]]\nsay = 'Hi'", 5, "must name a sample");
    assert_mistake(&format!("encoding = 'koi8-r'\n{}", step("")), 4, "KOI8-R cannot hold “é”");
}

#[test]
fn a_newer_lesson_is_named_as_such() {
    let mistake = file::parse("# Mine\nversion = 4\nvideo = 'x'").unwrap_err();
    assert_eq!(
        (mistake.line, &*mistake.message),
        (2, "this Mojiscope reads lessons up to version 3, not 4")
    );
}

#[test]
fn a_part_of_a_sample_is_followed_through_its_garbling() {
    let garble = "garble = [{ written_as = 'utf-8', read_as = 'cp1252' }]";
    let lesson = file::parse(&format!("{HEAD}{garble}\n[[steps]]\nsample = 'a'\nsay = '{{{{x}}'"));
    let step = &lesson.unwrap().steps[0];
    assert_eq!(step.sample.bytes(0), "nÃ©".as_bytes());
    assert_eq!(step.sample.span_of(&SamplePart::First("é".into()), 0), Some(Span::new(1, 5)));
    assert_eq!(step.say.filled(|_| unreachable!()).to_string(), "{x}");
}

#[test]
fn the_example_in_the_manual_is_a_lesson() {
    let page = include_str!("../../../docs/lessons.md");
    let example = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(file::parse(example).unwrap().steps.len(), 3);
}

#[test]
fn the_line_ends_of_the_file_do_not_reach_a_sample() {
    let text = "version = 1\ntitle = 'T'\n[samples.a]\ntext = \"\"\"\na\nb\\r\\n\"\"\"\n[[steps]]\nsample = 'a'\nsay = 'Hi'";
    let lesson = file::parse(&text.replace('\n', "\r\n")).unwrap();
    assert_eq!(lesson.steps[0].sample.bytes(0), b"a\nb\r\n");
}

#[test]
fn all_that_format_1_had_opens_whole() {
    let Lesson { title, summary, steps, .. } = file::parse(include_str!("version-1.toml")).unwrap();
    assert_eq!((&*title, &*summary, steps.len()), ("All of format 1", "For the tests.", 15));
    let first = &steps[0];
    assert_eq!(first.sample.bytes(1), b"<!--.--><meta charset=iso-8859-2>\xa3\xf3d\xbc");
    assert_eq!(first.sample.header.as_deref(), Some("text/html"));
    assert_eq!(
        [first.read_as, first.pin].map(|charset| charset.unwrap().name()),
        ["ISO-8859-2", "windows-1252"]
    );
    assert_eq!(
        (first.select.as_ref().map(SamplePart::text), first.point),
        (Some("Ł"), Some(Pointed::Character))
    );
    let slider = first.slider.as_ref().unwrap();
    assert_eq!((&slider.range, slider.start), (&(0..=2000), 5));
    let goal = |step: usize| &steps[step].question.as_ref().unwrap().goal;
    assert!(matches!(goal(0), Goal::Type { about: Some(_), also, .. } if also == &["188"]));
    assert!(matches!((goal(2), goal(3)), (Goal::ReadAs(_), Goal::Select(_))));
    assert_eq!(steps[4].sample.bytes(0), "id,name\n007,JosÃ©".as_bytes());
    assert_eq!((steps[3].scene, steps[14].scene), (Scene::Text, Scene::Playground));
}

#[test]
fn a_lesson_that_the_window_saved_in_format_2_opens_whole() {
    let steps = file::parse(include_str!("version-2.toml")).unwrap().steps;
    let shown =
        steps.iter().map(|step| (step.scene, String::from_utf8(step.sample.bytes(0)).unwrap()));
    let saved = [
        (Scene::OriginalBytes, "ZoÃ«"),
        (Scene::Page, "<h1>Łódź</h1>"),
        (Scene::Playground, "cafÃ© â‚¹240"),
    ];
    assert!(shown.eq(saved.map(|(scene, text)| (scene, text.to_owned()))));
    assert_eq!(steps[0].say.filled(|_| unreachable!()).to_string(), "A brace { and garbled text.");
}

#[test]
fn a_lesson_of_any_version_is_written_back_whole() {
    let first = Arc::new(file::parse(include_str!("version-1.toml")).unwrap());
    for lesson in bundled().iter().chain([&first]) {
        let again = lesson.reopened().unwrap();
        assert_eq!((&again.title, &again.summary), (&lesson.title, &lesson.summary));
        assert_eq!(again.steps, lesson.steps);
    }
}

#[test]
fn every_selection_is_found_again_in_a_text_that_repeats_itself() {
    let garble = vec![crate::repair::Misreading::CLASSIC];
    let (name, text, encoding) = ("a".into(), "ééé aé".into(), Charset::UTF_8);
    let sample = Specimen { name, text, header: None, garble, encoding };
    let edges = [0, 4, 8, 12, 13, 14, 18];
    for (place, start) in edges.into_iter().enumerate() {
        for span in edges[place + 1..].iter().map(|&end| Span::new(start, end)) {
            assert_eq!(sample.span_of(&sample.part_at(span, 0).unwrap(), 0), Some(span));
        }
    }
    let half = sample.part_at(Span::new(6, 8), 0).unwrap();
    assert_eq!((half.text(), half.occurrence()), ("é", 2));
    assert_eq!(sample.part_at(Span::default(), 0), None);
}

#[test]
fn a_typed_brace_is_a_fact_only_if_it_names_one() {
    let said = Sentence::typed("{ {size} {hex} {{hex}".into()).filled(|_| "E9".into());
    assert_eq!(said.to_string(), "{ {size} E9 {hex}");
}
