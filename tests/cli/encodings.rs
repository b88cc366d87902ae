//! Writing another encoding than UTF-8.

use super::*;

fn written(input: &[u8], flags: &[&str]) -> Vec<u8> {
    let shell = Shell::with(&[("a.txt", input)]);
    shell.run(&[&["export", "a.txt", "-o", "b.txt"], flags].concat()).ok();
    shell.read("b.txt")
}

#[test]
fn a_narrow_name_refuses_what_only_its_wider_kin_has() {
    for (narrow, wide, text, lacked) in [
        ("latin5", "cp1254", "şu “söz”", "“"),
        ("euc-kr", "cp949", "아햏햏", "햏"),
        ("gb2312", "gbk", "陶喆", "喆"),
        ("shift_jis", "cp932", "髙橋", "髙"),
    ] {
        let shell = Shell::with(&[("a.csv", format!("id,name\n1,{text}\n").as_bytes())]);
        let export =
            |name| shell.run(&["export", "a.csv", "-o", "b.csv", "--output-encoding", name]);
        export(narrow).says(1, lacked).says(1, "B2");
        export(wide).ok();
        assert!(shell.run(&["export", "b.csv", "--encoding", wide]).ok().out.contains(text));
    }
}

#[test]
fn a_page_declares_the_encoding_that_was_named() {
    let shell = Shell::with(&[("a.html", b"<!doctype html><meta charset=utf-8><p>tea")]);
    for (name, label) in [("latin5", "iso-8859-9"), ("euc-cn", "gb2312"), ("cp932", "ms932")] {
        let page = shell.run(&["export", "a.html", "--output-encoding", name]).ok().out;
        assert!(page.contains(&format!("charset={label}>")), "{page}");
    }
}

#[test]
fn vietnamese_is_written_with_its_tone_marks() {
    assert_eq!(written("Việt".as_bytes(), &["--output-encoding=cp1258"]), b"Vi\xea\xf2t");
}

#[test]
fn user_defined_codes_survive() {
    let big5 = b"\xa7\x41\xa6\x6e\xfa\x41\x8e\x69\x81\x41\n";
    assert_eq!(written(big5, &["--encoding=big5", "--output-encoding=big5"]), big5);
    for (name, bytes) in
        [("cp950", &big5[..]), ("cp932", b"\x92\x83\xf0\x41\n"), ("gbk", b"\xb2\xe8\xaa\xa2\n")]
    {
        let unicode = written(bytes, &["--encoding", name]);
        assert_eq!(written(&unicode, &["--output-encoding", name]), bytes, "{name}");
    }
}

#[test]
fn a_recipe_s_encoding_has_what_it_had_when_the_window_saved_it() {
    let replay = |name: &str| {
        let recipe = format!("version = 1\n[export]\nencoding = \"{name}\"\n");
        let shell = Shell::with(&[("r.toml", recipe.as_bytes()), ("a.txt", "①番".as_bytes())]);
        (shell.run(&["export", "a.txt", "--recipe", "r.toml", "-o", "b.txt"]).code, shell)
    };
    assert_eq!(replay("Shift_JIS").1.read("b.txt"), b"\x87\x40\x94\xd4");
    assert_eq!(replay("sjis").0, 1);
}
