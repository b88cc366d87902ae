//! The names that mail has for charsets.

use crate::read::charset::Charset;

impl Charset {
    /// As mail programs take it: by the web's labels, and then by any other name.
    pub fn for_mail_label(label: &str) -> Option<Self> {
        let own = Self::for_name(label).ok();
        // The web has dropped those that shift, and mail has not.
        let shifting = own.filter(|own| own.has_escapes());
        shifting.or(Self::for_web_label(label.as_bytes())).or(own)
    }

    pub fn mail_label(self) -> String {
        self.name().to_lowercase()
    }
}
