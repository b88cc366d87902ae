//! Where the reader is, which decides what undeclared text falls back to.

use crate::read::charset::Charset;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WindowsRegion {
    /// The name on the command line.
    pub key: &'static str,
    pub title: &'static str,
    /// The Windows code page, which is also the browsers' fallback.
    pub(super) code_page: &'static str,
    /// A typical top-level domain, which sways a browser's detector.
    pub(super) domain: &'static str,
}

const fn region(
    key: &'static str,
    title: &'static str,
    code_page: &'static str,
    domain: &'static str,
) -> WindowsRegion {
    WindowsRegion { key, title, code_page, domain }
}

impl WindowsRegion {
    pub const ALL: [Self; 14] = [
        region("western", "Western Europe, Americas", "cp1252", "com"),
        region("central", "Central Europe", "cp1250", "cz"),
        region("cyrillic", "Russia, Ukraine, Bulgaria", "cp1251", "ru"),
        region("greek", "Greece", "cp1253", "gr"),
        region("turkish", "Türkiye", "cp1254", "tr"),
        region("hebrew", "Israel", "cp1255", "il"),
        region("arabic", "Arab countries, Iran", "cp1256", "sa"),
        region("baltic", "Baltic states", "cp1257", "lt"),
        region("vietnamese", "Vietnam", "cp1258", "vn"),
        region("thai", "Thailand", "cp874", "th"),
        region("japanese", "Japan", "cp932", "jp"),
        region("chinese", "Mainland China", "cp936", "cn"),
        region("korean", "Korea", "cp949", "kr"),
        region("taiwanese", "Taiwan, Hong Kong", "cp950", "tw"),
    ];

    pub(super) fn fallback(self) -> Charset {
        Charset::for_name(self.code_page).unwrap_or(Charset::WINDOWS_1252)
    }
}

impl Default for WindowsRegion {
    fn default() -> Self {
        Self::ALL[0]
    }
}
