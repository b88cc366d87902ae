//! Which elements of a page name a legacy font: by `face`, by their own style, or by a simple rule.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::tokens::StartTag;
use crate::read::font::Font;

const MOST_RULES: usize = 1_000;

/// `None` is any font that is not a legacy one.
type Face = Option<Font>;

/// The faces that the page's style elements have given so far, by selector.
#[derive(Clone, Default)]
pub(super) struct Faces(Arc<BTreeMap<String, Face>>);

impl Faces {
    /// Only a name, a class, an id, or a name with a class, is understood as a selector.
    pub fn learn(&mut self, sheet: &str) {
        for (selectors, declarations) in sheet.split('}').filter_map(|rule| rule.rsplit_once('{')) {
            let Some(face) = in_style(declarations) else { continue };
            let selectors = selectors.rsplit(['{', ';']).next().unwrap_or_default();
            let selectors =
                selectors.rsplit("*/").next().unwrap_or_default().trim().trim_start_matches("<!--");
            for selector in
                selectors.split(',').map(str::trim).take(MOST_RULES.saturating_sub(self.0.len()))
            {
                Arc::make_mut(&mut self.0).insert(selector.to_lowercase(), face);
            }
        }
    }

    /// `None` if `tag` has its parent's.
    pub fn of(&self, text: &str, tag: &StartTag) -> Option<Face> {
        let by_rule = || {
            let value = |name| tag.attribute(text, name).unwrap_or_default().to_lowercase();
            let classes = value("class");
            let classes = classes
                .split_ascii_whitespace()
                .flat_map(|class| [format!("{}.{class}", tag.name), format!(".{class}")]);
            [format!("#{}", value("id"))]
                .into_iter()
                .chain(classes)
                .chain([tag.name.clone()])
                .find_map(|selector| self.0.get(&selector).copied())
        };
        (tag.attribute(text, "style").and_then(in_style))
            .or_else(|| self.0.values().any(Option::is_some).then(by_rule).flatten())
            .or_else(|| tag.attribute(text, "face").map(first_of))
    }
}

fn in_style(declarations: &str) -> Option<Face> {
    static FAMILY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:^|[;\s])font-family\s*:\s*((?:&\w+;|[^;])*)")
            .expect("the pattern is valid")
    });
    declarations
        .contains("amily")
        .then(|| FAMILY.captures(declarations))
        .flatten()
        .map(|found| first_of(&found[1]))
}

fn first_of(faces: &str) -> Face {
    Font::for_face(htmlize::unescape(faces).split(',').next().unwrap_or_default().trim())
}
