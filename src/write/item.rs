//! One of many texts to export, and the name that it is to have.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use crate::base::job::{INSTANT_BYTES, Progress};
use crate::identify::detect::NotText;
use crate::identify::request::{Request, Target};
use crate::issues::members::{ListedMember, Members};
use crate::read::container::{MemberKind, OtherRecords, folder};
use crate::read::error::ReadError;
use crate::read::source::{Access, Origin};

/// How many members of a container are listed before they are exported.
const LISTED_AHEAD: usize = 64;

#[derive(Clone, Debug)]
pub struct Item {
    /// Its place under the folder, with `/` between the parts.
    pub name: String,
    pub request: Request,
    /// In bytes, if it is known without opening it.
    pub size: Option<u64>,
    /// A sheet that its spreadsheet does not show.
    pub is_hidden: bool,
    pub reached: Reached,
}

/// How an item came to be among the many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reached {
    ByName,
    InFolder,
    InContainer(MemberKind),
}

/// Why an item is not exported.
pub enum Skip {
    NotText(NotText),
    /// A sheet that its spreadsheet does not show.
    Hidden,
    /// A response in a crawl, with its status line.
    ErrorPage(String),
}

/// The files of a folder, or else what `request` names.
pub fn items_of(request: &Request) -> impl Iterator<Item = Result<Item, ReadError>> {
    let folder = match &request.target {
        Target::File(path) if path.is_dir() => Some(path),
        _ => None,
    };
    let inside = folder.into_iter().flat_map(move |folder| {
        folder::files(folder).map(move |found| {
            let path = found?;
            let parts: Vec<_> = path
                .strip_prefix(folder)
                .unwrap_or(&path)
                .iter()
                .map(|part| part.to_string_lossy())
                .collect();
            Ok(Item {
                name: parts.join("/"),
                request: Request { target: Target::File(path.clone()), ..request.clone() },
                size: size_of_file(&path),
                is_hidden: false,
                reached: Reached::InFolder,
            })
        })
    });
    inside.chain(folder.is_none().then(|| Ok(Item::named(request.clone()))))
}

/// Gives `take` the members a few at a time, named to go `under` that name. It gives whether to go on.
pub(super) fn in_batches(
    members: &Members,
    under: &str,
    progress: &Progress,
    mut take: impl FnMut(Vec<Item>) -> bool,
) -> Result<OtherRecords, ReadError> {
    let mut waiting = Vec::new();
    let listed = members.each(progress, |member| {
        let mut item = Item::of_member(member, members.container.kind);
        if !under.is_empty() {
            item.name = format!("{under}/{}", item.name);
        }
        // A large member may be held in memory until its turn.
        let can_wait = item.is_small() && waiting.len() < LISTED_AHEAD;
        waiting.push(item);
        can_wait || take(std::mem::take(&mut waiting))
    });
    take(waiting);
    listed
}

fn size_of_file(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len())
}

/// Without its query, which can hold a token.
fn path_of_url(address: &str) -> String {
    let Ok(url) = url::Url::parse(address) else { return "response".into() };
    let path =
        percent_encoding::percent_decode_str(url.path()).decode_utf8().unwrap_or(url.path().into());
    format!(
        "{}{path}{}",
        url.host_str().unwrap_or_default(),
        if path.ends_with('/') { "index.html" } else { "" }
    )
}

impl Item {
    /// One that the user has named.
    pub fn named(request: Request) -> Self {
        let name_of = |origin: &Origin| {
            origin.file_name().unwrap_or(Path::new("text")).to_string_lossy().into()
        };
        let name = match &request.target {
            Target::File(path) if path == Path::new("-") => "standard-input".into(),
            Target::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
            Target::Url(url) => path_of_url(url),
            Target::Held(source) => name_of(source.origin()),
            Target::Member(origin, _) => name_of(origin),
        };
        let size = match &request.target {
            Target::File(path) if path != Path::new("-") => size_of_file(path),
            _ => None,
        };
        Self { name, request, size, is_hidden: false, reached: Reached::ByName }
    }

    pub fn of_member(member: ListedMember, kind: MemberKind) -> Self {
        let name = match (kind, member.name.split_once('/')) {
            (MemberKind::Response, _) => path_of_url(&member.name),
            (MemberKind::Sheet, _) => format!("{}.csv", member.name),
            (MemberKind::Part, Some(("text", "plain"))) => format!("part-{}.txt", member.index),
            (MemberKind::Part, Some(("text", subtype))) => {
                format!("part-{}.{subtype}", member.index)
            }
            (MemberKind::Part | MemberKind::File, _) => member.name,
        };
        let ListedMember { request, size, is_hidden, .. } = member;
        Self { name, request, size: Some(size), is_hidden, reached: Reached::InContainer(kind) }
    }

    /// Whether its name says that it is a table, or may hold some.
    pub fn is_named_as_table(&self) -> bool {
        let tables = ["csv", "tsv", "tab", "dbf", "xls", "xlsx", "xlsm", "xlsb", "ods", "zip"];
        let mut parts = self.name.rsplit('.').skip_while(|part| ["gz", "br", "zst"].contains(part));
        parts.next().is_some_and(|own| tables.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }

    /// That of each folder on the way to it, from the one that was named.
    pub(super) fn folders(&self) -> Vec<Access> {
        let (Target::File(path), Reached::InFolder) = (&self.request.target, self.reached) else {
            return Vec::new();
        };
        let above = path.ancestors().skip(1).take(self.name.split('/').count());
        let mut found: Vec<_> = above
            .map_while(|folder| fs::metadata(folder).ok())
            .map(|folder| Access::of(&folder))
            .collect();
        found.reverse();
        found
    }

    /// Much of that work goes on one core. Plain text waits on the disk, where all else may wait in memory.
    pub(super) fn can_be_ready_early(&self) -> bool {
        const LARGEST_FILE: u64 = 8 << 20;
        let is_plain =
            |own: &OsStr| ["csv", "tsv", "txt"].iter().any(|known| own.eq_ignore_ascii_case(known));
        let is_file = matches!(&self.request.target, Target::File(path) if path.extension().is_some_and(is_plain));
        self.is_small() || is_file && self.size.is_some_and(|size| size <= LARGEST_FILE)
    }

    fn is_small(&self) -> bool {
        self.size.is_some_and(|size| size <= INSTANT_BYTES)
    }
}
