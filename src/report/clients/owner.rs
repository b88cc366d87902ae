//! Settings for whoever serves the text. `tools/checks/check_servers.py` runs them on the real
//! servers.

use super::fixes::Fixes;
use crate::identify::evidence::{Ladder, Media};
use crate::read::charset::Charset;
use crate::report::causes::{Causes, Party};

/// The types to which nginx adds a charset unless it is told of more.
const NGINX_TYPES: [&str; 5] =
    ["text/html", "text/xml", "text/plain", "application/javascript", "application/rss+xml"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnerFix {
    pub place: &'static str,
    pub fix: String,
    pub why: &'static str,
}

impl Fixes {
    /// One change to the text, and one to any of the servers.
    pub fn for_owner(&self, ladder: &Ladder, causes: &Causes) -> Vec<OwnerFix> {
        let fix = |place, fix, why| OwnerFix { place, fix, why };
        let is_in_the_data =
            !causes.list.is_empty() && causes.list.iter().all(|own| own.party == Party::StoredData);
        // No setting is at fault, and none has to change unless an export changes the encoding.
        if is_in_the_data && (!self.needs_export() || self.charset == Charset::UTF_8) {
            let why = "If the text is a file, this repairs it. The header can stay as it is.";
            return Vec::from_iter(
                self.needs_export().then(|| fix("The file", self.convert(), why)),
            );
        }
        let may_stay = self.media != Media::Json || self.charset == Charset::UTF_8;
        let kept = self.web_label().filter(|_| {
            self.has_safe_label && self.charset.code_unit() == 1 && !self.needs_export() && may_stay
        });
        let own = match &kept {
            Some(label) => self.media.declaration(label).map(|line| {
                fix("In the text", line, "At the very top, in place of any other declaration. A charset in the header overrides it, so correct the server too.")
            }),
            None => Some(fix("The file", self.convert(), "No label makes every program read it right, so convert it to UTF-8 first. Then correct the server.")),
        };
        own.into_iter().chain(server_settings(ladder, kept.as_deref().unwrap_or("utf-8"))).collect()
    }
}

/// The header that names `label`, and then how each server is made to send it.
pub fn server_settings(ladder: &Ladder, label: &str) -> [OwnerFix; 4] {
    let (fix, essence) = (|place, fix, why| OwnerFix { place, fix, why }, ladder.safe_essence());
    let header = format!("Content-Type: {essence}; charset={label}");
    let apache = match ladder.media {
        Media::Html | Media::Plain => format!("AddDefaultCharset {label}"),
        Media::Xml => format!("AddCharset {label} .xml .xhtml .svg .rss .atom"),
        Media::Css => format!("AddCharset {label} .css"),
        Media::Json => format!("AddCharset {label} .json"),
        Media::Script => format!("AddCharset {label} .js .mjs"),
        Media::Table => format!("AddCharset {label} .csv .tsv"),
    };
    let types = if NGINX_TYPES.contains(&essence) {
        String::new()
    } else {
        format!(" charset_types {essence};")
    };
    [
        fix("The header", header.clone(), "Most HTTP libraries read nothing else."),
        fix(
            "Apache",
            apache,
            "In the configuration or .htaccess, in place of any other charset for these files.",
        ),
        fix(
            "nginx",
            format!("charset {label};{types}"),
            "In the server or location block, in place of any other charset line.",
        ),
        fix(
            "PHP",
            format!("header('{header}');"),
            "Before any output. Unless it is told otherwise, PHP says UTF-8 whatever the server's setting.",
        ),
    ]
}
