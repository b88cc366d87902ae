//! `mojiscope exercises`.

use std::path::{Path, PathBuf};

use super::terminal::note;
use super::{Failure, args};
use crate::identify::request::Inquiry;
use crate::report::exercises::{self, Difficulty, Exercises};
use crate::report::phrase;
use crate::write;

/// Far more than the words of one sheet take.
const LONGEST_LIST: u64 = 64 << 10;

pub(super) fn run(args: &args::ExercisesArgs) -> Result<(), Failure> {
    let [sheet, key] = [&args.sheet, &args.key].map(|path| std::path::absolute(path).ok());
    let is_stream = |path: &PathBuf| path == Path::new("-");
    if sheet == key
        || write::is_same_file(&args.sheet, &args.key)
        || [&args.sheet, &args.key].into_iter().any(is_stream)
    {
        return Err(Failure::Unusable(
            "the sheet and the key each need a file of their own".into(),
        ));
    }
    let reader = args.read.open(&args.words, Inquiry::AsNeeded)?.reader;
    let source = reader.source();
    if source.len() > LONGEST_LIST {
        let most = phrase::size(LONGEST_LIST);
        return Err(Failure::Refused(format!("a list of words has at most {most}")));
    }
    let level = Difficulty::ALL.into_iter().find(|&level| Some(level as u8) == args.level);
    let seed = args.seed.unwrap_or_else(exercises::fresh_seed);
    let made =
        Exercises::new(&reader.text(source.whole()).text, level, seed).map_err(Failure::Refused)?;
    made.left_out.iter().for_each(|reason| note(&format!("left out: {reason}")));
    let [sheet, key] = [made.sheet(), made.key()];
    let pages = [(sheet.as_bytes(), args.sheet.as_path()), (key.as_bytes(), args.key.as_path())];
    write::save_together(&pages, source).map_err(|error| Failure::Unusable(error.to_string()))?;
    note(&format!(
        "wrote {} with the seed {seed}",
        phrase::count(made.all.len() as u64, "exercise")
    ));
    Ok(())
}
