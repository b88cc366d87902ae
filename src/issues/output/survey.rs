//! Running a plan with nowhere to write, for its issues.

use std::collections::BTreeSet;

use crate::base::job::Progress;
use crate::issues::list::vocabulary::Vocabulary;
use crate::issues::output::run::{Run, Surveying, Watcher};
use crate::issues::{Block, Corrector, Issues, Purpose, Questions, Splice, Status, Stop, Tally};

/// What a plan would do, found by running it with nowhere to write.
pub struct Survey {
    pub issues: Issues,
    pub tally: Tally,
    /// All that a plan changes, if it works in place.
    pub splices: Vec<Splice>,
    /// The start of the output.
    pub preview: String,
    /// Why the export would stop on the way, even with consent to loss.
    pub obstacle: Option<Stop>,
    /// How many bytes of the source were looked at, if not all.
    pub only_first: Option<u64>,
}

impl Corrector {
    /// Adds the issues in the first `limit` bytes of the source to those that are `known`.
    pub fn survey(&self, known: Issues, limit: u64, progress: &Progress) -> Survey {
        self.survey_watched(known, limit, progress, &mut |_, _| Ok(()))
    }

    pub fn survey_watched(
        &self,
        known: Issues,
        limit: u64,
        progress: &Progress,
        watcher: &mut Watcher,
    ) -> Survey {
        const PREVIEW_BYTES: usize = 8 << 10;
        let (mut preview, plan) = (String::new(), &self.plan);
        let mut surveying = Surveying {
            issues: known,
            questions: Questions::default(),
            splices: Vec::new(),
            watcher,
            refusal: None,
        };

        (surveying.issues.characters, surveying.issues.has_non_ascii) =
            (plan.had_bom.into(), plan.had_bom);
        let mut run = Run {
            corrector: self,
            recorder: None,
            surveying: Some(&mut surveying),
            tally: Tally::default(),
        };
        let mut ended = run.stream(limit, progress, &mut |text, _| {
            preview +=
                &text[..text.floor_char_boundary(PREVIEW_BYTES.saturating_sub(preview.len()))];
            Ok(())
        });
        let (tally, len) = (run.tally, plan.reader().source().len());
        let Surveying { mut issues, mut questions, splices, watcher, refusal } = surveying;
        if self.purpose == Purpose::Check && ended.is_ok() {
            ended = self.gather_spellings(&mut questions, limit, progress);
        }
        questions.finish();
        questions.list.iter().for_each(|question| issues.flag_row(&question.at.place));
        issues.questions = questions.into();
        if ended.is_ok() && limit >= len {
            let last = issues.conclusions(plan, &tally);
            issues.lost +=
                last.iter().filter(|issue| issue.status == Status::NeedsYou).count() as u64;
            ended = watcher(&issues, &last.iter().collect::<Vec<_>>());
            last.into_iter().for_each(|issue| issues.add_known(issue));
            (issues.seen, issues.is_complete) = (len, true);
        }
        let obstacle = ended.err().or(refusal.map(Stop::Refused));
        Survey {
            issues,
            tally,
            splices,
            preview,
            obstacle,
            only_first: (limit < len).then_some(limit),
        }
    }

    /// A check needs the words of a column only where a question mark may stand for a letter.
    fn gather_spellings(
        &self,
        questions: &mut Questions,
        limit: u64,
        progress: &Progress,
    ) -> Result<(), Stop> {
        let in_doubt = questions.list.iter().filter(|question| question.at.edge_mark.is_some());
        let kin: BTreeSet<_> = in_doubt.map(|question| question.kin).collect();
        if kin.is_empty() {
            return Ok(());
        }
        let work = |block: &Block| {
            let mut words = Vocabulary::default();
            for site in block
                .sites()
                .filter(|site| !site.value.text.is_ascii() && kin.contains(&site.value.label.kin))
            {
                let new = self.correct(&site, &mut Tally::default());
                words.add(
                    site.value.label.kin,
                    new.as_ref().map_or(site.value.text, |new| &new.text),
                );
            }
            words
        };
        self.plan.walk().up_to(limit).run(progress, work, |_, words| {
            questions.vocabulary.absorb(words);
            Ok(())
        })
    }
}
