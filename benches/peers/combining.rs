//! A combination beside the export of one CSV that has the same rows.

use super::support::fill;
use super::{Bench, MEGABYTE, OURS};

impl Bench<'_> {
    /// `rows` have four cells, the last a number with a decimal point.
    pub(super) fn combining(&self, rows: &str) {
        let all =
            std::env::var("MEGABYTES").ok().and_then(|size| size.parse().ok()).unwrap_or(2_000)
                * MEGABYTE;
        let block = &rows[..=rows[..rows.floor_char_boundary(all / 500)].rfind('\n').unwrap()];
        // Every other branch has its own separator, decimal mark and order of columns.
        let turned = |row: &str| {
            let cells: Vec<_> = row.split(',').collect();
            format!(
                "{};{};{};{}\r\n",
                cells[3].replace('.', ","),
                cells[0],
                cells[1],
                cells[2].replace(';', " ")
            )
        };
        let habits = [
            format!("id,sku,text,price\r\n{block}"),
            format!("Price;ID;SKU;Text\r\n{}", block.lines().map(turned).collect::<String>()),
        ];
        let write = |name: &str, habit: usize, bytes: usize| {
            let (header, rows) = habits[habit].split_once('\n').unwrap();
            fill(&self.0.join(name), format!("{header}\n").as_bytes(), 1);
            let mut file = std::fs::File::options().append(true).open(self.0.join(name)).unwrap();
            for _ in 0..(bytes / rows.len()).max(1) {
                std::io::Write::write_all(&mut file, rows.as_bytes()).unwrap();
            }
        };
        write("one.csv", 0, all);
        let single = self.seconds(1, &[OURS, "export", "one.csv"]);
        std::fs::remove_file(self.0.join("one.csv")).unwrap();
        for files in [2, 500] {
            std::fs::create_dir(self.0.join("in")).unwrap();
            (0..files)
                .for_each(|number| write(&format!("in/{number}.csv"), number % 2, all / files));
            let start = std::time::Instant::now();
            let memory = self.megabytes(&[OURS, "export", "--combine", "in"]);
            let seconds = start.elapsed().as_secs_f64();
            println!(
                "{} MB in {files} files: {:.2} of one CSV's speed ({seconds:.1} s against {single:.1} s), {memory:.0} MB of memory",
                all / MEGABYTE,
                single / seconds
            );
            std::fs::remove_dir_all(self.0.join("in")).unwrap();
        }
    }
}
