//! The parts of an `.xlsx` file, and the links between them.

use std::io::Read;

use zip::ZipArchive;

use super::LARGEST_WORKBOOK;
use super::xml::each;
use crate::read::container::Fault;
use crate::read::error::ReadCause;
use crate::read::source::SourceCursor;

pub const BOOK: &str = "xl/workbook.xml";

/// A row and a column, from 0.
pub type Position = (u32, u32);

pub struct Link {
    pub id: String,
    /// The last word of its type, such as `worksheet`.
    pub kind: String,
    /// The name of the part that it leads to.
    pub target: String,
}

/// Office does not mind the case of a part's name.
pub fn index_of(archive: &ZipArchive<SourceCursor>, name: &str) -> Option<usize> {
    archive.index_for_name(name).or_else(|| {
        let is_it = |own: &str| own.replace('\\', "/").eq_ignore_ascii_case(name);
        archive.file_names().position(|own| own.is_ok_and(|own| is_it(&own)))
    })
}

pub fn part(archive: &mut ZipArchive<SourceCursor>, name: &str) -> Result<String, ReadCause> {
    let (index, mut xml) = (index_of(archive, name).ok_or(Fault::UnreadWorkbook)?, String::new());
    archive
        .by_index(index)?
        .take(LARGEST_WORKBOOK)
        .read_to_string(&mut xml)
        .map_err(|_| Fault::UnreadWorkbook)?;
    Ok(xml)
}

/// The name of the part that has the links of the part called `name`.
pub fn links_part(name: &str) -> String {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    format!("{folder}/_rels/{file}.rels")
}

/// Those from the part called `name`.
pub fn links(archive: &mut ZipArchive<SourceCursor>, name: &str) -> Vec<Link> {
    let xml = part(archive, &links_part(name)).unwrap_or_default();
    let links = each(&xml, 0..xml.len(), &["Relationship"]).filter_map(|link| {
        Some(Link {
            id: link.attribute("Id")?,
            kind: link.attribute("Type")?.rsplit('/').next()?.into(),
            target: resolved(name, &link.attribute("Target")?),
        })
    });
    links.collect()
}

fn resolved(from: &str, target: &str) -> String {
    // Some programs start at the root without saying so.
    let is_absolute = target.starts_with('/') || target.starts_with("xl/");
    let mut steps: Vec<_> = if is_absolute { Vec::new() } else { from.split('/').collect() };
    steps.pop();
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            name => steps.push(name),
        }
    }
    steps.join("/")
}

/// The name of each sheet that `book` lists, in order, and that of its part.
pub fn sheets(book: &str, links: &[Link]) -> Vec<(String, Option<String>)> {
    let sheets = each(book, 0..book.len(), &["sheet"]).map(|sheet| {
        let id = sheet.attribute("id");
        let link = links.iter().find(|link| Some(&link.id) == id.as_ref());
        (sheet.attribute("name").unwrap_or_default(), link.map(|link| link.target.clone()))
    });
    sheets.collect()
}

/// For a name such as `AB7`.
pub fn position(cell: &str) -> Option<Position> {
    let (letters, digits) = cell.split_at(cell.find(|c: char| !c.is_ascii_alphabetic())?);
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column(letters)?))
}

/// From 0, for a name such as `AB`.
pub fn column(letters: &str) -> Option<u32> {
    let is_name = letters.len() <= 3 && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    let add =
        |number: u32, letter: u8| number * 26 + u32::from(letter.to_ascii_uppercase() - b'A') + 1;
    is_name.then(|| letters.bytes().fold(0, add))?.checked_sub(1)
}
