//! A dump loads with the same data, but for the repairs. `tools/checks/check_dump.py` asks a real
//! server.

use super::*;
use crate::text::misreading::misread;

const BREAD: &str = "Свежий хлеб каждое утро";

fn garbled(text: &str) -> String {
    misread(text, Charset::WINDOWS_1252)
}

/// The same in blocks of any size.
fn exported(dump: impl AsRef<[u8]>) -> (Vec<u8>, Tally) {
    let plan = plan_for("site.sql", dump, Choices::default());
    let [whole, in_blocks] = [plan.clone(), plan.in_blocks_of(7)].map(|plan| {
        let mut out = Vec::new();
        let tally = plan.run_writing(&mut out, None, &Progress::default()).unwrap();
        (out, tally)
    });
    assert_eq!(whole.0, in_blocks.0);
    whole
}

fn dump(names: &str, table: &str, rows: &str) -> String {
    format!(
        "/*!40101 SET NAMES {names} */;\nCREATE TABLE `x` ({table};\nINSERT INTO `x` VALUES {rows};\n"
    )
}

fn holds(tally: &Tally) -> Vec<(Hold, u64)> {
    tally.held.iter().map(|(hold, held)| (*hold, held.count)).collect()
}

#[test]
fn binary_values_pass_through_and_are_no_evidence() {
    let noise: Vec<u8> = (0x80..=0xFF).chain(1..9).cycle().take(3_000).collect();
    let file = |names: &str, text: &[u8]| {
        let start = dump(names, "`b` blob, `t` text, `v` varbinary(9)) CHARSET=latin1", "");
        [
            start.trim_end_matches(";\n").as_bytes(),
            b"('",
            &noise,
            b"','",
            text,
            b"','\xC3\x83\xC2\xA9');\n",
        ]
        .concat()
    };
    let right = file("utf8mb4", "thé à côté".as_bytes());
    assert_eq!(exported(&right).0, right);
    assert_eq!(exported(file("utf8mb4", garbled("thé à côté").as_bytes())).0, right);
    assert_eq!(exported(file("latin1", b"th\xE9 \xE0 c\xF4t\xE9")).0, right);
}

#[test]
fn a_backslash_that_is_half_of_a_character_is_escaped_in_a_binary_value() {
    let file = |names: &str, blob: &[u8]| {
        [format!("SET NAMES {names};\nINSERT INTO t VALUES (_binary '").as_bytes(), blob, b"');"]
            .concat()
    };
    assert_eq!(exported(file("sjis", b"\x95\\")).0, file("utf8mb4", b"\x95\\\\"));
}

#[test]
fn a_statement_with_its_own_character_set_keeps_its_bytes() {
    let view = b"SET @saved_cs_client = @@character_set_client;\nSET character_set_client = latin1;\n\
                 CREATE VIEW v AS SELECT 'K\xC3\xB6ln', 'th\xE9';\nSET character_set_client = @saved_cs_client;\n";
    let file = |rows: &str| [dump("utf8mb4", "t text)", rows).as_bytes(), view].concat();
    assert_eq!(exported(file("('thÃ© vert')")).0, file("('thé vert')"));
}

#[test]
fn only_a_column_that_needs_it_is_widened() {
    for (before, after) in [
        (
            "t tinytext, u text) CHARSET=latin1",
            "t text CHARACTER SET utf8mb4 COLLATE utf8mb4_swedish_ci, u text) CHARSET=latin1",
        ),
        (
            "t varchar(90) COLLATE latin2_bin NOT NULL, u text)",
            "t varchar(90) COLLATE utf8mb4_bin NOT NULL, u text)",
        ),
        (
            "t char(90) CHARACTER SET ascii, u text)",
            "t char(90) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci, u text)",
        ),
        ("t text, u text) CHARSET=utf8", "t text, u text) CHARSET=utf8"),
    ] {
        let rows =
            |write: fn(&str) -> String| format!("('{}','{}')", write(BREAD), write("thé vert"));
        let (written, tally) = exported(dump("utf8", before, &rows(garbled)));
        assert_eq!(String::from_utf8(written).unwrap(), dump("utf8", after, &rows(str::to_owned)));
        assert_eq!(tally.syntax.widened.len(), usize::from(before != after));
    }
    let emoji =
        exported(dump("utf8", "t text) CHARSET=utf8", &format!("('{}')", garbled("thé 🍵"))));
    let widened = "t text CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci) CHARSET=utf8";
    assert_eq!(emoji.0, dump("utf8mb4", widened, "('thé 🍵')").as_bytes());
}

#[test]
fn a_value_that_its_table_cannot_take_stays_and_is_named() {
    let bread = format!("('{}')", garbled(BREAD));
    for (table, rows, hold) in [
        ("t varchar(255), KEY (t)) ENGINE=MyISAM CHARSET=latin1", bread.as_str(), Hold::Column),
        ("t varchar(99), u text AS (lower(t))) CHARSET=latin1", &bread, Hold::Computed),
        ("t varchar(99) PRIMARY KEY) CHARSET=utf8mb4", "('THE VERT'),('thÃ© vert')", Hold::Key),
        (
            "t varchar(99)) CHARSET=utf8mb4; ALTER TABLE x ADD UNIQUE KEY k (t(3))",
            "('thé noir'),('thÃ© vert')",
            Hold::Key,
        ),
        ("t set('a')) CHARSET=utf8mb4", "('thÃ© vert')", Hold::Choice),
    ] {
        let dump = dump("utf8mb4", table, rows);
        let (written, tally) = exported(&dump);
        assert_eq!((String::from_utf8(written).unwrap(), holds(&tally)), (dump, vec![(hold, 1)]));
    }
}

#[test]
fn utf8_in_a_latin1_dump_stays_as_it_was_loaded_where_it_cannot_be_put_right() {
    let table = "t varchar(255), KEY (t)) ENGINE=MyISAM CHARSET=latin1";
    let (written, tally) = exported(dump("latin1", table, &format!("('{BREAD}'),('thé vert')")));
    let expected = dump("utf8mb4", table, &format!("('{}'),('thé vert')", garbled(BREAD)));
    assert_eq!(
        (String::from_utf8(written).unwrap(), holds(&tally)),
        (expected, vec![(Hold::Column, 1)])
    );
}

#[test]
fn a_legacy_site_keeps_its_serialised_lengths() {
    let dump = dump("utf8mb4", "t text) CHARSET=latin1", r#"('s:5:\"crème\";'),('s:3:\"thé\";')"#);
    assert_eq!(exported(&dump).0, dump.as_bytes());
}

#[test]
fn a_database_becomes_utf8_if_its_values_need_that() {
    let file = |encoding: &str, locale: &str, text: &str| {
        format!(
            "SET client_encoding = 'UTF8';\nCREATE DATABASE a WITH ENCODING = '{encoding}' LOCALE = '{locale}';\n\
             COPY t (a) FROM stdin;\n{text}\n\\.\n"
        )
    };
    let kept = exported(file("LATIN1", "fr_FR@euro", "thÃ© vert")).0;
    assert_eq!(kept, file("LATIN1", "fr_FR@euro", "thé vert").as_bytes());
    let changed = exported(file("LATIN1", "fr_FR@euro", &garbled(BREAD))).0;
    assert_eq!(changed, file("UTF8", "fr_FR.UTF-8", BREAD).as_bytes());
}

#[test]
fn a_dump_in_utf16_is_followed_too() {
    let file = |table: &str, text: &str| dump("utf8mb4", table, &format!("('{text}')"));
    let wide = encode(
        &format!("\u{FEFF}{}", file("t char(99) COLLATE latin1_bin)", &garbled(BREAD))),
        Charset::UTF_16LE,
    );
    assert_eq!(exported(wide).0, file("t char(99) COLLATE utf8mb4_bin)", BREAD).as_bytes());
}

fn text(dump: &str) -> (String, Tally) {
    let (written, tally) = exported(dump);
    (String::from_utf8(written).unwrap(), tally)
}

fn in_latin1(statement: &str) -> String {
    format!(
        "SET @saved_cs_client = @@character_set_client;\nSET character_set_client = latin1;\n\
         {statement};\nSET character_set_client = @saved_cs_client;\n"
    )
}

#[test]
fn a_view_goes_on_finding_its_rows() {
    let file = |rows: &str, test: &str| {
        dump("utf8mb4", "t varchar(40) UNIQUE) CHARSET=latin1", rows)
            + &in_latin1(&format!("CREATE VIEW v AS SELECT 1 FROM x WHERE {test}"))
    };
    for test in ["t =@'thé vert'", "x.t NOT LIKE@'thé%'", "t IN ('a',@'thé vert')"] {
        let (written, _) = text(&file("('thÃ© vert')", &test.replace('@', "")));
        assert_eq!(written, file("('thé vert')", &test.replace('@', " _utf8mb4")));
    }
    for (rows, test, expected) in [
        ("('thÃ© vert')", "locate('thé', t)", vec![(Hold::Quoted, 1)]),
        (
            "('thÃ© vert'),('thÃ© noir'),('thé noir')",
            "t LIKE 'thé%'",
            vec![(Hold::Key, 1), (Hold::Quoted, 1)],
        ),
    ] {
        let (written, tally) = text(&file(rows, test));
        assert_eq!((written, holds(&tally)), (file(rows, test), expected));
    }
}

#[test]
fn a_default_keeps_no_row_from_being_repaired() {
    let file = |names: &str| {
        format!(
            "SET NAMES {names};\nSET @saved_cs_client = @@character_set_client;\n\
             SET character_set_client = utf8;\nCREATE TABLE `x` (t char(9) DEFAULT 'thÃ©') CHARSET=latin1;\n\
             SET character_set_client = @saved_cs_client;\nINSERT INTO x VALUES ('thé');"
        )
    };
    assert_eq!(text(&file("latin1")).0, file("utf8mb4"));
}

#[test]
fn what_a_trigger_writes_to_is_widened_or_the_value_stays() {
    let file = |own: &str, log: &str, value: &str| {
        dump("utf8mb4", &format!("t char(99){own}) CHARSET=latin1"), &format!("('{value}')"))
            + "DELIMITER $$\nCREATE TRIGGER a AFTER UPDATE ON x FOR EACH ROW BEGIN SET @a = 1;\n\
               INSERT INTO log VALUES ('a', OLD.t); END$$\nDELIMITER ;\n"
            + &format!(
                "CREATE TABLE log (kind char(1), t char(255){log}) ENGINE=MyISAM CHARSET=latin1;"
            )
    };
    let wide = " CHARACTER SET utf8mb4 COLLATE utf8mb4_swedish_ci";
    assert_eq!(text(&file("", "", &garbled(BREAD))).0, file(wide, wide, BREAD));
    for own in ["", wide] {
        let stuck = file(own, ", KEY (t)", &garbled(BREAD));
        let (written, tally) = text(&stuck);
        assert_eq!((written, holds(&tally)), (stuck, vec![(Hold::Column, 1)]));
    }
}

#[test]
fn a_value_that_stays_in_a_key_stays_everywhere_and_its_columns_are_named() {
    let file = |other: &str| {
        format!("CREATE TABLE `a` (tea text);\nINSERT INTO a VALUES ('thÃ© vert'),('{other}');\n")
            + &dump("utf8mb4", "t char(40) UNIQUE)", "('thÃ© vert'),('thé vert')")
    };
    let (written, tally) = text(&file("un thÃ© vert"));
    assert_eq!(written, file("un thé vert"));
    let plan = plan_for("site.sql", file(""), Choices::default());
    let warnings = tally.warnings(&plan);
    assert!(warnings[0].ends_with("(see x.t on line 5)") && warnings[0].contains("unique key"));
    assert!(warnings[1].ends_with("(see a.tea on line 2)"), "{warnings:?}");
}

#[test]
fn the_site_is_told_to_connect_in_utf8_only_if_its_text_changes() {
    for (names, value, is_told) in [
        ("utf8mb4", "thÃ© vert".as_bytes(), true),
        ("latin1", "thé vert".as_bytes(), true),
        ("latin1", b"th\xE9 vert", false),
        ("latin1", b"tea", false),
        ("utf8mb4", "thé vert".as_bytes(), false),
    ] {
        let file = dump(names, "t text) CHARSET=latin1", "('@')");
        let (start, end) = file.split_once('@').unwrap();
        let file = [start.as_bytes(), value, end.as_bytes()].concat();
        let changes = exported(&file).1.changes(&plan_for("a.sql", &file, Choices::default()));
        assert_eq!(changes.join("").contains("connect in utf8mb4"), is_told, "{changes:?}");
    }
}

#[test]
fn sqlite_s_line_ends_count_as_one_byte_and_its_keys_are_known() {
    let file = |table: &str, rows: &str| {
        format!(
            "PRAGMA foreign_keys=OFF;\nCREATE TABLE {table};\nINSERT INTO \"a b\" VALUES{rows};\n"
        )
    };
    for (call, len) in [
        (r#"replace('s:#:"@\n";','\n',char(10))"#, 1),
        (r#"replace(replace('s:#:"@\n\r\012";','\r',char(13)),'\012',char(10))"#, 4),
        (r#"unistr('s:#:"@\u000a\\";')"#, 2),
    ] {
        let row = |value: &str| {
            let call = call.replace('#', &(value.len() + len).to_string()).replace('@', value);
            file("\"a b\"(t)", &format!("({call})"))
        };
        assert_eq!(text(&row("thÃ© vert")).0, row("thé vert"));
    }
    for table in
        ["[a b]([c d] text COLLATE 'nocase' PRIMARY KEY)", "[a b](t COLLATE NOCASE UNIQUE)"]
    {
        let dump = file(table, "('Thé vert'),('thÃ© vert')");
        let (written, tally) = text(&dump);
        assert_eq!((written, holds(&tally)), (dump, vec![(Hold::Key, 1)]));
    }
}

#[test]
fn names_in_double_quotes_and_marked_strings_are_understood() {
    for template in [
        "/*!40101 SET NAMES utf8mb4 */;\nCREATE TABLE \"x\" (\"b\" blob, \"t\" text);\n\
         INSERT INTO \"x\" VALUES ('thÃ© vert','@');\nINSERT INTO x VALUES ('',\"@\");",
        "SET NAMES utf8mb4;\nINSERT INTO x VALUES (_utf8mb4'@', _latin1'thÃ© vert');\nSELECT _note '@';",
    ] {
        assert_eq!(text(&template.replace('@', "thÃ© vert")).0, template.replace('@', "thé vert"));
    }
    let file = |name: &str, value: &str| format!("INSERT INTO `x` VALUES (_{name}'{value}');");
    assert_eq!(text(&file("utf8", &garbled("thé 🍵"))).0, file("utf8mb4", "thé 🍵"));
}

#[test]
fn a_column_that_other_definitions_depend_on_is_not_changed() {
    let bread = format!("('{}')", garbled(BREAD));
    for (table, hold) in [
        ("t text CHECK (char_length(t) > 30)) CHARSET=utf8mb4", Hold::Computed),
        ("t char(99)) CHARSET=utf8mb4 PARTITION BY KEY (t)", Hold::Computed),
        ("t text, CHECK (t COLLATE latin1_bin <> '')) CHARSET=latin1", Hold::Column),
        (
            "t text) CHARSET=latin1; CREATE VIEW v AS SELECT t COLLATE latin1_bin FROM x",
            Hold::Column,
        ),
        ("t text) CHARSET=latin1; ALTER TABLE x CHANGE t t text NOT NULL", Hold::Column),
        ("t varchar(16375), d decimal(65,30)) CHARSET=latin1", Hold::Column),
    ] {
        let dump = dump("utf8mb4", table, &bread);
        let (written, tally) = text(&dump);
        assert_eq!((written, holds(&tally)), (dump, vec![(hold, 1)]));
    }
    let json = |value| dump("utf8mb4", "t text CHECK (json_valid(t))) CHARSET=utf8mb4", value);
    assert_eq!(text(&json("('[\"thÃ© vert\"]')")).0, json("('[\"thé vert\"]')"));
}

#[test]
fn postgres_s_keys_and_partitions_are_known() {
    for (tables, expected) in [
        ("x (t public.point_name UNIQUE)", vec![(Hold::Key, 1)]),
        ("x (t text, EXCLUDE USING gist (t WITH =))", vec![(Hold::Key, 1)]),
        (
            "a (t text) PARTITION BY LIST (t); CREATE TABLE x (t text);\n\
             ALTER TABLE ONLY a ATTACH PARTITION x FOR VALUES IN ('thÃ© vert', 'tea', 'thé vert')",
            vec![(Hold::Computed, 2)],
        ),
    ] {
        let dump = format!(
            "SET client_encoding = 'UTF8';\nCREATE TABLE {tables};\n\
             COPY x (t) FROM stdin;\nthé vert\nthÃ© vert\n\\.\n"
        );
        let (written, tally) = text(&dump);
        assert_eq!((written, holds(&tally)), (dump, expected));
    }
}

#[test]
fn no_letter_goes_into_a_column_that_may_lack_it() {
    let file = |name: &str, value: &str| {
        format!(
            "SET client_encoding = '{name}';\nCREATE TABLE x (t text);\nINSERT INTO x VALUES ('{value}');"
        )
    };
    let stored = misread(BREAD, Charset::LATIN_1);
    assert_eq!(text(&file("LATIN1", BREAD)).0, file("UTF8", &stored));
    let (written, _) = text(&dump("utf8mb4", "t text)", &format!("('{}')", garbled(BREAD))));
    let for_sqlite =
        |value: &str| format!("CREATE TABLE `x` (t text);INSERT INTO x VALUES('{value}');");
    assert_eq!(text(&for_sqlite(&garbled(BREAD))).0, for_sqlite(BREAD));
    let wide = "t text CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci)";
    assert_eq!(written, dump("utf8mb4", wide, &format!("('{BREAD}')")));
}

#[test]
fn a_value_that_a_new_declaration_repairs_is_counted_and_listed() {
    let file = dump("latin1", "t text) CHARSET=latin1", "('thé glacé'),('tea')");
    let (plan, mut listed) = (plan_for("site.sql", file, Choices::default()), Vec::new());
    let mut list = |issue: &Issue| {
        listed.push(format!("{issue:?}"));
        Ok(())
    };
    let tally = plan.run_writing(&mut Vec::new(), Some(&mut list), &Progress::default()).unwrap();
    assert_eq!(tally.repairs.by_chain.values().sum::<u64>(), 2);
    assert!(
        matches!(&listed[..], [one] if one.contains("thÃ© glacÃ©") && one.contains("thé glacé"))
    );
}
