//! The encoding of names and subjects, which are too short to be judged as other texts are.

use unicode_security::{GeneralSecurityProfile, MixedScript};

use super::detect::{self, Hints, Sample};
use super::document::Document;
use super::evidence::Circumstances;
use crate::read::charset::Charset;
use crate::read::container::HeaderWord;
use crate::read::input::Input;
use crate::read::source::{Origin, Source};
use crate::text::language::Language;

/// Windows writes names in the code page of its console.
const USUAL_IN_ARCHIVES: [&str; 15] = [
    "IBM437",
    "IBM850",
    "IBM852",
    "IBM857",
    "IBM866",
    "IBM862",
    "IBM775",
    "cp737",
    "cp720",
    "Shift_JIS",
    "GBK",
    "Big5",
    "EUC-KR",
    "windows-874",
    "windows-1258",
];

fn sample(bytes: &[u8]) -> Sample {
    Sample::quick(&Source::from_bytes(Origin::PastedBytes, bytes))
}

/// For `names`, one a line, in an archive whose contents are in `language`.
pub fn of_archive(names: &[u8], language: Option<Language>) -> Charset {
    let as_utf8 = str::from_utf8(names).ok();
    let is_east_asian = language.is_some_and(|language| {
        ["Chinese", "Japanese", "Korean"].iter().any(|name| language.name().contains(name))
    });
    let is_doubtful = |name: &str| may_be_chance(name) && (is_east_asian || is_no_word(name));
    if as_utf8
        .is_some_and(|text| !text.lines().all(may_be_chance) || !text.lines().any(is_doubtful))
    {
        return Charset::UTF_8;
    }
    let (mut hints, sample) = (Hints::default(), sample(names));
    hints.near_misses = USUAL_IN_ARCHIVES.map(Charset::called).into();
    hints.language = language;
    let legacy = detect::best_legacy(&sample, &hints);
    let is_better = !legacy.is_single_byte()
        && sample.fit(legacy).malformed == 0
        && sample.reads_better(legacy, Charset::UTF_8);
    if as_utf8.is_none() || is_better { legacy } else { Charset::UTF_8 }
}

/// The runs of letters in `name` that have a character beyond ASCII.
fn telling_words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()).filter(|word| !word.is_ascii())
}

/// Whether a few characters of a double-byte encoding could happen to be this UTF-8, as 学校 in GBK is ѧУ.
pub fn may_be_chance(name: &str) -> bool {
    const LONGEST_RUN: usize = 4;
    telling_words(name).all(|word| {
        let beyond = || word.chars().filter(|c| !c.is_ascii());
        let is_accented_word = word.contains(|c: char| c.is_ascii()) && !is_no_word(word);
        beyond().all(|c| c.len_utf8() == 2) && beyond().count() <= LONGEST_RUN && !is_accented_word
    })
}

/// Whether it has a letter that no language of today has, a mark on nothing, or mixes scripts or cases.
fn is_no_word(name: &str) -> bool {
    telling_words(name).any(|word| {
        let beyond = || word.chars().filter(|c| !c.is_ascii());
        beyond().any(|c| c > '\u{FF}' && !c.identifier_allowed())
            || word.starts_with(unicode_normalization::char::is_combining_mark)
            || !beyond().collect::<String>().is_single_script()
            || word.chars().zip(word.chars().skip(1)).any(|(one, next)| {
                !one.is_ascii() && !next.is_ascii() && one.is_lowercase() && next.is_uppercase()
            })
    })
}

/// macOS writes UTF-8 without saying so, also into an archive that has other names.
pub fn in_archive(name: &[u8], charset: Charset) -> String {
    let own = charset.decode(name);
    let is_utf8 = |text: &&str| {
        let is_chance = !charset.is_single_byte() && own.malformed == 0 && may_be_chance(text);
        charset != Charset::UTF_8
            && !is_chance
            && sample(text.as_bytes()).reads_better(Charset::UTF_8, charset)
    };
    str::from_utf8(name).ok().filter(is_utf8).map_or(own.text, Into::into)
}

/// What a word's bytes are, going by its label unless they contradict that. `None` if it is plain ASCII.
pub fn identify(HeaderWord { label, bytes }: &HeaderWord) -> Option<Document> {
    let is_shifted = |label: &String| {
        ["utf-1", "utf-3", "utf-7", "hz"].iter().any(|start| label.starts_with(start))
    };
    if bytes.is_ascii() && !bytes.contains(&0x1B) && !label.as_ref().is_some_and(is_shifted) {
        return None;
    }
    let given = label.as_ref().map(|label| {
        let known = Charset::for_mail_label(label).map(Charset::name);
        Circumstances::with_header(&format!("text/plain; charset={}", known.unwrap_or(label)))
    });
    let sample = sample(bytes);
    let input = Input::plain(sample.source().clone());
    Some(Document::new(sample, input, &given.unwrap_or_default()))
}

pub fn of_words(words: &[HeaderWord]) -> String {
    let read = |word: &HeaderWord| {
        let charset = identify(word).map_or(Charset::UTF_8, |document| document.reading(None));
        charset.decode(&word.bytes).text
    };
    words.iter().map(read).collect()
}
