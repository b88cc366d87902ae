//! The command line beside its peers. Needs iconv, GNU time, and a `python3` with chardet, ftfy and plsfix.

mod combining;
mod fixing;
mod shapes;
#[path = "../support/mod.rs"]
mod support;

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use support::{ALL, FRENCH, HINDI, JAPANESE, RUSSIAN, as_western, fill, is_wanted, table};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const OURS: &str = env!("CARGO_BIN_EXE_mojiscope");
const MEGABYTE: usize = 1_000_000;
const FTFY: &str = "import csv, ftfy, sys, unicodedata
tidy = lambda cell: unicodedata.normalize('NFC', ftfy.fix_encoding(cell)).replace('\\xa0', ' ')
rows = csv.reader(open(sys.argv[1], encoding='utf-8', newline=''))
csv.writer(sys.stdout).writerows(map(tidy, row) for row in rows)";
const BY_LINE: &str = "import importlib, sys
peer = importlib.import_module(sys.argv[1])
fix = getattr(peer, 'fix_encoding', None) or peer.fix_text
sys.stdout.writelines(map(fix, open(sys.argv[2], encoding='utf-8')))";
const CHARDET: &str = "import chardet, pathlib, sys
print([chardet.detect(pathlib.Path(name).read_bytes()) for name in sys.argv[1:]])";

struct Bench<'a>(&'a Path);

impl Bench<'_> {
    /// Gives standard error.
    fn run(&self, command: &[&str]) -> String {
        let ran = Command::new(command[0])
            .args(&command[1..])
            .current_dir(self.0)
            .stdout(Stdio::null())
            .output();
        let ran = ran.unwrap_or_else(|error| panic!("cannot run {}: {error}", command[0]));
        let notes = String::from_utf8_lossy(&ran.stderr).into_owned();
        let has_found_faults = command.contains(&"check") && ran.status.code() == Some(1);
        assert!(ran.status.success() || has_found_faults, "{}: {notes}", command[0]);
        notes
    }

    fn seconds(&self, runs: usize, command: &[&str]) -> f64 {
        let once = |_| {
            let start = Instant::now();
            self.run(command);
            start.elapsed().as_secs_f64()
        };
        (0..runs).map(once).fold(f64::MAX, f64::min)
    }

    fn compare(&self, name: &str, ours: &[&str], runs: usize, theirs: &[&str]) {
        let (ours, theirs) = (self.seconds(3, ours), self.seconds(runs, theirs));
        println!("{name}: {:.1} times as fast ({ours:.2} s against {theirs:.2} s)", theirs / ours);
    }

    fn megabytes(&self, command: &[&str]) -> f64 {
        let notes = self.run(&[&["/usr/bin/time", "--format=%M"], command].concat());
        notes
            .lines()
            .last()
            .and_then(|line| line.parse::<f64>().ok())
            .expect("GNU time prints the peak")
            * 1024.0
            / MEGABYTE as f64
    }

    fn convert(&self) {
        let wide =
            table(&[HINDI], 50_000, false).encode_utf16().flat_map(u16::to_le_bytes).collect();
        let cyrillic =
            encoding_rs::WINDOWS_1251.encode(&table(&[RUSSIAN], 50_000, false)).0.into_owned();
        let japanese =
            encoding_rs::SHIFT_JIS.encode(&table(&[JAPANESE], 50_000, false)).0.into_owned();
        for (name, block) in [("CP1251", cyrillic), ("CP932", japanese), ("UTF-16LE", wide)] {
            fill(&self.0.join("in.txt"), &block, 200 * MEGABYTE);
            let ours = [OURS, "export", "--encoding", name, "--no-repair", "--no-clean", "in.txt"];
            self.compare(
                &format!("convert {name}, beside iconv"),
                &ours,
                3,
                &["iconv", "-f", name, "-t", "UTF-8", "in.txt"],
            );
        }
    }

    fn detect(&self) {
        use encoding_rs::{EUC_JP, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
        let kinds = [
            (RUSSIAN, WINDOWS_1251),
            (RUSSIAN, KOI8_R),
            (JAPANESE, SHIFT_JIS),
            (JAPANESE, EUC_JP),
            (FRENCH, WINDOWS_1252),
            (HINDI, UTF_8),
        ];
        let write =
            |(number, (sentence, encoding)): (usize, &(&str, &'static encoding_rs::Encoding))| {
                fill(
                    &self.0.join(number.to_string()),
                    &encoding.encode(&table(&[sentence], 5 + number / 5, false)).0,
                    1,
                );
                number.to_string()
            };
        let names: Vec<_> = kinds.iter().cycle().take(1_000).enumerate().map(write).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        self.compare(
            "detect 1,000 files, beside chardet",
            &[&[OURS, "detect", "--guess-only"], &names[..]].concat(),
            3,
            &[&["python3", "-c", CHARDET], &names[..]].concat(),
        );
    }

    fn lines(&self) {
        let half = |(number, text): (usize, &str)| match number % 2 {
            0 => format!("{text}\n"),
            _ => as_western(format!("{text}\n").as_bytes()),
        };
        let classic: String =
            texts(&table(&[FRENCH, RUSSIAN], 100_000, false)).enumerate().map(half).collect();
        let russian = texts(&table(&[RUSSIAN], 50_000, false)).collect::<Vec<_>>().join("\n");
        let swapped = as_western(&encoding_rs::WINDOWS_1251.encode(&russian).0);
        for (name, text, peer) in
            [("half-garbled lines", classic, "plsfix"), ("a swap throughout", swapped, "ftfy")]
        {
            fill(&self.0.join("in.txt"), text.as_bytes(), 1);
            self.compare(
                &format!("{name}, beside {peer}"),
                &[OURS, "export", "--no-clean", "in.txt"],
                3,
                &["python3", "-c", BY_LINE, peer, "in.txt"],
            );
        }
    }

    fn formats(&self, rows: &str) {
        let each = |write: fn(&str) -> String| texts(rows).map(write).collect::<String>();
        let records = each(|text| format!("{{\"id\":7,\"name\":\"{text}\"}}\n"));
        self.growth("JSON Lines", "in.jsonl", &records, 1_000, &[]);
        let minified = format!("[{}0]", records.replace('\n', ","));
        self.growth("JSON on one line", "in.json", &minified, 200, &[]);
        let values =
            each(|text| format!("(7,'{text}','a:1:{{i:0;s:{}:\\\"{text}\\\";}}'),", text.len()));
        self.growth(
            "SQL dump",
            "in.sql",
            &format!("INSERT INTO `t` VALUES {values}(0,'','');\n"),
            1_000,
            &[],
        );
        self.growth(
            "HTML",
            "in.html",
            &each(|text| format!("<li><a href=\"/\">{text}</a>\n")),
            200,
            &[],
        );
    }

    /// Each member holds `text`.
    fn containers(&self, text: &str) {
        let response = format!("HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n{text}");
        let record = format!(
            "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.com/\r\nContent-Length: {}\r\n\r\n{response}\r\n\r\n",
            response.len()
        );
        let crawl = |size| fill(&self.0.join("in.warc"), record.as_bytes(), size);
        let archive = |size| {
            let mut writer = ZipWriter::new(File::create(self.0.join("in.zip")).unwrap());
            let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            for number in 0..size / text.len() {
                writer.start_file(format!("{number}.txt"), stored).unwrap();
                writer.write_all(text.as_bytes()).unwrap();
            }
            writer.finish().unwrap();
        };
        for (file, make) in [("in.warc", &crawl as &dyn Fn(usize)), ("in.zip", &archive)] {
            for work in [&["list"][..], &["check"], &["export", "--out-dir", "out"]] {
                let command = [&[OURS], work, &[file]].concat();
                self.growth_of(&format!("{file}, {}", work[0]), 1_000, &command, make);
            }
            std::fs::remove_dir_all(self.0.join("out")).unwrap();
            std::fs::remove_file(self.0.join(file)).unwrap();
        }
    }

    fn growth(&self, name: &str, file: &str, block: &str, megabytes: usize, flags: &[&str]) {
        let make = |size| fill(&self.0.join(file), block.as_bytes(), size);
        self.growth_of(name, megabytes, &[&[OURS, "export", file], flags].concat(), &make);
    }

    /// How the time grows with ten times the input, and the memory that the larger takes.
    fn growth_of(&self, name: &str, megabytes: usize, command: &[&str], make: &dyn Fn(usize)) {
        make(megabytes / 10 * MEGABYTE);
        let small = self.seconds(3, command);
        make(megabytes * MEGABYTE);
        let start = Instant::now();
        let (memory, large) = (self.megabytes(command), start.elapsed().as_secs_f64());
        println!(
            "{megabytes} MB of {name}: {large:.1} s, {:.1} times as long as for a tenth of the input, {memory:.0} MB of memory",
            large / small
        );
    }
}

/// The cells of a generated table that have words.
fn texts(rows: &str) -> impl Iterator<Item = &str> + Clone {
    rows.lines().filter_map(|row| row.split(',').nth(2))
}

fn main() {
    let folder = tempfile::tempdir().expect("there is a scratch folder");
    let (bench, rows) = (Bench(folder.path()), table(&ALL, 200_000, true));
    if is_wanted("ratios") {
        bench.convert();
        fill(&folder.path().join("in.csv"), rows.as_bytes(), 1);
        bench.compare(
            "repair, clean and export a CSV, beside csv and ftfy",
            &[OURS, "export", "in.csv"],
            1,
            &["python3", "-c", FTFY, "in.csv"],
        );
        bench.lines();
        bench.detect();
    }
    if is_wanted("shapes") {
        bench.shapes(&rows);
    }
    if is_wanted("combine") {
        bench.combining(&rows);
    }
    if is_wanted("members") {
        bench.small_members(&rows);
    }
    if is_wanted("extremes") {
        bench.all_garbled(&rows);
        bench.far_cell();
        bench.held_whole(&rows);
    }
    if is_wanted("fix") {
        bench.fixing();
    }
    if is_wanted("growth") {
        growth(&bench, &rows);
    }
    if is_wanted("containers") {
        bench.containers(&format!("{FRENCH}\n").repeat(2_000));
    }
}

fn growth(bench: &Bench, rows: &str) {
    bench.growth("CSV", "in.csv", rows, 1_000, &[]);
    bench.formats(rows);
    for (name, file, piece, megabytes, flags) in [
        ("one line", "in.txt", "चाय ₹25 ", 1_000, &[][..]),
        ("combining marks", "in.txt", "\u{301}\u{316}", 20, &[]),
        ("<meta", "in.html", "<meta ", 200, &[]),
        ("escapes", "in.txt", "%C3%A9&eacute;\\u00e9", 20, &["--unescape"]),
    ] {
        bench.growth(name, file, &piece.repeat(10_000), megabytes, flags);
    }
}
