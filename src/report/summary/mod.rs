//! A crawl or a folder in brief: its texts by host and cause, and a row for each.

mod rows;
mod standing;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use rows::SummaryRow;
pub use standing::{FileStanding, Grade, TextFault};

use crate::read::container::MemberKind;
use crate::read::source::Origin;
use crate::report::causes::Party;
use crate::report::secrets::harmless_address;

/// What a text is listed under. It is under each of its causes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ListedCause {
    pub grade: Grade,
    pub title: String,
    pub party: Option<Party>,
    /// `None` for a file, and where there is nothing to tell a site's owner.
    pub host: Option<String>,
}

impl ListedCause {
    pub fn of(fault: &TextFault, address: &TextAddress) -> Self {
        let party = fault.remedy.as_ref().map(|(party, _)| *party);
        let host = address.host.clone().filter(|_| fault.grade < Grade::Unchecked);
        Self { grade: fault.grade, title: fault.title.clone(), party, host }
    }
}

/// Where a text is from.
#[derive(Clone, Debug, Default)]
pub struct TextAddress {
    /// Its URL without secrets, or else its path.
    pub name: String,
    pub host: Option<String>,
}

impl TextAddress {
    pub fn of(origin: &Origin) -> Self {
        match origin {
            Origin::Url(url) | Origin::Member { name: url, kind: MemberKind::Response, .. } => {
                let host = url::Url::parse(url).ok().and_then(|url| {
                    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
                    Some(format!("{}{port}", url.host_str()?))
                });
                Self { name: harmless_address(url), host }
            }
            other => Self { name: other.full_name(), host: None },
        }
    }
}

/// Puts `groups`, whose causes and sizes `of` gives, in order: the host with the worst fault first,
/// and for each host the worst and then the commonest cause.
pub fn sort_groups<G>(groups: &mut [G], of: impl Fn(&G) -> (&ListedCause, usize)) {
    let mut hosts = BTreeMap::<Option<String>, (Grade, Reverse<usize>)>::new();
    for (cause, size) in groups.iter().map(&of) {
        let rank = (cause.grade, Reverse(size));
        let worst = hosts.entry(cause.host.clone()).or_insert(rank);
        *worst = rank.min(*worst);
    }
    groups.sort_by_cached_key(|group| {
        let (cause, size) = of(group);
        (hosts[&cause.host], cause.host.clone(), cause.grade, Reverse(size))
    });
}
