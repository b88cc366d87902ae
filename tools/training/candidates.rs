//! For `fit_weights.py`: names the measures, then answers each line of stages with its candidates.

use std::io::{self, Write};

use mojiscope::internals::{MEASURE_NAMES, describe_candidates};

fn main() -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    writeln!(out, "{}", serde_json::to_string(MEASURE_NAMES)?)?;
    for line in io::stdin().lines() {
        let stages: Vec<String> = serde_json::from_str(&line?)?;
        writeln!(out, "{}", serde_json::to_string(&describe_candidates(&stages))?)?;
    }
    out.flush()
}
