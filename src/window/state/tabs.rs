//! Which views an input has.

use super::Session;
use super::view::View;
use crate::identify::evidence::Media;

impl View {
    /// Whether it has something to show, and so has a tab while another view shows.
    pub fn has_tab(self, session: &Session) -> bool {
        let (document, issues) = (session.document(), &session.check.issues);
        let is_text = session.decoding.opened.not_text().is_none();
        let has_content = match self {
            Self::Page | Self::Bytes | Self::Response => true,
            Self::Text => is_text,
            Self::Table if document.is_page() => session
                .page
                .readable
                .as_ref()
                .is_some_and(|readable| !readable.page.tables.is_empty()),
            Self::Table => document.is_table() || session.output.plan.rows().is_some(),
            Self::Issues => {
                is_text
                    && (!issues.is_empty()
                        || session.review.has_asked
                        || session.output.has_history())
            }
            Self::Clients => {
                document.is_page()
                    || document.ladder.essence.is_some() && document.input.part_type.is_none()
            }
            Self::Chart => {
                session.charset().is_single_byte()
                    && issues.has_non_ascii
                    && !document.is_table()
                    && !document.is_page()
            }
        };
        has_content && self.applies_to(session)
    }

    pub fn applies_to(self, session: &Session) -> bool {
        let document = session.document();
        match self {
            Self::Page => document.is_page(),
            Self::Table => !session.is_data(),
            Self::Response => {
                let input = &session.supply.input;
                input.is_wrapped() && input.raw.origin().sheet().is_none()
            }
            Self::Clients => !document.input.is_decoded(),
            Self::Bytes | Self::Text | Self::Issues | Self::Chart => true,
        }
    }
}

impl Session {
    /// Whether it is JSON or XML.
    pub fn is_data(&self) -> bool {
        let document = self.document();
        matches!(document.ladder.media, Media::Json | Media::Xml)
            && !document.is_page()
            && !document.is_table()
    }

    /// The views that have a tab while `current` shows, and those that are behind “More”.
    pub fn tabs(&self, current: View) -> (Vec<View>, Vec<View>) {
        const MOST_TABS: usize = 5;
        use View::*;
        let order = match self.document() {
            table if table.is_table() => {
                [Table, Issues, Bytes, Text, Response, Clients, Chart, Page]
            }
            page if page.is_page() => [Page, Issues, Bytes, Clients, Table, Response, Text, Chart],
            _ => [Issues, Bytes, Text, Clients, Response, Table, Chart, Page],
        };
        let mut tabs: Vec<_> =
            order.into_iter().filter(|&view| view == current || view.has_tab(self)).collect();
        let mut more = tabs.split_off(tabs.len().min(MOST_TABS));
        if let Some(place) = more.iter().position(|&view| view == current) {
            std::mem::swap(&mut more[place], &mut tabs[MOST_TABS - 1]);
        }
        (tabs, more)
    }
}
