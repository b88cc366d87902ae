use super::*;
use crate::identify::clients::WindowsRegion;
use crate::identify::evidence::Circumstances;
use crate::read::charset::{encode, named};
use crate::report::clients::predict;

/// As Markdown and as HTML.
fn reports(saved: impl AsRef<[u8]>) -> [String; 2] {
    let opened = &Opened::of(saved, &Circumstances::default());
    let issues = &Issues::of_first(opened, u64::MAX, MOST_EXAMPLES);
    let verdict = &Verdict::of(&opened.document, &opened.reader, issues);
    let predictions = &predict(opened, &verdict.causes, WindowsRegion::default(), u64::MAX);
    let report = BugReport { opened, issues, verdict, predictions };
    [Destination::Clipboard, Destination::File("a.HTML".into())].map(|to| report.text_for(&to))
}

#[test]
fn each_cause_has_its_place_its_bytes_its_party_and_its_fix() {
    let [markdown, _] = reports(
        "HTTP/1.1 200 OK\nContent-Type: text/html\n\n<meta charset=utf-8><h1>Thé</h1>\n\
         <div id=menu>\n<p class=dish>Un cafÃ© noir</div>",
    );
    for wanted in [
        "| `div#menu p.dish`, line 3, byte 68 | `cafÃ©` | `café` | `C3 83 C2 A9` |",
        "- **Who must fix it:** **the stored data**",
        "| `h1`, line 1, byte 26 | `ThÃ©` | `Thé` | `C3 A9` |",
        "- **Who must fix it:** **the server**",
        "`Content-Type: text/html; charset=utf-8`",
        "| Apache | `AddDefaultCharset utf-8` |",
        "| Header |  | no charset |",
    ] {
        assert!(markdown.contains(wanted), "{wanted} is not in {markdown}");
    }
}

#[test]
fn nothing_of_the_page_becomes_markup_and_no_secret_gets_out() {
    let [markdown, html] = reports(
        "HTTP/1.1 302 Found\nLocation: /?token=SECRET\n\nHTTP/1.1 200 OK\nSet-Cookie: id=SECRET\n\
         X-Api-Key: SECRET\nContent-Type: text/html\nServer: <script>\n\n<meta charset='`<img src=x>|'>\
         SECRET é <input value='SECRETÃ© x'> https://ann:SECRETÃ©@h <a href=?t=Ã©SECRET title='cafÃ©?t=SECRET&amp;q=thÃ©' class='<img>'>crÃ¨me&lt;img&gt;brÃ»lÃ©e</a>",
    );
    for wanted in ["`` `<img src=x>\\| ``", r"\`\<img src=x\>"] {
        assert!(markdown.contains(wanted), "{wanted} is not in {markdown}");
    }
    assert!(
        html.contains("crÃ¨me&lt;img&gt;") && !html.contains("<img") && !html.contains("<script")
    );
    assert!(!markdown.contains("SECRET") && !html.contains("SECRET"), "{markdown}");
}

#[test]
fn a_page_has_one_encoding_throughout() {
    for text in ["Only ASCII", "焼きたてのパンは毎朝届きます"] {
        let saved =
            format!("HTTP/1.1 200 OK\nContent-Type: text/html; charset=Shift_JIS\n\n<p>{text}");
        let [markdown, _] = reports(encode(&saved, named("shift_jis")));
        assert!(
            !markdown.contains("is UTF-8") && !markdown.contains("| The bytes | UTF-8"),
            "{markdown}"
        );
    }
}
