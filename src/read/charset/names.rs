//! From a name to an encoding: strictly for declarations, generously for people.

use std::sync::LazyLock;

use encoding_rs::Encoding;

use super::Charset;
use super::catalogue::Scheme;

#[derive(Debug, thiserror::Error)]
pub enum NameError {
    Unknown,
    Forbidden,
}

/// An encoding as a person named it, which may leave the byte order open, as `utf-16` does.
#[derive(Clone, Copy, Debug)]
pub struct NamedCharset {
    charset: Charset,
    omits_byte_order: bool,
}

impl NamedCharset {
    pub fn parse(name: &str) -> Result<Self, NameError> {
        let unordered = ["utf16", "u16", "ucs2", "unicode", "utf32", "u32", "ucs4", "iso10646ucs4"];
        let omits_byte_order = unordered.contains(&squeezed(name).trim_start_matches("cs"));
        let charset = match Charset::for_name(name)? {
            // Windows has its user-defined characters where the web has those of Hong Kong.
            Charset::BIG5 if name.contains("950") => Charset::BIG5_EUDC,
            other => other,
        };
        Ok(Self { charset, omits_byte_order })
    }

    /// Takes a missing byte order from the encoding that was `detected`.
    pub fn resolve(self, detected: Option<Charset>) -> Charset {
        let is_as_wide = |found: &Charset| found.code_unit() == self.charset.code_unit();
        detected.filter(|found| self.omits_byte_order && is_as_wide(found)).unwrap_or(self.charset)
    }
}

impl Charset {
    /// What a label in a header or a page means on the web, where `latin1` is windows-1252.
    pub fn for_web_label(label: &[u8]) -> Option<Self> {
        Encoding::for_label(label).map(Self::from_whatwg)
    }

    /// What a person means by `name`: here `latin1` is true Latin-1.
    pub fn for_name(name: &str) -> Result<Self, NameError> {
        let wanted = squeezed(name);
        let own = |wanted: &str| {
            Self::all().find(|charset| charset.squeezed_names().iter().any(|name| name == wanted))
        };
        // IANA gives each encoding an alias of this form.
        let prefixed = || own(wanted.strip_prefix("cs")?);
        let on_the_web = || {
            let dashed = name.trim().replace(['_', ' '], "-");
            [name, &dashed, &wanted].iter().find_map(|label| Self::for_web_label(label.as_bytes()))
        };
        match own(&wanted).or_else(on_the_web).or_else(prefixed) {
            Some(Self::REPLACEMENT) if wanted != "replacement" => Err(NameError::Forbidden),
            found => found.ok_or(NameError::Unknown),
        }
    }

    /// What a misspelt label was probably meant to be.
    pub fn nearest_to(label: &str) -> Option<Self> {
        let wanted = squeezed(label.trim_start_matches("charset="));
        let distance = |name: &String| strsim::damerau_levenshtein(name, &wanted);
        let is_near = |charset: &Self| {
            wanted.len() >= 4
                && charset
                    .squeezed_names()
                    .iter()
                    .any(|name| distance(name) <= 1 + wanted.len() / 10)
        };
        let is_nearest = |charset: &Self| charset.squeezed_names().iter().map(distance).min();
        Self::for_name(&wanted)
            .or_else(|_| Self::for_name(label))
            .ok()
            .or_else(|| Self::all().filter(is_near).min_by_key(is_nearest))
    }

    /// Whether its own name declares it to a browser.
    pub fn is_on_the_web(self) -> bool {
        Self::for_web_label(self.name().as_bytes()) == Some(self)
    }

    /// Whether `query` is part of any name of this encoding, or of a language that it serves.
    pub fn matches(self, query: &str) -> bool {
        let wanted = squeezed(query);
        let languages = self.languages().to_lowercase();
        Self::for_name(query).is_ok_and(|named| named == self)
            || self.squeezed_names().iter().any(|name| name.contains(&wanted))
            || languages.contains(&query.trim().to_lowercase())
            || self.is_unicode() && is_script_without_code_page(&wanted)
    }

    fn squeezed_names(self) -> &'static [String] {
        static NAMES: LazyLock<Vec<Vec<String>>> =
            LazyLock::new(|| Charset::all().map(Charset::work_out_names).collect());
        &NAMES[self.index()]
    }

    fn work_out_names(self) -> Vec<String> {
        let entry = self.entry();
        let written = entry.aliases.split_whitespace().chain([entry.name]);
        let mut names: Vec<_> = written.map(squeezed).collect();
        let after = |prefix| names.iter().find_map(|name| name.strip_prefix(prefix)?.parse().ok());
        let code_page: Option<u16> = match entry.scheme {
            Scheme::Dos(number) => Some(number),
            _ => after("windows").or_else(|| after("cp")).or_else(|| after("ibm")),
        };
        if let Some(number) = code_page {
            let prefixes: &[&str] = match entry.scheme {
                Scheme::Dos(_) | Scheme::Table(_) => &["", "cp", "ibm", "csibm", "dos", "oem"],
                _ => &["", "cp", "windows", "win", "ms"],
            };
            names.extend(prefixes.iter().map(|prefix| format!("{prefix}{number}")));
        }
        names
    }
}

/// Without case and punctuation, in which `Shift_JIS`, `shift-jis` and `shiftjis` differ.
pub(super) fn squeezed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Languages that only the Unicode encodings hold, so that a search for one is not empty.
fn is_script_without_code_page(query: &str) -> bool {
    "hindi marathi nepali sanskrit devanagari bengali bangla punjabi gujarati odia tamil telugu \
     kannada malayalam sinhala khmer lao burmese tibetan georgian armenian amharic emoji"
        .split(' ')
        .any(|language| query.len() > 2 && language.starts_with(query))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn people_may_type_any_usual_name() {
        for (typed, name) in [
            ("utf_8_sig", "UTF-8"),
            ("latin-1", "ISO-8859-1"),
            ("iso8859_1", "ISO-8859-1"),
            ("ascii", "US-ASCII"),
            ("CP1252", "windows-1252"),
            ("cp874", "windows-874"),
            ("windows-31j", "Shift_JIS"),
            ("ms932", "Shift_JIS"),
            ("euc_jp", "EUC-JP"),
            ("iso2022_jp", "ISO-2022-JP"),
            ("iso8859_9", "windows-1254"),
            ("mac_cyrillic", "x-mac-cyrillic"),
            ("cp858", "IBM00858"),
            ("cp866", "IBM866"),
            ("utf-32-be", "UTF-32BE"),
            ("ks_c_5601-1987", "EUC-KR"),
            ("csKOI8U", "KOI8-U"),
            ("iso_8859_2_1987", "ISO-8859-2"),
        ] {
            assert_eq!(Charset::for_name(typed).unwrap().name(), name, "{typed}");
        }
        assert!(matches!(Charset::for_name("iso-2022-cn"), Err(NameError::Forbidden)));
        assert!(matches!(Charset::for_name(""), Err(NameError::Unknown)));
    }

    #[test]
    fn every_name_leads_back_to_its_encoding() {
        for charset in Charset::all() {
            for name in charset.squeezed_names() {
                assert_eq!(Charset::for_name(name).ok(), Some(charset), "{name}");
            }
        }
    }

    #[test]
    fn declarations_follow_the_web() {
        for label in ["latin1", "ISO-8859-1", " ascii "] {
            assert_eq!(Charset::for_web_label(label.as_bytes()), Some(Charset::WINDOWS_1252));
        }
        for label in ["latin-1", "EUC_JP", "utf8mb4", "utf-32"] {
            assert_eq!(Charset::for_web_label(label.as_bytes()), None);
        }
    }

    #[test]
    fn a_search_finds_names_and_languages() {
        let found = |query| Charset::all().filter(move |c| c.matches(query)).map(Charset::name);
        assert_eq!(found("japanese").collect::<Vec<_>>(), ["Shift_JIS", "EUC-JP", "ISO-2022-JP"]);
        assert!(found("cp932").eq(["Shift_JIS"]));
        assert!(found("Hindi").any(|name| name == "UTF-8"));
    }
}
