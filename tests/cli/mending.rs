//! Broken rows, and trimming.

use super::*;

fn exported(table: &str, flags: &[&str]) -> Ran {
    let shell = Shell::with(&[("a.csv", table.as_bytes())]);
    shell.run(&[&["export", "a.csv", "--no-bom", "--delimiter=|"], flags].concat())
}

#[track_caller]
fn assert_rows(table: &str, wanted: &[&str]) {
    for line_end in ["\n", "\r\n", "\r"] {
        let ran = exported(&table.replace('\n', line_end), &[]).ok();
        assert_eq!(ran.out.split_terminator("\r\n").collect::<Vec<_>>(), wanted, "{line_end:?}");
    }
}

#[test]
fn a_quote_that_only_rows_follow_is_text() {
    assert_rows(
        "id;item;n\n1;\"7 disc;3\n2;cafÃ©;4\n",
        &["id|item|n", "1|\"\"\"7 disc\"|3", "2|café|4"],
    );
    assert_rows(
        "id,item,n\n1,\"a,3\n2,\"b, c\",4\n3,\"d,5\n4,\"e,6\n5,f,7\n6,g,8",
        &[
            "id|item|n",
            "1|\"\"\"a\"|3",
            "2|b, c|4",
            "3|\"\"\"d\"|5",
            "4|\"\"\"e\"|6",
            "5|f|7",
            "6|g|8",
        ],
    );
    let long = format!("id,item,n\n1,\"a,3\n{}", "2,b,4\n".repeat(120_000));
    exported(&long, &[]).says(0, "120,002 rows").says(0, "1 row mended");
    exported(&long, &["--no-repair"]).says(1, "never closed");
}

#[test]
fn a_file_that_may_be_cut_short_in_a_quote_is_refused() {
    for end in [
        "1,\"a",
        "1,\"a\n",
        "1,\"a\nb,c",
        "1,\"Hello\nsee you, Bob\n",
        "1,\"a\nb\n2,c\n",
        "1,\"a,b\n2,c\n",
    ] {
        exported(&format!("id,note\n0,x\n{end}"), &[]).says(1, "line 3 is never closed");
    }
}

#[test]
fn rows_that_were_saved_as_one_cell_are_taken_out() {
    assert_rows("\"id;item\"\n\"1;\"\"a;b\"\"\"\n\"2;Ã©tÃ©\"\n", &["id|item", "1|a;b", "2|été"]);
    assert_rows(
        "id,item\n1,nut\n\"2,\"\"a, b\"\"\"\n3,pin\n",
        &["id|item", "1|nut", "2|a, b", "3|pin"],
    );
    assert_rows(
        &format!("a;b;c\n{}", "\"1;\"\"x\"\";2\"\n".repeat(6)),
        &[&["a|b|c"][..], &["1|x|2"; 6]].concat(),
    );
    let shell = Shell::with(&[("a.csv", b"\"a,b\"\n\"1,2\"\n")]);
    assert!(shell.run(&["check", "a.csv"]).out.contains("this whole row is in quotes"));
}

#[test]
fn one_column_that_splits_evenly_stays_one() {
    assert_rows("tags\n\"a,b\"\n\"c,d\"\n", &["tags", "a,b", "c,d"]);
    assert_rows("\"Name, first\"\n\"Roe, Ann\"\n", &["Name, first", "Roe, Ann"]);
    assert_rows("\"1,50\"\n\"2,75\"\n", &["1,50", "2,75"]);
    assert_rows("a,b,c\n1,2,3\n\"Net, in EUR, May\"\n", &["a|b|c", "1|2|3", "Net, in EUR, May"]);
}

#[test]
fn a_recipe_joins_the_lines_of_a_row_wherever_a_block_ends() {
    let recipe = b"version = 2\n[[row]]\nbefore = \"1,a\\nb\"\nafter = \"1,a b\"\n";
    let table = format!("id,note\n{}", "1,a\nb\n2,cd\n".repeat(80_000));
    let shell = Shell::with(&[("a.csv", table.as_bytes()), ("r.toml", recipe)]);
    let ran = shell
        .run(&["export", "a.csv", "--recipe=r.toml", "--no-bom"])
        .says(0, "80,000 rows mended");
    assert!(ran.out == format!("id,note\r\n{}", "1,a b\r\n2,cd\r\n".repeat(80_000)));
}

#[test]
fn cells_are_trimmed_only_when_asked_and_habits_are_noted() {
    let table = "id, name\n1, Ann \n2, =1\n";
    assert!(
        exported(table, &[]).says(0, "a space follows each separator").out.contains("1| Ann \r")
    );
    assert_eq!(
        exported(table, &["--clean=trim"]).says(0, "3 cells trimmed").out,
        "id|name\r\n1|Ann\r\n2|'=1\r\n"
    );
    exported("a;b;\n1;2;\n", &[]).says(0, "each row ends in a separator");
}
