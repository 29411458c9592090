//! The calls that follow a good first one: the next caller, a caller on another node, and one without a driver.

use super::judge::{GLANCE, Judge, TestCall};
use super::suspects::{Suspect, Suspicion, left_behind};
use super::visit::{HANG_TIME, Interruption, Parting, Script, VisitEnd};
use super::{Cause, Diagnosis, TestStage, doors_to_test};
use crate::dosbox::{Circumstances, Driver, FileChange, Plan};

const SHORT_CALL: Script = Script { patience: HANG_TIME, ..GLANCE };

/// The same call by somebody else, whom no game has met yet today.
pub(super) fn for_next_caller(plan: &Plan) -> Plan {
    let mut plan = plan.clone();
    (plan.call.caller, plan.call.user_number) =
        ("Other Visitor".to_owned(), plan.call.user_number.saturating_add(1));
    plan
}

impl Judge<'_> {
    /// What is wrong when the next caller finds the copy as the first has left it, and tries to quit.
    pub fn call_again(
        &self,
        first: &TestCall,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Diagnosis>, Interruption> {
        let (plan, after) = (for_next_caller(first.plan()), Circumstances::after(&first.visit.evidence));
        let script = Script { parting: Parting::Quit, ..SHORT_CALL };
        let second = self.call(&plan, &after, script, Some(TestStage::CallingAgain))?;
        let crash = Diagnosis::of_quitting(&second.visit);
        warnings.extend(crash.map(|crash| format!("When the caller tried to quit, {}", crash.message)));
        let cause = second.diagnosis.as_ref().map(|diagnosis| diagnosis.cause);
        if matches!(cause, Some(Cause::DropsCaller | Cause::NeverReturns | Cause::WrongCaller))
            || !second.is_worse_than(first)
        {
            return Ok(second.diagnosis);
        }
        let when = match first.visit.end {
            VisitEnd::EndedAfterHangUp => "After a caller hangs up",
            _ => "After one call",
        };
        let mut suspects = left_behind(self.tester.board, &second.visit.evidence, &after.files);
        // A file that a door crashes over is its data, and not a lock to be deleted after every call.
        suspects.retain(|suspect| suspect.suspicion < Suspicion::Empty || cause != Some(Cause::RuntimeError));
        let lock = self.first_that_helps(&second, &after, suspects)?;
        let met =
            second.diagnosis.as_ref().map(|diagnosis| format!(" {}", diagnosis.message)).unwrap_or_default();
        Ok(match (lock, second.diagnosis) {
            (Some(Suspect { path, place, .. }), _) => {
                let message = format!(
                    "{when}, the next caller is turned away.{met} {path} is left behind, and without that file the \
                     door plays. Have the door's commands delete it when the door has ended."
                );
                Some(Diagnosis { place, ..Diagnosis::new(Cause::LeavesLock, message) })
            }
            (None, Some(diagnosis)) if diagnosis.cause == Cause::RefusesCaller => {
                Some(Diagnosis::new(Cause::LeavesLock, format!("{when}, the next caller cannot play.{met}")))
            }
            (None, Some(diagnosis)) => {
                Some(Diagnosis { message: format!("{when}, the next caller cannot play.{met}"), ..diagnosis })
            }
            (None, None) => None,
        })
    }

    /// Many doors only ask for a driver, and do as well without it.
    pub fn drivers_needed(&self, first: &TestCall) -> Result<Vec<Driver>, Interruption> {
        let mut needed = Vec::new();
        for driver in first.visit.evidence.drivers_not_on_board() {
            let without = Circumstances { without: Some(driver), ..Circumstances::default() };
            let trial =
                self.call(first.plan(), &without, SHORT_CALL, Some(TestStage::TryingWithout(driver)))?;
            let is_deaf = trial.visit.play.answers == 0 && first.visit.play.answers > 0;
            needed.extend((trial.is_worse_than(first) || is_deaf).then_some(driver));
        }
        Ok(needed)
    }

    /// A warning, if a caller on another node could not play while the first is in the door.
    pub fn call_on_other_node(&self, first: &TestCall) -> Result<Option<String>, Interruption> {
        let (board, play) = (self.tester.board, &first.visit.play);
        let has_marked = play.written.iter().any(|file| file.change != FileChange::Appended);
        let doors = doors_to_test(board, std::slice::from_ref(&self.door.name), None).unwrap_or_default();
        let same = doors.iter().find(|door| door.title == self.door.title);
        let other_node = same.and_then(|door| door.nodes.iter().find(|node| **node != self.node));
        let plan = other_node.and_then(|node| self.door.plan(board, *node).ok());
        let Some(mut plan) =
            plan.filter(|_| has_marked || !play.held.is_empty()).map(|plan| for_next_caller(&plan))
        else {
            return Ok(None);
        };
        plan.processor = first.plan().processor;
        let meanwhile =
            Circumstances { files: play.written.clone(), ..Circumstances::after(&first.visit.evidence) };
        let other = self.call(&plan, &meanwhile, SHORT_CALL, Some(TestStage::CallingOnOtherNode))?;
        let opened = &other.visit.evidence.recording.opened;
        if let Some(held) = play.held.iter().find(|held| opened.iter().any(|wanted| held.shuts_out(wanted))) {
            return Ok(Some(format!(
                "Only one node can play at a time. The door holds {} open, unshared, for the whole call, so a \
                 second caller would get an error.",
                held.path
            )));
        }
        if !other.is_worse_than(first) {
            return Ok(None);
        }
        let suspects = left_behind(board, &other.visit.evidence, &meanwhile.files);
        Ok(self.first_that_helps(&other, &meanwhile, suspects)?.map(|lock| {
            format!(
                "Only one node can play at a time. While {} is there, the door turns other callers away.",
                lock.path
            )
        }))
    }
}

impl TestCall {
    fn is_worse_than(&self, good: &Self) -> bool {
        self.diagnosis.is_some() || good.has_stayed() && !self.has_stayed()
    }
}
