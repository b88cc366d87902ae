//! The bundled fonts, and choosing one that has every character of a cluster.
//!
//! egui picks a font by a cluster's first character and silently drops marks that it lacks,
//! so each font is a family of its own.

use std::sync::{Arc, OnceLock};

use egui::epaint::text::{FallbackRequest, FontInsert, FontProvider};
use egui::{Context, FontData, FontDefinitions, FontFamily, FontId};
use icu_properties::CodePointSetData;
use icu_properties::props::{EmojiPresentation, Script};
use skrifa::MetadataProvider;
use skrifa::charmap::Charmap;

use crate::text::unicode::{self, Look};

/// Families that hold whatever the system has.
const SYSTEM: &str = "system";
const EMOJI: &str = "emoji";

/// A font from `assets/fonts`, made by `tools/assets/make_assets.py` and unpacked on first use.
struct Bundled {
    name: &'static str,
    packed: &'static [u8],
    unpacked: OnceLock<Vec<u8>>,
    charmap: OnceLock<Option<Charmap<'static>>>,
}

macro_rules! bundled {
    ($name:literal) => {
        Bundled {
            name: $name,
            packed: include_bytes!(concat!("../../../assets/fonts/", $name, ".br")),
            unpacked: OnceLock::new(),
            charmap: OnceLock::new(),
        }
    };
}

static SANS: Bundled = bundled!("NotoSans-Regular");
static BOLD: Bundled = bundled!("NotoSans-Bold");
static MONO: Bundled = bundled!("NotoSansMono-Regular");
static SYMBOLS: [Bundled; 3] = [
    bundled!("NotoSansSymbols-Regular"),
    bundled!("NotoSansSymbols2-Regular"),
    bundled!("NotoSansMath-Regular"),
];
static LAST_RESORT: [Bundled; 2] = [bundled!("unifont"), bundled!("unifont_upper")];
static BY_SCRIPT: [(Script, Bundled); 18] = [
    (Script::Devanagari, bundled!("NotoSansDevanagari-Regular")),
    (Script::Bengali, bundled!("NotoSansBengali-Regular")),
    (Script::Gurmukhi, bundled!("NotoSansGurmukhi-Regular")),
    (Script::Gujarati, bundled!("NotoSansGujarati-Regular")),
    (Script::Oriya, bundled!("NotoSansOriya-Regular")),
    (Script::Tamil, bundled!("NotoSansTamil-Regular")),
    (Script::Telugu, bundled!("NotoSansTelugu-Regular")),
    (Script::Kannada, bundled!("NotoSansKannada-Regular")),
    (Script::Malayalam, bundled!("NotoSansMalayalam-Regular")),
    (Script::Sinhala, bundled!("NotoSansSinhala-Regular")),
    (Script::Arabic, bundled!("NotoSansArabic-Regular")),
    (Script::Hebrew, bundled!("NotoSansHebrew-Regular")),
    (Script::Thai, bundled!("NotoSansThai-Regular")),
    (Script::Lao, bundled!("NotoSansLao-Regular")),
    (Script::Khmer, bundled!("NotoSansKhmer-Regular")),
    (Script::Myanmar, bundled!("NotoSansMyanmar-Regular")),
    (Script::Armenian, bundled!("NotoSansArmenian-Regular")),
    (Script::Georgian, bundled!("NotoSansGeorgian-Regular")),
];

impl Bundled {
    fn bytes(&'static self) -> &'static [u8] {
        self.unpacked.get_or_init(|| {
            let mut bytes = Vec::new();
            brotli_decompressor::BrotliDecompress(&mut { self.packed }, &mut bytes)
                .expect("a bundled font is valid Brotli");
            bytes
        })
    }

    fn covers(&'static self, cluster: &str) -> bool {
        let charmap =
            self.charmap.get_or_init(|| Some(skrifa::FontRef::new(self.bytes()).ok()?.charmap()));
        charmap.as_ref().is_some_and(|charmap| drawn(cluster).all(|c| charmap.map(c).is_some()))
    }

    fn family(&self) -> FontFamily {
        FontFamily::Name(self.name.into())
    }

    fn insert(&'static self) -> FontInsert {
        FontInsert::new(self.name, FontData::from_static(self.bytes()), Vec::new())
    }
}

/// Joiners and variation selectors steer the shaper and need no glyph.
fn drawn(cluster: &str) -> impl Iterator<Item = char> {
    cluster.chars().filter(|&c| unicode::look(c) != Look::Invisible)
}

/// The Noto fonts worth trying for `cluster`, best first.
fn noto_for(cluster: &str) -> impl Iterator<Item = &'static Bundled> {
    let scripts = icu_properties::script::ScriptWithExtensions::new();
    let is_used = move |script| cluster.chars().any(|c| scripts.has_script(c, script));
    let by_script =
        BY_SCRIPT.iter().filter(move |(script, _)| is_used(*script)).map(|(_, font)| font);
    // The symbol fonts have letters and marks, but do not place one on the other.
    let is_lettered = cluster.starts_with(|c: char| c.is_ascii_alphanumeric());
    let symbols = SYMBOLS.iter().filter(move |_| !is_lettered);
    [&SANS].into_iter().chain(by_script).chain([&MONO]).chain(symbols)
}

pub fn bold() -> FontFamily {
    BOLD.family()
}

/// A well-drawn font with all of `cluster`: ours, or the system's for CJK and emoji.
pub fn family_for(ctx: &Context, cluster: &str) -> Option<FontFamily> {
    if cluster.is_ascii() {
        return Some(FontFamily::Proportional);
    }
    let system = |name: &str, probe: Option<char>| {
        let font = FontId::new(CONTENT, FontFamily::Name(name.into()));
        let mut needed = probe.into_iter().chain(drawn(cluster));
        ctx.fonts_mut(|fonts| needed.all(|c| fonts.has_glyph(&font, c))).then_some(font.family)
    };
    let is_emoji = |c| c == '\u{FE0F}' || CodePointSetData::new::<EmojiPresentation>().contains(c);
    // Only an emoji font has the cheese, so asking for it first puts that font first.
    let emoji = cluster.contains(is_emoji).then(|| system(EMOJI, Some('🧀'))).flatten();
    let noto = || noto_for(cluster).find(|font| font.covers(cluster));
    let family = |font: &Bundled| {
        if font.name == SANS.name { FontFamily::Proportional } else { font.family() }
    };
    // The system's fonts are searched by a cluster's first character, so Noto must lack that too.
    let is_foreign =
        || !cluster.starts_with(|c: char| SANS.covers(c.encode_utf8(&mut [0; 4])) || c == '◌');
    emoji
        .or_else(|| noto().map(family))
        .or_else(|| is_foreign().then(|| system(SYSTEM, None)).flatten())
}

/// Unifont: coarse, but it has nearly everything.
pub fn last_resort_for(cluster: &str) -> Option<FontFamily> {
    LAST_RESORT.iter().find(|font| font.covers(cluster)).map(Bundled::family)
}

struct Provider;

impl FontProvider for Provider {
    fn fonts_for_family(&self, family: &FontFamily) -> Vec<FontInsert> {
        let name = match family {
            FontFamily::Proportional => SANS.name,
            FontFamily::Monospace => MONO.name,
            FontFamily::Name(name) if &**name == SYSTEM => SANS.name,
            FontFamily::Name(name) => name,
        };
        let by_script = BY_SCRIPT.iter().map(|(_, font)| font);
        let all =
            [&SANS, &BOLD, &MONO].into_iter().chain(&SYMBOLS).chain(&LAST_RESORT).chain(by_script);
        all.filter(|font| font.name == name).map(Bundled::insert).collect()
    }

    /// For egui's own labels and text fields, after the system has been asked.
    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        if matches!(request.family, FontFamily::Name(name) if [SYSTEM, EMOJI].contains(&&**name)) {
            return None;
        }
        let first = &request.cluster[..request.cluster.ceil_char_boundary(1)];
        noto_for(first).chain(&LAST_RESORT).find(|font| font.covers(first)).map(Bundled::insert)
    }
}

pub fn install(ctx: &Context) {
    ctx.set_fonts(FontDefinitions::empty());
    ctx.add_font_provider(Arc::new(Provider));
}

/// The size of the user's text in the views.
pub const CONTENT: f32 = 16.0;
