//! What a dump's tables need in order to take its values as they are exported. No column changes
//! unless one of its values needs that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::format::{CHOICES, Equality, Kin, OUTSIDE_ROWS, Role};
use crate::issues::list::hold::Hold;
use crate::issues::{Block, Cause, Corrector, Plan, Site, Tally};
use crate::read::dump::{ByteEdit, Column, ColumnContent, Dump, Search, SqlCharset};
use crate::repair::{Chain, Layer};
use crate::text::misreading::Misreading;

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
pub(in crate::issues) struct ChangeNeeds {
    by_kin: BTreeMap<Kin, Demands>,
    /// By the number of a search: the changes to its string.
    searches: BTreeMap<usize, Vec<[String; 2]>>,
    brings_emoji: bool,
    outgrows_database: bool,
}

/// The default is for a text that is no dump.
#[derive(Default)]
pub(in crate::issues) struct Columns {
    dump: Option<Arc<Dump>>,
    needs: ChangeNeeds,
    /// Those that must keep their character set.
    barred: BTreeSet<usize>,
    pub widened: BTreeSet<usize>,
    /// For a column, those that a trigger copies it to and that cannot be widened.
    narrow_targets: BTreeMap<Kin, BTreeSet<usize>>,
    /// All that the columns have.
    charsets: BTreeSet<SqlCharset>,
    /// In order.
    pub edits: Vec<ByteEdit>,
    /// How many of those are the names of an encoding.
    pub relabelled: u64,
    keeps_declarations: bool,
    is_converted: bool,
}

impl ChangeNeeds {
    pub fn of_block(block: &Block, changes: &BlockChanges, dump: &Dump) -> Self {
        let mut needs = Self::default();
        for site in block.sites() {
            let Some([old, new]) = changes.get(&site.value.written.start) else { continue };
            let (kin, lacks) =
                (site.value.label.kin, |charset: &SqlCharset| !charset.has_letters_of(new, old));
            if let Some(number) = search_at(&site, dump) {
                needs.searches.entry(number).or_default().push([old.clone(), new.clone()]);
            }
            needs.brings_emoji |= new.chars().any(|c| c.len_utf16() > 1);
            needs.outgrows_database |=
                dump.databases.iter().any(|database| lacks(&database.charset));
            let column = dump.schema.columns.get(kin.column());
            let demands = needs.by_kin.entry(kin).or_default();
            demands.changes = true;
            demands.lacks_letters |= column.is_some_and(|own| !own.has_letters_of(new, old));
            demands.lacks_room |= column.is_some_and(|own| !own.has_room_for(new, old, false));
        }
        for length in &block.segments.lengths {
            if block.text[length.digits.clone()].parse() != Ok(length.bytes) {
                let vote =
                    if changes.range(length.measured.clone()).next().is_some() { -1 } else { 1 };
                needs.by_kin.entry(length.kin).or_default().legacy_lengths += vote;
            }
        }
        needs
    }

    pub fn absorb(&mut self, later: Self) {
        self.brings_emoji |= later.brings_emoji;
        self.outgrows_database |= later.outgrows_database;
        for (number, changes) in later.searches {
            self.searches.entry(number).or_default().extend(changes);
        }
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
    pub fn of(plan: &Plan, needs: ChangeNeeds) -> Self {
        let Some(dump) = plan.dump() else { return Self::default() };
        let mut columns = Self {
            dump: Some(Arc::clone(dump)),
            needs,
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
        let widened = self.widen(dump);
        if self.keeps_declarations {
            return;
        }
        let needs = &self.needs;
        let labels = dump.labels.iter().filter(|label| {
            let charset = &label.charset;
            charset.is_legacy()
                || charset.is_bytes() && self.is_converted
                || charset.is_short_unicode() && needs.brings_emoji
        });
        let databases = dump.databases.iter().filter(|database| {
            needs.outgrows_database || self.is_converted && !database.needs_a_locale
        });
        self.relabelled = (labels.clone().count() + databases.clone().count()) as u64;
        self.edits = labels.map(|label| label.edit.clone()).collect();
        self.edits.extend(databases.flat_map(|database| database.edits.clone()));
        self.edits
            .extend(widened.iter().flat_map(|&column| dump.schema.columns[column].widening()));
        for transfer in &dump.transfers {
            // A variable in another collation could not be compared with the column.
            let Some(&source) = transfer.sources.iter().find(|own| widened.contains(own)) else {
                continue;
            };
            let wide = format!(
                " CHARACTER SET utf8mb4 COLLATE {}",
                dump.schema.columns[source].wide_collation()
            );
            self.edits.extend(transfer.variables.iter().map(|&span| (span, wide.clone())));
        }
        self.edits.sort_by_key(|(span, _)| span.end);
        self.widened = widened;
    }

    /// Gives the columns that lack letters and can be widened, with those that triggers copy them to.
    fn widen(&mut self, dump: &Dump) -> BTreeSet<usize> {
        let (schema, mut widened) = (&dump.schema, BTreeSet::new());
        let widen = |column: usize, widened: &mut BTreeSet<usize>| {
            if !self.keeps_declarations && !self.keeps_lengths(Kin::of_column(column)) {
                schema.widen(column, widened, &self.barred);
            }
        };
        let lacking = self.needs.by_kin.iter().filter(|(_, own)| own.lacks_letters);
        lacking.for_each(|(kin, _)| widen(kin.column(), &mut widened));
        let kin = |column: usize| Kin::of_column(schema.columns[column].linked);
        let is_narrower = |source: usize, target: usize, widened: &BTreeSet<usize>| {
            let [from, to] = [source, target].map(|own| schema.columns[own].charset.as_ref());
            let is_narrow = |to: &SqlCharset| {
                to.is_legacy() || to.is_short_unicode() && self.needs.brings_emoji
            };
            (widened.contains(&source) || from != to && self.demands(kin(source)).changes)
                && !widened.contains(&target)
                && schema.columns[target].content == ColumnContent::Text
                && to.is_some_and(is_narrow)
        };
        let narrow = loop {
            let mut narrow = Vec::new();
            for transfer in &dump.transfers {
                for &source in &transfer.sources {
                    let targets =
                        transfer.targets.iter().filter(|&&own| is_narrower(source, own, &widened));
                    narrow.extend(targets.map(|&target| (source, target)));
                }
            }
            let before = widened.len();
            narrow.iter().for_each(|&(_, target)| widen(target, &mut widened));
            if widened.len() == before {
                break narrow;
            }
        };
        let stuck: Vec<_> =
            narrow.iter().map(|pair| pair.0).filter(|source| widened.contains(source)).collect();
        if !stuck.is_empty() {
            self.barred.extend(stuck);
            return self.widen(dump);
        }
        self.narrow_targets.clear();
        for (source, target) in narrow {
            self.narrow_targets.entry(kin(source)).or_default().insert(target);
        }
        widened
    }

    /// Adds edits that name an encoding.
    pub fn relabel(&mut self, edits: impl Iterator<Item = ByteEdit>) {
        let before = self.edits.len();
        self.edits.extend(edits);
        self.relabelled += (self.edits.len() - before) as u64;
        self.edits.sort_by_key(|(span, _)| span.end);
    }

    /// What the search with that `number` would say once it is repaired.
    pub fn repaired_search(&self, number: usize, search: &Search) -> Option<String> {
        let Some(utf8) = &search.as_utf8 else {
            let changes = self.needs.searches.get(&number)?.iter();
            return Some(
                changes.fold(search.text.clone(), |text, [old, new]| text.replace(old, new)),
            );
        };
        (!self.keeps_declarations && self.can_compare(search, utf8, "")).then(|| utf8.clone())
    }

    /// MySQL refuses to compare a column with a string that has letters which the column lacks.
    fn can_compare(&self, search: &Search, new: &str, old: &str) -> bool {
        search.columns.iter().all(|column| self.has_letters(*column, new, old))
    }

    fn has_letters(&self, column: usize, new: &str, old: &str) -> bool {
        let fits = |own: &Column| {
            !own.is_computed_with
                && (self.widened.contains(&column) || own.has_letters_of(new, old))
        };
        self.column(Kin::of_column(column)).is_none_or(fits)
    }

    pub fn has_changes(&self) -> bool {
        self.needs.by_kin.values().any(|demands| demands.changes)
    }

    /// Whether a join is likely to compare the value at `site`, which stays for that reason, with others.
    pub fn may_be_joined(&self, site: &Site, hold: Hold) -> bool {
        let kin = site.value.label.kin;
        let is_key = || self.dump.as_ref().is_some_and(|dump| dump.schema.is_key(kin.column()));
        self.column(kin).is_some() && (hold != Hold::Column || is_key())
    }

    fn column(&self, kin: Kin) -> Option<&Column> {
        self.dump.as_ref()?.schema.columns.get(kin.column())
    }

    fn demands(&self, kin: Kin) -> Demands {
        self.needs.by_kin.get(&kin).copied().unwrap_or_default()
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
    pub fn may_hold(&self, kin: Kin) -> bool {
        let demands = self.demands(kin);
        let is_limited = |column: &Column| {
            column.content == ColumnContent::Choice
                || column.is_computed_with
                || demands.lacks_room
                || demands.lacks_letters && !self.widened.contains(&kin.column())
                || self.narrow_targets.contains_key(&kin)
                || self.keeps_lengths(kin)
        };
        demands.changes
            && (self.column(kin).is_some_and(is_limited) || [CHOICES, OUTSIDE_ROWS].contains(&kin))
    }

    pub fn may_hold_any(&self) -> bool {
        self.needs.by_kin.keys().any(|&kin| self.may_hold(kin))
    }

    /// Why the value at `site`, which the server would get as `old`, cannot become `new`.
    pub fn hold(&self, site: &Site, old: &str, new: &str) -> Option<Hold> {
        let (dump, kin) = (self.dump.as_ref()?, site.value.label.kin);
        let (column, is_widened) = (self.column(kin), self.widened.contains(&kin.column()));
        let fits = |column: &Column| {
            let mut targets = self.narrow_targets.get(&kin).into_iter().flatten();
            self.has_letters(kin.column(), new, old)
                && targets.all(|&target| self.has_letters(target, new, old))
                && column.has_room_for(new, old, is_widened)
        };
        let search = search_at(site, dump).map(|number| &dump.searches[number]);
        let is_for_computing = || {
            let mut columns = search.iter().flat_map(|search| &search.columns);
            columns.any(|&column| dump.schema.columns[column].is_computed_with)
        };
        // A default, or a string in an `UPDATE`, can be meant for any column.
        let fits_any = || match search {
            Some(search) if !search.columns.is_empty() => self.can_compare(search, new, old),
            _ => self.charsets.iter().all(|charset| charset.has_letters_of(new, old)),
        };
        if kin == CHOICES || column.is_some_and(|own| own.content == ColumnContent::Choice) {
            Some(Hold::Choice)
        } else if column.is_some_and(|own| own.is_computed_with) || is_for_computing() {
            Some(Hold::Computed)
        } else if self.keeps_lengths(kin) && site.block.segments.is_measured(&site.value.written) {
            Some(Hold::Lengths)
        } else {
            (!column.is_none_or(fits) || kin == OUTSIDE_ROWS && !fits_any()).then_some(Hold::Column)
        }
    }
}

impl Plan {
    /// What a server does to a dump whose bytes are not in the encoding that it names.
    pub(in crate::issues) fn misreading_on_load(&self) -> Option<Misreading> {
        let (read_as, written_as) = (self.dump()?.legacy_charset()?, self.reader().charset());
        (read_as != written_as && written_as.code_unit() == 1 && self.reader().mix().is_none())
            .then_some(Misreading { written_as, read_as })
    }

    /// What that makes of the value, if it is another text.
    pub(in crate::issues) fn as_loaded(&self, site: &Site) -> Option<String> {
        let misreading = self.misreading_on_load().filter(|_| !site.value.text.is_ascii())?;
        let bytes = misreading.written_as.bytes_behind(site.value.text)?;
        let loaded = misreading.read_as.decode(&bytes);
        (loaded.malformed == 0 && loaded.text != site.value.text).then_some(loaded.text)
    }
}

impl Corrector {
    /// Naming the dump's true encoding repairs such a value, though its bytes stay.
    pub(in crate::issues) fn count_relabelled(&self, site: &Site, tally: &mut Tally) {
        if let Some(misreading) = self.plan.misreading_on_load()
            && !self.plan.choices.keeps_declaration
            && site.value.label.role == Role::Prose
            && self.plan.as_loaded(site).is_some()
        {
            let chain = Chain(vec![Layer::Misread(misreading)]);
            let characters = site.value.text.chars().filter(|c| !c.is_ascii()).count();
            *tally.repairs.by_chain.entry(chain.clone()).or_default() += characters as u64;
            self.note(tally, || Cause::Repair(chain));
        }
    }
}

/// For the values of a block that change, by where each is written: the old text and the new.
pub(in crate::issues) type BlockChanges = BTreeMap<usize, [String; 2]>;

/// The number of the search whose string `site` is in.
pub(in crate::issues) fn search_at(site: &Site, dump: &Dump) -> Option<usize> {
    let start = (site.value.label.kin == OUTSIDE_ROWS).then(|| site.span().start)?;
    let number = dump.searches.partition_point(|search| search.span.end <= start);
    dump.searches.get(number).filter(|search| search.span.start <= start).map(|_| number)
}
