//! What a dump's tables need in order to take its values as they are exported. No column changes
//! unless one of its values needs that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::format::{CHOICES, Equality, Kin, OUTSIDE_ROWS};
use crate::issues::decide::holds::{Changes, Hold};
use crate::issues::{Block, Plan, Site};
use crate::read::dump::{Column, Content, Dump, Edit, SqlCharset};

/// What the values of one column show.
#[derive(Clone, Copy, Default)]
struct Demands {
    changes: bool,
    lacks_letters: bool,
    lacks_room: bool,
    /// How many more of the serialised lengths that are not UTF-8's belong to a string that stays,
    /// than to one that changes.
    legacy_lengths: i64,
}

/// What all values show.
#[derive(Default)]
pub(in crate::issues) struct Survey {
    by_kin: BTreeMap<Kin, Demands>,
    brings_emoji: bool,
    outgrows_database: bool,
}

/// The default is for a text that is no dump.
#[derive(Default)]
pub(in crate::issues) struct Columns {
    dump: Option<Arc<Dump>>,
    survey: Survey,
    /// Those that must keep their character set.
    barred: BTreeSet<usize>,
    pub widened: BTreeSet<usize>,
    /// All that the columns have.
    charsets: BTreeSet<SqlCharset>,
    /// In order.
    pub edits: Vec<Edit>,
    /// How many of those are the names of an encoding.
    pub relabelled: u64,
    keeps_declarations: bool,
    is_converted: bool,
}

impl Survey {
    pub fn of_block(block: &Block, changes: &Changes, dump: &Dump) -> Self {
        let mut survey = Self::default();
        for site in block.sites() {
            let Some([old, new]) = changes.get(&site.value.written.start) else { continue };
            let (kin, lacks) =
                (site.value.label.kin, |charset: &SqlCharset| !charset.has_letters_of(new, old));
            survey.brings_emoji |= new.chars().any(|c| c.len_utf16() > 1);
            survey.outgrows_database |=
                dump.databases.iter().any(|database| lacks(&database.charset));
            let column = dump.schema.columns.get(kin.column());
            let demands = survey.by_kin.entry(kin).or_default();
            demands.changes = true;
            demands.lacks_letters |= column.is_some_and(|own| !own.has_letters_of(new, old));
            demands.lacks_room |= column.is_some_and(|own| !own.has_room_for(new, old, false));
        }
        for length in &block.segments.lengths {
            if block.text[length.digits.clone()].parse() != Ok(length.bytes) {
                let vote =
                    if changes.range(length.measured.clone()).next().is_some() { -1 } else { 1 };
                survey.by_kin.entry(length.kin).or_default().legacy_lengths += vote;
            }
        }
        survey
    }

    pub fn absorb(&mut self, later: Self) {
        self.brings_emoji |= later.brings_emoji;
        self.outgrows_database |= later.outgrows_database;
        for (kin, later) in later.by_kin {
            let own = self.by_kin.entry(kin).or_default();
            own.changes |= later.changes;
            own.lacks_letters |= later.lacks_letters;
            own.lacks_room |= later.lacks_room;
            own.legacy_lengths += later.legacy_lengths;
        }
    }
}

impl Columns {
    pub fn of(plan: &Plan, survey: Survey) -> Self {
        let Some(dump) = plan.dump() else { return Self::default() };
        let mut columns = Self {
            dump: Some(Arc::clone(dump)),
            survey,
            charsets: dump.schema.columns.iter().filter_map(|own| own.charset.clone()).collect(),
            keeps_declarations: plan.choices.keeps_declaration,
            is_converted: !plan.reader().is_utf8(),
            ..Self::default()
        };
        columns.settle(dump);
        columns
    }

    /// Keeps these columns from being widened, and gives whether that changes anything.
    pub fn bar(&mut self, columns: &BTreeSet<usize>) -> bool {
        let Some(dump) = self.dump.clone().filter(|_| !columns.is_subset(&self.barred)) else {
            return false;
        };
        self.barred.extend(columns);
        self.settle(&dump);
        true
    }

    fn settle(&mut self, dump: &Dump) {
        if self.keeps_declarations {
            return;
        }
        let (survey, mut widened) = (&self.survey, BTreeSet::new());
        let lacking = survey
            .by_kin
            .iter()
            .filter(|(kin, own)| own.lacks_letters && !self.keeps_lengths(**kin));
        lacking.for_each(|(kin, _)| dump.schema.widen(kin.column(), &mut widened, &self.barred));
        let labels = dump.labels.iter().filter(|label| {
            let charset = &label.charset;
            charset.is_legacy()
                || charset.is_bytes() && self.is_converted
                || charset.is_short_unicode() && survey.brings_emoji
        });
        let databases = dump.databases.iter().filter(|database| {
            survey.outgrows_database || self.is_converted && !database.needs_a_locale
        });
        self.relabelled = (labels.clone().count() + databases.clone().count()) as u64;
        self.edits = labels.map(|label| label.edit.clone()).collect();
        self.edits.extend(databases.flat_map(|database| database.edits.clone()));
        self.edits
            .extend(widened.iter().flat_map(|&column| dump.schema.columns[column].widening()));
        self.edits.sort_by_key(|(span, _)| span.end);
        self.widened = widened;
    }

    fn column(&self, kin: Kin) -> Option<&Column> {
        self.dump.as_ref()?.schema.columns.get(kin.column())
    }

    fn demands(&self, kin: Kin) -> Demands {
        self.survey.by_kin.get(&kin).copied().unwrap_or_default()
    }

    /// Whether the site that reads the column counts its serialised strings in the column's legacy encoding.
    pub fn keeps_lengths(&self, kin: Kin) -> bool {
        let charset = self.column(kin).and_then(|column| column.charset.as_ref());
        charset.is_some_and(SqlCharset::is_legacy) && self.demands(kin).legacy_lengths > 0
    }

    /// How a column's keys compare once it is widened, if that is in another way than before.
    pub fn new_equality(&self, kin: Kin) -> Option<Equality> {
        let column = self.column(kin).filter(|_| self.widened.contains(&kin.column()))?;
        let is_legacy = column.charset.as_ref().is_some_and(SqlCharset::is_legacy);
        is_legacy.then(|| Equality::of_collation(Some(&column.wide_collation())))
    }

    pub fn recollates_keys(&self) -> bool {
        self.widened.iter().copied().map(Kin::of_column).any(|kin| {
            self.new_equality(kin).is_some()
                && self.column(kin).is_some_and(|own| !own.keys.is_empty())
        })
    }

    /// The cheap test before [`Self::hold`].
    pub fn may_hold(&self, site: &Site) -> bool {
        let (kin, demands) = (site.value.label.kin, self.demands(site.value.label.kin));
        let is_limited = |column: &Column| {
            column.content == Content::Choice
                || demands.lacks_room
                || demands.lacks_letters && !self.widened.contains(&kin.column())
                || self.keeps_lengths(kin)
        };
        demands.changes
            && (self.column(kin).is_some_and(is_limited)
                || [CHOICES, OUTSIDE_ROWS].contains(&kin)
                || self.dump.as_ref().is_some_and(|dump| !dump.quoted.is_empty()))
    }

    /// Why the value at `site`, which the server would get as `old`, cannot become `new`.
    pub fn hold(&self, site: &Site, old: &str, new: &str) -> Option<Hold> {
        let (dump, kin) = (self.dump.as_ref()?, site.value.label.kin);
        let (column, is_widened) = (self.column(kin), self.widened.contains(&kin.column()));
        let fits = |column: &Column| {
            (is_widened || column.has_letters_of(new, old))
                && column.has_room_for(new, old, is_widened)
        };
        // A default, or a string in an `UPDATE`, can be meant for any column.
        let fits_any = || self.charsets.iter().all(|charset| charset.has_letters_of(new, old));
        if kin == CHOICES || column.is_some_and(|own| own.content == Content::Choice) {
            Some(Hold::Choice)
        } else if dump.quoted.contains(old) {
            Some(Hold::Quoted)
        } else if self.keeps_lengths(kin) && site.block.segments.is_measured(&site.value.written) {
            Some(Hold::Lengths)
        } else {
            (!column.is_none_or(fits) || kin == OUTSIDE_ROWS && !fits_any()).then_some(Hold::Column)
        }
    }
}

impl Plan {
    /// What a server makes of the value, where the dump's bytes are not in the encoding that it names.
    pub(in crate::issues) fn as_loaded(&self, site: &Site) -> Option<String> {
        let (named, own) = (self.dump()?.legacy_charset()?, self.reader().charset());
        if site.value.text.is_ascii()
            || named == own
            || own.code_unit() > 1
            || self.reader().mix().is_some()
        {
            return None;
        }
        let loaded = named.decode(&own.bytes_behind(site.value.text)?);
        (loaded.malformed == 0 && loaded.text != site.value.text).then_some(loaded.text)
    }
}
