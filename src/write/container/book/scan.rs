//! Finding a workbook's contents in its XML.

use std::collections::BTreeMap;
use std::ops::Range;

use zip::ZipArchive;

use super::area::{Area, CellAddress, FormulaReach, LAST, Reference};
use super::contents::{
    BookContents, CellReader, ConstantCell, Quote, QuoteKind, SheetTable, StoredResult, StoredText,
};
use super::formula::{Formula, FormulaTarget};
use super::parts::Parts;
use super::strings;
use crate::read::container::package::{self, BOOK, Link, Position};
use crate::read::container::xml::{XmlElement, each, elements};
use crate::read::error::ReadCause;
use crate::read::source::SourceCursor;

/// One part's XML.
#[derive(Clone, Copy)]
struct In<'a>(usize, &'a str);

impl BookContents {
    /// A cell that has no text is kept only if it `is_wanted`.
    pub fn read(
        archive: &mut ZipArchive<SourceCursor>,
        parts: &mut Parts,
        is_wanted: impl Fn(&str, Position) -> bool,
    ) -> Result<Self, ReadCause> {
        let (book, links) = (parts.load(archive, BOOK)?, package::links(archive, BOOK));
        let mut contents = Self { has_programs: links.iter().any(is_program), ..Self::default() };
        let shared = links.iter().find(|link| link.kind == "sharedStrings");
        if let Ok(part) =
            parts.load(archive, shared.map_or("xl/sharedStrings.xml", |link| &link.target))
        {
            let xml = parts.xml(part);
            let strings = each(xml, 0..xml.len(), &["si"]);
            contents.shared = (
                part,
                strings.map(|si| (strings::string(xml, si.inside.clone()), si.inside)).collect(),
            );
        }
        for (sheet, (name, path)) in
            package::sheets(parts.xml(book), &links).into_iter().enumerate()
        {
            let part = path.as_ref().map(|path| parts.load(archive, path)).transpose()?;
            if let Some((part, path)) = part.zip(path) {
                contents.add_sheet(In(part, parts.xml(part)), sheet, |position| {
                    is_wanted(&name, position)
                });
                for link in
                    package::links(archive, &path).iter().filter(|link| link.kind == "table")
                {
                    let part = parts.load(archive, &link.target)?;
                    contents.add_table(In(part, parts.xml(part)), sheet);
                }
            }
            contents.sheets.push((name, part));
        }
        let xml = parts.xml(book);
        for name in each(xml, 0..xml.len(), &["definedName"]) {
            let quote = contents.add_formula(In(book, xml), name.inside.clone(), None);
            contents
                .names
                .entry(name.attribute("name").unwrap_or_default().to_lowercase())
                .or_default()
                .push(quote);
        }
        let pivots = archive
            .file_names()
            .flatten()
            .filter(|name| name.contains("pivot") && name.ends_with(".xml"));
        for name in pivots.map(|name| name.to_string()).collect::<Vec<_>>() {
            let part = parts.load(archive, &name)?;
            contents.add_pivot(In(part, parts.xml(part)));
        }
        Ok(contents)
    }

    fn add_formula(
        &mut self,
        In(part, xml): In,
        range: Range<usize>,
        spot: Option<CellAddress>,
    ) -> usize {
        let text = strings::text(&xml[range.clone()]);
        let kind = QuoteKind::Formula(Formula::parse(&text));
        self.quotes.push(Quote { part, range, is_attribute: false, text, kind, spot });
        self.quotes.len() - 1
    }

    fn add_attribute(&mut self, part: usize, element: &XmlElement, name: &str, kind: QuoteKind) {
        if let Some((range, text)) = element.attribute_range(name).zip(element.attribute(name)) {
            let text = strings::unescaped(&text);
            self.quotes.push(Quote { part, range, is_attribute: true, text, kind, spot: None });
        }
    }

    fn add_sheet(&mut self, within: In, sheet: usize, is_wanted: impl Fn(Position) -> bool) {
        let (xml, names) =
            (within.1, &["sheetData", "autoFilter", "conditionalFormatting", "dataValidation"]);
        for (which, element) in elements(xml, 0..xml.len(), names) {
            match which {
                0 => self.add_cells(within, element.inside, sheet, &is_wanted),
                1 => self.add_filter(within, &element, sheet),
                _ => self.add_rule(within, &element, sheet),
            }
        }
    }

    fn add_cells(
        &mut self,
        within: In,
        rows: Range<usize>,
        sheet: usize,
        is_wanted: impl Fn(Position) -> bool,
    ) {
        // Only the first cell of an array has its formula, and only the first that shares one its text.
        let (mut arrays, mut shared) = (Vec::<(Area, usize)>::new(), BTreeMap::new());
        let (xml, mut next) = (within.1, (0, 0));
        for row in each(xml, rows, &["row"]) {
            let number = row.attribute("r").and_then(|number| number.parse::<u32>().ok());
            next = (number.map_or(next.0, |number| number.saturating_sub(1)), 0);
            arrays.retain(|(area, _)| area.last.0 >= next.0);
            for cell in each(xml, row.inside, &["c"]) {
                let spot = (
                    sheet,
                    cell.attribute("r").and_then(|name| package::position(&name)).unwrap_or(next),
                );
                next.1 = spot.1.1 + 1;
                let mut children = [None, None, None];
                elements(xml, cell.inside.clone(), &["v", "is", "f"])
                    .for_each(|(which, child)| children[which] = Some(child));
                let ([value, inline, formula], kind) =
                    (children, cell.attribute("t").unwrap_or_default());
                let reader = formula.map(|formula| {
                    let group = formula
                        .attribute("si")
                        .filter(|_| formula.attribute("t").as_deref() == Some("shared"));
                    let known = group
                        .as_ref()
                        .filter(|_| formula.inside.is_empty())
                        .and_then(|group| shared.get(group).copied());
                    let (quote, home) = known.unwrap_or_else(|| {
                        (self.add_formula(within, formula.inside.clone(), Some(spot)), spot.1)
                    });
                    let area = formula
                        .attribute("ref")
                        .filter(|_| group.is_none())
                        .and_then(|area| Area::parse(sheet, &area));
                    arrays.extend(
                        area.filter(|area| area.cell().is_none())
                            .map(|area| (area, self.readers.len())),
                    );
                    shared.extend(group.map(|group| (group, (quote, home))));
                    let reach = FormulaReach::of(home, Area::of_cell(spot));
                    self.readers.push(CellReader {
                        sheet,
                        quote: Some(quote),
                        reach,
                        ..CellReader::default()
                    });
                    self.readers.len() - 1
                });
                let reader =
                    reader.or_else(|| Some(arrays.iter().find(|(area, _)| area.has(spot))?.1));
                let plain = value
                    .as_ref()
                    .filter(|_| kind == "str")
                    .map(|value| strings::text(&xml[value.inside.clone()]));
                if let Some(reader) = reader {
                    let element = inline.or(value).map(|result| [result.whole, result.inside]);
                    let is_ordinary = ["", "n", "b", "str"].contains(&kind.as_str());
                    self.readers[reader].results.push(StoredResult {
                        spot,
                        element,
                        text: plain,
                        is_ordinary,
                    });
                    continue;
                }
                let number = value.filter(|_| kind == "s").and_then(|value| {
                    Some((xml[value.inside.clone()].trim().parse().ok()?, value.inside))
                });
                let text = match (number, inline, plain) {
                    (Some((number, range)), ..) => StoredText::Shared(number, range),
                    (_, Some(inline), _) => StoredText::Inline(
                        strings::string(xml, inline.inside.clone()),
                        inline.inside,
                    ),
                    (.., Some(text)) => StoredText::Plain(text),
                    _ if is_wanted(spot.1) => StoredText::NoText,
                    _ => continue,
                };
                self.cells.insert(spot, ConstantCell { whole: cell.whole, text });
            }
            next.0 = next.0.saturating_add(1);
        }
    }

    fn add_filter(&mut self, In(part, xml): In, filter: &XmlElement, sheet: usize) {
        let Some(area) = filter.attribute("ref").and_then(|area| Area::parse(sheet, &area)) else {
            return;
        };
        for column in each(xml, filter.inside.clone(), &["filterColumn"]) {
            for (which, value) in elements(xml, column.inside.clone(), &["filter", "customFilter"])
            {
                self.add_attribute(
                    part,
                    &value,
                    "val",
                    if which == 0 { QuoteKind::Value } else { QuoteKind::Pattern },
                );
            }
            let offset = column.attribute("colId").and_then(|offset| offset.parse::<u16>().ok());
            let column = area.first.1 + u32::from(offset.unwrap_or(0));
            // Rows that are added below its range are filtered too.
            let own = vec![Area { sheet, first: (area.first.0, column), last: (LAST.0, column) }];
            self.readers.push(CellReader { sheet, own, ..CellReader::default() });
        }
    }

    /// A conditional format or a validation. In an extension, its parts are elements of their own.
    fn add_rule(&mut self, within: In, rule: &XmlElement, sheet: usize) {
        let In(part, xml) = within;
        let listed = rule.attribute("sqref").or_else(|| {
            Some(strings::text(&xml[each(xml, rule.inside.clone(), &["sqref"]).next()?.inside]))
        });
        let own: Vec<_> = listed
            .unwrap_or_default()
            .split(' ')
            .filter_map(|area| Area::parse(sheet, area))
            .collect();
        let hull = own.iter().copied().reduce(|one, other| Area {
            sheet,
            first: (one.first.0.min(other.first.0), one.first.1.min(other.first.1)),
            last: (one.last.0.max(other.last.0), one.last.1.max(other.last.1)),
        });
        let reach = hull.map_or(FormulaReach::ANYWHERE, |hull| FormulaReach::of(hull.first, hull));
        for rule in each(xml, rule.inside.clone(), &["cfRule"]) {
            self.add_attribute(part, &rule, "text", QuoteKind::Pattern);
        }
        for (_, formula) in
            elements(xml, rule.inside.clone(), &["formula", "formula1", "formula2", "f"])
        {
            let inner = each(xml, formula.inside.clone(), &["f"]).next();
            let quote = self.add_formula(within, inner.unwrap_or(formula).inside, None);
            let Quote { text, kind, .. } = &mut self.quotes[quote];
            if rule.attribute("type").as_deref() == Some("list") && text.starts_with('"') {
                *kind = QuoteKind::List(Formula::parse(text));
            }
            self.readers.push(CellReader {
                sheet,
                quote: Some(quote),
                reach,
                own: own.clone(),
                ..CellReader::default()
            });
        }
    }

    fn add_table(&mut self, within: In, sheet: usize) {
        let In(part, xml) = within;
        let Some(table) = each(xml, 0..xml.len(), &["table"]).next() else { return };
        let Some(area) = table.attribute("ref").and_then(|area| Area::parse(sheet, &area)) else {
            return;
        };
        let mut headings = Vec::new();
        for (which, element) in elements(xml, table.inside.clone(), &["autoFilter", "tableColumn"])
        {
            if which == 0 {
                self.add_filter(within, &element, sheet);
                continue;
            }
            headings.push(strings::unescaped(&element.attribute("name").unwrap_or_default()));
            if table.attribute("headerRowCount").as_deref() != Some("0") {
                self.add_attribute(part, &element, "name", QuoteKind::Value);
            }
            self.add_attribute(part, &element, "totalsRowLabel", QuoteKind::Value);
            for (_, formula) in
                elements(xml, element.inside, &["calculatedColumnFormula", "totalsRowFormula"])
            {
                self.add_formula(within, formula.inside, None);
            }
        }
        let has_header_row = table.attribute("headerRowCount").as_deref() != Some("0");
        let has_totals = table.attribute("totalsRowCount").is_some_and(|count| count != "0");
        let rows = [has_header_row.then_some(area.first.0), has_totals.then_some(area.last.0)];
        let own = rows.into_iter().flatten().map(|row| Area {
            sheet,
            first: (row, area.first.1),
            last: (row, area.last.1),
        });
        self.readers.push(CellReader { sheet, own: own.collect(), ..CellReader::default() });
        self.tables.push(SheetTable {
            name: table.attribute("displayName").or(table.attribute("name")).unwrap_or_default(),
            area,
            headings,
            has_header_row,
            is_queried: table.attribute("tableType").is_some_and(|kind| kind != "worksheet"),
        });
    }

    /// A pivot table, its cache's definition or its records.
    fn add_pivot(&mut self, In(part, xml): In) {
        let names = &[
            "worksheetSource",
            "rangeSet",
            "sharedItems",
            "groupItems",
            "s",
            "customFilter",
            "dataField",
            "calculatedItem",
        ];
        for (which, element) in elements(xml, 0..xml.len(), names) {
            match which {
                0 | 1 => {
                    let reference =
                        element.attribute("ref").and_then(|area| Reference::parse(&area));
                    let cells = reference.map(|reference| FormulaTarget::Cells {
                        sheet: element.attribute("sheet"),
                        reference,
                    });
                    let pivot_source = cells.or(element.attribute("name").map(FormulaTarget::Name));
                    self.readers.push(CellReader { pivot_source, ..CellReader::default() });
                }
                2 | 3 => {
                    let first = self.quotes.len();
                    each(xml, element.inside, &["s"])
                        .for_each(|item| self.add_attribute(part, &item, "v", QuoteKind::Value));
                    self.pivot_items.push(first..self.quotes.len());
                }
                4 => self.add_attribute(part, &element, "v", QuoteKind::Value),
                5 => self.add_attribute(part, &element, "val", QuoteKind::Pattern),
                6 => self.add_attribute(part, &element, "name", QuoteKind::Value),
                _ => self.has_calculated_items = true,
            }
        }
    }
}

fn is_program(link: &Link) -> bool {
    ["vbaProject", "connections", "xlMacrosheet"].contains(&link.kind.as_str())
}
