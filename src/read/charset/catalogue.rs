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
    /// 256 code units of UTF-16LE, made by `tools/assets/make_charset_tables.py`.
    Table(&'static [u8]),
    MultiByte(&'static Encoding),
    /// Big5, with the codes that are left to the user as private-use characters.
    Big5Eudc,
    Johab,
    Cesu8,
    Iso2022Jp,
    Iso2022Kr,
    Hz,
    Utf7,
    /// The web's stand-in for encodings that it forbids: any input is one error.
    Replacement,
}

#[derive(Debug)]
pub(super) struct CatalogueRow {
    pub name: &'static str,
    /// In bits: how rare it is beside the commonest of its family. Judged, not measured. `None` for
    /// one that is known by its structure, or that another stands for.
    pub rarity: Option<f32>,
    pub scheme: Scheme,
    /// IANA's, Python's and everyday names, beyond the WHATWG labels.
    pub aliases: &'static str,
    pub languages: &'static str,
}

const fn entry(
    name: &'static str,
    rarity: Option<f32>,
    scheme: Scheme,
    aliases: &'static str,
    languages: &'static str,
) -> CatalogueRow {
    CatalogueRow { name, rarity, scheme, aliases, languages }
}

const UNICODE: &str = "Unicode: every language";
const WESTERN: &str = "Western European: English, French, German, Spanish, Portuguese, Italian, Dutch, Danish, Swedish, Norwegian, Finnish, Icelandic";
const CENTRAL: &str =
    "Central European: Polish, Czech, Slovak, Hungarian, Romanian, Croatian, Slovenian";
const CYRILLIC: &str = "Cyrillic: Russian, Ukrainian, Belarusian, Bulgarian, Serbian, Macedonian";
const BALTIC: &str = "Baltic: Lithuanian, Latvian, Estonian";

macro_rules! table {
    ($name:literal) => {
        Table(include_bytes!(concat!("../../../assets/charset/", $name, ".bin")))
    };
}

use Endian::{Big, Little};
use Scheme::*;

/// Commonest first, which is how ties are broken. `Charset`'s constants name rows of this.
#[rustfmt::skip]
pub(super) static CATALOGUE: &[CatalogueRow] = &[
    entry("UTF-8", None, Utf8, "utf-8-sig utf-8-bom u8 utf cp65001 utf8mb3 utf8mb4 utf8-ucs2 utf8-ucs4", UNICODE),
    entry("windows-1252", Some(0.0), SingleByte(&whatwg::WINDOWS_1252_INIT), "ansi", WESTERN),
    entry("ISO-8859-1", None, Latin1, "latin1 latin l1 iso-ir-100 iso_8859-1:1987 csisolatin1 cp819 ibm819 8859 iso8859", WESTERN),
    entry("windows-1251", Some(0.5), SingleByte(&whatwg::WINDOWS_1251_INIT), "", CYRILLIC),
    entry("Shift_JIS", Some(1.0), MultiByte(&whatwg::SHIFT_JIS_INIT), "cp932 sjis mskanji cswindows31j x-mac-japanese", "Japanese"),
    entry("GBK", Some(1.0), MultiByte(&whatwg::GBK_INIT), "cp936 euc-cn gb2312 eucgb2312-cn gb2312-1980 gb2312-80 x-mac-simp-chinese", "Simplified Chinese"),
    entry("EUC-KR", Some(1.0), MultiByte(&whatwg::EUC_KR_INIT), "cp949 uhc ksx1001 ks_c_5601-1987 x-mac-korean", "Korean"),
    entry("windows-1250", Some(1.0), SingleByte(&whatwg::WINDOWS_1250_INIT), "", CENTRAL),
    entry("Big5", Some(1.5), MultiByte(&whatwg::BIG5_INIT), "cp950 big5-hkscs big5-tw hkscs x-mac-trad-chinese", "Traditional Chinese"),
    entry("EUC-JP", Some(2.0), MultiByte(&whatwg::EUC_JP_INIT), "ujis cp51932 extended_unix_code_packed_format_for_japanese", "Japanese"),
    entry("ISO-8859-2", Some(2.0), SingleByte(&whatwg::ISO_8859_2_INIT), "latin2 iso_8859-2:1987", CENTRAL),
    entry("windows-1256", Some(1.5), SingleByte(&whatwg::WINDOWS_1256_INIT), "", "Arabic, Persian, Urdu"),
    entry("ISO-8859-15", Some(3.0), SingleByte(&whatwg::ISO_8859_15_INIT), "latin9", WESTERN),
    entry("windows-1254", Some(1.5), SingleByte(&whatwg::WINDOWS_1254_INIT), "iso-8859-9 latin5 iso_8859-9:1989", "Turkish"),
    entry("windows-874", Some(1.5), SingleByte(&whatwg::WINDOWS_874_INIT), "tis-620 iso-8859-11 thai iso_8859-11:2001 iso-ir-166 tis-620-0 tis-620-2529-0 tis-620-2529-1", "Thai"),
    entry("windows-1255", Some(1.5), SingleByte(&whatwg::WINDOWS_1255_INIT), "", "Hebrew"),
    entry("windows-1253", Some(1.5), SingleByte(&whatwg::WINDOWS_1253_INIT), "", "Greek"),
    entry("windows-1257", Some(2.0), SingleByte(&whatwg::WINDOWS_1257_INIT), "", BALTIC),
    entry("windows-1258", Some(3.0), SingleByte(&whatwg::WINDOWS_1258_INIT), "", "Vietnamese"),
    entry("KOI8-R", Some(2.5), SingleByte(&whatwg::KOI8_R_INIT), "", "Cyrillic: Russian"),
    entry("KOI8-U", Some(3.5), SingleByte(&whatwg::KOI8_U_INIT), "", "Cyrillic: Ukrainian, Belarusian"),
    entry("macintosh", Some(3.0), SingleByte(&whatwg::MACINTOSH_INIT), "mac-roman cp10000", WESTERN),
    entry("IBM850", Some(3.0), Dos(850), "cspc850multilingual", WESTERN),
    entry("IBM437", Some(3.5), Dos(437), "cspc8codepage437", "English (the original PC)"),
    entry("IBM866", Some(2.5), SingleByte(&whatwg::IBM866_INIT), "dos-866", "Cyrillic: Russian"),
    entry("UTF-16LE", None, Utf16(Little), "utf-16 u16 ucs-2 ucs-2le cp1200 unicodelittleunmarked", UNICODE),
    entry("UTF-16BE", None, Utf16(Big), "ucs-2be cp1201 unicodebigunmarked", UNICODE),
    entry("UTF-32LE", None, Utf32(Little), "utf-32 u32 ucs-4 ucs-4le iso-10646-ucs-4", UNICODE),
    entry("UTF-32BE", None, Utf32(Big), "ucs-4be", UNICODE),
    entry("gb18030", None, MultiByte(&whatwg::GB18030_INIT), "gb18030-2000 cp54936", "Chinese, and all of Unicode"),
    entry("ISO-2022-JP", None, Iso2022Jp, "jis cp50220", "Japanese"),
    entry("ISO-8859-3", Some(6.0), SingleByte(&whatwg::ISO_8859_3_INIT), "latin3 iso_8859-3:1988", "Maltese, Esperanto"),
    entry("ISO-8859-4", Some(4.5), SingleByte(&whatwg::ISO_8859_4_INIT), "latin4 iso_8859-4:1988", BALTIC),
    entry("ISO-8859-5", Some(3.5), SingleByte(&whatwg::ISO_8859_5_INIT), "iso_8859-5:1988", CYRILLIC),
    entry("ISO-8859-6", Some(3.5), SingleByte(&whatwg::ISO_8859_6_INIT), "iso_8859-6:1987", "Arabic"),
    entry("ISO-8859-7", Some(2.5), SingleByte(&whatwg::ISO_8859_7_INIT), "iso_8859-7:1987", "Greek"),
    entry("ISO-8859-8", Some(3.5), SingleByte(&whatwg::ISO_8859_8_INIT), "iso_8859-8:1988", "Hebrew, in visual order"),
    entry("ISO-8859-8-I", None, SingleByte(&whatwg::ISO_8859_8_I_INIT), "", "Hebrew"),
    entry("ISO-8859-10", Some(7.0), SingleByte(&whatwg::ISO_8859_10_INIT), "latin6 iso_8859-10:1992", "Nordic: Icelandic, Sami, Greenlandic"),
    entry("ISO-8859-13", Some(4.0), SingleByte(&whatwg::ISO_8859_13_INIT), "latin7 l7", BALTIC),
    entry("ISO-8859-14", Some(7.0), SingleByte(&whatwg::ISO_8859_14_INIT), "latin8 l8 iso-celtic iso-ir-199 iso_8859-14:1998", "Celtic: Welsh, Irish, Breton"),
    entry("ISO-8859-16", Some(5.5), SingleByte(&whatwg::ISO_8859_16_INIT), "latin10 l10 iso-ir-226 iso_8859-16:2001", "South-eastern European: Romanian, Albanian, Croatian"),
    entry("x-mac-cyrillic", Some(4.0), SingleByte(&whatwg::X_MAC_CYRILLIC_INIT), "mac-cyrillic", CYRILLIC),
    entry("IBM852", Some(3.5), Dos(852), "cspcp852", CENTRAL),
    entry("IBM00858", Some(7.0), Dos(858), "ccsid00858 cp00858 pc-multilingual-850+euro", WESTERN),
    entry("IBM855", Some(5.0), Dos(855), "", CYRILLIC),
    entry("IBM857", Some(4.5), Dos(857), "", "Turkish"),
    entry("IBM860", Some(7.0), Dos(860), "", "Portuguese"),
    entry("IBM861", Some(7.0), Dos(861), "cp-is", "Icelandic"),
    entry("IBM862", Some(4.5), Dos(862), "cspc862latinhebrew", "Hebrew"),
    entry("IBM863", Some(7.0), Dos(863), "", "Canadian French"),
    entry("IBM864", Some(9.0), Dos(864), "", "Arabic"),
    entry("IBM865", Some(7.0), Dos(865), "", "Nordic: Danish, Norwegian"),
    entry("IBM869", Some(7.0), Dos(869), "cp-gr", "Greek"),
    entry("IBM775", Some(4.5), Dos(775), "cspc775baltic", BALTIC),
    entry("cp737", Some(4.5), Dos(737), "", "Greek"),
    entry("cp720", Some(4.5), Dos(720), "", "Arabic"),
    entry("x-mac-ce", Some(5.0), table!("mac_latin2"), "mac-latin2 mac-centeuro maccentraleurope", CENTRAL),
    entry("x-mac-greek", Some(7.0), table!("mac_greek"), "mac-greek", "Greek"),
    entry("x-mac-turkish", Some(7.0), table!("mac_turkish"), "mac-turkish", "Turkish"),
    entry("x-mac-icelandic", Some(7.0), table!("mac_iceland"), "mac-iceland", "Icelandic"),
    entry("KOI8-T", Some(8.5), table!("koi8_t"), "", "Cyrillic: Tajik"),
    entry("KZ-1048", Some(8.5), table!("kz1048"), "rk1048 strk1048-2002", "Cyrillic: Kazakh"),
    entry("PTCP154", Some(8.5), table!("ptcp154"), "pt154 cyrillic-asian cp154", "Cyrillic: Kazakh, Tajik, Mongolian"),
    entry("cp1125", Some(8.5), table!("cp1125"), "ruscii cp866u", "Cyrillic: Ukrainian"),
    entry("cp856", Some(8.5), table!("cp856"), "", "Hebrew"),
    entry("hp-roman8", Some(12.0), table!("hp_roman8"), "roman8 r8 cp1051", WESTERN),
    entry("IBM037", Some(0.0), table!("cp037"), "ebcdic ebcdic-cp-us cp037 cp37 037 ibm039 ebcdic-cp-ca ebcdic-cp-nl ebcdic-cp-wt", "EBCDIC: English, French, Dutch, Portuguese"),
    entry("IBM500", Some(1.0), table!("cp500"), "ebcdic-cp-be ebcdic-cp-ch", "EBCDIC: Western European"),
    entry("IBM01140", Some(3.0), table!("cp1140"), "cp1140 ccsid01140 cp01140 ebcdic-us-37+euro", "EBCDIC: English, with the euro sign"),
    entry("IBM273", Some(3.0), table!("cp273"), "", "EBCDIC: German"),
    entry("IBM1026", Some(3.0), table!("cp1026"), "", "EBCDIC: Turkish"),
    entry("cp875", Some(3.0), table!("cp875"), "", "EBCDIC: Greek"),
    entry("IBM424", Some(3.0), table!("cp424"), "ebcdic-cp-he", "EBCDIC: Hebrew"),
    entry("Johab", Some(7.0), Johab, "cp1361 ms1361", "Korean"),
    entry("ISO-2022-KR", None, Iso2022Kr, "csiso2022kr", "Korean"),
    entry("HZ-GB-2312", None, Hz, "hz hz-gb", "Simplified Chinese"),
    entry("CESU-8", None, Cesu8, "", UNICODE),
    entry("UTF-7", None, Utf7, "u7 unicode-1-1-utf-7", UNICODE),
    entry("US-ASCII", None, Ascii, "ascii us ansi_x3.4-1968 iso646-us 646 cp367 csascii ansi_x3.4-1986 ibm367 iso-ir-6 iso_646.irv:1991", "English without accents"),
    entry("x-user-defined", None, SingleByte(&whatwg::X_USER_DEFINED_INIT), "", "Raw bytes, as private-use characters"),
    entry("Big5-EUDC", None, Big5Eudc, "", "Traditional Chinese, with user-defined characters as Windows reads them"),
    entry("replacement", None, Replacement, "", "What browsers make of a forbidden encoding"),
];

/// The row of the encoding called `name`, found at compile time.
pub(super) const fn row(name: &str) -> u8 {
    let mut index = 0;
    while !CATALOGUE[index].name.eq_ignore_ascii_case(name) {
        index += 1;
    }
    index as u8
}
