//! The ways of looking at an input.

use super::{Chart, Session};
use crate::identify::evidence::Media;
use crate::read::charset::Charset;

/// How the views show one input.
#[derive(Default)]
pub struct Display {
    pub table_mode: TableMode,
    /// A lesson can show the bytes alone.
    pub hides_characters: bool,
    /// Whether the Bytes view has the input's own bytes, even where it is garbled.
    pub shows_stored: bool,
    /// Made only once something shows it.
    pub chart: Option<Chart>,
    /// The encodings that the user has chosen for the chart.
    pub(super) charted: [Option<Charset>; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    Page,
    #[default]
    Bytes,
    Text,
    Table,
    Issues,
    Clients,
    Response,
    Chart,
}

impl View {
    pub const ALL: [Self; 8] = [
        Self::Page,
        Self::Bytes,
        Self::Text,
        Self::Table,
        Self::Issues,
        Self::Clients,
        Self::Response,
        Self::Chart,
    ];

    /// Whether it shows the input from end to end, with a selection that the keys move.
    pub fn has_surface(self) -> bool {
        matches!(self, Self::Page | Self::Bytes | Self::Text | Self::Table)
    }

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
                session.supply.input.is_wrapped() && document.source().origin().sheet().is_none()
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

/// What the Table view shows the cells as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableMode {
    #[default]
    Source,
    Exported,
    Excel,
    ExcelWithoutBom,
}

impl TableMode {
    pub const ALL: [Self; 4] = [Self::Source, Self::Exported, Self::Excel, Self::ExcelWithoutBom];

    pub fn title(self) -> &'static str {
        match self {
            Self::Source => "Before",
            Self::Exported => "After",
            Self::Excel => "As Excel will show the export",
            Self::ExcelWithoutBom => "As Excel would without the BOM",
        }
    }

    pub fn legend(self) -> Option<&'static str> {
        match self {
            Self::Source | Self::Exported => None,
            Self::Excel => Some(
                "A prediction for English (US) Windows. Excel alters the red cells, and no CSV can stop it: a workbook can.",
            ),
            Self::ExcelWithoutBom => Some(
                "A prediction for English (US) Windows, where Excel reads a CSV with no BOM as windows-1252.",
            ),
        }
    }
}
