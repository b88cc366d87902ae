//! A block as it is exported: in its own format, or as rows.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::format::{FlawKind, Need, Place, Replacement, RewrittenText, SyntaxFault, replaced};
use crate::issues::decide::holds::Holder;
use crate::issues::output::Done;
use crate::issues::{Answer, Block, Cause, Corrector, Purpose, Refusal, Site, Tally};
use crate::read::charset::Charset;
use crate::text::unicode::clean::Step;

/// CR CR LF is what writing CRLF in text mode on Windows gives.
static LINE_END: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\r\r?\n|\r").expect("the pattern is valid"));

pub(in crate::issues) fn block(block: &Block, holder: &Holder) -> Done {
    match holder.corrector.plan.rows() {
        _ if holder.corrector.plan.opened.not_text().is_some() => Done::default(),
        Some(dialect) => super::rows::as_rows(block, dialect, holder.corrector),
        None => in_place(block, holder),
    }
}

fn in_place(block: &Block, holder: &Holder) -> Done {
    let corrector = holder.corrector;
    let (plan, mut tally, mut refusal) = (&corrector.plan, Tally::default(), None);
    let mut replacements = corrected_values(block, holder, &mut tally);
    for flaw in &block.segments.flaws {
        match flaw.kind {
            FlawKind::StrayMark if plan.drops_mark(&block.text[flaw.range.clone()]) => {
                tally.count_flaw(flaw);
                replacements.push((flaw.range.clone(), String::new()));
            }
            FlawKind::Syntax { fault: SyntaxFault::BinaryData, .. } if plan.reader().is_utf8() => {}
            FlawKind::Syntax { fault, line } => {
                tally.count_flaw(flaw);
                if fault == SyntaxFault::BinaryData
                    && !corrector.purpose.examines()
                    && !plan.choices.allows_loss
                {
                    refusal.get_or_insert(match plan.dump() {
                        Some(_) => Refusal::BinaryData { line },
                        None => Refusal::ByteStrings { line },
                    });
                }
            }
            _ => {}
        }
    }
    for (name, utf8) in
        block.segments.declarations.iter().filter(|_| !plan.choices.keeps_declaration)
    {
        let is_stale = Charset::for_name(&block.text[name.clone()]).ok() != Some(plan.encoding);
        tally.syntax.rewrite.relabelled += u64::from(is_stale);
        replacements.extend(is_stale.then(|| (name.clone(), (*utf8).into())));
    }
    let is_relabelled = tally.syntax.rewrite.relabelled > 0 || !block.segments.lengths.is_empty();
    if is_relabelled && plan.encoding != Charset::UTF_8 {
        refusal = Some(Refusal::OnlyUtf8);
    }
    if let Some(limits) = plan.dump().and_then(|_| holder.limits()) {
        let edits = &limits.columns.edits;
        let later = &edits[edits.partition_point(|(span, _)| span.end <= block.span.start)..];
        for (span, new) in later.iter().take_while(|(span, _)| span.end <= block.span.end) {
            let range = block.index_of(span.start)..block.index_of(span.end);
            replacements.retain(|(own, _)| own.end <= range.start || range.end <= own.start);
            replacements.push((range, new.clone()));
        }
    }
    replacements.sort_by_key(|(range, _)| range.start);
    let mut text = (!replacements.is_empty()).then(|| replaced(&block.text, &replacements));
    let evens_line_ends = plan.cleaning.has(Step::LineEnds);
    if evens_line_ends || corrector.purpose == Purpose::Survey {
        tally.cleaning[Step::LineEnds] =
            memchr::memchr_iter(b'\r', block.text.as_bytes()).count() as u64;
    }
    if evens_line_ends {
        let uneven = text.as_ref().unwrap_or(&block.text);
        text = Some(LINE_END.replace_all(uneven, "\n").into_owned());
    }
    if plan.need == Some(Need::Escapes) {
        let raw = text.as_ref().unwrap_or(&block.text);
        tally.syntax.escaped_for_java = raw.chars().filter(|c| !c.is_ascii()).count() as u64;
        text = Some(crate::format::escaped_for_java(raw));
    }
    let written = text.as_ref().unwrap_or(&block.text);
    if tally.losses.count_unfit(plan.encoding, written, |c| place_of(c, block, &replacements))
        && plan.choices.allows_loss
    {
        text = Some(plan.encoding.with_question_marks(written));
    }
    Done { text, tally, refusal }
}

/// Where `c` is first written.
fn place_of(c: char, block: &Block, replacements: &[Replacement]) -> Place {
    let brought =
        replacements.iter().find(|(_, new)| new.contains(c)).map(|(range, _)| range.start);
    let stays = |index: &usize| !replacements.iter().any(|(range, _)| range.contains(index));
    let kept = block.text.match_indices(c).map(|(index, _)| index).find(stays);
    let index = brought.into_iter().chain(kept).min().unwrap_or(0);
    block
        .segments
        .place_at(index)
        .cloned()
        .unwrap_or_else(|| Place::Line(block.start.after(&block.text[..index]).lines.line()))
}

/// The values that change, and the lengths that follow them.
fn corrected_values(block: &Block, holder: &Holder, tally: &mut Tally) -> Vec<Replacement> {
    let corrector = holder.corrector;
    let (plan, segments) = (&corrector.plan, &block.segments);
    let is_ordinary = !segments.has_escapes()
        && !corrector.may_be_decided(block)
        && plan.misreading_on_load().is_none()
        && corrector.diagnoser.passes_all(block);
    // By how many bytes what is at each index has grown, once its escapes are undone.
    let (mut replacements, mut growth) = (Vec::new(), BTreeMap::new());
    for site in block.sites().take_while(|_| !is_ordinary) {
        let (value, mut new) = (&site.value, holder.correct(&site, tally));
        if value.escaped_characters().next().is_some() {
            tally.repairs.escaped += 1;
            let joins_pairs = !plan.choices.skips_repair && value.split_pairs().next().is_some();
            if (plan.choices.unescapes || joins_pairs)
                && corrector.answer(&site, &mut Tally::default()) != Some(&Answer::Untouched)
            {
                corrector.note(tally, || Cause::Unescaped);
                let new =
                    new.get_or_insert_with(|| RewrittenText::new(value.text.into(), Vec::new()));
                tally.syntax.written_out += match plan.choices.unescapes {
                    true => new.unescape(value),
                    false => new.write_anew(value.split_pairs()),
                };
            }
        }
        let mut written = String::new();
        let Some(new) = new.inspect(|new| plan.segmenter.write(value, new, &mut written)) else {
            record(corrector, &site, value.text, &block.text[value.written.clone()], tally);
            continue;
        };
        record(corrector, &site, &new.text, &written, tally);
        if !segments.lengths.is_empty() {
            growth.insert(value.written.start, new.text.len() as isize - value.text.len() as isize);
        }
        replacements.push((value.written.clone(), written));
    }
    let limits = plan.dump().and_then(|_| holder.limits());
    let follow = |kin| limits.is_none_or(|limits| !limits.columns.keeps_lengths(kin));
    let lengths = segments.new_lengths(&block.text, growth, follow);
    tally.syntax.lengths += lengths.len() as u64;
    replacements.extend(lengths);
    replacements
}

/// An escape stands for any character, so what the output lacks is told by how `text` is `written`.
fn record(corrector: &Corrector, site: &Site, text: &str, written: &str, tally: &mut Tally) {
    let plan = &corrector.plan;
    if plan.choices.allows_loss
        && !written.is_ascii()
        && plan.encoding.lacking(written).next().is_some()
    {
        corrector.note(tally, || Cause::Unfit);
        return corrector.record(site, &plan.encoding.with_question_marks(text), tally);
    }
    corrector.record(site, text, tally);
}
