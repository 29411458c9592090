//! Finding out why a call failed or was short, by calling again with one thing changed.

use doorwright_formats::dos::drop_file::Call;

use super::diagnosis::has_read_drop_file;
use super::judge::{GLANCE, Judge, TestCall};
use super::later_calls::for_next_caller;
use super::suspects::{self, Suspect, Suspicion};
use super::visit::{Interruption, VisitEnd};
use super::{Cause, Diagnosis, TestStage};
use crate::dosbox::{Circumstances, FileChange, Plan};

const MOST_SUSPECTS: usize = 3;
const HIGH_LEVEL: u16 = 250;

impl Judge<'_> {
    /// A better diagnosis than `first` has, if a change shows one.
    pub fn find_cause(&self, first: &TestCall) -> Result<Option<Diagnosis>, Interruption> {
        use Cause::*;
        let cause = first.diagnosis.as_ref().map(|diagnosis| diagnosis.cause);
        let is_open =
            matches!(cause, None | Some(RefusesCaller | Unknown | Hangs | RuntimeError | NeedsSetup));
        let mut found = None;
        for find in
            [Self::file_in_the_way, Self::value_refused, Self::first_run].into_iter().filter(|_| is_open)
        {
            found = find(self, first)?;
            if found.is_some() {
                break;
            }
        }
        Ok(found.map(|found| match &first.diagnosis {
            Some(met) => Diagnosis { message: format!("{} {}", met.message, found.message), ..found },
            None => found,
        }))
    }

    fn file_in_the_way(&self, first: &TestCall) -> Result<Option<Diagnosis>, Interruption> {
        let mut suspects = suspects::on_board(self.tester.board, &first.visit.evidence);
        let is_refusal =
            first.diagnosis.as_ref().is_some_and(|diagnosis| diagnosis.cause == Cause::RefusesCaller);
        // Any door may behave otherwise without one of its small files.
        suspects.retain(|suspect| {
            suspect.suspicion != Suspicion::Small || is_refusal || first.visit.end == VisitEnd::Left
        });
        let Some(Suspect { path, place, suspicion }) =
            self.first_that_helps(first, &Circumstances::default(), suspects)?
        else {
            return Ok(None);
        };
        let advice = "Without that file, it plays. If nobody is in the door, a crash has left the file behind: delete it.";
        let (cause, message) = match (suspicion, &place) {
            (Suspicion::TestedByBatch, Some((file, line))) => {
                let test = format!("the IF EXIST on line {line} of {}", file.dos_name());
                (Cause::RefusesCaller, format!("{path} is there, so {test} skips the door. {advice}"))
            }
            (Suspicion::Empty, _) if !is_refusal && first.is_doubtful() => {
                let advice = "Restore it from a backup, or delete it.";
                (Cause::EmptyFile, format!("{path} is empty. Without that file, the door plays. {advice}"))
            }
            (Suspicion::Small, _) if !is_refusal && first.diagnosis.is_some() => {
                (Cause::Unknown, format!("The door cannot get past {path}. Without that file, it plays."))
            }
            _ => (
                Cause::RefusesCaller,
                format!("The door takes {path} for a sign that it is in use. {advice}"),
            ),
        };
        Ok(Some(Diagnosis { place, ..Diagnosis::new(cause, message) }))
    }

    /// The first of `suspects` without which the door does better than in `bad`.
    pub fn first_that_helps(
        &self,
        bad: &TestCall,
        circumstances: &Circumstances,
        suspects: Vec<Suspect>,
    ) -> Result<Option<Suspect>, Interruption> {
        for suspect in suspects.into_iter().take(MOST_SUSPECTS) {
            let without = Circumstances { removed: vec![suspect.path.clone()], ..circumstances.clone() };
            let Some(better) = self.does_better(bad, bad.plan(), &without)? else { continue };
            // A door that has lost its config may stay to ask for one. A lock is what it makes itself.
            let is_made = better.visit.evidence.recording.has_created(&suspect.path);
            let is_damaged = suspect.suspicion == Suspicion::Empty && bad.is_doubtful();
            if bad.diagnosis.is_some() || suspect.suspicion < Suspicion::Empty || is_made || is_damaged {
                return Ok(Some(suspect));
            }
        }
        Ok(None)
    }

    fn value_refused(&self, first: &TestCall) -> Result<Option<Diagnosis>, Interruption> {
        let (call, usual, evidence) = (&first.plan().call, Call::default(), &first.visit.evidence);
        if first.visit.end != VisitEnd::Left || !has_read_drop_file(evidence) {
            return Ok(None);
        }

        let speed = format!(
            "The door refuses the speed of {} that the board's own drop file shows. At {} it plays. Lock the \
             port at a lower speed, or give the door a drop file with one.",
            call.baud, usual.baud
        );
        let time = format!(
            "The board's own drop file grants {} seconds ({} minutes), which the door misreads. With {} minutes \
             it plays. Many doors can count only to 32,767 seconds, which is 546 minutes, so grant less.",
            call.seconds_left,
            call.seconds_left / 60,
            usual.seconds_left / 60
        );
        let level = format!(
            "The menu admits callers of level {}, but the door does not. At level {HIGH_LEVEL} it plays. Lower \
             the level in the door's settings, or raise it in the menu.",
            call.security
        );
        // A door with one screen may well have more for a sysop.
        let is_doubtful = first.diagnosis.is_some() || evidence.recording.exit_code() != Some(0);
        let security = call.security.max(if is_doubtful { HIGH_LEVEL } else { 0 });
        for (changed, message) in [
            (Call { baud: usual.baud, ..call.clone() }, speed),
            (Call { seconds_left: call.seconds_left.min(usual.seconds_left), ..call.clone() }, time),
            (Call { security, ..call.clone() }, level),
        ] {
            let mut plan = first.plan().clone();
            plan.call = changed;
            if plan.call != *call && self.does_better(first, &plan, &Circumstances::default())?.is_some() {
                return Ok(Some(Diagnosis::new(Cause::RefusesCaller, message)));
            }
        }
        Ok(None)
    }

    fn first_run(&self, first: &TestCall) -> Result<Option<Diagnosis>, Interruption> {
        let evidence = &first.visit.evidence;
        let is_data = |file: &&crate::dosbox::WrittenFile| {
            let is_doors = file.path.parse().is_ok_and(|path| evidence.recording.has_created(&path));
            file.change == FileChange::Created && !file.is_log() && is_doors
        };
        let made: Vec<_> = evidence.written.iter().filter(is_data).map(|file| file.name()).take(4).collect();
        if made.is_empty() || !first.is_doubtful() && first.visit.play.made_choice {
            return Ok(None);
        }
        let better =
            self.does_better(first, &for_next_caller(first.plan()), &Circumstances::after(evidence))?;
        Ok(better.map(|_| {
            let message = format!(
                "The door's first run only makes its files ({}), and the next call plays. Run it once before \
                 callers do.",
                made.join(", ")
            );
            Diagnosis { clue: super::RepairClue::FirstRun, ..Diagnosis::new(Cause::NeedsSetup, message) }
        }))
    }

    fn does_better(
        &self,
        bad: &TestCall,
        plan: &Plan,
        circumstances: &Circumstances,
    ) -> Result<Option<TestCall>, Interruption> {
        // It must get past the key at which the bad call ended.
        let script = super::visit::Script { answers: bad.visit.play.answers + 2, ..GLANCE };
        let trial = self.call(plan, circumstances, script, Some(TestStage::FindingCause))?;
        let is_better = trial.has_stayed() || bad.diagnosis.is_some() && trial.diagnosis.is_none();
        Ok(is_better.then_some(trial))
    }
}
