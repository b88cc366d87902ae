use super::*;
use crate::identify::evidence::Circumstances;
use crate::issues::{Answer, Destination, Rule};

const VERSION_1: &str = include_str!("version-1.toml");

fn replayed(recipe: &Recipe, bytes: impl AsRef<[u8]>) -> (Plan, Vec<Mismatch>) {
    let replay = recipe
        .replay(Opened::of(bytes, &Circumstances::with_header("text/csv")), Choices::default());
    (Plan::new(replay.opened, replay.choices, Destination::Undecided), replay.mismatches)
}

fn run(plan: &Plan) -> (String, Vec<Rule>) {
    let mut out = String::new();
    let mut append = |text: &str| {
        out += text;
        Ok(())
    };
    let tally = plan.run(&mut append, &Progress::default()).unwrap();
    (out, tally.decisions.idle_rules(plan))
}

#[test]
fn version_1_opens_whole_and_is_replayed_by_the_columns_names() {
    let recipe = Recipe::parse(VERSION_1.as_bytes()).unwrap();
    assert_eq!(recipe.text(), VERSION_1);
    let (plan, mismatches) =
        replayed(&recipe, "Id,TOWN,Name\n1,Bia³ystok,Gr?n\n2,Lyon,=1\n3,Lyon,cafÃ©\n");
    assert_eq!(mismatches, [Mismatch::Encoding(Charset::WINDOWS_1252), Mismatch::Separator(b';')]);
    let (out, idle) = run(&plan);
    assert_eq!(out, "Id|TOWN|Name\r\n1|Białystok|Grün\r\n2|Lyon|=1\r\n3|Lille|cafÃ©\r\n");
    assert!(matches!(&idle[..], [Rule::Chain(_), Rule::Value(before, _)] if before == "Wh?t"));
}

#[test]
fn an_edit_of_one_cell_is_replayed_only_in_the_same_row() {
    let (plan, _) = replayed(&Recipe::parse(b"version = 1").unwrap(), "id,town\n7,Pau\n8,Pau\n");
    let mut choices = plan.choices.clone();
    choices.decisions.answers.give_at(
        plan.reader().source(),
        16,
        "Pau".into(),
        Answer::Text("Dax".into()),
    );
    let recipe =
        Recipe::of(&plan.with(choices, Destination::Undecided), &Progress::default()).unwrap();
    let (next, _) =
        replayed(&Recipe::parse(recipe.text().as_bytes()).unwrap(), "id,town\n8,Pau\n9,Pau\n");
    assert_eq!(run(&next).0, "\u{FEFF}id,town\r\n8,Dax\r\n9,Pau\r\n");
}

#[test]
fn version_2_opens_whole_and_is_saved_again_as_it_was() {
    const VERSION_2: &str = include_str!("version-2.toml");
    let recipe = Recipe::parse(VERSION_2.as_bytes()).unwrap();
    assert_eq!(recipe.text(), VERSION_2);
    let (plan, mismatches) = replayed(&recipe, "id,name,town\n1,B?r,Pau\n2,B?r,Ulm\n2,B?r,Ulm\n");
    assert!(run(&plan).0.ends_with("1,Bär,Pau\r\n2,Bør,Ulm\r\n2,B?r,Ulm\r\n"));
    assert_eq!(mismatches, []);
    assert_eq!(Recipe::of(&plan, &Progress::default()).unwrap().values, recipe.values);
}

#[test]
fn version_1_is_saved_again_as_version_2_with_every_value() {
    let old = Recipe::parse(VERSION_1.as_bytes()).unwrap();
    let text = "id,town,name\n1,Pau,Gr?n\n3,Lyon,cafÃ©\n";
    let (plan, _) = replayed(&old, text);
    let new = Recipe::of(&plan, &Progress::default()).unwrap();
    let new = Recipe::parse(new.text().as_bytes()).unwrap();
    assert!(new.version == 2 && old.values.iter().all(|step| new.values.contains(step)));
    assert_eq!(run(&replayed(&new, text).0).0, run(&plan).0);
}

#[test]
fn an_edit_that_fits_several_rows_is_made_in_none_wherever_they_lie() {
    let between = "FR,x,Pau\n".repeat(40);
    for row in ["row = 'DE | x'", "cells = { Land = 'DE' }"] {
        let text = format!("version = 2\n[[value]]\nbefore = 'Pau'\nafter = 'Dax'\n{row}");
        let recipe = Recipe::parse(text.as_bytes()).unwrap();
        for (last, edits) in [("", 1), ("DE,x,Pau\n", 0)] {
            let (plan, _) = replayed(&recipe, format!("land,kind,town\nDE,x,Pau\n{between}{last}"));
            let plan = plan.in_blocks_of(64);
            assert_eq!(run(&plan).0.matches("Dax").count(), edits, "{row}");
            let tally = plan.run(&mut |_| Ok(()), &Progress::default()).unwrap();
            assert_eq!(tally.decisions.spread_edits().count(), 1 - edits);
        }
    }
}

#[test]
fn a_long_cell_tells_rows_apart_by_all_of_its_text() {
    let row = |end: &str| format!("Pau,{}{end}\n", "word ".repeat(100));
    let (plan, _) =
        replayed(&Recipe::parse(b"version = 1").unwrap(), format!("town,note\n{}", row("a")));
    let mut choices = plan.choices.clone();
    let (source, answer) = (plan.reader().source(), Answer::Text("Dax".into()));
    choices.decisions.answers.give_at(source, 10, "Pau".into(), answer);
    let recipe =
        Recipe::of(&plan.with(choices, Destination::Undecided), &Progress::default()).unwrap();
    assert!(recipe.text().len() < 400);
    let recipe = Recipe::parse(recipe.text().as_bytes()).unwrap();
    let out = run(&replayed(&recipe, format!("town,note\n{}{}", row("b"), row("a"))).0).0;
    assert_eq!(out.lines().map(|line| &line[..3]).skip(1).collect::<Vec<_>>(), ["Pau", "Dax"]);
}

#[test]
fn a_damaged_or_later_recipe_is_refused() {
    assert!(matches!(
        Recipe::parse(b"version = 3\nnew = 1"),
        Err(RecipeFault::Later { version: 3 })
    ));
    let both = b"version = 2\n[[value]]\nbefore = 'a'\nrow = 'b'\nat = [1]";
    assert!(matches!(Recipe::parse(both), Err(RecipeFault::Damaged { .. })));
    for (text, at) in [
        ("version = 1\n[[value]]\nbefor = 'a'", 3),
        ("version = 1\n[read]\nencoding = 'x'", 3),
        ("version = 1\n[read", 2),
    ] {
        assert!(
            matches!(Recipe::parse(text.as_bytes()), Err(RecipeFault::Damaged { line, .. }) if line == Some(at)),
            "{text}"
        );
    }
}
