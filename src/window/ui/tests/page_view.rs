use super::*;

const SHOP: &str = "<!doctype html><meta charset=utf-8><title>Épicerie</title><script>hidden()</script>
<h1>Nos produits</h1><p>Livrés en 48&nbsp;h.<ul><li>Frais<li>Local</ul><table><td>menu<td>aide</table>
<table><tr><th>Réf.<th>Produit<tr><td>416<td>Müsli<tr><td>417<td>PÃ¢tÃ© de NoÃ«l</table>";

#[test]
fn a_garbled_name_is_one_click_away_and_its_table_two_more() {
    let mut window = Window::with_file("shop.html", SHOP);
    window.assert_shows(&[
        "1 value was garbled before it reached this page",
        "sound UTF-8",
        "Nos produits",
        "Local",
        "Müsli",
    ]);
    assert!(!window.texts().contains(&"hidden()".to_owned()));
    window.click("Show it");
    window.assert_shows(&["This issue", "Pâté de Noël", "/table[2]/tr[3]/td[2]"]);
    window.click("Export this table…");
    window.click("Export");
    assert_eq!(
        window.read("shop-table-2.csv"),
        "\u{feff}Réf.,Produit\r\n416,Müsli\r\n417,Pâté de Noël\r\n"
    );
    window.click("Export…");
    window.click("Export");
    assert_eq!(window.read("shop-utf8.html"), SHOP.replace("PÃ¢tÃ© de NoÃ«l", "Pâté de Noël"));
}

#[test]
fn a_click_goes_to_the_bytes_and_the_text_follows_the_encoding() {
    let mut window = Window::with_file("a.html", b"<meta charset=latin1><p><b>&euro;</b><p>\xa4");
    window.click("€");
    assert_eq!(window.copy_as("text"), "&euro;");
    window.click("Show its bytes");
    window.assert_shows(&["Bytes view"]);
    window.key(Key::F6);
    window.assert_shows(&["Page view", "¤"]);
    window.find_encoding("iso-8859-5");
    window.key(Key::Enter);
    assert_eq!(window.node("Є").accesskit_node().value().unwrap(), "Є");
}

#[test]
fn an_issue_far_down_is_scrolled_to() {
    let page = format!("<meta charset=utf-8>{}<p>fin: thÃ© vert", "<p>Du café".repeat(200));
    let mut window = Window::with_file("a.html", page);
    window.assert_hides("fin:");
    window.click("Show it");
    assert!(window.texts().iter().filter(|text| *text == "fin: thÃ© vert").count() > 1);
}

#[test]
fn a_table_is_chosen_from_the_list_and_shown_as_exported() {
    let mut window = Window::with_file("shop.html", SHOP);
    window.click("Table");
    window.assert_shows(&["Table 1: 1 row, 2 columns", "menu · aide"]);
    window.click("Table 2: 3 rows, 2 columns");
    window.click("After");
    window.assert_shows(&["Pâté de Noël", "416"]);
    window.click("All tables");
    window.assert_shows(&["menu · aide"]);
    let tabs =
        |window: &Window| window.harness.query_all_by_role(egui::accesskit::Role::Tab).count();
    assert_eq!(tabs(&window), 5);
    window.click("More…");
    window.click("Text");
    window.assert_shows(&["Text view"]);
    assert_eq!(tabs(&window), 5);
}

#[test]
fn json_lists_its_issues_by_their_pointers() {
    let window = Window::with_file(
        "a.json",
        r#"{"items": [{"a/b": "ok"}, {"a/b": "th\u00c3\u00a9 vert"}]}"#,
    );
    window.assert_shows(&["Will change: 1", "/items/1/a~1b", "thé vert"]);
}

#[test]
fn the_verdict_is_of_the_whole_page_after_a_reload_in_one_of_its_tables() {
    let mut window = Window::with_file("shop.html", SHOP);
    window.click("Table");
    window.click("Table 1");
    window.write("shop.html", format!("{SHOP}<p>crÃ¨me brÃ»lÃ©e"));
    window.command("Reload");
    window.finish_checking();
    window.assert_shows(&["2 values were garbled", "All tables"]);
}
