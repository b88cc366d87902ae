//! What has to hold for any bytes that pass for a container.

use std::collections::HashSet;
use std::path::Component;

use crate::base::job::Progress;
use crate::identify::request::{Request, Target};
use crate::issues::Destination;
use crate::issues::members::Members;
use crate::read::container::Container;
use crate::read::container::mail::Mail;
use crate::read::source::{Origin, Source};
use crate::write::mail::MailWriter;
use crate::write::{ChangeLog, ExportRemark, Paths, WriteBack};

const SIZE_LIMIT: u64 = 1 << 16;
/// Each name, with a start that leads the bytes after it into a member.
const FILES: [(&str, &[u8]); 7] = [
    ("a.zip", b""),
    ("a.xlsx", b""),
    ("a.zip", b"PK\x03\x04\x14\0\0\0\0\0\0\0\0\0\0\0\0\0\x02\0\0\0\x02\0\0\0\x06\0\0\0"),
    ("a.eml", b"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; name="),
    ("a.mbox", b"From a Mon Jan  1 00:00:00 2024\nSubject: =?"),
    ("a.har", br#"{"log":{"entries":[{"request":{"url":"u"},"response":{"content":{"text":""#),
    (
        "a.warc",
        b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: u\r\nContent-Length: 9\r\n\r\n",
    ),
];

/// The first byte picks the kind.
pub fn containers(data: &[u8]) {
    let [choice, bytes @ ..] = data else { return };
    let (name, start) = FILES[usize::from(*choice) % FILES.len()];
    let source = Source::from_bytes(Origin::Bundled(name.into()), [start, bytes].concat());
    let request = Request { size_limit: Some(SIZE_LIMIT), ..Request::new(Target::Held(source)) };
    let (progress, mut names) = (Progress::default(), Vec::new());
    if let Ok(members) = Members::open(&request, &progress) {
        let listed = members.each(&progress, |member| {
            names.push(member.name);
            assert_eq!(member.index, names.len());
            if let Err(error) = member.request.open(&progress) {
                assert!(error.to_string().contains(name), "{error}");
            }
            true
        });
        listed.err().inspect(|error| assert!(error.to_string().contains(name), "{error}"));
        if members.container.is::<Mail>() {
            mail_keeps_its_parts(&members, names.len());
        }
    }
    names.extend(String::from_utf8_lossy(bytes).lines().map(String::from));
    let (mut paths, mut taken) = (Paths::default(), HashSet::new());
    for path in names.iter().map(|name| paths.claim(name)) {
        assert!(path.components().all(|part| matches!(part, Component::Normal(_))), "{path:?}");
        assert!(taken.insert(path.to_string_lossy().to_ascii_lowercase()), "{path:?}");
    }
}

/// No rewritten header or body may start or end a part.
fn mail_keeps_its_parts(members: &Members, parts: usize) {
    let (progress, mut written) = (&Progress::default(), Vec::new());
    let (prepare, remark) = (&|opened| (opened, Default::default()), &|_: ExportRemark| {});
    let export =
        WriteBack { members, prepare, skips_repair: false, allows_loss: false, remark, progress };
    export
        .run(&MailWriter, &Destination::Undecided, &mut ChangeLog::default(), &mut written)
        .expect("what cannot be mended stays");
    let source = Source::from_bytes(members.container.source.origin().clone(), written);
    let mut found = 0;
    let listed = Container::new(source, &Mail).list(SIZE_LIMIT, progress, &mut |_| {
        found += 1;
        Ok(())
    });
    assert_eq!(listed.map(|_| found).ok(), Some(parts));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    const PIECES: [&str; 22] = [
        "\n",
        "\r\n",
        "../",
        "A",
        "a",
        "/",
        "\\",
        "--b",
        "--",
        "\"}}}",
        "]}}",
        "?=",
        "utf-8?q?",
        "=C3",
        "\0",
        "é",
        "Ã©tÃ©",
        "\n\n",
        "\nTo: ",
        "\"",
        "<",
        "; charset=koi8-r",
    ];

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn members_are_read_or_named_and_get_places_of_their_own(
            kind in 0..7u8,
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..24),
        ) {
            super::containers(&[&[kind], pieces.concat().as_bytes()].concat());
        }
    }
}
