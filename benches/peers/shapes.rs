//! Inputs of other shapes than the usual table.

use std::fs::File;
use std::io::Write;

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::support::{ALL, FRENCH, as_western, fill, table};
use super::{Bench, MEGABYTE, OURS, texts};

fn report(name: &str, speed: f64, usual: f64) {
    println!(
        "{name}: {:.1} MB/s, {:.3} of the CSV's speed",
        speed / MEGABYTE as f64,
        speed / usual
    );
}

impl Bench<'_> {
    /// In bytes a second, for `work` on a `file` that holds `text`.
    fn speed(&self, runs: usize, file: &str, text: &str, work: &[&str]) -> f64 {
        fill(&self.0.join(file), text.as_bytes(), 1);
        text.len() as f64 / self.seconds(runs, &[&[OURS], work, &[file]].concat())
    }

    fn memory(&self, name: &str, file: &str, text: &str, flags: &[&str]) {
        fill(&self.0.join(file), text.as_bytes(), 1);
        let peak = self.megabytes(&[&[OURS, "export", file], flags].concat());
        let size = text.len() as f64 / MEGABYTE as f64;
        println!(
            "{name}: {peak:.0} MB of memory for {size:.0} MB, {:.1} times its size",
            peak / size
        );
    }

    /// The same text in other shapes, each as a share of the speed for the CSV that `rows` are.
    pub fn shapes(&self, rows: &str) {
        let speed = |file, text: &str| self.speed(3, file, text, &["export"]);
        let usual = speed("in.csv", rows);
        let report = |name, speed| report(name, speed, usual);
        let each = |write: fn((usize, &str)) -> String| {
            texts(rows).enumerate().map(write).collect::<String>()
        };
        report("the CSV", usual);
        let plain: String = (0..470_000_u64)
            .map(|row| {
                format!(
                    "{row},SKU-{},Some plain name {},{}.5\n",
                    row * 7_919 % 999_983,
                    row % 997,
                    row % 991
                )
            })
            .collect();
        report("a table of plain ASCII", speed("in.csv", &plain));
        report("a text of plain ASCII", speed("in.txt", &plain));
        let cells = each(|(number, text)| {
            let (first, last) =
                (text.split(' ').next().unwrap_or(text), text.rsplit(' ').next().unwrap_or(text));
            format!("{first} {number},{number} {last}\n")
        });
        report("distinct short cells", speed("in.csv", &cells));
        let records = each(|(number, text)| format!("{{\"id\":{number},\"name\":\"{text}\"}},"));
        report("minified JSON", speed("in.json", &format!("[{records}0]")));
        report(
            "a large page",
            speed(
                "in.html",
                &each(|(number, text)| format!("<li><a href=\"/{number}\">{text}</a>\n")),
            ),
        );
        let mut writer = ZipWriter::new(File::create(self.0.join("in.zip")).unwrap());
        let members: Vec<_> = (0..1_000)
            .map(|number| table(&[ALL[number % ALL.len()]], 50 + number % 100, true))
            .collect();
        for (number, member) in members.iter().enumerate() {
            writer.start_file(format!("{number}.csv"), SimpleFileOptions::default()).unwrap();
            writer.write_all(member.as_bytes()).unwrap();
        }
        writer.finish().unwrap();
        let seconds = self.seconds(1, &[OURS, "export", "--out-dir", "small", "in.zip"]);
        report("a ZIP of 1,000 small tables", members.concat().len() as f64 / seconds);
        let cell = format!(
            "a,b\n1,\"{}\"\n",
            as_western(format!("{FRENCH}\n").repeat(200_000).as_bytes())
        );
        self.memory("one garbled cell", "in.csv", &cell, &[]);
    }

    /// No cell comes twice, so nothing that is remembered about one helps with another.
    pub fn all_garbled(&self, rows: &str) {
        let cell = |number: usize| format!("café {}é{}", number / 1_000, number % 1_000);
        let row = |row: usize| format!("{},{}\r\n", cell(2 * row), cell(2 * row + 1));
        let garbled = as_western((0..500_000).map(row).collect::<String>().as_bytes());
        let usual = self.speed(3, "in.csv", rows, &["export"]);
        report(
            "every cell different mojibake",
            self.speed(1, "in.csv", &garbled, &["export"]),
            usual,
        );
    }

    /// A mailbox and a HAR of 10,000 members, each of about 3.5 kB.
    pub fn small_members(&self, rows: &str) {
        let (usual, mut lines) = (self.speed(3, "in.csv", rows, &["export"]), texts(rows).cycle());
        let bodies: Vec<_> =
            (0..10_000).map(|_| lines.by_ref().take(45).collect::<Vec<_>>().join("\n")).collect();
        let message = |body: &String| {
            format!(
                "From ann@example.com Mon Jan  1 09:00:00 2024\nFrom: ann@example.com\nSubject: Bread\n\
                 Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n{body}\n\n"
            )
        };
        let entry = |(number, body): (usize, &String)| {
            let content = json!({"mimeType": "text/plain", "text": body});
            json!({
                "request": {"method": "GET", "url": format!("http://example.com/{number}.txt")},
                "response": {"status": 200, "headers": [], "content": content},
            })
        };
        let mailbox: String = bodies.iter().map(message).collect();
        let entries: Vec<_> = bodies.iter().enumerate().map(entry).collect();
        let har = json!({"log": {"version": "1.2", "entries": entries}}).to_string();
        for (file, text, folder) in [("in.mbox", mailbox, "mail"), ("in.har", har, "responses")] {
            for work in [&["export", "--out-dir", folder][..], &["check"]] {
                report(&format!("{file}, {}", work[0]), self.speed(1, file, &text, work), usual);
            }
        }
    }

    pub fn far_cell(&self) {
        let mut book = rust_xlsxwriter::Workbook::new();
        let sheet = book.add_worksheet();
        sheet.write_row_matrix(0, 0, [["name", "town"], ["Ann", "Bern"], ["Eva", "Köln"]]).unwrap();
        sheet.write(6_102, 16_383, "far").unwrap();
        book.save(self.0.join("in.xlsx")).unwrap();
        let seconds = self.seconds(3, &[OURS, "check", "in.xlsx"]);
        println!("three rows and a cell at XFD6103, check: {seconds:.2} s");
    }

    /// The formats that are read whole before their first value is known.
    pub fn held_whole(&self, rows: &str) {
        let records = |megabytes: usize, write: fn(usize, &str) -> String| {
            let (mut all, words) =
                (String::new(), texts(rows).filter_map(|text| text.split(' ').next()));
            for (number, word) in words.cycle().enumerate() {
                all += &write(number, word);
                if all.len() >= megabytes * MEGABYTE {
                    break;
                }
            }
            all
        };
        let cells = records(22, |number, word| {
            format!("<tr><td>{number}</td><td>SKU {number}</td><td>{word}</td><td>9.50</td></tr>\n")
        });
        let page = format!("<!doctype html><meta charset=utf-8><table>{cells}</table>");
        self.memory("a page's table as CSV", "in.html", &page, &["--to", "csv"]);
        let yaml = records(15, |number, word| {
            format!("- id: {number}\n  sku: SKU {number}\n  name: \"{word}\"\n  price: 9.50\n")
        });
        self.memory("YAML", "in.yaml", &yaml, &[]);
    }
}
