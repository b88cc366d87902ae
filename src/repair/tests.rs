use super::*;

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

#[test]
fn up_to_three_layers_come_off() {
    for text in TEXTS {
        for read_as in [Charset::WINDOWS_1252, Charset::LATIN_1] {
            let mut garbled = text.to_owned();
            for layers in 1..=3 {
                garbled = misread(&garbled, read_as);
                let repaired = repair(&garbled, Reach::Sure);
                assert_eq!((&*repaired.text, repaired.layers.len()), (text, layers));
                assert_eq!(
                    repaired.garbled as usize,
                    text.chars().filter(|c| !c.is_ascii()).count()
                );
            }
        }
    }
}

#[test]
fn clean_text_that_spells_utf8_by_chance_stays() {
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
    ];
    for text in TEXTS.into_iter().chain(chance) {
        let repaired = repair(text, Reach::MarkingLoss);
        assert_eq!((&*repaired.text, repaired.lost), (text, 0));
    }
}

#[test]
fn garbled_and_clean_text_can_share_a_line() {
    assert_eq!(repair("déjà vu, cafÃ©, “IRMÃ”", Reach::Sure).text, "déjà vu, café, “IRMÃ”");
}

#[test]
fn a_doubtful_case_is_only_offered() {
    assert_eq!(repair("AVÃ”", Reach::Sure).text, "AVÃ”");
    assert_eq!(repair("AVÃ”", Reach::Plausible).text, "AVÔ");
}

#[test]
fn a_lost_byte_is_reported_and_nothing_is_invented() {
    for marker in ["?", "\u{FFFD}"] {
        let garbled = misread("सच्चा", Charset::WINDOWS_1252).replace('\u{8d}', marker);
        let kept = repair(&garbled, Reach::Sure);
        assert_eq!((kept.lost, kept.remains), (1, 1));
        assert_eq!(kept.text, format!("सचà¥{marker}चा"));
        assert_eq!(repair(&garbled, Reach::MarkingLoss).text, "सच\u{FFFD}चा");
    }
    assert_eq!(repair("cafï¿½", Reach::Sure).lost, 1);
    assert_eq!(repair("PÃ©rez GARCÃ?", Reach::MarkingLoss).text, "Pérez GARC\u{FFFD}");
}

#[test]
fn counting_alone_says_where_the_mojibake_is() {
    let counted = repair("voilÃ\u{a0} 1\u{a0}g", Reach::Nothing);
    assert_eq!((&*counted.text, counted.garbled), ("voilÃ\u{a0} 1\u{a0}g", 1));
    assert_eq!(counted.left, std::slice::from_ref(&(4..8)));
}

#[test]
fn no_mix_of_sequences_and_gaps_upsets_the_ranges() {
    let run = crate::seeded(3000).run(&"[ÃÂâàƒ‚€©¤?\u{FFFD}ï¿½aA ]{0,16}", |text| {
        for reach in [Reach::Nothing, Reach::Sure, Reach::MarkingLoss, Reach::Plausible] {
            let repaired = repair(&text, reach);
            assert!(repaired.left.iter().all(|range| repaired.text.get(range.clone()).is_some()));
            assert!(repaired.left.is_sorted_by(|earlier, later| earlier.end <= later.start));
        }
        Ok(())
    });
    run.unwrap();
}
