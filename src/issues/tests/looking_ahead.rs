//! YAML and a page's table are read whole first, and then come in blocks.

use super::*;

/// Each value and flaw with its bytes, the output and its counts, and how many blocks had values.
fn walked(plan: &Plan, block_bytes: u64) -> (String, usize) {
    let (plan, mut all, mut blocks) = (plan.in_blocks_of(block_bytes), Vec::new(), 0);
    let describe = |block: &Block| {
        let value = |site: Site| {
            let key = block.segments.key_at(&site.value.written).map(|key| key.scope);
            format!("{:?}", (site.value.text, site.span(), site.place(), site.value.label.kin, key))
        };
        block.sites().map(value).collect::<Vec<_>>()
    };
    let keep = |_: &Block, values: Vec<String>| {
        blocks += usize::from(!values.is_empty());
        all.extend(values);
        Ok(())
    };
    plan.walk().run(&Progress::default(), describe, keep).unwrap();
    (format!("{all:?} {:?}", output(&plan)), blocks)
}

fn check_any_cut(name: &str, texts: &str, choices: &Choices) {
    let run = seeded(120).run(&(texts, 1..24_u64), |(text, block_bytes)| {
        // A plan remembers what it has read ahead, so each walk gets its own.
        let walk = |block_bytes| walked(&plan_for(name, &text, choices.clone()), block_bytes).0;
        prop_assert_eq!(walk(block_bytes), walk(1 << 20));
        Ok(())
    });
    run.unwrap();
}

fn as_table() -> Choices {
    Choices { format: Some(Format::Csv), ..Choices::default() }
}

#[test]
fn yaml_gives_the_same_values_in_any_blocks() {
    let item = r#"(a: thÃ© # é|"k": 'it''s'|\|\n  crÃ¨me\r\n  b|>\n  c\n  d|\[a, \{b: "\\u00e9"\}\]|&x e\n  f|\*x|\{cafÃ©: 1, café: 2\}|a: b: c)"#;
    let texts = format!("(- {item}(\n|\r\n|\n# note\n)){{1,5}}");
    check_any_cut("a.yaml", &texts, &Choices::default());
}

#[test]
fn a_page_gives_the_same_rows_in_any_blocks() {
    let cell = "(<td>1|<td>thÃ© &amp;\r\n <b>b</b></td>|<th>h|<td rowspan=2>r|<td colspan=2>|<td>)";
    let texts = format!(
        "<!doctype html><table>((<thead>|<tfoot>|<tbody>|||||)<tr>{cell}{{0,3}}\n){{1,6}}(</table><p>after)?"
    );
    check_any_cut("a.html", &texts, &as_table());
}

#[test]
fn neither_is_held_as_one_block() {
    let yaml =
        plan_for("a.yaml", format!("all:\n{}", "  - name: tea\n".repeat(100)), Choices::default());
    let page = format!("<!doctype html><table>{}", "<tr><th>1<td>tea\n".repeat(100));
    for plan in [yaml, plan_for("a.html", page, as_table())] {
        assert!(walked(&plan, 100).1 > 10);
    }
}
