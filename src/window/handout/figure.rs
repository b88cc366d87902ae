//! What the window shows, as markup: the view, and what a lesson points at.

use super::columns;
use crate::base::span::Span;
use crate::identify::evidence::{Media, PRESCAN_BYTES};
use crate::read::charset::Reader;
use crate::read::source::{Origin, Source};
use crate::report::html::escape;
use crate::report::paper::{apart, grid, visible};
use crate::report::phrase;
use crate::text::unicode;
use crate::window::alignment::Alignment;
use crate::window::lesson::Pointed;
use crate::window::state::{CHOICES, Inspector, PageItem, Session, View, cells};

const MOST_ROWS: usize = 40;
const MOST_TEXT_BYTES: u64 = 8 << 10;
/// How much is shown before a selection.
const LEAD_BYTES: u64 = 24;

/// It lines up `most` bytes at most, and says so if there are more.
pub fn of(inspector: &Inspector, most: u64) -> String {
    let Some(session) = inspector.shown() else {
        return columns::tables(
            &Alignment::of_playground(&inspector.playground),
            Span::default(),
            None,
        );
    };
    let is_stored_shown = inspector.tour_on_path().is_none() || session.source().len() <= most / 2;
    let with_bytes = |view: String| match is_stored_shown {
        true => view + &stored(inspector, session, most),
        false => view,
    };
    let view = match inspector.view {
        _ if session.source().is_empty() => note("There are no bytes to show."),
        _ if inspector.is_view_withheld() => stored(inspector, session, most),
        View::Bytes if session.shows_original() => original(session, most),
        View::Issues if session.is_garbled() && !session.display.is_quizzed => {
            original(session, most)
        }
        View::Bytes | View::Issues | View::Response => stored(inspector, session, most),
        View::Text => with_bytes(text(session)),
        View::Page => with_bytes(page(session).unwrap_or_else(|| text(session))),
        View::Table => table(session).unwrap_or_else(|| text(session)),
        View::Clients => clients(session, inspector.pointed()),
        View::Chart => chart(session),
    };
    let is_told = inspector.view == View::Issues && inspector.tour_on_path().is_some();
    let pointed = inspector.pointed().or(is_told.then_some(Pointed::Verdict));
    view + &pointed.map(|pointed| aside(session, pointed)).unwrap_or_default()
}

fn note(text: &str) -> String {
    format!("<p class=\"note\">{}</p>\n", escape(text))
}

/// All of the source if it fits, or else from the selection on. The second says which.
fn excerpt(session: &Session, most: u64) -> (Span, String) {
    let (whole, selected) = (session.source().whole(), session.selected());
    let span = match whole.len() <= most {
        true => return (whole, String::new()),
        false if selected.len() > LEAD_BYTES => Span::at(selected.start, selected.len().min(most)),
        false => Span::at(selected.start.saturating_sub(LEAD_BYTES), most),
    };
    let [start, end] =
        [span.start, span.end].map(|offset| session.reader().boundary(offset.min(whole.end)));
    let span = Span::new(start, end);
    (
        span,
        note(&phrase::capitalised(&format!(
            "{} of {}.",
            phrase::bytes(span),
            phrase::number(whole.len())
        ))),
    )
}

fn stored(inspector: &Inspector, session: &Session, most: u64) -> String {
    let (span, mut notes) = excerpt(session, most);
    let limit = Some(PRESCAN_BYTES)
        .filter(|&limit| session.document().ladder.media == Media::Html && span.contains(limit));
    if limit.is_some() {
        notes += &note("The double line comes after the first 1,024 bytes.");
    }
    columns::tables(&inspector.stored_rows(session, span), session.selected(), limit) + &notes
}

/// The garbled values, from the one that is selected if they do not all fit.
fn original(session: &Session, most: u64) -> String {
    let (all, mut room) = (&session.explaining.alignments, most as f32);
    let is_long = all.iter().map(Alignment::width).sum::<f32>() > room;
    let shown = all.iter().skip(if is_long { session.explaining.subject } else { 0 }).take_while(
        |alignment| {
            let has_room = room > 0.0;
            room -= alignment.width();
            has_room
        },
    );
    let tables: Vec<_> =
        shown.map(|alignment| columns::tables(alignment, session.selected(), None)).collect();
    let garbled = session.check.issues.garbled.max(all.len() as u64);
    let is_part = (tables.len() as u64) < garbled;
    tables.concat()
        + &if is_part {
            note("More of the text is garbled than is shown here.")
        } else {
            String::new()
        }
}

fn boxed(markup: &str) -> String {
    format!("<div class=\"text\">{}</div>\n", markup.trim_end_matches('\n'))
}

fn text(session: &Session) -> String {
    let (span, notes) = excerpt(session, MOST_TEXT_BYTES);
    let part = |start, end| visible(&session.reader().text(Span::new(start, end)).text);
    let selected = session.selected().within(span);
    let markup = match selected.is_empty() {
        true => part(span.start, span.end),
        false => {
            let (before, after) = (part(span.start, selected.start), part(selected.end, span.end));
            format!("{before}<mark>{}</mark>{after}", part(selected.start, selected.end))
        }
    };
    boxed(&markup) + &notes
}

fn first_of(shown: usize, all: u64, noun: &str) -> String {
    match (shown as u64) < all {
        true => note(&format!("These are the first {}.", phrase::count(shown as u64, noun))),
        false => String::new(),
    }
}

fn page(session: &Session) -> Option<String> {
    let readable = session.page.readable.as_ref()?;
    let page = &readable.page;
    let line = |item: &PageItem| match *item {
        PageItem::Part(part) => page.parts[part].phrase.text.to_string(),
        PageItem::Caption { table } => page.tables[table].caption.text.to_string(),
        PageItem::Row { table, row } => {
            let table = &page.tables[table];
            let cells =
                table.rows[row].iter().flatten().map(|&cell| &*table.cells[cell].phrase.text);
            cells.collect::<Vec<_>>().join(" | ")
        }
    };
    let lines: Vec<_> = readable.items.iter().take(MOST_ROWS).map(line).collect();
    Some(
        boxed(&visible(&lines.join("\n")))
            + &first_of(lines.len(), readable.items.len() as u64, "paragraph"),
    )
}

fn table(session: &Session) -> Option<String> {
    let (rows, mode) = (session.check.table.as_deref()?, session.display.table_mode);
    let cell = |cell: cells::ShownCell| match cell.span.overlaps(session.selected()) {
        true => format!("<mark>{}</mark>", visible(&cell.text)),
        false => visible(&cell.text),
    };
    let shown = rows.rows(0, MOST_ROWS);
    let markup = (0..).zip(&shown).map(|(number, row)| {
        cells::of(session, rows, row, number, mode).into_iter().map(cell).collect()
    });
    let legend =
        mode.legend().map(|_| note(&format!("{}, on English (US) Windows.", mode.title())));
    Some(grid(markup) + &legend.unwrap_or_default() + &first_of(shown.len(), rows.len(), "row"))
}

fn clients(session: &Session, pointed: Option<Pointed>) -> String {
    let Some(predictions) = &session.clients.predictions else { return String::new() };
    let groups = match pointed {
        Some(Pointed::Client(key)) => {
            vec![predictions.rows.iter().filter(|row| row.client.key == key).collect()]
        }
        _ => predictions.groups(None),
    };
    let rows = groups.iter().filter_map(|group| {
        let names = group.iter().map(|row| {
            format!("{} ({})", row.client.title, row.encoding.as_deref().unwrap_or("none"))
        });
        let (names, first) = (names.collect::<Vec<_>>().join(", "), group.first()?);
        Some([names, first.outcome(), first.excerpt.clone()].map(|cell| visible(&cell)).into())
    });
    grid([["Client", "The text is", "It gets"].map(String::from).into()].into_iter().chain(rows))
}

fn chart(session: &Session) -> String {
    let [upper, lower] = session.chart_encodings();
    let bytes: Vec<u8> =
        (0..=0xFF).filter(|&byte| upper.char_for(byte) != lower.char_for(byte)).collect();
    let differ = note(&format!(
        "{upper} and {lower} differ in {}.",
        phrase::count(bytes.len() as u64, "byte")
    ));
    let source = Source::from_bytes(Origin::PastedBytes, bytes);
    let [upper, lower] = [upper, lower].map(|charset| Reader::new(source.clone(), charset));
    let mut alignment = Alignment::of_bytes(&lower, Some(&upper), source.whole());
    alignment.rows.iter_mut().filter(|row| row.charset.is_some()).for_each(|row| row.label = "in");
    columns::tables(&alignment, Span::default(), None) + &differ
}

fn aside(session: &Session, pointed: Pointed) -> String {
    let pairs = |pairs: Vec<(String, String)>| {
        let (titles, lines): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        grid([titles, lines])
    };
    match pointed {
        Pointed::Client(_) => String::new(),
        Pointed::Verdict if session.display.is_quizzed => String::new(),
        Pointed::Character if session.display.hides_characters => String::new(),
        Pointed::Verdict => {
            let verdict = session.verdict();
            format!("<p><b>{}</b> {}</p>\n", visible(&verdict.headline), visible(&verdict.advice))
        }
        Pointed::Evidence => pairs(
            session
                .rungs()
                .into_iter()
                .map(|rung| (escape(&rung.title), visible(&rung.finding)))
                .collect(),
        ),
        Pointed::Encodings => {
            let mut readings: Vec<_> = session.decoding.readings.ranked.iter().collect();
            session.arrange_choices(&mut readings, |reading| reading);
            let rows = readings
                .iter()
                .take(CHOICES)
                .map(|reading| vec![reading.charsets[0].to_string(), visible(&reading.preview)]);
            grid([vec!["Read as".into(), "It shows".into()]].into_iter().chain(rows))
        }
        Pointed::Character => {
            let selected =
                Span::at(session.selected().start, session.selected().len().min(LEAD_BYTES));
            let named = |c: char| {
                let (shape, code, name) =
                    (apart(&c.to_string()), unicode::code_point(c), unicode::name(c));
                format!("<p><bdi>{shape}</bdi> is {code}, {name}. In UTF-8: {}</p>\n", bits(c))
            };
            session.reader().text(selected).text.chars().map(named).collect()
        }
    }
}

/// With those underlined that spell the code point.
fn bits(c: char) -> String {
    let byte = |byte: u8| {
        let bits = format!("{byte:08b}");
        let (marker, payload) = bits.split_at(byte.leading_ones() as usize + 1);
        format!("{marker}<u>{payload}</u>")
    };
    let bytes: Vec<_> = c.to_string().bytes().map(byte).collect();
    format!("<span class=\"hex\">{}</span>", bytes.join(" "))
}
