//! The judge: which calls are made to a door, and what follows from them.

use std::time::{Duration, Instant};

use super::keys::Aim;
use super::visit::{HANG_TIME, Interruption, Parting, Script, Visit, VisitEnd};
use super::visitor::visit;
use super::{
    Cause, Depth, Diagnosis, Judgement, RepairClue, TestStage, TestedDoor, Tester, Verdict, remarks,
};
use crate::dosbox::{Circumstances, DosError, Plan, Processor};

/// By the computer's own clock, for all the calls to one door on one node.
const LONGEST_TEST: Duration = Duration::from_secs(92);
const OUT_OF_TIME: &str = "The test was stopped after a minute and a half, before it could tell. Either this \
    computer was too busy, or DOSBox runs this door too slowly.";
const CUT_SHORT: &str =
    "The test ran out of time after the first call, so its later checks were not all made.";

pub(super) const GLANCE: Script = Script {
    aim: Aim::Play,
    answers: 2,
    parting: Parting::None,
    patience: Duration::from_secs(4),
    is_unhurried: false,
};
const WHOLE_CALL: Script = Script { answers: 5, parting: Parting::HangUp, patience: HANG_TIME, ..GLANCE };

/// A visit, and what was wrong with it.
pub(super) struct TestCall {
    pub visit: Visit,
    pub diagnosis: Option<Diagnosis>,
}

impl TestCall {
    pub fn plan(&self) -> &Plan {
        &self.visit.evidence.plan
    }

    /// Whether it failed, or ended with an errorlevel before the caller chose anything.
    pub fn is_doubtful(&self) -> bool {
        let Visit { end, play, evidence, .. } = &self.visit;
        self.diagnosis.is_some()
            || *end == VisitEnd::Left && !play.made_choice && evidence.recording.exit_code() != Some(0)
    }

    /// Whether the caller could play for as long as they meant to.
    pub fn has_stayed(&self) -> bool {
        self.diagnosis.is_none() && self.visit.end != VisitEnd::Left
    }
}

/// The test of one door on one node.
pub(super) struct Judge<'a> {
    pub tester: Tester<'a>,
    pub door: &'a TestedDoor,
    pub node: u8,
    deadline: Instant,
}

impl Tester<'_> {
    /// Calls `door` on `node`, on a copy of the board with its unsaved changes. A door that ends at once,
    /// or is seen to wait in the wrong place, is judged within about two seconds.
    pub fn judge(self, door: &TestedDoor, node: u8, depth: Depth) -> Result<Judgement, DosError> {
        match door.plan(self.board, node) {
            Ok(plan) => self.judge_plan(door, node, plan, depth),
            Err(refusal) => {
                let start = self.board.start_on(&door.name, node).ok();
                let verdict = match start.and_then(|start| door.not_for_dos(&start)) {
                    Some(reason) => Verdict::Untested(reason),
                    None => Verdict::Fails(Diagnosis::new(Cause::NoCommands, refusal.to_string()).into()),
                };
                Ok(Judgement::without_call(node, verdict))
            }
        }
    }

    /// As [`judge`](Self::judge), for a plan that is not, or not yet, what the board would do.
    pub fn judge_plan(
        self,
        door: &TestedDoor,
        node: u8,
        plan: Plan,
        depth: Depth,
    ) -> Result<Judgement, DosError> {
        let untested = |reason: &str| Ok(Judgement::without_call(node, Verdict::Untested(reason.to_owned())));
        if self.is_out_of_time() {
            return untested(OUT_OF_TIME);
        }
        let judge = Judge { tester: self, door, node, deadline: self.deadline_within(LONGEST_TEST) };
        let mut first = match judge.first_call(plan, depth) {
            Ok(first) => first,
            Err(Interruption::Failed(DosError::TooLarge(reason))) => return untested(&reason),
            Err(Interruption::Failed(DosError::Overfilled(reason))) => {
                let diagnosis = Diagnosis::new(Cause::Unknown, reason);
                return Ok(Judgement::without_call(node, Verdict::Fails(diagnosis.into())));
            }
            Err(Interruption::Failed(error)) => return Err(error),
            Err(_) => return untested(OUT_OF_TIME),
        };
        let mut judgement = Judgement::without_call(node, Verdict::Works);
        match judge.further_calls(&mut first, depth, &mut judgement) {
            Ok(()) => {}
            Err(Interruption::Failed(DosError::TooLarge(reason) | DosError::Overfilled(reason))) => {
                judgement.warnings.push(reason)
            }
            Err(Interruption::Failed(error)) => return Err(error),
            Err(_) if first.diagnosis.is_some() => {}
            Err(_) => judgement.warnings.push(CUT_SHORT.to_owned()),
        }
        let TestCall { visit, diagnosis } = first;
        judgement.notes.extend(visit.evidence.notes.iter().cloned());
        match (diagnosis, &visit.evidence.not_imitated) {
            (Some(_), Some(command)) => {
                judgement.verdict = Verdict::Untested(format!(
                    "DOSBox cannot run the command {command}, so it cannot judge this door. Call it on the board itself."
                ));
            }
            (Some(diagnosis), None) => judgement.verdict = Verdict::Fails(diagnosis.into()),
            (None, _) => {
                judgement.warnings.extend(remarks::warnings(self.board, &visit));
                judgement.notes.extend(remarks::notes(self.board, &visit));
            }
        }
        Ok(Judgement { first_screen: visit.first_screen, evidence: Some(visit.evidence), ..judgement })
    }
}

impl Judge<'_> {
    fn first_call(&self, mut plan: Plan, depth: Depth) -> Result<TestCall, Interruption> {
        let script = if depth == Depth::Glance { GLANCE } else { WHOLE_CALL };
        let call = |plan: &Plan| self.call(plan, &Circumstances::default(), script, None);
        let mut first = call(&plan)?;
        let Some(diagnosis) = &first.diagnosis else { return Ok(first) };
        // If the board does not state the node's port, a door that uses COM2 on node 2 is probably right.
        if matches!(diagnosis.clue, RepairClue::Port(port) if port == self.node && port <= 4)
            && !self.states_port()
        {
            plan.call.com_port = self.node;
            plan.notes.push(format!(
                "The board's files do not say which port node {0} has, so it was tested on COM{0}.",
                self.node
            ));
            return call(&plan);
        }
        let evidence = &first.visit.evidence;
        let is_blank_hang = diagnosis.cause == Cause::Hangs
            && !evidence.has_shown
            && !evidence.recording.activity.used_disk();
        if !is_blank_hang || depth == Depth::Glance || plan.processor == Processor::Strict {
            return Ok(first);
        }
        if plan.launched.is_some() {
            // Callers get the stored processor, so the door works only once that is changed.
            first.diagnosis.iter_mut().for_each(|diagnosis| diagnosis.clue = RepairClue::StricterProcessor);
            return Ok(first);
        }
        plan.processor = Processor::Strict;
        plan.notes.push(
            "The door hangs on DOSBox's usual processor, so it was tested with core=normal and \
             cputype=386_prefetch. If your board runs under DOSBox, it needs these settings too, and door launch \
             needs --strict-processor."
                .to_owned(),
        );
        let stage = Some(TestStage::TryingStricterProcessor);
        match self.call(&plan, &Circumstances::default(), Script { answers: 0, ..GLANCE }, stage) {
            Ok(strict) if strict.diagnosis.as_ref().is_none_or(|other| other.cause != Cause::Hangs) => {
                call(&plan)
            }
            Ok(_) | Err(Interruption::OutOfTime) => Ok(first),
            Err(other) => Err(other),
        }
    }

    fn states_port(&self) -> bool {
        let start = self.tester.board.start_on(&self.door.name, self.node);
        start.is_ok_and(|start| start.node.com_port.is_some())
    }

    /// Each may change the first call's diagnosis, or add to the judgement.
    fn further_calls(
        &self,
        first: &mut TestCall,
        depth: Depth,
        judgement: &mut Judgement,
    ) -> Result<(), Interruption> {
        if depth < Depth::Whole {
            return Ok(());
        }
        if !first.has_stayed()
            && let Some(found) = self.find_cause(first)?
        {
            first.diagnosis = Some(found);
        }
        if first.diagnosis.is_none() {
            first.diagnosis = self.call_again(first, &mut judgement.warnings)?;
        }
        if first.diagnosis.is_none() {
            judgement.needs = self.drivers_needed(first)?;
            judgement.warnings.extend(judgement.needs.iter().map(|driver| driver.warning()));
            let only_one = self.call_on_other_node(first)?;
            judgement.admits_only_one = only_one.is_some();
            judgement.warnings.extend(only_one);
        }
        Ok(())
    }

    /// One call. If the caller's own haste or choices may be what ended it, the door gets another.
    /// The watcher is told `stage`, or without one each part of the call.
    pub fn call(
        &self,
        plan: &Plan,
        circumstances: &Circumstances,
        script: Script,
        stage: Option<TestStage>,
    ) -> Result<TestCall, Interruption> {
        let tell = |part| (self.tester.watcher)(self.door, self.node, stage.unwrap_or(part));
        let call = |script| {
            let visit =
                visit(self.tester, plan.clone(), circumstances.clone(), (script, self.deadline), &tell)?;
            Ok::<_, Interruption>(TestCall {
                diagnosis: Diagnosis::of_visit(self.tester.board, &visit),
                visit,
            })
        };
        let first = call(script)?;
        if first.visit.end == VisitEnd::Stuck && first.visit.play.answers > 0 {
            return match call(Script { is_unhurried: true, ..script }) {
                Err(Interruption::OutOfTime) => Ok(first),
                unhurried => unhurried,
            };
        }
        let may_be_choice = first.diagnosis.as_ref().is_none_or(Diagnosis::may_follow_from_keys);
        if first.visit.end != VisitEnd::Left || !first.visit.play.made_choice || !may_be_choice {
            return Ok(first);
        }
        let other = call(Script { aim: Aim::PlayOtherwise, ..script })?;
        let is_better =
            other.visit.end != VisitEnd::Left || first.diagnosis.is_some() && other.diagnosis.is_none();
        Ok(if is_better { other } else { first })
    }
}
