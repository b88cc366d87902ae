//! Escapes of text beyond ASCII. Those of ASCII stay, which keeps JSON, HTML and URLs valid.

use std::sync::{LazyLock, OnceLock};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::Regex;

use crate::read::charset::Charset;
use crate::read::container::mail;
use crate::repair::Escape;
use crate::repair::edit::{self, Edit, Fidelity};
use crate::text::{language, meta_keys, unicode};

struct EscapeSyntax {
    escape: Escape,
    /// The byte that each starts with.
    marker: u8,
    pattern: &'static str,
    meaning: fn(&str) -> Option<String>,
    /// Whether the text around the escapes that were found bears them out.
    is_meant: fn(&str, &mut Vec<Edit>),
}

const fn syntax(
    escape: Escape,
    marker: u8,
    pattern: &'static str,
    meaning: fn(&str) -> Option<String>,
) -> EscapeSyntax {
    EscapeSyntax { escape, marker, pattern, meaning, is_meant: |_, _| {} }
}

/// In the order in which they come off.
const SYNTAXES: [EscapeSyntax; 13] = [
    EscapeSyntax {
        is_meant: |text, edits| edits.retain(|_| !has_tags(text)),
        ..syntax(
            Escape::MarkupEntity,
            b'&',
            r"&(?:amp;)*(?:amp|lt|gt|quot|apos|#0*(?:3[489]|6[02])|#x0*(?:2[267F]|3[CE]));",
            |escape| entity(&escape.replace("&amp;", "&").replace("amp;", "")).or(Some("&".into())),
        )
    },
    syntax(
        Escape::EncodedWord,
        b'=',
        r"=\?[\w*.:-]+\?[bBqQ]\?[!->@-~]*\?=(?:[ \t]*=\?[\w*.:-]+\?[bBqQ]\?[!->@-~]*\?=)*",
        encoded_words,
    ),
    syntax(
        Escape::Entity,
        b'&',
        r"(?i:&#5[56][0-9]{3};&#5[67][0-9]{3};|&#xd[89ab][[:xdigit:]]{2};&#xd[c-f][[:xdigit:]]{2};)|&(?:#[0-9]{3,7}|#[xX][0-9a-fA-F]{2,6}|[A-Za-z][A-Za-z0-9]{1,31});",
        entity,
    ),
    syntax(Escape::SurrogateBytes, b'\\', r"\\\\|(?:\\u[dD][cC][89a-fA-F][[:xdigit:]])+", |run| {
        Some(text_of(hex_bytes(run.strip_prefix("\\u")?, '\\')))
    }),
    EscapeSyntax {
        is_meant: take_bytes_literal,
        // An escaped backslash is matched so that it is stepped over.
        ..syntax(
            Escape::Backslash,
            b'\\',
            r"\\\\|(?:\\[23][0-7]{2}){2,}|(?:\\x[89a-fA-F][0-9a-fA-F])+|\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8}|\\u\{[[:xdigit:]]{2,6}\}",
            backslashed,
        )
    },
    EscapeSyntax {
        is_meant: |text, edits| edits.retain(|edit| is_percent_encoded(text, edit)),
        ..syntax(Escape::Percent, b'%', r"(?i)(?:%(?:25){0,2}[89a-f][0-9a-f])+", |run| {
            Some(text_of(hex_bytes(run, '%')))
        })
    },
    EscapeSyntax {
        is_meant: drop_assignments,
        ..syntax(Escape::QuotedPrintable, b'=', r"(?:=[89A-F][0-9A-F])+", |run| {
            Some(text_of(hex_bytes(run, '=')))
        })
    },
    syntax(
        Escape::AngleBytes,
        b'<',
        r"(?:<[89A-F][0-9A-F]>)+|(?:<[89a-f][0-9a-f]>){2,}",
        angle_bytes,
    ),
    syntax(Escape::AngleCodePoint, b'<', r"<U\+[[:xdigit:]]{4,8}>", |escape| {
        Some(char::from_u32(number(&escape[3..escape.len() - 1])?)?.into())
    }),
    EscapeSyntax {
        is_meant: drop_names,
        ..syntax(Escape::LostBackslash, b'u', r"\\u|(?:u[0-9a-f]{4})+|u00[A-F][0-9A-F]", |run| {
            utf16(run.split('u').skip(1).map(number))
        })
    },
    syntax(Escape::ImapUtf7, b'&', r"&[A-Za-z0-9+,]{3,}-", utf7),
    syntax(Escape::Utf7, b'+', r"\+A[A-Za-z0-9+/]{2,}-|\+[A-Za-z0-9+/]{6,}-", utf7),
    EscapeSyntax {
        is_meant: drop_key_names,
        ..syntax(
            Escape::MetaKeys,
            b'M',
            r"(?u:[\xA0-\xF4]*(?:M-(?:\^[?-_]|[ -~])[\xA0-\xF4]*)+)",
            |run| Some(text_of(meta_keys::bytes(&Charset::LATIN_1.encode(run)?))),
        )
    },
];

/// The cheap test: whether `text` has the start of any escape.
pub fn may_have_escapes(text: &str) -> bool {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        compiled(
            r"[%&\\]|=[?89A-F]|<(?:U\+|[[:xdigit:]]{2}>)|M-[!-~]|\+[A-Za-z0-9+/]{3,}-|u00[a-fA-F]|u[0-9a-f]{4}u[0-9a-f]{4}",
        )
    });
    START.is_match(text)
}

fn compiled(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("the pattern is valid")
}

impl Escape {
    pub(in crate::repair) fn all() -> impl Iterator<Item = Self> {
        SYNTAXES.iter().map(|syntax| syntax.escape)
    }

    fn place(self) -> usize {
        SYNTAXES.iter().position(|syntax| syntax.escape == self).unwrap_or(0)
    }

    pub(in crate::repair) fn marker(self) -> u8 {
        SYNTAXES[self.place()].marker
    }

    pub(in crate::repair) fn undo(self, text: &str) -> String {
        edit::apply(text, 0..text.len(), &self.find(text))
    }

    pub(in crate::repair) fn find(self, text: &str) -> Vec<Edit> {
        static PATTERNS: [OnceLock<Regex>; SYNTAXES.len()] =
            [const { OnceLock::new() }; SYNTAXES.len()];
        let syntax = &SYNTAXES[self.place()];
        if !text.contains(char::from(syntax.marker)) {
            return Vec::new();
        }
        // An encoded word holds its ASCII too.
        let is_wanted = |meaning: &String| {
            !meaning.is_empty()
                && (matches!(self, Self::EncodedWord | Self::MarkupEntity)
                    || meaning.chars().all(|c| !c.is_ascii()))
        };
        let undone = PATTERNS[self.place()]
            .get_or_init(|| compiled(syntax.pattern))
            .find_iter(text)
            .filter_map(|found| {
                Some(Edit::new(
                    found.range(),
                    (syntax.meaning)(found.as_str()).filter(is_wanted)?,
                    Fidelity::Exact,
                ))
            });
        let mut edits: Vec<_> = undone.collect();
        (syntax.is_meant)(text, &mut edits);
        edits
    }
}

fn number(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits.trim_matches(['{', '}']), 16).ok()
}

/// The byte that ends each part of `run`.
fn hex_bytes(run: &str, separator: char) -> Vec<u8> {
    run.split(separator)
        .filter_map(|part| Some(number(part.get(part.len().checked_sub(2)?..)?)? as u8))
        .collect()
}

fn utf16(units: impl Iterator<Item = Option<u32>>) -> Option<String> {
    let text = String::from_utf16(
        &units.map(|unit| u16::try_from(unit?).ok()).collect::<Option<Vec<_>>>()?,
    )
    .ok()?;
    text.chars().all(unicode::is_assigned).then_some(text)
}

fn entity(escape: &str) -> Option<String> {
    if let Some(halves) = escape.strip_prefix("&#").filter(|rest| rest.contains('&')) {
        let code = |half: &str| match half.trim_end_matches(';').split_once(['x', 'X']) {
            Some((_, digits)) => number(digits),
            None => half.trim_end_matches(';').parse().ok(),
        };
        return utf16(halves.split("&#").map(code));
    }
    Some(htmlize::unescape(escape).into_owned()).filter(|text| text != "\u{FFFD}")
}

fn backslashed(run: &str) -> Option<String> {
    if run.starts_with("\\x") {
        return Some(text_of(hex_bytes(run, '\\')));
    }
    if run[1..].starts_with(['2', '3']) {
        return String::from_utf8(
            run.split('\\').filter_map(|digits| u8::from_str_radix(digits, 8).ok()).collect(),
        )
        .ok();
    }
    match run.split('\\').skip(1).map(|part| number(part.get(1..)?)).collect::<Option<Vec<_>>>()?[..]
    {
        [code] => char::from_u32(code).map(String::from),
        [high, low] => String::from_utf16(&[high as u16, low as u16]).ok(),
        _ => None,
    }
}

/// RFC 2047.
fn encoded_words(run: &str) -> Option<String> {
    let text = |word: &mail::HeaderWord| {
        let label = word.label.as_ref()?;
        let charset = Charset::for_web_label(label.as_bytes());
        let decoded =
            charset.or(label.ends_with("utf-7").then_some(Charset::UTF_7))?.decode(&word.bytes);
        (decoded.malformed == 0 && !decoded.text.contains(char::is_control)).then_some(decoded.text)
    };
    mail::words(run.as_bytes()).iter().filter(|word| !word.bytes.is_empty()).map(text).collect()
}

/// Alone, `<DD>` is a tag.
fn angle_bytes(run: &str) -> Option<String> {
    let bytes = hex_bytes(run, '>');
    (bytes.len() > 1 || bytes[0] >= 0xC0 && run.contains(|c: char| c.is_ascii_digit()))
        .then(|| text_of(bytes))
}

/// RFC 2152, and the variant in RFC 3501.
fn utf7(run: &str) -> Option<String> {
    let bytes = STANDARD_NO_PAD.decode(run[1..run.len() - 1].replace(',', "/")).ok()?;
    let (units, []) = bytes.as_chunks::<2>() else { return None };
    let text = utf16(units.iter().map(|&unit| Some(u16::from_be_bytes(unit).into())))?;
    // Any eight letters spell three ideographs.
    (text.chars().all(|c| c < '\u{3100}' && language::is_letter(c))
        || language::is_familiar(&text) && text.chars().all(language::is_letter))
    .then_some(text)
}

fn has_tags(text: &str) -> bool {
    text.split('<')
        .skip(1)
        .any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/'))
}

/// `M-x` is a key, and `AM-FM` no escape at all. Bytes that are not UTF-8 count only inside a word.
fn drop_key_names(text: &str, edits: &mut Vec<Edit>) {
    let is_meant = |edit: &Edit| {
        let (before, written) = (&text[..edit.range.start], &text[edit.range.clone()]);
        let small_letters = before.bytes().rev().take(2).filter(u8::is_ascii_lowercase).count();
        Charset::LATIN_1.encode(written).is_some_and(|bytes| meta_keys::is_utf8(&bytes))
            && !text[edit.range.end..]
                .starts_with(|c: char| c.is_ascii_digit() && !written.is_ascii())
            || small_letters == 2 && edit.text.chars().all(|c| ('à'..='ÿ').contains(&c))
    };
    if !edits.iter().any(is_meant) {
        edits.clear();
    }
}

/// `id=E9` and `colour=FF00AA` have bytes by chance. So has a line that breaks inside a character.
fn drop_assignments(text: &str, edits: &mut Vec<Edit>) {
    let is_utf8 = |edit: &Edit| edit.text.len() * 3 == edit.range.len();
    let is_in_a_word = |edit: &Edit| {
        text[edit.range.end..].starts_with(|c: char| c.is_ascii_lowercase())
            && edit.text.chars().all(char::is_alphabetic)
    };
    if edits.iter().any(is_utf8) {
        edits.retain(is_utf8);
    } else if !edits.iter().any(|edit| is_in_a_word(edit) || edit.range.len() > 9) {
        edits.clear();
    }
}

/// `menu2013` and `gpu0400` are names, unless the text has an accent or a run of letters this way too.
fn drop_names(_: &str, edits: &mut Vec<Edit>) {
    let is_telling = |edit: &Edit| {
        edit.text.chars().all(char::is_alphabetic)
            && (edit.range.len() > 5 || edit.text.as_str() < "Ā")
    };
    if !edits.iter().any(is_telling) {
        edits.clear();
    }
}

fn take_bytes_literal(text: &str, edits: &mut Vec<Edit>) {
    if !edits.is_empty()
        && let Some(whole) = bytes_literal(text)
    {
        *edits = vec![whole];
    }
}

/// Bytes that are not UTF-8 are shown as Latin-1, from where a further layer can take them.
fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|other| Charset::LATIN_1.decode(other.as_bytes()).text)
}

/// `5%effective` and `LIKE '%de%ad%'` have bytes by chance.
fn is_percent_encoded(text: &str, edit: &Edit) -> bool {
    let (before, escaped, after) =
        (&text[..edit.range.start], &text[edit.range.clone()], &text[edit.range.end..]);
    let is_wildcard = after.starts_with('%')
        && after.get(1..3).is_none_or(|digits| u8::from_str_radix(digits, 16).is_err());
    let is_sure_alone =
        !escaped.contains(char::is_lowercase) && !before.ends_with(|c: char| c.is_ascii_digit());
    !is_wildcard && (escaped.matches('%').count() > 1 || is_sure_alone)
}

/// Python's `b'…'`, where it is all of the text.
fn bytes_literal(text: &str) -> Option<Edit> {
    let literal = text.trim_ascii();
    let inside = ["'", "\""]
        .into_iter()
        .find_map(|quote| literal.strip_prefix('b')?.strip_prefix(quote)?.strip_suffix(quote))?;
    let bytes =
        crate::read::source::spelled::recognise(literal).filter(|_| inside.is_ascii())?.bytes;
    let start = text.len() - text.trim_ascii_start().len();
    Some(Edit::new(start..start + literal.len(), text_of(bytes), Fidelity::Exact))
}
