//! The ways in which SQL writes a string.

use crate::format::quoting::{self, Escaped, PLAIN, Quoting};

const MYSQL_LETTERS: [&str; 2] = ["\\'\"0bnrtZ", "\\'\"\0\x08\n\r\t\x1A"];
const POSTGRES_LETTERS: [&str; 2] = ["\\bfnrt'", "\\\x08\x0C\n\r\t'"];

fn read_doubled(text: &str) -> Option<Escaped> {
    let quote = text.chars().next().filter(|&first| first != '\\')?;
    text[1..].starts_with(quote).then_some((2, Some(quote)))
}

fn write_doubled(c: char, _: Option<&str>, out: &mut String) {
    out.extend(std::iter::repeat_n(c, if c == '\'' { 2 } else { 1 }));
}

fn read_mysql(text: &str) -> Option<Escaped> {
    match text.starts_with('\\') {
        true => quoting::read_letter(text, MYSQL_LETTERS[0], MYSQL_LETTERS[1]),
        false => read_doubled(text),
    }
}

fn write_mysql(c: char, _: Option<&str>, out: &mut String) {
    if !quoting::write_letter(c, MYSQL_LETTERS[0], MYSQL_LETTERS[1], out) {
        out.push(c);
    }
}

pub(super) const MYSQL: Quoting =
    Quoting { markers: b"\\'", read: read_mysql, write: write_mysql, ..PLAIN };
pub(super) const MYSQL_DOUBLE_QUOTED: Quoting = Quoting { markers: b"\\\"", ..MYSQL };
pub(super) const STANDARD: Quoting =
    Quoting { markers: b"'", read: read_doubled, write: write_doubled, ..PLAIN };

/// Nothing says whether a backslash escapes, so each passes through with what follows it.
pub(super) const UNSURE: Quoting = Quoting {
    markers: b"\\'",
    read: |text| {
        if text.starts_with('\\') { quoting::read_letter(text, "", "") } else { read_doubled(text) }
    },
    reserved: "\\",
    ..STANDARD
};

/// What `sqlite3` writes for a line feed and for a carriage return, inside `replace(…, '\n', char(10))`.
const LINE_END_MARKS: [[Option<&str>; 3]; 2] =
    [[None, Some(r"\n"), Some(r"\012")], [None, Some(r"\r"), Some(r"\015")]];

const fn with_marks<const LF: usize, const CR: usize>() -> Quoting {
    Quoting {
        markers: b"\\'",
        read: |text| {
            let marks = [(LINE_END_MARKS[0][LF], '\n'), (LINE_END_MARKS[1][CR], '\r')];
            let read = |(mark, c): (Option<&str>, char)| {
                mark.filter(|mark| text.starts_with(mark)).map(|mark| (mark.len(), Some(c)))
            };
            marks.into_iter().find_map(read).or_else(|| read_doubled(text))
        },
        reserved: "\\",
        ..STANDARD
    }
}

/// That of a string inside calls of `replace`, which go on with `rest` after its closing quote.
/// `None` if they do more than put back its line ends.
pub(super) fn replaced(mut rest: &str) -> Option<&'static Quoting> {
    static MARKED: [[Quoting; 3]; 3] = [
        [with_marks::<0, 0>(), with_marks::<0, 1>(), with_marks::<0, 2>()],
        [with_marks::<1, 0>(), with_marks::<1, 1>(), with_marks::<1, 2>()],
        [with_marks::<2, 0>(), with_marks::<2, 1>(), with_marks::<2, 2>()],
    ];
    let mut used = [0, 0];
    while let Some((mark, call)) =
        rest.strip_prefix(",'").and_then(|rest| rest.split_once("',char("))
    {
        let Some((code, later)) = call.split_once("))").filter(|_| !mark.contains(['\'', '\n']))
        else {
            break;
        };
        let kind = ["10", "13"].iter().position(|own| *own == code)?;
        used[kind] = LINE_END_MARKS[kind].iter().position(|own| *own == Some(mark))?;
        rest = later;
    }
    (used != [0, 0]).then_some(&MARKED[used[0]][used[1]])
}

/// Inside `unistr(…)`, in which `sqlite3` writes control characters from version 3.50 on.
pub(super) const UNISTR: Quoting = Quoting {
    markers: b"\\'",
    read: |text| match text.strip_prefix('\\') {
        Some(digits) => quoting::read_code_point(text)
            .or_else(|| Some((5, char::from_u32(quoting::hex(digits, 4)?))))
            .or_else(|| Some((8, char::from_u32(quoting::hex(digits.strip_prefix('+')?, 6)?))))
            .or_else(|| quoting::read_letter(text, "\\", "\\")),
        None => read_doubled(text),
    },
    write: |c, example, out| match c {
        '\'' | '\\' => out.extend([c, c]),
        _ => quoting::write_code_point(c, example, out),
    },
    ..PLAIN
};

/// PostgreSQL's `E'…'`.
pub(super) const EXTENDED: Quoting = Quoting {
    markers: b"\\'",
    read: |text| match text.starts_with('\\') {
        true => quoting::read_code_point(text)
            .or_else(|| quoting::read_letter(text, POSTGRES_LETTERS[0], POSTGRES_LETTERS[1])),
        false => read_doubled(text),
    },
    write: |c, example, out| match c {
        '\'' => write_doubled(c, example, out),
        _ if quoting::write_letter(c, POSTGRES_LETTERS[0], POSTGRES_LETTERS[1], out) => {}
        _ => quoting::write_code_point(c, example, out),
    },
    ..PLAIN
};

/// A field in the rows that follow PostgreSQL's `COPY … FROM stdin`.
pub(super) const COPIED: Quoting = Quoting {
    markers: b"\\",
    read: |text| quoting::read_letter(text, POSTGRES_LETTERS[0], POSTGRES_LETTERS[1]),
    write: |c, _, out| {
        if c == '\'' || !quoting::write_letter(c, POSTGRES_LETTERS[0], POSTGRES_LETTERS[1], out) {
            out.push(c);
        }
    },
    ..PLAIN
};

/// Between dollar signs, where there is often the code of a function.
pub(super) const DOLLAR_QUOTED: Quoting = Quoting::raw("$'\"\\;");
