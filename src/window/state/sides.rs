//! Which side panels are open. One that has nothing to say stays out of the way.

use super::{Inspector, Session, View};
use crate::identify::evidence::{EvidenceKind, Media};
use crate::read::charset::Charset;
use crate::window::lesson::{Goal, Pointed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Inspector {
    /// In a narrow window, both open only if the user asks.
    pub fn is_open(&self, side: Side, is_narrow: bool) -> bool {
        let is_pointed_at = match self.pointed() {
            Some(Pointed::Encodings) => side == Side::Left,
            Some(Pointed::Evidence | Pointed::Character) => side == Side::Right,
            _ => false,
        };
        let has_news = || match (side, &self.session) {
            // What the panels say could be the answer.
            (_, Some(session)) if session.display.is_quizzed => {
                let goal = self.tour_on_path().and_then(|tour| tour.goal());
                side == Side::Left && matches!(goal, Some(Goal::ReadAs(_)))
            }
            (Side::Left, session) => {
                self.batch.is_some()
                    || session.as_ref().is_some_and(|session| {
                        // The arrows go from one question to the next, and the card needs the room.
                        has_choice_to_make(session)
                            && (self.view != View::Issues || session.review.unanswered() == 0)
                    })
            }
            (Side::Right, Some(session)) => {
                let is_crowded = is_narrow && self.is_open(Side::Left, is_narrow);
                self.has_details(session) && (!is_crowded || session.cursor.selection.is_some())
            }
            (Side::Right, None) => false,
        };
        let is_wanted =
            self.unfolded[side as usize] || !self.settings.folded[side as usize] && has_news();
        is_wanted || is_pointed_at && !self.refolded[side as usize]
    }

    /// Folding is remembered. Unfolding holds for this input, and lets the panel open by itself again.
    pub(super) fn fold(&mut self, side: Side, is_folded: bool) {
        (self.unfolded[side as usize], self.refolded[side as usize]) = (!is_folded, is_folded);
        self.change_settings(|settings| settings.folded[side as usize] = is_folded);
    }

    /// So that the panel stays while the user steps through its list.
    pub(super) fn keep_left_open(&mut self) {
        self.unfolded[Side::Left as usize] |= !self.settings.folded[Side::Left as usize];
    }

    fn has_details(&self, session: &Session) -> bool {
        match self.view {
            View::Table | View::Issues | View::Chart => false,
            View::Bytes if session.shows_original() => true,
            View::Clients | View::Response => session.has_evidence(),
            View::Bytes | View::Text | View::Page => {
                session.has_evidence() || session.cursor.selection.is_some()
            }
        }
    }
}

impl Session {
    /// Whether there is more to say of its declarations than that it has a BOM, or none.
    pub fn has_evidence(&self) -> bool {
        let (document, ladder) = (self.document(), &self.document().ladder);
        let is_declared = ladder.circumstances.content_type.is_some()
            || matches!(ladder.media, Media::Script | Media::Css)
            || ladder.evidence.iter().any(|item| item.kind != EvidenceKind::Bom);
        (document.is_page() || document.conflict || is_declared) && !document.input.is_decoded()
    }
}

/// A page has its garbled values explained on the right.
fn has_choice_to_make(session: &Session) -> bool {
    let (document, opened) = (session.document(), &session.decoding.opened);
    let is_guessed = document.deciding_guess().is_some_and(|guess| guess.charset != Charset::UTF_8);
    session.is_garbled() && (!document.is_page() || session.supply.pasted.is_some())
        || is_guessed
        || document.conflict
        || opened.chosen.is_some()
        || session.check.issues.first_malformed.is_some() && opened.not_text().is_none()
}
