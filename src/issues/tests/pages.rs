//! A page's tables, read as a browser reads them.

use super::*;
use crate::format::{FlawKind, PageFault};

fn table(page: &str, table: Option<usize>) -> Result<String, Stop> {
    let choices = Choices { format: Some(Format::Csv), table, ..Choices::default() };
    Ok(output(&plan_for("a.html", page, choices).in_blocks_of(7))?.0.replace("\r\n", "|"))
}

#[test]
fn spans_are_filled_in_and_end_tags_supplied() {
    for (page, rows) in [
        ("<table><tr><td rowspan=2 colspan=2>a<td>b<tr><td>c<tr><td>d", "a,a,b|a,a,c|d,,|"),
        (
            "<table><tfoot><td>f<td>g<tbody><td rowspan=0>a<td>b<tr><td>c<thead><th>h<th>i",
            "h,i|a,b|a,c|f,g|",
        ),
        (
            "<table>stray<td> a \n <b>b</b>c&amp;<br> d <td><p>e<p>f<script>x</script><td>&nbsp;",
            "\"a bc&\nd\",\"e\nf\",|",
        ),
        (
            "<table><caption>c</caption><tr><td>th&Atilde;&copy; <i>vert</i></td>x<td>=1+1",
            "thé vert,'=1+1|",
        ),
    ] {
        assert_eq!(table(page, None).unwrap(), rows);
    }
}

#[test]
fn tables_are_numbered_as_they_start() {
    let page = "<table><td>a<table><td>b<td>c<td>d</table><td>e</td><table><td>f";
    let numbered = [Some(0), Some(1), Some(2), None].map(|number| table(page, number).unwrap());
    assert_eq!(numbered, ["\"a\nb c d\",e|", "b,c,d|", "f|", "b,c,d|"]);
}

#[test]
fn what_gives_no_table_is_refused_with_its_cause() {
    let huge =
        format!("<table><tr>{}{}", "<td colspan=99999 rowspan=0>".repeat(10), "<tr>".repeat(300));
    for (page, number, fault) in [
        ("<p>a,b", None, PageFault::NoSuchTable { tables: 0 }),
        ("<table><td>a", Some(1), PageFault::NoSuchTable { tables: 1 }),
        (&huge, None, PageFault::TableTooLarge),
    ] {
        assert!(
            matches!(table(page, number), Err(Stop::Refused(Refusal::Table(FlawKind::Page(found)))) if found == fault)
        );
    }
}

#[test]
fn a_cell_has_what_a_reader_sees_of_it() {
    let page = "<svg><title/></svg><div hidden><table><td><span style='DISPLAY: none'>07<span>1</span></span>7<td><del>9</del>8<sup>50</sup> m<sup>2</sup><td><b hidden>open<td>a</th>b</thead>c";
    assert_eq!(table(page, None).unwrap(), "7,9 8 50 m2,,abc|");
}
