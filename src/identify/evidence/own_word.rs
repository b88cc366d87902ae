//! How programs, catalogues and templates name their own encoding. No browser heeds these, so they are
//! not on the ladder.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use regex::bytes::Regex;

use crate::read::charset::Charset;

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NameMeaning {
    File,
    /// Also the files that it takes in, so it matters even in a file that is all ASCII.
    Project,
    /// What the program sends, which is the file's own text, unless it is converted on the way.
    Output,
    /// One property of a card. Each has a name of its own, which its segmenter rewrites.
    Property,
}

struct Convention {
    /// With spaces between them. `#!` is any script, and `*` any file.
    extensions: &'static str,
    /// The pattern is tried only on a text that has this.
    clue: &'static str,
    /// Its group is the name.
    pattern: &'static str,
    utf8: &'static str,
    reach: NameMeaning,
}

const PAGES: &str = "php phtml inc jsp jspf tag asp aspx cfm erb ejs tpl twig vue pl cgi";

const CONVENTIONS: [Convention; 15] = [
    Convention {
        extensions: "py pyw pyi pyx rb rake gemspec ru #!",
        clue: "coding",
        pattern: r"\A(?:[ \t]*(?:#.*|\r)?\n)??[ \t]*#.*?coding[ \t]*[:=][ \t]*([-\w.]+?)(?:-unix|-dos|-mac)?(?:[^-\w.]|\z)",
        utf8: "utf-8",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: "*",
        clue: "-*-",
        pattern: r"\A(?:.*\n)??.*-\*-.*\bcoding:[ \t]*([-\w.]+?)(?:-unix|-dos|-mac)?(?:[^-\w.].*)?-\*-",
        utf8: "utf-8",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: "*",
        clue: "vim:",
        pattern: r"\A(?:.*\n){0,4}?(?:.*\s)?vim:.*\b(?:fileencoding|fenc)=([-\w]+)",
        utf8: "utf-8",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: "po pot",
        clue: "charset=",
        pattern: r#"(?m)^(?:msgstr )?"[^\n]*?Content-Type:[^"]*?charset=([-\w]+)"#,
        utf8: "UTF-8",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: "tex ltx sty cls dtx rnw",
        clue: "inputen",
        pattern: r"(?m)^[^%\n]*\\(?:usepackage|RequirePackage)\s*\[(?:[^\]]*,)?\s*([-\w]+)\s*\]\s*\{inputen[cx]\}",
        utf8: "utf8",
        reach: NameMeaning::Project,
    },
    Convention {
        extensions: "tex ltx sty cls dtx rnw bib",
        clue: "ncoding",
        pattern: r"(?mi)^(?:\\inputencoding\{|%\s*!TEX\s+encoding\s*=\s*|% Encoding: )([-\w]+)",
        utf8: "utf8",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: "jsp jspf jspx tag",
        clue: "pageEncoding",
        pattern: r#"pageEncoding\s*=\s*["']([-\w]+)"#,
        utf8: "UTF-8",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: "asp",
        clue: "<%",
        pattern: r#"(?i)<%\s*@[^%]*\bcodepage\s*=\s*"?([0-9]+)"#,
        utf8: "65001",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: PAGES,
        clue: "",
        pattern: r#"(?i)(?:text/html;\s*charset=|<meta\s+charset=\\?["']?|Response\.Charset\s*=\s*"|declare\s*\(\s*encoding\s*=\s*["'])([-\w]+)"#,
        utf8: "UTF-8",
        reach: NameMeaning::Output,
    },
    Convention {
        extensions: "pl pm pod t",
        clue: "encoding",
        pattern: r#"(?m)^(?:=encoding\s+|use encoding\s+["'])([-\w]+)"#,
        utf8: "UTF-8",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: "scss less sass",
        clue: "@charset",
        pattern: r#"\A@charset\s+["']([-\w]+)"#,
        utf8: "UTF-8",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: "texi texinfo rd",
        clue: "encoding",
        pattern: r"(?m)^(?:@documentencoding\s+|\\encoding\{)([-\w]+)",
        utf8: "UTF-8",
        reach: NameMeaning::Project,
    },
    Convention {
        extensions: "aff",
        clue: "SET",
        pattern: r"(?m)^SET[ \t]+([-\w]+)",
        utf8: "UTF-8",
        reach: NameMeaning::Project,
    },
    Convention {
        extensions: "ged",
        clue: "1 CHAR ",
        pattern: r"(?m)^1 CHAR ([-\w]+)",
        utf8: "UTF-8",
        reach: NameMeaning::File,
    },
    Convention {
        extensions: "vcf vcard vcs ics",
        clue: "",
        pattern: r#"(?mi)^[^:\n]*;CHARSET="?([-\w]+)[^:\n]*:[^\n]*[\x80-\xFF]"#,
        utf8: "UTF-8",
        reach: NameMeaning::Property,
    },
];

/// The names that only these conventions have.
const ALIASES: &str = "ansinew=cp1252 ansi=cp1252 applemac=macintosh latin9=iso-8859-15 utf8x=utf-8 \
    65001=utf-8 iso-latin-1=cp1252 iso-latin-2=iso-8859-2 iso-latin-9=iso-8859-15 unicode=utf-16";
/// These say that the bytes are no text, which stays as true as it was.
const NO_ENCODINGS: &str = "binary ascii-8bit raw-text no-conversion";

pub struct OwnWord {
    pub range: Range<usize>,
    /// `None` for a name that is not known here.
    pub charset: Option<Charset>,
    convention: &'static Convention,
}

fn charset_called(name: &str) -> Option<Charset> {
    let mut aliases = ALIASES.split_whitespace().filter_map(|pair| pair.split_once('='));
    let alias = aliases.find(|(own, _)| own.eq_ignore_ascii_case(name));
    Charset::for_name(alias.map_or(name, |(_, usual)| usual)).ok()
}

impl OwnWord {
    /// Those in `head`, the start of a file of that `name`. The one that counts most is first.
    pub fn all_in(head: &[u8], name: Option<&Path>) -> Vec<Self> {
        static PATTERNS: [OnceLock<Regex>; CONVENTIONS.len()] = [const { OnceLock::new() }; _];
        let extension = name.and_then(Path::extension).unwrap_or_default();
        // What follows the preamble of a LaTeX document can be an example.
        let is_in_comment = |start: usize| {
            head[..start].iter().rev().take_while(|&&byte| byte != b'\n').any(|&byte| byte == b'%')
        };
        let mut starts = memchr::memmem::find_iter(head, b"\\begin{document}");
        let head = &head[..starts.find(|&start| !is_in_comment(start)).unwrap_or(head.len())];
        let applies = |own: &str| {
            own == "*"
                || own == "#!" && head.starts_with(b"#!")
                || extension.eq_ignore_ascii_case(own)
        };
        let mut found: Vec<Self> = Vec::new();
        for (convention, pattern) in CONVENTIONS.iter().zip(&PATTERNS) {
            if !convention.extensions.split(' ').any(applies)
                || memchr::memmem::find(head, convention.clue.as_bytes()).is_none()
            {
                continue;
            }
            let pattern = pattern.get_or_init(|| {
                Regex::new(&format!("(?-u){}", convention.pattern)).expect("the pattern is valid")
            });
            let most = if convention.reach == NameMeaning::Output { usize::MAX } else { 1 };
            for label in pattern.captures_iter(head).take(most).filter_map(|found| found.get(1)) {
                let name = String::from_utf8_lossy(label.as_bytes());
                let is_bytes = NO_ENCODINGS.split(' ').any(|own| own.eq_ignore_ascii_case(&name));
                if !is_bytes && found.iter().all(|other| other.range.start != label.start()) {
                    found.push(Self {
                        range: label.range(),
                        charset: charset_called(&name),
                        convention,
                    });
                }
            }
        }
        found
    }

    /// What it has to say in a copy in UTF-8, if not the same. `is_ascii` is about the whole source.
    pub fn for_utf8(&self, is_converted: bool, is_ascii: bool) -> Option<&'static str> {
        let is_stale = match (self.charset, self.convention.reach) {
            (Some(Charset::UTF_8), _)
            | (None, NameMeaning::Output)
            | (_, NameMeaning::Property) => false,
            (None, _) | (_, NameMeaning::Output) => is_converted,
            (_, NameMeaning::File) => !is_ascii,
            (_, NameMeaning::Project) => true,
        };
        is_stale.then_some(self.convention.utf8)
    }
}
