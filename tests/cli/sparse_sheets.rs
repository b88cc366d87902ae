//! A sheet with a cell far from the others.

use super::*;

#[test]
fn rows_keep_their_width_and_cells_their_names() {
    const LAST_COLUMN: u16 = 16_383;
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().set_name("S").unwrap();
    for (row, cells) in [(0, ["name", "town"]), (1, ["Ann", "Bern"]), (90, ["name", "town"])] {
        sheet.write_row(row, 0, cells).unwrap();
    }
    sheet.write_row(95, 0, ["Eva", "OrlÃ©ans"]).unwrap();
    sheet.write(99, LAST_COLUMN, "GenÃ¨ve").unwrap();
    let shell = Shell::with(&[("far.xlsx", &book.save_to_buffer().unwrap())]);

    let found = shell.run(&["check", "far.xlsx"]).out;
    for expected in ["cell B96", "cell XFD100", "cell A91"] {
        assert!(found.contains(expected), "{expected}: {found}");
    }
    assert_eq!(found.lines().count(), 3, "no row is ragged: {found}");

    let table = shell.run(&["export", "far.xlsx", "--member", "S", "--to", "csv"]).ok().out;
    assert!(table.lines().all(|row| row.matches(',').count() == usize::from(LAST_COLUMN)));
    assert!(table.contains("\nEva,Orléans,,") && table.ends_with(",Genève\r\n"));
}
