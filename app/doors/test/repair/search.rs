//! The search that repair and install share: change one thing, call the door, and go on from what it then does.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::candidates::RepairCandidates;
use super::{Repair, users};
use crate::board::Board;
use crate::doors::test::diagnosis::has_read_drop_file;
use crate::doors::test::{Cause, Depth, Diagnosis, Judgement, TestedDoor, Tester, Verdict};
use crate::dosbox::{DosError, Processor};

/// One fault often hides the next, so a repair may have this many steps on a node.
const MOST_STEPS: usize = 5;
const MOST_ATTEMPTS: usize = 30;
/// No attempt begins after this, unless the computer is so slow that fewer than `FEWEST_ATTEMPTS` were made.
const LONGEST_SEARCH: Duration = Duration::from_secs(50);
const FEWEST_ATTEMPTS: usize = 6;

/// One call to the door, as the sysop is told of it.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Attempt {
    /// Such as "Run MOAT 1, and correct the port in MOAT.CFG".
    pub tried: String,
    /// `None` if the door played.
    pub failure: Option<String>,
}

/// A board on which the door is set up in one way.
pub struct StartingPoint {
    /// Such as "Run MOAT 1".
    pub label: String,
    pub board: Board,
    pub door: TestedDoor,
    pub node: u8,
}

/// The set-up that played, or else the one that came furthest.
pub struct Found {
    /// Its place among the starting points.
    pub start: usize,
    pub repair: Repair,
    /// Of the last call with it.
    pub judgement: Judgement,
    /// Whether that was only a short call.
    pub is_glance: bool,
    progress: (Progress, bool),
}

impl Found {
    /// Whether it showed a game, looked for a drop file in vain, or wants to be set up.
    pub fn seems_a_door(&self) -> bool {
        let (Progress { has_shown, knows_caller }, needs_setup) = self.progress;
        let is_local =
            self.judgement.diagnosis().is_some_and(|diagnosis| diagnosis.cause == Cause::LocalOnly);
        has_shown
            || needs_setup
            || knows_caller && is_local
            || self.judgement.diagnosis().is_some_and(Diagnosis::is_about_drop_file)
    }
}

/// How far a call came.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    has_shown: bool,
    knows_caller: bool,
}

impl Progress {
    fn of(call: &Judgement) -> Self {
        let is_wrong = call.diagnosis().is_some_and(Diagnosis::is_about_drop_file);
        call.evidence.as_ref().map_or_else(Self::default, |evidence| Self {
            has_shown: evidence.has_shown,
            knows_caller: has_read_drop_file(evidence) && !is_wrong,
        })
    }
}

/// Why something is tried, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ground {
    Evidence,
    Guess,
    /// Another command may start the door for nobody, so it must be seen to read the drop file.
    OtherCommand,
}

/// A repair that has yet to be tried.
struct Pending {
    repair: Repair,
    steps: usize,
    ground: Ground,
    /// Of the call that suggested it.
    progress: Progress,
}

impl Pending {
    fn unchanged() -> Self {
        Self { repair: Repair::default(), steps: 0, ground: Ground::Evidence, progress: Progress::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    /// It has other commands among its starting points, and needs the whole test of the one that it takes.
    Install,
    Repair,
}

pub struct Search<'a> {
    tester: Tester<'a>,
    tell: &'a dyn Fn(Attempt),
    goal: Goal,
    began: Instant,
    attempts: usize,
    failures: HashSet<String>,
    best: Option<Found>,
    /// What the last call was run on. A short call does not find out by itself that it needs another.
    processor: Processor,
    /// Whether the last call was only a short one.
    was_glance: bool,
    /// Whether no other starting point could do better.
    is_settled: bool,
}

impl<'a> Search<'a> {
    fn new(tester: Tester<'a>, tell: &'a dyn Fn(Attempt), goal: Goal) -> Self {
        let (began, failures) = (Instant::now(), HashSet::new());
        Self {
            tester,
            tell,
            goal,
            began,
            attempts: 0,
            failures,
            best: None,
            processor: Processor::Usual,
            was_glance: false,
            is_settled: false,
        }
    }

    /// Tries each starting point, with the repairs that its calls suggest, until the door plays.
    pub fn among(
        tester: Tester<'a>,
        starts: impl Iterator<Item = StartingPoint>,
        tell: &'a dyn Fn(Attempt),
    ) -> Result<Option<Found>, DosError> {
        let mut search = Self::new(tester, tell, Goal::Install);
        let mut put_off = Vec::new();
        for (index, start) in starts.enumerate() {
            let ground = if index == 0 { Ground::Evidence } else { Ground::OtherCommand };
            let call = search.call(&start, &start.board, ground)?;
            let pending = search.take_in((index, &start), Pending::unchanged(), &start.board, &call)?;
            // A later command may tell the door where its drop file is, which is better than a copy.
            if index > 0 && call.diagnosis().is_some_and(Diagnosis::is_about_drop_file) {
                put_off.push((index, start, pending));
            } else {
                search.follow(index, &start, pending)?;
            }
            let wants_only_setup = |best: &Found| best.progress.0.knows_caller && best.progress.1;
            if search.is_over() || search.best.as_ref().is_some_and(wants_only_setup) {
                return Ok(search.best);
            }
        }
        for (index, start, pending) in put_off {
            search.follow(index, &start, pending)?;
        }
        Ok(search.best)
    }

    fn is_over(&self) -> bool {
        let is_late = self.attempts >= FEWEST_ATTEMPTS && self.began.elapsed() > LONGEST_SEARCH;
        self.is_settled || is_late || self.tester.is_out_of_time() || self.attempts >= MOST_ATTEMPTS
    }

    /// Most guesses are wrong, so they get a short call first.
    fn call(&mut self, start: &StartingPoint, board: &Board, ground: Ground) -> Result<Judgement, DosError> {
        self.attempts += 1;
        let tester = Tester { board, ..self.tester };
        let glance = match start.door.plan(board, start.node) {
            Ok(mut plan) if ground != Ground::Evidence => {
                if self.processor == Processor::Strict {
                    plan.processor = Processor::Strict;
                }
                Some(tester.judge_plan(&start.door, start.node, plan, Depth::Glance)?)
            }
            _ => None,
        };
        // An unregistered door may make the caller wait for longer than a glance does.
        let may_be_slow = |glance: &Judgement| {
            Progress::of(glance).has_shown && glance.diagnosis().is_some_and(|it| it.cause == Cause::Hangs)
        };
        self.was_glance = glance.as_ref().is_some_and(|glance| !glance.works() && !may_be_slow(glance));
        let depth = if self.goal == Goal::Install { Depth::Whole } else { Depth::Call };
        let mut call = match glance {
            Some(glance) if self.was_glance => glance,
            glance => match (tester.judge(&start.door, start.node, depth)?, glance) {
                // The time ran out, but the glance shows how far this set-up comes.
                (Judgement { verdict: verdict @ Verdict::Untested(_), .. }, Some(glance))
                    if glance.works() =>
                {
                    Judgement { verdict, ..glance }
                }
                (call, _) => call,
            },
        };
        self.processor = call.evidence.as_ref().map_or(self.processor, |evidence| evidence.plan.processor);
        if ground == Ground::OtherCommand && call.works() && !Progress::of(&call).knows_caller {
            let message = "The door read no drop file, so it does not know who is calling.";
            call.verdict = Verdict::Fails(Diagnosis::new(Cause::WrongCaller, message).into());
        }
        Ok(call)
    }

    /// Tries a starting point's repairs, always going on from the call that came furthest.
    fn follow(
        &mut self,
        index: usize,
        start: &StartingPoint,
        mut pending: Vec<Pending>,
    ) -> Result<(), DosError> {
        while !self.is_over() {
            let rank = |(at, next): &(usize, &Pending)| (std::cmp::Reverse(next.progress), next.ground, *at);
            let Some((at, _)) = pending.iter().enumerate().min_by_key(rank) else { break };
            let next = pending.remove(at);
            let Ok(board) = next.repair.made_on(&start.board) else { continue };
            let call = self.call(start, &board, next.ground)?;
            pending.extend(self.take_in((index, start), next, &board, &call)?);
        }
        Ok(())
    }

    /// Notes how a call went, and gives the repairs to try next.
    fn take_in(
        &mut self,
        (index, start): (usize, &StartingPoint),
        tried: Pending,
        board: &Board,
        call: &Judgement,
    ) -> Result<Vec<Pending>, DosError> {
        let failure = match &call.verdict {
            // Nothing else uses the files of a new door.
            Verdict::Works if self.goal == Goal::Install => None,
            Verdict::Works => users::harm(Tester { board, ..self.tester }, start, &tried.repair)?,
            Verdict::Fails(diagnosis) => Some(diagnosis.message.clone()),
            Verdict::Untested(_) if self.tester.is_out_of_time() => Some("The time ran out.".to_owned()),
            Verdict::Untested(reason) => Some(reason.clone()),
        };
        let steps = std::iter::once(&start.label).chain(&tried.repair.steps).map(String::as_str);
        (self.tell)(Attempt { tried: steps.collect::<Vec<_>>().join(", and "), failure: failure.clone() });
        let (progress, cause) = (Progress::of(call), call.diagnosis().map(|diagnosis| diagnosis.cause));
        let rank = (progress, cause == Some(Cause::NeedsSetup));
        let found = Found {
            start: index,
            repair: tried.repair.clone(),
            judgement: call.clone(),
            is_glance: self.was_glance,
            progress: rank,
        };
        let Some(failure) = failure else {
            (self.best, self.is_settled) = (Some(found), true);
            return Ok(Vec::new());
        };
        let is_new = self.failures.insert(failure);
        // It is untested, or its repair would harm another door.
        let Some(cause) = cause else {
            if (self.best.is_none() || progress.has_shown && progress.knows_caller) && !call.works() {
                (self.best, self.is_settled) = (Some(found), true);
            }
            return Ok(Vec::new());
        };
        // A door opens whatever it is given, so with another command it must also have drawn something.
        let has_drawn = progress.has_shown || cause == Cause::LocalOnly && progress.knows_caller;
        if self.best.as_ref().is_none_or(|best| rank > best.progress && (best.start == index || has_drawn)) {
            self.best = Some(found);
        }
        self.is_settled = progress.knows_caller
            && matches!(cause, Cause::IgnoresHangup | Cause::DropsCaller | Cause::LeavesLock);
        // A guess that got the door no further is dropped, whatever it says now.
        let leads_on =
            tried.steps > 0 && progress > tried.progress || is_new && tried.ground == Ground::Evidence;
        let Some(candidates) = RepairCandidates::of(board, &start.door, call) else { return Ok(Vec::new()) };
        if !leads_on || tried.steps >= MOST_STEPS {
            return Ok(Vec::new());
        }
        let led = candidates.led_by_evidence().into_iter().map(|step| (step, Ground::Evidence));
        let guessed = candidates.guesses().into_iter().map(|step| (step, Ground::Guess));
        let commands = if self.goal == Goal::Repair { candidates.guess_arguments() } else { Vec::new() };
        let commands = commands.into_iter().flatten().map(|step| (step, Ground::OtherCommand));
        let pending = |(step, ground)| Pending {
            repair: tried.repair.clone().then(step),
            steps: tried.steps + 1,
            ground,
            progress,
        };
        Ok(led.chain(guessed).chain(commands).map(pending).collect())
    }
}

impl Tester<'_> {
    /// One repair for the whole door. It names the failing nodes on which the door then works.
    pub(in crate::doors) fn find_repair(
        self,
        door: &TestedDoor,
        calls: &[Judgement],
    ) -> Result<Repair, DosError> {
        let (mut repair, mut mends, mut leaves) = (Repair::default(), Vec::new(), Vec::new());
        for call in calls.iter().filter(|call| call.diagnosis().is_some()) {
            let Ok(board) = repair.made_on(self.board) else { break };
            let start = StartingPoint { label: String::new(), board, door: door.clone(), node: call.node };
            let mut search = Search::new(self, &|_| {}, Goal::Repair);
            let first = if mends.is_empty() {
                call.clone()
            } else {
                search.call(&start, &start.board, Ground::Evidence)?
            };
            // What only the later calls of a whole test find, one call cannot show to be mended.
            if call.diagnosis().is_some_and(|it| it.cause != Cause::LeavesLock) {
                let pending = search.take_in((0, &start), Pending::unchanged(), &start.board, &first)?;
                search.follow(0, &start, pending)?;
            }
            match search.best.filter(|found| found.judgement.works()) {
                Some(found) => {
                    repair = repair.then(found.repair);
                    mends.push(call.node);
                }
                None => leaves.push(call.node),
            }
        }
        Ok(Repair { mends, leaves, ..repair })
    }
}
