//! What an encoding has by its own standard: the codes that Python and iconv both read alike.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::Charset;

/// Made by `tools/assets/make_charset_tables.py`, which describes it.
static TABLES: &str = include_str!("../../../assets/charset/written.tsv");

#[derive(Default)]
pub(super) struct Repertoire {
    /// For each character up to U+FFFF.
    basic: Vec<Option<u32>>,
    astral: HashMap<char, u32>,
    /// Also those that the readers take for different characters, or that have a twin.
    codes: HashSet<u32>,
}

impl Repertoire {
    pub fn load(name: &str) -> Option<Self> {
        let line = TABLES.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('\t'))?;
        let runs: Vec<(u32, String)> = serde_json::from_str(line).ok()?;
        let mut table = Self { basic: vec![None; 0x10000], ..Self::default() };
        for (code, c) in runs.iter().flat_map(|(first, run)| (*first..).zip(run.chars())) {
            table.codes.insert(code);
            match table.basic.get_mut(c as usize) {
                Some(_) if c == char::REPLACEMENT_CHARACTER => {}
                Some(slot) => *slot = Some(code),
                None => drop(table.astral.insert(c, code)),
            }
        }
        Some(table)
    }

    /// Its bytes, as one number.
    pub fn code(&self, c: char) -> Option<u32> {
        self.basic.get(c as usize).map_or_else(|| self.astral.get(&c).copied(), |code| *code)
    }

    pub fn has_code(&self, code: u32) -> bool {
        self.codes.contains(&code)
    }
}

impl Charset {
    /// That of a single-byte row of the catalogue.
    pub(super) fn repertoire(self) -> Option<&'static Repertoire> {
        static LOADED: [OnceLock<Option<Repertoire>>; 128] = [const { OnceLock::new() }; 128];
        let load = || self.is_single_byte().then(|| Repertoire::load(self.entry().name)).flatten();
        LOADED[self.index()].get_or_init(load).as_ref()
    }
}

/// `None` if one of the `codes` is.
pub(super) fn bytes_of(codes: impl Iterator<Item = Option<u32>>) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(codes.size_hint().1.unwrap_or(0));
    for code in codes {
        let code = code?;
        bytes.extend_from_slice(&code.to_be_bytes()[(code.leading_zeros() as usize / 8).min(3)..]);
    }
    Some(bytes)
}

/// The editions of 2000, 2005 and 2022 give these different codes, and each has its readers.
pub(super) fn has_moved_in_gb18030(c: char) -> bool {
    matches!(
        u32::from(c),
        0x1E3F | 0x9FB4..=0x9FBB | 0xFE10..=0xFE19 | 0xE5E5 | 0xE78D..=0xE796 | 0xE7C7
            | 0xE816..=0xE818 | 0xE81E | 0xE826 | 0xE82B | 0xE82C | 0xE831 | 0xE832 | 0xE83B
            | 0xE843 | 0xE854 | 0xE855 | 0xE864
    )
}
