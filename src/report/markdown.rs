//! The verdict, the evidence and the fixes as Markdown, for a bug report.

use crate::identify::document::Document;
use crate::report::clients::Predictions;
use crate::report::phrase::{self, capitalised};
use crate::report::verdict::Verdict;
use crate::text::unicode::inert;

/// Only these are reported, so that no cookie or credential can be.
const REPORTED_HEADERS: [&str; 6] = [
    "content-type",
    "content-encoding",
    "transfer-encoding",
    "content-length",
    "content-language",
    "server",
];

pub fn markdown(document: &Document, verdict: &Verdict, predictions: &Predictions) -> String {
    let source = document.source();
    let mut lines = vec![
        format!("## Encoding report: {}", code(&source.origin().short_name())),
        String::new(),
        format!("**{}** {}", prose(&verdict.headline), prose(&verdict.advice)),
    ];
    let mut section = |title: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.extend(
                [String::new(), format!("### {title}"), String::new()].into_iter().chain(body),
            );
        }
    };
    section("Response", response(document));
    section("Evidence", evidence(document));
    section("Clients", clients(predictions));
    let wrong = predictions.rows.iter().filter(|row| row.needs_fix());
    let client_fixes: Vec<_> =
        wrong.map(|row| format!("- {}: {}", row.client.title, code(&row.fix))).collect();
    let owner_fixes = predictions.owner_fixes.iter().filter(|_| !client_fixes.is_empty());
    let owner_fixes =
        owner_fixes.map(|fix| format!("- {}: {}", fix.place, code(&fix.fix))).collect();
    section("Fix for each client", client_fixes);
    section("Fix at the source", owner_fixes);
    lines.join("\n") + "\n"
}

fn response(document: &Document) -> Vec<String> {
    let input = &document.input;
    let statuses = input.hops.iter().map(|hop| format!("- {}", code(&hop.status_line)));
    let headers = input.hops.last().into_iter().flat_map(|hop| &hop.headers);
    let headers =
        headers.filter(|(name, _)| REPORTED_HEADERS.contains(&name.to_lowercase().as_str()));
    let headers = headers.map(|(name, value)| format!("  - {}", code(&format!("{name}: {value}"))));
    let oddities =
        input.hops.iter().flat_map(|hop| &hop.oddities).map(|(oddity, _)| format!("- {oddity}"));
    let oddities: std::collections::BTreeSet<_> = oddities.collect();
    statuses
        .chain(headers)
        .chain(oddities)
        .chain(input.steps.iter().map(|step| format!("- {step}")))
        .collect()
}

fn evidence(document: &Document) -> Vec<String> {
    let declarations = document.ladder.evidence.iter().map(|item| {
        let place = item.span.map(|span| format!(", {}", phrase::bytes(span))).unwrap_or_default();
        format!(
            "- {} {} ({}{place}). {}",
            capitalised(item.title()),
            code(&item.label),
            item.status.word(),
            prose(&item.note())
        )
    });
    let guess = document.guess.as_ref().ok().zip(document.guess_reason());
    let guess = guess.map(|(guess, reason)| {
        format!("- The bytes: {} ({}). {reason}", guess.charset, document.guess_status())
    });
    declarations
        .chain(guess)
        .chain(document.nonconformities().iter().map(|note| format!("- {note}")))
        .collect()
}

fn clients(predictions: &Predictions) -> Vec<String> {
    let rows = predictions.rows.iter().map(|row| {
        let guess = if row.is_guess { " (not certain)" } else { "" };
        let encoding = row.encoding.as_deref().unwrap_or("none");
        format!(
            "| {} | {} | {encoding}{guess} | {} |",
            row.client.title,
            row.client.version,
            row.fate.words()
        )
    });
    let head = ["| Client | Version | Reads it as | Result |", "| --- | --- | --- | --- |"]
        .map(String::from);
    head.into_iter()
        .chain(rows)
        .chain(predictions.notes.iter().map(|note| format!("\n{}", prose(note))))
        .collect()
}

/// A code span that no backtick in `text` can end.
fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", inert(text))
}

/// A sentence that may quote the page, with nothing in it that Markdown would act on.
fn prose(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&~@".contains(c).then_some('\\').into_iter().chain([c]);
    let escaped: String = inert(text).chars().flat_map(escape).collect();
    // Or GitHub would make a link of it.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::identify::clients::WindowsRegion;
    use crate::identify::evidence::Circumstances;
    use crate::identify::request::Opened;
    use crate::report::clients::predict;

    #[test]
    fn a_report_has_the_fix_and_no_secrets_or_markup_from_the_page() {
        let saved = "HTTP/1.1 302 Found\nLocation: /?token=SECRET\n\nHTTP/1.1 200 OK\nSet-Cookie: id=SECRET\n\
                     X-Api-Key: SECRET\nContent-Type: text/html\n\n<meta charset='`<img src=x>'>SECRET é";
        let opened = Opened::of(saved, &Circumstances::with_header("text/html"));

        let report = markdown(
            &opened.document,
            &Verdict::of_head(&opened),
            &predict(&opened, WindowsRegion::default(), u64::MAX),
        );
        for wanted in [
            "`Content-Type: text/html`",
            "`` `<img src=x> ``",
            r"\`\<img src=x\>",
            "response.encoding = \"utf-8\"",
            "AddDefaultCharset utf-8",
        ] {
            assert!(report.contains(wanted), "{wanted} is not in {report}");
        }
        assert!(!report.contains("SECRET"), "{report}");
    }
}
