use super::*;
use crate::read::input::tests::{gzip, response, serve};

const PAGE: &str = "<meta charset=utf-8><p>thé";

#[test]
fn a_saved_response_gives_its_headers_its_cause_and_a_fix() {
    let headers = "Content-Type: text/html\r\nSet-Cookie: id=SECRET\r\nContent-Encoding: gzip\r\n";
    let saved = [
        response("301 Moved", "Location: /b\r\n", b""),
        response("200 OK", headers, &gzip(PAGE.as_bytes())),
    ];
    let mut window = Window::with_file("saved.txt", saved.concat());
    window.click("Bytes");
    window.assert_shows(&["its header names no charset", "E WITH ACUTE, bytes 25–26"]);
    window.click("Show the clients");
    window.assert_shows(&[
        "A browser, over HTTP: right",
        "Requests: garbled, reversibly",
        "thÃ©",
        "urllib: fails",
    ]);
    assert_eq!(
        window.copy_with("Copy the fix for Requests"),
        r#"response.encoding = "utf-8"; text = response.text"#
    );
    let with_package = window.copy_with("Copy the fix for the package with Requests");
    assert!(with_package.starts_with("text = mojiscope.decode(response.content, "));
    let report = window.copy_with("Copy report");
    assert!(report.contains("names no charset") && !report.contains("SECRET"), "{report}");
    window.assert_shows(&["Fix in the server: send charset=utf-8", "no charset"]);
    window.command("save report");
    window.enter(window.path("report").to_str().unwrap());
    assert!(window.read("report.html").contains("<dd><strong>the server</strong></dd>"));
    window.click("Response");
    window.assert_shows(&[
        "HTTP/1.1 301 Moved",
        "Content-Type: text/html",
        "of gzip were unpacked",
    ]);
    window.click("Inspect the");
    window.click("Bytes");
    window.assert_shows(&["LATIN CAPITAL LETTER H, byte 0"]);
}

#[test]
fn a_pasted_response_is_unwrapped() {
    let mut window = Window::new();
    window.paste(&format!("HTTP/2 200 \ncontent-type: text/html; charset=latin1\n\n{PAGE}"));
    window.assert_shows(&["This page is UTF-8, but its header says latin1."]);
}

#[test]
fn switching_rungs_off_and_choosing_a_region_move_the_verdict_and_the_clients() {
    let mut window = Window::with_file(
        "a.http",
        response("200 OK", "Content-Type: text/html; charset=latin1\r\n", PAGE.as_bytes()),
    );
    window.click("Clients");
    window.assert_shows(&["A browser, over HTTP: garbled"]);
    window.click("Count the header");
    window.assert_shows(&["Without the header:", "A browser, over HTTP: right"]);
    window.click("Count the meta tag");
    window.assert_shows(&[
        "nothing says so",
        "A browser, over HTTP: probably garbled",
        "A browser, from disk: probably right",
    ]);
    window.harness.get_by_role_and_label(Role::ComboBox, "Reader's region").click();
    window.settle();
    window.click("Russia");
    window.assert_shows(&["thГ©"]);
}

#[test]
fn a_script_follows_the_encoding_typed_for_its_page() {
    let mut window = Window::with_file("a.js", b"price('5 \xa4')");
    window.fill("Page's encoding", "l");
    window.type_text("9");
    window.assert_shows(&["EURO SIGN", "Page's encoding: l9"]);
}

#[test]
fn a_url_is_fetched_only_when_asked() {
    let (asked, requests) = std::sync::mpsc::channel();
    let site = serve(move |path| {
        asked.send(path.to_owned()).unwrap();
        match path {
            "/old" => response("302 Found", "Location: /new\r\n", b""),
            _ => {
                response("500 Oops", "Content-Type: text/html; charset=koi8-r\r\n", b"\xfe\xc1\xca")
            }
        }
    });
    let mut window = Window::new();
    window.paste(&format!("{site}/old"));
    assert_eq!(requests.try_iter().count(), 0);
    window.click("Fetch it");
    window.click("Bytes");
    window.assert_shows(&["CYRILLIC CAPITAL LETTER CHE", "HTML must be UTF-8"]);
    window.click("Response");
    window.assert_shows(&["302 Found", "500 Oops", &format!("{site}/new")]);
    assert!(requests.try_iter().eq(["/old", "/new"]));
}

#[test]
fn a_slow_fetch_can_be_cancelled_and_a_failed_one_is_named() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", silent.local_addr().unwrap());
    let mut window = Window::with_file("a.txt", "é");
    window.command("open a url");
    window.type_text(&url);
    window.harness.key_press(Key::Enter);
    window.harness.run_steps(4);
    window.assert_shows(&["Fetching…"]);
    window.click("Cancel");
    window.assert_hides("Fetching…");
    drop(silent);
    window.press(Modifiers::COMMAND, Key::U);
    window.key(Key::Enter);
    window.assert_shows(&["refused the connection", "E WITH ACUTE"]);
}

#[test]
fn a_pasted_curl_line_opens_a_page_behind_a_login_and_its_cookie_goes_nowhere_else() {
    use crate::read::input::tests::{response, serve_requests};
    let site = serve_requests(|head| match head.contains("id=SECRET") {
        true => response(
            "200 OK",
            "Sent By: hand\r\nContent-Type: text/html; charset=latin1\r\n",
            "<p>Crème brûlée".as_bytes(),
        ),
        false => response("403 Forbidden", "", b"no"),
    });
    let mut window = Window::new();
    window.paste(&format!("curl '{site}/menu' \\\n  -b 'id=SECRET'"));
    let headers = |window: &Window| {
        window.harness.get_by_role_and_label(Role::MultilineTextInput, "Headers").value()
    };
    assert_eq!(headers(&window).as_deref(), Some("Cookie: id=SECRET"));
    window.fill("URL", &format!("curl '{site}/menu' -b 'id=SECRET'"));
    window.key(Key::Enter);
    window.wait_for("its header says latin1");
    window.click("Response");
    window.assert_shows(&["Browsers skip the line", "Sent By: hand"]);
    window.assert_hides("SECRET");
    window.press(Modifiers::COMMAND, Key::U);
    assert_eq!(headers(&window).unwrap_or_default(), "");
    window.assert_shows(&["The headers that you gave for this site are sent again."]);
    window.fill("URL", "http://127.0.0.1:9/");
    window.assert_hides("are sent again");
    window.fill("URL", &format!("{site}/other"));
    window.assert_shows(&["are sent again"]);
}
