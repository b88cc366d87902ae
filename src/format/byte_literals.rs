//! Languages whose strings are the bytes of the source, so that a conversion changes what a program does.

use regex::Regex;

use super::Clues;
use crate::base::span::Span;

/// In bytes: a longer program is taken to have text beyond ASCII in its code.
const LONGEST_SEARCHED: u64 = 4 << 20;
const STRINGS: &str = r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#;
/// Ruby and gettext obey a declaration, but an escape gives a byte in the encoding that it names. And
/// Ruby's can say that all strings are bytes.
const SPELLED_BYTES: &str = r"(?i-u)\\(?:x[89a-f][0-9a-f]|[23][0-7]{2}|M-)|\A(?:#![ -~]*\s+)?#[ -~]*coding *[:=] *(?:binary|ascii-8bit)";

struct ScriptLanguage {
    /// With spaces between them.
    extensions: &'static str,
    /// What a `#!` line names.
    interpreters: &'static str,
    /// Patterns. All that follows the start of a raw string or a here-document counts as code.
    comments: &'static str,
    other_strings: &'static str,
}

const PHP: ScriptLanguage = ScriptLanguage {
    extensions: "php php3 php4 php5 phtml",
    interpreters: "php",
    comments: r"/\*.*?\*/|(?://|#[^\[\n])(?:[^\n?]|\?+[^\n?>])*",
    other_strings: r"<<<.*|(?:\A|\?>).*?(?:<\?|\z)",
};
const LANGUAGES: [ScriptLanguage; 4] = [
    PHP,
    ScriptLanguage {
        extensions: "c h cc cpp cxx hh hpp ino",
        interpreters: "",
        comments: r"/\*.*?\*/|//[^\n]*",
        other_strings: r#"R"\w*\(.*"#,
    },
    ScriptLanguage {
        extensions: "pl pm cgi sh bash ksh zsh awk sed",
        interpreters: "perl sh bash dash ksh zsh awk gawk sed",
        comments: r"(?:\A|\s)#[^\n]*|\n=[a-z].*?(?:\n=cut|\z)",
        other_strings: r#"\\.|<<[-~ ]?["'\\]?[A-Za-z_].*|\n__DATA__.*"#,
    },
    ScriptLanguage {
        extensions: "lua",
        interpreters: "lua luajit",
        comments: r"--\[\[.*?\]\]|--[^\n]*",
        other_strings: r"\[=*\[.*",
    },
];

impl ScriptLanguage {
    /// The start of the first code that a conversion changes. That includes a page's `charset=`.
    fn first_change(&self, text: &str) -> Option<usize> {
        let pattern =
            format!("(?s)({})|{}|{STRINGS}|[^\\x00-\\x7F]", self.comments, self.other_strings);
        let tokens = Regex::new(&pattern).expect("the pattern is valid");
        let is_neutral =
            |code: &str| code.is_ascii() && !code.to_ascii_lowercase().contains("charset=");
        let code = tokens.captures_iter(text).filter(|token| token.get(1).is_none());
        code.map(|token| token.get_match())
            .find(|code| !is_neutral(code.as_str()))
            .map(|code| code.start())
    }
}

impl Clues<'_> {
    /// For a program in a legacy encoding: the line from which it would see other strings in UTF-8.
    pub(super) fn first_byte_literal(&self) -> Option<u64> {
        let reader = &self.opened.reader;
        let command = self.start.lines().next().and_then(|line| line.strip_prefix("#!"));
        let is_run_by = |interpreter: &str| {
            let mut words = command.unwrap_or_default().split(|c: char| !c.is_ascii_alphabetic());
            words.any(|word| word == interpreter)
        };
        let named = LANGUAGES.iter().find(|own| {
            self.has_extension(own.extensions) || own.interpreters.split_whitespace().any(is_run_by)
        });
        let language = named.or(self.start.starts_with("<?php").then_some(&PHP));
        let spells_bytes = self.has_extension("po pot rb rake gemspec") || is_run_by("ruby");
        if language.is_none() && !spells_bytes {
            return None;
        }
        let searched = Span::at(0, LONGEST_SEARCHED);
        let is_legacy = match reader.mix() {
            Some(_) => is_mostly_legacy(&reader.source().peek(searched)),
            None => !reader.charset().is_unicode(),
        };
        let text = is_legacy.then(|| reader.text(searched).text)?;
        let unsearched = (reader.source().len() > LONGEST_SEARCHED).then_some(text.len());
        let index = match language {
            Some(language) => language.first_change(&text).or(unsearched)?,
            None => Regex::new(SPELLED_BYTES).expect("the pattern is valid").find(&text)?.start(),
        };
        Some(1 + text[..index].matches('\n').count() as u64)
    }
}

/// A few legacy bytes in a program that is in UTF-8 are damage, and converting them is the repair.
fn is_mostly_legacy(bytes: &[u8]) -> bool {
    let lead = bytes.utf8_chunks().map(|chunk| {
        chunk.invalid().len() as i64
            - chunk.valid().chars().filter(|c| !c.is_ascii()).count() as i64
    });
    lead.sum::<i64>() >= 0
}
