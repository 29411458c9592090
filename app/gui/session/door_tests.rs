//! The results of testing doors, and the round of tests that is running.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use egui::Context;

use crate::board::{Board, Refusal};

use crate::doors::test::{self, TestResult, TestedDoor, Tester};
use crate::dosbox::DosboxSettings;
use crate::gui::{Cx, Job};
use crate::software::DoorId;

pub struct DoorTests {
    /// The last result for each door and node.
    pub results: Arc<Vec<TestResult>>,
    /// Goes up whenever the results change.
    pub(super) revision: u64,
    /// Where results are kept between runs of the program.
    home: Option<PathBuf>,
    is_loaded: bool,
    round: Option<Round>,
    /// Finds out which results are stale.
    check: Option<Job<Vec<TestResult>>>,
    checked_revision: Option<u64>,
}

/// Dropping it ends every DOSBox that it started.
struct Round {
    waiting: Vec<TestedDoor>,
    total: usize,
    tested: Receiver<Vec<TestResult>>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<Vec<TestResult>, Refusal>>>,
}

impl Drop for Round {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::SeqCst);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

impl Cx<'_> {
    pub fn door_tests(&self) -> &DoorTests {
        &self.session.door_tests
    }

    /// Starts a test that nobody asked for, unless there is no DOSBox or it is busy.
    pub fn test_if_possible(&mut self, door: DoorId) {
        if self.door_tests().round.is_none() && DosboxSettings::of(self.preferences).find().is_ok() {
            self.test_doors(&[door]);
        }
    }

    /// Tests these doors, or with none every door, with every edit that has been made so far.
    pub fn test_doors(&mut self, doors: &[DoorId]) {
        let (ctx, board, setup) =
            (self.ctx(), self.session.board.clone(), DosboxSettings::of(self.preferences));
        match test::doors_to_test(&board, doors, None) {
            _ if self.door_tests().round.is_some() => self.say("Tests are running already."),
            Ok(tested_doors) if tested_doors.is_empty() => self.say("There is no door to test."),
            Ok(tested_doors) => self.session.door_tests.start(&ctx, board, tested_doors, setup),
            Err(refusal) => self.refuse(refusal),
        }
    }
}

impl super::Session {
    pub(super) fn follow_door_tests(&mut self) {
        // Half a board would make every result look stale.
        if self.scanning.is_some() && self.door_tests.round.is_none() {
            return;
        }
        match self.door_tests.catch_up(&self.ctx, &self.board) {
            Some(Ok(summary)) => self.say(summary),
            Some(Err(refusal)) => self.refusal = Some(refusal),
            None => {}
        }
    }
}

impl DoorTests {
    pub(super) fn new(home: Option<&Path>) -> Self {
        let (results, round, check, checked_revision) = Default::default();
        Self {
            results,
            revision: 0,
            home: home.map(Path::to_owned),
            is_loaded: false,
            round,
            check,
            checked_revision,
        }
    }

    /// A door's results, by node.
    pub fn of<'a>(&'a self, door: &DoorId, title: &'a str) -> Vec<&'a TestResult> {
        let door = door.to_string();
        self.results.iter().filter(|result| result.door == door && result.title == title).collect()
    }

    pub fn is_waiting_for(&self, door: &DoorId) -> bool {
        self.round.iter().flat_map(|round| &round.waiting).any(|tested_door| tested_door.name == *door)
    }

    /// How many doors of the running round are done, and how many it has.
    pub fn progress(&self) -> Option<(usize, usize)> {
        self.round.as_ref().map(|round| (round.total - round.waiting.len(), round.total))
    }

    fn start(&mut self, ctx: &Context, board: Board, tested_doors: Vec<TestedDoor>, setup: DosboxSettings) {
        let ((tell, tested), stop) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let (ctx, home, waiting, stopping) =
            (ctx.clone(), self.home.clone(), tested_doors.clone(), Arc::clone(&stop));
        let thread = thread::spawn(move || {
            let results = Tester::new(&board, &setup, &stopping).test(&tested_doors, &|results| {
                let _ = tell.send(results.to_vec());
                ctx.request_repaint();
            });
            if let (Some(home), Ok(results)) = (home, &results)
                && let Err(error) = test::store_results(&home, &board, results)
            {
                log::warn!("The results of the door tests could not be kept: {error}");
            }
            drop(tell);
            ctx.request_repaint();
            Ok(results?)
        });
        self.check = None;
        self.round = Some(Round { total: waiting.len(), waiting, tested, stop, thread: Some(thread) });
    }

    pub fn stop(&self) {
        self.round.iter().for_each(|round| round.stop.store(true, Ordering::SeqCst));
    }

    /// Takes in new results. When a round ends, gives what to say of it.
    fn catch_up(&mut self, ctx: &Context, board: &Board) -> Option<Result<String, Refusal>> {
        let Some(round) = &mut self.round else {
            self.check_for_stale(ctx, board);
            return None;
        };
        loop {
            match round.tested.try_recv() {
                Ok(new) => {
                    round.waiting.retain(|tested_door| !new.iter().any(|result| result.is_of(tested_door)));
                    test::merge(Arc::make_mut(&mut self.results), &new);
                    self.revision += 1;
                }
                Err(mpsc::TryRecvError::Empty) => return None,
                Err(mpsc::TryRecvError::Disconnected) => break,
            }
        }
        let (thread, was_stopped) = (round.thread.take(), round.stop.load(Ordering::SeqCst));
        (self.round, self.checked_revision) = (None, None);
        ctx.request_repaint();
        let results =
            thread?.join().unwrap_or_else(|_| Err(Refusal::new("The tests ended with an internal error.")));
        let stopped = if was_stopped { "Stopped after " } else { "" };
        Some(
            results.map(|results| {
                format!("{stopped}{}. Tests run on a copy of the board.", test::tally(&results))
            }),
        )
    }

    fn check_for_stale(&mut self, ctx: &Context, board: &Board) {
        if let Some(results) = Job::finish(&mut self.check) {
            (self.results, self.is_loaded) = (Arc::new(results), true);
            self.revision += 1;
        }
        let home = self.home.clone().filter(|_| !self.is_loaded);
        let has_work = home.is_some() || !self.results.is_empty();
        if has_work
            && self.check.is_none()
            && self.checked_revision.replace(board.revision()) != Some(board.revision())
        {
            let (board, known) = (board.clone(), self.results.to_vec());
            self.check = Some(Job::start(ctx, move || {
                test::with_stale_marks(&board, home.map_or(known, |home| test::load_results(&home, &board)))
            }));
        }
    }
}
