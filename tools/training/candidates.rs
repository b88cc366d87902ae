//! For fitting weights: names the measures, then answers each line of JSON with its candidates.
//!
//! With the argument `repair` a line has the stages of a text, and with `detection` it has bytes.

use std::io::{self, Write};

use mojiscope::internals::{
    MEASURE_NAMES, READING_MEASURE_NAMES, describe_candidates, describe_readings,
};
use serde_json::{from_str, to_string};

fn main() -> io::Result<()> {
    let is_for_repair = std::env::args().any(|argument| argument == "repair");
    let mut out = io::BufWriter::new(io::stdout().lock());
    writeln!(
        out,
        "{}",
        to_string(if is_for_repair { MEASURE_NAMES } else { READING_MEASURE_NAMES })?
    )?;
    for line in io::stdin().lines() {
        let answer = match is_for_repair {
            true => to_string(&describe_candidates(&from_str::<Vec<String>>(&line?)?)),
            false => to_string(&describe_readings(from_str(&line?)?)),
        };
        writeln!(out, "{}", answer?)?;
    }
    out.flush()
}
