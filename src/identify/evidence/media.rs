//! The kind of document, which decides the declarations that count.

use std::path::Path;

use super::{EvidenceKind, tags};
use crate::read::charset::Charset;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Media {
    Html,
    Xml,
    Css,
    Json,
    Script,
    /// CSV or TSV.
    Table,
    Plain,
}

impl Media {
    pub(super) fn of_type(kind: &str, subtype: &str) -> Option<Self> {
        Some(match subtype.rsplit('+').next()? {
            "html" => Self::Html,
            "xml" => Self::Xml,
            "css" => Self::Css,
            "json" => Self::Json,
            "javascript" | "x-javascript" | "ecmascript" => Self::Script,
            "csv" | "tab-separated-values" => Self::Table,
            _ if kind == "text" => Self::Plain,
            _ => return None,
        })
    }

    pub fn of_file(name: &Path) -> Option<Self> {
        Some(match name.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "html" | "htm" | "shtml" => Self::Html,
            "xml" | "xhtml" | "svg" | "rss" | "atom" | "xsl" | "xsd" => Self::Xml,
            "css" => Self::Css,
            "json" | "jsonl" | "ndjson" => Self::Json,
            "js" | "mjs" => Self::Script,
            "csv" | "tsv" | "tab" => Self::Table,
            "txt" | "md" | "log" => Self::Plain,
            _ => return None,
        })
    }

    pub(super) fn sniff(head: &[u8]) -> Self {
        const PAGE_STARTS: &str = "<!doctype html|<html|<head|<meta|<title|<body|<script|<style|<link|\
                                   <div|<table|<h1|<p>|<p |<a ";
        // Keeping ASCII alone sees through a BOM, UTF-16 and UTF-32.
        let ascii = head.iter().take(2048).filter(|byte| (1..0x80).contains(*byte));
        let text: String = ascii.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
        let text = text.trim_start();
        let starts_with_any = |starts: &str| starts.split('|').any(|start| text.starts_with(start));
        // Past any comments and processing instructions.
        let root = tags::start_tags(text.as_bytes()).next().map(|tag| &text[tag.name]);
        let is_rooted_in_html = text.starts_with('<')
            && root.is_some_and(|name| ["html", "head", "meta"].contains(&name));
        let is_cut_comment = text.starts_with("<!--") && root.is_none();
        if text.starts_with("<?xml") && root != Some("html") {
            Self::Xml
        } else if starts_with_any(PAGE_STARTS) || is_rooted_in_html || is_cut_comment {
            Self::Html
        } else if text.starts_with("@charset") {
            Self::Css
        } else if text.starts_with(['{', '[']) && text[1..].trim_start().starts_with(['"', '{']) {
            Self::Json
        } else {
            Self::Plain
        }
    }

    /// How a document of this kind can name its encoding in its own text.
    pub fn own_declaration(self) -> Option<EvidenceKind> {
        match self {
            Self::Html => Some(EvidenceKind::Meta),
            Self::Xml => Some(EvidenceKind::Xml),
            Self::Css => Some(EvidenceKind::Css),
            _ => None,
        }
    }

    /// The encoding that the format itself lays down for when nothing is declared.
    pub fn default_charset(self) -> Option<Charset> {
        matches!(self, Self::Xml | Self::Json).then_some(Charset::UTF_8)
    }

    /// The line with which such a text declares itself.
    pub fn declaration(self, label: &str) -> Option<String> {
        match self {
            Self::Html => Some(format!("<meta charset=\"{label}\">")),
            Self::Xml => Some(format!("<?xml version=\"1.0\" encoding=\"{label}\"?>")),
            Self::Css => Some(format!("@charset \"{label}\";")),
            _ => None,
        }
    }

    /// The type that a server usually sends for it.
    pub fn usual_type(self) -> &'static str {
        match self {
            Self::Html => "text/html",
            Self::Xml => "application/xml",
            Self::Css => "text/css",
            Self::Json => "application/json",
            Self::Script => "text/javascript",
            Self::Table => "text/csv",
            Self::Plain => "text/plain",
        }
    }

    /// Whether a program reads it, so that cleaning could change its meaning.
    pub fn is_code(self) -> bool {
        !matches!(self, Self::Table | Self::Plain)
    }
}
