//! Words for containers, and for exports of many texts.

use std::fmt;

use crate::format::Place;
use crate::issues::{Entry, Plan, Tally};
use crate::read::container::{DEEPEST, Fault, Kind, MOST_CELLS, MOST_MEMBERS, OtherRecords};
use crate::read::source::Origin;
use crate::report::phrase::{self, count, number};
use crate::write::{Alteration, LeftOut, Listed, Reason, Remark, Skip, Spot, Unlanded};

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::NotAContainer => "it has no members, since it is no ZIP file, workbook, message, HAR or WARC".into(),
            Self::NoSuchMember { wanted, members } => format!("“{wanted}” is none of its {}. mojiscope list names them", count(*members as u64, "member")),
            Self::TooMany => format!("it has more than the limit of {} members", number(MOST_MEMBERS as u64)),
            Self::TooDeep => format!("it lies inside {DEEPEST} other containers, which is the limit"),
            Self::TooLarge { limit } => format!("it unpacks to more than the limit of {}", phrase::size(*limit)),
            Self::TooManyCells => format!("from A1 to its last cell it has more than the limit of {} cells", number(MOST_CELLS)),
            Self::Damaged => "it is damaged or cut short".into(),
            Self::UnreadWorkbook => "the workbook is damaged or has a password. If your spreadsheet opens it, save it as .xlsx with no password".into(),
            Self::BreaksOff { members } => format!("it is damaged or cut short after {}", count(*members as u64, "member")),
            Self::NoDirectory => "its end is missing or damaged, so there may have been more members".into(),
            Self::Encrypted => "it is encrypted. Unpack it with its password first".into(),
            Self::UnknownPacking(method) => format!("it is packed {} that Mojiscope does not read. Unpack it with another program first", packing(*method)),
            Self::Shadowed => "two members of the archive have the same name. Unpack it with another program first".into(),
            Self::UnreadName => "a name in it would lose characters. Choose another encoding for the names".into(),
            Self::NotRecorded => "the HAR was saved without this response's body".into(),
            Self::SameName(name) => format!("two of its members would both be called “{name}”. Export them into a folder, where one gets a number"),
            Self::LegacyComment(name) => format!("the comment on “{name}” is not UTF-8, and a copy would garble it. Export the members into a folder"),
            Self::SeveralTexts(Kind::Zip) => "it is an archive of several texts, not one text".into(),
            Self::SeveralTexts(Kind::Mail) => "several of its parts are tables or pages".into(),
            Self::SeveralTexts(kind) => format!("it has several {}s, not one text", kind.noun()),
            Self::NoText(Kind::Mail) => "none of its parts is the table or the page that is asked for".into(),
            Self::NoText(kind) => format!("it has no {} that is text", kind.noun()),
            Self::AllHidden => "all of its sheets are hidden".into(),
            Self::NotWritten(kind) => format!("a {} is a record of what was sent, which Mojiscope does not rewrite", if *kind == Kind::Har { "HAR" } else { "WARC" }),
        })
    }
}

fn packing(method: Option<u16>) -> String {
    let name = match method {
        Some(1..=6 | 10) => "an old PKZIP method",
        Some(12) => "bzip2",
        Some(14 | 95) => "LZMA",
        Some(20 | 93) => "Zstandard",
        Some(98) => "PPMd",
        Some(other) => return format!("by a method (number {other})"),
        None => return "in a way".into(),
    };
    format!("with {name}, in a way")
}

impl OtherRecords {
    pub fn note(&self, crawl: &Origin) -> Option<String> {
        let all: u64 = self.0.values().sum();
        let kinds: Vec<_> =
            self.0.iter().map(|(kind, amount)| format!("{} {kind}", number(*amount))).collect();
        (all > 0).then(|| {
            let (name, kinds) = (crawl.full_name(), kinds.join(", "));
            format!("skipped {} of {name} with no HTTP response ({kinds})", count(all, "record"))
        })
    }
}

impl LeftOut {
    pub fn notes(&self) -> Vec<String> {
        let name = |(origin, is_hidden): &(Origin, bool)| {
            format!("“{}”{}", origin.short_name(), if *is_hidden { " (hidden)" } else { "" })
        };
        let mut names: Vec<_> = self.names.iter().map(name).collect();
        names.extend((self.count > names.len() as u64).then(|| "…".into()));
        let others = (self.count > 0).then(|| {
            let others = count(self.count, &format!("other {}", self.kind.noun()));
            format!("left out {others} of {}: {}", self.container.full_name(), names.join(", "))
        });
        others.into_iter().chain(self.records.note(&self.container)).collect()
    }
}

/// Completes "It was skipped, since …".
impl fmt::Display for Skip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotText(data) => write!(formatter, "it is {}, not text", data.what()),
            Self::Hidden => formatter.write_str("it is a hidden sheet"),
            Self::ErrorPage(status) => write!(formatter, "the server answered “{status}”"),
        }
    }
}

impl Plan {
    /// All that may be wrong in what it has written, starting with its encoding.
    pub fn doubts(&self, tally: &Tally) -> Vec<String> {
        let guess = self.opened.document.deciding_guess().filter(|_| self.opened.chosen.is_none());
        let rival = guess.and_then(|guess| guess.close_call());
        let doubt = rival.map(|rival| format!("the encoding is a close call, since {rival}"));
        let unclear = tally.ambiguities(self).into_iter().map(|(_, note)| note);
        let warnings = doubt.into_iter().chain(tally.warnings(self)).chain(unclear);
        warnings.chain(tally.spreadsheet_warnings(self)).collect()
    }
}

impl Remark<'_> {
    /// Whether it tells of something that may be wrong in the output.
    pub fn is_warning(&self) -> bool {
        !matches!(self, Self::OtherRecords(..) | Self::Column(_, Ok(_)))
    }

    pub fn sentences(&self) -> Vec<String> {
        let about = |mail: &Origin, part: usize, what: &dyn fmt::Display| {
            format!("{}, part {part}: {what}", mail.full_name())
        };
        vec![match *self {
            Self::Mismatch(mismatch) => mismatch.to_string(),
            Self::OtherRecords(crawl, records) => return Vec::from_iter(records.note(crawl)),
            Self::Column(heading, Ok(kind)) => {
                format!(
                    "the column “{heading}” is taken as {} in every file, going by all of them",
                    kind.title().to_lowercase()
                )
            }
            Self::Column(heading, Err(why)) => {
                format!("the column “{heading}” stays text in every file, since {}", why.cause())
            }
            Self::Part(mail, part, plan, tally) => {
                return plan.doubts(tally).iter().map(|doubt| about(mail, part, doubt)).collect();
            }
            Self::Left(mail, part, obstacle) => about(mail, part, obstacle),
            Self::Cut(mail, Some(part)) => about(mail, part, &"the message is cut short there"),
            Self::Cut(mail, None) => format!("{} is cut short", mail.full_name()),
            Self::Header(mail, spot, doubt) => format!("{}, {spot}: {doubt}", mail.full_name()),
        }]
    }
}

impl fmt::Display for Spot<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start => formatter.write_str("line 1"),
            Self::Header(message, name) => write!(formatter, "message {message}, {name}"),
            Self::Label(part) => write!(formatter, "part {part}, charset"),
            Self::Name(entry) => write!(formatter, "name of entry {entry}"),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Converted(charset) => format!("converted from {charset}"),
            Self::Unlabelled(charset) => format!("it was in {charset}, and did not say so"),
            Self::Mislabelled { label, charset } => {
                format!("it was in {charset}, but said {label}")
            }
            Self::Repair(chain) => format!("repaired: it was {chain}"),
            Self::Respelled => "it was garbled, or had loose accents or backslashes".into(),
            Self::LeadIn => "a byte order mark or blank lines before the message dropped".into(),
        })
    }
}

impl Listed<'_> {
    /// Its place, what was there before and after, and the reason.
    pub fn fields(&self, origin: &Origin) -> [String; 4] {
        let of_value = |place: String, entry: &Entry| {
            [
                place,
                entry.change.before.text.clone(),
                entry.change.after.text.clone(),
                entry.reason(),
            ]
        };
        match *self {
            Self::Value(entry) => of_value(entry.change.place.key_in(origin), entry),
            Self::InPart(part, entry) => {
                of_value(format!("part {part}, {}", entry.change.place.key()), entry)
            }
            Self::Other(Alteration { spot, before, after, reasons }) => {
                let reasons: Vec<_> = reasons.iter().map(Reason::to_string).collect();
                [spot.to_string(), before.into(), after.into(), reasons.join("; ")]
            }
        }
    }
}

impl fmt::Display for Unlanded {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}. An export and its list of changes go together, so no file has changed",
            self.0
        )
    }
}

impl Kind {
    /// What one of its members is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Zip => "file",
            Self::Workbook | Self::OtherWorkbook => "sheet",
            Self::Mail => "part",
            Self::Har | Self::Warc => "response",
        }
    }
}

impl Origin {
    /// A sheet is named with its cells instead.
    pub fn path_for_scripts(&self) -> String {
        match self {
            Self::StandardInput => "-".into(),
            Self::Member { container, .. } if self.sheet().is_some() => {
                container.path_for_scripts()
            }
            other => other.full_name(),
        }
    }
}

impl Place {
    /// Like [`Self::key`], with any sheet before it.
    pub fn key_in(&self, origin: &Origin) -> String {
        origin.sheet().map_or_else(|| self.key(), |sheet| format!("{sheet}!{}", self.key()))
    }
}
