//! Every encoding that we read, with the names and languages that people know it by.

use encoding_rs::{self as whatwg, Encoding};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endian {
    Little,
    Big,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Scheme {
    Utf8,
    Utf16(Endian),
    Utf32(Endian),
    SingleByte(&'static Encoding),
    /// Every byte is the code point of the same number.
    Latin1,
    Ascii,
    Dos(u16),
    MultiByte(&'static Encoding),
    Iso2022Jp,
    /// The web's stand-in for encodings that it forbids: any input is one error.
    Replacement,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub name: &'static str,
    pub scheme: Scheme,
    /// IANA's, Python's and everyday names, beyond the WHATWG labels.
    pub aliases: &'static str,
    pub languages: &'static str,
}

const fn entry(
    name: &'static str,
    scheme: Scheme,
    aliases: &'static str,
    languages: &'static str,
) -> Entry {
    Entry { name, scheme, aliases, languages }
}

const UNICODE: &str = "Unicode: every language";
const WESTERN: &str = "Western European: English, French, German, Spanish, Portuguese, Italian, Dutch, Danish, Swedish, Norwegian, Finnish, Icelandic";
const CENTRAL: &str =
    "Central European: Polish, Czech, Slovak, Hungarian, Romanian, Croatian, Slovenian";
const CYRILLIC: &str = "Cyrillic: Russian, Ukrainian, Belarusian, Bulgarian, Serbian, Macedonian";
const BALTIC: &str = "Baltic: Lithuanian, Latvian, Estonian";

use Endian::{Big, Little};
use Scheme::*;

/// Commonest first, which is how ties are broken. `Charset`'s constants name rows of this.
#[rustfmt::skip]
pub(super) static CATALOGUE: &[Entry] = &[
    entry("UTF-8", Utf8, "utf-8-sig utf-8-bom u8 utf cp65001 utf8mb3 utf8mb4", UNICODE),
    entry("windows-1252", SingleByte(&whatwg::WINDOWS_1252_INIT), "ansi", WESTERN),
    entry("ISO-8859-1", Latin1, "latin1 latin l1 iso-ir-100 iso_8859-1:1987 csisolatin1 cp819 ibm819 8859", WESTERN),
    entry("windows-1251", SingleByte(&whatwg::WINDOWS_1251_INIT), "", CYRILLIC),
    entry("Shift_JIS", MultiByte(&whatwg::SHIFT_JIS_INIT), "cp932 sjis mskanji cswindows31j", "Japanese"),
    entry("GBK", MultiByte(&whatwg::GBK_INIT), "cp936 euc-cn gb2312", "Simplified Chinese"),
    entry("EUC-KR", MultiByte(&whatwg::EUC_KR_INIT), "cp949 uhc ksx1001", "Korean"),
    entry("windows-1250", SingleByte(&whatwg::WINDOWS_1250_INIT), "", CENTRAL),
    entry("Big5", MultiByte(&whatwg::BIG5_INIT), "cp950 big5-hkscs big5-tw hkscs", "Traditional Chinese"),
    entry("EUC-JP", MultiByte(&whatwg::EUC_JP_INIT), "ujis cp51932", "Japanese"),
    entry("ISO-8859-2", SingleByte(&whatwg::ISO_8859_2_INIT), "latin2", CENTRAL),
    entry("windows-1256", SingleByte(&whatwg::WINDOWS_1256_INIT), "", "Arabic, Persian, Urdu"),
    entry("ISO-8859-15", SingleByte(&whatwg::ISO_8859_15_INIT), "latin9", WESTERN),
    entry("windows-1254", SingleByte(&whatwg::WINDOWS_1254_INIT), "iso-8859-9 latin5", "Turkish"),
    entry("windows-874", SingleByte(&whatwg::WINDOWS_874_INIT), "tis-620 iso-8859-11 thai", "Thai"),
    entry("windows-1255", SingleByte(&whatwg::WINDOWS_1255_INIT), "", "Hebrew"),
    entry("windows-1253", SingleByte(&whatwg::WINDOWS_1253_INIT), "", "Greek"),
    entry("windows-1257", SingleByte(&whatwg::WINDOWS_1257_INIT), "", BALTIC),
    entry("windows-1258", SingleByte(&whatwg::WINDOWS_1258_INIT), "", "Vietnamese"),
    entry("KOI8-R", SingleByte(&whatwg::KOI8_R_INIT), "", "Cyrillic: Russian"),
    entry("KOI8-U", SingleByte(&whatwg::KOI8_U_INIT), "", "Cyrillic: Ukrainian, Belarusian"),
    entry("macintosh", SingleByte(&whatwg::MACINTOSH_INIT), "mac-roman cp10000", WESTERN),
    entry("IBM850", Dos(850), "cspc850multilingual", WESTERN),
    entry("IBM437", Dos(437), "cspc8codepage437", "English (the original PC)"),
    entry("IBM866", SingleByte(&whatwg::IBM866_INIT), "dos-866", "Cyrillic: Russian"),
    entry("UTF-16LE", Utf16(Little), "utf-16 u16 ucs-2 ucs-2le cp1200", UNICODE),
    entry("UTF-16BE", Utf16(Big), "ucs-2be cp1201", UNICODE),
    entry("UTF-32LE", Utf32(Little), "utf-32 u32 ucs-4 ucs-4le", UNICODE),
    entry("UTF-32BE", Utf32(Big), "ucs-4be", UNICODE),
    entry("gb18030", MultiByte(&whatwg::GB18030_INIT), "gb18030-2000 cp54936", "Chinese, and all of Unicode"),
    entry("ISO-2022-JP", Iso2022Jp, "jis cp50220", "Japanese"),
    entry("ISO-8859-3", SingleByte(&whatwg::ISO_8859_3_INIT), "latin3", "Maltese, Esperanto"),
    entry("ISO-8859-4", SingleByte(&whatwg::ISO_8859_4_INIT), "latin4", BALTIC),
    entry("ISO-8859-5", SingleByte(&whatwg::ISO_8859_5_INIT), "", CYRILLIC),
    entry("ISO-8859-6", SingleByte(&whatwg::ISO_8859_6_INIT), "", "Arabic"),
    entry("ISO-8859-7", SingleByte(&whatwg::ISO_8859_7_INIT), "", "Greek"),
    entry("ISO-8859-8", SingleByte(&whatwg::ISO_8859_8_INIT), "", "Hebrew, in visual order"),
    entry("ISO-8859-8-I", SingleByte(&whatwg::ISO_8859_8_I_INIT), "", "Hebrew"),
    entry("ISO-8859-10", SingleByte(&whatwg::ISO_8859_10_INIT), "latin6", "Nordic: Icelandic, Sami, Greenlandic"),
    entry("ISO-8859-13", SingleByte(&whatwg::ISO_8859_13_INIT), "latin7 l7", BALTIC),
    entry("ISO-8859-14", SingleByte(&whatwg::ISO_8859_14_INIT), "latin8 l8", "Celtic: Welsh, Irish, Breton"),
    entry("ISO-8859-16", SingleByte(&whatwg::ISO_8859_16_INIT), "latin10 l10", "South-eastern European: Romanian, Albanian, Croatian"),
    entry("x-mac-cyrillic", SingleByte(&whatwg::X_MAC_CYRILLIC_INIT), "mac-cyrillic", CYRILLIC),
    entry("IBM852", Dos(852), "cspcp852", CENTRAL),
    entry("IBM00858", Dos(858), "", WESTERN),
    entry("IBM855", Dos(855), "", CYRILLIC),
    entry("IBM857", Dos(857), "", "Turkish"),
    entry("IBM860", Dos(860), "", "Portuguese"),
    entry("IBM861", Dos(861), "cp-is", "Icelandic"),
    entry("IBM862", Dos(862), "", "Hebrew"),
    entry("IBM863", Dos(863), "", "Canadian French"),
    entry("IBM864", Dos(864), "", "Arabic"),
    entry("IBM865", Dos(865), "", "Nordic: Danish, Norwegian"),
    entry("IBM869", Dos(869), "cp-gr", "Greek"),
    entry("IBM775", Dos(775), "", BALTIC),
    entry("cp737", Dos(737), "", "Greek"),
    entry("cp720", Dos(720), "", "Arabic"),
    entry("US-ASCII", Ascii, "ascii us ansi_x3.4-1968 iso646-us 646 cp367 csascii", "English without accents"),
    entry("x-user-defined", SingleByte(&whatwg::X_USER_DEFINED_INIT), "", "Raw bytes, as private-use characters"),
    entry("replacement", Replacement, "", "What browsers make of a forbidden encoding"),
];

/// The row of the encoding called `name`, found at compile time.
pub(super) const fn row(name: &str) -> u8 {
    let mut index = 0;
    while !CATALOGUE[index].name.eq_ignore_ascii_case(name) {
        index += 1;
    }
    index as u8
}
