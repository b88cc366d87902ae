//! One row for each text of a crawl or a folder.

use serde::Serialize;

use super::{FileStanding, TextAddress};
use crate::report::change_list::csv_line;

#[derive(Serialize)]
pub struct SummaryRow<'a> {
    url: &'a str,
    host: Option<&'a str>,
    status: Option<u16>,
    encoding: Option<&'static str>,
    result: &'static str,
    causes: Vec<FaultRecord<'a>>,
}

#[derive(Serialize)]
struct FaultRecord<'a> {
    cause: &'a str,
    who: Option<&'static str>,
    fix: Option<&'a str>,
    line: Option<u64>,
    before: Option<&'a str>,
    after: Option<&'a str>,
}

impl<'a> SummaryRow<'a> {
    pub fn new(address: &'a TextAddress, standing: &'a FileStanding) -> Self {
        let faults = standing.faults.iter().filter(|fault| fault.grade != super::Grade::Sound);
        let causes = faults.map(|fault| FaultRecord {
            cause: &fault.title,
            who: fault.remedy.as_ref().map(|(party, _)| party.noun()),
            fix: fault.remedy.as_ref().map(|(_, fix)| fix.as_str()),
            line: fault.line,
            before: fault.example.as_ref().map(|(before, _)| before.as_str()),
            after: fault.example.as_ref().and_then(|(_, after)| after.as_deref()),
        });
        Self {
            url: &address.name,
            host: address.host.as_deref(),
            status: standing.status,
            encoding: standing.encoding.map(|charset| charset.name()),
            result: standing.worst().grade.word(),
            causes: causes.collect(),
        }
    }

    /// With the byte order mark that Excel needs.
    pub fn csv_heading() -> String {
        let fields = [
            "url",
            "host",
            "status",
            "encoding",
            "result",
            "cause",
            "who",
            "fix",
            "line",
            "before",
            "after",
            "other causes",
        ];
        format!("\u{FEFF}{}", csv_line(fields, b','))
    }

    /// The worst cause in full, and the others by name.
    pub fn csv_line(&self) -> String {
        let first = self.causes.first();
        let of_first = |field: fn(&FaultRecord<'a>) -> Option<&'a str>| {
            first.and_then(field).unwrap_or_default()
        };
        let [status, line] = [self.status.map(u64::from), first.and_then(|first| first.line)]
            .map(|number| number.map(|number| number.to_string()).unwrap_or_default());
        let others: Vec<_> = self.causes.iter().skip(1).map(|other| other.cause).collect();
        let fields = [
            self.url,
            self.host.unwrap_or_default(),
            &status,
            self.encoding.unwrap_or_default(),
            self.result,
            of_first(|own| Some(own.cause)),
            of_first(|own| own.who),
            of_first(|own| own.fix),
            &line,
            of_first(|own| own.before),
            of_first(|own| own.after),
            &others.join("; "),
        ];
        csv_line(fields, b',')
    }
}
