use super::*;
use crate::identify::evidence::{Circumstances, EvidenceKind};
use crate::read::charset::{encode, named};

fn predict(opened: &Opened, region: WindowsRegion, limit: u64) -> Predictions {
    let causes = crate::report::verdict::Verdict::of_head(opened).causes;
    super::predict(opened, &causes, region, limit)
}

fn rows(
    body: impl AsRef<[u8]>,
    circumstances: &Circumstances,
    region: WindowsRegion,
) -> Vec<Prediction> {
    predict(&Opened::of(body, circumstances), region, u64::MAX).rows
}

fn row(body: impl AsRef<[u8]>, content_type: &str, key: &str) -> Prediction {
    let rows = rows(body, &Circumstances::with_header(content_type), WindowsRegion::default());
    rows.into_iter().find(|row| row.client.key == key).unwrap()
}

#[track_caller]
fn check(body: impl AsRef<[u8]>, content_type: &str, expected: &[(&str, Fate)]) {
    for &(key, fate) in expected {
        assert_eq!(row(&body, content_type, key).fate, fate, "{key}");
    }
}

use Fate::*;

#[test]
fn a_meta_tag_alone_is_right_in_browsers_and_wrong_in_libraries() {
    let page = encode("<meta charset=euc-kr><p>녹차 한 잔", named("euc-kr"));
    let right = ["browser", "browser-file", "scrapy", "beautifulsoup"].map(|key| (key, Right));
    check(&page, "text/html", &right);
    check(
        &page,
        "text/html",
        &[
            ("requests", Garbled),
            ("httpx", Lost),
            ("fetch", Lost),
            ("aiohttp", Raises),
            ("urllib", Raises),
        ],
    );
}

#[test]
fn undeclared_utf8_is_right_from_disk_and_garbled_by_region_over_http() {
    check(
        "<p>thé",
        "text/html",
        &[("browser", Garbled), ("browser-file", Right), ("httpx", Right)],
    );
    let in_russia =
        rows("<p>thé", &Circumstances::with_header("text/html"), WindowsRegion::ALL[2]).remove(0);
    assert_eq!((in_russia.excerpt.as_str(), in_russia.is_guess), ("thГ©", true));
}

#[test]
fn a_late_meta_counts_in_the_head_or_across_the_line_but_not_in_the_body() {
    let page = |start: &str, padding: usize| {
        format!("{start}{}<meta charset=utf-8>é", " ".repeat(padding))
    };
    for (body, fate) in [
        (page("<head>", 3000), Right),
        (page("<body>", 1010), Right),
        (page("<body>", 1020), Garbled),
    ] {
        check(body, "text/html", &[("browser", fate)]);
    }
}

#[test]
fn a_bom_reaches_the_text_of_libraries() {
    check(
        "\u{feff}a,b",
        "text/csv; charset=utf-8",
        &[("requests", Bom), ("fetch", Right), ("python-open", Garbled)],
    );
    assert!(
        row("\u{feff}a,b", "text/csv", "python-open")
            .fix
            .contains(r#"encoding="utf-8-sig", newline="""#)
    );
}

#[test]
fn a_fix_uses_the_client_s_own_name_for_the_encoding() {
    let body = encode("①番のお茶", named("sjis"));
    let fix = |key| row(&body, "text/plain; charset=Shift_JIS", key).fix;
    assert_eq!(fix("requests"), r#"response.encoding = "cp932"; text = response.text"#);
    assert!(fix("fetch").contains(r#"TextDecoder("Shift_JIS")"#));
    assert!(row(b"\x93hi\x94", "text/plain; charset=cp1252", "fetch").fix.contains("iconv.decode"));
}

#[test]
fn switching_a_rung_off_moves_the_clients() {
    let mut circumstances = Circumstances::with_header("text/html; charset=latin1");
    let mut browser = |off: &[EvidenceKind]| {
        circumstances.switched_off = off.into();
        rows("<meta charset=utf-8>é", &circumstances, WindowsRegion::default()).remove(0).fate
    };
    assert_eq!(
        [&[][..], &[EvidenceKind::Header], &[EvidenceKind::Header, EvidenceKind::Meta]]
            .map(&mut browser),
        [Garbled, Right, Garbled]
    );
}

#[test]
fn no_client_is_right_where_the_fault_is_in_the_page() {
    let mixed = [
        "<h1>Свежий хлеб каждое утро</h1>\n".as_bytes(),
        &encode("<p>Молоко привозят по вторникам</p>\n", named("cp1251")),
    ]
    .concat();
    for page in [&mixed[..], "<h1>Crème brûlée</h1><p>Un cafÃ© trÃ¨s chaud</p>".as_bytes()] {
        let predictions = predict(
            &Opened::of(page, &Circumstances::with_header("text/html; charset=utf-8")),
            WindowsRegion::default(),
            u64::MAX,
        );
        assert!(
            predictions
                .rows
                .iter()
                .all(|row| row.fate != Right && row.fix == "mojiscope export FILE -o OUT")
        );
        assert!(predictions.notes[0].contains("no setting of any client cures it"));
    }
}

#[test]
fn nothing_that_a_server_says_can_break_out_of_a_snippet() {
    let opened = Opened::of("thé", &Circumstances::with_header("text/x'$a`b; charset=\"x');y\""));
    let predictions = predict(&opened, WindowsRegion::default(), u64::MAX);
    assert_eq!(
        predictions.owner_fixes.last().unwrap().fix,
        "header('Content-Type: text/plain; charset=utf-8');"
    );
}

#[test]
fn a_fix_reads_all_that_a_browser_reads() {
    let rupees = encode("<p>一杯茶 ₹30", named("gb18030"));
    assert!(row(rupees, "text/html; charset=gb2312", "java").fix.contains("gb18030"));
    let marked = encode("\u{FEFF}<p>thé", named("utf-16be"));
    assert!(row(marked, "text/html", "requests").fix.contains("\"utf-16\""));
}

#[test]
fn no_library_is_surely_right_behind_a_broken_header() {
    let saved =
        "HTTP/1.1 200 OK\r\nno colon\r\nContent-Type: text/html; charset=utf-8\r\n\r\n<p>thé";
    let rows = rows(saved, &Circumstances::default(), WindowsRegion::default());
    let outcome = |key| rows.iter().find(|row| row.client.key == key).unwrap().outcome();
    assert_eq!([outcome("browser"), outcome("fetch")], ["right", "probably right"]);
}
