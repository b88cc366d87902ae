//! Naming a place in a page as its developer would: by the element, with its id or class.

use super::html::{VOID, implied_ends};
use super::tokens::{MarkupToken, StartTag, tokens};
use crate::format::path::DEEPEST;

/// The element that has the byte at `index`, after the nearest one around it that has an id or a class.
pub fn selector_at(text: &str, index: usize) -> Option<String> {
    let mut open = Vec::<StartTag>::new();
    let close = |open: &mut Vec<StartTag>, names: &[&str], barriers: &[&str]| {
        let is_among = |tag: &StartTag, names: &[&str]| names.contains(&tag.name.as_str());
        let found = open.iter().rposition(|tag| is_among(tag, names) || is_among(tag, barriers));
        if let Some(depth) = found.filter(|&depth| is_among(&open[depth], names)) {
            open.truncate(depth);
        }
    };
    for (token, range) in tokens(text, 0).take_while(|(_, range)| range.start <= index) {
        match token {
            MarkupToken::Start(tag) => {
                let (ended, barriers) = implied_ends(&tag.name);
                close(&mut open, ended, barriers);
                let is_empty = tag.is_self_closing || VOID.contains(&tag.name.as_str());
                if range.contains(&index) || !is_empty && open.len() < DEEPEST {
                    open.push(tag);
                }
            }
            MarkupToken::End(name) => close(&mut open, &[&name], &["table"]),
            MarkupToken::Text | MarkupToken::Other => {}
        }
    }
    let mark = |tag: &StartTag| {
        let first = |name| tag.attribute(text, name)?.split_ascii_whitespace().next();
        first("id").map(|id| format!("#{id}")).or(first("class").map(|class| format!(".{class}")))
    };
    let name = |tag: &StartTag| format!("{}{}", tag.name, mark(tag).unwrap_or_default());
    let (own, around) = open.split_last()?;
    let landmark = around.iter().rfind(|tag| mark(tag).is_some());
    Some(match landmark.filter(|_| own.attribute(text, "id").is_none()) {
        Some(landmark) => format!("{} {}", name(landmark), name(own)),
        None => name(own),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_element_is_named_with_the_nearest_landmark() {
        let page =
            "<div id=menu><ul class='a b'><li>1<br>2<li class=new><img alt=3></ul>4</div><p id=x>5";
        let named =
            ["2", "3", "4", "5"].map(|own| selector_at(page, page.find(own).unwrap()).unwrap());
        assert_eq!(named, ["ul.a li", "li.new img", "div#menu", "p#x"]);
    }
}
