use super::*;
use crate::identify::request::Opened;
use crate::read::charset::{encode, named};

impl Document {
    fn of(bytes: impl AsRef<[u8]>, circumstances: &Circumstances) -> Self {
        std::sync::Arc::unwrap_or_clone(Opened::of(bytes, circumstances).document)
    }
}

#[track_caller]
fn check(bytes: &[u8], label: &str, best: &str, conflict: bool) {
    let header = format!("text/plain; charset={label}");
    let document = Document::of(bytes, &Circumstances::with_header(&header));
    assert_eq!((document.best.unwrap().name(), document.conflict), (best, conflict));
}

#[test]
fn a_declaration_stands_unless_the_bytes_contradict_it() {
    check(b"plain", "koi8-r", "KOI8-R", false);
    check(b"JOS\xc9\x92s shop", "windows-1252", "windows-1252", false);
    check(b"caf+AOk- cr+AOg-me", "utf-8", "UTF-8", false);
    check(b"caf\xe9", "iso-8859-15", "ISO-8859-15", false);
    check("café".as_bytes(), "latin1", "UTF-8", true);
    check(b"caf\xe9 cr\xe8me", "utf-8", "windows-1252", true);
    check(b"<p>plain</p>", "utf-16", "UTF-8", true);
    check(b"plain", "iso-2022-kr", "UTF-8", true);
    check(&encode("Свежий хлеб каждое утро", named("cp1251")), "koi8-r", "windows-1251", true);
    check(
        &encode("Świeże bułki już są, proszę częstować się", named("cp1250")),
        "latin1",
        "windows-1250",
        true,
    );
    check(
        &encode("Il-ħobż frisk jasal kull għodwa, ċkejken u ġdid", named("latin3")),
        "latin3",
        "ISO-8859-3",
        false,
    );
    check(&encode("小说", named("gbk")), "gbk", "GBK", false);
    check(&encode("你好", named("utf-16le")), "utf-16le", "UTF-16LE", false);
}

#[test]
fn a_near_miss_sways_the_guess_unless_the_bytes_speak_against_it() {
    let best = |page: Vec<u8>| Document::of(page, &Circumstances::default()).best.unwrap().name();
    assert_eq!(best(encode("<meta charset=latin_9>5 €", named("latin9"))), "ISO-8859-15");
    let stale = format!(
        "<html><!--<meta charset=koi8-r>-->{}",
        "Свежий хлеб привозят каждое утро. ".repeat(3)
    );
    assert_eq!(best(encode(&stale, named("cp1251"))), "windows-1251");
}

#[test]
fn one_bad_byte_does_not_overturn_a_declaration() {
    check(b"It\xe2\x80\x99s a caf\xc3 now", "utf-8", "UTF-8", false);
    let text = encode(&"焼きたてのパン。".repeat(5), named("sjis"));
    check(&[&text[..], b"\xfd"].concat(), "shift_jis", "Shift_JIS", false);
}

fn read(bytes: &[u8]) -> (Option<String>, String) {
    let document = Document::of(bytes, &Default::default());
    let reader = document.reader(None);
    let whole = reader.text(reader.source().whole()).text;
    assert_eq!(reader.passage(reader.source().whole()).text, whole);
    (reader.mix().map(|mix| mix.names()), whole)
}

#[test]
fn rows_in_two_encodings_are_each_read_in_their_own() {
    for (row, name) in [
        ("7,Crème fraîche,5 €\n", "windows-1252"),
        ("7;Гречневая крупа;да\n", "windows-1251"),
        ("7,ほうじ茶ソフト,売り切れ\n", "Shift_JIS"),
        ("7,Żółty ser pleśniowy\n", "windows-1250"),
    ] {
        for (utf8_rows, legacy_rows) in [(1, 1), (400, 2), (2, 400)] {
            let bytes =
                [row.repeat(utf8_rows).into(), encode(&row.repeat(legacy_rows), named(name))]
                    .concat();
            assert!(
                read(&bytes)
                    == (Some(format!("UTF-8 and {name}")), row.repeat(utf8_rows + legacy_rows)),
                "{name}, {utf8_rows}"
            );
        }
    }
}

#[test]
fn a_utf16_tail_is_found_at_any_distance() {
    for lines in [1, 3_001] {
        let (head, tail) = ("début\n".repeat(lines), "fin 🍵\r\n".repeat(lines));
        let bytes = [head.as_bytes(), &encode(&tail, named("utf-16le"))].concat();
        assert!(read(&bytes) == (Some("UTF-8 and UTF-16LE".into()), head + &tail));
    }
}

#[test]
fn a_tail_can_start_inside_a_line_and_a_field_can_be_pages_long() {
    let bytes = [&b"one\ntwo, unended"[..], &encode("three\r\n", named("utf-16le"))].concat();
    assert_eq!(read(&bytes).1, "one\ntwo, unendedthree\r\n");
    let (row, long) =
        ("今天天气很好，我们去公园。\n", format!("x{}", "明天可能下雨，记得带伞。".repeat(600)));
    let bytes = [row.repeat(9).into(), encode(&(row.repeat(9) + &long), named("gbk"))].concat();
    assert!(read(&bytes).1 == row.repeat(18) + &long);
}

#[test]
fn a_stray_byte_that_is_no_real_text_stays_malformed() {
    for stray in [&b"ab\xffcd"[..], b"caf\xc3", b"\x81", b"\xe2\x82"] {
        let (mix, text) = read(&["déjà vu à Genève, très tôt\n".as_bytes(), stray, b"\n"].concat());
        assert!(mix.is_none() && text.contains('\u{FFFD}'), "{text}");
    }
}

#[test]
fn a_utf16_tail_may_start_with_the_byte_of_a_line_feed() {
    for first in ["上海", "привет"] {
        let (head, tail) = ("one\nzwölf\n", format!("{first}\nand some more lines\nof the log\n"));
        let bytes = [head.as_bytes(), &encode(&tail, named("utf-16le"))].concat();
        assert_eq!(read(&bytes).1, format!("{head}{tail}"));
    }
}

#[test]
fn utf8_appended_to_utf16_is_found_at_any_distance() {
    for (before, after) in [(1, 1), (1, 2000), (2000, 1), (227, 229)] {
        let (head, tail) =
            (format!("\u{FEFF}{}", "naïve 😀\r\n".repeat(before)), "Köln, €4\n".repeat(after));
        let bytes = [&encode(&head, named("utf-16le")), tail.as_bytes()].concat();
        assert!(read(&bytes) == (Some("UTF-8 and UTF-16LE".into()), head + &tail));
    }
}

#[test]
fn a_last_line_of_utf16_with_no_nul_is_not_taken_for_utf8() {
    for last in ["你好", "हाथसाहसहाथसाहसहाथसाहस", "ਸਾਹਸਾਹ", "東京都渋谷区神南一丁目の喫茶店"]
    {
        let text = format!("\u{FEFF}first\r\n{last}");
        assert_eq!(read(&encode(&text, named("utf-16le"))), (None, text));
    }
}

#[test]
fn two_legacy_encodings_one_after_the_other_are_each_read_in_their_own() {
    let first = "1,Crème fraîche à côté\n2,Pâté très salé\n3,Bière légère brassée\n4,Gâteau fourré à la pêche\n";
    for (second, name) in [
        ("5,Гречневая крупа\n6,Свежий хлеб\n7,Чёрный чай\n8,Сладкий перец\n", "windows-1251"),
        (
            "5,Żółty ser pleśniowy\n6,Świeże mięso wołowe\n7,Mąka pszenna biała\n8,Słodkie gruszki w słoiku\n",
            "windows-1250",
        ),
    ] {
        for times in [1, 3_000] {
            let (first, second) = (first.repeat(times * 2), second.repeat(times));
            let bytes =
                [encode(&first, Charset::WINDOWS_1252), encode(&second, named(name))].concat();
            assert!(
                read(&bytes) == (Some(format!("windows-1252 and {name}")), first + &second),
                "{name} {times}"
            );
        }
    }
}
