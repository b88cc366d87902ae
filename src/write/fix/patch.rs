//! A change as a unified diff. It is made of bytes, so it applies to a file in any encoding.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Component, Path};

use similar::DiffOp;

const CONTEXT_LINES: usize = 3;

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// A fix seldom adds or takes a line. A general diff of a file whose every line changes would take
/// quadratic time.
fn operations(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    let same = |pairs: &mut dyn Iterator<Item = (&&[u8], &&[u8])>| {
        pairs.take_while(|(old, new)| old == new).count()
    };
    let (mut operations, mut old_index, mut new_index) = (Vec::new(), 0, 0);
    while old_index < old.len() || new_index < new.len() {
        let (old, new) = (&old[old_index..], &new[new_index..]);
        let len = same(&mut old.iter().zip(new));
        let [old_len, new_len] = match len {
            0 if old.len() == new.len() => {
                [old.iter().zip(new).take_while(|(old, new)| old != new).count(); 2]
            }
            0 => {
                let tail = same(&mut old.iter().rev().zip(new.iter().rev()));
                [old.len() - tail, new.len() - tail]
            }
            _ => [len; 2],
        };
        operations.push(match len {
            0 => DiffOp::Replace { old_index, old_len, new_index, new_len },
            _ => DiffOp::Equal { old_index, new_index, len },
        });
        (old_index, new_index) = (old_index + old_len, new_index + new_len);
    }
    operations
}

/// Each line that differs between two texts: its number, and what it is in each.
pub fn changed_lines([old, new]: [&str; 2]) -> impl Iterator<Item = (usize, [String; 2])> {
    let (old, new) = (lines(old.as_bytes()), lines(new.as_bytes()));
    let changes =
        operations(&old, &new).into_iter().filter(|own| matches!(own, DiffOp::Replace { .. }));
    let pairs = changes.flat_map(|own| own.old_range().zip(own.new_range()));
    let text = |line| String::from_utf8_lossy(line).trim_end_matches(['\r', '\n']).to_owned();
    let texts =
        pairs.map(move |(before, after)| (before + 1, [text(old[before]), text(new[after])]));
    texts.filter(|(_, [old, new])| old != new)
}

/// It has no `diff --git` line, with which `git apply` in a subfolder would skip the file.
pub fn patch(path: &Path, [old, new]: [&[u8]; 2], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "--- {}\n+++ {}", quoted("a", path), quoted("b", path))?;
    let (old, new) = (lines(old), lines(new));
    for hunk in similar::group_diff_ops(operations(&old, &new), CONTEXT_LINES) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let extent = |start: usize, end: usize| {
            format!("{},{}", start + usize::from(end > start), end - start)
        };
        let before = extent(first.old_range().start, last.old_range().end);
        writeln!(
            out,
            "@@ -{before} +{} @@",
            extent(first.new_range().start, last.new_range().end)
        )?;
        let mut write = |sign: &[u8], lines: &[&[u8]], range: Range<usize>| {
            lines[range].iter().try_for_each(|line| {
                let end: &[u8] =
                    if line.ends_with(b"\n") { b"" } else { b"\n\\ No newline at end of file\n" };
                out.write_all(&[sign, line, end].concat())
            })
        };
        for operation in &hunk {
            if let DiffOp::Equal { .. } = operation {
                write(b" ", &old, operation.old_range())?;
            } else {
                write(b"-", &old, operation.old_range())?;
                write(b"+", &new, operation.new_range())?;
            }
        }
    }
    Ok(())
}

/// As git writes a name. It takes no `.` in one, and none that starts at the root.
fn quoted(side: &str, path: &Path) -> String {
    let here = (path.is_absolute() || path.components().any(|part| part == Component::ParentDir))
        .then(|| {
            let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
            Some(
                folder
                    .strip_prefix(Path::new(".").canonicalize().ok()?)
                    .ok()?
                    .join(path.file_name()?),
            )
        });
    let mut name = side.as_bytes().to_vec();
    for part in here.flatten().as_deref().unwrap_or(path).components() {
        if !matches!(part, Component::CurDir | Component::RootDir) {
            name.extend([b"/", part.as_os_str().as_encoded_bytes()].concat());
        }
    }
    let is_plain = |c: char| {
        !matches!(c, '"' | '\\' | ' ')
            && !c.is_control()
            && !crate::text::unicode::steers_terminals(c)
    };
    if let Ok(plain) = str::from_utf8(&name)
        && plain.chars().all(is_plain)
    {
        return plain.into();
    }
    let spelled = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", name.iter().map(spelled).collect::<String>())
}
