//! The program that reads an export sees the same data, but for the repairs.
//! `tools/checks/check_programs.py` asks the real ones.

use super::*;

fn exported(name: &str, bytes: impl AsRef<[u8]>) -> (Vec<u8>, Tally) {
    let plan = plan_for(name, bytes, Choices::default());
    let (plan, mut out) = (plan.with(Choices::default(), Destination::Undecided), Vec::new());
    let tally = plan.run_writing(&mut out, None, &Progress::default()).unwrap();
    (out, tally)
}

fn text(name: &str, bytes: impl AsRef<[u8]>) -> String {
    String::from_utf8(exported(name, bytes).0).unwrap()
}

/// A file's name, and its text with `@` for each value.
const SOUND: [(&str, &str); 30] = [
    ("a.json", "{\"@\": [\"@\", \"\\u0000*\\u0000a\"]}"),
    ("a.jsonl", "{\"a\":\"@\"}\n[\"@\"]\n"),
    ("a.html", "<!doctype html><title>@</title><p id=\"@\">@"),
    ("a.html", "<html><meta charset=UTF8><p>@"),
    ("a.html", "<tr><td>@</td></tr>"),
    ("a.html", "{% extends \"b\" %}\n<title>@</title>"),
    ("a.xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<a b=\"@\"><![CDATA[@]]>@</a>"),
    ("a.css", "@charset \"utf-8\";\na::after { content: \"@\" }"),
    ("a.js", "let a = {\"@\": `@`};"),
    (
        "a.sql",
        "SET NAMES utf8;\nCREATE TABLE `t` (a text UNIQUE, b blob) CHARSET=latin1;\nINSERT INTO t VALUES ('@','@',_latin1'@');",
    ),
    (
        "a.sql",
        "SET client_encoding = 'SQL_ASCII';\nCREATE DATABASE a ENCODING = 'LATIN1';\nCOPY t (a) FROM stdin;\n@\n\\.\n",
    ),
    ("a.toml", "[\"@\"]\na = '@' # @\n"),
    ("a.yaml", "\"@\": >\n  a@\n  b@\nc: 'a@\n  b'\n"),
    ("a.properties", "a@ = @\\\n  @\n"),
    ("a.py", "# coding: utf8\na = {'@': f\"@\"}  # @\n"),
    ("a.rb", "# encoding: binary\nputs '@'\n"),
    (
        "a.po",
        "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n\nmsgid \"@\"\nmsgstr \"\"\n\"@\"\n",
    ),
    ("a.vcf", "BEGIN:VCARD\nFN;CHARSET=utf-8:@\n @\nN;CHARSET=latin1;QUOTED-PRINTABLE:=E9\n"),
    (
        "a.tex",
        "%\\usepackage[latin1]{inputenc}\n\\begin{document}@\n\\usepackage[latin1]{inputenc}",
    ),
    ("a.jsp", "<%@ page pageEncoding=\"UTF-8\" contentType=\"text/html; charset=iso-8859-1\" %>@"),
    ("a.php", "<?php header('Content-Type: text/html; charset=windows-1252'); echo '@';"),
    ("a.ps1", "Write-Host '@'\n"),
    ("a.bat", "echo @\n"),
    ("a.ini", "[@]\n@ = @\n"),
    ("a.md", "# @\n\n@  \n@\n"),
    ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n@\n"),
    ("a.unheard-of", "@\n"),
    ("Makefile", "a:\n\techo @\n"),
    ("CMakeLists.txt", "set(A \"@\")\n"),
    ("script.txt", "#!/bin/sh\necho '@'\n"),
];

#[test]
fn a_sound_file_in_utf8_comes_out_byte_for_byte() {
    let words =
        "((crème|Straße|zażółć|茶|Привет|cafe\u{301}|ﬁn|🍵|1\u{a0}250|a\u{200b}b|x\u{ad}y) ){1,4}é";
    for (name, template) in SOUND {
        let run = seeded(8).run(&(words, any::<[bool; 2]>()), |(words, [has_mark, has_crlf])| {
            let file = template.replace("@charset", "\0charset").replace("<%@", "<%\0");
            let file = file
                .replace('@', &words)
                .replace('\0', "@")
                .replace('\n', if has_crlf { "\r\n" } else { "\n" });
            let file = if has_mark { format!("\u{FEFF}{file}") } else { file };
            prop_assert_eq!(text(name, &file), file, "{}", name);
            Ok(())
        });
        run.unwrap();
    }
}

#[test]
fn prose_is_still_cleaned() {
    assert_eq!(text("letter.txt", "\u{FEFF}1\u{a0}250\u{200b}"), "1 250");
}

#[test]
fn each_declaration_follows_the_conversion() {
    for (name, template, legacy, utf8) in [
        ("a.py", "#!/bin/python\n# vim: set fileencoding={} :\n'@'", "latin-1", "utf-8"),
        ("a.el", ";;; -*- mode: lisp; coding: {}-dos -*-\n\"@\"", "iso-latin-1", "utf-8"),
        ("a.rb", "#!/bin/ruby\n# encoding: {}\n'@'", "Windows-1252", "utf-8"),
        ("a.tex", "% before \\begin{document}\n\\usepackage[{}]{inputenc}\n@", "ansinew", "utf8"),
        (
            "a.jsp",
            "<%@ page pageEncoding='{}' contentType='text/html;charset={}' %>@",
            "ISO-8859-1",
            "UTF-8",
        ),
        ("a.erb", "type = 'text/html; charset={}' @", "iso-8859-1", "UTF-8"),
        ("a.asp", "<%@ Language=VBScript CodePage={} %>@", "1252", "65001"),
        (
            "a.po",
            "msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset={}\\n\"\n# @",
            "CP1252",
            "UTF-8",
        ),
        (
            "a.vcf",
            "FN;CHARSET={}:@\r\nN;CHARSET=latin1;ENCODING=QUOTED-PRINTABLE:=E9\r\n",
            "Windows-1252",
            "UTF-8",
        ),
        ("a.ged", "0 HEAD\n1 CHAR {}\n1 NOTE @", "ANSI", "UTF-8"),
    ] {
        let (start, end) = template.rsplit_once('@').unwrap();
        let file = |label| format!("{start}crème brûlée à côté{end}").replace("{}", label);
        assert_eq!(text(name, encode(&file(legacy), Charset::WINDOWS_1252)), file(utf8));
    }
}

#[test]
fn a_right_declaration_beats_the_guess_and_a_false_one_does_not() {
    assert_eq!(text("a.py", b"# coding: iso-8859-15\n'12 \xA4'"), "# coding: utf-8\n'12 €'");
    assert_eq!(
        text("a.sql", b"SET client_encoding = 'LATIN9';\n'\xA4'"),
        "SET client_encoding = 'UTF8';\n'€'"
    );
    assert_eq!(text("a.vcf", b"NOTE;CHARSET=ISO-8859-15:7 \xA4"), "NOTE;CHARSET=UTF-8:7 €");
    let russian = "# coding: latin-1\n'Свежий хлеб каждое утро, и чай с лимоном'";
    assert_eq!(text("a.py", encode(russian, named("cp1251"))), russian.replace("latin-1", "utf-8"));
}

#[test]
fn each_reader_gets_what_it_needs_to_read_a_converted_file() {
    let converted = |name| exported(name, b"a = cr\xE8me br\xFBl\xE9e").0;
    assert_eq!(converted("a.ps1"), "\u{FEFF}a = crème brûlée".as_bytes());
    assert_eq!(converted("a.jsp"), "\u{FEFF}a = crème brûlée".as_bytes());
    assert_eq!(converted("a.vbs"), b"a = cr\xE8me br\xFBl\xE9e");
    assert_eq!(converted("a.properties"), br"a = cr\u00e8me br\u00fbl\u00e9e");
    assert_eq!(
        text("a.html", b"<html><p>cr\xE8me br\xFBl\xE9e"),
        "<html><meta charset=\"utf-8\"><p>crème brûlée"
    );
    assert_eq!(text("a.html", b"<li>cr\xE8me br\xFBl\xE9e"), "<li>crème brûlée");
}

#[test]
fn a_program_whose_strings_are_bytes_is_converted_only_where_that_changes_none() {
    for (name, template, is_kept) in [
        ("a.php", "<?php // it's\necho strlen('@');", true),
        ("a.php", "<?php echo 'http://a/@';", true),
        ("a.php", "<?php // a ?>\n# @", true),
        ("a.php", "<?php echo <<<A\n# @\nA;", true),
        ("a.php", "<?php header('Content-Type: text/html; charset=iso-8859-1'); # @", true),
        ("a.php", "<li>@<?php echo 1 ?>", true),
        ("a.php", "<?php /* \"@ */ echo 'a'; # @", false),
        ("count", "#!/usr/bin/perl\nprint $#a; tr/@//;", true),
        ("a.pl", "print 1; # @\n=pod\n\n@\n\n=cut\n", false),
        ("a.c", "char c = '\"', s[] = \"/* @ */\";", true),
        ("a.c", "char c = '\"'; // @", false),
        ("a.lua", "s = [[\n-- @]]", true),
        ("a.java", "String s = \"@\";", false),
    ] {
        let file = template.replace('@', "crème brûlée à côté");
        let legacy = encode(&file, Charset::WINDOWS_1252);
        let expected = if is_kept { &legacy[..] } else { file.as_bytes() };
        assert_eq!(exported(name, &legacy).0, expected, "{template}");
    }
    let choices = Choices { encoding: Some(Charset::UTF_8), ..Choices::default() };
    let named = plan_for("a.c", b"puts(\"cr\xE8me br\xFBl\xE9e\");", choices);
    assert_eq!(named.need, None);
    let mixed =
        b"<?php echo strlen('cr\xE8me br\xFBl\xE9e \xE0 c\xF4t\xE9');\n// d\xC3\xA9j\xC3\xA0 vu\n";
    let refused = output(&plan_for("a.php", mixed, Choices::default()));
    assert!(matches!(refused, Err(Stop::Refused(Refusal::ByteStrings { line: 1 }))));
}

#[test]
fn garbled_text_that_a_program_quotes_on_purpose_stays() {
    for (name, template) in [
        ("a.py", "a.replace('Ã©', 'e')\nprint('@')"),
        ("a.py", "assert mend('crÃ¨me brÃ»lÃ©e') == (\n'crème brûlée')\nprint('@')"),
        ("a.js", "a.replace(/â€™/g, \"'\");\nalert('@');"),
        ("a.php", "<?php $bad = ['Ã©', 'Ã¨'];\necho '@';"),
        ("mend", "#!/bin/sh\nsed 's/Ã©/é/g'\necho '@'"),
        ("a.sql", "UPDATE a SET t = REPLACE(t, 'Ã©', 'é'), u = '@';"),
    ] {
        let (written, tally) = exported(name, template.replace('@', "thÃ© vert"));
        assert_eq!(String::from_utf8(written).unwrap(), template.replace('@', "thé vert"));
        assert_eq!(tally.held[&Hold::Deliberate].count, 1, "{template}");
    }
}

#[test]
fn a_name_that_would_go_stale_in_another_encoding_is_refused() {
    let choices = Choices { encoding: Some(Charset::WINDOWS_1252), ..Choices::default() };
    for (name, text) in
        [("a.py", "'é'"), ("a.sql", "SET NAMES utf8;'é'"), ("a.vcf", "N;CHARSET=UTF-8:é")]
    {
        let refused = output(&plan_for(name, text, choices.clone()));
        assert!(matches!(refused, Err(Stop::Refused(Refusal::OnlyUtf8))), "{name}");
    }
}

/// `%` is a garbled key that has its right spelling beside it, and `@` is one that has not.
#[test]
fn a_repair_never_makes_two_keys_equal() {
    for (name, template) in [
        ("a.json", r#"[{"thé vert": 1, "%": 2}, {"@": 3}]"#),
        ("a.toml", "[[a]]\n'%' = 1\n\"thé vert\".b = 2\n[[a]]\n'@' = { '@' = 1 }\n"),
        ("a.toml", "a.'thé vert' = 1\n[a.'%']\n'@' = 2\n"),
        ("a.yaml", "- thé vert: 1\n  '%': 2\n- '@': 3\n"),
        ("a.properties", "thé vert = 1\n% = 2\na = @\n"),
        ("a.ini", "thé vert = 1\n% = 2\na = @\n"),
        ("a.py", "a = {'thé vert': 1, '%': 'un @'}"),
        ("a.php", "$a = [\n'thé vert' => 1,\n'%' => 2,\n'a' => 'un @'];"),
        ("a.php", "<?php $a = ['thé vert' => 1, '%' => 2];\necho 'un @';"),
        ("a.properties", "thé\\ vert un\nthé noir\n% deux\na @\n"),
        ("a.yaml", "a: &a\n  thé vert: 1\nb:\n  <<: *a\n  '%': '@'\n"),
        ("a.csv", "\u{FEFF}a,b\r\n@,\"{\"\"thé vert\"\":1,\"\"%\"\":2}\"\r\n"),
        ("a.sql", "INSERT INTO t VALUES ('{\"thé vert\": 1, \"%\": 2}', '{\"@\": 1}');"),
        ("a.po", "msgid \"thé vert\"\nmsgstr \"@\"\nmsgid \"\"\n\"%\"\nmsgstr \"\"\n"),
        ("a.xml", "<a><b id='thé vert'/><b id='%'>@</b></a>"),
        ("a.json", r#"["a:2:{s:9:\"thé vert\";i:1;s:11:\"%\";i:2;}", "@"]"#),
        ("a.csv", "\u{FEFF}thé vert,%,a\r\n1,2,@\r\n3,4,5\r\n"),
        ("a.csv", "\u{FEFF}a,b\r\n@,\"a:2:{s:9:\"\"thé vert\"\";i:1;s:11:\"\"%\"\";i:2;}\"\r\n"),
    ] {
        let file = |lone| template.replace('%', "thÃ© vert").replace('@', lone);
        let (written, tally) = exported(name, file("thÃ© vert"));
        assert_eq!(String::from_utf8(written).unwrap(), file("thé vert"));
        assert_eq!(tally.held.get(&Hold::Key).map(|held| held.count), Some(1), "{template}");
    }
}

#[test]
fn what_refers_to_a_key_that_stays_is_left_too() {
    for (name, template) in [
        ("a.py", "a = {'thé': 1, '%': 2}\n\n\nprint(a['%'], '@')"),
        ("a.js", "a = {'thé': 1, '%': 2};\n\n\nf(a['%']);\ng('@');"),
        ("a.html", "<a href='#%'>@</a><label for='%'></label><p id='thé'><p id='%'>"),
    ] {
        let file = |other| template.replace('%', "thÃ©").replace('@', other);
        assert_eq!(text(name, file("crÃ¨me brÃ»lÃ©e")), file("crème brûlée"));
    }
}

#[test]
fn a_file_that_spells_out_bytes_keeps_its_encoding_and_its_start() {
    for (name, template) in [
        (
            "a.po",
            "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=ISO-8859-1\\n\"\nmsgid \"a\"\nmsgstr \"th\\351 @\"\n",
        ),
        ("a.rb", "# coding: iso-8859-1\nputs \"th\\xE9 @\"\n"),
        ("a.rb", "#!/usr/bin/ruby\n# coding: ASCII-8BIT\nputs '@'.size\n"),
        ("a.php", "<html><head></head><body>@<?php echo 1 ?>"),
    ] {
        let legacy = encode(&template.replace('@', "crème brûlée à côté"), Charset::WINDOWS_1252);
        assert_eq!(exported(name, &legacy).0, legacy, "{template}");
    }
}

#[test]
fn a_fold_parts_no_garbled_character() {
    for (name, garbled, right) in [
        (
            "a.yaml",
            "a: \"cr\\xC3\\\n  \\xA8me\\\n  \\ br\\xC3\\xBBl\\xC3\\xA9e\"\n",
            "a: \"cr\\u00E8me\\\n  \\ br\\u00FBl\\u00E9e\"\n",
        ),
        (
            "a.yaml",
            "a: >\n  crÃ¨me brÃ»lÃ©e\n  OÃ™\n\n  thÃ© vert\n",
            "a: >\n  crème brûlée\n  OÙ\n\n  thé vert\n",
        ),
        ("a.vcf", "NOTE:crÃ\r\n ¨me brÃ»\r\n lÃ©e\r\n", "NOTE:crème brû\r\n lée\r\n"),
        ("a.properties", "a = crÃ\\\n  ¨me brÃ»lÃ©e\n", "a = crème brûlée\n"),
        ("a.toml", "a = \"\"\"crÃ\\\n  ¨me brÃ»lÃ©e\"\"\"\n", "a = \"\"\"crème brûlée\"\"\"\n"),
    ] {
        assert_eq!(text(name, garbled), right);
    }
}

#[test]
fn the_lengths_in_a_cell_follow_its_repair_and_its_conversion() {
    let table = |len: usize, text: &str| {
        format!("id,meta\r\n1,\"a:1:{{s:4:\"\"\0*\0a\"\";s:{len}:\"\"{text}\"\";}}\"\r\n")
    };
    let right = format!("\u{FEFF}{}", table(15, "crème brûlée"));
    assert_eq!(text("a.csv", table(21, "crÃ¨me brÃ»lÃ©e")), right);
    assert_eq!(text("a.csv", encode(&table(12, "crème brûlée"), Charset::WINDOWS_1252)), right);
}

#[test]
fn a_call_that_another_separator_would_uncover_is_guarded() {
    let table = |cell: &str| format!("\u{FEFF}a,b,c\r\n1,2,{cell}\r\n");
    assert_eq!(text("a.csv", table("x;=SUM(A1);-cmd|x")), table("x;'=SUM(A1);'-cmd|x"));
    let harmless = table("x;+49 (0)30;a=b(c)");
    assert_eq!(text("a.csv", &harmless), harmless);
}
