//! Trying repairs on the copy until the door works.

use super::repair_candidates::RepairCandidates;
use super::{Cause, Depth, Judgement, Repair, TestedDoor, Tester};
use crate::dosbox::DosError;

/// One fault often hides the next, so a repair may have this many steps on a node.
const MOST_STEPS: usize = 4;

impl Tester<'_> {
    /// One repair for the whole door, and the failing nodes on which it then works.
    pub(super) fn find_repair(
        self,
        tested_door: &TestedDoor,
        calls: &[Judgement],
    ) -> Result<(Repair, Vec<u8>), DosError> {
        let (failing, working): (Vec<_>, Vec<_>) = calls
            .iter()
            .filter(|call| call.works() || call.diagnosis().is_some())
            .partition(|call| !call.works());
        let (mut repair, mut mended) = (Repair::default(), Vec::new());
        if failing.iter().all(|call| self.candidates(call).is_empty()) {
            return Ok((repair, mended));
        }
        // Nodes that were not asked about must not be broken either.
        let mut working: Vec<_> = working.iter().map(|call| call.node).collect();
        for node in self.other_nodes(tested_door) {
            working.extend(self.judge(tested_door, node, Depth::Call)?.works().then_some(node));
        }
        for call in failing {
            let Ok(board) = repair.change(self.board).and_then(|change| self.board.with(&change)) else {
                break;
            };
            let tester = Tester { board: &board, ..self };
            let again = if mended.is_empty() {
                None
            } else {
                Some(tester.judge(tested_door, call.node, Depth::Call)?)
            };
            if let Some(more) =
                tester.mend(tested_door, again.as_ref().unwrap_or(call), &working, MOST_STEPS)?
            {
                repair = repair.then(more);
                mended.push(call.node);
                working.push(call.node);
            }
        }
        Ok((repair, mended))
    }

    fn other_nodes(self, tested_door: &TestedDoor) -> Vec<u8> {
        let all = super::doors_to_test(self.board, std::slice::from_ref(&tested_door.name), None)
            .unwrap_or_default();
        let nodes =
            all.into_iter().filter(|other| other.title == tested_door.title).flat_map(|other| other.nodes);
        nodes.filter(|node| !tested_door.nodes.contains(node)).collect()
    }

    fn candidates(self, call: &Judgement) -> Vec<Repair> {
        let (Some(diagnosis), Some(evidence)) = (call.diagnosis(), &call.evidence) else {
            return Vec::new();
        };
        let node = evidence.plan.node.clone().filter(|node| node.drop_folder.is_some());
        RepairCandidates { board: self.board, node, diagnosis, evidence }.all()
    }

    /// What makes the door work on the visit's node and leaves it working on `working`.
    fn mend(
        self,
        tested_door: &TestedDoor,
        call: &Judgement,
        working: &[u8],
        steps_left: usize,
    ) -> Result<Option<Repair>, DosError> {
        let message = |call: &Judgement| call.diagnosis().map(|diagnosis| diagnosis.message.clone());
        let Some(diagnosis) = call.diagnosis() else { return Ok(call.works().then(Repair::default)) };
        // A guessed repair is kept only if the door works with no further repair.
        let is_guess = diagnosis.cause == Cause::WrongPort && diagnosis.mention.is_none();
        for repair in self.candidates(call).into_iter().filter(|_| steps_left > 0) {
            let Ok(board) = repair.change(self.board).and_then(|change| self.board.with(&change)) else {
                continue;
            };
            let tester = Tester { board: &board, ..self };
            let after = tester.judge(tested_door, call.node, Depth::Call)?;
            let rest = match after.diagnosis() {
                None if !after.works() => None,
                None => tester.works_on(tested_door, working)?.then(Repair::default),
                Some(_) if is_guess || message(&after) == message(call) => None,
                Some(_) => tester.mend(tested_door, &after, working, steps_left - 1)?,
            };
            if let Some(rest) = rest {
                return Ok(Some(repair.then(rest)));
            }
        }
        Ok(None)
    }

    fn works_on(self, tested_door: &TestedDoor, nodes: &[u8]) -> Result<bool, DosError> {
        for node in nodes {
            if !self.judge(tested_door, *node, Depth::Call)?.works() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
