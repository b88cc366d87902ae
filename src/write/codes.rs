//! Writing a text in the encoding that it came in.

use crate::identify::request::Opened;
use crate::issues::recipe::Replay;

impl Replay {
    /// Where the source and the output share an encoding, its user-defined codes stay as they are,
    /// and so do those that readers take for different characters.
    pub fn keeping_codes(mut self) -> Self {
        let source = self.opened.reader.charset();
        let is_whole = self.opened.reader.mix().is_none();
        if let Some(output) = self.choices.encoding.filter(|_| is_whole) {
            let (read, written) = output.with_source(source);
            self.choices.encoding = Some(written);
            if read != source {
                self.opened = Opened::new(self.opened.document, Some(read));
            }
        }
        self
    }
}
