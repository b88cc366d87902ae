//! Self-contained pages, in which the user's text stays text.

use crate::text::unicode;

/// For an element's content or a quoted attribute. Controls, which a browser would drop or obey, are spelled out.
pub fn escape(text: &str) -> String {
    htmlize::escape_all_quotes(unicode::spell_out(text, unicode::steers_terminals)).into_owned()
}

/// `style` and `body` are markup. The policy lets the page run nothing and load nothing.
pub fn page(title: &str, style: &str, body: &str) -> String {
    let title = escape(title);
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}
</style>
</head>
<body>
{body}
</body>
</html>
"#
    )
}
