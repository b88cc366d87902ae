//! Holds the folders of `src/repair` to their order.

use std::fs;
use std::path::Path;

#[test]
fn a_folder_of_repair_imports_only_those_before_it() {
    let order = ["propose", "triage", "score", "column", "layers"];
    let repair = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/repair");
    for (place, folder) in order[..order.len() - 1].iter().enumerate() {
        for file in fs::read_dir(repair.join(folder)).unwrap() {
            let path = file.unwrap().path();
            let source = fs::read_to_string(&path).unwrap();
            for later in &order[place + 1..] {
                assert!(!source.contains(&format!("{later}::")), "{path:?} uses {later}");
            }
        }
    }
}
