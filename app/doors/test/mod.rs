//! Testing doors as a caller would meet them, on a copy of the board, and finding repairs that make them work.

mod diagnosis;
mod fingerprint;
mod judge;
mod judgement;
mod keys;
mod later_calls;
mod remarks;
mod repair;
mod result;
mod setup_program;
mod stored;
mod suspects;
mod tested_door;
mod visit;
mod visitor;
mod what_if;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

pub use diagnosis::{Cause, Diagnosis, Mention, RepairClue, Unattended, is_runtime};
pub use judgement::{Depth, Judgement, TestStage, Verdict};
pub use remarks::CONVERTER;
pub use repair::{Attempt, Found, LineEdit, Repair, Search, StartingPoint, other_arguments};
pub use result::{Fault, TestResult, tally};
pub use setup_program::{board_path_of, setup_programs, setup_values};
pub use stored::{load_results, merge, store_results, with_stale_marks};
pub use tested_door::{TestedDoor, doors_to_test, set_up_as_tested};

use crate::board::Board;
use crate::dosbox::{DosError, DosboxSettings};

/// A door under test mostly waits, so a core can serve several.
const DOORS_A_CORE: usize = 8;
const MOST_AT_ONCE: usize = 16;
/// For a door's test and the search for its repair together. Ending the last DOSBox takes a moment more.
const TIME_A_NODE: Duration = Duration::from_secs(96);
const SEARCH_CUT_SHORT: &str =
    "The time ran out before a repair was found. Testing this door by itself may find one.";
const PORT_ADVICE: &str = " Set the port in the door's config, its command or its setup program. Some doors count \
    ports from 0, and nodes on different ports need a config each.";

/// What every test of one round shares.
#[derive(Clone, Copy)]
pub struct Tester<'a> {
    /// With its unsaved edits.
    pub board: &'a Board,
    pub setup: &'a DosboxSettings,
    /// Set it to end every DOSBox. The results so far are kept.
    pub stop: &'a AtomicBool,
    /// Is told what is being done with a door on a node.
    pub watcher: &'a (dyn Fn(&TestedDoor, u8, TestStage) + Sync),
    /// No call goes on after this.
    pub deadline: Option<Instant>,
}

impl<'a> Tester<'a> {
    pub fn new(board: &'a Board, setup: &'a DosboxSettings, stop: &'a AtomicBool) -> Self {
        Self { board, setup, stop, watcher: &|_, _, _| {}, deadline: None }
    }

    /// With a deadline that is at most `time` from now.
    pub fn within(self, time: Duration) -> Self {
        Self { deadline: Some(self.deadline_within(time)), ..self }
    }

    fn deadline_within(self, time: Duration) -> Instant {
        let latest = Instant::now() + time;
        self.deadline.map_or(latest, |deadline| deadline.min(latest))
    }

    fn is_out_of_time(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Tests each door on each of its nodes, several at once, and gives the results in the doors' order.
    /// `tell` gets each door's results as soon as they are known.
    pub fn test(
        self,
        tested_doors: &[TestedDoor],
        tell: &(dyn Fn(&[TestResult]) + Sync),
    ) -> Result<Vec<TestResult>, DosError> {
        self.setup.find()?;
        let next = AtomicUsize::new(0);
        let results: Vec<_> = tested_doors.iter().map(|_| OnceLock::new()).collect();
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::SeqCst);
                let Some((door, result)) = tested_doors.get(index).zip(results.get(index)) else { return };
                match result.get_or_init(|| self.test_door(door)) {
                    Ok(outcomes) => tell(outcomes),
                    Err(_) => next.store(tested_doors.len(), Ordering::SeqCst),
                }
            }
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers = (cores * DOORS_A_CORE).min(MOST_AT_ONCE).min(tested_doors.len());
        thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
        let results = results.into_iter().filter_map(OnceLock::into_inner);
        let finished = results.filter(|result| !matches!(result, Err(DosError::Stopped)));
        Ok(finished.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn test_door(self, tested_door: &TestedDoor) -> Result<Vec<TestResult>, DosError> {
        let tester = self.within(tested_door.nodes.iter().map(|_| TIME_A_NODE).sum());
        let calls = tested_door.nodes.iter().map(|node| tester.judge(tested_door, *node, Depth::Whole));
        let calls = calls.collect::<Result<Vec<_>, _>>()?;
        let watcher = |door: &TestedDoor, node, _| (self.watcher)(door, node, TestStage::FindingRepair);
        let repair = Tester { watcher: &watcher, ..tester }.find_repair(tested_door, &calls)?;
        let outcome = |mut call: Judgement| {
            let repair = repair.mends.contains(&call.node).then(|| repair.clone());
            if let (Verdict::Fails(diagnosis), None) = (&mut call.verdict, &repair)
                && diagnosis.cause == Cause::WrongPort
            {
                diagnosis.message += PORT_ADVICE;
            }
            if call.diagnosis().is_some() && repair.is_none() && tester.is_out_of_time() {
                call.notes.push(SEARCH_CUT_SHORT.to_owned());
            }
            TestResult::new(self.board, tested_door, call, repair)
        };
        Ok(calls.into_iter().map(outcome).collect())
    }
}
