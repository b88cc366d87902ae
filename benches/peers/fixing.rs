//! `fix` on a sound tree and as a hook, and the growth of a reference. Needs ripgrep.

use std::fs;

use super::support::{ALL, FRENCH, RUSSIAN, table};
use super::{Bench, OURS};

/// Lines of the kinds that programs have, with the signs that could start damage.
const CODE: &str =
    "// Returns the first match, or None. See https://example.org/find?page=2&sort=name
fn first<'a>(items: &'a [Item], name: &str) -> Option<&'a Item> {
    let found = items.iter().find(|item| item.name == name && !item.is_hidden)?;
    println!(\"found {name}\\n\");
    Some(found)
}
";

impl Bench<'_> {
    pub fn fixing(&self) {
        // Files have 1 to 20 kB, and one in five has some lines beyond ASCII.
        for number in 0..10_000 {
            let folder = self.0.join(format!("tree/{}/{}", number / 500, number / 20 % 25));
            let words = if number % 5 == 0 {
                table(&[ALL[number / 5 % 4]], 1 + number % 7, false)
            } else {
                String::new()
            };
            let name = format!("{number}.{}", ["rs", "js", "md"][number % 3]);
            fs::create_dir_all(&folder).expect("the scratch folder is writable");
            fs::write(folder.join(name), CODE.repeat(4 + number % 70) + &words)
                .expect("the disk has room");
        }
        let ours = self.seconds(9, &[OURS, "fix", "tree"]);
        let theirs = self.seconds(9, &["rg", "-c", r"[^\x00-\x7F]", "tree"]);
        println!(
            "fix a sound tree of 10,000 files: {ours:.3} s, {:.1} times ripgrep's {theirs:.3} s",
            ours / theirs
        );
        let five = ["0.rs", "1.js", "2.md", "5.md", "10.js"].map(|name| format!("tree/0/0/{name}"));
        for hook in [&[OURS, "fix", "--write"][..], &[OURS, "check", "--skip=line-ends"]] {
            let seconds = self.seconds(9, &[hook, &five.each_ref().map(String::as_str)].concat());
            println!("{} five files: {:.0} ms", hook[1], seconds * 1e3);
        }
        let [small, large] = [100_000, 1_000_000].map(|rows| self.restore(rows));
        println!(
            "a reference of a million rows: {large:.1} s, {:.1} times as long as for a tenth of the rows",
            large / small
        );
    }

    /// A table in which every letter beyond ASCII is lost, from a copy with its rows in reverse.
    fn restore(&self, rows: usize) -> f64 {
        let sound = table(&[FRENCH, RUSSIAN], rows, false);
        let lost = sound.replace(|c: char| !c.is_ascii(), "?");
        let reversed: String = sound.split_inclusive('\n').rev().collect();
        let table = |rows: &str| format!("id,sku,text,price\r\n{rows}");
        for (name, rows) in [("lost.csv", &lost), ("older.csv", &reversed)] {
            fs::write(self.0.join(name), table(rows)).expect("the disk has room");
        }
        let flags = ["--no-bom", "--reference=older.csv", "-o", "restored.csv"];
        let seconds = self.seconds(2, &[&[OURS, "export", "lost.csv"], &flags[..]].concat());
        assert!(
            fs::read_to_string(self.0.join("restored.csv")).is_ok_and(|text| text == table(&sound))
        );
        seconds
    }
}
