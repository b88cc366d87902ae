//! Files that are easy to read wrongly, and faults that are easy to call fine.

use super::Shell;

fn encoded(text: &str, encoding: &str) -> Vec<u8> {
    let shell = Shell::with(&[("in.txt", text.as_bytes())]);
    let flags = ["--no-clean", "--no-repair", "--output-encoding", encoding, "-o", "out.txt"];
    shell.run(&[&["export", "--encoding=utf-8", "--to=text", "in.txt"], &flags[..]].concat()).ok();
    shell.read("out.txt")
}

fn export(name: &str, bytes: impl AsRef<[u8]>, flags: &[&str]) -> String {
    let args = [&["export", "--no-clean", "--to=text", name], flags].concat();
    Shell::with(&[(name, bytes.as_ref())]).run(&args).ok().out
}

/// The kind and the note of each finding, but for what a spreadsheet would do.
fn findings(name: &str, text: &str) -> Vec<String> {
    let found = Shell::with(&[(name, text.as_bytes())]).run(&["check", "--json", name]).json();
    let told =
        found.iter().map(|each| format!("{}: {}", each["kind"], each["note"]).replace('"', ""));
    told.filter(|told| !told.starts_with("spreadsheet")).collect()
}

#[test]
fn names_in_half_width_kana_are_read_as_shift_jis() {
    for rows in ["7,ﾓﾘﾓﾄ ｶｵﾘ,3000\r\n", "社員,額\r\nﾌｼﾞﾀ ｼｮｳｺﾞ,210\r\nｵｶﾞﾜ ﾒｸﾞﾐ,195\r\n"]
    {
        assert_eq!(export("pay.csv", encoded(rows, "cp932"), &[]), rows);
    }
}

#[test]
fn western_text_that_went_through_a_dos_program_comes_back() {
    let meant = "nom\nHélène Béjart\nFrançois Lefèvre\nJérôme Gaëtan\nNoémie Crémieux\n";
    let shown = "nom\nHÚlÞne BÚjart\nFranþois LefÞvre\nJÚr¶me GaÙtan\nNoÚmie CrÚmieux\n";
    assert_eq!(export("a.csv", shown, &[]), meant);
    assert_eq!(export("a.csv", encoded(shown, "windows-1252"), &[]), meant);
}

const PARTS: [(&str, &str); 4] = [
    ("windows-1252", "1,Muñiz\n2,Ordóñez\n3,Castañeda\n4,Piñero\n5,Sáenz\n6,La Coruña\n"),
    ("windows-1250", "1,Łukasz\n2,Wiśniewska\n3,Dąbrowski\n4,Jędrzej\n5,Żółkiewski\n6,Michał\n"),
    ("windows-1252", "1,Jørgensen\n2,Møller\n3,Kjærgaard\n4,Østerby\n5,Bækgård\n6,Højbjerg\n"),
    ("windows-1251", "1,Соколова\n2,Кузнецов\n3,Морозова\n4,Лебедев\n5,Новикова\n6,Волков\n"),
];

#[test]
fn each_of_several_joined_files_is_read_in_its_own_encoding() {
    for (header, repeats, has_utf8) in
        [("id,name\n", 1, false), ("", 3, false), ("", 4_000, false), ("id,name\n", 1, true)]
    {
        let mut parts =
            PARTS.map(|(encoding, rows)| (encoding, header.to_owned() + &rows.repeat(repeats)));
        parts[3].0 = if has_utf8 { "utf-8" } else { parts[3].0 };
        let bytes: Vec<u8> =
            parts.iter().flat_map(|(encoding, rows)| encoded(rows, encoding)).collect();
        let got = export("all.txt", bytes, &["--no-repair"]);
        let meant = parts.map(|part| part.1).concat();
        assert_eq!(
            got.lines().zip(meant.lines()).find(|(got, meant)| got != meant),
            None,
            "{header} {repeats}"
        );
    }
}

#[test]
fn pages_of_one_encoding_stay_one() {
    let text = [PARTS[0].1, PARTS[2].1, "1,Così\n2,Niccolò\n3,Perché è\n"]
        .map(|rows| format!("id,name\n{rows}"))
        .concat();
    let shell = Shell::with(&[("a.csv", &encoded(&text, "windows-1252"))]);
    assert_eq!(shell.run(&["export", "--to=text", "a.csv"]).ok().out, text);
    assert!(!shell.run(&["check", "a.csv"]).out.contains("more than one"));
}

#[test]
fn a_label_gives_way_to_a_close_sibling_only_where_the_text_shows_it() {
    for (text, own, sibling) in [
        ("Άρτος και Άλας για την Άνοιξη\n", "windows-1253", "iso-8859-7"),
        ("Książka leży na stole, są też świece\n", "iso-8859-2", "windows-1250"),
        ("Їжак і білка їдять горіхи\n", "koi8-u", "koi8-r"),
    ] {
        for label in [own, sibling] {
            let header = format!("--content-type=text/plain; charset={label}");
            assert_eq!(export("a.txt", encoded(text, own), &[&header]), text, "{label}");
        }
    }
}

#[test]
fn mac_roman_is_not_taken_for_a_rare_encoding_or_for_a_swap() {
    for text in
        ["L’eau n’est qu’un début, l’hiver s’achève.\n", "It’s “new” – and we’re café people.\n"]
    {
        assert_eq!(export("a.txt", encoded(text, "macintosh"), &[]), text);
    }
}

#[test]
fn characters_that_stand_alone_are_never_swapped() {
    let table = |from: char, to: char| -> String {
        (from..=to).map(|c| format!("('{c}', {}),\n", c as u32)).collect()
    };
    let controls: String = (0x80..0xA0).map(|code| format!("[\"\\u00{code:x}\"]\n")).collect();
    for (name, text) in [
        ("a.txt", table('А', 'я')),
        ("a.py", table('¡', 'ÿ')),
        ("a.txt", table('짖', '쨌') + &table('ﬀ', 'ﬆ')),
        ("a.jsonl", controls),
        ("a.py", r#"overrides = "\u202d\u202e""#.into()),
        ("a.conf", "key2 = a;b;c;à;á;â;ã;ä;å;æ;ç\nkey3 = d;e;f;è;é;ê;ë;ð\n".into()),
    ] {
        assert_eq!(export(name, &text, &[]), text);
    }
}

#[test]
fn markup_and_codes_among_clean_text_are_no_font_and_no_mojibake() {
    let macros = [
        ".SH",
        ".TP",
        ".if  \\n(zY=1 .ig zY",
        "\\fBkettle\\fP [\\fB\\-t\\fP] \\fItemp\\fP",
        ".ds ]X \\&\\\\*(]B",
    ];
    let page: String =
        (0..40).map(|n| format!("{} {n}\n第{n}章 お湯を沸かす\n", macros[n % 5])).collect();
    let words: String = (0..60).map(|n| format!("añejo{n}/S\n")).collect();
    let quoted = "# ‘Ђ’\n# ‘Љ’\n# ‘Ћ’\n# ‘џ’\n".to_owned();
    for text in [page, quoted, words + "medir/REDÁñò\nsoplar/REDÁñò\npeinar/REDÁñò\n194Â Latin\n"]
    {
        assert_eq!(export("a.txt", &text, &[]), text);
    }
}

#[test]
fn a_lone_letter_follows_the_words_of_its_column() {
    let text = "ñâåæèé õëåá\nòåïëîå ìîëîêî\nçåëåíûé ÷àé\nñëàäêèé ïèðîã\nß\n";
    assert!(export("a.txt", text, &[]).ends_with("сладкий пирог\nЯ\n"));
}

#[test]
fn no_ideograph_is_put_into_a_latin_word() {
    for clean in ["päššinä", "kä²³ta mé¹²na", "häŠŠa"] {
        assert_eq!(export("a.txt", clean, &[]), clean);
        assert_eq!(
            export("a.txt", format!("crÃ¨me brÃ»lÃ©e {clean}"), &[]),
            format!("crème brûlée {clean}")
        );
    }
}

#[test]
fn a_table_that_mends_mojibake_keeps_its_keys() {
    let table = "{\"Ã¶\": \"ö\", \"Ã¼\": \"ü\", \"KÃ¤se\": 1}";
    assert_eq!(export("a.json", table, &[]), table.replace("Ã¤", "ä"));
}

#[test]
fn data_with_no_signature_is_not_text() {
    let hash: Vec<u8> = (1..=48_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 11) as u8).collect();
    let icon = [&[0, 0, 1, 0, 1, 0, 16, 16, 0, 0, 1, 0, 32, 0][..], &[0xC8; 900]].concat();
    for bytes in [
        &hash[..],
        b"\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07",
        &[0xF0, 0xE8, 0xD7, 0xFF].repeat(400),
        &icon,
        &[&[0xFF; 200][..], b" ,"].concat(),
    ] {
        Shell::with(&[("a.bin", bytes)]).run(&["export", "a.bin"]).says(1, "not text");
    }
}

#[test]
fn each_fault_that_looks_fine_is_named_with_its_cause() {
    for (name, text, told) in [
        ("a.csv", "id,name\n1,Andr?\n2,Mia\n3,Zo?\n", "lost: a question mark"),
        ("a.csv", "id,name\n1,D?Arcy\n2,Mia\n", "lost: a question mark"),
        ("a.txt", "We werenât told, and sheâs gone.\n", "lost: “ât told, and sheâ”"),
        ("a.txt", "WrocÅaw i ToruÅ\n", "lost:"),
        ("a.txt", "น\u{f70b}ำชา\n", "normalisation: a Thai mark"),
        ("a.txt", "\u{feb7}\u{fe8e}\u{fef1}\n", "shapes of their letters"),
        ("a.txt", "\u{93f}कताब\n", "normalisation: a vowel sign"),
        ("a.txt", "يك فنجان چاي گرم\n", "Persian has its own"),
        ("a.txt", "i\u{307}nce belli\n", "lookalike: an i has a combining dot"),
        ("a.log", "user JM-CM-<rgen logged in\n", "escapes: “M-CM-<” is “ü”"),
        ("a.txt", "Subject: =?utf-7?Q?Gr+APwA3w-e?=\n", "is “Grüße”"),
        ("a.txt", "Subject: Gr+APwA3w-e from rss+xml\n", "is “üß”, written with UTF-7"),
        ("a.csv", "id,shop\n1,Lily&#39;s\n", "escapes: “&#39;” is “'”"),
        ("a.xml", "<a>tea &#55356;&#57205;</a>", "XML parsers refuse it"),
        ("a.txt", "one\r\r\ntwo\r\r\n", "line-ends: this line ends in CR CR LF"),
    ] {
        let found = findings(name, text);
        assert!(found.iter().any(|finding| finding.contains(told)), "{text}: {found:?}");
    }
}

#[test]
fn sound_text_like_those_faults_has_no_finding() {
    for (name, text) in [
        ("a.csv", "id,Paid?\n1,Why?\n2,Really?\n3,Done?\n4,Yes\n"),
        ("a.csv", "id,ask\n1,Caf?\n2,Is it open?\n3,Who runs it?\n"),
        ("a.txt", "Le gâteau est fait de pâte, atât de bun\n"),
        ("a.txt", "Bind M-q and C-M-a; AM-FM radio; A+B-C\n"),
        ("a.md", "Tea &amp; cake &mdash; daily\n"),
        ("a.csv", "id,html\n1,<b>Tea &amp; cake</b>\n"),
    ] {
        assert_eq!(findings(name, text), [""; 0], "{text}");
    }
}

#[test]
fn those_faults_have_fixes() {
    let unescaped = |name, bytes: &[u8]| export(name, bytes, &["--unescape"]);
    assert_eq!(unescaped("a.log", b"cafM-i, 5 M-bM-^BM-,"), "café, 5 €");
    assert_eq!(
        unescaped("a.log", b"Gr\xc3\xb6\xc3M-^_e: 5 \xe2M-^B\xac f\xc3\xbcr"),
        "Größe: 5 € für"
    );
    assert_eq!(
        unescaped("a.csv", b"id,shop\n1,B&amp;amp;B &quot;Lily&#39;s&quot;\n"),
        "id,shop\n1,\"B&B \"\"Lily's\"\"\"\n"
    );
    let page = "<a b='&#233;&#xD83C;&#xDF75;'>&#55356;&#57205;</a>";
    assert_eq!(export("a.xml", page, &[]), "<a b='&#233;&#x1F375;'>&#127861;</a>");
    assert_eq!(export("a.xml", page, &["--no-repair"]), page);
    let answer =
        Shell::with(&[]).pipe("\"WrocÅaw\"".as_bytes(), &["repair", "--jsonl"]).json().remove(0);
    assert_eq!(
        (answer["lossy"].as_bool(), answer["suggestions"][0].as_str()),
        (Some(true), Some("Wrocław"))
    );
}

#[test]
fn sound_text_that_only_resembles_a_fault_is_passed() {
    for text in ["25 mM-phosphate buffer\n", "Lag ÖM-2019\n", "RIFF 24\nthen words\n"] {
        assert_eq!(findings("a.txt", text), [""; 0], "{text}");
    }
}

#[test]
fn a_word_from_a_pdf_leaves_the_typed_words_beside_it() {
    for (text, expected) in
        [("िदन शनिवार", "दिन शनिवार"), ("مرحبا بكم \u{FE90}\u{FE98}\u{FEDB}", "مرحبا بكم كتب")]
    {
        let shell = Shell::with(&[("a.txt", text.as_bytes())]);
        assert_eq!(shell.run(&["export", "--clean=pdf", "a.txt"]).ok().out, expected);
    }
}

#[test]
fn a_list_of_signs_is_not_taken_for_utf16() {
    let code =
        "MARKS = \"\\u2061\\u2062\\u2063\\u2064\"\nDOTS = \"\\u2024\\u2025\\u202f\\u2027\"\n";
    assert_eq!(export("marks.py", code, &[]), code);
}
