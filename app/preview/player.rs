//! A simulation kept in step with the board, and its screen as it arrives over the line.

use std::time::Duration;

use jiff::SignedDuration;

use crate::board::Refusal;
use crate::screen::{Art, ModemLine, Screen};
use crate::simulation::{Caller, Control, Key, PreviewContext, PreviewTarget, Simulation, Started, Time};

/// How often the screen moves on while bytes are arriving.
const FRAME: SignedDuration = SignedDuration::from_millis(25);

/// What feeds a screen: a [`PreviewPlayer`], or a real door.
pub trait ScreenSource {
    fn key(&mut self, key: Key);
    /// How many lines have scrolled off the top.
    fn scrollback(&self) -> usize;
    /// What the caller sees, or saw `back` lines ago.
    fn screen(&self, back: usize) -> Screen;
    /// The screen file that is shown, if it is one.
    fn art(&self) -> Option<&Art> {
        None
    }
}

pub struct PreviewPlayer {
    preview_target: PreviewTarget,
    /// The board's revision and the caller that the simulation last took in.
    seen: (u64, Caller),
    simulation: Started,
    /// What the simulation shows, which the line may not have delivered yet.
    wanted: Screen,
    line: ModemLine,
    baud: Option<u32>,
    clock: Time,
    /// What the sysop has set, by the assumption's text, to set again after a restart.
    adjusted: Vec<(String, u32)>,
}

impl PreviewPlayer {
    pub fn start(preview_target: &PreviewTarget, context: &PreviewContext<'_>, baud: Option<u32>) -> Self {
        let mut player = Self {
            preview_target: preview_target.clone(),
            seen: (context.board.revision(), context.caller.clone()),
            simulation: preview_target.start(context),
            wanted: Screen::new(),
            line: ModemLine::default(),
            baud,
            clock: context.now,
            adjusted: Vec::new(),
        };
        player.replay();
        player
    }

    pub fn preview_target(&self) -> &PreviewTarget {
        &self.preview_target
    }

    /// The simulation, or why there is none.
    pub fn simulation(&self) -> Result<&dyn Simulation, &Refusal> {
        self.simulation.as_deref()
    }

    /// Takes in whatever has changed since the last call, the time included.
    pub fn follow(&mut self, preview_target: &PreviewTarget, context: &PreviewContext<'_>) {
        self.pass_time(context.now);
        if self.preview_target == *preview_target
            && self.seen.0 == context.board.revision()
            && self.seen.1 == *context.caller
        {
            return;
        }
        self.preview_target = preview_target.clone();
        self.seen = (context.board.revision(), context.caller.clone());
        if self.simulation.as_mut().is_ok_and(|simulation| simulation.update(preview_target, context)) {
            return self.act(|_| {});
        }
        let shown = self.art().cloned();
        self.begin(context);
        if shown.as_ref() == self.art() { self.act(|_| {}) } else { self.replay() }
    }

    /// Starts again from nothing but the sysop's adjustments.
    pub fn restart(&mut self, context: &PreviewContext<'_>) {
        self.begin(context);
        self.replay();
    }

    /// Lets the caller in again, on the same scoreboard if the simulation keeps one.
    pub fn call_again(&mut self, context: &PreviewContext<'_>) {
        if self.simulation.as_mut().is_ok_and(|simulation| simulation.call_again(context.now)) {
            self.replay();
        } else {
            self.restart(context);
        }
    }

    fn begin(&mut self, context: &PreviewContext<'_>) {
        self.simulation = self.preview_target.start(context);
        let Ok(simulation) = &mut self.simulation else { return };
        for (text, value) in &self.adjusted {
            if let Some(index) =
                simulation.assumptions().iter().position(|assumption| assumption.text == *text)
            {
                simulation.adjust(index, *value);
            }
        }
    }

    pub fn control(&mut self, control: Control) {
        let now = self.clock;
        self.act(|simulation| simulation.control(control, now));
    }

    pub fn adjust(&mut self, index: usize, value: u32) {
        let assumption = self.simulation().ok().and_then(|found| found.assumptions().into_iter().nth(index));
        let Some(assumption) = assumption else { return };
        self.adjusted.retain(|(text, _)| *text != assumption.text);
        self.adjusted.push((assumption.text, value));
        self.act(|simulation| simulation.adjust(index, value));
    }

    /// Sets the line's speed, `None` for no delay, and sends the screen again if that is a change.
    pub fn set_baud(&mut self, baud: Option<u32>) {
        if std::mem::replace(&mut self.baud, baud) != baud {
            self.replay();
        }
    }

    fn replay(&mut self) {
        self.line = self.art().map_or_else(ModemLine::default, |art| {
            let mut line = ModemLine::new(art.terminal());
            line.send(art.bytes());
            line
        });
        self.wanted = Screen::new();
        self.act(|_| {});
        self.line.carry(Duration::ZERO, self.baud);
    }

    /// Does something to the simulation and sends the caller what that changed.
    fn act(&mut self, action: impl FnOnce(&mut dyn Simulation)) {
        let Some(simulation) = self.simulation.as_mut().ok().filter(|found| found.art().is_none()) else {
            return;
        };
        action(simulation.as_mut());
        let screen = simulation.screen();
        if self.baud.is_some() && screen != self.wanted {
            self.line.redraw(&screen);
        }
        self.wanted = screen;
    }

    fn pass_time(&mut self, now: Time) {
        let passed = Duration::try_from(now.duration_since(self.clock)).unwrap_or_default();
        self.clock = now;
        self.line.carry(passed, self.baud);
        if self.simulation().ok().and_then(Simulation::next_tick).is_some_and(|due| due <= now) {
            self.act(|simulation| simulation.tick(now));
        }
    }

    /// When [`follow`](Self::follow) next has something to show.
    pub fn next_change(&self) -> Option<Time> {
        let arriving = self.line.is_busy().then(|| self.clock.saturating_add(FRAME));
        arriving.into_iter().chain(self.simulation().ok()?.next_tick()).min()
    }
}

impl ScreenSource for PreviewPlayer {
    fn key(&mut self, key: Key) {
        let now = self.clock;
        self.act(|simulation| simulation.key(key, now));
    }

    fn scrollback(&self) -> usize {
        self.line.terminal.scrollback()
    }

    fn screen(&self, back: usize) -> Screen {
        if self.art().is_some() || self.line.is_busy() {
            self.line.terminal.scrolled_back(back)
        } else {
            self.wanted.clone()
        }
    }

    fn art(&self) -> Option<&Art> {
        self.simulation().ok()?.art()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, BoardPath};

    const NOON: Time = Time::constant(1994, 5, 1, 12, 0, 0, 0);

    fn at<T>(seconds: i64, file: &str, action: impl FnOnce(&PreviewTarget, &PreviewContext<'_>) -> T) -> T {
        let board = Board::from_files(&[("BSTITLE.ANS", file)]);
        let now = NOON.saturating_add(SignedDuration::from_secs(seconds));
        let preview_target = PreviewTarget::ScreenFile { path: BoardPath::new("BSTITLE.ANS") };
        action(&preview_target, &PreviewContext { board: &board, caller: &Caller::default(), now, seed: 1 })
    }

    #[test]
    fn a_file_arrives_at_the_lines_speed_and_then_nothing_is_due() {
        let file = "x".repeat(400);
        let mut player =
            at(0, &file, |preview_target, context| PreviewPlayer::start(preview_target, context, Some(2400)));
        for (seconds, arrived, due) in [(0, 0, true), (1, 240, true), (2, 400, false)] {
            at(seconds, &file, |preview_target, context| player.follow(preview_target, context));
            assert_eq!(player.screen(0).text().matches('x').count(), arrived);
            assert_eq!(player.next_change().is_some(), due);
        }
    }

    #[test]
    fn a_changed_file_is_drawn_again_or_refused() {
        let mut player =
            at(0, "old", |preview_target, context| PreviewPlayer::start(preview_target, context, None));
        at(1, "new", |preview_target, context| player.follow(preview_target, context));
        assert_eq!(player.screen(0).text().trim(), "new");
        at(2, "\x1B[1000000000B", |preview_target, context| player.follow(preview_target, context));
        assert!(player.simulation().err().unwrap().to_string().contains("below row 20000"));
    }
}
