//! Legacy fonts, and mojibake that was altered or escaped afterwards.

use super::Shell;

const KRUTI: [(&str, &str); 4] = [
    ("dk;kZy; esa vodk'k jgsxkA", "कार्यालय में अवकाश रहेगा।"),
    ("lHkh deZpkjh le; ij mifLFkr gksa", "सभी कर्मचारी समय पर उपस्थित हों"),
    ("ftyk f'k{kk vf/kdkjh dks i= Hkstsa", "जिला शिक्षा अधिकारी को पत्र भेजें"),
    ("vkosnu dh vafre frfFk Annual Report", "आवेदन की अंतिम तिथि Annual Report"),
];

fn export(name: &str, bytes: impl AsRef<[u8]>, flags: &[&str]) -> String {
    let args = [&["export", "--no-clean", "--no-bom", name], flags].concat();
    Shell::with(&[(name, bytes.as_ref())]).run(&args).ok().out
}

/// What is applied to `text` alone, and then what is offered.
fn answers(text: &str) -> Vec<String> {
    let line = serde_json::to_string(text).unwrap();
    let answer =
        Shell::with(&[]).pipe(line.as_bytes(), &["repair", "--jsonl"]).ok().json().remove(0);
    let all = [&answer["text"]].into_iter().chain(answer["suggestions"].as_array().unwrap());
    all.map(|text| text.as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_font_is_applied_in_a_file_and_only_offered_for_a_line() {
    let [typed, meant] =
        [0, 1].map(|side| KRUTI.map(|pair| <[&str; 2]>::from(pair)[side]).join("\n"));
    assert_eq!(export("a.txt", typed + "\nPlease sign below", &[]), meant + "\nPlease sign below");
    assert_eq!(answers(KRUTI[0].0)[..2], [KRUTI[0].0, KRUTI[0].1]);
    assert_eq!(export("a.txt", KRUTI[0].0, &[]), KRUTI[0].0);
}

#[test]
fn another_language_in_the_script_of_burmese_is_not_taken_for_zawgyi() {
    // Sound syllables with a tone mark of Pa'O, whose code point Zawgyi draws as a letter.
    let words = ["ကႏ", "မႏ", "သာႏသာ", "လာႏလာ", "စာႏရာ", "တာႏ", "ဖုံႏ", "ရေႏ", "ဒါႏ"].repeat(2);
    let sound: String = words.windows(7).map(|line| line.join(" ") + "\n").collect();
    assert_eq!(export("a.txt", &sound, &[]), sound);
    let typed = "ေက်ာင္းသားမ်ား စာဖတ္ေနသည္\nမနက္ျဖန္ ေစ်းသြားမည္\nျမိဳ႕ထဲတြင္ မိုးရြာေနသည္\n";
    assert!(export("a.txt", typed, &[]).starts_with("ကျောင်းသားများ စာဖတ်နေသည်\n"));
}

#[test]
fn a_font_is_named_and_is_a_step() {
    let shell = Shell::with(&[]);
    let answer =
        shell.pipe(b"\"g]kfn\"", &["repair", "--jsonl", "--font", "Preeti"]).ok().json().remove(0);
    assert_eq!(
        (&answer["text"], &answer["steps"]),
        (&"नेपाल".into(), &serde_json::json!([{"font": "preeti"}]))
    );
    assert_eq!(
        export("a.csv", "name,price\njke,1250\n", &["--font=krutidev"]),
        "name,price\r\nराम,1250\r\n"
    );
    shell.run(&["repair", "--font=arial", "x"]).says(2, "the fonts are bijoy, krutidev");
}

#[test]
fn only_the_column_in_a_font_changes() {
    let rows = |side: usize| -> String {
        let cells = KRUTI[..3].iter().map(|&pair| <[&str; 2]>::from(pair)[side]);
        cells
            .zip(["jke-7", "dh", "Delhi"])
            .map(|(cell, code)| format!("{code}\t{cell}\r\n"))
            .collect()
    };
    assert_eq!(
        export("a.tsv", format!("code\tnotice\r\n{}", rows(0)), &["--to=text"]),
        format!("code\tnotice\r\n{}", rows(1))
    );
}

#[test]
fn the_bytes_of_a_font_are_not_taken_for_another_encoding() {
    let typed = b"Th\xABng b\xB8o l\xDEch h\xE4p\nC\xB8c \xAE\xACn v\xDE n\xE9p b\xB8o c\xB8o\nTr\xAD\xEDc ng\xB5y th\xF8 s\xB8u tu\xC7n n\xB5y\n";
    assert_eq!(
        export("a.txt", typed, &[]),
        "Thông báo lịch họp\nCác đơn vị nộp báo cáo\nTrước ngày thứ sáu tuần này\n"
    );
}

#[test]
fn a_face_names_the_font_in_a_page_and_a_workbook() {
    let page = |words: [&str; 3]| {
        format!(
            "<meta charset=utf-8><style>.np {{ font-family: 'Preeti', serif }}</style><font face=\"Kruti Dev 010\"><b>{}</b> \
             <i style=\"font-family:Arial\">jke</i></font><p class=\"a np\">{}</p><p style='font-family:&quot;SutonnyMJ&quot;'>{}</p><p>jke</p>",
            words[0], words[1], words[2]
        )
    };
    let converted = page(["राम", "नेपाल", "ঢাকা"]);
    assert_eq!(export("a.html", page(["jke", "g]kfn", "XvKv"]), &[]), converted);
    assert_eq!(export("a.html", &converted, &[]), converted);

    let mut book = rust_xlsxwriter::Workbook::new();
    let in_font = rust_xlsxwriter::Format::new().set_font_name("Kruti Dev 010");
    book.add_worksheet()
        .write(1, 0, "jke")
        .unwrap()
        .write_with_format(1, 1, "jke", &in_font)
        .unwrap();
    assert!(
        export("a.xlsx", book.save_to_buffer().unwrap(), &["--to=csv"]).ends_with("jke,राम\r\n")
    );
}

#[test]
fn prose_code_base64_and_product_codes_get_no_font_finding() {
    use base64::Engine;
    let mut state = 7_u64;
    let mut random = move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as u8
    };
    let mut lines = |make: &dyn Fn(Vec<u8>) -> String| {
        (0..300).map(|_| make((0..48).map(|_| random()).collect()) + "\n").collect::<String>()
    };
    let drawn = |bytes: &[u8], from: &str| {
        bytes
            .iter()
            .map(|&byte| char::from(from.as_bytes()[usize::from(byte) % from.len()]))
            .collect::<String>()
    };
    let base64 = |bytes: &[u8]| base64::engine::general_purpose::STANDARD.encode(bytes);
    let texts = [
        include_str!("../../LICENSE").to_owned(),
        include_str!("../../src/format/quoting.rs").to_owned(),
        include_str!("../../tools/screenshots.sh").replace(|c: char| !c.is_ascii(), ""),
        lines(&|bytes| base64(&bytes)),
        lines(&|bytes| base64(&bytes[..9])),
        lines(&|bytes| {
            format!(
                "{}-{}",
                drawn(&bytes[..3], "ABCDEFGHJKLMNPRSTVXZ"),
                drawn(&bytes[3..9], "0123456789ABXKV")
            )
        }),
        lines(&|bytes| drawn(&bytes[..7], "abcdefghijklmnopqrstuvwxyz")),
        lines(&|bytes| {
            format!(
                "{} {}",
                drawn(&bytes[..8], "0123456789abcdef"),
                drawn(&bytes[8..12], "0123456789ABCDEF")
            )
        }),
    ];
    for text in texts {
        let shell = Shell::with(&[("a.txt", text.as_bytes())]);
        let findings = shell.run(&["check", "--json", "a.txt"]).json();
        assert_eq!(findings.iter().find(|finding| finding["kind"] == "mojibake"), None);
        assert_eq!(export("a.txt", &text, &[]), text);
    }
}

#[test]
fn mojibake_whose_case_or_form_has_changed_is_repaired() {
    for (altered, meant) in [
        ("schã¶ne grã¼ãÿe aus kã¶ln", "schöne grüße aus köln"),
        ("THATÂ€™S WHAT SHEÂ€™D SAY", "THAT’S WHAT SHE’D SAY"),
        ("itâ€TMs here and weâ€TMre ready", "it’s here and we’re ready"),
    ] {
        assert_eq!(export("a.txt", altered, &[]), meant);
    }
}

#[test]
fn what_cannot_be_known_for_sure_is_offered() {
    for (damaged, meant) in [
        ("We donâ€™t open 9â€\"12", "We don’t open 9–12"),
        ("La journA©e a A©tA© longue", "La journée a été longue"),
        ("Der K+Ânig h+Ârt zu", "Der König hört zu"),
        ("Una bella giornata, c'Ã¨ libertÃ", "Una bella giornata, c'è libertà"),
        ("A53>4=O E>@>H0O ?>3>40", "сегодня хорошая погода"),
        ("$B$3$s$K$A$O(B, $B@$3&(B", "こんにちは, 世界"),
        ("2024 תנשב םלוע םולש", "שלום עולם בשנת 2024"),
        ("Der K¨onig h¨ort zu", "Der König hört zu"),
        (":H\u{3}ZLOO\u{3}PHHW\u{3}DJDLQ\u{3}WRPRUURZ", "We will meet again tomorrow"),
    ] {
        let answers = answers(damaged);
        assert!(answers[0] != meant && answers.iter().any(|answer| answer == meant), "{answers:?}");
    }
}

#[test]
fn each_syntax_of_escapes_is_undone_and_its_look_alikes_stay() {
    for (escaped, meant) in [
        ("Re: =?ISO-8859-1?Q?R=E9union_du?= =?ISO-8859-1?Q?_conseil?=", "Re: Réunion du conseil"),
        ("=?utf-8?B?0A==?= =?utf-8?B?tNCw?=", "да"),
        ("Gr=C3=BC=C3=9Fe", "Grüße"),
        ("caf<C3><A9>", "café"),
        ("<U+0141>od<U+017A>", "Łodź"),
        (r"na\udcc3\udcafve", "naïve"),
        ("du00e9ju00e0 vu", "déjà vu"),
        ("Entw&APw-rfe", "Entwürfe"),
    ] {
        assert_eq!(export("a.txt", escaped, &["--unescape"]), meant);
        assert_eq!(export("a.txt", escaped, &[]), escaped);
    }
    let plain = "color=FF00AA id=E9 <DD> menu2013 gpu0400 Q&Answers1-x R&Dept-x \\\\udcc3";
    assert_eq!(export("a.txt", plain, &["--unescape"]), plain);
}

#[test]
fn utf16_that_was_taken_for_bytes_is_mended_and_that_is_said() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let text = "Šárka má čaj\nਪੰਜਾਬ\nend\n";
    let transferred: Vec<u8> = wide(&format!("\u{FEFF}{text}"))
        .into_iter()
        .flat_map(|byte| if byte == b'\n' { vec![b'\r', byte] } else { vec![byte] })
        .collect();
    let ran = Shell::with(&[("a.txt", &transferred)])
        .run(&["export", "a.txt"])
        .says(0, "a byte added before each line feed");
    assert_eq!(ran.out, text);
    assert_eq!(
        export("a.txt", wide("\u{FEFF}O\0K\0\r\n\0\r\n\x004\u{4}0\u{4}\r\n\0\r\n\0\r\n"), &[]),
        "OK\r\nда\r\n"
    );
    // Each of these lines ends in the bytes 0D 0A by nature.
    assert_eq!(export("a.txt", wide("\u{FEFF}മലയാളം\nകേരളം\n"), &[]), "മലയാളം\nകേരളം\n");
}
