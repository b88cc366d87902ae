//! The pupils' sheet and the teacher's key, as pages to print.

use std::collections::BTreeSet;

use super::{Exercise, Exercises};
use crate::read::charset::Charset;
use crate::report::paper::{self, apart, visible};
use crate::report::phrase;
use crate::text::misreading::Misreading;

const STYLE: &str = "
.exercise { break-inside: avoid; border-top: .5pt solid #777; padding: 2mm 0 3mm 9mm; position: relative; }
.number { position: absolute; left: 0; top: 4mm; }
.garbled, .word { font-size: 15pt; white-space: pre-wrap; }
.garbled { letter-spacing: .4mm; }
.garbled u { text-decoration: underline dotted .5pt; text-underline-offset: 1.5mm; }
.choices { display: grid; grid-template-columns: 1fr 1fr; gap: .5mm 8mm; margin: 0; padding-left: 6mm; font-size: 9pt; list-style: upper-alpha; }
.tables { break-before: page; }
.codes { break-inside: avoid; }
h3 { font-size: 10pt; margin: 3mm 0 1mm; }
.code { display: inline-block; min-width: 6mm; margin: 0 .6mm .6mm 0; padding: 0 .7mm; border: .5pt solid #777; text-align: center; vertical-align: top; }
.code > * { display: block; }
.code .hex { font-size: 8pt; }";

const KEY_HEADING: &str = "<h1>Garbled texts: the key</h1>";

const TASK: &str = "<p>Each text was written in one encoding and read in another. Nothing was lost. \
Circle what happened, and write what the text said. Exactly one of the four answers is possible.</p>
<p>“X → Y” means written as X, then read as Y. To undo that, look up the byte of each character in \
table Y, and then look up those bytes in table X. Undo the last mistake first. The tables are at the end. \
An underlined character is not plain ASCII, whatever it looks like. A dashed box is one character that has no shape of its own.</p>\n";

/// Whether `page` is a key that [`Exercises::key`] made.
pub fn is_key(page: &str) -> bool {
    page.contains(KEY_HEADING)
}

impl Exercises {
    pub fn sheet(&self) -> String {
        let exercises = self.by_level(|exercise| {
            let choice = |chain: &Vec<_>| format!("<li>{}</li>", named(chain));
            let choices: String = exercise.choices.iter().map(choice).collect();
            format!("<ol class=\"choices\">{choices}</ol>\n<p class=\"blank\">It said:</p>\n")
        });
        let body = format!(
            "<h1>Garbled texts</h1>\n{}<p class=\"blank\">Name:</p>\n{TASK}{exercises}{}",
            self.seed_line(),
            self.tables()
        );
        paper::page("Garbled texts", STYLE, &body)
    }

    pub fn key(&self) -> String {
        let exercises = self.by_level(|exercise| {
            let (letter, chain) = (char::from(b'A' + exercise.right as u8), exercise.chain());
            format!(
                "<p><b class=\"letter\">{letter}</b>: {}. It said <bdi class=\"word\">{}</bdi></p>\n{}",
                named(chain),
                visible(&exercise.word),
                exercise.working()
            )
        });
        let words: Vec<_> =
            self.words.iter().map(|word| format!("<bdi>{}</bdi>", visible(word))).collect();
        let body = format!(
            "{KEY_HEADING}\n{}{exercises}<h2>To make this sheet again</h2>\n<p>Give these words with the same seed and levels:</p>\n<p class=\"note\">{}</p>\n",
            self.seed_line(),
            words.join("<br>")
        );
        paper::page("Garbled texts: the key", STYLE, &body)
    }

    fn seed_line(&self) -> String {
        format!("<p class=\"note\">Seed {}</p>\n", self.seed)
    }

    /// Each garbled text under its level, with the markup that `rest` gives.
    fn by_level(&self, rest: impl Fn(&Exercise) -> String) -> String {
        let (mut markup, mut level) = (String::new(), None);
        for (number, exercise) in (1..).zip(&self.all) {
            if level.replace(exercise.level) != level {
                markup += &format!("<h2>{}</h2>\n", exercise.level.title());
            }
            markup += &format!(
                "<section class=\"exercise\"><b class=\"number\">{number}</b>\n\
                 <p class=\"garbled\">{}</p>\n{}</section>\n",
                underlined(&exercise.garbled),
                rest(exercise)
            );
        }
        markup
    }

    /// As much of each encoding as it takes to try every answer with a pencil.
    fn tables(&self) -> String {
        let (mut written, mut shown, mut ascii) =
            <(BTreeSet<_>, BTreeSet<_>, BTreeSet<_>)>::default();
        let mut charsets = BTreeSet::new();
        for exercise in &self.all {
            let mut text = exercise.word.clone();
            for layer in exercise.chain() {
                written.extend(text.chars().filter(|c| !c.is_ascii()));
                text = layer.garble(&text).unwrap_or_default();
                shown.extend(text.chars().filter(|c| !c.is_ascii()));
                // The second byte of such a character can be one of ASCII.
                if !layer.written_as.is_single_byte() && layer.written_as != Charset::UTF_8 {
                    ascii.extend(text.chars().filter(char::is_ascii));
                }
            }
            let layers = exercise.choices.iter().flatten();
            charsets.extend(layers.flat_map(|layer| [layer.written_as, layer.read_as]));
        }
        shown.extend(&written);
        let own = |charset: Charset| {
            let characters = if charset.is_single_byte() { &shown } else { &written };
            table(charset.name(), charset, characters)
        };
        let ascii = (!ascii.is_empty()).then(|| table("ASCII", Charset::UTF_8, &ascii));
        let tables: String = charsets.into_iter().map(own).chain(ascii).collect();
        format!(
            "<div class=\"tables\"><h2>Tables</h2>\n<p>They list only what this sheet needs, with the bytes \
             in hex. If a character or its bytes are missing, that answer is wrong. Plain letters, digits \
             and punctuation (ASCII) have the same byte in every table.</p>\n{tables}</div>\n"
        )
    }
}

impl Exercise {
    pub(super) fn chain(&self) -> &[Misreading] {
        &self.choices[self.right]
    }

    /// The way back for the first character that was garbled.
    fn working(&self) -> String {
        let way_back = |c: char| {
            let (mut text, mut stages) =
                (c.to_string(), vec![format!("<bdi>{}</bdi>", apart(&c.to_string()))]);
            for layer in self.chain() {
                let bytes = phrase::hex(&layer.written_as.encode(&text)?);
                text = layer.garble(&text)?;
                stages.extend([format!("<span class=\"hex\">{bytes}</span>"), visible(&text)]);
            }
            stages.reverse();
            (text != c.to_string()).then(|| stages.join(" → "))
        };
        let first = self.word.chars().find_map(way_back).unwrap_or_default();
        format!("<p class=\"note\">For example: {first}</p>\n")
    }
}

/// A Cyrillic Р looks like a Latin P, and only one of them has to be looked up.
fn underlined(garbled: &str) -> String {
    let characters: Vec<_> = garbled.chars().collect();
    let run = |run: &[char]| match visible(&String::from_iter(run)) {
        markup if run[0].is_ascii() => markup,
        markup => format!("<u>{markup}</u>"),
    };
    characters.chunk_by(|one, next| one.is_ascii() == next.is_ascii()).map(run).collect()
}

fn named(chain: &[Misreading]) -> String {
    let layer = |layer: &Misreading| format!("{} → {}", layer.written_as, layer.read_as);
    chain.iter().map(layer).collect::<Vec<_>>().join(", then ")
}

fn table(title: &str, charset: Charset, characters: &BTreeSet<char>) -> String {
    let texts = characters.iter().map(char::to_string);
    let codes: BTreeSet<_> =
        texts.filter_map(|text| Some((charset.encode(&text)?, text))).collect();
    let code = |(bytes, text): &(Vec<u8>, String)| {
        let (text, bytes) = (apart(text), phrase::hex(bytes));
        format!("<span class=\"code\"><bdi>{text}</bdi><span class=\"hex\">{bytes}</span></span>")
    };
    let codes: String = codes.iter().map(code).collect();
    let codes = if codes.is_empty() { "It has none of these characters." } else { &codes };
    format!("<div class=\"codes\"><h3>{title}</h3>\n{codes}</div>\n")
}
