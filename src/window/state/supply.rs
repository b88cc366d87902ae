//! Where the open input came from.

use super::Pasted;
use crate::base::job::Progress;
use crate::identify::request::{Request, Target};
use crate::read::container::{Container, MemberKind};
use crate::read::input::Input;
use crate::read::source::{Origin, Source};
use crate::window::state::Circumstances;

/// Bytes at hand are unpacked on each keystroke. What unpacks to more is shown packed.
const HELD_SIZE_LIMIT: u64 = 16 << 20;

pub struct Supply {
    /// With the circumstances as the user has since changed them.
    pub(super) request: Request,
    /// As it was opened. The document's own differs while the raw bytes are shown.
    pub input: Input,
    /// What its members are, if it is a container that is shown as one text.
    pub holds: Option<MemberKind>,
    pub shows_raw: bool,
    pub pasted: Option<Pasted>,
    pub is_from_lesson: bool,
}

impl Supply {
    pub(super) fn new(request: Request, input: Input) -> Self {
        let holds = Container::recognise(&input.body)
            .filter(|_| !request.is_raw)
            .map(|container| container.kind);
        Self { request, input, holds, shows_raw: false, pasted: None, is_from_lesson: false }
    }

    /// For a paste or an example, which is shown as it is if it cannot be unpacked.
    pub(super) fn held(source: Source, circumstances: Circumstances) -> Self {
        let request = Request {
            circumstances,
            // A lesson can be about the bytes of a response or of packed data.
            is_raw: matches!(source.origin(), Origin::Bundled(_)),
            size_limit: Some(HELD_SIZE_LIMIT),
            ..Request::new(Target::Held(source.clone()))
        };
        let input = request.input(&Progress::default()).unwrap_or_else(|_| Input::plain(source));
        Self::new(request, input)
    }

    pub(super) fn shown_input(&self) -> Input {
        if self.shows_raw { Input::plain(self.input.raw.clone()) } else { self.input.clone() }
    }

    /// The request that would get it again.
    pub(super) fn repeatable(&self) -> Option<&Request> {
        matches!(self.input.raw.origin(), Origin::File(_) | Origin::Url(_)).then_some(&self.request)
    }
}

/// What becomes of an input once it has arrived.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnArrival {
    /// A container gives way to its members.
    TakesOver,
    /// It takes over, and the list that it is in stays.
    IsListed,
    /// It takes the place of the open one, and the user's choices stay.
    Reloads,
}
