//! Making one call: wait for its first screen, play some keys, and leave. It records, and does not judge.
//!
//! Every wait here is by DOS's own clock, so a busy computer does not turn a slow door into a hung one.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::diagnosis::wording::{error_on, refusal_on};
use super::keys::{Aim, KeyChooser};
use super::visit::{Interruption, LineDrop, Parting, Play, Script, Visit, VisitEnd};
use super::{TestStage, Tester};
use crate::dosbox::{Circumstances, DosError, Launch, LaunchEvent, POLL, Plan};
use crate::screen::Screen;

/// A screen counts as fully drawn when the door has done nothing for this long.
const QUIET_TIME: Duration = Duration::from_millis(400);
const QUIET_TIME_WITHOUT_ANSWER: Duration = Duration::from_millis(700);
const UNHURRIED_QUIET_TIME: Duration = Duration::from_secs(3);
/// A door that never falls quiet gets a key this often.
const LONGEST_BUSY_TIME: Duration = Duration::from_secs(4);
/// A typed key has reached DOS after this long.
const KEY_DELIVERY_TIME: Duration = Duration::from_millis(200);
/// For a door that is seen to wait for the sysop's keyboard, or to talk on another port.
const SHORT_WAIT: Duration = Duration::from_millis(1200);
/// Unregistered doors make the caller wait, and watch the clock meanwhile. They get this many times as long.
const WITH_DELAY: u32 = 3;
/// A door that keeps working gets this many times as long.
const WHILE_BUSY: u32 = 5;
/// A screen with fewer glyphs may be only a line such as "Loading".
const FEWEST_GLYPHS: usize = 60;
const MOST_UNANSWERED_KEYS: usize = 6;
const MOST_KEYS_TO_QUIT: usize = 7;

/// A call in progress, with the times at which things last happened.
struct Visitor<'a, 'b> {
    launch: &'b mut Launch<'a>,
    tester: Tester<'a>,
    script: Script,
    deadline: Instant,
    play: Play,
    first_screen: Option<Screen>,
    progress_seen: usize,
    progress: Duration,
    first_shown: Option<Duration>,
    typed: Option<Duration>,
    is_answered: bool,
    /// The last bytes that the door sent.
    tail: Vec<u8>,
}

pub(super) fn visit(
    tester: Tester<'_>,
    plan: Plan,
    circumstances: Circumstances,
    (script, deadline): (Script, Instant),
    tell: &dyn Fn(TestStage),
) -> Result<Visit, Interruption> {
    let caller = plan.call.caller.clone();
    let mut launch = Launch::start_in(tester.board, plan, circumstances, tester.setup, tester.stop)?;
    loop {
        let mut visitor = Visitor {
            launch: &mut launch,
            tester,
            script,
            deadline,
            play: Play::default(),
            first_screen: None,
            progress_seen: 0,
            progress: Duration::ZERO,
            first_shown: None,
            typed: None,
            is_answered: false,
            tail: Vec::new(),
        };
        let end = match visitor.call(&caller, tell) {
            Err(Interruption::Restarted) => continue,
            end => end?,
        };
        let Visitor { mut play, first_screen, first_shown, .. } = visitor;
        let mut first_screen = first_screen.unwrap_or_default();
        first_screen.hide_cursor();
        let evidence = launch.end()?;
        if first_shown.is_some() && evidence.recording.lowered_dtr > first_shown {
            play.dropped_line = Some(LineDrop::Dtr);
        }
        return Ok(Visit { end, play, first_screen, evidence });
    }
}

impl Visitor<'_, '_> {
    fn call(&mut self, caller: &str, tell: &dyn Fn(TestStage)) -> Result<VisitEnd, Interruption> {
        tell(TestStage::Waiting);
        let mut end = self.wait_for_turn()?;
        if end == VisitEnd::Playing {
            tell(TestStage::Playing);
            end = self.play(KeyChooser::new(self.script.aim, caller))?;
        }
        self.note_screen();
        self.play.has_yielded = self.launch.recording().all_activity.yielded();
        self.play.awaits_sysop = self.launch.recording().activity.awaits_sysop();
        match self.script.parting {
            Parting::HangUp if end == VisitEnd::Playing => {
                // A file may go while it is read. Then nothing is known of them.
                self.play.written = self.launch.written().unwrap_or_default();
                tell(TestStage::HangingUp);
                self.hang_up()
            }
            Parting::Quit if end == VisitEnd::Playing => self.quit(KeyChooser::new(Aim::Quit, caller)),
            _ => Ok(end),
        }
    }

    fn play(&mut self, mut chooser: KeyChooser) -> Result<VisitEnd, Interruption> {
        self.play.held = self.launch.recording().open_files().cloned().collect();
        let mut keys_at_error = 0;
        // An error that outlasts Space and Enter is where the door stops.
        while self.play.answers < self.script.answers
            && self.play.unanswered < MOST_UNANSWERED_KEYS
            && keys_at_error < 2
        {
            let screen = self.note_screen();
            keys_at_error = if error_on(&screen.text()).is_some() { keys_at_error + 1 } else { 0 };
            let reply = chooser.reply_to(&screen);
            let end = self.press(&reply.keys)?;
            let was_read = !self.launch.recording().activity.has_unread_key();
            self.play.keys_read += usize::from(was_read);
            self.play.made_choice |= reply.is_choice && was_read;
            self.play.answers += usize::from(self.is_answered && was_read);
            self.play.unanswered = if self.is_answered { 0 } else { self.play.unanswered + 1 };
            if end != VisitEnd::Playing {
                return Ok(end);
            }
            let recording = self.launch.recording();
            self.play.held.retain(|held| recording.open_files().any(|open| open == held));
        }
        // A door may show its reason for a few seconds, deaf to keys, and then leave.
        let text = self.launch.screen().text();
        let is_about_to_leave = self.play.unanswered > 0 && refusal_on(&text, true).is_some();
        while is_about_to_leave
            && !self.launch.has_exited()
            && self.quiet() < self.script.patience / 2
            && self.since(self.typed) < self.script.patience
        {
            self.step()?;
        }
        Ok(if self.launch.has_exited() { VisitEnd::Left } else { VisitEnd::Playing })
    }

    fn quit(&mut self, mut chooser: KeyChooser) -> Result<VisitEnd, Interruption> {
        for _ in 0..MOST_KEYS_TO_QUIT {
            match self.press(&chooser.reply_to(&self.launch.screen()).keys)? {
                VisitEnd::Left => return Ok(VisitEnd::Quit),
                VisitEnd::Playing => {}
                _ => break,
            }
        }
        Ok(VisitEnd::Playing)
    }

    fn hang_up(&mut self) -> Result<VisitEnd, Interruption> {
        self.launch.hang_up();
        let began = self.launch.time();
        self.progress = began;
        while !self.launch.has_exited() {
            // A door that saves may first pause in a loop that shows no sign of life.
            let patience = self.patience().max(2 * self.script.patience);
            if self.quiet() >= patience || self.since(Some(began)) >= self.script.patience * WITH_DELAY {
                return Ok(VisitEnd::StayedAfterHangUp);
            }
            self.step()?;
        }
        Ok(VisitEnd::EndedAfterHangUp)
    }

    fn press(&mut self, keys: &str) -> Result<VisitEnd, Interruption> {
        self.launch.type_bytes(keys.as_bytes());
        (self.typed, self.progress, self.is_answered) = (Some(self.launch.time()), self.launch.time(), false);
        self.wait_for_turn()
    }

    /// Gives `Playing` once the door has read what was typed and has drawn its screen.
    fn wait_for_turn(&mut self) -> Result<VisitEnd, Interruption> {
        loop {
            self.step()?;
            let recording = self.launch.recording();
            let (activity, quiet) = (recording.activity, self.quiet());
            let waited = self.since(self.typed.or(self.first_shown));
            let is_read = self.typed.is_none_or(|typed| {
                recording.has_ticked_since(typed + KEY_DELIVERY_TIME) && !activity.has_unread_key()
            });
            let settled = match self.is_answered {
                _ if self.script.is_unhurried => UNHURRIED_QUIET_TIME,
                true => QUIET_TIME,
                false => QUIET_TIME_WITHOUT_ANSWER,
            };
            let is_elsewhere =
                activity.awaits_sysop() || self.first_shown.is_none() && !recording.sent_on.is_empty();
            if self.launch.has_exited() {
                return Ok(VisitEnd::Left);
            } else if self.first_shown.is_some() && is_read {
                if quiet >= settled || waited >= LONGEST_BUSY_TIME {
                    return Ok(VisitEnd::Playing);
                }
            } else if quiet >= if is_elsewhere { SHORT_WAIT } else { self.patience() }
                || waited >= self.script.patience * WHILE_BUSY
            {
                return Ok(VisitEnd::Stuck);
            }
        }
    }

    /// Waits a moment, and takes in what has happened.
    fn step(&mut self) -> Result<(), Interruption> {
        std::thread::sleep(2 * POLL);
        if self.tester.stop.load(Ordering::SeqCst) {
            return Err(DosError::Stopped.into());
        } else if Instant::now() >= self.deadline {
            return Err(Interruption::OutOfTime);
        }
        for event in self.launch.poll()? {
            match event {
                LaunchEvent::Restarted => return Err(Interruption::Restarted),
                LaunchEvent::Started => {}
                LaunchEvent::Output(bytes) => {
                    self.watch_for_modem_command(&bytes);
                    (self.progress, self.is_answered) = (self.launch.time(), true);
                    self.first_shown = self.first_shown.or(self.launch.has_shown().then_some(self.progress));
                }
            }
        }
        if std::mem::replace(&mut self.progress_seen, self.launch.recording().progress) != self.progress_seen
        {
            self.progress = self.launch.time();
        }
        Ok(())
    }

    fn watch_for_modem_command(&mut self, bytes: &[u8]) {
        const COMMAND: &[u8] = b"+++ATH";
        self.tail.extend(bytes.to_ascii_uppercase().into_iter().filter(u8::is_ascii_graphic));
        if self.tail.windows(COMMAND.len()).any(|sent| sent == COMMAND) {
            self.play.dropped_line = Some(LineDrop::ModemCommand);
        }
        self.tail.drain(..self.tail.len().saturating_sub(COMMAND.len()));
    }

    fn note_screen(&mut self) -> Screen {
        let screen = self.launch.screen();
        let is_too_little =
            |first: &Screen| first.visible_glyphs() < FEWEST_GLYPHS.min(screen.visible_glyphs() / 4);
        if self.first_screen.as_ref().is_none_or(is_too_little) {
            self.first_screen = Some(screen.clone());
        }
        self.play.screens.push(screen.text());
        screen
    }

    fn patience(&self) -> Duration {
        let watches_clock = self.launch.recording().activity.read_clock();
        self.script.patience * if watches_clock { WITH_DELAY } else { 1 }
    }

    fn quiet(&self) -> Duration {
        self.since(Some(self.progress))
    }

    /// With `None`, since the commands began.
    fn since(&self, moment: Option<Duration>) -> Duration {
        self.launch.time().saturating_sub(moment.unwrap_or_default())
    }
}
