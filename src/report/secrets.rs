//! Keeping tokens out of what is handed on.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};

use crate::read::input::without_credentials;

/// `text` with an ellipsis for each long run of letters and digits, each UUID and each `name:password@`.
pub fn without_tokens(text: &str) -> String {
    static RUN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:alnum:]_-]{16,}")
            .expect("the pattern is valid")
    });
    // A slug such as `top-10-cafes-of-2024` has its letters and its digits in words of their own.
    let is_token = |run: &str| {
        let is_mixed = |word: &str| {
            let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
            let capitals = word.bytes().skip(1).filter(u8::is_ascii_uppercase).count();
            word.len() >= 8 && has(u8::is_ascii_alphabetic) && has(u8::is_ascii_digit)
                || word.len() >= 16 && (capitals > 3 || !has(u8::is_ascii_alphabetic))
        };
        run.split(['-', '_']).any(is_mixed)
    };
    let hidden = |found: &Captures| match found.get(1).is_some() || is_token(&found[0]) {
        true => "…".to_owned(),
        false => found[0].to_owned(),
    };
    static CREDENTIALS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[^/@\s]*:[^/@\s]*@").expect("the pattern is valid"));
    RUN.replace_all(&CREDENTIALS.replace_all(text, "…@"), hidden).into_owned()
}

/// An excerpt up to its first `=`, after which a link has its secrets.
pub fn without_values(excerpt: &str) -> String {
    without_tokens(&excerpt.split_once('=').map_or(excerpt.into(), |(kept, _)| format!("{kept}=…")))
}

/// An address that keeps only those values of its query which are known to name a page.
pub fn harmless_address(address: &str) -> String {
    const HARMLESS: &str = "id p page offset q query search lang language hl locale sku item product \
        article cat category tag slug sort order view year month date";
    let address = without_credentials(address);
    let address = address.split('#').next().unwrap_or_default();
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let pair = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap_or(("", pair));
        let is_harmless = HARMLESS.split(' ').any(|known| name.eq_ignore_ascii_case(known))
            && !percent_decode_str(value).any(|byte| b":=@".contains(&byte));
        without_tokens(&if is_harmless { pair.into() } else { format!("{name}=…") })
    };
    let pairs: Vec<_> = query.split('&').filter(|own| !own.is_empty()).map(pair).collect();
    let steps: Vec<_> = path.split('/').filter_map(|step| step.split(';').next()).collect();
    let path = without_tokens(&steps.join("/"));
    if pairs.is_empty() { path } else { format!("{path}?{}", pairs.join("&")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_keeps_what_names_the_page_and_no_more() {
        for (address, shown) in [
            (
                "https://ann:pw@a.example/p?id=7&api_key=abc#at=x",
                "https://a.example/p?id=7&api_key=…",
            ),
            (
                "https://a.example/top-10-cafes-of-2024;jsessionid=1",
                "https://a.example/top-10-cafes-of-2024",
            ),
            (
                "https://a.example/reset/9f86d081884c7d659a2f/?q=tea",
                "https://a.example/reset/…/?q=tea",
            ),
            ("https://a.example/s/3f2b8c1e-aaaa-4bbb-8ccc-0123456789ab", "https://a.example/s/…"),
            ("https://a.example/x;v=1/y?pw=tea&q=a%40b", "https://a.example/x/y?pw=…&q=…"),
            (
                "https://a.example/old/https://ann:pw@b.example/",
                "https://a.example/old/https://…@b.example/",
            ),
            ("https://a.example/?t=Zx81Qp&next=/b%3Fs%3D1", "https://a.example/?t=…&next=…"),
        ] {
            assert_eq!(harmless_address(address), shown);
        }
    }
}
