//! The results of testing doors, and the rounds of tests that are running.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use egui::Context;

use crate::board::{Board, Refusal};

use crate::doors::test::{self, TestResult, TestStage, TestedDoor, Tester};
use crate::dosbox::DosboxSettings;
use crate::gui::{Cx, Job};
use crate::software::DoorId;

#[derive(Default)]
pub struct DoorTests {
    /// The last result for each door and node.
    pub results: Arc<Vec<TestResult>>,
    /// Goes up whenever the results change.
    pub(super) revision: u64,
    /// Where results are kept between runs of the program.
    home: Option<PathBuf>,
    is_loaded: bool,
    /// Every door, as of the last check.
    listed: Vec<TestedDoor>,
    rounds: Vec<Round>,
    /// Finds out which results are stale, and which doors there are.
    check: Option<Job<(Vec<TestResult>, Vec<TestedDoor>)>>,
    /// Looks for DOSBox, and gives the door to test if it is there.
    search: Option<Job<Option<(DoorId, DosboxSettings)>>>,
    checked_revision: Option<u64>,
}

/// Dropping it ends every DOSBox that it started.
struct Round {
    /// The doors without a result yet, each with the node and the stage that it has reached.
    waiting: Vec<(TestedDoor, Option<(u8, TestStage)>)>,
    total: usize,
    news: Receiver<RoundNews>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<Vec<TestResult>, Refusal>>>,
}

enum RoundNews {
    Stage(TestedDoor, u8, TestStage),
    Tested(Vec<TestResult>),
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

    /// Starts a test that nobody asked for, unless there is no DOSBox.
    pub fn test_if_possible(&mut self, door: DoorId) {
        let setup = DosboxSettings::of(self.preferences);
        self.session.door_tests.search =
            Some(Job::start(&self.ctx(), move || setup.find().ok().map(|_| (door, setup))));
    }

    /// Tests these doors, or with none every door, with every edit that has been made so far.
    pub fn test_doors(&mut self, doors: &[DoorId]) {
        let board = self.session.board.clone();
        let mut tested = match test::doors_to_test(&board, doors, None) {
            Ok(tested) if tested.is_empty() => return self.say("There is no door to test."),
            Ok(tested) => tested,
            Err(refusal) => return self.refuse(refusal),
        };
        tested.retain(|door| !self.door_tests().is_waiting_for(&door.name));
        if tested.is_empty() {
            return self.say("That test is running already.");
        }
        self.session.door_tests.start(&self.session.ctx, board, tested, DosboxSettings::of(self.preferences));
    }
}

impl super::Session {
    pub(super) fn follow_door_tests(&mut self) {
        // Half a board would make every result look stale.
        if self.scanning.is_some() && self.door_tests.rounds.is_empty() {
            return;
        }
        if let Some((door, setup)) = Job::finish(&mut self.door_tests.search).flatten()
            && let Ok(tested) = test::doors_to_test(&self.board, &[door], None)
        {
            self.door_tests.start(&self.ctx, self.board.clone(), tested, setup);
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
        Self { home: home.map(Path::to_owned), ..Self::default() }
    }

    /// A door's results, by node.
    pub fn of<'a>(&'a self, door: &DoorId, title: &'a str) -> Vec<&'a TestResult> {
        let door = door.to_string();
        self.results.iter().filter(|result| result.door == door && result.title == title).collect()
    }

    /// The nodes that have this door, and no result for it.
    pub fn never_tested(&self, door: &DoorId, title: &str) -> Vec<u8> {
        let results = self.of(door, title);
        let listed = self.listed.iter().filter(|listed| listed.name == *door && listed.title == title);
        let nodes = listed.flat_map(|listed| listed.nodes.iter().copied());
        nodes.filter(|node| !results.iter().any(|result| result.node == *node)).collect()
    }

    /// Whether some door has no result on one of its nodes.
    pub fn has_gaps(&self) -> bool {
        self.results.is_empty() || self.results.len() < self.listed.iter().map(|door| door.nodes.len()).sum()
    }

    fn waiting(&self, door: &DoorId) -> Option<Option<(u8, TestStage)>> {
        let mut waiting = self.rounds.iter().flat_map(|round| &round.waiting);
        waiting.find(|(tested, _)| tested.name == *door).map(|(_, stage)| *stage)
    }

    pub fn is_waiting_for(&self, door: &DoorId) -> bool {
        self.waiting(door).is_some()
    }

    /// On which node a door is being tested, and what is being done with it.
    pub fn stage_of(&self, door: &DoorId) -> Option<(u8, TestStage)> {
        self.waiting(door).flatten()
    }

    /// How many doors of the running rounds are done, and how many they have.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let counts = self.rounds.iter().map(|round| (round.total - round.waiting.len(), round.total));
        counts.reduce(|sum, one| (sum.0 + one.0, sum.1 + one.1))
    }

    fn start(&mut self, ctx: &Context, board: Board, tested: Vec<TestedDoor>, setup: DosboxSettings) {
        let ((sender, news), stop) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let waiting: Vec<_> = tested.iter().map(|door| (door.clone(), None)).collect();
        let (ctx, home, stopping) = (ctx.clone(), self.home.clone(), Arc::clone(&stop));
        let thread = thread::spawn(move || {
            let tell = |news| {
                let _ = sender.send(news);
                ctx.request_repaint();
            };
            let watcher = |door: &TestedDoor, node, stage| tell(RoundNews::Stage(door.clone(), node, stage));
            // Each result is kept at once, so that it cannot replace a newer one of another round.
            let keep = |results: &[TestResult]| {
                if let Some(Err(error)) = home.as_ref().map(|home| test::store_results(home, &board, results))
                {
                    log::warn!("The results of the door tests could not be kept: {error}");
                }
                tell(RoundNews::Tested(results.to_vec()));
            };
            let results =
                Tester { watcher: &watcher, ..Tester::new(&board, &setup, &stopping) }.test(&tested, &keep);
            drop(sender);
            ctx.request_repaint();
            Ok(results?)
        });
        self.rounds.push(Round { total: waiting.len(), waiting, news, stop, thread: Some(thread) });
    }

    pub fn stop(&self) {
        self.rounds.iter().for_each(|round| round.stop.store(true, Ordering::SeqCst));
    }

    /// Takes in new results. When a round ends, gives what to say of it.
    fn catch_up(&mut self, ctx: &Context, board: &Board) -> Option<Result<String, Refusal>> {
        let mut new = Vec::new();
        let ended = self.rounds.iter_mut().position(|round| !round.catch_up(&mut new));
        if !new.is_empty() {
            test::merge(Arc::make_mut(&mut self.results), &new);
            (self.revision, self.check, self.checked_revision) = (self.revision + 1, None, None);
        }
        self.check_for_stale(ctx, board);
        let mut round = self.rounds.remove(ended?);
        ctx.request_repaint();
        let failed = |_| Err(Refusal::new("The tests ended with an internal error."));
        let tally = round.thread.take()?.join().unwrap_or_else(failed).map(|results| test::tally(&results));
        let stopped = if round.stop.load(Ordering::SeqCst) { "Stopped after " } else { "" };
        Some(tally.map(|tally| format!("{stopped}{tally}. Tests run on a copy of the board.")))
    }

    fn check_for_stale(&mut self, ctx: &Context, board: &Board) {
        if let Some((results, listed)) = Job::finish(&mut self.check) {
            (self.results, self.listed, self.is_loaded) = (Arc::new(results), listed, true);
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
                let mut results = home.map(|home| test::load_results(&home, &board)).unwrap_or_default();
                test::merge(&mut results, &known);
                let listed =
                    if results.is_empty() { Ok(Vec::new()) } else { test::doors_to_test(&board, &[], None) };
                (test::with_stale_marks(&board, results), listed.unwrap_or_default())
            }));
        }
    }
}

impl Round {
    /// Adds the results that have come to `new`. False once the round is over.
    fn catch_up(&mut self, new: &mut Vec<TestResult>) -> bool {
        loop {
            match self.news.try_recv() {
                Ok(RoundNews::Stage(door, node, stage)) => {
                    let same = self.waiting.iter_mut().filter(|(waiting, _)| *waiting == door);
                    same.for_each(|(_, reached)| *reached = Some((node, stage)));
                }
                Ok(RoundNews::Tested(results)) => {
                    self.waiting.retain(|(door, _)| !results.iter().any(|result| result.is_of(door)));
                    new.extend(results);
                }
                Err(why) => return why == mpsc::TryRecvError::Empty,
            }
        }
    }
}
