//! Python's names for an encoding.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::Detection;
use crate::base::job;
use crate::identify::clients::{Codec, python_codec};
use crate::read::charset::Charset;

impl Detection {
    /// The codecs of Python that read this encoding and drop its byte order mark, if it has any.
    /// The first is the usual one. The others have characters that it lacks.
    ///
    /// ```
    /// let found = mojiscope::detect("\u{FEFF}café".as_bytes(), None).unwrap();
    /// assert_eq!(found.python_codecs(), ["utf-8-sig"]);
    /// ```
    pub fn python_codecs(&self) -> Vec<String> {
        // Matching the names takes longer than detecting.
        static KNOWN: Mutex<BTreeMap<(&str, bool), Vec<String>>> = Mutex::new(BTreeMap::new());
        let find = || match Charset::for_name(self.encoding) {
            Ok(charset) if charset < Charset::USER_DEFINED => codecs(charset, self.has_bom),
            _ => Vec::new(),
        };
        job::lock(&KNOWN).entry((self.encoding, self.has_bom)).or_insert_with(find).clone()
    }
}

fn codecs(charset: Charset, has_bom: bool) -> Vec<String> {
    let usual = python_codec(charset);
    match charset.name() {
        "CESU-8" => Vec::new(),
        "UTF-8" if has_bom => vec!["utf-8-sig".into()],
        _ if has_bom && charset.code_unit() > 1 => vec![format!("utf-{}", 8 * charset.code_unit())],
        "Big5" | "EUC-JP" | "ISO-2022-JP" => {
            let others = Codec::for_charset(charset).map(|codec| codec.name.clone());
            [usual.clone()].into_iter().chain(others.filter(|name| *name != usual)).collect()
        }
        _ => vec![usual],
    }
}
