use proptest::prelude::*;

use super::*;
use crate::read::charset::{Charset, named};
use crate::seeded;
use crate::text::misreading::misread;

const TEXTS: [&str; 9] = [
    "Crème brûlée à 5 €",
    "“It’s fine” – Zoë",
    "हिन्दी में ₹240",
    "Привет, мир",
    "שלום",
    "抹茶ラテ 🍵",
    "CAFÉ in KÖLN",
    "Şirket İstanbul",
    "20 °C → 68 °F",
];

fn repaired(text: &str) -> String {
    diagnose(text, Options::ALONE).sure.map_or(text.into(), |sure| sure.result(text))
}

fn offered(text: &str) -> Vec<String> {
    diagnose(text, Options::ALONE).offers.iter().map(|offer| offer.result(text)).collect()
}

fn misreading(written_as: &str, read_as: &str) -> Misreading {
    Misreading { written_as: named(written_as), read_as: named(read_as) }
}

#[test]
fn up_to_three_layers_come_off() {
    for text in TEXTS {
        for read_as in ["cp1252", "latin1", "cp1251", "mac-roman", "cp437"] {
            let mut garbled = text.to_owned();
            for layers in 1..=3 {
                garbled = misread(&garbled, named(read_as));
                let sure = diagnose(&garbled, Options::ALONE).sure.unwrap();
                assert_eq!(
                    (&*sure.result(&garbled), sure.chain.0.len()),
                    (text, layers),
                    "{read_as}"
                );
                assert_eq!(
                    sure.recovered() as usize,
                    text.chars().filter(|c| !c.is_ascii()).count()
                );
            }
        }
    }
}

#[test]
fn mixups_without_utf8_are_undone_and_named() {
    for (text, written_as, read_as) in [
        ("Свежий хлеб каждое утро", "cp1251", "cp1252"),
        ("Свежий хлеб каждое утро", "cp1251", "koi8-r"),
        ("Φρέσκο ψωμί κάθε πρωί", "cp1253", "cp1252"),
        ("Świeże bułki są już gotowe", "cp1250", "cp1252"),
        ("焼きたてのパンがあります", "sjis", "cp437"),
        ("ありがとうございます", "sjis", "gbk"),
        ("新鲜面包", "utf-8", "gbk"),
        ("Frühstück für Gäste", "cp1252", "cp850"),
        ("Fresh bread", "utf-16le", "cp1252"),
        ("fresh bread daily.", "utf-8", "utf-16le"),
    ] {
        let layer = misreading(written_as, read_as);
        let garbled = layer.garble(text).unwrap();
        let sure = diagnose(&garbled, Options::ALONE).sure.expect(&garbled);
        assert_eq!(
            (&*sure.result(&garbled), sure.chain.undo(&garbled).as_deref()),
            (text, Some(text))
        );
    }
}

#[test]
fn clean_text_that_spells_something_by_chance_stays() {
    let chance = [
        "«\u{a0}Il est arrivé\u{a0}»",
        "„Zu Fuß“",
        "AMANHÃ\u{a0}CEDO",
        "“MINHA IRMÃ”",
        "NESCAFÉ® GOLD",
        "Úžasný VÝŠKOVÝ",
        "2×£5, 3×½",
        "la lettre «Â»",
        "Qué?? É? MAÇÃ?",
        "Tomáš\u{a0}Novak",
        "the café”—she said",
        "«ya está»—dijo",
        "Nescafé®’s",
        "jusqu'à\u{a0}€50",
        "5 eV/Å·s, Ø±0.1",
        "Season (1998–2004)",
        "ITALIË†",
        "é\u{a0}²",
        "à ½",
        "47 kΩ",
        "step(Δt, Δx, Δy)",
        "TNFβ and IFNγ at 3 μs",
        "PE膜, PVC膜",
        "Nike帽",
        "from = \"àáâäèéêëìíîïòóôöùúûüñç\"",
        "äöüÄÖÜß",
        "[a-záéíóúñ]",
        "3×£12 and 2×€9",
        "Ø½ inch",
        "30 Å², 900 Å³",
        "Т°С = 20",
        "Р–7 С–300",
        "├┐ ┬┤ ├╢",
        "p\u{430}yp\u{430}l",
        "terminé\u{a0}?",
        "y≈√π∆t",
        "╚══╩═╝ └─┴─┘",
        "0\t1\t0\t1\t",
    ];
    for text in TEXTS.into_iter().chain(chance) {
        assert_eq!(repaired(text), text);
    }
}

#[test]
fn garbled_and_clean_text_can_share_a_line() {
    assert_eq!(repaired("déjà vu, cafÃ©, “IRMÃ”"), "déjà vu, café, “IRMÃ”");
    assert_eq!(repaired("Málaga: ñâåæèé õëåá êàæäîå óòðî"), "Málaga: свежий хлеб каждое утро");
    assert_eq!(repaired("Ð§Ð°Ð¹ und Gr√º√üe"), "Чай und Grüße");
}

#[test]
fn a_doubtful_case_is_only_offered() {
    assert_eq!(repaired("AVÃ”"), "AVÃ”");
    assert!(offered("AVÃ”").contains(&"AVÔ".into()));
}

#[test]
fn a_lost_byte_is_marked_and_nothing_is_invented() {
    for marker in ["?", "\u{FFFD}"] {
        let garbled = misread("सच्चा", Charset::WINDOWS_1252).replace('\u{8d}', marker);
        assert_eq!(repaired(&garbled), "सच\u{FFFD}चा");
    }
    assert_eq!(repaired("donâ€t say itâ€s fine"), "don\u{FFFD}t say it\u{FFFD}s fine");
    assert_eq!(repaired("cafï¿½"), "caf\u{FFFD}");
    assert_eq!(repaired("价格 锟斤拷锟斤拷"), "价格 \u{FFFD}\u{FFFD}\u{FFFD}\u{FFFD}");
    assert_eq!(repaired("PÃ©rez GARCÃ?"), "Pérez GARC\u{FFFD}");
    assert_eq!(repaired("ç»¿èŒ¶å¾ˆå¥"), "绿茶很\u{FFFD}");
    assert_eq!(question_gaps("K?se? ???? ?? what?? a.php?x=1"), [1..2, 6..10, 11..13]);
}

#[test]
fn a_flattened_space_is_restored_and_says_so() {
    let sure = diagnose("la cittÃ  Ã¨ bella", Options::ALONE).sure.unwrap();
    assert_eq!(
        sure.edits.iter().map(|edit| (&*edit.text, edit.fidelity)).collect::<Vec<_>>(),
        [("à", Fidelity::Restored), ("è", Fidelity::Exact)]
    );
    assert_eq!(repaired("dÃ©jÃ vu Ã Paris"), "déjà vu à Paris");
}

#[test]
fn surrogates_split_accents_and_stray_controls_are_mended() {
    assert_eq!(repaired("tea í\u{a0}¼í½µ"), "tea 🍵");
    assert_eq!(repaired("cre\u{300}me: thA\u{303}© fumA\u{303}©"), "cre\u{300}me: thé fumé");
    assert_eq!(repaired("it\u{92}s \u{93}fine\u{94}"), "it’s “fine”");
}

#[test]
fn escapes_are_offered_and_never_applied() {
    for (escaped, plain) in [
        ("/th%C3%83%C2%A9%20vert", "/thé%20vert"),
        ("th&Atilde;&copy; &lt;b&gt;", "thé &lt;b&gt;"),
        (r"th\u00e9 \u0041", r"thé \u0041"),
        (r"th\303\251.txt", "thé.txt"),
        (r"b'th\xc3\xa9'", "thé"),
        ("q=%F1%E2%E5%E6%E8%E9+%F5%EB%E5%E1", "q=свежий+хлеб"),
    ] {
        assert_eq!((repaired(escaped).as_str(), offered(escaped)[0].as_str()), (escaped, plain));
    }
    assert_eq!(offered("100%effort, 5%AB LIKE '%de%ad%'"), [""; 0]);
}

#[test]
fn an_expected_word_leads_to_its_chain() {
    let garbled =
        misread(&misreading("cp1257", "cp437").garble("Rīga, Liepāja").unwrap(), named("cp1251"));
    let (expected, mut diagnosis) =
        (ExpectedWord::find("liepāja", &garbled).unwrap(), Diagnosis::default());
    expected.overrule(&garbled, &mut diagnosis);
    assert_eq!(diagnosis.sure.unwrap().result(&garbled), "Rīga, Liepāja");
    assert_eq!(ExpectedWord::find("Köln", "Bonn"), None);
}

fn any_chain() -> impl Strategy<Value = Vec<Misreading>> {
    let written = prop::sample::select(
        &["utf-8", "utf-8", "utf-8", "cp1251", "cp1252", "sjis", "gbk", "utf-16le"][..],
    );
    let read = prop::sample::select(
        &["cp1252", "latin1", "cp1250", "cp1251", "koi8-r", "cp437", "mac-roman", "utf-16be"][..],
    );
    prop::collection::vec(
        (written, read).prop_map(|(written, read)| misreading(written, read)),
        1..=3,
    )
}

#[test]
fn garbling_then_undoing_a_chain_is_the_identity() {
    let texts = prop_oneof!["\\PC{0,12}", "[a-zа-я ]{1,12}", "[a-zà-ö ]{1,12}", "[ぁ-ん]{1,6}"];
    let undone = std::cell::Cell::new(0);
    let run = seeded(1000).run(&(texts, any_chain()), |(text, events)| {
        if let Some(garbled) =
            events.iter().try_fold(text.clone(), |text, event| event.garble(&text))
        {
            let chain = Chain(events.into_iter().rev().map(Layer::Misread).collect());
            prop_assert_eq!(chain.undo(&garbled), Some(text));
            undone.set(undone.get() + 1);
        }
        Ok(())
    });
    run.unwrap();
    assert!(undone.get() > 300);
}

#[test]
fn repair_is_idempotent_and_its_edits_replay() {
    let parts = (prop::sample::select(&TEXTS[..]), any_chain()).prop_map(|(text, events)| {
        events.iter().fold(text.to_owned(), |text, event| event.garble(&text).unwrap_or(text))
    });
    let texts = prop_oneof![
        prop::collection::vec(parts, 1..3).prop_map(|parts| parts.join(" ")),
        "[ÃÂâàƒ‚€©¤?\u{FFFD}ï¿½aA %C3锟縺]{0,16}"
    ];
    let run = seeded(400).run(&texts, |text| {
        let once = repaired(&text);
        prop_assert_eq!(&repaired(&once), &once);
        for repair in diagnose(&text, Options::ALONE).repairs() {
            prop_assert!(
                repair.edits.is_sorted_by(|earlier, later| earlier.range.end <= later.range.start)
            );
            for edit in repair
                .edits
                .iter()
                .filter(|edit| edit.fidelity == Fidelity::Exact && edit.chain.0.len() == 1)
            {
                prop_assert_eq!(
                    edit.chain.undo(&text[edit.range.clone()]),
                    Some(edit.text.clone())
                );
            }
        }
        Ok(())
    });
    run.unwrap();
}

#[test]
fn unusual_clean_text_stays() {
    for text in [
        "ㅎㅎㅎㅎㅎㅎㅎ",
        "婷婷",
        "ﾊｺﾀﾞﾃ",
        "width≥height",
        "( ˘▽˘)っ♨",
        "Hózhǫ́ náhásdlį́į́ʼ",
        "ꕙꔤ ꕮꕞ",
        "Põlva Võhma",
        "Punt na hÉireann",
        "É A FÃ… dele",
        "╟──────╫────╢",
    ] {
        let outcome = Outcome::of(text);
        assert_eq!((outcome.text.as_str(), outcome.lossy), (text, false));
    }
}

#[test]
fn one_swapped_letter_is_too_little_to_be_sure() {
    assert_eq!(repaired("Bia³ystok"), "Bia³ystok");
    assert_eq!(offered("Bia³ystok")[0], "Białystok");
}

#[test]
fn no_layer_is_supposed_that_the_text_does_not_need() {
    let garbled = "wellâ€¦that was quick";
    let sure = diagnose(garbled, Options::ALONE).sure.unwrap();
    assert_eq!((&*sure.result(garbled), sure.chain.0.len()), ("well…that was quick", 1));
}

#[test]
fn mojibake_that_has_lost_bytes_is_called_lossy_and_gets_no_new_letters() {
    let is_control = |c: char| ('\u{80}'..'\u{A0}').contains(&c);
    for text in ["회의록 최종본", "Wrocław i Łęczna", "Сколько стоит хлеб"]
    {
        let garbled = misread(text, Charset::LATIN_1);
        for mark in ["", "_"] {
            let damaged = garbled.replace(is_control, mark);
            let outcome = Outcome::of(&damaged);
            let is_known = |c| damaged.contains(c) || text.contains(c) || c == '\u{FFFD}';
            assert!(outcome.lossy && outcome.text.chars().all(is_known), "{}", outcome.text);
        }
    }
}

#[test]
fn a_word_said_again_and_again_is_repaired_as_it_is_once() {
    for times in [2, 70, 120] {
        assert_eq!(repaired(&("grÃ¼n;".repeat(times) + "é")), "grün;".repeat(times) + "é");
    }
}
