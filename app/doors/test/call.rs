//! One call to a door by a caller who waits for its first screen, presses a key, and sees whether it is read.
//!
//! Every time here is by DOS's own clock, so a busy computer does not turn a slow door into a hung one.

use std::sync::atomic::Ordering;
use std::time::Duration;

use doorwright_formats::dos::batch::Command;

use super::diagnosis::error_on;
use super::{Cause, Diagnosis, RepairClue, TestedDoor, Tester};
use crate::doors::name::DoorName;
use crate::dosbox::{DosError, Evidence, Launch, LaunchEvent, POLL, Plan};
use crate::screen::Screen;
use crate::software::spitfire::{SpitfireNode, find_program};

/// The key that is least likely to choose anything.
const KEY: &[u8] = b" ";
/// For an error message that ignores other keys. It shows whether the door goes on after the error.
const ENTER: &[u8] = b"\r";
/// A screen counts as fully drawn when the door has done nothing for this long.
const QUIET_TIME: Duration = Duration::from_millis(1200);
/// A door that never falls quiet gets the key after this long, and passes this long after it has read it.
const LONGEST_BUSY_TIME: Duration = Duration::from_secs(8);
/// A typed key has reached DOS after this long.
const KEY_DELIVERY_TIME: Duration = Duration::from_millis(400);
/// A door that reads the key without answering may only be showing an error for a few seconds.
const QUIET_TIME_WITHOUT_ANSWER: Duration = Duration::from_secs(3);
/// A door that does nothing for this long has hung.
const HANG_TIME: Duration = Duration::from_secs(11);
/// Unregistered doors make the caller wait, and watch the clock meanwhile.
const HANG_TIME_WITH_DELAY: Duration = Duration::from_secs(32);
/// The limit on waiting for a first screen, and then for the key to be read, however busy the door is.
const LONGEST_WAIT: Duration = Duration::from_secs(90);
/// A screen with fewer glyphs may be only a line such as "Loading".
const FEWEST_GLYPHS: usize = 60;

pub(super) struct CallResult {
    pub node: u8,
    pub first_screen: Screen,
    /// `None` if the door works.
    pub diagnosis: Option<Diagnosis>,
    /// `None` if nothing could be run.
    pub evidence: Option<Evidence>,
}

/// When things last happened in a call.
#[derive(Default)]
struct CallTimes {
    progress: Duration,
    output: Duration,
    first_shown: Option<Duration>,
    typed: Option<Duration>,
}

#[derive(PartialEq, Eq)]
enum NextAction {
    Wait,
    Type,
    /// The door has read the key and is still there.
    Pass,
    GiveUp,
}

impl CallTimes {
    fn next(&self, launch: &Launch<'_>) -> NextAction {
        let (now, recording) = (launch.time(), launch.recording());
        let since = |moment: Duration| now.saturating_sub(moment);
        let quiet = since(self.progress);
        let patience = match self.first_shown {
            Some(_) if recording.activity.read_clock() => HANG_TIME_WITH_DELAY,
            None if !recording.sent_on.is_empty() => QUIET_TIME_WITHOUT_ANSWER,
            _ => HANG_TIME,
        };
        match (self.first_shown, self.typed) {
            (Some(shown), None) if quiet >= QUIET_TIME || since(shown) >= LONGEST_BUSY_TIME => {
                NextAction::Type
            }
            (_, Some(typed))
                if !recording.activity.has_unread_key()
                    && launch.recording().has_ticked_since(typed + KEY_DELIVERY_TIME) =>
            {
                let settled = if self.output > typed { QUIET_TIME } else { QUIET_TIME_WITHOUT_ANSWER };
                if quiet >= settled || since(typed) >= LONGEST_BUSY_TIME {
                    NextAction::Pass
                } else {
                    NextAction::Wait
                }
            }
            _ if quiet >= patience || since(self.first_shown.unwrap_or_default()) >= LONGEST_WAIT => {
                NextAction::GiveUp
            }
            _ => NextAction::Wait,
        }
    }
}

impl Tester<'_> {
    pub(super) fn call_on_node(self, tested_door: &TestedDoor, node: u8) -> Result<CallResult, DosError> {
        let not_run = |cause, reason: String| {
            let diagnosis = Some(Diagnosis::new(cause, reason));
            Ok(CallResult { node, first_screen: Screen::new(), diagnosis, evidence: None })
        };
        let mut plan = match tested_door.plan(self.board, node) {
            Ok(plan) => plan,
            Err(refusal) => return not_run(Cause::NoCommands, refusal.to_string()),
        };
        let call = match self.run_plan(plan.clone(), node) {
            Err(DosError::TooLarge(reason)) => return not_run(Cause::Unknown, reason),
            call => call?,
        };
        // If the board does not state the node's port, a door that uses COM2 on node 2 is probably right, so
        // it is tested again on that port.
        let uses_nodes_port =
            matches!(call.diagnosis, Some(Diagnosis { clue: RepairClue::Port(port), .. }) if port == node);
        let states_port = matches!(tested_door.name, DoorName::Letter(_))
            && SpitfireNode::numbered(self.board, node).is_ok_and(|node| node.com_port.is_some());
        if !uses_nodes_port || states_port || node > 4 {
            return Ok(call);
        }
        plan.call.com_port = node;
        plan.notes.push(format!(
            "The board's files do not say which port node {node} has, so it was tested on COM{node}."
        ));
        self.run_plan(plan, node)
    }

    fn run_plan(self, plan: Plan, node: u8) -> Result<CallResult, DosError> {
        let mut launch = Launch::start(self.board, plan, self.setup, self.stop)?;
        let (mut times, mut progress, mut first_screen) = (CallTimes::default(), 0, None);
        let (mut next, mut last_key, mut error_at_key) = (NextAction::Wait, KEY, None);
        let error_shown = |launch: &Launch<'_>| error_on(&launch.screen().text()).map(str::to_owned);
        while matches!(next, NextAction::Wait | NextAction::Type) && !launch.has_exited() {
            for event in self.wait(&mut launch)? {
                match event {
                    LaunchEvent::Started => times = CallTimes::default(),
                    LaunchEvent::Output(_) => {
                        (times.output, times.progress) = (launch.time(), launch.time());
                        let is_visible = times.typed.is_some() || launch.screen().visible_glyphs() > 0;
                        times.first_shown = times.first_shown.or(Some(launch.time())).filter(|_| is_visible);
                    }
                }
            }
            if std::mem::replace(&mut progress, launch.recording().progress) != progress {
                times.progress = launch.time();
            }
            next = if launch.recording().is_sealed { times.next(&launch) } else { NextAction::Wait };
            if next == NextAction::Pass && last_key != ENTER && error_shown(&launch).is_some() {
                (next, last_key) = (NextAction::Type, ENTER);
            }
            if next == NextAction::Type {
                first_screen.get_or_insert_with(|| launch.screen());
                error_at_key = error_shown(&launch);
                (times.typed, times.progress) = (Some(launch.time()), launch.time());
                launch.type_bytes(last_key);
            }
        }
        let last_screen = launch.screen();
        let is_enough =
            |first: &Screen| first.visible_glyphs() >= FEWEST_GLYPHS.min(last_screen.visible_glyphs() / 4);
        let mut first_screen = first_screen.filter(is_enough).unwrap_or(last_screen);
        first_screen.hide_cursor();
        // A door may clear its error away as it leaves.
        let error = error_at_key.filter(|_| launch.has_exited()).or_else(|| error_shown(&launch));
        let evidence = launch.end()?;
        let left_on_key = evidence.has_exited
            && times.typed.is_some()
            && !evidence.recording.activity.has_unread_key()
            && evidence.recording.running_program().is_none();
        let is_playing = next == NextAction::Pass && !evidence.has_exited;
        let diagnosis = match error {
            Some(error) if left_on_key || is_playing => {
                Some(Diagnosis::of_error_screen(self.board, &evidence, &error))
            }
            _ if left_on_key => Diagnosis::of_exit(self.board, &evidence),
            _ if is_playing => self.check_return(&evidence)?,
            _ => Some(Diagnosis::of_failure(self.board, &evidence)),
        };
        Ok(CallResult { node, first_screen, diagnosis, evidence: Some(evidence) })
    }

    fn wait(self, launch: &mut Launch<'_>) -> Result<Vec<LaunchEvent>, DosError> {
        std::thread::sleep(2 * POLL);
        if self.stop.load(Ordering::SeqCst) { Err(DosError::Stopped) } else { launch.poll() }
    }

    /// The test does not know which keys quit a door. So if the door's commands may not lead back to the
    /// board, they are run again with each program replaced by one that ends at once.
    fn check_return(self, played: &Evidence) -> Result<Option<Diagnosis>, DosError> {
        let mut plan = played.plan.clone();
        let mut may_leave = false;
        for step in &played.plan.steps {
            match &step.command {
                Command::Internal("EXIT", _) => may_leave = true,
                Command::Run { called, .. } if step.starts_batch => {
                    may_leave |= !called && step.file.is_none()
                }
                Command::Run { program, .. } => {
                    plan.skipped.extend(find_program(self.board, &step.environment, program))
                }
                _ => {}
            }
        }
        if !may_leave {
            return Ok(Diagnosis::of_return_to_board(self.board, played));
        }
        plan.skipped.extend(played.recording.programs.iter().map(|program| program.path.clone()));
        let mut launch = Launch::start(self.board, plan, self.setup, self.stop)?;
        while !launch.has_exited() && launch.time() < HANG_TIME {
            self.wait(&mut launch)?;
        }
        Ok(Diagnosis::of_return_to_board(self.board, &launch.end()?))
    }
}
