//! The cheap tests, which spare nearly all the files of a project a plan.

use memchr::memmem;

use crate::identify::request::Opened;
use crate::repair::{self, Effort, FontEvidence, Options};

/// In bytes. A longer line is left to a plan, which takes it in pieces.
const LONGEST_LINE: usize = 4 << 10;
/// How many lines get the attention of a text that is asked about alone.
const CLOSELY_JUDGED: usize = 32;
/// No text has so many in a row, even in UTF-32.
const ZEROS: [u8; 8] = [0; 8];
/// In bytes: how much of a file tells whether it is binary.
pub(super) const BINARY_HEAD: u64 = 64 << 10;

/// As for git and ripgrep, it is if it has a zero near its start. UTF-16 has them by right.
pub fn is_binary(opened: &Opened) -> bool {
    let reader = &opened.reader;
    let head = crate::base::span::Span::at(0, BINARY_HEAD);
    opened.not_text().is_some()
        || opened.document.input.dump.is_none()
            && reader.text(head).text.trim_end_matches('\0').contains('\0')
}

pub(super) fn is_surely_binary(head: &[u8]) -> bool {
    memmem::find(head, &ZEROS).is_some_and(|start| head[start..].iter().any(|&byte| byte != 0))
}

/// Whether it is UTF-8 in which no plan would find damage.
pub(super) fn is_surely_sound(bytes: &[u8]) -> bool {
    let Ok(text) = simdutf8::basic::from_utf8(bytes) else { return false };
    let options = Options {
        effort: Effort::Bulk,
        font: FontEvidence::Absent,
        seeks_manglings: false,
        offers_escapes: false,
        ..Options::ALONE
    };
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    // A repair that is not even offered for a line alone is not made sure by the rest of the file.
    let has_no_repair = |line: &str| {
        let found = repair::diagnose(line, options);
        found.damage.is_empty() && found.repairs().all(|repair| repair.is_remote)
    };
    let is_sound = |line: &str| {
        repair::is_ordinary(line, options)
            || line.len() <= LONGEST_LINE
                && !line.contains(['\0', '\u{1B}', '\u{FFFD}'])
                && has_no_repair(line)
    };
    // A plan looks closer at a sample of the lines, and so finds a swap whose words could be real.
    let has_swap = || odd_lines(text).take(CLOSELY_JUDGED).any(repair::gives_cause);
    !may_have_hidden_damage(bytes) && odd_lines(text).all(is_sound) && !has_swap()
}

/// Those that are not plain ASCII.
fn odd_lines(mut text: &str) -> impl Iterator<Item = &str> {
    const STEP: usize = 256;
    let stretches = std::iter::from_fn(move || {
        let from = STEP.min(text.len());
        let end =
            memchr::memchr(b'\n', &text.as_bytes()[from..]).map_or(text.len(), |len| from + len);
        let stretch;
        (stretch, text) = text.split_at(end);
        (!stretch.is_empty()).then_some(stretch)
    });
    let is_odd = |text: &&str| !repair::is_plain(text);
    stretches.filter(is_odd).flat_map(str::lines).filter(is_odd)
}

/// Whether ASCII may stand for more: as an escape, or as the question mark of a lost letter.
fn may_have_hidden_damage(bytes: &[u8]) -> bool {
    memchr::memchr3_iter(b'\\', b'&', b'?', bytes).any(|index| match bytes[index..] {
        [b'\\', b'u', b'0', b'0', b'0'..=b'7', ..] | [b'\\', b'u', b'{', ..] => false,
        [b'\\', b'u' | b'U', next, ..] => next.is_ascii_hexdigit(),
        [b'\\', b'x', digit, ..] => digit.is_ascii_hexdigit() && digit > b'7',
        [b'\\', b'2' | b'3', b'0'..=b'7', b'0'..=b'7', ..]
        | [b'\\', b'0', b'0' | b'4', _, _, ..] => true,
        [b'&', b'#', b'3' | b'4' | b'6' | b'9', _, b';', ..] => false,
        [b'&', b'#', next, ..] => next.is_ascii_digit() || next | 0x20 == b'x',
        [b'&', ref name @ ..] => may_start_mojibake(name),
        [b'?', b'?', b'?', ..] => true,
        [b'?', ref rest @ ..] if bytes[..index].last().is_some_and(u8::is_ascii_alphabetic) => {
            let rest = rest.strip_prefix(b"?").unwrap_or(rest);
            let letters = rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            // A query has a value.
            rest.first().is_some_and(u8::is_ascii_lowercase)
                && !matches!(rest.get(letters), Some(b'=' | b'_'))
        }
        _ => false,
    })
}

/// Whether the name of an entity for an accented letter starts `text`. All mojibake has one.
fn may_start_mojibake(text: &[u8]) -> bool {
    const ACCENTS: [&[u8]; 9] =
        [b"tilde", b"circ", b"uml", b"acute", b"grave", b"ring", b"cedil", b"slash", b"Elig"];
    let is_accented = matches!(text, [letter, rest @ ..] if letter.is_ascii_alphabetic() && ACCENTS.iter().any(|own| rest.starts_with(own)));
    is_accented
        || [&b"ETH;"[..], b"eth;", b"times;", b"THORN;", b"szlig;"]
            .iter()
            .any(|own| text.starts_with(own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swap_whose_words_could_be_real_is_not_sound() {
        for (clean, swapped) in [
            ("daha geniş ve şirin bir kıyı şehri\n", "daha geniþ ve þirin bir kýyý þehri\n"),
            ("šviežios duonos ir sūrių kaimynė\n", "ðvieþios duonos ir sûriø kaimynë\n"),
        ] {
            for lines in [1, 200] {
                assert!(is_surely_sound(clean.repeat(lines).as_bytes()), "{clean}");
                assert!(!is_surely_sound(swapped.repeat(lines).as_bytes()), "{swapped}");
            }
        }
    }
}
