//! A repair as code, for text that lives in a program or a database.
//! `tools/checks/check_snippets.py` runs it.
//!
//! It runs over clean values too, so there is code only for a chain that a pattern can tell from them.

mod telltale;

use regex::Regex;

use crate::identify::clients;
use crate::read::charset::Charset;
use crate::repair::{Chain, Layer, Misreading};
use telltale::{PatternSpelling, ranges, surrogate, telltales};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CodeLanguage {
    Python,
    MySql,
    PostgreSql,
}

impl CodeLanguage {
    pub const ALL: [Self; 3] = [Self::Python, Self::MySql, Self::PostgreSql];

    pub fn key(self) -> &'static str {
        ["python", "mysql", "postgresql"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Python", "MySQL", "PostgreSQL"][self as usize]
    }

    fn lacks(self, what: impl std::fmt::Display) -> String {
        format!(
            "{} cannot undo this, since it has no {what}. Use the Python, or an export",
            self.title()
        )
    }
}

pub const SHORTFALL: &str = "the code will not give the same result, because the text is garbled only in part, has lost bytes or could pass for clean. An export will";
/// A comment, so that the code does the same wherever it is run.
const WITH_PACKAGE: &str = "\
# With Mojiscope's Python package, which repairs more, this is all that it takes:
#     import mojiscope
#     column = mojiscope.repair_all(column)
# Without it:";
const SCOPE: &str = "A value that is not clearly garbled, or only in part, stays as it is.";

/// MySQL's names, for the encodings that code is given for. Its `greek` is not ISO-8859-7 in every byte.
const MYSQL_NAMES: [[&str; 2]; 13] = [
    ["UTF-8", "utf8mb4"],
    ["windows-1252", "latin1"],
    ["windows-1250", "cp1250"],
    ["windows-1251", "cp1251"],
    ["windows-1256", "cp1256"],
    ["windows-1257", "cp1257"],
    ["ISO-8859-2", "latin2"],
    ["KOI8-R", "koi8r"],
    ["KOI8-U", "koi8u"],
    ["IBM866", "cp866"],
    ["IBM850", "cp850"],
    ["IBM852", "cp852"],
    ["macintosh", "macroman"],
];

/// One layer, with the alternatives of the pattern that a value has to match for it to be undone.
struct SnippetStep {
    misreading: Misreading,
    telltales: Vec<String>,
}

fn steps(chain: &Chain, spell: PatternSpelling) -> Result<Vec<SnippetStep>, String> {
    let step = |layer: &Layer| match *layer {
        Layer::Misread(misreading) => match telltales(misreading, spell) {
            Some(telltales) => Ok(SnippetStep { misreading, telltales }),
            None => Err(format!(
                "No short code can tell clean text from text that was {layer}, so it would garble clean values. In Python, use mojiscope.repair_all(column). Elsewhere use mojiscope export, or call mojiscope repair --jsonl from a script"
            )),
        },
        Layer::Escaped { escaped_as } => Err(format!(
            "Clean values can have {} on purpose, and code would change those too. To undo them everywhere, use mojiscope.export(source, destination, unescape=True) in Python or mojiscope export --unescape, or call mojiscope repair --jsonl --unescape from a script",
            escaped_as.title()
        )),
        Layer::Font { .. } | Layer::Altered { .. } | Layer::Mangled { .. } => Err(format!(
            "No short code undoes text that was {layer}. Python can call mojiscope.explain(text), and any script mojiscope repair --jsonl"
        )),
    };
    chain.0.iter().map(step).collect()
}

/// The code, or why there is none in that language.
pub fn code(chain: &Chain, language: CodeLanguage) -> Result<String, String> {
    Ok(match language {
        CodeLanguage::Python => format!("{WITH_PACKAGE}\n{}", python(&steps(chain, escaped)?)),
        CodeLanguage::MySql => {
            let updates: Result<Vec<_>, _> = steps(chain, for_mysql)?.iter().map(mysql).collect();
            format!(
                "-- It changes only a utf8mb4 column. Back it up first.\n-- {SCOPE}\n{}",
                updates?.join("\n")
            )
        }
        CodeLanguage::PostgreSql => {
            let blocks: Result<String, _> = steps(chain, escaped)?.iter().map(postgresql).collect();
            format!(
                "-- For a UTF8 database. Back it up first.\n-- {SCOPE}\n\
                 CREATE OR REPLACE FUNCTION pg_temp.repair(s text) RETURNS text AS $$\nBEGIN\n{}  RETURN s;\n\
                 END $$ LANGUAGE plpgsql SET standard_conforming_strings = on;\n\
                 UPDATE my_table SET my_column = pg_temp.repair(my_column)\n\
                 WHERE my_column <> pg_temp.repair(my_column);",
                blocks?
            )
        }
    })
}

/// What the code for `chain` makes of `text`.
pub fn result(chain: &Chain, text: &str) -> String {
    let undo = |text: String, step: &SnippetStep| {
        let is_told = Regex::new(&step.telltales.join("|")).is_ok_and(|told| told.is_match(&text));
        step.misreading.undo(&text).filter(|_| is_told).unwrap_or(text)
    };
    steps(chain, escaped).unwrap_or_default().iter().fold(text.into(), undo)
}

/// The code is ASCII, so that no editor or connection can garble it.
fn escaped(c: char) -> String {
    format!("\\u{:04X}", u32::from(c))
}

fn for_mysql(c: char) -> String {
    format!("\\\\x{{{:X}}}", u32::from(c))
}

/// The pattern as string literals, one to a line, which each of the languages joins.
fn literals(step: &SnippetStep, [open, close]: [&str; 2], indent: &str) -> String {
    let between = format!("{close}\n{indent}{open}|");
    format!("{open}{}{close}", step.telltales.join(&between))
}

fn python(steps: &[SnippetStep]) -> String {
    let mut body = String::new();
    for same in steps.chunk_by(|one, next| one.misreading == next.misreading) {
        let Misreading { written_as, read_as } = same[0].misreading;
        // Python has no character for some bytes, such as the 8D that most Hindi has.
        let codec = format!(
            r#""latin-1" if "\x80" <= c <= "\x9f" else "{}""#,
            clients::python_codec(read_as)
        );
        let decoded = match written_as {
            Charset::CESU_8 => r#"data.decode("utf-8", "surrogatepass").encode("utf-16", "surrogatepass").decode("utf-16")"#.into(),
            _ => format!("data.decode(\"{}\")", clients::python_codec(written_as)),
        };
        let undo = format!(
            "    if re.search(garbled, text):\n        with suppress(UnicodeError):\n            \
             data = b\"\".join(c.encode({codec}) for c in text)\n            text = {decoded}\n"
        );
        let pattern = literals(&same[0], ["r\"", "\""], "        ");
        body += &format!("    garbled = (\n        {pattern}\n    )\n{}", undo.repeat(same.len()));
    }
    format!(
        "import re\nfrom contextlib import suppress\n\n\ndef repair(text):\n    \"\"\"{SCOPE}\"\"\"\n    \
         if not isinstance(text, str):\n        return text\n{body}    return text"
    )
}

fn mysql_name(charset: Charset) -> Result<&'static str, String> {
    let row = MYSQL_NAMES.iter().find(|[ours, _]| *ours == charset.name());
    row.map(|[_, name]| *name).ok_or_else(|| CodeLanguage::MySql.lacks(charset))
}

fn mysql(step: &SnippetStep) -> Result<String, String> {
    let Misreading { written_as, read_as } = step.misreading;
    let (bytes, is_held) = if read_as == Charset::LATIN_1 {
        // MySQL's latin1 is windows-1252. The true one is the low bytes of UCS-2.
        (
            "REPLACE(CAST(CONVERT(my_column USING ucs2) AS BINARY), 0x00, '')".into(),
            r"my_column NOT REGEXP '(?-i)[^\\x{01}-\\x{FF}]'".into(),
        )
    } else {
        let read = format!("CONVERT(my_column USING {})", mysql_name(read_as)?);
        (
            format!("CAST({read} AS BINARY)"),
            format!("HEX(CONVERT({read} USING utf8mb4)) = HEX(my_column)"),
        )
    };
    let name = mysql_name(written_as)?;
    let written = format!("CONVERT({bytes} USING {name})");
    let (repaired, is_valid) = match written_as {
        // MariaDB takes a surrogate for a character.
        Charset::UTF_8 => {
            let unsound = surrogate(read_as, for_mysql)
                .map(|pattern| format!("\n  AND my_column NOT REGEXP '(?-i){pattern}'"));
            (
                written.clone(),
                format!("HEX({written}) = HEX({bytes}){}", unsound.unwrap_or_default()),
            )
        }
        _ => {
            let repaired = format!("CONVERT({written} USING utf8mb4)");
            (repaired.clone(), format!("HEX(CONVERT({repaired} USING {name})) = HEX({bytes})"))
        }
    };
    Ok(format!(
        "UPDATE IGNORE my_table\nSET my_column = {repaired}\nWHERE CHARSET(my_column) = 'utf8mb4'\n  \
         AND {is_held}\n  AND {is_valid}\n  AND my_column REGEXP '(?-i)'\n    {};",
        literals(step, ["'", "'"], "    ")
    ))
}

fn postgresql(step: &SnippetStep) -> Result<String, String> {
    let Misreading { written_as, read_as } = step.misreading;
    let name = match written_as {
        Charset::UTF_8 => "UTF8",
        Charset::WINDOWS_1252 => "WIN1252",
        _ => return Err(CodeLanguage::PostgreSql.lacks(written_as)),
    };
    // Its single-byte encodings reject unassigned bytes, so each character goes by way of Latin-1.
    let table =
        || (0x80..=0xFF).filter_map(|byte| Some((read_as.char_for(byte)?, char::from(byte))));
    let in_string = |c: char| format!("\\{:04X}", u32::from(c));
    let moved = table().filter(|(c, byte)| c != byte);
    let (from, to): (String, String) =
        moved.map(|(c, byte)| (in_string(c), in_string(byte))).unzip();
    let latin = match from.is_empty() {
        true => "s".into(),
        false => format!("translate(s,\n        U&'{from}',\n        U&'{to}'\n      )"),
    };
    let held: Vec<_> = table().map(|(c, _)| c).chain('\u{1}'..='\u{9F}').collect();
    Ok(format!(
        "  IF s !~ '[^{}]' AND s ~\n    {}\n  THEN\n    BEGIN\n      \
         s := convert_from(convert_to({latin}, 'LATIN1'), '{name}');\n    \
         EXCEPTION WHEN data_exception THEN\n      NULL;\n    END;\n  END IF;\n",
        ranges(&held, escaped),
        literals(step, ["'", "'"], "    ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layer_comes_off_garbled_values_alone() {
        let twice = Chain(vec![Layer::Misread(Misreading::CLASSIC); 2]);
        for text in ["NESTLÉ®", "CAFÉ™", "IRMÃ”", "groß…", "café\u{A0}»", "12Å²"] {
            assert!(Misreading::CLASSIC.undo(text).is_some(), "{text} is no test");
            let once = Misreading::CLASSIC.garble(text).unwrap();
            for given in [text.into(), Misreading::CLASSIC.garble(&once).unwrap(), once] {
                assert_eq!(result(&twice, &given), text);
            }
        }
    }

    #[test]
    fn a_swap_has_no_code_even_under_a_layer_that_has() {
        let swap =
            Misreading { written_as: Charset::called("windows-1251"), ..Misreading::CLASSIC };
        let chain = Chain([Misreading::CLASSIC, swap].map(Layer::Misread).into());
        for language in CodeLanguage::ALL {
            assert!(code(&chain, language).unwrap_err().contains("would garble clean values"));
        }
    }
}
