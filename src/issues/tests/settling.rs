//! The shortcuts for much text give what the search gives for little.

use super::*;
use crate::text::misreading::{Misreading, misread};

const RUSSIAN: &str = "свежий хлеб привозят каждое утро а молоко и сыр только по пятницам поэтому покупатели приходят рано";
const FRENCH: &str =
    "dès l’aube la crème et le gruyère sont livrés à côté une fois par été près du marché";

/// Lines of five words that all differ.
fn lines(sentence: &str, count: usize) -> Vec<String> {
    let words: Vec<_> = sentence.split(' ').collect();
    let line = |number: usize| {
        [1, 3, 7, 31, 97].map(|step| words[(number / step + step) % words.len()]).join(" ")
    };
    (0..count).map(|number| format!("{} {number}", line(number))).collect()
}

fn repaired(name: &str, text: String) -> String {
    output(&plan_for(name, text, Choices::default().cleaning_only(Steps::default()))).unwrap().0
}

#[test]
fn a_settled_misreading_is_undone_and_clean_lines_that_look_like_it_stay() {
    let swap = |read_as| Misreading { written_as: named("windows-1251"), read_as: named(read_as) };
    for (misreading, sentence, clean) in [
        (Misreading::CLASSIC, FRENCH, "“MINHA IRMÃ”"),
        (
            Misreading { read_as: named("windows-1251"), ..Misreading::CLASSIC },
            RUSSIAN,
            "Свежий хлеб",
        ),
        (swap("windows-1252"), RUSSIAN, "crème brûlée"),
        (swap("windows-1252"), RUSSIAN, "½ × ¾ ± ²"),
        (swap("koi8-r"), RUSSIAN, "ГЛАВНАЯ КОНТОРА"),
    ] {
        let lines = lines(sentence, 120);
        let garble = |(number, line): (usize, &String)| {
            misreading.garble(line).filter(|_| number % 3 == 0).unwrap_or(line.clone()) + "\n"
        };
        let garbled: String = lines.iter().enumerate().map(garble).collect();
        assert_ne!(garbled.trim_end(), lines.join("\n"));
        assert_eq!(
            repaired("a.txt", garbled + clean),
            format!("{}\n{clean}", lines.join("\n")),
            "{misreading:?}"
        );
    }
}

#[test]
fn a_second_layer_under_a_settled_one_comes_off_too() {
    let garble = |text: &str| misread(text, Charset::WINDOWS_1252);
    let text = lines(RUSSIAN, 60).join("\n");
    let garbled = format!("{}\n{}", garble(&text), garble(&garble(RUSSIAN)));
    assert_eq!(repaired("a.txt", garbled), format!("{text}\n{RUSSIAN}"));
}

#[test]
fn a_huge_cell_is_repaired_in_pieces_and_stays_one_cell() {
    let cell = format!("{RUSSIAN} \"\"да\"\"\n").repeat(500);
    let table = |cell: &str| format!("id,text\r\n1,\"{cell}\"\r\n2,end\r\n");
    let garbled = misread(&cell, Charset::WINDOWS_1252);
    assert!(garbled.len() > crate::format::LONGEST_WHOLE);
    assert!(repaired("a.csv", table(&garbled)) == table(&cell));
}

#[test]
fn a_column_with_few_accents_is_read_whole_beside_one_with_many() {
    let swap = Misreading { written_as: named("windows-1250"), read_as: Charset::WINDOWS_1252 };
    let names =
        ["Łukasz", "Michał", "Małgorzata", "Paweł", "Stanisław", "Wałęsa", "Sławomir", "Błażej"];
    let table = |write: &dyn Fn(&str) -> String| -> String {
        let name = |row: usize| {
            if row % 2_000 == 1_999 { write(names[row / 2_000]) } else { "Anna".into() }
        };
        (0..16_000).map(|row| format!("{RUSSIAN},{}\r\n", name(row))).collect()
    };
    let garbled = table(&|name| swap.garble(name).unwrap());
    assert!(garbled.len() > 2 << 20);
    assert!(repaired("a.csv", garbled) == table(&str::to_owned));
}
