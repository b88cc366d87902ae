//! The members of a container, with their names decoded and repaired.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::base::job::Progress;
use crate::identify::detect::Basis;
use crate::identify::evidence::Circumstances;
use crate::identify::names;
use crate::identify::request::{Contents, Request, Target};
use crate::read::charset::Charset;
use crate::read::container::{
    Container, Fault, MemberKind, OtherRecords, StoredMember, StoredName,
};
use crate::read::error::{ReadCause, ReadError};
use crate::read::source::Origin;
use crate::repair::FontEvidence;
use crate::repair::{self, Diagnosis, Options};

/// How many members are opened for their language, and the largest that is.
const SAMPLED_MEMBERS: usize = 8;
const LARGEST_SAMPLED: u64 = 4 << 20;
const SAMPLED_NAME_BYTES: usize = 64 << 10;

#[derive(Clone, Debug)]
pub struct ListedMember {
    /// From 1.
    pub index: usize,
    pub name: String,
    pub subject: Option<String>,
    pub size: u64,
    pub is_hidden: bool,
    pub request: Request,
}

#[derive(Clone, Debug)]
pub struct Members {
    pub container: Container,
    /// Its flags hold for each member.
    request: Request,
    /// The first of an archive's names that do not say what they are in, one a line.
    pub unlabelled_names: Arc<[u8]>,
    pub name_charset: Charset,
}

/// For a name or a header. `None` if it is ASCII.
pub fn diagnose_name(text: &str) -> Option<Diagnosis> {
    if text.is_ascii() {
        return None;
    }
    let options = Options {
        offers_escapes: false,
        font: FontEvidence::Absent,
        seeks_manglings: false,
        ..Options::ALONE
    };
    Some(repair::diagnose(text, options))
}

fn repaired(text: String) -> String {
    let sure = diagnose_name(&text).and_then(|diagnosis| diagnosis.sure);
    sure.filter(|sure| sure.gaps(&text) == 0).map(|sure| sure.result(&text)).unwrap_or(text)
}

/// With accents joined to their letters. NFC alone would also swap one character for another, as 神 for U+FA19.
fn composed(name: &str) -> String {
    let is_swapped = |c: char| !std::iter::once(c).nfc().eq([c]);
    let runs = name.split_inclusive(is_swapped).map(|run| {
        let before = run.strip_suffix(is_swapped).unwrap_or(run);
        before.nfc().chain(run[before.len()..].chars())
    });
    runs.flatten().collect()
}

impl Members {
    pub fn open(request: &Request, progress: &Progress) -> Result<Self, ReadError> {
        match request.contents(progress)? {
            Contents::Members(container) => Ok(Self::of(container, request, progress)),
            Contents::Text(input) => Err(input.body.error(Fault::NotAContainer.into())),
        }
    }

    pub fn of(container: Container, request: &Request, progress: &Progress) -> Self {
        let mut members = Self {
            container,
            request: request.clone(),
            unlabelled_names: [].into(),
            name_charset: Charset::UTF_8,
        };
        if members.container.kind == MemberKind::File {
            members.judge_names(progress);
        }
        members
    }

    fn judge_names(&mut self, progress: &Progress) {
        let (mut lines, mut sampled) = (Vec::new(), Vec::new());
        // A fault shows again when the members are listed.
        let _ = self.container.list(self.request.size_limit(), progress, &mut |entry| {
            if let StoredName::Unlabelled(name) = &entry.name
                && lines.len() < SAMPLED_NAME_BYTES
            {
                lines.extend(name.iter().chain(b"\n"));
            }
            if sampled.len() < SAMPLED_MEMBERS && entry.size <= LARGEST_SAMPLED {
                sampled.push(self.member(0, entry).request);
            }
            Ok(())
        });
        let language = |request: &Request| {
            let opened = Request { circumstances: Circumstances::default(), ..request.clone() }
                .open(progress)
                .ok()?;
            let guess =
                opened.document.guess.as_ref().ok().filter(|guess| guess.basis != Basis::Ascii)?;
            guess.best().language
        };
        let may_be_legacy = !lines.is_empty()
            && str::from_utf8(&lines)
                .ok()
                .is_none_or(|text| text.lines().all(names::may_be_chance));
        let language = self
            .request
            .circumstances
            .language
            .or_else(|| sampled.iter().take_while(|_| may_be_legacy).find_map(language));
        self.name_charset = names::of_archive(&lines, language);
        self.unlabelled_names = lines.into();
    }

    /// As an archive's `name` is to be shown and written.
    pub fn archive_name(&self, name: &StoredName) -> String {
        let name = match name {
            StoredName::Unlabelled(bytes) => names::in_archive(bytes, self.name_charset),
            StoredName::Known(name) => repaired(name.clone()),
            StoredName::Words(words) => repaired(names::of_words(words)),
        };
        // Only now, since the second byte of a character can be a backslash.
        composed(&name.replace('\\', "/"))
    }

    /// The flags that hold for each member.
    pub fn request(&self) -> &Request {
        &self.request
    }

    fn shown_name(&self, name: StoredName) -> String {
        match name {
            StoredName::Known(name) if self.container.kind != MemberKind::File => name,
            other => self.archive_name(&other),
        }
    }

    pub fn origin_named(&self, name: String) -> Origin {
        let container = Arc::new(self.container.source.origin().clone());
        Origin::Member { container, kind: self.container.kind, name }
    }

    pub fn origin_of(&self, name: StoredName) -> Origin {
        self.origin_named(self.shown_name(name))
    }

    fn member(&self, index: usize, entry: StoredMember) -> ListedMember {
        let StoredMember { name, subject, size, is_hidden, content } = entry;
        let name = self.shown_name(name);
        let target = Target::Member(self.origin_named(name.clone()), content);
        ListedMember {
            index,
            name,
            subject: subject.map(|words| repaired(names::of_words(&words))),
            size,
            is_hidden,
            request: Request { target, ..self.request.clone() },
        }
    }

    /// `visit` gives whether to go on. After an error, the members that it has had can still be read.
    pub fn each(
        &self,
        progress: &Progress,
        mut visit: impl FnMut(ListedMember) -> bool,
    ) -> Result<OtherRecords, ReadError> {
        let (mut index, mut goes_on) = (0, true);
        let listed = self.container.list(self.request.size_limit(), progress, &mut |entry| {
            // An old archive marks a folder with a backslash.
            let member = self.member(index + 1, entry);
            if self.container.kind != MemberKind::File || !member.name.ends_with('/') {
                index += 1;
                goes_on = visit(member);
            }
            if goes_on { Ok(()) } else { Err(ReadCause::Cancelled) }
        });
        if goes_on { listed } else { Ok(OtherRecords::default()) }
    }

    /// The table of the one shapefile that an archive holds.
    pub fn shapefile_table(&self, progress: &Progress) -> Option<ListedMember> {
        let (mut shapes, mut tables) = (Vec::new(), Vec::new());
        let sort = |member: ListedMember| {
            match member.name.to_lowercase().rsplit_once('.') {
                _ if member.name.starts_with("__MACOSX/") => {}
                Some((stem, "shp")) => shapes.push(format!("{stem}.dbf")),
                Some((_, "dbf" | "csv" | "tsv" | "xlsx")) => tables.push(member),
                _ => {}
            }
            tables.len() < 2
        };
        (self.container.kind == MemberKind::File).then(|| self.each(progress, sort))?.ok()?;
        tables
            .pop()
            .filter(|table| tables.is_empty() && shapes.contains(&table.name.to_lowercase()))
    }

    /// By its number, or else by its name.
    pub fn find(&self, wanted: &str, progress: &Progress) -> Result<ListedMember, ReadError> {
        let (number, name) = (wanted.parse::<usize>().ok(), composed(wanted));
        let (mut found, mut members) = (None, 0);
        let listed = self.each(progress, |member| {
            members += 1;
            let is_numbered = number == Some(member.index);
            if is_numbered || found.is_none() && composed(&member.name) == name {
                found = Some(member);
            }
            !is_numbered && (found.is_none() || number.is_some())
        });
        let missing = || {
            self.container
                .source
                .error(Fault::NoSuchMember { wanted: wanted.into(), members }.into())
        };
        found.ok_or_else(|| listed.err().unwrap_or_else(missing))
    }
}
