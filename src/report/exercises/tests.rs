use proptest::prelude::*;

use super::*;

const WORDS: &str = "café\nà côté\nŁódź\nПривет\nΑθήνα\nשלום\nمرحبا\nمی\u{200C}روم\nनमस्ते\nสวัสดี\n\
    ありがとう\n北京\n서울\nViệt Nam\nİstanbul\nሰላም\n🍵\n5 €";

#[track_caller]
fn assert_one_right_answer(exercise: &Exercise) {
    let undone = |chain: &Vec<Misreading>| {
        chain.iter().rev().try_fold(exercise.garbled.clone(), |text, layer| {
            layer.undo(&text).filter(|earlier| layer.garble(earlier).as_ref() == Some(&text))
        })
    };
    let mut expected = vec![None; 4];
    expected[exercise.right] = Some(exercise.word.clone());
    assert_eq!(exercise.choices.iter().map(undone).collect::<Vec<_>>(), expected, "{exercise:?}");
    assert_ne!(exercise.garbled, exercise.word);
}

#[test]
fn every_script_has_an_exercise_at_every_level() {
    for (level, seed) in Difficulty::ALL.into_iter().zip(1..) {
        let made = Exercises::new(WORDS, Some(level), seed).unwrap();
        assert_eq!((made.all.len(), &made.left_out[..]), (18, &[][..]));
        made.all.iter().for_each(assert_one_right_answer);
        let layers = if level == Difficulty::Twice { 2 } else { 1 };
        assert!(made.all.iter().flat_map(|each| &each.choices).all(|chain| chain.len() == layers));
        assert!((0..4).all(|place| made.all.iter().any(|exercise| exercise.right == place)));
    }
}

#[test]
fn any_word_has_one_right_answer_or_none_is_set() {
    let words = "[a-z ]{0,3}[¡-ſΑ-ωА-яא-תก-ฮぁ-ん一-俿가-갛😀-😏]{1,3}";
    let check = |(word, seed): (String, u32)| {
        Exercises::new(&word, None, seed).unwrap().all.iter().for_each(assert_one_right_answer);
        Ok(())
    };
    crate::seeded(40).run(&(words, any::<u32>()), check).unwrap();
}

#[test]
fn a_seed_keeps_its_sheet() {
    let garbled = |seed| {
        let made = Exercises::new("café\r\nмир\r\n\r\n 東京 \r\ncafé", None, seed).unwrap();
        made.all.into_iter().map(|exercise| exercise.garbled).collect::<Vec<_>>()
    };
    assert_eq!(garbled(7), ["╨╝╨╕╤А", "ªF¨Ê", "cafÃƒÂ©"]);
    assert_ne!(garbled(7), garbled(8));
}

#[test]
fn words_that_cannot_be_used_are_named_with_the_reason() {
    let made =
        Exercises::new(&format!("tea\nthé\nM\u{FFFD}ller\né\u{202E}\n{}", "é".repeat(41)), None, 1);
    let Exercises { all, left_out, .. } = made.unwrap();
    assert!(all.iter().map(|exercise| exercise.level).eq(Difficulty::ALL));
    let reasons = ["“tea” is plain ASCII", "lost a letter", "U+202E", "more than 40"];
    assert!(
        left_out.len() == 4 && left_out.iter().zip(reasons).all(|(told, why)| told.contains(why))
    );
    assert!(Exercises::new("tea", None, 1).unwrap_err().contains("cannot be garbled"));
    let many: String = (0..61).map(|number| format!("é{number}\n")).collect();
    assert!(Exercises::new(&many, None, 1).unwrap_err().contains("at most 60 lines"));
}

#[test]
fn only_the_key_has_the_words_and_they_stay_text() {
    let made = Exercises::new("<b>Zoë & co", None, 3).unwrap();
    let (sheet, key) = (made.sheet(), made.key());
    assert!(key.contains("&lt;b&gt;Zoë &amp; co") && !sheet.contains("Zoë"));
    assert!(sheet.contains("&lt;b&gt;Zo") && !sheet.contains("<b>Zo"));
    assert!(is_key(&key) && !is_key(&sheet));
}
