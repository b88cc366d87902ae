//! Each format is repaired value by value, and keeps all else.

use super::*;
use crate::format::{FlawKind, SyntaxFault};
use crate::issues::Caveat;
use crate::text::misreading::misread;

fn repaired(name: &str, text: impl AsRef<[u8]>) -> (String, Tally) {
    output(&plan_for(name, text, Choices::default())).unwrap()
}

fn json(value: &str) -> String {
    serde_json::to_string(value).unwrap()
}

fn ascii_json(value: &str) -> String {
    let escape = |c: char| match c.is_ascii() {
        true => c.to_string(),
        false => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    json(value).chars().map(escape).collect()
}

fn markup(value: &str) -> String {
    value.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

fn references(value: &str) -> String {
    let escape =
        |c: char| if c.is_ascii() { c.to_string() } else { format!("&#{};", u32::from(c)) };
    markup(value).chars().map(escape).collect()
}

fn mysql(value: &str) -> String {
    format!(
        "'{}'",
        value.replace('\\', "\\\\").replace('\'', "\\'").replace('"', "\\\"").replace('\n', "\\n")
    )
}

fn serialised(value: &str) -> String {
    format!("a:2:{{i:0;s:{}:\"{value}\";s:1:\"n\";b:1;}}", value.len())
}

type Writer = fn(&str) -> String;

/// A file's name, its start, how it writes a value, and its end.
const FORMATS: [(&str, &str, Writer, &str); 16] = [
    ("a.json", "[ 1.50", |value| format!(",\n {{\"k\" :{}}}", json(value)), "]"),
    ("a.jsonl", "", |value| format!("{{\"k\":[{}]}}\n", ascii_json(value)), ""),
    (
        "a.html",
        "<meta charset=utf-8>",
        |value| format!("<p title=\"{0}\">{0}<!-- Ã© -->", markup(value)),
        "",
    ),
    (
        "a.html",
        "<meta charset=utf-8>",
        |value| format!("<li>{}<script>'Ã©'</script>", references(value)),
        "",
    ),
    (
        "a.html",
        "<meta charset=utf-8>",
        |value| format!("<script type=application/ld+json>{}</script>", ascii_json(value)),
        "",
    ),
    (
        "a.xml",
        "<r>",
        |value| format!("<a b=\"{}\">{}</a>", markup(value), references(value)),
        "</r>",
    ),
    ("a.xml", "<r>", |value| format!("<a><![CDATA[{}]]></a>", serialised(value)), "</r>"),
    (
        "a.sql",
        "-- MySQL dump\n",
        |value| format!("INSERT INTO `t` VALUES (1,{});\n", mysql(value)),
        "",
    ),
    (
        "a.sql",
        "-- MySQL dump\n",
        |value| format!("INSERT INTO `t` VALUES ({});\n", mysql(&serialised(&serialised(value)))),
        "",
    ),
    (
        "a.sql",
        "-- PostgreSQL database dump\n",
        |value| format!("INSERT INTO t VALUES ('{}');\n", value.replace('\'', "''")),
        "",
    ),
    (
        "a.sql",
        "-- PostgreSQL database dump\nCOPY t (a, b) FROM stdin;\n",
        |value| format!("\\N\t{}\n", value.replace('\\', "\\\\").replace('\n', "\\n")),
        "\\.\n",
    ),
    ("a.toml", "", |value| format!("[[t]]\nk = {} # n\n", json(value)), ""),
    ("a.yaml", "", |value| format!("- k: &a {} # n\n", json(value)), ""),
    ("a.yaml", "", |value| format!("- |\n  x{}\n", value.replace('\n', "\n  x")), ""),
    ("a.properties", "", |value| format!("k={}\n", ascii_json(value)), ""),
    ("a.py", "", |value| format!("k = {} + b'\\xc3\\xa9'  # n\n", json(value)), ""),
];

#[test]
fn garbled_values_come_out_as_the_right_ones_would_be_written() {
    let values = prop::collection::vec(
        "(a| |'|\"|\\\\|\n|<|&|;|,|\\{|#|:){0,5} (crème brûlée|Straße für|zażółć) ('|\\\\|\"|b){0,3}",
        1..4,
    );
    for (name, start, write, end) in FORMATS {
        let run = seeded(12).run(&(&values, 1..40_u64), |(values, block_bytes)| {
            let file = |change: Writer| {
                format!(
                    "{start}{}{end}",
                    values.iter().map(|value| write(&change(value))).collect::<String>()
                )
            };
            let (right, garbled) =
                (file(str::to_owned), file(|value| misread(value, Charset::WINDOWS_1252)));
            for input in [&right, &garbled] {
                let (text, tally) =
                    output(&plan_for(name, input, Choices::default()).in_blocks_of(block_bytes))
                        .unwrap();
                prop_assert_eq!((&text, tally.first_flaw), (&right, None));
            }
            Ok(())
        });
        run.unwrap();
    }
}

#[test]
fn a_backslash_that_is_half_of_a_character_is_no_escape() {
    let words = [
        "予定表を確認してください",
        "ソフトウェアの性能",
        "申し込みの構造",
        "十分な能力があります",
    ];
    for (name, start, write, end) in [FORMATS[0], FORMATS[1], FORMATS[8], FORMATS[11], FORMATS[15]]
    {
        let file = |change: Writer| {
            format!("{start}{}{end}", words.map(|word| write(&change(word))).concat())
        };
        assert_eq!(repaired(name, file(|word| swapped(word, "sjis"))).0, file(str::to_owned));
    }
}

#[test]
fn escapes_keep_their_style() {
    for (name, garbled, right) in [
        ("a.json", r#"["caf\u00C3\u00A9 \/ \u0026 \ud800"]"#, r#"["caf\u00E9 \/ \u0026 \ud800"]"#),
        (
            "a.html",
            "<meta charset=utf-8>th&Atilde;&copy; &amp &nbsp;",
            "<meta charset=utf-8>th&eacute; &amp &nbsp;",
        ),
        ("a.xml", "<a>th&#xC3;&#xA9; &own;</a>", "<a>th&#xE9; &own;</a>"),
        ("a.py", "f'thÃ© {x}' r'thÃ©\\d' 'caf\\xc3\\xa9'", "f'thé {x}' r'thé\\d' 'caf\\xc3\\xa9'"),
    ] {
        assert_eq!(repaired(name, garbled).0, right);
    }
    let unescaping = Choices { unescapes: true, ..Choices::default() };
    let json = r#"["th\u00c3\u00a9 \u00e0 \\u00e9 \u0022", "%C3%A9t%C3%A9"]"#;
    assert_eq!(
        output(&plan_for("a.json", json, unescaping)).unwrap().0,
        r#"["thé à \\u00e9 \u0022", "été"]"#
    );
}

#[test]
fn a_long_string_is_repaired_in_pieces() {
    let right = "привет".repeat(2_000);
    let file = |value: &str| format!("[{}, \"x\"]", ascii_json(value));
    assert!(repaired("a.json", file(&misread(&right, Charset::WINDOWS_1252))).0 == file(&right));
}

#[test]
fn broken_syntax_is_placed_and_the_rest_is_repaired() {
    use SyntaxFault::*;
    let deep = "[".repeat(600) + "\"thÃ© vert\"" + &"]".repeat(600);
    for (name, text, fault, line) in [
        ("a.jsonl", "{\"a\":1}\n{\"a\":\"cut\n{\"a\":\"thÃ© vert\"}", UnclosedString, 2),
        ("a.jsonl", "{\"a\":[1\n{\"a\":\"thÃ© vert\"}", CutShort, 1),
        ("a.json", "{\n'a': 'thÃ© vert'}", Unexpected, 2),
        ("a.json", &deep, TooDeep, 1),
        ("a.xml", "<a>thÃ© vert\n</b></a>", Unexpected, 2),
        ("a.html", "<meta charset=utf-8>thÃ© vert\n<a href=\"", CutShort, 2),
        ("a.sql", "\nINSERT INTO t VALUES ('thÃ© vert", UnclosedString, 2),
        ("a.toml", "a = \"thÃ© vert\"\nb = [\n", Unexpected, 2),
        ("a.yaml", "a: [\nb: }\nc: thÃ© vert", Unexpected, 2),
    ] {
        let (written, tally) = repaired(name, text);
        assert_eq!(written, text.replace("Ã©", "é"), "{name}");
        assert_eq!(tally.first_flaw, Some(FlawKind::Syntax { fault, line }), "{text}");
    }
}

#[test]
fn declarations_and_lengths_follow_the_conversion() {
    let dump = |names: &str, len: usize| {
        format!(
            "SET NAMES {names};\nINSERT INTO t VALUES ('SET NAMES latin1','s:{len}:\"crème\";');"
        )
    };
    let latin = encode(&dump("latin1", 5), Charset::WINDOWS_1252);
    assert_eq!(repaired("dump", latin).0, dump("utf8mb4", 6));
    assert_eq!(
        repaired("a.sql", b"SET client_encoding = 'WIN1251';\nSELECT '\xe4\xe0';").0,
        "SET client_encoding = 'UTF8';\nSELECT 'да';"
    );
    assert_eq!(
        repaired("a.py", b"#!/bin/python\n# coding=koi8-r\n'\xc4\xc1'").0,
        "#!/bin/python\n# coding=utf-8\n'да'"
    );
}

#[test]
fn what_cannot_be_changed_safely_is_left_and_named() {
    let damaged = "INSERT INTO `t` VALUES ('a:9:{s:3:\"thÃ© vert\";}');";
    let (text, tally) = repaired("a.sql", damaged);
    assert_eq!(
        (text.as_str(), tally.count(Caveat::Broken), tally.count(Caveat::Doubtful)),
        (damaged, 1, 1)
    );
    let blob = plan_for(
        "a.sql",
        b"SET NAMES latin1;\nINSERT INTO t VALUES ('caf\xe9',_binary '\xff\xd8');",
        Choices::default(),
    );
    assert!(matches!(output(&blob), Err(Stop::Refused(Refusal::BinaryData { line: 2 }))));
    let cleaning = Choices::default().cleaning_only(Steps::usual());
    let yaml = plan_for("a.yml", "a: x\u{a0}#1\nb: \"x\u{a0}#1\"\n", cleaning);
    assert_eq!(output(&yaml).unwrap().0, "a: x\u{a0}#1\nb: \"x #1\"\n");
}

#[test]
fn what_only_looks_like_a_declaration_or_a_fault_stays() {
    for (name, text) in [
        (
            "a.sql",
            "SET NAMES utf8;\nUPDATE t SET names = 'Ann', charset = 'greek', b = _latin1 X'E9';\n",
        ),
        ("a.sql", "INSERT INTO `t` VALUES ('s:3:\"a\\.b\";', 's:9:\"abc\";');\n"),
        ("a.py", "import os\n# Transfer-encoding: latin-1\n"),
        ("a.py", "# decoding: fast\nx = \"\\x85\"\ny = \"\\x96\"\n"),
    ] {
        assert_eq!(repaired(name, text).0, text);
    }
}

#[test]
fn lengths_follow_in_json_and_xml_too() {
    assert_eq!(repaired("a.json", r#"["s:7:\"cafÃ©\";"]"#).0, r#"["s:5:\"café\";"]"#);
    assert_eq!(
        repaired("a.xml", "<a>O:4:\"Café\":1:{i:0;s:7:\"cafÃ©\";}</a>").0,
        "<a>O:5:\"Café\":1:{i:0;s:5:\"café\";}</a>"
    );
}
