//! From the flags of `mojiscope export` to the choices for each text.

use super::args;
use super::args::To;
use super::notes::tell_remark;
use crate::base::job::Progress;
use crate::format::table::Conventions;
use crate::identify::request::{Opened, Request, Target};
use crate::issues::recipe::{Recipe, Replay};
use crate::issues::{Choices, Destination, OtherCopy, Plan};
use crate::read::source::{Origin, Source};
use crate::report::change_list;
use crate::text::unicode::clean::{Step, Steps};
use crate::write::{ChangeList, ExportRemark};

/// What the flags and any recipe say about each text.
pub(super) struct Preparation<'a> {
    pub args: &'a args::ExportArgs,
    pub recipe: Option<Recipe>,
    pub reference: Option<OtherCopy>,
    pub destination: &'a Destination,
}

impl Preparation<'_> {
    pub fn apply(&self, opened: Opened) -> (Opened, Choices) {
        let Replay { opened, choices, mismatches } = self.choose(opened);
        mismatches.iter().map(ExportRemark::Mismatch).for_each(tell_remark);
        (opened, choices)
    }

    pub fn choose(&self, opened: Opened) -> Replay {
        let mut replay = self.replay(opened).keeping_codes();
        if let Some(reference) =
            self.reference.as_ref().filter(|_| replay.opened.not_text().is_none())
        {
            let plan =
                Plan::new(replay.opened.clone(), replay.choices.clone(), self.destination.clone());
            // If the text cannot be read, its export says so.
            let fillings = reference.fillings(&plan, &Progress::default()).unwrap_or_default();
            replay.choices.decisions.fill(plan.reader().source(), fillings);
        }
        replay
    }

    fn replay(&self, opened: Opened) -> Replay {
        let named = Choices { input_separator: self.args.input_delimiter, ..Choices::default() };
        let Some(recipe) = &self.recipe else {
            return Replay { opened, choices: choices(self.args, named), mismatches: Vec::new() };
        };
        let replay = recipe.replay(opened, named);
        Replay {
            choices: choices(self.args, replay.choices.yielding_to(self.destination)),
            ..replay
        }
    }

    /// What holds whatever the text is.
    pub fn usual_choices(&self) -> Choices {
        let nothing = Request::new(Target::Held(Source::from_bytes(Origin::PastedText, [])));
        let opened = nothing.open(&Progress::default());
        opened.map(|opened| self.choose(opened).choices).unwrap_or_default()
    }

    pub fn list(&self, separator: u8) -> Option<ChangeList> {
        let path = self.args.changes.as_deref().filter(|_| !self.args.dry_run)?;
        Some(change_list::to(Destination::typed(path), separator))
    }
}

/// The flags, over what a recipe has `replayed`.
pub(super) fn choices(args: &args::ExportArgs, replayed: Choices) -> Choices {
    let wants_bom = args.bom || args.output_encoding.is_some_and(|named| named.asks_for_bom);
    let choices = Choices {
        format: args.to.map(To::format).or(replayed.format),
        encoding: args.output_encoding.map(|named| named.charset).or(replayed.encoding),
        bom: (wants_bom || args.no_bom).then_some(!args.no_bom).or(replayed.bom),
        conventions: Conventions {
            decimal_mark: args.decimal.or(replayed.conventions.decimal_mark),
            date_order: args.dates.or(replayed.conventions.date_order),
        },
        table: args.table.map(|number| number.get() - 1),
        separator: args.delimiter.or(replayed.separator),
        skips_repair: args.no_repair || replayed.skips_repair,
        skips_guard: args.no_guard || replayed.skips_guard,
        unescapes: args.unescape || replayed.unescapes,
        keeps_declaration: args.keep_declaration || replayed.keeps_declaration,
        allows_loss: args.allow_loss,
        ..replayed
    };
    let mut choices = match &args.clean {
        _ if args.no_clean => choices.cleaning_only(Steps::default()),
        Some(steps) => choices.cleaning_only(steps.iter().copied().collect()),
        None => choices,
    };
    choices.decisions.rows.skips_sure |= args.no_repair;
    choices.cleaning.extend(args.drop_titles.then_some((Step::TitleRows, true)));
    choices
}
