//! Running a real door with a list of keys, and nobody at the keyboard.

use std::time::Duration;

use super::session::{ANSWER_TIME, Event, Session};
use super::{DosError, Report};
use crate::screen::{Screen, Terminal};
use crate::simulation::{Key, KeyCode};

/// Doors throw away what is typed ahead, so a first key or one after Enter waits for this much quiet.
const NEW_SCREEN: Duration = Duration::from_millis(500);
const BETWEEN_KEYS: Duration = Duration::from_millis(80);
/// A door that never falls quiet still gets a key this often.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const USUAL_TIMEOUT: Duration = Duration::from_secs(20);

/// Types `keys` whenever the door falls quiet, and gives the last screen and the report. The visit lasts
/// until the door exits or `timeout` passes; without one, until the keys are used up and it is quiet.
/// All times are by DOS's own clock.
pub fn play_keys(
    session: &Session,
    keys: &[Key],
    timeout: Option<Duration>,
) -> Result<(Screen, Report), DosError> {
    let mut terminal = Terminal::live();
    let mut keys = keys.iter().copied().peekable();
    let (mut last_heard, mut last_typed) = (None, None);
    let mut pause = NEW_SCREEN;
    loop {
        let event = session.next_event(Duration::from_millis(10));
        let now = session.time();
        match event {
            Some(Event::Started) => (terminal, last_heard, last_typed) = (Terminal::live(), None, None),
            Some(Event::Output(bytes)) => {
                terminal.feed(&bytes);
                last_heard = Some(now);
                last_typed = last_typed.or(last_heard);
            }
            Some(Event::Ended(report)) => return Ok((terminal.screen(), *report?)),
            None => {}
        }
        let since =
            |moment: Option<Duration>| moment.map_or(Duration::ZERO, |moment| now.saturating_sub(moment));
        let quiet = since(last_heard.max(last_typed));
        if let Some(key) = keys.next_if(|_| quiet >= pause || since(last_typed) >= LONGEST_WAIT) {
            session.type_key(key);
            last_typed = Some(now);
            pause = if key.code == KeyCode::Enter { NEW_SCREEN } else { BETWEEN_KEYS };
        } else if now >= timeout.unwrap_or(USUAL_TIMEOUT)
            || timeout.is_none() && keys.peek().is_none() && quiet >= ANSWER_TIME + NEW_SCREEN
        {
            session.stop();
        }
    }
}
