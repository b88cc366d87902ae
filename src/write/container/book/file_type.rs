//! Making a workbook the kind of file that its name says. Excel opens no other.

use zip::ZipArchive;

use super::parts::Parts;
use crate::issues::{Destination, Stop};
use crate::read::container::package::{self, BOOK};
use crate::read::container::xml::{each, elements};
use crate::read::source::{Source, SourceCursor};

/// The extension, the content type of the main part, and whether it can hold macros.
#[rustfmt::skip]
const TYPES: [(&str, &str, bool); 5] = [
    ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml", false),
    ("xltx", "application/vnd.openxmlformats-officedocument.spreadsheetml.template.main+xml", false),
    ("xlsm", "application/vnd.ms-excel.sheet.macroEnabled.main+xml", true),
    ("xltm", "application/vnd.ms-excel.template.macroEnabled.main+xml", true),
    ("xlam", "application/vnd.ms-excel.addin.macroEnabled.main+xml", true),
];

/// Why a workbook does not fit a kind of file that holds no macros.
#[derive(Debug, thiserror::Error)]
pub enum MacroFault {
    /// With consent, they are left out.
    Macros,
    /// Those of Excel 4, which other sheets can refer to.
    MacroSheets,
}

/// Gives whether macros are left out for it.
pub(super) fn fit(
    source: &Source,
    archive: &mut ZipArchive<SourceCursor>,
    parts: &mut Parts,
    destination: &Destination,
    allows_loss: bool,
) -> Result<bool, Stop> {
    let Some(&(_, wanted, holds_macros)) =
        TYPES.iter().find(|(extension, ..)| destination.has_extension(extension))
    else {
        return Ok(false);
    };
    let links = if holds_macros { Vec::new() } else { package::links(archive, BOOK) };
    let mut dropped: Vec<_> = links
        .iter()
        .filter(|link| link.kind == "vbaProject")
        .map(|link| link.target.clone())
        .collect();
    if links.iter().any(|link| link.kind.ends_with("Macrosheet")) {
        return Err(std::io::Error::other(MacroFault::MacroSheets).into());
    }
    if !dropped.is_empty() && !allows_loss {
        return Err(std::io::Error::other(MacroFault::Macros).into());
    }
    for project in dropped.clone() {
        dropped.extend(
            package::links(archive, &project).into_iter().map(|signature| signature.target),
        );
        dropped.push(package::links_part(&project));
    }
    parts.dropped.extend(dropped.iter().filter_map(|name| package::index_of(archive, name)));
    let mut load = |parts: &mut Parts, name: &str| {
        parts.load(archive, name).map_err(|cause| source.error(cause))
    };
    let types = load(parts, "[Content_Types].xml")?;
    let xml = parts.xml(types);
    let edits = elements(xml, 0..xml.len(), &["Override", "Default"]).filter_map(|(_, listed)| {
        let (name, own) =
            (listed.attribute("PartName").unwrap_or_default(), listed.attribute("ContentType")?);
        if dropped.iter().any(|gone| gone == name.trim_start_matches('/'))
            || !dropped.is_empty() && own.ends_with(".vbaProject")
        {
            return Some((listed.whole, String::new()));
        }
        let is_main = TYPES.iter().any(|(_, known, _)| own.eq_ignore_ascii_case(known));
        (is_main && own != wanted).then(|| listed.setting("ContentType", wanted))
    });
    parts.edit(types, edits.collect());
    if !dropped.is_empty() {
        let links = load(parts, &package::links_part(BOOK))?;
        let xml = parts.xml(links);
        let projects = each(xml, 0..xml.len(), &["Relationship"]).filter(|link| {
            link.attribute("Type").is_some_and(|kind| kind.ends_with("/vbaProject"))
        });
        parts.edit(links, projects.map(|link| (link.whole, String::new())).collect());
    }
    Ok(!dropped.is_empty())
}
