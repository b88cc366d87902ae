//! Words for exports of containers and of many texts.

use std::fmt;

use crate::format::Place;
use crate::issues::Issue;
use crate::read::container::OtherRecords;
use crate::read::error::Damage;
use crate::read::source::Origin;
use crate::report::phrase::{self, count, number};
use crate::report::warnings;
use crate::write::{
    ChangeReason, ContainerChange, ContainerPlace, ExportRemark, LeftOut, Listed, Rewritten, Skip,
    Unlanded,
};

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::CutShort => "only the start of it was saved".into(),
            &Self::Uncalculated { cells, first } => super::workbooks::uncalculated(cells, first),
            Self::MissingMemos(texts) => format!(
                "its memo file (.dbt or .fpt) is missing or damaged, and with it {}",
                count(*texts, "text")
            ),
            Self::MissingChunk => "the body breaks off before its last chunk".into(),
            Self::BrokenPacking { packing, after } => {
                format!("the {packing} data is damaged or cut short after {}", phrase::size(*after))
            }
        })
    }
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

impl Rewritten {
    pub fn summary(&self) -> String {
        match self {
            Self::Names(renamed, _) => format!("{} rewritten", count(*renamed, "name")),
            Self::Workbook(repaired) => repaired.summary(),
            Self::Mail(mended) => mended.summary(),
        }
    }

    /// Beside those that came as remarks on the way.
    pub fn warnings(&self) -> Vec<String> {
        match self {
            Self::Names(..) => Vec::new(),
            Self::Workbook(repaired) => repaired.warnings(),
            Self::Mail(mended) => mended.warnings(),
        }
    }
}

impl ExportRemark<'_> {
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
                return warnings::of_export(plan, tally)
                    .map(|warning| about(mail, part, &warning))
                    .collect();
            }
            Self::Left(mail, part, obstacle) => about(mail, part, obstacle),
            Self::Cut(mail, Some(part)) => about(mail, part, &"the message is cut short there"),
            Self::Cut(mail, None) => format!("{} is cut short", mail.full_name()),
            Self::Header(mail, spot, doubt) => format!("{}, {spot}: {doubt}", mail.full_name()),
        }]
    }
}

impl fmt::Display for ContainerPlace<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start => formatter.write_str("line 1"),
            Self::Header(message, name) => write!(formatter, "message {message}, {name}"),
            Self::Label(part) => write!(formatter, "part {part}, charset"),
            Self::Name(entry) => write!(formatter, "name of entry {entry}"),
        }
    }
}

impl fmt::Display for ChangeReason {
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
        let of_value = |place: String, entry: &Issue| {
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
            Self::Other(ContainerChange { spot, before, after, reasons }) => {
                let reasons: Vec<_> = reasons.iter().map(ChangeReason::to_string).collect();
                [spot.to_string(), before.into(), after.into(), reasons.join("; ")]
            }
            Self::Respelled(cell) => [
                format!("{} of the combination", cell.place.key()),
                cell.before.clone(),
                cell.after.clone(),
                cell.reason().into(),
            ],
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
        origin
            .sheet()
            .filter(|_| origin.dbase_file().is_none())
            .map_or_else(|| self.key(), |sheet| format!("{sheet}!{}", self.key()))
    }
}
