//! What an export to one destination makes of its input, which may be a container.

use super::container::{ContainerWriter, writer_of};
use crate::base::job::Progress;
use crate::identify::document::Document;
use crate::identify::request::{Contents, Opened, Request};
use crate::issues::members::Members;
use crate::issues::{Destination, Format};
use crate::read::charset::Charset;
use crate::read::container::{Container, Fault, MemberKind, OtherRecords};
use crate::read::error::{ReadCause, ReadError};
use crate::read::source::Origin;

/// How many of the members that are left out are named.
const MOST_NAMED: usize = 12;

pub struct Wanted<'a> {
    pub destination: &'a Destination,
    /// The one that the user has named.
    pub format: Option<Format>,
    pub takes_error_pages: bool,
    /// That of the names in an archive, if the user has said.
    pub name_charset: Option<Charset>,
}

pub enum Subject {
    Text(Opened, Option<LeftOut>),
    /// A container that is written back.
    Whole(Members, &'static dyn ContainerWriter),
}

/// The rest of a container of which one member is exported.
pub struct LeftOut {
    pub container: Origin,
    pub kind: MemberKind,
    pub count: u64,
    /// The first few, each with whether it is hidden.
    pub names: Vec<(Origin, bool)>,
    pub records: OtherRecords,
}

pub enum Unfit {
    Unreadable(ReadError),
    Refused(ReadError),
}

impl Wanted<'_> {
    pub fn subject(&self, request: &Request, progress: &Progress) -> Result<Subject, Unfit> {
        let container = match request.contents(progress).map_err(Unfit::Unreadable)? {
            Contents::Members(container) => container,
            Contents::Text(input) => {
                if let Some(hop) = input.error_page().filter(|_| !self.takes_error_pages) {
                    let cause = ReadCause::ErrorPage(hop.status_line.clone());
                    return Err(Unfit::Refused(input.body.error(cause)));
                }
                let opened = request.open_input(input, progress).map_err(Unfit::Unreadable)?;
                return Ok(Subject::Text(opened, None));
            }
        };
        let mut members = Members::of(container, request, progress);
        members.name_charset = self.name_charset.unwrap_or(members.name_charset);
        let (container, destination) = (&members.container, self.destination);
        let format = self.format.or(destination.format());
        if let Some(writer) =
            writer_of(container).filter(|writer| writer.is_asked_for(format, destination))
        {
            return Ok(Subject::Whole(members, writer));
        }
        if let Some(table) = members.shapefile_table(progress) {
            return self.subject(&table.request, progress);
        }
        let is_named_as_crawl =
            ["har", "warc", "gz"].iter().any(|own| destination.has_extension(own));
        match container.kind {
            MemberKind::Response if is_named_as_crawl => {
                let fault = Fault::NotWritten(container.format.name());
                Err(Unfit::Refused(container.source.error(fault.into())))
            }
            MemberKind::Part => {
                let wants_table = matches!(format, Some(Format::Csv | Format::Xlsx));
                let table =
                    wants_table.then(|| self.usual_member(&members, Document::is_table, progress));
                let lacks_it = |error: &ReadError| {
                    matches!(error.cause, ReadCause::Container(Fault::NoText(_)))
                };
                match table {
                    Some(Err(Unfit::Refused(error))) if !lacks_it(&error) => {
                        Err(Unfit::Refused(error))
                    }
                    Some(Ok(table)) => Ok(table),
                    _ => self.usual_member(&members, Document::is_page, progress),
                }
            }
            _ => self.usual_member(&members, |_| true, progress),
        }
    }

    /// A workbook's first sheet that is not hidden, or another container's only text.
    fn usual_member(
        &self,
        members: &Members,
        suits: fn(&Document) -> bool,
        progress: &Progress,
    ) -> Result<Subject, Unfit> {
        let (source, kind) = (&members.container.source, members.container.kind);
        let has_sheets = kind == MemberKind::Sheet;
        let (mut taken, mut fault, mut error_page) = (None, None, None);
        let (mut count, mut names) = (0, Vec::new());
        let records = members.each(progress, |member| {
            let is_passed = member.is_hidden || has_sheets && taken.is_some();
            let opened = (!is_passed).then(|| member.request.open(progress)).transpose();
            let opened = opened.map_err(|error| fault = Some(error)).ok().flatten();
            let text = opened
                .filter(|opened| opened.document.not_text().is_none() && suits(&opened.document));
            let text = text.filter(|opened| {
                let hop = opened.document.input.error_page().filter(|_| !self.takes_error_pages);
                error_page = hop.map(|hop| hop.status_line.clone()).or(error_page.take());
                hop.is_none()
            });
            match text {
                Some(_) if taken.is_some() => {
                    fault = Some(source.error(Fault::SeveralTexts(kind).into()))
                }
                Some(text) => taken = Some((text, member.request)),
                None => {
                    count += 1;
                    let name = members.origin_named(member.name);
                    names.extend((names.len() < MOST_NAMED).then_some((name, member.is_hidden)));
                }
            }
            fault.is_none()
        });
        let records = fault.map_or(records, Err).map_err(Unfit::Refused)?;
        let Some((opened, request)) = taken else {
            let none = if has_sheets && count > 0 { Fault::AllHidden } else { Fault::NoText(kind) };
            return Err(Unfit::Refused(
                source.error(error_page.map_or(none.into(), ReadCause::ErrorPage)),
            ));
        };
        if Container::recognise(opened.document.source()).is_some() && !has_sheets {
            return self.subject(&request, progress);
        }
        let container = source.origin().clone();
        Ok(Subject::Text(opened, Some(LeftOut { container, kind, count, names, records })))
    }
}
